#include "sketch/slab.h"

namespace toile::gl {
namespace {

using Vec4d = Eigen::Vector4d;
using Polygon = Slab::Polygon;

/// A box stands in for more.
constexpr std::size_t most_facets = 4096;
constexpr std::array<std::array<int, 4>, 6> box_faces{
    {{0, 1, 3, 2}, {4, 5, 7, 6}, {0, 1, 5, 4}, {2, 3, 7, 6}, {0, 2, 6, 4}, {1, 3, 7, 5}}};

void clip(Polygon& polygon, const Vec4d& plane) {
    thread_local Polygon kept;
    kept.clear();
    for (std::size_t k = 0; k < polygon.size(); ++k) {
        const Vec4d& next = polygon[(k + 1) % polygon.size()];
        const double here = plane.dot(polygon[k]);
        const double there = plane.dot(next);
        if (here >= 0) {
            kept.push_back(polygon[k]);
        }
        if ((here >= 0) != (there >= 0)) {
            kept.emplace_back(polygon[k] + here / (here - there) * (next - polygon[k]));
        }
    }
    polygon = kept;
}

/// On which sides of a plane some points are.
struct Sides {
    bool behind = false;
    bool before = false;

    /// A point in the plane counts as before it, unless it belongs to something flat.
    void add(const Polygon& polygon, const Divide& divide, const Slab& of) {
        const double slack = divide.slack(of.own.size);
        for (const Vec4d& corner : polygon) {
            const double height = divide.plane.dot(corner);
            behind = behind || height < -slack;
            before = before || height > (of.is_flat() ? slack : -slack);
        }
    }
    [[nodiscard]] Lies or_else(Lies neither) const {
        return behind ? (before ? Lies::across : Lies::behind) : before ? Lies::before : neither;
    }
    bool operator==(const Sides&) const = default;
};

/// The planes through the eye and the edges of a polygon, which face inwards.
std::vector<Vec4d> pyramid_of(const Polygon& polygon, const Vec4d& eye) {
    Vec4d middle = Vec4d::Zero();
    std::ranges::for_each(polygon, [&](const Vec4d& corner) { middle += corner; });
    std::vector<Vec4d> planes;
    for (std::size_t k = 0; k < polygon.size(); ++k) {
        const Vec4d along = polygon[(k + 1) % polygon.size()] - polygon[k];
        Vec4d plane = along.cross3(Vec4d(eye - eye.w() * polygon[k]));
        // An edge that clipping has left with no length has no direction either.
        if (along.norm() > 1e-9 * polygon[k].norm()) {
            plane.w() = -plane.head<3>().dot(polygon[k].head<3>());
            planes.emplace_back(plane.dot(middle) < 0 ? Vec4d(-plane) : plane);
        }
    }
    return planes;
}

void measure(Slab& slab, const Lens& lens) {
    std::erase_if(slab.polygons, [](const Polygon& polygon) { return polygon.empty(); });
    slab.area = slab.holds_eye ? lens.whole() : Area();
    slab.near = slab.holds_eye ? 0 : INFINITY;
    slab.far = std::numeric_limits<double>::lowest();
    for (const Polygon& polygon : slab.polygons) {
        for (const Vec4d& corner : polygon) {
            slab.area.extend(lens.area_around((lens.clip_from_world * corner).cast<float>()));
            slab.near = std::min(slab.near, lens.depth_from_world.dot(corner));
            slab.far = std::max(slab.far, lens.depth_from_world.dot(corner));
        }
    }
}

/// `side` is as in a Portion.
Slab slab_of(const Coat& coat, bool flat, int side, const Lens& lens) {
    const Eigen::Matrix4d world_from_coat = coat.world_from_coat.matrix().cast<double>();
    const Vec4 eye = lens.eye_in(coat.world_from_coat);
    Slab slab{.portions = {{&coat, flat, side}}, .own = Divide::of(coat.world_from_coat, lens)};
    const auto add = [&](std::initializer_list<Vec3> corners) {
        Polygon& polygon = slab.polygons.emplace_back();
        for (const Vec3& corner : corners) {
            polygon.emplace_back(world_from_coat * Vec4d(corner.x(), corner.y(), corner.z(), 1));
        }
    };
    if (coat.of == Coat::Of::cut_lines) {
        for (std::size_t end = 0; end < coat.ends.size(); end += 2) {
            add({coat.ends[end], coat.ends[end + 1]});
        }
    } else if (coat.facets && coat.posed->source->triangles().size() <= most_facets) {
        const std::span at = coat.posed->source->positions();
        for (const auto& [a, b, c] : coat.posed->source->triangles()) {
            const Vec3 normal = (at[b] - at[a]).cross(at[c] - at[a]).normalized();
            if (side * normal.dot((eye.head<3>() - eye.w() * at[a]).normalized()) > -1e-4F) {
                add({at[a], at[b], at[c]});
            }
        }
    } else {
        const Box box = coat.box(flat);
        const auto corner = [&](int k) { return box.corner(static_cast<Box::CornerType>(k)); };
        for (const auto& [a, b, c, d] : std::span(box_faces).first(flat ? 1 : 6)) {
            add({corner(a), corner(b), corner(c), corner(d)});
        }
        slab.is_box = !flat;
        slab.holds_eye = !flat && eye.w() > 0 && box.contains(eye.head<3>());
    }

    const Sight view = lens.sight_of(lens.whole(), lens.clip_from(Affine::Identity()), 1);
    for (Polygon& polygon : slab.polygons) {
        for (const Vec4& plane : view.sides) {
            clip(polygon, plane.cast<double>());
        }
        for (const Vec4d& corner : polygon) {
            slab.own.size = std::max(slab.own.size, corner.head<3>().norm());
        }
    }
    measure(slab, lens);
    return slab;
}

}  // namespace

Divide Divide::of(const Affine& world_from_plane, const Lens& lens) {
    const Eigen::Matrix4d frame = world_from_plane.matrix().cast<double>();
    const Eigen::Vector3d normal = frame.col(0).head<3>().cross(frame.col(1).head<3>()).normalized();
    const Vec4d plane(normal.x(), normal.y(), normal.z(), -normal.dot(frame.col(3).head<3>()));
    return {plane.dot(lens.eye) < 0 ? Vec4d(-plane) : plane, frame.col(3).head<3>().norm()};
}

Lies Slab::place_by(const Divide& divide) const {
    Sides sides{.before = holds_eye};
    for (const Polygon& polygon : polygons) {
        sides.add(polygon, divide, *this);
    }
    return sides.or_else(is_flat() ? Lies::within : Lies::before);
}

Lies Slab::place_by(const Slab& flat, const Lens& lens) const {
    if (const Lies lies = place_by(flat.own); lies != Lies::across) {
        return lies;
    }
    if (const Lies lies = is_flat() ? flat.place_by(own) : Lies::across; lies != Lies::across) {
        return lies == Lies::behind ? Lies::before : lies == Lies::before ? Lies::behind : lies;
    }
    const std::vector<Vec4d> pyramid = pyramid_of(flat.polygons[0], lens.eye);
    Sides sides{.before = holds_eye};
    Polygon shared;
    for (const Polygon& polygon : polygons) {
        Sides at_most = sides;
        at_most.add(polygon, flat.own, *this);
        if (at_most != sides) {
            shared = polygon;
            std::ranges::for_each(pyramid, [&](const Vec4d& plane) { clip(shared, plane); });
            sides.add(shared, flat.own, *this);
        }
    }
    return sides.or_else(Lies::apart);
}

void Slab::cut(const Vec4d& plane, const Lens& lens) {
    for (Portion& portion : portions) {
        portion.cuts.push_back(plane);
    }
    // A box's faces would no longer be all around it.
    if (!is_box) {
        std::ranges::for_each(polygons, [&](Polygon& polygon) { clip(polygon, plane); });
        measure(*this, lens);
    }
}

std::vector<Slab> slabs_of(std::span<const Coat> coats, const Lens& lens) {
    std::vector<Slab> slabs;
    std::array<std::size_t, 2> on_facets{};  // the slabs of the last canvas on facets, from the first to their end
    for (const Coat& coat : coats) {
        for (const bool flat : {true, false}) {
            const Box box = coat.object != reference_canvas && coat.opacity > 0 ? coat.box(flat) : Box();
            if (box.isEmpty() || !box.sizes().allFinite()) {
                continue;
            }
            if (!coat.facets) {
                slabs.push_back(slab_of(coat, flat, 0, lens));
                continue;
            }
            if (on_facets[0] < on_facets[1] && slabs[on_facets[0]].coat().object == coat.object &&
                slabs[on_facets[0]].coat().posed == coat.posed) {
                for (std::size_t index = on_facets[0]; index < on_facets[1]; ++index) {
                    slabs[index].portions.push_back({&coat, false, slabs[index].portions[0].side});
                }
                continue;
            }
            // A skin hides its far side itself.
            on_facets[0] = slabs.size();
            if (!coat.on_skin && !coat.one_sided) {
                slabs.push_back(slab_of(coat, false, -1, lens));
            }
            slabs.push_back(slab_of(coat, false, coat.on_skin && !coat.one_sided ? 0 : 1, lens));
            on_facets[1] = slabs.size();
        }
    }
    std::erase_if(slabs, [](const Slab& slab) { return slab.area.isEmpty(); });
    return slabs;
}

}  // namespace toile::gl
