#pragma once

#include "sew/cutting.h"
#include "sew/dummy.h"
#include "toile/cloth/basting.h"
#include "toile/garment/sew.h"

namespace toile::sewing {

/// One garment being put on a body, over what that wears already. Each stage goes on from the one before.
class FittingRoom {
public:
    /// `dressing` must outlive this.
    explicit FittingRoom(const Dressing& dressing);

    /// Sews the pieces shut about the dummy drawn in, lets that out, and brings its limbs back to the bind pose.
    void put_on(const CutPieces& cut, Progress progress);

    /// Takes pieces that lie about the body already, and shuts what seams are open.
    void take(const CutPieces& cut, std::span<const Vec3> positions, const Progress& progress);
    void take(const Drape& drape);

    /// Lets it fall and come untangled, roughly. Returns whether it did.
    bool hang(const Progress& progress);

    /// Brings it to rest with the cloth solver.
    void rest(const Progress& progress);

    [[nodiscard]] Dressed result() const;

private:
    /// A mesh that moves with the dummy, and that cloth collides with.
    struct Shape {
        Carried points;
        std::vector<Triangle> triangles;
    };

    /// The garments beneath that are simulated, and then the garment if it is sewn.
    [[nodiscard]] Cloth all_cloth() const;
    void keep(std::span<const Vec3> positions);
    /// Of `all_cloth`: the held vertices, at the heights that they came with.
    [[nodiscard]] std::vector<LevelHold> holds() const;
    [[nodiscard]] ClothWorld still_world() const;
    /// The body goes from one share of the stance to another.
    [[nodiscard]] ClothWorld moving_world(const Stance& stance, float from, float to) const;
    /// The body, and what it wears, grow from the dummy drawn in to their full size.
    [[nodiscard]] ClothWorld filling_world(std::span<const Affine> palette) const;
    void sew_up(const CutPieces& cut, Cloth loose, ClothWorld world, std::vector<Rod> rods, const Progress& progress);
    void baste_all(ClothWorld world, Basting basting, const Progress& progress);
    void show(std::span<const Vec3> positions) const;

    const Dressing& dressing_;
    Dummy dummy_;
    std::vector<Shape> solids_;  ///< the skin, then what is rigid
    std::vector<Drape> beneath_;
    std::vector<std::size_t> simulated_;  ///< those of `beneath_` that are cloth
    Drape drape_;
    std::vector<LevelHold> own_holds_;
    std::vector<std::string> notes_;
};

}  // namespace toile::sewing
