#include "bookmarks.h"

#include <fmt/format.h>

#include "toile/core/error.h"
#include "toile/core/text.h"

namespace toile {

std::ptrdiff_t bookmark_index(std::span<const Bookmark> bookmarks, std::string_view name) {
    if (const auto found = std::ranges::find(bookmarks, name, &Bookmark::name); found != bookmarks.end()) {
        return found - bookmarks.begin();
    }
    if (bookmarks.empty()) {
        throw Error(fmt::format("there is no bookmark '{}': the scene has none", name));
    }
    std::vector<std::string> names(bookmarks.size());
    std::ranges::transform(bookmarks, names.begin(), &Bookmark::name);
    throw_unknown_name("bookmark", name, names);
}

Camera bookmarked_camera(const Scene& scene, std::string_view name) {
    std::vector<Bookmark> all;
    for (const Object* views : scene.all<ViewsPart>()) {
        std::ranges::copy(views->as<ViewsPart>()->bookmarks, std::back_inserter(all));
    }
    return all[bookmark_index(all, name)].camera;
}

std::optional<Camera> opening_view(const Scene& scene) {
    for (const Object* object : scene.all<ViewsPart>()) {
        if (const ViewsPart& views = *object->as<ViewsPart>(); object->visible && !views.bookmarks.empty()) {
            return views.camera_at(0).value_or(views.bookmarks[0].camera);
        }
    }
    return std::nullopt;
}

}  // namespace toile
