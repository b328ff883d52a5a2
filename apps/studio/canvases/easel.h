#pragma once

#include <QVariantAnimation>

#include "editor/strings.h"
#include "sketch/desk.h"
#include "toile/tools/pick.h"

namespace toile::studio {

/// What the tools and pages that edit canvases share, beside the desk. As a layer it rules the active canvas.
class Easel final : public Layer {
    Q_DECLARE_TR_FUNCTIONS(toile::studio::Easel)

public:
    Easel(const Studio& lent, Desk& shared);

    Studio studio;
    Desk& desk;
    Preference ruled{"sketch/ruled", true};
    /// The chosen objects, the pivot or the question for a joint are others now.
    Signal<> changed;

    /// The canvases and groups that commands act on. The last is the one that has the gizmo.
    [[nodiscard]] const std::vector<ObjectId>& chosen() const { return chosen_; }
    [[nodiscard]] const Object* leader() const;
    /// The active canvas becomes the last, or one of its members.
    void choose(std::vector<ObjectId> objects);
    /// Whether it is `holder` itself, or moves with it.
    [[nodiscard]] bool is_within(ObjectId object, ObjectId holder) const;

    /// Where on a plane's sheet the gizmo stands, from -1 to 1. Another canvas starts with it in the middle.
    [[nodiscard]] const Vec2& pivot() const { return pivot_; }
    void set_pivot(const Vec2& pivot);

    /// Has the Canvas tool offer joints, until one is clicked or the user does something else.
    using JointTaker = std::function<void(const JointHit&, const Pointer&)>;
    void ask_for_joint(JointTaker take);
    [[nodiscard]] const JointTaker& joint_taker() const { return joint_taker_; }

    /// Null if the active canvas does not show.
    [[nodiscard]] const PlacedCanvas* placed() const;
    /// Where the active canvas stands, even if it is hidden.
    [[nodiscard]] Affine world_from_canvas() const;
    [[nodiscard]] Camera camera() const { return studio.viewport.view().camera; }
    [[nodiscard]] QString name_of(ObjectId object) const;
    /// The length to which a drag snaps at a place: a round one that is easy to see.
    [[nodiscard]] float snap_step(const View& view, const Vec3& place) const;

    /// Takes the camera there smoothly, unless the user moves it meanwhile.
    void glide_to(const Camera& camera);
    [[nodiscard]] bool gliding() const { return glide_.state() == QAbstractAnimation::Running; }

    void trigger(const char* action) const { studio.actions.find(action)->trigger(); }
    /// A submenu that shows in this workspace alone.
    QMenu* add_menu(Menu to, const QString& title, const char* id);
    /// Makes an edit that adds an object, and chooses that. Returns whether it worked.
    bool add(const Call& call, const QString& step);
    /// The call with the time that the user sees.
    [[nodiscard]] Call timed(Call call) const;

    void adjust(ViewSettings& settings) override;

private:
    void follow_selection();
    void glide(double share);

    std::vector<ObjectId> chosen_;
    Vec2 pivot_ = Vec2::Zero();
    JointTaker joint_taker_;
    QVariantAnimation glide_;
    Camera glide_from_;
    Camera glide_end_;
    Camera glide_last_;
};

[[nodiscard]] bool is_canvas_or_group(const Object* object);

}  // namespace toile::studio
