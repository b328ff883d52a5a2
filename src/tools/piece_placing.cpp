#include <cmath>

#include "toile/core/fields.h"
#include "toile/garment/sew.h"
#include "toile/tools/garment_spots.h"

namespace toile {
namespace {

TableBox box_of(const PatternPiece& piece, float turn) {
    TableBox box;
    for (const Vec2& point : chain_of(piece.outline)) {
        box.extend(Eigen::Rotation2Df(turn) * point);
    }
    return box;
}

Call place_call(ObjectId garment, const std::string& piece, const PiecePlace& place) {
    return {
        "set_piece",
        Value::Record{{"garment", garment}, {"piece", piece}, {"values", Value::Record{{"place", to_value(place)}}}}};
}

const PatternPiece& piece_named(const PlacedPieces& pieces, std::string_view name) {
    return pieces.pattern->pieces[piece_index(*pieces.pattern, name)];
}

class SlidePiece final : public Gesture {
public:
    SlidePiece(const PlacedPieces& pieces, const GarmentSpot& spot, const Pointer& start)
        : garment_(pieces.garment),
          piece_(spot.selection.pick.piece),
          place_(*piece_named(pieces, piece_).place),
          start_(start.pixel) {
        // How the held point moves in the picture, for a centimetre up and for about as much round.
        for (const int axis : {0, 1}) {
            Pattern pattern = *pieces.pattern;
            pattern.pieces[piece_index(pattern, piece_)].place = moved(Vec2::Unit(axis));
            PlacedPieces nudged = pieces;
            nudged.pattern = std::make_shared<const Pattern>(std::move(pattern));
            const auto now = nudged.seen().position_of(piece_, spot.selection.pick.twin, *spot.selection.mark);
            const Vec3 shift = now.value_or(spot.position) - spot.position;
            pixels_.col(axis) = start.view.pixel_of(spot.position + shift).value_or(start_) -
                                start.view.pixel_of(spot.position).value_or(start_);
            // Where the piece is seen edge on, it must not race away.
            damping_[axis] = 0.02F * std::pow(shift.norm() / start.view.pixel_span(spot.position), 2.0F) + 1e-6F;
        }
    }

    Proposal follow(const Pointer& pointer) override {
        const Eigen::Matrix2f normal = pixels_.transpose() * pixels_ + Eigen::Matrix2f(damping_.asDiagonal());
        const Vec2 steps = normal.inverse() * pixels_.transpose() * (pointer.pixel - start_);
        PiecePlace place = moved(steps);
        if (pointer.snap) {
            place.around = std::round(place.around / radians(15)) * radians(15);
            place.above = std::round(place.above * 100) / 100;
        }
        const Call call = place_call(garment_, piece_, place);
        return std::abs(steps.x()) > std::abs(steps.y()) ? Proposal{call, place.around, Quantity::angle}
                                                         : Proposal{call, place.above};
    }

private:
    [[nodiscard]] PiecePlace moved(const Vec2& steps) const {
        PiecePlace place = place_;
        place.around = std::remainder(place.around + 0.05F * steps.x(), 2 * pi);
        place.above += 0.01F * steps.y();
        return place;
    }

    ObjectId garment_;
    std::string piece_;
    PiecePlace place_;
    Vec2 start_;
    Eigen::Matrix2f pixels_;
    Vec2 damping_;
};

class CarryPiece final : public Gesture {
public:
    /// `held` is where the half that is dragged lies in the body's frame; a pair's twin is `mirrored`.
    CarryPiece(const PlacedPieces& pieces, const PatternPiece& piece, const Affine& held, bool mirrored,
               const Vec3& grip, std::optional<Handle> handle, const Pointer& start)
        : garment_(pieces.garment),
          piece_(piece.name),
          place_(*piece.place),
          body_from_world_(pieces.world_from_body.inverse()),
          world_from_piece_(pieces.world_from_body * held),
          mirrored_(mirrored),
          grip_(grip),
          turns_(handle && handle->shape == Handle::Shape::ring),
          axis_(handle ? std::optional(handle->axis) : std::nullopt),
          start_(start) {}

    Proposal follow(const Pointer& pointer) override {
        Vec3 shift = pointer.at_depth_of(grip_) - start_.at_depth_of(grip_);
        Proposal proposal;
        Affine motion;
        if (turns_) {
            const Vec3 axis = Vec3::Unit(*axis_);
            float angle = turn_about(axis, shift);
            angle = pointer.snap ? std::round(angle / radians(15)) * radians(15) : angle;
            motion = Eigen::Translation3f(grip_) * turn(angle, axis) * Eigen::Translation3f(-grip_);
            proposal = {{}, angle, Quantity::angle};
        } else {
            shift = axis_ ? slide_along(Vec3::Unit(*axis_), shift, start_.view) : shift;
            motion = Eigen::Translation3f(shift);
            proposal.amount = shift.norm();
        }
        const Affine mirror(Eigen::Scaling(mirrored_ ? -1.0F : 1.0F, 1.0F, 1.0F));
        const Affine flat = mirror * body_from_world_ * motion * world_from_piece_ * mirror;
        place_.by_hand = Transform{flat.translation(), Quat(Mat3(flat.linear())).normalized()};
        proposal.call = place_call(garment_, piece_, place_);
        return proposal;
    }

    void toggle_axis(int axis) override { axis_ = axis_ == axis && !turns_ ? std::nullopt : std::optional(axis); }
    [[nodiscard]] std::optional<int> axis() const override { return axis_; }

private:
    /// A ring that faces the camera follows the pointer round; one that is seen edge on rolls under it.
    [[nodiscard]] float turn_about(const Vec3& axis, const Vec3& shift) const {
        const Vec3 sight = start_.ray().direction;
        if (std::abs(sight.dot(axis)) < 0.5F) {
            return sight.cross(axis).normalized().dot(shift) / (Gizmo::ring_pixels * start_.view.pixel_span(grip_));
        }
        const Vec3 from = start_.at_depth_of(grip_) - grip_;
        return std::atan2(from.cross(from + shift).dot(sight) * std::copysign(1.0F, sight.dot(axis)),
                          from.dot(from + shift));
    }

    ObjectId garment_;
    std::string piece_;
    PiecePlace place_;
    Affine body_from_world_;
    Affine world_from_piece_;
    bool mirrored_;
    Vec3 grip_;
    bool turns_;
    std::optional<int> axis_;
    Pointer start_;
};

}  // namespace

std::span<const NamedPlace> named_places() {
    using enum BodyZone;
    using Level = BodyLevel;
    const Vec2 top(0.5F, 1);
    const Vec2 left(0, 1);
    const Vec2 right(1, 1);
    const Vec2 bottom(0.5F, 0);
    static const std::vector<NamedPlace> places{{"Front", trunk, Level::neck, 0, top},
                                                {"Front, left half", trunk, Level::neck, 0, left},
                                                {"Front, right half", trunk, Level::neck, 0, right},
                                                {"Back", trunk, Level::neck, pi, top},
                                                {"Back, left half", trunk, Level::neck, pi, right},
                                                {"Back, right half", trunk, Level::neck, pi, left},
                                                {"Left side", trunk, Level::chest, pi / 2, top},
                                                {"Right side", trunk, Level::chest, -pi / 2, top},
                                                {"Left sleeve", l_arm, Level::shoulder, pi / 2, top},
                                                {"Right sleeve", r_arm, Level::shoulder, -pi / 2, top},
                                                {"Left cuff", l_arm, Level::wrist, pi / 2, bottom},
                                                {"Right cuff", r_arm, Level::wrist, -pi / 2, bottom},
                                                {"Collar", neck, Level::neck, pi, bottom},
                                                {"Hood", head, Level::crown, pi / 2, top},
                                                {"Waistband, front", trunk, Level::waist, 0, bottom},
                                                {"Waistband, back", trunk, Level::waist, pi, bottom},
                                                {"Skirt front", legs, Level::waist, 0, top},
                                                {"Skirt front, left half", legs, Level::waist, 0, left},
                                                {"Skirt front, right half", legs, Level::waist, 0, right},
                                                {"Skirt back", legs, Level::waist, pi, top},
                                                {"Skirt back, left half", legs, Level::waist, pi, right},
                                                {"Skirt back, right half", legs, Level::waist, pi, left},
                                                {"Left leg, front", l_leg, Level::waist, 0, top},
                                                {"Left leg, back", l_leg, Level::waist, pi, top},
                                                {"Right leg, front", r_leg, Level::waist, 0, top},
                                                {"Right leg, back", r_leg, Level::waist, pi, top}};
    return places;
}

PiecePlace place_at(const PatternPiece& piece, const NamedPlace& named, float turn) {
    const TableBox box = box_of(piece, turn);
    Vec2 anchor = box.min() + named.anchor.cwiseProduct(box.sizes());
    if (piece.mirroring == Mirroring::fold) {
        anchor.x() = (Eigen::Rotation2Df(turn) * edge_path(piece, piece.fold_edge).at(0.5F)).x();
    }
    return {.zone = named.zone,
            .level = named.level,
            .around = named.around,
            .anchor = Eigen::Rotation2Df(-turn) * anchor,
            .turn = turn};
}

float upright_turn(const PatternPiece& piece) {
    return std::remainder(pi / 2 - piece.grain - 1e-4F, pi) + 1e-4F;
}

std::optional<std::size_t> named_place_of(const PatternPiece& piece) {
    if (!piece.place || piece.place->by_hand) {
        return std::nullopt;
    }
    const PiecePlace& place = *piece.place;
    const auto unlikeness = [&](const NamedPlace& named) {
        const float held = (place_at(piece, named, place.turn).anchor - place.anchor).norm();
        return (named.zone == place.zone ? 0.0F : 100.0F) + (named.level == place.level ? 0.0F : 0.5F) +
               std::abs(std::remainder(named.around - place.around, 2 * pi)) + held;
    };
    return std::ranges::min_element(named_places(), {}, unlikeness) - named_places().begin();
}

SeenGarment PlacedPieces::seen() const {
    const Drape drape = placed(*pattern, {.body = *body, .spacing = 0.03F});
    std::vector<Vec3> positions = drape.positions.to_vector();
    for (Vec3& position : positions) {
        position = world_from_body * position;
    }
    return {pattern, drape.garment, std::move(positions)};
}

std::unique_ptr<Gesture> slide_piece_gesture(const PlacedPieces& pieces, const GarmentSpot& spot, bool flat,
                                             const Pointer& start) {
    const PatternPiece& piece = piece_named(pieces, spot.selection.pick.piece);
    if (!flat && !piece.place->by_hand) {
        return std::make_unique<SlidePiece>(pieces, spot, start);
    }
    const bool mirrored = spot.selection.pick.twin && piece.mirroring == Mirroring::pair;
    const Affine mirror(Eigen::Scaling(mirrored ? -1.0F : 1.0F, 1.0F, 1.0F));
    const Affine held = piece.place->by_hand
                            ? mirror * piece.place->by_hand->matrix() * mirror
                            : pieces.world_from_body.inverse() * pieces.seen().world_from_piece(spot.triangle);
    return std::make_unique<CarryPiece>(pieces, piece, held, mirrored, spot.position, std::nullopt, start);
}

Gizmo piece_gizmo(const PlacedPieces& pieces, const PatternPiece& piece) {
    const Vec2 middle = box_of(piece, 0).center();
    return {.centre = pieces.world_from_body * piece.place->by_hand->matrix() * Vec3(middle.x(), middle.y(), 0),
            .arrows = true};
}

std::unique_ptr<Gesture> handle_piece_gesture(const PlacedPieces& pieces, const PatternPiece& piece,
                                              const Handle& handle, const Pointer& start) {
    return std::make_unique<CarryPiece>(pieces, piece, piece.place->by_hand->matrix(), false,
                                        piece_gizmo(pieces, piece).centre, handle, start);
}

}  // namespace toile
