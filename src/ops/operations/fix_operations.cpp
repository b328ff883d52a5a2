#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "registry.h"
#include "strokes.h"
#include "toile/skin/fix_tools.h"
#include "toile/skin/volume.h"

namespace toile {
namespace {

constexpr FieldInfo region_parameter{
    .name = "region", .help = "The name of a region of fixes, as list_fixes gives it", .required = true};

void require_skinning(const Object& object) {
    const Figure figure = figure_of(object);
    if (std::ranges::none_of(figure.surfaces, [](const Surface& surface) { return surface.weights != nullptr; })) {
        throw Error(fmt::format("'{}' is not bound to a skeleton: rig it first", object.name));
    }
}

std::vector<int> joints_named(const Figure& figure, const std::vector<std::string>& names) {
    std::vector<int> joints;
    for (const std::string& name : names) {
        const int joint = figure.skeleton->joint(name);
        if (const auto& drive = figure.skeleton->joints[joint].drive) {
            throw Error(fmt::format("{} is driven by {}: name that instead", name,
                                    figure.skeleton->joints[drive->source].name));
        }
        joints.push_back(joint);
    }
    return joints;
}

Value names_of(const Figure& figure, const std::vector<int>& joints) {
    Value::List names;
    for (const int joint : joints) {
        names.emplace_back(figure.skeleton->joints[joint].name);
    }
    return names;
}

std::string method_note(SkinMethod before) {
    return fmt::format("the skinning method is now psd, since {} {}", enum_names(before).at(static_cast<int>(before)),
                       before == SkinMethod::eigenskin ? "shows fixes only to within 1 mm" : "shows no fixes");
}

struct SculptFix {
    Value object;
    FixBrush brush = FixBrush::grab;
    BrushStroke stroke;
    std::vector<std::string> joints;
    std::optional<double> time;

    static void fields(auto& self, auto&& field) {
        field(self.object, rigged_parameter);
        field(self.brush,
              {.name = "brush",
               .help = "Grab takes the skin at the first point to the last; smooth evens it out all along"});
        BrushStroke::fields(self.stroke, field);
        field(self.joints, {.name = "joints",
                            .help = "The joints that the fix depends on; those that bend the skin there if left out"});
        field(self.time, seen_time_parameter);
    }
    void validate() const { stroke.validate(); }

    void run(Work& work) const {
        const Object& sculpted = rigged_for(work.scene, object);
        require_skinning(sculpted);
        const SeenSkin skin(work.scene, sculpted, time);
        const FixScene seen{skin.pose, shown_morphs(work.scene, sculpted, time), skin.world_from_model};
        edit_skin(work.scene, sculpted.id, [&](Figure& figure) {
            if (figure.method != SkinMethod::psd) {
                work.report.notes.push_back(method_note(figure.method));
            }
            const SculptedFix fix = sculpt_fix(figure, seen, brush, stroke, joints_named(figure, joints));
            if (stroke.mirror && !fix.mirrored) {
                work.report.warnings.emplace_back("the fix is not mirrored: there is no skin at its mirror image");
            }
            work.report.data = Value::Record{{"region", fix.region}, {"joints", names_of(figure, fix.joints)}};
        });
    }
};

struct SolveFixes {
    Value object;
    std::vector<std::string> joints;

    static void fields(auto& self, auto&& field) {
        field(self.object, rigged_parameter);
        field(self.joints, {.name = "joints", .help = "Their names; all that are thicker than a finger if left out"});
    }

    void run(Work& work) const {
        const Object& solved = rigged_for(work.scene, object);
        require_skinning(solved);
        edit_skin(work.scene, solved.id, [&](Figure& figure) {
            std::vector<int> fixed;
            std::vector<std::string> reasons;
            int count = 0;
            for (const SolvedJoint& joint : solve_fixes(figure, joints_named(figure, joints), work.context.progress)) {
                count += joint.fixes;
                if (joint.fixes > 0) {
                    fixed.push_back(joint.joint);
                } else if (!joints.empty()) {
                    reasons.push_back(fmt::format("{} gets no fixes: it {}", figure.skeleton->joints[joint.joint].name,
                                                  joint.skipped));
                }
            }
            if (fixed.empty()) {
                throw Error(reasons.empty() ? "no joint bends enough skin to need fixes: its parts move rigidly"
                                            : reasons.front());
            }
            std::ranges::copy(reasons, std::back_inserter(work.report.warnings));
            work.report.notes.push_back(
                fmt::format("solved {} fixes at {} joint{}", count, fixed.size(), fixed.size() == 1 ? "" : "s"));
            if (figure.method == SkinMethod::lbs || figure.method == SkinMethod::dqs) {
                work.report.notes.push_back(method_note(figure.method));
                figure.method = SkinMethod::psd;
            }
            work.report.data = Value::Record{{"joints", names_of(figure, fixed)}, {"fixes", count}};
        });
    }
};

struct RemoveFix {
    Value object;
    std::string region;
    std::optional<int> number;

    static void fields(auto& self, auto&& field) {
        field(self.object, rigged_parameter);
        field(self.region, region_parameter);
        field(self.number, {.name = "number", .help = "Of one fix in it, from 1; all if left out", .minimum = 1});
    }

    void run(Work& work) const {
        edit_skin(work.scene, rigged_for(work.scene, object).id,
                  [&](Figure& figure) { remove_fix(figure, region, number.value_or(0)); });
    }
};

struct PoseAsFix {
    Value object;
    std::string region;
    int number = 1;
    std::optional<double> time;

    static void fields(auto& self, auto&& field) {
        field(self.object, rigged_parameter);
        field(self.region, region_parameter);
        field(self.number, {.name = "number", .help = "Of the fix in it, from 1", .minimum = 1});
        field(self.time, seen_time_parameter);
    }

    void run(Work& work) const {
        const Object& posed = rigged_for(work.scene, object);
        const Figure figure = figure_of(posed);
        const FixEntry fix = find_fix(figure, region, number);
        const Pose beneath = played_pose(work.scene, posed, time);
        edit_part<RiggedPart>(work.scene, posed.id, [&](RiggedPart& part) {
            for (std::size_t j = 0; j < fix.joints.size(); ++j) {
                part.pose[figure.skeleton->joints[fix.joints[j]].name] =
                    (fix.rotations[j] * beneath[fix.joints[j]].rotation.conjugate()).normalized();
            }
        });
    }
};

/// The parameters of a query about the skin as it is seen.
struct Seen {
    Value object;
    std::optional<double> time;

    static void fields(auto& self, auto&& field) {
        field(self.object, rigged_parameter);
        field(self.time, seen_time_parameter);
    }
};

struct ListFixes : Seen {
    void run(Work& work) const {
        const SeenSkin skin(work.scene, rigged_for(work.scene, object), time);
        Value::List fixes;
        for (const FixEntry& fix : list_fixes(skin.figure, skin.pose)) {
            fixes.emplace_back(Value::Record{{"region", fix.region},
                                             {"number", fix.number},
                                             {"pose", fix.label},
                                             {"origin", to_value(fix.origin)},
                                             {"weight", fix.weight}});
        }
        work.report.data =
            Value::Record{{"fixes", fixes},
                          {"bytes", Value::Record{{"psd", fix_bytes(skin.figure, SkinMethod::psd)},
                                                  {"eigenskin", fix_bytes(skin.figure, SkinMethod::eigenskin)}}}};
    }
};

Value by_method(const VolumeLosses& lost) {
    Value::Record record;
    for (std::size_t m = 0; m < lost.size(); ++m) {
        record.emplace_back(enum_names(SkinMethod{}).at(m), lost.at(m));
    }
    return record;
}

struct MeasureVolume : Seen {
    void run(Work& work) const {
        const SeenSkin skin(work.scene, rigged_for(work.scene, object), time);
        const SkinVolume measured = skin_volume(skin.figure, skin.pose, 16, work.context.progress);
        Value::List joints;
        for (const JointVolume& near : measured.joints) {
            joints.emplace_back(Value::Record{{"joint", skin.figure.skeleton->joints[near.joint].name},
                                              {"angle", near.angle},
                                              {"lost", by_method(near.lost)}});
        }
        if (!measured.closed) {
            work.report.notes.emplace_back("the mesh is not closed: it is measured with its holes capped");
        }
        work.report.data = Value::Record{{"volume", measured.volume},
                                         {"closed", measured.closed},
                                         {"lost", by_method(measured.lost)},
                                         {"joints", joints}};
    }
};

}  // namespace

std::vector<Operation> fix_operations() {
    return {
        define<SculptFix>({.name = "sculpt_fix",
                           .title = "Sculpt fix",
                           .help = "Adds a stroke to the pose fix at the pose that is seen. The fix fades as its "
                                   "joints leave that pose, and is gone in the bind pose."}),
        define<SolveFixes>({.name = "solve_fixes",
                            .title = "Solve fixes",
                            .help = "Gives joints pose fixes that keep the skin's volume as they bend. It replaces "
                                    "the fixes that were solved for them before, and keeps sculpted ones.",
                            .slow = true}),
        define<RemoveFix>(
            {.name = "remove_fix", .title = "Remove fix", .help = "Removes one pose fix, or a whole region of them."}),
        define<PoseAsFix>({.name = "pose_as_fix",
                           .title = "Pose as fix",
                           .help = "Turns the joints that a pose fix depends on to where it holds in full."}),
        define<ListFixes>({.name = "list_fixes",
                           .title = "List fixes",
                           .help = "Gives each pose fix with its weight at the pose that is seen, and the memory "
                                   "that psd and eigenskin need for them.",
                           .edits = false}),
        define<MeasureVolume>({.name = "skin_volume",
                               .title = "Volume lost",
                               .help = "Gives the volume that each skinning method loses at the pose that is seen: "
                                       "in all, and at each of the 16 joints that bend the most skin.",
                               .edits = false})};
}

}  // namespace toile
