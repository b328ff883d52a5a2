#include "window/operation_form.h"

#include <QCheckBox>
#include <QComboBox>
#include <QDialog>
#include <QDialogButtonBox>
#include <QFileDialog>
#include <QFormLayout>
#include <QLineEdit>
#include <QRegularExpression>

#include "editor/strings.h"
#include "files/document_file.h"
#include "toile/core/error.h"
#include "widgets/controls.h"
#include "widgets/theme.h"
#include "window/findings.h"

namespace toile::studio {
namespace {

/// What was typed for a field. Numbers with units stay text, which the operation reads; a bare one is in the user's.
Value typed_value(const FieldDescription& field, const QString& text, const Preferences& preferences) {
    const auto items = [&] { return text.split(QRegularExpression(R"(\s*(;|,\s)\s*)"), Qt::SkipEmptyParts); };
    if (field.type == FieldType::text || field.type == FieldType::choice) {
        return text.toStdString();
    }
    if (text.startsWith('[') || text.startsWith('{') || text == "true" || text == "false") {
        return parse_json(text.toStdString());
    }
    if (field.type == FieldType::number || field.type == FieldType::whole_number) {
        return preferences.parse(text, field.info.quantity);
    }
    if (field.type == FieldType::map) {
        Value::Record record;
        for (const QString& item : items()) {
            if (!item.contains('=')) {
                throw Error(QObject::tr("expected NAME=VALUE, not “%1”").arg(item).toStdString());
            }
            record.emplace_back(item.section('=', 0, 0).trimmed().toStdString(),
                                item.section('=', 1).trimmed().toStdString());
        }
        return record;
    }
    if (field.type == FieldType::list || field.type == FieldType::vector || field.type == FieldType::rotation) {
        const FieldDescription number{.info = field.info, .type = FieldType::number};
        Value::List list;
        for (const QString& item : items()) {
            list.push_back(typed_value(field.members.empty() ? number : field.members.front(), item, preferences));
        }
        return list;
    }
    bool is_number = false;
    const double number = text.toDouble(&is_number);
    return is_number ? Value(number) : Value(text.toStdString());
}

QString example_of(const FieldDescription& field, const Preferences& preferences) {
    switch (field.type) {
        case FieldType::number:
        case FieldType::whole_number:
            return field.initial.is<double>() ? preferences.format(field.initial.number(), field.info.quantity) : "";
        case FieldType::text:
            return field.initial.is<std::string>() ? to_qt(field.initial.text()) : "";
        case FieldType::map:
            return QObject::tr("name=value; name=value");
        case FieldType::vector:
            return "x; y; z";
        case FieldType::rotation:
            return "x; y; z; w";
        default:
            return {};
    }
}

/// Help is written for the manual, in Markdown.
QString plain_help(std::string_view help) {
    return translated(help).remove('`');
}

/// As `typed_value` reads a list: in JSON where a name holds a separator.
QString typed_list(const QStringList& files) {
    if (!files.join(QString()).contains(QRegularExpression("[;,]"))) {
        return files.join("; ");
    }
    Value::List list;
    for (const QString& file : files) {
        list.emplace_back(file.toStdString());
    }
    return to_qt(to_json(list));
}

/// Gives a button to a field that names files or a folder.
void add_browse_button(QLineEdit* line, std::string_view field, const Operation& operation) {
    const bool several = field == "files" || field == "motions";
    if (!several && field != "file" && field != "from" && field != "folder" && field != "skeleton") {
        return;
    }
    QAction* browse = line->addAction(icon("open"), QLineEdit::TrailingPosition);
    browse->setText(QObject::tr("Browse…"));
    if (several) {
        const QString filter = field == "motions" ? QObject::tr("Motion capture (*.bvh)")
                                                  : QObject::tr("Posed meshes (%1)").arg(character_patterns);
        QObject::connect(browse, &QAction::triggered, line, [line, filter] {
            if (const QStringList files = ask_for_files(*line, line->accessibleName(), filter); !files.isEmpty()) {
                line->setText(typed_list(files));
            }
        });
        return;
    }
    const bool writes = field == "file" && !operation.edits;
    QObject::connect(browse, &QAction::triggered, line, [line, writes, folder = field == "folder"] {
        QFileDialog dialog(line, line->accessibleName(), line->text());
        dialog.setAcceptMode(writes ? QFileDialog::AcceptSave : QFileDialog::AcceptOpen);
        dialog.setFileMode(folder ? QFileDialog::Directory : writes ? QFileDialog::AnyFile : QFileDialog::ExistingFile);
        if (dialog.exec() == QDialog::Accepted) {
            line->setText(dialog.selectedFiles().value(0));
        }
    });
}

class OperationForm final : public QDialog {
    Q_DECLARE_TR_FUNCTIONS(toile::studio::OperationForm)

public:
    OperationForm(QWidget& parent, const Editor& editor, Call call, const QStringList& asked, const QString& about)
        : QDialog(&parent), editor_(editor), call_(std::move(call)) {
        const Operation& operation = operation_named(call_.operation);
        setWindowTitle(translated(operation.title));
        setMinimumWidth(540);
        auto* form = new QFormLayout(this);
        form->addRow(make_note(
            !about.isEmpty() ? about : plain_help(operation.help.substr(0, operation.help.find(" Reports `")))));
        for (const FieldDescription& field : operation.describe()) {
            QWidget* control = make_control(field);
            control->setObjectName(to_qt(field.info.name));
            control->setToolTip(plain_tooltip(plain_help(field.info.help)));
            const QString label = capitalised(to_qt(field.info.name).replace('_', ' '));
            control->setAccessibleName(label);
            form->addRow(field.info.required ? label + " *" : label, control);
            form->setRowVisible(control, asked.isEmpty() || asked.contains(control->objectName()));
        }
        problem_->setWordWrap(true);
        form->addRow(problem_);
        auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
        connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
        connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
        form->addRow(buttons);
    }

    [[nodiscard]] const Call& call() const { return call_; }

    void accept() override {
        Value::Record parameters;
        for (const auto& [info, read] : readers_) {
            try {
                if (Value value = read(); !value.is_null()) {
                    parameters.emplace_back(info.name, std::move(value));
                } else if (info.required) {
                    throw Error(tr("this is needed").toStdString());
                }
            } catch (const Error& error) {
                problem_->setText(QStringLiteral("%1: %2").arg(capitalised(to_qt(info.name)), error.what()));
                return;
            }
        }
        call_.parameters = std::move(parameters);
        QDialog::accept();
    }

private:
    [[nodiscard]] QString preset(std::string_view name) const {
        const Value* given = call_.parameters.find(name);
        if (name == "body" || name == "object" || name == "motion") {
            const Object* object = name == "body" ? editor_.rigged() : editor_.scene().find(editor_.selection().object);
            if (given != nullptr && given->is<double>()) {
                object = editor_.scene().find(static_cast<ObjectId>(given->number()));
            } else if (object == nullptr && name == "object") {
                object = editor_.subject();
            }
            if (given == nullptr || given->is<double>()) {
                return object == nullptr ? QString() : to_qt(object->name);
            }
        }
        if (given == nullptr) {
            return name == "joint" ? to_qt(editor_.selection().joint) : QString();
        }
        return to_qt(given->is<std::string>() ? given->text() : to_json(*given));
    }

    QWidget* make_control(const FieldDescription& field) {
        const QString text = preset(field.info.name);
        if (field.type == FieldType::flag) {
            auto* box = new QCheckBox;
            box->setChecked(text.isEmpty() ? field.initial == Value(true) : text == "true");
            readers_.emplace_back(field.info, [box] { return Value(box->isChecked()); });
            return box;
        }
        if (field.type == FieldType::choice) {
            auto* list = new QComboBox;
            if (field.info.required) {
                list->setPlaceholderText(tr("Choose one"));
            } else {
                list->addItem(tr("(default)"));
            }
            for (const std::string& choice : field.choices) {
                list->addItem(to_qt(choice), true);
            }
            list->setCurrentText(text);
            readers_.emplace_back(field.info, [list] {
                return list->currentData().isNull() ? Value() : Value(list->currentText().toStdString());
            });
            return list;
        }
        auto* line = new QLineEdit(text);
        const QString example = example_of(field, editor_.preferences);
        line->setPlaceholderText(example.isEmpty() ? plain_help(field.info.help) : example);
        add_browse_button(line, field.info.name, operation_named(call_.operation));
        readers_.emplace_back(field.info, [this, field, line] {
            const QString typed = line->text().trimmed();
            return typed.isEmpty() ? Value() : typed_value(field, typed, editor_.preferences);
        });
        return line;
    }

    const Editor& editor_;
    Call call_;
    std::vector<std::pair<FieldInfo, std::function<Value()>>> readers_;
    QLabel* problem_ = make_label({}, "warning");
};

}  // namespace

std::optional<Call> ask_for_call(QWidget& parent, const Editor& editor, const Call& call, const QStringList& asked,
                                 const QString& about) {
    OperationForm form(parent, editor, call, asked, about);
    if (!operation_named(call.operation).describe().empty() && form.exec() != QDialog::Accepted) {
        return std::nullopt;
    }
    return form.call();
}

void ask_and_run(QWidget& parent, Editor& editor, const Call& call, const QStringList& asked) {
    const Operation& operation = operation_named(call.operation);
    const auto chosen = ask_for_call(parent, editor, call, asked);
    if (!chosen) {
        return;
    }
    const QString title = translated(operation.title);
    const auto then = [&parent, &editor, title, edits = operation.edits](const Report& report) {
        if (!edits && !report.data.record().empty()) {
            show_findings(parent, title, report.data, editor.preferences);
        } else if (report.notes.empty()) {
            editor.tell(Message::Level::note, QObject::tr("Done: %1").arg(title));
        }
    };
    const auto again = [&parent, &editor, asked, tried = *chosen] { ask_and_run(parent, editor, tried, asked); };
    editor.start(title, *chosen, then, {.remedy = QObject::tr("Try again…"), .on_remedy = again});
}

}  // namespace toile::studio
