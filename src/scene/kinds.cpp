#include "toile/core/text.h"
#include "toile/scene/action_part.h"
#include "toile/scene/body_part.h"
#include "toile/scene/camera_part.h"
#include "toile/scene/canvas_part.h"
#include "toile/scene/character_part.h"
#include "toile/scene/cloth_part.h"
#include "toile/scene/crowd_part.h"
#include "toile/scene/follow_part.h"
#include "toile/scene/foot_lock_part.h"
#include "toile/scene/garment_part.h"
#include "toile/scene/goal_part.h"
#include "toile/scene/grasp_part.h"
#include "toile/scene/lattice_part.h"
#include "toile/scene/motion_part.h"
#include "toile/scene/photographs_part.h"
#include "toile/scene/physics_part.h"
#include "toile/scene/poses_part.h"
#include "toile/scene/prop_part.h"
#include "toile/scene/scan_part.h"
#include "toile/scene/sound_part.h"
#include "toile/scene/tape_part.h"
#include "toile/scene/tracks_part.h"
#include "toile/scene/views_part.h"

namespace toile {

std::span<const Kind* const> kinds() {
    static const std::array all{
        &BodyPart().kind(),        &CanvasPart().kind(),       &CharacterPart().kind(), &ClothPart().kind(),
        &CrowdPart().kind(),       &GarmentPart().kind(),      &GroupPart().kind(),     &MotionPart().kind(),
        &PhotographsPart().kind(), &ScanPart().kind(),         &TapePart().kind(),      &ViewsPart().kind(),
        &PosesPart().kind(),       &GoalPart().kind(),         &GraspPart().kind(),     &FootLockPart().kind(),
        &PhysicsPart().kind(),     &PhysicsWorldPart().kind(), &FollowPart().kind(),    &LatticePart().kind(),
        &PropPart().kind(),        &CameraPart().kind(),       &LightPart().kind(),     &SoundPart().kind(),
        &ActionPart().kind(),      &TracksPart().kind()};
    return all;
}

const Kind& kind_named(std::string_view name) {
    std::vector<std::string> names;
    for (const Kind* kind : kinds()) {
        if (kind->name == name) {
            return *kind;
        }
        names.emplace_back(kind->name);
    }
    throw_unknown_name("kind of object", name, names);
}

}  // namespace toile
