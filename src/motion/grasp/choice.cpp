#include <fmt/format.h>

#include "grasp/purchases.h"
#include "toile/core/error.h"

namespace toile {
namespace {

using namespace motion;

constexpr float hopeless = 1e6F;

float squared(float value) {
    return value * value;
}

/// One way to lay the hand on the object. The less it costs, the better.
struct Attempt {
    Purchase purchase;
    HandGrip grip;
    float shift = 0;  ///< of the object towards the fingers, in the hand's units
    float aside = 0;  ///< the same, towards the little finger
    float cost = 0;
    float sunk = 0;  ///< into what the object lies on, in the hand's units
    Affine model_from_hand = Affine::Identity();
};

class Chooser {
public:
    Chooser(const Figure& figure, const Pose& pose, const TriangleTree& tree, const GripWish& wish,
            const HandBuild& hand)
        : tree_(tree), wish_(wish), palm_(hand.palm), handedness_(hand.handedness) {
        const std::vector<Affine> frames = joint_frames(*figure.skeleton, pose);
        const auto place = [&](int joint) -> Vec3 { return frames[joint].translation(); };
        const auto [shoulder, elbow, wrist] = arm_joints(figure, wish.side);
        const HandSide other = wish.side == HandSide::left ? HandSide::right : HandSide::left;
        shoulder_ = place(shoulder);
        outward_ = (shoulder_ - place(arm_joints(figure, other)[0])).normalized();
        arm_length_ = (place(elbow) - shoulder_).norm() + (place(wrist) - place(elbow)).norm();
    }

    /// The hand with the object at its seat, and what that costs before any finger is tried.
    [[nodiscard]] Attempt posed(const Purchase& purchase, GripKind kind) const {
        const GripHabit& habit = habit_of(kind);
        const Vec3 along = purchase.across * std::cos(habit.tilt) + purchase.way_in * std::sin(habit.tilt);
        const Vec3 normal = purchase.way_in * std::cos(habit.tilt) - purchase.across * std::sin(habit.tilt);
        Attempt attempt{purchase, {.kind = kind, .palm = palm_}};
        Affine& frame = attempt.model_from_hand;
        frame.linear() << handedness_ * along.cross(normal), along, normal;
        frame.linear() *= palm_;
        const float taken_in = kind == GripKind::pinch ? std::min(purchase.depth / 2, 0.2F * palm_) : 0;
        frame.translation() = purchase.front + purchase.way_in * taken_in - frame.linear() * habit.seat;

        attempt.cost = strain(frame) + 5 * purchase.skew + squared(purchase.width / palm_);
        // People close their whole hand on what it can go round, and use their fingertips only where they must.
        const bool fits = std::max(purchase.width, purchase.depth) < 0.9F * palm_;
        const bool is_small = std::max({purchase.width, purchase.depth, purchase.length}) < 0.45F * palm_;
        attempt.cost += kind == GripKind::wrap && fits ? -1.8F : 0.0F;
        attempt.cost += (kind == GripKind::pinch) == is_small ? 0.0F : is_small ? 8.0F : 2.0F;
        if (wish_.from) {
            attempt.cost += 20 * (1 + purchase.way_in.dot(wish_.from->normalized()));
        }
        if (wish_.support) {
            // The side of the hand, the heel of it and the tips of the fingers need room over a table.
            for (const Vec3& point :
                 {Vec3(-0.45F, 0.8F, 0), Vec3(0.6F, 0.6F, 0), Vec3(0, -1, 0.3F), Vec3(0, 1.8F, 0)}) {
                attempt.cost += 8 * std::max(*wish_.support - (frame * point).y(), 0.0F) / palm_;
            }
        }
        return attempt;
    }

    /// Brings the hand in and closes it.
    [[nodiscard]] Attempt tried(Attempt attempt, const HandBuild& hand) const {
        constexpr float run_up = 1.3F;
        const bool pinches = attempt.grip.kind == GripKind::pinch;
        const Vec3 way = habit_of(attempt.grip.kind).way_in();
        const Vec3 start = Vec3(attempt.aside, 0, 0) - Vec3(0, way.z(), -way.y()) * attempt.shift - way * run_up;
        Encounter meeting{hand, tree_, attempt.grip, attempt.model_from_hand * Eigen::Translation3f(start)};
        const std::optional<float> room = meeting.room_ahead(run_up + (pinches ? 0 : 0.5F));
        if (!room) {
            attempt.cost = hopeless;
            return attempt;
        }
        meeting.object_from_hand.translate(way * *room);
        attempt.model_from_hand = meeting.object_from_hand;
        attempt.cost += looseness(meeting, attempt.sunk) + 4 * std::max(run_up - *room, 0.0F);
        return attempt;
    }

private:
    /// How far the wrist would be bent and twisted from its ease, with the elbow hanging.
    [[nodiscard]] float strain(const Affine& frame) const {
        const Vec3 reach = frame.translation() - shoulder_;
        const Vec3 line = reach.normalized();
        const float bent = std::acos(std::min(reach.norm() / arm_length_, 0.95F));
        const Vec3 behind = outward_.cross(Vec3::UnitY()) * handedness_;
        const Vec3 elbow = across(0.5F * outward_ + 0.3F * behind - Vec3::UnitY(), line).normalized();
        const Mat3 hand_from_model = frame.linear().transpose() / palm_;
        const Vec3 forearm = hand_from_model * (line * std::cos(bent) - elbow * std::sin(bent));
        // A hand grips best when it is bent back a little, with its palm halfway between inwards and down.
        const float back = std::atan2(forearm.z(), forearm.y()) - radians(15);
        const float sideways = std::asin(std::clamp(forearm.x(), -1.0F, 1.0F)) - radians(5);
        const Vec3 ease = hand_from_model * (0.6F * (0.6F * behind - Vec3::UnitY()) - outward_);
        const float twist = angle_between(across(Vec3::UnitZ(), forearm), across(ease, forearm));
        return squared(back / radians(35)) + squared(sideways / radians(20)) + squared(twist / radians(55)) +
               2 * (reach.norm() / arm_length_);
    }

    /// What the closed hand costs: for digits that miss, that do not press against each other, or that go where they
    /// cannot.
    [[nodiscard]] float looseness(const Encounter& meeting, float& sunk) const {
        constexpr std::array by_bone{3.0F, 2.0F, 0.6F, 0.0F};
        const HandBuild& hand = meeting.hand;
        const DigitHold thumb = meeting.closed(0);
        if (thumb.bone == 0) {
            return hopeless;
        }
        const Digit& first = hand.digits[0];
        const Vec3 thumb_end = first.moves(thumb.turns)[3] * ((first.places[2] + first.places[3]) / 2);
        const Vec3 out_of_palm = meeting.object_from_hand.linear().col(2).normalized();
        float cost = 2 * by_bone[thumb.bone] + std::cos(meeting.grip.thumb);
        float lowest = std::min(lowest_of(meeting, meeting.open_skin()), lowest_of(meeting, first.skin(thumb.turns)));
        float opposed = 1;
        for (int d = 1; d < finger_count; ++d) {
            if (hand.digits[d].exists()) {
                const DigitHold hold = meeting.closed(d);
                const std::vector<Vec3> skin = hand.digits[d].skin(hold.turns);
                const auto from_thumb = [&](const Vec3& point) { return (point - thumb_end).norm(); };
                cost += by_bone[hold.bone] * (d < 3 ? 1.5F : 0.8F) +
                        60 * std::max(0.1F - from_thumb(std::ranges::min(skin, {}, from_thumb)), 0.0F);
                lowest = std::min(lowest, lowest_of(meeting, skin));
                if (hold.bone > 0) {
                    // Fingers that go right round press against the palm.
                    const float enclosing = meeting.grip.kind == GripKind::wrap ? hold.push.dot(out_of_palm) : 1;
                    opposed = std::min({opposed, hold.push.dot(thumb.push), enclosing});
                }
            }
        }
        sunk = std::max(wish_.support.value_or(lowest) - lowest, 0.0F) / palm_;
        return opposed > -0.25F ? hopeless : cost + 6 * (1 + opposed) + 100 * sunk;
    }

    [[nodiscard]] static float lowest_of(const Encounter& meeting, std::span<const Vec3> points) {
        float lowest = TriangleTree::anywhere;
        for (const Vec3& point : points) {
            lowest = std::min(lowest, (meeting.object_from_hand * point).y());
        }
        return lowest;
    }

    const TriangleTree& tree_;
    const GripWish& wish_;
    float palm_;
    float handedness_;
    Vec3 shoulder_;
    Vec3 outward_;
    float arm_length_ = 0;
};

/// The few cheapest that are not much like one another.
std::vector<Attempt> shortlist(std::vector<Attempt> attempts) {
    constexpr std::size_t count = 3;
    std::ranges::stable_sort(attempts, {}, &Attempt::cost);
    std::vector<Attempt> few;
    for (const Attempt& attempt : attempts) {
        const auto is_like = [&](const Attempt& other) {
            return other.purchase.across.dot(attempt.purchase.across) +
                       other.purchase.way_in.dot(attempt.purchase.way_in) >
                   1.7F;
        };
        if (few.size() < count && std::ranges::none_of(few, is_like)) {
            few.push_back(attempt);
        }
    }
    return few;
}

}  // namespace

ChosenGrip choose_grip(const Figure& figure, const Pose& pose, const Graspable& object, const GripWish& wish,
                       const Progress& progress) {
    const HandBuild rough = measure_hand(figure, wish.side, 4 * fine_spacing);
    const TriangleTree tree(object.positions, object.triangles);
    const Chooser chooser(figure, pose, tree, wish, rough);
    const std::vector<Purchase> purchases =
        purchases_on(object, tree, wish.at.value_or(bounds(object.positions).center()), rough.palm);

    std::vector<Attempt> plans;
    for (const GripKind kind : {GripKind::wrap, GripKind::clamp, GripKind::pinch}) {
        std::vector<Attempt> attempts;
        for (std::size_t p = 0; p < purchases.size() && wish.kind.value_or(kind) == kind; ++p) {
            attempts.push_back(chooser.posed(purchases[p], kind));
        }
        for (Attempt attempt : shortlist(std::move(attempts))) {
            attempt.grip.spread = smoothstep(0.4F, 1.2F, attempt.purchase.width / rough.palm);
            for (const float thumb : {35.0F, 62.0F, 78.0F}) {
                for (const float shift : {-0.12F, 0.0F, 0.12F}) {
                    attempt.grip.thumb = radians(thumb);
                    attempt.shift = shift;
                    plans.push_back(attempt);
                }
            }
        }
    }
    std::vector<std::pair<float, std::size_t>> ranking;
    const auto rank = [&] {
        for (std::size_t p = ranking.size(); p < plans.size(); ++p) {
            progress.check();
            ranking.emplace_back(chooser.tried(plans[p], rough).cost, p);
        }
        std::ranges::sort(ranking);
    };
    rank();
    // On something short, the outer fingers may find room if they keep together or the hand moves over.
    for (std::size_t r = 0; r < std::min<std::size_t>(4, ranking.size()); ++r) {
        for (const float aside : {-0.08F, 0.0F, 0.08F, 0.16F}) {
            Attempt attempt = plans[ranking[r].second];
            attempt.aside = aside;
            attempt.grip.spread = 0;
            attempt.cost += 0.3F;
            plans.push_back(attempt);
        }
    }
    rank();

    // The few points of the rough hand may have missed an edge, so the best are tried again with all of them.
    constexpr std::size_t finalists = 6;
    const HandBuild hand = measure_hand(figure, wish.side, fine_spacing);
    Attempt best{.cost = hopeless};
    for (std::size_t r = 0; r < std::min(finalists, ranking.size()) && ranking[r].first < best.cost; ++r) {
        progress.check();
        best = std::ranges::min(best, chooser.tried(plans[ranking[r].second], hand), {}, &Attempt::cost);
    }
    if (best.cost >= hopeless) {
        throw Error(fmt::format("the hand finds no part of it to get round, and spans about {}",
                                format_amount(std::round(120 * hand.palm) / 100, Quantity::length)));
    }
    return {best.grip, best.model_from_hand * hand.wrist_from_hand.inverse(), best.purchase.way_in,
            best.model_from_hand.linear().col(1).normalized(), best.sunk * hand.palm};
}

}  // namespace toile
