#include "canvases/row_list.h"

#include <QHeaderView>
#include <QKeyEvent>
#include <QPainter>
#include <QScrollBar>
#include <set>

#include "widgets/controls.h"
#include "widgets/theme.h"

namespace toile::studio {
namespace {

enum Column { name_column, detail_column, lock_column, eye_column, column_count };

RowList::Key key_of(const QTreeWidgetItem* item) {
    return item == nullptr ? 0 : item->data(name_column, Qt::UserRole).toUInt();
}

}  // namespace

RowList::RowList(const QString& name, int least_rows, int most_rows, QString advice)
    : row_range_(least_rows, most_rows), advice_(std::move(advice)) {
    setAccessibleName(name);
    set_up_list(*this);
    setColumnCount(column_count);
    header()->setSectionResizeMode(detail_column, QHeaderView::ResizeToContents);
    for (const int column : {lock_column, eye_column}) {
        header()->resizeSection(column, 24);
        hideColumn(column);
    }
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    fit_height();
    connect(this, &QTreeWidget::itemSelectionChanged, this, [this] { tell_chosen(); });
    connect(this, &QTreeWidget::itemClicked, this, [this](const QTreeWidgetItem* /*item*/, int column) {
        if (column < lock_column) {
            tell_chosen();
        }
    });
    connect(this, &QTreeWidget::itemChanged, this, [this](const QTreeWidgetItem* item) {
        const Key key = key_of(item);
        on_rename(key, item->text(name_column).trimmed().toStdString());
        // The name may have been refused.
        if (const auto row = std::ranges::find(rows_, key, &Row::key); row != rows_.end()) {
            const QSignalBlocker quiet(this);
            fill(*row);
        }
    });
}

void RowList::show_rows(const std::vector<Row>& rows) {
    if (rows == rows_) {
        return;
    }
    const QSignalBlocker quiet(this);
    const auto place = [](const Row& row) { return std::pair(row.key, row.above); };
    const bool same_shape = std::ranges::equal(rows, rows_, {}, place, place);
    const int scrolled = verticalScrollBar()->value();
    // What was folded stays so, and a long list that has just come starts folded.
    const bool starts_folded =
        std::ssize(rows) - std::ssize(rows_) > 4 * static_cast<std::ptrdiff_t>(row_range_.second);
    std::set<Key> folded;
    if (!same_shape) {
        for (const auto& [key, item] : items_) {
            if (item->childCount() > 0 && !item->isExpanded()) {
                folded.insert(key);
            }
        }
        clear();
        items_ = {{0, invisibleRootItem()}};
    }
    for (std::size_t index = 0; index < rows.size(); ++index) {
        const Row& row = rows[index];
        if (!same_shape) {
            items_[row.key] = new QTreeWidgetItem(items_.at(row.above));
        }
        if (!same_shape || row != rows_[index]) {
            fill(row);
        }
    }
    rows_ = rows;
    if (!same_shape) {
        setRootIsDecorated(std::ranges::any_of(rows, &Row::above));
        for (const Row& row : rows) {
            items_.at(row.key)->setExpanded(!starts_folded && !folded.contains(row.key));
        }
        fit_height();
        verticalScrollBar()->setValue(scrolled);
    }
}

void RowList::fill(const Row& row) {
    QTreeWidgetItem& item = *items_.at(row.key);
    QFont weighted = font();
    weighted.setWeight(row.marked ? QFont::DemiBold : QFont::Normal);
    item.setFlags(item.flags().setFlag(Qt::ItemIsEditable, on_rename != nullptr));
    item.setData(name_column, Qt::UserRole, row.key);
    item.setText(name_column, row.name);
    item.setToolTip(name_column, plain_tooltip(row.name));
    item.setFont(name_column, weighted);
    item.setIcon(name_column, quiet_icon(row.icon));
    item.setText(detail_column, row.detail);
    item.setTextAlignment(detail_column, Qt::AlignRight | Qt::AlignVCenter);
    if (row.locked) {
        showColumn(lock_column);
        item.setIcon(lock_column, quiet_icon(*row.locked ? "locked" : "unlocked"));
        item.setData(lock_column, Qt::AccessibleTextRole, *row.locked ? tr("Locked") : tr("Unlocked"));
        item.setToolTip(lock_column, tr("Lock or unlock"));
    }
    if (row.shown) {
        showColumn(eye_column);
        item.setIcon(eye_column, quiet_icon(*row.shown ? "shown" : "hidden"));
        item.setData(eye_column, Qt::AccessibleTextRole, *row.shown ? tr("Shown") : tr("Hidden"));
        item.setToolTip(eye_column, tr("Hide or show"));
    }
}

void RowList::fit_height() {
    const int each = rows_.empty() ? fontMetrics().height() + 8 : sizeHintForRow(0);
    setFixedHeight(each * std::clamp(static_cast<int>(rows_.size()), row_range_.first, row_range_.second) + 2);
}

void RowList::show_chosen(std::span<const Key> keys) {
    const QList<QTreeWidgetItem*> lit = selectedItems();
    const auto is_lit = [this](Key key) { return !items_.contains(key) || items_.at(key)->isSelected(); };
    if (lit.size() == std::ssize(keys) && std::ranges::all_of(keys, is_lit)) {
        return;
    }
    const QSignalBlocker quiet(this);
    clearSelection();
    for (const Key key : keys) {
        if (key != 0 && items_.contains(key)) {
            setCurrentItem(items_.at(key), name_column, QItemSelectionModel::Select | QItemSelectionModel::Rows);
        }
    }
}

void RowList::tell_chosen() {
    std::vector<Key> keys;
    for (const QTreeWidgetItem* item : selectedItems()) {
        keys.push_back(key_of(item));
    }
    std::ranges::stable_partition(keys, [this](Key key) { return key != key_of(currentItem()); });
    if (!keys.empty()) {
        on_choose(std::move(keys));
    }
}

bool RowList::event(QEvent* event) {
    if (event->type() == QEvent::ShortcutOverride) {
        // The window's Delete and Rename would act on the canvas, whatever this list holds.
        const int key = static_cast<QKeyEvent*>(event)->key();
        if (key == Qt::Key_Delete || key == Qt::Key_F2 || key == Qt::Key_Up || key == Qt::Key_Down) {
            event->accept();
            return true;
        }
    }
    return QTreeWidget::event(event);
}

void RowList::keyPressEvent(QKeyEvent* event) {
    if (event->key() == Qt::Key_Delete) {
        on_delete();
    } else if (event->key() == Qt::Key_F2) {
        rename(currentItem());
    } else {
        QTreeWidget::keyPressEvent(event);
    }
}

bool RowList::toggle(const QPoint& at) {
    const Key key = key_of(itemAt(at));
    const int column = columnAt(at.x());
    if (key != 0 && column >= lock_column) {
        column == eye_column ? on_eye(key) : on_lock(key);
    }
    return key == 0 || column >= lock_column;
}

void RowList::rename(QTreeWidgetItem* item) {
    if (item != nullptr && on_rename) {
        editItem(item, name_column);
    }
}

void RowList::mousePressEvent(QMouseEvent* event) {
    if (event->button() != Qt::LeftButton || !toggle(event->pos())) {
        QTreeWidget::mousePressEvent(event);
    }
}

void RowList::mouseDoubleClickEvent(QMouseEvent* event) {
    if (event->button() == Qt::LeftButton && !toggle(event->pos())) {
        rename(itemAt(event->pos()));
    }
}

void RowList::paintEvent(QPaintEvent* event) {
    QTreeWidget::paintEvent(event);
    if (rows_.empty()) {
        QPainter painter(viewport());
        painter.setPen(theme().muted);
        painter.drawText(viewport()->rect().adjusted(10, 0, -10, 0), Qt::AlignCenter | Qt::TextWordWrap, advice_);
    }
}

}  // namespace toile::studio
