#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "toile/io/mesh_file.h"
#include "toile/ops/operation.h"
#include "toile/skin/examples.h"

namespace toile {

/// How an example is given its pose where no time is named for it.
enum class PoseSource { search, frames, estimate };

constexpr auto enum_names(PoseSource /*tag*/) {
    return std::array{"auto", "frames", "estimate"};
}

/// The parameters that name examples, and say what pose each is in.
struct ExampleSources {
    std::vector<std::string> files;
    std::vector<std::string> objects;
    PoseSource poses = PoseSource::search;
    std::vector<double> times;
    std::optional<int> first_frame;
    MeshOptions options;

    static void fields(auto& self, auto&& field) {
        field(self.files, {.name = "files",
                           .help = "Posed meshes, or folders of them. A file with a clip gives some of its frames"});
        field(self.objects, {.name = "objects",
                             .help = "Posed meshes in the scene, by name. One that plays a clip gives some of its "
                                     "frames, and may be the object itself"});
        field(self.poses, {.name = "poses",
                           .help = "`auto` finds each mesh's moment in the clip, or else estimates its pose; "
                                   "`frames` goes by the numbers in the files' names, or else by their order"});
        field(self.times, {.name = "times",
                           .help = "The moment of the clip that each mesh shows",
                           .quantity = Quantity::time,
                           .minimum = 0});
        field(self.first_frame, {.name = "first_frame",
                                 .help = "The frame that the first mesh shows; the others follow it as in `frames`",
                                 .minimum = 0});
        field(self.options.units, {.name = "units", .help = "The files' unit of length; else inferred"});
        field(self.options.up, {.name = "up", .help = "The axis that is up in the files"});
    }
    void validate() const;
};

/// An example, and the moment of the clip that it was said or found to show.
struct TimedExample {
    Example example;
    std::optional<double> time;
    bool stated = false;  ///< whether the user gave the time; else it is where a search starts
};

/// Reads the examples into the frame of `object`, whose editable surfaces are `figure`. They have no poses yet.
/// Throws Error past `most` examples, before it reads them.
[[nodiscard]] std::vector<TimedExample> read_examples(Work& work, const Object& object, const Figure& figure,
                                                      const ExampleSources& sources, std::size_t most,
                                                      const Progress& progress);

/// Gives each example its pose, and reports under "examples" how. Throws Error at one that is far from its stated pose.
[[nodiscard]] std::vector<Example> with_poses(Work& work, const Object& object, const Figure& figure,
                                              std::vector<TimedExample> examples, PoseSource source,
                                              const Progress& progress);

}  // namespace toile
