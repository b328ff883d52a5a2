#include "toile/io/obj.h"

#include <charconv>
#include <cmath>
#include <set>
#include <utility>

#include "obj/material_library.h"
#include "toile/core/error.h"

namespace toile {
namespace {

/// Appends lines of numbers. Formatting them as whole numbers is several times faster than as floats.
class ObjText {
public:
    void line(std::string_view text) {
        text_ += text;
        text_ += '\n';
    }

    template <int Decimals>
    void numbers(std::string_view keyword, std::span<const float> values) {
        std::array<char, 128> buffer;
        char* out = std::ranges::copy(keyword, buffer.data()).out;
        for (const float value : values) {
            *out++ = ' ';
            out = write_fixed<Decimals>(out, value);
        }
        *out++ = '\n';
        text_.append(buffer.data(), out - buffer.data());
    }

    void start_face() { text_ += 'f'; }
    void end_face() { text_ += '\n'; }

    /// The numbers count from 1; a `uv` of 0 means none.
    void corner(std::size_t vertex, std::size_t uv) {
        constexpr int room = 20;
        std::array<char, 3 * (room + 1)> buffer{' '};
        char* out = std::to_chars(&buffer[1], &buffer[1] + room, vertex).ptr;
        const std::string_view digits(&buffer[1], out);
        *out++ = '/';
        if (uv != 0) {
            out = std::to_chars(out, out + room, uv).ptr;
        }
        *out++ = '/';
        out = std::ranges::copy(digits, out).out;
        text_.append(buffer.data(), out - buffer.data());
    }

    void reserve(std::size_t bytes) { text_.reserve(bytes); }
    std::string take() { return std::move(text_); }

private:
    template <int Decimals>
    static char* write_fixed(char* out, float value) {
        constexpr std::int64_t unit = Decimals == 6 ? 1'000'000 : 10'000;
        static_assert(Decimals == 6 || Decimals == 4);
        if (!(std::abs(value) < 1e9F)) {
            throw Error("a surface lies too far from the origin to be written");
        }
        const std::int64_t scaled = std::llrint(std::abs(static_cast<double>(value)) * unit);
        if (value < 0 && scaled != 0) {
            *out++ = '-';
        }
        out = std::to_chars(out, out + 10, scaled / unit).ptr;
        // The leading 1 keeps the fraction's zeros, and then makes way for the point.
        char* const point = out;
        out = std::to_chars(out, out + Decimals + 1, unit + scaled % unit).ptr;
        *point = '.';
        return out;
    }

    std::string text_;
};

/// Readers end a name at a blank, a comment or a line continuation, and merge objects that share one.
std::string object_name(std::string name, std::set<std::string>& taken) {
    std::ranges::replace_if(
        name, [](unsigned char letter) { return letter <= ' ' || letter == '#' || letter == '\\'; }, '_');
    const std::string base = name.empty() ? "object" : name;
    name = base;
    for (int copy = 2; !taken.insert(name).second; ++copy) {
        name = base + "_" + std::to_string(copy);
    }
    return name;
}

/// Writes each UV once for the corners of one vertex that share it, and returns each corner's number among them.
std::vector<Index> write_uvs(const Topology& topology, ObjText& text, std::size_t& written) {
    constexpr Index none = ~Index{0};
    std::vector<Index> numbers(topology.corner_uvs.size());
    std::vector<Index> latest(topology.vertex_count, none);  // by vertex: the last corner that brought a new UV
    std::vector<Index> earlier(numbers.size(), none);        // by such a corner: the one before it
    for (Index corner = 0; corner < numbers.size(); ++corner) {
        const Vec2& uv = topology.corner_uvs[corner];
        Index& head = latest[topology.corner_vertices[corner]];
        Index same = head;
        while (same != none && topology.corner_uvs[same] != uv) {
            same = earlier[same];
        }
        if (same != none) {
            numbers[corner] = numbers[same];
            continue;
        }
        earlier[corner] = std::exchange(head, corner);
        numbers[corner] = static_cast<Index>(++written);
        text.numbers<6>("vt", {uv.data(), 2});
    }
    return numbers;
}

/// `materials` may be null.
std::string obj_text(const Frame& frame, const std::map<ObjectId, std::string>& names, MaterialLibrary* materials) {
    ObjText text;
    std::size_t corner_count = 0;
    for (const Drawable& drawable : frame.drawables) {
        corner_count += drawable.surface.mesh.topology->corner_vertices.size();
    }
    text.reserve(48 * corner_count);
    text.line("# Toile: metres, Y up");
    if (materials != nullptr) {
        text.line("mtllib " + materials->name());
    }

    std::set<std::string> taken;
    std::size_t vertices_written = 0;
    std::size_t uvs_written = 0;
    for (const Drawable& drawable : frame.drawables) {
        const Topology& topology = *drawable.surface.mesh.topology;
        const auto owner = names.find(drawable.object);
        text.line("o " + object_name((owner == names.end() ? "" : owner->second + ".") + drawable.surface.name, taken));
        const std::vector<Vec3> positions = drawable.world_positions();
        for (const Vec3& position : positions) {
            text.numbers<6>("v", {position.data(), 3});
        }
        const std::vector<Index> uvs = write_uvs(topology, text, uvs_written);
        // A mirrored object would otherwise come out inside out.
        const bool mirrored = drawable.world_from_model.linear().determinant() < 0;
        for (const Vec3& normal : vertex_normals(topology, positions)) {
            text.numbers<4>("vn", {Vec3(mirrored ? -normal : normal).data(), 3});
        }
        if (materials != nullptr) {
            text.line("usemtl " + materials->add(drawable.surface.material));
        }
        text.line("s 1");
        for (Index f = 0; f < topology.face_count(); ++f) {
            const Index first = topology.face_starts[f];
            const Index end = topology.face_starts[f + 1];
            text.start_face();
            for (Index k = first; k < end; ++k) {
                const Index corner = mirrored ? first + end - 1 - k : k;
                text.corner(vertices_written + topology.corner_vertices[corner] + 1, uvs.empty() ? 0 : uvs[corner]);
            }
            text.end_face();
        }
        vertices_written += positions.size();
    }
    return text.take();
}

}  // namespace

std::string encode_obj(const Frame& frame, const std::map<ObjectId, std::string>& names) {
    if (frame.drawables.empty()) {
        throw Error("there is no surface to write");
    }
    return obj_text(frame, names, nullptr);
}

ObjFiles encode_obj_with_materials(const Frame& frame, const std::map<ObjectId, std::string>& names,
                                   const std::string& stem) {
    std::set<std::string> taken;
    MaterialLibrary materials(object_name(stem, taken));
    std::string text = obj_text(frame, names, &materials);
    return {std::move(text), materials.files()};
}

}  // namespace toile
