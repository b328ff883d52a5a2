#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <map>
#include <string_view>
#include <utility>

#include "mesh/polygons.h"
#include "toile/core/error.h"
#include "toile/core/files.h"
#include "toile/core/text.h"

// The libraries for this format reorder the vertices, or read a word that is no number as 0, and name no line.

namespace toile {
namespace {

constexpr std::string_view blanks = " \t\r\n";
constexpr std::size_t max_corners = 4096;

std::string shown(std::string_view word) {
    return valid_utf8(word.substr(0, 24));
}

float number(std::string_view word) {
    std::string text(word.substr(word.starts_with('+') ? 1 : 0));
    std::ranges::replace(text, ',', '.');
    double value = 0;
    const auto [end, failure] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (failure != std::errc() || end != text.data() + text.size() || std::isnan(value)) {
        throw Error(fmt::format("'{}' is not a number", shown(word)));
    }
    if (std::abs(value) > 1e9) {
        throw Error(fmt::format("{} is too large: the limit is 1e9", shown(word)));
    }
    return static_cast<float>(value);
}

/// Counts from 0. In the file it counts from 1, or back from the last so far.
Index item_number(std::string_view word, std::size_t count, std::string_view kind) {
    long value = 0;
    const auto [end, failure] = std::from_chars(word.begin(), word.end(), value);
    if (failure != std::errc() || end != word.end()) {
        throw Error(fmt::format("'{}' is not the number of a {}", shown(word), kind));
    }
    const long index = value < 0 ? static_cast<long>(count) + value : value - 1;
    if (index < 0 || std::cmp_greater_equal(index, count)) {
        throw Error(fmt::format("there is no {} {}: {} come before this line, counted from 1", kind, value, count));
    }
    return static_cast<Index>(index);
}

class ObjReader {
public:
    Polygons polygons;
    std::vector<std::string> libraries;

    void read_line(std::string_view line) {
        words_.clear();
        for (std::size_t at = line.find_first_not_of(blanks); at < line.size() && line[at] != '#';) {
            const std::size_t end = line.find_first_of(blanks, at);
            if (const std::string_view word = line.substr(at, end - at); word != "\\") {
                words_.push_back(word);
            }
            at = line.find_first_not_of(blanks, end);
        }
        if (words_.empty()) {
            return;
        }
        const std::string keyword = lower_case(words_.front());
        words_.erase(words_.begin());
        if (keyword == "v") {
            add_vertex();
        } else if (keyword == "vt") {
            uvs_.emplace_back(numbers(1).head<2>());
        } else if (keyword == "vn") {
            normals_.push_back(numbers(3));
        } else if (keyword == "f") {
            add_face();
        } else if (keyword == "l") {
            add_line();
        } else if (keyword == "o" || keyword == "g") {
            part_.group = name();
        } else if (keyword == "usemtl") {
            const auto [known, added] = material_numbers_.try_emplace(name(), polygons.materials.size());
            part_.material = known->second;
            if (added) {
                polygons.materials.push_back({.name = known->first});
            }
        } else if (keyword == "mtllib") {
            libraries.push_back(name());
        }
    }

    void finish() {
        const bool all_have_one =
            std::ranges::none_of(polygons.faces.corner_vertices, [&](Index v) { return polygons.normals[v].isZero(); });
        if (hard_edges_ || !all_have_one) {
            polygons.normals.clear();
        }
        if (!textured_) {
            polygons.faces.corner_uvs.clear();
        }
        if (!coloured_) {
            polygons.colours.clear();
        }
    }

private:
    [[nodiscard]] std::string name() const {
        return words_.empty() ? "" : valid_utf8({words_.front().begin(), words_.back().end()});
    }

    [[nodiscard]] Vec3 numbers(std::size_t needed, std::size_t first = 0) const {
        if (words_.size() < needed) {
            throw Error(
                fmt::format("this line needs {} numbers with spaces between, and has {}", needed, words_.size()));
        }
        Vec3 values = Vec3::Zero();
        for (std::size_t k = 0; k < 3 && first + k < words_.size(); ++k) {
            values.data()[k] = number(words_[first + k]);
        }
        return values;
    }

    void add_vertex() {
        polygons.positions.push_back(numbers(3));
        polygons.normals.emplace_back(Vec3::Zero());
        Vec3 colour = Vec3::Ones();
        if (words_.size() >= 6) {
            colour = numbers(6, 3);
            colour = linear_from_srgb((colour / (colour.maxCoeff() > 1.5F ? 255 : 1)).cwiseMax(0).cwiseMin(1));
            coloured_ = true;
        }
        polygons.colours.emplace_back(colour.homogeneous());
    }

    /// The vertex, the UV and the normal of "1/2/3"; the last two may be empty.
    static std::array<std::string_view, 3> split_corner(std::string_view word) {
        std::array<std::string_view, 3> items;
        for (std::string_view& item : items) {
            item = word.substr(0, word.find('/'));
            word.remove_prefix(std::min(word.size(), item.size() + 1));
        }
        return items;
    }

    void add_face() {
        if (words_.size() < 3 || words_.size() > max_corners) {
            throw Error(
                fmt::format("a face has from 3 to {} corners, and this one has {}", max_corners, words_.size()));
        }
        std::vector<Index> vertices;
        std::vector<Vec2> uvs;
        for (const std::string_view word : words_) {
            const auto [vertex, uv, normal] = split_corner(word);
            vertices.push_back(item_number(vertex, polygons.positions.size(), "vertex"));
            const bool has_uv = !uv.empty() && !uvs_.empty();
            uvs.push_back(has_uv ? uvs_[item_number(uv, uvs_.size(), "UV")] : Vec2::Zero());
            textured_ = textured_ || has_uv;
            if (!normal.empty() && !normals_.empty()) {
                const Vec3 given = normals_[item_number(normal, normals_.size(), "normal")].normalized();
                Vec3& known = polygons.normals[vertices.back()];
                hard_edges_ = hard_edges_ || (!known.isZero() && known.dot(given) < 0.999F);
                known = given;
            }
        }
        polygons.faces.add_face(vertices, uvs);
        const auto [known, added] = part_numbers_.try_emplace({part_.group, part_.material}, polygons.parts.size());
        if (added) {
            polygons.parts.push_back(part_);
        }
        polygons.face_parts.push_back(known->second);
    }

    void add_line() {
        if (words_.size() < 2) {
            throw Error("a line needs two vertices or more");
        }
        const auto end = [&](std::size_t k) {
            return item_number(split_corner(words_[k])[0], polygons.positions.size(), "vertex");
        };
        for (std::size_t k = 1; k < words_.size(); ++k) {
            polygons.lines.push_back({end(k - 1), end(k)});
        }
    }

    std::vector<std::string_view> words_;
    std::vector<Vec2> uvs_;
    std::vector<Vec3> normals_;
    Polygons::Part part_;
    std::map<std::pair<std::string, int>, Index> part_numbers_;
    std::map<std::string, int> material_numbers_;
    bool textured_ = false;
    bool coloured_ = false;
    bool hard_edges_ = false;
};

/// Takes one line off the text, with those that a backslash joins to it, and counts them.
std::string_view take_line(std::string_view& text, int& count) {
    for (std::size_t next = 0;;) {
        const std::size_t end = std::min(text.find_first_of("\r\n", next), text.size());
        next = std::min(end + (text.substr(end, 2) == "\r\n" ? 2 : 1), text.size());
        ++count;
        if (const std::string_view line = text.substr(0, end);
            next == text.size() || !line.ends_with(" \\") || line.starts_with('#')) {
            text.remove_prefix(next);
            return line;
        }
    }
}

}  // namespace

Polygons read_obj(const std::filesystem::path& path) {
    const std::string bytes = read_file(path);
    std::string_view text = bytes;
    if (text.substr(0, 256).find('\0') != std::string_view::npos) {
        throw Error("this is not plain text: save it as UTF-8");
    }
    text.remove_prefix(text.starts_with("\xEF\xBB\xBF") ? 3 : 0);
    ObjReader reader;
    for (int line = 0; !text.empty();) {
        try {
            reader.read_line(take_line(text, line));
        } catch (const Error& error) {
            throw error.in(path.string(), line);
        }
    }
    reader.finish();
    for (const std::string& library : reader.libraries) {
        read_materials(path.parent_path() / library, reader.polygons);
    }
    return std::move(reader.polygons);
}

}  // namespace toile
