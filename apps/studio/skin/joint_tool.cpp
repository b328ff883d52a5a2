#include "body/labels.h"
#include "skin/pages.h"
#include "skin/tools.h"
#include "toile/core/fields.h"
#include "toile/tools/pick.h"
#include "toile/tools/skinning.h"
#include "viewport/marks.h"

namespace toile::studio {
namespace {

/// Bare meshes are white.
constexpr QColor bone_colour(0x5a, 0xb4, 0xff);

/// A wedge that narrows from the parent to the child.
void paint_bone(QPainter& painter, const View& view, const Vec3& parent, const Vec3& child, QColor colour) {
    const auto from = view.pixel_of(parent);
    const auto to = view.pixel_of(child);
    if (!from || !to) {
        return;
    }
    const Vec2 run = *to - *from;
    const Vec2 across = Vec2(-run.y(), run.x()).normalized() * std::min(run.norm() / 9, 5.0F);
    const Vec2 waist = *from + run / 5;
    colour.setAlpha(170);
    painter.setPen(QColor(0, 0, 0, 130));
    painter.setBrush(colour);
    painter.drawPolygon(
        QPolygonF({to_point(*from), to_point(waist + across), to_point(*to), to_point(waist - across)}));
}

class JointTool final : public SkinTool {
    Q_DECLARE_TR_FUNCTIONS(toile::studio::JointTool)

public:
    explicit JointTool(const Studio& studio) : SkinTool(studio) {}

    [[nodiscard]] QString hint() const override {
        if (editor_.rigged() == nullptr) {
            return unskinned_hint();
        }
        if (editor_.body() != nullptr) {
            return tr("A body's joints follow its measurements: make a character of it to edit them");
        }
        if (pointed_) {
            return tr("Drag to move this joint, or click to go on from it");
        }
        if (editor_.joint()) {
            return tr("Click the mesh for the next joint, or a joint to branch from it  ·  Del deletes, F2 renames");
        }
        return posed() == nullptr || posed()->world_from_joint.empty()
                   ? tr("Click the mesh to put a joint in its middle, starting at the hips")
                   : tr("Drag a joint to move it, or click the mesh to add one to the nearest");
    }

    QWidget* make_options() override {
        const auto button = [this](const char* id) {
            return button_for(studio_.actions.find(id), Qt::ToolButtonTextBesideIcon);
        };
        return make_row({button("mirror"), button("delete_joint"), button("rig"), nullptr});
    }

    void set_active(bool active) override {
        if (active) {
            stand_still();
        }
    }

    Qt::CursorShape hover(const std::optional<Pointer>& pointer) override {
        forget();
        if (pointer && posed() != nullptr) {
            pointed_ = joint_at(*pointer);
            place_ = pointed_ || editor_.body() != nullptr ? std::nullopt : skin()->middle(pointer->ray());
        }
        return pointed_ ? Qt::PointingHandCursor : place_ ? Qt::CrossCursor : Qt::ArrowCursor;
    }

    std::optional<Drag> drag(const Pointer& start) override {
        stand_still();
        hover(start);
        const std::optional<int> joint = std::exchange(pointed_, std::nullopt);
        place_.reset();
        if (!joint || refuse_body()) {
            return std::nullopt;
        }
        select_joint(*joint);
        const std::string& name = editor_.selection().joint;
        const Call call = skin_call(editor_, "move_joint", {{"joint", name}, {"mirror", mirrors()}});
        return Drag{move_joint_gesture(call, skin(), place_of(*joint), start), tr("Move %1").arg(joint_phrase(name)),
                    tr("X, Y or Z holds the move to an axis  ·  Ctrl snaps to the middle of the mesh")};
    }

    bool click(const Pointer& pointer) override {
        stand_still();
        hover(pointer);
        if (pointed_) {
            select_joint(*pointed_);
        } else if (place_) {
            add_joint(*place_);
        } else {
            return skin_at(pointer) && refuse_body();
        }
        return true;
    }

    bool key(int key) override {
        const bool deletes = key == Qt::Key_Delete || key == Qt::Key_Backspace;
        if (!editor_.joint() || (!deletes && key != Qt::Key_F2)) {
            return false;
        }
        if (!refuse_body()) {
            studio_.actions.find(deletes ? "delete_joint" : "rename_joint")->trigger();
        }
        return true;
    }

    void paint(QPainter& painter, const View& view) override {
        if (posed() == nullptr) {
            return;
        }
        const std::vector<Joint>& joints = posed()->skeleton->joints;
        const int selected = editor_.joint().value_or(-1);
        for (int j = 0; j < std::ssize(joints); ++j) {
            if (const int parent = joints[j].parent; parent >= 0 && !joints[j].drive) {
                paint_bone(painter, view, place_of(parent), place_of(j),
                           parent == selected ? active_colour() : bone_colour);
            }
        }
        for (int j = 0; j < std::ssize(joints); ++j) {
            if (const auto pixel = view.pixel_of(place_of(j)); pixel && !joints[j].drive) {
                paint_dot(painter, to_point(*pixel), 3.5, bone_colour);
            }
        }
        if (place_) {
            if (const auto parent = parent_for(*place_)) {
                paint_line(painter, view, {.points = {place_of(*parent), *place_}}, active_colour(), 1);
            }
            paint_joint(painter, view, *place_);
        }
        if (selected >= 0) {
            paint_joint(painter, view, place_of(selected));
        }
        if (pointed_) {
            paint_joint(painter, view, place_of(*pointed_), joint_label(joints[*pointed_].name));
        }
    }

private:
    void forget() override {
        pointed_.reset();
        place_.reset();
    }

    [[nodiscard]] bool mirrors() const { return editor_.preferences.mirror.on(); }
    [[nodiscard]] Vec3 place_of(int joint) const { return posed()->world_from_joint[joint].translation(); }

    /// Joints are placed in the still pose, not in a clip.
    void stand_still() {
        if (editor_.rigged() != nullptr && editor_.body() == nullptr) {
            editor_.set_time(std::nullopt);
        }
    }

    bool refuse_body() {
        if (editor_.body() == nullptr) {
            return false;
        }
        QAction* convert = studio_.actions.find("make_character");
        editor_.told.send(
            {Message::Level::advice, hint() + '.', plain_text(*convert), [convert] { convert->trigger(); }});
        return true;
    }

    /// The joint for which `distance` is least, if that is under `limit`.
    [[nodiscard]] std::optional<int> nearest_joint(const std::function<float(const Vec3&)>& distance,
                                                   float limit) const {
        std::optional<int> nearest;
        for (int j = 0; j < std::ssize(posed()->world_from_joint); ++j) {
            if (const float away = distance(place_of(j)); away < limit && !posed()->skeleton->joints[j].drive) {
                nearest = j;
                limit = away;
            }
        }
        return nearest;
    }

    [[nodiscard]] std::optional<int> joint_at(const Pointer& pointer) const {
        return nearest_joint(
            [&](const Vec3& place) {
                const auto pixel = pointer.view.pixel_of(place);
                return pixel ? (*pixel - pointer.pixel).norm() : pick_reach;
            },
            pick_reach);
    }

    [[nodiscard]] std::optional<int> parent_for(const Vec3& place) const {
        const auto distance = [&](const Vec3& other) { return (other - place).norm(); };
        return editor_.joint() ? editor_.joint() : nearest_joint(distance, std::numeric_limits<float>::max());
    }

    void add_joint(const Vec3& place) {
        Call call = skin_call(editor_, "add_joint", {{"at", to_value(place)}, {"mirror", mirrors()}});
        if (const auto parent = parent_for(place)) {
            call.parameters["parent"] = posed()->skeleton->joints[*parent].name;
        }
        if (const auto report = editor_.apply(call)) {
            editor_.select({editor_.rigged()->id, report->data.at("joint").text()});
        }
    }

    std::optional<int> pointed_;
    std::optional<Vec3> place_;  ///< where a click would put a joint
};

}  // namespace

std::unique_ptr<Tool> make_joint_tool(const Studio& studio) {
    return std::make_unique<JointTool>(studio);
}

}  // namespace toile::studio
