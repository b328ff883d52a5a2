#include "toile/garment/regrade.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>
#include <set>

#include "fit/grading.h"
#include "fit/outline_rules.h"
#include "toile/garment/attach.h"

namespace toile {
namespace {

using Mat2 = Eigen::Matrix2f;
using FlatCorners = std::array<Vec2, 3>;

/// An ease that changes by less than this is kept.
constexpr double kept_ease = 0.004;

Mat2 sides_of(const FlatCorners& corners) {
    return (Mat2() << corners[1] - corners[0], corners[2] - corners[0]).finished();
}

/// Where a unit along each flat axis lies in space.
Eigen::Matrix<float, 3, 2> axes_in_space(const FlatCorners& flat, const Triangle& corners, const Drape& drape) {
    Eigen::Matrix<float, 3, 2> sides;
    sides << drape.positions[corners[1]] - drape.positions[corners[0]],
        drape.positions[corners[2]] - drape.positions[corners[0]];
    return sides * sides_of(flat).inverse();
}

/// The change to a triangle's cut that leaves it as strained in `after` as it was in `before`.
Mat2 asked_stretch(const FlatCorners& flat, const Triangle& corners, const Drape& before, const Drape& after) {
    const auto stretch_in = [&](const Drape& drape) -> Mat2 {
        const auto axes = axes_in_space(flat, corners, drape);
        const Mat2 squared = axes.transpose() * axes + 1e-3F * Mat2::Identity();
        const float root = std::sqrt(squared.determinant());
        return (squared + root * Mat2::Identity()) / std::sqrt(squared.trace() + 2 * root);
    };
    // A crushed triangle says little, and could ask for anything.
    const Mat2 change = stretch_in(before).inverse() * stretch_in(after) - Mat2::Identity();
    const Mat2 bounded = change.cwiseMax(-0.7F).cwiseMin((Mat2() << 2, 0.7F, 0.7F, 2).finished());
    const Mat2 stretch = Mat2::Identity() + bounded;
    return stretch.allFinite() && stretch.determinant() > 0.05F ? stretch : Mat2::Identity();
}

std::vector<WantedGirth> wanted_girths(std::span<const GirthEase> eases, const Drape& after, const SolvedBody& to) {
    std::vector<WantedGirth> wanted;
    for (const GirthLine& line : girth_lines(after, to)) {
        if (const auto was = std::ranges::find(eases, line.ease.name, &GirthEase::name); was != eases.end()) {
            wanted.push_back({line, line.ease.body + was->ease()});
        }
    }
    return wanted;
}

void scale_elastics(SewnGarment& garment, const SewnGarment& before) {
    std::map<std::pair<Index, Index>, float> growth;
    for (const Elastic& elastic : garment.elastics) {
        growth[std::minmax(elastic.from, elastic.to)] = 1;
    }
    for (std::size_t t = 0; t < garment.triangles.size() && !growth.empty(); ++t) {
        for (int k = 0; k < 3; ++k) {
            const int next = (k + 1) % 3;
            const auto& [now, was] = std::tie(garment.triangles[t], before.triangles[t]);
            if (const auto at = growth.find(std::minmax(now.corners[k], now.corners[next])); at != growth.end()) {
                at->second = (now.flat[next] - now.flat[k]).norm() / (was.flat[next] - was.flat[k]).norm();
            }
        }
    }
    for (Elastic& elastic : garment.elastics) {
        elastic.length *= growth[std::minmax(elastic.from, elastic.to)];
    }
}

/// A garment with no pattern: each triangle is cut anew, and then widened or narrowed by height to keep the ease.
SewnGarment recut(const Drape& before, const SolvedBody& from, const Drape& after, const SolvedBody& to) {
    const auto garment = std::make_shared<SewnGarment>(*before.garment);
    const auto stretch = [](ClothTriangle& triangle, const Mat2& by) {
        for (Vec2& corner : triangle.flat) {
            corner = by * corner;
        }
    };
    for (ClothTriangle& triangle : garment->triangles) {
        stretch(triangle, asked_stretch(triangle.flat, triangle.corners, before, after));
    }
    for (int round = 0; round < 2; ++round) {
        const std::vector<WantedGirth> girths = wanted_girths(ease_of(before, from), {garment, after.positions}, to);
        for (ClothTriangle& triangle : garment->triangles) {
            const float height = after.positions[triangle.corners[0]].y();
            double widening = 0;
            double weights = 1 / std::pow(0.2, 3);  // so that it fades far from them all
            for (const auto& [line, length] : girths) {
                const double weight = 1 / (std::pow(std::abs(height - line.ease.height), 3) + 1e-7);
                widening += weight * (length / line.ease.garment - 1);
                weights += weight;
            }
            const Vec2 rise = axes_in_space(triangle.flat, triangle.corners, after).row(1);
            const Vec2 level = Vec2(-rise.y(), rise.x()).normalized();
            stretch(triangle, Mat2::Identity() + static_cast<float>(widening / weights) * level * level.transpose());
        }
    }
    for (std::size_t i = 0; i < garment->on_piece.size(); ++i) {
        garment->on_piece[i] = garment->triangles[i / 3].flat[i % 3];
    }
    return *garment;
}

FlatCorners on_piece(const SewnGarment& garment, std::size_t triangle) {
    return {garment.on_piece[3 * triangle], garment.on_piece[3 * triangle + 1], garment.on_piece[3 * triangle + 2]};
}

/// A garment's triangles on the pieces as they are drawn.
struct DrawnMesh {
    std::vector<DrawnTriangle> triangles;
    std::vector<Eigen::Affine2f> whole_from_drawn;  ///< for each of them
};

DrawnMesh drawn_mesh(const Pattern& pattern, const Drape& before, const Drape& after) {
    const SewnGarment& garment = *before.garment;
    std::vector<Index> sources;
    sources.reserve(garment.pattern.pieces.size());
    for (const PatternPiece& sewn : garment.pattern.pieces) {
        const auto twin = std::ranges::find_if(pattern.pieces, [&](const PatternPiece& piece) {
            return piece.mirroring == Mirroring::pair && twin_name(piece.name) == sewn.name;
        });
        sources.push_back(twin == pattern.pieces.end() ? piece_index(pattern, sewn.name)
                                                       : static_cast<Index>(twin - pattern.pieces.begin()));
    }
    std::vector<Eigen::Affine2f> mirrors(pattern.pieces.size(), Eigen::Affine2f::Identity());
    std::vector<Vec2> inwards(pattern.pieces.size(), Vec2::Zero());  // from the fold
    for (std::size_t p = 0; p < pattern.pieces.size(); ++p) {
        const PatternPiece& piece = pattern.pieces[p];
        mirrors[p] = piece.mirroring == Mirroring::none ? mirrors[p] : twin_from_drawn(piece);
        if (piece.mirroring == Mirroring::fold) {
            const Vec2 along = edge_path(piece, piece.fold_edge).direction_at(0.5F);
            inwards[p] = Vec2(-along.y(), along.x());
        }
    }

    DrawnMesh mesh;
    for (std::size_t t = 0; t < garment.triangles.size(); ++t) {
        const ClothTriangle& triangle = garment.triangles[t];
        const Index p = sources[triangle.fabric];
        FlatCorners corners = on_piece(garment, t);
        const Vec2 middle = (corners[0] + corners[1] + corners[2]) / 3;
        const bool twin = garment.pattern.pieces[triangle.fabric].name != pattern.pieces[p].name ||
                          (middle - mirrors[p] * middle).dot(inwards[p]) < 0;
        const Eigen::Affine2f& mirror =
            mesh.whole_from_drawn.emplace_back(twin ? mirrors[p] : Eigen::Affine2f::Identity());
        for (Vec2& corner : corners) {
            corner = mirror * corner;
        }
        mesh.triangles.push_back({p, corners, before.positions[triangle.corners[0]],
                                  asked_stretch(corners, triangle.corners, before, after)});
    }
    return mesh;
}

/// Turns the straight edges that cross these girths at the body's sides into curves, which are straight as yet.
/// Returns their names.
std::vector<std::string> free_side_seams(Pattern& pattern, const Drape& after, const DrawnMesh& mesh,
                                         std::span<const WantedGirth> girths) {
    std::vector<std::string> names;
    for (const WantedGirth& girth : girths) {
        Box ring;
        const auto place = [&](const GirthStep& step) {
            return after.positions[after.garment->triangles[step.triangle].corners[0]];
        };
        for (const GirthStep& step : girth.line.steps) {
            ring.extend(place(step));
        }
        for (const GirthStep& step : girth.line.steps) {
            if (std::abs(place(step).x() - ring.center().x()) < 0.2F * ring.sizes().x()) {
                continue;
            }
            const auto& [p, corners, was, stretch] = mesh.triangles[step.triangle];
            PatternPiece& piece = pattern.pieces[p];
            for (std::size_t e = 0; e < piece.outline.size(); ++e) {
                PatternEdge& edge = piece.outline[e];
                const Vec2 end = piece.outline[(e + 1) % piece.outline.size()].start;
                const auto crosses = [&](const Vec3& shares) {
                    const Vec2 point = shares[0] * corners[0] + shares[1] * corners[1] + shares[2] * corners[2];
                    const EdgePath path(edge, end);
                    return (path.at(path.nearest_share(point)) - point).norm() < 1e-3F;
                };
                if (edge.shape == EdgeShape::line && (end - edge.start).norm() > 0.2F && edge.name != piece.fold_edge &&
                    (crosses(step.from) || crosses(step.to))) {
                    edge.shape = EdgeShape::curve;
                    edge.controls = {(2 * edge.start + end) / 3, (edge.start + 2 * end) / 3};
                    names.push_back(fmt::format("'{}' of '{}'", edge.name, piece.name));
                }
            }
        }
    }
    return names;
}

/// Moves the pieces that lie flat in space as their cloth has moved, and spreads them all on the table as they grew.
void move_places(Pattern& graded, const Pattern& pattern, const PatternGrading& grading, const DrawnMesh& mesh,
                 const Drape& before, const Drape& after) {
    std::vector<Vec4> sums(pattern.pieces.size(), Vec4::Zero());
    for (std::size_t t = 0; t < mesh.triangles.size(); ++t) {
        const auto& [p, corners, was, stretch] = mesh.triangles[t];
        const PatternPiece& piece = pattern.pieces[p];
        const Eigen::Affine2f& mirror = mesh.whole_from_drawn[t];
        if (piece.place && piece.place->by_hand &&
            (piece.mirroring == Mirroring::fold || mirror.linear().isIdentity())) {
            const Index v = before.garment->triangles[t].corners[0];
            const Vec2 flat = mirror.linear() * (grading.moved(p, corners[0]) - corners[0]);
            const Vec3 own = piece.place->by_hand->rotation * Vec3(flat.x(), flat.y(), 0);
            sums[p] += (after.positions[v] - before.positions[v] - own).homogeneous();
        }
    }
    Vec2 growth = Vec2::Ones();
    for (std::size_t p = 0; p < sums.size(); ++p) {
        PatternPiece& piece = graded.pieces[p];
        growth = growth.cwiseMax(drawn_box(piece).sizes().cwiseQuotient(drawn_box(pattern.pieces[p]).sizes()));
        if (piece.place && piece.place->by_hand && sums[p].w() > 0) {
            piece.place->by_hand->translation += sums[p].hnormalized();
        }
    }
    for (PatternPiece& piece : graded.pieces) {
        piece.on_table = piece.on_table.cwiseProduct(growth);
    }
}

SewnGarment cut_to(const Pattern& graded, const SewnGarment& before, const DrawnMesh& mesh,
                   const PatternGrading& grading) {
    SewnGarment garment = before;
    const Pattern opened = whole(graded);
    for (PatternPiece& piece : garment.pattern.pieces) {
        piece = opened.pieces[piece_index(opened, piece.name)];
    }
    for (std::size_t t = 0; t < mesh.triangles.size(); ++t) {
        const Mat2 onto_grain = sides_of(before.triangles[t].flat) * sides_of(on_piece(before, t)).inverse();
        for (int k = 0; k < 3; ++k) {
            Vec2& corner = garment.on_piece[3 * t + k];
            const Vec2 now =
                mesh.whole_from_drawn[t] * grading.moved(mesh.triangles[t].piece, mesh.triangles[t].corners[k]);
            garment.triangles[t].flat[k] += onto_grain * (now - corner);
            corner = now;
        }
    }
    return garment;
}

double worst_of(std::span<const double> misses) {
    double worst = 0;
    for (const double miss : misses) {
        worst = std::max(worst, std::abs(miss));
    }
    return worst;
}

}  // namespace

Regraded regrade(const Pattern& pattern, const Drape& drape, const SolvedBody& from, const SolvedBody& to,
                 std::span<const Drape> beneath) {
    Regraded result{pattern, Attachment(drape, from.figure, beneath).follow(to.figure)};
    const Drape& after = result.drape;
    SewnGarment garment;
    if (drape.garment->pattern.pieces.empty()) {
        garment = recut(drape, from, after, to);
    } else {
        const DrawnMesh mesh = drawn_mesh(pattern, drape, after);
        const std::vector<WantedGirth> girths = wanted_girths(ease_of(drape, from), after, to);
        PatternGrading grading(pattern, mesh.triangles, girths);
        if (const double worst = worst_of(grading.girth_misses()); worst > kept_ease) {
            Pattern freer = pattern;
            if (const std::vector<std::string> names = free_side_seams(freer, after, mesh, girths); !names.empty()) {
                if (PatternGrading shaped(freer, mesh.triangles, girths);
                    worst_of(shaped.girth_misses()) < 0.7 * worst) {
                    grading = std::move(shaped);
                    result.notes.push_back(fmt::format("to keep the ease, these straight edges are now curved: {}",
                                                       fmt::join(names, ", ")));
                }
            }
        }
        result.pattern = grading.graded();
        move_places(result.pattern, pattern, grading, mesh, drape, after);
        check_pattern(result.pattern);
        garment = cut_to(result.pattern, *drape.garment, mesh, grading);

        for (std::size_t g = 0; g < girths.size(); ++g) {
            if (const double miss = grading.girth_misses()[g]; std::abs(miss) > 2 * kept_ease) {
                result.notes.push_back(
                    fmt::format("the ease at the {} has changed by {:+.0f} mm", girths[g].line.ease.name, 1e3 * miss));
            }
        }
        for (const Seam& seam : pattern.seams) {
            if (const double miss = std::abs(seam_miss(pattern, result.pattern, seam)); miss > 0.001) {
                result.notes.push_back(
                    fmt::format("the sides of seam '{}' match {:.1f} mm worse", seam.name, 1e3 * miss));
            }
        }
    }
    scale_elastics(garment, *drape.garment);
    result.drape.garment = std::make_shared<const SewnGarment>(std::move(garment));
    return result;
}

Dressed sew_regraded(Pattern& pattern, const Drape& carried, std::span<const GirthEase> eases, Dressing dressing) {
    Progress progress = dressing.progress;
    dressing.progress = progress.part(0.7);
    Dressed dressed = sew_again(pattern, carried, dressing);
    const Drape& drape = dressed.drape;
    const std::vector<WantedGirth> girths = wanted_girths(eases, drape, dressing.body);
    const auto strayed = [](const WantedGirth& girth) {
        return std::abs(girth.line.ease.garment - girth.length) > 1.5 * kept_ease;
    };
    if (std::ranges::none_of(girths, strayed)) {
        return dressed;
    }
    const DrawnMesh mesh = drawn_mesh(pattern, drape, drape);
    pattern = PatternGrading(pattern, mesh.triangles, girths).graded();
    dressing.progress = progress.part(0.3);
    return sew_again(pattern, drape, dressing);
}

}  // namespace toile
