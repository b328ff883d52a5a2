#include "morph_store.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <utility>

#include "toile/core/error.h"

namespace toile::gl {

std::shared_ptr<GpuMorphs> MorphStore::add(std::shared_ptr<const Morphs> morphs, Index vertex_count,
                                           UploadCounts& uploads) {
    // Two ranges fill a texel. They count in texels from the layer's start, and each term takes two.
    std::vector<std::array<std::int32_t, 2>> ranges(vertex_count + vertex_count % 2);
    const auto first_term = static_cast<std::int32_t>(ranges.size() / 2);
    for (const Morph& morph : *morphs) {
        TOILE_ASSERT(morph.vertices.empty() || morph.vertices.back() < vertex_count);
        for (const Index vertex : morph.vertices) {
            ranges[vertex][1] += 2;
        }
    }
    std::int32_t end = first_term;
    for (auto& range : ranges) {
        end += std::exchange(range, {end, end})[1];
    }

    auto layer = std::make_shared<GpuMorphs>();
    std::vector<Vec4> terms(end - first_term, Vec4::Zero());
    for (const Morph& morph : *morphs) {
        const auto number = static_cast<float>(layer->reaches.size());
        float& reach = layer->reaches.emplace_back(0);
        for (std::size_t i = 0; i < morph.vertices.size(); ++i) {
            const std::size_t term = (ranges[morph.vertices[i]][1] += 2) - 2 - first_term;
            terms[term] << morph.offsets[i], number;
            if (!morph.normal_offsets.empty()) {
                terms[term + 1].head<3>() = morph.normal_offsets[i];
            }
            reach = std::max(reach, morph.offsets[i].norm());
        }
    }

    layer->source = std::move(morphs);
    layer->size = end;
    if ((used_ + layer->size) * sizeof(Vec4) > buffer_->bytes()) {
        make_room(layer->size);
    }
    layer->start = std::exchange(used_, used_ + layer->size);
    uploads.vertex_bytes += buffer_->write(2 * layer->start, ranges) + buffer_->write(layer->start + first_term, terms);
    layers_.push_back(layer);
    return layer;
}

void MorphStore::make_room(std::size_t texels) {
    sweep();
    for (const auto& layer : layers_) {
        texels += layer.lock()->size;
    }
    check_buffer_texels(texels, "the morphs");
    auto larger = std::make_unique<Buffer>();
    larger->store(nullptr, std::min(texels + texels / 2, most_buffer_texels()) * sizeof(Vec4), GL_DYNAMIC_DRAW);
    glBindBuffer(GL_COPY_READ_BUFFER, *buffer_);
    used_ = 0;
    for (const auto& entry : layers_) {
        GpuMorphs& layer = *entry.lock();
        glCopyBufferSubData(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, layer.start * sizeof(Vec4), used_ * sizeof(Vec4),
                            layer.bytes());
        layer.start = std::exchange(used_, used_ + layer.size);
    }
    buffer_ = std::move(larger);
}

void MorphStore::sweep() {
    std::erase_if(layers_, [](const auto& layer) { return layer.expired(); });
    if (layers_.empty() && std::exchange(used_, 0) > 0) {
        buffer_->store(nullptr, 0);
    }
}

void MorphStore::bind(int ranges_unit, int terms_unit) const {
    ranges_.bind(ranges_unit, *buffer_);
    terms_.bind(terms_unit, *buffer_);
}

}  // namespace toile::gl
