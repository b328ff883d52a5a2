#include <QComboBox>
#include <QDialog>
#include <QHeaderView>
#include <QPushButton>
#include <QRegularExpression>
#include <QTabWidget>
#include <QTableWidget>

#include "animate/clips.h"
#include "editor/strings.h"
#include "toile/core/fields.h"
#include "toile/motion/verbs.h"
#include "toile/scene/blend.h"
#include "toile/scene/motion_part.h"
#include "widgets/controls.h"
#include "widgets/fields.h"

namespace toile::studio {
namespace {

/// A row for each of the figure's motions, and a column for each axis.
class BlendDialog final : public QDialog {
    Q_DECLARE_TR_FUNCTIONS(toile::studio::BlendDialog)

public:
    BlendDialog(QWidget& parent, Editor& editor, ObjectId figure, ObjectId blend)
        : QDialog(&parent), editor_(editor), blend_(blend) {
        setWindowTitle(tr("Blend clips"));
        auto* column = new QVBoxLayout(this);
        column->addWidget(
            make_note(tr("Tick clips of one action, and say where each stands on axes that you name. Key "
                         "times, in seconds from a clip's start to its end, are found if you give none.")));
        axes_->setAccessibleName(tr("Axes"));
        axes_->setPlaceholderText(tr("tired, happy"));
        axes_->setMinimumWidth(280);
        add_row(*column, tr("Axes, with commas between"), axes_);
        table_->setAccessibleName(tr("Examples"));
        table_->setSelectionMode(QAbstractItemView::SingleSelection);
        table_->setEditTriggers(QAbstractItemView::AllEditTriggers);
        table_->verticalHeader()->hide();
        table_->horizontalHeader()->setStretchLastSection(true);
        column->addWidget(table_);
        add_row(*column, tr("Find key times by"), matching_);
        column->addWidget(problem_);
        column->addWidget(make_dialog_buttons(*this, blend == 0 ? tr("Blend") : tr("Change")));
        fill(motions_of(editor.scene(), figure));
        connect(axes_, &QLineEdit::textChanged, this, [this] { show_axes(); });
        resize(540, 380);
    }

    void accept() override {
        table_->setCurrentItem(nullptr);
        // Tried on a copy first, so that what is wrong is said here and nothing typed is lost.
        try {
            Context context;
            std::ignore = perform(editor_.scene(), call(), context);
            QDialog::accept();
        } catch (const Error& error) {
            problem_->setText(capitalised(to_qt(error.cause())));
        }
    }

    [[nodiscard]] Call call() const {
        Value::List axes;
        for (const QString& name : axis_names()) {
            axes.emplace_back(name.toStdString());
        }
        Value::List examples;
        for (int row = 0; row < table_->rowCount(); ++row) {
            Value::List at;
            for (int axis = 0; axis < std::ssize(axes); ++axis) {
                at.emplace_back(text_at(row, 1 + axis).isEmpty() ? "0" : text_at(row, 1 + axis).toStdString());
            }
            Value::List times;
            for (const QString& time :
                 text_at(row, table_->columnCount() - 1).split(QRegularExpression("[,;]?\\s+|;"), Qt::SkipEmptyParts)) {
                times.emplace_back(time.toStdString());
            }
            if (const QTableWidgetItem* clip = table_->item(row, 0); clip->checkState() == Qt::Checked) {
                examples.emplace_back(
                    Value::Record{{"clip", clip->data(Qt::UserRole).toUInt()}, {"at", at}, {"times", times}});
            }
        }
        if (axes.empty() || examples.size() < 2) {
            throw Error(tr("name an axis, and tick two or more clips").toStdString());
        }
        Call made{blend_ == 0 ? "add_blend" : "set_blend",
                  Value::Record{{"axes", axes},
                                {"examples", examples},
                                {"matching", to_value(static_cast<Matching>(matching_->currentIndex()))}}};
        if (blend_ != 0) {
            made.parameters["blend"] = blend_;
        }
        return made;
    }

private:
    [[nodiscard]] QStringList axis_names() const {
        QStringList names = axes_->text().split(',');
        std::ranges::transform(names, names.begin(), [](const QString& name) { return name.trimmed(); });
        names.removeAll(QString());
        return names.mid(0, Blend::max_axes + 1);
    }

    [[nodiscard]] QString text_at(int row, int column) const {
        const QTableWidgetItem* item = table_->item(row, column);
        return item == nullptr ? QString() : item->text().trimmed();
    }

    void show_axes() {
        const QStringList names = axis_names();
        while (table_->columnCount() < std::max<qsizetype>(names.size(), 1) + 2) {
            table_->insertColumn(table_->columnCount() - 1);
            for (int row = 0; row < table_->rowCount(); ++row) {
                table_->setItem(row, table_->columnCount() - 2, new QTableWidgetItem("0"));
            }
        }
        while (table_->columnCount() > std::max<qsizetype>(names.size(), 1) + 2) {
            table_->removeColumn(table_->columnCount() - 2);
        }
        table_->setHorizontalHeaderLabels(QStringList{tr("Clip")} + (names.isEmpty() ? QStringList{QString()} : names) +
                                          QStringList{tr("Key times")});
    }

    /// The first clip at 0, and each of the next at 1 on an axis of its own name.
    static Blend proposal(std::span<const Object* const> motions) {
        Blend blend;
        for (const Object* motion : motions) {
            if (!motion->as<MotionPart>()->blend && blend.examples.size() < 3) {
                blend.axes.insert(blend.axes.end(), blend.examples.empty() ? 0 : 1, {motion->name});
                blend.examples.push_back({motion->id});
            }
        }
        for (std::size_t e = 0; e < blend.examples.size(); ++e) {
            for (std::size_t axis = 0; axis < blend.axes.size(); ++axis) {
                blend.examples[e].at.push_back(axis + 1 == e ? 1 : 0);
            }
        }
        return blend;
    }

    void fill(std::vector<const Object*> motions) {
        const Blend blend = blend_ == 0 ? proposal(motions) : *editor_.scene().at(blend_).as<MotionPart>()->blend;
        std::erase_if(motions, [this](const Object* motion) { return motion->id == blend_; });
        QStringList names;
        for (const BlendAxis& axis : blend.axes) {
            names << to_qt(axis.name).replace(',', ' ');
        }
        axes_->setText(names.join(", "));
        matching_->setCurrentIndex(static_cast<int>(blend.matching));
        table_->setRowCount(static_cast<int>(motions.size()));
        show_axes();
        for (int row = 0; row < table_->rowCount(); ++row) {
            const auto example = std::ranges::find(blend.examples, motions[row]->id, &BlendExample::clip);
            auto* clip = new QTableWidgetItem(to_qt(motions[row]->name));
            clip->setData(Qt::UserRole, motions[row]->id);
            clip->setFlags(Qt::ItemIsEnabled | Qt::ItemIsUserCheckable);
            clip->setCheckState(example == blend.examples.end() ? Qt::Unchecked : Qt::Checked);
            table_->setItem(row, 0, clip);
            if (example != blend.examples.end()) {
                for (int axis = 0; axis < std::ssize(example->at); ++axis) {
                    table_->item(row, 1 + axis)->setText(QString::number(example->at[axis]));
                }
                QStringList times;
                std::ranges::transform(example->times, std::back_inserter(times),
                                       [](double time) { return QString::number(time); });
                table_->setItem(row, table_->columnCount() - 1, new QTableWidgetItem(times.join(' ')));
            }
        }
        table_->setColumnWidth(0, 160);
    }

    Editor& editor_;
    ObjectId blend_;
    QLineEdit* axes_ = new QLineEdit;
    QTableWidget* table_ = new QTableWidget(0, 2);
    QComboBox* matching_ = make_choice_list(
        tr("Find key times by"),
        {tr("Whatever suits"), tr("Footfalls, all of them"), tr("Whole strides"), tr("Likeness of poses")});
    QLabel* problem_ = make_note({});
};

/// For the blend that is selected, that the chosen strip plays, or that the figure plays.
class BlendSliders final : public QWidget {
    Q_DECLARE_TR_FUNCTIONS(toile::studio::BlendSliders)

public:
    BlendSliders(Editor& editor, StripChoice& choice) : editor_(editor), choice_(choice) {
        auto* section = new Section("clip_blend", tr("Blend"), true);
        auto* column = new QVBoxLayout(this);
        column->setContentsMargins({});
        column->addWidget(section);
        section->content().addLayout(sliders_);
        section->content().addWidget(weights_);
        section->content().addWidget(make_button(tr("Axes and examples…"), [this] {
            ask_for_blend(*this, editor_, owner_of(editor_.scene().at(blend_)), blend_);
        }));
        editor_.watch(this, [this] { show_blend(); });
        choice_.changed.listen(this, [this] { show_blend(); });
        show_blend();
    }

private:
    /// An axis's name, and the least and the greatest of its examples.
    using Range = std::tuple<std::string, double, double>;

    [[nodiscard]] ObjectId find_blend() const {
        const Scene& scene = editor_.scene();
        const auto timed = choice_.timed();
        for (const Object* object :
             {timed ? scene.find(timed->strip.clip) : nullptr, scene.find(editor_.selection().object),
              playing_motion(scene, animated_object(editor_))}) {
            if (object != nullptr && object->as<MotionPart>() && object->as<MotionPart>()->blend) {
                return object->id;
            }
        }
        return 0;
    }

    void add_slider(const Range& range) {
        const auto& [name, low, high] = range;
        const double beyond = high > low ? blend_overshoot * (high - low) : 1;
        const auto call = [this, axis = name](double value) {
            return Call{"set_blend", Value::Record{{"blend", blend_}, {"at", Value::Record{{axis, value}}}}};
        };
        const QString label = to_qt(name);
        auto* slider = new SliderField(editor_, {label, Quantity::number, low - beyond, high + beyond, call,
                                                 [label] { return tr("Blend: %1").arg(label); }});
        const double rest = std::clamp(0.0, low, high);
        slider->rest_at(rest, [call, rest] { return call(rest); });
        slider->setEnabled(high > low);
        sliders_->addWidget(slider);
        fields_.push_back(slider);
    }

    void show_blend() {
        blend_ = find_blend();
        setVisible(blend_ != 0);
        if (blend_ == 0) {
            return;
        }
        const Blend blend = editor_.scene().at(blend_).as<MotionPart>()->blend->within(editor_.scene());
        std::vector<Range> ranges;
        for (std::size_t a = 0; a < blend.axes.size() && !blend.examples.empty(); ++a) {
            const auto [low, high] =
                std::ranges::minmax(blend.examples, {}, [a](const BlendExample& each) { return each.at[a]; });
            ranges.emplace_back(blend.axes[a].name, low.at[a], high.at[a]);
        }
        if (std::exchange(ranges_, ranges) != ranges) {
            clear_layout(*sliders_);
            fields_.clear();
            std::ranges::for_each(ranges, [this](const Range& range) { add_slider(range); });
        }
        for (std::size_t a = 0; a < fields_.size(); ++a) {
            fields_[a]->show_value(blend.axes[a].value);
        }
        QStringList shares;
        const std::vector<float> weights = blend.examples.empty() ? std::vector<float>() : blend.weights();
        for (std::size_t e = 0; e < weights.size(); ++e) {
            shares << tr("%1 %2%").arg(to_qt(editor_.scene().at(blend.examples[e].clip).name),
                                       QString::number(qRound(100 * weights[e])));
        }
        weights_->setText(shares.isEmpty() ? tr("Its examples have been deleted") : shares.join(", "));
    }

    Editor& editor_;
    StripChoice& choice_;
    ObjectId blend_ = 0;
    std::vector<Range> ranges_;
    std::vector<SliderField*> fields_;
    QVBoxLayout* sliders_ = new QVBoxLayout;
    QLabel* weights_ = make_note({});
};

}  // namespace

QWidget* make_blend_sliders(Editor& editor, StripChoice& choice) {
    return new BlendSliders(editor, choice);
}

void ask_for_blend(QWidget& parent, Editor& editor, ObjectId figure, ObjectId blend) {
    BlendDialog dialog(parent, editor, figure, blend);
    if (dialog.exec() != QDialog::Accepted) {
        return;
    }
    if (const auto report = editor.apply(dialog.call()); report && blend == 0) {
        editor.select({added_by(*report)});
        auto* page = parent.window()->findChild<QWidget*>("clip_page");
        parent.window()->findChild<QTabWidget*>("animate_panel")->setCurrentWidget(page);
    }
}

}  // namespace toile::studio
