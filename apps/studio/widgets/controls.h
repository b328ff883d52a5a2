#pragma once

#include <QBoxLayout>
#include <QLabel>
#include <QScrollArea>
#include <QSlider>
#include <QToolButton>
#include <functional>

class QComboBox;
class QDialog;
class QPushButton;
class QTreeWidget;

namespace toile::studio {

/// Plain text, whatever it holds. The `role` picks a look from the style sheet.
[[nodiscard]] QLabel* make_label(const QString& text, const char* role = "");
/// The same, muted, and wrapped to the width that it is given.
[[nodiscard]] QLabel* make_note(const QString& text);

/// An icon that does something; `name` is its tooltip too.
[[nodiscard]] QToolButton* make_icon_button(const QString& icon_name, const QString& name, std::function<void()> run);
[[nodiscard]] QPushButton* make_button(const QString& text, std::function<void()> run, const QString& icon_name = {});
/// The one that a page leads up to.
[[nodiscard]] QPushButton* make_main_button(const QString& text, std::function<void()> run);
/// Cancel, and a button that says what the dialog does.
[[nodiscard]] QWidget* make_dialog_buttons(QDialog& dialog, const QString& accept);
/// `choose` is called when the user picks one.
[[nodiscard]] QComboBox* make_choice_list(const QString& name, const QStringList& choices,
                                          const std::function<void(int)>& choose = {});
/// A button that offers a few things to do.
[[nodiscard]] QPushButton* make_menu_button(const QString& text,
                                            const std::vector<std::pair<QString, std::function<void()>>>& choices);
[[nodiscard]] QToolButton* button_for(QAction* action, Qt::ToolButtonStyle style = Qt::ToolButtonIconOnly);

/// A tooltip that is wrapped, and shown as it is whatever it holds.
[[nodiscard]] QString plain_tooltip(const QString& text);

/// Gives a widget such a tooltip, and returns it.
auto* with_tip(auto* widget, const QString& text) {
    widget->setToolTip(plain_tooltip(text));
    return widget;
}

/// Widgets side by side, with no margin. A null one is a stretch.
[[nodiscard]] QWidget* make_row(std::initializer_list<QWidget*> widgets);

/// Adds a label with a control at its right.
void add_row(QVBoxLayout& to, const QString& label, QWidget* control);

/// Gives a list the studio's look: a column of names, and a narrow one at its right.
void set_up_list(QTreeWidget& list);

/// Deletes all that a layout holds, once the event that is being handled is over.
void clear_layout(QLayout& layout);

/// Paints a widget as a bar with a label and a value inside, filled between two shares of its width.
void paint_bar(QWidget& widget, const QString& label, const QString& value, double from, double to, bool lit);

/// A bar for a setting of a tool, which is no part of the document.
class SettingBar final : public QSlider {
public:
    SettingBar(const QString& label, int least, int most, int initial, QString unit);

    /// Gives the first half of the bar to the first quarter of its range.
    void favour_small() { power_ = 2; }

    [[nodiscard]] QSize sizeHint() const override { return {118, fontMetrics().height() + 9}; }
    [[nodiscard]] QSize minimumSizeHint() const override { return {70, sizeHint().height()}; }

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override { mouseMoveEvent(event); }
    void mouseMoveEvent(QMouseEvent* event) override;

private:
    QString unit_;
    double power_ = 1;
};

/// A row of choices of which one is on. A click only asks `choose`, and `show_choice` says which it is.
/// With no `choose`, it starts at the first and keeps the choice itself.
class Segments final : public QWidget {
public:
    Segments(const QString& name, const QStringList& choices, const std::function<void(int)>& choose = {});

    void show_choice(int index);
    [[nodiscard]] int choice() const { return shown_; }
    [[nodiscard]] QToolButton* button(int index) const { return buttons_.at(index); }

private:
    QList<QToolButton*> buttons_;
    int shown_ = -1;
};

/// A heading that folds away what is under it, and remembers whether it did.
class Section final : public QWidget {
public:
    Section(const QString& key, const QString& title, bool open);

    [[nodiscard]] QVBoxLayout& content() const { return *content_; }
    void unfold(bool unfolded);
    /// Says beside the heading how many of its values are set, so that none is hidden by folding.
    void show_count(int count);

private:
    QToolButton* heading_;
    QVBoxLayout* content_;
    QLabel* count_;
};

/// A column of controls that scrolls.
class Page : public QScrollArea {
public:
    Page();

protected:
    /// With room above it, unless it is the first thing on the page.
    void add_heading(const QString& text);
    /// Adds a widget that takes all the height that is left.
    void add_filling(QWidget* widget);
    [[nodiscard]] QVBoxLayout& column() const { return *column_; }

private:
    QVBoxLayout* column_;
};

}  // namespace toile::studio
