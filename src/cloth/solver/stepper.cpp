#include "solver/stepper.h"

#include "solver/separation.h"
#include "solver/ties.h"
#include "solver/touches.h"

namespace toile::draping {
namespace {

constexpr double shortest_step = 1.0 / 144;
constexpr double longest_step = 1.0 / 48;
/// How far cloth should go in a step, how far it may, and how far a collider or an attachment may.
constexpr double usual_travel = 0.012;
constexpr double longest_travel = 0.04;
constexpr double longest_drive = 0.025;

/// Speeds of the fastest vertex: below `brisk` cloth is settling, and below `calm` it is all but at rest.
constexpr float brisk = 0.2F;
constexpr float calm = 0.05F;

constexpr int most_iterations = 12;
constexpr int most_linear_iterations = 2000;

float top_speed_of(const Quads& velocities) {
    return std::ranges::max(velocities, {}, [](const Quad& velocity) { return velocity.squaredNorm(); }).norm();
}

}  // namespace

Stepper::Stepper(const Layout& layout, const ClothWorld& world, const ClothState& start)
    : surfaces(layout, world, start),
      velocities(layout.size(), Quad::Zero()),
      layout_(layout),
      forces_(layout),
      equations_(layout),
      system_(layout),
      seam_hinges_(seam_hinges(surfaces)),
      creases_(crease_hinges(layout)),
      taken_at_(layout.size()),
      moves_(velocities),
      last_moves_(velocities),
      falling_(layout.size(), 1) {
    for (std::size_t v = 0; v < start.velocities.size(); ++v) {
        velocities[layout.inner[v]] = quad_of(start.velocities[v]);
    }
    top_speed_ = top_speed_of(velocities);
}

double Stepper::fitting_step() const {
    const bool hurried = disturbed || (!tangles_.tugs.empty() && patience_ > 0) || !grips.empty();
    const double speed = std::max<double>(top_speed_, hurried ? 1.5 : 1e-3);
    const double for_cloth = std::clamp(usual_travel / speed, shortest_step, longest_step);
    return std::min({for_cloth, longest_travel / speed, 0.7 * longest_drive / std::max(fastest_driver_, 1e-3)});
}

/// The solve may leave an error in the velocities that is a small share of their spread, as a kinetic energy.
double Stepper::tolerance(const Stride& stride) const {
    double mass = 0;
    double energy = 0;
    Spot momentum = Spot::Zero();
    for (Index v = 0; v < layout_.size(); ++v) {
        mass += layout_.masses[v];
        energy += layout_.masses[v] * stride.velocities[v].squaredNorm();
        momentum += (layout_.masses[v] * stride.velocities[v]).cast<double>();
    }
    energy = std::max(energy - momentum.squaredNorm() / mass, 0.0);
    const double error = 1e-6 + 0.012 * std::min(std::sqrt(energy / mass), 0.5);
    return mass * error * error;
}

void Stepper::take_equations(const Stride& stride, bool first) {
    // The equations overrate the cloth's stiffness, for safety. Taken at the start of the step, the excess damps the
    // cloth; taken where it is heading, the excess adds to its inertia, and fast cloth would not settle. Slow cloth
    // needs most of that inertia, or it would creep for minutes (Nesterov's acceleration).
    const float lead = 0.96F * smoothstep(3 * brisk, brisk, top_speed_) * stride.length;
    for_each_run(layout_.size(), Layout::band, [&](Index from, Index end) {
        for (Index v = from; v < end; ++v) {
            taken_at_[v] = first ? surfaces.from[v] + (lead * velocities[v]).cast<double>() : surfaces.to[v];
            moves_[v] = between(taken_at_[v], surfaces.to[v]);
        }
    });
    forces_.assemble(stride, taken_at_, surfaces.world.weather, equations_, first ? Tangent::safe : Tangent::hasty);
    system_.set_equations(equations_, moves_);
}

void Stepper::settle_contacts(const Stride& stride) {
    links_.clear();
    add_stitches(layout_, stride, surfaces.to, links_);
    add_seam_hinges(seam_hinges_, surfaces, links_);
    add_creases(creases_, surfaces.to, links_);
    add_elastics(layout_, stride, surfaces.to, links_);
    add_holds(layout_, surfaces.world.holds, surfaces.to, links_);
    add_grips(layout_, grips, stride, surfaces.to, links_);
    const std::size_t ties = links_.size();

    const double enough = tolerance(stride);
    const int trials = contacts_.empty() ? 0 : top_speed_ > brisk ? 1 : 2;
    for (int pass = 0; pass < 8; ++pass) {
        links_.resize(ties);
        contacts_.add_links(pass >= trials, links_);
        system_.set_links(links_);
        // A trial need only show which contacts push.
        const double slack = std::pow(10, std::max(trials - pass, 0));
        tally.linear_iterations += system_.solve(moves_, pass == 0, slack * enough, most_linear_iterations);
        // A contact that is wrongly taken to push holds on instead, and keeps cloth from resting.
        const double amiss = contacts_.feel(moves_);
        if (pass >= trials && (top_speed_ > calm || amiss < 30 * enough)) {
            break;
        }
    }
}

Surprise Stepper::iterate(const Stride& stride, bool first) {
    ++tally.newton_iterations;
    surfaces.cloth.refit(surfaces.from, surfaces.to);
    // In a long step, gravity alone can bring a vertex back from beyond its gap.
    std::vector<Touch> near = touches(surfaces, std::min(3 * stride.length * stride.length, 0.002F));
    may_be_tangled_ = release_pinched(surfaces, near) || may_be_tangled_;
    contacts_.take(surfaces, near, tangles_.tugs, stride.length);
    take_equations(stride, first);

    if (first) {
        moves_ = last_moves_;
    }
    settle_contacts(stride);
    if (first) {
        last_moves_ = moves_;
    }
    for_each_run(layout_.size(), Layout::band, [&](Index from, Index end) {
        for (Index v = from; v < end; ++v) {
            surfaces.to[v] += moves_[v].cast<double>();
            moves_[v] = between(taken_at_[v], surfaces.to[v]);
        }
    });
    return forces_.surprise(surfaces.to, moves_);
}

std::optional<Setback> Stepper::solve(const Stride& stride, bool insist, const Progress& progress) {
    std::vector<Touch> found;
    for (int iteration = 0, for_impacts = 0;; ++iteration) {
        progress.check();
        const Surprise surprise = iterate(stride, iteration == 0);
        const bool last = iteration + 1 >= most_iterations;
        if (surprise.size > 1e6F || (last && surprise.size > (insist ? 30 : 3))) {
            return Setback{"its forces found no balance", surprise.vertex};
        }
        if (surprise.size > 1 && !last) {
            continue;
        }
        surfaces.cloth.refit(surfaces.from, surfaces.to);
        found = impacts(surfaces);
        // Pushing a deep impact out by itself would stretch the cloth about it.
        const auto deep = [&](const Touch& touch) {
            return -touch.distance > std::min(0.15F * layout_.rooms[std::ranges::min(touch.vertices)], touch.gap);
        };
        if (last || ++for_impacts > 3 || std::ranges::none_of(found, deep)) {
            break;
        }
    }
    found = push_apart(surfaces, std::move(found));
    if (!found.empty()) {
        if (!insist && !may_be_tangled_ && found.size() > 20) {
            return Setback{"it could not be kept from passing through", std::ranges::min(found[0].vertices)};
        }
        found = move_as_one(surfaces, std::move(found));
        may_be_tangled_ = may_be_tangled_ || !found.empty();
    }
    return {};
}

std::optional<Setback> Stepper::step(double time, double length, bool insist, const Progress& progress) {
    const Stride stride{surfaces.from, velocities, time, static_cast<float>(length)};
    const Quad fall = stride.length * quad_of(surfaces.world.weather.gravity);
    for (Index v = 0; v < layout_.size(); ++v) {
        const Quad heading = velocities[v] + falling_[v] * fall;
        surfaces.to[v] = surfaces.from[v] + (layout_.mobilities[v] > 0 ? length : 0) * heading.cast<double>();
    }
    const double drive = surfaces.aim_at(time + length);
    if (drive > longest_drive && !insist) {
        return Setback{"what it touches moves too fast"};
    }
    if (may_be_tangled_) {
        tangles_ = find_tangles(surfaces, afresh_);
        may_be_tangled_ = tangles_.any;
        // A knot that no tug undoes must not keep the steps short for ever.
        const bool looser = tangles_.tugs.size() < fewest_tugs_;
        patience_ = looser ? 48 : patience_ - 1;
        fewest_tugs_ = tangles_.tugs.empty() ? SIZE_MAX : std::min(fewest_tugs_, tangles_.tugs.size());
    }
    forces_.begin(surfaces.from);
    if (const auto setback = solve(stride, insist, progress)) {
        contacts_ = {};
        std::ranges::fill(last_moves_, Quad::Zero());
        return setback;
    }
    for (Index v = 0; v < layout_.size(); ++v) {
        const Quad velocity = between(surfaces.from[v], surfaces.to[v]) / stride.length;
        falling_[v] = (velocity - velocities[v]).dot(fall) > 0.5F * fall.squaredNorm() ? 1 : 0;
        velocities[v] = velocity;
    }
    top_speed_ = top_speed_of(velocities);
    surfaces.arrive();
    fastest_driver_ = drive / length;
    afresh_ = disturbed = false;
    ++tally.steps;
    tally.contacts = contacts_.pushing();
    tally.tangles = tangles_.piercings;
    return {};
}

void Stepper::go_back(Spots spots, Quads earlier_velocities) {
    surfaces.from = surfaces.to = std::move(spots);
    velocities = std::move(earlier_velocities);
    top_speed_ = top_speed_of(velocities);
    contacts_ = {};
    std::ranges::fill(last_moves_, Quad::Zero());
    afresh_ = may_be_tangled_ = true;
}

}  // namespace toile::draping
