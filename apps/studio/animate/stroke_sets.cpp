#include <QComboBox>
#include <QPushButton>

#include "animate/parts.h"
#include "animate/property_rows.h"
#include "editor/strings.h"
#include "toile/scene/canvas_part.h"
#include "widgets/controls.h"

namespace toile::studio {
namespace {

/// The selected canvas's sets of strokes, one at a time.
class StrokeSets final : public QWidget {
    Q_DECLARE_TR_FUNCTIONS(toile::studio::StrokeSets)

public:
    StrokeSets(Editor& editor, QWidget& section) : editor_(editor), section_(section) {
        auto* column = new QVBoxLayout(this);
        column->setContentsMargins({});
        const auto forget = [this] {
            editor_.apply({"delete_stroke_set", Value::Record{{"canvas", editor_.selection().object},
                                                              {"name", sets_->currentText().toStdString()}}});
        };
        choice_ = make_row({sets_, make_icon_button("delete", tr("Stop animating these strokes"), forget)});
        column->addWidget(choice_);
        column->addLayout(rows_);
        column->addWidget(
            make_note(tr("To key some strokes alone, select them in Sketch and choose Edit, Strokes, Animate.")));
        column->addWidget(make_button(tr("Animate all its strokes"), [this] {
            editor_.apply({"add_stroke_set", Value::Record{{"canvas", editor_.selection().object}}});
        }));
        editor_.watch(this, [this] { show_sets(); });
        show_sets();
    }

private:
    void show_sets() {
        const Object* selected = editor_.scene().find(editor_.selection().object);
        const CanvasPart* canvas = selected == nullptr ? nullptr : selected->as<CanvasPart>();
        section_.setHidden(canvas == nullptr);
        QStringList names;
        for (const StrokeSet& set : canvas == nullptr ? std::span<const StrokeSet>() : canvas->sets) {
            names << to_qt(set.name);
        }
        choice_->setHidden(names.isEmpty());
        if (std::exchange(listed_, names) != names) {
            sets_->clear();
            sets_->addItems(names);
            sets_->setCurrentIndex(static_cast<int>(names.size()) - 1);
            show_rows();
        }
    }

    void show_rows() {
        clear_layout(*rows_);
        if (sets_->count() > 0) {
            const std::string set = "sets." + sets_->currentText().toStdString() + ".";
            rows_->addWidget(make_property_rows(editor_, [this] { return editor_.selection().object; },
                                                {{set + "offset", tr("Move")},
                                                 {set + "turn", tr("Spin")},
                                                 {set + "scale", tr("Scale")},
                                                 {set + "pivot", tr("Pivot")},
                                                 {set + "drawn", tr("Drawn"), {{0, 1}}},
                                                 {set + "opacity", tr("Opacity"), {{0, 1}}},
                                                 {set + "tint", tr("Tint")}}));
        }
    }

    Editor& editor_;
    QWidget& section_;
    QComboBox* sets_ = make_choice_list(tr("Set of strokes"), {}, [this](int /*index*/) { show_rows(); });
    QWidget* choice_ = nullptr;
    QVBoxLayout* rows_ = new QVBoxLayout;
    QStringList listed_;
};

}  // namespace

void add_stroke_sets(const Studio& studio, AnimateParts& parts) {
    auto* section = new Section("stroke_sets", QObject::tr("Strokes"), true);
    parts.tab(AnimateTab::object).addWidget(section);
    section->content().addWidget(new StrokeSets(studio.editor, *section));
}

}  // namespace toile::studio
