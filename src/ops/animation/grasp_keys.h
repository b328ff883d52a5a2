#pragma once

#include "toile/rig/transforms.h"
#include "toile/scene/animation.h"
#include "toile/scene/grasp_part.h"
#include "toile/scene/rigged_part.h"

// What taking an object and letting it go have in common.
namespace toile::grasping {

using Translation = Eigen::Translation3f;

inline constexpr auto translation_path = "transform.translation";
inline constexpr auto rotation_path = "transform.rotation";
inline constexpr std::array weight_paths{"position_weight", "orientation_weight"};

/// Sets keys on one object. With none, or one that is gone, it does nothing.
struct KeySetter {
    Scene& scene;
    ObjectId id;

    void key(const std::string& path, double time, const Numbers& numbers) const {
        if (scene.find(id) != nullptr) {
            edit_animation(scene, id, [&](Animation& own) { set_key(own.keys, path, std::max(time, 0.0), numbers); });
        }
    }

    void weigh(double time, double weight) const {
        for (const char* path : weight_paths) {
            key(path, time, {weight});
        }
    }

    void move(double time, const Vec3& place) const {
        if (scene.find(id) != nullptr) {
            const Vec3 own = Moment{scene, time}.world_from_holder(id).inverse() * place;
            key(translation_path, time, {own.x(), own.y(), own.z()});
        }
    }

    void turn(double time, const Affine& frame) const {
        const Quat own = decomposed(Moment{scene, time}.world_from_holder(id).inverse() * frame).rotation;
        key(rotation_path, time, rotation_numbers(own, keyable(scene, id, rotation_path, time).numbers));
    }

    /// Of a grasp: turns the head from one time to the next, and back from the third on.
    void glance(double from, double to, double until) const {
        key("looking", from, {0});
        key("looking", to, {0.6});
        key("looking", until, {0.6});
        key("looking", until + 0.6, {0});
    }

    [[nodiscard]] double value(const char* path, double time) const {
        return scene.find(id) == nullptr ? 0 : keyable(scene, id, path, time).numbers.front();
    }

    [[nodiscard]] bool moves_after(double time) const {
        const Keys& keys = animation_of(scene.at(id)).keys;
        const auto found = keys.find(translation_path);
        return found != keys.end() && key_range({*found}).value_or(std::pair(0.0, 0.0)).second > time;
    }

    /// Ends a property's curve at a time, with the value that it has then.
    void cut(const char* path, double time) const {
        if (scene.find(id) != nullptr) {
            const Numbers numbers = keyable(scene, id, path, time).numbers;
            key(path, time, numbers);
            edit_animation(scene, id, [&](Animation& own) {
                PropertyKeys kept = *own.keys.at(path);
                for (Channel& channel : kept.channels) {
                    channel.erase(time + 3 * same_moment, latest_key);
                }
                own.keys[path] = std::make_shared<const PropertyKeys>(std::move(kept));
            });
        }
    }

    void cut_weights(double time) const {
        for (const char* path : weight_paths) {
            cut(path, time);
        }
    }
};

/// One arm of a figure.
struct FigureArm {
    ObjectId figure;
    std::array<int, 3> joints;
    std::string wrist;

    FigureArm(const Object& body, HandSide side)
        : figure(body.id),
          joints(arm_joints(figure_of(body), side)),
          wrist(figure_of(body).skeleton->joints[joints[2]].name) {}

    [[nodiscard]] std::vector<Affine> frames(const Scene& scene, double time, Stage last = Stage::reached) const {
        return Moment{scene, time, last}.skeleton(scene.at(figure)).world_from_joint;
    }

    [[nodiscard]] bool holds(const Parent& parent) const { return parent.object == figure && parent.joint == wrist; }
};

/// A place between a hand's rest and its work. It rises before it goes forward, or it would come up through a table.
inline Vec3 on_the_way(const Vec3& rest, const Vec3& work) {
    Vec3 place = rest + 0.35F * (work - rest);
    place.y() = std::max(work.y(), place.y());
    return place;
}

/// Has the whole body help the arm to the goal. Throws Error where it still falls short.
void make_reach(Scene& scene, const FigureArm& arm, ObjectId goal, double time, const Vec3& nudge,
                const std::string& what);

}  // namespace toile::grasping
