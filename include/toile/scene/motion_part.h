#pragma once

#include "toile/scene/scene.h"

namespace toile {

struct Blend;
struct Clip;
struct Walk;
class RetargetMemo;

/// A clip for a body or a character. It keeps what it is made from, a source, a walk or a blend, and is fitted to the
/// figure as that is now. The events of its object are in the clip's own time.
struct MotionPart final : Part {
    ObjectId body = 0;                   ///< 0 while it has none: it then moves its own skeleton
    std::shared_ptr<const Clip> source;  ///< of these three, one is not null
    std::shared_ptr<const Walk> walk;
    std::shared_ptr<const Blend> blend;
    bool plays = true;     ///< of a body's clips, the first that says so plays
    bool by_name = false;  ///< whether it moves the joints of the same names, rather than being retargeted

    MotionPart();

    static void fields(auto& self, auto&& field) {
        field(self.body, {.name = "body", .help = "The id of the body or character that it moves; 0 for none"});
        field(self.source, {.name = "source", .help = "The clip, on the skeleton that it came with"});
        field(self.walk, {.name = "walk", .help = "How the body walks, where there is no source"});
        field(self.blend, {.name = "blend", .help = "The clips that it is blended from, where there is neither"});
        field(self.plays, {.name = "plays", .help = "Of a body's clips, the first that has this set plays"});
        field(self.by_name, {.name = "by_name",
                             .help = "Whether it moves the joints of the same names, as a character's own clips do, "
                                     "rather than being retargeted"});
    }
    void validate() const;

    /// The clip on the body's own skeleton; the source if there is no body. Only the first call after a change of
    /// shape or skeleton takes time. Throws Error if the source is not the motion of a whole human.
    [[nodiscard]] std::shared_ptr<const Clip> fitted(const Scene& scene) const;

    [[nodiscard]] const Kind& kind() const override;
    [[nodiscard]] std::vector<ObjectId> dependencies() const override;
    void renumber(const std::function<ObjectId(ObjectId)>& new_id);
    void check(const Scene& scene) const override;
    [[nodiscard]] double duration(const Scene& scene) const override;
    [[nodiscard]] ObjectId moves() const override { return plays ? body : 0; }
    [[nodiscard]] std::vector<ObjectId> watches() const override;
    [[nodiscard]] bool is_clip() const override { return true; }
    void evaluate(const Placement& placement, Frame& frame) const override;

private:
    std::shared_ptr<RetargetMemo> memo_;
};

/// A body's clips, in the scene's order.
[[nodiscard]] std::vector<const Object*> motions_of(const Scene& scene, ObjectId body);

/// Keeps a character's own clips and its keys on a joint whose name changes.
void rename_joint_in_clips(Scene& scene, ObjectId body, const std::string& from, const std::string& to);

/// Null if none plays, as when its tracks do.
[[nodiscard]] const Object* playing_motion(const Scene& scene, ObjectId body);

}  // namespace toile
