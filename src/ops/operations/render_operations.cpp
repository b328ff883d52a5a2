#include <fmt/format.h>

#include <charconv>
#include <chrono>

#include "output.h"
#include "registry.h"
#include "toile/core/text.h"
#include "toile/ops/formats.h"
#include "toile/scene/body_part.h"
#include "toile/scene/evaluate.h"
#include "toile/scene/garment_fit.h"
#include "toile/scene/tape_part.h"
#include "toile/view/offscreen.h"

namespace toile {
namespace {

constexpr int max_frames = 100'000;

enum class Engine { gl };

constexpr auto enum_names(Engine /*tag*/) {
    return std::array{"gl"};
}

std::optional<int> whole_number(std::string_view text) {
    text = trimmed(text);
    int number = 0;
    const auto [end, failure] = std::from_chars(text.data(), text.data() + text.size(), number);
    return failure == std::errc() && end == text.data() + text.size() && number >= 0 ? std::optional(number)
                                                                                     : std::nullopt;
}

/// "A-B" with `between` for the dash; "A" alone stands for both.
std::optional<std::pair<int, int>> number_pair(std::string_view text, char between) {
    const std::size_t at = text.find(between);
    const auto first = whole_number(text.substr(0, at));
    const auto second = at == std::string_view::npos ? first : whole_number(text.substr(at + 1));
    return first && second ? std::optional(std::pair(*first, *second)) : std::nullopt;
}

PixelSize read_size(const std::string& text) {
    const auto sides = number_pair(lower_case(text), 'x');
    if (!sides || std::min(sides->first, sides->second) < 1 ||
        std::max(sides->first, sides->second) > max_picture_side) {
        throw Error(
            fmt::format("size: '{}' is not a size such as 1280x720, with sides of 1 to {}", text, max_picture_side));
    }
    return {sides->first, sides->second};
}

bool is_numbered(const std::filesystem::path& file) {
    return file.filename().string().find('#') != std::string::npos;
}

/// The last run of # in the name gives way to the number, padded to its length.
std::filesystem::path numbered(std::filesystem::path file, int number) {
    std::string name = file.filename().string();
    const std::size_t end = name.rfind('#') + 1;
    const std::size_t start = name.find_last_not_of('#', end - 1) + 1;
    return file.replace_filename(name.replace(start, end - start, fmt::format("{:0{}}", number, end - start)));
}

/// Where the first figure stands on the floor.
Vec3 floor_place(const Frame& frame) {
    for (const PosedSkeleton& posed : frame.skeletons) {
        if (!posed.world_from_joint.empty()) {
            return posed.world_from_joint[0].translation().cwiseProduct(Vec3(1, 0, 1));
        }
    }
    return Vec3::Zero();
}

/// At the top left. What does not fit is cut off.
void paste_in_corner(const Image& inset, Image& picture) {
    constexpr int margin = 12;
    const int width = std::min(inset.width, picture.width - margin);
    for (int y = 0; y < std::min(inset.height, picture.height - margin) && width > 0; ++y) {
        std::copy_n(inset.pixel(0, y), 4 * width, picture.pixel(margin, margin + y));
    }
}

struct Shot {
    std::optional<double> time;
    std::filesystem::path file;
};

struct Render {
    std::string file;
    std::string size = "1280x720";
    std::string frames;
    Choice choice;
    Viewpoint view = Viewpoint::three_quarter;
    std::optional<Vec3> eye;
    std::optional<Vec3> target;
    bool orthographic = false;
    bool follow = false;
    ViewSettings settings;
    std::vector<std::string> tapes;
    bool bones = false;
    std::optional<FitMap> map;
    Engine engine = Engine::gl;

    static void fields(auto& self, auto&& field) {
        field(self.file,
              {.name = "file", .help = "A .png file; `f####.png` numbers frames. Left out, none is written"});
        field(self.size, {.name = "size", .help = "Width and height in pixels"});
        field(self.frames, {.name = "frames", .help = "Such as `0-47`, with both ends; all if the file is numbered"});
        Choice::fields(self.choice, field);
        field(self.view, {.name = "view", .help = "The side that is seen, where there is no eye"});
        field(self.eye, {.name = "eye", .help = "Where the camera stands", .quantity = Quantity::length});
        field(self.target,
              {.name = "target", .help = "What it looks at; else the middle", .quantity = Quantity::length});
        field(self.orthographic, {.name = "orthographic", .help = "Whether lines of sight are parallel"});
        field(self.follow, {.name = "follow", .help = "Whether the camera travels with the first figure"});
        field(self.settings.shading, {.name = "shading", .help = "How surfaces are drawn"});
        field(self.settings.background, {.name = "background", .help = "What is behind them"});
        field(self.settings.grid, {.name = "grid", .help = "Whether the floor has a grid"});
        field(self.tapes, {.name = "tapes", .help = "Measurements whose tapes are drawn, or `all`"});
        field(self.bones, {.name = "bones", .help = "Whether skeletons are drawn through the skin"});
        field(self.map, {.name = "map", .help = "Paints garments by their fit, with a legend"});
        field(self.engine, {.name = "engine", .help = "What draws"});
    }

    void run(Work& work) const {
        if (!file.empty()) {
            check_output(file);
            if (extension_of(file) != ".png") {
                throw Error("pictures are written as .png", file);
            }
        }
        const PixelSize pixels = read_size(size);
        const Selection selection(work.scene, choice);
        selection.check_time(work.report);
        if (map && work.scene.all<GarmentPart>().empty()) {
            throw Error("the scene has no garment to paint a map on");
        }
        const std::vector<Shot> shots = plan_shots(selection.scene());
        if (!frames.empty()) {
            // The frame in which the scene ends still shows something new.
            const double before_last = shots.back().time.value_or(0) - 1.0 / selection.scene().settings.frame_rate;
            warn_past_end(selection.scene(), before_last, work.report);
        }
        const std::vector<std::string> tape_names = checked_tapes();
        const Camera camera = place_camera(selection, shots, pixels);
        const Vec3 start = floor_place(selection.frame(shots[0].time));

        Offscreen& renderer = work.context.renderer();
        std::chrono::duration<double> drawing{0};
        for (std::size_t i = 0; i < shots.size(); ++i) {
            const auto began = std::chrono::steady_clock::now();
            Frame frame = selection.frame(shots[i].time);
            if (!tapes.empty()) {
                add_tape_lines(selection.scene(), tape_names, frame);
            }
            add_bones(frame);
            if (map) {
                show_fit_map(selection.scene(), *map, shots[i].time, frame.drawables);
            }
            Camera moved = camera;
            moved.eye += travel(frame, start);
            moved.target += travel(frame, start);
            Image image = renderer.render(frame, moved, settings, pixels);
            if (map) {
                paste_in_corner(drawn(legend_diagram(*map)), image);
            }
            drawing += std::chrono::steady_clock::now() - began;
            if (!file.empty()) {
                work.context.stage_file(shots[i].file, encode_png(image));
            }
            work.context.progress.report(static_cast<double>(i + 1) / static_cast<double>(shots.size()));
        }
        work.report.data = Value::Record{{"frames", shots.size()},
                                         {"seconds_per_frame", drawing.count() / static_cast<double>(shots.size())},
                                         {"renderer", renderer.name()}};
    }

    [[nodiscard]] std::vector<Shot> plan_shots(const Scene& scene) const {
        const double rate = scene.settings.frame_rate;
        if (frames.empty() && (choice.time || !is_numbered(file))) {
            const auto number = static_cast<int>(std::min(std::round(choice.time.value_or(0) * rate), 1e9));
            return {{choice.time, is_numbered(file) ? numbered(file, number) : std::filesystem::path(file)}};
        }
        if (choice.time) {
            throw Error("give either a time or frames");
        }
        const auto range = frames.empty() ? std::pair(0, last_frame(scene)) : number_pair(frames, '-');
        if (!range || range->second < range->first) {
            throw Error(fmt::format("frames: '{}' is not a rising range such as 0-47", frames));
        }
        if (range->second - range->first >= max_frames) {
            throw Error(fmt::format("at most {} frames are rendered at once", max_frames));
        }
        if (range->second > range->first && !file.empty() && !is_numbered(file)) {
            throw Error("several frames need a numbered name, such as f####.png", file);
        }
        std::vector<Shot> shots;
        for (int step = 0; step <= range->second - range->first; ++step) {
            const int number = range->first + step;
            shots.push_back({number / rate, is_numbered(file) ? numbered(file, number) : std::filesystem::path(file)});
        }
        return shots;
    }

    /// Empty for all.
    [[nodiscard]] std::vector<std::string> checked_tapes() const {
        if (std::ranges::count(tapes, "all") > 0) {
            return {};
        }
        for (const std::string& name : tapes) {
            std::ignore = measurement_info(name);
        }
        return tapes;
    }

    [[nodiscard]] Vec3 travel(const Frame& frame, const Vec3& start) const {
        return follow ? Vec3(floor_place(frame) - start) : Vec3::Zero();
    }

    /// One camera for all the shots, which holds the scene in each of a spread of them.
    [[nodiscard]] Camera place_camera(const Selection& selection, const std::vector<Shot>& shots,
                                      PixelSize pixels) const {
        const std::size_t looks = std::min<std::size_t>(shots.size(), 24);
        const Vec3 start = floor_place(selection.frame(shots[0].time));
        Box box;
        for (std::size_t look = 0; look < looks; ++look) {
            const Frame frame =
                selection.frame(shots[look * (shots.size() - 1) / std::max<std::size_t>(looks - 1, 1)].time);
            if (const Box seen = posed_bounds(frame); !seen.isEmpty()) {
                box.extend(seen.translated(-travel(frame, start)));
            }
        }
        Camera camera = framing(seen_from({.orthographic = orthographic}, view), box, pixels.aspect());
        camera.eye = eye.value_or(camera.eye + target.value_or(camera.target) - camera.target);
        camera.target = target.value_or(camera.target);
        camera.validate();
        return camera;
    }

    /// A skeleton with no skin would otherwise leave the picture empty.
    void add_bones(Frame& frame) const {
        for (const PosedSkeleton& posed : frame.skeletons) {
            if (bones || std::ranges::count(frame.drawables, posed.object, &Drawable::object) == 0) {
                std::ranges::move(bone_lines(posed, Vec4(0.35F, 0.65F, 1, 1)), std::back_inserter(frame.lines));
            }
        }
    }
};

}  // namespace

std::vector<Operation> render_operations() {
    return {define<Render>({.name = "render",
                            .title = "Render",
                            .help = "Draws the scene with OpenGL, with no window. Reports `frames`, `renderer` and "
                                    "`seconds_per_frame`, which leaves out the writing of files.",
                            .edits = false,
                            .slow = true})};
}

}  // namespace toile
