#include <fmt/format.h>

#include <charconv>
#include <chrono>

#include "bookmarks.h"
#include "canvas_output/sight.h"
#include "lookup.h"
#include "output.h"
#include "registry.h"
#include "toile/core/text.h"
#include "toile/io/view_svg.h"
#include "toile/ops/formats.h"
#include "toile/scene/body_part.h"
#include "toile/scene/camera_part.h"
#include "toile/scene/evaluate.h"
#include "toile/scene/garment_fit.h"
#include "toile/scene/replay.h"
#include "toile/scene/tape_part.h"
#include "toile/view/framing.h"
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

PixelSize read_size(const Value& size) {
    const auto listed = [&] { return fmt::format("{}", fmt::join(from_value<std::vector<int>>(size), "x")); };
    const std::string text = size.is<Value::List>() ? listed() : size.text();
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
    Sight sight;
    std::string frames;
    Choice choice;
    std::string through;
    std::optional<Viewpoint> view;
    std::optional<Vec3> eye;
    std::optional<Vec3> target;
    std::optional<float> field_of_view;
    bool orthographic = false;
    bool follow = false;
    Shading shading = Shading::solid;
    std::optional<Background> background;
    std::optional<bool> grid;
    std::vector<std::string> tapes;
    bool bones = false;
    std::optional<FitMap> map;
    Engine engine = Engine::gl;

    static void fields(auto& self, auto&& field) {
        field(self.file,
              {.name = "file", .help = "A .png or .svg file; `f####.png` numbers frames. Left out, none is written"});
        Sight::fields(self.sight, field);
        field(self.frames, {.name = "frames", .help = "Such as `0-47`, with both ends; all if the file is numbered"});
        Choice::fields(self.choice, field);
        field(self.through, {.name = "through", .help = "A camera of the scene's, in place of the one that films"});
        field(self.view,
              {.name = "view",
               .help = "The side that is seen, where there is no eye; three_quarter unless the scene has bookmarks"});
        field(self.eye, {.name = "eye", .help = "Where the camera stands", .quantity = Quantity::length});
        field(self.target,
              {.name = "target", .help = "What it looks at; else the middle", .quantity = Quantity::length});
        field(self.field_of_view, {.name = "field_of_view",
                                   .help = "From the bottom of the picture to its top",
                                   .quantity = Quantity::angle,
                                   .minimum = 0.001,
                                   .maximum = 3});
        field(self.orthographic, {.name = "orthographic", .help = "Whether lines of sight are parallel"});
        field(self.follow, {.name = "follow", .help = "Whether the camera travels with the first figure"});
        field(self.shading, {.name = "shading", .help = "How surfaces are drawn"});
        field(self.background,
              {.name = "background", .help = "What is behind them: paper for canvases, and else dark"});
        field(self.grid,
              {.name = "grid", .help = "Whether the floor has a grid; it has, unless on paper or through a camera"});
        field(self.tapes, {.name = "tapes", .help = "Measurements whose tapes are drawn, or `all`"});
        field(self.bones, {.name = "bones", .help = "Whether skeletons are drawn through the skin"});
        field(self.map, {.name = "map", .help = "Paints garments by their fit, with a legend"});
        field(self.engine, {.name = "engine", .help = "What draws"});
    }

    void run(Work& work) const {
        const bool vectors = extension_of(file) == ".svg";
        if (!file.empty()) {
            check_output(file);
            if (extension_of(file) != ".png" && !vectors) {
                throw Error("pictures are written as .png, and strokes also as .svg", file);
            }
        }
        const PixelSize pixels = read_size(sight.size);
        const Selection selection(work.scene, choice);
        const Scene& scene = selection.scene();
        check_subject(selection, vectors);
        const std::vector<Shot> shots = plan_shots(scene);
        if (!sight.replay) {
            selection.check_time(work.report);
        }
        if (!frames.empty() && !sight.replay) {
            // The frame in which the scene ends still shows something new.
            warn_past_end(scene, shots.back().time.value_or(0) - 1.0 / scene.settings.frame_rate, work.report);
        }
        const std::vector<std::string> tape_names = checked_tapes();
        const Camera camera = place_camera(selection, shots, pixels);
        const Vec3 start = floor_place(selection.frame(shots[0].time));
        ViewSettings settings{.shading = shading};
        settings.background = background.value_or(selection.canvases().empty() ? Background::dark : Background::paper);
        const bool is_filmed = !through.empty() || (!places_camera() && filming_camera(scene, shots[0].time) != 0);
        settings.grid = grid.value_or(settings.background != Background::paper && !is_filmed);

        const std::string renderer = vectors ? "SVG" : work.context.renderer().name();
        std::chrono::duration<double> drawing{0};
        for (std::size_t i = 0; i < shots.size(); ++i) {
            const auto began = std::chrono::steady_clock::now();
            const Frame frame = dressed_frame(selection, shots[i].time, tape_names);
            Camera moved = camera;
            moved.eye += travel(frame, start);
            moved.target += travel(frame, start);
            if (!through.empty()) {
                moved = with_lens(camera_at(scene, object_for(scene, through).id, shots[i].time));
            } else if (frame.camera && !places_camera()) {
                moved = with_lens(*frame.camera);
            }
            std::string bytes;
            Image image;
            if (vectors) {
                bytes = encode_view_svg(frame, {moved, pixels}, {settings.paper, object_names(scene)},
                                        work.context.progress);
            } else {
                image = work.context.renderer().render(frame, moved, settings, pixels);
                if (map) {
                    paste_in_corner(drawn(legend_diagram(*map)), image);
                }
            }
            drawing += std::chrono::steady_clock::now() - began;
            if (!file.empty()) {
                work.context.stage_file(shots[i].file, vectors ? bytes : encode_png(image));
            }
            work.context.progress.report(static_cast<double>(i + 1) / static_cast<double>(shots.size()));
        }
        work.report.data = Value::Record{{"frames", shots.size()},
                                         {"seconds_per_frame", drawing.count() / static_cast<double>(shots.size())},
                                         {"renderer", renderer}};
    }

    void check_subject(const Selection& selection, bool vectors) const {
        if (map && selection.scene().all<GarmentPart>().empty()) {
            throw Error("the scene has no garment to paint a map on");
        }
        if (vectors && selection.canvases().empty()) {
            throw Error("an SVG of the view holds strokes, and there is no canvas to show", file);
        }
        if (sight.replay && selection.canvases().empty()) {
            throw Error("there is no canvas whose drawing could be replayed");
        }
        if (sight.replay && !choice.time && frames.empty() && !is_numbered(file)) {
            throw Error("a replay needs a time (--time), or a numbered name such as f####.png");
        }
        if (!through.empty() && places_camera()) {
            throw Error("a camera of the scene's is a whole view: give no other, nor an eye, a target or a side");
        }
        if (sight.has_view() && (view || eye || target || follow || (sight.camera && !sight.bookmark.empty()))) {
            throw Error("a bookmark or a camera is a whole view: give no other, nor an eye, a target or a side");
        }
    }

    [[nodiscard]] Frame dressed_frame(const Selection& selection, std::optional<double> time,
                                      std::span<const std::string> tape_names) const {
        Frame frame = selection.frame(time);
        if (!tapes.empty()) {
            add_tape_lines(selection.scene(), tape_names, frame);
        }
        add_bones(frame);
        if (map) {
            show_fit_map(selection.scene(), *map, time, frame.drawables);
        }
        if (sight.replay) {
            show_drawn_by(sight.replay_speed * time.value_or(0), frame);
        }
        return frame;
    }

    [[nodiscard]] int last_frame_of(const Scene& scene) const {
        const double replayed = std::ceil(replay_length(scene) / sight.replay_speed * scene.settings.frame_rate);
        return sight.replay ? static_cast<int>(std::min(replayed, 1e9)) : last_frame(scene);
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
        const auto range = frames.empty() ? std::pair(0, last_frame_of(scene)) : number_pair(frames, '-');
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

    /// Otherwise the scene's own views are used, where it has any.
    [[nodiscard]] bool places_camera() const { return sight.has_view() || view || eye || target || follow; }

    [[nodiscard]] Camera with_lens(Camera camera) const {
        camera.field_of_view = field_of_view.value_or(camera.field_of_view);
        camera.orthographic = camera.orthographic || orthographic;
        return camera;
    }

    /// One camera for all the shots, which holds the scene in each of a spread of them.
    [[nodiscard]] Camera place_camera(const Selection& selection, const std::vector<Shot>& shots,
                                      PixelSize pixels) const {
        if (sight.has_view()) {
            return with_lens(sight.camera ? *sight.camera : bookmarked_camera(selection.scene(), sight.bookmark));
        }
        if (const auto opening = opening_view(selection.scene()); opening && !places_camera()) {
            return with_lens(*opening);
        }
        const std::size_t looks = std::min<std::size_t>(shots.size(), 24);
        const Vec3 start = floor_place(selection.frame(shots[0].time));
        Box box;
        for (std::size_t look = 0; look < looks; ++look) {
            const Frame frame =
                selection.frame(shots[look * (shots.size() - 1) / std::max<std::size_t>(looks - 1, 1)].time);
            if (const Box seen = subject_bounds(frame); !seen.isEmpty()) {
                box.extend(seen.translated(-travel(frame, start)));
            }
        }
        Camera camera =
            framing(seen_from(with_lens({}), view.value_or(Viewpoint::three_quarter)), box, pixels.aspect());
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
                            .help = "Draws the scene with OpenGL, with no window, or its strokes as SVG. With no view "
                                    "given it looks through the camera that films, or follows the fly-through. Reports "
                                    "`frames`, `renderer` and "
                                    "`seconds_per_frame`, which leaves out the writing of files.",
                            .edits = false,
                            .slow = true})};
}

}  // namespace toile
