#pragma once

#include <string>

#include "toile/core/value.h"
#include "toile/sketch/drawing.h"
#include "toile/sketch/pen.h"

namespace toile {

inline constexpr FieldInfo brush_parameter{
    .name = "brush",
    .help =
        "A medium's name, or `{style, width, thinning, lightening, tilting, taper}`; the style's fields may also "
        "stand beside `width`. What is left out is as the medium has it"};

/// The brush that `brush_parameter` describes. Null gives ink.
[[nodiscard]] sketch::Brush brush_for(const Value& given);

/// The number by which a style names a texture: that of an equal one in the drawing, or else it is added.
[[nodiscard]] std::uint32_t texture_number(sketch::Drawing& drawing, const std::shared_ptr<const Texture>& texture);
/// The same for a PNG or JPEG file. Throws Error if it is neither, or too large.
[[nodiscard]] std::uint32_t texture_number(sketch::Drawing& drawing, const std::string& file);

/// Makes a style that names one of `from` name the same texture in another drawing.
void carry_texture(sketch::Style& style, std::span<const std::shared_ptr<const Texture>> from, sketch::Drawing& to);

/// Throws Error if the style names a texture that the drawing lacks. Only a textured one keeps its number.
void check_texture(sketch::Style& style, const sketch::Drawing& drawing);

}  // namespace toile
