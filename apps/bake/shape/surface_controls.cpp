#include "shape/controls.h"

namespace toile::bake {
namespace {

/// Near `x` for large positive `x`, and near 0 for large negative `x`, with a bend about `softness` wide.
float soft_positive(float x, float softness) {
    return (x + std::hypot(x, softness)) / 2;
}

/// The breadth of the trunk, and its depth before and behind the spine, as far as `where` says at each height.
void add_trunk_band(const Clay& clay, const std::string& name, const std::function<float(float)>& where, float freedom,
                    float variety, std::vector<Control>& controls) {
    const float middle = clay.at("l_armpit").z();
    const float neck = clay.at("l_neck_base").y();
    const auto share = [&](const Vec3& p) { return where(p.y()) * smoothstep(neck + 0.03F, neck - 0.07F, p.y()); };
    // The arms hang from the ribs, and must make room for them.
    const Vec3 armpit = clay.at("l_armpit");
    const auto breadth = [&](Index p, const Vec3& place) -> Vec3 {
        return Vec3::UnitX() * std::lerp(place.x() * share(place), armpit.x() * share(armpit), clay.arm(p));
    };
    const auto depth = [&](float side) {
        return clay.mirrored([&](Index p, const Vec3& place) -> Vec3 {
            // Flesh goes on as a layer: scaling would deepen the hollow of the back with every kilogram.
            const float layer =
                0.09F * std::tanh(soft_positive(side * (place.z() - middle), 0.03F) / (side > 0 ? 0.08F : 0.05F));
            return Vec3::UnitZ() * side * layer * share(place) * (1 - clay.arm(p));
        });
    };
    controls.push_back({name + "_breadth", clay.mirrored(breadth), freedom, variety});
    controls.push_back({name + "_front", depth(1), 1.3F * freedom, variety});
    controls.push_back({name + "_back", depth(-1), freedom, variety});
}

void add_trunk(const Clay& clay, std::vector<Control>& controls) {
    const float crotch = clay.at("crotch").y();
    const float knee = clay.at("l_knee").y();
    // Hips and thighs share one outline, which tapers to the knee.
    const auto above_knee = [&](float y) { return smoothstep(knee - 0.2F, crotch + 0.1F, y); };
    add_trunk_band(clay, "trunk", above_knee, 0.1F, 0, controls);
    add_trunk_band(
        clay, "hips", [&](float y) { return above_knee(y) * smoothstep(crotch + 0.35F, crotch, y); }, 0.07F, 0,
        controls);
    const auto band = [&](const char* name, const char* landmark, float lift, float width, float freedom,
                          float variety) {
        const float level = clay.at(landmark).y() + lift;
        add_trunk_band(clay, name, [&](float y) { return bell(y, level, width); }, freedom, variety, controls);
    };
    band("belly", "navel", 0, 0.115F, 0.05F, 0);
    band("midriff", "l_lower_ribs", 0, 0.065F, 0.035F, 0.045F);
    band("chest", "l_thelion", 0.02F, 0.075F, 0.05F, 0.025F);
    band("yoke", "l_shoulder", 0, 0.06F, 0.035F, 0.04F);

    // A section of a real trunk is squarer than the sculpted one.
    const Vec3 side = clay.at("l_waist_side");
    const auto square = [&](Index p, const Vec3& place) -> Vec3 {
        const Vec3 radial(place.x(), 0, place.z() - side.z());
        const float diagonal = std::pow(
            2.8F * radial.x() * radial.z() / (radial.x() * radial.x() + 2 * radial.z() * radial.z() + 1e-3F), 2.0F);
        return radial * diagonal * bell(place.y(), side.y() - 0.04F, 0.14F) * (1 - clay.arm(p));
    };
    controls.push_back({"squareness", clay.mirrored(square), 0.03F});

    const Vec3 base = clay.at("vc7");
    const Vec3 axis = (clay.at("vc1") - base).normalized();
    const Vec3 centre = (clay.at("neck_front") + clay.at("neck_back")) / 2;
    const auto neck = [&](Index p, const Vec3& place) -> Vec3 {
        const float along = axis.dot(place - centre);
        const Vec3 radial = place - centre - along * axis;
        return radial * bell(along, 0, 0.05F) * smoothstep(1, 0.55F, clay.head(p)) *
               smoothstep(0.15F, 0.055F, radial.norm());
    };
    controls.push_back({"neck", clay.mirrored(neck), 0.1F});
}

/// How far the inside of the left leg is from the middle at this height; 0 above the crotch.
float gap_at(const Clay& clay, float height) {
    const Section section =
        cut_edges(clay.model().anatomy.regions.at("l_thigh"), clay.shape(), {Vec3(0, height, 0), Vec3::UnitY()});
    return std::ranges::min(section, {}, [](const SectionPoint& point) { return point.position.x(); }).position.x();
}

/// Flesh fills the gap between the thighs, until they lie flat against each other.
Control inner_thighs(const Clay& clay) {
    const float crotch = clay.at("crotch").y();
    const float knee = clay.at("l_knee").y();
    const float middle = std::lerp(crotch, knee, 0.45F);
    const float opening = gap_at(clay, middle) / (crotch + 0.02F - middle);
    const auto field = [&](Index p, const Vec3& place) -> Vec3 {
        const float gap = opening * std::max(0.0F, crotch + 0.02F - place.y());
        const float inside = place.x() * smoothstep(0.12F, -0.01F, place.x() - gap);
        const float on_thigh =
            smoothstep(knee - 0.12F, crotch - 0.03F, place.y()) * smoothstep(crotch + 0.12F, crotch, place.y());
        return -Vec3::UnitX() * inside * on_thigh * (1 - clay.arm(p));
    };
    return {"inner_thighs", clay.mirrored(field),
            0.01F,          0,
            false,          [](const Physique& person) { return 0.76F * smoothstep(12, 34, person.bmi); }};
}

void add_legs(const Clay& clay, std::vector<Control>& controls) {
    const Vec3 hip = clay.at("l_hip");
    const Vec3 knee = clay.at("l_knee");
    const Vec3 ankle = clay.at("l_talocrural");
    const float crotch = clay.at("crotch").y();
    const auto add = [&](const char* name, const std::function<float(float)>& where, float freedom, float variety) {
        const auto field = [&](Index p, const Vec3& place) -> Vec3 {
            const Vec3& end = place.y() > knee.y() ? hip : ankle;
            Vec3 radial = place - knee - (end - knee) * (place.y() - knee.y()) / (end.y() - knee.y());
            // Between the other thigh and the hip's outline, a thigh grows mostly in depth.
            const float high = smoothstep(knee.y(), crotch, place.y());
            radial.x() = std::lerp(radial.x(), 0.4F * place.x(), high);
            radial.z() -= 0.012F * high;
            const float on_leg = smoothstep(crotch + 0.22F, crotch - 0.06F, place.y()) *
                                 smoothstep(0.3F * ankle.y(), 1.4F * ankle.y(), place.y());
            const float off_middle = smoothstep(-0.04F, 0.06F, place.x());
            return radial * where(place.y()) * on_leg * off_middle * (1 - clay.arm(p));
        };
        controls.push_back({name, clay.mirrored(field), freedom, variety, true});
    };
    const auto around = [](float level, float width) { return [=](float y) { return bell(y, level, width); }; };
    add("legs_girth", [](float) { return 1.0F; }, 0.08F, 0);
    add("thigh", around(crotch - 0.05F, 0.14F), 0.07F, 0);
    add("knee", around(knee.y(), 0.1F), 0.04F, 0.01F);
    add("below_knee", around(knee.y() - 0.05F, 0.06F), 0.02F, 0.03F);
    add("calf", around(std::lerp(ankle.y(), knee.y(), 0.6F), 0.11F), 0.05F, 0);
    add("ankle", around(1.3F * ankle.y(), 0.09F), 0.05F, 0);
    controls.push_back(inner_thighs(clay));
}

void add_arms(const Clay& clay, std::vector<Control>& controls) {
    const std::array joints{clay.at("l_shoulder"), clay.at("l_elbow"), clay.at("l_radiocarpal")};
    const Vec3 upper = joints[1] - joints[0];
    const Vec3 lower = joints[2] - joints[1];
    const Vec3 mitre = (upper.normalized() + lower.normalized()).normalized();
    // `where` takes 0 at the shoulder, 1 at the elbow and 2 at the wrist.
    const auto add = [&](const char* name, const std::function<float(float)>& where, float freedom) {
        const auto field = [&](Index p, const Vec3& place) -> Vec3 {
            const float past_elbow = smoothstep(-0.04F, 0.04F, mitre.dot(place - joints[1]));
            const float on_upper = (place - joints[0]).dot(upper) / upper.squaredNorm();
            const float on_lower = (place - joints[1]).dot(lower) / lower.squaredNorm();
            const Vec3 centre =
                (1 - past_elbow) * (joints[0] + on_upper * upper) + past_elbow * (joints[1] + on_lower * lower);
            const float along = std::lerp(on_upper, 1 + on_lower, past_elbow);
            return (place - centre) * where(along) * clay.arm(p) * smoothstep(-0.1F, 0.55F, along) *
                   smoothstep(2.35F, 1.98F, along);
        };
        controls.push_back({name, clay.mirrored(field), freedom, 0, true});
    };
    add("arms_girth", [](float) { return 1.0F; }, 0.08F);
    add("upper_arm", [](float along) { return bell(along, 0.45F, 0.4F); }, 0.07F);
    add("forearm", [](float along) { return bell(along, 1.25F, 0.35F); }, 0.05F);
    add("wrist", [](float along) { return bell(along, 2, 0.35F); }, 0.05F);
}

std::function<float(const Physique&)> with_bmi(float from, float to, float most) {
    return [=](const Physique& person) { return most * std::tanh(std::max(0.0F, (person.bmi - from) / (to - from))); };
}

/// The sculpted shapes, which say where flesh lies; they are not pushed past what was sculpted.
void add_sculpted(const Clay& clay, std::vector<Control>& controls) {
    const auto build = [&](const std::string& kind) { return clay.target("macrodetails/universal-{}-young-" + kind); };
    // Women are measured in a bra: their bust neither sags with the rest nor is smoothed away.
    const auto supported = [&](const Points& displacement, int passes) {
        const Points broad = clay.evened(displacement, 80);
        Points result = clay.evened(displacement, passes);
        for (Index p = 0; clay.sex() == Sex::female && p < result.size(); ++p) {
            const Vec3& place = clay.shape()[p];
            const float away = (Vec3(std::abs(place.x()), place.y(), place.z()) - clay.at("l_thelion")).norm();
            const float bust = smoothstep(0.13F, 0.07F, away);
            result[p] = (1 - bust) * result[p] + bust * Vec3(0.3F * broad[p].x(), 0, 0.5F * broad[p].z());
        }
        return result;
    };
    controls.push_back({"fat", supported(build("minmuscle-maxweight"), clay.sex() == Sex::female ? 14 : 10), 0.03F,
                        0.02F, false, with_bmi(22, 38, 0.9F)});
    controls.push_back(
        {"thin", clay.evened(build("averagemuscle-minweight"), 3), 0.03F, 0, false, with_bmi(22, 17, 0.6F)});
    const auto toned = [most = clay.sex() == Sex::male ? 0.35F : 0.1F](const Physique& person) {
        return most * smoothstep(34, 22, person.bmi) * smoothstep(75, 30, person.age);
    };
    controls.push_back({"muscle", clay.evened(build("maxmuscle-averageweight"), 2), 0.06F, 0.1F, false, toned});
    controls.push_back({"deltoids", clay.evened(clay.target("arms/?-upperarm-shoulder-muscle-incr"), 3), 0.1F, 0.1F,
                        false, [man = clay.sex() == Sex::male](const Physique&) { return man ? 0.5F : 0.0F; }});
    controls.push_back({"soft", supported(plus(clay.evened(clay.shape(), 3), clay.shape(), -1), 0), 0.01F, 0, false,
                        with_bmi(21, 34, 1)});
    // Under much fat the hip bones and ribs leave no trace; scaled up, they would be ledges.
    const Points heavy = plus(clay.shape(), controls.front().field, 0.8F);
    Points round = supported(plus(clay.evened(heavy, 30), heavy, -1), 0);
    for (Index p = 0; p < round.size(); ++p) {
        const Vec3& place = clay.shape()[p];
        round[p] *= smoothstep(clay.at("l_buttock").y() - 0.02F, clay.at("l_psis").y(), place.y()) *
                    smoothstep(clay.at("l_thelion").y(), clay.at("l_lower_ribs").y(), place.y()) * (1 - clay.arm(p)) *
                    smoothstep(clay.at("navel").z() - 0.01F, clay.at("navel").z() - 0.09F, place.z());
    }
    controls.push_back({"round", round, 0.01F, 0, false, with_bmi(28, 44, 1)});
    controls.push_back({"full_face",
                        plus(clay.target("head/head-fat-incr"), clay.target("neck/neck-double-incr"), 0.6F), 0.01F, 0,
                        false, with_bmi(26, 44, 0.8F)});
    controls.push_back({"paunch", clay.evened(clay.target("stomach/stomach-pregnant-incr"), 10), 0.05F, 0.02F, false,
                        with_bmi(26, 46, 0.45F)});
    controls.push_back({"buttocks", clay.evened(clay.target("buttocks/buttocks-volume-incr"), 6), 0.2F, 0.1F});

    const auto lean_back = [woman = clay.sex() == Sex::female](const Physique&) { return woman ? -0.4F : 0.0F; };
    controls.push_back(
        {"back_muscles", clay.evened(clay.target("torso/torso-muscle-dorsi-incr"), 6), 0.15F, 0.3F, false, lean_back});
    const Vec3 seat = clay.at("l_buttock");
    const auto lift = [&](Index, const Vec3& p) -> Vec3 { return Vec3::UnitY() * bell((p - seat).norm(), 0, 0.08F); };
    controls.push_back({"seat_height", clay.mirrored(lift), 0.006F});

    // The surveys say how the body changes with age, and the sculpt how the face does.
    Points old = plus(clay.source().adult(clay.sex(), "old"), clay.source().adult(clay.sex()), -1);
    const Vec3 sunk = old[clay.model().anatomy.landmarks.at("skullbase")];
    for (Index p = 0; p < old.size(); ++p) {
        old[p] = clay.head(p) * (old[p] - sunk) + 0.4F * (1 - clay.head(p)) * old[p] + 0.4F * clay.head(p) * sunk;
    }
    controls.push_back({"age", old, 1e-3F, 0, false,
                        [](const Physique& person) { return std::clamp((person.age - 28) / 60, 0.0F, 1.0F); }});
}

void add_bust(const Clay& clay, std::vector<Control>& controls) {
    const Vec3 point = clay.at("l_thelion");
    const auto shift = [&](const Vec3& direction) {
        return clay.mirrored([&](Index p, const Vec3& place) -> Vec3 {
            return direction * bell((place - point).norm(), 0, 0.06F) * smoothstep(0, 0.07F, place.x()) *
                   (1 - clay.arm(p));
        });
    };
    controls.push_back({"bust_height", shift(Vec3::UnitY()), 0.008F, 0.004F, true});
    controls.push_back({"bust_span", shift(Vec3::UnitX()), 0.004F, 0.008F});
    if (clay.sex() == Sex::female) {
        const std::string cup = "breast/female-young-averagemuscle-averageweight-";
        controls.push_back(
            {"cup", clay.target(cup + "maxcup-maxfirmness"), 0.08F, 0.12F, false, with_bmi(16, 32, 0.8F)});
    } else {
        controls.push_back({"pectorals", clay.evened(clay.target("torso/torso-muscle-pectoral-incr"), 3), 0.15F, 0.1F});
    }
}

}  // namespace

std::vector<Control> surface_controls(const Clay& clay) {
    std::vector<Control> controls;
    add_sculpted(clay, controls);
    add_trunk(clay, controls);
    add_bust(clay, controls);
    add_legs(clay, controls);
    add_arms(clay, controls);
    return controls;
}

}  // namespace toile::bake
