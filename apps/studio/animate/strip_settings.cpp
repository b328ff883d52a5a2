#include <QCheckBox>
#include <QComboBox>
#include <QGridLayout>
#include <QPushButton>

#include "animate/clips.h"
#include "animate/key_diamond.h"
#include "editor/strings.h"
#include "toile/core/fields.h"
#include "toile/scene/moment.h"
#include "widgets/controls.h"
#include "widgets/fields.h"

namespace toile::studio {
namespace {

class StripSettings final : public QWidget {
    Q_DECLARE_TR_FUNCTIONS(toile::studio::StripSettings)

public:
    StripSettings(Editor& editor, StripChoice& choice) : editor_(editor), choice_(choice) {
        column_->setContentsMargins({});
        column_->addWidget(title_);
        add_weight();
        add_amounts();
        add_list("loop", tr("Loop"), {tr("Off"), tr("All of it"), tr("Its best cycle")}, &ClipStrip::loop);
        add_list("mixing", tr("Mixing"), {tr("Replace"), tr("Add its change"), tr("Add its pose")}, &ClipStrip::mixing);
        mask_->setAccessibleName(tr("Mask"));
        mask_->setMenu(new QMenu(mask_));
        mask_->setFixedWidth(control_width);
        connect(mask_->menu(), &QMenu::aboutToShow, this, [this] { offer_masks(*mask_->menu()); });
        add_row(*column_, tr("Mask"), mask_);
        add_tick("follows", tr("Starts where the last strip left off"), &ClipStrip::follows);
        add_tick("holds", tr("Holds its first and last frames"), &ClipStrip::holds);
        add_tick("mute", tr("Mute"), &ClipStrip::mute);
        editor_.watch(this, [this] { show_strip(); });
        choice_.changed.listen(this, [this] { show_strip(); });
        editor_.time_changed.listen(this, [this] { show_weight(); });
    }

protected:
    void showEvent(QShowEvent* /*event*/) override { show_strip(); }

private:
    static constexpr int control_width = 160;

    [[nodiscard]] QString step(const QString& label) const {
        return tr("%1 of %2").arg(label, to_qt(shown_.strip.name));
    }

    void set(const char* field, const Value& value, const QString& label) {
        editor_.apply(choice_.call("set_strip", {{field, value}}), step(label));
    }

    Binding binding(const char* field, const QString& label, Quantity quantity, double least, double most) {
        return {label,
                quantity,
                least,
                most,
                [this, field](double value) { return choice_.call("set_strip", {{field, value}}); },
                [this, label] { return step(label); }};
    }

    void add_weight() {
        weight_ = new SliderField(editor_, binding("weight", tr("Weight"), Quantity::number, 0, 1));
        weight_row_ = new QHBoxLayout;
        weight_row_->addWidget(weight_, 1);
        column_->addLayout(weight_row_);
    }

    void add_amounts() {
        auto* grid = new QGridLayout;
        grid->setColumnStretch(0, 1);
        grid->setColumnStretch(2, 1);
        int count = 0;
        const auto add = [&](const Binding& bound, const std::function<double(const TimedStrip&)>& read) {
            auto* field = new AmountField(editor_, bound);
            field->setFixedWidth(66);
            grid->addWidget(make_label(bound.label), count / 2, count % 2 * 2);
            grid->addWidget(field, count / 2, count % 2 * 2 + 1);
            ++count;
            shows_.emplace_back([this, field, read] { field->show_value(read(shown_)); });
        };
        Binding end = binding("end", tr("End"), Quantity::time, 0, latest_key);
        end.call = [this](double time) { return choice_.call("trim_strip", {{"end", time}}); };
        add(binding("start", tr("Start"), Quantity::time, 0, latest_key),
            [](const TimedStrip& timed) { return timed.strip.start; });
        add(end, &TimedStrip::end);
        add(binding("from", tr("Clip from"), Quantity::time, 0, latest_key),
            [](const TimedStrip& timed) { return timed.strip.from; });
        add(binding("to", tr("Clip to"), Quantity::time, 0, latest_key),
            [](const TimedStrip& timed) { return timed.strip.to.value_or(timed.clip_length); });
        add(binding("fade_in", tr("Fade in"), Quantity::time, 0, 5),
            [](const TimedStrip& timed) { return timed.strip.fade_in; });
        add(binding("fade_out", tr("Fade out"), Quantity::time, 0, 5),
            [](const TimedStrip& timed) { return timed.strip.fade_out; });
        add(binding("speed", tr("Speed"), Quantity::fraction, 0.1, 4),
            [](const TimedStrip& timed) { return timed.strip.speed; });
        add(binding("turn", tr("Turn"), Quantity::angle, -pi, pi),
            [](const TimedStrip& timed) { return timed.strip.turn; });
        column_->addLayout(grid);
    }

    template <class Choice>
    void add_list(const char* field, const QString& label, const QStringList& choices, Choice ClipStrip::* member) {
        QComboBox* list = make_choice_list(label, choices, [=, this](int index) {
            Call call = choice_.call("set_strip", {{field, to_value(static_cast<Choice>(index))}});
            // A loop that is turned on shows that it repeats, and is never shorter than the strip was.
            if (std::same_as<Choice, Looping> && index > 0 && !shown_.stretches()) {
                call.parameters["length"] = std::min((shown_.last - shown_.first) * (index == 1 ? 2 : 1), latest_key);
            }
            editor_.apply(call, step(label));
        });
        list->setFixedWidth(control_width);
        add_row(*column_, label, list);
        shows_.emplace_back([=, this] { list->setCurrentIndex(static_cast<int>(shown_.strip.*member)); });
    }

    void add_tick(const char* field, const QString& label, bool ClipStrip::* member) {
        auto* tick = new QCheckBox(label);
        connect(tick, &QCheckBox::clicked, this, [=, this](bool on) {
            editor_.apply(choice_.call("set_strip", {{field, on}}), tr("Change %1").arg(to_qt(shown_.strip.name)));
        });
        column_->addWidget(tick);
        shows_.emplace_back([=, this] { tick->setChecked(shown_.strip.*member); });
    }

    static QString name_of(MaskRegion region) {
        const std::array names{tr("Upper body"), tr("Lower body"), tr("Head"),     tr("Left arm"), tr("Right arm"),
                               tr("Left hand"),  tr("Right hand"), tr("Left leg"), tr("Right leg")};
        return names.at(static_cast<std::size_t>(region));
    }

    void offer_masks(QMenu& menu) {
        menu.clear();
        const JointMask& mask = shown_.strip.mask;
        const auto offer = [&](QString text, bool on, const JointMask& changed) {
            QAction* action = menu.addAction(text.replace('&', "&&"), this,
                                             [this, changed] { set("mask", to_value(changed), tr("Mask")); });
            action->setCheckable(true);
            action->setChecked(on);
        };
        const auto toggle = [&](const QString& text, auto list, const auto& item) {
            JointMask changed = mask;
            const bool on = std::erase(changed.*list, item) > 0;
            (changed.*list).insert((changed.*list).end(), on ? 0 : 1, item);
            offer(text, on, changed);
        };
        offer(tr("Whole figure"), mask.empty(), {});
        menu.addSeparator();
        for (std::size_t r = 0; r < enum_names(MaskRegion{}).size(); ++r) {
            toggle(name_of(static_cast<MaskRegion>(r)), &JointMask::regions, static_cast<MaskRegion>(r));
        }
        menu.addSeparator();
        const std::string& selected = editor_.selection().joint;
        for (const auto& [list, text] :
             {std::pair(&JointMask::branches, tr("%1 and below")), std::pair(&JointMask::joints, tr("%1 alone"))}) {
            std::vector<std::string> names = mask.*list;
            names.insert(names.end(), selected.empty() || std::ranges::count(names, selected) > 0 ? 0 : 1, selected);
            for (const std::string& name : names) {
                toggle(text.arg(to_qt(name)), list, name);
            }
        }
        if (selected.empty()) {
            menu.addAction(tr("Select a joint to add it or its branch"))->setEnabled(false);
        }
    }

    void show_mask() {
        const JointMask& mask = shown_.strip.mask;
        QStringList parts;
        std::ranges::transform(mask.regions, std::back_inserter(parts), name_of);
        std::ranges::transform(mask.branches, std::back_inserter(parts), to_qt);
        std::ranges::transform(mask.joints, std::back_inserter(parts), to_qt);
        mask_->setText(
            mask.empty()
                ? tr("Whole figure")
                : fontMetrics().elidedText(parts.join(", "), Qt::ElideRight, control_width - 40).replace('&', "&&"));
        mask_->setEnabled(skeleton_of(editor_.scene().at(owner_of(*choice_.tracks()))) != nullptr);
    }

    void show_weight() {
        const Object* tracks = isVisible() ? choice_.tracks() : nullptr;
        if (tracks != nullptr && diamond_ != nullptr) {
            const Object now = editor_.shown(tracks->id);
            const ClipStrip* strip = now.as<TracksPart>()->strip_named(shown_.strip.name);
            weight_->show_value(strip == nullptr ? 1 : strip->weight);
            diamond_->show_keys(*tracks);
        }
    }

    void show_strip() {
        const auto timed = isVisible() ? choice_.timed() : std::nullopt;
        if (!timed) {
            return;
        }
        if (diamond_ == nullptr || timed->strip.name != shown_.strip.name) {
            delete diamond_;
            diamond_ = new KeyDiamond(editor_, timed->strip.weight_path(), tr("Weight"));
            weight_row_->addWidget(diamond_);
        }
        shown_ = *timed;
        const QString clip = to_qt(editor_.scene().at(shown_.strip.clip).name);
        title_->setText(
            shown_.loops()
                ? tr("“%1”, looping %2 to %3 s").arg(clip).arg(shown_.from, 0, 'f', 2).arg(shown_.to, 0, 'f', 2)
                : tr("“%1”, which lasts %2 s").arg(clip).arg(shown_.clip_length, 0, 'f', 2));
        for (const auto& show : shows_) {
            show();
        }
        show_mask();
        show_weight();
    }

    Editor& editor_;
    StripChoice& choice_;
    TimedStrip shown_;
    std::vector<std::function<void()>> shows_;
    QVBoxLayout* column_ = new QVBoxLayout(this);
    QLabel* title_ = make_note({});
    QPushButton* mask_ = make_button({}, [] {});
    QHBoxLayout* weight_row_ = nullptr;
    SliderField* weight_ = nullptr;
    KeyDiamond* diamond_ = nullptr;
};

}  // namespace

QWidget* make_strip_settings(Editor& editor, StripChoice& choice) {
    return new StripSettings(editor, choice);
}

}  // namespace toile::studio
