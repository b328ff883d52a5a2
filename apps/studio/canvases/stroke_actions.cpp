#include <QApplication>
#include <QClipboard>
#include <QLineEdit>
#include <QMimeData>

#include "animate/parts.h"
#include "canvases/parts.h"
#include "canvases/selected_strokes.h"
#include "toile/core/fields.h"

namespace toile::studio {
namespace {

constexpr auto clip_type = "application/x-toile-strokes";

/// A field that is being typed in leaves Ctrl and a letter to the window, and these are its own.
std::function<void()> unless_typing(std::function<void(QLineEdit*)> edit, std::function<void()> run) {
    return [edit = std::move(edit), run = std::move(run)] {
        auto* field = qobject_cast<QLineEdit*>(QApplication::focusWidget());
        field != nullptr ? edit(field) : run();
    };
}

class StrokeActions final : public QObject {
    Q_DECLARE_TR_FUNCTIONS(toile::studio::StrokeActions)

public:
    StrokeActions(Easel& easel, SelectedStrokes& selected)
        : QObject(&selected),
          easel_(easel),
          editor_(easel.studio.editor),
          desk_(easel.desk),
          selected_(selected),
          menu_(easel.add_menu(Menu::edit, tr("Strokes"), "strokes_menu")) {
        add_clipboard();
        menu_->addSeparator();
        add_arranging();
        menu_->addSeparator();
        add_style_actions(easel, selected, menu_);
        menu_->addSeparator();
        add_changing();
    }

private:
    /// Unless it says otherwise, an action needs selected strokes.
    void add(ActionSpec spec) {
        spec.enabled = [this, more = std::move(spec.enabled)] {
            return !desk_.selected().empty() && (!more || more());
        };
        easel_.studio.actions.add(menu_, std::move(spec));
    }

    std::function<void()> edit(const char* operation, const QString& step, const Value::Record& parameters = {}) {
        return [=, this] { editor_.apply(selected_.call(operation, parameters), step); };
    }

    void add_clipboard() {
        Actions& actions = easel_.studio.actions;
        const auto has_canvas = [this] { return desk_.canvas() != 0; };
        const auto select_all = [this] {
            easel_.trigger("tool_select_strokes");
            selected_.select_all();
        };
        const auto cut = [this] {
            if (copy()) {
                edit("delete_strokes", tr("Cut strokes"))();
            }
        };
        actions.add(menu_, {.id = "select_all_strokes",
                            .text = tr("Select all"),
                            .keys = "Ctrl+A",
                            .run = unless_typing(&QLineEdit::selectAll, select_all),
                            .enabled = has_canvas});
        add({.id = "select_no_strokes", .text = tr("Select none"), .keys = "Ctrl+Shift+A", .run = [this] {
                 desk_.select({});
             }});
        menu_->addSeparator();
        add({.id = "cut_strokes", .text = tr("Cut"), .keys = "Ctrl+X", .run = unless_typing(&QLineEdit::cut, cut)});
        const auto keep = unless_typing(&QLineEdit::copy, [this] { copy(); });
        add({.id = "copy_strokes", .text = tr("Copy"), .keys = "Ctrl+C", .run = keep});
        actions.add(menu_, {.id = "paste_strokes",
                            .text = tr("Paste"),
                            .keys = "Ctrl+V",
                            .run = unless_typing(&QLineEdit::paste, [this] { paste(); }),
                            .enabled = has_canvas});
        add({.id = "duplicate_strokes", .text = tr("Duplicate"), .icon = "duplicate", .keys = "Ctrl+D", .run = [this] {
                 duplicate();
             }});
        add({.id = "delete_strokes",
             .text = tr("Delete strokes"),
             .icon = "delete",
             .run = edit("delete_strokes", tr("Delete strokes"))});
    }

    void add_arranging() {
        const auto is_grouped = [](const sketch::StrokeView& stroke) { return stroke.head.group != 0; };
        add({.id = "group_strokes",
             .text = tr("Group"),
             .icon = "group",
             .keys = "Ctrl+G",
             .run = edit("group_strokes", tr("Group strokes")),
             .enabled = [this] { return desk_.selected().size() > 1; }});
        add({.id = "ungroup_strokes",
             .text = tr("Ungroup"),
             .keys = "Ctrl+Shift+G",
             .run = edit("ungroup_strokes", tr("Ungroup strokes")),
             .enabled = [=, this] { return std::ranges::any_of(selected_.strokes(), is_grouped); }});
        add({.id = "strokes_to_front",
             .text = tr("Bring to the front"),
             .icon = "raise",
             .keys = "Ctrl+]",
             .run = edit("order_strokes", tr("Bring strokes to the front"), {{"to", "front"}})});
        add({.id = "strokes_to_back",
             .text = tr("Send to the back"),
             .icon = "lower",
             .keys = "Ctrl+[",
             .run = edit("order_strokes", tr("Send strokes to the back"), {{"to", "back"}})});
        add({.id = "strokes_to_layer",
             .text = tr("Move to a layer…"),
             .icon = "layer",
             .run = [this] { ask_for_layer(); },
             .enabled = [this] { return desk_.part() != nullptr && desk_.part()->drawing.layers.size() > 1; }});
    }

    void add_changing() {
        const auto animate = [this] {
            if (const ObjectId canvas = desk_.canvas(); editor_.apply(selected_.call("add_stroke_set"))) {
                easel_.trigger("workspace_animate");
                editor_.select({canvas});
                show_animate_tab(easel_.studio, AnimateTab::object);
            }
        };
        add({.id = "animate_strokes", .text = tr("Animate"), .icon = "add_key", .run = animate});
        add({.id = "merge_strokes",
             .text = tr("Merge into a region"),
             .icon = "merge",
             .keys = "Ctrl+J",
             .run = [this] { merge(); },
             .enabled = [this] { return desk_.part() != nullptr && !desk_.part()->mesh; }});
        add({.id = "transfer_strokes",
             .text = tr("Transfer to another canvas…"),
             .icon = "transfer",
             .keys = "Ctrl+T",
             .run = [this] { ask_for_canvas(); }});
    }

    void select_reported(const Report& report) {
        std::vector<sketch::StrokeId> ids;
        for (const Value& id : report.data.at("strokes").list()) {
            ids.push_back(static_cast<sketch::StrokeId>(id.number()));
        }
        easel_.trigger("tool_select_strokes");
        desk_.select(std::move(ids));
    }

    std::optional<Value> clip() {
        const auto report = editor_.apply(easel_.timed(selected_.call("copy_strokes")));
        return report ? std::optional(report->data.at("clip")) : std::nullopt;
    }

    bool copy() {
        const auto copied = clip();
        if (copied) {
            auto* data = new QMimeData;
            data->setData(clip_type, QByteArray::fromStdString(to_json(*copied)));
            QApplication::clipboard()->setMimeData(data);
            source_ = {editor_.generation(), desk_.canvas()};
        }
        return copied.has_value();
    }

    /// In place on the canvas that they came from, as from one frame to the next; elsewhere in the middle of the view.
    void paste() {
        const QMimeData* data = QApplication::clipboard()->mimeData();
        if (data == nullptr || !data->hasFormat(clip_type)) {
            editor_.tell(Message::Level::note, tr("The clipboard holds no strokes"));
            return;
        }
        Call call = desk_.cel_call("paste_strokes", {{"clip", data->data(clip_type).toStdString()}});
        const View view = easel_.studio.viewport.view();
        const auto support = desk_.support(view.camera);
        if (support && source_ != std::pair(editor_.generation(), desk_.canvas())) {
            if (const auto spot = sketch::spot_under(*support, view, Vec2(view.size.width, view.size.height) / 2)) {
                call.parameters["at"] = to_value(sketch::position_on(support->facets.get(), *spot));
            }
        }
        if (const auto report = editor_.apply(call, tr("Paste strokes"))) {
            select_reported(*report);
        }
    }

    void duplicate() {
        const View view = easel_.studio.viewport.view();
        const auto box = selected_.box(view.camera);
        const auto copied = box ? clip() : std::nullopt;
        if (!copied) {
            return;
        }
        const float pixel = view.pixel_span(box->world_from_canvas * box->canvas_from_box.translation()) /
                            box->world_from_canvas.linear().col(0).norm();
        const Vec3 offset = box->canvas_from_box.linear() * Vec3(16, -16, 0) * pixel;
        const Call call = desk_.cel_call("paste_strokes", {{"clip", *copied}, {"offset", to_value(offset)}});
        if (const auto report = editor_.apply(call, tr("Duplicate strokes"))) {
            select_reported(*report);
        }
    }

    void merge() {
        const auto then = [this, canvas = desk_.canvas()](const Report& report) {
            if (desk_.canvas() == canvas && easel_.studio.actions.find("tool_select_strokes")->isChecked()) {
                desk_.select({static_cast<sketch::StrokeId>(report.data.at("stroke").number())});
            }
            editor_.tell(Message::Level::note, tr("Merged: %L1 triangles became %L2")
                                                   .arg(qRound64(report.data.at("triangles_before").number()))
                                                   .arg(qRound64(report.data.at("triangles_after").number())));
        };
        editor_.start(tr("Merging strokes"), selected_.call("merge_strokes"), then, {}, tr("Merge strokes"));
    }

    void ask_for_layer() {
        QStringList names;
        for (const sketch::Layer& layer : desk_.part()->drawing.layers) {
            names.prepend(to_qt(layer.name));
        }
        if (const auto row = pick_name(easel_, tr("Move to"), names)) {
            const std::size_t layer = names.size() - 1 - *row;
            if (editor_.apply(easel_.timed(selected_.call("order_strokes", {{"layer", layer}})),
                              tr("Move strokes to a layer"))) {
                desk_.choose_layer(layer);
            }
        }
    }

    void ask_for_canvas() {
        QStringList names;
        std::vector<ObjectId> ids;
        for (const PlacedCanvas& placed : editor_.frame().canvases) {
            if (placed.object != desk_.canvas()) {
                ids.push_back(placed.object);
            }
        }
        // The newest is the likeliest to have been made for them.
        std::ranges::sort(ids, std::greater());
        std::ranges::transform(ids, std::back_inserter(names), [this](ObjectId id) { return easel_.name_of(id); });
        if (ids.empty()) {
            editor_.tell(Message::Level::note, tr("Add another canvas first: the strokes will look the same on it"));
            return;
        }
        const auto row = pick_name(easel_, tr("Transfer, as seen from here, to"), names);
        if (!row) {
            return;
        }
        const View view = easel_.studio.viewport.view();
        const Call call =
            selected_.call("transfer_strokes", {{"to", ids[*row]},
                                                {"camera", to_value(view.camera)},
                                                {"size", Value::List{view.size.width, view.size.height}}});
        if (const auto report = editor_.apply(easel_.timed(call), tr("Transfer strokes"))) {
            desk_.choose_canvas(ids[*row]);
            select_reported(*report);
        }
    }

    Easel& easel_;
    Editor& editor_;
    Desk& desk_;
    SelectedStrokes& selected_;
    QMenu* menu_;
    std::pair<int, ObjectId> source_;  ///< the document and the canvas that were copied from last
};

}  // namespace

void add_stroke_actions(Easel& easel, SelectedStrokes& selected) {
    new StrokeActions(easel, selected);
}

}  // namespace toile::studio
