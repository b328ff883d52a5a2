#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <fmt/format.h>

#include <assimp/Importer.hpp>
#include <map>
#include <span>

#include "mesh/polygons.h"
#include "toile/core/error.h"
#include "toile/core/files.h"
#include "toile/core/text.h"

namespace toile {
namespace {

/// STL gives each triangle corners of its own, so `weld` takes those at one place as one.
void add_mesh(const aiMesh& mesh, bool weld, Polygons& polygons) {
    std::map<std::array<float, 3>, Index> known;
    std::vector<Index> numbers;
    for (unsigned v = 0; v < mesh.mNumVertices; ++v) {
        const std::array at{mesh.mVertices[v].x, mesh.mVertices[v].y, mesh.mVertices[v].z};
        if (!(Vec3(at.data()).array().abs() <= 1e9F).all()) {
            throw Error(fmt::format("vertex {} is not a number, or is past the limit of 1e9", v + 1));
        }
        const auto next = static_cast<Index>(polygons.positions.size());
        numbers.push_back(weld ? known.try_emplace(at, next).first->second : next);
        if (numbers.back() == next) {
            polygons.positions.emplace_back(at.data());
            if (!weld && mesh.HasVertexColors(0)) {
                const aiColor4D& colour = mesh.mColors[0][v];
                const Vec3 srgb = Vec3(colour.r, colour.g, colour.b).cwiseMax(0).cwiseMin(1);
                polygons.colours.emplace_back(linear_from_srgb(srgb).homogeneous());
            }
        }
    }
    for (const aiFace& face : std::span(mesh.mFaces, mesh.mNumFaces)) {
        std::vector<Index> corners;
        std::vector<Vec2> uvs;
        for (const unsigned v : std::span(face.mIndices, face.mNumIndices)) {
            if (v >= numbers.size()) {
                throw Error(fmt::format("face {} uses a vertex that is not there", polygons.face_parts.size() + 1));
            }
            corners.push_back(numbers[v]);
            if (mesh.HasTextureCoords(0)) {
                uvs.emplace_back(mesh.mTextureCoords[0][v].x, mesh.mTextureCoords[0][v].y);
            }
        }
        if (corners.empty()) {
            throw Error("it is cut off before its last face");
        }
        if (corners.size() >= 3) {
            polygons.faces.add_face(corners, uvs);
            polygons.face_parts.push_back(0);
        }
    }
}

}  // namespace

Polygons read_ply_or_stl(const std::filesystem::path& path) {
    std::string bytes = read_file(path);
    const bool stl = lower_case(path.extension().string()) == ".stl";
    // Assimp never returns from a PLY header that does not end.
    const bool whole = stl || bytes.find("end_header") != std::string::npos;
    // Nor does it read a last line of text that does not end.
    if (!stl && bytes.find("format ascii") < bytes.find("end_header")) {
        bytes += '\n';
    }
    Assimp::Importer importer;
    const aiScene* scene =
        whole ? importer.ReadFileFromMemory(bytes.data(), bytes.size(), 0, stl ? "stl" : "ply") : nullptr;
    if (scene == nullptr) {
        throw Error(fmt::format("this is not a whole {} file", stl ? "STL" : "PLY"));
    }
    Polygons polygons{.parts = {{}}};
    for (const aiMesh* mesh : std::span(scene->mMeshes, scene->mNumMeshes)) {
        add_mesh(*mesh, stl, polygons);
    }
    if (aiString name;
        scene->HasMaterials() && scene->mMaterials[0]->GetTexture(aiTextureType_DIFFUSE, 0, &name) == AI_SUCCESS) {
        if (const auto texture = read_texture(path.parent_path(), name.C_Str(), polygons.warnings)) {
            polygons.materials.push_back({.colour = Vec3::Ones(), .texture = texture});
            polygons.parts[0].material = 0;
        }
    }
    return polygons;
}

}  // namespace toile
