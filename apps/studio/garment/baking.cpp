#include "garment/baking.h"

#include <QLocale>

#include "editor/strings.h"
#include "toile/scene/evaluate.h"
#include "viewport/marks.h"
#include "widgets/theme.h"

namespace toile::studio {
namespace {

QString title() {
    return Baking::tr("Baking the cloth");
}

void paint_trouble(QPainter& painter, const View& view, const Vec3& place, const QString& text) {
    if (const auto pixel = view.pixel_of(place)) {
        painter.setBrush(Qt::NoBrush);
        painter.setPen(QPen(axis_colour(0), 3));
        painter.drawEllipse(to_point(*pixel), 16, 16);
        paint_label(painter, view, to_point(*pixel) + QPointF(22, -22), text, {}, false);
    }
}

}  // namespace

Baking::Baking(const Studio& studio, Draping& draping) : studio_(studio), editor_(studio.editor), draping_(draping) {
    editor_.scene_changed.listen(this, [this] {
        if (!editor_.document().has_draft()) {
            editor_.attempt([this] { status_ = bake_status(editor_.scene()); });
            studio_.actions.refresh();
            changed.send();
        }
    });
    editor_.scene_wanted.listen(this, [this](SceneUse use) {
        if (use == SceneUse::edit && busy()) {
            editor_.tasks().stop(title());
        }
    });
    editor_.document_replaced.listen(this, [this] {
        editor_.tasks().stop(title());
        set_last({});
    });
    editor_.tasks().progressed.listen(this, [this, was_busy = std::make_shared<bool>()] {
        if (std::exchange(*was_busy, busy()) == busy()) {
            return;
        }
        if (!busy() && editor_.time()) {
            // The playhead has followed the bake, perhaps past what was kept of it.
            editor_.set_time(std::min(*editor_.time(), duration(editor_.scene())));
        }
        studio_.actions.refresh();
        changed.send();
    });
}

int Baking::last() const {
    const Scene& scene = editor_.scene();
    double seconds = 0;
    for (const auto& object : scene.objects()) {
        seconds = std::max(
            seconds, object->kind() == "cloth" || object->kind() == "garment" ? 0 : object->part->duration(scene));
    }
    const int usual = static_cast<int>((seconds > 0 ? seconds : 5) * scene.settings.frame_rate + 1e-6);
    return last_.value_or(std::max(usual, status_.frames - 1));
}

void Baking::set_last(std::optional<int> frame) {
    last_ = frame;
    changed.send();
}

QString Baking::account() const {
    if (busy()) {
        return tr("Baking. Cancel, or any edit, stops it and keeps the frames so far.");
    }
    if (status_.frames == 0) {
        return status_.stale ? tr("Some of the cloth is not baked. Bake again.")
                             : tr("Nothing is baked. A bake runs the cloth from where it is now while the bodies "
                                  "play their clips, and keeps each frame.");
    }
    QString text = tr("Frames 0 to %1 are baked (%2).")
                       .arg(status_.frames - 1)
                       .arg(QLocale().formattedDataSize(static_cast<qint64>(status_.bytes), 1));
    if (status_.stale) {
        text += '\n' + tr("They are out of date: the cloth, or what acts on it, has changed since.");
    }
    return status_.failure ? text + '\n' + capitalised(to_qt(status_.failure->message)) : text;
}

void Baking::bake(std::optional<int> from, bool live) {
    draping_.set_on(false);
    editor_.pause_wanted.send();
    editor_.told.send({});
    editor_.set_time(from.value_or(0) / editor_.scene().settings.frame_rate);
    const Value::Record parameters{{"last", last()},
                                   {"quality", live ? "live" : "final"},
                                   {from ? "from" : "anew", from ? Value(*from) : Value(true)}};
    const auto running = std::make_shared<int>();
    running_ = running;
    const auto then = [this, running](const Report& /*report*/) {
        if (status_.failure) {
            editor_.told.send(
                {Message::Level::error,
                 capitalised(to_qt(status_.failure->message)) + '\n' + tr("The frames before it are kept."),
                 tr("Show the place"), [this] { show_failure(); }});
        } else {
            editor_.tell(Message::Level::note, tr("Baked to frame %1. Space plays it").arg(status_.frames - 1));
        }
        const bool ended_early = status_.frames <= last();
        editor_.set_time(ended_early ? std::max(status_.frames - 1, 0) / editor_.scene().settings.frame_rate : 0);
    };
    editor_.start(title(), {"bake_cloth", parameters}, then, {}, tr("Bake the cloth"));
}

void Baking::show_failure() {
    if (const auto failure = status_.failure) {
        editor_.set_time(std::max(failure->frame - 1, 0) / editor_.scene().settings.frame_rate);
        const View view = studio_.viewport.view();
        const Box around(failure->place - Vec3::Constant(0.2F), failure->place + Vec3::Constant(0.2F));
        studio_.viewport.set_camera(0, framing(view.camera, around, view.size.aspect()));
    }
}

void Baking::paint(QPainter& painter, const View& view) {
    if (draping_.trouble()) {
        paint_trouble(painter, view, *draping_.trouble(), tr("Stopped here"));
    }
    if (busy() || draping_.on()) {
        return;
    }
    const double frame = editor_.time().value_or(0) * editor_.scene().settings.frame_rate;
    if (status_.failure && frame > status_.failure->frame - 1.5) {
        paint_trouble(painter, view, status_.failure->place, tr("Frame %1 failed here").arg(status_.failure->frame));
    }
    if (status_.stale) {
        paint_label(painter, view, {12, 24}, tr("The cloth's bake is out of date"), {}, true);
    } else if (fitting_time(editor_.scene(), editor_.time()) != editor_.time()) {
        const QString text = status_.frames == 0 ? tr("Bake the cloth to see it move with the body")
                                                 : tr("The cloth is baked only to frame %1").arg(status_.frames - 1);
        paint_label(painter, view, {12, 24}, text, {}, true);
    }
}

}  // namespace toile::studio
