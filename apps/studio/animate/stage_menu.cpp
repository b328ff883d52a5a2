#include "animate/key_diamond.h"
#include "animate/parts.h"
#include "editor/strings.h"
#include "files/document_file.h"
#include "toile/core/fields.h"
#include "toile/scene/camera_part.h"
#include "toile/tools/staging.h"
#include "widgets/theme.h"

namespace toile::studio {
namespace {

void present(const Studio& studio, const std::optional<Report>& report) {
    if (report) {
        // Body has nothing to show for a scene with no body.
        if (studio.editor.subject() == nullptr && studio.actions.find("workspace_body")->isChecked()) {
            studio.actions.find("workspace_animate")->trigger();
        }
        studio.editor.select({added_by(*report)});
        show_animate_tab(studio, AnimateTab::object);
    }
}

void add_prop(const Studio& studio, const char* shape, const Vec3& size, const QString& name) {
    Editor& editor = studio.editor;
    const bool is_floor = size.y() == 0;
    const Vec3 place = is_floor ? Vec3::Zero() : free_floor(editor.frame(), studio.viewport.view(), size.x());
    const Call call{"add_prop", Value::Record{{"shape", shape},
                                              {"name", name.toStdString()},
                                              {"size", to_value(size)},
                                              {"position", to_value(Vec3(place + Vec3(0, size.y() / 2, 0)))}}};
    present(studio, editor.apply(call, QObject::tr("Add %1").arg(name.toLower())));
}

/// It hangs within the view, on the other side from the last one.
void add_light(const Studio& studio, const char* type, const QString& name) {
    Editor& editor = studio.editor;
    const Camera camera = studio.viewport.view().camera;
    const float half_height = camera.distance() * std::tan(camera.field_of_view / 2);
    const float side = editor.scene().all<LightPart>().size() % 2 == 0 ? -1 : 1;
    const Vec3 eye = camera.target + camera.world_from_view().linear() * Vec3(side, 0.6F, 1.1F) * half_height;
    const Call call{
        "add_light",
        Value::Record{
            {"type", type}, {"name", name.toStdString()}, {"eye", to_value(eye)}, {"target", to_value(camera.target)}}};
    present(studio, editor.apply(call, QObject::tr("Add %1").arg(name.toLower())));
}

void add_camera(const Studio& studio) {
    Editor& editor = studio.editor;
    const Camera camera = camera_for(studio.viewport.view());
    const Call call{"add_camera", Value::Record{{"name", QObject::tr("Camera").toStdString()},
                                                {"eye", to_value(camera.eye)},
                                                {"target", to_value(camera.target)},
                                                {"up", to_value(camera.up)},
                                                {"field_of_view", camera.field_of_view},
                                                {"orthographic", camera.orthographic}}};
    present(studio, editor.apply(call));
    QAction* look = studio.actions.find("look_through");
    if (editor.animating() && !look->isChecked() &&
        filming_camera(editor.scene(), editor.time()) == editor.selection().object) {
        look->trigger();
    }
}

void add_sound(const Studio& studio) {
    const QString file = ask_for_file(*studio.viewport.window(), QObject::tr("Sound"),
                                      QObject::tr("Sounds (%1)").arg("*.wav *.aif *.aiff *.flac *.ogg *.opus *.mp3"));
    if (!file.isEmpty()) {
        studio.editor.start(
            QObject::tr("Reading the sound"),
            {"add_sound", Value::Record{{"file", native_path(file)}, {"start", keying_time(studio.editor)}}},
            [studio](const Report& report) { present(studio, report); });
    }
}

QAction* add_duplicate(const Studio& studio) {
    Editor& editor = studio.editor;
    const auto selected = [&editor] { return editor.scene().find(editor.selection().object); };
    const auto duplicate = [=, &editor] {
        // Beside the original, so that both can be seen.
        const Object& original = *selected();
        const Box box = posed_bounds(editor.frame(), original.id);
        const float gap = box.isEmpty() ? 0.5F : 1.2F * box.sizes().x();
        const Vec3 offset(has_place(original) && original.parent.object == 0 ? gap : 0, 0, 0);
        present(studio,
                editor.apply({"duplicate", Value::Record{{"object", original.id}, {"offset", to_value(offset)}}},
                             QObject::tr("Duplicate %1").arg(to_qt(original.name))));
    };
    return studio.actions.add(
        Menu::edit, {.id = "duplicate_object",
                     .text = QObject::tr("Duplicate the object"),
                     .icon = "duplicate",
                     .keys = "Ctrl+D",
                     .run = duplicate,
                     .enabled = [=] { return selected() != nullptr && selected()->part->dependencies().empty(); }});
}

}  // namespace

void add_stage_menu(const Studio& studio, AnimateParts& parts) {
    Actions& actions = studio.actions;
    actions.menu(Menu::add)->addSeparator();
    auto* quick = new QMenu(&studio.viewport);
    quick->setObjectName("stage_menu");

    QMenu* props = actions.menu(Menu::add)->addMenu(icon("prop"), QObject::tr("Prop"));
    const auto offer_prop = [&](const char* id, const char* shape, const Vec3& size, const QString& name) {
        const char* picture = shape == std::string_view("box") ? "prop" : shape;
        quick->addAction(actions.add(
            props, {.id = id, .text = name, .icon = picture, .run = [=] { add_prop(studio, shape, size, name); }}));
    };
    offer_prop("add_box", "box", {0.5F, 0.5F, 0.5F}, QObject::tr("Box"));
    offer_prop("add_sphere", "sphere", {0.4F, 0.4F, 0.4F}, QObject::tr("Sphere"));
    offer_prop("add_cylinder", "cylinder", {0.3F, 0.6F, 0.3F}, QObject::tr("Cylinder"));
    offer_prop("add_floor", "plane", {6, 0, 6}, QObject::tr("Plane"));
    quick->addSeparator();

    QMenu* lights = actions.menu(Menu::add)->addMenu(icon("light"), QObject::tr("Light"));
    const auto offer_light = [&](const char* id, const char* type, const QString& name) {
        quick->addAction(actions.add(
            lights, {.id = id, .text = name, .icon = "light", .run = [=] { add_light(studio, type, name); }}));
    };
    offer_light("add_sun", "sun", QObject::tr("Sun"));
    offer_light("add_point_light", "point", QObject::tr("Point light"));
    offer_light("add_spotlight", "spot", QObject::tr("Spotlight"));
    offer_light("add_area_light", "area", QObject::tr("Area light"));
    quick->addSeparator();

    quick->addAction(actions.add(
        Menu::add, {.id = "add_camera", .text = QObject::tr("Camera, at this view"), .icon = "camera", .run = [studio] {
                        add_camera(studio);
                    }}));
    quick->addAction(actions.add(
        Menu::add,
        {.id = "add_sound", .text = QObject::tr("Sound…"), .icon = "sound", .run = [studio] { add_sound(studio); }}));
    parts.workspace.actions << actions.add(Menu::add, {.id = "add_to_stage",
                                                       .text = QObject::tr("Add at the pointer…"),
                                                       .keys = "Shift+A",
                                                       .run = [quick] { quick->popup(QCursor::pos()); }})
                            << add_duplicate(studio);
    actions.menu(Menu::add)->addSeparator();
}

}  // namespace toile::studio
