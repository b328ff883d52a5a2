#include "widgets/theme.h"

#include <QApplication>
#include <QFile>
#include <QIconEngine>
#include <QPainter>
#include <QProxyStyle>
#include <QStyleOption>
#include <QSvgRenderer>
#include <QWidget>

namespace toile::studio {
namespace {

constexpr Theme dark_theme{.window = QColor(0x1b, 0x1d, 0x21),
                           .panel = QColor(0x24, 0x27, 0x2c),
                           .field = QColor(0x1b, 0x1d, 0x21),
                           .raised = QColor(0x34, 0x38, 0x3f),
                           .border = QColor(0x3a, 0x3e, 0x46),
                           .text = QColor(0xe6, 0xe4, 0xe0),
                           .muted = QColor(0x98, 0x9d, 0xa6),
                           .accent = QColor(0xf2, 0xb0, 0x4e),
                           .tint = QColor(0x45, 0x3b, 0x2b),
                           .on_accent = QColor(0x20, 0x18, 0x08),
                           .warning = QColor(0xff, 0x94, 0x62),
                           .error = QColor(0xff, 0x74, 0x74)};

constexpr Theme light_theme{.window = QColor(0xe9, 0xe6, 0xe1),
                            .panel = QColor(0xf7, 0xf5, 0xf2),
                            .field = QColor(0xff, 0xff, 0xff),
                            .raised = QColor(0xdf, 0xdb, 0xd4),
                            .border = QColor(0xcd, 0xc8, 0xc0),
                            .text = QColor(0x26, 0x25, 0x23),
                            .muted = QColor(0x6b, 0x67, 0x61),
                            .accent = QColor(0xa5, 0x5a, 0x00),
                            .tint = QColor(0xf7, 0xe2, 0xc2),
                            .on_accent = QColor(0xff, 0xff, 0xff),
                            .warning = QColor(0xc2, 0x41, 0x0c),
                            .error = QColor(0xc0, 0x26, 0x26)};

const Theme* in_force = &dark_theme;

QByteArray resource(const QString& name) {
    QFile file(":/" + name);
    return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
}

class ThemedIcon final : public QIconEngine {
public:
    ThemedIcon(QString name, bool quiet) : name_(std::move(name)), quiet_(quiet) {}

    void paint(QPainter* painter, const QRect& rect, QIcon::Mode mode, QIcon::State state) override {
        const QColor& lit = state == QIcon::On ? theme().accent : theme().text;
        const QByteArray ink = (quiet_ ? theme().muted : lit).name().toLatin1();
        painter->save();
        painter->setOpacity(mode == QIcon::Disabled ? 0.3 : 1);
        QSvgRenderer(resource("icons/" + name_ + ".svg").replace("currentColor", ink)).render(painter, rect);
        painter->restore();
    }

    QPixmap pixmap(const QSize& size, QIcon::Mode mode, QIcon::State state) override {
        QPixmap picture(size);
        picture.fill(Qt::transparent);
        QPainter painter(&picture);
        paint(&painter, picture.rect(), mode, state);
        return picture;
    }

    [[nodiscard]] QIconEngine* clone() const override { return new ThemedIcon(name_, quiet_); }

private:
    QString name_;
    bool quiet_;
};

/// Fusion, with the studio's icons where it has bitmaps.
class StudioStyle final : public QProxyStyle {
public:
    StudioStyle() : QProxyStyle("Fusion") {}

    QIcon standardIcon(StandardPixmap which, const QStyleOption* option, const QWidget* widget) const override {
        switch (which) {
            case SP_TitleBarCloseButton:
            case SP_DockWidgetCloseButton:
                return icon("close");
            case SP_MessageBoxWarning:
            case SP_MessageBoxQuestion:
                return icon("warning");
            default:
                return QProxyStyle::standardIcon(which, option, widget);
        }
    }

    int styleHint(StyleHint hint, const QStyleOption* option, const QWidget* widget,
                  QStyleHintReturn* data) const override {
        // Alt belongs to navigation: let go of, it must not move the focus to the menus.
        const bool off = hint == SH_DialogButtonBox_ButtonsHaveIcons || hint == SH_MenuBar_AltKeyNavigation ||
                         hint == SH_ComboBox_Popup || hint == SH_ComboBox_AllowWheelScrolling ||
                         hint == SH_UnderlineShortcut;
        return off ? 0 : QProxyStyle::styleHint(hint, option, widget, data);
    }
};

QPalette palette_of(const Theme& colours) {
    QPalette palette(colours.raised, colours.panel);
    for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::ToolTipText}) {
        palette.setColor(role, colours.text);
        palette.setColor(QPalette::Disabled, role, colours.muted);
    }
    palette.setColor(QPalette::Base, colours.field);
    palette.setColor(QPalette::AlternateBase, colours.panel);
    palette.setColor(QPalette::ToolTipBase, colours.field);
    palette.setColor(QPalette::PlaceholderText, colours.muted);
    palette.setColor(QPalette::Highlight, colours.tint);
    palette.setColor(QPalette::HighlightedText, colours.text);
    palette.setColor(QPalette::Link, colours.accent);
    return palette;
}

}  // namespace

const Theme& theme() {
    return *in_force;
}

void apply_theme(bool light) {
    in_force = light ? &light_theme : &dark_theme;
    const Theme& t = theme();
    QString sheet = QString::fromUtf8(resource("studio.qss"));
    for (const auto& [name, colour] : std::initializer_list<std::pair<const char*, QColor>>{{"@window", t.window},
                                                                                            {"@panel", t.panel},
                                                                                            {"@field", t.field},
                                                                                            {"@raised", t.raised},
                                                                                            {"@border", t.border},
                                                                                            {"@text", t.text},
                                                                                            {"@muted", t.muted},
                                                                                            {"@accent", t.accent},
                                                                                            {"@tint", t.tint},
                                                                                            {"@on_accent", t.on_accent},
                                                                                            {"@warning", t.warning},
                                                                                            {"@error", t.error}}) {
        sheet.replace(name, colour.name());
    }
    if (qApp->styleSheet().isEmpty()) {
        QApplication::setStyle(new StudioStyle);
    }
    if (sheet != qApp->styleSheet()) {
        QApplication::setPalette(palette_of(t));
        qApp->setStyleSheet(sheet);
    }
}

QIcon icon(const QString& name) {
    return QIcon(new ThemedIcon(name, false));
}

QIcon quiet_icon(const QString& name) {
    return QIcon(new ThemedIcon(name, true));
}

void set_look(QWidget& widget, const char* property, const QVariant& value) {
    if (widget.property(property) != value) {
        widget.setProperty(property, value);
        widget.style()->unpolish(&widget);
        widget.style()->polish(&widget);
        widget.update();
    }
}

}  // namespace toile::studio
