#include <fmt/format.h>

#include "registry.h"
#include "strokes.h"
#include "toile/core/text.h"
#include "toile/skin/skin_drag.h"

namespace toile {
namespace {

constexpr FieldInfo mode_parameter{.name = "mode", .help = "What the brush does"};
constexpr FieldInfo value_parameter{
    .name = "value", .help = "What is set, added or subtracted under full strength", .minimum = 0, .maximum = 1};

/// Throws Error if it has no weights.
const Object& skinned_for(const Scene& scene, const Value& name_or_id) {
    const Object& object = rigged_for(scene, name_or_id);
    if (std::ranges::none_of(figure_of(object).surfaces,
                             [](const Surface& surface) { return surface.weights != nullptr; })) {
        throw Error(fmt::format("'{}' has no weights yet: rig it first", object.name));
    }
    return object;
}

/// Runs `change` with the object's locks.
void edit_weights(Work& work, const Value& object, const std::function<void(Figure&, const Locks&)>& change) {
    const Object& target = skinned_for(work.scene, object);
    const Locks locks = locks_of(target);
    edit_skin(work.scene, target.id, [&](Figure& figure) { change(figure, locks); });
}

/// Throws Error if it is locked.
int free_joint(const Figure& figure, const std::string& name, const Locks& locks) {
    const int joint = figure.skeleton->joint(name);
    if (locks[joint]) {
        throw Error(fmt::format("the weights of {} are locked", name));
    }
    return joint;
}

struct SetSkinMethod {
    Value object;
    SkinMethod method = SkinMethod::psd;

    static void fields(auto& self, auto&& field) {
        field(self.object, rigged_parameter);
        field(self.method, {.name = "method", .help = "How the skin follows the joints", .required = true});
    }

    void run(Work& work) const {
        const Object& target = skinned_for(work.scene, object);
        const auto has_fixes = [](const Surface& surface) { return !surface.fixes.empty(); };
        if ((method == SkinMethod::psd || method == SkinMethod::eigenskin) &&
            std::ranges::none_of(figure_of(target).surfaces, has_fixes)) {
            work.report.notes.push_back(
                fmt::format("'{}' has no pose fixes yet, so it bends as with lbs", target.name));
        }
        edit_skin(work.scene, target.id, [&](Figure& figure) { figure.method = method; });
    }
};

struct PaintDualMask {
    Value object;
    WeightPaint paint;
    BrushStroke stroke;
    std::optional<double> time;

    static void fields(auto& self, auto&& field) {
        field(self.object, rigged_parameter);
        field(self.paint.mode, mode_parameter);
        field(self.paint.value, value_parameter);
        BrushStroke::fields(self.stroke, field);
        field(self.time, seen_time_parameter);
    }
    void validate() const { stroke.validate(); }

    [[nodiscard]] WeightPaint laid(Work& work) const {
        auto cover = SeenSkin(work.scene, skinned_for(work.scene, object), time).cover(stroke);
        if (std::ranges::count(cover, 0.0F) == std::ssize(cover)) {
            work.report.notes.emplace_back("the stroke touches no vertex");
        }
        return {paint.mode, paint.value, std::move(cover), stroke.mirror};
    }

    void run(Work& work) const {
        const WeightPaint stroked = laid(work);
        edit_weights(work, object, [&](Figure& figure, const Locks& /*locks*/) { paint_dual_mask(figure, stroked); });
    }
};

struct PaintWeights {
    PaintDualMask brush;
    std::string joint;

    static void fields(auto& self, auto&& field) {
        PaintDualMask::fields(self.brush, field);
        field(self.joint, {.name = "joint", .help = "Whose weights are painted; smoothing needs none"});
    }
    void validate() const {
        brush.validate();
        if (joint.empty() && brush.paint.mode != PaintMode::smooth) {
            throw Error("name the joint whose weights are painted");
        }
    }

    void run(Work& work) const {
        const WeightPaint stroked = brush.laid(work);
        edit_weights(work, brush.object, [&](Figure& figure, const Locks& locks) {
            paint_weights(figure, stroked.mode == PaintMode::smooth ? 0 : free_joint(figure, joint, locks), stroked,
                          locks);
        });
    }
};

struct SmoothWeights {
    Value object;
    std::string joint;
    int steps = 2;

    static void fields(auto& self, auto&& field) {
        field(self.object, rigged_parameter);
        field(self.joint,
              {.name = "joint", .help = "Smooth only where this joint holds the skin; everywhere if left out"});
        field(self.steps, {.name = "steps", .help = "Each reaches one edge further", .minimum = 1, .maximum = 100});
    }

    void run(Work& work) const {
        edit_weights(work, object, [&](Figure& figure, const Locks& locks) {
            for (int step = 0; step < steps; ++step) {
                work.context.progress.check();
                smooth_weights(figure, cover(figure, locks), 1, locks);
            }
        });
    }

    [[nodiscard]] std::vector<float> cover(const Figure& figure, const Locks& locks) const {
        const auto graph = skin_graph(figure);
        std::vector<float> cover(graph->size(), joint.empty() ? 1 : 0);
        const int index = joint.empty() ? -1 : free_joint(figure, joint, locks);
        for (Index node = 0; index >= 0 && node < graph->size(); ++node) {
            const SkinVertex& at = graph->vertices[node];
            if (const auto& weights = figure.surfaces[at.surface].weights;
                weights && (*weights)[at.vertex].weight_of(index) > 0) {
                cover[node] = 1;
                for (const Index other : graph->neighbours(node)) {
                    cover[other] = 1;
                }
            }
        }
        return cover;
    }
};

struct MirrorWeights {
    Value object;
    BodySide from = BodySide::left;

    static void fields(auto& self, auto&& field) {
        field(self.object, rigged_parameter);
        field(self.from, {.name = "from", .help = "The side that is kept: the figure's own left or right"});
    }

    void run(Work& work) const {
        edit_weights(work, object, [&](Figure& figure, const Locks& locks) { mirror_weights(figure, from, locks); });
    }
};

struct NormaliseWeights {
    Value object;
    int limit = max_influences;
    float least = 0.01F;

    static void fields(auto& self, auto&& field) {
        field(self.object, rigged_parameter);
        field(self.limit,
              {.name = "limit", .help = "The most joints for a vertex", .minimum = 1, .maximum = max_influences});
        field(self.least, {.name = "least", .help = "Smaller weights are dropped", .minimum = 0, .maximum = 1});
    }

    void run(Work& work) const {
        edit_weights(work, object,
                     [&](Figure& figure, const Locks& locks) { normalise_weights(figure, limit, least, locks); });
    }
};

struct LockWeights {
    Value object;
    std::string joint;
    bool locked = true;

    static void fields(auto& self, auto&& field) {
        field(self.object, rigged_parameter);
        field(self.joint, {.name = "joint", .help = "One joint; all if left out"});
        field(self.locked, {.name = "locked", .help = "Whether its weights are kept from changing"});
    }

    void run(Work& work) const {
        const Object& target = rigged_for(work.scene, object);
        const auto skeleton = figure_of(target).skeleton;
        Locks locks = joint.empty() ? Locks(skeleton->joints.size(), locked) : locks_of(target);
        if (!joint.empty()) {
            locks[skeleton->joint(joint)] = locked;
        }
        edit_part<RiggedPart>(work.scene, target.id, [&](RiggedPart& part) {
            part.locked.clear();
            for (std::size_t j = 0; j < locks.size(); ++j) {
                if (locks[j]) {
                    part.locked.push_back(skeleton->joints[j].name);
                }
            }
        });
    }
};

struct DragSkin {
    Value object;
    SkinVertex at;
    Vec3 to = Vec3::Zero();
    float radius = 0;
    std::optional<double> time;

    static void fields(auto& self, auto&& field) {
        field(self.object, rigged_parameter);
        field(self.at.surface, {.name = "surface", .help = "Which of its surfaces, from 0", .minimum = 0});
        field(self.at.vertex, {.name = "vertex", .help = "Which of that surface's vertices, from 0", .required = true});
        field(
            self.to,
            {.name = "to", .help = "Where it is to go, in the world", .quantity = Quantity::length, .required = true});
        field(self.radius, {.name = "radius",
                            .help = "How far around it the skin takes part of the change",
                            .quantity = Quantity::length,
                            .minimum = 0,
                            .maximum = 1e3});
        field(self.time, seen_time_parameter);
    }

    void run(Work& work) const {
        const SeenSkin seen(work.scene, skinned_for(work.scene, object), time);
        const std::vector<Surface>& surfaces = seen.figure.surfaces;
        if (at.surface >= std::ssize(surfaces) || !surfaces[at.surface].weights ||
            at.vertex >= surfaces[at.surface].mesh.positions.size()) {
            throw Error(fmt::format("surface {} has no skinned vertex {}", at.surface, at.vertex));
        }
        const Surface& surface = surfaces[at.surface];
        const Vec3 from = seen.world_from_model * deformed_positions(surface, seen.deformed[at.surface])[at.vertex];
        const auto cover = radius > 0 ? seen.cover({.points = {from}, .radius = radius}) : std::vector<float>();
        edit_weights(work, object, [&](Figure& figure, const Locks& locks) {
            if (reach_of(figure, seen.deformed, at, locks).edges.empty()) {
                work.report.notes.emplace_back("no weights can move this vertex: bend or unlock a joint near it");
            }
            const Vec3 reached =
                drag_skin(figure, seen.deformed, at, seen.world_from_model.inverse() * to, cover, locks);
            work.report.data["reached"] = to_value(Vec3(seen.world_from_model * reached));
            const Influences& solved = (*figure.surfaces[at.surface].weights)[at.vertex];
            Value weights = Value::Record{};
            for (int i = 0; i < max_influences && solved.weights[i] > 0; ++i) {
                weights[figure.skeleton->joints[solved.joints[i]].name] = to_value(solved.weights[i]);
            }
            work.report.data["weights"] = std::move(weights);
        });
    }
};

struct SetMorph {
    Value object;
    std::string name;
    float weight = 1;

    static void fields(auto& self, auto&& field) {
        field(self.object, rigged_parameter);
        field(self.name, {.name = "name", .help = "The morph target's", .required = true});
        field(self.weight,
              {.name = "weight", .help = "0 is off, and 1 its whole shape", .minimum = -10, .maximum = 10});
    }

    void run(Work& work) const {
        const Object& target = rigged_for(work.scene, object);
        std::vector<std::string> names;
        for (const Surface& surface : figure_of(target).surfaces) {
            if (surface.morphs) {
                std::ranges::transform(*surface.morphs, std::back_inserter(names), &Morph::name);
            }
        }
        if (std::ranges::count(names, name) == 0) {
            throw_unknown_name("morph target", name, names);
        }
        edit_part<RiggedPart>(work.scene, target.id, [&](RiggedPart& part) { part.morphs[name] = weight; });
    }
};

}  // namespace

std::vector<Operation> weight_operations() {
    return {
        define<SetSkinMethod>({.name = "set_skin_method",
                               .title = "Set skinning method",
                               .help = "Chooses linear blending, dual quaternions, or linear blending with the pose "
                                       "fixes, whole or compressed."}),
        define<PaintWeights>(
            {.name = "paint_weights",
             .title = "Paint weights",
             .help = "Changes a joint's weights under a stroke. The other unlocked joints make up the difference."}),
        define<PaintDualMask>({.name = "paint_dual_mask",
                               .title = "Paint dual quaternion mask",
                               .help = "Paints where the method `dqs` uses dual quaternions (1, as it does at first) "
                                       "and where linear blending (0)."}),
        define<SmoothWeights>({.name = "smooth_weights",
                               .title = "Smooth weights",
                               .help = "Evens out the unlocked weights between neighbouring vertices.",
                               .slow = true}),
        define<MirrorWeights>({.name = "mirror_weights",
                               .title = "Mirror weights",
                               .help = "Copies one side's weights to the other. Parts that have no twin keep theirs."}),
        define<NormaliseWeights>(
            {.name = "normalise_weights",
             .title = "Normalise weights",
             .help = "Drops small and surplus weights, and scales the other unlocked ones to sum to 1."}),
        define<LockWeights>(
            {.name = "lock_weights", .title = "Lock weights", .help = "Locks or unlocks a joint's weights."}),
        define<DragSkin>({.name = "drag_skin",
                          .title = "Drag skin",
                          .help = "Solves a vertex's weights so that it comes as near to a point as weights can bring "
                                  "it. Reports `reached` and `weights`."}),
        define<SetMorph>({.name = "set_morph", .title = "Set morph", .help = "Applies a morph target.", .keys = true})};
}

}  // namespace toile
