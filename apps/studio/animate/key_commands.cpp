#include <QComboBox>

#include "animate/key_actions.h"
#include "animate/key_view.h"
#include "editor/strings.h"
#include "toile/core/fields.h"
#include "toile/motion/key_edits.h"
#include "toile/ops/keys.h"
#include "widgets/controls.h"
#include "widgets/fields.h"
#include "widgets/theme.h"

// The commands and the bar of a KeyView.

namespace toile::studio {
namespace {

struct Choice {
    const char* value;
    const char* label;
};

// The first two are in the order of Interpolation and of Tangents.
constexpr std::array interpolations{Choice{"step", QT_TRANSLATE_NOOP("toile", "Stepped")},
                                    Choice{"linear", QT_TRANSLATE_NOOP("toile", "Linear")},
                                    Choice{"cubic", QT_TRANSLATE_NOOP("toile", "Smooth")}};
constexpr std::array tangents{Choice{"automatic", QT_TRANSLATE_NOOP("toile", "Automatic")},
                              Choice{"aligned", QT_TRANSLATE_NOOP("toile", "Aligned")},
                              Choice{"broken", QT_TRANSLATE_NOOP("toile", "Broken")},
                              Choice{"flat", QT_TRANSLATE_NOOP("toile", "Flat")}};
constexpr std::array beyonds{Choice{"hold", QT_TRANSLATE_NOOP("toile", "Hold")},
                             Choice{"linear", QT_TRANSLATE_NOOP("toile", "Run straight on")},
                             Choice{"repeat", QT_TRANSLATE_NOOP("toile", "Repeat")},
                             Choice{"accumulate", QT_TRANSLATE_NOOP("toile", "Repeat from where it ended")}};

/// What several things have in common, if they do.
template <class T>
struct Common {
    std::optional<T> value;
    bool mixed = false;

    void add(const T& one) {
        mixed = mixed || (value && *value != one);
        value = one;
    }
    [[nodiscard]] std::optional<T> shared() const { return mixed ? std::nullopt : value; }
};

}  // namespace

void KeyView::add_selecting_commands() {
    add_command({.text = tr("Frame the selected keys"), .keys = "F; .", .run = [this] { frame_selected(); }});
    const auto menu = tr("Select") + '/';
    const auto select_between = [this](double from, double to) {
        KeyTimes keys = all_keys_of(model().curves);
        for (auto& entry : keys) {
            std::erase_if(entry.second,
                          [=](double time) { return time < from - same_moment || time > to + same_moment; });
        }
        select(keys);
    };
    add_command({.text = menu + tr("All"),
                 .keys = "A; Ctrl+A",
                 .run = [this] { select(all_keys_of(model().curves)); },
                 .maya_keys = "Ctrl+A"});
    add_command({.text = menu + tr("None"), .keys = "Alt+A; Ctrl+Shift+A", .run = [this] { select({}); }});
    add_command({.text = menu + tr("At the playhead"), .keys = "Ctrl+Alt+A", .run = [=, this] {
                     select_between(now() - 0.49 / frame_rate(), now() + 0.49 / frame_rate());
                 }});
    add_command({.text = menu + tr("Up to the playhead"), .keys = "[", .run = [=, this] {
                     select_between(-latest_key, now());
                 }});
    add_command({.text = menu + tr("From the playhead on"), .keys = "]", .run = [=, this] {
                     select_between(now(), latest_key);
                 }});
}

void KeyView::add_editing_commands() {
    const auto add = [this](const QString& text, const char* keys, const char* maya_keys, std::function<void()> run) {
        add_command({text, keys, std::move(run), [this] { return extent().count > 0; }, maya_keys});
    };
    add_command({});
    add(tr("Move"), "G", "W; G", [this] { begin_move({}, false); });
    add(tr("Scale about the playhead"), "S", "R", [this] { begin_scale(now(), time_at(pointer().x())); });
    add(tr("Duplicate"), "Shift+D; Ctrl+D", "Ctrl+D; Shift+D", [this] { begin_move({}, true); });
    add(tr("Reverse"), "", nullptr, [this] {
        const Extent selected = extent();
        const double about = (selected.first + selected.last) / 2;
        apply_move({.scale = -1, .about = about}, Value::Record{{"factor", -1}, {"about", about}}, "scale_keys",
                   tr("Reverse keys"));
    });
    add(tr("Snap to frames"), "Shift+S", nullptr, [this] {
        apply_move({.frame_rate = frame_rate()}, Value::Record{{"snap", true}}, "move_keys", tr("Snap keys to frames"));
    });
    add(tr("Delete"), "Del; X; Backspace", nullptr, [this] { apply("delete_keys", {}, tr("Delete keys")); });
    add_command({});
    add(tr("Cut"), "Ctrl+X", nullptr, [this] {
        copy();
        apply("delete_keys", {}, tr("Cut keys"));
    });
    add(tr("Copy"), "Ctrl+C", nullptr, [this] { copy(); });
    const auto has_copied = [this] { return !selection_.copied.is_null(); };
    add_command({tr("Paste at the playhead"), "Ctrl+V", [this] { paste(false); }, has_copied});
    add_command({tr("Paste mirrored"), "Ctrl+Shift+V", [this] { paste(true); }, has_copied});
}

void KeyView::add_curve_commands() {
    const auto has_curves = [this] { return extent().has_curves; };
    const auto add_menu = [&](const QString& name, const char* keys, std::span<const Choice> choices,
                              const char* operation, const char* parameter, const QString& step) {
        add_command({.text = name, .keys = keys, .enabled = has_curves});
        for (const Choice& each : choices) {
            add_command({.text = name + '/' + translated(each.label),
                         .run = [=, this] { apply(operation, Value::Record{{parameter, each.value}}, step); }});
        }
    };
    add_command({});
    add_menu(tr("Interpolation"), "T", interpolations, "edit_keys", "interpolation", tr("Set interpolation"));
    add_menu(tr("Tangents"), "V", tangents, "edit_keys", "tangents", tr("Set tangents"));
    add_menu(tr("Before the first key"), "", beyonds, "set_beyond", "before", tr("Extend curves"));
    add_menu(tr("After the last key"), "Shift+E", beyonds, "set_beyond", "after", tr("Extend curves"));
}

void KeyView::copy() {
    editor().attempt([this] {
        Context context;
        // Not by way of the editor, which would first solve whatever is stale.
        Work work{.scene = editor().scene(), .context = context};
        operation_named("copy_keys").run(Value::Record{{"keys", choice()}}, work);
        selection_.copied = std::move(work.report.data["copied"]);
        selection_.copied_beside = keyed_selection(editor()).object;
        editor().tell(Message::Level::note, tr("Copied %n keys", nullptr, static_cast<int>(extent().count)));
    });
}

void KeyView::paste(bool mirror) {
    Value parameters = Value::Record{{"at", editor().playing() ? snapped(now()) : now()}, {"mirror", mirror}};
    parameters["copied"] = selection_.copied;
    const ObjectId onto = keyed_selection(editor()).object;
    if (selection_.copied.list().size() == 1 && editor().selection().object != 0 && onto != selection_.copied_beside) {
        parameters["onto"] = onto;
    }
    const auto report =
        editor().apply({"paste_keys", std::move(parameters)}, mirror ? tr("Paste keys mirrored") : tr("Paste keys"));
    if (!report) {
        return;
    }
    KeyTimes pasted;
    for (const Value& range : report->data.at("keys").list()) {
        const CurveId id{from_value<ObjectId>(range.at("object")), range.at("path").text(),
                         from_value<std::size_t>(range.at("channel"))};
        const KeyCurve curve{id, keys_with_parents(animation_of(editor().scene().at(id.object))).at(id.path)};
        const auto [first, end] = curve.between(range.at("from").number(), range.at("to").number());
        std::ranges::transform(std::span(curve.keys()).subspan(first, end - first), std::back_inserter(pasted[id]),
                               &Key::time);
    }
    select(pasted);
}

void KeyView::add_to_bar(QWidget* control) {
    bar_row_->insertWidget(0, control);
}

void KeyView::make_bar() {
    auto* bar = new QWidget;
    bar->setObjectName("key_bar");
    bar_row_ = new QHBoxLayout(bar);
    bar_row_->setContentsMargins(0, 1, 8, 2);
    bar_row_->setSpacing(4);
    const auto add_field = [this](const QString& name, Quantity quantity, const std::function<void(double)>& take) {
        auto* field = new TypedField(editor(), name, quantity, [=, this](std::optional<double> typed) {
            if (typed && extent().count > 0) {
                take(*typed);
            }
            bar_wanted_.start();
        });
        field->setFixedWidth(76);
        connect(field, &QLineEdit::returnPressed, this, [this] { setFocus(); }, Qt::QueuedConnection);
        bar_row_->addWidget(field);
        return field;
    };
    bar_row_->addWidget(make_label(tr("Frame"), "muted"));
    frame_field_ = add_field(tr("Key frame"), Quantity::number, [this](double frame) {
        const double by = frame / frame_rate() - extent().first;
        apply_move({.by = by}, Value::Record{{"by", by}}, "move_keys", tr("Move keys"));
    });
    frame_field_->setFixedWidth(58);
    with_tip(frame_field_, tr("The frame of the first selected key. The others keep their distance"));
    bar_row_->addWidget(make_label(tr("Value"), "muted"));
    for (const Quantity quantity : {Quantity::number, Quantity::length, Quantity::mass, Quantity::angle, Quantity::time,
                                    Quantity::age, Quantity::fraction}) {
        value_fields_[quantity] = add_field(tr("Key value"), quantity, [this](double value) {
            apply("edit_keys", Value::Record{{"value", value}}, tr("Set the value of keys"));
        });
        value_fields_[quantity]->setVisible(quantity == Quantity::number);
    }

    const auto add_list = [this](const QString& name, std::span<const Choice> choices, const char* parameter,
                                 const QString& step) {
        QStringList labels;
        for (const Choice& each : choices) {
            labels.append(translated(each.label));
        }
        QComboBox* list = make_choice_list(name, labels, [=, this](int index) {
            apply("edit_keys", Value::Record{{parameter, choices[index].value}}, step);
        });
        list->setPlaceholderText(name);
        list->setToolTip(name);
        list->setFixedWidth(
            std::max(fontMetrics().horizontalAdvance(name), fontMetrics().horizontalAdvance(labels[0])) + 40);
        bar_row_->addWidget(list);
        return list;
    };
    interpolations_ = add_list(tr("Interpolation"), interpolations, "interpolation", tr("Set interpolation"));
    tangents_ = add_list(tr("Tangents"), tangents, "tangents", tr("Set tangents"));

    QToolButton* snap = make_icon_button("snap_grid", tr("Snap keys to frames"), [this] { snaps_ = !snaps_; });
    snap->setCheckable(true);
    snap->setChecked(snaps_);
    for (QToolButton* button : {snap, make_icon_button("frame", tr("Frame all keys"), [this] { frame_all(); }),
                                make_icon_button("more", tr("Key commands"), [this] { open_menu(QCursor::pos()); })}) {
        button->setFocusPolicy(Qt::TabFocus);
        bar_row_->addWidget(button);
    }
    set_bar(bar);
}

void KeyView::show_selected() {
    set_row_count(static_cast<int>(model().rows.size()));
    Common<Quantity> quantity;
    Common<double> value;
    Common<int> leaves;
    Common<int> sloped;
    for (const KeyCurve& curve : model().curves) {
        if (curve.selected.empty() || curve.of_parent()) {
            continue;
        }
        quantity.add(curve.quantity);
        for (const std::size_t k : curve.selected) {
            const Key& key = curve.keys()[k];
            value.add(key.value);
            leaves.add(static_cast<int>(key.leaves));
            sloped.add(static_cast<int>(key.tangents));
        }
    }
    const Extent selected = extent();
    frame_field_->setEnabled(selected.count > 0);
    frame_field_->show_value(
        selected.count > 0 ? std::optional(std::round(selected.first * frame_rate() * 100) / 100 + 0.0) : std::nullopt);
    const Quantity shown = quantity.shared().value_or(Quantity::number);
    std::optional<double> number = quantity.shared() ? value.shared() : std::nullopt;
    if (number && shown == Quantity::number) {
        number = QString::number(*number, 'g', 5).toDouble();
    }
    for (const auto& [each, field] : value_fields_) {
        field->setVisible(each == shown);
        field->setEnabled(quantity.shared().has_value());
        field->show_value(each == shown ? number : std::nullopt);
    }
    for (const auto& [list, index] : {std::pair(interpolations_, leaves), std::pair(tangents_, sloped)}) {
        list->setEnabled(selected.has_curves);
        list->setCurrentIndex(index.shared().value_or(-1));
    }
}

}  // namespace toile::studio
