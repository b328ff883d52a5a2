#include "sketch/chosen.h"

#include <fmt/format.h>

#include <ranges>
#include <set>

#include "sketch/cels.h"
#include "toile/core/error.h"

namespace toile {

using namespace sketch;

namespace {

void sort_uniquely(std::vector<StrokeId>& ids) {
    std::ranges::sort(ids);
    ids.erase(std::ranges::unique(ids).begin(), ids.end());
}

}  // namespace

ChosenStrokes::ChosenStrokes(const Object& canvas, std::vector<StrokeId> ids)
    : canvas_(canvas.id), original_(canvas.part), part_(*canvas.as<CanvasPart>()), ids_(std::move(ids)) {
    if (ids_.empty()) {
        throw Error("no strokes are chosen: select some first");
    }
    find();
    std::vector<StrokeId> present;
    present.reserve(found_.size());
    for (const Found& each : found_) {
        present.push_back(each.stroke.head.id);
    }
    sort_uniquely(present);
    if (const auto missing = std::ranges::mismatch(ids_, present).in1; missing != ids_.end()) {
        throw Error(fmt::format("'{}' has no stroke {}", canvas.name, *missing));
    }
}

void ChosenStrokes::find() {
    sort_uniquely(ids_);
    found_.clear();
    const StrokeId lowest = ids_.front();
    const StrokeId highest = ids_.back();
    const std::vector<Layer>& layers = part_.drawing.layers;
    for (std::size_t layer = 0; layer < layers.size(); ++layer) {
        for (std::size_t cel = 0; cel < layers[layer].cels.size(); ++cel) {
            const auto& chunks = layers[layer].cels[cel].strokes.chunks;
            for (std::size_t chunk = 0; chunk < chunks.size() && found_.size() < ids_.size(); ++chunk) {
                const std::vector<Head>& heads = chunks[chunk]->heads;
                for (std::size_t index = 0; index < heads.size(); ++index) {
                    const StrokeId id = heads[index].id;
                    if (id >= lowest && id <= highest && std::ranges::binary_search(ids_, id)) {
                        found_.push_back({layer, cel, chunk, (*chunks[chunk])[index]});
                    }
                }
            }
        }
    }
}

void ChosenStrokes::add_their_groups() {
    std::set<std::uint32_t> groups;
    std::set<const StrokeList*> lists;
    for (const Found& each : found_) {
        if (each.stroke.head.group != 0) {
            groups.insert(each.stroke.head.group);
            lists.insert(&part_.drawing.layers[each.layer].cels[each.cel].strokes);
        }
    }
    for (const StrokeList* list : lists) {
        list->for_each([&](const StrokeView& stroke) {
            if (stroke.head.group != 0 && groups.contains(stroke.head.group)) {
                ids_.push_back(stroke.head.id);
            }
        });
    }
    if (!groups.empty()) {
        find();
    }
}

std::vector<StrokeView> ChosenStrokes::views() const {
    std::vector<StrokeView> strokes;
    strokes.reserve(found_.size());
    for (const Found& each : found_) {
        strokes.push_back(each.stroke);
    }
    return strokes;
}

std::vector<Stroke> ChosenStrokes::copies() const {
    std::vector<Stroke> strokes;
    strokes.reserve(found_.size());
    for (const Found& each : found_) {
        strokes.emplace_back(each.stroke);
    }
    return strokes;
}

bool ChosenStrokes::share_a_cel() const {
    return found_.front().layer == found_.back().layer && found_.front().cel == found_.back().cel;
}

Box ChosenStrokes::box(const Facets* facets) const {
    Box around;
    for (const Found& each : found_) {
        for (const Point& point : each.stroke.points) {
            around.extend(position_on(facets, point.spot));
        }
    }
    return around;
}

void ChosenStrokes::rewrite(const std::function<std::optional<Stroke>(const StrokeView&)>& change) {
    const auto change_if_chosen = [&](const StrokeView& stroke) -> std::optional<std::vector<Stroke>> {
        if (!std::ranges::binary_search(ids_, stroke.head.id)) {
            return std::nullopt;
        }
        std::vector<Stroke> instead;
        if (std::optional<Stroke> changed = change(stroke)) {
            validate(changed->view());
            instead.push_back(std::move(*changed));
        }
        return instead;
    };
    // From the top, since a chunk may go or become two.
    const Found* last = nullptr;
    for (const Found& each : std::views::reverse(found_)) {
        if (last != nullptr && last->chunk == each.chunk && last->cel == each.cel && last->layer == each.layer) {
            continue;
        }
        last = &each;
        Layer& layer = part_.drawing.layers[each.layer];
        check_editable(layer);
        auto& chunks = layer.cels[each.cel].strokes.chunks;
        const auto place = chunks.begin() + static_cast<std::ptrdiff_t>(each.chunk);
        StrokeList piece{{*place}};
        piece.rewrite(change_if_chosen);
        chunks.insert(chunks.erase(place), piece.chunks.begin(), piece.chunks.end());
    }
}

void ChosenStrokes::rewrite_heads(const std::function<void(Head&)>& change) {
    rewrite([&](const StrokeView& stroke) {
        Stroke changed(stroke);
        change(changed.head);
        return changed;
    });
}

void ChosenStrokes::remove() {
    rewrite([](const StrokeView& /*stroke*/) { return std::nullopt; });
}

void ChosenStrokes::store(Scene& scene) const {
    scene.replace_part(canvas_, std::make_shared<CanvasPart>(part_));
}

}  // namespace toile
