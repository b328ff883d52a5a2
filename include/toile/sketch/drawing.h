#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "toile/image/image.h"
#include "toile/sketch/stroke.h"

namespace toile::sketch {

/// Some strokes in a row. It never changes once it is in a list, so uploads and undo compare its address.
struct Chunk {
    static constexpr std::size_t max_strokes = 256;
    static constexpr std::size_t full_at_points = 8192;

    std::vector<Head> heads;
    std::vector<Index> ends;  ///< of each stroke's points
    std::vector<Point> points;

    [[nodiscard]] std::size_t size() const { return heads.size(); }
    [[nodiscard]] StrokeView operator[](std::size_t index) const {
        const Index first = index == 0 ? 0 : ends[index - 1];
        return {heads[index], std::span(points).subspan(first, ends[index] - first)};
    }
    /// Whether it begins with all the strokes of `earlier`, unchanged.
    [[nodiscard]] bool extends(const Chunk& earlier) const;

    static void fields(auto& self, auto&& field) {
        field(self.heads, {.name = "heads"});
        field(self.ends, {.name = "ends"});
        field(self.points, {.name = "points"});
    }
    void validate() const;
};

/// Strokes from the lowest to the uppermost. A copy is cheap, and an edit replaces only the chunks that it touches.
struct StrokeList {
    std::vector<std::shared_ptr<const Chunk>> chunks;

    [[nodiscard]] std::size_t size() const;
    [[nodiscard]] std::optional<StrokeView> find(StrokeId id) const;

    template <class Visit>
    void for_each(Visit&& visit) const {
        for (const auto& chunk : chunks) {
            for (std::size_t index = 0; index < chunk->size(); ++index) {
                visit((*chunk)[index]);
            }
        }
    }

    /// Puts them on top.
    void append(std::span<const Stroke> strokes);

    /// `change` gives the strokes that take one's place, which may be none, or nothing to leave it as it is.
    void rewrite(const std::function<std::optional<std::vector<Stroke>>(const StrokeView&)>& change);

    static void fields(auto& self, auto&& field) { field(self.chunks, {.name = "chunks"}); }
    void validate() const;
    /// By the chunks' addresses.
    bool operator==(const StrokeList&) const = default;
};

/// One drawing of a layer.
struct Cel {
    StrokeList strokes;
    int frame = 0;                   ///< in a layer of frames: where it comes on
    int hold = 0;                    ///< and for how many frames; with 0, until the next
    Vec3 seen_from = Vec3::UnitZ();  ///< in a layer of views: the direction to the eye, in the canvas's frame

    static void fields(auto& self, auto&& field) {
        field(self.strokes, {.name = "strokes"});
        field(self.frame, {.name = "frame", .help = "Where it comes on", .minimum = 0, .maximum = 1e6});
        field(self.hold,
              {.name = "hold", .help = "Frames that it stays; with 0, until the next", .minimum = 0, .maximum = 1e6});
        field(self.seen_from, {.name = "seen_from", .help = "The side that it shows, in the canvas's frame"});
    }
};

/// A `still` layer has one cel. One of `frames` shows its cels in turn, in the order of their frames. One of `views`
/// has drawings of one thing from several sides, always faces the eye, and shows what lies between the nearest.
enum class LayerKind { still, frames, views };

constexpr auto enum_names(LayerKind /*tag*/) {
    return std::array{"still", "frames", "views"};
}

struct Layer {
    std::string name = "Layer 1";
    bool visible = true;
    bool locked = false;
    float opacity = 1;
    LayerKind kind = LayerKind::still;
    std::vector<Cel> cels{1};

    static void fields(auto& self, auto&& field) {
        field(self.name, {.name = "name", .help = "What the list shows"});
        field(self.visible, {.name = "visible", .help = "Whether it is drawn and exported", .keyable = true});
        field(self.locked, {.name = "locked", .help = "Whether its strokes are kept from change"});
        field(self.opacity, {.name = "opacity", .help = "From 0 to 1", .minimum = 0, .maximum = 1, .keyable = true});
        field(self.kind, {.name = "kind", .help = "One drawing, one for each frame, or one for each side"});
        field(self.cels, {.name = "cels"});
    }
    void validate() const;
};

/// All that is drawn on one canvas.
struct Drawing {
    std::vector<Layer> layers{1};  ///< from the lowest
    std::vector<std::shared_ptr<const Texture>> textures;
    StrokeId next_id = 1;    ///< groups take their numbers from it too
    double drawn_until = 0;  ///< when its newest stroke ended, on the clock of `Head::started`

    [[nodiscard]] std::size_t stroke_count() const;

    static void fields(auto& self, auto&& field) {
        field(self.layers, {.name = "layers"});
        field(self.textures, {.name = "textures"});
        field(self.next_id, {.name = "next_id", .minimum = 1});
        field(self.drawn_until, {.name = "drawn_until", .minimum = 0});
    }
    void validate() const;
};

}  // namespace toile::sketch
