#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "toile/io/asset.h"
#include "toile/scene/scene.h"

namespace toile {

// No format but our own has instances of different shapes, so each member is written as a figure of its own.
// Both functions throw Error at a crowd that is too large for that.

/// Replaces the frame's crowds by the surfaces of their members, each called "MEMBER.SURFACE".
void spell_out_crowds(const Scene& scene, Frame& frame);

/// The members of a crowd as they stand at `time`, each with a clip of that name unless nothing in the crowd moves.
/// They have no pose fixes, whose morph targets would make the file several times larger.
[[nodiscard]] std::vector<AssetFigure> member_assets(const Scene& scene, const Object& crowd,
                                                     std::optional<double> time, const std::string& clip_name,
                                                     const Progress& progress);

}  // namespace toile
