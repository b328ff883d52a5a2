#include "toile/io/toile_file.h"

#include <fmt/format.h>
#include <tbb/enumerable_thread_specific.h>
#include <tbb/parallel_for_each.h>

#include <array>
#include <bit>
#include <map>
#include <tuple>
#include <utility>

#include "archive/moved_templates.h"
#include "archive/zip_archive.h"
#include "toile/core/error.h"
#include "toile/core/files.h"
#include "toile/core/rewrite.h"

namespace toile {
namespace {

static_assert(std::endian::native == std::endian::little, "arrays are stored as they lie in memory");

constexpr const char* manifest_name = "manifest.json";
constexpr const char* array_key = "$array";
constexpr std::size_t max_unpacked_bytes = std::size_t{4} << 30U;

/// Entry n turns the scene of a file of version n + 1 into that of version n + 2.
constexpr std::array<void (*)(Value& scene), toile_file_version - 1> migrations{};

void check_size(double unpacked_bytes) {
    if (unpacked_bytes > static_cast<double>(max_unpacked_bytes)) {
        throw Error("a .toile file holds at most 4 GiB, unpacked");
    }
}

Value read_manifest(const ZipReader& archive) {
    if (!archive.has(manifest_name)) {
        throw Error("this zip archive is not a .toile file");
    }
    const std::string text = archive.read(manifest_name);
    try {
        return parse_json(text);
    } catch (const Error& error) {
        throw Error(fmt::format("the file is damaged: {}: {}", manifest_name, error.what()));
    }
}

int version_of(const Value& manifest) {
    const Value* format = manifest.is<Value::Record>() ? manifest.find("format") : nullptr;
    if (format == nullptr || *format != Value("toile")) {
        throw Error("this zip archive is not a .toile file");
    }
    const double version = manifest.at("version").number();
    if (version > toile_file_version) {
        const Value* writer = manifest.find("written_by");
        throw Error(fmt::format("{} wrote this file in format {}; Toile {} reads formats up to {}, so update Toile",
                                writer != nullptr && writer->is<std::string>() ? writer->text() : "a newer Toile",
                                version, TOILE_VERSION, toile_file_version));
    }
    if (version < 1) {
        throw Error(fmt::format("the file is damaged: there is no format {}", version));
    }
    return static_cast<int>(version);
}

/// Null for a value that stands for no array.
const std::string* array_name(const Value& value) {
    const Value* name = value.is<Value::Record>() ? value.find(array_key) : nullptr;
    return name != nullptr && name->is<std::string>() ? &name->text() : nullptr;
}

/// Inflating these is most of the time that a large file takes to open.
std::map<std::string, Blob> arrays_of(const Value& scene, std::string_view bytes) {
    std::map<std::string, Blob> arrays;
    std::ignore = rewritten(scene, [&](const Value& value) -> std::optional<Value> {
        if (const std::string* name = array_name(value)) {
            arrays.try_emplace(*name);
        }
        return std::nullopt;
    });
    tbb::enumerable_thread_specific<ZipReader> readers([bytes] { return ZipReader(bytes); });
    tbb::parallel_for_each(arrays, [&](auto& array) { array.second = Blob::of(readers.local().read(array.first)); });
    return arrays;
}

/// The scene as the newest format stores it. It holds nothing of `bytes`.
Value unpacked(std::string_view bytes) {
    if (!bytes.starts_with("PK")) {
        throw Error(bytes.empty() ? "the file is empty" : "this is not a .toile file");
    }
    const ZipReader archive(bytes);
    check_size(archive.unpacked_size());
    const Value manifest = read_manifest(archive);
    const int version = version_of(manifest);

    const std::map<std::string, Blob> arrays = arrays_of(manifest.at("scene"), bytes);
    Value scene = rewritten(manifest.at("scene"), [&](const Value& value) {
        const std::string* name = array_name(value);
        return name != nullptr ? std::optional(Value(arrays.at(*name))) : std::nullopt;
    });
    for (const auto migrate : std::span(migrations).subspan(version - 1)) {
        migrate(scene);
    }
    return scene;
}

Scene scene_of(const Value& stored) {
    try {
        return scene_from_value(stored);
    } catch (const Error& error) {
        throw Error("the file is damaged: " + error.cause());
    }
}

}  // namespace

std::string encode_scene(const Scene& scene, std::string_view earlier) {
    std::map<std::string, Blob> arrays;
    double size = 0;
    const Value stored = rewritten(scene_to_value(scene), [&](const Value& value) -> std::optional<Value> {
        if (!value.is<Blob>()) {
            return std::nullopt;
        }
        const auto bytes = value.blob().bytes;
        const std::string name = fmt::format("arrays/{:016x}-{}", hash_of(bytes), bytes.size());
        size += arrays.emplace(name, value.blob()).second ? static_cast<double>(bytes.size()) : 0;
        return Value(Value::Record{{array_key, name}});
    });
    const std::string manifest = to_json(Value::Record{{"format", "toile"},
                                                       {"version", toile_file_version},
                                                       {"written_by", "Toile " TOILE_VERSION},
                                                       {"scene", stored}});
    check_size(size + static_cast<double>(manifest.size()));

    std::optional<ZipReader> before;
    if (!earlier.empty()) {
        before.emplace(earlier);
    }
    ZipWriter archive;
    archive.add(manifest_name, manifest);
    for (const auto& [name, blob] : arrays) {
        if (before && before->has(name)) {
            archive.copy(name, *before);
        } else {
            archive.add(name, blob.view());
        }
    }
    return archive.finish();
}

Scene decode_scene(std::string_view bytes) {
    return scene_of(unpacked(bytes));
}

void save_scene(const Scene& scene, const std::filesystem::path& path) {
    write_file(path, encode_scene(scene));
}

Scene load_scene(const std::filesystem::path& path) {
    std::string bytes = read_file(path, max_unpacked_bytes);
    try {
        // The file's bytes go before the scene takes its own copy of each array.
        const Value stored = unpacked(std::exchange(bytes, {}));
        return with_templates_found(scene_of(stored), path);
    } catch (const Error& error) {
        throw error.in(path.string());
    }
}

}  // namespace toile
