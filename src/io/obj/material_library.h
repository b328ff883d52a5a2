#pragma once

#include <map>
#include <string>
#include <vector>

#include "toile/io/obj.h"

namespace toile {

/// An MTL file and its pictures, as they are built up.
class MaterialLibrary {
public:
    /// `stem` has no blanks.
    explicit MaterialLibrary(std::string stem) : stem_(std::move(stem)) {}

    [[nodiscard]] std::string name() const { return stem_ + ".mtl"; }
    /// Returns the material's name. Equal ones are written once.
    [[nodiscard]] std::string add(const Material& material);
    [[nodiscard]] std::vector<SideFile> files() const;

private:
    [[nodiscard]] std::string add_picture(const Texture& texture, const Vec3& colour);

    std::string stem_;
    std::string text_ = "# Toile: colours are in linear light\n";
    std::map<std::string, std::string> names_;  ///< by the lines of the material
    std::vector<SideFile> pictures_;
};

}  // namespace toile
