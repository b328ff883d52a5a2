#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "toile/body/body.h"
#include "toile/garment/design.h"
#include "toile/garment/drape.h"
#include "toile/scene/cloth_part.h"

namespace toile {

class GarmentMemo;

/// A picture that lies behind a pattern, to be traced.
struct Tracing {
    std::shared_ptr<const Texture> picture;  ///< null for none
    Vec2 at = Vec2::Zero();
    float width = 1;
    float opacity = 0.5F;

    static void fields(auto& self, auto&& field) {
        field(self.picture, {.name = "picture"});
        field(self.at, {.name = "at", .help = "Its lower left corner, on the table", .quantity = Quantity::length});
        field(self.width, {.name = "width", .quantity = Quantity::length, .minimum = 0.001, .maximum = 100});
        field(self.opacity, {.name = "opacity", .quantity = Quantity::fraction, .minimum = 0, .maximum = 1});
    }
};

/// A drape, and the body that it lies on.
struct WornDrape {
    Drape drape;
    std::shared_ptr<const SolvedBody> body;  ///< its skin, skeleton and readings alone

    static void fields(auto& self, auto&& field) {
        field(self.drape, {.name = "drape", .required = true});
        field(self.body, {.name = "body", .required = true});
    }
};

struct SolvedGarment {
    std::optional<WornDrape> worn;  ///< none with no body, or no piece that has a place
    /// The first drape of this design. Each later one is made from it, so that changes of body do not add up.
    std::optional<WornDrape> reference;
    std::vector<Drape> pressed;      ///< the garments beneath, as they lie under this one
    std::vector<std::string> notes;  ///< for the user
    std::string failure;             ///< why it cannot be sewn; `worn` is then its pieces as they are placed
    std::string cut_stamp;           ///< of the design's shape, without its looks
    std::string drape_stamp;         ///< of all that `worn` was draped from

    static void fields(auto& self, auto&& field) {
        field(self.worn, {.name = "worn"});
        field(self.reference, {.name = "reference"});
        field(self.pressed, {.name = "pressed"});
        field(self.notes, {.name = "notes"});
        field(self.failure, {.name = "failure"});
        field(self.cut_stamp, {.name = "cut_stamp"});
        field(self.drape_stamp, {.name = "drape_stamp"});
    }
};

/// A garment: a design, a ready-made mesh, or with neither of them, shoes. It is seen in its body's frame.
struct GarmentPart final : Part {
    using Solution = SolvedGarment;

    ObjectId body = 0;  ///< 0 for a pattern alone
    std::shared_ptr<const Design> design;
    std::shared_ptr<const Drape> ready_made;  ///< as it lies on `cut_for`
    /// The body that a fixed pattern or a mesh fits, and whose size is kept; null for a pattern that has had none.
    std::shared_ptr<const SolvedBody> cut_for;
    bool keep_size = false;
    float spacing = 0.018F;
    Index layer = 0;
    Tracing tracing;
    std::shared_ptr<const ClothBake> bake;  ///< in the body's frame

    GarmentPart();

    static void fields(auto& self, auto&& field) {
        field(self.body, {.name = "body", .help = "The id of the body that wears it; 0 for none"});
        field(self.design, {.name = "design", .help = "What it is cut from"});
        field(self.ready_made, {.name = "ready_made", .help = "Or the mesh that it is"});
        field(self.cut_for, {.name = "cut_for", .help = "The body that it was cut for"});
        field(self.keep_size, {.name = "keep_size", .help = "Whether it stays as it was cut when its body changes"});
        field(self.spacing, {.name = "spacing",
                             .help = "The usual length of its mesh's edges",
                             .quantity = Quantity::length,
                             .minimum = 0.004,
                             .maximum = 0.1});
        field(self.layer, {.name = "layer", .help = "Higher layers are worn over lower ones", .maximum = 100});
        field(self.tracing, {.name = "tracing", .help = "The picture behind its pattern"});
        field(self.bake, {.name = "bake", .help = "Its simulated frames"});
    }
    void validate() const;

    [[nodiscard]] bool is_shoes() const { return !design && !ready_made; }
    [[nodiscard]] GarmentMemo& memo() const { return *memo_; }

    [[nodiscard]] const Kind& kind() const override;
    [[nodiscard]] std::vector<ObjectId> dependencies() const override;
    void renumber(const std::function<ObjectId(ObjectId)>& new_id) { body = new_id(body); }
    void check(const Scene& scene) const override;
    [[nodiscard]] Value solver_inputs() const override;
    [[nodiscard]] std::shared_ptr<const void> solve(const Scene& scene, const Progress& progress) const override;
    [[nodiscard]] bool solves_slowly() const override { return true; }
    [[nodiscard]] double duration(const Scene& scene) const override;
    void evaluate(const Placement& placement, Frame& frame) const override;

private:
    std::shared_ptr<GarmentMemo> memo_;
};

/// What a body wears, from the skin outwards.
[[nodiscard]] std::vector<const Object*> garments_on(const Scene& scene, ObjectId body);

/// Those of them that lie under a garment.
[[nodiscard]] std::vector<const Object*> garments_beneath(const Scene& scene, const Object& garment);

/// The garment's pattern as it is drawn, with its steps made, for its body as that is now. It waits for no drape, and
/// gives the same pointer until something changes. It is empty for shoes and meshes. Throws Error where a formula or
/// a step fails on this body.
[[nodiscard]] std::shared_ptr<const Pattern> pattern_of(const Scene& scene, const Object& garment);

/// Changes a garment's design. A fixed pattern that was regraded is first made what `pattern_of` gives, with no steps.
/// Throws Error, and changes nothing, for shoes and meshes, and where the new design cannot be drafted.
void change_design(Scene& scene, ObjectId garment, const std::function<void(Design&)>& change);

/// The garment in its body's bind pose, under whatever is worn over it. While its result is stale, this is the last
/// one, carried over to the body's present shape. None where there is nothing to see.
[[nodiscard]] std::optional<Drape> drape_of(const Scene& scene, const Object& garment);

/// That drape as one mesh, where it is seen at a time. Its triangles are the drape's, and its UVs their flat shape.
[[nodiscard]] std::optional<Drawable> garment_mesh(const Scene& scene, const Object& garment,
                                                   std::optional<double> time = {});

}  // namespace toile
