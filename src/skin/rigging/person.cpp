#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "bind/frontier.h"
#include "rigging/sections.h"
#include "rigging/sketch.h"
#include "rigging/voxels.h"

// Shares of lengths here are an adult's. They are taken between landmarks that are found on the mesh, not of its
// height, so that they suit a cartoon too.

namespace toile::bind {
namespace {

/// Thrown where a part of a person is not to be found.
struct NoPerson : std::exception {};

struct Leg {
    Vec3 hip;
    Vec3 knee;
    Vec3 ankle;
    Vec3 toes;
};

struct Arm {
    Vec3 shoulder;
    Vec3 elbow;
    Vec3 wrist;
    Vec3 tip;
};

constexpr std::array sides{1.0F, -1.0F};

/// Finds the joints of someone who stands on Y = 0 and faces +Z.
class Surveyor {
public:
    Surveyor(const Solid& solid, const Progress& progress)
        : solid_(solid), voxels_(solid, Affine::Identity(), progress), height_(solid.box.max().y()) {
        Ways ways(voxels_, thickest(0.3F * height_, 0.6F * height_), true, progress);
        find_neck(ways);
        find_hips();
        ways = Ways(voxels_, thickest(trunk_level(0.3F), trunk_level(0.45F)), true, progress);
        for (int s = 0; s < 2; ++s) {
            legs_[s] = find_leg(ways, sides[s]);
            arms_[s] = find_arm(ways, sides[s]);
        }
    }

    [[nodiscard]] Sketch sketch() const {
        Sketch sketch;
        const int root = sketch.add("humanoid_root", -1, spine_at(trunk_level(0.07F)));
        const int pelvis = sketch.add("sacroiliac", root, spine_at(trunk_level(0.03F)));
        const float neck_base = std::max(neck_.centre.y() - 0.9F * neck_.radius, trunk_level(0.8F));
        int chest = root;
        for (const auto& [name, share] : {std::pair("vl5", 0.15F),
                                          {"vl3", 0.27F},
                                          {"vl1", 0.4F},
                                          {"vt10", 0.54F},
                                          {"vt6", 0.72F},
                                          {"vt1", 0.98F}}) {
            chest = sketch.add(name, chest, spine_at(std::lerp(hip_level_, neck_base, share)));
        }
        add_head(sketch, chest);
        for (int s = 0; s < 2; ++s) {
            add_leg(sketch, s == 0 ? "l_" : "r_", legs_[s], pelvis);
            add_arm(sketch, s == 0 ? "l_" : "r_", arms_[s], chest);
        }
        return sketch;
    }

private:
    [[nodiscard]] Index must_find(const std::function<float(Index)>& score) const {
        const Index cell = voxels_.best(score);
        if (cell == voxels_.size()) {
            throw NoPerson();
        }
        return cell;
    }

    [[nodiscard]] bool lies_between(Index cell, float low, float high) const {
        return voxels_.places[cell].y() > low - voxels_.spacing / 2 &&
               voxels_.places[cell].y() < high + voxels_.spacing / 2;
    }

    [[nodiscard]] Index thickest(float low, float high) const {
        return must_find([&](Index cell) {
            return lies_between(cell, low, high) ? voxels_.radii[cell] - 0.2F * std::abs(voxels_.places[cell].x())
                                                 : -unreached;
        });
    }

    [[nodiscard]] float room(const Vec3& from, const Vec3& direction) const {
        return solid_.way_out({from, direction}).value_or(0);
    }

    /// `point` moved along an axis to `share` of the way through the flesh.
    [[nodiscard]] Vec3 through(const Vec3& point, const Vec3& axis, float share = 0.5F) const {
        return point + std::lerp(-room(point, -axis), room(point, axis), share) * axis;
    }

    [[nodiscard]] CrossSection trunk_at(float level) const {
        const Vec3& place = voxels_.places[thickest(level, level)];
        return cross_section(solid_, {place.x(), level, place.z()}, Vec3::UnitY());
    }

    [[nodiscard]] Vec3 spine_at(float level) const {
        Vec3 centre = trunk_at(level).centre;
        const float share = (level - hip_level_) / (neck_.centre.y() - hip_level_);
        centre.x() = std::lerp((legs_[0].hip.x() + legs_[1].hip.x()) / 2, neck_.centre.x(), share);
        return through(centre, Vec3::UnitZ(), 0.42F);
    }

    /// From the hips, at 0, to the neck.
    [[nodiscard]] float trunk_level(float share) const { return std::lerp(hip_level_, neck_.centre.y(), share); }

    /// Arms that touch the trunk must not count for its width.
    [[nodiscard]] float half_width(const Vec3& centre) const {
        const float depth = room(centre, Vec3::UnitZ()) + room(centre, -Vec3::UnitZ());
        return std::min((room(centre, Vec3::UnitX()) + room(centre, -Vec3::UnitX())) / 2, 0.85F * depth);
    }

    /// The neck is the deepest narrowing on the way to the head; under long hair there is none.
    void find_neck(const Ways& ways) {
        const std::vector<Index> path = ways.path_to(thickest(0.92F * height_, height_));
        const auto radius = [&](Index cell) { return voxels_.radii[cell]; };
        float level = 0.86F * height_;
        float narrowest = 0.87F;
        for (auto cell = path.begin(); cell != path.end(); ++cell) {
            const float below = radius(std::ranges::max(std::span(path.begin(), cell + 1), {}, radius));
            const float above = radius(std::ranges::max(std::span(cell, path.end()), {}, radius));
            if (const float narrowing = radius(*cell) / std::min(below, above);
                narrowing < narrowest && lies_between(*cell, 0.4F * height_, 0.9F * height_)) {
                narrowest = narrowing;
                level = voxels_.places[*cell].y();
            }
        }
        const Index neck =
            std::ranges::min(path, {}, [&](Index cell) { return std::abs(voxels_.places[cell].y() - level); });
        neck_ = {through(voxels_.places[neck], Vec3::UnitX()),
                 std::clamp(radius(neck), 0.02F * height_, std::max(0.3F * (height_ - level), 0.02F * height_))};
        // The way may have gone round by a helmet that rests on a shoulder.
        Vec3 under_head = (voxels_.places[path.front()] + voxels_.places[path.back()]) / 2;
        under_head.y() = level;
        if (std::abs(neck_.centre.x() - under_head.x()) > 0.06F * height_) {
            neck_.centre = under_head;
        }
    }

    void find_hips() {
        const float neck = neck_.centre.y();
        const CrossSection belly = trunk_at(0.68F * neck);
        float crotch = 0;
        for (int step = -10; step <= 10; ++step) {
            const Vec3 from = belly.centre + 0.025F * static_cast<float>(step) * belly.radius * Vec3::UnitX();
            crotch = std::max(crotch, from.y() - solid_.way_out({from, -Vec3::UnitY()}).value_or(from.y()));
        }
        // Thighs that touch, and skirts, hide the crotch; so a figure with an adult's head has an adult's legs.
        const float least = std::lerp(0.3F, 0.595F, smoothstep(0.68F, 0.82F, neck / height_));
        hip_level_ = std::clamp(crotch + 0.7F * belly.radius, least * neck, 0.63F * neck);
    }

    [[nodiscard]] Leg find_leg(const Ways& ways, float side) const {
        const float shin = 0.2F * hip_level_;
        Box shins;
        for (const Index cell : ways.order) {
            if (voxels_.is_inner(cell) && lies_between(cell, shin, shin)) {
                shins.extend(voxels_.places[cell]);
            }
        }
        const auto on_side = [&](Index cell) {
            return !shins.isEmpty() && side * (voxels_.places[cell].x() - shins.center().x()) > 0 &&
                   ways.lengths[cell] > 0;
        };
        const std::vector<Index> path = ways.path_to(must_find([&](Index cell) {
            return on_side(cell) && lies_between(cell, shin, shin) ? voxels_.radii[cell] : -unreached;
        }));
        const auto section_at = [&](float level) {
            Vec3 place = voxels_.places[std::ranges::min(
                path, {}, [&](Index cell) { return std::abs(voxels_.places[cell].y() - level); })];
            place.y() = level;
            return cross_section(solid_, place, Vec3::UnitY());
        };

        // The ankle is where the foot starts to reach forwards.
        const CrossSection calf = section_at(0.3F * hip_level_);
        Vec3 ankle = calf.centre;
        for (float radius = calf.radius; ankle.y() > 0.09F * hip_level_;) {
            const Vec3 lower = ankle - 0.01F * hip_level_ * Vec3::UnitY();
            if (room(lower, Vec3::UnitZ()) > 1.45F * radius) {
                break;
            }
            const CrossSection section = cross_section(solid_, lower, Vec3::UnitY());
            ankle = section.centre;
            radius = std::min(radius, section.radius);
        }
        ankle.y() *= 0.82F;

        const Vec3 toes = voxels_.places[must_find([&](Index cell) {
            const Vec3 way = voxels_.places[cell] - ankle;
            const bool in_foot =
                on_side(cell) && way.y() < 0 && std::abs(way.x()) < 0.7F * std::abs(way.z()) + calf.radius;
            return in_foot && way.norm() < 0.6F * hip_level_ && voxels_.places[cell].y() > voxels_.spacing / 2
                       ? way.z() + 2 * voxels_.radii[cell] + 0.3F * side * way.x()
                       : -unreached;
        })];
        const Vec3 pelvis = through(trunk_at(hip_level_).centre, Vec3::UnitX());
        const Vec3 hip = through(pelvis + 0.52F * side * half_width(pelvis) * Vec3::UnitX(), Vec3::UnitZ());
        return {hip, section_at((hip_level_ + ankle.y()) / 2).centre, ankle, {toes.x(), 0.25F * ankle.y(), toes.z()}};
    }

    /// The hand's tip is the farthest cell that is reached over the chest, and not by way of the neck or of a cape.
    [[nodiscard]] std::vector<Index> path_to_hand(const Ways& ways, float side) const {
        enum class Route { below, over_chest, head };
        std::vector<Route> routes(voxels_.size(), Route::below);
        std::vector<float> thin(voxels_.size(), 0);
        for (const Index cell : ways.order) {
            const Index last = ways.previous[cell];
            const Vec3 from_neck = voxels_.places[cell] - neck_.centre;
            const bool head = from_neck.y() > 0 && std::abs(from_neck.x()) < 2 * neck_.radius;
            const bool high = voxels_.places[cell].y() > trunk_level(0.55F);
            routes[cell] = std::max(routes[last], head ? Route::head : (high ? Route::over_chest : Route::below));
            thin[cell] = thin[last] + (voxels_.is_inner(cell) ? 0 : ways.lengths[cell] - ways.lengths[last]);
        }
        return ways.path_to(must_find([&](Index cell) {
            const float outwards = side * (voxels_.places[cell].x() - neck_.centre.x());
            return routes[cell] == Route::over_chest && outwards > 0 && thin[cell] < 0.08F * height_
                       ? ways.lengths[cell] + 0.2F * outwards
                       : -unreached;
        }));
    }

    [[nodiscard]] Arm find_arm(const Ways& ways, float side) const {
        const std::vector<Index> path = path_to_hand(ways, side);
        const Vec3 ribs = through(trunk_at(trunk_level(0.58F)).centre, Vec3::UnitX());
        const float width = 1.1F * half_width(ribs);
        const auto start = std::ranges::find_if(
            path, [&](Index cell) { return side * (voxels_.places[cell].x() - ribs.x()) >= width; });
        if (path.end() - start < 8) {
            throw NoPerson();
        }
        const float thickness = voxels_.radii[*(start + (path.end() - start) / 5)] + voxels_.spacing / 2;
        Vec3 shoulder = voxels_.places[*start];
        shoulder.x() = ribs.x() + side * width;
        const float top = std::min(shoulder.y() + room(shoulder, Vec3::UnitY()), neck_.centre.y());
        shoulder.y() = std::min(top - 1.05F * thickness, shoulder.y() + 1.5F * thickness);
        shoulder = through(shoulder, Vec3::UnitZ());

        std::vector<Vec3> points{shoulder};
        for (const Index cell : std::span(start, path.end())) {
            if (points.size() > 1 || (voxels_.places[cell] - shoulder).norm() > 2 * thickness) {
                points.push_back(voxels_.places[cell]);
            }
        }
        const Trail trail(points);
        if (trail.length() < 0.12F * height_) {
            throw NoPerson();
        }
        const auto section_at = [&](float share) {
            return cross_section(solid_, trail.at(share), trail.direction(share));
        };
        const float wrist = wrist_share([&](float share) { return section_at(share).widest; });
        const Vec3 chord = trail.at(wrist) - shoulder;
        const float elbow = best_share(0.42F * wrist, 0.64F * wrist, [&](float share) {
            return (trail.at(share) - shoulder).cross(chord).norm() / chord.squaredNorm() -
                   0.3F * std::abs(share / wrist - 0.53F);
        });
        return {shoulder, section_at(elbow).centre, section_at(wrist).centre, points.back()};
    }

    /// How far along an arm its wrist is. A palm is thinner than a wrist, but wider.
    static float wrist_share(const std::function<float(float)>& width_at) {
        const float usual = best_share(0.6F, 0.8F, [&](float share) {
            const float width = width_at(share);
            return width > 0 ? -width * (1 + 20 * (share - 0.75F) * (share - 0.75F)) : -unreached;
        });
        // On a very large hand that is in a finger: no palm follows it, and one comes before it.
        const auto widening = [&](float share) {
            const float width = width_at(share);
            // The median, since a cut that runs along a curled finger is far too wide.
            std::array beyond{width_at(share + 0.05F), width_at(share + 0.1F), width_at(share + 0.15F)};
            std::ranges::sort(beyond);
            return width > 0 ? beyond[1] / width : 0;
        };
        constexpr float palm = 1.2F;
        if (widening(usual) > palm) {
            return usual;
        }
        const float earlier = best_share(0.45F, usual, widening);
        return widening(earlier) > palm && width_at(usual) < 0.75F * width_at(earlier) ? earlier : usual;
    }

    static float best_share(float from, float to, const std::function<float(float)>& score) {
        std::pair best(-unreached, (from + to) / 2);
        for (int step = 0; step <= 24; ++step) {
            const float share = std::lerp(from, to, static_cast<float>(step) / 24);
            if (const float own = score(share); own > best.first) {
                best = {own, share};
            }
        }
        return best.second;
    }

    void add_head(Sketch& sketch, int chest) const {
        const float above = height_ - neck_.centre.y();
        const Vec3 skull = neck_.centre + std::min(0.25F * above, neck_.radius) * Vec3::UnitY();
        const int lower = sketch.add("vc4", chest, sketch.place(chest) + 0.45F * (skull - sketch.place(chest)));
        const int head = sketch.add("skullbase", lower, skull);
        const Vec3 centre = trunk_at(neck_.centre.y() + 0.55F * above).centre;
        sketch.joints[head].tip = centre + 0.2F * above * Vec3::UnitY();

        const float face = room(centre, Vec3::UnitZ());
        const auto jaw_at = [&](float angle) -> Vec3 {
            const Vec3 direction(0, -std::sin(angle), std::cos(angle));
            return room(centre, direction) * direction;
        };
        const Vec3 jaw = jaw_at(best_share(radians(20), radians(60), [&](float angle) {
            return -jaw_at(angle).y() < 0.65F * above && jaw_at(angle).z() > 0.6F * face ? jaw_at(angle).norm()
                                                                                         : -unreached;
        }));
        if (jaw.norm() < above) {
            sketch.sites.push_back({"supramenton", head, centre + jaw});
        }
    }

    static void add_leg(Sketch& sketch, const std::string& side, const Leg& leg, int pelvis) {
        Vec3 ball = leg.ankle + 0.68F * (leg.toes - leg.ankle);
        ball.y() = 1.2F * leg.toes.y();
        int joint = pelvis;
        for (const auto& [name, place] : {std::pair("hip", leg.hip),
                                          {"knee", leg.knee},
                                          {"talocrural", leg.ankle},
                                          {"metatarsophalangeal_2", ball}}) {
            joint = sketch.add(side + name, joint, place);
        }
        sketch.joints[joint].tip = ball + 0.8F * (leg.toes - ball);
    }

    void add_arm(Sketch& sketch, const std::string& side, const Arm& arm, int chest) const {
        Vec3 collar = sketch.place(chest) + 0.2F * (arm.shoulder - sketch.place(chest));
        collar.y() = (collar.y() + arm.shoulder.y()) / 2;
        const int clavicle = sketch.add(side + "sternoclavicular", chest, through(collar, Vec3::UnitZ()));
        const int shoulder = sketch.add(side + "shoulder", clavicle, arm.shoulder);
        const int elbow = sketch.add(side + "elbow", shoulder, arm.elbow);
        const int wrist = sketch.add(side + "radiocarpal", elbow, arm.wrist);
        add_fingers(sketch, solid_, side, arm.tip);
        const auto add_twist = [&](const char* name, int limb, float along, const Drive& drive) {
            const Vec3 place = sketch.place(limb) + along * (sketch.place(limb + 1) - sketch.place(limb));
            const int twist = sketch.add(side + name, limb, place);
            sketch.joints[twist].drive = drive;
        };
        add_twist("upperarm_twist", shoulder, 0.2F, {shoulder, -0.5F});
        add_twist("forearm_twist_1", elbow, 0.5F, {wrist, 0.4F});
        add_twist("forearm_twist_2", elbow, 0.9F, {wrist, 0.85F});
    }

    const Solid& solid_;
    Voxels voxels_;
    float height_;
    CrossSection neck_;
    float hip_level_ = 0;
    std::array<Leg, 2> legs_;
    std::array<Arm, 2> arms_;
};

/// Makes the right side the left's mirror image in X = 0, and puts the spine on that plane.
void even_out(Sketch& sketch) {
    const Vec3 flip(-1, 1, 1);
    const auto even = [&](Vec3& left, Vec3& right) {
        left = (left + right.cwiseProduct(flip)) / 2;
        right = left.cwiseProduct(flip);
    };
    for (Joint& joint : sketch.joints) {
        const auto twin = sketch.find_joint(joint.name.starts_with("l_") ? "r" + joint.name.substr(1) : joint.name);
        if (twin && !joint.name.starts_with("r_")) {
            Joint& other = sketch.joints[*twin];
            even(joint.rest.translation, other.rest.translation);
            if (joint.tip && other.tip) {
                even(*joint.tip, *other.tip);
            }
        }
    }
}

}  // namespace

std::optional<Rig> person_rig(const Solid& solid, const Progress& progress) {
    const Quat facing = facing_of(solid);
    const Vec3 origin(solid.box.center().x(), solid.box.min().y(), solid.box.center().z());
    const Affine model_from_stance = Eigen::Translation3f(origin) * facing;
    auto graph = std::make_shared<SkinGraph>(*solid.graph);
    for (Vec3& place : graph->places) {
        place = facing.conjugate() * (place - origin);
    }
    const Solid standing(graph, solid.triangles);
    Sketch sketch;
    try {
        sketch = Surveyor(standing, progress).sketch();
    } catch (const NoPerson&) {
        return std::nullopt;
    }
    if (is_symmetric(standing, {Vec3::Zero(), Vec3::UnitX()}, 0.002F)) {
        even_out(sketch);
    }
    return moved_rig(hanim_rig(sketch, Quat::Identity(), 0), model_from_stance);
}

}  // namespace toile::bind
