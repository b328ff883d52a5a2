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
inline const std::string a_rod_in_reach =
    a_body + R"(, {"op": "add_prop", "shape": "cylinder", "size": [0.03, 0.3, 0.03], "position": [-0.2, 1.1, 0.4]})";
inline const std::string a_held_rod = a_rod_in_reach + R"(, {"op": "grasp", "object": "Cylinder", "time": 1})";
inline const std::string a_drawing =
    R"({"op": "add_canvas", "name": "Wall"}, {"op": "draw_stroke", "points": [[-0.4, 0], [0, 0.2], [0.4, 0]]})";

inline const std::string a_keyed_drawing = a_drawing + R"(,
    {"op": "set_key", "object": "Wall", "frame": 0},
    {"op": "set_key", "object": "Wall", "path": "transform.translation", "time": 1, "value": ["30cm", null, 1]})";
inline const std::string a_strip = a_keyed_drawing + R"(, {"op": "keys_to_clip", "object": "Wall", "name": "Slide"})";
inline const std::string a_marker = a_strip + R"(, {"op": "add_marker", "name": "Hit", "time": 0.3},
    {"op": "add_event", "object": "Wall", "name": "Hit", "time": 0.2})";
inline const std::string two_motions =
    a_body + R"(, {"op": "walk", "distance": 1}, {"op": "add_motion", "file": "stick.bvh"})";
inline const std::string a_blend =
    R"("axes": ["x"], "examples": [{"clip": "walk", "at": [0]}, {"clip": "stick", "at": [1]}])";
inline const std::string a_falling_box =
    R"({"op": "add_prop", "shape": "box", "position": [0, 1, 0]}, {"op": "set_physics", "object": "Box"})";

/// They may read the files of `AnimationTest`.
inline const std::map<std::string, StagedExample, std::less<>> animation_examples{
    // Poses and strokes
    {"copy_pose", {a_body, R"("joint": "l_radiocarpal")", R"("joint": "wrist")"}},
    {"save_pose", {a_body, R"("name": "Mine")", R"("name": " ")"}},
    {"apply_pose", {a_body, R"("pose": "sit", "time": 1, "keyed": {"time": 1, "all": true})", R"("pose": "sat")"}},
    {"mirror_pose", {a_body + R"(, {"op": "apply_pose", "pose": "Wave"})", "", R"("joint": "wrist")"}},
    {"delete_pose", {a_body + R"(, {"op": "save_pose", "name": "Mine"})", R"("name": "Mine")", R"("name": "Sit")"}},
    {"list_poses", {a_drawing, "", R"("name": "Sit")"}},
    {"add_stroke_set", {a_drawing, R"("strokes": [1], "name": "Roof")", R"("strokes": [1, 2])"}},
    {"delete_stroke_set", {a_drawing + R"(, {"op": "add_stroke_set"})", R"("name": "Set 1")", R"("name": "Set")"}},

    // Keys
    {"set_key",
     {a_body, R"("object": "Ana", "frame": 12)", R"("object": "Ana", "time": 1, "path": ["visible", "spec.sex"])"}},
    {"key_parent",
     {a_body + ", " + a_drawing, R"("object": "Wall", "parent": "Ana", "joint": "r_elbow", "time": 1)",
      R"("object": "Wall", "parent": "Wall", "time": 1)"}},
    {"list_keyables", {a_drawing, R"("object": "Wall")", R"("object": "Wall", "time": 1, "frame": 24)"}},
    {"delete_keys", {a_keyed_drawing, R"("object": "Wall", "frame": 24)", R"("object": "Wall", "frame": 23)"}},
    {"move_keys", {a_keyed_drawing, R"("time": 1, "frames": 3, "raise": "2cm")", R"("by": 1e6)"}},
    {"scale_keys", {a_keyed_drawing, R"("factor": -2)", R"("factor": 0)"}},
    {"edit_keys", {a_keyed_drawing, R"("time": 1, "slope_in": 2)", R"("time": 0, "value": "30deg")"}},
    {"set_beyond", {a_keyed_drawing, R"("after": "repeat")", R"("path": "transform.place", "after": "repeat")"}},
    {"split_curves", {a_keyed_drawing, R"("at": 0.5)", R"("channel": "w", "at": 0.5)"}},
    {"list_keys", {a_keyed_drawing, "", R"("from": 2, "to": 1)"}},
    {"copy_keys", {a_keyed_drawing, R"("object": "Wall")", R"("path": "parent")"}},
    {"paste_keys", {a_keyed_drawing, R"("at": 2, "mirror": true)", R"("at": 2, "onto": "Door")"}},

    // Fitting and paths
    {"thin_clip", {R"({"op": "import", "file": "stick.bvh"})", R"("tolerance": "1cm")", R"("object": "twig")"}},
    {"bake_motion", {R"({"op": "import", "file": "stick.bvh"})", R"("object": "stick")", R"("object": "twig")"}},
    {"simplify_keys",
     {a_drawing +
          R"(, {"op": "follow_path", "object": "Wall", "points": [[0, 0, 0], [1, 1, 0], [2, 0, 0], [3, 2, 0]]})",
      R"("object": "Wall", "tolerance": "80cm")", R"("object": "Wall", "path": "joints")"}},
    {"follow_path",
     {a_drawing, R"("object": "Wall", "points": [[0, 0, 0], [1, 1, 0], [2, 0, 0]], "facing": "automatic")",
      R"("object": "Wall", "points": [[0, 0, 0], [1, 1, 0]], "times": [1, 0])"}},

    // Clips and markers
    {"keys_to_clip", {a_keyed_drawing, R"("object": "Wall", "name": "Slide")", R"("object": "Wall", "name": " ")"}},
    {"clip_to_keys", {a_strip, R"("strip": "Slide")", R"("strip": "Slid")"}},
    {"add_strip", {a_strip, R"("clip": "Slide", "speed": 2)", R"("clip": "Slide", "from": 100)"}},
    {"set_strip",
     {a_strip, R"("strip": "Slide", "track": 2, "warp": [[0.5, 0.2]])",
      R"("strip": "Slide", "warp": [[1, 2], [2, 1]])"}},
    {"trim_strip", {a_strip, R"("strip": "Slide", "start": 0.1)", R"("strip": "Slide", "start": 0.2, "end": 0.1)"}},
    {"match_strip",
     {two_motions + R"(, {"op": "add_strip", "clip": "stick"}, {"op": "add_strip", "clip": "walk", "start": 3})",
      R"("strip": "walk")", R"("strip": "stick")"}},
    {"copy_strip", {a_strip, R"("strip": "Slide")", R"("strip": "Slid")"}},
    {"delete_strip", {a_strip, R"("strip": "Slide")", R"("strip": "Slid")"}},
    {"list_strips", {a_strip, R"("object": "Wall")", R"("object": "Floor")"}},
    {"add_track", {a_drawing, R"("object": "Wall")", R"("object": "Floor")"}},
    {"set_track", {a_strip, R"("object": "Wall", "track": 1, "mute": true)", R"("object": "Wall", "track": 2)"}},
    {"delete_track", {a_strip, R"("object": "Wall", "track": 1)", R"("object": "Wall", "track": 2)"}},
    {"add_marker", {a_marker, R"("time": 2)", R"("time": 2, "name": "Hit")"}},
    {"set_marker", {a_marker, R"("marker": "Hit", "time": 2)", R"("marker": "Hit", "time": 2, "name": " ")"}},
    {"delete_marker", {a_marker, R"("marker": "Hit")", R"("marker": "Miss")"}},
    {"add_event", {a_marker, R"("object": "Wall", "time": 2)", R"("object": "Wall", "time": 2, "name": "Hit")"}},
    {"set_event", {a_marker, R"("object": "Wall", "event": "Hit", "time": 2)", R"("object": "Wall", "event": "Miss")"}},
    {"delete_event", {a_marker, R"("object": "Wall", "event": "Hit")", R"("object": "Wall", "event": "Miss")"}},
    {"list_events", {a_marker, R"("object": "Wall")", R"("object": "Floor")"}},
    {"align_events",
     {a_marker, R"("marker": "Hit")",
      R"("marker": "Hit", "events": [{"object": "Wall"}, {"object": "Wall", "event": "Miss"}])"}},
    {"add_blend",
     {two_motions, a_blend,
      R"("axes": ["x"], "examples": [{"clip": "walk", "at": [0]}, {"clip": "stick", "at": [0]}])"}},
    {"set_blend",
     {two_motions + R"(, {"op": "add_blend", )" + a_blend + "}", R"("blend": "blend", "at": {"x": 0.2})",
      R"("blend": "blend", "at": {"y": 0.2})"}},

    // Inverse kinematics
    {"reach",
     {a_body, R"("joint": "left_hand", "position": [0.3, 0.8, 0.6], "pins": ["right_hand"])",
      R"("joint": "left_hand", "position": [0.3, 0.8, 0.6], "pins": ["hand"])"}},
    {"add_goal", {a_body, R"("joint": "r_radiocarpal", "has_pole": true)", R"("joint": "hips", "has_pole": true)"}},
    {"set_goal",
     {a_body + R"(, {"op": "add_goal", "joint": "left_foot", "name": "Foot"})",
      R"("object": "Foot", "position": [0.2, 0.3, 0.3])", R"("object": "Foot", "rotation": [0, 0, 0, 0])"}},
    {"look_at", {a_body, R"("position": [1, 1.5, 1], "from": 1, "to": 2)", R"("target": "Ana")"}},
    {"point_at", {a_body, R"("position": [1, 1.5, 2])", R"("position": [1, 1.5, 2], "from": 2, "to": 1)"}},
    {"touch", {a_body, R"("target": "Ana", "target_joint": "sellion")", R"("target": "Ana", "target_joint": "nose")"}},
    {"switch_ik", {a_body, R"("joint": "left_hand", "time": 1)", R"("joint": "left_hand", "time": 1, "to": "fk")"}},
    {"fade_goal",
     {a_body + R"(, {"op": "add_goal", "joint": "head", "name": "Up"})", R"("object": "Up", "time": 1)",
      R"("object": "Ana", "time": 1)"}},
    {"lock_feet",
     {a_body + R"(, {"op": "walk", "distance": 1})", "", R"("contacts": [{"foot": "head", "from": 0, "to": 1}])"}},

    // Walking and grasping
    {"grasp", {a_rod_in_reach, R"("object": "Cylinder", "time": 1)", R"("object": "Ana", "time": 1)"}},
    {"release", {a_held_rod, R"("time": 3, "onto": [0, 0.9, 0.4])", R"("time": 3, "onto": [0, 0.9, 4])"}},
    {"remove_grasp", {a_held_rod, R"("object": "Cylinder grasp")", R"("object": "Cylinder")"}},
    {"set_walk",
     {a_body + R"(, {"op": "walk", "distance": 1})", R"("path": [[0, 1], [1, 1]], "style": {"bounce": 2})",
      R"("path": [[0, 1], [900, 900]])"}},

    // Physics
    {"set_physics", {a_drawing, R"("object": "Wall", "mass": "2kg")", R"("object": "Wall", "role": "ragdoll")"}},
    {"set_physics_world", {a_drawing, R"("gravity": [0, -1.62, 0])", R"("floor_bounce": 2)"}},
    {"bake_physics", {a_falling_box, R"("seconds": 0.5)", R"("seconds": 0)"}},
    {"clear_physics", {a_falling_box + R"(, {"op": "bake_physics", "seconds": 0.5})", "", R"("object": "Ball")"}},

    // Lattices and following through
    {"add_follow",
     {a_body, R"("joint": "l_elbow", "gravity": "50%")", R"("joint": "l_radiocarpal", "end": "l_elbow")"}},
    {"bake_follow",
     {R"({"op": "import", "file": "stick.bvh"}, {"op": "add_follow", "joint": "LeftHand", "name": "Hand"})",
      R"("object": "Hand")", R"("object": 1)"}},
    {"add_lattice",
     {a_drawing + R"(, {"op": "add_canvas", "name": "Blank"})", R"("object": "Wall")", R"("object": "Blank")"}},

    // Props, cameras, lights and sound
    {"add_prop", {a_drawing, R"("shape": "cylinder", "size": ["4cm", 1, "4cm"])", R"("picture": "stick.bvh")"}},
    {"set_prop_picture",
     {R"({"op": "add_prop"})", R"("object": "Box", "picture": "dot.png")",
      R"("object": "Box", "picture": "stick.bvh")"}},
    {"duplicate", {a_drawing, R"("object": "Wall", "offset": [1, 0, 0])", R"("object": "Wall", "name": "Wall")"}},
    {"add_camera", {a_drawing, R"("eye": [1, 2, 3])", R"("eye": [1, 2, 3], "target": [1, 2, 3])"}},
    {"add_light", {a_drawing, R"("type": "spot")", R"("eye": [1, 2, 3], "target": [1, 2, 3])"}},
    {"place_camera",
     {R"({"op": "add_camera"})", R"("object": "Camera", "eye": [3, 1, 0], "keyed": {"time": 1, "all": true})",
      R"("object": "Camera", "eye": [0, 1, 0], "target": [0, 1, 0])"}},
    {"aim",
     {a_drawing + R"(, {"op": "add_light"})", R"("object": "Sun", "at": "Wall")",
      R"("object": "Sun", "at": "Wall", "joint": "skullbase")"}},
    {"cut_to_camera",
     {a_drawing + R"(, {"op": "add_camera"}, {"op": "add_camera"})", R"("camera": "Camera 2", "time": 2)",
      R"("camera": "Wall")"}},
    {"add_sound", {a_drawing, R"("file": "beep.wav")", R"("file": "stick.bvh")"}},

};

}  // namespace toile::testing
