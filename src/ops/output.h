#pragma once

#include <filesystem>
#include <map>

#include "toile/io/asset.h"
#include "toile/ops/operation.h"

namespace toile {

/// What of a scene is written out, and at which moment.
struct Choice {
    std::string only;
    std::string clip;
    std::optional<double> time;

    static void fields(auto& self, auto&& field) {
        field(self.only, {.name = "only",
                          .help = "One object by name, or all of a kind; `body` is the skin alone, and `strokes` all "
                                  "canvases without their sheets"});
        field(self.clip, {.name = "clip", .help = "The name of the clip that plays"});
        field(self.time, {.name = "time",
                          .help = "The moment of a still; without it, bodies stand in their bind pose",
                          .quantity = Quantity::time,
                          .minimum = 0});
    }
};

/// A scene as a Choice leaves it.
class Selection {
public:
    /// Throws Error if the scene has no such object, kind or clip.
    Selection(Scene scene, Choice choice);

    /// With the chosen clip playing.
    [[nodiscard]] const Scene& scene() const { return scene_; }
    [[nodiscard]] const Choice& choice() const { return choice_; }
    [[nodiscard]] bool includes(const Object& object) const;
    [[nodiscard]] bool skin_alone() const { return choice_.only == "body"; }
    [[nodiscard]] bool strokes_alone() const { return choice_.only == "strokes"; }
    /// The chosen ones.
    [[nodiscard]] std::vector<const Object*> canvases() const;

    [[nodiscard]] Frame frame(std::optional<double> time) const;
    /// The chosen objects, what they need, and what hangs on them.
    [[nodiscard]] Scene pruned() const;
    /// Warns of a time at which nothing plays, and of cloth whose bake does not fit.
    void check_time(Report& report) const;

private:
    Scene scene_;
    Choice choice_;
    std::vector<ObjectId> chosen_;  ///< in rising order; empty for all that is visible
};

/// Whether it is visible, or its keys may make it so.
[[nodiscard]] bool shows_ever(const Object& object);

/// Whether more than a clip has a say in a figure's joints or morphs: keys, tracks, goals or parts that trail.
[[nodiscard]] bool is_performed(const Scene& scene, const Object& figure);

/// For how long its joints or morphs are played; nothing if they are not.
[[nodiscard]] std::optional<double> playing_length(const Scene& scene, const Object& figure);

/// Warns if nothing plays at `time`.
void warn_past_end(const Scene& scene, double time, Report& report);

/// Makes one clip of a body the one that plays.
void play_motion(Scene& scene, ObjectId motion);

[[nodiscard]] std::string extension_of(const std::filesystem::path& path);

/// What formats of bare meshes hold, but for canvases.
[[nodiscard]] Frame meshes_at(const Selection& selection, std::optional<double> time);
[[nodiscard]] std::map<ObjectId, std::string> object_names(const Scene& scene);

[[nodiscard]] std::string selection_as_obj(const Selection& selection);
[[nodiscard]] std::string selection_as_pc2(const Selection& selection, const Progress& progress);
/// `lift` is as in CanvasSurfaceOptions.
[[nodiscard]] Asset selection_as_asset(const Selection& selection, std::optional<float> lift, Report& report,
                                       const Progress& progress);
[[nodiscard]] std::string selection_as_glb(const Selection& selection, Report& report, const Progress& progress = {});

}  // namespace toile
