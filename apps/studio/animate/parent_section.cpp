#include <QCheckBox>
#include <QComboBox>
#include <QPushButton>

#include "animate/key_actions.h"
#include "animate/key_rows.h"
#include "animate/parts.h"
#include "body/labels.h"
#include "editor/strings.h"
#include "toile/scene/animation.h"
#include "toile/scene/moment.h"
#include "widgets/controls.h"

namespace toile::studio {
namespace {

constexpr int site_role = Qt::UserRole + 1;

/// Says what the selected object moves with, and keys another parent or lets it go.
class ParentSection final : public QObject {
    Q_DECLARE_TR_FUNCTIONS(toile::studio::ParentSection)

public:
    ParentSection(Editor& editor, Section& section) : QObject(&section), editor_(editor), section_(section) {
        for (QComboBox* list : {objects_, places_}) {
            list->setFixedWidth(190);
        }
        QVBoxLayout& column = section.content();
        column.addWidget(state_);
        add_row(column, tr("Object"), objects_);
        add_row(column, tr("At"), places_);
        column.addWidget(with_tip(jumps_, tr("Otherwise it stays where it is, and is carried from there")));
        column.addWidget(make_row({with_tip(attach_, tr("Keys this parent from the playhead on")),
                                   with_tip(let_go_, tr("From the playhead on, it stays where it is then")),
                                   with_tip(always_, tr("Sets the parent that it has before any key"))}));
        editor.watch(this, [this] { show_lists(); });
        editor.mode_changed.listen(this, [this] { show_lists(); });
        editor.time_changed.listen(this, [this] { show_state(); });
        show_lists();
    }

private:
    [[nodiscard]] const Object* child() const {
        return editor_.selection().object == 0 ? nullptr : editor_.scene().find(keyed_selection(editor_).object);
    }
    [[nodiscard]] double rate() const { return editor_.scene().settings.frame_rate; }

    void apply(const char* operation, bool has_parent, const QString& step) {
        const double now = editor_.time().value_or(0);
        Value parameters = Value::Record{{"object", child()->id},
                                         {"time", editor_.playing() ? std::round(now * rate()) / rate() : now}};
        if (has_parent) {
            parameters["parent"] = objects_->currentData().toUInt();
            parameters[places_->currentData(site_role).toBool() ? "site" : "joint"] =
                places_->currentData().toString().toStdString();
            parameters["keep_place"] = !jumps_->isChecked();
        }
        editor_.apply({operation, std::move(parameters)}, step.arg(to_qt(child()->name)));
    }

    void show_lists() {
        if (!editor_.animating() || editor_.document().has_draft()) {
            return;
        }
        const Object* object = child();
        section_.setVisible(object != nullptr);
        if (object == nullptr) {
            shown_ = 0;
            return;
        }
        std::vector<std::pair<ObjectId, std::string>> others;
        for (const auto& other : editor_.scene().objects()) {
            const bool has_place = other->part->dependencies().empty() || other->kind() == "goal";
            if (other->id != object->id && has_place && other->kind() != "sound" && other->kind() != "poses") {
                others.emplace_back(other->id, other->name);
            }
        }
        const Parent& parent = parent_at(*object, editor_.time());
        const bool is_new = std::exchange(shown_, object->id) != object->id;
        if (std::exchange(listed_, others) != others || is_new) {
            const ObjectId suggested = editor_.rigged() == nullptr ? 0 : editor_.rigged()->id;
            const ObjectId wanted = !is_new              ? objects_->currentData().toUInt()
                                    : parent.object != 0 ? parent.object
                                                         : suggested;
            objects_->clear();
            objects_->addItem(tr("Nothing"), 0U);
            for (const auto& [id, name] : others) {
                objects_->addItem(to_qt(name), id);
            }
            objects_->setCurrentIndex(std::max(objects_->findData(wanted), 0));
        }
        show_places();
        if (is_new && parent.object != 0) {
            places_->setCurrentIndex(std::max(places_->findData(to_qt(parent.joint + parent.site)), 0));
        }
    }

    void show_places() {
        const Object* parent = editor_.scene().find(objects_->currentData().toUInt());
        const auto skeleton = parent == nullptr ? nullptr : skeleton_of(*parent);
        if (std::exchange(skeleton_, skeleton) != skeleton) {
            const QVariant chosen = places_->currentData();
            places_->clear();
            places_->addItem(tr("The whole object"), QString());
            for (const Joint& joint : skeleton ? std::span(skeleton->joints) : std::span<const Joint>()) {
                if (!joint.drive) {
                    places_->addItem(joint_label(joint.name), to_qt(joint.name));
                }
            }
            for (const Site& site : skeleton ? std::span(skeleton->sites) : std::span<const Site>()) {
                places_->addItem(tr("Site: %1").arg(side_label(site.name)), to_qt(site.name));
                places_->setItemData(places_->count() - 1, true, site_role);
            }
            places_->setCurrentIndex(std::max(places_->findData(chosen), 0));
        }
        places_->setEnabled(places_->count() > 1);
        attach_->setEnabled(parent != nullptr);
        jumps_->setEnabled(parent != nullptr);
        show_state();
    }

    void show_state() {
        const Object* object = child();
        if (object == nullptr || !editor_.animating()) {
            return;
        }
        const ParentKey* key = animation_of(*object).parent_key_at(editor_.time().value_or(0));
        const Parent& parent = key == nullptr ? object->parent : key->parent;
        const QString name = parent_label(editor_.scene(), parent);
        const QString frame = key == nullptr ? QString() : QString::number(qRound(key->time * rate()));
        if (parent.object == 0) {
            state_->setText(key == nullptr ? tr("It has no parent") : tr("Let go at frame %1").arg(frame));
        } else {
            state_->setText(key == nullptr ? tr("Moves with %1").arg(name)
                                           : tr("Moves with %1 since frame %2").arg(name, frame));
        }
        let_go_->setEnabled(parent.object != 0);
    }

    Editor& editor_;
    Section& section_;
    QLabel* state_ = make_note({});
    QComboBox* objects_ = make_choice_list(tr("Parent object"), {}, [this](int /*index*/) { show_places(); });
    QComboBox* places_ = make_choice_list(tr("Parent joint or site"), {tr("The whole object")});
    QCheckBox* jumps_ = new QCheckBox(tr("Jump to it"));
    QPushButton* attach_ = make_button(tr("Attach"), [this] { apply("key_parent", true, tr("Attach %1")); });
    QPushButton* let_go_ = make_button(tr("Let go"), [this] { apply("key_parent", false, tr("Let go of %1")); });
    QPushButton* always_ = make_button(tr("Always"), [this] { apply("set_parent", true, tr("Set the parent of %1")); });
    ObjectId shown_ = 0;
    std::vector<std::pair<ObjectId, std::string>> listed_;
    std::shared_ptr<const Skeleton> skeleton_;
};

}  // namespace

void add_parent_section(const Studio& studio, AnimateParts& parts) {
    auto* section = new Section("animate_parent", ParentSection::tr("Parent"), true);
    parts.tab(AnimateTab::object).addWidget(section);
    new ParentSection(studio.editor, *section);
}

}  // namespace toile::studio
