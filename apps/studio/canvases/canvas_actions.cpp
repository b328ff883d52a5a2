#include <QApplication>
#include <QEvent>

#include "body/labels.h"
#include "canvases/parts.h"
#include "files/document_file.h"
#include "toile/tools/canvas_placing.h"

namespace toile::studio {
namespace {

class CanvasActions final : public QObject {
    Q_DECLARE_TR_FUNCTIONS(toile::studio::CanvasActions)

public:
    explicit CanvasActions(Easel& easel)
        : QObject(&easel),
          easel_(easel),
          editor_(easel.studio.editor),
          actions_(easel.studio.actions),
          menu_(easel.add_menu(Menu::edit, tr("Canvases"), "canvases_menu")) {
        const auto face = [this] { easel_.glide_to(camera_facing(*easel_.placed(), easel_.studio.viewport.view())); };
        actions_.add(Menu::view, {.id = "face_canvas",
                                  .text = tr("Face this canvas"),
                                  .icon = "face_canvas",
                                  .keys = "2",
                                  .run = face,
                                  .enabled = [this] { return easel_.placed() != nullptr; }});
        actions_.add_toggle(
            Menu::view,
            {.id = "rule_canvas", .text = tr("Grid and cut lines on this canvas"), .icon = "ruled", .keys = "Shift+G"},
            easel.ruled);
        add_copying();
        menu_->addSeparator();
        add_grouping();
        menu_->addSeparator();
        add_hanging();
        easel.desk.open_changed.listen(this, [this] { actions_.find("delete")->installEventFilter(this); });
    }

protected:
    /// Some canvas is always active, so the window's Delete key may take it only from someone who is choosing canvases.
    bool eventFilter(QObject* /*watched*/, QEvent* event) override {
        if (event->type() != QEvent::Shortcut || !easel_.desk.is_open() || !easel_.desk.selected().empty() ||
            !is_canvas_or_group(editor_.scene().find(editor_.selection().object))) {
            return false;
        }
        const QWidget* focus = QApplication::focusWidget();
        if (actions_.find("tool_canvas")->isChecked() || (focus != nullptr && focus->objectName() == "outliner")) {
            return false;
        }
        editor_.tell(Message::Level::note,
                     tr("To delete strokes, select them first (V). To delete a canvas, take the Canvas tool (Y)"));
        return true;
    }

private:
    /// An action needs something chosen, beside what it says.
    void add(ActionSpec spec) {
        spec.enabled = [this, more = std::move(spec.enabled)] {
            return easel_.leader() != nullptr && (!more || more());
        };
        actions_.add(menu_, std::move(spec));
    }

    [[nodiscard]] const Object& leader() const { return *easel_.leader(); }
    [[nodiscard]] QString name() const { return to_qt(leader().name); }
    [[nodiscard]] Value chosen() const { return Value::List(easel_.chosen().begin(), easel_.chosen().end()); }
    [[nodiscard]] bool is_alone() const { return easel_.chosen().size() == 1; }

    /// The chosen group, or the one that holds the chosen canvas; else 0.
    [[nodiscard]] ObjectId group() const {
        for (const Object* object : {&leader(), editor_.scene().find(leader().parent.object)}) {
            if (object != nullptr && object->as<GroupPart>() != nullptr) {
                return object->id;
            }
        }
        return 0;
    }

    void add_copying() {
        const auto duplicate = [this] {
            if (easel_.add({"duplicate_canvas", Value::Record{{"object", leader().id}}},
                           tr("Duplicate %1").arg(name()))) {
                easel_.trigger("tool_canvas");
                editor_.tell(Message::Level::note, tr("The copy lies on the original: drag an arrow to move it"));
            }
        };
        const auto remove = [this] {
            editor_.apply({"delete", Value::Record{{"object", is_alone() ? Value(leader().id) : chosen()}}},
                          is_alone() ? tr("Delete %1").arg(name()) : tr("Delete canvases"));
        };
        add({.id = "duplicate_canvas",
             .text = tr("Duplicate the canvas"),
             .icon = "duplicate",
             .run = duplicate,
             .enabled = [this] { return is_alone(); }});
        add({.id = "delete_canvas", .text = tr("Delete the canvas"), .icon = "delete", .run = remove});
    }

    void add_grouping() {
        const auto group_them = [this] {
            easel_.add(easel_.timed({"group_canvases", Value::Record{{"objects", chosen()}}}), tr("Group canvases"));
        };
        const auto ungroup = [this] {
            editor_.apply(easel_.timed({"ungroup_canvases", Value::Record{{"group", group()}}}),
                          tr("Ungroup canvases"));
        };
        const auto join = [this] {
            const Value planes = is_alone() ? Value(Value::List{group()}) : chosen();
            easel_.add(easel_.timed({"join_canvases", Value::Record{{"canvases", planes}}}), tr("Join canvases"));
        };
        const auto in_group = [this] { return group() != 0; };
        add({.id = "group_canvases",
             .text = tr("Group the chosen canvases"),
             .icon = "group",
             .run = group_them,
             .enabled = [this] { return !is_alone(); }});
        add({.id = "ungroup_canvases", .text = tr("Ungroup canvases"), .run = ungroup, .enabled = in_group});
        add({.id = "join_canvases",
             .text = tr("Join into one polyhedral canvas"),
             .icon = "faceted_canvas",
             .run = join,
             .enabled = [=, this] { return !is_alone() || in_group(); }});
        add({.id = "save_assembly",
             .text = tr("Save as an assembly…"),
             .icon = "save",
             .run = [this] { save(true); },
             .enabled = [this] { return is_alone(); }});
        add({.id = "save_blank_assembly",
             .text = tr("Save as an assembly with no strokes…"),
             .run = [this] { save(false); },
             .enabled = [this] { return is_alone(); }});
    }

    void save(bool with_strokes) {
        const ObjectId object = leader().id;
        const QString file = easel_.studio.document.ask_to_write(tr("Save an assembly"), tr("Toile scenes"), {".toile"},
                                                                 name().replace('/', '-'));
        if (!file.isEmpty()) {
            const Value::Record parameters{
                {"object", object}, {"path", native_path(file)}, {"with_strokes", with_strokes}};
            editor_.start(tr("Saving the assembly"), {"save_assembly", parameters}, [this, file](const Report&) {
                editor_.tell(Message::Level::note, tr("Saved %1").arg(file));
            });
        }
    }

    void add_hanging() {
        const auto hang = [this] {
            easel_.ask_for_joint([this, object = leader().id](const JointHit& hit, const Pointer& /*pointer*/) {
                const std::string joint = skeleton_in(editor_.frame(), hit.object)->skeleton->joints[hit.joint].name;
                const Value::Record parameters{{"object", object}, {"parent", hit.object}, {"joint", joint}};
                const QString step = tr("Hang %1 on %2").arg(easel_.name_of(object), joint_phrase(joint));
                if (editor_.apply(easel_.timed({"set_parent", parameters}), step)) {
                    editor_.tell(Message::Level::note, tr("It now moves with %1").arg(joint_phrase(joint)));
                }
            });
        };
        const auto take_off = [this] {
            editor_.apply(easel_.timed({"set_parent", Value::Record{{"object", leader().id}}}),
                          tr("Take %1 off its joint").arg(name()));
        };
        const auto can_hang = [this] {
            const auto* part = leader().as<CanvasPart>();
            return editor_.rigged() != nullptr && is_alone() && (part == nullptr || part->host == 0);
        };
        add({.id = "hang_canvas",
             .text = tr("Hang it on a joint…"),
             .icon = "joints",
             .run = hang,
             .enabled = can_hang});
        add({.id = "unhang_canvas", .text = tr("Take it off its joint"), .run = take_off, .enabled = [this] {
                 return !leader().parent.joint.empty();
             }});
    }

    Easel& easel_;
    Editor& editor_;
    Actions& actions_;
    QMenu* menu_;
};

}  // namespace

void add_canvas_actions(Easel& easel) {
    new CanvasActions(easel);
}

}  // namespace toile::studio
