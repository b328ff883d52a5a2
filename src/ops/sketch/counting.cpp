#include "sketch/counting.h"

#include <tbb/parallel_for.h>

#include <atomic>

#include "toile/sketch/strips.h"

namespace toile {

StripCount count_strips(const CanvasPart& canvas, const Progress& progress) {
    std::vector<std::shared_ptr<const sketch::Chunk>> chunks;
    for (const sketch::Layer& layer : canvas.drawing.layers) {
        for (const sketch::Cel& cel : layer.cels) {
            chunks.insert(chunks.end(), cel.strokes.chunks.begin(), cel.strokes.chunks.end());
        }
    }
    const auto facets = rest_facets(canvas);
    std::atomic<std::size_t> vertices = 0;
    std::atomic<std::size_t> triangles = 0;
    tbb::parallel_for(std::size_t{0}, chunks.size(), [&](std::size_t number) {
        const sketch::Chunk& chunk = *chunks[number];
        sketch::Strips strips;
        for (std::size_t index = 0; index < chunk.size(); ++index) {
            progress.check();
            strips.clear();
            add_strip(chunk[index], facets.get(), strips);
            vertices += strips.vertices.size();
            triangles += strips.triangles.size();
        }
    });
    return {vertices, triangles};
}

}  // namespace toile
