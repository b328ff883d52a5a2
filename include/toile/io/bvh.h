#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "toile/motion/clip.h"
#include "toile/motion/up_axis.h"

namespace toile {

/// What a BVH file leaves unsaid. Whatever is not given is inferred from the figure.
struct BvhOptions {
    std::optional<UpAxis> up;
    std::optional<LengthUnit> units;
};

struct BvhFile {
    Clip clip;                       ///< in metres, Y up; each End Site is a site named after its joint
    std::vector<std::string> notes;  ///< for the user: what was inferred or passed over, one line each
};

/// Reads Biovision motion capture of any skeleton, and names the clip after the file.
/// Throws Error, with file and line, at bad input, past the limits in docs/motion.md, and where the up axis is in
/// doubt.
[[nodiscard]] BvhFile read_bvh(const std::filesystem::path& path, const BvhOptions& options = {});

/// As `read_bvh`, from memory. The clip has no name, and errors carry the line alone.
[[nodiscard]] BvhFile parse_bvh(std::string_view text, const BvhOptions& options = {});

}  // namespace toile
