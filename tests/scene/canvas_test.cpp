#include <gmock/gmock.h>

#include <thread>

#include "support/files.h"
#include "support/limb.h"
#include "toile/cloth/sheet.h"
#include "toile/mesh/triangle_tree.h"
#include "toile/motion/walk.h"
#include "toile/scene/body_part.h"
#include "toile/scene/canvas_part.h"
#include "toile/scene/character_part.h"
#include "toile/scene/evaluate.h"
#include "toile/scene/live_garments.h"
#include "toile/scene/motion_part.h"
#include "toile/scene/properties.h"
#include "toile/scene/solve.h"

namespace toile {
namespace {

using testing::error_of;
using ::testing::HasSubstr;

sketch::StrokeList dot_at(const sketch::Spot& spot, std::uint32_t texture = 0) {
    sketch::Stroke dot;
    dot.head = {.id = 1, .style = {.texture = texture}};
    dot.points = {{.spot = spot, .width = 0.01F}};
    sketch::StrokeList strokes;
    strokes.append(std::span(&dot, 1));
    return strokes;
}

template <class P>
void change(Scene& scene, ObjectId id, const auto& edit) {
    auto part = std::make_shared<P>(*scene.at(id).as<P>());
    edit(*part);
    scene.replace_part(id, part);
}

ObjectId add_canvas_on(Scene& scene, ObjectId host) {
    auto canvas = std::make_shared<CanvasPart>();
    canvas->lay_on(scene, host);
    return scene.add({.name = "Canvas", .part = canvas});
}

Vec3 in_world(const Frame& frame, ObjectId canvas, const sketch::Spot& spot) {
    const sketch::Support support = support_of(*find_canvas(frame, canvas), {});
    return support.world_from_canvas * sketch::position_on(support.facets.get(), spot);
}

/// How far the canvas's facets, at their middles, are from its host's surface.
struct Gaps {
    float usual;
    float worst;
    float sunk;  ///< the share of them that are far enough behind it to be hidden
};

Gaps gaps_of(const Frame& frame, ObjectId canvas, ObjectId host) {
    std::vector<Vec3> positions;
    std::vector<Triangle> triangles;
    for (const Drawable& drawable : frame.drawables) {
        if (const auto first = static_cast<Index>(positions.size()); drawable.object == host) {
            std::ranges::copy(drawable.world_positions(), std::back_inserter(positions));
            for (const auto& [a, b, c] : triangulate(*drawable.surface.mesh.topology)) {
                triangles.push_back({first + a, first + b, first + c});
            }
        }
    }
    const TriangleTree surface(positions, triangles);
    std::vector<float> gaps;
    float sunk = 0;
    for (Index facet = 0; facet < find_canvas(frame, canvas)->shown->posed->triangles().size(); ++facet) {
        const Vec3 middle = in_world(frame, canvas, {{1.0F / 3, 1.0F / 3, 0}, facet});
        const TrianglePoint nearest = *surface.nearest(middle);
        const auto [a, b, c] = triangles[nearest.triangle];
        const Vec3 normal = (positions[b] - positions[a]).cross(positions[c] - positions[a]).normalized();
        gaps.push_back(nearest.distance);
        sunk += normal.dot(middle - nearest.position) < -0.0003F ? 1 : 0;
    }
    std::ranges::sort(gaps);
    return {gaps[gaps.size() / 2], gaps.back(), sunk / static_cast<float>(gaps.size())};
}

TEST(Canvases, ShowEachFrameForItsHoldAndHideWithTheirGroup) {
    auto canvas = std::make_shared<CanvasPart>();
    sketch::Layer& layer = canvas->drawing.layers[0];
    layer.kind = sketch::LayerKind::frames;
    layer.cels = {{dot_at({}), 2, 0}, {dot_at({}), 5, 2}, {dot_at({}), 10, 3}};
    Scene scene;
    const ObjectId group = scene.add({.name = "Group", .part = std::make_shared<GroupPart>()});
    scene.add({.name = "Canvas", .parent = {group}, .part = canvas});

    const std::array shown{-1, -1, 0, 0, 0, 1, 1, -1, -1, -1, 2, 2, 2, -1};
    for (int frame = 0; frame < std::ssize(shown); ++frame) {
        EXPECT_EQ(evaluate(scene, frame / 24.0).canvases.at(0).shown->layers.at(0).strokes,
                  shown[frame] < 0 ? sketch::StrokeList() : layer.cels[shown[frame]].strokes)
            << frame;
    }
    EXPECT_EQ(last_frame(scene), 12);
    set_property(scene, group, "visible", false);
    EXPECT_TRUE(evaluate(scene).canvases.empty());
}

TEST(Canvases, WhoseStrokesNameWhatTheyLackAreRefusedOnReading) {
    const auto error_with = [](const sketch::StrokeList& strokes, bool has_mesh) {
        CanvasPart canvas;
        canvas.mesh = has_mesh ? std::make_shared<const Mesh>(testing::limbs().surfaces[0].mesh) : nullptr;
        canvas.drawing.layers[0].cels[0].strokes = strokes;
        return error_of([&] { canvas.kind().read(canvas.kind().write(canvas)); });
    };
    EXPECT_EQ(error_with(dot_at({.facet = 1279}), true), "");
    EXPECT_THAT(error_with(dot_at({.facet = 1280}), true), HasSubstr("facet 1280"));
    EXPECT_THAT(error_with(dot_at({.facet = 1}), false), HasSubstr("facet 1"));
    EXPECT_THAT(error_with(dot_at({.at = {0.7F, 0.7F, 0}}), true), HasSubstr("inside a facet"));
    EXPECT_THAT(error_with(dot_at({}, 1), false), HasSubstr("texture 1"));
}

TEST(Canvases, FollowAJointAndACharactersSkinAndKeepTheirFacetsWhileItRests) {
    auto arm = std::make_shared<CharacterPart>();
    arm->figure = testing::limbs();
    Scene scene;
    const ObjectId limb = scene.add({.name = "Arm", .transform = {.translation = {1, 0, 0}}, .part = arm});
    const ObjectId skin = add_canvas_on(scene, limb);
    const ObjectId flag =
        scene.add({.name = "Flag", .parent = {limb, "lower"}, .part = std::make_shared<CanvasPart>()});
    const Frame straight = evaluate(scene);
    const sketch::Spot tattoo = find_canvas(straight, skin)->shown->posed->nearest({0, 0.9F, 1});
    change<CanvasPart>(scene, skin, [&](CanvasPart& part) { part.drawing.layers[0].cels[0].strokes = dot_at(tattoo); });
    EXPECT_EQ(find_canvas(evaluate(scene), skin)->shown->posed, find_canvas(straight, skin)->shown->posed);

    change<CharacterPart>(scene, limb, [](CharacterPart& part) { part.pose["lower"] = turn(pi / 2, Vec3::UnitZ()); });
    const Frame bent = evaluate(scene);
    EXPECT_EQ(find_canvas(bent, skin)->shown->rest, find_canvas(straight, skin)->shown->rest);
    EXPECT_LT((in_world(bent, skin, tattoo) - Vec3(0.6F, 0.5F, 0.05F)).norm(), 1e-4);
    EXPECT_LT((in_world(bent, flag, {{0, 0.4F, 0}}) - Vec3(0.6F, 0.5F, 0)).norm(), 1e-4);
    EXPECT_EQ(in_world(evaluate(scene_from_value(scene_to_value(scene))), skin, tattoo), in_world(bent, skin, tattoo));

    EXPECT_THAT(error_of([&] { add_canvas_on(scene, flag); }), HasSubstr("can lie on a body"));
    scene.remove(limb);
    EXPECT_EQ(scene.find(skin), nullptr);
}

TEST(Canvases, StayOnAClothThatIsMeshedAgain) {
    const auto cut_of = [](float spacing) {
        const Mesh mesh = cloth_rectangle(1, 1, {.spacing = spacing});
        return std::make_shared<const ClothCut>(mesh,
                                                std::vector<Vec2>(mesh.topology->corner_vertices.size(), Vec2::Zero()));
    };
    auto sheet = std::make_shared<ClothPart>();
    sheet->cut = cut_of(0.1F);
    Scene scene;
    const ObjectId cloth = scene.add({.name = "Sheet", .part = sheet});
    const ObjectId canvas = add_canvas_on(scene, cloth);
    const sketch::Spot mark{{0.2F, 0.3F, 0}, 77};
    const Vec3 before = in_world(evaluate(scene), canvas, mark);

    const Affine blown(Eigen::Translation3f(0, 1, 0) * turn(1, Vec3::UnitX()));
    change<ClothPart>(scene, cloth, [&](ClothPart& part) {
        part.cut = cut_of(0.07F);
        std::vector<Vec3> later = part.cut->mesh.positions.to_vector();
        std::ranges::for_each(later, [&](Vec3& position) { position = blown * position; });
        auto bake = std::make_shared<ClothBake>();
        bake->frames = {part.cut->mesh.positions, ChunkedArray<Vec3>(later)};
        bake->velocities = later;
        part.bake = bake;
    });
    EXPECT_LT((in_world(evaluate(scene, 1), canvas, mark) - blown * before).norm(), 1e-4);
}

TEST(Canvases, StayOnABodyAndItsShirtThroughAWalkAndANewSize) {
    Scene scene;
    auto person = std::make_shared<BodyPart>();
    person->spec.measurements["stature"] = 1.6;
    const ObjectId body = scene.add({.name = "Ana", .part = person});
    auto steps = std::make_shared<MotionPart>();
    steps->body = body;
    steps->walk = std::make_shared<const Walk>(Walk{.distance = 2});
    scene.add({.name = "Walk", .part = steps});
    auto top = std::make_shared<GarmentPart>();
    top->design = std::make_shared<const Design>(stock_design("tshirt"));
    top->spacing = 0.04F;
    const ObjectId shirt = scene.add({.name = "Shirt", .part = top});
    scene = refreshed(scene);
    put_on(scene, shirt, body);
    scene = refreshed(scene);
    const ObjectId skin = add_canvas_on(scene, body);
    const ObjectId print = add_canvas_on(scene, shirt);
    const Frame before = evaluate(scene);
    const auto spot_from_front = [&](ObjectId canvas, float x, float y) {
        return *find_canvas(before, canvas)->shown->posed->first_hit({{x, y, 2}, -Vec3::UnitZ()});
    };
    const sketch::Spot brow = spot_from_front(skin, 0, 1.54F);
    const sketch::Spot badge = spot_from_front(print, 0.07F, 1.2F);

    Frame walking = evaluate(scene, 0.3);
    const auto skinned = find_canvas(walking, print)->shown->posed;
    EXPECT_EQ(find_canvas(evaluate(scene, 0.3), print)->shown->posed, skinned);
    EXPECT_LT(gaps_of(walking, skin, body).worst, 1e-5);
    EXPECT_LT(gaps_of(walking, print, shirt).worst, 1e-4);
    LiveGarments live;
    for (int wait = 0; wait < 3000 && find_canvas(walking, print)->shown->posed == skinned; ++wait) {
        std::this_thread::sleep_for(std::chrono::milliseconds(10));
        live.show(scene, walking, true);
    }
    EXPECT_NE(find_canvas(walking, print)->shown->posed, skinned);
    EXPECT_LT(gaps_of(walking, print, shirt).worst, 1e-4);
    const Frame baked = evaluate(baked_live(scene, 8), 0.3);
    EXPECT_LT(gaps_of(baked, print, shirt).worst, 1e-4);
    EXPECT_LT(gaps_of(baked, skin, body).worst, 1e-5);

    change<BodyPart>(scene, body, [](BodyPart& part) { part.spec.measurements["stature"] = 1.8; });
    change<GarmentPart>(scene, shirt, [](GarmentPart& part) { part.spacing = 0.035F; });
    scene = refreshed(scene);
    ASSERT_NE(drape_of(scene, scene.at(shirt))->garment->triangles.size(), skinned->triangles().size());
    const Frame after = evaluate(scene);
    EXPECT_NEAR(in_world(after, skin, brow).y(), 1.54 * 1.8 / 1.6, 0.02);
    EXPECT_LT((in_world(after, print, badge) - in_world(before, print, badge) * 1.8F / 1.6F).norm(), 0.03);
    const auto [usual, worst, sunk] = gaps_of(evaluate(scene, 0.3), print, shirt);
    EXPECT_LT(usual, 0.002);
    EXPECT_LT(worst, 0.02);
    EXPECT_LT(sunk, 0.02);
    EXPECT_EQ(in_world(evaluate(scene_from_value(scene_to_value(scene))), print, badge), in_world(after, print, badge));

    // What is drawn on a sleeve goes when the sleeves go, and does not land on what is left.
    const Index cuff = find_canvas(before, print)->shown->posed->nearest({1, 1.2F, 0}).facet;
    const auto cuff_size = [&](const Frame& frame) {
        return (in_world(frame, print, {{1, 0, 0}, cuff}) - in_world(frame, print, {{0, 1, 0}, cuff})).norm();
    };
    change<GarmentPart>(scene, shirt, [](GarmentPart& part) {
        Design vest = *part.design;
        set_option(vest, "sleeves", false);
        part.design = std::make_shared<const Design>(vest);
    });
    const Frame sleeveless = evaluate(refreshed(scene));
    EXPECT_GT(cuff_size(after), 0.01);
    EXPECT_EQ(cuff_size(sleeveless), 0);
    EXPECT_LT((in_world(sleeveless, print, badge) - in_world(after, print, badge)).norm(), 0.03);
}

}  // namespace
}  // namespace toile
