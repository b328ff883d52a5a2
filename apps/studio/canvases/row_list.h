#pragma once

#include <QCoreApplication>
#include <QTreeWidget>
#include <functional>
#include <map>
#include <optional>
#include <span>

namespace toile::studio {

/// A list of named things, each perhaps with an eye and a lock. Showing the same rows again costs nothing.
class RowList final : public QTreeWidget {
    Q_DECLARE_TR_FUNCTIONS(toile::studio::RowList)

public:
    /// Any number but 0.
    using Key = std::uint32_t;

    struct Row {
        Key key = 0;
        Key above = 0;  ///< the row that holds it, which comes earlier
        QString name;
        const char* icon = "";
        QString detail;
        bool marked = false;
        std::optional<bool> locked;
        std::optional<bool> shown;

        bool operator==(const Row&) const = default;
    };

    /// It is as high as its rows, within these counts. `advice` shows while there are none.
    RowList(const QString& name, int least_rows, int most_rows, QString advice = {});

    void show_rows(const std::vector<Row>& rows);
    void show_chosen(std::span<const Key> keys);

    /// With the one that was chosen last at the end. A click on a chosen row calls it again.
    std::function<void(std::vector<Key>)> on_choose;
    /// Without it, rows cannot be renamed.
    std::function<void(Key, const std::string&)> on_rename;
    std::function<void(Key)> on_eye;
    std::function<void(Key)> on_lock;
    std::function<void()> on_delete;

protected:
    bool event(QEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    [[nodiscard]] bool toggle(const QPoint& at);
    void rename(QTreeWidgetItem* item);
    void tell_chosen();
    void fill(const Row& row);
    void fit_height();

    std::pair<int, int> row_range_;
    QString advice_;
    std::vector<Row> rows_;
    std::map<Key, QTreeWidgetItem*> items_;
};

}  // namespace toile::studio
