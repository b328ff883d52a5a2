#include <QCheckBox>
#include <QFileInfo>
#include <QGridLayout>
#include <QPushButton>

#include "editor/strings.h"
#include "files/document_file.h"
#include "people/table_view.h"
#include "toile/core/fields.h"
#include "toile/scene/solve.h"
#include "wardrobe/pages.h"

namespace toile::studio {
namespace {

constexpr std::array girths{std::pair("chest", QT_TRANSLATE_NOOP("toile", "Chest")),
                            std::pair("waist", QT_TRANSLATE_NOOP("toile", "Waist")),
                            std::pair("hip", QT_TRANSLATE_NOOP("toile", "Hip"))};

/// The first cell takes the room that is left, and the others stand at their right.
void add_table_row(QGridLayout& table, int row, const QStringList& cells, const char* role) {
    for (int i = 0; i < cells.size(); ++i) {
        QLabel* cell = make_label(cells[i], i == 0 && row > 0 ? "" : role);
        if (i == 0) {
            cell->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
            cell->setToolTip(plain_tooltip(cells[i]));
        }
        table.addWidget(cell, row, i, i == 0 ? Qt::Alignment() : Qt::AlignRight);
    }
    table.setColumnStretch(0, 1);
    table.setHorizontalSpacing(10);
}

class GarmentFitPage final : public WardrobePage {
    Q_DECLARE_TR_FUNCTIONS(toile::studio::GarmentFitPage)

public:
    GarmentFitPage(const Studio& studio, Wardrobe& wardrobe) : WardrobePage(studio), wardrobe_(wardrobe) {
        column().addWidget(filling(maps_));
        column().addWidget(about_);
        add_heading(tr("Ease"));
        column().addLayout(own_);
        verdict_->setObjectName("fit_verdict");
        column().addWidget(verdict_);
        column().addLayout(all_);
        add_heading(tr("Size run"));
        column().addWidget(make_note(tr("Stands this client's outfit on more bodies, side by side.")));
        column().addWidget(same_);
        const auto percentiles = [this](const Value::List& list) {
            return [=, this] { run_sizes({{"percentiles", list}}); };
        };
        run_ =
            make_menu_button(tr("Add sizes"), {{tr("Small and large (5th and 95th percentiles)"), percentiles({5, 95})},
                                               {tr("Five sizes (5th to 95th)"), percentiles({5, 25, 50, 75, 95})},
                                               {tr("From a table of sizes…"), [this] { run_table(); }}});
        column().addWidget(make_row({run_, make_button(tr("Save as CSV…"), [this] { save(); })}));
        wardrobe.map_changed.listen(this, [this] { refresh(); });
    }

private:
    void run_sizes(Value::Record parameters) {
        parameters.emplace_back("body", editor_.garment()->as<GarmentPart>()->body);
        parameters.emplace_back("keep_size", same_->isChecked());
        editor_.start(tr("Dressing the sizes"), {"size_run", std::move(parameters)},
                      [this](const Report& /*report*/) { studio_.viewport.frame_all(); });
    }

    void run_table() {
        const QString file = ask_for_file(*window(), tr("Sizes"), tr("Measurements (%1)").arg(table_patterns()));
        if (!file.isEmpty()) {
            run_sizes({{"from", native_path(file)}});
        }
    }

    void save() {
        const QString file = studio_.document.ask_to_write(tr("Save the fit"), tr("Tables"), {".csv"});
        if (!file.isEmpty()) {
            const Value::Record parameters{{"file", native_path(file)},
                                           {"units", to_value(editor_.preferences.unit())}};
            editor_.start(tr("Exporting %1").arg(QFileInfo(file).fileName()), {"fit_report", parameters},
                          [=, this](const Report& /*report*/) {
                              editor_.tell(Message::Level::note, tr("Exported %1").arg(file));
                          });
        }
    }

    /// Measures the scene in the background, once its drapes are done, and one scene at a time.
    void measure() {
        const Scene& scene = editor_.scene();
        if (measuring_ || measured_ == scene || editor_.document().has_draft() || any_stale(scene)) {
            return;
        }
        measuring_ = true;
        editor_.tasks().start({}, scene, {"fit_report"}, [this](const Job& job) {
            measuring_ = false;
            measured_ = job.input();
            records_.clear();
            records_ = job.outcome().report.data.at("garments").list();
            refresh();
        });
    }

    [[nodiscard]] QString length(double metres, bool sign = false) const {
        const QString text = editor_.preferences.format(metres, Quantity::length);
        return sign && metres > 0 ? '+' + text : text;
    }

    [[nodiscard]] static QString percent(const Value& share) { return tr("%1%").arg(100 * share.number(), 0, 'f', 1); }

    void show_own(const Value& record) {
        int row = 0;
        for (const auto& [name, label] : girths) {
            if (const Value* ease = record.at("ease").find(name)) {
                const double girth = record.at("girths").at(name).number();
                add_table_row(
                    *own_, ++row,
                    {translated(label), length(girth - ease->number()), length(girth), length(ease->number(), true)},
                    ease->number() < 0 ? "warning" : "figure");
            }
        }
        if (row > 0) {
            add_table_row(*own_, 0, {{}, tr("Body"), tr("Garment"), tr("Ease")}, "muted");
        }
        QString text = tr("It stretches by up to %1, and presses with up to %2 kPa.")
                           .arg(percent(record.at("max_strain")))
                           .arg(record.at("max_pressure").number() / 1000, 0, 'f', 2);
        if (record.at("inside").number() + record.at("body_crossings").number() + record.at("self_crossings").number() >
            0) {
            text += ' ' + tr("In places it passes through itself or what is under it: try Sew anew, or more ease.");
        }
        verdict_->setText(text);
    }

    /// Every garment that goes round a girth, on every body.
    void show_all() {
        int row = 0;
        for (const Value& record : records_) {
            QStringList cells{to_qt(record.at("name").text())};
            for (const auto& [name, label] : girths) {
                const Value* ease = record.at("ease").find(name);
                cells.append(ease == nullptr ? "–" : length(ease->number(), true).section(' ', 0, -2));
            }
            if (!record.at("ease").record().empty()) {
                add_table_row(*all_, ++row, cells << percent(record.at("max_strain")), "figure");
            }
        }
        add_table_row(*all_, 0, {tr("All"), tr("Chest"), tr("Waist"), tr("Hip"), tr("Strain")}, "muted");
        if (row < 2) {
            clear_layout(*all_);
        }
    }

    void show_garment(const Object& garment, const GarmentPart& part,
                      const std::shared_ptr<const Pattern>& /*pattern*/) override {
        const int shown = wardrobe_.map() ? static_cast<int>(*wardrobe_.map()) + 1 : 0;
        maps_->show_choice(shown);
        about_->setText(QStringList{tr("Choose a map to see where it pulls, presses or stands away."),
                                    tr("How far the fabric is stretched, along its warp or its weft."),
                                    tr("How hard it presses on the skin, or on what is worn under it."),
                                    tr("How far it stands from the skin.")}[shown]);
        run_->setEnabled(part.body != 0);
        measure();
        if (measured_ != editor_.scene()) {
            verdict_->setText(tr("Waiting for the drape…"));
            return;
        }
        clear_layout(*own_);
        clear_layout(*all_);
        const auto own =
            std::ranges::find(records_, Value(garment.id), [](const Value& one) { return one.at("object"); });
        own == records_.end() ? verdict_->setText(tr("It is not worn.")) : show_own(*own);
        show_all();
    }

    Wardrobe& wardrobe_;
    Segments* maps_ = new Segments(
        tr("Map"), {tr("None"), tr("Strain"), tr("Pressure"), tr("Distance")},
        [this](int row) { wardrobe_.show_map(row == 0 ? std::nullopt : std::optional(static_cast<FitMap>(row - 1))); });
    QLabel* about_ = make_note({});
    QGridLayout* own_ = new QGridLayout;
    QLabel* verdict_ = make_note({});
    QGridLayout* all_ = new QGridLayout;
    QCheckBox* same_ =
        make_tick(tr("All try on this one size"), tr("Otherwise the pattern is regraded for each"), [](bool /*on*/) {});
    QPushButton* run_ = nullptr;
    bool measuring_ = false;
    Scene measured_;
    Value::List records_;
};

}  // namespace

QWidget* make_garment_fit_page(const Studio& studio, Wardrobe& wardrobe) {
    return new GarmentFitPage(studio, wardrobe);
}

}  // namespace toile::studio
