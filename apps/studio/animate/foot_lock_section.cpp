#include <QPushButton>

#include "animate/key_diamond.h"
#include "animate/property_rows.h"
#include "animate/reach_tool.h"
#include "body/labels.h"
#include "canvases/row_list.h"
#include "toile/core/fields.h"
#include "toile/scene/foot_lock_part.h"
#include "widgets/controls.h"
#include "widgets/fields.h"

namespace toile::studio {
namespace {

class FootLockControls final : public QWidget {
    Q_DECLARE_TR_FUNCTIONS(toile::studio::FootLockControls)

public:
    explicit FootLockControls(Editor& editor) : editor_(editor) {
        auto* rows = new QVBoxLayout(tuning_);
        rows->setContentsMargins({});
        rows->addWidget(make_property_rows(editor, [this] { return lock() == nullptr ? 0 : lock()->id; },
                                           {{"weight", tr("Lock"), {{0, 1}}}, {"ease", tr("Ease")}}));
        rows->addWidget(list_);
        rows->addWidget(times_);
        const auto plant = [this](const char* foot) { return [this, foot] { add_contact(foot); }; };
        rows->addWidget(
            make_row({make_menu_button(tr("Plant"), {{tr("Left foot"), plant("left_foot")},
                                                     {tr("Right foot"), plant("right_foot")}}),
                      again_, nullptr, make_icon_button("delete", tr("Unlock the feet"), [this] { unlock(); })}));
        auto* column = new QVBoxLayout(this);
        column->setContentsMargins({});
        column->addWidget(note_);
        column->addWidget(add_);
        column->addWidget(tuning_);

        list_->on_choose = [this](const std::vector<RowList::Key>& keys) {
            chosen_ = keys.empty() ? 0 : keys.back();
            refresh();
            if (const std::vector<FootContact> all = contacts(); chosen_ > 0 && chosen_ <= all.size()) {
                editor_.pause_wanted.send();
                editor_.set_time(all[chosen_ - 1].from);
            }
        };
        list_->on_delete = [this] { remove_contact(); };
        editor.watch(this, [this] { refresh(); });
    }

protected:
    void showEvent(QShowEvent* /*event*/) override { refresh(); }

private:
    [[nodiscard]] const Object* lock() const {
        return editor_.rigged() == nullptr ? nullptr : foot_lock_of(editor_.scene(), editor_.rigged()->id);
    }

    [[nodiscard]] std::vector<FootContact> contacts() const {
        const FootLocks* solved = lock() == nullptr ? nullptr : lock()->solution<FootLockPart>();
        return solved == nullptr ? std::vector<FootContact>()
                                 : lock()->as<FootLockPart>()->contacts.value_or(solved->contacts);
    }

    void find_contacts() {
        editor_.start(tr("Locking feet"), {"lock_feet", Value::Record{{"object", editor_.rigged()->id}}});
    }

    void edit(const QString& step, const std::function<void(std::vector<FootContact>&)>& change) {
        std::vector<FootContact> edited = contacts();
        change(edited);
        editor_.apply({"lock_feet", Value::Record{{"object", editor_.rigged()->id}, {"contacts", to_value(edited)}}},
                      step);
        refresh();
    }

    void add_contact(const char* foot) {
        edit(tr("Plant a foot"), [&](std::vector<FootContact>& all) {
            all.push_back({foot, keying_time(editor_), keying_time(editor_) + 0.5});
            chosen_ = static_cast<RowList::Key>(all.size());
        });
    }

    void remove_contact() {
        if (chosen_ > 0 && chosen_ <= contacts().size()) {
            edit(tr("Delete contact"), [&](auto& all) { all.erase(all.begin() + (std::exchange(chosen_, 0) - 1)); });
        }
    }

    TypedField* make_time(const QString& label, double FootContact::* end) {
        const auto take = [this, end](std::optional<double> time) {
            if (time && chosen_ > 0 && chosen_ <= contacts().size()) {
                edit(tr("Change contact"), [&](std::vector<FootContact>& all) { all[chosen_ - 1].*end = *time; });
            }
        };
        return with_tip(new TypedField(editor_, label, Quantity::time, take), label);
    }

    void unlock() { editor_.apply({"delete", Value::Record{{"object", lock()->id}}}, tr("Unlock feet")); }

    void refresh() {
        if (!isVisible()) {
            return;
        }
        const bool locked = lock() != nullptr;
        add_->setEnabled(editor_.rigged() != nullptr);
        add_->setHidden(locked);
        note_->setHidden(locked);
        tuning_->setHidden(!locked);
        again_->setEnabled(locked && lock()->as<FootLockPart>()->contacts.has_value());
        const std::vector<FootContact> all = contacts();
        std::vector<RowList::Row> rows;
        rows.reserve(all.size());
        for (const FootContact& contact : all) {
            rows.push_back({.key = static_cast<RowList::Key>(rows.size() + 1),
                            .name = joint_label(contact.foot),
                            .icon = "foot_lock",
                            .detail = tr("%L1 to %L2 s").arg(contact.from, 0, 'f', 2).arg(contact.to, 0, 'f', 2)});
        }
        list_->show_rows(rows);
        const bool has_chosen = chosen_ > 0 && chosen_ <= all.size();
        list_->show_chosen(std::span(&chosen_, has_chosen ? 1 : 0));
        times_->setVisible(has_chosen);
        if (has_chosen) {
            from_->show_value(all[chosen_ - 1].from);
            to_->show_value(all[chosen_ - 1].to);
        }
    }

    Editor& editor_;
    RowList::Key chosen_ = 0;  ///< counts the contacts from 1
    QLabel* note_ = make_note(tr("Finds when each foot is on the ground, and keeps it from sliding there."));
    QPushButton* add_ = make_button(tr("Lock feet"), [this] { find_contacts(); }, "foot_lock");
    QPushButton* again_ = make_button(tr("Find again"), [this] { find_contacts(); });
    QWidget* tuning_ = new QWidget;
    RowList* list_ = new RowList(tr("Contacts"), 2, 5, tr("No foot comes to rest."));
    TypedField* from_ = make_time(tr("Lands at"), &FootContact::from);
    TypedField* to_ = make_time(tr("Lifts at"), &FootContact::to);
    QWidget* times_ = make_row({from_, make_label(tr("to")), to_, nullptr,
                                make_icon_button("close", tr("Delete the contact"), [this] { remove_contact(); })});
};

}  // namespace

QWidget* make_foot_lock_section(Editor& editor) {
    auto* section = new Section("foot_lock", QObject::tr("Feet"), true);
    section->content().addWidget(new FootLockControls(editor));
    return section;
}

}  // namespace toile::studio
