#include "sketch/paint_order.h"

#include "sketch/slab.h"

namespace toile::gl {
namespace {

/// For each slab, those that must be painted before it.
using Unders = std::vector<std::vector<std::size_t>>;

/// A curve in space is not cut for the sake of mere lines on its own canvas: its two portions would darken each other.
bool lies_over_own_lines(const Slab& curves, const Slab& flat) {
    const Coat& coat = flat.coat();
    return !curves.is_flat() && curves.coat().of == Coat::Of::strokes && curves.coat().object == coat.object &&
           coat.of != Coat::Of::sheet && std::ranges::none_of(coat.chunks, &GpuStrokes::has_regions);
}

/// Where `a` is in the pixels that it shares with a flat slab.
Lies place_by_flat(const Slab& a, const Slab& flat, const Lens& lens) {
    const Lies lies = a.place_by(flat, lens);
    if (lies == Lies::within) {
        return &a.coat() < &flat.coat() ? Lies::behind : Lies::before;
    }
    return lies == Lies::across && lies_over_own_lines(a, flat) ? Lies::before : lies;
}

/// Where `a` is, in the pixels that it may share with `b`.
Lies place_of(const Slab& a, const Slab& b, const Lens& lens) {
    if (!a.area.intersects(b.area)) {
        return Lies::apart;
    }
    if (b.is_flat()) {
        return place_by_flat(a, b, lens);
    }
    if (a.is_flat()) {
        const Lies lies = place_by_flat(b, a, lens);
        return lies == Lies::behind ? Lies::before : lies == Lies::before ? Lies::behind : lies;
    }
    if (&a.coat() == &b.coat()) {
        return a.portions[0].side < b.portions[0].side ? Lies::behind : Lies::before;
    }
    if (a.coat().on_skin && b.coat().on_skin) {
        return &a.coat() < &b.coat() ? Lies::behind : Lies::before;
    }
    return a.near > b.far ? Lies::behind : b.near > a.far ? Lies::before : Lies::apart;
}

/// The strongly connected components of a graph, each after those that it leads to (Tarjan 1972).
class Knots {
public:
    explicit Knots(const Unders& unders) : unders_(unders), found_at_(unders.size(), unseen) {
        for (std::size_t node = 0; node < unders.size(); ++node) {
            visit(node);
        }
    }

    std::vector<std::vector<std::size_t>> all;

private:
    static constexpr std::size_t unseen = SIZE_MAX;
    static constexpr std::size_t done = SIZE_MAX - 1;

    /// Returns the lowest place on the stack that it leads to.
    std::size_t visit(std::size_t node) {
        if (found_at_[node] != unseen) {
            return found_at_[node];
        }
        const std::size_t place = found_at_[node] = stack_.size();
        stack_.push_back(node);
        std::size_t lowest = place;
        for (const std::size_t under : unders_[node]) {
            lowest = std::min(lowest, visit(under));
        }
        if (lowest == place) {
            for (const std::size_t member : all.emplace_back(stack_.begin() + place, stack_.end())) {
                found_at_[member] = done;
            }
            stack_.resize(place);
        }
        return lowest;
    }

    const Unders& unders_;
    std::vector<std::size_t> found_at_;
    std::vector<std::size_t> stack_;
};

class Sorter {
public:
    Sorter(const Lens& lens, std::size_t count) : lens_(lens), cuts_left_(2000 + 8 * count) {}

    struct Parted {
        std::vector<Slab> behind;
        std::vector<Slab> within;  ///< in the order of their coats
        std::vector<Slab> before;
    };

    Parted parted(std::vector<Slab> slabs, const Divide& divide) {
        // A little behind the plane, so that a facet that lies in it is wholly on one side.
        const double size = slabs.empty() ? 0 : std::ranges::max_element(slabs, {}, size_of)->own.size;
        const Eigen::Vector4d plane = divide.plane + Eigen::Vector4d(0, 0, 0, divide.slack(size));
        Parted parts;
        for (Slab& slab : slabs) {
            const Lies lies = slab.place_by(divide);
            if (lies == Lies::across && cuts_left_ > 0 && slab.portions[0].cuts.size() < most_cuts) {
                --cuts_left_;
                parts.behind.emplace_back(slab).cut(-plane, lens_);
                parts.before.emplace_back(std::move(slab)).cut(plane, lens_);
            } else {
                (lies == Lies::behind   ? parts.behind
                 : lies == Lies::within ? parts.within
                                        : parts.before)
                    .push_back(std::move(slab));
            }
        }
        std::erase_if(parts.behind, [](const Slab& slab) { return slab.polygons.empty(); });
        std::ranges::sort(parts.within, {}, [](const Slab& slab) { return &slab.coat(); });
        return parts;
    }

    void add(const Slab& slab) { order.insert(order.end(), slab.portions.begin(), slab.portions.end()); }

    void arrange(std::vector<Slab> slabs) {
        // This order stands where nothing forces another. The lines that show cuts lie on what they cut.
        std::ranges::stable_sort(slabs, std::greater{}, [](const Slab& slab) {
            return std::pair(slab.coat().of != Coat::Of::cut_lines, slab.near + slab.far);
        });
        Unders unders(slabs.size());
        std::vector<double> crossings(slabs.size());
        for (std::size_t a = 0; a < slabs.size(); ++a) {
            for (std::size_t b = 0; b < a; ++b) {
                const Lies lies = place_of(slabs[a], slabs[b], lens_);
                if (lies == Lies::before || lies == Lies::across) {
                    unders[a].push_back(b);
                }
                if (lies == Lies::behind || lies == Lies::across) {
                    unders[b].push_back(a);
                }
                crossings[a] += lies == Lies::across ? 1 : 0;
                crossings[b] += lies == Lies::across ? 1 : 0;
            }
        }
        Knots knots(unders);
        for (std::vector<std::size_t>& knot : knots.all) {
            std::ranges::sort(knot);
            const std::size_t divider = std::ranges::max(knot, {}, [&](std::size_t index) {
                return std::tuple(slabs[index].is_flat(), crossings[index], slabs[index].area.volume());
            });
            const std::optional<Divide> divide =
                knot.size() > 1 && slabs[divider].is_flat() ? std::optional(slabs[divider].own) : std::nullopt;
            std::vector<Slab> members;
            for (const std::size_t index : knot) {
                divide ? members.push_back(std::move(slabs[index])) : add(slabs[index]);
            }
            if (divide) {
                Parted parts = parted(std::move(members), *divide);
                arrange(std::move(parts.behind));
                std::ranges::for_each(parts.within, [&](const Slab& slab) { add(slab); });
                arrange(std::move(parts.before));
            }
        }
    }

    std::vector<Portion> order;

private:
    static double size_of(const Slab& slab) { return slab.own.size; }

    const Lens& lens_;
    std::size_t cuts_left_;
};

}  // namespace

std::vector<Portion> paint_order(std::span<const Coat> coats, const Lens& lens) {
    Sorter sorter(lens, coats.size());
    for (const Coat& coat : coats) {
        if (coat.object == reference_canvas && coat.opacity > 0) {
            sorter.order.push_back({&coat, !coat.facets});
        }
    }
    sorter.arrange(slabs_of(coats, lens));
    return std::move(sorter.order);
}

std::vector<Portion> paint_order_over(std::span<const Coat> coats, const Lens& lens, const Affine& world_from_plane,
                                      std::size_t first_over) {
    Sorter sorter(lens, coats.size());
    Sorter::Parted parts = sorter.parted(slabs_of(coats, lens), Divide::of(world_from_plane, lens));
    for (const Slab& slab : parts.within) {
        if (&slab.coat() >= coats.data() + first_over) {
            sorter.add(slab);
        }
    }
    sorter.arrange(std::move(parts.before));
    return std::move(sorter.order);
}

}  // namespace toile::gl
