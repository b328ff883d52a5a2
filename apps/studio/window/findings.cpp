#include "window/findings.h"

#include <QClipboard>
#include <QDialog>
#include <QGuiApplication>
#include <QHeaderView>
#include <QPushButton>
#include <QTreeWidget>
#include <cmath>

#include "editor/strings.h"
#include "widgets/controls.h"

namespace toile::studio {
namespace {

QString label_of(const QString& key) {
    const QMap<QString, QString> methods{{"lbs", QObject::tr("Linear blend")},
                                         {"dqs", QObject::tr("Dual quaternions")},
                                         {"psd", QObject::tr("Pose fixes")},
                                         {"eigenskin", QObject::tr("EigenSkin")}};
    return methods.value(key, capitalised(QString(key).replace('_', ' ')));
}

/// `meaning` is the key that says what a number is of.
QString text_of(const Value& value, const QString& meaning, const Preferences& preferences) {
    if (value.is<bool>()) {
        return value == Value(true) ? QObject::tr("Yes") : QObject::tr("No");
    }
    if (!value.is<double>()) {
        return value.is<std::string>() ? to_qt(value.text()) : QString();
    }
    const double number = value.number();
    if (meaning == "volume" || meaning == "lost") {
        const double amount = number / std::pow(preferences.shown_unit(Quantity::length), 3);
        return (preferences.inches.on() ? QObject::tr("%1 in³") : QObject::tr("%1 cm³"))
            .arg(QLocale().toString(amount, 'f', std::abs(amount) < 10 ? 3 : 0));
    }
    if (meaning == "angle") {
        return preferences.format(number, Quantity::angle);
    }
    return number == std::round(number) ? QLocale().toString(number, 'f', 0) : QLocale().toString(number, 'g', 5);
}

/// An entry of a list goes by its first member, where that is a name.
QString title_of(const Value& entry, int number) {
    const bool named =
        entry.is<Value::Record>() && !entry.record().empty() && entry.record().front().second.is<std::string>();
    return named ? to_qt(entry.record().front().second.text()) : QString::number(number);
}

void fill(QTreeWidgetItem& row, const Value& value, const QString& meaning, const Preferences& preferences) {
    if (value.is<Value::Record>()) {
        for (const auto& [key, member] : value.record()) {
            fill(*new QTreeWidgetItem(&row, {label_of(to_qt(key))}), member, meaning == "lost" ? meaning : to_qt(key),
                 preferences);
        }
    } else if (value.is<Value::List>()) {
        for (const Value& entry : value.list()) {
            const QString title = title_of(entry, row.childCount() + 1);
            fill(*new QTreeWidgetItem(&row, {title}), entry, meaning, preferences);
        }
    } else {
        row.setText(1, text_of(value, meaning, preferences));
    }
}

}  // namespace

void show_findings(QWidget& parent, const QString& title, const Value& data, const Preferences& preferences) {
    auto* window = new QDialog(&parent);
    window->setAttribute(Qt::WA_DeleteOnClose);
    window->setWindowTitle(title);
    auto* tree = new QTreeWidget;
    tree->setProperty("role", "list");
    tree->setAccessibleName(title);
    tree->setColumnCount(2);
    tree->setHeaderHidden(true);
    tree->header()->resizeSection(0, 240);
    fill(*tree->invisibleRootItem(), data, {}, preferences);
    tree->expandToDepth(2);
    QPushButton* copy = make_button(QObject::tr("Copy as JSON"),
                                    [data] { QGuiApplication::clipboard()->setText(to_qt(to_json(data, 2))); });
    copy->setAutoDefault(false);
    auto* column = new QVBoxLayout(window);
    column->addWidget(make_note(QObject::tr("Figures with no unit are in metres, kilograms and seconds")));
    column->addWidget(tree);
    column->addWidget(copy, 0, Qt::AlignRight);
    window->resize(440, 520);
    window->show();
}

}  // namespace toile::studio
