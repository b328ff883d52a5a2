#include "sketch/changes.h"

#include <unordered_map>

namespace toile::gl {
namespace {

// These name every member, so that a new one cannot be forgotten.

auto looks_of(const Material& material) {
    const auto& [name, colour, opacity, roughness, texture, finish, two_sided, metallic, emission, alpha, alpha_cutoff,
                 roughness_texture, normal_texture, emission_texture] = material;
    return std::tie(colour, opacity, roughness, texture, finish, two_sided, metallic, emission, alpha, alpha_cutoff,
                    roughness_texture, normal_texture, emission_texture);
}

auto looks_of(const Polyline& line) {
    const auto& [object, points, closed, colour, width, on_top] = line;
    return std::tie(points, closed, colour, width);
}

auto looks_of(const ViewSettings& settings) {
    const auto& [shading, background, quality, grid, shadows, smooth, selected, weight_joint, dual_mask, dim_backs,
                 pixel_ratio, paper, ruled_canvas] = settings;
    return std::tie(shading, background, grid, shadows, smooth, selected, weight_joint, dual_mask, dim_backs,
                    pixel_ratio, paper);
}

auto looks_of(const Coat& coat) {
    const auto& [object, of, layer, world_from_coat, opacity, colour, facets, rest, posed, sheet, one_sided, on_skin,
                 chunks, brushes, extent, picture, grid, ends] = coat;
    return std::tie(world_from_coat.matrix(), opacity, colour, rest, posed, sheet, one_sided, on_skin, extent.min(),
                    extent.max(), picture, grid, ends);
}

template <class T>
bool same_items(const ChunkedArray<T>& a, const ChunkedArray<T>& b) {
    return std::ranges::equal(a.chunks(), b.chunks(), [](const auto& x, const auto& y) { return x == y || *x == *y; });
}

bool same_place(const Affine& a, const Affine& b) {
    return a.matrix() == b.matrix();
}

bool same_deformation(const Deformation& a, const Deformation& b) {
    const auto same_layer = [](const MorphLayer& x, const MorphLayer& y) {
        return x.morphs == y.morphs && x.weights == y.weights;
    };
    return !a.palette == !b.palette && !a.duals == !b.duals && std::ranges::equal(a.layers, b.layers, same_layer) &&
           (a.palette == b.palette || std::ranges::equal(*a.palette, *b.palette, same_place));
}

bool same_drawable(const Drawable& a, const Drawable& b) {
    const auto& [name, mesh, weights, material, smooth, normals, colours, dual_mask, morphs, fixes, joint_from_bind] =
        a.surface;
    const Surface& other = b.surface;
    return a.object == b.object && same_place(a.world_from_model, b.world_from_model) &&
           mesh.topology == other.mesh.topology && weights == other.weights && smooth == other.smooth &&
           looks_of(material) == looks_of(other.material) && same_deformation(a.deformation, b.deformation) &&
           same_items(mesh.positions, other.mesh.positions) && same_items(normals, other.normals) &&
           same_items(colours, other.colours) && same_items(dual_mask, other.dual_mask);
}

bool same_crowd(const PlacedCrowd& a, const PlacedCrowd& b) {
    return a.object == b.object && a.crowd == b.crowd && a.time == b.time &&
           same_place(a.world_from_model, b.world_from_model);
}

std::vector<const Polyline*> hidden_lines(const Frame& frame) {
    std::vector<const Polyline*> lines;
    for (const Polyline& line : frame.lines) {
        if (!line.on_top) {
            lines.push_back(&line);
        }
    }
    return lines;
}

struct StrokePlace {
    std::size_t chunk = 0;
    std::size_t index = 0;
};

/// Compares two coats that look alike but for their strokes.
class StrokeComparer {
public:
    StrokeComparer(const Coat& before, const Coat& after, const Lens& lens)
        : before_(before), after_(after), lens_(lens), clip_from_coat_(lens.clip_from(after.world_from_coat)) {
        // Chunks that both have, in the same order, part the stretches in which strokes are compared.
        std::size_t old_from = 0;
        std::size_t new_from = 0;
        for (std::size_t chunk = 0; chunk < after.chunks.size(); ++chunk) {
            const std::size_t same =
                std::find(before.chunks.begin() + old_from, before.chunks.end(), after.chunks[chunk]) -
                before.chunks.begin();
            if (same < before.chunks.size()) {
                compare(places_in(before, old_from, same), places_in(after, new_from, chunk));
                only_added = !first_added && only_added;
                old_from = same + 1;
                new_from = chunk + 1;
            }
        }
        compare(places_in(before, old_from, before.chunks.size()), places_in(after, new_from, after.chunks.size()));
    }

    Area area;
    std::optional<StrokePlace> first_added;
    bool only_added = true;  ///< and on top

private:
    static std::vector<StrokePlace> places_in(const Coat& coat, std::size_t first, std::size_t last) {
        std::vector<StrokePlace> places;
        for (std::size_t chunk = first; chunk < last; ++chunk) {
            for (std::size_t index = 0; index < coat.chunks[chunk]->records().size(); ++index) {
                places.push_back({chunk, index});
            }
        }
        return places;
    }

    static sketch::StrokeView stroke_at(const Coat& coat, const StrokePlace& place) {
        return coat.chunks[place.chunk]->source()[place.index];
    }

    void compare(const std::vector<StrokePlace>& olds, const std::vector<StrokePlace>& news) {
        std::unordered_map<sketch::StrokeId, std::size_t> by_id;
        for (std::size_t old = 0; old < olds.size(); ++old) {
            by_id.emplace(stroke_at(before_, olds[old]).head.id, old);
        }
        std::size_t next = 0;
        const auto remove_until = [&](std::size_t end) {
            for (; next < end; ++next) {
                note(before_, olds[next]);
                only_added = false;
            }
        };
        for (const StrokePlace& place : news) {
            const sketch::StrokeView stroke = stroke_at(after_, place);
            const auto found = by_id.find(stroke.head.id);
            const std::size_t old = found == by_id.end() ? olds.size() : std::max(found->second, next);
            if (old < olds.size() && same_stroke(stroke_at(before_, olds[old]), stroke)) {
                remove_until(old);
                ++next;
                only_added = !first_added && only_added;
            } else {
                note(after_, place);
                first_added = first_added.value_or(place);
            }
        }
        remove_until(olds.size());
    }

    void note(const Coat& coat, const StrokePlace& place) {
        if (coat.is_at_rest()) {
            area.extend(lens_.area_of(coat.chunks[place.chunk]->records()[place.index].box(), clip_from_coat_));
            return;
        }
        for (const Area& part : areas_along(stroke_at(coat, place).points, coat, lens_)) {
            area.extend(part);
        }
    }

    const Coat& before_;
    const Coat& after_;
    const Lens& lens_;
    Mat4 clip_from_coat_;
};

}  // namespace

bool same_underlay(const Frame& a, const Frame& b) {
    const auto same_light = [](const PlacedLight& x, const PlacedLight& y) {
        return *x.light == *y.light && same_place(x.world_from_light, y.world_from_light);
    };
    return std::ranges::equal(a.drawables, b.drawables, same_drawable) &&
           std::ranges::equal(a.lights, b.lights, same_light) && std::ranges::equal(a.crowds, b.crowds, same_crowd) &&
           std::ranges::equal(hidden_lines(a), hidden_lines(b),
                              [](const Polyline* x, const Polyline* y) { return looks_of(*x) == looks_of(*y); });
}

bool same_underlay(const ViewSettings& a, const ViewSettings& b) {
    return looks_of(a) == looks_of(b);
}

CoatChanges changes_between(std::span<const Coat> before, std::span<const Coat> after, const Lens& lens) {
    CoatChanges changes;
    int count = 0;
    const auto note_whole = [&](const Coat& coat) {
        changes.area.extend(lens.area_of(coat.box(true).merged(coat.box(false)), lens.clip_from(coat.world_from_coat)));
        count += 2;
    };
    auto next = before.begin();
    for (const Coat& coat : after) {
        const auto old = std::find_if(next, before.end(), [&](const Coat& other) {
            // A brush that is new has no part in the strokes that stay.
            const auto [end, other_end] = std::ranges::mismatch(coat.brushes, other.brushes);
            return other.object == coat.object && other.of == coat.of && other.layer == coat.layer &&
                   looks_of(other) == looks_of(coat) && (end == coat.brushes.end() || other_end == other.brushes.end());
        });
        if (old == before.end()) {
            note_whole(coat);
            continue;
        }
        std::for_each(next, old, note_whole);
        next = old + 1;
        const StrokeComparer strokes(*old, coat, lens);
        changes.area.extend(strokes.area);
        if (!strokes.only_added) {
            count += 2;
        } else if (const auto& first = strokes.first_added) {
            changes.added = {static_cast<std::size_t>(&coat - after.data()), first->chunk, first->index};
            ++count;
        }
    }
    std::for_each(next, before.end(), note_whole);
    changes.any = count > 0;
    changes.added = count == 1 ? changes.added : std::nullopt;
    return changes;
}

std::vector<Area> areas_along(std::span<const sketch::Point> line, const Coat& coat, const Lens& lens) {
    constexpr std::size_t step = 8;
    const Mat4 clip_from_coat = lens.clip_from(coat.world_from_coat);
    const sketch::Facets* facets = coat.posed ? coat.posed->source.get() : nullptr;
    std::vector<Area> areas;
    for (std::size_t first = 0; first < line.size(); first += step) {
        Box box;
        float widest = 0;
        for (const sketch::Point& point : line.subspan(first, std::min(step + 1, line.size() - first))) {
            box.extend(sketch::position_on(facets, point.spot));
            widest = std::max(widest, point.width);
        }
        // A line curves between its points, and a skin may have stretched it.
        const Vec3 margin = facets != nullptr ? Vec3(Vec3::Constant(2 * widest))
                                              : Vec3((widest + box.sizes().norm() / 8) * Vec3(1, 1, 0));
        areas.push_back(lens.area_of({box.min() - margin, box.max() + margin}, clip_from_coat));
    }
    return areas;
}

}  // namespace toile::gl
