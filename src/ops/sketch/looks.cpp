#include "sketch/looks.h"

#include <filesystem>

#include "toile/core/fields.h"
#include "toile/core/files.h"
#include "toile/core/text.h"
#include "toile/image/cut_out.h"
#include "toile/image/jpeg.h"

namespace toile {
namespace {

using sketch::Look;

/// Returns the picture's height over its width.
float lay_picture(Look& look, const std::string& file) {
    const Image upright = read_photograph(file).image;
    std::string bytes = read_file(file);
    // A phone saves its pictures sideways, with a note that textures do not heed.
    if (const Image stored = decode_image(bytes); stored.width != upright.width || stored.rgba != upright.rgba) {
        bytes = encode_jpeg(upright, 95);
    }
    look.texture = std::make_shared<const Texture>(Texture{valid_utf8(std::filesystem::path(file).filename().string()),
                                                           Blob::of(std::move(bytes)), Wrap::clamp, Wrap::clamp});
    return static_cast<float>(upright.height) / static_cast<float>(upright.width);
}

}  // namespace

FieldInfo LookChange::info_of(std::string_view name) {
    FieldInfo found;
    const Look look;
    Look::fields(look,
                 [&](const auto& /*member*/, const FieldInfo& info) { found = info.name == name ? info : found; });
    return found;
}

void LookChange::apply(CanvasPart& part) const {
    Look& look = part.look;
    if (picture && !picture->empty()) {
        if (part.mesh && part.mesh->topology->corner_uvs.empty()) {
            throw Error("the canvas's mesh has no texture coordinates (UVs) to lay a picture by: give it some first");
        }
        const float aspect = lay_picture(look, *picture);
        const FieldInfo range = info_of("size");
        look.size.y() = static_cast<float>(std::clamp<double>(aspect * look.size.x(), range.minimum, range.maximum));
        look.paper = look.paper.w() == 0 ? Vec4::Ones() : look.paper;
    } else if (picture && look.texture) {
        look.texture = nullptr;
        look.paper = look.paper == Vec4::Ones() ? Look().paper : look.paper;
    }
    look.opacity = opacity.value_or(look.opacity);
    look.one_sided = one_sided.value_or(look.one_sided);
    look.billboard = billboard.value_or(look.billboard);
    look.paper = paper.value_or(look.paper);
    look.size = size.value_or(look.size);
    if (!fade.is_null()) {
        field_detail::read_member(fade, "fade", look.fade, {});
    }
    if (part.mesh && look.billboard != sketch::Billboard::none) {
        throw Error("only a flat canvas can turn to face the eye");
    }
}

}  // namespace toile
