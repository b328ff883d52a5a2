#pragma once

#include "animate/parts.h"
#include "toile/scene/goal_part.h"

namespace toile::studio {

/// What the IK tool and its tab share. None of it is part of the document.
struct ReachSettings {
    IkExtent extent = IkExtent::body;
    /// What the next click in the view asks the figure to do, if anything.
    std::optional<GoalMode> picking;
    /// For how long it then does that; with nothing, to the end.
    std::optional<double> hold;
    Signal<> changed;
};

/// How long a look or a gesture takes to begin and to end.
inline constexpr double gesture_fade = 0.5;

/// The tool `tool_ik`, and a layer that shows the goals under any other tool.
void add_reach_tool(const Studio& studio, AnimateParts& parts, const std::shared_ptr<ReachSettings>& settings);

/// The section in which a figure's feet are locked.
[[nodiscard]] QWidget* make_foot_lock_section(Editor& editor);

}  // namespace toile::studio
