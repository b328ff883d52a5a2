#include "toile/cloth/basting.h"

#include "basting/stops.h"
#include "basting/threads.h"
#include "basting/weave.h"
#include "solver/separation.h"
#include "solver/tangles.h"
#include "solver/touches.h"

namespace toile {
namespace {

using namespace draping;

constexpr float step_length = 1.0F / 80;
constexpr int parts = 28;
constexpr float part_length = step_length / parts;
/// In a part of a step. It bounds the force of a hold.
constexpr float longest_lift = 0.0008F;
constexpr float top_speed = 1.5F;
/// How far cloth may stray in a step from where it was heading, and still find its contacts.
constexpr float leeway = 0.003F;

class Baster {
public:
    Baster(const Cloth& cloth, const ClothWorld& world, const Basting& basting)
        : basting_(basting),
          layout_(cloth, world.pins),
          surfaces_(layout_, world, {.positions = cloth.positions}),
          weave_(layout_, part_length, basting.stiffening),
          threads_(layout_, surfaces_.from, basting.rods),
          points_(layout_.size()),
          velocities_(layout_.size(), Quad::Zero()),
          headings_(velocities_) {}

    void step(double time) {
        for (Index v = 0; v < layout_.size(); ++v) {
            points_[v] = surfaces_.from[v].cast<float>();
            surfaces_.to[v] = surfaces_.from[v] + headings_[v].cast<double>();
        }
        threads_.look_ahead(points_);
        surfaces_.aim_at(time + step_length);
        if (may_be_tangled_) {
            tangles_ = find_tangles(surfaces_, time == 0);
            may_be_tangled_ = tangles_.any;
        }
        surfaces_.cloth.refit(surfaces_.from, surfaces_.to);
        const Stops stops(surfaces_, touches(surfaces_, leeway), tangles_.tugs, step_length, basting_.friction);
        for (int part = 1; part <= parts; ++part) {
            const float done = static_cast<float>(part) / parts;
            take_part(stops, done, time + done * step_length);
        }
        keep_from_crossing();
    }

    [[nodiscard]] std::vector<Vec3> positions() const {
        std::vector<Vec3> given(layout_.size());
        std::ranges::transform(layout_.inner, given.begin(), [&](Index v) { return position_at(surfaces_.from[v]); });
        return given;
    }

    [[nodiscard]] std::size_t tangles() const {
        return may_be_tangled_ ? std::max<std::size_t>(tangles_.piercings, 1) : 0;
    }

private:
    void take_part(const Stops& stops, float done, double time) {
        before_ = points_;
        const Quad fall = part_length * quad_of(surfaces_.world.weather.gravity);
        const float kept = std::exp(-basting_.drag * part_length);
        for (Index v = 0; v < layout_.size(); ++v) {
            points_[v] += layout_.mobilities[v] > 0 ? Quad(part_length * (kept * velocities_[v] + fall))
                                                    : Quad(between(surfaces_.from[v], surfaces_.to[v]) / parts);
        }
        for (const auto& [vertex, height] : surfaces_.world.holds) {
            float& y = points_[layout_.inner[vertex]].y();
            y += std::clamp(height - y, -longest_lift, longest_lift);
        }
        weave_.tighten(points_);
        threads_.draw(1 - smoothstep(0, 1, static_cast<float>(time / basting_.sewing)), points_);
        stops.enforce(before_, points_, done, 1.0F / parts);
        for (Index v = 0; v < layout_.size(); ++v) {
            const Quad velocity = (points_[v] - before_[v]) / part_length;
            const float squared = velocity.squaredNorm();
            velocities_[v] = squared > top_speed * top_speed ? velocity * (top_speed / std::sqrt(squared)) : velocity;
        }
    }

    void keep_from_crossing() {
        for (Index v = 0; v < layout_.size(); ++v) {
            surfaces_.to[v] = points_[v].cast<double>();
        }
        surfaces_.cloth.refit(surfaces_.from, surfaces_.to);
        // What pushing does not part is untangled in the steps that follow.
        may_be_tangled_ = !push_apart(surfaces_, impacts(surfaces_)).empty() || may_be_tangled_;
        for (Index v = 0; v < layout_.size(); ++v) {
            headings_[v] = between(surfaces_.from[v], surfaces_.to[v]);
        }
        surfaces_.arrive();
    }

    const Basting& basting_;
    Layout layout_;
    Surfaces surfaces_;
    Weave weave_;
    Threads threads_;
    Quads points_;
    Quads before_;
    Quads velocities_;
    Quads headings_;  ///< how far each vertex went in the last step
    Tangles tangles_;
    bool may_be_tangled_ = true;
};

}  // namespace

std::vector<Vec3> baste(const Cloth& cloth, const ClothWorld& world, const Basting& basting, const Progress& progress) {
    Baster baster(cloth, world, basting);
    const auto steps = static_cast<int>(std::ceil(basting.seconds / step_length - 1e-3));
    for (int step = 0; step < steps; ++step) {
        progress.report(static_cast<double>(step) / steps);
        baster.step(step * double{step_length});
        if (basting.watch && basting.watch((step + 1) * double{step_length}, baster.positions(), baster.tangles())) {
            break;
        }
    }
    return baster.positions();
}

}  // namespace toile
