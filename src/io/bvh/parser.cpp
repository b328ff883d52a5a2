#include "bvh/parser.h"

#include <fmt/format.h>

#include <set>

#include "bvh/scanner.h"
#include "toile/core/error.h"
#include "toile/core/text.h"

namespace toile::bvh {
namespace {

constexpr std::size_t max_joints = 1000;
constexpr std::size_t max_joint_frames = 20'000'000;

struct Channel {
    enum class Kind { position, rotation, scale };
    Kind kind = Kind::rotation;
    int axis = 0;
};

/// A joint's channels, and the values read from them so far.
struct Recording {
    std::vector<Channel> channels;
    std::vector<Quat> rotations;
    std::vector<Vec3> translations;
};

class Parser {
public:
    explicit Parser(std::string_view text) : in_(text) {}

    BvhFile run() {
        find_header();
        do {
            read_tree();
        } while (lower_case(in_.peek()) == "root");
        in_.expect("MOTION");
        read_frames(read_timing());
        for (std::size_t j = 0; j < recordings_.size(); ++j) {
            file_.clip.tracks.push_back(finish_track(skeleton_.joints[j], std::move(recordings_[j])));
        }
        file_.clip.skeleton = std::make_shared<Skeleton>(std::move(skeleton_));
        return std::move(file_);
    }

private:
    [[noreturn]] void fail(const std::string& cause) const { throw Error(cause, {}, in_.line()); }

    /// Some exporters write a title first.
    void find_header() {
        for (int words = 0; words < 1000 && !in_.at_end(); ++words) {
            if (!in_.accept("HIERARCHY")) {
                in_.word();
            } else if (in_.at_line_end() || lower_case(in_.peek()) == "root") {
                return;
            }
        }
        throw Error("this is not a BVH file: it has no HIERARCHY", {}, 1);
    }

    Vec3 read_offset() {
        Vec3 offset;
        for (float& part : offset) {
            part = static_cast<float>(in_.number("a number of OFFSET"));
        }
        return offset;
    }

    int read_count(std::string_view what, int most) {
        const double count = in_.number(what);
        if (count < 0 || count > most || count != std::floor(count)) {
            fail(fmt::format("{} must be a whole number from 0 to {}, not {}", what, most, count));
        }
        return static_cast<int>(count);
    }

    Channel read_channel() {
        const std::string_view word = in_.word();
        const std::string name = lower_case(word);
        const auto axis = std::string_view("xyz").find(name.substr(0, 1));
        constexpr std::array kinds{"position", "rotation", "scale"};
        const auto* kind = name.empty() ? kinds.end() : std::ranges::find(kinds, name.substr(1));
        if (axis == std::string_view::npos || kind == kinds.end()) {
            in_.fail_expecting("a channel such as 'Xrotation'", word);
        }
        return {static_cast<Channel::Kind>(kind - kinds.begin()), static_cast<int>(axis)};
    }

    int open_joint(int parent) {
        if (skeleton_.joints.size() == max_joints) {
            fail(fmt::format("the skeleton has more than {} joints", max_joints));
        }
        const std::string given = valid_utf8(in_.name());
        std::string name = given.empty() ? "joint" : given;
        for (int copy = 2; !names_.insert(name).second; ++copy) {
            name = fmt::format("{} {}", given.empty() ? "joint" : given, copy);
        }
        skeleton_.joints.push_back({.name = name, .parent = parent});
        recordings_.emplace_back();
        in_.expect("{");
        return static_cast<int>(skeleton_.joints.size()) - 1;
    }

    void read_end_site(int joint) {
        in_.name();
        in_.expect("{");
        const Site site{skeleton_.joints[joint].name + "_end", joint,
                        in_.accept("OFFSET") ? read_offset() : Vec3::Zero()};
        in_.expect("}");
        if (!skeleton_.find_site(site.name)) {
            skeleton_.sites.push_back(site);
        }
    }

    void read_tree() {
        in_.expect("ROOT");
        for (int joint = open_joint(-1); joint >= 0;) {
            if (in_.accept("OFFSET")) {
                skeleton_.joints[joint].rest.translation = read_offset();
            } else if (in_.accept("CHANNELS")) {
                if (joint + 1 != std::ssize(recordings_) || !recordings_[joint].channels.empty()) {
                    fail("a joint's CHANNELS must come once, before its children");
                }
                for (int left = read_count("the number of channels", 9); left > 0; --left) {
                    recordings_[joint].channels.push_back(read_channel());
                    ++row_size_;
                }
            } else if (in_.accept("JOINT")) {
                joint = open_joint(joint);
            } else if (in_.accept("End") || in_.accept("EndSite")) {
                read_end_site(joint);
            } else if (in_.accept("}")) {
                joint = skeleton_.joints[joint].parent;
            } else {
                in_.fail_expecting("OFFSET, CHANNELS, JOINT, End Site or '}'", in_.word());
            }
        }
    }

    /// Returns the number of frames that the file states.
    int read_timing() {
        in_.expect("Frames");
        const int stated = read_count("the number of frames", Clip::max_frames);
        check_size(stated);
        if (!in_.accept("FrameTime")) {
            in_.expect("Frame");
            in_.expect("Time");
        }
        const double seconds = in_.number("the frame time");
        if (seconds >= 1e-4 && seconds <= 10) {
            file_.clip.frame_time = seconds;
        } else if (stated > 1 && !in_.peek().empty()) {
            fail(fmt::format("the frame time must be from 0.0001 to 10 seconds, not {}", seconds));
        }
        return stated;
    }

    void check_size(int frames) const {
        if (frames > Clip::max_frames || frames * skeleton_.joints.size() > max_joint_frames) {
            fail(
                fmt::format("{} frames of {} joints are too many: the limits are {} frames, and {} frames times joints",
                            frames, skeleton_.joints.size(), Clip::max_frames, max_joint_frames));
        }
    }

    void read_frames(int stated) {
        if (row_size_ == 0) {
            fail("no joint has any channel");
        }
        std::vector<double> row;
        int count = 0;
        for (; !in_.at_end(); ++count) {
            check_size(count + 1);
            read_row(row, count, stated);
            record_row(row);
        }
        if (count < stated) {
            fail(fmt::format("the file is cut off: it holds {} of its {} frames", count, stated));
        }
        if (count > stated) {
            file_.notes.push_back(fmt::format("read all {} frames, though the header says {}", count, stated));
        } else if (count == 0) {
            file_.notes.emplace_back("the file has no frames: took its zero pose");
        }
        if (has_scale_) {
            file_.notes.emplace_back("passed over the scale channels");
        }
        file_.clip.frame_count = std::max(count, 1);
    }

    /// A frame may be wrapped over several lines, but it ends where a line does.
    void read_row(std::vector<double>& row, int frame, int stated) {
        const int first_line = in_.line();
        std::size_t on_first_line = 0;
        row.clear();
        while (row.size() < row_size_ || !in_.at_line_end()) {
            if (in_.at_end()) {
                fail(fmt::format("the file is cut off in frame {} of {}", frame + 1, std::max(stated, frame + 1)));
            }
            on_first_line += in_.line() == first_line ? 1 : 0;
            row.push_back(in_.number("a number"));
        }
        if (row.size() != row_size_) {
            throw Error(
                fmt::format("this frame has {} values, but the skeleton has {} channels", on_first_line, row_size_), {},
                first_line);
        }
    }

    void record_row(std::span<const double> row) {
        auto value = row.begin();
        for (std::size_t j = 0; j < recordings_.size(); ++j) {
            Recording& recording = recordings_[j];
            std::optional<Quat> rotation;
            std::optional<Vec3> translation;
            for (const Channel& channel : recording.channels) {
                const auto amount = static_cast<float>(*value++);
                if (channel.kind == Channel::Kind::rotation) {
                    rotation = rotation.value_or(Quat::Identity()) * turn(radians(amount), Vec3::Unit(channel.axis));
                } else if (channel.kind == Channel::Kind::position) {
                    translation = translation.value_or(skeleton_.joints[j].rest.translation);
                    (*translation)[channel.axis] = amount;
                } else {
                    has_scale_ |= std::abs(amount - 1) > 1e-3F;
                }
            }
            if (rotation) {
                recording.rotations.push_back(*rotation);
            }
            if (translation) {
                recording.translations.push_back(*translation);
            }
        }
    }

    /// Position channels stand in for the OFFSET. A few exporters add them to it, and theirs stay far shorter than it.
    static Track finish_track(const Joint& joint, Recording recording) {
        const Vec3& offset = joint.rest.translation;
        const auto is_small = [&](const Vec3& shift) { return shift.norm() < 0.4F * offset.norm(); };
        if (std::ranges::all_of(recording.translations, is_small)) {
            for (Vec3& shift : recording.translations) {
                shift += offset;
            }
        }
        return {compacted(recording.rotations), compacted(recording.translations)};
    }

    template <class T>
    static ChunkedArray<T> compacted(const std::vector<T>& items) {
        const bool moves = std::ranges::adjacent_find(items, std::not_equal_to()) != items.end();
        return ChunkedArray<T>(std::span(items).first(moves || items.empty() ? items.size() : 1));
    }

    Scanner in_;
    Skeleton skeleton_;
    std::set<std::string> names_;
    std::vector<Recording> recordings_;
    std::size_t row_size_ = 0;
    bool has_scale_ = false;
    BvhFile file_;
};

}  // namespace

BvhFile parse_as_written(std::string_view text) {
    if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) {
        throw Error("the file is UTF-16 text: save it as UTF-8", {}, 1);
    }
    return Parser(text.substr(text.starts_with("\xEF\xBB\xBF") ? 3 : 0)).run();
}

}  // namespace toile::bvh
