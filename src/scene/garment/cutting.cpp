#include "garment/cutting.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "garment/memo.h"
#include "toile/core/fields.h"
#include "toile/scene/body_part.h"

namespace toile {
namespace {

void drop_looks(Fabric& fabric) {
    fabric.name = fabric.source = "";
    fabric.colour.setZero();
}

/// Null unless the last result regraded the design that the garment has now.
std::shared_ptr<const Pattern> regraded_pattern(const Object& garment) {
    const GarmentPart& part = *garment.as<GarmentPart>();
    const SolvedGarment* solved = garment.solution<GarmentPart>();
    const bool holds = solved != nullptr && solved->regraded && solved->worn && part.cut_for && !part.keep_size &&
                       !same_skin(*part.cut_for, *solved->worn->body) && solved->worn->cut_stamp == cut_stamp(part);
    return holds ? solved->regraded : nullptr;
}

/// The part, with the size that it is now seen in as the one that it was cut in.
GarmentPart recut(const Scene& scene, const Object& garment) {
    GarmentPart part = *garment.as<GarmentPart>();
    const SolvedGarment* solved = garment.solution<GarmentPart>();
    const SolvedBody* body = wearer_of(scene, part);
    const bool is_sewn = solved != nullptr && solved->worn && solved->failure.empty();
    if (part.keep_size || part.is_shoes()) {
        return part;
    }
    if (part.ready_made) {
        if (is_sewn && !same_skin(*part.cut_for, *solved->worn->body)) {
            part.ready_made = std::make_shared<const Drape>(solved->worn->drape);
            part.cut_for = solved->worn->body;
        }
    } else if (const auto regraded = regraded_pattern(garment)) {
        part.design = std::make_shared<const Design>(Design{.pattern = *regraded});
        part.cut_for = solved->worn->body;
    } else if (body != nullptr && (!part.design->formulas.empty() || !is_sewn) &&
               !(part.cut_for && same_skin(*part.cut_for, *body))) {
        part.cut_for = dress_form(*body);
    }
    return part;
}

}  // namespace

const SolvedBody* wearer_of(const Scene& scene, const GarmentPart& garment) {
    return garment.body == 0 ? nullptr : scene.at(garment.body).solution<BodyPart>();
}

std::shared_ptr<const SolvedBody> dress_form(const SolvedBody& body) {
    SolvedBody form = body;
    const Surface& skin = body.figure.surfaces.front();
    form.figure.surfaces = {{.name = skin.name, .mesh = skin.mesh, .weights = skin.weights, .smooth = skin.smooth}};
    return std::make_shared<const SolvedBody>(std::move(form));
}

bool same_skin(const SolvedBody& a, const SolvedBody& b) {
    return std::ranges::equal(a.figure.surfaces.front().mesh.positions.chunks(),
                              b.figure.surfaces.front().mesh.positions.chunks(),
                              [](const auto& one, const auto& other) { return one == other || *one == *other; });
}

Pattern drafted(const Design& design, const SolvedBody* body) {
    return body == nullptr || design.formulas.empty() ? draft(design, Measurements()) : draft(design, *body);
}

std::string stamp_of(const Value& value) {
    return fmt::format("{:016x}", hash_of(value));
}

std::string shape_stamp(Pattern pattern) {
    Pattern shape{.seams = std::move(pattern.seams), .fabric = pattern.fabric};
    drop_looks(shape.fabric);
    for (Seam& seam : shape.seams) {
        seam.buttons = 1;
    }
    std::erase_if(pattern.pieces, [](const PatternPiece& piece) { return !piece.place; });
    for (PatternPiece& piece : pattern.pieces) {
        const PatternPiece plain;
        piece.notches.clear();
        piece.cut_line.clear();
        piece.copies = plain.copies;
        piece.colour = plain.colour;
        piece.texture = plain.texture;
        piece.texture_width = plain.texture_width;
        piece.on_table = plain.on_table;
        if (piece.fabric) {
            drop_looks(*piece.fabric);
        }
        for (PatternEdge& edge : piece.outline) {
            edge.allowance.reset();
        }
        std::erase_if(piece.lines, [](const InnerLine& line) { return line.kind == LineKind::drill; });
    }
    shape.pieces = std::move(pattern.pieces);
    return stamp_of(to_value(shape));
}

std::string cut_stamp(const GarmentPart& garment) {
    if (garment.ready_made) {
        SewnGarment mesh = *garment.ready_made->garment;
        std::ranges::for_each(mesh.fabrics, drop_looks);
        return stamp_of(to_value(mesh));
    }
    return stamp_of(
        Value::List{shape_stamp(drafted(*garment.design, garment.cut_for.get())), garment.spacing, garment.size});
}

std::shared_ptr<const Pattern> pattern_of(const Scene& scene, const Object& garment) {
    const GarmentPart& part = *garment.as<GarmentPart>();
    const bool has_formulas = part.design && !part.design->formulas.empty();
    std::shared_ptr<const SolvedBody> body = part.cut_for;
    if (has_formulas && !part.keep_size && wearer_of(scene, part) != nullptr) {
        body = std::static_pointer_cast<const SolvedBody>(scene.at(part.body).solved.solution);
    }
    const SolvedGarment* solved = garment.solution<GarmentPart>();
    const auto last_regraded = solved != nullptr && !part.keep_size ? solved->regraded : nullptr;
    return part.memo().pattern.get({part.design, body, last_regraded}, [&] {
        const auto regraded = part.design ? regraded_pattern(garment) : nullptr;
        return regraded ? regraded
                        : std::make_shared<const Pattern>(part.design ? drafted(*part.design, body.get()) : Pattern());
    });
}

void change_design(Scene& scene, ObjectId garment, const std::function<void(Design&)>& change) {
    const Object& object = scene.at(garment);
    if (!object.as<GarmentPart>()->design) {
        throw Error(fmt::format("'{}' has no pattern", object.name));
    }
    const auto part = std::make_shared<GarmentPart>(recut(scene, object));
    Design design = *part->design;
    change(design);
    part->design = std::make_shared<const Design>(std::move(design));
    Scene edited = scene;
    edited.replace_part(garment, part);
    std::ignore = pattern_of(edited, edited.at(garment));
    scene = std::move(edited);
}

void put_on(Scene& scene, ObjectId garment, ObjectId body) {
    const Object& object = scene.at(garment);
    const auto part = std::make_shared<GarmentPart>(body == 0 ? recut(scene, object) : *object.as<GarmentPart>());
    part->body = body;
    part->bake = nullptr;
    part->validate();
    if (!part->cut_for && body != 0 && !part->is_shoes()) {
        part->cut_for = dress_form(solved_body(scene.at(body)));
    }
    scene.replace_part(garment, part);
}

void keep_size(Scene& scene, ObjectId garment, bool keep) {
    const Object& object = scene.at(garment);
    if (object.as<GarmentPart>()->keep_size != keep) {
        const auto part = std::make_shared<GarmentPart>(recut(scene, object));
        part->keep_size = keep;
        scene.replace_part(garment, part);
    }
}

}  // namespace toile
