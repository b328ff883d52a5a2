#include "showing/morph.h"

#include "surface/tracing.h"

namespace toile::sketch {
namespace {

constexpr float faintest = 0.004F;

Style style_between(const Style& a, const Style& b, float share) {
    Style style = share < 0.5F ? a : b;
    style.colour = (a.colour + share * (b.colour - a.colour)).cwiseMax(0).cwiseMin(1);
    style.opacity = std::lerp(a.opacity, b.opacity, share);
    return style;
}

/// One moment of a swing.
struct Morph {
    std::array<const StrokeList*, 2> drawings;
    const Pairing& pairing;
    float share;
    Vec2 axis;

    [[nodiscard]] Vec2 place_in(int drawing, const Point& point) const {
        return about_axis(point.spot.at, pairing.swing.axes[drawing]);
    }
    [[nodiscard]] Spot spot_at(const Vec2& place) const {
        return {{place.x() * axis.y() + place.y() * axis.x(), place.y() * axis.y() - place.x() * axis.x(), 0}};
    }

    /// Two views of a mark fix it in space, so it goes along an arc. An outline, which both show at one place, stays.
    [[nodiscard]] Vec2 middle_between(const Vec2& from, const Vec2& to) const {
        const float angle = pairing.swing.angle;
        const float moved = std::abs(from.x() - to.x()) / (std::abs(from.x()) + std::abs(to.x()) + 1e-9F);
        const float trust = smoothstep(0.2F, 0.8F, moved) * smoothstep(radians(160), radians(110), angle);
        Vec2 middle = from + share * (to - from);
        if (trust > 0) {
            const float arc =
                (std::sin((1 - share) * angle) * from.x() + std::sin(share * angle) * to.x()) / std::sin(angle);
            middle.x() = std::lerp(middle.x(), arc, trust);
        }
        return middle;
    }

    /// A region's other loops shrink away as the eye leaves their drawing.
    void add_holes(int drawing, const Contour& contour, const Vec2& middle, Stroke& region) const {
        const StrokeView stroke = contour.in(*drawings[drawing]);
        const float kept = 1 - 2 * (drawing == 0 ? share : 1 - share);
        for_each_run(stroke.points, [&](std::span<const Point> loop) {
            if (kept <= 0 || loop.data() == &stroke.points[contour.first_point]) {
                return;
            }
            Eigen::AlignedBox2f box;
            std::ranges::for_each(loop, [&](const Point& point) { box.extend(place_in(drawing, point)); });
            for (const Point& point : loop) {
                Point& added = region.points.emplace_back(point);
                added.spot =
                    spot_at(middle - contour.middle + box.center() + kept * (place_in(drawing, point) - box.center()));
                added.begins = &point == loop.data() ? 1 : 0;
            }
        });
    }

    [[nodiscard]] Stroke of_partners(const Partners& partners) const {
        const Contour& a = pairing.contours[0][partners.contours[0]];
        const Contour& b = pairing.contours[1][partners.contours[1]];
        const auto wrapped = [](float along) { return along < 0 || along > 1 ? along - std::floor(along) : along; };
        const auto directed = [&](float along) { return partners.is_reversed ? 1 - along : along; };
        // With the points of both, each keeps its corners.
        std::vector<float> alongs = a.shares;
        std::ranges::transform(b.shares, std::back_inserter(alongs),
                               [&](float along) { return directed(wrapped(along - partners.shift)); });
        std::ranges::sort(alongs);
        alongs.erase(std::ranges::unique(alongs, [](float x, float y) { return y - x < 2e-5F; }).begin(), alongs.end());

        const std::array heads{a.in(*drawings[0]).head, b.in(*drawings[1]).head};
        Stroke stroke;
        stroke.head = heads[share < 0.5F ? 0 : 1];
        stroke.head.style = style_between(heads[0].style, heads[1].style, share);
        const Vec2 middle = middle_between(a.middle, b.middle);
        for (const float along : alongs) {
            const Point from = a.at(*drawings[0], along);
            const Point to = b.at(*drawings[1], wrapped(directed(along) + partners.shift));
            const Vec2 offset = (1 - share) * (place_in(0, from) - a.middle) + share * (place_in(1, to) - b.middle);
            stroke.points.push_back(point_between(from, to, share, spot_at(middle + offset)));
        }
        if (stroke.head.form == Form::region) {
            add_holes(0, a, middle, stroke);
            add_holes(1, b, middle, stroke);
        }
        return stroke;
    }

    /// A stroke with no partner goes round as if it lay on a round body, and fades before it would be behind that.
    [[nodiscard]] Stroke of_single(int drawing, const Contour& contour) const {
        const StrokeView source = contour.in(*drawings[drawing]);
        const float away = drawing == 0 ? share : 1 - share;
        const float angle = (drawing == 0 ? away : -away) * pairing.swing.angle;
        const float centre = contour.body.x();
        const float radius = std::max(contour.body.y(), 1e-6F);
        const auto seen = [&](const Vec2& place) {
            const float across = place.x() - centre;
            const float depth = std::sqrt(std::max(radius * radius - across * across, 0.0F));
            return Vec2(centre + across * std::cos(angle) - depth * std::sin(angle), place.y());
        };
        const float bearing = std::asin(std::clamp((contour.middle.x() - centre) / radius, -1.0F, 1.0F));
        const float to_rim = pi / 2 + (drawing == 0 ? bearing : -bearing);
        const float gone = std::clamp(to_rim / pairing.swing.angle, 0.25F, 0.9F);

        Stroke stroke;
        stroke.head = source.head;
        stroke.head.style.opacity *= smoothstep(gone, 0.4F * gone, away);
        const bool is_line = source.head.form == Form::line;
        const std::span<const Point> points =
            is_line ? source.points.subspan(contour.first_point, contour.shares.size() - (contour.is_loop ? 1 : 0))
                    : source.points;
        // What spans the body is its outline, which a turn does not move.
        const float is_mark = smoothstep(1.7F, 1.2F, contour.box.sizes().x() / radius);
        for (Point point : points) {
            const Vec2 place = place_in(drawing, point);
            point.spot = spot_at(place + is_mark * (seen(place) - place));
            stroke.points.push_back(point);
        }
        return stroke;
    }
};

}  // namespace

StrokeList morphed(const StrokeList& from, const StrokeList& to, const Pairing& pairing, float share,
                   const Vec2& axis) {
    const Morph morph{{&from, &to}, pairing, share, axis};
    std::vector<std::pair<float, Stroke>> strokes;
    std::array<std::vector<std::optional<float>>, 2> orders;
    for (int drawing = 0; drawing < 2; ++drawing) {
        orders[drawing].resize(pairing.contours[drawing].size());
    }
    for (const Partners& partners : pairing.partners) {
        const auto [a, b] = partners.contours;
        const float order = std::lerp(static_cast<float>(a) / static_cast<float>(orders[0].size()),
                                      static_cast<float>(b) / static_cast<float>(orders[1].size()), share);
        orders[0][a] = orders[1][b] = order;
        strokes.emplace_back(order, morph.of_partners(partners));
    }
    for (int drawing = 0; drawing < 2; ++drawing) {
        // A single stroke stays over all that it covers in its own drawing.
        float order = -1;
        for (std::size_t k = 0; k < orders[drawing].size(); ++k) {
            if (orders[drawing][k]) {
                order = std::max(order, *orders[drawing][k]);
            } else if (Stroke single = morph.of_single(drawing, pairing.contours[drawing][k]);
                       single.head.style.opacity > faintest) {
                strokes.emplace_back(order, std::move(single));
            }
        }
    }
    std::ranges::stable_sort(strokes, {}, &std::pair<float, Stroke>::first);
    std::vector<Stroke> ordered;
    ordered.reserve(strokes.size());
    for (auto& [order, stroke] : strokes) {
        ordered.push_back(std::move(stroke));
    }
    StrokeList list;
    list.append(ordered);
    return list;
}

}  // namespace toile::sketch
