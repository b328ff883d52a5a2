#include "sketch/growing_stroke.h"

namespace toile::gl {
namespace {

bool same_vertex(const sketch::StripVertex& a, const sketch::StripVertex& b) {
    return a.position == b.position && a.outward == b.outward && a.uv == b.uv && a.opacity == b.opacity;
}

/// Around the triangles from `first_triangle` on, and those that have a vertex from `first_vertex` on.
Box box_from(const sketch::Strips& strips, std::size_t first_vertex, std::size_t first_triangle) {
    Box box;
    for (std::size_t index = 0; index < strips.triangles.size(); ++index) {
        const Triangle& triangle = strips.triangles[index];
        if (index >= first_triangle || std::ranges::max(triangle) >= first_vertex) {
            for (const Index corner : triangle) {
                box.extend(strips.vertices[corner].position);
            }
        }
    }
    return box;
}

}  // namespace

Box GrowingStroke::update(const sketch::WetStroke& stroke, UploadCounts& uploads) {
    const sketch::StrokeView view = stroke.stroke();
    const sketch::Strips& strips = stroke.strips();
    std::size_t first_vertex =
        std::ranges::mismatch(strips.vertices, shown_.vertices, same_vertex).in1 - strips.vertices.begin();
    const std::size_t first_triangle =
        std::ranges::mismatch(strips.triangles, shown_.triangles).in1 - strips.triangles.begin();
    if (!strokes_ || strokes_->source().heads[0].style != view.head.style) {
        sent_.start(0);
        strokes_ = std::make_shared<GpuStrokes>(std::make_shared<sketch::Chunk>(sketch::Chunk{.heads = {view.head}}),
                                                sent_, nullptr, uploads);
        first_vertex = 0;
    }
    const Box changed =
        box_from(strips, first_vertex, first_triangle).merged(box_from(shown_, first_vertex, first_triangle));

    packed_.start(0);
    packed_.add(view, strips, strips.strips.empty() ? sketch::Strip() : strips.strips.back(),
                stroke.support().facets.get(), false);
    // It is drawn whole, as it is seen from here.
    packed_.records[0].fades = false;
    strokes_->grow(packed_, sent_, uploads);
    std::swap(packed_, sent_);
    shown_.vertices = strips.vertices;
    shown_.triangles = strips.triangles;
    return changed;
}

}  // namespace toile::gl
