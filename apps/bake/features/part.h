#pragma once

#include <filesystem>
#include <string>
#include <variant>
#include <vector>

#include "cage.h"
#include "toile/body/accessory.h"

namespace toile::bake {

/// What moves a vertex in a pose: one joint, by name, or the joints that move some points of the source.
using Carrier = std::variant<std::string, Blend>;

/// A surface that is being modelled.
struct Part {
    std::string name;
    Material material;
    bool smooth = false;
    Tint tint = Tint::none;

    Topology topology;
    Stencils ties;
    std::vector<Vec2> uvs;          ///< one for each vertex
    std::vector<Carrier> carriers;  ///< one for each vertex

    Index add_vertex(const Blend& tie, const Carrier& carrier, const Vec2& uv = Vec2::Zero());
    /// It has UVs if the material has a texture.
    void add_face(std::initializer_list<Index> vertices);
    /// Quads between `rows` rows of `columns` vertices, numbered from `first`. Seen from outside, with each row running
    /// to the right, the next lies above it.
    void add_sheet(Index first, Index rows, Index columns, bool closed);
    /// Closes the ring of an even `count` of vertices from `first` with quads around `centre`, which lies above it.
    void add_cap(Index first, Index count, Index centre);
};

/// The cages of one eye.
struct EyeCages {
    std::string side;  ///< "l_" or "r_"
    Cage ball;
    Cage upper_lashes;
    Cage lower_lashes;

    /// +1 on the left.
    [[nodiscard]] float outwards() const { return ball.box().center().x() > 0 ? 1.0F : -1.0F; }
    [[nodiscard]] Vec3 centre() const { return ball.box().center(); }
    [[nodiscard]] float radius() const { return ball.box().sizes().z() / 2; }
};

/// What the features are modelled on.
struct Cages {
    Cage skin;
    std::array<EyeCages, 2> eyes;
    Cage upper_teeth;
    Cage lower_teeth;
    Cage tongue;
};

[[nodiscard]] Part model_scleras(const Cages& cages);
[[nodiscard]] Part model_irises(const Cages& cages);
[[nodiscard]] Part model_corneas(const Cages& cages);
[[nodiscard]] Part model_teeth(const Cages& cages);
[[nodiscard]] Part model_gums(const Cages& cages);
[[nodiscard]] Part model_tongue(const Cages& cages);
[[nodiscard]] Part model_lashes(const Cages& cages);
[[nodiscard]] Part model_brows(const Cages& cages);

/// How thickly the brow grows at a point of the skin, from 0 to 1.
[[nodiscard]] float brow_cover(const EyeCages& eye, const Vec3& point);

/// `masks` is the folder of MakeHuman's UV masks.
[[nodiscard]] Material paint_skin(const Cages& cages, const std::filesystem::path& masks);

}  // namespace toile::bake
