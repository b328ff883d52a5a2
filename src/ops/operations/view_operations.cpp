#include <fmt/format.h>

#include "bookmarks.h"
#include "registry.h"
#include "toile/core/text.h"
#include "toile/scene/views_part.h"

namespace toile {
namespace {

constexpr FieldInfo bookmark_name{.name = "name", .help = "The bookmark's name", .required = true};

/// Changes the scene's first views, which are added where there are none.
void edit_views(Work& work, const auto& change) {
    const auto found = work.scene.all<ViewsPart>();
    const auto part =
        found.empty() ? std::make_shared<ViewsPart>() : std::make_shared<ViewsPart>(*found[0]->as<ViewsPart>());
    change(*part);
    part->validate();
    if (found.empty()) {
        work.scene.add({.name = "Views", .part = part});
    } else {
        work.scene.replace_part(found[0]->id, part);
    }
}

/// Removes the key within half a frame of `time`, and says whether there was one.
bool remove_key(ViewsPart& views, double time, const Scene& scene) {
    const auto away = [&](const ViewKey& key) { return std::abs(key.time - time); };
    const auto nearest = std::ranges::min_element(views.keys, {}, away);
    if (nearest == views.keys.end() || away(*nearest) >= 0.5 / scene.settings.frame_rate) {
        return false;
    }
    views.keys.erase(nearest);
    return true;
}

void take_key(ViewsPart& views, double time, const Scene& scene) {
    if (!remove_key(views, time, scene)) {
        throw Error(fmt::format("the fly-through has no key at {:.2f} s", time));
    }
}

struct AddBookmark {
    std::string name;
    Camera camera;

    static void fields(auto& self, auto&& field) {
        field(self.name, {.name = "name", .help = "One that exists takes the new view; numbered if left out"});
        field(self.camera, {.name = "camera", .help = "The view", .required = true});
    }

    void run(Work& work) const {
        edit_views(work, [&](ViewsPart& views) {
            const auto find = [&](const std::string& sought) {
                return std::ranges::find(views.bookmarks, sought, &Bookmark::name);
            };
            std::string chosen(trimmed(name));
            for (std::size_t number = views.bookmarks.size() + 1; chosen.empty(); ++number) {
                chosen = fmt::format("View {}", number);
                if (find(chosen) != views.bookmarks.end()) {
                    chosen.clear();
                }
            }
            if (const auto known = find(chosen); known != views.bookmarks.end()) {
                known->camera = camera;
            } else {
                views.bookmarks.push_back({chosen, camera});
            }
            work.report.data["name"] = chosen;
        });
    }
};

struct DeleteBookmark {
    std::string name;

    static void fields(auto& self, auto&& field) { field(self.name, bookmark_name); }

    void run(Work& work) const {
        edit_views(work, [&](ViewsPart& views) {
            views.bookmarks.erase(views.bookmarks.begin() + bookmark_index(views.bookmarks, name));
            std::erase_if(views.keys, [&](const ViewKey& key) { return key.bookmark == name; });
        });
    }
};

struct RenameBookmark {
    std::string name;
    std::string to;

    static void fields(auto& self, auto&& field) {
        field(self.name, bookmark_name);
        field(self.to, {.name = "to", .help = "Its new name", .required = true});
    }

    void run(Work& work) const {
        edit_views(work, [&](ViewsPart& views) {
            views.bookmarks[bookmark_index(views.bookmarks, name)].name = trimmed(to);
            for (ViewKey& key : views.keys) {
                if (key.bookmark == name) {
                    key.bookmark = trimmed(to);
                }
            }
        });
    }
};

struct KeyView {
    ViewKey key;
    std::optional<double> from;

    static void fields(auto& self, auto&& field) {
        ViewKey::fields(self.key, field);
        field(self.from, {.name = "from",
                          .help = "The time of a key that this one replaces, to move it",
                          .quantity = Quantity::time,
                          .minimum = 0});
    }

    void run(Work& work) const {
        edit_views(work, [&](ViewsPart& views) {
            std::ignore = bookmark_index(views.bookmarks, key.bookmark);
            if (from) {
                take_key(views, *from, work.scene);
            }
            remove_key(views, key.time, work.scene);
            views.keys.insert(std::ranges::upper_bound(views.keys, key.time, {}, &ViewKey::time), key);
        });
    }
};

struct UnkeyView {
    double time = 0;

    static void fields(auto& self, auto&& field) {
        field(self.time, {.name = "time",
                          .help = "Of the key, to within half a frame",
                          .quantity = Quantity::time,
                          .minimum = 0,
                          .required = true});
    }

    void run(Work& work) const {
        edit_views(work, [&](ViewsPart& views) { take_key(views, time, work.scene); });
    }
};

/// How much the picture changes between two views: the turn in radians, and the way in lengths of the line of sight.
/// The root gives a short leg more than its share of the time, so that it is no jerk.
double change_between(const Camera& from, const Camera& to) {
    const double turned = std::acos(std::clamp(from.forward().dot(to.forward()), -1.0F, 1.0F));
    return std::sqrt(0.05 + turned + 2 * (to.eye - from.eye).norm() / (from.distance() + to.distance()));
}

struct FlyThrough {
    std::vector<std::string> bookmarks;
    std::optional<double> seconds;
    double hold = 0;

    static void fields(auto& self, auto&& field) {
        field(self.bookmarks,
              {.name = "bookmarks", .help = "Their names, in the order of the flight; all if left out"});
        field(self.seconds, {.name = "seconds",
                             .help = "In flight, without the holds; 3 for each leg if left out",
                             .quantity = Quantity::time,
                             .minimum = 0.01,
                             .maximum = 1e4});
        field(self.hold, {.name = "hold",
                          .help = "How long the camera rests at each",
                          .quantity = Quantity::time,
                          .minimum = 0,
                          .maximum = 60});
    }

    void run(Work& work) const {
        edit_views(work, [&](ViewsPart& views) {
            std::vector<Bookmark> route = bookmarks.empty() ? views.bookmarks : std::vector<Bookmark>();
            for (const std::string& name : bookmarks) {
                route.push_back(views.bookmarks[bookmark_index(views.bookmarks, name)]);
            }
            if (route.size() < 2 || route.size() > 1000) {
                throw Error(fmt::format("a fly-through passes from 2 to 1000 bookmarks, not {}", route.size()));
            }
            std::vector<double> way{0};
            for (std::size_t stop = 1; stop < route.size(); ++stop) {
                way.push_back(way.back() + change_between(route[stop - 1].camera, route[stop].camera));
            }
            const double flight = seconds.value_or(3.0 * static_cast<double>(route.size() - 1));
            views.keys.clear();
            for (std::size_t stop = 0; stop < route.size(); ++stop) {
                const double time = flight * (way[stop] / way.back()) + hold * static_cast<double>(stop);
                views.keys.push_back({route[stop].name, time, hold});
            }
            work.report.data["duration"] = views.duration(work.scene);
        });
    }
};

}  // namespace

std::vector<Operation> view_operations() {
    return {define<AddBookmark>(
                {.name = "add_bookmark", .title = "Bookmark view", .help = "Keeps a view by name. Reports `name`."}),
            define<DeleteBookmark>({.name = "delete_bookmark",
                                    .title = "Delete bookmark",
                                    .help = "Removes a bookmark, and its keys in the fly-through."}),
            define<RenameBookmark>(
                {.name = "rename_bookmark", .title = "Rename bookmark", .help = "Gives a bookmark another name."}),
            define<KeyView>({.name = "key_view",
                             .title = "Key view",
                             .help = "Has the fly-through pass a bookmark at a time, in place of any key there."}),
            define<UnkeyView>(
                {.name = "unkey_view", .title = "Remove view key", .help = "Takes a key out of the fly-through."}),
            define<FlyThrough>({.name = "fly_through",
                                .title = "Make fly-through",
                                .help = "Replaces the keys by a flight through bookmarks, with more time where the "
                                        "view changes more. Reports `duration`."})};
}

}  // namespace toile
