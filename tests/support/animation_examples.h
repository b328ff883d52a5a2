#pragma once

#include <map>
#include <string>

namespace toile::testing {

/// Steps that lead up to an operation, parameters that then work, and parameters that fail as late as they can.
struct StagedExample {
    std::string steps;
    std::string good;
    std::string bad;
};

inline const std::string a_body = R"({"op": "add_body", "name": "Ana"})";
inline const std::string a_drawing =
    R"({"op": "add_canvas", "name": "Wall"}, {"op": "draw_stroke", "points": [[-0.4, 0], [0, 0.2], [0.4, 0]]})";

/// They may read the files of `AnimationTest`.
inline const std::map<std::string, StagedExample, std::less<>> animation_examples{
    // Poses and strokes
    {"copy_pose", {a_body, R"("joint": "l_wrist")", R"("joint": "wrist")"}},
    {"save_pose", {a_body, R"("name": "Mine")", R"("name": " ")"}},
    {"apply_pose", {a_body, R"("pose": "sit", "time": 1, "keyed": {"time": 1, "all": true})", R"("pose": "sat")"}},
    {"mirror_pose", {a_body + R"(, {"op": "apply_pose", "pose": "Wave"})", "", R"("joint": "wrist")"}},
    {"delete_pose", {a_body + R"(, {"op": "save_pose", "name": "Mine"})", R"("name": "Mine")", R"("name": "Sit")"}},
    {"list_poses", {a_drawing, "", R"("name": "Sit")"}},
    {"add_stroke_set", {a_drawing, R"("strokes": [1], "name": "Roof")", R"("strokes": [1, 2])"}},
    {"delete_stroke_set", {a_drawing + R"(, {"op": "add_stroke_set"})", R"("name": "Set 1")", R"("name": "Set")"}},

    // Keys

    // Fitting and paths

    // Clips and markers

    // Inverse kinematics

    // Walking and grasping

    // Physics

    // Lattices and following through

    // Props, cameras, lights and sound

};

}  // namespace toile::testing
