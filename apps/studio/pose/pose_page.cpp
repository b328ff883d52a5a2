#include "editor/strings.h"
#include "pose/posing.h"
#include "toile/core/fields.h"
#include "toile/scene/rigged_part.h"
#include "toile/tools/posing.h"
#include "widgets/controls.h"
#include "widgets/fields.h"

namespace toile::studio {
namespace {

class PosePage final : public Page {
    Q_DECLARE_TR_FUNCTIONS(toile::studio::PosePage)

public:
    explicit PosePage(Editor& editor) : editor_(editor) {
        add_heading(tr("Joint"));
        column().addWidget(make_joint_angles(editor));
        column().addWidget(morphs_);
        add_heading(tr("Where it stands"));
        add_placement();

        editor_.watch(this, [this] { show_subject(); });
        editor_.time_changed.listen(this, [this] { show_moment(); });
    }

protected:
    void showEvent(QShowEvent* /*event*/) override { show_subject(); }

private:
    using MorphSlider = std::pair<std::string, SliderField*>;

    [[nodiscard]] Transform placed() const { return editor_.shown(editor_.rigged()->id).transform; }

    void add_placement() {
        const auto step = [this](const QString& verb) {
            return [this, verb] { return verb.arg(to_qt(editor_.rigged()->name)); };
        };
        const std::array labels{tr("To the side (X)"), tr("Above the floor (Y)"), tr("Forwards (Z)")};
        for (int axis = 0; axis < 3; ++axis) {
            const auto call = [this, axis](double metres) {
                Vec3 translation = placed().translation;
                translation[axis] = static_cast<float>(metres);
                return set_property_call(editor_.rigged()->id, "transform.translation", to_value(translation));
            };
            place_fields_.at(axis) =
                new AmountField(editor_, {labels.at(axis), Quantity::length, -1000, 1000, call, step(tr("Move %1"))});
            add_axis_row(column(), axis, labels.at(axis), nullptr, place_fields_.at(axis));
        }
        const auto face = [this](double angle) {
            const Quat rotation = placed().rotation;
            const float more = static_cast<float>(angle) - twist_angle(rotation, Vec3::UnitY());
            return set_property_call(editor_.rigged()->id, "transform.rotation",
                                     to_value((turn(more, Vec3::UnitY()) * rotation).normalized()));
        };
        facing_ = new AmountField(editor_, {tr("Facing"), Quantity::angle, -pi, pi, face, step(tr("Turn %1"))});
        add_axis_row(column(), 1, tr("Facing"), nullptr, facing_);
    }

    void show_subject() {
        const Object* subject = editor_.rigged();
        if (subject == nullptr || !isVisible()) {
            return;
        }
        list_morphs(figure_of(*subject));
        show_moment();
    }

    void list_morphs(const Figure& figure) {
        std::vector<std::string> names;
        for (const Surface& surface : figure.surfaces) {
            for (const Morph& morph : surface.morphs ? std::span(*surface.morphs) : std::span<const Morph>()) {
                if (std::ranges::count(names, morph.name) == 0) {
                    names.push_back(morph.name);
                }
            }
        }
        morphs_->setVisible(!names.empty());
        if (std::ranges::equal(names, sliders_, {}, {}, &MorphSlider::first)) {
            return;
        }
        clear_layout(morphs_->content());
        sliders_.clear();
        for (const std::string& name : names) {
            const auto call = [this, name](double weight) {
                return Call{"set_morph",
                            Value::Record{{"object", editor_.rigged()->id}, {"name", name}, {"weight", weight}}};
            };
            const QString label = to_qt(name);
            auto* slider = new SliderField(
                editor_, {label, Quantity::number, 0, 1, call, [=] { return tr("Set %1").arg(label); }});
            morphs_->content().addWidget(slider);
            sliders_.emplace_back(name, slider);
        }
    }

    /// What a clip or keys change from frame to frame.
    void show_moment() {
        if (editor_.rigged() == nullptr || !isVisible()) {
            return;
        }
        for (int axis = 0; axis < 3; ++axis) {
            place_fields_.at(axis)->show_value(placed().translation[axis]);
        }
        facing_->show_value(twist_angle(placed().rotation, Vec3::UnitY()));
        MorphWeights weights;
        if (!sliders_.empty()) {
            editor_.attempt([&] { weights = shown_morphs(editor_.scene(), *editor_.rigged(), editor_.time()); });
        }
        int moved = 0;
        for (const auto& [name, slider] : sliders_) {
            slider->show_value(weights[name]);
            moved += weights[name] == 0 ? 0 : 1;
        }
        morphs_->show_count(moved);
    }

    Editor& editor_;
    Section* morphs_ = new Section("morphs", tr("Morph targets"), true);
    std::vector<MorphSlider> sliders_;
    std::array<AmountField*, 3> place_fields_{};
    AmountField* facing_ = nullptr;
};

}  // namespace

QWidget* make_pose_page(Editor& editor) {
    return new PosePage(editor);
}

}  // namespace toile::studio
