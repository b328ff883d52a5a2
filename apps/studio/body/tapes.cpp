#include "body/tapes.h"

#include "body/labels.h"
#include "editor/strings.h"
#include "toile/scene/body_part.h"
#include "toile/scene/tape_part.h"
#include "viewport/marks.h"
#include "widgets/theme.h"

namespace toile::studio {
namespace {

struct Callout {
    std::string key;  ///< the measurement; empty for a tape of the user's
    QPointF anchor;
    QString name;
    QString value;
    bool lit;
};

/// Where a line is labelled from: the right of a loop, the top of an upright line, else the middle.
std::optional<QPointF> anchor_of(const Polyline& line, const View& view) {
    std::vector<Vec2> pixels;
    for (const Vec3& point : line.points) {
        if (const auto pixel = view.pixel_of(point)) {
            pixels.push_back(*pixel);
        }
    }
    if (pixels.empty()) {
        return std::nullopt;
    }
    const Vec2 run = pixels.back() - pixels.front();
    const bool upright = !line.closed && std::abs(run.y()) > 3 * std::abs(run.x());
    const QPointF anchor =
        to_point(std::ranges::max(pixels, {}, [&](const Vec2& p) { return upright ? -p.y() : p.x(); }));
    return QRectF(0, 0, view.size.width, view.size.height).contains(anchor) ? std::optional(anchor) : std::nullopt;
}

/// In a column to the right of `clear_of`, each as near to the height of its anchor as the others leave room for.
std::map<std::string, QRectF> paint_callouts(QPainter& painter, const View& view, std::vector<Callout> callouts,
                                             double clear_of) {
    const double pitch = painter.fontMetrics().height() + 11;
    const double x = std::min(clear_of + 36, view.size.width - 150.0);
    std::ranges::sort(callouts, {}, [](const Callout& callout) { return callout.anchor.y(); });
    std::map<std::string, QRectF> plates;
    double y = 0;
    for (const Callout& callout : callouts) {
        y = std::max(y + pitch, callout.anchor.y());
        QColor ink = callout.lit ? active_colour() : theme().muted;
        ink.setAlphaF(callout.lit ? 1 : 0.55F);
        painter.setPen(QPen(ink, 1));
        painter.drawPolyline(QPolygonF({callout.anchor, QPointF(x - 18, callout.anchor.y()), QPointF(x, y)}));
        plates[callout.key] = paint_label(painter, view, {x, y}, callout.name, callout.value, callout.lit);
    }
    return plates;
}

Vec4 rgba(const QColor& colour) {
    return {colour.redF(), colour.greenF(), colour.blueF(), colour.alphaF()};
}

}  // namespace

Tapes::Tapes(const Studio& studio) : editor_(studio.editor), viewport_(studio.viewport) {
    playing_.setSingleShot(true);
    playing_.setInterval(400);
    connect(&playing_, &QTimer::timeout, this, [this] { viewport_.repaint_marks(); });
    editor_.time_changed.listen(this, [this] { playing_.start(); });
    editor_.document_replaced.listen(this, [this] { playing_.stop(); });
}

void Tapes::show(Showing showing) {
    showing_ = showing;
    viewport_.redraw();
}

void Tapes::change(std::string& light, const std::string& name) {
    if (std::exchange(light, name) != name) {
        viewport_.repaint_marks();
    }
}

std::vector<ShownTape> Tapes::shown() {
    std::vector<ShownTape> tapes;
    const Object* body = editor_.body();
    if (body == nullptr || !body->visible) {
        return tapes;
    }
    const auto& set = body->as<BodyPart>()->spec.measurements;
    const Vec4 unset_colour =
        editor_.preferences.light.on() ? Vec4(0.16F, 0.2F, 0.28F, 1) : Vec4(0.96F, 0.96F, 0.94F, 1);
    for (const auto& [name, reading] : solved_body(*body).readings) {
        const MeasurementInfo* info = find_measurement(name);
        if (info == nullptr || reading.path.empty()) {
            continue;
        }
        const bool is_set = set.contains(name);

        const bool listed =
            showing_ != Showing::none && (is_set || is_main(*info) || (showing_ == Showing::all && info->name == name));
        if (listed || name == lit()) {
            Polyline line = tape_line(editor_.frame(), body->id, reading);
            line.colour = is_set ? rgba(active_colour()) : unset_colour;
            line.width = 2;
            // One that is there only while it is lit is a mark over the picture. Stature runs through the body.
            line.on_top = !listed || name == "stature";
            tapes.push_back({body->id, name, reading.value, std::move(line)});
        }
    }
    return tapes;
}

std::optional<TapeGrip> Tapes::grip_at(const Pointer& pointer) {
    std::vector<ShownTape> tapes = shown();
    for (const ShownTape& tape : tapes) {
        if (plates_.contains(tape.name) && plates_.at(tape.name).contains(to_point(pointer.pixel))) {
            return grip_tape(tape, pointer);
        }
    }
    std::erase_if(tapes, [](const ShownTape& tape) { return tape.line.on_top; });
    return pick_tape(tapes, editor_.frame(), pointer);
}

void Tapes::add_lines(std::vector<Polyline>& lines) {
    for (ShownTape& tape : shown()) {
        if (!tape.line.on_top) {
            lines.push_back(std::move(tape.line));
        }
    }
}

void Tapes::paint(QPainter& painter, const View& view) {
    const Frame& frame = editor_.frame();

    const bool all_named = showing_ == Showing::main && !playing_.isActive() && !viewport_.split();
    std::vector<Callout> callouts;
    const auto add = [&](const std::string& key, const Polyline& line, const QString& name, double value,
                         Quantity quantity, bool is_lit) {
        if (is_lit) {
            paint_line(painter, view, line, active_colour(), 3);
        }
        if (const auto anchor = anchor_of(line, view); anchor && (is_lit || all_named)) {
            callouts.push_back({key, *anchor, name, editor_.preferences.format(value, quantity), is_lit});
        }
    };
    for (const ShownTape& tape : shown()) {
        add(tape.name, tape.line, measurement_label(tape.name), tape.value, measurement_info(tape.name).quantity,
            tape.name == lit());
    }
    for (const Polyline& line : frame.lines) {
        const Object* object = editor_.scene().find(line.object);
        if (const TapeReading* reading = object == nullptr ? nullptr : object->solution<TapePart>()) {
            add({}, line, painter.fontMetrics().elidedText(to_qt(object->name), Qt::ElideRight, 140), reading->value,
                Quantity::length, line.object == editor_.selection().object);
        }
    }

    double right = 0;
    if (const PosedSkeleton* posed =
            callouts.empty() || editor_.body() == nullptr ? nullptr : skeleton_in(frame, editor_.body()->id)) {
        for (const Affine& joint : posed->world_from_joint) {
            right = std::max<double>(right, view.pixel_of(joint.translation()).value_or(Vec2::Zero()).x());
        }
    }
    for (const Callout& callout : callouts) {
        right = std::max(right, callout.anchor.x());
    }
    plates_ = paint_callouts(painter, view, std::move(callouts), right);
    if (!all_named) {
        plates_.clear();
    }
}

}  // namespace toile::studio
