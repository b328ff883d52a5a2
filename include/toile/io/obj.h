#pragma once

#include <map>
#include <string>

#include "toile/scene/frame.h"

namespace toile {

/// The text of a Wavefront OBJ file: the frame's drawables as they stand in the world, each an object of polygons with
/// UVs and normals. Vertices keep their mesh's order, and are shared across UV seams.
/// An object is called "NAME.SURFACE" where `names` has its owner, and otherwise by its surface alone.
/// May run on several threads at once. Throws Error if the frame has no drawable.
[[nodiscard]] std::string encode_obj(const Frame& frame, const std::map<ObjectId, std::string>& names = {});

/// A file that lies beside another, which names it.
struct SideFile {
    std::string name;
    std::string bytes;
};

struct ObjFiles {
    std::string obj;
    std::vector<SideFile> beside;  ///< the MTL file and its pictures
};

/// The same with materials, in files whose names start with `stem`. The frame may be empty.
[[nodiscard]] ObjFiles encode_obj_with_materials(const Frame& frame, const std::map<ObjectId, std::string>& names,
                                                 const std::string& stem);

}  // namespace toile
