#include "toile/sketch/drawing.h"

#include <fmt/format.h>

#include "toile/core/error.h"

namespace toile::sketch {
namespace {

bool is_full(const Chunk& chunk) {
    return chunk.size() >= Chunk::max_strokes || chunk.points.size() >= Chunk::full_at_points;
}

/// Fills chunks with strokes, one after another.
class ChunkFiller {
public:
    ChunkFiller(std::vector<std::shared_ptr<const Chunk>>& chunks, Chunk start)
        : chunks_(chunks), open_(std::move(start)) {}

    void add(const StrokeView& stroke) {
        if (is_full(open_)) {
            close();
        }
        open_.heads.push_back(stroke.head);
        open_.points.insert(open_.points.end(), stroke.points.begin(), stroke.points.end());
        open_.ends.push_back(static_cast<Index>(open_.points.size()));
    }

    void close() {
        if (open_.size() > 0) {
            open_.points.shrink_to_fit();
            chunks_.push_back(std::make_shared<const Chunk>(std::exchange(open_, {})));
        }
    }

private:
    std::vector<std::shared_ptr<const Chunk>>& chunks_;
    Chunk open_;
};

template <class T>
bool begins_with(const std::vector<T>& all, const std::vector<T>& start) {
    return start.size() <= all.size() && std::equal(start.begin(), start.end(), all.begin());
}

}  // namespace

bool Chunk::extends(const Chunk& earlier) const {
    return begins_with(heads, earlier.heads) && begins_with(ends, earlier.ends) && begins_with(points, earlier.points);
}

void Chunk::validate() const {
    if (ends.empty() || ends.size() != heads.size() || !std::ranges::is_sorted(ends) || ends.back() != points.size()) {
        throw Error("the strokes do not match their points");
    }
    if (size() > max_strokes) {
        throw Error(fmt::format("a chunk holds {} strokes, and the most is {}", size(), max_strokes));
    }
    for (std::size_t index = 0; index < size(); ++index) {
        sketch::validate((*this)[index]);
    }
}

std::size_t StrokeList::size() const {
    std::size_t count = 0;
    for (const auto& chunk : chunks) {
        count += chunk->size();
    }
    return count;
}

std::optional<StrokeView> StrokeList::find(StrokeId id) const {
    for (const auto& chunk : chunks) {
        if (const auto found = std::ranges::find(chunk->heads, id, &Head::id); found != chunk->heads.end()) {
            return (*chunk)[found - chunk->heads.begin()];
        }
    }
    return std::nullopt;
}

void StrokeList::append(std::span<const Stroke> strokes) {
    if (strokes.empty()) {
        return;
    }
    Chunk last;
    if (!chunks.empty() && !is_full(*chunks.back())) {
        last = *chunks.back();
        chunks.pop_back();
    }
    ChunkFiller filler(chunks, std::move(last));
    for (const Stroke& stroke : strokes) {
        filler.add(stroke.view());
    }
    filler.close();
}

void StrokeList::rewrite(const std::function<std::optional<std::vector<Stroke>>(const StrokeView&)>& change) {
    std::vector<std::shared_ptr<const Chunk>> rewritten;
    for (const auto& chunk : chunks) {
        std::vector<std::optional<std::vector<Stroke>>> changes;
        changes.reserve(chunk->size());
        for (std::size_t index = 0; index < chunk->size(); ++index) {
            changes.push_back(change((*chunk)[index]));
        }
        if (std::ranges::none_of(changes, [](const auto& changed) { return changed.has_value(); })) {
            rewritten.push_back(chunk);
            continue;
        }
        ChunkFiller filler(rewritten, {});
        for (std::size_t index = 0; index < chunk->size(); ++index) {
            if (!changes[index]) {
                filler.add((*chunk)[index]);
                continue;
            }
            for (const Stroke& stroke : *changes[index]) {
                filler.add(stroke.view());
            }
        }
        filler.close();
    }
    chunks = std::move(rewritten);
}

void StrokeList::validate() const {
    if (std::ranges::count(chunks, nullptr) > 0) {
        throw Error("some of the strokes are missing");
    }
}

void Layer::validate() const {
    if (cels.empty() || (kind == LayerKind::still && cels.size() > 1)) {
        throw Error(fmt::format("the layer '{}' cannot have {} drawings", name, cels.size()));
    }
    if (kind == LayerKind::frames &&
        std::ranges::adjacent_find(cels, std::greater_equal{}, &Cel::frame) != cels.end()) {
        throw Error(fmt::format("each drawing of the layer '{}' must come on after the one before it", name));
    }
    if (std::ranges::any_of(cels, [](const Cel& cel) { return cel.seen_from.isZero(); })) {
        throw Error(fmt::format("a drawing of the layer '{}' is seen from no direction", name));
    }
}

std::size_t Drawing::stroke_count() const {
    std::size_t count = 0;
    for (const Layer& layer : layers) {
        for (const Cel& cel : layer.cels) {
            count += cel.strokes.size();
        }
    }
    return count;
}

void Drawing::validate() const {
    if (layers.empty()) {
        throw Error("a canvas needs a layer");
    }
    if (std::ranges::count(textures, nullptr) > 0) {
        throw Error("a brush's texture is missing");
    }
}

}  // namespace toile::sketch
