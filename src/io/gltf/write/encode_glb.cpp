#include <algorithm>
#include <utility>

#include "gltf/write/animations.h"
#include "toile/core/error.h"
#include "toile/core/text.h"
#include "toile/io/gltf.h"
#include "toile/rig/transforms.h"

namespace toile {
namespace {

using gltf::append;
using gltf::ModelWriter;

tinygltf::Node make_node(const std::string& name, const Transform& transform) {
    tinygltf::Node node;
    node.name = valid_utf8(name);
    if (!transform.translation.isZero(0)) {
        node.translation.assign(transform.translation.begin(), transform.translation.end());
    }
    if (!transform.rotation.vec().isZero(0)) {
        const Eigen::Vector4d rotation = transform.rotation.coeffs().cast<double>().normalized();
        node.rotation.assign(rotation.begin(), rotation.end());
    }
    if (!transform.scale.isOnes(0)) {
        node.scale.assign(transform.scale.begin(), transform.scale.end());
    }
    return node;
}

/// Adds a node for each joint, in order, and returns the first.
int add_joints(const AssetFigure& item, int figure_node, std::vector<tinygltf::Node>& nodes) {
    const std::vector<Joint>& joints = item.figure.skeleton->joints;
    const Pose& pose = gltf::node_pose(item);
    TOILE_ASSERT(pose.size() == joints.size());
    const int first = static_cast<int>(nodes.size());
    for (std::size_t j = 0; j < joints.size(); ++j) {
        const int node = append(nodes, make_node(joints[j].name, pose[j]));
        nodes[joints[j].parent < 0 ? figure_node : first + joints[j].parent].children.push_back(node);
    }
    return first;
}

int add_skin(const AssetFigure& item, const std::vector<Affine>& inverse_binds, int first_node, ModelWriter& writer) {
    tinygltf::Skin skin;
    skin.name = valid_utf8(item.name);
    std::vector<Mat4> matrices;
    for (const Affine& joint_from_bind : inverse_binds) {
        skin.joints.push_back(first_node + static_cast<int>(matrices.size()));
        matrices.push_back(joint_from_bind.matrix());
        matrices.back().row(3) = Vec4::UnitW();
    }
    skin.inverseBindMatrices = writer.add_accessor(matrices, TINYGLTF_TYPE_MAT4);
    return append(writer.model.skins, std::move(skin));
}

/// About how many bytes the surfaces take, so that the buffer need not grow.
std::size_t surface_bytes(const Asset& asset) {
    constexpr std::size_t per_vertex = 120;
    std::size_t bytes = 0;
    for (const AssetFigure& item : asset.figures) {
        for (const Surface& surface : item.figure.surfaces) {
            bytes += per_vertex * surface.mesh.positions.size();
            bytes += surface.material.texture && &item == asset.figures.data()
                         ? surface.material.texture->encoded.bytes.size()
                         : 0;
        }
    }
    return bytes;
}

gltf::FigureNodes add_figure(const AssetFigure& item, ModelWriter& writer, const Progress& progress) {
    std::vector<tinygltf::Node>& nodes = writer.model.nodes;
    std::vector<int>& roots = writer.model.scenes[0].nodes;
    const std::string name = item.name.empty() ? "figure" : valid_utf8(item.name);
    const int figure_node = append(nodes, make_node(name, item.transform));
    roots.push_back(figure_node);
    if (item.travel) {
        gltf::add_flight(*item.travel, figure_node, writer);
    }
    gltf::FigureNodes added{add_joints(item, figure_node, nodes)};
    // A skin is what makes importers take nodes for bones, so a bare skeleton has one too.
    const int skin = item.figure.bind_pose.empty()
                         ? -1
                         : add_skin(item, inverse_bind_matrices(item.figure), added.first_joint, writer);
    for (const Surface& surface : item.figure.surfaces) {
        if (surface.mesh.topology->face_count() == 0) {
            continue;
        }
        progress.check();
        const bool is_skinned = surface.weights != nullptr;
        gltf::Targets targets = gltf::plan_targets(item, surface, progress);
        tinygltf::Node node = make_node(name + "." + surface.name, {});
        node.mesh = writer.add_mesh(surface, node.name, targets);
        if (is_skinned) {
            node.skin = surface.joint_from_bind.empty()
                            ? skin
                            : add_skin(item, surface.joint_from_bind.to_vector(), added.first_joint, writer);
        }
        const int index = append(nodes, std::move(node));
        // Joints alone place a skinned mesh, so glTF wants its node to have no parent.
        (is_skinned ? roots : nodes[figure_node].children).push_back(index);
        if (!targets.clips.empty()) {
            added.weights[index] = std::move(targets.clips);
        }
    }
    return added;
}

int add_camera(const AssetCamera& item, ModelWriter& writer) {
    const Camera& camera = item.camera;
    tinygltf::Camera entry;
    entry.name = valid_utf8(item.name);
    entry.type = camera.orthographic ? "orthographic" : "perspective";
    entry.perspective.yfov = camera.field_of_view;
    // A near plane that is far out leaves the depth buffer more for strokes that lie on one another.
    entry.perspective.znear = entry.orthographic.znear = camera.distance() / 50;
    entry.perspective.zfar = entry.orthographic.zfar = camera.distance() * 1000;
    entry.orthographic.xmag = entry.orthographic.ymag = camera.distance() * std::tan(camera.field_of_view / 2);
    tinygltf::Node node = make_node(item.name, decomposed(camera.world_from_view()));
    node.scale.clear();
    node.camera = append(writer.model.cameras, std::move(entry));
    return writer.model.scenes[0].nodes.emplace_back(append(writer.model.nodes, std::move(node)));
}

/// The format has no areas. A spot that fades over its whole half of the world comes nearest.
int add_light(const AssetLight& item, ModelWriter& writer) {
    const Light& light = item.light;
    const bool is_area = light.type == LightType::area;
    tinygltf::Light entry;
    entry.name = valid_utf8(item.name);
    entry.type = std::array{"directional", "point", "spot", "spot"}.at(static_cast<std::size_t>(light.type));
    entry.color.assign(light.colour.begin(), light.colour.end());
    entry.intensity = light.strength;
    entry.spot.innerConeAngle = is_area ? 0 : light.inner_angle();
    entry.spot.outerConeAngle = is_area ? 1.57 : light.outer_angle();
    tinygltf::Node node = make_node(item.name, item.transform);
    node.extensions["KHR_lights_punctual"] = tinygltf::Value(
        tinygltf::Value::Object{{"light", tinygltf::Value(append(writer.model.lights, std::move(entry)))}});
    return writer.model.scenes[0].nodes.emplace_back(append(writer.model.nodes, std::move(node)));
}

std::string encoded(const Asset& asset, bool binary, const Progress& progress) {
    if (asset.figures.empty() && asset.cameras.empty() && asset.lights.empty()) {
        throw Error("there is no figure to write");
    }
    ModelWriter writer;
    writer.model.buffers[0].data.reserve(surface_bytes(asset));
    std::vector<gltf::FigureNodes> nodes;
    nodes.reserve(asset.figures.size());
    for (const AssetFigure& item : asset.figures) {
        nodes.push_back(add_figure(item, writer, progress));
    }
    gltf::add_animations(asset, nodes, writer);
    for (const AssetCamera& camera : asset.cameras) {
        const int node = add_camera(camera, writer);
        if (camera.flight) {
            gltf::add_flight(*camera.flight, node, writer);
        }
    }
    for (const AssetLight& light : asset.lights) {
        const int node = add_light(light, writer);
        if (light.travel) {
            gltf::add_flight(*light.travel, node, writer);
        }
    }
    return writer.finish(binary);
}

}  // namespace

std::string encode_glb(const Asset& asset, const Progress& progress) {
    return encoded(asset, true, progress);
}

std::string encode_gltf(const Asset& asset, const Progress& progress) {
    return encoded(asset, false, progress);
}

}  // namespace toile
