#include "panels/outliner.h"

#include <QScrollBar>
#include <QTreeWidget>
#include <set>

#include "editor/strings.h"
#include "toile/scene/motion_part.h"
#include "toile/tools/posing.h"
#include "widgets/controls.h"
#include "widgets/theme.h"

namespace toile::studio {
namespace {

constexpr int name_column = 0;
constexpr int eye_column = 1;
/// More clips than this fold away under one row.
constexpr int most_loose_clips = 3;

/// The object under which another is listed; 0 for none.
ObjectId owner_of(const Object& object) {
    const std::vector<ObjectId> needs = object.part->dependencies();
    return object.parent.object != 0 || needs.empty() ? object.parent.object : needs.front();
}

QIcon icon_of(const Object& object) {
    const QString name = to_qt(object.kind());
    return quiet_icon(QFile::exists(":/icons/" + name + ".svg") ? name : "object");
}

ObjectId id_of(const QTreeWidgetItem* item) {
    return item == nullptr ? 0 : item->data(name_column, Qt::UserRole).toUInt();
}

class Outliner final : public QTreeWidget {
    Q_DECLARE_TR_FUNCTIONS(toile::studio::Outliner)

public:
    explicit Outliner(const Studio& studio) : editor_(studio.editor), input_(studio.input) {
        setObjectName("outliner");
        setAccessibleName(tr("Outliner"));
        set_up_list(*this);
        setContextMenuPolicy(Qt::ActionsContextMenu);
        add_actions(studio.actions);

        connect(this, &QTreeWidget::itemSelectionChanged, this,
                [this] { editor_.select({id_of(selectedItems().value(0))}); });
        connect(this, &QTreeWidget::itemChanged, this, [this](QTreeWidgetItem* item) { rename(*item); });
        editor_.scene_changed.listen(this, [this] { show_scene(); });
        editor_.selection_changed.listen(this, [this] { show_selection(); });
    }

    [[nodiscard]] QSize sizeHint() const override { return {300, 124}; }

protected:
    void mousePressEvent(QMouseEvent* event) override {
        QTreeWidgetItem* item = itemAt(event->pos());
        const ObjectId id = id_of(item);
        if (item != nullptr && id == 0) {
            item->setExpanded(!item->isExpanded());
        } else if (id != 0 && event->button() == Qt::LeftButton && columnAt(event->pos().x()) == eye_column) {
            toggle_visible(id);
        } else if (id != 0 && event->type() == QEvent::MouseButtonDblClick) {
            editItem(items_.at(id), name_column);
        } else {
            QTreeWidget::mousePressEvent(event);
            editor_.select({id});  // the whole of it, where one of its joints was selected
        }
    }

    void mouseDoubleClickEvent(QMouseEvent* event) override { mousePressEvent(event); }

private:
    [[nodiscard]] ObjectId selected() const { return editor_.selection().object; }
    [[nodiscard]] QString name_of(ObjectId id) const { return to_qt(editor_.scene().at(id).name); }

    void add_actions(Actions& actions) {
        const auto add = [&](ActionSpec spec) {
            spec.enabled = [this] { return selected() != 0; };
            // The tool may mean the key for something of its own, such as a joint.
            spec.run = [this, key = QKeySequence(spec.keys)[0].key(), run = std::move(spec.run)] {
                if (!input_.tool()->key(key)) {
                    run();
                }
            };
            addAction(actions.add(Menu::edit, std::move(spec)));
        };
        add({.id = "rename", .text = tr("Rename"), .keys = "F2", .run = [this] {
                 parentWidget()->show();
                 editItem(items_.at(selected()), name_column);
             }});
        add({.id = "hide", .text = tr("Hide or show"), .icon = "shown", .keys = "H", .run = [this] {
                 toggle_visible(selected());
             }});
        add({.id = "delete", .text = tr("Delete"), .icon = "delete", .keys = "Del", .run = [this] {
                 editor_.apply({"delete", Value::Record{{"object", selected()}}},
                               tr("Delete %1").arg(name_of(selected())));
             }});
        actions.menu(Menu::edit)->addSeparator();
    }

    void toggle_visible(ObjectId id) {
        const bool visible = editor_.shown(id).visible;
        editor_.apply(set_property_call(id, "visible", !visible),
                      (visible ? tr("Hide %1") : tr("Show %1")).arg(name_of(id)));
    }

    void rename(const QTreeWidgetItem& item) {
        const ObjectId id = id_of(&item);
        editor_.apply(
            {"rename", Value::Record{{"object", id}, {"name", item.text(name_column).trimmed().toStdString()}}},
            tr("Rename %1").arg(name_of(id)));
        show_scene();
    }

    void show_scene() {
        const QSignalBlocker quiet(this);
        const std::vector<const Object*> objects = editor_.scene().in_order();
        std::vector<std::tuple<ObjectId, ObjectId, std::string_view>> shape;
        shape.reserve(objects.size());
        for (const Object* object : objects) {
            shape.emplace_back(object->id, owner_of(*object), object->kind());
        }
        if (std::exchange(shape_, shape) != shape) {
            rebuild(objects);
        }
        for (const Object* object : objects) {
            QTreeWidgetItem& item = *items_.at(object->id);
            item.setText(name_column, to_qt(object->name));
            // Setting an icon paints the row again even if it is the same, and each stroke of a pen is an edit.
            if (item.data(eye_column, Qt::UserRole) != QVariant(object->visible)) {
                item.setData(eye_column, Qt::UserRole, object->visible);
                item.setIcon(eye_column, object->visible ? shown_ : hidden_);
                item.setData(eye_column, Qt::AccessibleTextRole, object->visible ? tr("Shown") : tr("Hidden"));
            }
        }
    }

    void rebuild(const std::vector<const Object*>& objects) {
        const ObjectId newest = items_.empty() ? 0 : items_.rbegin()->first;
        const int scrolled = verticalScrollBar()->value();
        std::set<ObjectId> unfolded;
        for (const auto& [owner, folder] : std::exchange(folders_, {})) {
            if (folder->isExpanded()) {
                unfolded.insert(owner);
            }
        }
        clear();
        items_ = {{0, invisibleRootItem()}};
        QTreeWidgetItem* added = nullptr;
        for (const Object* object : objects) {
            QTreeWidgetItem* above = row_above(*object);
            auto* item = new QTreeWidgetItem(above);
            item->setData(name_column, Qt::UserRole, object->id);
            item->setIcon(name_column, icon_of(*object));
            item->setFlags(item->flags() | Qt::ItemIsEditable);
            item->setToolTip(eye_column, tr("Hide or show"));
            items_[object->id] = item;
            if (object->id > newest) {
                added = above == items_.at(owner_of(*object)) ? item : above;
            }
        }
        expandAll();
        for (const auto& [owner, folder] : folders_) {
            folder->setText(name_column, tr("%n clips", nullptr, folder->childCount()));
            folder->setExpanded(unfolded.contains(owner));
        }
        verticalScrollBar()->setValue(scrolled);
        show_selection();
        if (added != nullptr) {
            scrollToItem(added);
        }
    }

    QTreeWidgetItem* row_above(const Object& object) {
        const ObjectId owner = owner_of(object);
        if (owner == 0 || object.as<MotionPart>() == nullptr) {
            return items_.at(owner);
        }
        if (!folders_.contains(owner) && std::ssize(motions_of(editor_.scene(), owner)) > most_loose_clips) {
            auto* folder = folders_[owner] = new QTreeWidgetItem(items_.at(owner));
            folder->setIcon(name_column, icon_of(object));
            folder->setFlags(Qt::ItemIsEnabled);
        }
        return folders_.contains(owner) ? folders_.at(owner) : items_.at(owner);
    }

    void show_selection() {
        const QSignalBlocker quiet(this);
        selected() == 0 ? clearSelection() : setCurrentItem(items_.at(selected()));
    }

    Editor& editor_;
    ViewInput& input_;
    std::vector<std::tuple<ObjectId, ObjectId, std::string_view>> shape_;
    std::map<ObjectId, QTreeWidgetItem*> items_;
    std::map<ObjectId, QTreeWidgetItem*> folders_;  ///< of clips, by their owner
    QIcon shown_ = quiet_icon("shown");
    QIcon hidden_ = quiet_icon("hidden");
};

}  // namespace

QWidget* make_outliner(const Studio& studio) {
    return new Outliner(studio);
}

}  // namespace toile::studio
