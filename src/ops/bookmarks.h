#pragma once

#include "toile/scene/views_part.h"

namespace toile {

/// Both throw Error, with the nearest name, where there is no such bookmark.
[[nodiscard]] std::ptrdiff_t bookmark_index(std::span<const Bookmark> bookmarks, std::string_view name);
/// Of any of the scene's views.
[[nodiscard]] Camera bookmarked_camera(const Scene& scene, std::string_view name);

/// Where the fly-through starts, or else the first bookmark. Nothing if no visible views have one.
[[nodiscard]] std::optional<Camera> opening_view(const Scene& scene);

}  // namespace toile
