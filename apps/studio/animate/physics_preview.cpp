#include "animate/physics_preview.h"

#include "editor/wording.h"
#include "toile/scene/evaluate.h"
#include "toile/scene/solve.h"
#include "viewport/marks.h"

namespace toile::studio {

using namespace std::chrono_literals;

// Tasks do not finish during a drag, so the preview has a thread of its own.
PhysicsPreview::PhysicsPreview(const Studio& studio) : editor_(studio.editor), viewport_(studio.viewport) {
    polling_.setInterval(15ms);
    connect(&polling_, &QTimer::timeout, this, [this] { take_result(); });
    editor_.scene_changed.listen(this, [this] { follow(); });
    editor_.document_replaced.listen(this, [this] {
        progress_.cancel();
        started_.clear();
        show({});
        follow();
    });
}

void PhysicsPreview::set_active(bool active) {
    if (std::exchange(active_, active) != active) {
        follow();
    }
}

void PhysicsPreview::set_tolerance(double tolerance) {
    tolerance_ = tolerance;
    follow();
}

void PhysicsPreview::follow() {
    const Scene& scene = editor_.scene();
    wanted_.clear();
    editor_.attempt([&] {
        if (active_ && needs_physics_bake(scene)) {
            wanted_ = physics_stamp(scene) + std::to_string(tolerance_) + std::to_string(duration(scene));
        }
    });
    if (wanted_.empty()) {
        progress_.cancel();
        started_.clear();
        failure_.clear();
        show({});
    } else if (wanted_ != started_ && !is_running()) {
        started_ = wanted_;
        progress_ = {};
        running_ = std::async(std::launch::async, [scene, tolerance = tolerance_, progress = progress_] {
            return bake_physics(refreshed(
                                    scene, [](const Object& each) { return each.kind() == "body"; }, progress),
                                {tolerance}, progress);
        });
        since_start_.start();
        polling_.start();
        changed.send();
    }
}

void PhysicsPreview::take_result() {
    if (running_.wait_for(0s) != std::future_status::ready) {
        // A quick run may finish, so that the paths keep up with a drag.
        if (wanted_ != started_ && since_start_.hasExpired(300)) {
            progress_.cancel();
        }
        return;
    }
    polling_.stop();
    try {
        BakedPhysics baked = running_.get();
        progress_.check();
        failure_.clear();
        show(std::move(baked));
    } catch (const Cancelled&) {
        started_.clear();
    } catch (const std::exception& failure) {
        failure_ = capitalised(without_flags(failure.what()));
        show({});
    }
    follow();
}

void PhysicsPreview::show(std::optional<BakedPhysics> baked) {
    if (baked || baked_) {
        baked_ = std::move(baked);
        viewport_.redraw();
    }
    changed.send();
}

void PhysicsPreview::change(Frame& frame) {
    if (!baked_) {
        return;
    }
    // Until its start an object stands as the document has it, so that a drag does not wait for the simulation.
    Scene::Objects flying;
    for (const BakedFlight& flight : baked_->flights) {
        if (const Object* own = editor_.scene().find(flight.object); own && editor_.time() > flight.times.front()) {
            Object object = *own;
            object.animation = baked_->scene.at(flight.object).animation;
            flying.push_back(std::make_shared<const Object>(std::move(object)));
        }
    }
    if (!flying.empty()) {
        editor_.attempt([&] {
            Scene scene = editor_.scene();
            scene.replace_all(flying);
            std::vector<Polyline> lines = std::move(frame.lines);
            frame = evaluate(scene, editor_.time());
            frame.lines = std::move(lines);
        });
    }
}

void PhysicsPreview::add_lines(std::vector<Polyline>& lines) {
    for (const BakedFlight& flight : baked_ ? std::span(baked_->flights) : std::span<BakedFlight>()) {
        lines.push_back({.points = flight.path, .colour = Vec4(0.25F, 0.80F, 0.95F, 1), .on_top = true});
    }
}

void PhysicsPreview::paint(QPainter& painter, const View& view) {
    for (const BakedFlight& flight : baked_ ? std::span(baked_->flights) : std::span<BakedFlight>()) {
        for (const Marker& contact : flight.contacts) {
            const auto sample = std::ranges::lower_bound(flight.times, contact.time) - flight.times.begin();
            if (const auto pixel = view.pixel_of(flight.path.at(sample))) {
                paint_dot(painter, to_point(*pixel), 3, Qt::white);
            }
        }
    }
}

}  // namespace toile::studio
