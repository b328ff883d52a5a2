#include <QPainter>

#include "animate/clip_view.h"
#include "editor/strings.h"
#include "toile/scene/animation.h"
#include "toile/scene/motion_part.h"
#include "widgets/theme.h"

namespace toile::studio {
namespace {

QColor with_opacity(QColor colour, float opacity) {
    colour.setAlphaF(opacity);
    return colour;
}

QColor colour_of(const Object& clip, const ClipStrip& strip) {
    const auto* motion = clip.as<MotionPart>();
    return strip.mixing != Mixing::replace ? QColor(0x2f, 0x85, 0x62)
           : motion == nullptr             ? QColor(0xa8, 0x66, 0x2a)
           : motion->blend                 ? QColor(0x80, 0x58, 0xb4)
                                           : QColor(0x3b, 0x70, 0xb4);
}

}  // namespace

void ClipView::paint_area(QPainter& painter) {
    for (int r = std::max(row_at(area().top()), 0); r < std::ssize(rows_) && row_rect(r).top() < area().bottom(); ++r) {
        const ClipRow& row = rows_[r];
        const QRectF lane = row_rect(r);
        if (row.shows == ClipRow::Shows::object) {
            painter.fillRect(lane, with_opacity(theme().raised, 0.55F));
        }
        for (const TimedStrip& timed : row.strips) {
            paint_strip(painter, row, timed, lane.adjusted(0, 1, 0, -1));
        }
        for (const TimedStrip& timed : row.strips) {
            paint_strip_marks(painter, row, timed, lane.adjusted(0, 1, 0, -1));
        }
        paint_events(painter, row, lane);
    }
    for (const Marker& marker : editor().scene().settings.markers) {
        if (marker.name == marker_) {
            painter.fillRect(QRectF(std::floor(x_of(marker.time)), area().top(), 1, area().height()), theme().text);
        }
    }
    if (std::ranges::all_of(rows_, [](const ClipRow& row) { return row.strips.empty() && row.events.empty(); })) {
        painter.setPen(theme().muted);
        painter.drawText(
            area(), Qt::AlignCenter | Qt::TextWordWrap,
            tr("Add a walk, import a motion or make a clip of an object's keys. Then add strips of them here."));
    }
}

void ClipView::paint_strip(QPainter& painter, const ClipRow& row, const TimedStrip& timed, const QRectF& lane) const {
    const auto held = [this](double time) { return std::clamp(x_of(time), -100.0, width() + 100.0); };
    const QRectF box(held(timed.strip.start), lane.top(), std::max(held(timed.end) - held(timed.strip.start), 2.0),
                     lane.height());
    const QColor colour = timed.silent ? theme().muted : colour_of(editor().scene().at(timed.strip.clip), timed.strip);
    painter.setPen(row.shows == ClipRow::Shows::clip ? QPen(colour.lighter(), 1, Qt::DashLine)
                                                     : QPen(colour.darker(150)));
    painter.setBrush(with_opacity(colour, timed.silent ? 0.45F : row.shows == ClipRow::Shows::clip ? 0.7F : 1));
    painter.drawRoundedRect(box, 3, 3);
}

void ClipView::paint_strip_marks(QPainter& painter, const ClipRow& row, const TimedStrip& timed,
                                 const QRectF& lane) const {
    const ClipStrip& strip = timed.strip;
    const auto held = [this](double time) { return std::clamp(x_of(time), -1e4, 1e4); };
    const double left = held(strip.start);
    const double right = held(timed.end);
    const auto ramp = [&](double low, double high) {
        painter.setPen(Qt::NoPen);
        painter.setBrush(QColor(0, 0, 0, 80));
        painter.drawPolygon(QPolygonF({{low, lane.bottom()}, {high, lane.top()}, {low, lane.top()}}));
        painter.setPen(QColor(255, 255, 255, 170));
        painter.drawLine(QPointF(low, lane.bottom()), QPointF(high, lane.top()));
    };
    if (timed.takeover > 0) {
        ramp(left, held(strip.start + timed.takeover));
    }
    const TimedStrip* next = &timed == &row.strips.back() ? nullptr : &timed + 1;
    const double leaves =
        timed.overlapped && next != nullptr ? next->strip.start : std::max(timed.end - strip.fade_out, strip.start);
    if (leaves < timed.end) {
        ramp(right, held(leaves));
    }
    const double span = timed.to - timed.from;
    if (timed.loops() && x_of(span / strip.speed) - x_of(0) > 5) {
        const auto pass_at = [&](double x) { return timed.in_clip(timed.played(time_at(x))).first; };
        for (long pass = pass_at(area().left()) + 1; pass <= pass_at(area().right()); ++pass) {
            painter.fillRect(
                QRectF(x_of(timed.time_of(static_cast<double>(pass) * span)), lane.top(), 1, lane.height()),
                QColor(0, 0, 0, 110));
        }
    }
    QStringList words{to_qt(strip.name)};
    words << (strip.speed != 1 ? QString("×%1").arg(strip.speed, 0, 'g', 3) : QString())
          << (strip.mask.empty() ? QString() : tr("masked")) << (strip.warp.keys.empty() ? QString() : tr("warped"));
    words.removeAll(QString());
    const double text_left =
        std::max(held(strip.start + (timed.takeover < (leaves - strip.start) / 2 ? timed.takeover : 0)),
                 0.0 + gutter_width) +
        5;
    const QRectF room(text_left, lane.top(),
                      std::max(std::max(held(leaves), std::min(text_left + 60, right)) - text_left - 2, 0.0),
                      lane.height());
    painter.setPen(timed.silent ? theme().text : QColor(Qt::white));
    painter.drawText(room, Qt::AlignVCenter,
                     fontMetrics().elidedText(words.join(" · "), Qt::ElideRight, qRound(room.width())));
    if (row.shows != ClipRow::Shows::track) {
        return;
    }
    if (choice_.is(row.object, strip.name)) {
        painter.setPen(QPen(theme().text, 1.5));
        painter.setBrush(Qt::NoBrush);
        painter.drawRoundedRect(QRectF(left, lane.top(), right - left, lane.height()), 3, 3);
    }
    const Keys& keys = animation_of(*tracks_of(editor().scene(), row.object)).keys;
    if (const auto found = keys.find(strip.weight_path()); found != keys.end()) {
        for (const Key& key : found->second->channels.front().keys) {
            paint_diamond(painter,
                          {held(key.time), lane.bottom() - 3 - std::clamp(key.value, 0.0, 1.0) * (lane.height() - 6)},
                          3.5, Qt::white);
        }
    }
}

void ClipView::paint_events(QPainter& painter, const ClipRow& row, const QRectF& lane) const {
    for (std::size_t e = 0; e < row.events.size(); ++e) {
        const TimedEvent& event = row.events[e];
        const double x = x_of(event.time);
        if (x < 0 || x > width()) {
            continue;
        }
        const double room = e + 1 < row.events.size() ? std::min(x_of(row.events[e + 1].time) - x - 16, 160.0) : 160;
        const bool chosen = is_chosen(row.object, event);
        painter.setPen(QPen(chosen ? theme().accent : theme().text, 1.5));
        painter.setBrush(chosen ? theme().accent : event.holder == row.object ? theme().text : theme().field);
        painter.drawEllipse(QPointF(x, lane.center().y()), 3.5, 3.5);
        painter.drawText(QRectF(x + 8, lane.top(), 160, lane.height()), Qt::AlignVCenter,
                         fontMetrics().elidedText(to_qt(event.name), Qt::ElideRight, qRound(room)));
    }
}

void ClipView::paint_gutter(QPainter& painter) {
    const ObjectId selected = animated_object(editor());
    for (int r = std::max(row_at(area().top()), 0); r < std::ssize(rows_) && row_rect(r).top() < area().bottom(); ++r) {
        const ClipRow& row = rows_[r];
        const QRect line(0, row_rect(r).top(), gutter_width, row_height);
        const QRect button(gutter_width - switch_width + 4, line.top() + 1, 16, 16);
        const bool is_object = row.shows == ClipRow::Shows::object;
        if (is_object) {
            painter.fillRect(line, row.object == selected ? theme().tint : theme().raised);
        } else if (chosen_ == Chosen::track && row.object == last_object_ && row.track == track_) {
            painter.fillRect(line, theme().tint);
        }
        if (row.shows == ClipRow::Shows::track) {
            quiet_icon(row.off ? "hidden" : "shown").paint(&painter, button);
        } else if (row.off) {
            icon("play").paint(&painter, button);
        }
        const QRect room = line.adjusted(is_object ? 8 : 20, 0, -switch_width, 0);
        painter.setPen(row.off || row.shows == ClipRow::Shows::clip ? theme().muted : theme().text);
        painter.drawText(
            room, Qt::AlignVCenter,
            fontMetrics().elidedText(is_object && row.off ? tr("%1: tracks are off").arg(row.name) : row.name,
                                     Qt::ElideMiddle, room.width()));
    }
}

}  // namespace toile::studio
