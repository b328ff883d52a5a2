#include <QDialog>
#include <QSpinBox>

#include "body/labels.h"
#include "canvases/parts.h"
#include "files/document_file.h"
#include "sketch/pad.h"
#include "toile/core/fields.h"
#include "toile/tools/canvas_placing.h"
#include "widgets/fields.h"
#include "window/operation_form.h"

namespace toile::studio {
namespace {

/// Asks for an assembly's count and its spacing or radius, and shows it in the scene meanwhile.
class AssemblyDialog final : public QDialog {
    Q_DECLARE_TR_FUNCTIONS(toile::studio::AssemblyDialog)

public:
    /// `length` names the parameter that `label` stands for; null where there is none.
    AssemblyDialog(Easel& easel, const QString& title, Call call, const char* length, const QString& label)
        : QDialog(&easel.studio.viewport), editor_(easel.studio.editor), call_(std::move(call)) {
        setWindowTitle(title);
        auto* column = new QVBoxLayout(this);
        auto* count = new QSpinBox;
        count->setAccessibleName(tr("Canvases"));
        count->setRange(call_.parameters.at("kind") == Value("ring") ? 3 : 2, 64);
        count->setValue(static_cast<int>(call_.parameters.at("count").number()));
        count->setButtonSymbols(QAbstractSpinBox::NoButtons);
        count->setAlignment(Qt::AlignRight);
        count->setFixedWidth(100);
        connect(count, &QSpinBox::valueChanged, this, [this](int to) { set("count", to); });
        add_row(*column, count->accessibleName(), count);
        if (length != nullptr) {
            auto* field = new TypedField(editor_, label, Quantity::length, [this, length](std::optional<double> value) {
                set(length, value.value_or(call_.parameters.at(length).number()));
            });
            field->show_value(call_.parameters.at(length).number());
            add_row(*column, label, field);
        }
        column->addWidget(make_dialog_buttons(*this, tr("Add")));
        set("count", count->value());
        // Out of the way of what it shows.
        move(parentWidget()->mapToGlobal(QPoint(16, 16)));
    }

    [[nodiscard]] const Call& call() const { return call_; }

private:
    void set(const char* parameter, double value) {
        call_.parameters[parameter] = value;
        if (const Value* radius = call_.parameters.find("radius")) {
            // The sheets of a ring meet.
            const double width = 2 * radius->number() * std::tan(pi / call_.parameters.at("count").number());
            call_.parameters["size"] = Value::List{width, call_.parameters.at("size").list().back()};
        }
        editor_.preview(call_);
    }

    Editor& editor_;
    Call call_;
};

class NewCanvases final : public QObject {
    Q_DECLARE_TR_FUNCTIONS(toile::studio::NewCanvases)

public:
    explicit NewCanvases(Easel& easel)
        : QObject(&easel),
          easel_(easel),
          editor_(easel.studio.editor),
          actions_(easel.studio.actions),
          menu_(easel.add_menu(Menu::add, tr("New canvas"), "new_canvas_menu")) {
        add_planes();
        add_hinges();
        menu_->addSeparator();
        add_others();
        menu_->addSeparator();
        add_assemblies();
    }

private:
    [[nodiscard]] View view() const { return easel_.studio.viewport.view(); }
    [[nodiscard]] bool has_plane() const { return easel_.placed() != nullptr && !easel_.desk.part()->mesh; }
    [[nodiscard]] sketch::PlacedSheet active_sheet() const { return sheet_of(*easel_.placed(), easel_.camera()); }

    bool add_plane(const sketch::PlacedSheet& sheet) {
        return easel_.add(sheet_call("add_canvas", sheet), tr("Add a canvas"));
    }

    void add_planes() {
        const auto parallel = [this] {
            if (add_plane(sheet_parallel_to(active_sheet(), easel_.camera()))) {
                easel_.trigger("tool_canvas");
            }
        };
        actions_.add(menu_, {.id = "add_canvas_facing",
                             .text = tr("Facing the view"),
                             .icon = "add_canvas",
                             .keys = "Shift+A",
                             .run = [this] { add_plane(sheet_facing(view(), false)); }});
        actions_.add(menu_, {.id = "add_canvas_upright", .text = tr("Upright, like a wall"), .run = [this] {
                                 add_plane(sheet_facing(view(), true));
                             }});
        actions_.add(menu_, {.id = "add_canvas_floor", .text = tr("On the floor"), .run = [this] {
                                 add_plane(sheet_on_floor(view()));
                             }});
        actions_.add(menu_, {.id = "add_canvas_parallel",
                             .text = tr("Parallel to this one"),
                             .run = parallel,
                             .enabled = [this] { return has_plane(); }});
    }

    void add_hinges() {
        QMenu* hinges = menu_->addMenu(tr("Hinged on this one"));
        for (const auto& [id, text, side] : {std::tuple("hinge_left", tr("At its left edge"), Vec2(-1, 0)),
                                             std::tuple("hinge_right", tr("At its right edge"), Vec2(1, 0)),
                                             std::tuple("hinge_top", tr("At its top edge"), Vec2(0, 1)),
                                             std::tuple("hinge_bottom", tr("At its bottom edge"), Vec2(0, -1))}) {
            actions_.add(hinges, {.id = id,
                                  .text = text,
                                  .run = [this, at = side] { hinge(edge_of(active_sheet(), at)); },
                                  .enabled = [this] { return has_plane(); }});
        }
        actions_.add(hinges, {.id = "hinge_stroke",
                              .text = tr("Along the selected stroke"),
                              .run = [this] { hinge_on_stroke(); },
                              .enabled = [this] { return has_plane() && easel_.desk.selected().size() == 1; }});
    }

    void hinge_on_stroke() {
        const Desk& desk = easel_.desk;
        const Affine world_from_layer = desk.support(easel_.camera())->world_from_canvas;
        for (const sketch::Layer& layer : desk.part()->drawing.layers) {
            for (const sketch::Cel& cel : layer.cels) {
                if (const auto stroke = cel.strokes.find(desk.selected().front())) {
                    hinge({world_from_layer * stroke->points.front().spot.at,
                           world_from_layer * stroke->points.back().spot.at});
                    return;
                }
            }
        }
    }

    void hinge(const std::array<Vec3, 2>& line) {
        HingedSheet hinged;
        if (editor_.attempt([&] { hinged = sheet_hinged_on(active_sheet(), line, easel_.camera()); }) &&
            add_plane(hinged.sheet)) {
            easel_.trigger("tool_canvas");
            easel_.set_pivot(hinged.side);
        }
    }

    void lay_on_host() {
        std::vector<ObjectId> hosts;
        QStringList names;
        for (const Object* host : bare_hosts(editor_.scene())) {
            hosts.push_back(host->id);
            names.append(to_qt(host->name));
        }
        const auto row = hosts.size() == 1 ? std::optional<std::size_t>(0) : pick_name(easel_, tr("Draw on"), names);
        if (!row) {
            return;
        }
        const QString name = easel_.name_of(hosts[*row]);
        if (easel_.add({"add_canvas", Value::Record{{"on", hosts[*row]}}}, tr("Add a canvas on %1").arg(name))) {
            editor_.tell(Message::Level::note, tr("What you draw now lies on “%1”, and moves with it").arg(name));
        }
    }

    void add_others() {
        const auto on_joint = [this] {
            easel_.ask_for_joint([this](const JointHit& joint, const Pointer& pointer) { hang(joint, pointer); });
        };
        actions_.add(menu_, {.id = "add_canvas_mesh", .text = tr("From a mesh file…"), .icon = "import", .run = [this] {
                                 read("add_canvas", "mesh", tr("Canvas from a mesh"),
                                      tr("Meshes (%1)").arg(character_patterns));
                             }});
        actions_.add(menu_, {.id = "add_canvas_on",
                             .text = tr("On a body or a garment"),
                             .icon = "body",
                             .run = [this] { lay_on_host(); },
                             .enabled = [this] { return !bare_hosts(editor_.scene()).empty(); }});
        actions_.add(menu_, {.id = "add_canvas_joint",
                             .text = tr("Hung on a joint…"),
                             .icon = "joints",
                             .run = on_joint,
                             .enabled = [this] { return editor_.rigged() != nullptr; }});
    }

    /// Facing the view, just clear of the skin that was clicked.
    void hang(const JointHit& joint, const Pointer& pointer) {
        const PosedSkeleton& posed = *skeleton_in(editor_.frame(), joint.object);
        const std::string name = posed.skeleton->joints[joint.joint].name;
        const auto skin = pick_surface(editor_.frame(), pointer.ray());
        sketch::PlacedSheet sheet = sheet_facing(pointer.view, false);
        sheet.size = Vec2::Constant(sheet.size.minCoeff() / 4);
        sheet.world_from_canvas.translation() =
            (skin ? skin->position : Vec3(posed.world_from_joint[joint.joint].translation())) -
            pointer.view.camera.forward() * sheet.size.x() / 8;
        Call call = easel_.timed(sheet_call("add_canvas", sheet));
        call.parameters["parent"] = joint.object;
        call.parameters["joint"] = name;
        easel_.add(call, tr("Hang a canvas on %1").arg(joint_phrase(name)));
    }

    void read(const char* operation, const char* parameter, const QString& title, const QString& filter) {
        const QString file = ask_for_file(easel_.studio.viewport, title, filter);
        if (file.isEmpty()) {
            return;
        }
        Call call{operation, Value::Record{{parameter, native_path(file)}}};
        Message remedy;
        if (call.operation == "load_assembly") {
            call.parameters["position"] = to_value(view().camera.target);
        } else {
            remedy.remedy = tr("Give its unit…");
            remedy.on_remedy = [this, call] { ask_and_run(easel_.studio.viewport, editor_, call, {"units"}); };
        }
        const auto show = [this](const Report& report) {
            easel_.choose({added_by(report)});
            easel_.trigger("tool_canvas");
            if (const auto* part = easel_.leader()->as<CanvasPart>(); part != nullptr && part->mesh) {
                const Box box = bounds(part->mesh->positions.to_vector());
                easel_.glide_to(
                    framing(view().camera, box.transformed(easel_.world_from_canvas()), view().size.aspect()));
            }
        };
        editor_.start(title, call, show, remedy);
    }

    void add_assemblies() {
        const auto add = [this](const char* id, const QString& text, const char* kind, int count, const char* length,
                                const QString& label) {
            actions_.add(menu_, {.id = id, .text = text, .icon = kind, .run = [=, this] {
                                     assemble(QString(text).remove(QChar(0x2026)), kind, count, length, label);
                                 }});
        };
        add("add_axial", tr("Canvases about an axis…"), "axial", 4, nullptr, {});
        add("add_stack", tr("Stack of canvases…"), "stack", 4, "spacing", tr("Spacing"));
        add("add_ring", tr("Ring of canvases…"), "ring", 6, "radius", tr("Radius"));
        actions_.add(menu_, {.id = "load_assembly", .text = tr("Saved assembly…"), .icon = "open", .run = [this] {
                                 read("load_assembly", "path", tr("Load an assembly"), tr("Toile scenes (*.toile)"));
                             }});
    }

    void assemble(const QString& title, const char* kind, int count, const char* length, const QString& label) {
        const sketch::PlacedSheet wall = sheet_facing(view(), true);
        const float side = 0.6F * wall.size.minCoeff();
        Call call{"add_assembly", Value::Record{{"kind", kind},
                                                {"count", count},
                                                {"position", to_value(Vec3(wall.world_from_canvas.translation()))},
                                                {"normal", to_value(Vec3(wall.world_from_canvas.linear().col(2)))},
                                                {"size", to_value(Vec2(side, side))}}};
        if (length != nullptr) {
            call.parameters[length] = side * (kind == std::string_view("ring") ? 0.87F : 0.4F);
        }
        easel_.trigger("tool_canvas");
        AssemblyDialog dialog(easel_, title, call, length, label);
        const bool accepted = dialog.exec() == QDialog::Accepted;
        editor_.cancel();
        if (accepted) {
            easel_.add(dialog.call(), tr("Add an assembly"));
        }
    }

    Easel& easel_;
    Editor& editor_;
    Actions& actions_;
    QMenu* menu_;
};

}  // namespace

void add_new_canvas_actions(Easel& easel) {
    new NewCanvases(easel);
}

}  // namespace toile::studio
