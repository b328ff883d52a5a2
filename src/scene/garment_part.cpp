#include "toile/scene/garment_part.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "garment/cutting.h"
#include "garment/memo.h"
#include "make_kind.h"
#include "toile/scene/body_part.h"
#include "toile/skin/pose_fixes.h"

namespace toile {

void WornDrape::validate() const {
    if (!body || body->figure.surfaces.empty() || pressed.size() != pressed_stamps.size()) {
        throw Error("a drape needs its body, and a stamp for each garment beneath it");
    }
}

GarmentPart::GarmentPart() : memo_(std::make_shared<GarmentMemo>()) {}

void GarmentPart::validate() const {
    if (design && ready_made) {
        throw Error("a garment has a design or a mesh, and not both");
    }
    if (!design && body == 0) {
        throw Error("shoes and ready-made garments need a body");
    }
    if (mesh_look && (!ready_made || mesh_look->corner_uvs.size() != 3 * ready_made->garment->triangles.size())) {
        throw Error("a garment's texture does not fit its mesh");
    }
}

GarmentPart GarmentPart::duplicate() const {
    GarmentPart copy = *this;
    copy.bake = nullptr;
    copy.memo_ = std::make_shared<GarmentMemo>();
    return copy;
}

const Kind& GarmentPart::kind() const {
    static const Kind garment = make_kind<GarmentPart>("garment");
    return garment;
}

std::vector<ObjectId> GarmentPart::dependencies() const {
    return body == 0 ? std::vector<ObjectId>{} : std::vector{body};
}

void GarmentPart::renumber(const std::function<ObjectId(ObjectId)>& new_id) {
    body = new_id(body);
    std::ranges::transform(world.ignored, world.ignored.begin(), new_id);
}

void GarmentPart::check(const Scene& scene) const {
    if (body != 0 && !scene.at(body).as<BodyPart>()) {
        throw Error(fmt::format("'{}' is not a body, so it cannot wear a garment", scene.at(body).name));
    }
    if (body != 0 && !is_shoes() && !cut_for) {
        throw Error("a garment that is worn needs the body that it was cut for");
    }
}

Value GarmentPart::solver_inputs() const {
    const Value source = memo_->design_stamp.get({design, ready_made, cut_for}, [&] {
        const Value skin = cut_for ? to_value(cut_for->figure.surfaces.front().mesh.positions) : Value();
        return stamp_of(Value::List{to_value(design), to_value(ready_made), skin});
    });
    return Value::List{source, to_value(shoe_colour), keep_size, size, spacing};
}

double GarmentPart::duration(const Scene& scene) const {
    return bake && has_fresh_bake(scene, object_with(scene, *this)) ? bake->duration() : 0;
}

const Object& object_with(const Scene& scene, const GarmentPart& part) {
    const std::vector<const Object*> garments = scene.all<GarmentPart>();
    const auto found = std::ranges::find(garments, &part, &Object::as<GarmentPart>);
    TOILE_ASSERT(found != garments.end());
    return **found;
}

std::vector<const Object*> garments_on(const Scene& scene, ObjectId body) {
    std::vector<const Object*> garments = scene.all<GarmentPart>();
    std::erase_if(garments, [&](const Object* one) { return body == 0 || one->as<GarmentPart>()->body != body; });
    std::ranges::stable_sort(garments, {}, [](const Object* one) { return one->as<GarmentPart>()->layer; });
    return garments;
}

std::vector<const Object*> garments_beneath(const Scene& scene, const Object& garment) {
    const auto* part = garment.as<GarmentPart>();
    if (part == nullptr) {
        return {};
    }
    std::vector<const Object*> garments = garments_on(scene, part->body);
    garments.erase(std::ranges::find(garments, garment.id, &Object::id), garments.end());
    return garments;
}

}  // namespace toile
