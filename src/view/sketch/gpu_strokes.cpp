#include "sketch/gpu_strokes.h"

#include <tbb/task_group.h>

#include <cstring>

namespace toile::gl {
namespace {

constexpr std::size_t most_in_full_detail = 20'000;  // strokes at once

/// The locations of stroke.vert's inputs.
enum Input : GLuint { at, flat_reach, bits, run, height, tilt };

void describe(Input input, const Buffer& buffer, int count, GLenum type, std::size_t stride, std::size_t start) {
    if (buffer.bytes() == 0) {
        glDisableVertexAttribArray(input);
        return;
    }
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    glEnableVertexAttribArray(input);
    const auto* offset = reinterpret_cast<const void*>(start);  // NOLINT(performance-no-int-to-ptr): as OpenGL has it
    if (type == GL_UNSIGNED_INT) {
        glVertexAttribIPointer(input, count, type, static_cast<GLsizei>(stride), offset);
    } else {
        glVertexAttribPointer(input, count, type, GL_TRUE, static_cast<GLsizei>(stride), offset);
    }
}

/// For an array that only some strokes need: if any does, the others have zeros.
template <class T>
std::size_t store_optional(Buffer& buffer, const Buffer* earlier, std::size_t kept, const std::vector<T>& items,
                           std::size_t added) {
    if (items.empty() && kept > 0 && earlier->bytes() > 0) {
        return buffer.store_after(earlier, kept * sizeof(T), std::vector<T>(added));
    }
    return items.empty() ? 0 : buffer.store_after(earlier, kept * sizeof(T), items);
}

template <class T>
std::size_t send_changes(Buffer& buffer, const std::vector<T>& items, const std::vector<T>& sent) {
    if (items.empty()) {
        return buffer.bytes() > 0 ? buffer.store(items) : 0;
    }
    auto first = std::ranges::mismatch(items, sent).in1;
    if (items.size() * sizeof(T) > buffer.bytes()) {
        buffer.store(nullptr, 4 * items.size() * sizeof(T), GL_DYNAMIC_DRAW);
        first = items.begin();
    }
    return buffer.write(first - items.begin(), std::vector<T>(first, items.end()));
}

/// Metres by which the edges in a box may be off unseen.
float unseen_error(const Sight& sight, const Box& box) {
    const Vec3 reach = box.sizes() / 2;
    return sight.reaches(box.center(), reach) ? edge_tolerance * sight.pixel_in(box.center(), reach) : INFINITY;
}

bool is_fine_enough(const GpuStrokes& strokes, const Sight& sight) {
    return strokes.roughness() == 0 || strokes.roughness() <= unseen_error(sight, strokes.bounds(true));
}

/// With room for the view to come half as near again.
float rough_error(const sketch::Chunk& chunk, std::span<const Sight* const> sights) {
    Box box;
    float widest = 0;
    for (const sketch::Point& point : chunk.points) {
        box.extend(point.spot.at);
        widest = std::max(widest, point.width);
    }
    float error = box.sizes().norm() / 100;
    const Vec3 margin = (widest + error) * Vec3(1, 1, 0);
    box = {box.min() - margin, box.max() + margin};
    for (const Sight* sight : sights) {
        error = std::min(error, unseen_error(*sight, box) / 1.5F);
    }
    return error;
}

}  // namespace

bool same_stroke(const sketch::StrokeView& a, const sketch::StrokeView& b) {
    return a.head.id == b.head.id && a.head.form == b.head.form && a.head.style == b.head.style &&
           a.points.size() == b.points.size() &&
           std::memcmp(std::as_bytes(a.points).data(), std::as_bytes(b.points).data(), a.points.size_bytes()) == 0;
}

GpuStrokes::GpuStrokes(std::shared_ptr<const sketch::Chunk> chunk, const PackedStrokes& packed,
                       const GpuStrokes* earlier, UploadCounts& uploads)
    : source_(std::move(chunk)) {
    const std::size_t kept = packed.first_stroke;
    std::size_t kept_vertices = 0;
    std::size_t kept_indices = 0;
    records_.reserve(kept + packed.records.size());
    if (kept > 0) {
        const std::span all = earlier->records();
        records_.assign(all.begin(), all.begin() + static_cast<std::ptrdiff_t>(kept));
        kept_vertices = kept < all.size() ? all[kept].first_vertex : earlier->vertices_.bytes() / sizeof(StrokeVertex);
        kept_indices = kept < all.size() ? all[kept].levels[0].first_index : earlier->indices_.bytes() / 2;
    }
    for (StrokeRecord record : packed.records) {
        record.first_vertex += kept_vertices;
        for (StrokeLevel& level : record.levels) {
            level.first_index += kept_indices;
        }
        records_.push_back(record);
    }

    const GpuStrokes& from = kept > 0 ? *earlier : *this;
    const std::size_t added = packed.vertices.size();
    uploads.stroke_bytes +=
        vertices_.store_after(&from.vertices_, kept_vertices * sizeof(StrokeVertex), packed.vertices);
    uploads.stroke_bytes += store_optional(runs_, &from.runs_, kept_vertices, packed.runs, added);
    uploads.stroke_bytes += store_optional(raised_, &from.raised_, kept_vertices, packed.raised, added);
    uploads.stroke_bytes += indices_.store_after(&from.indices_, 2 * kept_indices, packed.indices);
    uploads.stroke_bytes +=
        styles_.buffer.store_after(&from.styles_.buffer, kept * sizeof(packed.styles[0]), packed.styles);
    describe_all();
}

void GpuStrokes::grow(const PackedStrokes& packed, const PackedStrokes& sent, UploadCounts& uploads) {
    records_ = packed.records;
    uploads.stroke_bytes += send_changes(vertices_, packed.vertices, sent.vertices);
    uploads.stroke_bytes += send_changes(runs_, packed.runs, sent.runs);
    uploads.stroke_bytes += send_changes(raised_, packed.raised, sent.raised);
    uploads.stroke_bytes += send_changes(indices_, packed.indices, sent.indices);
    uploads.stroke_bytes += send_changes(styles_.buffer, packed.styles, sent.styles);
    describe_all();
}

void GpuStrokes::describe_all() {
    flat_bounds_ = raised_bounds_ = Box();
    multiplies_ = has_regions_ = false;
    roughness_ = 0;
    for (const StrokeRecord& record : records_) {
        if (record.levels[0].index_count > 0) {
            (record.flat ? flat_bounds_ : raised_bounds_).extend(record.box());
            roughness_ = std::max(roughness_, record.levels[0].error);
            has_regions_ = has_regions_ || record.is_region;
            multiplies_ = multiplies_ || record.multiplies;
        }
    }
    glBindVertexArray(array_);
    describe(at, vertices_, 2, GL_FLOAT, sizeof(StrokeVertex), 0);
    describe(flat_reach, vertices_, 2, GL_SHORT, sizeof(StrokeVertex), sizeof(Vec2));
    describe(bits, vertices_, 1, GL_UNSIGNED_INT, sizeof(StrokeVertex), sizeof(Vec2) + sizeof(StrokeVertex::reach));
    describe(run, runs_, 1, GL_FLOAT, sizeof(float), 0);
    describe(height, raised_, 1, GL_FLOAT, sizeof(RaisedVertex), 0);
    describe(tilt, raised_, 4, GL_SHORT, sizeof(RaisedVertex), sizeof(float));
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, indices_);
    glBindVertexArray(0);
}

void GpuStrokes::bind(int styles_unit) const {
    glBindVertexArray(array_);
    styles_.bind(styles_unit);
    for (const Input input : {run, height, tilt}) {
        glVertexAttrib4f(input, 0, 0, 0, 0);
    }
}

std::size_t GpuStrokes::bytes() const {
    return vertices_.bytes() + runs_.bytes() + raised_.bytes() + indices_.bytes() + styles_.buffer.bytes();
}

struct StrokeCache::Job {
    const Wanted* wanted = nullptr;
    std::vector<const Sight*> sights;  ///< of all the coats that have the chunk
    std::shared_ptr<const GpuStrokes> earlier;
    std::size_t kept = 0;  ///< how many strokes it has in common with `earlier`, from the first on
};

std::vector<std::shared_ptr<const GpuStrokes>> StrokeCache::get(std::span<const Wanted> wanted, UploadCounts& uploads) {
    std::vector<Job> jobs;
    std::map<Key, std::size_t> planned;
    for (const Wanted& one : wanted) {
        const Key key(one.chunk.get(), one.facets.get());
        const auto entry = entries_.find(key);
        if (entry == entries_.end() || !is_fine_enough(*entry->second.strokes, *one.sight)) {
            const auto [job, is_new] = planned.emplace(key, jobs.size());
            (is_new ? jobs.emplace_back(&one) : jobs[job->second]).sights.push_back(one.sight.get());
        }
    }
    std::size_t count = 0;
    for (Job& job : jobs) {
        find_earlier(job);
        count += job.wanted->chunk->size() - job.kept;
    }
    run(jobs, count > most_in_full_detail, uploads);

    ++clock_;
    std::vector<std::shared_ptr<const GpuStrokes>> found;
    found.reserve(wanted.size());
    for (const Wanted& one : wanted) {
        Entry& entry = entries_.at({one.chunk.get(), one.facets.get()});
        entry.used_at = clock_;
        found.push_back(entry.strokes);
    }
    return found;
}

void StrokeCache::find_earlier(Job& job) const {
    const sketch::Chunk& chunk = *job.wanted->chunk;
    for (const auto& [key, entry] : entries_) {
        const GpuStrokes& strokes = *entry.strokes;
        if (entry.strokes.use_count() == 1 || key.first == &chunk || key.second != job.wanted->facets.get()) {
            continue;
        }
        const sketch::Chunk& other = *key.first;
        std::size_t common = 0;
        while (common < std::min(chunk.size(), other.size()) && same_stroke(chunk[common], other[common])) {
            ++common;
        }
        if (common > job.kept &&
            std::ranges::all_of(job.sights, [&](const Sight* sight) { return is_fine_enough(strokes, *sight); })) {
            job.earlier = entry.strokes;
            job.kept = common;
        }
    }
}

/// In rounds, so that few triangles are ever held here: one round is made while the one before it is sent.
void StrokeCache::run(std::span<const Job> jobs, bool roughly, UploadCounts& uploads) {
    constexpr std::size_t round = 8;
    std::vector<PackedStrokes> packed(std::min(jobs.size(), 2 * round));
    for (std::size_t first = 0; first < jobs.size() + round && !jobs.empty(); first += round) {
        tbb::task_group making;
        for (std::size_t index = first; index < std::min(first + round, jobs.size()); ++index) {
            making.run([&, index] {
                const Job& job = jobs[index];
                pack_strokes(*job.wanted->chunk, job.kept, job.wanted->facets.get(),
                             roughly ? rough_error(*job.wanted->chunk, job.sights) : 0, packed[index % packed.size()]);
            });
        }
        for (std::size_t index = first - std::min(first, round); index < std::min(first, jobs.size()); ++index) {
            const auto& [chunk, facets, sight] = *jobs[index].wanted;
            entries_[{chunk.get(), facets.get()}] = {
                std::make_shared<GpuStrokes>(chunk, packed[index % packed.size()], jobs[index].earlier.get(), uploads),
                facets};
        }
        making.wait();
    }
}

std::size_t StrokeCache::sweep(std::size_t spare) {
    std::size_t held = 0;
    std::vector<decltype(entries_)::iterator> idle;
    for (auto entry = entries_.begin(); entry != entries_.end(); ++entry) {
        if (entry->second.strokes.use_count() > 1) {
            held += entry->second.strokes->bytes();
        } else {
            idle.push_back(entry);
        }
    }
    std::ranges::sort(idle, std::greater{}, [](const auto& entry) { return entry->second.used_at; });
    std::size_t spared = 0;
    for (const auto& entry : idle) {
        const GpuStrokes& strokes = *entry->second.strokes;
        if (strokes.is_orphan() || spared + strokes.bytes() >= spare) {
            entries_.erase(entry);
        } else {
            spared += strokes.bytes();
        }
    }
    return held + spared;
}

}  // namespace toile::gl
