#include "asset_output/curves.h"

#include "toile/scene/animation.h"

namespace toile {
namespace {

bool is_same(float a, float b) {
    return std::abs(a - b) < 1e-7F;
}

bool is_same(const Vec3& a, const Vec3& b) {
    return (a - b).norm() <= 3e-7F * std::max(a.norm(), 1.0F);
}

bool is_same(const Quat& a, const Quat& b) {
    return std::min((a.coeffs() - b.coeffs()).norm(), (a.coeffs() + b.coeffs()).norm()) < 3e-7F;
}

template <class T>
std::shared_ptr<const Curve<T>> unless_resting(Curve<T> curve, const T& rest) {
    const bool rests = std::ranges::all_of(curve.values, [&](const T& value) { return is_same(value, rest); });
    return rests ? nullptr : std::make_shared<const Curve<T>>(std::move(curve));
}

/// Straight lines from each key to the next. A spline would keep more curves as they are, but Blender drops its slopes.
std::optional<Curve<Vec3>> lines_through(const Keys& keys, const std::string& path, const Vec3& stored) {
    const auto found = keys.find(path);
    if (found == keys.end() || found->second->channels.size() != 3) {
        return std::nullopt;
    }
    Curve<Vec3> curve;
    for (const double time : key_times({*found})) {
        if (time < 0 || (!curve.times.empty() && static_cast<float>(time) <= curve.times.back())) {
            return std::nullopt;
        }
        curve.times.push_back(static_cast<float>(time));
        Vec3& value = curve.values.emplace_back();
        for (int axis = 0; axis < 3; ++axis) {
            const Channel& channel = found->second->channels[axis];
            value[axis] = channel.keys.empty() ? stored[axis] : static_cast<float>(channel.at(time));
        }
    }
    return curve.times.empty() ? std::nullopt : std::optional(std::move(curve));
}

}  // namespace

template <class T>
void add_sample(Curve<T>& curve, float time, const T& value) {
    const std::size_t count = curve.values.size();
    if (count > 1 && is_same(value, curve.values[count - 1]) && is_same(value, curve.values[count - 2])) {
        curve.times.back() = time;
        return;
    }
    curve.times.push_back(time);
    curve.values.push_back(value);
}

template void add_sample(Curve<float>&, float, const float&);
template void add_sample(Curve<Vec3>&, float, const Vec3&);
template void add_sample(Curve<Quat>&, float, const Quat&);

void TransformCurves::add(float time, const Transform& transform) {
    add_sample(translation_, time, transform.translation);
    add_sample(rotation_, time, transform.rotation);
    add_sample(scale_, time, transform.scale);
}

void TransformCurves::prefer_keys(const Object& object) {
    const auto prefer = [&](const std::string& path, const Vec3& stored, Curve<Vec3>& sampled) {
        std::optional<Curve<Vec3>> keyed = lines_through(animation_of(object).keys, path, stored);
        // Players would run on to a key that lies past the scene's end.
        if (!keyed || sampled.times.size() <= 2 || keyed->times.back() > sampled.times.back() + 1e-3F) {
            return;
        }
        for (std::size_t k = 0; k < sampled.times.size(); ++k) {
            // Between two equal samples, all were.
            const bool holds = k > 0 && is_same(sampled.values[k], sampled.values[k - 1]);
            for (const float time : {sampled.times[k], (sampled.times[holds ? k - 1 : k] + sampled.times[k]) / 2}) {
                if ((keyed->at(time) - sampled.values[k]).norm() > 2e-5F * std::max(sampled.values[k].norm(), 1.0F)) {
                    return;
                }
            }
        }
        sampled = std::move(*keyed);
    };
    prefer("transform.translation", object.transform.translation, translation_);
    prefer("transform.scale", object.transform.scale, scale_);
}

Track TransformCurves::track(const Transform& rest) && {
    return {.rotation_curve = unless_resting(std::move(rotation_), rest.rotation),
            .translation_curve = unless_resting(std::move(translation_), rest.translation),
            .scale_curve = unless_resting(std::move(scale_), rest.scale)};
}

}  // namespace toile
