#include "sketch/paint_order.h"

namespace toile::gl {
namespace {

using Vec4d = Eigen::Vector4d;

/// Of the size of a coordinate: what single precision leaves unsure.
constexpr double rounding = 4e-6;
constexpr std::size_t most_candidates = 8;
/// Of a box. The first four go round its least z.
constexpr std::array corners_in_turn{0, 1, 3, 2, 4, 5, 6, 7};

/// A plane whose positive side has the eye.
struct Divide {
    Vec4d plane = Vec4d::Zero();
    double size = 0;  ///< of the coordinates that it comes from
};

struct Item {
    Portion portion;
    std::vector<Vec4d> corners;  ///< of a convex polygon if it is flat, else of a box
    Divide own;
    double depth = 0;
};

enum class Lies { behind, within, before, across };

Divide divide_of(const Affine& world_from_plane, const Lens& lens) {
    const Eigen::Matrix4d frame = world_from_plane.matrix().cast<double>();
    const Eigen::Vector3d normal = frame.col(0).head<3>().cross(frame.col(1).head<3>()).normalized();
    const Vec4d plane(normal.x(), normal.y(), normal.z(), -normal.dot(frame.col(3).head<3>()));
    return {plane.dot(lens.eye) < 0 ? Vec4d(-plane) : plane, frame.col(3).head<3>().norm()};
}

double slack_between(const Item& item, const Divide& divide) {
    return rounding * (item.own.size + divide.size);
}

Lies place_of(const Item& item, const Divide& divide) {
    const double slack = slack_between(item, divide);
    double least = INFINITY;
    double most = -least;
    for (const Vec4d& corner : item.corners) {
        least = std::min(least, divide.plane.dot(corner));
        most = std::max(most, divide.plane.dot(corner));
    }
    if (least >= -slack) {
        return item.portion.flat && most <= slack ? Lies::within : Lies::before;
    }
    if (most <= (item.portion.flat ? slack : -slack)) {
        return Lies::behind;
    }
    if (item.portion.cuts.size() == most_cuts) {
        return least + most > 0 ? Lies::before : Lies::behind;
    }
    return Lies::across;
}

Item cut(Item item, const Vec4d& plane) {
    item.portion.cuts.push_back(plane);
    if (!item.portion.flat) {
        return item;
    }
    std::vector<Vec4d> kept;
    for (std::size_t k = 0; k < item.corners.size(); ++k) {
        const Vec4d& next = item.corners[(k + 1) % item.corners.size()];
        const double here = plane.dot(item.corners[k]);
        const double there = plane.dot(next);
        if (here >= 0) {
            kept.push_back(item.corners[k]);
        }
        if ((here >= 0) != (there >= 0)) {
            kept.emplace_back(item.corners[k] + here / (here - there) * (next - item.corners[k]));
        }
    }
    item.corners = std::move(kept);
    return item;
}

struct Parted {
    std::vector<Item> behind;
    std::vector<Item> within;
    std::vector<Item> before;
};

Parted parted(std::vector<Item> items, const Divide& divide) {
    Parted parts;
    for (Item& item : items) {
        const Lies lies = place_of(item, divide);
        if (lies == Lies::across) {
            // A little behind the plane, so that a facet that lies in it is wholly on one side.
            const Vec4d plane = divide.plane + Vec4d(0, 0, 0, slack_between(item, divide));
            parts.behind.push_back(cut(item, -plane));
            parts.before.push_back(cut(std::move(item), plane));
        } else {
            (lies == Lies::behind   ? parts.behind
             : lies == Lies::within ? parts.within
                                    : parts.before)
                .push_back(std::move(item));
        }
    }
    return parts;
}

/// The flat item whose plane cuts few of the others, and leaves about as many on each side.
std::optional<std::size_t> best_divider(std::span<const Item> items) {
    std::vector<std::size_t> flats;
    for (std::size_t index = 0; index < items.size(); ++index) {
        if (items[index].portion.flat) {
            flats.push_back(index);
        }
    }
    std::optional<std::size_t> best;
    int least = 0;
    for (std::size_t k = 0; k < flats.size(); k += 1 + flats.size() / most_candidates) {
        int cost = 0;
        int lead = 0;
        for (const Item& item : items) {
            const Lies lies = place_of(item, items[flats[k]].own);
            cost += lies == Lies::across ? 8 : 0;
            lead += lies == Lies::before ? 1 : lies == Lies::behind ? -1 : 0;
        }
        cost += std::abs(lead);
        if (!best || cost < least) {
            best = flats[k];
            least = cost;
        }
    }
    return best;
}

/// Each canvas on facets shows all of its far side before its near side. A skin hides its far side itself.
void add_whole(std::vector<Item> items, std::vector<Portion>& order) {
    std::ranges::stable_sort(items, std::greater{}, &Item::depth);
    for (auto first = items.begin(); first != items.end();) {
        const Coat& coat = *first->portion.coat;
        const auto last = std::find_if(first, items.end(), [&](const Item& item) {
            return item.portion.coat->object != coat.object || item.portion.coat->facets != coat.facets;
        });
        const bool takes_turns = coat.facets && !coat.on_skin && !coat.one_sided;
        for (auto item = first; takes_turns && item != last; ++item) {
            order.emplace_back(item->portion).side = -1;
        }
        for (auto item = first; item != last; ++item) {
            order.emplace_back(std::move(item->portion)).side = takes_turns || coat.one_sided ? 1 : 0;
        }
        first = last;
    }
}

void arrange(std::vector<Item> items, std::vector<Portion>& order) {
    while (const std::optional<std::size_t> divider = best_divider(items)) {
        const Divide divide = items[*divider].own;
        Parted parts = parted(std::exchange(items, {}), divide);
        arrange(std::move(parts.behind), order);
        for (Item& item : parts.within) {
            order.push_back(std::move(item.portion));
        }
        items = std::move(parts.before);
    }
    add_whole(std::move(items), order);
}

std::vector<Item> items_of(std::span<const Coat> coats, const Lens& lens) {
    std::vector<Item> items;
    for (const Coat& coat : coats) {
        const Eigen::Matrix4d world_from_coat = coat.world_from_coat.matrix().cast<double>();
        for (const bool flat : {true, false}) {
            const Box box = coat.object != reference_canvas && coat.opacity > 0 ? coat.box(flat) : Box();
            if (!box.sizes().allFinite() || lens.area_of(box, lens.clip_from(coat.world_from_coat)).isEmpty()) {
                continue;
            }
            Item& item =
                items.emplace_back(Item{.portion = {&coat, flat}, .own = divide_of(coat.world_from_coat, lens)});
            for (const int k : std::span(corners_in_turn).first(flat ? 4 : 8)) {
                const Vec4 corner = box.corner(static_cast<Box::CornerType>(k)).homogeneous();
                item.corners.emplace_back(world_from_coat * corner.cast<double>());
                item.own.size = std::max(item.own.size, item.corners.back().head<3>().norm());
                item.depth += lens.depth_from_world.dot(item.corners.back());
            }
            item.depth = coat.of == Coat::Of::cut_lines ? std::numeric_limits<double>::lowest() : item.depth;
        }
    }
    return items;
}

}  // namespace

std::vector<Portion> paint_order(std::span<const Coat> coats, const Lens& lens) {
    std::vector<Portion> order;
    for (const Coat& coat : coats) {
        if (coat.object == reference_canvas && coat.opacity > 0) {
            order.push_back({&coat, !coat.facets});
        }
    }
    arrange(items_of(coats, lens), order);
    return order;
}

std::vector<Portion> paint_order_over(std::span<const Coat> coats, const Lens& lens, const Affine& world_from_plane,
                                      std::size_t first_over) {
    Parted parts = parted(items_of(coats, lens), divide_of(world_from_plane, lens));
    std::vector<Portion> order;
    for (Item& item : parts.within) {
        if (item.portion.coat >= coats.data() + first_over) {
            order.push_back(std::move(item.portion));
        }
    }
    arrange(std::move(parts.before), order);
    return order;
}

}  // namespace toile::gl
