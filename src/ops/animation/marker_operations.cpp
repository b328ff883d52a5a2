#include <fmt/format.h>

#include "animation/operations.h"
#include "bodies.h"
#include "lookup.h"
#include "toile/core/text.h"
#include "toile/scene/animation.h"
#include "toile/scene/events.h"
#include "toile/scene/tracks_part.h"

namespace toile {
namespace {

constexpr std::size_t max_markers = 10'000;

/// The scene's markers, or the events of an object or a clip.
template <bool Events>
struct Marks {
    static constexpr std::string_view noun = Events ? "event" : "marker";

    Value object;

    static void fields(auto& self, auto&& field) {
        if constexpr (Events) {
            field(self.object, {.name = "object",
                                .help = "The name or id of an object; or of a clip, whose events are in its own time",
                                .required = true});
        }
    }

    void edit(Scene& scene, const std::function<void(std::vector<Marker>&)>& change) const {
        const auto edit_list = [&](std::vector<Marker>& marks) {
            change(marks);
            std::ranges::stable_sort(marks, {}, &Marker::time);
        };
        if constexpr (Events) {
            edit_animation(scene, object_for(scene, object).id,
                           [&](Animation& animation) { edit_list(animation.events); });
        } else {
            edit_list(scene.settings.markers);
        }
    }

    static std::vector<Marker>::iterator find(std::vector<Marker>& marks, const std::string& name) {
        const auto found = std::ranges::find(marks, name, &Marker::name);
        if (found == marks.end()) {
            std::vector<std::string> names(marks.size());
            std::ranges::transform(marks, names.begin(), &Marker::name);
            throw_unknown_name(noun, name, names);
        }
        return found;
    }

    static std::string checked(std::span<const Marker> marks, const std::string& typed) {
        const std::string name(trimmed(typed));
        if (name.empty() || std::ranges::any_of(name, [](unsigned char c) { return c < ' '; })) {
            throw Error(fmt::format("each {} needs a name, on one line", noun));
        }
        if (std::ranges::count(marks, name, &Marker::name) > 0) {
            throw Error(fmt::format("another {} is already called '{}'", noun, name));
        }
        return name;
    }
};

constexpr FieldInfo when{
    .name = "time", .help = "When", .quantity = Quantity::time, .minimum = 0, .maximum = latest_key};

template <bool Events>
struct AddMark : Marks<Events> {
    double time = 0;
    std::optional<std::string> name;

    static void fields(auto& self, auto&& field) {
        Marks<Events>::fields(self, field);
        FieldInfo required = when;
        required.required = true;
        field(self.time, required);
        field(self.name, {.name = "name", .help = "It is numbered if left out"});
    }

    void run(Work& work) const {
        this->edit(work.scene, [&](std::vector<Marker>& marks) {
            if (marks.size() >= max_markers) {
                throw Error(fmt::format("there can be at most {} {}s", max_markers, this->noun));
            }
            std::string called = name.value_or("");
            for (std::size_t n = marks.size() + 1;
                 !name && (called.empty() || std::ranges::count(marks, called, &Marker::name) > 0); ++n) {
                called = fmt::format("{} {}", Events ? "Event" : "Marker", n);
            }
            marks.push_back({this->checked(marks, called), time});
            work.report.data["name"] = marks.back().name;
        });
    }
};

template <bool Events>
struct DeleteMark : Marks<Events> {
    std::string mark;

    static void fields(auto& self, auto&& field) {
        Marks<Events>::fields(self, field);
        field(self.mark, {.name = Marks<Events>::noun, .help = "Its name", .required = true});
    }

    void run(Work& work) const {
        this->edit(work.scene, [&](std::vector<Marker>& marks) { marks.erase(this->find(marks, mark)); });
    }
};

template <bool Events>
struct SetMark : DeleteMark<Events> {
    std::optional<double> time;
    std::optional<std::string> name;

    static void fields(auto& self, auto&& field) {
        DeleteMark<Events>::fields(self, field);
        field(self.time, when);
        field(self.name, {.name = "name", .help = "A new name"});
    }

    void run(Work& work) const {
        this->edit(work.scene, [&](std::vector<Marker>& marks) {
            Marker& own = *this->find(marks, this->mark);
            own.name = name && trimmed(*name) != own.name ? this->checked(marks, *name) : own.name;
            own.time = time.value_or(own.time);
        });
    }
};

struct ListEvents {
    Value object;

    static void fields(auto& self, auto&& field) { field(self.object, object_parameter); }

    void run(Work& work) const {
        Value::List events;
        for (const TimedEvent& event : events_of(work.scene, object_for(work.scene, object).id)) {
            events.push_back(to_value(Marker{event.name, event.time}));
        }
        work.report.data["events"] = std::move(events);
    }
};

struct ChosenEvent {
    Value object;
    std::string event;
    std::optional<double> near;

    static void fields(auto& self, auto&& field) {
        field(self.object, object_parameter);
        field(self.event, {.name = "event", .help = "Its name; the marker's if left out"});
        field(self.near, {.name = "near",
                          .help = "Of several of that name, the nearest to this time; or else to the marker",
                          .quantity = Quantity::time});
    }
};

struct AlignEvents {
    std::string marker;
    std::vector<ChosenEvent> events;

    static void fields(auto& self, auto&& field) {
        field(self.marker, {.name = "marker", .help = "The marker's name", .required = true});
        field(self.events, {.name = "events",
                            .help = "[{object, event, near}]; if left out, every object's event of the marker's name"});
    }

    [[nodiscard]] std::vector<ChosenEvent> namesakes(const Scene& scene) const {
        std::vector<ChosenEvent> found;
        for (const auto& object : scene.objects()) {
            if (owner_of(*object) == object->id &&
                std::ranges::count(events_of(scene, object->id), marker, &TimedEvent::name) > 0) {
                found.push_back({object->id});
            }
        }
        if (found.empty()) {
            throw Error(fmt::format("no object has an event called '{}'; name its events as the marker, or choose them",
                                    marker));
        }
        return found;
    }

    void run(Work& work) const {
        solve_stale(work);
        const double time = Marks<false>::find(work.scene.settings.markers, marker)->time;
        Value::List moved;
        for (const ChosenEvent& chosen : events.empty() ? namesakes(work.scene) : events) {
            const ObjectId id = owner_of(object_for(work.scene, chosen.object));
            const std::string& name = chosen.event.empty() ? marker : chosen.event;
            const double near = chosen.near.value_or(time);
            std::optional<double> from;
            std::vector<std::string> names;
            for (const TimedEvent& event : events_of(work.scene, id)) {
                names.push_back(event.name);
                from = event.name == name && (!from || std::abs(event.time - near) < std::abs(*from - near))
                           ? event.time
                           : from;
            }
            if (!from) {
                throw_unknown_name(fmt::format("event of '{}'", work.scene.at(id).name), name, names);
            }
            if (std::abs(*from - time) > same_moment) {
                warp_object(work.scene, id, warp_bringing(work.scene, id, *from, time));
            }
            moved.emplace_back(Value::Record{{"object", id}, {"event", name}, {"by", time - *from}});
        }
        work.report.data["moved"] = std::move(moved);
    }
};

}  // namespace

std::vector<Operation> marker_operations() {
    return {
        define<AddMark<false>>(
            {.name = "add_marker", .title = "Add marker", .help = "Names a time of the scene. Reports `name`."}),
        define<SetMark<false>>({.name = "set_marker", .title = "Change marker", .help = "Moves or renames a marker."}),
        define<DeleteMark<false>>({.name = "delete_marker", .title = "Delete marker", .help = "Removes a marker."}),
        define<AddMark<true>>({.name = "add_event",
                               .title = "Add event",
                               .help = "Names a moment of an object's motion, or of a clip. Reports `name`."}),
        define<SetMark<true>>({.name = "set_event",
                               .title = "Change event",
                               .help = "Moves or renames an event. The motion stays as it is."}),
        define<DeleteMark<true>>({.name = "delete_event", .title = "Delete event", .help = "Removes an event."}),
        define<ListEvents>(
            {.name = "list_events",
             .title = "List events",
             .help = "Reports `events: [{name, time}]`: an object's own, and those of the clips that it plays.",
             .edits = false}),
        define<AlignEvents>(
            {.name = "align_events",
             .title = "Bring events to marker",
             .help = "Warps each object's time, smoothly and never backwards, so that its event falls on the marker. "
                     "Events that are on markers stay there. Reports `moved: [{object, event, by}]`."})};
}

}  // namespace toile
