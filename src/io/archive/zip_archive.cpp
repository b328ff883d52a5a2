#include "archive/zip_archive.h"

#include <fmt/format.h>

#include "toile/core/error.h"

namespace toile {
namespace {

[[noreturn]] void throw_packing_error(zip_t* archive) {
    throw Error(fmt::format("cannot pack the scene: {}", zip_strerror(archive)));
}

}  // namespace

ZipReader::ZipReader(std::string_view bytes) : archive_(nullptr, zip_discard) {
    zip_source_t* source = zip_source_buffer_create(bytes.data(), bytes.size(), 0, nullptr);
    archive_.reset(zip_open_from_source(source, ZIP_RDONLY, nullptr));
    if (!archive_) {
        zip_source_free(source);
        throw Error("the file is cut off or damaged");
    }
}

bool ZipReader::has(const std::string& name) const {
    return zip_name_locate(archive_.get(), name.c_str(), 0) >= 0;
}

double ZipReader::unpacked_size() const {
    double total = 0;
    zip_stat_t entry;
    for (zip_uint64_t index = 0; zip_stat_index(archive_.get(), index, 0, &entry) == 0; ++index) {
        total += static_cast<double>(entry.size);
    }
    return total;
}

std::string ZipReader::read(const std::string& name) const {
    zip_stat_t entry;
    if (zip_stat(archive_.get(), name.c_str(), 0, &entry) != 0) {
        throw Error(fmt::format("the file is damaged: it lacks {}", name));
    }
    const std::unique_ptr<zip_file_t, decltype(&zip_fclose)> file(zip_fopen_index(archive_.get(), entry.index, 0),
                                                                  zip_fclose);
    std::string bytes(entry.size, '\0');
    char past_end = 0;
    // The checksum is compared only by a read that meets the end.
    if (!file || zip_fread(file.get(), bytes.data(), bytes.size()) != static_cast<zip_int64_t>(bytes.size()) ||
        zip_fread(file.get(), &past_end, 1) != 0) {
        throw Error(fmt::format("the file is damaged: {} cannot be unpacked", name));
    }
    return bytes;
}

ZipWriter::ZipWriter()
    : buffer_(zip_source_buffer_create(nullptr, 0, 0, nullptr), zip_source_free),
      archive_(zip_open_from_source(buffer_.get(), ZIP_TRUNCATE, nullptr), zip_discard) {
    TOILE_ASSERT(archive_ != nullptr);
    zip_source_keep(buffer_.get());
}

zip_uint64_t ZipWriter::add_source(const std::string& name, zip_source_t* source) {
    const zip_int64_t index = source ? zip_file_add(archive_.get(), name.c_str(), source, ZIP_FL_ENC_UTF_8) : -1;
    if (index < 0) {
        zip_source_free(source);
        throw_packing_error(archive_.get());
    }
    constexpr zip_uint16_t first_of_january_1980 = (1U << 5U) | 1U;
    zip_file_set_dostime(archive_.get(), index, 0, first_of_january_1980, 0);
    return index;
}

void ZipWriter::add(const std::string& name, std::string_view bytes) {
    const zip_uint64_t index = add_source(name, zip_source_buffer(archive_.get(), bytes.data(), bytes.size(), 0));
    // Arrays of floats gain little from the slower levels.
    zip_set_file_compression(archive_.get(), index, ZIP_CM_DEFLATE, 1);
}

void ZipWriter::copy(const std::string& name, const ZipReader& from) {
    const zip_int64_t index = zip_name_locate(from.archive_.get(), name.c_str(), 0);
    add_source(name, zip_source_zip(archive_.get(), from.archive_.get(), index, 0, 0, -1));
}

std::string ZipWriter::finish() {
    if (zip_close(archive_.get()) != 0) {
        throw_packing_error(archive_.get());
    }
    [[maybe_unused]] const zip_t* closed = archive_.release();

    zip_stat_t whole;
    TOILE_ASSERT(zip_source_stat(buffer_.get(), &whole) == 0 && zip_source_open(buffer_.get()) == 0);
    std::string bytes(whole.size, '\0');
    TOILE_ASSERT(zip_source_read(buffer_.get(), bytes.data(), bytes.size()) == static_cast<zip_int64_t>(bytes.size()));
    zip_source_close(buffer_.get());
    return bytes;
}

}  // namespace toile
