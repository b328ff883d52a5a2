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

/// How a ready-made mesh looked in its file.
struct MeshLook {
    Material material;
    std::vector<Vec2> corner_uvs;  ///< three for each triangle

    static void fields(auto& self, auto&& field) {
        field(self.material, {.name = "material"});
        field(self.corner_uvs, {.name = "corner_uvs"});
    }
};

/// A drape, and what it lies on.
struct WornDrape {
    Drape drape;
    std::shared_ptr<const SolvedBody> body;   ///< its skin, skeleton and readings alone
    std::vector<Drape> pressed;               ///< the garments beneath, as they lie under this one
    std::vector<std::string> pressed_stamps;  ///< the `stamp` of each of those
    std::vector<std::string> notes;           ///< for the user
    std::string stamp;                        ///< of its positions
    std::string cut_stamp;                    ///< of the design, without its looks
    std::string input_stamp;                  ///< of the pattern, the skin and the garments beneath

    static void fields(auto& self, auto&& field) {
        field(self.drape, {.name = "drape", .required = true});
        field(self.body, {.name = "body", .required = true});
        field(self.pressed, {.name = "pressed"});
        field(self.pressed_stamps, {.name = "pressed_stamps"});
        field(self.notes, {.name = "notes"});
        field(self.stamp, {.name = "stamp"});
        field(self.cut_stamp, {.name = "cut_stamp"});
        field(self.input_stamp, {.name = "input_stamp"});
    }
    void validate() const;
};

struct SolvedGarment {
    std::shared_ptr<const WornDrape> worn;  ///< null with no body, or no piece that has a place
    /// The first drape of this design. Each later one is made from it, so that changes of body do not add up.
    std::shared_ptr<const WornDrape> reference;
    std::shared_ptr<const Pattern> regraded;  ///< of a fixed pattern, on another body than it was cut for
    std::string failure;                      ///< why it cannot be sewn; `worn` is then its pieces as they are placed

    static void fields(auto& self, auto&& field) {
        field(self.worn, {.name = "worn"});
        field(self.reference, {.name = "reference"});
        field(self.regraded, {.name = "regraded"});
        field(self.failure, {.name = "failure"});
    }
};

/// A garment: a design, a ready-made mesh, or with neither of them, shoes. It is seen in its body's frame.
struct GarmentPart final : Part {
    using Solution = SolvedGarment;

    ObjectId body = 0;  ///< 0 for a pattern alone
    std::shared_ptr<const Design> design;
    std::shared_ptr<const Drape> ready_made;  ///< as it lies on `cut_for`
    std::shared_ptr<const MeshLook> mesh_look;
    std::optional<Vec3> shoe_colour;
    /// The body that a fixed pattern or a mesh fits, and whose size is kept; null for a pattern that has had none.
    std::shared_ptr<const SolvedBody> cut_for;
    bool keep_size = false;
    std::string size;
    float spacing = 0.018F;
    Index layer = 0;
    Tracing tracing;
    ClothSurroundings world;
    std::shared_ptr<const ClothBake> bake;  ///< in the body's frame

    GarmentPart();

    static void fields(auto& self, auto&& field) {
        field(self.body, {.name = "body", .help = "The id of the body that wears it; 0 for none"});
        field(self.design, {.name = "design", .help = "What it is cut from"});
        field(self.ready_made, {.name = "ready_made", .help = "Or the mesh that it is"});
        field(self.mesh_look, {.name = "mesh_look", .help = "That mesh's own texture"});
        field(self.shoe_colour, {.name = "shoe_colour", .help = "sRGB", .minimum = 0, .maximum = 1});
        field(self.cut_for, {.name = "cut_for", .help = "The body that it was cut for"});
        field(self.keep_size, {.name = "keep_size", .help = "Whether it stays as it was cut when its body changes"});
        field(self.size, {.name = "size", .help = "Which of its pattern's sizes is worn; else the first"});
        field(self.spacing, {.name = "spacing",
                             .help = "The usual length of its mesh's edges",
                             .quantity = Quantity::length,
                             .minimum = 0.004,
                             .maximum = 0.1});
        field(self.layer, {.name = "layer", .help = "Higher layers are worn over lower ones", .maximum = 100});
        field(self.tracing, {.name = "tracing", .help = "The picture behind its pattern"});
        field(self.world, {.name = "world", .help = "What acts on it in a bake, as on cloth"});
        field(self.bake, {.name = "bake", .help = "Its simulated frames"});
    }
    void validate() const;

    [[nodiscard]] bool is_shoes() const { return !design && !ready_made; }
    [[nodiscard]] GarmentMemo& memo() const { return *memo_; }
    /// A copy for another object of the same scene, with no bake.
    [[nodiscard]] GarmentPart duplicate() const;

    [[nodiscard]] const Kind& kind() const override;
    [[nodiscard]] std::vector<ObjectId> dependencies() const override;
    void renumber(const std::function<ObjectId(ObjectId)>& new_id);
    void check(const Scene& scene) const override;
    [[nodiscard]] Value solver_inputs() const override;
    [[nodiscard]] std::shared_ptr<const void> solve(const Scene& scene, const Progress& progress) const override;
    [[nodiscard]] bool solves_slowly() const override { return true; }
    [[nodiscard]] double duration(const Scene& scene) const override;
    void evaluate(const Placement& placement, Frame& frame) const override;

private:
    std::shared_ptr<GarmentMemo> memo_;
};

/// What a garment must remember of a body.
[[nodiscard]] std::shared_ptr<const SolvedBody> dress_form(const SolvedBody& body);

/// What a body wears, from the skin outwards.
[[nodiscard]] std::vector<const Object*> garments_on(const Scene& scene, ObjectId body);

/// Those of them that lie under a garment.
[[nodiscard]] std::vector<const Object*> garments_beneath(const Scene& scene, const Object& garment);

/// The garment's pattern as it is drawn, with its steps made, for its body as that is now. It waits for no drape, so a
/// fixed pattern is as it was last regraded. It gives the same pointer until something changes, and is empty for shoes
/// and meshes. Throws Error where a formula or a step fails on this body.
[[nodiscard]] std::shared_ptr<const Pattern> pattern_of(const Scene& scene, const Object& garment);

/// Changes a garment's design. A fixed pattern that was regraded is first made what `pattern_of` gives, with no steps.
/// Throws Error, and changes nothing, for shoes and meshes, and where the new design cannot be drafted.
void change_design(Scene& scene, ObjectId garment, const std::function<void(Design&)>& change);

/// Puts a garment on a body, or with 0 on none. Its size is then that body's, unless it is kept.
void put_on(Scene& scene, ObjectId garment, ObjectId body);

/// Keeps the size that the garment has now, or lets it follow its body again.
void keep_size(Scene& scene, ObjectId garment, bool keep);

/// Drapes a garment as `refreshed` does, and shows the work as it goes. With `anew`, it starts from flat pieces.
/// Its body and the garments beneath must be solved. The garment may still count as stale, but solves at once.
void drape_garment(Scene& scene, ObjectId garment, bool anew, const Progress& progress,
                   const std::function<void(const Drape&)>& show = {});

/// The garment in its body's bind pose, under whatever is worn over it. While its result is stale, this is the last
/// one, carried over to the body's present shape. None where there is nothing to see.
[[nodiscard]] std::optional<Drape> drape_of(const Scene& scene, const Object& garment);

/// That drape as one mesh, where it is seen at a time. Its vertices and triangles are the drape's.
[[nodiscard]] std::optional<Drawable> garment_mesh(const Scene& scene, const Object& garment,
                                                   std::optional<double> time = {});

/// How a mesh of the garment's is seen: a surface for each colour and print, each with all the mesh's vertices, and
/// then one for its buttons.
[[nodiscard]] std::vector<Drawable> garment_drawables(const Object& garment, const Drawable& mesh);

/// Puts those in place of the garment's drawables, if the frame has any. `mesh` needs no topology or normals.
void show_garment(const Object& garment, Drawable mesh, Frame& frame);

/// Whether the garment has a bake that still fits its drape, its body and that body's clip. No other is shown.
[[nodiscard]] bool has_fresh_bake(const Scene& scene, const Object& garment);

}  // namespace toile
