#include "toile/motion/curve.h"

#include <algorithm>
#include <cmath>
#include <concepts>
#include <functional>
#include <span>

#include "toile/core/error.h"

namespace toile {
namespace {

template <class T>
std::span<const float> numbers_of(const std::vector<T>& items) {
    return {reinterpret_cast<const float*>(items.data()), items.size() * sizeof(T) / sizeof(float)};
}

template <class T>
T hermite(const T& from, const T& slope_out, const T& slope_in, const T& to, float share, float seconds) {
    const float rest = 1 - share;
    return from + share * share * (3 - 2 * share) * (to - from) +
           seconds * share * rest * (rest * slope_out - share * slope_in);
}

}  // namespace

template <class T>
T Curve<T>::at(double time) const {
    const auto next =
        static_cast<std::size_t>(std::ranges::upper_bound(times, static_cast<float>(time)) - times.begin());
    if (next == 0 || next == times.size() || interpolation == Interpolation::step) {
        return values[next == 0 ? 0 : next - 1];
    }
    const std::size_t key = next - 1;
    const float seconds = times[next] - times[key];
    const float share = std::clamp(static_cast<float>((time - times[key]) / seconds), 0.0F, 1.0F);
    const bool linear = interpolation == Interpolation::linear;
    if constexpr (std::same_as<T, Quat>) {
        const Vec4 from = values[key].coeffs();
        const Vec4 to = values[next].coeffs();
        const Quat turned(
            linear ? Vec4((1 - share) * from + std::copysign(share, from.dot(to)) * to)
                   : hermite<Vec4>(from, slopes_out[key].coeffs(), slopes_in[next].coeffs(), to, share, seconds));
        // A spline from a quaternion to its negative passes through zero.
        return std::isnormal(turned.squaredNorm()) ? turned.normalized() : values[key];
    } else {
        return linear ? T(values[key] + share * (values[next] - values[key]))
                      : hermite(values[key], slopes_out[key], slopes_in[next], values[next], share, seconds);
    }
}

template <class T>
bool Curve<T>::operator==(const Curve& other) const {
    const auto same = [](const auto& a, const auto& b) { return std::ranges::equal(numbers_of(a), numbers_of(b)); };
    return interpolation == other.interpolation && times == other.times && same(values, other.values) &&
           same(slopes_in, other.slopes_in) && same(slopes_out, other.slopes_out);
}

template <class T>
void Curve<T>::validate() const {
    const std::size_t slopes = interpolation == Interpolation::cubic ? times.size() : 0;
    if (times.empty() || values.size() != times.size() || slopes_in.size() != slopes || slopes_out.size() != slopes) {
        throw Error("a curve needs a value at each of its times, and two slopes if it is cubic");
    }
    for (const auto numbers : {numbers_of(times), numbers_of(values), numbers_of(slopes_in), numbers_of(slopes_out)}) {
        if (!std::ranges::all_of(numbers, [](float number) { return std::isfinite(number); })) {
            throw Error("a curve holds a number that is not finite");
        }
    }
    if (std::ranges::adjacent_find(times, std::greater_equal()) != times.end()) {
        throw Error("the times of a curve must rise");
    }
    if constexpr (std::same_as<T, Quat>) {
        if (std::ranges::any_of(values, [](const Quat& value) { return std::abs(value.squaredNorm() - 1) > 1e-3F; })) {
            throw Error("a rotation must be a quaternion of length 1");
        }
    }
}

template struct Curve<float>;
template struct Curve<Vec3>;
template struct Curve<Quat>;

}  // namespace toile
