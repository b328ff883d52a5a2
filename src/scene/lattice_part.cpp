#include "toile/scene/lattice_part.h"

#include "make_kind.h"
#include "soft/contents.h"
#include "soft/shot.h"
#include "toile/scene/animation.h"

namespace toile {
namespace {

constexpr std::size_t max_samples = 150'000;

/// Shares of the box. The first is what can be seen of a wobble, and the second what is worth showing at all.
constexpr float seen_stir = 2e-3F;
constexpr float shown_stir = 2e-4F;

std::set<ObjectId> influences_of(const Scene& scene, const LatticeContents& contents) {
    std::set<ObjectId> influences;
    for (const ObjectId id : contents.objects()) {
        influences.merge(influences_on(scene, id, Stage::followed));
    }
    return influences;
}

/// The first sample from which it stays that near to rest.
std::size_t last_stir(std::span<const physics::Squash> squashes, float within) {
    const auto stirs = [&](const physics::Squash& squash) { return squash.amount() > within; };
    return squashes.rend() - std::find_if(squashes.rbegin(), squashes.rend(), stirs);
}

std::optional<physics::Squash> squash_at(const Object& lattice, double time) {
    const SolvedLattice* solved = lattice.solution<LatticePart>();
    if (solved == nullptr || solved->squashes.empty()) {
        return std::nullopt;
    }
    const auto [before, after, share] = samples_around(time, solved->rate, solved->squashes.size());
    return physics::mixed(solved->squashes[before], solved->squashes[after], share);
}

/// Along `axis`, at a share of the box's way along the next axis and the one after.
Polyline line_through(const Box& box, int axis, const Vec2& across, const auto& place) {
    constexpr int steps = 12;
    Polyline line{.colour = Vec4(0.25F, 0.80F, 0.95F, 1), .width = 1.25F};
    for (int step = 0; step <= steps; ++step) {
        Vec3 shares;
        shares[axis] = static_cast<float>(step) / steps;
        shares[(axis + 1) % 3] = across.x();
        shares[(axis + 2) % 3] = across.y();
        line.points.push_back(place(box.min() + box.sizes().cwiseProduct(shares)));
    }
    return line;
}

}  // namespace

void SolvedLattice::validate() const {
    const auto is_sound = [](const physics::Squash& squash) {
        return squash.is_finite() && (squash.high - squash.low).minCoeff() >= 0;
    };
    if (!std::ranges::all_of(squashes, is_sound)) {
        throw Error("the simulation of a lattice is damaged");
    }
}

const Kind& LatticePart::kind() const {
    static const Kind lattice = make_kind<LatticePart>("lattice");
    return lattice;
}

Value LatticePart::scene_inputs(const Scene& scene) const {
    const LatticeContents contents(scene, object);
    const Object* own = holder_of(scene, *this);
    return Value::List{contents.stamp(), shot_inputs(scene, influences_of(scene, contents)),
                       std::to_string(motion_stamp(scene, object, Stage::followed)),
                       std::to_string(own == nullptr ? 0 : motion_stamp(scene, own->id))};
}

std::shared_ptr<const void> LatticePart::solve(const Scene& scene, const Progress& progress) const {
    const LatticeContents contents(scene, object);
    const Object* own = holder_of(scene, *this);
    if (own == nullptr || contents.at(0).points.empty()) {
        return std::make_shared<const SolvedLattice>();
    }
    const double omega = std::clamp(std::sqrt(static_cast<double>(stiffness) / mass), 2.0, 2000.0);
    const SimulatedShot shot = shot_of(scene, influences_of(scene, contents), omega / 2, damping, max_samples);
    // What trails may move for a while after the keys end.
    const double still_from = shot.motion_ends + 2;
    const physics::Contents still = contents.at(still_from);
    const auto contents_at = [&](std::size_t sample) {
        const double time = shot.time_of(sample);
        physics::Contents now = time < still_from ? contents.at(time) : still;
        const Object keyed = object_at(scene, own->id, time);
        now.exaggeration = keyed.as<LatticePart>()->exaggeration;
        now.stretch = keyed.as<LatticePart>()->stretch;
        return now;
    };
    const physics::SquashSettings settings{shot.rate, mass, mass * omega * omega, damping, contents.can_curve()};
    SolvedLattice solved{shot.rate, physics::squash_and_stretch(shot.count, contents_at, settings, progress)};
    std::vector<physics::Squash>& squashes = solved.squashes;
    solved.ends = shot.worth_seeing(last_stir(squashes, seen_stir));
    const auto moving = static_cast<std::size_t>(std::ceil(shot.motion_ends * shot.rate));
    squashes.resize(std::min(squashes.size(), std::max(last_stir(squashes, shown_stir), moving) + 1));
    squashes.back() = {.low = squashes.back().low, .high = squashes.back().high, .flat = squashes.back().flat};
    squashes.shrink_to_fit();
    // A motion that leaves all bounds has no squash to show, and must not forbid the edit.
    if (!std::ranges::all_of(squashes, &physics::Squash::is_finite)) {
        squashes.clear();
    }
    return std::make_shared<const SolvedLattice>(std::move(solved));
}

double LatticePart::duration(const Scene& scene) const {
    const Object* own = holder_of(scene, *this);
    const SolvedLattice* solved = own == nullptr || !own->visible ? nullptr : own->solution<LatticePart>();
    return solved == nullptr ? 0 : solved->ends;
}

Vec3 Warp::curved_by(const Vec3& point) const {
    return curving ? Vec3(world_from_frame.linear() * curving->offset_at(frame_from_world * point)) : Vec3::Zero();
}

std::optional<Warp> warp_at(const Scene& scene, const Object& lattice, std::optional<double> time) {
    const std::optional<physics::Squash> squash = time ? squash_at(lattice, *time) : std::nullopt;
    if (!squash || squash->amount() <= shown_stir) {
        return std::nullopt;
    }
    const Affine frame = lattice_frame(scene, lattice.part->moves(), time);
    return Warp{frame, frame.inverse(Eigen::Isometry), *squash,
                squash->is_curved() ? std::optional(squash->curving()) : std::nullopt};
}

std::set<ObjectId> lattice_members(const Scene& scene, const Object& lattice, std::optional<double> time) {
    std::set<ObjectId> members{lattice.part->moves()};
    const auto is_member = [&](ObjectId id) { return members.contains(id); };
    for (const Object* object : scene.in_order(time)) {
        if (object->part->moves() == 0 && (is_member(parent_at(*object, time).object) ||
                                           std::ranges::any_of(object->part->dependencies(), is_member))) {
            members.insert(object->id);
        }
    }
    return members;
}

float lattice_size(const Scene& scene, ObjectId object) {
    const std::vector<Vec3> points = LatticeContents(scene, object).at(std::nullopt).points;
    return points.empty() ? 0 : bounds(points).sizes().maxCoeff();
}

std::vector<Polyline> lattice_lines(const Scene& scene, const Object& lattice, std::optional<double> time) {
    const std::optional<physics::Squash> squash = squash_at(lattice, time.value_or(0));
    if (!squash) {
        return {};
    }
    const Affine frame = lattice_frame(scene, lattice.part->moves(), time);
    const std::optional<Warp> warp = lattice.visible ? warp_at(scene, lattice, time) : std::nullopt;
    const auto place = [&](const Vec3& point) { return warp ? warp->moved(frame * point) : Vec3(frame * point); };
    const Box box(squash->low, squash->high);
    const auto cells = [&](int axis) { return box.sizes()[axis % 3] > 0.02F * box.sizes().maxCoeff() ? 3 : 0; };
    std::vector<Polyline> lines;
    for (int axis = 0; axis < 3; ++axis) {
        for (int a = 0; a <= cells(axis + 1) && cells(axis) > 0; ++a) {
            for (int b = 0; b <= cells(axis + 2); ++b) {
                if (a % 3 == 0 || b % 3 == 0) {
                    lines.push_back(line_through(box, axis, Eigen::Vector2i(a, b).cast<float>() / 3, place));
                    lines.back().object = lattice.id;
                }
            }
        }
    }
    return lines;
}

}  // namespace toile
