#include "widgets/controls.h"

#include <QAction>
#include <QPushButton>
#include <QSettings>

#include "widgets/theme.h"

namespace toile::studio {

QLabel* make_label(const QString& text, const char* role) {
    auto* label = new QLabel;
    label->setTextFormat(Qt::PlainText);
    label->setText(text);
    label->setProperty("role", role);
    return label;
}

QLabel* make_note(const QString& text) {
    QLabel* label = make_label(text, "muted");
    label->setWordWrap(true);
    return label;
}

QToolButton* make_icon_button(const QString& icon_name, const QString& name, std::function<void()> run) {
    auto* button = new QToolButton;
    button->setIcon(icon(icon_name));
    button->setIconSize({16, 16});
    button->setProperty("role", "small");
    button->setAccessibleName(name);
    button->setToolTip(plain_tooltip(name));
    QObject::connect(button, &QToolButton::clicked, button, std::move(run));
    return button;
}

QPushButton* make_button(const QString& text, std::function<void()> run, const QString& icon_name) {
    auto* button = new QPushButton(icon_name.isEmpty() ? QIcon() : icon(icon_name), text);
    button->setFocusPolicy(Qt::TabFocus);
    QObject::connect(button, &QPushButton::clicked, button, std::move(run));
    return button;
}

QToolButton* button_for(QAction* action, Qt::ToolButtonStyle style) {
    auto* button = new QToolButton;
    button->setDefaultAction(action);
    button->setToolButtonStyle(style);
    button->setIconSize({18, 18});
    button->setProperty("role", style == Qt::ToolButtonIconOnly ? "" : "text");
    return button;
}

QString plain_tooltip(const QString& text) {
    const QString html = text.toHtmlEscaped().replace('\n', "<br>");
    return (text.size() < 50 ? "<p style='white-space: pre'>" : "<p>") + html + "</p>";
}

void clear_layout(QLayout& layout) {
    while (const std::unique_ptr<QLayoutItem> item{layout.takeAt(0)}) {
        if (QWidget* widget = item->widget()) {
            widget->hide();
            widget->deleteLater();
        } else if (item->layout() != nullptr) {
            clear_layout(*item->layout());
        }
    }
}

Segments::Segments(const QString& name, const QStringList& choices, const std::function<void(int)>& choose) {
    setAccessibleName(name);
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins({});
    row->setSpacing(2);
    for (int i = 0; i < choices.size(); ++i) {
        auto* button = new QToolButton;
        button->setText(choices[i]);
        button->setAccessibleName(name + ": " + choices[i]);
        button->setCheckable(true);
        button->setProperty("role", "segment");
        connect(button, &QToolButton::clicked, this, [this, choose, i] {
            choose(i);
            show_choice(shown_);
        });
        row->addWidget(button);
        buttons_.append(button);
    }
}

void Segments::show_choice(int index) {
    shown_ = index;
    for (int i = 0; i < buttons_.size(); ++i) {
        buttons_[i]->setChecked(i == index);
    }
}

Section::Section(const QString& key, const QString& title, bool open)
    : heading_(new QToolButton), content_(new QVBoxLayout), count_(make_label({}, "muted")) {
    heading_->setText(title);
    heading_->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    heading_->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
    heading_->setProperty("role", "section");
    auto* top = new QHBoxLayout;
    top->addWidget(heading_);
    top->addWidget(count_);

    auto* folding = new QWidget;
    folding->setLayout(content_);
    content_->setContentsMargins(0, 0, 0, 6);
    content_->setSpacing(3);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(0);
    column->addLayout(top);
    column->addWidget(folding);

    unfold(QSettings().value("sections/" + key, open).toBool());
    connect(heading_, &QToolButton::clicked, this, [=, this] {
        QSettings().setValue("sections/" + key, folding->isHidden());
        unfold(folding->isHidden());
    });
}

void Section::unfold(bool unfolded) {
    heading_->setIcon(icon(unfolded ? "unfolded" : "folded"));
    content_->parentWidget()->setVisible(unfolded);
}

void Section::show_count(int count) {
    count_->setText(count == 0 ? QString() : QObject::tr("%n set", nullptr, count));
}

Page::Page() : column_(new QVBoxLayout) {
    auto* inside = new QWidget;
    auto* outer = new QVBoxLayout(inside);
    outer->setContentsMargins(10, 10, 10, 10);
    outer->addLayout(column_);
    outer->addStretch();
    column_->setSpacing(4);
    setWidget(inside);
    setWidgetResizable(true);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setFocusPolicy(Qt::NoFocus);
}

void Page::add_row(QVBoxLayout& to, const QString& label, QWidget* control) {
    auto* row = new QHBoxLayout;
    row->addWidget(make_label(label), 1);
    row->addWidget(control);
    to.addLayout(row);
}

}  // namespace toile::studio
