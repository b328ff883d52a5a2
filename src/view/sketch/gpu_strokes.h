#pragma once

#include "gl.h"
#include "sketch/lens.h"
#include "sketch/packed_strokes.h"

namespace toile::gl {

/// Strokes on the card.
class GpuStrokes {
public:
    /// The strokes of `earlier` that come before the packed ones are copied on the card.
    GpuStrokes(std::shared_ptr<const sketch::Chunk> chunk, const PackedStrokes& packed, const GpuStrokes* earlier,
               UploadCounts& uploads);

    /// For one stroke that grows: sends what differs from `sent`, which is what it holds.
    void grow(const PackedStrokes& packed, const PackedStrokes& sent, UploadCounts& uploads);

    /// Binds the vertex array, and the styles to a texture unit.
    void bind(int styles_unit) const;

    [[nodiscard]] const sketch::Chunk& source() const { return *source_; }
    /// Whether nothing but this keeps its chunk alive, so that no frame can have it again.
    [[nodiscard]] bool is_orphan() const { return source_.use_count() == 1; }
    [[nodiscard]] std::span<const StrokeRecord> records() const { return records_; }
    /// Around the strokes that are `flat`, or around the others.
    [[nodiscard]] const Box& bounds(bool flat) const { return flat ? flat_bounds_ : raised_bounds_; }
    /// Metres by which an edge may be off even at its finest level.
    [[nodiscard]] float roughness() const { return roughness_; }
    /// Whether any of them mixes with what is under it.
    [[nodiscard]] bool multiplies() const { return multiplies_; }
    [[nodiscard]] bool has_regions() const { return has_regions_; }
    [[nodiscard]] std::size_t bytes() const;

private:
    void describe_all();

    std::shared_ptr<const sketch::Chunk> source_;
    std::vector<StrokeRecord> records_;
    Box flat_bounds_;
    Box raised_bounds_;
    float roughness_ = 0;
    bool multiplies_ = false;
    bool has_regions_ = false;
    Buffer vertices_;
    Buffer runs_;
    Buffer raised_;
    Buffer indices_;
    TextureBuffer styles_{GL_RG32UI};
    VertexArray array_;
};

/// Keeps on the card the chunks of the last frame, and some that may come back, as other drawings of an animation and
/// the steps of undo do.
class StrokeCache {
public:
    /// A chunk, the facets on which its strips are cut, and how it is seen.
    struct Wanted {
        std::shared_ptr<const sketch::Chunk> chunk;
        std::shared_ptr<const sketch::Facets> facets;
        std::shared_ptr<const Sight> sight;
    };

    /// Makes and sends the triangles of the strokes that the card lacks. Where those are very many, as when a large
    /// drawing is opened, they get only the detail that shows, and are made again when more does.
    [[nodiscard]] std::vector<std::shared_ptr<const GpuStrokes>> get(std::span<const Wanted> wanted,
                                                                     UploadCounts& uploads);
    /// Frees what nobody holds, but for the latest `spare` bytes. Returns the bytes of the rest.
    std::size_t sweep(std::size_t spare);

private:
    using Key = std::pair<const sketch::Chunk*, const sketch::Facets*>;
    struct Entry {
        std::shared_ptr<const GpuStrokes> strokes;
        std::shared_ptr<const sketch::Facets> facets;
        std::size_t used_at = 0;
    };
    struct Job;

    void find_earlier(Job& job) const;
    void run(std::span<const Job> jobs, bool roughly, UploadCounts& uploads);

    std::map<Key, Entry> entries_;
    std::size_t clock_ = 0;
};

/// Whether two strokes are alike in all that shows.
[[nodiscard]] bool same_stroke(const sketch::StrokeView& a, const sketch::StrokeView& b);

}  // namespace toile::gl
