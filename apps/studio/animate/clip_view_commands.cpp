#include <QInputDialog>

#include "animate/clip_view.h"
#include "editor/strings.h"
#include "toile/scene/animation.h"
#include "toile/scene/motion_part.h"
#include "widgets/controls.h"
#include "widgets/theme.h"

namespace toile::studio {

void ClipView::add_commands() {
    const auto has_object = [this] { return animated_object(editor()) != 0; };
    const auto has_strip = [this] { return choice_.tracks() != nullptr; };
    const auto set_strip = [this](const char* field, const Value& value, const QString& step) {
        editor().apply(choice_.call("set_strip", {{field, value}}), step.arg(to_qt(choice_.timed()->strip.name)));
    };
    const auto plays = [this] { return choice_.timed().has_value(); };
    const auto duplicate = [this] {
        choice_.apply_and_choose(owner_of(*choice_.tracks()), choice_.call("copy_strip"));
    };
    const auto mute = [=, this] {
        const bool muted = choice_.timed()->strip.mute;
        set_strip("mute", !muted, muted ? tr("Unmute %1") : tr("Mute %1"));
    };
    const auto is_action = [this] {
        const auto timed = choice_.timed();
        return timed && editor().scene().at(timed->strip.clip).kind() == "action";
    };
    const auto is_under_playhead = [this] {
        const auto timed = choice_.timed();
        return timed && now() >= timed->strip.start && now() <= timed->end;
    };
    add_command({});
    add_command({tr("Duplicate the strip"), "Shift+D", duplicate, has_strip, "Ctrl+D"});
    add_command({tr("Put the strip in step"), "", [this] { editor().apply(choice_.call("match_strip")); }, has_strip});
    add_command({tr("Mute or unmute the strip"), "H", mute, plays});
    add_command(
        {tr("Turn the strip into keys"), "", [this] { editor().apply(choice_.call("clip_to_keys")); }, is_action});
    add_command({tr("Add a track"), "",
                 [this] { editor().apply({"add_track", Value::Record{{"object", animated_object(editor())}}}); },
                 has_object});
    add_command({});
    add_command({tr("Add an event to the object"), "E",
                 [this] { add_event(animated_object(editor()), snapped(now())); }, has_object});
    add_command(
        {tr("Add an event to the strip's clip"), "Shift+E", [this] { add_event_to_clip(); }, is_under_playhead});
    add_command({tr("Bring events to the marker"), "L", [this] { align(); }});
    add_command({});
    add_command({tr("Rename…"), "F2", [this] { rename_chosen(); }, [this] { return has_chosen(); }});
    add_command({tr("Delete"), "Del; X; Backspace", [this] { delete_chosen(); }, [this] { return has_chosen(); }});
}

QWidget* ClipView::make_bar() {
    const auto make = [](const QString& text, const QString& tip) {
        auto* button = new QToolButton;
        button->setText(text);
        button->setProperty("role", "text");
        button->setFocusPolicy(Qt::TabFocus);
        return with_tip(button, tip);
    };
    QToolButton* strip = make(tr("Add strip"), tr("Put one of the selected object's clips on its tracks"));
    connect(strip, &QToolButton::clicked, this, [this, strip] {
        auto* menu = new QMenu(this);
        menu->setAttribute(Qt::WA_DeleteOnClose);
        offer_clips(*menu);
        menu->popup(strip->mapToGlobal(strip->rect().bottomLeft()));
    });
    const auto button = [&](const QString& text, const QString& tip, const std::function<void(ObjectId)>& run,
                            const std::function<bool(const Object&)>& suits) {
        QToolButton* made = make(text, tip);
        connect(made, &QToolButton::clicked, this, [this, run] {
            setFocus();
            run(animated_object(editor()));
        });
        const auto show = [this, made, suits] {
            const Object* object = editor().scene().find(animated_object(editor()));
            made->setEnabled(object != nullptr && (!suits || suits(*object)));
        };
        editor().watch(made, show);
        show();
        return made;
    };
    QToolButton* marker = make(tr("Marker"), tr("Name this frame of the scene (M)"));
    connect(marker, &QToolButton::clicked, studio().actions.find("add_marker"), &QAction::trigger);
    QToolButton* bring =
        make(tr("Align"), tr("Warp each object's time so that its event falls on the marker: the events "
                             "that you have clicked, with Shift, or else those of the marker's name (L)"));
    connect(bring, &QToolButton::clicked, this, [this] { align(); });
    return make_row(
        {strip,
         button(tr("Add track"), tr("Later tracks cover earlier ones, or are added to them"),
                [this](ObjectId id) { editor().apply({"add_track", Value::Record{{"object", id}}}); }, {}),
         button(
             tr("Keys to clip"), tr("Move the object's keys into a clip, to loop, trim and mix"),
             [this](ObjectId id) { choice_.apply_and_choose(id, {"keys_to_clip", Value::Record{{"object", id}}}); },
             [](const Object& object) { return !animation_of(object).keys.empty(); }),
         button(
             tr("Blend…"), tr("Make a clip between two or more of the figure's motions, with a slider for each axis"),
             [this](ObjectId id) { ask_for_blend(*this, editor(), id, 0); },
             [this](const Object& object) { return motions_of(editor().scene(), object.id).size() > 1; }),
         marker,
         button(tr("Event"), tr("Name what happens to the object at this frame (E)"),
                [this](ObjectId id) { add_event(id, snapped(now())); }, {}),
         bring});
}

void ClipView::offer_clips(QMenu& menu) {
    const ObjectId object = animated_object(editor());
    const std::vector<const Object*> clips = clips_for(editor().scene(), object);
    const auto offer = [&](QMenu& to, const Value::Record& settings) {
        for (const Object* clip : clips) {
            const QString name = to_qt(clip->name);
            Call call{"add_strip", settings};
            call.parameters["clip"] = clip->id;
            to.addAction(icon(to_qt(clip->kind())), QString(name).replace('&', "&&"), this, [=, this] {
                setFocus();
                choice_.apply_and_choose(object, call, tr("Add %1").arg(name));
            });
        }
    };
    if (clips.empty()) {
        menu.addAction(object == 0 ? tr("Select an object first")
                                   : tr("No clips yet: add a walk, import a motion, or make a clip of keys"))
            ->setEnabled(false);
        return;
    }
    const bool has_track = last_object_ == object && track_ > 1 && has_chosen();
    offer(menu, has_track ? Value::Record{{"track", track_}} : Value::Record{});
    menu.addSeparator();
    offer(*menu.addMenu(tr("As an added layer, at this frame")), {{"mixing", "add"}, {"start", snapped(now())}});
}

void ClipView::add_event(ObjectId object, double time) {
    Call call{"add_event", Value::Record{{"object", object}, {"time", time}}};
    if (const auto report = editor().apply(call)) {
        events_[object] = {report->data.at("name").text(), time, object};
        last_object_ = object;
        chosen_ = Chosen::event;
    }
}

void ClipView::add_event_to_clip() {
    const TimedStrip timed = *choice_.timed();
    editor().apply({"add_event",
                    Value::Record{{"object", timed.strip.clip}, {"time", timed.in_clip(timed.played(now())).second}}});
}

void ClipView::align() {
    const std::vector<Marker>& markers = editor().scene().settings.markers;
    if (markers.empty()) {
        editor().tell(Message::Level::advice, tr("Add a marker first (M), at the frame where the events are to meet"));
        return;
    }
    auto marker = std::ranges::find(markers, marker_, &Marker::name);
    if (marker == markers.end()) {
        marker =
            std::ranges::min_element(markers, {}, [this](const Marker& each) { return std::abs(each.time - now()); });
    }
    Value::List events;
    for (const ClipRow& row : rows_) {
        for (const TimedEvent& event : row.events) {
            if (is_chosen(row.object, event)) {
                events.emplace_back(Value::Record{{"object", row.object}, {"event", event.name}, {"near", event.time}});
            }
        }
    }
    const Marker meeting = *marker;
    if (editor().apply({"align_events", Value::Record{{"marker", meeting.name}, {"events", events}}},
                       tr("Bring events to %1").arg(to_qt(meeting.name)))) {
        events_.clear();
        editor().set_time(std::max(meeting.time, 0.0));
    }
}

QString ClipView::chosen_name() const {
    if (chosen_ == Chosen::marker) {
        return std::ranges::count(editor().scene().settings.markers, marker_, &Marker::name) > 0 ? to_qt(marker_)
                                                                                                 : QString();
    }
    for (const ClipRow& row : rows_) {
        for (const TimedStrip& timed : row.strips) {
            if (chosen_ == Chosen::strip && row.track > 0 && choice_.is(row.object, timed.strip.name)) {
                return to_qt(timed.strip.name);
            }
        }
        for (const TimedEvent& event : row.events) {
            if (chosen_ == Chosen::event && row.object == last_object_ && is_chosen(row.object, event)) {
                return to_qt(event.name);
            }
        }
        if (chosen_ == Chosen::track && row.object == last_object_ && row.track == track_) {
            return row.name.isEmpty() ? tr("Track %1").arg(track_) : row.name;
        }
    }
    return {};
}

bool ClipView::has_chosen() const {
    return !chosen_name().isEmpty();
}

Call ClipView::call_on_chosen(bool deletes) const {
    if (chosen_ == Chosen::marker) {
        return {deletes ? "delete_marker" : "set_marker", Value::Record{{"marker", marker_}}};
    }
    if (chosen_ == Chosen::event) {
        const TimedEvent& event = events_.at(last_object_);
        return {deletes ? "delete_event" : "set_event", Value::Record{{"object", event.holder}, {"event", event.name}}};
    }
    if (chosen_ == Chosen::track) {
        return {deletes ? "delete_track" : "set_track", Value::Record{{"object", last_object_}, {"track", track_}}};
    }
    return choice_.call(deletes ? "delete_strip" : "set_strip");
}

void ClipView::rename_chosen() {
    const QString old = chosen_name();
    Call call = call_on_chosen(false);
    bool accepted = false;
    const QString typed =
        QInputDialog::getText(this, tr("Rename"), tr("Name"), QLineEdit::Normal, old, &accepted).trimmed();
    const std::string name = typed.toStdString();
    call.parameters["name"] = name;
    if (!accepted || typed == old || !editor().apply(call, tr("Rename %1").arg(old))) {
        return;
    }
    if (chosen_ == Chosen::marker) {
        marker_ = name;
    } else if (chosen_ == Chosen::event) {
        events_[last_object_].name = name;
    } else if (chosen_ == Chosen::strip) {
        choice_.choose(static_cast<ObjectId>(call.parameters.at("object").number()), name);
    }
}

void ClipView::delete_chosen() {
    editor().apply(call_on_chosen(true), tr("Delete %1").arg(chosen_name()));
    chosen_ = Chosen::nothing;
}

}  // namespace toile::studio
