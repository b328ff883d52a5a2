#include <fmt/format.h>

#include "rigging.h"
#include "toile/rig/hanim.h"

namespace toile::bake {
namespace {

using Centres = std::map<std::string, Blend>;

/// Spreads vertebrae between MakeHuman's seven markers, which stand for pelvis (0) to head (6).
void place_spine(const Source& source, Centres& centres) {
    const std::array markers{"pelvis", "spine-4", "spine-3", "spine-2", "spine-1", "neck", "head"};
    const auto along = [&](float place) {
        const auto below = std::min(static_cast<std::size_t>(place), markers.size() - 2);
        return mix(source.marker(markers.at(below)), source.marker(markers.at(below + 1)), place - float(below));
    };
    const auto run = [&](char letter, int count, float lowest, float highest) {
        for (int n = 1; n <= count; ++n) {
            centres[fmt::format("v{}{}", letter, n)] =
                along(std::lerp(highest, lowest, float(n - 1) / float(count - 1)));
        }
    };
    centres["humanoid_root"] = along(0);
    centres["sacroiliac"] = along(0.4F);
    run('l', 5, 1, 2.8F);
    run('t', 12, 3.1F, 4.86F);
    run('c', 7, 5, 5.86F);
    for (int n = 1; n <= 4; ++n) {
        Blend& centre = centres[fmt::format("vc{}", n)];
        centre = mix(centre, source.marker("jaw"), -0.08F);  // behind the throat
    }
    centres["skullbase"] = along(6);
    centres["temporomandibular"] = source.marker("mouth");
}

void place_side(const Source& source, char side, Centres& centres) {
    const auto marker = [&](std::string_view name) { return source.marker(fmt::format("{}-{}", side, name)); };
    const auto put = [&](std::string_view name, const Blend& place) {
        centres[fmt::format("{}_{}", side, name)] = place;
    };
    const Blend ball = mix(marker("foot-1"), marker("toe-2-1"), 0.4F);
    put("hip", marker("upper-leg"));
    put("knee", marker("knee"));
    put("talocrural", marker("ankle"));
    put("tarsometatarsal_2", mix(marker("ankle"), ball, 0.5F));
    put("metatarsophalangeal_2", ball);
    put("tarsal_distal_interphalangeal_2", marker("toe-2-3"));
    for (const char* name : {"eyelid_joint", "eyeball_joint", "eyebrow_joint"}) {
        put(name, marker("eye"));
    }
    put("sternoclavicular", marker("clavicle"));
    put("acromioclavicular", marker("scapula"));
    put("shoulder", marker("shoulder"));
    put("elbow", marker("elbow"));
    put("radiocarpal", marker("hand"));
    put("carpometacarpal_1", marker("finger-1-1"));
    put("metacarpophalangeal_1", marker("finger-1-2"));
    put("carpal_interphalangeal_1", marker("finger-1-3"));
    put("fingertip_1", marker("finger-1-4"));
    for (int n = 2; n <= 5; ++n) {
        const auto finger = [&](int joint) { return marker(fmt::format("finger-{}-{}", n, joint)); };
        put(fmt::format("carpometacarpal_{}", n), mix(marker("hand"), finger(1), 0.35F));
        put(fmt::format("metacarpophalangeal_{}", n), finger(1));
        put(fmt::format("carpal_proximal_interphalangeal_{}", n), finger(2));
        put(fmt::format("carpal_distal_interphalangeal_{}", n), finger(3));
        put(fmt::format("fingertip_{}", n), finger(4));
    }
}

class Builder {
public:
    explicit Builder(Source& source) : source_(source) {
        place_spine(source, centres_);
        place_side(source, 'l', centres_);
        place_side(source, 'r', centres_);
        for (const auto& [name, blend] : centres_) {
            points_[name] = source.add_point(blend);
        }
        for (const HAnimJoint& joint : hanim_joints()) {
            const int parent = joint.parent.empty() ? -1 : armature_.skeleton.joint(joint.parent);
            armature_.skeleton.joints.push_back({.name = joint.name, .parent = parent, .limits = joint.limits});
            armature_.joints.push_back({.centre = points_.at(joint.name)});
        }
        for (const char* side : {"l_", "r_"}) {
            side_ = side;
            aim_limbs();
            add_twist_joints();
        }
    }

    [[nodiscard]] const Armature& armature() const { return armature_; }

private:
    JointTie& tie(const std::string& joint) { return armature_.joints[armature_.skeleton.joint(side_ + joint)]; }

    [[nodiscard]] Bearing bearing(const std::string& from, const std::string& to, Vec3 on_left) const {
        on_left.x() *= side_ == "l_" ? 1.0F : -1.0F;
        return {points_.at(side_ + from), points_.at(side_ + to), on_left.normalized()};
    }

    void aim_chain(const std::vector<std::string>& chain, const Vec3& on_left) {
        for (std::size_t i = 1; i < chain.size(); ++i) {
            tie(chain[i - 1]).aim = bearing(chain[i - 1], chain[i], on_left);
        }
    }

    void aim_limbs() {
        const Vec3 down = -Vec3::UnitY();
        aim_chain({"hip", "knee", "talocrural"}, down);
        tie("talocrural").level = true;
        // Arms that are held out lift the shoulders, which sink again when they hang.
        tie("sternoclavicular").lean = turn(radians(side_ == "l_" ? 2 : -2), Vec3::UnitZ());
        tie("acromioclavicular").lean = turn(radians(side_ == "l_" ? 4 : -4), Vec3::UnitZ());
        aim_chain({"shoulder", "elbow", "radiocarpal", "metacarpophalangeal_3"}, down);
        // The elbow bends forwards, and the index finger is in front.
        tie("shoulder").side = bearing("elbow", "radiocarpal", Vec3::UnitZ());
        tie("radiocarpal").side = bearing("metacarpophalangeal_5", "metacarpophalangeal_2", Vec3::UnitZ());
        aim_chain({"metacarpophalangeal_1", "carpal_interphalangeal_1", "fingertip_1"}, {-0.45F, -0.7F, 0.55F});
        for (int n = 2; n <= 5; ++n) {
            // A slight fan keeps the fingers out of each other.
            aim_chain({fmt::format("metacarpophalangeal_{}", n), fmt::format("carpal_proximal_interphalangeal_{}", n),
                       fmt::format("carpal_distal_interphalangeal_{}", n), fmt::format("fingertip_{}", n)},
                      {0, -1, 0.04F * static_cast<float>(3 - n)});
        }
    }

    /// `place` is the share of the way from `parent` to `next`.
    void add_twist(const std::string& name, const std::string& parent, const std::string& next, float place,
                   const std::string& driver, float share) {
        Skeleton& skeleton = armature_.skeleton;
        skeleton.joints.push_back({.name = side_ + name,
                                   .parent = skeleton.joint(side_ + parent),
                                   .drive = Drive{skeleton.joint(side_ + driver), share}});
        armature_.joints.push_back(
            {source_.add_point(mix(centres_.at(side_ + parent), centres_.at(side_ + next), place))});
    }

    void add_twist_joints() {
        add_twist("thigh_twist", "hip", "knee", 0.15F, "hip", -0.5F);
        add_twist("calf_twist", "knee", "talocrural", 0.85F, "talocrural", 0.6F);
        add_twist("upperarm_twist", "shoulder", "elbow", 0.2F, "shoulder", -0.5F);
        add_twist("forearm_twist_1", "elbow", "radiocarpal", 0.5F, "radiocarpal", 0.4F);
        add_twist("forearm_twist_2", "elbow", "radiocarpal", 0.9F, "radiocarpal", 0.85F);
    }

    Source& source_;
    Centres centres_;
    std::map<std::string, Index> points_;
    Armature armature_;
    std::string side_;
};

}  // namespace

Armature make_armature(Source& source) {
    return Builder(source).armature();
}

}  // namespace toile::bake
