#include "gltf/read/source.h"

#include <meshoptimizer.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstring>
#include <tuple>
#include <utility>

#include "toile/core/files.h"
#include "toile/core/text.h"

namespace toile::gltf {
namespace {

constexpr std::size_t max_warnings = 20;
constexpr double max_unpacked_bytes = 2e9;

std::uint32_t word_at(const Blob& bytes, std::size_t offset) {
    std::uint32_t word = 0;
    std::memcpy(&word, slice(bytes, offset, sizeof word).bytes.data(), sizeof word);
    return word;
}

/// The JSON and the binary chunk of a GLB file.
std::pair<Blob, Blob> chunks_of(const Blob& file) {
    constexpr std::size_t header = 12;
    constexpr std::size_t chunk_header = 8;
    const std::size_t size = file.bytes.size();
    if (size >= header && word_at(file, 4) != 2) {
        throw Error(fmt::format("this is glTF {}; Toile reads glTF 2", word_at(file, 4)));
    }
    if (size < header + chunk_header || word_at(file, 8) > size) {
        throw Error(fmt::format("the file is cut short, after {} bytes", size));
    }
    const Blob text =
        within("the JSON chunk", [&] { return slice(file, header + chunk_header, word_at(file, header)); });
    const std::size_t next = header + chunk_header + text.bytes.size();
    if (next + chunk_header > size || !file.view().substr(next + 4).starts_with("BIN")) {
        return {text, {}};
    }
    return {text, within("the binary chunk", [&] { return slice(file, next + chunk_header, word_at(file, next)); })};
}

/// Python writes NaN and Infinity, which JSON lacks. As text they are refused where they stand, by name.
std::string with_nans_quoted(std::string_view json) {
    std::string quoted;
    bool in_text = false;
    for (std::size_t i = 0; i < json.size(); ++i) {
        for (const std::string_view word : {"NaN", "Infinity", "-Infinity"}) {
            if (!in_text && json[i] == word[0] && json.substr(i).starts_with(word) && i + word.size() < json.size()) {
                quoted += R"("NaN")";
                i += word.size();
            }
        }
        quoted += json[i];
        if (in_text && json[i] == '\\' && i + 1 < json.size()) {
            quoted += json[++i];
        } else if (json[i] == '"') {
            in_text = !in_text;
        }
    }
    return quoted;
}

void check_format(const Value& json) {
    const Value& version = member(json, {"asset", "version"});
    if (!version.is<std::string>()) {
        throw Error("this is not a glTF file: it states no version");
    }
    if (!version.text().starts_with("2")) {
        throw Error(fmt::format("this is glTF {:.10}; Toile reads glTF 2", valid_utf8(version.text())));
    }
    // A material or a picture that cannot be read is only warned of, and lights are left out.
    constexpr std::array harmless{"KHR_mesh_quantization",
                                  "EXT_meshopt_compression",
                                  "KHR_draco_mesh_compression",
                                  "EXT_mesh_gpu_instancing",
                                  "KHR_texture_",
                                  "EXT_texture_",
                                  "KHR_materials_",
                                  "KHR_lights_punctual",
                                  "VRM"};
    for (const Value& name : elements(member(json, {"extensionsRequired"}))) {
        if (std::ranges::none_of(harmless, [&](const char* start) { return name.text().starts_with(start); })) {
            throw Error(fmt::format("the file needs the extension {:.80}, which Toile cannot read", to_json(name)));
        }
    }
}

std::string percent_decoded(std::string_view text) {
    std::string plain;
    for (std::size_t i = 0; i < text.size(); ++i) {
        unsigned char code = 0;
        const bool escaped = text[i] == '%' && i + 2 < text.size() &&
                             std::from_chars(&text[i + 1], &text[i + 2] + 1, code, 16).ptr == &text[i + 2] + 1;
        plain += escaped ? static_cast<char>(code) : text[i];
        i += escaped ? 2 : 0;
    }
    return plain;
}

/// Files that were saved on Windows name each other with backslashes, and in any letter case.
std::filesystem::path located(std::filesystem::path folder, std::string name) {
    std::ranges::replace(name, '\\', '/');
    for (const std::filesystem::path& step : std::filesystem::path(name)) {
        std::filesystem::path next = folder / step;
        std::error_code unreadable;
        if (!std::filesystem::exists(next, unreadable)) {
            for (const auto& entry : std::filesystem::directory_iterator(folder.empty() ? "." : folder, unreadable)) {
                next = lower_case(entry.path().filename().string()) == lower_case(step.string()) ? entry.path() : next;
            }
        }
        folder = next;
    }
    return folder;
}

std::size_t size_in(const Value& value, std::string_view name) {
    const int size = index_in(value, name, 0);
    if (size < 0) {
        throw Error(fmt::format("{} is below 0", name));
    }
    return size;
}

std::string printable(std::string text) {
    std::ranges::replace_if(text, [](unsigned char c) { return c < ' '; }, ' ');
    return valid_utf8(trimmed(text));
}

}  // namespace

Source::Source(const std::filesystem::path& path, Progress job)
    : progress(std::move(job)), folder_(path.parent_path()) {
    Blob text = Blob::of(read_file(path));
    if (text.bytes.empty()) {
        throw Error("the file is empty");
    }
    if (text.view().starts_with("glTF")) {
        std::tie(text, binary_chunk_) = chunks_of(text);
    }
    json = parse_json(with_nans_quoted(text.view()));
    check_format(json);
    progress.check();
    load_model();
    buffers_.resize(elements(member(json, {"buffers"})).size());
    views_.resize(model.bufferViews.size());
}

// tinygltf 2.7 is given no buffers or images: it would refuse those of meshopt, read '+' in a name as a blank, and look
// for files in the working folder. It also wants a view for every list of indices, which Draco's have not.
void Source::load_model() {
    Value::Record parts;
    for (const char* name : {"asset", "bufferViews", "meshes", "nodes", "scenes", "scene", "materials", "textures",
                             "samplers", "skins", "animations"}) {
        if (const Value* part = json.find(name)) {
            parts.emplace_back(name, *part);
        }
    }
    const Value::List& accessors = elements(member(json, {"accessors"}));
    Value::List viewed = accessors;
    for (Value& accessor : viewed) {
        accessor["bufferView"] = 0;
    }
    parts.emplace_back("accessors", std::move(viewed));
    const std::string text = to_json(Value(std::move(parts)));
    std::string error;
    std::string warning;
    if (!tinygltf::TinyGLTF().LoadASCIIFromString(&model, &error, &warning, text.data(), text.size(), "")) {
        throw Error(fmt::format("bad glTF: {:.200}", printable(error)));
    }
    for (std::size_t a = 0; a < accessors.size(); ++a) {
        model.accessors[a].bufferView = index_in(accessors[a], "bufferView");
    }
}

void Source::warn(const std::string& line) {
    if (warnings.size() <= max_warnings && std::ranges::find(warnings, line) == warnings.end()) {
        warnings.push_back(warnings.size() < max_warnings ? line : "further warnings are left out");
    }
}

void Source::spend(double bytes) {
    progress.check();
    spent_ += bytes;
    if (spent_ > max_unpacked_bytes) {
        throw Error("the file would unpack to more than 2 GB");
    }
}

Blob Source::fetch(const std::string& uri) const {
    const std::string start = lower_case(uri.substr(0, 200));
    if (start.starts_with("data:")) {
        const std::size_t comma = start.find(";base64,");
        std::vector<unsigned char> bytes;
        std::string type;
        if (comma == std::string::npos ||
            !tinygltf::DecodeDataURI(&bytes, type, "data:application/octet-stream" + uri.substr(comma), 0, false)) {
            throw Error("its data URI holds no base64");
        }
        return Blob::copy_of(std::as_bytes(std::span(bytes)));
    }
    const std::string shown = printable(uri.substr(0, 200));
    if (start.find("://") != std::string::npos) {
        throw Error(fmt::format("Toile fetches no address such as {}: put the file beside this one", shown));
    }
    for (const std::string& name : {percent_decoded(uri), uri}) {
        std::error_code unreadable;
        if (const auto path = located(folder_, name); std::filesystem::is_regular_file(path, unreadable)) {
            return Blob::of(read_file(path));
        }
    }
    throw Error(fmt::format("there is no file '{}' beside this one", shown));
}

const Blob& Source::buffer(int index) {
    Blob& bytes = item(buffers_, index, "buffer");
    if (!bytes.owner) {
        const Value& uri = member(json.at("buffers").list()[index], {"uri"});
        bytes = within(place("buffer", index), [&] {
            if (uri.is_null() && !binary_chunk_.owner) {
                throw Error("it names no file, and there is no binary chunk");
            }
            return uri.is_null() ? binary_chunk_ : fetch(uri.text());
        });
        spend(uri.is_null() ? 0 : static_cast<double>(bytes.bytes.size()));
    }
    return bytes;
}

Blob Source::unpacked(const Value& meshopt) {
    const Blob packed =
        slice(buffer(index_in(meshopt, "buffer")), size_in(meshopt, "byteOffset"), size_in(meshopt, "byteLength"));
    const std::size_t count = size_in(meshopt, "count");
    const std::size_t stride = size_in(meshopt, "byteStride");
    const std::string& mode = meshopt.at("mode").text();
    const Value& filter = member(meshopt, {"filter"});
    // The library asserts these.
    const bool fits = mode == "ATTRIBUTES" ? stride > 0 && stride <= 256 && stride % 4 == 0
                                           : (stride == 2 || stride == 4) && (mode == "INDICES" || count % 3 == 0);
    if (!fits || (filter == "OCTAHEDRAL" && stride != 4 && stride != 8) || (filter == "QUATERNION" && stride != 8) ||
        (filter == "EXPONENTIAL" && stride % 4 != 0)) {
        throw Error("its meshopt stride or count does not suit its mode");
    }
    spend(static_cast<double>(count * stride));
    std::string bytes(count * stride, '\0');
    const auto* first = reinterpret_cast<const unsigned char*>(packed.bytes.data());
    const std::size_t size = packed.bytes.size();
    const int status = mode == "ATTRIBUTES" ? meshopt_decodeVertexBuffer(bytes.data(), count, stride, first, size)
                       : mode == "INDICES"  ? meshopt_decodeIndexSequence(bytes.data(), count, stride, first, size)
                                            : meshopt_decodeIndexBuffer(bytes.data(), count, stride, first, size);
    if (status != 0) {
        throw Error("its meshopt data is damaged");
    }
    if (filter == "OCTAHEDRAL") {
        meshopt_decodeFilterOct(bytes.data(), count, stride);
    } else if (filter == "QUATERNION") {
        meshopt_decodeFilterQuat(bytes.data(), count, stride);
    } else if (filter == "EXPONENTIAL") {
        meshopt_decodeFilterExp(bytes.data(), count, stride);
    }
    return Blob::of(std::move(bytes));
}

const Blob& Source::view(int index) {
    Blob& bytes = item(views_, index, "buffer view");
    if (!bytes.owner) {
        const tinygltf::BufferView& entry = model.bufferViews[index];
        const Value& meshopt = member(json.at("bufferViews").list()[index], {"extensions", "EXT_meshopt_compression"});
        bytes = within(place("buffer view", index), [&] {
            return meshopt.is_null() ? slice(buffer(entry.buffer), entry.byteOffset, entry.byteLength)
                                     : unpacked(meshopt);
        });
    }
    return bytes;
}

int Source::add_view(std::string bytes) {
    views_.push_back(Blob::of(std::move(bytes)));
    model.bufferViews.emplace_back();
    return static_cast<int>(views_.size()) - 1;
}

std::string place(std::string_view kind, std::size_t index, const std::string& name) {
    return name.empty() ? fmt::format("{} {}", kind, index)
                        : fmt::format("{} {} '{:.80}'", kind, index, printable(name));
}

const Value& member(const Value& value, std::initializer_list<std::string_view> path) {
    static const Value none;
    const Value* at = &value;
    for (const std::string_view name : path) {
        at = at->is<Value::Record>() ? at->find(name) : nullptr;
        if (at == nullptr) {
            return none;
        }
    }
    return *at;
}

const Value::List& elements(const Value& value) {
    static const Value::List none;
    return value.is_null() ? none : value.list();
}

int index_in(const Value& value, std::string_view name, int otherwise) {
    const Value& given = member(value, {name});
    if (given.is_null()) {
        return otherwise;
    }
    if (!given.is<double>() || std::abs(given.number()) > 2e9) {
        throw Error(fmt::format("{} must be a whole number, up to 2,000,000,000", name));
    }
    return static_cast<int>(given.number());
}

float number_in(const Value& value, std::string_view name, float otherwise) {
    const Value& given = member(value, {name});
    if (!given.is_null() && (!given.is<double>() || !std::isfinite(static_cast<float>(given.number())))) {
        throw Error(fmt::format("{} must be a finite number", name));
    }
    return given.is_null() ? otherwise : static_cast<float>(given.number());
}

void read_numbers(const Value& value, std::string_view name, std::span<float> numbers) {
    const Value& given = member(value, {name});
    if (given.is_null()) {
        return;
    }
    if (!given.is<Value::List>() || given.list().size() != numbers.size()) {
        throw Error(fmt::format("{} must be a list of {} numbers", name, numbers.size()));
    }
    for (std::size_t i = 0; i < numbers.size(); ++i) {
        // JavaScript writes NaN as null.
        numbers[i] = given.list()[i].is<double>() ? static_cast<float>(given.list()[i].number()) : NAN;
        if (!std::isfinite(numbers[i])) {
            throw Error(fmt::format("{} holds NaN, or something else that is no finite number", name));
        }
    }
}

Blob slice(const Blob& bytes, std::size_t offset, std::size_t length) {
    if (offset > bytes.bytes.size() || length > bytes.bytes.size() - offset) {
        throw Error(fmt::format("the data is cut short: {} bytes are needed from byte {}, and it ends at {}", length,
                                offset, bytes.bytes.size()));
    }
    return {bytes.owner, bytes.bytes.subspan(offset, length)};
}

std::string Names::fresh(const std::string& wanted, const std::string& otherwise) {
    const std::string plain = printable(wanted);
    const std::string& base = plain.empty() ? otherwise : plain;
    std::string name = base;
    while (!copies_.emplace(name, 0).second) {
        name = fmt::format("{} {}", base, ++copies_[base] + 1);
    }
    return name;
}

}  // namespace toile::gltf
