#pragma once

#include "toile/io/asset.h"
#include "toile/io/bvh.h"
#include "toile/ops/operation.h"

namespace toile {

struct MotionPart;

inline constexpr FieldInfo mover_parameter{
    .name = "body", .help = "The name or id of a body or character; the first body, or else character, if left out"};
inline constexpr FieldInfo up_parameter{.name = "up",
                                        .help = "The axis that is up in a BVH or mesh file; else inferred"};

/// The body or character that a parameter gives. Null gives the first body, or else character, or else 0.
[[nodiscard]] ObjectId mover_for(const Scene& scene, const Value& name_or_id);

/// The same, but adds a body to a scene that has no figure.
ObjectId body_to_move(Work& work, const Value& body);

/// Adds a clip, plays it, and reports `object` and `duration`.
void add_and_play(Work& work, const std::string& name, const std::shared_ptr<MotionPart>& part);

/// Whether the name is that of a .gltf, .glb or .vrm file.
[[nodiscard]] bool is_gltf(const std::string& file);

/// Reads a glTF file, and passes its warnings on. `options` apply to a mesh with no skeleton alone.
[[nodiscard]] AssetFigure read_figure(Work& work, const std::string& file, const BvhOptions& options);

/// Adds a motion for each clip, and plays the first. With `body` 0 each moves its own skeleton.
void add_clips(Work& work, std::vector<Clip> clips, ObjectId body);

/// Adds the motion in a BVH or glTF file as `add_clips` does. `name`, if given, is that of the first clip.
void import_motion(Work& work, const std::string& file, const BvhOptions& options, ObjectId body,
                   const std::string& name = {});

}  // namespace toile
