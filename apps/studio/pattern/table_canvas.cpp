#include "pattern/table_canvas.h"

#include <QPushButton>

#include "editor/wording.h"
#include "toile/core/error.h"
#include "toile/garment/steps.h"
#include "toile/tools/pick.h"
#include "viewport/marks.h"
#include "widgets/controls.h"
#include "widgets/theme.h"

namespace toile::studio {
namespace {

Vec2 to_pixel(const QPointF& point) {
    return {point.x(), point.y()};
}

}  // namespace

TableCanvas::TableCanvas(PatternEditor& patterns)
    : patterns_(patterns),
      editor_(patterns.studio().editor),
      tool_(make_table_tool(kind_, patterns.state())),
      choices_(make_row({})) {
    setObjectName("pattern_canvas");
    setAccessibleName(tr("Pattern"));
    setMinimumSize(240, 160);
    setMouseTracking(true);
    setFocusPolicy(Qt::StrongFocus);
    setContextMenuPolicy(Qt::PreventContextMenu);
    setAttribute(Qt::WA_OpaquePaintEvent);
    auto* floating = new QGridLayout(this);
    floating->setSizeConstraint(QLayout::SetNoConstraint);
    floating->setContentsMargins(9, 9, 9, 30);
    floating->addWidget(choices_, 0, 0, Qt::AlignBottom | Qt::AlignHCenter);
    choices_->hide();

    patterns.studio().viewport.installEventFilter(this);
    patterns.table_changed.listen(this, [this] {
        reset_tool();
        // A piece that was added out of sight is brought into it.
        const PatternTable& table = patterns_.table();
        const TableBox seen = TableBox(view_.point_at(Vec2::Zero())).extend(view_.point_at(view_.size));
        const std::size_t count = table.pattern().pieces.size();
        if (std::exchange(piece_count_, count) < count && !seen.contains(table.pieces().back().bounds)) {
            frame_all();
        }
    });
    patterns.subject_changed.listen(this, [this] { frame_all(); });
    patterns.changed.listen(this, [this] { follow(); });
    Preferences& preferences = editor_.preferences;
    for (Preference* preference : {&preferences.light, &preferences.edge_lengths, &preferences.allowances}) {
        preference->changed.listen(this, [this] { update(); });
    }
}

void TableCanvas::frame_all() {
    TableBox box = patterns_.table().bounds();
    if (const Tracing& tracing = patterns_.state().tracing; tracing.picture) {
        box.extend(tracing_box(tracing, memory_.picture(tracing.picture, true)));
    }
    view_.size = to_pixel(rect().bottomRight() + QPoint(1, 1));
    view_.frame(box.isEmpty() ? TableBox(Vec2(-0.1F, -0.1F), Vec2(1.2F, 1.0F)) : box);
    shows_all_ = true;
    follow();
}

void TableCanvas::frame_selection() {
    const PatternPick& pick = patterns_.selection().pick;
    if (const LaidPiece* laid = patterns_.table().find(pick.piece, pick.twin)) {
        view_.frame(laid->bounds);
        shows_all_ = false;
    } else {
        frame_all();
    }
}

void TableCanvas::set_tool(TableToolKind kind) {
    kind_ = kind;
    tool_ = make_table_tool(kind, patterns_.state());
    reset_tool();
    setCursor(kind == TableToolKind::select ? Qt::ArrowCursor : Qt::CrossCursor);
    tool_changed.send();
    follow();
}

void TableCanvas::reset_tool() {
    tool_->reset();
    offer_ = {};
    preview_.reset();
    typed_ = {};
    field_ = 0;
    if (stroke_) {
        stroke_->use = Stroke::Use::none;
    }
}

std::optional<float> TableCanvas::typed(int field) const {
    const Quantity quantity = field < std::ssize(offer_.readings) ? offer_.readings[field].quantity : Quantity::length;
    try {
        return typed_.at(field).isEmpty() ? std::nullopt
                                          : std::optional<float>(editor_.preferences.parse(typed_.at(field), quantity));
    } catch (const Error&) {
        return std::nullopt;
    }
}

TablePointer TableCanvas::pointer() const {
    const bool to_grid = editor_.preferences.snap_to_grid.on() != modifiers_.testFlag(Qt::ControlModifier);
    return {.at = view_.point_at(position_ ? to_pixel(*position_) : Vec2(view_.size / 2)),
            .reach = position_ ? pick_reach / view_.scale : 0,
            .shift = modifiers_.testFlag(Qt::ShiftModifier),
            .loose = modifiers_.testFlag(Qt::AltModifier),
            .grid = to_grid ? view_.grid(editor_.preferences.inches.on()).first : 0,
            .typed = {typed(0), typed(1)}};
}

void TableCanvas::follow() {
    offer_ = tool_->offer(pointer());
    if (!patterns_.lack().isEmpty() || (!position_ && !tool_->busy() && !typing())) {
        offer_ = {.hint = offer_.hint, .typable = offer_.typable};
    }
    preview_.reset();
    refusal_.clear();
    if (offer_.edit && offer_.previewed && kind_ != TableToolKind::tracing) {
        try {
            auto pattern = std::make_shared<Pattern>(patterns_.table().pattern());
            apply_step(*pattern, make_step(*pattern, offer_.edit->call.operation, offer_.edit->call.parameters));
            preview_ = std::make_shared<const PatternTable>(std::move(pattern));
        } catch (const Error& error) {
            refusal_ = capitalised(without_flags(error.cause()));
        }
    }
    const QString ending = tool_->busy() ? tr("Esc cancels") : tr("Right drag pans; the wheel zooms");
    patterns_.studio().input.lend_hint(underMouse() ? tr("%1  ·  %2").arg(translated(offer_.hint), ending) : QString());
    show_choices();
    update();
}

void TableCanvas::show_choices() {
    if (std::exchange(shown_choices_, offer_.choices) == offer_.choices) {
        return;
    }
    clear_layout(*choices_->layout());
    for (int i = 0; i < std::ssize(offer_.choices); ++i) {
        const auto choose = [this, i] { make(tool_->choose(i)); };
        const QString text = translated(offer_.choices[i]);
        choices_->layout()->addWidget(i == 0 ? make_main_button(text, choose) : make_button(text, choose));
    }
    choices_->setVisible(!offer_.choices.empty());
}

void TableCanvas::make(const TableTool::Result& edit) {
    typed_ = {};
    field_ = 0;
    if (edit && patterns_.apply(edit->call, translated(edit->step))) {
        shows_all_ = false;
        reset_tool();
    }
    patterns_.show_selection();
    follow();
}

bool TableCanvas::event(QEvent* event) {
    switch (event->type()) {
        case QEvent::MouseButtonPress:
        case QEvent::MouseButtonDblClick:
        case QEvent::MouseMove:
        case QEvent::MouseButtonRelease:
            on_mouse(*static_cast<QMouseEvent*>(event));
            return true;
        case QEvent::Wheel:
            scroll(*static_cast<QWheelEvent*>(event));
            return true;
        case QEvent::NativeGesture:
            if (const auto& pinch = *static_cast<QNativeGestureEvent*>(event);
                pinch.gestureType() == Qt::ZoomNativeGesture) {
                zoom(pinch.position(), std::exp(static_cast<float>(pinch.value())));
            }
            return true;
        case QEvent::ShortcutOverride:
            event->setAccepted(stroke_ || meaning_of(*static_cast<QKeyEvent*>(event)));
            return event->isAccepted();
        case QEvent::KeyPress:
        case QEvent::KeyRelease: {
            const auto& key = *static_cast<QKeyEvent*>(event);
            const auto meaning = event->type() == QEvent::KeyPress ? meaning_of(key) : nullptr;
            // What is typed may need Shift, which is then no word to the tool.
            modifiers_ = typing() ? modifiers_ : key.modifiers();
            if (meaning) {
                meaning();
            }
            follow();
            return meaning || QWidget::event(event);
        }
        case QEvent::Enter:
            // The keys go to whichever of the two views the pointer is over.
            if (patterns_.studio().viewport.hasFocus()) {
                setFocus();
            }
            break;
        case QEvent::Leave:
        case QEvent::Hide:
            position_ = tool_->busy() ? position_ : std::nullopt;
            follow();
            patterns_.studio().input.lend_hint({});
            break;
        case QEvent::Resize:
            view_.size = to_pixel(rect().bottomRight() + QPoint(1, 1));
            if (shows_all_) {
                frame_all();
            }
            break;
        default:
            break;
    }
    return QWidget::event(event);
}

bool TableCanvas::eventFilter(QObject* watched, QEvent* event) {
    if (event->type() == QEvent::Enter && hasFocus() && !tool_->busy() && !typing()) {
        static_cast<QWidget*>(watched)->setFocus();
    }
    return false;
}

void TableCanvas::on_mouse(const QMouseEvent& event) {
    const QPointF from = std::exchange(position_, event.position()).value_or(event.position());
    modifiers_ = event.modifiers();
    if (stroke_ && event.buttons().testFlag(stroke_->button)) {
        move(from);
    } else if (stroke_) {
        release();
    } else if (event.isBeginEvent() || event.type() == QEvent::MouseButtonDblClick) {
        press(event);
    }
    follow();
}

void TableCanvas::press(const QMouseEvent& event) {
    setFocus(Qt::MouseFocusReason);
    const bool for_tool = event.button() == Qt::LeftButton && patterns_.lack().isEmpty();
    stroke_ = {event.button(), event.position(), pointer(), for_tool ? Stroke::Use::click : Stroke::Use::pan};
    const bool draws = kind_ == TableToolKind::draw || kind_ == TableToolKind::line || kind_ == TableToolKind::hole;
    if (for_tool && draws && event.type() == QEvent::MouseButtonDblClick && !offer_.choices.empty()) {
        stroke_->use = Stroke::Use::none;
        make(tool_->choose(0));
    }
}

void TableCanvas::move(const QPointF& from) {
    if (stroke_->use == Stroke::Use::click && (*position_ - stroke_->start).manhattanLength() > 5) {
        const bool taken = tool_->grab(stroke_->pointer);
        stroke_->use = taken ? Stroke::Use::tool : Stroke::Use::pan;
        typed_ = {};
        field_ = 0;
        patterns_.show_selection();
    }
    if (stroke_->use == Stroke::Use::pan) {
        view_.pan(to_pixel(*position_ - from));
        shows_all_ = false;
    }
}

void TableCanvas::release() {
    const Stroke stroke = *std::exchange(stroke_, std::nullopt);
    if (stroke.use == Stroke::Use::click) {
        make(tool_->click(stroke.pointer));
    } else if (stroke.use == Stroke::Use::tool) {
        make(tool_->drop(pointer()));
    }
}

void TableCanvas::scroll(const QWheelEvent& event) {
    const bool trackpad =
        event.deviceType() == QInputDevice::DeviceType::TouchPad || event.phase() != Qt::NoScrollPhase;
    if (!trackpad || event.modifiers().testFlag(Qt::ControlModifier)) {
        zoom(event.position(), std::pow(1.2F, static_cast<float>(event.angleDelta().y()) / 120));
        return;
    }
    view_.pan(to_pixel(event.pixelDelta().isNull() ? QPointF(event.angleDelta()) / 4 : QPointF(event.pixelDelta())));
    zoom(event.position(), 1);
}

void TableCanvas::zoom(const QPointF& at, float factor) {
    view_.zoom(to_pixel(at), factor);
    shows_all_ = false;
    follow();
}

void TableCanvas::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    const TableState& state = patterns_.state();
    const GarmentPart* part = editor_.garment() == nullptr ? nullptr : editor_.garment()->as<GarmentPart>();
    const PatternSelection selection = still_there(shown(), state.selection);
    TablePainter table(painter, view_, preview_ ? preview_ : state.table, editor_.preferences, memory_);
    table.paint_ground(offer_.tracing.value_or(state.tracing));
    table.paint_pieces(state.tracing.picture != nullptr, part != nullptr && part->body != 0);
    table.paint_seams(tool_->busy() ? nullptr : selected_seam(shown(), selection));
    table.paint_points();
    table.paint_selection(selection);
    table.paint_offer(offer_, patterns_.table());
    table.paint_scale();
    if (shown().pieces().empty() && !state.tracing.picture && !tool_->busy()) {
        const QString first = tr("Draw a piece (P) or a rectangle (R) here,\nor load a picture to trace (I).");
        painter.setPen(theme().muted);
        painter.drawText(rect().adjusted(30, 0, -30, 0), Qt::AlignCenter | Qt::TextWordWrap,
                         patterns_.lack().isEmpty() ? first : patterns_.lack());
    }
    paint_readings(painter);
}

void TableCanvas::paint_readings(QPainter& painter) {
    if (!refusal_.isEmpty()) {
        const int flags = Qt::AlignHCenter | Qt::TextWordWrap;
        const QRect words = painter.boundingRect(rect().adjusted(20, 14, -20, 0), flags, refusal_);
        painter.setPen(theme().error);
        painter.setBrush(theme().panel);
        painter.drawRoundedRect(words.adjusted(-9, -5, 9, 5), 5, 5);
        painter.setPen(theme().text);
        painter.drawText(words, flags, refusal_);
    }
    std::vector<TableReading> readings = offer_.readings;
    if (typing() && readings.empty()) {
        readings = {{"Length"}};
    }
    const double line = fontMetrics().height() + 10;
    QPointF at = position_.value_or(rect().center()) + QPointF(18, 26);
    at.setY(std::min(at.y(), height() - 40 - line * static_cast<double>(readings.size())));
    for (int i = 0; i < std::ssize(readings); ++i) {
        const bool active = typing() && i == field_;
        const bool given = i < offer_.typable && (active || !typed_.at(i).isEmpty());
        const QString value = given ? typed_.at(i) + (active ? "|" : "")
                                    : editor_.preferences.format(readings[i].value, readings[i].quantity);
        paint_label(painter, {.size = {width(), height()}}, at + QPointF(0, line * i), translated(readings[i].label),
                    value, active);
    }
}

}  // namespace toile::studio
