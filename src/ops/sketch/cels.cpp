#include "sketch/cels.h"

#include <fmt/format.h>

#include <limits>
#include <map>

#include "sketch/brushes.h"
#include "toile/core/error.h"

namespace toile {
namespace {

using namespace sketch;

constexpr std::size_t max_cels = 10'000;
constexpr int max_frame = 1'000'000;

}  // namespace

std::size_t layer_for(const Drawing& drawing, std::optional<std::uint32_t> layer) {
    const std::size_t top = drawing.layers.size() - 1;
    if (layer > top) {
        throw Error(fmt::format("the canvas has no layer {}: its layers count from 0 to {}", *layer, top));
    }
    return layer ? *layer : top;
}

std::optional<std::size_t> cel_for(const Layer& layer, std::optional<std::uint32_t> cel, int frame) {
    const std::size_t last = layer.cels.size() - 1;
    if (cel > last) {
        throw Error(
            fmt::format("the layer '{}' has no drawing {}: its drawings count from 0 to {}", layer.name, *cel, last));
    }
    if (cel) {
        return *cel;
    }
    if (layer.kind == LayerKind::views && last > 0) {
        throw Error(fmt::format("the layer '{}' has drawings from {} sides: say which (cel)", layer.name, last + 1));
    }
    return layer.kind == LayerKind::frames ? cel_at(layer, frame) : 0;
}

void check_unlocked(const Layer& layer) {
    if (layer.locked) {
        throw Error(fmt::format("the layer '{}' is locked: unlock it, or choose another", layer.name));
    }
}

void check_editable(const Layer& layer) {
    check_unlocked(layer);
    if (!layer.visible) {
        throw Error(fmt::format("the layer '{}' is hidden: show it, or choose another", layer.name));
    }
}

std::size_t insert_cel(Layer& layer, Cel cel) {
    if (cel.frame > max_frame) {
        throw Error(fmt::format("a drawing can come on at frame {} at the latest", max_frame));
    }
    const bool by_frame = layer.kind == LayerKind::frames;
    auto place = std::ranges::find_if(layer.cels, [&](const Cel& other) {
        return by_frame ? other.frame >= cel.frame
                        : (other.seen_from.normalized() - cel.seen_from.normalized()).norm() < radians(1);
    });
    if (place != layer.cels.end() && (!by_frame || place->frame == cel.frame)) {
        if (!place->strokes.chunks.empty()) {
            throw Error(fmt::format("the layer '{}' has a drawing {} already", layer.name,
                                    by_frame ? fmt::format("at frame {}", cel.frame) : "from that side"));
        }
        place = layer.cels.erase(place);
    }
    if (layer.cels.size() >= max_cels) {
        throw Error(fmt::format("a layer holds at most {} drawings", max_cels));
    }
    place = layer.cels.insert(place, std::move(cel));
    return place - layer.cels.begin();
}

StrokeId take_id(Drawing& drawing) {
    if (drawing.next_id == std::numeric_limits<StrokeId>::max()) {
        throw Error("this canvas has no numbers left for new strokes: go on with another");
    }
    return drawing.next_id++;
}

void renumber(std::span<Stroke> strokes, Drawing& drawing) {
    std::map<std::uint32_t, std::uint32_t> groups{{0, 0}};
    for (Stroke& stroke : strokes) {
        stroke.head.id = take_id(drawing);
    }
    for (Stroke& stroke : strokes) {
        if (!groups.contains(stroke.head.group)) {
            groups[stroke.head.group] = take_id(drawing);
        }
        stroke.head.group = groups[stroke.head.group];
    }
}

void put_beneath(std::span<const Stroke> strokes, StrokeList& list) {
    StrokeList low;
    low.append(strokes);
    // Each chunk costs a draw call, so the lowest takes them in while it has room.
    if (!list.chunks.empty() && list.chunks.front()->size() < Chunk::max_strokes / 2 &&
        list.chunks.front()->points.size() < Chunk::full_at_points / 2) {
        std::vector<Stroke> lowest;
        StrokeList{{list.chunks.front()}}.for_each([&](const StrokeView& stroke) { lowest.emplace_back(stroke); });
        low.append(lowest);
        list.chunks.erase(list.chunks.begin());
    }
    list.chunks.insert(list.chunks.begin(), low.chunks.begin(), low.chunks.end());
}

double end_of(const StrokeView& stroke) {
    // A dot or a fill takes no time, but must still come before the next.
    constexpr float least_seconds = 0.05F;
    return double{stroke.head.started} +
           std::max(std::ranges::max(stroke.points, {}, &Point::time).time, least_seconds);
}

double drawing_clock(const Scene& scene) {
    double seconds = 0;
    for (const Object* canvas : scene.all<CanvasPart>()) {
        seconds = std::max(seconds, canvas->as<CanvasPart>()->drawing.drawn_until);
    }
    return seconds;
}

OpenCel::OpenCel(const Scene& scene, const Object& canvas, const CelChoice& choice, bool new_cel)
    : canvas_(canvas.id),
      part_(std::make_shared<CanvasPart>(*canvas.as<CanvasPart>())),
      layer_(layer_for(part_->drawing, choice.layer)),
      clock_(drawing_clock(scene)),
      on_host_(part_->host != 0 ? placed_canvas(scene, canvas, choice.time).shown : nullptr) {
    Layer& open = part_->drawing.layers[layer_];
    check_editable(open);
    const int frame = frame_at(scene, choice.time);
    const std::optional<std::size_t> shown = cel_for(open, choice.cel, frame);
    if (shown && (!new_cel || open.kind != LayerKind::frames || open.cels[*shown].frame == frame)) {
        cel_ = *shown;
        return;
    }
    // Who animates on twos goes on so.
    const auto next = std::ranges::upper_bound(open.cels, frame, {}, &Cel::frame);
    cel_ = insert_cel(open, {.frame = frame, .hold = next == open.cels.begin() ? 0 : std::prev(next)->hold});
}

void OpenCel::admit(std::span<Stroke> added, Start start) {
    Drawing& drawing = part_->drawing;
    renumber(added, drawing);
    for (Stroke& stroke : added) {
        if (stroke.head.form == Form::region) {
            check_holds_regions(*part_);
        }
        if (on_host_) {
            store_seen_widths(stroke.points, *on_host_);
        }
        validate(stroke.view());
        check_texture(stroke.head.style, drawing);
        if (start == Start::now) {
            stroke.head.started = static_cast<float>(clock_);
            clock_ = end_of(stroke.view());
        }
        drawing.drawn_until = std::max(drawing.drawn_until, end_of(stroke.view()));
    }
}

Value::List OpenCel::append(std::vector<Stroke> added, Start start) {
    admit(added, start);
    strokes().append(added);
    Value::List ids;
    for (const Stroke& stroke : added) {
        ids.emplace_back(stroke.head.id);
    }
    return ids;
}

void OpenCel::store(Scene& scene) {
    scene.replace_part(canvas_, std::move(part_));
}

}  // namespace toile
