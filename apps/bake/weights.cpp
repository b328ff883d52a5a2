#include <fmt/format.h>

#include "rigging.h"
#include "toile/core/files.h"
#include "toile/core/value.h"

namespace toile::bake {
namespace {

/// Joints that share a bone's weight by how far along `direction` a point lies: each has all of it at its `place`.
struct Run {
    Vec3 direction = Vec3::Zero();
    std::vector<std::pair<int, float>> places;

    void share_out(const Vec3& point, float weight, float blur, std::vector<std::pair<int, float>>& shares) const {
        for (const float offset : {-blur, 0.0F, blur}) {
            const float place = direction.dot(point) + offset;
            const auto above = std::ranges::find_if(places, [&](const auto& stop) { return stop.second > place; });
            if (above == places.begin() || above == places.end()) {
                shares.emplace_back((above == places.end() ? places.back() : places.front()).first, weight / 3);
                continue;
            }
            const auto& below = *(above - 1);
            const float t = (place - below.second) / (above->second - below.second);
            shares.emplace_back(below.first, (1 - t) * weight / 3);
            shares.emplace_back(above->first, t * weight / 3);
        }
    }
};

/// Says which of our joints take over each of MakeHuman's bones.
class Heirs {
public:
    Heirs(const Source& source, const Armature& armature, const Points& shape)
        : armature_(armature),
          shape_(shape),
          bones_(parse_json(read_file(source.mpfb2() / "rigs/standard/rig.default.json"))) {}

    [[nodiscard]] Run of(const std::string& bone) const {
        const std::string side = bone.ends_with(".L") ? "l_" : "r_";
        const std::string stem = bone.substr(0, bone.find('.'));
        if (stem.starts_with("neck") || stem == "breast" || (stem.starts_with("spine") && stem != "spine05")) {
            return spine();
        }
        if (const auto limb = limb_run(stem, side)) {
            return *limb;
        }
        if (const std::string joint = single_heir(stem, side); !joint.empty()) {
            return {.places = {{armature_.skeleton.joint(joint), 0}}};
        }
        return of(bones_.at(bone).at("parent").text());
    }

private:
    [[nodiscard]] Vec3 centre(const std::string& joint) const {
        return shape_[armature_.joints[armature_.skeleton.joint(joint)].centre];
    }

    /// A vertebra carries what lies between it and the next.
    [[nodiscard]] Run spine() const {
        Run run{.direction = Vec3::UnitY()};
        const auto& joints = armature_.skeleton.joints;
        for (int j = armature_.skeleton.joint("vl5"); j < armature_.skeleton.joint("skullbase"); ++j) {
            run.places.emplace_back(j, (centre(joints[j].name).y() + centre(joints[j + 1].name).y()) / 2);
        }
        return run;
    }

    [[nodiscard]] std::optional<Run> limb_run(const std::string& stem, const std::string& side) const {
        const auto along = [&](const char* from, const char* to,
                               const std::vector<std::pair<const char*, float>>& stops) {
            const Vec3 bone = centre(side + to) - centre(side + from);
            Run run{.direction = bone.normalized()};
            for (const auto& [joint, share] : stops) {
                run.places.emplace_back(armature_.skeleton.joint(side + joint),
                                        run.direction.dot(centre(side + from) + share * bone));
            }
            return run;
        };
        if (stem.starts_with("upperleg")) {
            return along("hip", "knee", {{"thigh_twist", 0.15F}, {"hip", 0.7F}});
        }
        if (stem.starts_with("lowerleg")) {
            return along("knee", "talocrural", {{"knee", 0.25F}, {"calf_twist", 0.85F}});
        }
        if (stem == "foot") {
            return along("talocrural", "metatarsophalangeal_2",
                         {{"talocrural", 0.4F},
                          {"tarsometatarsal_2", 0.65F},
                          {"tarsometatarsal_2", 0.88F},
                          {"metatarsophalangeal_2", 1.1F}});
        }
        if (stem.starts_with("upperarm")) {
            return along("shoulder", "elbow", {{"upperarm_twist", 0.2F}, {"shoulder", 0.75F}});
        }
        if (stem.starts_with("lowerarm")) {
            return along("elbow", "radiocarpal",
                         {{"elbow", 0.1F}, {"forearm_twist_1", 0.5F}, {"forearm_twist_2", 0.9F}});
        }
        return std::nullopt;
    }

    /// Empty where the bone goes with its parent.
    static std::string single_heir(const std::string& stem, const std::string& side) {
        const std::map<std::string, std::string> plain{{"root", "sacroiliac"},
                                                       {"head", "skullbase"},
                                                       {"jaw", "temporomandibular"},
                                                       {"eye", side + "eyeball_joint"},
                                                       {"orbicularis03", side + "eyelid_joint"},
                                                       {"oculi01", side + "eyebrow_joint"},
                                                       {"clavicle", side + "sternoclavicular"},
                                                       {"shoulder01", side + "acromioclavicular"},
                                                       {"wrist", side + "radiocarpal"},
                                                       {"finger1-1", side + "carpometacarpal_1"},
                                                       {"finger1-2", side + "metacarpophalangeal_1"},
                                                       {"finger1-3", side + "carpal_interphalangeal_1"}};
        if (plain.contains(stem)) {
            return plain.at(stem);
        }
        if (stem.starts_with("metacarpal")) {
            return fmt::format("{}carpometacarpal_{}", side, stem.back() - '0' + 1);
        }
        if (stem.starts_with("finger")) {
            const std::array joints{"metacarpophalangeal", "carpal_proximal_interphalangeal",
                                    "carpal_distal_interphalangeal"};
            return fmt::format("{}{}_{}", side, joints.at(stem.back() - '1'), stem[6]);
        }
        if (stem.starts_with("toe")) {
            return side + (stem.back() == '3' || stem == "toe1-2" ? "tarsal_distal_interphalangeal_2"
                                                                  : "metatarsophalangeal_2");
        }
        return {};
    }

    const Armature& armature_;
    const Points& shape_;
    Value bones_;
};

}  // namespace

Weights make_weights(const Source& source, const Armature& armature, const Points& shape) {
    const Heirs heirs(source, armature, shape);
    const Value file = parse_json(read_file(source.mpfb2() / "rigs/standard/weights.default.json"));
    const Index last_source_vertex = source.vertices("helper-upper-teeth").back();
    std::vector<std::vector<std::pair<int, float>>> shares(shape.size());
    for (const auto& [bone, entries] : file.at("weights").record()) {
        const Run run = heirs.of(bone);
        for (const Value& entry : entries.list()) {
            const auto vertex = static_cast<Index>(entry.list()[0].number());
            if (vertex <= last_source_vertex) {
                run.share_out(shape[vertex], static_cast<float>(entry.list()[1].number()), 0.01F, shares[vertex]);
            }
        }
    }
    // Points of our own: a joint's centre goes with that joint, and a bone's tip with the bone.
    for (int j = 0; j < std::ssize(armature.joints); ++j) {
        const JointTie& tie = armature.joints[j];
        shares[tie.centre] = {{j, 1}};
        if (tie.aim && shares[tie.aim->to].empty()) {
            shares[tie.aim->to] = {{j, 1}};
        }
    }
    Weights weights;
    weights.reserve(shares.size());
    for (auto& point : shares) {
        point.emplace_back(0, 1e-9F);  // some markers have no weights
        weights.push_back(make_influences(point));
    }
    return weights;
}

std::vector<float> share_below(const Skeleton& skeleton, const Weights& weights, std::string_view root) {
    std::vector<bool> below;
    below.reserve(skeleton.joints.size());
    for (const Joint& joint : skeleton.joints) {
        below.push_back(joint.name == root || (joint.parent >= 0 && below[joint.parent]));
    }
    std::vector<float> shares(weights.size());
    for (std::size_t p = 0; p < weights.size(); ++p) {
        for (int i = 0; i < max_influences; ++i) {
            shares[p] += below[weights[p].joints[i]] ? weights[p].weights[i] : 0;
        }
    }
    return shares;
}

}  // namespace toile::bake
