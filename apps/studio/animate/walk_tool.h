#pragma once

#include "toile/motion/walk_path.h"
#include "window/workspace.h"

namespace toile::studio {

/// The selected walk, or else the one that the subject plays, or else its last. Null if it has none.
[[nodiscard]] const Object* current_walk(const Editor& editor);

/// The call that gives a walk these points, in its body's terms.
[[nodiscard]] Call path_call(ObjectId walk, const std::vector<Waypoint>& path);

/// The points of a walk. A straight one has one, where it ends.
[[nodiscard]] std::vector<Waypoint> points_of(const Walk& walk);

/// Draws a walk's path on the floor, shows it with its footprints, and drags its points.
class WalkTool final : public Tool {
    Q_DECLARE_TR_FUNCTIONS(toile::studio::WalkTool)

public:
    explicit WalkTool(const Studio& studio);

    /// The chosen point of the current walk's path.
    [[nodiscard]] std::optional<std::size_t> point() const;
    Signal<> point_changed;

    /// Of the current walk; empty if there is none.
    [[nodiscard]] const WalkPlan& plan();

    [[nodiscard]] QString hint() const override;
    void set_active(bool active) override;
    Qt::CursorShape hover(const std::optional<Pointer>& pointer) override;
    std::optional<Drag> drag(const Pointer& start) override;
    bool click(const Pointer& pointer) override;
    bool key(int key) override;
    [[nodiscard]] bool claims(int key) const override;
    void add_lines(std::vector<Polyline>& lines) override;
    void paint(QPainter& painter, const View& view) override;

private:
    /// What can be dragged: a point, the place where it starts, or the arrow of the way it faces at the end.
    struct Knob {
        enum class Role { point, start, facing };
        Role role = Role::point;
        std::size_t index = 0;
        Vec2 at;
    };

    [[nodiscard]] const Object* walker() const;
    [[nodiscard]] std::shared_ptr<const Walk> walk() const;
    [[nodiscard]] Affine world_from_floor() const;
    [[nodiscard]] std::vector<Knob> knobs() const;
    [[nodiscard]] std::optional<Knob> knob_under(const Pointer& pointer) const;
    [[nodiscard]] Drag knob_drag(const Knob& knob);
    void choose(std::optional<std::size_t> point);
    void send(const Call& call, const QString& step);

    Studio studio_;
    std::optional<std::size_t> point_;
    std::optional<Vec2> lit_;
    std::weak_ptr<const std::vector<Vec3>> drawn_;  ///< while the pen is down
    std::pair<std::shared_ptr<const Walk>, std::shared_ptr<const Skeleton>> planned_;
    WalkPlan plan_;
};

}  // namespace toile::studio
