#include <QComboBox>
#include <QPushButton>

#include "animate/parts.h"
#include "animate/property_rows.h"
#include "editor/strings.h"
#include "toile/core/fields.h"
#include "toile/scene/grasp_part.h"
#include "toile/tools/path_tracing.h"
#include "toile/tools/pick.h"
#include "widgets/controls.h"

namespace toile::studio {
namespace {

/// Who grasps: the subject, unless that is a bare mesh, as it is once one has been selected.
const Object* grasper(const Editor& editor) {
    const auto has_joints = [](const Object* object) {
        const auto skeleton = object != nullptr ? skeleton_of(*object) : nullptr;
        return skeleton && !skeleton->joints.empty() && object->kind() != "motion";
    };
    if (has_joints(editor.rigged())) {
        return editor.rigged();
    }
    const Scene::Objects& objects = editor.scene().objects();
    const auto found = std::ranges::find_if(objects, [&](const auto& object) { return has_joints(object.get()); });
    return found == objects.end() ? nullptr : found->get();
}

/// The grasp whose hand is closed at the playhead: that on the selected object, or else the last. Null if none is.
const Object* closed_grasp(const Editor& editor) {
    const Object* figure = grasper(editor);
    const auto grasps = grasps_at(editor.scene(), figure ? figure->id : 0, editor.time().value_or(0));
    const auto chosen = std::ranges::find_if(grasps, [&](const Object* grasp) {
        return grasp->id == editor.selection().object || grasp->as<GraspPart>()->held == editor.selection().object;
    });
    return chosen != grasps.end() ? *chosen : grasps.empty() ? nullptr : grasps.back();
}

/// The selected grasp, or else the closed one.
ObjectId shown_grasp(const Editor& editor) {
    const Object* selected = editor.scene().find(editor.selection().object);
    const Object* grasp = selected != nullptr && selected->as<GraspPart>() != nullptr ? selected : closed_grasp(editor);
    return grasp == nullptr ? 0 : grasp->id;
}

Call release_call(const Editor& editor, ObjectId grasp) {
    return {"release", Value::Record{{"object", grasp}, {"time", editor.time().value_or(0)}}};
}

class GraspPanel final : public QWidget {
    Q_DECLARE_TR_FUNCTIONS(toile::studio::GraspPanel)

public:
    explicit GraspPanel(const Studio& studio) : editor_(studio.editor) {
        auto* section = new Section("animate_grasp", tr("Grasp"), true);
        auto* column = new QVBoxLayout(this);
        column->setContentsMargins(0, 0, 0, 0);
        column->addWidget(section);
        QVBoxLayout& rows = section->content();
        const auto pick = [&actions = studio.actions] { actions.find("tool_grasp")->trigger(); };
        let_go_ = make_button(tr("Let go"), [this] { editor_.apply(release_call(editor_, shown_grasp(editor_))); });
        remove_ = make_button(
            tr("Remove"), [this] { editor_.apply({"remove_grasp", Value::Record{{"object", shown_grasp(editor_)}}}); });
        rows.addWidget(
            make_row({make_button(tr("Pick up"), pick, "grasp"), with_tip(let_go_, tr("Open the hand at the playhead")),
                      with_tip(remove_, tr("Remove the grasp, with its goals and keys"))}));
        add_row(rows, tr("Hand"), hand_);
        add_row(rows, tr("Grip"), grip_);
        add_row(rows, tr("Then"), then_);
        rows.addWidget(state_);
        rows.addWidget(make_property_rows(editor_, [this] { return shown_grasp(editor_); },
                                          {{"closing", tr("Closing"), std::pair(0.0, 1.0)}}));
        editor_.watch(this, [this] { show_grasp(); });
        editor_.time_changed.listen(this, [this] { show_grasp(); });
        show_grasp();
    }

    /// Adds the user's choices to the parameters of a grasp.
    void add_choices(Value& parameters) const {
        if (hand_->choice() > 0) {
            parameters["hand"] = to_value(static_cast<HandSide>(hand_->choice() - 1));
        }
        if (grip_->currentIndex() > 0) {
            parameters["grip"] = to_value(static_cast<GripKind>(grip_->currentIndex() - 1));
        }
        parameters["carry"] = then_->choice() == 0;
    }

private:
    void show_grasp() {
        const Object* grasp = editor_.scene().find(shown_grasp(editor_));
        let_go_->setEnabled(grasp != nullptr && grasp == closed_grasp(editor_));
        remove_->setEnabled(grasp != nullptr);
        const auto* solution = grasp != nullptr ? grasp->solution<GraspPart>() : nullptr;
        if (solution == nullptr) {
            state_->setText(tr("Put the playhead where the fingers are to close, and click an object."));
        } else if (solution->closure.touching < 2) {
            state_->setText(tr("%1: the fingers miss it now. Pick it up again at %2 s.")
                                .arg(to_qt(grasp->name), QString::number(grasp_time(*grasp), 'g', 4)));
        } else {
            state_->setText(tr("%1: %2 fingers on it from %3 s")
                                .arg(to_qt(grasp->name), QString::number(solution->closure.touching),
                                     QString::number(grasp_time(*grasp), 'g', 4)));
        }
    }

    Editor& editor_;
    Segments* hand_ = new Segments(tr("Grasping hand"), {tr("Nearer"), tr("Left"), tr("Right")});
    QComboBox* grip_ = make_choice_list(tr("Grip"), {tr("Best"), tr("Wrap"), tr("Clamp"), tr("Pinch")});
    Segments* then_ = new Segments(tr("After grasping"), {tr("Carry"), tr("Stay")});
    QLabel* state_ = make_note({});
    QPushButton* let_go_ = nullptr;
    QPushButton* remove_ = nullptr;
};

/// A click takes an object, lets go of the one that is held, or puts that down on what is under the pointer.
class GraspTool final : public Tool {
    Q_DECLARE_TR_FUNCTIONS(toile::studio::GraspTool)

public:
    GraspTool(const Studio& studio, GraspPanel& panel) : studio_(studio), panel_(panel) {}

    [[nodiscard]] QString hint() const override {
        return tr(
            "Click an object to take it at the playhead   ·   Later, click it to let go, or click a table or "
            "the floor to put it down");
    }

    void set_active(bool active) override {
        if (active) {
            show_animate_tab(studio_, AnimateTab::walk);
            // It lies below the sliders of a walk's style.
            for (QWidget* above = panel_.parentWidget(); above != nullptr; above = above->parentWidget()) {
                if (auto* page = qobject_cast<QScrollArea*>(above)) {
                    page->ensureWidgetVisible(&panel_, 0, 0);
                }
            }
        }
    }

    Qt::CursorShape hover(const std::optional<Pointer>& /*pointer*/) override { return Qt::PointingHandCursor; }

    bool click(const Pointer& pointer) override {
        Editor& editor = studio_.editor;
        const Object* figure = grasper(editor);
        const auto hit = pick_surface(editor.frame(), pointer.ray());
        const Object* met = hit ? editor.scene().find(hit->object) : nullptr;
        const auto joints = met != nullptr ? skeleton_of(*met) : nullptr;
        if (figure == nullptr || (joints && joints->find_joint("humanoid_root")) || met == figure) {
            return false;
        }
        const double time = editor.time().value_or(0);
        const auto grasps = grasps_at(editor.scene(), figure->id, time);
        const auto on_it = std::ranges::find(grasps, met ? whole_of(*met) : 0,
                                             [](const Object* grasp) { return grasp->as<GraspPart>()->held; });
        if (met != nullptr && on_it != grasps.end() && time > grasp_time(**on_it) + 0.05) {
            editor.apply(release_call(editor, (*on_it)->id));
        } else if (met != nullptr && (grasps.empty() || on_it != grasps.end() || !is_table(*met))) {
            take(*figure, whole_of(*met), hit->position);
        } else if (!grasps.empty()) {
            put_down(hit ? std::optional(hit->position) : std::nullopt, pointer);
        } else {
            return false;
        }
        return true;
    }

private:
    /// The group that an object is part of, or else the object.
    [[nodiscard]] ObjectId whole_of(const Object& object) const {
        const Object* parent = studio_.editor.scene().find(object.parent.object);
        const bool is_small = parent != nullptr && parent->kind() == "group" && size_of(parent->id).maxCoeff() < 2;
        return is_small ? whole_of(*parent) : object.id;
    }

    [[nodiscard]] Vec3 size_of(ObjectId id) const {
        const Moment moment{studio_.editor.scene(), studio_.editor.time()};
        return bounds(graspable(moment, id, Affine::Identity()).positions).sizes();
    }

    /// Whether it is too broad both ways to be meant for the other hand.
    [[nodiscard]] bool is_table(const Object& object) const {
        const Vec3 size = size_of(object.id);
        return std::min(size.x(), size.z()) > 0.16F;
    }

    void take(const Object& figure, ObjectId object, const Vec3& at) {
        Editor& editor = studio_.editor;
        Value parameters = Value::Record{{"object", object}, {"body", figure.id}, {"time", editor.time().value_or(0)}};
        if (size_of(object).maxCoeff() > 0.25F) {
            parameters["at"] = to_value(at);
        }
        panel_.add_choices(parameters);
        editor.start(tr("Finding a grip"), {"grasp", parameters});
    }

    void put_down(std::optional<Vec3> place, const Pointer& pointer) {
        PathTracing floor({Vec3::Zero(), Vec3::UnitY()});
        floor.follow(pointer);
        if (!place && floor.path().points.empty()) {
            return;
        }
        Call call = release_call(studio_.editor, closed_grasp(studio_.editor)->id);
        call.parameters["onto"] = to_value(place ? *place : floor.path().points.front());
        studio_.editor.apply(call, tr("Put down"));
    }

    Studio studio_;
    GraspPanel& panel_;
};

}  // namespace

void add_grasping(const Studio& studio, AnimateParts& parts) {
    auto* panel = new GraspPanel(studio);
    parts.tab(AnimateTab::walk).addWidget(panel);
    parts.workspace.tools.push_back(
        {{.id = "tool_grasp", .text = QObject::tr("Grasp"), .icon = "grasp", .keys = "Shift+G"},
         std::make_unique<GraspTool>(studio, *panel)});
}

}  // namespace toile::studio
