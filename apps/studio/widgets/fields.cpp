#include "widgets/fields.h"

#include <QApplication>
#include <QRegularExpression>

#include "toile/core/error.h"
#include "widgets/controls.h"
#include "widgets/theme.h"

namespace toile::studio {
namespace {

/// The steps of a slider, for the keyboard and for screen readers.
constexpr int notches = 1000;

/// A line edit would keep Ctrl+E and Ctrl+K for itself. Undo and Space are its own only once something is typed.
bool is_for_window(const QEvent& event, const QLineEdit& field) {
    if (event.type() != QEvent::ShortcutOverride) {
        return false;
    }
    const auto& key = static_cast<const QKeyEvent&>(event);
    const bool for_typing = key.matches(QKeySequence::Undo) || key.key() == Qt::Key_Space;
    return for_typing ? !field.isModified() : key.modifiers().testFlag(Qt::ControlModifier);
}

}  // namespace

void Scrub::press(const QMouseEvent& event, double value) {
    if (event.button() == Qt::LeftButton) {
        state_ = State::pressed;
        last_x_ = event.position().x();
        value_ = value;
    }
}

void Scrub::move(const QMouseEvent& event, double per_pixel, double round_to) {
    const double moved = event.position().x() - last_x_;
    if (state_ == State::pressed && std::abs(moved) >= 4) {
        state_ = State::dragging;
        keys_.emplace([this](int key) {
            if (key == Qt::Key_Escape) {
                state_ = State::cancelled;
                editor_.cancel();
            }
        });
    }
    if (state_ == State::dragging) {
        const auto allowed = [this](double value) { return std::clamp(value, binding_.minimum, binding_.maximum); };
        last_x_ += moved;
        value_ = allowed(value_ + moved * per_pixel * (event.modifiers().testFlag(Qt::ShiftModifier) ? 0.1 : 1));
        editor_.preview(binding_.call(allowed(std::round(value_ / round_to) * round_to)));
    }
}

bool Scrub::release() {
    keys_.reset();
    const State was = std::exchange(state_, State::idle);
    if (was == State::dragging) {
        editor_.commit(binding_.step());
    }
    return was == State::pressed;
}

AmountField::AmountField(Editor& editor, Binding binding)
    : editor_(editor), binding_(std::move(binding)), scrub_(editor, binding_) {
    setAccessibleName(binding_.label);
    setAlignment(Qt::AlignRight);
    setFixedWidth(fontMetrics().horizontalAdvance("0000.00 cm") + 14);
    setFocusPolicy(Qt::TabFocus);
    setCursor(Qt::SizeHorCursor);
    setAcceptDrops(false);
    editor.preferences.inches.changed.listen(this, [this] { revert(); });
    // What is half typed was meant for the scene as it was: after an undo, its object may be gone.
    const auto seen = std::make_shared<std::uint64_t>(editor.document().revision());
    editor.scene_changed.listen(this, [this, seen] {
        const std::uint64_t now = editor_.document().revision();
        if (std::exchange(*seen, now) != now && isModified()) {
            revert();
        }
    });
}

void AmountField::show_value(double value) {
    value_ = value;
    if (!hasFocus() || !isModified()) {
        revert();
    }
}

bool AmountField::event(QEvent* event) {
    const QEvent::Type type = event->type();
    if (is_for_window(*event, *this)) {
        return false;
    }
    if (type == QEvent::ContextMenu && scrub_.pressed()) {
        return true;  // the menu would take the release that ends the drag
    }
    if (type == QEvent::FocusOut) {
        const Qt::FocusReason reason = static_cast<QFocusEvent*>(event)->reason();
        if (reason != Qt::ActiveWindowFocusReason && reason != Qt::PopupFocusReason) {
            take_text();
            revert();
        }
    }
    const bool handled = QLineEdit::event(event);
    if (type == QEvent::FocusIn || type == QEvent::FocusOut || type == QEvent::Enter || type == QEvent::Leave) {
        setCursor(hasFocus() ? Qt::IBeamCursor : Qt::SizeHorCursor);
        if (on_attention) {
            on_attention();
        }
    }
    return handled;
}

void AmountField::mousePressEvent(QMouseEvent* event) {
    if (hasFocus()) {
        QLineEdit::mousePressEvent(event);
        return;
    }
    // Whatever is half typed in another field counts first.
    if (QWidget* other = QApplication::focusWidget()) {
        other->clearFocus();
    }
    scrub_.press(*event, value_);
}

void AmountField::mouseMoveEvent(QMouseEvent* event) {
    if (scrub_.pressed()) {
        const double unit = editor_.preferences.shown_unit(binding_.quantity);
        const double range = binding_.maximum - binding_.minimum;
        // Where neither the range nor the unit gives a pace, the value does.
        if (range > 1000 && unit == 1) {
            scrub_.move(*event, std::max(std::abs(value_), 1.0) / 200, 0.01);
        } else {
            scrub_.move(*event, std::min(range / 600, unit / 2), binding_.quantity == Quantity::age ? unit : unit / 10);
        }
    } else if (hasFocus()) {
        QLineEdit::mouseMoveEvent(event);
    }
}

void AmountField::mouseReleaseEvent(QMouseEvent* event) {
    if (!scrub_.pressed()) {
        QLineEdit::mouseReleaseEvent(event);
    } else if (scrub_.release()) {
        setFocus(Qt::MouseFocusReason);
        selectAll();
    }
}

void AmountField::keyPressEvent(QKeyEvent* event) {
    const int key = event->key();
    if (key == Qt::Key_Return || key == Qt::Key_Enter) {
        take_text();
        selectAll();
    } else if (key == Qt::Key_Escape) {
        revert();
        clearFocus();
    } else if (key == Qt::Key_Up || key == Qt::Key_Down) {
        take_text();
        const double fine = event->modifiers().testFlag(Qt::ShiftModifier) ? 0.1 : 1;
        const double step = (key == Qt::Key_Up ? fine : -fine) * editor_.preferences.shown_unit(binding_.quantity);
        editor_.apply(binding_.call(std::clamp(value_ + step, binding_.minimum, binding_.maximum)), binding_.step());
    } else {
        QLineEdit::keyPressEvent(event);
    }
}

void AmountField::take_text() {
    if (!isModified()) {
        return;
    }
    bool taken = true;
    if (text().trimmed().isEmpty()) {
        if (on_emptied) {
            on_emptied();
        }
    } else {
        // Only what is typed can lie outside the binding's range, which it may refuse in its own words.
        Call call;
        taken = editor_.attempt([&] { call = typed_call(); });
        taken = taken && editor_.apply(call, binding_.step());
    }
    if (taken) {
        revert();
    }
    set_look(*this, "invalid", !taken);
}

Call AmountField::typed_call() const {
    QString typed = text().trimmed().replace(QChar(0x2212), '-');
    if (!binding_.change || !(typed.startsWith('+') || typed.startsWith('-'))) {
        return binding_.call(editor_.preferences.parse(typed, binding_.quantity));
    }
    if (typed.back().isDigit() && !typed.contains(QRegularExpression(R"([a-zA-Z'"])"))) {
        typed += editor_.preferences.format(0, binding_.quantity).remove(QRegularExpression("[0-9.]"));
    }
    return binding_.change(typed.toStdString());
}

void AmountField::revert() {
    const QString shown = editor_.preferences.format(value_, binding_.quantity);
    if (shown != text() || isModified()) {
        setText(shown);
        set_look(*this, "invalid", false);
        if (hasFocus()) {
            selectAll();
        }
    }
}

TypedField::TypedField(Editor& editor, const QString& label, Quantity quantity,
                       std::function<void(std::optional<double>)> take)
    : editor_(editor), quantity_(quantity) {
    setAccessibleName(label);
    setAlignment(Qt::AlignRight);
    setFixedWidth(100);
    setAcceptDrops(false);
    connect(this, &QLineEdit::editingFinished, this, [this, take = std::move(take)] {
        if (isModified()) {
            setModified(false);
            editor_.attempt([&] {
                const bool empty = text().trimmed().isEmpty();
                take(empty ? std::nullopt : std::optional(typed_value()));
            });
        }
    });
}

void TypedField::show_value(std::optional<double> value) {
    if (hasFocus() && isModified()) {
        return;
    }
    QString shown;
    if (value && !units_.empty()) {
        shown = in_first_unit(*value);
    } else if (value) {
        shown = quantity_ == Quantity::number ? QString::number(*value, 'g', 15)
                                              : editor_.preferences.format(*value, quantity_);
    }
    // The same text again would lose the selection that typing is to replace.
    if (shown != text()) {
        setText(shown);
    }
}

void TypedField::use_units(std::vector<FieldUnit> units, double minimum, double maximum) {
    units_ = std::move(units);
    range_ = {minimum, maximum};
}

QString TypedField::in_first_unit(double value) const {
    const double rounded = QString::number(value / units_.front().size, 'g', 4).toDouble();
    return (QString::number(rounded, 'g', 10) + ' ' + units_.front().spellings.front()).trimmed();
}

double TypedField::typed_value() const {
    if (units_.empty()) {
        return editor_.preferences.parse(text(), quantity_);
    }
    // Few keyboards have these, and a full stop or a space may stand for the raised dot.
    const auto plain = [](const QString& unit) {
        static const QRegularExpression signs(R"([\s·.*^])");
        return unit.normalized(QString::NormalizationForm_KC).replace(QChar(0x3bc), 'u').remove(signs).toLower();
    };
    static const QRegularExpression form(R"(^([-+]?[\d.,]+)(?:[eE]([-+]?\d{1,2}))?(.*)$)");
    const QRegularExpressionMatch parts = form.match(text().trimmed());
    const QString typed = plain(parts.captured(3));
    const auto unit = std::ranges::find_if(units_, [&](const FieldUnit& known) {
        return typed.isEmpty() ||
               std::ranges::any_of(known.spellings, [&](const QString& name) { return plain(name) == typed; });
    });
    if (!parts.hasMatch() || unit == units_.end()) {
        QStringList names;
        for (const FieldUnit& known : units_) {
            names.append(known.spellings.front());
        }
        const QString refusal = QObject::tr("%1: “%2” is not a number").arg(accessibleName(), text().left(40));
        const QString choice = names.join(", ");
        throw Error((choice.isEmpty() ? refusal : QObject::tr("%1 of %2").arg(refusal, choice)).toStdString());
    }
    const double value = editor_.preferences.parse(parts.captured(1), Quantity::number) *
                         std::pow(10, parts.captured(2).toInt()) * unit->size;
    if (value < range_.first || value > range_.second) {
        throw Error(QObject::tr("%1 must be from %2 to %3")
                        .arg(accessibleName(), in_first_unit(range_.first), in_first_unit(range_.second))
                        .toStdString());
    }
    return value;
}

bool TypedField::event(QEvent* event) {
    if (event->type() == QEvent::FocusIn) {
        // What is typed after a click replaces the value, as in an AmountField.
        QTimer::singleShot(0, this, &QLineEdit::selectAll);
    }
    return !is_for_window(*event, *this) && QLineEdit::event(event);
}

SliderField::SliderField(Editor& editor, Binding binding)
    : QSlider(Qt::Horizontal), editor_(editor), binding_(std::move(binding)), scrub_(editor, binding_) {
    setAccessibleName(binding_.label);
    setRange(0, notches);
    setSingleStep(notches / 40);
    setPageStep(notches / 8);
    setCursor(Qt::SizeHorCursor);
    setAttribute(Qt::WA_Hover);
    show_value(0);
    connect(this, &QSlider::valueChanged, this,
            [this](int notch) { set(binding_.minimum + range() * notch / notches); });
}

void SliderField::show_value(double value) {
    const QSignalBlocker quiet(this);
    setValue(qRound((value - binding_.minimum) / range() * notches));
    if (std::exchange(value_, value) != value) {
        update();
    }
}

void SliderField::set(double value) {
    editor_.apply(binding_.call(value), binding_.step());
}

void SliderField::rest_at(double value, std::function<Call()> reset) {
    rest_ = value;
    reset_ = std::move(reset);
}

void SliderField::reset() {
    editor_.apply(reset_ ? reset_() : binding_.call(0), binding_.step());
}

void SliderField::paintEvent(QPaintEvent* /*event*/) {
    const auto share = [this](double value) { return std::clamp((value - binding_.minimum) / range(), 0.0, 1.0); };
    const bool moved = std::abs(value_ - rest_) > 1e-6;
    paint_bar(*this, binding_.label, QString::number(moved ? value_ : rest_, 'f', 2), share(rest_), share(value_),
              moved);
}

void SliderField::mousePressEvent(QMouseEvent* event) {
    scrub_.press(*event, value_);
}

void SliderField::mouseMoveEvent(QMouseEvent* event) {
    scrub_.move(*event, range() / width(), 0.01);
}

void SliderField::mouseReleaseEvent(QMouseEvent* /*event*/) {
    scrub_.release();
}

void SliderField::mouseDoubleClickEvent(QMouseEvent* /*event*/) {
    reset();
}

void SliderField::keyPressEvent(QKeyEvent* event) {
    if (event->key() == Qt::Key_Backspace) {
        reset();
    } else {
        QSlider::keyPressEvent(event);
    }
}

}  // namespace toile::studio
