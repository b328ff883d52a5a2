#include "toile/ops/context.h"

#include "toile/core/error.h"
#include "toile/view/offscreen.h"

namespace toile {

Context::Context() = default;

Context::~Context() {
    drop_files();
}

void Context::stage_file(const std::filesystem::path& target, std::string_view bytes) {
    progress.check();
    StagedFile file(target, bytes);
    const std::scoped_lock lock(files_lock_);
    files_.push_back(std::move(file));
}

void Context::stage_folder(const std::filesystem::path& folder) {
    const std::scoped_lock lock(files_lock_);
    std::filesystem::path reached;
    for (const std::filesystem::path& name : folder) {
        reached /= name;
        std::error_code failure;
        if (std::filesystem::create_directory(reached, failure)) {
            new_folders_.push_back(reached);
        } else if (failure) {
            throw Error("cannot make the folder: " + failure.message(), reached.string());
        }
    }
}

void Context::commit_files() {
    const std::scoped_lock lock(files_lock_);
    progress.check();
    for (; !files_.empty(); files_.pop_front()) {
        files_.front().commit();
    }
    new_folders_.clear();
}

void Context::drop_files(std::size_t count) {
    const std::scoped_lock lock(files_lock_);
    while (files_.size() > count) {
        files_.pop_back();
    }
    // A folder that still holds a staged file is not empty, and so stays.
    std::error_code not_empty;
    while (!new_folders_.empty() && std::filesystem::remove(new_folders_.back(), not_empty)) {
        new_folders_.pop_back();
    }
}

Offscreen& Context::renderer() {
    if (!renderer_) {
        renderer_ = std::make_shared<Offscreen>();
    }
    return *renderer_;
}

}  // namespace toile
