#pragma once

#include <span>

#include "toile/motion/channel.h"

// A warp is a Channel from the time as it is seen to the time that is played. It never falls. Outside its keys, and
// with none, time runs at its own pace.
namespace toile {

/// A time as it is seen, and the time that is played then.
using WarpPoint = std::pair<double, double>;

/// The smooth warp through the points, which may come in any order. With `eases`, it leaves the first and meets the
/// last as near to time's own pace as it can. Throws Error if it would run backwards.
[[nodiscard]] Channel warp_through(std::vector<WarpPoint> points, bool eases = true);

[[nodiscard]] double warped(const Channel& warp, double seen);
[[nodiscard]] double pace_of(const Channel& warp, double seen);
/// The first time at which `played` is reached.
[[nodiscard]] double unwarped(const Channel& warp, double played);

/// Throws Error if a channel is no warp.
void check_warp(const Channel& warp);

/// Lowers the slopes that would carry a warp past a key.
void keep_rising(Channel& warp);

/// The channel as it is seen through a warp that never stands still: its keys at other times, with other slopes.
/// It gains keys where the warp has them, so that it is exact there.
[[nodiscard]] Channel retimed(Channel channel, const Channel& warp);

}  // namespace toile
