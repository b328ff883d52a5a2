#pragma once

#include <set>

#include "toile/io/asset.h"
#include "toile/scene/scene.h"

namespace toile {

/// A key of a file's curve, and the moment of the scene whose value it holds. They differ a little beside a jump.
struct Instant {
    float written = 0;
    double time = 0;
};

/// Where a node stands in the world at a time; nothing while it is not seen.
using Placer = std::function<std::optional<Affine>(double)>;

/// Makes clips of what a scene does over time, for formats that know neither its keys nor its parents.
class Sampler {
public:
    static constexpr int max_frames = 100'000;

    /// `scene` must outlive it. `still` is the moment that the nodes hold while no clip plays.
    Sampler(const Scene& scene, std::optional<double> still, std::string clip_name, Progress progress);

    [[nodiscard]] const std::string& clip_name() const { return clip_name_; }

    /// Every frame, and the keys of all that has a say in these objects. None if nothing moves them.
    /// Throws Error past `max_frames`.
    [[nodiscard]] std::vector<Instant> instants(const std::set<ObjectId>& objects) const;

    /// The joints and morphs of a figure, or of a clip on its own skeleton, as they are seen.
    [[nodiscard]] Clip performance(const Object& figure) const;

    /// How a node moves as a whole; nothing if it stays at `still`. Where straight lines between a single object's
    /// keys give the same as the samples, those keys are kept.
    [[nodiscard]] std::optional<Clip> travel(const std::set<ObjectId>& objects, const Transform& still,
                                             const Placer& place) const;

    /// Gives a figure its place and its travel. What a node cannot do, which is to shear and to follow a lattice,
    /// becomes morph targets. Returns false if that was needed, and the figure's joints or morphs forbid it.
    [[nodiscard]] bool carry(ObjectId object, const Affine& still, const Placer& place, AssetFigure& item) const;

    /// Where the object is, while it is seen.
    [[nodiscard]] Placer placer(ObjectId object) const;

private:
    [[nodiscard]] Clip empty_clip(std::shared_ptr<const Skeleton> skeleton) const;

    const Scene& scene_;
    std::optional<double> still_;
    std::string clip_name_;
    Progress progress_;
    double duration_;
};

/// As `evaluate` has it: nor is what belongs to a hidden object, or is in a hidden group.
[[nodiscard]] bool is_seen(const Scene& scene, ObjectId id, std::optional<double> time);

/// Whether a node could not stand so.
[[nodiscard]] bool is_sheared(const Affine& matrix);

/// Its vertices and its normals.
void move_surface(Surface& surface, const Affine& change);

}  // namespace toile
