#include <QCheckBox>

#include "animate/parts.h"
#include "toile/scene/animation.h"
#include "toile/scene/motion_part.h"
#include "widgets/controls.h"
#include "widgets/fields.h"

namespace toile::studio {
namespace {

/// Thinning clips, baking and simplifying, to one tolerance.
class KeyFitting final : public QWidget {
    Q_DECLARE_TR_FUNCTIONS(toile::studio::KeyFitting)

public:
    KeyFitting(const Studio& studio, Workspace& workspace) : editor_(studio.editor) {
        auto* column = new QVBoxLayout(this);
        column->setContentsMargins({});
        add_row(*column, tr("Tolerance"),
                with_tip(field_, tr("How far any joint, or the end of a limb or of an object, may stray")));
        smooth_->setChecked(true);
        column->addWidget(with_tip(smooth_, tr("Spends a few more keys, so that only corners break a tangent")));

        const auto add = [&](ActionSpec spec, const QString& short_text, const char* operation, const QString& busy) {
            spec.run = [=, this] { start(operation, busy); };
            QAction* action = studio.actions.add(Menu::edit, std::move(spec));
            action->setIconText(short_text);
            workspace.actions << action;
            return button_for(action, Qt::ToolButtonTextOnly);
        };
        column->addWidget(make_row(
            {add({.id = "thin_clip",
                  .text = tr("Thin the clip to keys"),
                  .enabled = [this] { return is_moved(Stage::played); }},
                 tr("Thin clip"), "thin_clip", tr("Thinning the clip")),
             add({.id = "bake_motion",
                  .text = tr("Bake clips, goals and following through to keys"),
                  .enabled = [this] { return is_moved(Stage::followed) || (target() && target()->animation); }},
                 tr("Bake all"), "bake_motion", tr("Baking to keys")),
             add({.id = "simplify_keys",
                  .text = tr("Simplify the keys"),
                  .enabled = [this] { return target() && !animation_of(*target()).keys.empty(); }},
                 tr("Simplify"), "simplify_keys", tr("Simplifying the keys")),
             nullptr}));
        editor_.watch(this, [this] { field_->show_value(tolerance_); });
        field_->show_value(tolerance_);
    }

private:
    /// What is selected, or what that moves; else the figure that the panels show, or a bare skeleton.
    [[nodiscard]] const Object* target() const {
        const Scene& scene = editor_.scene();
        if (const Object* selected = scene.find(editor_.selection().object)) {
            const auto* clip = selected->as<MotionPart>();
            const ObjectId moved = clip != nullptr ? clip->body : selected->part->moves();
            return moved == 0 ? selected : scene.find(moved);
        }
        return editor_.rigged() != nullptr ? editor_.rigged() : playing_motion(scene, 0);
    }

    [[nodiscard]] bool is_moved(Stage last) const {
        const Object* moved = target();
        return moved != nullptr && std::ranges::any_of(editor_.scene().objects(), [&](const auto& object) {
                   return object.get() == moved ? moved->as<MotionPart>() && moved->part->duration(editor_.scene()) > 0
                                                : object->part->moves() == moved->id && object->part->stage() <= last;
               });
    }

    void start(const char* operation, const QString& busy) {
        field_->clearFocus();
        const ObjectId id = target()->id;
        const Call call{operation,
                        Value::Record{{"object", id}, {"tolerance", tolerance_}, {"smooth", smooth_->isChecked()}}};
        editor_.start(busy, call, [this, id](const Report& report) {
            editor_.select({id});
            if (report.warnings.empty()) {
                editor_.tell(Message::Level::note, summary(report.data));
            }
        });
    }

    [[nodiscard]] static QString summary(const Value& data) {
        const auto keys = static_cast<qlonglong>(data.at("keys").number());
        const auto samples = static_cast<qlonglong>(data.at("samples").number());
        if (keys >= samples) {
            return keys == samples ? tr("No key could be spared at this tolerance") : tr("Made %L1 keys").arg(keys);
        }
        return tr("Kept %L1 keys of %L2 (%3%), within %4 mm")
            .arg(keys)
            .arg(samples)
            .arg(100.0 * static_cast<double>(keys) / static_cast<double>(samples), 0, 'f', 1)
            .arg(1e3 * data.at("max_error").number(), 0, 'f', 1);
    }

    Editor& editor_;
    double tolerance_ = 0.005;
    TypedField* field_ = new TypedField(editor_, tr("Tolerance of the keys"), Quantity::length, [this](auto typed) {
        tolerance_ = typed.value_or(tolerance_);
        field_->show_value(tolerance_);
    });
    QCheckBox* smooth_ = new QCheckBox(tr("Smooth tangents"));
};

}  // namespace

void add_key_fitting(const Studio& studio, AnimateParts& parts) {
    auto* section = new Section("key_fitting", QObject::tr("Motion to keys"), true);
    section->content().addWidget(new KeyFitting(studio, parts.workspace));
    parts.tab(AnimateTab::pose).addWidget(section);
}

}  // namespace toile::studio
