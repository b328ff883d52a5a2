#include "pattern/inspector_group.h"

#include <QCheckBox>
#include <QPushButton>

#include "editor/strings.h"

namespace toile::studio {

InspectorGroup::InspectorGroup(PatternEditor& patterns, std::function<bool()> shown)
    : patterns_(patterns), editor_(patterns.studio().editor), column_(new QVBoxLayout(this)), shown_(std::move(shown)) {
    column_->setContentsMargins(0, 0, 0, 10);
    column_->setSpacing(4);
}

void InspectorGroup::refresh() {
    const bool shown = shown_();
    if (shown) {
        std::ranges::for_each(shows_, [](const auto& show) { show(); });
    }
    setVisible(shown);
}

void InspectorGroup::change(const QString& label, const Edit& edit, Value value) {
    // A field may lose the focus, and so be taken, after its subject has gone.
    if (shown_()) {
        patterns_.apply(edit(std::move(value)), tr("Set %1").arg(label.toLower()));
    }
}

void InspectorGroup::add_labelled(const QString& label, QWidget* control) {
    QWidget* row = make_row({make_label(label), nullptr, control});
    column_->addWidget(row);
}

QWidget* InspectorGroup::add_name(const QString& heading, std::function<std::string()> read, Edit edit) {
    auto* field = new QLineEdit;
    field->setAccessibleName(tr("%1 name").arg(heading));
    field->setFixedWidth(180);
    field->setMaxLength(100);
    connect(field, &QLineEdit::editingFinished, this, [this, field, edit = std::move(edit)] {
        if (field->isModified()) {
            field->setModified(false);
            change(field->accessibleName(), edit, field->text().trimmed().toStdString());
        }
    });
    column_->addWidget(make_row({make_label(heading, "heading"), nullptr, field}));
    on_refresh([field, read = std::move(read)] {
        if (!field->isModified() && field->text() != to_qt(read())) {
            field->setText(to_qt(read()));
        }
    });
    return field;
}

TypedField* InspectorGroup::add_amount(const QString& label, Quantity quantity,
                                       std::function<std::optional<double>()> read, Edit edit) {
    auto* field =
        new TypedField(editor_, label, quantity, [this, label, edit = std::move(edit)](std::optional<double> value) {
            change(label, edit, value ? Value(*value) : Value());
        });
    add_labelled(label, field);
    on_refresh([field, read = std::move(read)] { field->show_value(read()); });
    return field;
}

QWidget* InspectorGroup::add_tick(const QString& label, std::function<bool()> read, Edit edit) {
    auto* box = new QCheckBox(label);
    box->setFocusPolicy(Qt::TabFocus);
    connect(box, &QCheckBox::clicked, this, [this, label, edit = std::move(edit)](bool on) {
        patterns_.apply(edit(on), (on ? tr("Turn on: %1") : tr("Turn off: %1")).arg(label.toLower()));
    });
    column_->addWidget(make_row({box, nullptr}));
    on_refresh([box, read = std::move(read)] { box->setChecked(read()); });
    return box;
}

QComboBox* InspectorGroup::add_choice(const QString& label, const QStringList& choices, std::function<int()> read,
                                      Edit edit) {
    QComboBox* list =
        make_choice_list(label, choices, [this, label, edit = std::move(edit)](int row) { change(label, edit, row); });
    list->setFixedWidth(180);
    add_labelled(label, list);
    on_refresh([list, read = std::move(read)] { list->setCurrentIndex(read()); });
    return list;
}

QPushButton* InspectorGroup::step_button(const QString& text, const QString& step, std::function<Call()> call) {
    return make_button(text, [this, step, call = std::move(call)] { patterns_.apply(call(), step); });
}

void InspectorGroup::show_if(QWidget* control, std::function<bool()> condition) {
    QWidget* row = control->parentWidget() == this ? control : control->parentWidget();
    on_refresh([row, condition = std::move(condition)] { row->setVisible(condition()); });
}

QString InspectorGroup::amount(double value, Quantity quantity) const {
    return editor_.preferences.format(value, quantity);
}

Call InspectorGroup::on_piece(const char* operation, Value::Record parameters) const {
    parameters.emplace(parameters.begin(), "piece", pick().piece);
    return {operation, std::move(parameters)};
}

}  // namespace toile::studio
