#pragma once

#include "toile/motion/clip.h"
#include "toile/scene/scene.h"

namespace toile {

/// Adds a later key to a linear curve of floats, Vec3s or Quats. A value that holds keeps only its first and last.
template <class T>
void add_sample(Curve<T>& curve, float time, const T& value);

/// Samples of a transform, on their way into a Track.
class TransformCurves {
public:
    void add(float time, const Transform& transform);

    /// Takes straight lines between the keys of the object's translation and scale, where those agree with every
    /// sample: another program then shows the animator's own keys.
    void prefer_keys(const Object& object);

    /// With no curve for what stays as `rest` has it.
    [[nodiscard]] Track track(const Transform& rest) &&;

private:
    Curve<Vec3> translation_;
    Curve<Quat> rotation_;
    Curve<Vec3> scale_;
};

}  // namespace toile
