#pragma once

#include <map>
#include <string>
#include <vector>

#include "toile/core/field_info.h"

namespace toile {

/// A property's value as plain numbers, one for each component. NaN leaves a component as it is.
/// A rotation is three angles (`euler_angles`), or the four parts of a quaternion: x, y, z, w.
using Numbers = std::vector<double>;

/// By the properties' paths. An item of a list is called by its name, or by its index if it has none.
using PropertyValues = std::map<std::string, Numbers, std::less<>>;

/// A `flag` is on from 0.5, and a `whole` number is rounded. Keys on either are stepped.
enum class Numeric { real, whole, flag, rotation };

/// A property that takes keys, and its value.
struct Keyable {
    std::string path;
    FieldInfo info;
    Numeric numeric = Numeric::real;
    Numbers numbers;
};

}  // namespace toile
