#include <QComboBox>
#include <QPushButton>

#include "animate/parts.h"
#include "animate/property_rows.h"
#include "editor/strings.h"
#include "toile/scene/follow_part.h"
#include "toile/scene/lattice_part.h"
#include "widgets/controls.h"

namespace toile::studio {
namespace {

/// The selected object, or what that moves.
const Object* selected_target(const Editor& editor) {
    const Object* selected = editor.scene().find(editor.selection().object);
    return selected == nullptr || selected->part->moves() == 0 ? selected
                                                               : editor.scene().find(selected->part->moves());
}

void delete_keeping_target(Editor& editor, const Object& object) {
    const Selection target{object.part->moves()};
    if (editor.apply({"delete", Value::Record{{"object", object.id}}})) {
        editor.select(target);
    }
}

class FollowControls final : public QWidget {
    Q_DECLARE_TR_FUNCTIONS(toile::studio::FollowControls)

public:
    FollowControls(Editor& editor, QWidget& section) : editor_(editor), section_(section) {
        joints_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
        joints_->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
        const auto remove = [this] { delete_keeping_target(editor_, *follow()); };
        auto* rows = new QVBoxLayout(tuning_);
        rows->setContentsMargins({});
        rows->addWidget(make_property_rows(editor, [this] { return follow() == nullptr ? 0 : follow()->id; },
                                           {{"weight", tr("Weight"), {{0, 2}}},
                                            {"stiffness", tr("Stiffness"), {{0.3, 8}}},
                                            {"damping", tr("Damping"), {{0.05, 1.5}}},
                                            {"gravity", tr("Gravity"), {{0, 1}}},
                                            {"branches", tr("Fingers and branches too")}}));
        rows->addWidget(make_row({make_button(
                                      tr("Bake it to keys"), [this] { bake(); }, "bake"),
                                  nullptr, make_icon_button("delete", tr("Remove the follow-through"), remove)}));
        auto* column = new QVBoxLayout(this);
        column->setContentsMargins({});
        column->addWidget(make_row({joints_, add_}));
        column->addWidget(note_);
        column->addWidget(tuning_);
        editor.watch(this, [this] { show_follow(); });
        show_follow();
    }

private:
    [[nodiscard]] const Object* figure() const {
        const Object* target = editor_.selection().object == 0 ? editor_.rigged() : selected_target(editor_);
        const auto skeleton = target == nullptr ? nullptr : skeleton_of(*target);
        return skeleton && !skeleton->joints.empty() ? target : nullptr;
    }

    /// The one that is selected, or else the one in which the listed joint trails.
    [[nodiscard]] const Object* follow() const {
        const Object* owner = figure();
        const Object* found = nullptr;
        for (const Object* each : editor_.scene().all<FollowPart>()) {
            if (each->id == editor_.selection().object) {
                return each;
            }
            if (owner != nullptr && each->part->moves() == owner->id) {
                const auto skeleton = skeleton_of(*owner);
                const int listed = skeleton->find_joint(joints_->currentText().toStdString()).value_or(-1);
                found = std::ranges::count(each->as<FollowPart>()->joints_in(*skeleton), listed) > 0 ? each : found;
            }
        }
        return found;
    }

    void list_joints(const Object& owner) {
        QStringList names;
        for (const Joint& joint : skeleton_of(owner)->joints) {
            if (!joint.drive) {
                names << to_qt(joint.name);
            }
        }
        if (std::exchange(listed_, names) != names) {
            joints_->clear();
            joints_->addItems(names);
            joints_->setCurrentIndex(static_cast<int>(std::max(names.indexOf("r_radiocarpal"), qsizetype{0})));
        }
        const Object* selected = editor_.scene().find(editor_.selection().object);
        const FollowPart* part = selected == nullptr ? nullptr : selected->as<FollowPart>();
        joints_->setCurrentText(to_qt(part != nullptr ? part->joint : editor_.selection().joint));
    }

    void show_follow() {
        const Object* owner = figure();
        section_.setHidden(owner == nullptr);
        if (owner != nullptr) {
            list_joints(*owner);
        }
        const Object* shown = follow();
        tuning_->setHidden(shown == nullptr);
        add_->setHidden(shown != nullptr);
        note_->setHidden(shown != nullptr);
    }

    void choose_joint() { editor_.select({figure()->id, joints_->currentText().toStdString()}); }

    void add() {
        const Value::Record parameters{{"object", figure()->id}, {"joint", joints_->currentText().toStdString()}};
        if (const std::optional<Report> report = editor_.apply({"add_follow", parameters})) {
            editor_.select({added_by(*report)});
        }
    }

    void bake() {
        const Selection joint{follow()->part->moves(), follow()->as<FollowPart>()->joint};
        editor_.start(tr("Baking"), {"bake_follow", Value::Record{{"object", follow()->id}}},
                      [this, joint](const Report& /*report*/) { editor_.select(joint); });
    }

    Editor& editor_;
    QWidget& section_;
    QComboBox* joints_ = make_choice_list(tr("First joint that trails"), {}, [this](int /*index*/) { choose_joint(); });
    QPushButton* add_ = make_button(tr("Let it trail"), [this] { add(); }, "follow");
    QLabel* note_ = make_note(tr("A hand, a tail or an ear lags behind what moves it, and swings on."));
    QWidget* tuning_ = new QWidget;
    QStringList listed_;
};

class LatticeControls final : public QWidget {
    Q_DECLARE_TR_FUNCTIONS(toile::studio::LatticeControls)

public:
    explicit LatticeControls(Editor& editor) : editor_(editor) {
        const auto remove = [this] { delete_keeping_target(editor_, *lattice()); };
        auto* rows = new QVBoxLayout(tuning_);
        rows->setContentsMargins({});
        rows->addWidget(make_property_rows(editor, [this] { return lattice() == nullptr ? 0 : lattice()->id; },
                                           {{"exaggeration", tr("Exaggeration"), {{0, 4}}},
                                            {"stretch", tr("Stretch with speed"), {{0, 4}}},
                                            {"damping", tr("Damping"), {{0.05, 1.5}}},
                                            {"mass", tr("Lattice's mass")},
                                            {"stiffness", tr("Stiffness (N/m)")}}));
        rows->addWidget(make_button(tr("Remove the lattice"), remove, "delete"));
        auto* column = new QVBoxLayout(this);
        column->setContentsMargins({});
        column->addWidget(note_);
        column->addWidget(add_);
        column->addWidget(tuning_);
        editor.watch(this, [this] { show_lattice(); });
        show_lattice();
    }

private:
    /// A sketch in a group is squashed with its group, and a garment with its wearer.
    [[nodiscard]] const Object* target() const {
        const Object* object = selected_target(editor_);
        if (object != nullptr && !object->part->dependencies().empty()) {
            object = editor_.scene().find(object->part->dependencies().front());
        }
        const Object* parent = object == nullptr ? nullptr : editor_.scene().find(object->parent.object);
        return parent != nullptr && parent->kind() == "group" && lattice_of(object) == nullptr ? parent : object;
    }

    [[nodiscard]] const Object* lattice_of(const Object* object) const {
        const std::vector<const Object*> all = editor_.scene().all<LatticePart>();
        const auto found = std::ranges::find_if(
            all, [&](const Object* each) { return object != nullptr && each->part->moves() == object->id; });
        return found == all.end() ? nullptr : *found;
    }

    [[nodiscard]] const Object* lattice() const { return lattice_of(target()); }

    void show_lattice() {
        const bool has_one = lattice() != nullptr;
        tuning_->setHidden(!has_one);
        note_->setHidden(has_one);
        add_->setHidden(has_one);
        add_->setEnabled(target() != nullptr);
    }

    void add() {
        if (const auto report = editor_.apply({"add_lattice", Value::Record{{"object", target()->id}}})) {
            editor_.select({added_by(*report)});
        }
    }

    Editor& editor_;
    QLabel* note_ = make_note(tr("The selected object squashes where it lands or stops, and keeps its volume."));
    QPushButton* add_ = make_button(tr("Add a lattice"), [this] { add(); }, "lattice");
    QWidget* tuning_ = new QWidget;
};

/// Draws the selected lattice, or the bones of the selected follow.
class SimulatedParts final : public Layer {
public:
    explicit SimulatedParts(Editor& editor) : editor_(editor) {}

    void add_lines(std::vector<Polyline>& lines) override {
        const Object* selected = editor_.scene().find(editor_.selection().object);
        if (selected != nullptr && selected->as<LatticePart>()) {
            std::ranges::move(lattice_lines(editor_.scene(), *selected, editor_.time()), std::back_inserter(lines));
        } else if (selected != nullptr && selected->as<FollowPart>()) {
            add_bones(*selected->as<FollowPart>(), lines);
        }
    }

private:
    void add_bones(const FollowPart& follow, std::vector<Polyline>& lines) {
        const std::vector<PosedSkeleton>& skeletons = editor_.frame().skeletons;
        const auto posed = std::ranges::find(skeletons, follow.figure, &PosedSkeleton::object);
        if (posed == skeletons.end()) {
            return;
        }
        const std::vector<int> trailing = follow.joints_in(*posed->skeleton);
        const auto add = [&](int joint, const Vec3& end) {
            if (std::ranges::count(trailing, joint) > 0) {
                const Affine& frame = posed->world_from_joint[joint];
                lines.push_back({.points = {frame.translation(), end},
                                 .colour = Vec4(0.25F, 0.80F, 0.95F, 1),
                                 .width = 3,
                                 .on_top = true});
            }
        };
        for (int j = 0; j < std::ssize(posed->world_from_joint); ++j) {
            const Joint& joint = posed->skeleton->joints[j];
            if (!joint.drive) {
                add(joint.parent, posed->world_from_joint[j].translation());
            }
            if (joint.tip) {
                add(j, posed->world_from_joint[j] * *joint.tip);
            }
        }
        for (const Site& site : posed->skeleton->sites) {
            if (std::ranges::count(posed->skeleton->joints, site.joint, &Joint::parent) == 0) {
                add(site.joint, posed->world_from_joint[site.joint] * site.offset);
            }
        }
    }

    Editor& editor_;
};

}  // namespace

void add_secondary_motion(const Studio& studio, AnimateParts& parts) {
    auto* follow = new Section("follow_through", QObject::tr("Follow-through"), true);
    parts.tab(AnimateTab::physics).addWidget(follow);
    follow->content().addWidget(new FollowControls(studio.editor, *follow));
    auto* lattice = new Section("lattice", QObject::tr("Squash and stretch"), true);
    parts.tab(AnimateTab::physics).addWidget(lattice);
    lattice->content().addWidget(new LatticeControls(studio.editor));
    parts.workspace.layers.push_back(std::make_unique<SimulatedParts>(studio.editor));
}

}  // namespace toile::studio
