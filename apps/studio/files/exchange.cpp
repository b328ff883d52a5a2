#include "files/exchange.h"

#include <QDir>
#include <QFileInfo>

#include "body/labels.h"
#include "editor/strings.h"
#include "toile/core/fields.h"
#include "toile/ops/formats.h"
#include "toile/scene/body_part.h"
#include "toile/scene/evaluate.h"
#include "widgets/theme.h"
#include "window/operation_form.h"

namespace toile::studio {
namespace {

/// In the order in which files are taken.
enum class Holds { scene, measurements, character, other, motion };

Holds holds(const QString& file) {
    const QString extension = QFileInfo(file).suffix().toLower();
    if (extension == "toile") {
        return Holds::scene;
    }
    if (extension == "bvh") {
        return Holds::motion;
    }
    if (QDir::match(character_patterns, QFileInfo(file).fileName())) {
        return Holds::character;
    }
    return QStringList{"csv", "tsv", "txt"}.contains(extension) ? Holds::measurements : Holds::other;
}

QString patterns(std::optional<Holds> kind) {
    QStringList list;
    for (const FileFormat& format : import_formats()) {
        const QString pattern = '*' + to_qt(format.extension);
        if (!kind || holds(pattern) == kind) {
            list.append(pattern);
        }
    }
    return list.join(' ');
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
        notes.append(to_qt(note).remove(file + ": "));
    }
    return QFileInfo(file).fileName() + ": " + notes.join("; ");
}

/// The warnings, and then the notes.
QStringList remarks_on(const QString& file, const Report& report) {
    QStringList lines;
    for (const std::string& warning : report.warnings) {
        lines.append(to_qt(warning).replace(file, QFileInfo(file).fileName()));
    }
    if (!report.notes.empty()) {
        lines.append(notes_on(file, report));
    }
    return lines;
}

QString reading(const QString& file) {
    return Exchange::tr("Reading %1").arg(QFileInfo(file).fileName());
}

}  // namespace

Exchange::Exchange(const Studio& studio, DocumentFile& document) : studio_(studio), document_(document) {
    add_imports();
    add_exports();
    document.character_chosen.listen(this, [this](const QString& file) { open_character(file, import_call(file)); });
    studio.actions.menu(Menu::file)->addSeparator();
}

void Exchange::add_imports() {
    QMenu* menu = studio_.actions.menu(Menu::file)->addMenu(icon("import"), tr("&Import"));
    const auto add = [&](ActionSpec spec, const QString& filter, std::optional<Holds> kind) {
        spec.run = [=, this] {
            const QString file = ask_for_file(*studio_.viewport.window(), tr("Import"), filter.arg(patterns(kind)));
            import_each(file.isEmpty() ? QStringList() : QStringList{file});
        };
        studio_.actions.add(menu, std::move(spec));
    };
    add({.id = "import_character", .text = tr("Character or mesh…"), .icon = "character"},
        tr("Characters and meshes (%1)"), Holds::character);
    add({.id = "import_measurements", .text = tr("Measurements…"), .icon = "tape"}, tr("Measurement tables (%1)"),
        Holds::measurements);
    add({.id = "import_motion", .text = tr("Motion capture…"), .icon = "motion", .keys = "Ctrl+M"},
        tr("Motion capture (%1)"), Holds::motion);
    add({.id = "import", .text = tr("Any file…"), .icon = "import", .keys = "Ctrl+I"},
        tr("Files that Toile reads (%1)"), std::nullopt);
}

void Exchange::add_exports() {
    QMenu* menu = studio_.actions.menu(Menu::file)->addMenu(icon("export"), tr("&Export"));

    menu->setObjectName("export_menu");
    const auto add = [&](ActionSpec spec, const QString& filter, const QString& extension) {
        spec.enabled = [this, extension] {
            const Scene& scene = studio_.editor.scene();
            return extension == ".csv" ? !scene.all<BodyPart>().empty() : !scene.objects().empty();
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
    add({.id = "export_obj", .text = tr("OBJ, of this frame…"), .icon = "object"}, tr("Wavefront OBJ"), ".obj");
    add({.id = "export_png", .text = tr("PNG, of this view…"), .icon = "frame", .keys = "F12"}, tr("PNG pictures"),
        ".png");
    add({.id = "export_csv", .text = tr("CSV, of the measurements…"), .icon = "tape"}, tr("Tables"), ".csv");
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
    const Call call = import_call(file);
    if (holds(file) == Holds::character) {
        import_character(file, call, files);
        return;
    }
    const auto with_options = [this, file] {
        ask_and_run(studio_.viewport, studio_.editor, import_call(file), {"row", "sex", "units", "up"});
    };
    const bool has_options = holds(file) == Holds::measurements;
    const auto then = [=, this](const Report& report) {
        Editor& editor = studio_.editor;
        const QStringList unlocked = unlocked_by(call, editor.body());
        Message advice{Message::Level::advice};
        QStringList lines = remarks_on(file, report);
        if (!report.notes.empty()) {
            editor.tell(Message::Level::note, lines.back());
            advice.remedy = tr("Another row or unit…");
            advice.on_remedy = with_options;
        }
        if (!unlocked.isEmpty()) {
            lines.append(tr("Unlocked what the table does not give: %1.").arg(unlocked.join(", ")));
        }
        if (has_options && !lines.isEmpty()) {
            advice.text = lines.join('\n');
            editor.told.send(advice);
        }
        import_each(files);
    };
    studio_.editor.start(
        reading(file), call, then,
        has_options ? Message{.remedy = tr("Import with options…"), .on_remedy = with_options} : Message{});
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
    studio_.editor.start(reading(file), call, then, {.remedy = tr("Import with options…"), .on_remedy = with_options});
}

void Exchange::replace_character(const QString& file, const Call& call) {
    Editor& editor = studio_.editor;
    editor.tasks().start(
        reading(file), editor.scene(), call,
        [this, file, &editor, generation = editor.generation(), read = editor.document().revision()](const Job& trial) {
            std::ignore = trial.outcome();
            if (editor.generation() == generation) {
                if (editor.document().revision() == read) {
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
    if (report.data.find("object") != nullptr) {
        editor.select({added_by(report)});
        studio_.actions.find("workspace_skin")->trigger();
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
    Call call{extension == ".png" ? "render" : "export", Value::Record{{"file", native_path(file)}}};
    if (editor.time() && duration(editor.scene()) > 0 && (extension == ".png" || extension == ".obj")) {
        call.parameters["time"] = *editor.time();
    }
    if (extension == ".png") {
        const View view = studio_.viewport.view();
        call.parameters["size"] =
            QStringLiteral("%1x%2").arg(2 * view.size.width).arg(2 * view.size.height).toStdString();
        call.parameters["eye"] = to_value(view.camera.eye);
        call.parameters["target"] = to_value(view.camera.target);
        call.parameters["orthographic"] = view.camera.orthographic;
        call.parameters["shading"] = to_value(studio_.viewport.shading());
        call.parameters["background"] = to_value(editor.preferences.light.on() ? Background::light : Background::dark);
        call.parameters["grid"] = editor.preferences.grid.on();
    } else if (extension == ".csv" || extension == ".tsv") {
        call.parameters["units"] = to_value(editor.preferences.unit());
    }
    return call;
}

}  // namespace toile::studio
