#include "files/exchange.h"

#include <QDir>
#include <QFileInfo>
#include <QRegularExpression>

#include "body/labels.h"
#include "editor/wording.h"
#include "people/people.h"
#include "people/table_view.h"
#include "photo/photo_board.h"
#include "toile/cloth/fabrics.h"
#include "toile/core/fields.h"
#include "toile/io/mesh_file.h"
#include "toile/ops/formats.h"
#include "toile/ops/garment_files.h"
#include "toile/scene/body_part.h"
#include "toile/scene/cloth_run.h"
#include "toile/scene/evaluate.h"
#include "toile/scene/moment.h"
#include "toile/scene/views_part.h"
#include "widgets/theme.h"
#include "window/operation_form.h"

namespace toile::studio {
namespace {

/// In the order in which files are taken.
enum class Holds { scene, measurements, learned, character, points, picture, other, motion };

Holds holds(const QString& file) {
    for (const auto& [names, kind] : {std::pair("*.toile", Holds::scene),
                                      {"*.bvh", Holds::motion},
                                      {character_patterns, Holds::character},
                                      {scan_patterns, Holds::points},
                                      {picture_patterns, Holds::picture},
                                      {template_patterns, Holds::learned}}) {
        if (QDir::match(names, QFileInfo(file).fileName())) {
            return kind;
        }
    }
    return is_table_file(native_path(file)) && !is_garment_json(native_path(file)) ? Holds::measurements : Holds::other;
}

Call scan_import(const QString& file) {
    // The panel shows what is in doubt, beside the means to settle it.
    return {"import_scan", Value::Record{{"file", native_path(file)}, {"accept_doubt", true}}};
}

/// Whether it is a mesh with no skeleton, and with vertices enough to be a scan.
bool may_be_scan(const Object& object) {
    constexpr std::size_t fewest = 1000;
    if (object.kind() != "character") {
        return false;
    }
    const Figure figure = figure_of(object);
    std::size_t vertices = 0;
    for (const Surface& surface : figure.surfaces) {
        vertices += surface.mesh.positions.size();
    }
    return figure.skeleton->joints.empty() && vertices >= fewest;
}

bool has_canvases(const Scene& scene) {
    return std::ranges::any_of(scene.objects(),
                               [](const auto& one) { return one->kind() == "canvas" && one->visible; });
}

/// `first`, and then all that can be exported.
QStringList export_extensions(const QString& first) {
    QStringList list{first};
    for (const FileFormat& format : export_formats()) {
        list.append(to_qt(format.extension));
    }
    return list;
}

/// The labels of the measurements that `call` unset and that `body` has not been given again.
QStringList unlocked_by(const Call& call, const Object* body) {
    QStringList labels;
    if (const Value* unset = call.parameters.find("unset"); unset != nullptr && body != nullptr) {
        for (const Value& name : unset->list()) {
            if (!body->as<BodyPart>()->spec.measurements.contains(name.text())) {
                labels.append(measurement_label(name.text()).toLower());
            }
        }
    }
    return labels;
}

/// The notes on one line, after the file's name, where each had its whole path.
QString notes_on(const QString& file, const Report& report) {
    QStringList notes;
    for (const std::string& note : report.notes) {
        notes.append(without_flags(note).remove(file + ": "));
    }
    return QFileInfo(file).fileName() + ": " + notes.join("; ");
}

/// The warnings, and then the notes.
QStringList remarks_on(const QString& file, const Report& report) {
    QStringList lines;
    for (const std::string& warning : report.warnings) {
        lines.append(without_flags(warning).replace(file, QFileInfo(file).fileName()));
    }
    if (!report.notes.empty()) {
        lines.append(notes_on(file, report));
    }
    return lines;
}

/// Asks what to render, and then for the name that the numbers are to follow. `still` renders the present view.
void export_frames(const Studio& studio, DocumentFile& document, const std::function<Call(const QString&)>& still) {
    Editor& editor = studio.editor;
    const bool films = std::ranges::count(editor.scene().objects(), "camera", &Object::kind) > 0;
    const PixelSize size = films ? PixelSize() : studio.viewport.view().size;
    // Video encoders want even sides.
    const QString sides = QString("%1x%2").arg(size.width / 2 * 2).arg(size.height / 2 * 2);
    Call wanted{"render", Value::Record{{"size", sides.toStdString()}}};
    QStringList asked{"size", "frames"};
    if (has_canvases(editor.scene())) {
        asked << "replay" << "replay_speed";
        wanted.parameters["replay"] = duration(editor.scene()) == 0;
    }
    auto call = ask_for_call(studio.viewport, editor, wanted, asked,
                             Exchange::tr("Writes a numbered picture of each frame. It looks through the scene's "
                                          "camera or follows its fly-through, and else stays where the view is."));
    const QString file =
        call ? document.ask_to_write(Exchange::tr("Export frames"), Exchange::tr("PNG pictures"), {".png"}) : QString();
    if (file.isEmpty()) {
        return;
    }
    const QDir folder = QFileInfo(file).dir();
    const QString stem = QFileInfo(file).completeBaseName();
    // The file dialog has asked about the bare name alone.
    const QRegularExpression numbered('^' + QRegularExpression::escape(stem) + R"(\d{4,}\.png$)");
    if (const QStringList taken = folder.entryList(QDir::Files).filter(numbered); !taken.isEmpty()) {
        editor.tell(Message::Level::advice,
                    Exchange::tr("%1 is there already: give the frames another name").arg(taken.front()));
        return;
    }
    const QString pattern = folder.filePath(stem + "####.png");
    const Call view = still(pattern);
    const auto has_flight = [](const Object* views) {
        return views->visible && views->as<ViewsPart>()->keys.size() > 1;
    };
    const bool flies = films || std::ranges::any_of(editor.scene().all<ViewsPart>(), has_flight);
    for (const std::string_view name : {"file", "shading", "background", "grid", "camera"}) {
        if (const Value* value = view.parameters.find(name); value != nullptr && (name != "camera" || !flies)) {
            call->parameters[std::string(name)] = *value;
        }
    }
    editor.start(Exchange::tr("Exporting frames"), *call, [&editor, pattern](const Report&) {
        editor.tell(Message::Level::note, Exchange::tr("Exported %1").arg(pattern));
    });
}

QString reading(const QString& file) {
    return Exchange::tr("Reading %1").arg(QFileInfo(file).fileName());
}

}  // namespace

Exchange::Exchange(const Studio& studio, DocumentFile& document) : studio_(studio), document_(document) {
    add_imports();
    add_exports();
    document.foreign_chosen.listen(this, [this](const QString& file) { open_foreign(file); });
    studio.actions.menu(Menu::file)->addSeparator();
}

void Exchange::add_imports() {
    QMenu* menu = studio_.actions.menu(Menu::file)->addMenu(icon("import"), tr("&Import"));
    const auto add = [&](ActionSpec spec, const QString& filter) {
        spec.run = [=, this] {
            const QString file = ask_for_file(*studio_.viewport.window(), tr("Import"), filter);
            import_each(file.isEmpty() ? QStringList() : QStringList{file});
        };
        studio_.actions.add(menu, std::move(spec));
    };
    add({.id = "import_character", .text = tr("Character or mesh…"), .icon = "character"},
        tr("Characters and meshes (%1)").arg(character_patterns));
    add({.id = "import_measurements", .text = tr("Measurements…"), .icon = "tape"},
        tr("Measurements (%1)").arg(table_patterns()));
    add({.id = "import_motion", .text = tr("Motion capture…"), .icon = "motion", .keys = "Ctrl+M"},
        tr("Motion capture (*.bvh)"));
    add_people(*menu);
    add({.id = "import", .text = tr("Any file…"), .icon = "import", .keys = "Ctrl+I"},
        tr("Files that Toile reads (%1 %2 %3)").arg(import_patterns(), picture_patterns, template_patterns));
}

void Exchange::add_people(QMenu& imports) {
    Actions& actions = studio_.actions;
    const auto with_file = [this](const QString& title, const QString& filter,
                                  const std::function<void(const QString&)>& use) {
        return [=, this] {
            if (const QString file = ask_for_file(*studio_.viewport.window(), title, filter); !file.isEmpty()) {
                use(file);
            }
        };
    };
    imports.addAction(actions.add(Menu::add, {.id = "add_scan",
                                              .text = tr("Scan of a person…"),
                                              .icon = "scan",
                                              .run = with_file(tr("Scan"), tr("Scans (%1)").arg(scan_patterns),
                                                               [this](const QString& file) { import_scan(file); })}));
    imports.addAction(actions.add(Menu::add, {.id = "add_photographs",
                                              .text = tr("Photographs of a person…"),
                                              .icon = "photographs",
                                              .run = [this] { ask_for_photographs(studio_, true); }}));
    actions.menu(Menu::add)->addSeparator();
    actions.add(Menu::add, {.id = "add_population", .text = tr("Population…"), .icon = "population", .run = [this] {
                                ask_for_population(studio_, document_);
                            }});
    actions.add(Menu::add, {.id = "learn", .text = tr("Learn a template…"), .icon = "learn", .run = [this] {
                                ask_to_learn(studio_, document_);
                            }});
    actions.add(Menu::add, {.id = "add_learned",
                            .text = tr("Body from a learned template…"),
                            .run = with_file(tr("Template"), tr("Learned templates (%1)").arg(template_patterns),
                                             [this](const QString& file) { add_body_from_template(studio_, file); })});
    actions.menu(Menu::add)->addSeparator();
}

void Exchange::add_exports() {
    QMenu* menu = studio_.actions.menu(Menu::file)->addMenu(icon("export"), tr("&Export"));

    menu->setObjectName("export_menu");
    const auto add = [&](ActionSpec spec, const QString& filter, const QString& extension) {
        spec.enabled = [this, extension] {
            const Scene& scene = studio_.editor.scene();
            if (extension == ".pc2") {
                return std::ranges::any_of(simulated_objects(scene),
                                           [](const Object* one) { return bake_of(*one) != nullptr; });
            }
            if (extension == ".svg") {
                return has_canvases(scene);
            }
            if (extension == ".wav") {
                return std::ranges::count(scene.objects(), "sound", &Object::kind) > 0;
            }
            return holds(extension) == Holds::measurements ? !scene.all<BodyPart>().empty() : !scene.objects().empty();
        };
        spec.run = [=, this] {
            document_.finish_typing();
            const QString file = document_.ask_to_write(tr("Export"), filter, export_extensions(extension));
            if (!file.isEmpty()) {
                Editor& editor = studio_.editor;
                editor.start(
                    tr("Exporting %1").arg(QFileInfo(file).fileName()),
                    export_call(file, '.' + QFileInfo(file).suffix().toLower()),
                    [&editor, file](const Report&) { editor.tell(Message::Level::note, tr("Exported %1").arg(file)); });
            }
        };
        studio_.actions.add(menu, std::move(spec));
    };
    add({.id = "export_glb", .text = tr("GLB, with rig and motion…"), .icon = "export", .keys = "Ctrl+E"},
        tr("Binary glTF"), ".glb");
    add({.id = "export_gltf", .text = tr("glTF, the same as text…"), .icon = "export"}, tr("glTF"), ".gltf");
    add({.id = "export_bvh", .text = tr("BVH, of a skeleton's motion…"), .icon = "motion"}, tr("BVH motion"), ".bvh");
    add({.id = "export_obj", .text = tr("OBJ, of this frame…"), .icon = "object"}, tr("Wavefront OBJ"), ".obj");
    add({.id = "export_ply", .text = tr("PLY, of this frame…"), .icon = "object"}, tr("Stanford meshes"), ".ply");
    add({.id = "export_stl", .text = tr("STL, of this frame…"), .icon = "object"}, tr("STL meshes"), ".stl");
    add({.id = "export_pc2", .text = tr("PC2, of the baked cloth…"), .icon = "cloth"}, tr("Point caches"), ".pc2");
    add({.id = "export_png", .text = tr("PNG, of this view…"), .icon = "frame", .keys = "F12"}, tr("PNG pictures"),
        ".png");
    const auto frames = [this] {
        document_.finish_typing();
        export_frames(studio_, document_, [this](const QString& file) { return export_call(file, ".png"); });
    };
    const auto has_frames = [&editor = studio_.editor] {
        return has_canvases(editor.scene()) || duration(editor.scene()) > 0;
    };
    studio_.actions.add(menu, {.id = "export_frames",
                               .text = tr("PNG, of every frame…"),
                               .icon = "frame",
                               .run = frames,
                               .enabled = has_frames});
    add({.id = "export_wav", .text = tr("WAV, of the sound…"), .icon = "sound"}, tr("WAV sounds"), ".wav");
    add({.id = "export_svg", .text = tr("SVG, of the strokes in this view…"), .icon = "frame"}, tr("SVG drawings"),
        ".svg");
    add({.id = "export_csv", .text = tr("CSV, of the measurements…"), .icon = "tape"}, tr("Tables"), ".csv");
    add({.id = "export_smis", .text = tr("SMIS, of the measurements for Seamly…"), .icon = "tape"},
        tr("Seamly measurements"), ".smis");
    add_fabric_export(*menu);
}

void Exchange::add_fabric_export(QMenu& exports) {
    Editor& editor = studio_.editor;
    const auto write = [this, &editor] {
        document_.finish_typing();
        const Fabric fabric = editor.cloth()->as<ClothPart>()->fabric;
        const QString file =
            document_.ask_to_write(tr("Save the fabric"), tr("Fabrics"), {".json"}, to_qt(fabric.name));
        if (!file.isEmpty() && editor.attempt([&] { write_file(native_path(file), encode_fabric(fabric)); })) {
            editor.tell(Message::Level::note, tr("Exported %1").arg(file));
        }
    };
    studio_.actions.add(&exports, {.id = "export_fabric",
                                   .text = tr("JSON, of the cloth's fabric…"),
                                   .icon = "cloth",
                                   .run = write,
                                   .enabled = [&editor] { return editor.cloth() != nullptr; }});
}

void Exchange::take(QStringList files) {
    std::ranges::stable_sort(files, {}, holds);
    if (!files.isEmpty() && holds(files.front()) == Holds::scene) {
        document_.open(files.front(), [this, rest = files.mid(1)] { import_each(rest); });
    } else {
        import_each(files);
    }
}

void Exchange::import_each(QStringList files) {
    if (files.isEmpty()) {
        return;
    }
    const QString file = files.takeFirst();
    const auto rest = [this, files] { import_each(files); };
    switch (holds(file)) {
        case Holds::character:
            import_character(file, import_call(file), files);
            break;
        case Holds::points:
            import_scan(file, rest);
            break;
        case Holds::picture: {
            const auto end =
                std::ranges::find_if(files, [](const QString& next) { return holds(next) != Holds::picture; });
            const qsizetype count = end - files.begin();
            add_photographs(studio_, files.first(count) << file, false, [=, this] { import_each(files.mid(count)); });
            break;
        }
        case Holds::learned:
            add_body_from_template(studio_, file);
            rest();
            break;
        case Holds::measurements:
            import_table(file, import_call(file), rest);
            break;
        default:
            studio_.editor.start(reading(file), import_call(file), [=, this](const Report& report) {
                if (!report.notes.empty()) {
                    studio_.editor.tell(Message::Level::note, notes_on(file, report));
                }
                const Value* id = report.data.find("object");
                const Object* added = id == nullptr ? nullptr : studio_.editor.scene().find(added_by(report));
                if (added != nullptr && added->kind() == "garment") {
                    studio_.editor.select({added->id});
                    studio_.actions.find("workspace_garment")->trigger();
                } else if (added != nullptr && added->kind() == "sound") {
                    studio_.editor.select({added->id});
                    studio_.actions.find("workspace_animate")->trigger();
                }
                rest();
            });
    }
}

void Exchange::open_foreign(const QString& file) {
    if (holds(file) == Holds::character) {
        open_character(file, import_call(file));
    } else if (holds(file) == Holds::points) {
        document_.create(scan_import(file), [this](const Report& report) { present_scan(report); });
    } else if (document_.may_drop()) {
        document_.clear();
        import_each({file});
    }
}

void Exchange::import_table(const QString& file, const Call& call, const std::function<void()>& then) {
    const auto choose = [this, file] {
        if (const auto chosen = ask_for_row(studio_.viewport, studio_.editor, file, import_call(file))) {
            import_table(file, *chosen);
        }
    };
    const auto present = [=, this](const Report& report) {
        Editor& editor = studio_.editor;
        QStringList lines = remarks_on(file, report);
        if (!report.notes.empty()) {
            // Which size was taken matters more than a long list of unused names.
            lines.move(lines.size() - 1, 0);
            editor.tell(Message::Level::note, lines.front());
        }
        if (const QStringList unlocked = unlocked_by(call, editor.body()); !unlocked.isEmpty()) {
            lines.append(tr("Unlocked what the table does not give: %1.").arg(unlocked.join(", ")));
        }
        if (!lines.isEmpty()) {
            editor.told.send({Message::Level::advice, lines.join('\n'), tr("Another row, size or unit…"), choose});
        }
        if (call.operation == "add_body") {
            editor.select({added_by(report)});
        }
        if (then) {
            then();
        }
    };
    studio_.editor.start(reading(file), call, present, {.remedy = tr("Import with options…"), .on_remedy = choose});
}

void Exchange::import_scan(const QString& file, const std::function<void()>& then) {
    studio_.editor.start(reading(file), scan_import(file), [this, file, then](const Report& report) {
        if (!report.notes.empty()) {
            studio_.editor.tell(Message::Level::note, notes_on(file, report));
        }
        present_scan(report);
        if (then) {
            then();
        }
    });
}

void Exchange::present_scan(const Report& report) {
    studio_.editor.select({added_by(report)});
    studio_.actions.find("workspace_body")->trigger();
}

void Exchange::offer_fit(const QString& file, ObjectId mesh, const Message& beside) {
    Editor& editor = studio_.editor;
    const std::uint64_t read = editor.document().revision();
    const auto fit = [=, this, &editor] {
        // While another edit is under way, undo would cancel that instead.
        if (editor.document().revision() == read && editor.document().can_undo() && editor.tasks().shown() == nullptr) {
            editor.undo();
        } else {
            editor.apply({"delete", Value::Record{{"object", mesh}}}, tr("Delete the mesh"));
        }
        import_scan(file, [this] { studio_.actions.find("fit_scan")->trigger(); });
    };
    const auto offer = [=, &editor, generation = editor.generation()](const Job& trial) {
        const Outcome* outcome = nullptr;
        try {
            outcome = &trial.outcome();
        } catch (const std::exception&) {
            return;  // it is no scan, which the user never said that it was
        }
        const bool is_person = outcome->report.data.at("is_person").flag();
        if (is_person && editor.generation() == generation && editor.document().revision() == read) {
            editor.told.send(
                {Message::Level::advice,
                 tr("%1 looks like a person. A body that is fitted to it can be measured, resized and animated.")
                     .arg(QFileInfo(file).fileName()),
                 tr("Fit a body to it"), fit, beside.remedy, beside.on_remedy});
        }
    };
    editor.tasks().start({}, {}, scan_import(file), offer);
}

void Exchange::open_character(const QString& file, const Call& call) {
    document_.create(call, [=, this](const Report& report) {
        present_character(file, call, report, [this, file](const Call& chosen) { open_character(file, chosen); });
        studio_.actions.find("play")->trigger();
    });
}

void Exchange::import_character(const QString& file, const Call& call, const QStringList& rest) {
    const auto then = [=, this](const Report& report) {
        present_character(file, call, report,
                          [this, file, read = studio_.editor.document().revision()](const Call& chosen) {
                              studio_.editor.document().revision() == read ? replace_character(file, chosen)
                                                                           : import_character(file, chosen);
                          });
        import_each(rest);
    };
    const auto with_options = [=, this] {
        if (const auto chosen = ask_unit_and_axis(file, call)) {
            import_character(file, *chosen);
        }
    };
    Message remedy{.remedy = tr("Import with options…"), .on_remedy = with_options};
    if (QDir::match(scan_patterns, QFileInfo(file).fileName())) {
        remedy.other = tr("Read it as a scan");
        remedy.on_other = [this, file] { import_scan(file); };
    }
    studio_.editor.start(reading(file), call, then, remedy);
}

void Exchange::replace_character(const QString& file, const Call& call) {
    Editor& editor = studio_.editor;
    editor.tasks().start(
        reading(file), editor.scene(), call,
        [this, file, &editor, generation = editor.generation(), read = editor.document().revision()](const Job& trial) {
            std::ignore = trial.outcome();
            if (editor.generation() == generation) {
                if (editor.document().revision() == read && editor.tasks().shown() == nullptr) {
                    editor.undo();
                }
                import_character(file, trial.call());
            }
        });
}

void Exchange::present_character(const QString& file, const Call& call, const Report& report,
                                 const std::function<void(const Call&)>& again) {
    Editor& editor = studio_.editor;
    const QStringList lines = remarks_on(file, report);
    Message advice{Message::Level::advice, lines.join('\n')};
    if (!report.notes.empty()) {
        editor.tell(Message::Level::note, lines.back());
        advice.remedy = tr("Another unit or axis…");
        advice.on_remedy = [=, this] {
            if (const auto chosen = ask_unit_and_axis(file, call)) {
                again(*chosen);
            } else {
                present_character(file, call, report, again);
            }
        };
    }
    if (!lines.isEmpty()) {
        editor.told.send(advice);
    }
    if (const Object* object =
            report.data.find("object") == nullptr ? nullptr : editor.scene().find(added_by(report))) {
        editor.select({object->id});
        studio_.actions.find(object->kind() == "scan" ? "workspace_body" : "workspace_skin")->trigger();
        if (may_be_scan(*object)) {
            offer_fit(file, object->id, advice);
        }
    }
}

std::optional<Call> Exchange::ask_unit_and_axis(const QString& file, const Call& call) const {
    return ask_for_call(studio_.viewport, studio_.editor, call, {"units", "up"},
                        tr("Reads the mesh in %1 with this unit of length, and this axis as up. What you leave at its "
                           "default is worked out from the file.")
                            .arg(QFileInfo(file).fileName()));
}

Call Exchange::import_call(const QString& file) const {
    const Object* body = studio_.editor.body();
    Call call{holds(file) == Holds::motion ? "add_motion" : "import", Value::Record{{"file", native_path(file)}}};
    if (holds(file) == Holds::measurements) {
        call = {body == nullptr ? "add_body" : "set_body", Value::Record{{"from", native_path(file)}}};
        if (body != nullptr) {
            // The table is of another person: nothing that was set before should linger.
            Value::List names;
            for (const auto& [name, value] : body->as<BodyPart>()->spec.measurements) {
                names.emplace_back(name);
            }
            call.parameters["unset"] = std::move(names);
        }
    }
    if (const Object* target = holds(file) == Holds::motion ? studio_.editor.rigged() : body;
        target != nullptr && holds(file) != Holds::character) {
        call.parameters["body"] = target->id;
    }
    return call;
}

Call Exchange::export_call(const QString& file, const QString& extension) const {
    const Editor& editor = studio_.editor;
    const bool on_paper = has_canvases(editor.scene());
    const bool picture = extension == ".png" || (extension == ".svg" && on_paper);
    Call call{picture ? "render" : "export", Value::Record{{"file", native_path(file)}}};
    if (editor.time() && duration(editor.scene()) > 0 && (picture || is_mesh_file(native_path(file)))) {
        call.parameters["time"] = *editor.time();
    }
    if (picture) {
        const View view = studio_.viewport.view();
        const int scale = extension == ".png" ? 2 : 1;
        call.parameters["size"] = Value::List{scale * view.size.width, scale * view.size.height};
        call.parameters["camera"] = to_value(view.camera);
        call.parameters["shading"] = to_value(studio_.viewport.shading());
        if (!on_paper) {
            call.parameters["background"] =
                to_value(editor.preferences.light.on() ? Background::light : Background::dark);
            call.parameters["grid"] = editor.preferences.grid.on();
        }
    } else if (const Object* selected = editor.scene().find(editor.selection().object);
               extension == ".bvh" && selected != nullptr && skeleton_of(*selected)) {
        call.parameters["only"] = selected->name;
    } else if (extension == ".pc2" && editor.cloth() != nullptr) {
        call.parameters["only"] = editor.cloth()->name;
    } else if (holds(extension) == Holds::measurements) {
        call.parameters["units"] = to_value(editor.preferences.unit());
        // Seamly's file holds one person.
        if (extension == ".smis" && editor.body() != nullptr) {
            call.parameters["only"] = editor.body()->name;
        }
    }
    return call;
}

}  // namespace toile::studio
