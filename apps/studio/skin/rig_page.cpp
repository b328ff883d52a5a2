#include <QComboBox>
#include <QLineEdit>
#include <QPushButton>

#include "body/labels.h"
#include "editor/strings.h"
#include "files/document_file.h"
#include "skin/pages.h"
#include "toile/scene/rigged_part.h"
#include "widgets/theme.h"
#include "window/operation_form.h"

namespace toile::studio {
namespace {

class RigPage final : public SkinPage {
    Q_DECLARE_TR_FUNCTIONS(toile::studio::RigPage)

public:
    explicit RigPage(const Studio& studio) : SkinPage(studio) {
        add_actions();
        column().addWidget(state_);
        add_rigging();
        add_skeleton();
        add_transfer();
        add_learning();
        editor_.watch(this, [this] { set_text(*rig_action_, has_joints() ? tr("Bind") : tr("Rig")); });
    }

private:
    [[nodiscard]] bool has_joints() const {
        return editor_.rigged() != nullptr && !figure_of(*editor_.rigged()).skeleton->joints.empty();
    }

    void add_actions() {
        Actions& actions = studio_.actions;
        rig_action_ = actions.add(Menu::edit, {.id = "rig",
                                               .text = tr("Rig"),
                                               .icon = "rig",
                                               .keys = "Ctrl+R",
                                               .run = [this] { rig(has_joints() ? "bind_skin" : "rig"); },
                                               .enabled = [this] { return editor_.rigged() != nullptr; }});
        const auto convert = [this] {
            editor_.start(tr("Making a character"), skin_call(editor_, "make_character"),
                          [this](const Report& report) { editor_.select({added_by(report)}); });
        };
        actions.add(Menu::edit, {.id = "make_character",
                                 .text = tr("Make a character of it"),
                                 .icon = "character",
                                 .run = convert,
                                 .enabled = [this] { return editor_.body() != nullptr; }});
        actions.add(Menu::edit, {.id = "delete_joint",
                                 .text = tr("Delete joint"),
                                 .icon = "delete",
                                 .run = [this] { delete_joint(); },
                                 .enabled = [this] { return editor_.joint() && editor_.body() == nullptr; }});
    }

    QPushButton* button_of(const char* id, const QString& text) {
        return make_button(text, [this, id] { studio_.actions.find(id)->trigger(); });
    }

    void add_rigging() {
        rig_ = button_of("rig", tr("Rig"));
        rig_->setObjectName("rig_button");
        rig_->setMinimumHeight(34);
        column().addSpacing(2);
        column().addWidget(rig_);
        method_->setAccessibleName(tr("Weights by"));
        method_->setFocusPolicy(Qt::TabFocus);
        for (const auto& [name, label, tip] :
             {std::tuple("heat", tr("Heat"), tr("Through the flesh, so that fingers and thighs stay apart")),
              std::tuple("convolution", tr("Convolution"), tr("The bones blurred along the middle of the limbs")),
              std::tuple("distance", tr("Distance"), tr("The nearest bones, through air or flesh: quick and rough"))}) {
            method_->addItem(label, name);
            method_->setItemData(method_->count() - 1, plain_tooltip(tip), Qt::ToolTipRole);
        }
        add_row(column(), tr("Weights by"), method_);
    }

    void add_skeleton() {
        add_heading(tr("Skeleton"));
        const auto from_file = [this] {
            const QString file = ask_for_file(*this, tr("Rig with a skeleton"),
                                              tr("Skeletons (*.obj *.glb *.gltf *.vrm *.bvh *.toile)"));
            if (!file.isEmpty()) {
                rig("rig", {{"skeleton", native_path(file)}});
            }
        };
        name_->setObjectName("joint_name");
        name_->setAccessibleName(tr("Name of the joint"));
        name_->setPlaceholderText(tr("Select a joint to rename it"));
        name_
            ->addAction({}, Qt::Key_Escape, this,
                        [this] {
                            name_->setModified(false);
                            rename_joint();
                        })
            ->setShortcutContext(Qt::WidgetShortcut);
        connect(name_, &QLineEdit::editingFinished, this, [this] { rename_joint(); });
        mirror_ =
            with_tip(make_mirror_button(tr("Mirror"), "mirror_skeleton"), tr("Give one side the joints of the other"));
        const auto find_as = [this](const char* build) { return [this, build] { rig("rig", {{"as", build}}); }; };
        find_ = with_tip(make_menu_button(tr("Find anew"), {{tr("As a person"), find_as("person")},
                                                            {tr("As a creature"), find_as("creature")}}),
                         tr("Replace the skeleton by one that is found from the mesh, and bind the skin to it"));
        auto* editing = new QVBoxLayout(editing_);
        editing->setContentsMargins({});
        editing->setSpacing(6);
        editing->addWidget(make_row(
            {with_tip(button_of("tool_joints", tr("Draw")), tr("Click joints into the mesh, and drag them  (J)")),
             with_tip(make_button(tr("From a file…"), from_file),
                      tr("Rig the mesh with the skeleton in a file, such as an OBJ of lines"))}));
        editing->addWidget(make_row({find_, mirror_}));
        editing->addWidget(joint_row_ = make_row({name_, button_for(studio_.actions.find("delete_joint"))}));
        column().addWidget(editing_);
        convert_ = with_tip(button_of("make_character", tr("Make a character to edit its joints")),
                            tr("A body's joints follow its measurements. This makes a copy whose joints are yours to "
                               "change, and hides the body"));
        column().addWidget(convert_);
    }

    void add_transfer() {
        add_heading(tr("Weights from another object"));
        sources_->setAccessibleName(tr("Object to take weights from"));
        sources_->setPlaceholderText(tr("No other has weights"));
        sources_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
        sources_->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
        transfer_ = make_button(tr("Transfer"), [this] {
            editor_.start(tr("Transferring weights"),
                          skin_call(editor_, "transfer_weights", {{"from", sources_->currentData().toUInt()}}));
        });
        with_tip(transfer_,
                 tr("Copy the weights of the nearest skin of that object, and its skeleton if this has none"));
        column().addWidget(make_row({sources_, transfer_}));
    }

    void add_learning() {
        add_heading(tr("From posed examples"));
        const auto add = [this](const QString& text, const QString& title, const char* operation, const QString& tip) {
            return with_tip(make_button(text, [=, this] { learn(title, operation); }), tip);
        };
        learning_ = make_row({add(tr("Learn weights…"), tr("Learning from examples"), "learn_skin",
                                  tr("Fit the weights to copies of this mesh in other poses")),
                              add(tr("Blend scans…"), tr("Blending scans"), "blend_examples",
                                  tr("Make the skin take the shape of the nearest posed scans, part by part"))});
        column().addWidget(learning_);
    }

    void rig(const char* operation, Value::Record parameters = {}) {
        parameters.emplace_back("method", method_->currentData().toString().toStdString());
        const Call call = skin_call(editor_, operation, std::move(parameters));
        const auto then = [this](const Report& report) {
            if (studio_.actions.find("tool_joints")->isChecked()) {
                studio_.actions.find("tool_pose")->trigger();
            }
            if (report.notes.empty()) {
                editor_.tell(Message::Level::note, tr("The skin is bound. Drag a limb to try it"));
            }
        };
        editor_.start(call.operation == "rig" ? tr("Rigging") : tr("Binding"), call, then, with_options(call));
    }

    void learn(const QString& title, const char* operation) {
        Value::List files;
        for (const QString& file : ask_for_files(*this, title, tr("Posed meshes (%1)").arg(character_patterns))) {
            files.emplace_back(native_path(file));
        }
        if (!files.empty()) {
            const Call call = skin_call(editor_, operation, {{"files", std::move(files)}});
            editor_.start(title, call, {}, with_options(call));
        }
    }

    Message with_options(const Call& call) {
        return {.remedy = tr("Try with options…"), .on_remedy = [this, call] { ask_and_run(*this, editor_, call); }};
    }

    /// Its parent is selected, so that a chain can be taken back joint by joint.
    void delete_joint() {
        const Selection selected = editor_.selection();
        const auto skeleton = figure_of(*editor_.rigged()).skeleton;
        const int parent = skeleton->joints[*editor_.joint()].parent;
        const Call call = skin_call(editor_, "remove_joint",
                                    {{"joint", selected.joint}, {"mirror", editor_.preferences.mirror.on()}});
        if (editor_.apply(call, tr("Delete %1").arg(joint_phrase(selected.joint))) && parent >= 0) {
            editor_.select({selected.object, skeleton->joints[parent].name});
        }
    }

    void rename_joint() {
        const std::string name = name_->text().trimmed().toStdString();
        const bool typed = name_->isModified() && named_ == editor_.selection() && name != named_.joint;
        name_->setModified(false);
        const Selection renamed{named_.object, name};
        if (typed && editor_.apply(skin_call(editor_, "rename_joint", {{"joint", named_.joint}, {"name", name}}),
                                   tr("Rename %1").arg(joint_phrase(named_.joint)))) {
            editor_.select(renamed);
        }
        if (name_->hasFocus()) {
            studio_.viewport.setFocus();
        }
        refresh();
    }

    void show_subject(const Object& rigged) override {
        const Figure figure = figure_of(rigged);
        const auto joints = static_cast<int>(figure.skeleton->joints.size());
        const bool skinned = is_skinned(&rigged);
        qulonglong vertices = 0;
        for (const Surface& surface : figure.surfaces) {
            vertices += surface.mesh.positions.size();
        }
        const QString name = to_qt(rigged.name);
        const QString count = QLocale().toString(vertices);
        if (joints == 0) {
            state_->setText(
                tr("“%1” is a bare mesh of %2 vertices. Rig finds it a skeleton and weights.").arg(name, count));
        } else {
            state_->setText((skinned ? tr("“%1” has %2 vertices on %3 joints.")
                                     : tr("“%1” has %2 vertices, not yet bound to its %3 joints."))
                                .arg(name, count, QString::number(joints)));
        }
        rig_->setText(skinned ? tr("Bind again") : joints > 0 ? tr("Bind") : tr("Rig"));
        with_tip(rig_, joints > 0
                           ? tr("Work out new weights for the skeleton as it is; locked joints keep theirs  (Ctrl+R)")
                           : tr("Find a skeleton and weights in one step  (Ctrl+R)"));
        rig_->setDefault(!skinned);

        editing_->setVisible(editor_.body() == nullptr);
        convert_->setVisible(editor_.body() != nullptr);
        for (QWidget* widget : std::initializer_list<QWidget*>{find_->parentWidget(), joint_row_}) {
            widget->setVisible(joints > 0);
        }
        learning_->setEnabled(joints > 0);
        name_->setEnabled(editor_.joint().has_value());
        if (std::exchange(named_, editor_.selection()) != editor_.selection() || !name_->isModified()) {
            name_->setText(to_qt(named_.joint));
        }
        show_sources(rigged);
    }

    void show_sources(const Object& rigged) {
        const QVariant chosen = sources_->currentData();
        sources_->clear();
        for (const Object* other : editor_.scene().all<RiggedPart>()) {
            if (other != &rigged && is_subject(*other) && is_skinned(other)) {
                sources_->addItem(to_qt(other->name), other->id);
            }
        }
        sources_->setCurrentIndex(std::max(sources_->findData(chosen), 0));
        sources_->setEnabled(sources_->count() > 0);
        transfer_->setEnabled(sources_->count() > 0);
    }

    QAction* rig_action_ = nullptr;
    QLabel* state_ = make_note({});
    QPushButton* rig_ = nullptr;
    QComboBox* method_ = new QComboBox;
    QWidget* editing_ = new QWidget;
    QPushButton* find_ = nullptr;
    QPushButton* mirror_ = nullptr;
    QWidget* joint_row_ = nullptr;
    QLineEdit* name_ = new QLineEdit;
    Selection named_;  ///< the joint that `name_` shows
    QPushButton* convert_ = nullptr;
    QComboBox* sources_ = new QComboBox;
    QPushButton* transfer_ = nullptr;
    QWidget* learning_ = nullptr;
};

}  // namespace

QWidget* make_rig_page(const Studio& studio) {
    return new RigPage(studio);
}

}  // namespace toile::studio
