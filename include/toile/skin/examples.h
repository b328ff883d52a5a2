#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "toile/core/progress.h"
#include "toile/skin/deformation.h"

namespace toile {

/// How a figure's skin should look in one pose. Its points are in the figure's frame.
struct Example {
    std::string name;  ///< for messages
    /// For each of the figure's surfaces, where its vertices are; none where the example does not share them.
    std::vector<std::vector<Vec3>> vertices;
    Mesh scan;  ///< all that it holds, where it shares no surface's vertices
    Pose pose;
    MorphWeights morphs;
    bool estimated = false;  ///< whether the pose was read from the mesh, so that learning may correct it

    [[nodiscard]] bool is_scan() const { return scan.topology != nullptr; }
};

/// An example with no pose yet. A surface is found among `meshes` by the order of its vertices, by the order of its
/// faces or by its UVs, at any scale. Throws Error if there are no faces, or a coordinate is not a number.
[[nodiscard]] Example make_example(const Figure& figure, std::string name, std::span<const Mesh> meshes);

/// How many times as large as the figure an example is: by its edges, or by its bounds if it is a scan.
[[nodiscard]] float relative_scale(const Figure& figure, const Example& example);

/// The diagonal of the figure's bounds at rest, which tolerances are measured in.
[[nodiscard]] float figure_size(const Figure& figure);

/// Reads a pose from one example, by the figure's weights and linear blending.
class PoseFinder {
public:
    /// Throws Error if no surface that the example shows has weights.
    PoseFinder(const Figure& figure, const Example& example);

    /// The mean distance between the skin in this pose and the example. It takes about a millisecond at most.
    /// From a scan, distances count up to a twentieth of the figure's size, as the scan may lack a part.
    [[nodiscard]] float misfit(const Pose& pose) const;

    /// Turns the joints and moves the roots until the skin meets the example; what that leaves open stays as in
    /// `start`. Shared vertices are found from any start. A scan is fitted by nearest points, within the joints'
    /// limits: its limbs must start nearer to their own than to others, and a scan of a part must lie on that part.
    /// Throws Error for a skeleton of more than 600 joints.
    [[nodiscard]] Pose fitted(const Pose& start, const Progress& progress = {}) const;

    /// A few more steps from a pose that is nearly right.
    [[nodiscard]] Pose refined(Pose pose, const Pose& start, const Progress& progress = {}) const;

    class Method;

private:
    std::shared_ptr<const Method> method_;
};

}  // namespace toile
