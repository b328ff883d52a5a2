#include "showing/views.h"

#include <list>
#include <mutex>

#include "angles.h"
#include "showing/morph.h"

namespace toile::sketch {
namespace {

/// A drawing is shown as it is this near to its direction.
constexpr float snap = radians(2);
/// Views that are this much steeper than the most level one are not passed by a walk around the thing.
constexpr float ring_height = radians(30);
constexpr float same_side = radians(10);

/// The last results of a function of some drawings and a few numbers.
template <class Result>
class Recent {
public:
    explicit Recent(std::size_t capacity) : capacity_(capacity) {}

    Result get(std::initializer_list<const StrokeList*> drawings, const std::vector<float>& numbers, const auto& make) {
        Entry wanted{.numbers = numbers};
        for (const StrokeList* drawing : drawings) {
            wanted.chunks.insert(wanted.chunks.end(), drawing->chunks.begin(), drawing->chunks.end());
            wanted.numbers.push_back(static_cast<float>(drawing->chunks.size()));
        }
        const std::scoped_lock lock(mutex_);
        const auto found = std::ranges::find_if(entries_, [&](const Entry& entry) {
            return entry.numbers == wanted.numbers &&
                   std::ranges::equal(entry.chunks, wanted.chunks,
                                      [](const auto& a, const auto& b) { return a.lock() == b.lock(); });
        });
        if (found != entries_.end()) {
            entries_.splice(entries_.begin(), entries_, found);
            return found->result;
        }
        wanted.result = make();
        for (const StrokeList* drawing : drawings) {
            for (const auto& chunk : drawing->chunks) {
                wanted.weight += chunk->points.size();
            }
        }
        weight_ += wanted.weight;
        entries_.push_front(std::move(wanted));
        for (; entries_.size() > 1 && weight_ > capacity_; entries_.pop_back()) {
            weight_ -= entries_.back().weight;
        }
        return entries_.front().result;
    }

private:
    struct Entry {
        std::vector<std::weak_ptr<const Chunk>> chunks;
        std::vector<float> numbers;
        Result result{};
        std::size_t weight = 1000;  ///< in points
    };

    std::size_t capacity_;
    std::size_t weight_ = 0;
    std::mutex mutex_;
    std::list<Entry> entries_;
};

float elevation_of(const Vec3& direction) {
    return std::atan2(direction.y(), std::hypot(direction.x(), direction.z()));
}

/// From 0 to a full turn, about +Y.
float turn_from(const Vec3& a, const Vec3& b) {
    const float angle = std::atan2(a.z() * b.x() - a.x() * b.z(), a.x() * b.x() + a.z() * b.z());
    return angle < 0 ? angle + 2 * pi : angle;
}

/// How far an eye is between two drawings, leaving each a little room in which it is shown as it is.
float share_of(float angle, float whole) {
    const float room = std::min(snap, whole / 4);
    return whole > 0 ? std::clamp((angle - room) / (whole - 2 * room), 0.0F, 1.0F) : 0;
}

struct SideView {
    StrokeList strokes;
    Vec3 direction;
};

StrokeList mirrored(const StrokeList& strokes) {
    static Recent<StrokeList> recent(1'000'000);
    return recent.get({&strokes}, {}, [&] {
        StrokeList other = strokes;
        other.rewrite([](const StrokeView& view) {
            Stroke stroke(view);
            std::ranges::for_each(stroke.points, [](Point& point) { point.spot.at.x() *= -1; });
            return std::vector{std::move(stroke)};
        });
        return other;
    });
}

StrokeList between(const StrokeList& from, const StrokeList& to, const Swing& swing, float share, const Vec2& axis) {
    static Recent<std::shared_ptr<const Pairing>> pairings(2'000'000);
    static Recent<StrokeList> results(1'000'000);
    std::vector numbers{swing.angle, swing.axes[0].x(), swing.axes[0].y(), swing.axes[1].x(), swing.axes[1].y()};
    const auto pairing =
        pairings.get({&from, &to}, numbers, [&] { return std::make_shared<const Pairing>(paired(from, to, swing)); });
    numbers.insert(numbers.end(), {share, axis.x(), axis.y()});
    return results.get({&from, &to}, numbers, [&] { return morphed(from, to, *pairing, share, axis); });
}

/// The views from the most level to the steepest. A side that was not drawn is the mirror image of the other side.
std::vector<SideView> all_sides(std::span<const Cel> views) {
    std::vector<SideView> sides;
    for (const Cel& cel : views) {
        sides.push_back({cel.strokes, cel.seen_from.normalized()});
    }
    for (const Cel& cel : views) {
        const Vec3 other = cel.seen_from.normalized().cwiseProduct(Vec3(-1, 1, 1));
        if (angle_between(nearest_view(views, other).seen_from, other) > radians(35)) {
            sides.push_back({mirrored(cel.strokes), other});
        }
    }
    std::ranges::stable_sort(sides, {}, [](const SideView& side) { return std::abs(elevation_of(side.direction)); });
    return sides;
}

/// What a walk around the thing shows on the eye's side of it.
SideView on_ring(std::span<const SideView> ring, const Vec3& to_eye) {
    const SideView& behind =
        *std::ranges::min_element(ring, {}, [&](const SideView& side) { return turn_from(side.direction, to_eye); });
    const SideView& ahead =
        *std::ranges::min_element(ring, {}, [&](const SideView& side) { return turn_from(to_eye, side.direction); });
    const float whole = turn_from(behind.direction, ahead.direction);
    const float share = share_of(turn_from(behind.direction, to_eye), whole);
    const float elevation = std::lerp(elevation_of(behind.direction), elevation_of(ahead.direction), share);
    const Vec3 direction =
        std::cos(elevation) * axes_facing(to_eye).col(0).cross(Vec3::UnitY()) + std::sin(elevation) * Vec3::UnitY();
    if (&behind == &ahead || share == 0 || share == 1) {
        return {share == 0 ? behind.strokes : ahead.strokes, direction};
    }
    return {between(behind.strokes, ahead.strokes, {.angle = std::min(whole, pi)}, share, Vec2::UnitY()), direction};
}

}  // namespace

Mat3 axes_facing(const Vec3& direction) {
    const Vec3 front = direction.normalized();
    const Vec3 level = Vec3::UnitY().cross(front);
    const Vec3 right = level.isZero(1e-5F) ? Vec3::UnitX() : level.normalized();
    Mat3 axes;
    axes << right, front.cross(right), front;
    return axes;
}

const Cel& nearest_view(std::span<const Cel> views, const Vec3& to_eye) {
    return *std::ranges::min_element(views, {}, [&](const Cel& cel) { return angle_between(cel.seen_from, to_eye); });
}

StrokeList view_from(std::span<const Cel> views, const Vec3& to_eye) {
    const Cel& nearest = nearest_view(views, to_eye);
    const Mat3 axes = axes_facing(to_eye);
    if (views.size() == 1 || (angle_between(nearest.seen_from, to_eye) <= snap &&
                              angle_between(axes_facing(nearest.seen_from).col(0), axes.col(0)) <= 4 * snap)) {
        return nearest.strokes;
    }
    const std::vector<SideView> sides = all_sides(views);
    const float highest = std::abs(elevation_of(sides.front().direction)) + ring_height;
    std::vector<SideView> ring;
    const SideView* steep = nullptr;
    for (const SideView& side : sides) {
        const auto is_on_its_side = [&](const SideView& other) {
            return std::abs(turn_from(other.direction, side.direction) - pi) > pi - same_side;
        };
        if (std::abs(elevation_of(side.direction)) <= highest && std::ranges::none_of(ring, is_on_its_side)) {
            ring.push_back(side);
        } else if (steep == nullptr || side.direction.dot(to_eye) > steep->direction.dot(to_eye)) {
            steep = &side;
        }
    }
    const SideView level = on_ring(ring, to_eye);
    if (steep == nullptr) {
        return level.strokes;
    }
    const float whole = angle_between(level.direction, steep->direction);
    const float share = share_of(whole - angle_between(to_eye, steep->direction), whole);
    const Vec3 axis = level.direction.cross(steep->direction).normalized();
    const auto axis_in = [&](const Mat3& drawing) { return Vec2((drawing.transpose() * axis).head<2>().normalized()); };
    if (share == 0 || axis_in(axes).isZero()) {
        return level.strokes;
    }
    const Swing swing{whole, {axis_in(axes_facing(level.direction)), axis_in(axes_facing(steep->direction))}};
    return between(level.strokes, steep->strokes, swing, share, axis_in(axes));
}

}  // namespace toile::sketch
