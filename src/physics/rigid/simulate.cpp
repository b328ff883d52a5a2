#include <list>

#include "rigid/player.h"

namespace toile::physics {
namespace {

constexpr double tick_rate = 120;
constexpr double step_rate = 960;
constexpr double finest_step_rate = 128 * step_rate;

/// Even ticks from the first start to the last end, bent to fall on every start and end between.
std::vector<double> tick_times(std::span<const Actor> actors, double until) {
    std::vector<double> fixed;
    for (const Actor& actor : actors) {
        if (actor.release && actor.release->start < until) {
            fixed.insert(fixed.end(), {actor.release->start, std::min(actor.release->end, until)});
        }
    }
    std::ranges::sort(fixed);
    std::vector<double> times;
    for (const double next : fixed) {
        const double last = times.empty() ? next : times.back();
        for (auto tick = static_cast<long>(std::ceil(last * tick_rate + 0.25));
             static_cast<double>(tick) + 0.25 < next * tick_rate; ++tick) {
            times.push_back(static_cast<double>(tick) / tick_rate);
        }
        if (times.empty() || next - times.back() > 1e-4) {
            times.push_back(next);
        }
    }
    return times;
}

/// How many steps a second the tick needs; 0 if everything lies still.
double steps_needed(const std::list<Player>& players) {
    double rate = 0;
    double fastest = 0;
    for (const Player& player : players) {
        const auto is_threatened = [&](const Player& other) { return player.threatens(other); };
        if (player.is_free() ? !player.is_calm() : std::ranges::any_of(players, is_threatened)) {
            rate = step_rate;
            fastest = std::max(fastest, player.top_speed());
        }
    }
    for (const Player& player : players) {
        rate = std::max(rate, player.is_free() ? fastest / player.safe_travel() : 0);
    }
    return std::min(rate, finest_step_rate);
}

std::unique_ptr<Lump> make_floor(const Environment& environment) {
    Shape plane{.whole = std::make_unique<btStaticPlaneShape>(btVector3(0, 1, 0), environment.floor.value_or(0))};
    auto floor = std::make_unique<Lump>(std::move(plane), Flight::the_floor, 0);
    floor->feel = environment.floor_feel;
    return floor;
}

}  // namespace

std::vector<Flight> simulate(std::span<const Actor> actors, const Environment& environment, double until,
                             const Progress& progress) {
    const std::vector<double> times = tick_times(actors, until);
    std::vector<Flight> flights(actors.size());
    if (times.size() < 2) {
        return flights;
    }
    const auto floor = make_floor(environment);
    btRigidBody ground(0, nullptr, nullptr);
    std::list<Player> players;
    std::size_t lump_count = 1;
    for (const Actor& actor : actors) {
        progress.check();
        lump_count += players.emplace_back(actor, static_cast<int>(players.size()), times.front()).lumps().size();
    }
    Arena arena(lump_count);
    if (environment.floor) {
        arena.add(*floor);
    }
    for (const Player& player : players) {
        for (const auto& lump : player.lumps()) {
            arena.add(*lump);
        }
    }

    for (std::size_t tick = 1; tick < times.size(); ++tick) {
        progress.report(static_cast<double>(tick) / static_cast<double>(times.size()));
        const double length = times[tick] - times[tick - 1];
        for (Player& player : players) {
            player.begin_tick(times[tick - 1], times[tick], arena, ground);
        }
        const auto steps = static_cast<int>(std::ceil(steps_needed(players) * length - 1e-6));
        for (int n = 0; n < steps; ++n) {
            const double step = length / steps;
            for (Player& player : players) {
                player.before_step(n * step, step, to_bullet(environment.gravity));
            }
            arena.step(step);
            for (Player& player : players) {
                player.after_step(n * step, step);
            }
        }
        for (Player& player : players) {
            player.end_tick();
        }
    }
    std::ranges::transform(players, flights.begin(), [](Player& player) { return std::move(player.flight); });
    return flights;
}

}  // namespace toile::physics
