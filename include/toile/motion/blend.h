#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "toile/core/field_info.h"

namespace toile {

/// A way in which one action can differ, such as "tired": an adverb (Rose, Cohen and Bodenheimer 1998).
struct BlendAxis {
    std::string name;
    double value = 0;

    static void fields(auto& self, auto&& field) {
        field(self.name, {.name = "name", .required = true});
        field(self.value, {.name = "value", .help = "Where the blend is on it", .minimum = -1e6, .maximum = 1e6});
    }
};

struct Blend {
    std::vector<BlendAxis> axes;

    static void fields(auto& self, auto&& field) { field(self.axes, {.name = "axes"}); }
};

}  // namespace toile
