#include "toile/core/files.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cstdlib>
#include <system_error>
#include <utility>

#include "toile/core/error.h"

namespace toile {
namespace {

namespace fs = std::filesystem;

Error system_failure(std::string_view action, const fs::path& path, int code = errno) {
    return Error(fmt::format("cannot {}: {}", action, std::generic_category().message(code)), path.string());
}

class Descriptor {
public:
    explicit Descriptor(int number) : number_(number) {}
    Descriptor(const Descriptor&) = delete;
    Descriptor& operator=(const Descriptor&) = delete;
    ~Descriptor() {
        if (number_ >= 0) {
            ::close(number_);
        }
    }
    [[nodiscard]] int number() const { return number_; }

private:
    int number_;
};

bool write_all(int descriptor, std::string_view bytes) {
    while (!bytes.empty()) {
        const ssize_t count = ::write(descriptor, bytes.data(), bytes.size());
        if (count < 0 && errno != EINTR) {
            return false;
        }
        bytes.remove_prefix(std::max<ssize_t>(count, 0));
    }
    return true;
}

}  // namespace

std::string read_file(const fs::path& path, std::size_t limit) {
    const Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
    struct stat status{};
    if (file.number() < 0 || ::fstat(file.number(), &status) != 0) {
        throw system_failure("read", path);
    }
    const auto check_size = [&](std::size_t size) {
        if (size > limit) {
            throw Error(fmt::format("the file is larger than the limit of {:g} MB", double(limit) / 0x1p20), path);
        }
    };
    check_size(status.st_size);
    std::string bytes;
    bytes.reserve(status.st_size);
    std::array<char, 1U << 16U> buffer{};
    while (const ssize_t count = ::read(file.number(), buffer.data(), buffer.size())) {
        if (count < 0 && errno != EINTR) {
            throw system_failure("read", path);
        }
        bytes.append(buffer.data(), std::max<ssize_t>(count, 0));
        check_size(bytes.size());
    }
    return bytes;
}

StagedFile::StagedFile(fs::path target, std::string_view bytes) : target_(std::move(target)) {
    const fs::path named = target_;
    struct stat old{};
    const bool replaces = ::stat(target_.c_str(), &old) == 0;
    if (replaces) {
        if (!S_ISREG(old.st_mode)) {
            throw Error(S_ISDIR(old.st_mode) ? "cannot write: it is a folder" : "cannot write: it is not a plain file",
                        named);
        }
        if (::access(target_.c_str(), W_OK) != 0) {
            throw system_failure("write", named);
        }
        target_ = fs::canonical(target_);  // a link stays a link
    }
    static std::atomic<unsigned> serial = 0;
    const fs::path staged = target_.parent_path() / fmt::format(".toile-{}-{}.part", ::getpid(), serial++);
    const Descriptor file(::open(staged.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW | O_CLOEXEC, 0666));
    if (file.number() < 0) {
        throw system_failure("write", named);
    }
    if (replaces) {
        ::fchmod(file.number(), old.st_mode & 0777U);
    }
    if (!write_all(file.number(), bytes) || ::fdatasync(file.number()) != 0) {
        const int code = errno;
        ::unlink(staged.c_str());
        throw system_failure("write", named, code);
    }
    staged_ = staged;
}

StagedFile::StagedFile(StagedFile&& other) noexcept
    : target_(std::move(other.target_)), staged_(std::exchange(other.staged_, {})) {}

StagedFile::~StagedFile() {
    if (!staged_.empty()) {
        ::unlink(staged_.c_str());
    }
}

void StagedFile::commit() {
    if (::rename(staged_.c_str(), target_.c_str()) != 0) {
        throw system_failure("write", target_);
    }
    staged_.clear();
}

void write_file(const fs::path& path, std::string_view bytes) {
    StagedFile(path, bytes).commit();
}

fs::path data_folder() {
    if (const char* chosen = std::getenv("TOILE_DATA")) {
        return chosen;
    }
    return fs::read_symlink("/proc/self/exe").parent_path().parent_path() / "share" / "toile";
}

}  // namespace toile
