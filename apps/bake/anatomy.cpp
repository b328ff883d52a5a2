#include "anatomy.h"

#include <functional>

#include "rigging.h"
#include "toile/core/files.h"

namespace toile::bake {
namespace {

std::string on_right(std::string name) {
    return name.starts_with("l_") ? name.replace(0, 1, "r") : name;
}

void add_landmarks(Template& model, const Source& source, const Value& list) {
    Armature& armature = model.armature;
    for (std::size_t j = 0; j < armature.joints.size(); ++j) {
        model.anatomy.landmarks[armature.skeleton.joints[j].name] = armature.joints[j].centre;
    }
    const auto add = [&](const std::string& name, Index vertex, const std::string& joint) {
        model.anatomy.landmarks[name] = vertex;
        if (!joint.empty()) {
            armature.skeleton.sites.push_back({name, armature.skeleton.joint(joint)});
            armature.sites.push_back(vertex);
        }
    };
    for (const Value& entry : list.list()) {
        const std::string& name = entry.at("name").text();
        const auto vertex = static_cast<Index>(entry.at("vertex").number());
        const std::string joint = entry.find("joint") != nullptr ? entry.at("joint").text() : "";
        add(name, vertex, joint);
        if (name.starts_with("l_")) {
            add(on_right(name), source.mirror(vertex), on_right(joint));
        }
    }
}

class RegionMaker {
public:
    RegionMaker(Template& model, const Source& source, const Points& shape)
        : model_(model), source_(source), shape_(shape), edges_(triangle_edges(*model.skin.mesh.topology)) {}

    [[nodiscard]] Vec3 at(const std::string& landmark) const { return shape_[model_.anatomy.landmarks.at(landmark)]; }

    [[nodiscard]] std::vector<float> below(std::string_view joint) const {
        return share_below(model_.armature.skeleton, *model_.skin.weights, joint);
    }

    /// The edges whose ends are both `inside`, which is asked of the left half alone.
    /// A name with "l_" makes one region for each side.
    void add(const std::string& name, const std::function<bool(Index, const Vec3&)>& inside) {
        const auto holds = [&](Index vertex) {
            const Index twin = shape_[vertex].x() < 0 ? source_.mirror(vertex) : vertex;
            return inside(twin, shape_[twin]);
        };
        for (const Edge& edge : edges_) {
            if (holds(edge.a) && holds(edge.b)) {
                const bool right = shape_[edge.a].x() + shape_[edge.b].x() < 0;
                model_.anatomy.regions[right ? on_right(name) : name].push_back(edge);
            }
        }
    }

private:
    Template& model_;
    const Source& source_;
    const Points& shape_;
    std::vector<Edge> edges_;
};

void add_trunk_regions(RegionMaker& make) {
    const std::vector<float> arm = make.below("l_shoulder");
    const std::vector<float> head = make.below("skullbase");
    const Vec3 armpit = make.at("l_armpit");
    const Vec3 crotch = make.at("crotch");
    // The arm begins where a sleeve would: outside the line from the armpit to the acromion.
    const auto on_trunk = [&](Index v, const Vec3& p) {
        const float edge = p.y() > armpit.y() ? make.at("l_acromion").x() + 0.015F : armpit.x() + 0.002F;
        return (arm[v] < 0.02F || p.x() < edge) && head[v] < 0.5F;
    };
    const auto band = [&](const std::string& name, float low, float high) {
        make.add(name, [&](Index v, const Vec3& p) { return on_trunk(v, p) && p.y() > low && p.y() < high; });
    };
    band("trunk", crotch.y(), make.at("neck_back").y());
    band("belly", make.at("l_buttock").y(), make.at("l_thelion").y() - 0.045F);
    band("seat", crotch.y() - 0.1F, make.at("l_waist_side").y());
    // The tape passes under the breasts, even where they hang below it.
    make.add("ribs", [&](Index v, const Vec3& p) {
        const Vec3 bust = make.at("l_thelion");
        return on_trunk(v, p) && p.y() > make.at("navel").y() && p.y() < armpit.y() &&
               (p - bust).norm() > 0.95F * (make.at("l_underbust") - bust).norm();
    });
    // A tape pulled up under the arms presses the folds of the armpits aside.
    make.add("chest_wall", [&](Index v, const Vec3& p) {
        return on_trunk(v, p) && p.y() > make.at("l_waist_side").y() && p.x() < armpit.x() - 0.008F;
    });
    make.add("midline", [&](Index, const Vec3& p) { return p.x() < 1e-5F && p.y() < make.at("l_thelion").y(); });
    make.add("crotch",
             [&](Index, const Vec3& p) { return (p - crotch).norm() < 0.075F && p.y() < crotch.y() + 0.03F; });
    make.add("neck", [&](Index v, const Vec3& p) {
        return head[v] < 0.6F && p.y() > make.at("suprasternale").y() && p.x() < make.at("l_neck_base").x() + 0.015F;
    });
    make.add("skull", [&](Index, const Vec3& p) {
        const bool ear = (p - make.at("l_tragion")).norm() < 0.042F && p.x() > make.at("l_tragion").x() - 0.003F &&
                         p.y() < make.at("sellion").y() + 0.006F;
        return p.y() > make.at("l_infraorbitale").y() && !ear && (p - make.at("l_eyeball_joint")).norm() > 0.02F;
    });
}

void add_limb_regions(RegionMaker& make) {
    const std::vector<float> arm = make.below("l_shoulder");
    const std::vector<float> hand = make.below("l_radiocarpal");
    const auto down_the_leg = [&](const std::string& name, float low, float high) {
        make.add(name, [&](Index v, const Vec3& p) { return arm[v] == 0 && p.y() > low && p.y() < high; });
    };
    down_the_leg("l_thigh", make.at("l_knee").y(), make.at("l_buttock").y());
    down_the_leg("l_leg", make.at("l_talocrural").y() / 2, make.at("l_knee").y() + 0.15F);
    down_the_leg("l_foot", -1, make.at("l_talocrural").y() * 0.8F);

    const Vec3 shoulder = make.at("l_shoulder");
    const Vec3 elbow = make.at("l_elbow");
    const Vec3 wrist = make.at("l_radiocarpal");
    const auto share = [](const Vec3& p, const Vec3& from, const Vec3& to) {
        return (p - from).dot(to - from) / (to - from).squaredNorm();
    };
    make.add("l_arm", [&](Index v, const Vec3& p) { return arm[v] > 0.02F && share(p, elbow, wrist) < 1.05F; });
    make.add("l_upper_arm", [&](Index v, const Vec3& p) {
        return p.x() > make.at("l_armpit").x() + 0.003F && arm[v] > 0.3F && share(p, shoulder, elbow) < 1;
    });
    make.add("l_forearm", [&](Index v, const Vec3& p) {
        const float place = share(p, elbow, wrist);
        return arm[v] > 0.9F && place > -0.05F && (hand[v] < 0.5F || place < 1.15F);
    });
}

}  // namespace

void add_anatomy(Template& model, const Source& source, const Points& shape,
                 const std::filesystem::path& landmark_file) {
    add_landmarks(model, source, parse_json(read_file(landmark_file)).at("landmarks"));
    RegionMaker make(model, source, shape);
    add_trunk_regions(make);
    add_limb_regions(make);
}

}  // namespace toile::bake
