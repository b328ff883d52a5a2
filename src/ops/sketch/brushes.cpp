#include "sketch/brushes.h"

#include <fmt/format.h>

#include <filesystem>

#include "toile/core/fields.h"
#include "toile/core/files.h"
#include "toile/core/text.h"

namespace toile {
namespace {

using namespace sketch;

constexpr std::size_t max_textures = 256;
constexpr int longest_side = 4096;
constexpr std::size_t max_file_bytes = std::size_t{32} << 20U;

void check_picture(const Texture& texture) {
    const Image image = decode_image(texture.encoded.view());
    if (std::max(image.width, image.height) > longest_side) {
        throw Error(fmt::format("a brush's picture may be at most {} pixels wide and high, and this is {} by {}",
                                longest_side, image.width, image.height));
    }
}

Brush read_brush(const Value& given) {
    if (given.is<std::string>()) {
        return brush_of(from_value<Medium>(given));
    }
    std::vector<FieldInfo> names;
    const auto list = [&](const auto& /*member*/, const FieldInfo& info) { names.push_back(info); };
    const Brush plain;
    Brush::fields(plain, list);
    Style::fields(plain.style, list);
    field_detail::check_members(given, names);

    const Value style_fields = to_value(plain.style);
    Value nested = Value::Record{{"style", given.find("style") != nullptr ? given.at("style") : Value::Record{}}};
    for (const auto& [name, value] : given.record()) {
        if (name != "style") {
            (style_fields.find(name) != nullptr ? nested["style"] : nested)[name] = value;
        }
    }
    const Style style = from_value<Brush>(nested).style;
    const bool implied = style.texture > 0 && nested.at("style").find("medium") == nullptr;
    Brush brush = brush_of(implied ? Medium::textured : style.medium);
    read_value(nested, brush);
    return brush;
}

}  // namespace

Brush brush_for(const Value& given) {
    try {
        return given.is_null() ? brush_of(Medium::ink) : read_brush(given);
    } catch (const Error& error) {
        throw Error("brush: " + error.cause());
    }
}

std::uint32_t texture_number(Drawing& drawing, const std::shared_ptr<const Texture>& texture) {
    auto& textures = drawing.textures;
    const auto equal =
        std::ranges::find_if(textures, [&](const auto& other) { return other->encoded == texture->encoded; });
    if (equal != textures.end()) {
        return static_cast<std::uint32_t>(equal - textures.begin() + 1);
    }
    if (textures.size() >= max_textures) {
        throw Error(fmt::format("a canvas holds at most {} brush textures", max_textures));
    }
    check_picture(*texture);
    textures.push_back(texture);
    return static_cast<std::uint32_t>(textures.size());
}

std::uint32_t texture_number(Drawing& drawing, const std::string& file) {
    const auto texture = std::make_shared<const Texture>(Texture{
        valid_utf8(std::filesystem::path(file).filename().string()), Blob::of(read_file(file, max_file_bytes))});
    try {
        return texture_number(drawing, texture);
    } catch (const Error& error) {
        throw error.in(file);
    }
}

void carry_texture(Style& style, std::span<const std::shared_ptr<const Texture>> from, Drawing& to) {
    const bool named = style.medium == Medium::textured && style.texture > 0 && style.texture <= from.size();
    style.texture = named ? texture_number(to, from[style.texture - 1]) : 0;
}

void check_texture(Style& style, const Drawing& drawing) {
    if (style.medium != Medium::textured) {
        style.texture = 0;
    } else if (style.texture > drawing.textures.size()) {
        throw Error(fmt::format("the canvas has no brush texture {}: add its picture first", style.texture));
    }
}

}  // namespace toile
