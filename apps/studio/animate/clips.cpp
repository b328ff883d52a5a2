#include "animate/clips.h"

#include <QTabBar>
#include <QTabWidget>

#include "animate/key_actions.h"
#include "animate/key_diamond.h"
#include "animate/parts.h"
#include "widgets/controls.h"

namespace toile::studio {
namespace {

class ClipPage final : public Page {
public:
    ClipPage(Editor& editor, StripChoice& choice) {
        auto* note = make_note(
            QObject::tr("Add strips in the Clips editor under the timeline, and click one to see its settings."));
        auto* strip = new Section("clip_strip", QObject::tr("Strip"), true);
        strip->content().addWidget(make_strip_settings(editor, choice));
        auto* warp = new Section("clip_warp", QObject::tr("Time warp"), true);
        warp->content().addWidget(make_warp_plot(editor, choice));
        column().addWidget(make_blend_sliders(editor, choice));
        for (QWidget* widget : std::array<QWidget*, 3>{note, strip, warp}) {
            column().addWidget(widget);
        }
        const auto show = [=, &choice] {
            const bool chosen = choice.tracks() != nullptr;
            note->setVisible(!chosen);
            strip->setVisible(chosen);
            warp->setVisible(chosen);
        };
        editor.watch(this, show);
        choice.changed.listen(this, show);
        show();
    }
};

}  // namespace

StripChoice::StripChoice(Editor& editor) : QObject(&editor), editor_(editor) {
    editor.document_replaced.listen(this, [this] { choose(0, {}); });
    editor.selection_changed.listen(this, [this] {
        if (animated_object(editor_) != object_) {
            choose(0, {});
        }
    });
}

void StripChoice::choose(ObjectId object, std::string strip) {
    object_ = object;
    strip_ = std::move(strip);
    changed.send();
}

const Object* StripChoice::tracks() const {
    const Object* found = tracks_of(editor_.scene(), object_);
    const ClipStrip* strip = found == nullptr ? nullptr : found->as<TracksPart>()->strip_named(strip_);
    return strip != nullptr && editor_.scene().find(strip->clip) != nullptr ? found : nullptr;
}

std::optional<TimedStrip> StripChoice::timed() const {
    std::optional<TimedStrip> found;
    if (const Object* holder = tracks()) {
        editor_.attempt([&] {
            for (const TimedStrip& each : timed_strips(editor_.scene(), *holder)) {
                found = each.strip.name == strip_ ? each : found;
            }
        });
    }
    return found;
}

Call StripChoice::call(const char* operation, Value::Record parameters) const {
    parameters.emplace_back("object", object_);
    parameters.emplace_back("strip", strip_);
    return {operation, std::move(parameters)};
}

void StripChoice::apply_and_choose(ObjectId object, const Call& call, const QString& step) {
    if (const auto report = editor_.apply(call, step)) {
        choose(object, report->data.at("strip").text());
    }
}

ObjectId animated_object(const Editor& editor) {
    const Object* object = editor.scene().find(keyed_selection(editor).object);
    return object == nullptr ? 0 : owner_of(*object);
}

void add_clips(const Studio& studio, AnimateParts& parts) {
    Editor& editor = studio.editor;
    auto* choice = new StripChoice(editor);
    parts.workspace.actions << studio.actions.add(
        Menu::play,
        {.id = "add_marker", .text = QObject::tr("Add a marker"), .icon = "time_marker", .keys = "M", .run = [&editor] {
             editor.apply({"add_marker", Value::Record{{"time", keying_time(editor)}}});
         }});
    parts.editors.emplace_back(QObject::tr("Clips"), make_clip_view(studio, *choice));

    auto* tabs = qobject_cast<QTabWidget*>(parts.workspace.panel);
    auto* page = new ClipPage(editor, *choice);
    page->setObjectName("clip_page");
    tabs->addTab(page, QObject::tr("Clip"));
    choice->changed.listen(page, [=] {
        if (choice->tracks() != nullptr) {
            tabs->setCurrentWidget(page);
        }
    });
}

}  // namespace toile::studio
