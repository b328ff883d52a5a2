#include "grasp/hand.h"

// Nothing here asks what is inside the object. The hand starts clear of it, and no point ever moves further than it is
// from the surface, so any heap of triangles can be held.

namespace toile {
namespace motion {
namespace {

// In the hand's units, of about 10 cm. The palm stops short, since its skin stirs as the fingers bend.
constexpr float finger_gap = 0.007F;
constexpr float palm_gap = 0.014F;

/// The distances of moving points from the object. One that has moved little since it was last measured is not again.
class Sounder {
public:
    explicit Sounder(const Encounter& meeting, std::size_t count)
        : meeting_(meeting), unit_(meeting.object_from_hand.linear().col(0).norm()), known_(count) {}

    /// Exact if it is less than `within`, and else no more than the true one.
    float distance(std::size_t point, const Vec3& at, float within) {
        Known& known = known_[point];
        if (const float least = known.distance - (at - known.at).norm(); least >= within) {
            return least;
        }
        const float reach = within + 0.25F;
        const auto nearest = meeting_.object.nearest(meeting_.object_from_hand * at, reach * unit_);
        known = {at, nearest ? nearest->distance / unit_ : reach};
        return known.distance;
    }

private:
    struct Known {
        Vec3 at = Vec3::Zero();
        float distance = -1;
    };

    const Encounter& meeting_;
    float unit_;
    std::vector<Known> known_;
};

Vec3 open_bends(int digit, const HandGrip& grip) {
    return digit == 0 ? Vec3(0, radians(-6), 0) : habit_of(grip.kind).open;
}

}  // namespace

const GripHabit& habit_of(GripKind kind) {
    static const std::array<GripHabit, 3> habits{{
        {radians(12), {-0.05F, 0.88F, 0.2F}, Vec3(4, 12, 6) * radians(1), {1, 0.9F, 0.55F}},
        {radians(35), {0, 0.82F, 0.2F}, Vec3(4, 12, 6) * radians(1), {1, 0.45F, 0.3F}},
        {radians(35), {0.15F, 1.1F, 0.72F}, Vec3(12, 16, 8) * radians(1), {1, 0.75F, 0.4F}},
    }};
    return habits.at(static_cast<std::size_t>(kind));
}

DigitTurns Encounter::opened(int digit) const {
    return hand.bent(digit, grip, open_bends(digit, grip));
}

std::vector<Vec3> Encounter::open_skin() const {
    std::vector<Vec3> points = hand.palm_skin;
    for (int d = 0; d < finger_count; ++d) {
        if (hand.digits[d].exists()) {
            std::ranges::copy(hand.digits[d].skin(opened(d)), std::back_inserter(points));
        }
    }
    return points;
}

std::optional<float> Encounter::room_ahead(float most) const {
    const Vec3 way = habit_of(grip.kind).way_in();
    std::vector<Vec3> points = open_skin();
    // The points that are likely to touch first cut short the way of the others.
    std::ranges::sort(points, {}, [&](const Vec3& point) { return (point - Vec3(0, 1, 0.6F)).squaredNorm(); });
    Sounder sounder(*this, 1);
    float room = most;
    for (const Vec3& point : points) {
        for (float gone = 0; gone < room;) {
            const float clear = sounder.distance(0, point + way * gone, room - gone + palm_gap) - palm_gap;
            if (clear < 0.002F && gone == 0) {
                return std::nullopt;
            }
            room = clear < 0.002F ? gone : room;
            gone += std::max(clear, 0.4F * palm_gap);
        }
    }
    return room;
}

DigitHold Encounter::closed(int digit) const {
    const Digit& build = hand.digits[digit];
    const Vec3 most = (digit == 0 ? Vec3(50, 45, 60) : Vec3(88, 100, 70)) * radians(1);
    const Vec3 thumb_rates = grip.kind == GripKind::wrap ? Vec3(1, 0.8F, 0.9F) : Vec3(1, 0.4F, 0.5F);
    const Vec3 rates = digit == 0 ? thumb_rates : habit_of(grip.kind).rates;
    const Vec3 open = open_bends(digit, grip);
    Vec3 bends = open;
    DigitHold hold{opened(digit)};
    std::vector<Vec3> points = build.skin(hold.turns);
    Sounder sounder(*this, points.size());
    // The joints up to `hold.bone` have stopped.
    while (hold.bone < 3) {
        constexpr float trial = 0.02F;
        Vec3 going;
        for (int k = 0; k < 3; ++k) {
            going[k] = k >= hold.bone && bends[k] < most[k] ? rates[k] : 0;
        }
        if (going.isZero()) {
            break;
        }
        const std::vector<Vec3> next = build.skin(hand.bent(digit, grip, bends + going * trial));
        float step = 0.15F;
        std::optional<std::size_t> met;
        for (std::size_t p = 0; p < points.size(); ++p) {
            const int bone = std::max(build.flesh[p].bone, 1);
            const float speed = (next[p] - points[p]).norm() / trial;
            // Skin beside a joint that still bends is carried along, and gives.
            if (bone > hold.bone) {
                const float clear = sounder.distance(p, points[p], finger_gap + speed * step);
                met = clear < finger_gap && (!met || bone > build.flesh[*met].bone) ? p : met;
                step = std::min(step, std::max(clear - 0.2F * finger_gap, 0.5F * finger_gap) / std::max(speed, 1e-6F));
            }
        }
        if (met) {
            hold.bone = std::max(build.flesh[*met].bone, 1);
            const Vec3 at = object_from_hand * points[*met];
            hold.push = (object.nearest(at)->position - at).normalized();
        } else {
            bends = (bends + going * step).cwiseMin(most);
            hold.turns = hand.bent(digit, grip, bends);
            points = build.skin(hold.turns);
        }
    }
    if (hold.bone == 0) {
        hold.turns = hand.bent(digit, grip, (open + rates * radians(digit == 0 ? 25 : 58)).cwiseMin(most));
    }
    return hold;
}

}  // namespace motion

Closure close_hand(const Figure& figure, HandSide side, const HandGrip& grip, const Affine& wrist,
                   const Graspable& object) {
    using namespace motion;
    constexpr float drawn_back = 0.4F;
    constexpr float pressed_on = 0.2F;
    const HandBuild hand = measure_hand(figure, side, fine_spacing);
    const TriangleTree tree(object.positions, object.triangles);
    const GripHabit& habit = habit_of(grip.kind);
    Encounter meeting{hand, tree, grip, wrist * hand.wrist_from_hand};
    const auto move = [&](const Vec3& by) {
        meeting.object_from_hand = wrist * hand.wrist_from_hand * Eigen::Translation3f(by);
    };

    // A hand of another size has its seat where the first one had, and comes in again from a little way off.
    Vec3 nudge = grip.palm > 0 ? Vec3(habit.seat * (grip.palm / hand.palm - 1)) : Vec3::Zero();
    move(nudge - habit.way_in() * drawn_back);
    const float most = drawn_back + (grip.kind == GripKind::pinch ? 0 : pressed_on);
    if (const std::optional<float> room = meeting.room_ahead(most); room && *room < most) {
        nudge += habit.way_in() * (*room - drawn_back);
    }
    move(nudge);

    Closure closure{.nudge = hand.wrist_from_hand.linear() * nudge,
                    .way_in = (hand.wrist_from_hand.linear() * habit.way_in()).normalized()};
    for (int d = 0; d < finger_count; ++d) {
        const Digit& digit = hand.digits[d];
        if (!digit.exists()) {
            continue;
        }
        const DigitTurns open = meeting.opened(d);
        const DigitHold hold = meeting.closed(d);
        closure.touching += hold.bone > 0 ? 1 : 0;
        for (int k = 0; k < 3; ++k) {
            const std::string& name = figure.skeleton->joints[digit.joints[k]].name;
            closure.open[name] = hand.rotation(digit, k, open[k]);
            closure.closed[name] = hand.rotation(digit, k, hold.turns[k]);
        }
    }
    return closure;
}

}  // namespace toile
