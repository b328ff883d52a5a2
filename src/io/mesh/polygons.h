#pragma once

#include <array>
#include <filesystem>
#include <string>
#include <vector>

#include "toile/io/mesh_file.h"

namespace toile {

/// A mesh file's contents, as they were written.
struct Polygons {
    struct Part {
        std::string group;
        int material = -1;  ///< -1 for none
    };

    std::vector<Vec3> positions;
    std::vector<Vec4> colours;  ///< linear; one for each position, or none
    std::vector<Vec3> normals;  ///< the same
    Topology faces;             ///< they may be concave
    std::vector<Index> face_parts;
    std::vector<Part> parts;
    std::vector<Material> materials;
    std::vector<std::array<Index, 2>> lines;
    std::vector<std::string> warnings;
};

[[nodiscard]] Polygons read_obj(const std::filesystem::path& path);
[[nodiscard]] Polygons read_ply_or_stl(const std::filesystem::path& path);

/// Gives `polygons.materials`, which have only their names so far, what an MTL file says of them.
void read_materials(const std::filesystem::path& path, Polygons& polygons);

/// The picture that a file in `folder` names; null, with a warning, if it cannot be had.
[[nodiscard]] std::shared_ptr<const Texture> read_texture(const std::filesystem::path& folder, std::string name,
                                                          std::vector<std::string>& warnings);

/// `name` is for a surface that has neither a group nor a material.
[[nodiscard]] std::vector<Surface> surfaces_of(const Polygons& polygons, const std::string& name);

}  // namespace toile
