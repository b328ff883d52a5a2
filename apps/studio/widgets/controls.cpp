#include "widgets/controls.h"

#include <QAction>
#include <QComboBox>
#include <QDialog>
#include <QDialogButtonBox>
#include <QHeaderView>
#include <QMenu>
#include <QMouseEvent>
#include <QPainter>
#include <QPainterPath>
#include <QPushButton>
#include <QSettings>
#include <QTreeWidget>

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
    button->setAutoDefault(false);
    QObject::connect(button, &QPushButton::clicked, button, std::move(run));
    return button;
}

QPushButton* make_main_button(const QString& text, std::function<void()> run) {
    QPushButton* button = make_button(text, std::move(run));
    button->setDefault(true);
    return button;
}

QWidget* make_dialog_buttons(QDialog& dialog, const QString& accept) {
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
    buttons->button(QDialogButtonBox::Ok)->setText(accept);
    buttons->button(QDialogButtonBox::Ok)->setDefault(true);
    QObject::connect(buttons, &QDialogButtonBox::accepted, &dialog, &QDialog::accept);
    QObject::connect(buttons, &QDialogButtonBox::rejected, &dialog, &QDialog::reject);
    return buttons;
}

QComboBox* make_choice_list(const QString& name, const QStringList& choices, const std::function<void(int)>& choose) {
    auto* list = new QComboBox;
    list->setAccessibleName(name);
    list->addItems(choices);
    list->setMaxVisibleItems(20);
    list->setFocusPolicy(Qt::TabFocus);
    if (choose) {
        QObject::connect(list, &QComboBox::activated, list, choose);
    }
    return list;
}

QPushButton* make_menu_button(const QString& text,
                              const std::vector<std::pair<QString, std::function<void()>>>& choices) {
    QPushButton* button = make_button(text, [] {});
    button->setMenu(new QMenu(button));
    for (const auto& [label, run] : choices) {
        button->menu()->addAction(label, button, run);
    }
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

QWidget* make_row(std::initializer_list<QWidget*> widgets) {
    auto* holder = new QWidget;
    auto* row = new QHBoxLayout(holder);
    row->setContentsMargins({});
    row->setSpacing(6);
    for (QWidget* widget : widgets) {
        widget == nullptr ? row->addStretch() : row->addWidget(widget);
    }
    return holder;
}

void set_up_list(QTreeWidget& list) {
    list.setProperty("role", "list");
    list.setColumnCount(2);
    list.setHeaderHidden(true);
    list.setIndentation(16);
    list.setRootIsDecorated(false);
    list.setUniformRowHeights(true);
    list.setExpandsOnDoubleClick(false);
    list.setEditTriggers(QAbstractItemView::NoEditTriggers);
    list.header()->setStretchLastSection(false);
    list.header()->setMinimumSectionSize(20);
    list.header()->setSectionResizeMode(0, QHeaderView::Stretch);
    list.header()->resizeSection(1, 28);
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

void paint_bar(QWidget& widget, const QString& label, const QString& value, double from, double to, bool lit) {
    QPainter painter(&widget);
    painter.setRenderHint(QPainter::Antialiasing);
    const QRectF bar = QRectF(widget.rect()).adjusted(0.5, 0.5, -0.5, -0.5);
    QPainterPath outline;
    outline.addRoundedRect(bar, 5, 5);
    painter.fillPath(outline, theme().field);

    const QPointF end(to * widget.width(), widget.height());
    const QColor& ink = lit ? theme().accent : theme().muted;
    painter.setClipPath(outline);
    painter.fillRect(QRectF(QPointF(from * widget.width(), 0), end).normalized(), theme().tint);
    painter.fillRect(QRectF(end.x() - 1, end.y() - 5, 2, 5), ink);
    painter.setClipping(false);
    if (widget.hasFocus() || widget.underMouse()) {
        painter.strokePath(outline, widget.hasFocus() ? theme().accent : theme().muted);
    }

    const QRectF inside = bar.adjusted(8, 0, -8, 0);
    const int room = qRound(inside.width()) - painter.fontMetrics().horizontalAdvance(value) - 4;
    painter.setPen(theme().text);
    painter.drawText(inside, Qt::AlignVCenter, painter.fontMetrics().elidedText(label, Qt::ElideRight, room));
    painter.setPen(ink);
    painter.drawText(inside, Qt::AlignVCenter | Qt::AlignRight, value);
}

SettingBar::SettingBar(const QString& label, int least, int most, int initial, QString unit)
    : QSlider(Qt::Horizontal), unit_(std::move(unit)) {
    setAccessibleName(label);
    setRange(least, most);
    setValue(initial);
    setCursor(Qt::SizeHorCursor);
    setAttribute(Qt::WA_Hover);
    setFocusPolicy(Qt::TabFocus);
    setSizePolicy(QSizePolicy::Maximum, QSizePolicy::Fixed);
}

void SettingBar::paintEvent(QPaintEvent* /*event*/) {
    const double share = static_cast<double>(value() - minimum()) / (maximum() - minimum());
    paint_bar(*this, accessibleName(), QString::number(value()) + unit_, 0, std::pow(share, 1 / power_), true);
}

void SettingBar::mouseMoveEvent(QMouseEvent* event) {
    if (event->buttons().testFlag(Qt::LeftButton)) {
        const double share = std::clamp(event->position().x() / width(), 0.0, 1.0);
        setValue(minimum() + qRound(std::pow(share, power_) * (maximum() - minimum())));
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
            choose ? choose(i) : show_choice(i);
            show_choice(shown_);
        });
        row->addWidget(button);
        buttons_.append(button);
    }
    show_choice(choose ? -1 : 0);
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

void Page::add_heading(const QString& text) {
    column_->addSpacing(column_->isEmpty() ? 0 : 12);
    column_->addWidget(make_label(text, "heading"));
}

void Page::add_filling(QWidget* widget) {
    widget->setMinimumHeight(70);
    widget->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    column_->addWidget(widget, 1);
    static_cast<QVBoxLayout*>(this->widget()->layout())->setStretch(0, 1);
}

void add_row(QVBoxLayout& to, const QString& label, QWidget* control) {
    auto* row = new QHBoxLayout;
    row->addWidget(make_label(label), 1);
    row->addWidget(control);
    to.addLayout(row);
}

}  // namespace toile::studio
