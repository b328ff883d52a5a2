#include <gmock/gmock.h>

#include <set>

#include "examples.h"
#include "toile/core/fields.h"
#include "toile/garment/geometry.h"
#include "toile/garment/step_kinds.h"
#include "toile/io/toile_file.h"
#include "toile/scene/garment_part.h"

namespace toile::testing {
namespace {

/// A skirt, drawn from nothing with every kind of step.
constexpr std::string_view every_step = R"([
{"op": "add_piece", "name": "panel", "width": "26cm", "height": "55cm"},
{"op": "rename_piece", "piece": "panel", "name": "front"},
{"op": "set_edge", "piece": "front", "edge": "right", "values": {"name": "side"}},
{"op": "mirror_piece", "piece": "front", "fold_edge": "left"},
{"op": "add_dart", "piece": "front", "edge": "top", "width": "3cm", "tip": ["13cm", "43cm"]},
{"op": "duplicate_piece", "piece": "front", "name": "back"},
{"op": "mirror_piece", "piece": "back", "mirroring": "pair"},
{"op": "add_seam", "name": "side", "first": [{"piece": "front", "edge": "side"}],
 "second": [{"piece": "back", "edge": "side", "mirrored": true}]},
{"op": "add_seam", "name": "zip", "kind": "zip", "first": [{"piece": "back", "edge": "left"}],
 "second": [{"piece": "back", "edge": "left", "mirrored": true}]},
{"op": "add_waistband", "edges": [{"piece": "front", "edge": "top"}, {"piece": "front", "edge": "top_2"},
                                  {"piece": "back", "edge": "top"}, {"piece": "back", "edge": "top_2"}]},
{"op": "move_dart", "dart": "dart", "edge": "side", "at": "80%"},
{"op": "slash_and_spread", "piece": "back", "edge": "bottom", "at": 0.9, "to_edge": "top", "spread": "8cm"},
{"op": "add_pleat", "piece": "front", "edge": "top_2", "style": "inverted"},
{"op": "add_fisheye_dart", "piece": "back", "from": ["5cm", "10cm"], "to": ["5cm", "30cm"], "width": "1cm"},
{"op": "set_seam", "seam": "zip", "values": {"open": true}},
{"op": "set_pattern", "values": {"fabric": "denim", "hem_allowance": "4cm"}},
{"op": "set_piece", "piece": "band", "values": {"fabric": {"density": 0.3}, "colour": [1, 0, 0]}},
{"op": "set_piece_texture", "piece": "front", "file": "print.png", "width": "5cm"},
{"op": "add_piece", "name": "pocket", "points": [[0, 0], [0, 0.1], [0.1, 0.1], [0.1, 0]]},
{"op": "shape_edge", "piece": "pocket", "edge": "edge_4"},
{"op": "move_handle", "piece": "pocket", "edge": "edge_4", "by": [0, "-2cm"]},
{"op": "set_edge_length", "piece": "pocket", "edge": "edge_2", "length": "12cm", "moves": "both"},
{"op": "split_edge", "piece": "pocket", "edge": "edge_2"},
{"op": "move_points", "piece": "pocket", "points": ["edge_2_2"], "by": [0, "1cm"]},
{"op": "remove_point", "piece": "pocket", "point": "edge_2_2"},
{"op": "add_notch", "piece": "pocket", "edge": "edge_1"},
{"op": "delete_notch", "piece": "pocket", "edge": "edge_1"},
{"op": "add_line", "piece": "pocket", "points": [[0, "8cm"], ["10cm", "8cm"]]},
{"op": "set_line", "piece": "pocket", "line": "line", "values": {"kind": "fold", "angle": "90deg"}},
{"op": "delete_line", "piece": "pocket", "line": "line"},
{"op": "delete_piece", "piece": "pocket"},
{"op": "reverse_seam", "seam": "band_ends"},
{"op": "delete_seam", "seam": "band_ends"},
{"op": "unfold_piece", "piece": "back"}])";

class PatternOperations : public DocumentTest {
protected:
    [[nodiscard]] Pattern pattern() const {
        return *pattern_of(document.scene(), *document.scene().all<GarmentPart>().front());
    }
};

TEST_F(PatternOperations, EveryStepIsUndoneRefusedSavedAndReplayed) {
    write_file("print.png", encode_png(Image(2, 2)));
    run(R"({"op": "add_garment", "body": 0})");
    std::set<std::string, std::less<>> made;
    for (const Call& call : read_script(parse_json(every_step))) {
        SCOPED_TRACE(to_json(call.parameters));
        const Scene before = document.scene();
        const Pattern drawn = pattern();
        Call bad = call;
        bad.parameters[call.parameters.find("piece") != nullptr ? "piece" : "garment"] = "nothing";
        EXPECT_THAT(error_of([&] { document.apply(bad); }), ::testing::HasSubstr("'nothing'"));
        EXPECT_EQ(document.scene(), before);
        document.apply(call);
        EXPECT_NE(pattern(), drawn);
        EXPECT_EQ(document.undo_name(), operation_named(call.operation).title);
        document.undo();
        EXPECT_EQ(pattern(), drawn);
        document.redo();
        made.insert(call.operation);
    }
    for (const std::string_view step : StepKinds::map([]<class Kind>() { return Kind::info.name; })) {
        EXPECT_TRUE(made.contains(step)) << step;
    }
    const Value scene = scene_to_value(document.scene());
    const Scene opened = decode_scene(encode_scene(document.scene()));
    EXPECT_TRUE(to_value(*pattern_of(opened, *opened.all<GarmentPart>().front())) == to_value(pattern()));
    Context context;
    const auto script = read_script(parse_json(to_json(write_script(document.script()))));
    EXPECT_TRUE(scene_to_value(run_script({}, script, context).scene) == scene);

    const Value described = document.apply({"describe_pattern"}).data;
    for (const Value& seam : described.at("seams").list()) {
        EXPECT_NEAR(seam.at("lengths").list()[0].number(), seam.at("lengths").list()[1].number(), 1e-4);
        EXPECT_FALSE(seam.at("twisted").flag()) << seam.at("name").text();
    }
}

}  // namespace
}  // namespace toile::testing
