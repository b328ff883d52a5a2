#pragma once

#include <memory>
#include <string>

#include "toile/image/image.h"
#include "toile/mesh/mesh.h"
#include "toile/rig/skeleton.h"
#include "toile/skin/weights.h"

namespace toile {

/// How a material meets light, beyond its colour and roughness.
enum class Finish { plain, skin, eye, hair, mouth };

constexpr auto enum_names(Finish /*tag*/) {
    return std::array{"plain", "skin", "eye", "hair", "mouth"};
}

struct Material {
    std::string name;
    Vec3 colour = Vec3::Constant(0.8F);  ///< linear light; it multiplies the texture
    float opacity = 1;
    float roughness = 0.5F;
    std::shared_ptr<const Texture> texture;
    Finish finish = Finish::plain;
    bool two_sided = false;

    static void fields(auto& self, auto&& field) {
        field(self.name, {.name = "name"});
        field(self.colour, {.name = "colour", .minimum = 0, .maximum = 1, .keyable = true});
        field(self.opacity, {.name = "opacity", .minimum = 0, .maximum = 1, .keyable = true});
        field(self.roughness, {.name = "roughness", .minimum = 0, .maximum = 1, .keyable = true});
        field(self.texture, {.name = "texture"});
        field(self.finish, {.name = "finish"});
        field(self.two_sided, {.name = "two_sided"});
    }
};

/// A mesh in its bind pose, with one material.
struct Surface {
    std::string name;
    Mesh mesh;
    std::shared_ptr<const Weights> weights;  ///< null if it is not skinned
    Material material;
    bool smooth = false;  ///< whether it is subdivided once more for display

    static void fields(auto& self, auto&& field) {
        field(self.name, {.name = "name"});
        field(self.mesh, {.name = "mesh", .required = true});
        field(self.weights, {.name = "weights"});
        field(self.material, {.name = "material"});
        field(self.smooth, {.name = "smooth"});
    }
    void validate() const;
};

/// Surfaces bound to a skeleton.
struct Figure {
    std::shared_ptr<const Skeleton> skeleton;
    Pose bind_pose;                 ///< the pose in which the surfaces are stored
    std::vector<Surface> surfaces;  ///< of a body, the first is the skin

    static void fields(auto& self, auto&& field) {
        field(self.skeleton, {.name = "skeleton", .required = true});
        field(self.bind_pose, {.name = "bind_pose"});
        field(self.surfaces, {.name = "surfaces"});
    }
    void validate() const;
};

/// `joint_from_bind` for each joint.
[[nodiscard]] std::vector<Affine> inverse_bind_matrices(const Figure& figure);

/// The matrices that take the figure's surfaces from the bind pose to `pose`.
[[nodiscard]] std::vector<Affine> joint_palette(const Figure& figure, const Pose& pose);

/// The surface subdivided once, weights and UVs too, so as to pass through its own vertices rather than shrink.
/// Surfaces that share a topology and weights give results that share them; only the first takes long.
[[nodiscard]] Surface smoothed(const Surface& surface);

}  // namespace toile
