#include "animate/key_actions.h"

#include "animate/key_view.h"
#include "animate/parts.h"
#include "body/labels.h"
#include "editor/strings.h"
#include "toile/ops/keys.h"
#include "widgets/controls.h"

namespace toile::studio {

/// Defined in parent_section.cpp.
void add_parent_section(const Studio& studio, AnimateParts& parts);

namespace {

constexpr std::array key_action_ids{"previous_key", "set_key", "delete_key", "next_key", "auto_key"};

void for_each_keyed_curve(const Editor& editor, const std::function<void(const std::vector<Key>&)>& visit) {
    const Selection keyed = keyed_selection(editor);
    const Object* object = editor.scene().find(keyed.object);
    for (const auto& [path, property] : object == nullptr ? Keys() : keys_with_parents(animation_of(*object))) {
        for (const Channel& channel : property->channels) {
            if (keyed.joint.empty() || joint_keyed_by(path) == keyed.joint) {
                visit(channel.keys);
            }
        }
    }
}

/// The time of the selection's nearest key after the playhead, or before it.
std::optional<double> neighbouring_key(const Editor& editor, bool later) {
    const double now = editor.time().value_or(0);
    std::optional<double> nearest;
    for_each_keyed_curve(editor, [&](const std::vector<Key>& keys) {
        const auto next = std::ranges::upper_bound(keys, now + (later ? same_moment : -same_moment), {}, &Key::time);
        if (next != (later ? keys.end() : keys.begin())) {
            const double time = (later ? next : std::prev(next))->time;
            nearest = time >= 0 && (!nearest || (time < *nearest) == later) ? time : nearest;
        }
    });
    return nearest;
}

/// `step` takes the name of what is keyed.
void apply_to_selection(Editor& editor, const char* operation, const QString& step, double slack) {
    const Selection keyed = keyed_selection(editor);
    const double rate = editor.scene().settings.frame_rate;
    const double now = editor.time().value_or(0);
    const double time = editor.playing() ? std::round(now * rate) / rate : now;
    Value parameters = Value::Record{{"object", keyed.object}, {"joint", keyed.joint}};
    if (slack > 0) {
        parameters["from"] = time - slack / rate;
        parameters["to"] = time + slack / rate;
    } else {
        parameters["time"] = time;
    }
    const QString name =
        step.arg(keyed.joint.empty() ? to_qt(editor.scene().at(keyed.object).name) : joint_phrase(keyed.joint));
    if (const auto report = editor.apply({operation, std::move(parameters)}, name); report && report->notes.empty()) {
        editor.tell(Message::Level::note, QObject::tr("%1 at frame %2").arg(name).arg(qRound(time * rate)));
    }
}

void delete_key(Editor& editor) {
    const double now = editor.time().value_or(0);
    const double half = 0.49 / editor.scene().settings.frame_rate;
    double nearest = latest_key;
    for_each_keyed_curve(editor, [&](const std::vector<Key>& keys) {
        for (auto key = std::ranges::lower_bound(keys, now - half, {}, &Key::time);
             key != keys.end() && key->time <= now + half; ++key) {
            nearest = std::min(nearest, std::abs(key->time - now));
        }
    });
    if (nearest > half) {
        editor.tell(Message::Level::note, QObject::tr("The selection has no key on this frame"));
    } else {
        // A key between frames is drawn on the nearest.
        apply_to_selection(editor, "delete_keys", QObject::tr("Delete the key of %1"),
                           nearest > same_moment ? 0.49 : 0);
    }
}

}  // namespace

Selection keyed_selection(const Editor& editor) {
    const Object* object = editor.scene().find(editor.selection().object);
    if (object == nullptr) {
        return {editor.rigged() == nullptr ? 0 : editor.rigged()->id};
    }
    const std::vector<ObjectId> owners = object->part->dependencies();
    const std::string_view kind = object->kind();
    const bool stands_for_owner = object->part->is_clip() || kind == "tracks" || kind == "tape" || kind == "garment";
    return stands_for_owner && !owners.empty() ? Selection{owners.front()} : editor.selection();
}

std::vector<int> keyed_frames(const Editor& editor) {
    const double rate = editor.scene().settings.frame_rate;
    std::vector<bool> keyed;
    for_each_keyed_curve(editor, [&](const std::vector<Key>& keys) {
        for (const Key& key : keys) {
            if (const double frame = key.time * rate + 0.5; frame >= 0) {
                const auto index = static_cast<std::size_t>(frame);
                if (index >= keyed.size()) {
                    keyed.resize(index + 1);
                }
                keyed[index] = true;
            }
        }
    });
    std::vector<int> frames;
    for (int frame = 0; frame < std::ssize(keyed); ++frame) {
        if (keyed[frame]) {
            frames.push_back(frame);
        }
    }
    return frames;
}

QWidget* make_key_buttons(const Studio& studio) {
    Editor& editor = studio.editor;
    Actions& actions = studio.actions;
    const auto has_keys = [&editor] {
        const Object* object = editor.scene().find(keyed_selection(editor).object);
        return object != nullptr && object->animation != nullptr;
    };
    const auto step = [&editor](bool later) {
        return [&editor, later] {
            editor.pause_wanted.send();
            if (const auto time = neighbouring_key(editor, later)) {
                editor.set_time(time);
            }
        };
    };
    actions.menu(Menu::play)->addSeparator();
    actions.add(Menu::play, {.id = "previous_key",
                             .text = QObject::tr("Previous key"),
                             .icon = "previous_key",
                             .keys = "Down",
                             .run = step(false),
                             .enabled = has_keys});
    actions.add(Menu::play, {.id = "next_key",
                             .text = QObject::tr("Next key"),
                             .icon = "next_key",
                             .keys = "Up",
                             .run = step(true),
                             .enabled = has_keys});
    actions.add(Menu::play, {.id = "set_key",
                             .text = QObject::tr("Set key"),
                             .icon = "add_key",
                             .keys = "K",
                             .maya_keys = "S; K",
                             .run = [&editor] { apply_to_selection(editor, "set_key", QObject::tr("Key %1"), 0); },
                             .enabled = [&editor] { return keyed_selection(editor).object != 0; }});
    actions.add(Menu::play, {.id = "delete_key",
                             .text = QObject::tr("Delete key"),
                             .icon = "delete_key",
                             .keys = "Alt+K",
                             .run = [&editor] { delete_key(editor); },
                             .enabled = has_keys});
    actions.add_toggle(Menu::play, {.id = "auto_key", .text = QObject::tr("Auto key"), .keys = "Shift+K"},
                       editor.preferences.auto_key);

    QWidget* row = make_row({});
    row->layout()->setSpacing(1);
    for (const char* id : key_action_ids) {
        QAction* action = actions.find(id);
        QToolButton* button =
            button_for(action, action->isCheckable() ? Qt::ToolButtonTextOnly : Qt::ToolButtonIconOnly);
        button->setObjectName(QString(id) + "_button");
        row->layout()->addWidget(button);
    }
    return row;
}

void add_keys(const Studio& studio, AnimateParts& parts) {
    for (const char* id : key_action_ids) {
        parts.workspace.actions.append(studio.actions.find(id));
    }
    parts.editors.insert(parts.editors.begin(), {{QObject::tr("Dope sheet"), make_dope_sheet(studio)},
                                                 {QObject::tr("Curves"), make_curve_editor(studio)}});
    add_parent_section(studio, parts);
}

}  // namespace toile::studio
