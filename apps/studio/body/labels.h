#pragma once

#include <QString>
#include <string_view>

#include "toile/body/measurements.h"

namespace toile::studio {

/// The few that most people know, and that say most about a body.
inline bool is_main(const MeasurementInfo& info) {
    return info.group == measurement_catalogue().front().group;
}

/// "Left thigh" for l_thigh.
[[nodiscard]] QString measurement_label(std::string_view name);

/// "Left ankle" for l_talocrural.
[[nodiscard]] QString joint_label(std::string_view name);

}  // namespace toile::studio
