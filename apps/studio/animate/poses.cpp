#include <QApplication>
#include <QCheckBox>
#include <QClipboard>
#include <QLineEdit>
#include <QMimeData>
#include <QPushButton>
#include <QTreeWidget>

#include "animate/parts.h"
#include "editor/strings.h"
#include "pose/posing.h"
#include "toile/core/fields.h"
#include "toile/scene/poses_part.h"
#include "widgets/controls.h"

namespace toile::studio {
namespace {

constexpr auto pose_type = "application/x-toile-pose";

/// The library of poses, and copying and mirroring them.
class PoseLibrary final : public QWidget {
    Q_DECLARE_TR_FUNCTIONS(toile::studio::PoseLibrary)

public:
    PoseLibrary(const Studio& studio, Workspace& workspace) : editor_(studio.editor) {
        auto* column = new QVBoxLayout(this);
        column->setContentsMargins({});
        column->addWidget(with_tip(scope_, tr("What is copied, saved, mirrored and posed: all of the figure, or the "
                                              "selected joint and those below it")));
        column->addWidget(make_actions(studio.actions, workspace));

        set_up_list(*list_);
        list_->setObjectName("pose_list");
        list_->setAccessibleName(tr("Poses"));
        list_->setFixedHeight(7 * (fontMetrics().height() + 6));
        list_->setToolTip(tr("Click a pose to take it"));
        connect(list_, &QTreeWidget::itemClicked, this, [this] { take_chosen(); });
        connect(list_, &QTreeWidget::itemActivated, this, [this] { take_chosen(); });
        connect(list_, &QTreeWidget::currentItemChanged, this, [this] { show_chosen(); });
        column->addWidget(list_);
        column->addWidget(make_row({share_, flipped_}));

        name_->setAccessibleName(tr("Name of the pose"));
        name_->setPlaceholderText(tr("Name this pose to keep it"));
        connect(name_, &QLineEdit::returnPressed, this, [this] { save(); });
        column->addWidget(
            make_row({name_, make_icon_button("save", tr("Save the pose"), [this] { save(); }), forget_}));
        editor_.watch(this, [this] { show_poses(); });
        show_poses();
    }

private:
    [[nodiscard]] Call call(const char* operation, Value::Record parameters = {}) const {
        Call made{operation, std::move(parameters)};
        made.parameters["body"] = editor_.rigged()->id;
        made.parameters["time"] = to_value(editor_.time());
        made.parameters["joint"] = scope_->choice() == 1 && editor_.joint() ? editor_.selection().joint : "";
        return made;
    }

    QWidget* make_actions(Actions& actions, Workspace& workspace) {
        const auto add = [&](ActionSpec spec, const QString& short_text) {
            spec.enabled = [this] { return editor_.rigged() != nullptr; };
            QAction* action = actions.add(Menu::edit, std::move(spec));
            action->setIconText(short_text);
            workspace.actions << action;
            return button_for(action, Qt::ToolButtonTextOnly);
        };
        return make_row(
            {add({.id = "copy_pose", .text = tr("Copy the pose"), .keys = "Ctrl+Shift+C", .run = [this] { copy(); }},
                 tr("Copy")),
             add({.id = "paste_pose",
                  .text = tr("Paste the pose"),
                  .keys = "Ctrl+Shift+V",
                  .run = [this] { paste(false); }},
                 tr("Paste")),
             add({.id = "paste_mirrored_pose",
                  .text = tr("Paste the pose flipped"),
                  .keys = "Ctrl+Alt+V",
                  .run = [this] { paste(true); }},
                 tr("Flipped")),
             add({.id = "mirror_pose",
                  .text = tr("Mirror the pose"),
                  .keys = "Shift+M",
                  .run = [this] { editor_.apply(call("mirror_pose")); }},
                 tr("Mirror")),
             nullptr});
    }

    void copy() {
        if (const auto report = editor_.apply(call("copy_pose"))) {
            auto* held = new QMimeData;
            held->setData(pose_type, QByteArray::fromStdString(to_json(report->data.at("pose"))));
            QApplication::clipboard()->setMimeData(held);
            editor_.tell(Message::Level::note, tr("Copied the pose"));
        }
    }

    /// All that was copied, whatever is selected now: a limb's pose is often pasted on the other side.
    void paste(bool mirror) {
        const QMimeData* held = QApplication::clipboard()->mimeData();
        if (held == nullptr || !held->hasFormat(pose_type)) {
            editor_.tell(Message::Level::note, tr("The clipboard holds no pose"));
            return;
        }
        editor_.attempt([&] {
            Call pasted =
                call("apply_pose", {{"pose", parse_json(held->data(pose_type).toStdString())}, {"mirror", mirror}});
            pasted.parameters["joint"] = "";
            editor_.apply(pasted, tr("Paste pose"));
        });
    }

    void take_chosen() {
        if (const QTreeWidgetItem* item = list_->currentItem(); item != nullptr && editor_.rigged() != nullptr) {
            editor_.apply(call("apply_pose", {{"pose", item->text(0).toStdString()},
                                              {"mirror", flipped_->isChecked()},
                                              {"share", share_->value() / 100.0}}),
                          tr("Pose: %1").arg(item->text(0)));
        }
    }

    void save() {
        if (editor_.rigged() != nullptr && editor_.apply(call("save_pose", {{"name", name_->text().toStdString()}}))) {
            name_->clear();
            name_->clearFocus();
        }
    }

    void show_chosen() {
        forget_->setEnabled(list_->currentItem() != nullptr && !list_->currentItem()->text(1).isEmpty());
    }

    void show_poses() {
        setEnabled(editor_.rigged() != nullptr);
        std::vector<std::shared_ptr<const Part>> libraries;
        QStringList own;
        for (const Object* library : editor_.scene().all<PosesPart>()) {
            libraries.push_back(library->part);
            for (const StoredPose& pose : library->as<PosesPart>()->poses) {
                own << to_qt(pose.name);
            }
        }
        if (std::exchange(listed_, libraries) != libraries || list_->topLevelItemCount() == 0) {
            list_->clear();
            editor_.attempt([&] {
                for (const StoredPose& pose : pose_library(editor_.scene())) {
                    list_->addTopLevelItem(new QTreeWidgetItem(
                        {to_qt(pose.name), own.contains(to_qt(pose.name)) ? tr("saved") : QString()}));
                }
            });
            list_->resizeColumnToContents(1);
            show_chosen();
        }
    }

    Editor& editor_;
    Segments* scope_ = new Segments(tr("What is posed"), {tr("Whole figure"), tr("From the joint")});
    QCheckBox* flipped_ = new QCheckBox(tr("Mirrored"));
    QTreeWidget* list_ = new QTreeWidget;
    SettingBar* share_ = new SettingBar(tr("How far"), 5, 100, 100, "%");
    QLineEdit* name_ = new QLineEdit;
    QToolButton* forget_ = make_icon_button("delete", tr("Delete the pose"), [this] {
        editor_.apply({"delete_pose", Value::Record{{"name", list_->currentItem()->text(0).toStdString()}}});
    });
    std::vector<std::shared_ptr<const Part>> listed_;
};

}  // namespace

void add_poses(const Studio& studio, AnimateParts& parts) {
    auto* joint = new Section("animate_joint", QObject::tr("Joint"), true);
    joint->content().addWidget(make_joint_angles(studio.editor));
    auto* library = new Section("pose_library", QObject::tr("Poses"), true);
    library->content().addWidget(new PoseLibrary(studio, parts.workspace));
    parts.tab(AnimateTab::pose).addWidget(joint);
    parts.tab(AnimateTab::pose).addWidget(library);
}

}  // namespace toile::studio
