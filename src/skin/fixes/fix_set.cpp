#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <map>
#include <mutex>
#include <numeric>

#include "fixes/pose_space.h"
#include "toile/core/fields.h"

namespace toile {
namespace {

/// Vectors as whole multiples of a power of two, so that packing what was unpacked changes nothing.
struct PackedVectors {
    int exponent = 0;
    std::vector<std::int16_t> counts;  ///< all the Xs, then the Ys and the Zs, which deflate better apart

    static PackedVectors of(std::span<const Vec3> vectors) {
        float largest = 0;
        for (const Vec3& vector : vectors) {
            if (!vector.allFinite() || vector.cwiseAbs().maxCoeff() > 1e12F) {
                throw Error("an offset of a pose fix is not a number, or is out of all proportion");
            }
            largest = std::max(largest, vector.cwiseAbs().maxCoeff());
        }
        PackedVectors packed{.exponent = std::ilogb(std::max(largest, 1e-12F) * 1.001F) - 14};
        const float per_step = std::ldexp(1.0F, -packed.exponent);
        int bits = 0;
        for (int axis = 0; axis < 3; ++axis) {
            for (const Vec3& vector : vectors) {
                bits |= packed.counts.emplace_back(static_cast<std::int16_t>(std::lround(vector[axis] * per_step)));
            }
        }
        for (; bits != 0 && bits % 2 == 0; bits /= 2, ++packed.exponent) {
            for (std::int16_t& count : packed.counts) {
                count /= 2;
            }
        }
        return packed;
    }

    [[nodiscard]] std::vector<Vec3> unpacked() const {
        const std::size_t size = counts.size() / 3;
        const float step = std::ldexp(1.0F, exponent);
        std::vector<Vec3> vectors(size);
        for (std::size_t i = 0; i < size; ++i) {
            vectors[i] = step * Vec3(counts[i], counts[size + i], counts[2 * size + i]);
        }
        return vectors;
    }

    static void fields(auto& self, auto&& field) {
        field(self.exponent, {.name = "exponent", .minimum = -60, .maximum = 45});
        field(self.counts, {.name = "counts"});
    }
};

struct PackedShape {
    std::string name;
    std::vector<Index> gaps;  ///< from each vertex's number to the next's
    PackedVectors offsets;
    PackedVectors normal_offsets;

    static void fields(auto& self, auto&& field) {
        field(self.name, {.name = "name"});
        field(self.gaps, {.name = "gaps"});
        field(self.offsets, {.name = "offsets"});
        field(self.normal_offsets, {.name = "normal_offsets"});
    }
};

struct PackedSet {
    std::vector<Quat> turns;
    std::vector<PackedShape> shapes;

    static void fields(auto& self, auto&& field) {
        field(self.turns, {.name = "turns"});
        field(self.shapes, {.name = "shapes"});
    }
    void validate() const {
        if (shapes.size() > max_region_fixes) {
            throw Error(fmt::format("a region holds at most {} pose fixes", max_region_fixes));
        }
        if (shapes.empty() ? !turns.empty() : turns.empty() || turns.size() % shapes.size() != 0) {
            throw Error("the pose fixes do not match their poses");
        }
        if (!std::ranges::all_of(turns, [](const Quat& turned) { return std::abs(turned.norm() - 1) < 1e-3F; })) {
            throw Error("the pose of a fix is not made of quaternions of length 1");
        }
    }
};

std::shared_ptr<const FixSet::Contents> unpack(const Blob& bytes) {
    auto packed = from_value<PackedSet>(parse_bundle(bytes));
    FixSet::Contents contents{.packed = bytes};
    Morphs shapes;
    for (PackedShape& from : packed.shapes) {
        Morph& shape = shapes.emplace_back(
            Morph{from.name, std::move(from.gaps), from.offsets.unpacked(), from.normal_offsets.unpacked()});
        std::partial_sum(shape.vertices.begin(), shape.vertices.end(), shape.vertices.begin());
        shape.validate();
        if (!shape.vertices.empty()) {
            contents.vertex_count = std::max(contents.vertex_count, std::size_t{shape.vertices.back()} + 1);
        }
    }
    contents.space = std::make_unique<const PoseSpace>(std::move(packed.turns), shapes.size());
    contents.shapes = std::make_shared<const Morphs>(std::move(shapes));
    return std::make_shared<const FixSet::Contents>(std::move(contents));
}

}  // namespace

FixSet::FixSet(std::span<const Quat> turns, const Morphs& shapes) {
    PackedSet set{{turns.begin(), turns.end()}};
    for (const Morph& shape : shapes) {
        PackedShape& packed = set.shapes.emplace_back(PackedShape{
            shape.name, shape.vertices, PackedVectors::of(shape.offsets), PackedVectors::of(shape.normal_offsets)});
        std::adjacent_difference(shape.vertices.begin(), shape.vertices.end(), packed.gaps.begin());
    }
    packed_ = Blob::of(to_bundle(to_value(set)));
    validate();
}

const std::vector<Quat>& FixSet::turns() const {
    TOILE_ASSERT(contents_);
    return contents_->space->turns();
}

const std::shared_ptr<const Morphs>& FixSet::shapes() const {
    TOILE_ASSERT(contents_);
    return contents_->shapes;
}

std::size_t FixSet::vertex_count() const {
    return contents_ ? contents_->vertex_count : 0;
}

void FixSet::validate() {
    static std::mutex mutex;
    static std::map<std::uint64_t, std::weak_ptr<const Contents>> known;
    const std::uint64_t hash = hash_of(packed_.bytes);
    const std::scoped_lock lock(mutex);
    std::erase_if(known, [](const auto& entry) { return entry.second.expired(); });
    contents_ = known[hash].lock();
    if (!contents_ || contents_->packed.view() != packed_.view()) {
        known[hash] = contents_ = unpack(packed_);
    }
    packed_ = contents_->packed;
}

}  // namespace toile
