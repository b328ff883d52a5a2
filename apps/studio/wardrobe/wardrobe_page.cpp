#include <QCheckBox>
#include <QComboBox>
#include <QPushButton>

#include "toile/core/error.h"
#include "wardrobe/pages.h"

namespace toile::studio {

QPushButton* push_button_for(QAction* action, const QString& text) {
    QPushButton* button = make_button(text.isEmpty() ? action->text() : text, [action] { action->trigger(); });
    button->setIcon(action->icon());
    button->setEnabled(action->isEnabled());
    QObject::connect(action, &QAction::enabledChanged, button, &QWidget::setEnabled);
    return button;
}

QCheckBox* make_tick(const QString& label, const QString& tip, const std::function<void(bool)>& set) {
    auto* box = new QCheckBox(QString(label).replace('&', "&&"));
    box->setToolTip(tip.isEmpty() ? QString() : plain_tooltip(tip));
    box->setFocusPolicy(Qt::TabFocus);
    box->setSizePolicy(QSizePolicy::Maximum, QSizePolicy::Fixed);
    box->setMinimumWidth(1);
    QObject::connect(box, &QCheckBox::clicked, box, set);
    return box;
}

Segments* filling(Segments* segments) {
    for (QToolButton* button : segments->findChildren<QToolButton*>()) {
        button->setStyleSheet("padding: 4px 2px");
        button->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
    }
    return segments;
}

void show_choices(QComboBox& list, const QStringList& choices, qsizetype current) {
    if (list.property("choices") != choices) {
        list.setProperty("choices", choices);
        list.clear();
        list.addItems(choices);
    }
    list.setCurrentIndex(static_cast<int>(current));
}

WardrobePage::WardrobePage(const Studio& studio) : studio_(studio), editor_(studio.editor) {
    editor_.watch(this, [this] { refresh(); });
}

void WardrobePage::refresh() {
    const Object* garment = editor_.garment();
    if (!isVisible() || garment == nullptr) {
        return;
    }
    static const auto none = std::make_shared<const Pattern>();
    std::shared_ptr<const Pattern> pattern;
    try {
        pattern = pattern_of(editor_.scene(), *garment);
    } catch (const Error&) {
        pattern = none;  // the panel says why, above the tabs
    }
    show_garment(*garment, *garment->as<GarmentPart>(), pattern);
}

Call WardrobePage::call(const char* operation, Value::Record parameters) const {
    parameters.emplace_back("garment", editor_.garment() == nullptr ? 0 : editor_.garment()->id);
    return {operation, std::move(parameters)};
}

void WardrobePage::apply(const char* operation, Value::Record parameters, const QString& step) {
    editor_.apply(call(operation, std::move(parameters)), step);
    refresh();
}

QWidget* WardrobePage::add_labelled(const QString& label, QWidget* control) {
    if (auto* list = qobject_cast<QComboBox*>(control)) {
        list->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
        list->setMinimumContentsLength(12);
    }
    QWidget* row = make_row({make_label(label), nullptr, control});
    column().addWidget(row);
    return row;
}

}  // namespace toile::studio
