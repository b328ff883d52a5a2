#include <QGridLayout>
#include <QLineEdit>
#include <QMouseEvent>
#include <QRegularExpression>

#include "sketch/pad.h"
#include "widgets/theme.h"

namespace toile::studio {
namespace {

constexpr int swatch_side = 19;
constexpr int swatches_in_row = 8;

/// A square of saturation and brightness, with a strip of hues at its right.
class ColourPicker final : public QWidget {
    Q_DECLARE_TR_FUNCTIONS(toile::studio::ColourPicker)

public:
    explicit ColourPicker(const Pad& pad) : pad_(pad) {
        setAccessibleName(tr("Colour picker"));
        setToolTip(plain_tooltip(tr("The arrow keys move in the square, and with Shift along the hues")));
        setFocusPolicy(Qt::TabFocus);
        setCursor(Qt::CrossCursor);
        setMinimumSize(96, 96);
        setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
        pad.desk.brush_changed.listen(this, [this] { show_colour(); });
        show_colour();
    }

protected:
    void paintEvent(QPaintEvent* /*event*/) override {
        QPainter painter(this);
        painter.setRenderHint(QPainter::Antialiasing);
        const auto fill = [&](const QRectF& area, const QPointF& end, const QList<QColor>& colours) {
            QLinearGradient gradient(area.topLeft(), end);
            for (qsizetype i = 0; i < colours.size(); ++i) {
                gradient.setColorAt(static_cast<double>(i) / static_cast<double>(colours.size() - 1), colours[i]);
            }
            painter.setBrush(gradient);
            painter.drawRoundedRect(area, 4, 4);
        };
        painter.setPen(hasFocus() ? theme().accent : theme().border);
        fill(square(), square().topRight(), {Qt::white, QColor::fromHsvF(hsv_.x(), 1, 1)});
        fill(square(), square().bottomLeft(), {QColor(0, 0, 0, 0), Qt::black});
        fill(strip(), strip().bottomLeft(), {Qt::red, Qt::yellow, Qt::green, Qt::cyan, Qt::blue, Qt::magenta, Qt::red});
        paint_tip(painter,
                  Vec2(square().x() + hsv_.y() * square().width(), square().bottom() - hsv_.z() * square().height()),
                  7);
        paint_tip(painter, Vec2(strip().center().x(), strip().y() + hsv_.x() * strip().height()), 7);
    }

    void mousePressEvent(QMouseEvent* event) override {
        on_hues_ = event->position().x() > square().right() + 2;
        mouseMoveEvent(event);
    }

    void mouseMoveEvent(QMouseEvent* event) override {
        const QPointF at = event->position() - square().topLeft();
        const Vec2 share(at.x() / square().width(), at.y() / square().height());
        pick(on_hues_ ? Vec3(share.y(), hsv_.y(), hsv_.z()) : Vec3(hsv_.x(), share.x(), 1 - share.y()));
    }

    bool event(QEvent* event) override {
        if (event->type() != QEvent::ShortcutOverride && event->type() != QEvent::KeyPress) {
            return QWidget::event(event);
        }
        const auto& key = *static_cast<QKeyEvent*>(event);
        if (key.key() < Qt::Key_Left || key.key() > Qt::Key_Down) {
            return QWidget::event(event);
        }
        if (event->type() == QEvent::KeyPress) {
            const float step = key.key() == Qt::Key_Right || key.key() == Qt::Key_Up ? 0.02F : -0.02F;
            const bool sideways = key.key() == Qt::Key_Left || key.key() == Qt::Key_Right;
            pick(hsv_ + (key.modifiers().testFlag(Qt::ShiftModifier) ? Vec3(-step, 0, 0)
                                                                     : step * Vec3::Unit(sideways ? 1 : 2)));
        }
        event->accept();
        return true;
    }

private:
    [[nodiscard]] QRectF square() const { return QRectF(rect()).adjusted(0.5, 0.5, -20.5, -0.5); }
    [[nodiscard]] QRectF strip() const { return QRectF(rect()).adjusted(width() - 15.5, 0.5, -0.5, -0.5); }
    [[nodiscard]] Vec3 picked() const { return to_srgb(QColor::fromHsvF(hsv_.x(), hsv_.y(), hsv_.z())); }

    void pick(const Vec3& hsv) {
        hsv_ = hsv.cwiseMax(0).cwiseMin(1);
        pad_.kit.set_colour(picked());
        update();
    }

    /// A grey has no hue, and keeps the one that shows.
    void show_colour() {
        if (const Vec3& srgb = pad_.desk.brush().style.colour; srgb != picked()) {
            const QColor colour = rounded_colour(srgb);
            hsv_ = {colour.hsvHueF() < 0 ? hsv_.x() : colour.hsvHueF(), colour.hsvSaturationF(), colour.valueF()};
            update();
        }
    }

    Pad pad_;
    Vec3 hsv_ = Vec3::Zero();
    bool on_hues_ = false;
};

class Swatch final : public QAbstractButton {
public:
    Swatch() {
        setFixedSize(swatch_side, swatch_side);
        setFocusPolicy(Qt::TabFocus);
        setAttribute(Qt::WA_Hover);
    }

    [[nodiscard]] const QColor& colour() const { return colour_; }
    /// With an invalid one it is an empty place.
    void show_colour(const QColor& colour, const QString& kind, const QString& advice = {}) {
        colour_ = colour;
        setEnabled(colour.isValid());
        setAccessibleName(colour.isValid() ? kind + ' ' + colour.name() : kind);
        setToolTip(plain_tooltip((accessibleName() + '\n' + advice).trimmed()));
        update();
    }

protected:
    void paintEvent(QPaintEvent* /*event*/) override {
        QPainter painter(this);
        painter.setRenderHint(QPainter::Antialiasing);
        painter.setPen(isEnabled() && (hasFocus() || underMouse()) ? theme().accent : theme().border);
        painter.setBrush(colour_.isValid() ? QBrush(colour_) : QBrush());
        painter.drawRoundedRect(QRectF(rect()).adjusted(0.5, 0.5, -0.5, -0.5), 4, 4);
    }

private:
    QColor colour_;
};

/// What is typed after a click replaces the colour.
class ColourField final : public QLineEdit {
protected:
    void focusInEvent(QFocusEvent* event) override {
        QLineEdit::focusInEvent(event);
        QTimer::singleShot(0, this, &QLineEdit::selectAll);
    }
};

class ColourPanel final : public QWidget {
    Q_DECLARE_TR_FUNCTIONS(toile::studio::ColourPanel)

public:
    explicit ColourPanel(const Pad& pad) : pad_(pad) {
        hex_->setAccessibleName(tr("Colour"));
        hex_->setToolTip(plain_tooltip(tr("Type a colour: #c8362f, c32, 200 54 47, or a name such as teal")));
        hex_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
        connect(hex_, &QLineEdit::editingFinished, this, [this] { take_text(); });
        now_->setFixedSize(2 * swatch_side + 2, swatch_side + 5);
        now_->setFocusPolicy(Qt::NoFocus);
        auto* top = new QHBoxLayout;
        top->setSpacing(4);
        top->addWidget(now_);
        top->addWidget(hex_, 1);
        top->addWidget(make_icon_button("add_colour", tr("Add this colour to the palette"), [this] { keep(); }));

        auto* column = new QVBoxLayout;
        column->setSpacing(6);
        column->addLayout(top);
        column->addLayout(make_swatches(palette_, Kit::most_in_palette));
        column->addStretch();
        column->addLayout(make_swatches(recent_, Kit::most_recent));
        auto* row = new QHBoxLayout(this);
        row->setContentsMargins(10, 6, 10, 4);
        row->setSpacing(8);
        row->addWidget(new ColourPicker(pad), 1);
        row->addLayout(column);
        setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Maximum);

        for (Swatch* swatch : palette_) {
            auto* remove = new QAction(tr("Remove from the palette"), swatch);
            connect(remove, &QAction::triggered, this, [&kit = pad.kit, swatch] {
                QList<QColor> rest = kit.palette();
                rest.removeAll(swatch->colour());
                kit.set_palette(rest);
            });
            swatch->addAction(remove);
            swatch->setContextMenuPolicy(Qt::ActionsContextMenu);
        }
        pad.desk.brush_changed.listen(this, [this] { show_colour(); });
        pad.kit.colours_changed.listen(this, [this] { show_swatches(); });
        show_colour();
        show_swatches();
    }

private:
    QLayout* make_swatches(QList<Swatch*>& swatches, qsizetype count) {
        auto* grid = new QGridLayout;
        grid->setSpacing(2);
        for (int i = 0; i < count; ++i) {
            auto* swatch = swatches.emplace_back(new Swatch);
            connect(swatch, &Swatch::clicked, this, [this, swatch] { pad_.kit.set_colour(to_srgb(swatch->colour())); });
            grid->addWidget(swatch, i / swatches_in_row, i % swatches_in_row);
        }
        return grid;
    }

    [[nodiscard]] QColor colour() const { return rounded_colour(pad_.desk.brush().style.colour); }

    void show_colour() {
        now_->show_colour(colour(), tr("The brush's colour"));
        hex_->setText(colour().name());
    }

    void show_swatches() {
        const Kit& kit = pad_.kit;
        for (qsizetype i = 0; i < palette_.size(); ++i) {
            palette_[i]->show_colour(kit.palette().value(i), tr("Palette"), tr("A right click removes it"));
            palette_[i]->setVisible(i < kit.palette().size());
        }
        for (qsizetype i = 0; i < recent_.size(); ++i) {
            recent_[i]->show_colour(kit.recent().value(i), tr("Recent colour"));
        }
    }

    void keep() {
        Kit& kit = pad_.kit;
        if (kit.palette().size() == Kit::most_in_palette) {
            pad_.studio.editor.tell(Message::Level::advice, tr("The palette is full. A right click removes a colour."));
        } else if (!kit.palette().contains(colour())) {
            kit.set_palette(kit.palette() + QList{colour()});
        }
    }

    void take_text() {
        if (!hex_->isModified()) {
            return;
        }
        static const QRegularExpression three(R"(^(?:rgb)?\(?\s*(\d{1,3})[, ]+(\d{1,3})[, ]+(\d{1,3})\s*\)?$)");
        static const QRegularExpression digits("^#?([0-9a-f]{6}|[0-9a-f]{3})$");
        const QString text = hex_->text().trimmed().toLower();
        QColor typed;
        if (const auto parts = three.match(text); parts.hasMatch()) {
            typed = QColor(parts.captured(1).toInt(), parts.captured(2).toInt(), parts.captured(3).toInt());
        } else if (const auto code = digits.match(text); code.hasMatch() || !text.startsWith('#')) {
            typed = QColor(code.hasMatch() ? '#' + code.captured(1) : text);
        }
        if (typed.isValid()) {
            pad_.kit.set_colour(to_srgb(typed));
            pad_.studio.editor.told.send({});
        } else {
            pad_.studio.editor.tell(Message::Level::error,
                                    tr("“%1” is no colour. Type one such as #c8362f or teal.").arg(text.left(40)));
        }
        show_colour();
        if (hex_->hasFocus()) {
            pad_.studio.viewport.setFocus();
        }
    }

    Pad pad_;
    Swatch* now_ = new Swatch;
    QLineEdit* hex_ = new ColourField;
    QList<Swatch*> palette_;
    QList<Swatch*> recent_;
};

}  // namespace

QWidget* make_colour_panel(const Pad& pad) {
    return new ColourPanel(pad);
}

}  // namespace toile::studio
