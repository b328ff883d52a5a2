#include "gpu_crowd.h"

#include <tbb/parallel_for.h>

#include <cmath>
#include <cstdint>
#include <utility>
#include <vector>

namespace toile::gl {
namespace {

/// Three numbers and 32 bits of something else.
struct Texel {
    Vec3 vector = Vec3::Zero();
    std::uint32_t bits = 0;
};

/// As GLSL's unpackSnorm4x8 reads it.
std::uint32_t packed_normal(const Vec3& normal) {
    std::uint32_t bits = 0;
    for (int k = 0; k < 3; ++k) {
        bits |= std::uint32_t{static_cast<std::uint8_t>(std::lround(127 * normal[k]))} << (8 * k);
    }
    return bits;
}

/// For each member: its colour, then each drawn vertex.
std::vector<Texel> shape_texels(const Crowd& crowd, int surface, const SimplifiedSurface& mesh) {
    Eigen::Index first = 0;
    for (int s = 0; s < surface; ++s) {
        first += static_cast<Eigen::Index>(crowd.figure.surfaces[s].mesh.positions.size());
    }
    const auto count = std::ssize(mesh.kept);
    Eigen::MatrixXf basis(3 * count, crowd.basis.cols());
    for (Eigen::Index v = 0; v < count; ++v) {
        basis.middleRows(3 * v, 3) = crowd.basis.middleRows(3 * (first + mesh.kept[v]), 3);
    }
    const std::size_t size = 1 + mesh.drawn.size();
    check_buffer_texels(size * crowd.size(), "the shapes of the crowd");
    std::vector<Texel> texels(size * crowd.size());
    tbb::parallel_for(0, crowd.size(), [&](int member) {
        const Eigen::VectorXf offsets = basis * crowd.shapes.col(member);
        std::vector<Vec3> positions(count);
        for (Eigen::Index v = 0; v < count; ++v) {
            positions[v] = crowd.figure.surfaces[surface].mesh.positions[mesh.kept[v]] + offsets.segment<3>(3 * v);
        }
        const std::vector<Vec3> normals = vertex_normals(mesh.closed, positions);
        Texel* texel = &texels[size * member];
        texel->vector = crowd.colours[member * crowd.figure.surfaces.size() + surface];
        for (const Index vertex : mesh.drawn) {
            *++texel = {positions[vertex], packed_normal(normals[vertex])};
        }
    });
    return texels;
}

/// As crowd_joints.vert reads it.
struct JointTexels {
    Texel bone;
    Vec4 turn_from_bind;
    Texel shift_from_bind;
};

std::vector<JointTexels> joint_texels(const Crowd& crowd) {
    std::vector<JointTexels> texels;
    texels.reserve(crowd.joints.size());
    for (int member = 0; member < crowd.size(); ++member) {
        for (const Affine& joint_from_bind : inverse_bind_matrices(member_rig(crowd, member))) {
            const MemberJoint& joint = crowd.joints[texels.size()];
            texels.push_back({{joint.bone, 2 * joint.first_turn + joint.turn_step},
                              Quat(Mat3(joint_from_bind.linear())).normalized().coeffs(),
                              {joint_from_bind.translation()}});
        }
    }
    return texels;
}

}  // namespace

CrowdSurface::CrowdSurface(const Crowd& crowd, int number, int detail, TextureCache& texture_cache,
                           UploadCounts& uploads)
    : surface(number),
      level(detail),
      mesh(crowd.figure.surfaces[number], detail),
      material(crowd.figure.surfaces[number].material),
      textures(texture_cache.of(material, uploads)) {
    material.colour = Vec3::Ones();
    Weights weights;
    weights.reserve(mesh.drawn.size());
    for (const Index vertex : mesh.drawn) {
        weights.push_back((*crowd.figure.surfaces[surface].weights)[mesh.kept[vertex]]);
    }
    uvs.store(mesh.uvs);
    influences.store(weights);
    triangles.store(mesh.corners);
    shapes.store(shape_texels(crowd, surface, mesh), GL_STATIC_DRAW);
    uploads.vertex_bytes += bytes();

    glBindVertexArray(array);
    describe(Attribute::uv, uvs, 2);
    describe_influences(influences);
}

std::size_t CrowdSurface::bytes() const {
    return uvs.bytes() + influences.bytes() + triangles.bytes() + shapes.buffer.bytes();
}

GpuCrowd::GpuCrowd(std::shared_ptr<const Crowd> crowd, TextureCache& texture_cache, UploadCounts& uploads)
    : source(std::move(crowd)) {
    for (int s = 0; s < std::ssize(source->figure.surfaces); ++s) {
        // Mouths are shut, and hairs and corneas are finer than a pixel. So are eyes, beyond the finest level.
        const Material& material = source->figure.surfaces[s].material;
        const bool shows = material.opacity == 1 && material.finish != Finish::mouth && material.finish != Finish::hair;
        const auto level_count = !shows ? 0 : material.finish == Finish::eye ? 1 : std::ssize(level_errors);
        for (int level = 0; level < level_count; ++level) {
            surfaces.emplace_back(*source, s, level, texture_cache, uploads);
        }
    }
    std::vector<std::int32_t> numbers;
    for (const Joint& joint : source->figure.skeleton->joints) {
        numbers.push_back(joint.parent);
    }
    check_buffer_texels(source->turns.size(), "the motions of the crowd");
    uploads.vertex_bytes += parents.store(numbers, GL_STATIC_DRAW) +
                            joints.store(joint_texels(*source), GL_STATIC_DRAW) +
                            turns.store(source->turns, GL_STATIC_DRAW);
}

std::size_t GpuCrowd::bytes() const {
    std::size_t sum = parents.buffer.bytes() + joints.buffer.bytes() + turns.buffer.bytes();
    for (const CrowdSurface& surface : surfaces) {
        sum += surface.bytes();
    }
    return sum;
}

}  // namespace toile::gl
