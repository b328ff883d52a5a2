#pragma once

#include <map>
#include <string>

namespace toile::testing {

/// Parameters that work, and parameters that fail as late as they can.
struct Example {
    std::string good;
    std::string bad;
};

/// What the examples start from. It has no body, so that they are quick. They may read the files of `SketchTest`.
inline constexpr const char* sketch_scene = R"([
{"op": "add_canvas", "name": "Wall"},
{"op": "draw_stroke", "points": [[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]], "closed": true},
{"op": "draw_stroke", "points": [[-0.4, 0], [0, 0.2], [0.4, 0]], "smooth": true},
{"op": "draw_stroke", "points": [[0, -0.3], [0, 0.3]]},
{"op": "group_strokes", "strokes": [2, 3]},
{"op": "add_canvas", "name": "Film", "position": [0, 0, -1]},
{"op": "add_layer", "canvas": "Film", "kind": "frames"},
{"op": "add_cel", "canvas": "Film", "frame": 4},
{"op": "draw_stroke", "canvas": "Film", "cel": 1, "points": [[0, 0]]},
{"op": "add_canvas", "name": "Cube", "mesh": "cube.obj", "position": [5, 0, 0]},
{"op": "add_assembly", "kind": "ring", "name": "Tower", "position": [-5, 0, 0]},
{"op": "save_assembly", "object": "Tower", "path": "tower.toile"},
{"op": "add_bookmark", "name": "Near", "camera": {"eye": [0, 0, 2], "target": [0, 0, 0]}},
{"op": "add_bookmark", "name": "Far", "camera": {"eye": [4, 1, 6], "target": [0, 0, 0]}},
{"op": "key_view", "bookmark": "Near", "hold": 1}])";

/// The operations on canvases. A new one needs a line here, in place of one in every_operation_test.cpp.
inline const std::map<std::string, Example, std::less<>> sketch_examples{
    {"add_canvas",
     {R"("normal": [0, 1, 0], "look": {"picture": "dots.png"}, "parent": "Tower")",
      R"("mesh": "cube.obj", "look": {"billboard": "full"})"}},
    {"set_canvas", {R"("one_sided": true, "fade": {"full": "30deg"})", R"("opacity": 0.5, "picture": "cube.obj")"}},
    {"pull_canvas", {R"("stroke": 2, "pull": [0, 0, 1])", R"("stroke": 2, "pull": [0, 0, "1mm"])"}},
    {"join_canvases", {R"("canvases": "Tower")", R"("canvases": ["Wall", "Cube"])"}},
    {"group_canvases", {R"("objects": ["Wall", "Tower"])", R"("objects": ["Wall", "Flim"])"}},
    {"ungroup_canvases", {R"("group": "Tower")", R"("group": "Wall")"}},
    {"add_assembly", {R"("kind": "stack", "spacing": "20cm")", R"("kind": "axial", "look": {"picture": "no.png"})"}},
    {"duplicate_canvas", {R"("object": "Tower")", R"("object": "Wall", "name": "Film")"}},
    {"save_assembly", {R"("object": "Wall", "path": "a.toile")", R"("object": "Wall", "path": "no/a.toile")"}},
    {"load_assembly", {R"("path": "tower.toile")", R"("path": "tower.toile", "name": "Wall")"}},
    {"add_layer", {R"("name": "Colour", "to": 0)", R"("canvas": "Cube", "kind": "views")"}},
    {"set_layer", {R"("locked": true, "opacity": "50%")", R"("canvas": "Film", "name": "A", "kind": "still")"}},
    {"move_layer", {R"("canvas": "Film", "to": 0)", R"("canvas": "Film", "to": 2)"}},
    {"delete_layer", {R"("canvas": "Film")", R"("canvas": "Wall")"}},
    {"repeat_cels", {R"("canvas": "Film", "until": 12)", R"("canvas": "Film", "until": 2)"}},
    {"add_cel", {R"("seen_from": [1, 0, 0], "copy": 0)", R"("canvas": "Film", "frame": 4)"}},
    {"set_cel", {R"("canvas": "Film", "cel": 0, "frame": 9, "hold": 2)", R"("canvas": "Film", "cel": 0, "frame": 4)"}},
    {"delete_cel", {R"("canvas": "Film", "cel": 1)", R"("canvas": "Film", "cel": 2)"}},
    {"draw_stroke",
     {R"("canvas": "Cube", "brush": "pencil", "points": [[0, 0, 0.5], [0.5, 0.1, 0]], "pressures": [0.2, 1])",
      R"("canvas": "Cube", "points": [[0, 0], [1, 0], [1, 1]], "filled": true)"}},
    {"add_stroke",
     {R"("new_canvas": {"name": "New"}, "points": [0.1, 0, 0, 0, 0.01, 1, 0, 0, 0.3, 0.7, 0, 0, 0.02, 1, 0.1, 0])",
      R"("canvas": "Cube", "points": [0.1, 0.1, 0, 12, 0.01, 1, 0, 0])"}},
    {"add_brush_texture", {R"("path": "dots.png")", R"("path": "cube.obj")"}},
    {"erase_strokes",
     {R"("camera": {"eye": [0, 0, 4], "target": [0, 0, 0]}, "size": [400, 400], "path": [150, 200, 250, 200])",
      R"("camera": {"eye": [0, 0, 4], "target": [0, 0, 0]}, "path": [150, 200, 250])"}},
    {"fill_region", {R"("point": [0.3, -0.3], "style": {"colour": [1, 0, 0]})", R"("point": [2, 2])"}},
    {"merge_strokes", {R"("strokes": [2, 3])", R"("strokes": [2, 9])"}},
    {"delete_strokes", {R"("strokes": [1, 3])", R"("strokes": [])"}},
    {"group_strokes", {R"("strokes": [1, 2])", R"("strokes": [1, 4])"}},
    {"ungroup_strokes", {R"("strokes": [2])", R"("canvas": "Tower", "strokes": [2])"}},
    {"transform_strokes",
     {R"("strokes": [2], "turn": "30deg", "scale": [-1, 2])", R"("strokes": [2], "scale": [1, 0])"}},
    {"restyle_strokes", {R"("strokes": [1], "medium": "marker", "width": "3cm")", R"("strokes": [1], "texture": 1)"}},
    {"order_strokes", {R"("strokes": [1], "to": "front")", R"("strokes": [1], "layer": 1)"}},
    {"copy_strokes", {R"("strokes": [1, 2])", R"("strokes": [0])"}},
    {"paste_strokes",
     {R"("canvas": "Cube", "at": [0, 0, 1], "clip": {"toile_strokes": 1, "strokes":
         [{"points": "000000000000000000000000000000000ad7233c0000803f0000000000000000"}]})",
      R"("clip": "a shopping list")"}},
    {"transfer_strokes",
     {R"("strokes": [1], "to": "Film", "camera": {"eye": [0, 0, 4], "target": [0, 0, 0]})",
      R"("strokes": [1], "to": "Cube", "camera": {"eye": [0, 0, 4], "target": [0, 0, 0]})"}},
    {"draw",
     {R"("canvas": "Wall", "pen": "pen.csv", "camera": {"eye": [0, 0, 2], "target": [0, 0, 0]})",
      R"("canvas": "Wall", "pen": "cube.obj", "camera": {"eye": [0, 0, 2], "target": [0, 0, 0]})"}},
    {"add_bookmark",
     {R"("camera": {"eye": [1, 0, 2], "target": [0, 0, 0]})", R"("camera": {"eye": [1, 0, 2], "target": [1, 0, 2]})"}},
    {"delete_bookmark", {R"("name": "Near")", R"("name": "Neat")"}},
    {"rename_bookmark", {R"("name": "Near", "to": "Close")", R"("name": "Near", "to": "Far")"}},
    {"key_view", {R"("bookmark": "Far", "time": 3)", R"("bookmark": "Far", "time": 0.5)"}},
    {"unkey_view", {R"("time": 0)", R"("time": 2)"}},
    {"fly_through", {R"("seconds": 4)", R"("bookmarks": ["Far"])"}}};

}  // namespace toile::testing
