#include "batches.h"

#include <algorithm>

// Highway compiles this file once for each instruction set. Those that are left out would add nothing to eight lanes,
// or cannot keep vectors in arrays.
#define HWY_DISABLED_TARGETS (HWY_SSSE3 | HWY_AVX3 | HWY_AVX3_DL | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128)
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "deform/batches.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace toile::batches::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using Tag = hn::CappedTag<float, batch_size>;
using Floats = hn::Vec<Tag>;
constexpr Tag tag;

struct Triple {
    Floats x;
    Floats y;
    Floats z;
};

/// By columns.
struct Matrix {
    Triple x;
    Triple y;
    Triple z;
    Triple shift;
};

struct Quaternion {
    Triple vector;
    Floats scalar;
};

struct DualQuaternion {
    Quaternion real;
    Quaternion dual;
};

HWY_INLINE Triple zeros() {
    return {hn::Zero(tag), hn::Zero(tag), hn::Zero(tag)};
}

HWY_INLINE Triple spread(const float* xyz) {
    return {hn::Set(tag, xyz[0]), hn::Set(tag, xyz[1]), hn::Set(tag, xyz[2])};
}

HWY_INLINE Triple scaled(const Triple& a, Floats by) {
    return {hn::Mul(a.x, by), hn::Mul(a.y, by), hn::Mul(a.z, by)};
}

/// a × by + sum
HWY_INLINE Triple added(const Triple& a, Floats by, const Triple& sum) {
    return {hn::MulAdd(a.x, by, sum.x), hn::MulAdd(a.y, by, sum.y), hn::MulAdd(a.z, by, sum.z)};
}

HWY_INLINE Floats dot(const Triple& a, const Triple& b) {
    return hn::MulAdd(a.x, b.x, hn::MulAdd(a.y, b.y, hn::Mul(a.z, b.z)));
}

HWY_INLINE Triple cross(const Triple& a, const Triple& b) {
    return {hn::MulSub(a.y, b.z, hn::Mul(a.z, b.y)), hn::MulSub(a.z, b.x, hn::Mul(a.x, b.z)),
            hn::MulSub(a.x, b.y, hn::Mul(a.y, b.x))};
}

HWY_INLINE Triple turned(const Matrix& m, const Triple& v, const Triple& shift) {
    return added(m.x, v.x, added(m.y, v.y, added(m.z, v.z, shift)));
}

HWY_INLINE Triple mixed(const Triple& a, const Triple& b, Floats share) {
    return added(b, share, scaled(a, hn::Sub(hn::Set(tag, 1), share)));
}

/// The lanes from `lane` on of one batch: all of them, unless the processor's vectors are narrower.
struct Place {
    std::size_t batch;
    std::size_t lane;
};

HWY_INLINE Matrix linear_blend(const Holds& holds, Place at, const std::vector<Columns>& matrices) {
    Matrix sum{zeros(), zeros(), zeros(), zeros()};
    for (std::uint32_t hold = holds.starts[at.batch]; hold < holds.starts[at.batch + 1]; ++hold) {
        const Floats weight = hn::Load(tag, &holds.weights[hold].of[at.lane]);
        const float* m = matrices[holds.joints[hold]].data();
        sum = {added(spread(m), weight, sum.x), added(spread(m + 3), weight, sum.y),
               added(spread(m + 6), weight, sum.z), added(spread(m + 9), weight, sum.shift)};
    }
    return sum;
}

/// The rigid motion that a dual quaternion of any length stands for.
HWY_INLINE Matrix rigid_motion(const Quaternion& real, const Quaternion& dual) {
    const Floats w = real.scalar;
    const Triple& v = real.vector;
    const Floats squared = hn::Max(hn::MulAdd(w, w, dot(v, v)), hn::Set(tag, 1e-30F));
    const Floats scale = hn::Div(hn::Set(tag, 2), squared);
    const Triple twice = scaled(v, scale);
    const Floats twice_w = hn::Mul(w, scale);
    const Floats diagonal = hn::MulSub(twice_w, w, hn::Set(tag, 1));
    const Triple spin = scaled(twice, w);
    return {added(twice, v.x, {diagonal, spin.z, hn::Neg(spin.y)}),
            added(twice, v.y, {hn::Neg(spin.z), diagonal, spin.x}),
            added(twice, v.z, {spin.y, hn::Neg(spin.x), diagonal}),
            added(dual.vector, twice_w, added(twice, hn::Neg(dual.scalar), cross(twice, dual.vector)))};
}

HWY_INLINE DualQuaternion added(const float* q, Floats weight, const DualQuaternion& sum) {
    return {{added(spread(q), weight, sum.real.vector), hn::MulAdd(hn::Set(tag, q[3]), weight, sum.real.scalar)},
            {added(spread(q + 4), weight, sum.dual.vector), hn::MulAdd(hn::Set(tag, q[7]), weight, sum.dual.scalar)}};
}

HWY_INLINE DualQuaternion dual_blend(const Holds& holds, Place at, const Palette& palette) {
    const float* quaternions = palette.quaternions.data();
    DualQuaternion sum{{zeros(), hn::Zero(tag)}, {zeros(), hn::Zero(tag)}};
    if (palette.aligned) {
        for (std::uint32_t hold = holds.starts[at.batch]; hold < holds.starts[at.batch + 1]; ++hold) {
            sum = added(quaternions + 8 * std::size_t{holds.joints[hold]},
                        hn::Load(tag, &holds.weights[hold].of[at.lane]), sum);
        }
        return sum;
    }
    const hn::RebindToSigned<Tag> whole;
    const auto first = hn::Load(whole, &holds.heaviest[at.batch].of[at.lane]);
    Quaternion heaviest{zeros(), hn::Zero(tag)};
    for (std::uint32_t hold = holds.starts[at.batch]; hold < holds.starts[at.batch + 1]; ++hold) {
        const float* q = quaternions + 8 * std::size_t{holds.joints[hold]};
        const Floats chosen =
            hn::IfThenElseZero(hn::RebindMask(tag, hn::Eq(first, hn::Set(whole, holds.joints[hold]))), hn::Set(tag, 1));
        heaviest = {added(spread(q), chosen, heaviest.vector), hn::MulAdd(hn::Set(tag, q[3]), chosen, heaviest.scalar)};
    }
    for (std::uint32_t hold = holds.starts[at.batch]; hold < holds.starts[at.batch + 1]; ++hold) {
        const float* q = quaternions + 8 * std::size_t{holds.joints[hold]};
        const Floats alike = hn::MulAdd(hn::Set(tag, q[3]), heaviest.scalar, dot(spread(q), heaviest.vector));
        const Floats plain = hn::Load(tag, &holds.weights[hold].of[at.lane]);
        sum = added(q, hn::IfThenElse(hn::Lt(alike, hn::Zero(tag)), hn::Neg(plain), plain), sum);
    }
    return sum;
}

HWY_INLINE Matrix dual_matrix(const DualQuaternion& blend, const Holds& holds, Place at, const Palette& palette) {
    Matrix m = rigid_motion(blend.real, blend.dual);
    if (!palette.stretches.empty()) {
        const Matrix s = linear_blend(holds, at, palette.stretches);
        m = {turned(m, s.x, zeros()), turned(m, s.y, zeros()), turned(m, s.z, zeros()), turned(m, s.shift, m.shift)};
    }
    if (!holds.dual_mask.empty()) {
        const Matrix l = linear_blend(holds, at, palette.matrices);
        const Floats mask = hn::Load(tag, &holds.dual_mask[at.batch].of[at.lane]);
        m = {mixed(l.x, m.x, mask), mixed(l.y, m.y, mask), mixed(l.z, m.z, mask), mixed(l.shift, m.shift, mask)};
    }
    return m;
}

HWY_INLINE Triple loaded(const std::array<Lanes<>, 3>& xyz, std::size_t lane) {
    return {hn::Load(tag, &xyz[0].of[lane]), hn::Load(tag, &xyz[1].of[lane]), hn::Load(tag, &xyz[2].of[lane])};
}

/// Of any length; it points inwards where `sign` is negative.
struct RawNormal {
    Triple direction;
    Floats sign;
};

HWY_INLINE RawNormal moved(const Matrix& m, const Vertices& vertices, std::size_t lane, float* positions) {
    const Triple position = turned(m, loaded(vertices.position, lane), m.shift);
    hn::StoreInterleaved3(position.x, position.y, position.z, tag, positions);

    // The cofactors keep normals square to the surface under uneven or negative scale.
    const Triple bound = loaded(vertices.normal, lane);
    const Triple across = cross(m.y, m.z);
    return {added(across, bound.x, cross(added(m.z, bound.y, scaled(m.y, hn::Neg(bound.z))), m.x)), dot(m.x, across)};
}

HWY_INLINE void store_normal(const RawNormal& raw, float* normals) {
    const Floats length = hn::Sqrt(hn::Max(dot(raw.direction, raw.direction), hn::Set(tag, 1e-37F)));
    const Triple unit = scaled(raw.direction, hn::Div(hn::CopySignToAbs(hn::Set(tag, 1), raw.sign), length));
    hn::StoreInterleaved3(unit.x, unit.y, unit.z, tag, normals);
}

/// Each step goes over a short run of vectors before the next starts. In one loop the steps would make a chain too long
/// for the processor to start on the next vector while it waits for this one.
void skin_batches(std::span<const Vertices> vertices, const Holds& holds, const Palette& palette, float* positions,
                  float* normals) {
    constexpr std::size_t run = 16;
    constexpr std::size_t width = hn::MaxLanes(tag);
    const auto place = [](std::size_t vertex) { return Place{vertex / batch_size, vertex % batch_size}; };
    const std::size_t count = vertices.size() * batch_size;
    std::array<DualQuaternion, run> blends{};
    std::array<RawNormal, run> raw{};
    for (std::size_t first = 0; first < count; first += run * width) {
        const std::size_t steps = std::min(run, (count - first) / width);
        if (palette.quaternions.empty()) {
            for (std::size_t i = 0, v = first; i < steps; ++i, v += width) {
                const Matrix m = linear_blend(holds, place(v), palette.matrices);
                raw[i] = moved(m, vertices[place(v).batch], place(v).lane, positions + 3 * v);
            }
        } else {
            for (std::size_t i = 0, v = first; i < steps; ++i, v += width) {
                blends[i] = dual_blend(holds, place(v), palette);
            }
            for (std::size_t i = 0, v = first; i < steps; ++i, v += width) {
                const Matrix m = dual_matrix(blends[i], holds, place(v), palette);
                raw[i] = moved(m, vertices[place(v).batch], place(v).lane, positions + 3 * v);
            }
        }
        for (std::size_t i = 0, v = first; i < steps; ++i, v += width) {
            store_normal(raw[i], normals + 3 * v);
        }
    }
}

}  // namespace toile::batches::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace toile::batches {

HWY_EXPORT(skin_batches);

void skin(std::span<const Vertices> vertices, const Holds& holds, const Palette& palette, float* positions,
          float* normals) {
    HWY_DYNAMIC_DISPATCH(skin_batches)(vertices, holds, palette, positions, normals);
}

}  // namespace toile::batches
#endif
