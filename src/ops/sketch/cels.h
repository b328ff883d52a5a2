#pragma once

#include "sketch/canvases.h"

namespace toile {

inline constexpr FieldInfo layer_index_parameter{.name = "layer",
                                                 .help = "Counted from 0, the lowest; the uppermost if left out"};
inline constexpr FieldInfo cel_index_parameter{
    .name = "cel", .help = "Which of the layer's drawings, from 0; if left out, the one that shows at `time`"};

inline constexpr FieldInfo new_cel_parameter{
    .name = "new_cel", .help = "In a layer of frames: whether a drawing is added first, unless one comes on at `time`"};

/// The drawing that an operation works in.
struct CelChoice {
    std::optional<std::uint32_t> layer;
    std::optional<std::uint32_t> cel;
    std::optional<double> time;

    static void fields(auto& self, auto&& field) {
        field(self.layer, layer_index_parameter);
        field(self.cel, cel_index_parameter);
        field(self.time, seen_time_parameter);
    }
};

/// Throws Error if there is no such layer. Nothing gives the uppermost.
[[nodiscard]] std::size_t layer_for(const sketch::Drawing& drawing, std::optional<std::uint32_t> layer);

/// `cel` if it is given, or else the one that shows at a frame: nothing in a gap between frames.
/// Throws Error if there is no such cel, and if a layer of views has several to choose from.
[[nodiscard]] std::optional<std::size_t> cel_for(const sketch::Layer& layer, std::optional<std::uint32_t> cel,
                                                 int frame);

void check_unlocked(const sketch::Layer& layer);
/// Throws Error if the layer is locked or hidden.
void check_editable(const sketch::Layer& layer);

/// Puts a cel among the others: by its frame, or last among views. An empty cel in its place gives way, and any other
/// is an Error. Returns its index.
std::size_t insert_cel(sketch::Layer& layer, sketch::Cel cel);

/// A number that no stroke or group of the drawing has had.
[[nodiscard]] sketch::StrokeId take_id(sketch::Drawing& drawing);

/// Gives strokes that come into a drawing new ids, and their groups new numbers.
void renumber(std::span<sketch::Stroke> strokes, sketch::Drawing& drawing);

/// Puts strokes under all of a list's.
void put_beneath(std::span<const sketch::Stroke> strokes, sketch::StrokeList& list);

/// When the next stroke may start, on the clock of `Head::started`.
[[nodiscard]] double end_of(const sketch::StrokeView& stroke);

/// When the newest stroke of any canvas ended, on the clock of `Head::started`.
[[nodiscard]] double drawing_clock(const Scene& scene);

/// When a replay shows a stroke: after all else that the scene holds, or when it did before it was moved.
enum class Start { now, as_before };

/// A copy of a canvas with one cel open for new strokes. The scene changes only at `store`.
class OpenCel {
public:
    /// Throws Error if the layer is locked or hidden. In a gap between frames a cel is made, and with `new_cel` also
    /// where an earlier frame's is being held.
    OpenCel(const Scene& scene, const Object& canvas, const CelChoice& choice, bool new_cel = false);

    [[nodiscard]] CanvasPart& part() { return *part_; }
    [[nodiscard]] const sketch::Layer& layer() const { return part_->drawing.layers[layer_]; }
    [[nodiscard]] sketch::StrokeList& strokes() { return part_->drawing.layers[layer_].cels[cel_].strokes; }

    /// Gives strokes new ids, groups and starts, and takes their widths as those to be seen at the chosen time.
    /// Throws Error at one that cannot lie on this canvas.
    void admit(std::span<sketch::Stroke> added, Start start = Start::now);
    /// Admits them and puts them on top. Returns their ids, for a report.
    Value::List append(std::vector<sketch::Stroke> added, Start start = Start::now);

    /// Hands the copy over, so nothing else may be called afterwards.
    void store(Scene& scene);

private:
    ObjectId canvas_;
    std::shared_ptr<CanvasPart> part_;
    std::size_t layer_;
    std::size_t cel_ = 0;
    double clock_;
    std::shared_ptr<const sketch::Shown> on_host_;  ///< null for a canvas that lies on none
};

}  // namespace toile
