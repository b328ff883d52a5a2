#include "animate/clip_view.h"

#include <QMouseEvent>

#include "editor/strings.h"
#include "toile/scene/animation.h"
#include "toile/scene/motion_part.h"

namespace toile::studio {
namespace {

/// In pixels.
constexpr double reach = 6;

}  // namespace

ClipView::ClipView(const Studio& studio, StripChoice& choice)
    : TimeView(studio, tr("Clip tracks"),
               tr("Drag a strip to move it, and over another to cross-fade. Drag its ends to trim, or with Shift to "
                  "fade. Double-click beside an object's name to add an event")),
      choice_(choice) {
    setObjectName("clip_view");
    editor().watch(this, [this] { list_rows(); });
    editor().document_replaced.listen(this, [this] {
        chosen_ = Chosen::nothing;
        events_.clear();
    });
    choice_.changed.listen(this, [this] {
        chosen_ = choice_.tracks() != nullptr ? Chosen::strip : chosen_;
        update();
    });
    add_commands();
    set_bar(make_bar());
}

void ClipView::list_rows() {
    rows_.clear();
    if (!isVisible()) {
        return;
    }
    const Scene& scene = editor().scene();
    const ObjectId selected = animated_object(editor());
    std::set<ObjectId> listed;
    for (const auto& object : scene.objects()) {
        if (owner_of(*object) != object->id || !animation_of(*object).events.empty()) {
            listed.insert(owner_of(*object));
        }
    }
    editor().attempt([&] {
        for (const ObjectId id : listed) {
            list_object(scene.at(id));
        }
        // Last, so that selecting another object takes no row from under the pointer.
        if (selected != 0 && !listed.contains(selected)) {
            list_object(scene.at(selected));
        }
    });
    set_row_count(static_cast<int>(rows_.size()) + 1);
    update();
}

void ClipView::list_object(const Object& object) {
    const Scene& scene = editor().scene();
    const Object* tracks = tracks_of(scene, object.id);
    const bool off = tracks != nullptr && !tracks->as<TracksPart>()->plays;
    rows_.push_back(
        {.object = object.id, .name = to_qt(object.name), .off = off, .events = events_of(scene, object.id)});
    if (tracks != nullptr) {
        const std::size_t first = rows_.size();
        for (const StripTrack& track : tracks->as<TracksPart>()->tracks) {
            const int number = static_cast<int>(rows_.size() - first) + 1;
            rows_.push_back({ClipRow::Shows::track, object.id, to_qt(track.name), number, track.mute});
        }
        for (TimedStrip& timed : timed_strips(scene, *tracks)) {
            timed.silent = timed.silent || off;
            rows_[first + timed.strip.track - 1].strips.push_back(timed);
        }
    } else if (const Object* motion = playing_motion(scene, object.id)) {
        const TimedStrip whole{.strip = {.name = motion->name, .clip = motion->id},
                               .end = motion->part->duration(scene)};
        rows_.push_back(
            {.shows = ClipRow::Shows::clip, .object = object.id, .name = tr("Playing clip"), .strips = {whole}});
    }
}

ClipView::Hit ClipView::hit_at(const QPointF& at) const {
    const int row = row_at(at.y());
    if (at.y() < area().top() || at.y() > area().bottom() || row < 0 || row >= std::ssize(rows_)) {
        return {};
    }
    Hit hit{&rows_[row]};
    if (at.x() < gutter_width) {
        return hit;
    }
    double nearest = reach;
    for (const TimedEvent& event : hit.row->events) {
        if (const double apart = std::abs(x_of(event.time) - at.x()); apart <= nearest) {
            nearest = apart;
            hit.event = &event;
        }
    }
    for (const TimedStrip& timed : hit.row->strips) {
        const double left = x_of(timed.strip.start);
        const double right = std::max(x_of(timed.end), left + 2);
        if (hit.grip == Grip::middle && at.x() >= left && at.x() <= right) {
            hit.strip = &timed;
        }
        // Where two ends meet, the pointer's side of them says which is meant.
        for (const auto& [grip, inside] :
             {std::pair(Grip::start, at.x() - left), std::pair(Grip::end, right - at.x())}) {
            const double apart = inside < 0 ? 2 - inside : inside;
            if (hit.row->shows == ClipRow::Shows::track && apart < nearest && inside < (right - left) / 3) {
                nearest = apart;
                hit.strip = &timed;
                hit.grip = grip;
            }
        }
    }
    return hit;
}

void ClipView::choose_at(const QPointF& at, bool adds) {
    update();
    if (const auto marker = marker_at(at)) {
        marker_ = editor().scene().settings.markers[*marker].name;
        chosen_ = Chosen::marker;
        return;
    }
    if (at.y() < area().top()) {
        return;
    }
    if (const Hit hit = hit_at(at); hit.row != nullptr && hit.row->object != animated_object(editor())) {
        editor().select({hit.row->object});
    }
    const Hit hit = hit_at(at);
    if (!adds) {
        events_.clear();
    }
    chosen_ = hit.row != nullptr && hit.row->shows == ClipRow::Shows::track && at.x() < gutter_width ? Chosen::track
                                                                                                     : Chosen::nothing;
    last_object_ = hit.row == nullptr ? 0 : hit.row->object;
    track_ = hit.row == nullptr ? 0 : hit.row->track;
    if (hit.event != nullptr) {
        events_[last_object_] = *hit.event;
        chosen_ = Chosen::event;
    } else {
        choice_.choose(last_object_, hit.strip == nullptr ? std::string() : hit.strip->strip.name);
    }
}

bool ClipView::is_chosen(ObjectId object, const TimedEvent& event) const {
    const auto found = events_.find(object);
    return found != events_.end() && found->second.name == event.name && found->second.holder == event.holder &&
           found->second.strip == event.strip &&
           (event.strip.empty() || std::abs(found->second.time - event.time) < 1e-3);
}

void ClipView::hover(const QPointF& at) {
    const Hit hit = hit_at(at);
    const bool slides = marker_at(at) || hit.event != nullptr || hit.grip != Grip::middle;
    setCursor(slides ? Qt::SizeHorCursor : hit.strip != nullptr ? Qt::OpenHandCursor : Qt::ArrowCursor);
}

bool ClipView::press(const QMouseEvent& event) {
    const QPointF at = event.position();
    const bool twice = event.type() == QEvent::MouseButtonDblClick;
    const bool shift = event.modifiers().testFlag(Qt::ShiftModifier);
    choose_at(at, shift);
    const Hit hit = hit_at(at);
    if (twice && (marker_at(at) || hit.event != nullptr)) {
        rename_chosen();
    } else if (marker_at(at)) {
        drag_marker();
    } else if (hit.row == nullptr) {
        return false;
    } else if (at.x() < gutter_width) {
        press_gutter(*hit.row, at.x(), twice);
    } else if (hit.event != nullptr) {
        drag_event(*hit.row, *hit.event);
    } else if (hit.grip != Grip::middle) {
        drag_end(*hit.strip, hit.grip, shift);
    } else if (hit.strip != nullptr) {
        drag_strip(*hit.row, *hit.strip);
    } else if (twice && hit.row->shows == ClipRow::Shows::object) {
        add_event(hit.row->object, caught(time_at(at.x()), event.modifiers()));
    }
    return true;
}

void ClipView::press_gutter(const ClipRow& row, double x, bool twice) {
    const bool on_switch = x >= gutter_width - switch_width;
    if (row.shows == ClipRow::Shows::track && on_switch) {
        editor().apply({"set_track", Value::Record{{"object", row.object}, {"track", row.track}, {"mute", !row.off}}},
                       (row.off ? tr("Unmute %1") : tr("Mute %1")).arg(row.name));
    } else if (row.shows == ClipRow::Shows::track && twice) {
        rename_chosen();
    } else if (row.shows == ClipRow::Shows::object && row.off && on_switch) {
        editor().apply({"play", Value::Record{{"motion", tracks_of(editor().scene(), row.object)->id}}},
                       tr("Play tracks"));
    }
}

double ClipView::caught(double time, Qt::KeyboardModifiers keys, const TimedStrip* moved, double length) const {
    double best = keys.testFlag(Qt::ControlModifier) ? time : snapped(time);
    double nearest = keys.testFlag(Qt::ControlModifier) ? 0 : time_at(reach) - time_at(0);
    const auto offer = [&](double other) {
        for (const double each : {other, other - length}) {
            if (std::abs(each - time) < nearest) {
                nearest = std::abs(each - time);
                best = each;
            }
        }
    };
    for (const Marker& marker : editor().scene().settings.markers) {
        if (chosen_ != Chosen::marker) {
            offer(marker.time);
        }
    }
    for (const ClipRow& row : rows_) {
        for (const TimedStrip& other : row.strips) {
            if (moved != nullptr && other.strip.name != moved->strip.name) {
                offer(other.strip.start);
                offer(other.end);
            }
        }
    }
    return std::clamp(best, 0.0, latest_key);
}

void ClipView::drag_marker() {
    const double time = editor().scene().settings.markers[*marker_at(pointer())].time;
    begin_drag({.step = tr("Move %1").arg(to_qt(marker_)),
                .move =
                    [this, lead = time - time_at(pointer().x())](const QPointF& at, Qt::KeyboardModifiers keys) {
                        editor().preview({"set_marker", Value::Record{{"marker", marker_},
                                                                      {"time", caught(time_at(at.x()) + lead, keys)}}});
                    },
                .click = [this, time] { editor().set_time(std::max(time, 0.0)); }});
}

void ClipView::drag_event(const ClipRow& row, const TimedEvent& event) {
    std::optional<TimedStrip> playing;
    for (const ClipRow& other : rows_) {
        for (const TimedStrip& timed : other.strips) {
            playing = other.object == row.object && timed.strip.name == event.strip ? timed : playing;
        }
    }
    const auto move = [this, event, playing, object = row.object](const QPointF& at, Qt::KeyboardModifiers keys) {
        const double time = events_[object].time = caught(time_at(at.x()), keys);
        editor().preview(
            {"set_event", Value::Record{{"object", event.holder},
                                        {"event", event.name},
                                        {"time", playing ? playing->in_clip(playing->played(time)).second : time}}});
    };
    begin_drag({.step = tr("Move %1").arg(to_qt(event.name)), .move = move});
}

void ClipView::drag_strip(const ClipRow& row, const TimedStrip& timed) {
    const bool on_track = row.shows == ClipRow::Shows::track;
    const int tracks =
        on_track ? static_cast<int>(tracks_of(editor().scene(), row.object)->as<TracksPart>()->tracks.size()) : 0;
    const auto move = [=, this, from = pointer()](const QPointF& at, Qt::KeyboardModifiers keys) {
        const ClipStrip& strip = timed.strip;
        const double start = std::abs(at.x() - from.x()) < 3 ? strip.start
                                                             : caught(strip.start + time_at(at.x()) - time_at(from.x()),
                                                                      keys, &timed, timed.end - strip.start);
        const int track = std::clamp(strip.track + row_at(at.y()) - row_at(from.y()), 1, tracks + 1);
        editor().preview(on_track ? choice_.call("set_strip", {{"start", start}, {"track", track}})
                                  : Call{"add_strip", Value::Record{{"clip", strip.clip}, {"start", start}}});
    };
    const auto click = [this, on_track] {
        if (!on_track) {
            editor().tell(Message::Level::note, tr("Drag the clip, or use Add strip, to put it on a track"));
        }
    };
    begin_drag({.step = tr("Move %1").arg(to_qt(timed.strip.name)), .move = move, .click = click});
}

void ClipView::drag_end(const TimedStrip& timed, Grip grip, bool fades) {
    const bool first = grip == Grip::start;
    const auto move = [=, this](const QPointF& at, Qt::KeyboardModifiers keys) {
        const double time = caught(time_at(at.x()), keys, &timed);
        const double fade =
            std::clamp(first ? time - timed.strip.start : timed.end - time, 0.0, timed.end - timed.strip.start);
        editor().preview(fades ? choice_.call("set_strip", {{first ? "fade_in" : "fade_out", fade}})
                               : choice_.call("trim_strip", {{first ? "start" : "end", time}}));
    };
    begin_drag({.step = (fades ? tr("Fade %1") : tr("Trim %1")).arg(to_qt(timed.strip.name)), .move = move});
}

QWidget* make_clip_view(const Studio& studio, StripChoice& choice) {
    return new ClipView(studio, choice);
}

}  // namespace toile::studio
