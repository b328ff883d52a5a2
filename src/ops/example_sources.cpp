#include "example_sources.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <filesystem>
#include <set>
#include <tuple>
#include <utility>

#include "lookup.h"
#include "output.h"
#include "toile/core/error.h"
#include "toile/scene/evaluate.h"
#include "toile/scene/motion_part.h"

namespace toile {
namespace {

namespace fs = std::filesystem;

constexpr int frames_of_a_clip = 32;
constexpr std::size_t most_points = 100'000'000;

bool holds_scene(const fs::path& path) {
    const std::string extension = extension_of(path);
    return extension == ".glb" || extension == ".gltf" || extension == ".vrm" || extension == ".toile";
}

/// The last number in a file's name, and what comes before it.
std::pair<std::string, std::optional<int>> numbered(const fs::path& path) {
    constexpr const char* digits = "0123456789";
    const std::string stem = path.stem().string();
    const std::size_t last = stem.find_last_of(digits);
    const std::size_t first = last == std::string::npos ? 0 : stem.find_last_not_of(digits, last) + 1;
    int number = 0;
    if (std::from_chars(stem.data() + first, stem.data() + last + 1, number).ec != std::errc()) {
        return {stem, std::nullopt};
    }
    return {stem.substr(0, first), number};
}

std::vector<fs::path> with_folders_opened(std::span<const std::string> files) {
    std::vector<fs::path> paths;
    for (const std::string& file : files) {
        std::error_code unreadable;
        if (!fs::exists(file, unreadable)) {
            throw Error("there is no such file or folder", file);
        }
        if (!fs::is_directory(file, unreadable)) {
            paths.emplace_back(file);
            continue;
        }
        std::vector<fs::path> inside;
        for (const fs::directory_entry& entry : fs::directory_iterator(file, unreadable)) {
            const fs::path& path = entry.path();
            if ((is_mesh_file(path) || holds_scene(path)) && !path.filename().string().starts_with('.')) {
                inside.push_back(path);
            }
        }
        if (inside.empty()) {
            throw Error("this folder holds no mesh file", file);
        }
        std::ranges::sort(inside, {}, [](const fs::path& path) { return std::tuple(numbered(path), path); });
        std::ranges::move(inside, std::back_inserter(paths));
    }
    return paths;
}

void add_meshes(const Scene& scene, const Object& object, std::optional<double> time, const Affine& placed,
                std::vector<Mesh>& meshes) {
    const Figure figure = figure_of(object);
    const auto moved = deformations(figure, shown_pose(scene, object, time), shown_morphs(scene, object, time));
    for (std::size_t s = 0; s < moved.size(); ++s) {
        const Drawable drawable{object.id, figure.surfaces[s], placed, moved[s]};
        meshes.push_back({drawable.surface.mesh.topology, ChunkedArray<Vec3>(drawable.world_positions())});
    }
}

void transform(Example& example, const Affine& by) {
    const auto move = [&](std::vector<Vec3>& points) {
        for (Vec3& point : points) {
            point = by * point;
        }
    };
    std::ranges::for_each(example.vertices, move);
    std::vector<Vec3> points = example.scan.positions.to_vector();
    move(points);
    example.scan.positions.assign(points);
}

class Reader {
public:
    std::vector<TimedExample> examples;

    Reader(Work& work, const Object& object, const Figure& figure, const ExampleSources& sources)
        : work_(work),
          figure_(figure),
          sources_(sources),
          model_from_world_(world_from_object(work.scene, object.id).inverse()) {}

    void add_file(const fs::path& path) {
        const std::string name = path.string();
        if (holds_scene(path)) {
            const Scene scene = perform({}, {"import", Value::Record{{"file", name}}}, work_.context).scene;
            for (const std::optional<double> time : moments(duration(scene), !scene.all<MotionPart>().empty())) {
                std::vector<Mesh> meshes;
                for (const Drawable& drawable : evaluate(scene, time).drawables) {
                    meshes.push_back({drawable.surface.mesh.topology, ChunkedArray<Vec3>(drawable.world_positions())});
                }
                // These formats are in metres with Y up, but scanners' files often are not.
                Example example = make_example(figure_, name, meshes);
                const auto& [up, units, may_be_points] = sources_.options;
                const LengthUnit unit = example.is_scan() && units ? *units : LengthUnit::m;
                keep(example, duration(scene) > 0 ? time : std::nullopt,
                     model_from_world_ * model_from_file(up.value_or(UpAxis::y), unit));
            }
        } else if (is_mesh_file(path)) {
            add_mesh_file(name);
        } else {
            throw Error("examples are read from .obj, .ply, .stl, .glb, .gltf, .vrm and .toile files", name);
        }
    }

    /// A copy is often set aside to be sculpted, so its place does not count. A scan's does: it was lined up.
    void add_object(const Object& source) {
        const std::optional<double> length = playing_length(work_.scene, source);
        const double seconds = length.value_or(0);
        for (const std::optional<double> time : moments(seconds, length.has_value())) {
            std::vector<Mesh> meshes;
            add_meshes(work_.scene, source, time, Affine::Identity(), meshes);
            Example example = make_example(figure_, source.name, meshes);
            const Affine placed = model_from_world_ * world_from_object(work_.scene, source.id, time);
            keep(example, seconds > 0 ? time : std::nullopt, example.is_scan() ? placed : Affine::Identity());
        }
    }

private:
    void add_mesh_file(const std::string& name) {
        const auto example_of = [&](const MeshFile& file) {
            std::vector<Mesh> meshes(file.surfaces.size());
            std::ranges::transform(file.surfaces, meshes.begin(), &Surface::mesh);
            return make_example(figure_, name, meshes);
        };
        // The reader guesses from a person's stance, which would turn a frame in which the figure lies down.
        const auto& [up, units, may_be_points] = sources_.options;
        Example example = example_of(read_mesh(name, {up.value_or(UpAxis::y), units.value_or(LengthUnit::m)}));
        if (example.is_scan() && !(up && units) && !stands_as_figure(example.scan)) {
            const MeshFile guessed = read_mesh(name, sources_.options);
            example = example_of(guessed);
            for (const std::string& note : guessed.notes) {
                work_.report.notes.push_back(fmt::format("{}: {}", name, note));
            }
        }
        keep(example, std::nullopt, model_from_world_);
    }

    [[nodiscard]] bool stands_as_figure(const Mesh& scan) const {
        const Vec3 sizes = bounds(scan.positions.to_vector()).sizes();
        return (model_from_world_.linear() * sizes).norm() < 2 * figure_size(figure_) && sizes.z() < 2 * sizes.y();
    }

    [[nodiscard]] std::vector<std::optional<double>> moments(double seconds, bool plays) const {
        if (seconds == 0) {
            return {plays ? std::optional(0.0) : std::nullopt};
        }
        if (!sources_.times.empty()) {
            return {sources_.times.begin(), sources_.times.end()};
        }
        const double rate = work_.scene.settings.frame_rate;
        std::set<double> times;
        for (int i = 0; i < frames_of_a_clip; ++i) {
            times.insert(std::floor(seconds * rate * i / (frames_of_a_clip - 1) + 0.01) / rate);
        }
        return {times.begin(), times.end()};
    }

    void keep(Example& example, std::optional<double> time, const Affine& placed) {
        work_.context.progress.check();
        const float scale = relative_scale(figure_, example) * std::cbrt(std::abs(placed.linear().determinant()));
        transform(example, placed * Eigen::Scaling(unit_for(example, scale)));
        example.name += time ? fmt::format(" at {:.2f} s", *time) : "";
        examples.push_back({std::move(example), time});
    }

    /// Shared vertices leave no doubt of the unit. A scan may show any part, so its size tells little.
    [[nodiscard]] float unit_for(const Example& example, float scale) {
        const auto near_one = [](float ratio) { return ratio > 0.8F && ratio < 1.25F; };
        if (example.is_scan() ? scale > 0.01F && scale < 2 : near_one(scale)) {
            return 1;
        }
        for (const float unit : {0.001F, 0.01F, 0.0254F, 0.1F, 10.0F, 100.0F, 1000.0F}) {
            if (!example.is_scan() && !sources_.options.units && near_one(scale * unit)) {
                if (units_taken_.insert(unit).second) {
                    work_.report.notes.push_back(fmt::format(
                        "{}: took its unit to be {:g} m, which makes it the size of the figure", example.name, unit));
                }
                return unit;
            }
        }
        throw Error(fmt::format("it is {:.3g} times the size of the figure: give its units, or export it at the "
                                "figure's scale",
                                scale),
                    example.name);
    }

    Work& work_;
    const Figure& figure_;
    const ExampleSources& sources_;
    Affine model_from_world_;
    std::set<float> units_taken_;
};

/// The frame of each still: the numbers in the names if all have one and no two the same, else 0, 1, 2.
std::vector<int> frames_of(std::span<TimedExample* const> stills, std::optional<int> first_frame) {
    std::vector<int> frames;
    for (const TimedExample* still : stills) {
        frames.push_back(numbered(still->example.name).second.value_or(-1));
    }
    const std::set<int> distinct(frames.begin(), frames.end());
    const bool by_name = distinct.size() == frames.size() && !distinct.contains(-1);
    for (std::size_t i = 0; i < frames.size(); ++i) {
        frames[i] = by_name ? frames[i] - (first_frame ? *distinct.begin() : 0) : static_cast<int>(i);
    }
    return frames;
}

void state_times(std::span<TimedExample> examples, const ExampleSources& sources, double frame_rate) {
    const bool by_frames = sources.poses == PoseSource::frames || sources.first_frame;
    std::vector<TimedExample*> stills;
    for (TimedExample& example : examples) {
        example.stated = by_frames || !sources.times.empty();
        if (!example.time) {
            stills.push_back(&example);
        }
    }
    if (!sources.times.empty() && !stills.empty() && sources.times.size() != stills.size()) {
        throw Error(fmt::format("there are {} times for {} meshes", sources.times.size(), stills.size()));
    }
    const std::vector<int> frames = frames_of(stills, sources.first_frame);
    for (std::size_t i = 0; i < stills.size(); ++i) {
        if (!sources.times.empty()) {
            stills[i]->time = sources.times[i];
        } else if (by_frames) {
            stills[i]->time = (static_cast<double>(frames[i]) + sources.first_frame.value_or(0)) / frame_rate;
        }
    }
}

}  // namespace

void ExampleSources::validate() const {
    if (files.empty() && objects.empty()) {
        throw Error("name the examples: files, a folder, or objects of the scene");
    }
    if ((!times.empty() && (poses != PoseSource::search || first_frame)) ||
        (first_frame && poses == PoseSource::estimate)) {
        throw Error("give the poses in one way: by times, by frames, or to be estimated");
    }
}

std::vector<TimedExample> read_examples(Work& work, const Object& object, const Figure& figure,
                                        const ExampleSources& sources, std::size_t most, const Progress& progress) {
    std::size_t vertices = 1;
    for (const Surface& surface : figure.surfaces) {
        vertices += surface.mesh.positions.size();
    }
    const auto check_count = [limit = std::min(most, most_points / vertices)](std::size_t count) {
        if (count > limit) {
            throw Error(fmt::format("at most {} examples are taken for this figure, not {}", limit, count));
        }
    };
    const std::vector<fs::path> paths = with_folders_opened(sources.files);
    check_count(std::max(paths.size() + sources.objects.size(), sources.times.size()));

    Reader reader(work, object, figure, sources);
    for (std::size_t i = 0; i < paths.size(); ++i) {
        progress.report(static_cast<double>(i) / static_cast<double>(paths.size()));
        reader.add_file(paths[i]);
        check_count(reader.examples.size());
    }
    for (const std::string& name : sources.objects) {
        reader.add_object(rigged_for(work.scene, name));
        check_count(reader.examples.size());
    }
    state_times(reader.examples, sources, work.scene.settings.frame_rate);
    return std::move(reader.examples);
}

}  // namespace toile
