#pragma once

#include "toile/garment/drape.h"
#include "toile/tools/gesture.h"
#include "toile/tools/gizmo.h"
#include "toile/tools/table_tools.h"

// Between a pattern's pieces and the garment in space.

namespace toile {

/// A point of a garment.
struct GarmentSpot {
    PatternSelection selection;  ///< its piece, with the point marked
    Index triangle = 0;
    Vec3 position;  ///< in the world
};

/// A garment where it is seen, by the names of its pattern as that is drawn.
class SeenGarment {
public:
    /// `positions` are those of the garment's vertices in the world.
    SeenGarment(std::shared_ptr<const Pattern> drawn, std::shared_ptr<const SewnGarment> sewn,
                std::vector<Vec3> positions);

    [[nodiscard]] const Pattern& pattern() const { return *drawn_; }
    [[nodiscard]] std::optional<GarmentSpot> spot(const Ray& ray) const;

    // These give nothing for what the garment lacks, as it may until it has been sewn again.

    /// A piece with its mirrored half, lifted off the cloth.
    [[nodiscard]] Mesh cover(std::string_view piece, float lift) const;
    [[nodiscard]] std::vector<Vec3> line(const EdgeSpan& span) const;
    [[nodiscard]] std::optional<Vec3> position_of(std::string_view piece, bool twin, const Vec2& point) const;

    /// The frame in which a triangle's piece would lie flat against it.
    [[nodiscard]] Affine world_from_piece(Index triangle) const;

private:
    [[nodiscard]] const PatternPiece* drawn_piece(std::string_view name) const;
    [[nodiscard]] const std::string& piece_name(Index triangle) const;
    /// Takes a point of the triangle's piece to its weights at the corners.
    [[nodiscard]] Mat3 weights_from_piece(Index triangle) const;
    [[nodiscard]] Mat3 corners(Index triangle) const;

    std::shared_ptr<const Pattern> drawn_;
    std::shared_ptr<const SewnGarment> sewn_;
    std::vector<Triangle> triangles_;
    std::vector<Vec3> positions_;
};

/// The garment where the scene has it. None where there is nothing to see, or no pattern.
[[nodiscard]] std::optional<SeenGarment> seen_garment(const Scene& scene, const Object& garment,
                                                      std::optional<double> time);

/// A usual place for a piece.
struct NamedPlace {
    std::string_view name;
    BodyZone zone;
    BodyLevel level;
    float around;
    Vec2 anchor;  ///< where the piece is held, in shares of its width and height as it is worn
};

[[nodiscard]] std::span<const NamedPlace> named_places();

/// The piece there, turned by `turn`. One that is cut on the fold is held on its fold.
[[nodiscard]] PiecePlace place_at(const PatternPiece& piece, const NamedPlace& named, float turn);

/// The turn that stands the grain upright, by the shorter way.
[[nodiscard]] float upright_turn(const PatternPiece& piece);

/// The index of the named place that is nearest to the piece's; none if it has none, or lies flat.
[[nodiscard]] std::optional<std::size_t> named_place_of(const PatternPiece& piece);

/// A pattern's pieces about a body, unsewn.
struct PlacedPieces {
    ObjectId garment = 0;
    std::shared_ptr<const Pattern> pattern;
    const SolvedBody* body = nullptr;
    Affine world_from_body = Affine::Identity();

    /// Throws Error where the pattern cannot be meshed.
    [[nodiscard]] SeenGarment seen() const;
};

/// Slides a piece round its part of the body and along it. One that lies flat, or is to (`flat`), moves freely.
[[nodiscard]] std::unique_ptr<Gesture> slide_piece_gesture(const PlacedPieces& pieces, const GarmentSpot& spot,
                                                           bool flat, const Pointer& start);

/// In the middle of a piece that lies flat.
[[nodiscard]] Gizmo piece_gizmo(const PlacedPieces& pieces, const PatternPiece& piece);

/// Moves or turns such a piece by a handle of its gizmo.
[[nodiscard]] std::unique_ptr<Gesture> handle_piece_gesture(const PlacedPieces& pieces, const PatternPiece& piece,
                                                            const Handle& handle, const Pointer& start);

}  // namespace toile
