#include <fmt/format.h>

#include "animation/operations.h"
#include "animation/sounds.h"
#include "toile/core/text.h"
#include "toile/scene/evaluate.h"
#include "toile/scene/sound_part.h"

namespace toile {
namespace {

struct AddSound {
    std::string file;
    std::string name;
    double start = 0;
    float gain = 1;

    static void fields(auto& self, auto&& field) {
        field(self.file, {.name = "file", .help = "A WAV, AIFF, FLAC, Ogg or MP3 file", .required = true});
        field(self.name, {.name = "name", .help = "Else that of the file"});
        field(self.start, {.name = "start",
                           .help = "When it begins; what comes before 0 is not heard",
                           .quantity = Quantity::time,
                           .minimum = -Recording::max_seconds,
                           .maximum = 1e5});
        field(self.gain, {.name = "gain", .help = "1 leaves it as it is", .minimum = 0, .maximum = 10});
    }

    void run(Work& work) const {
        const auto part = std::make_shared<SoundPart>();
        part->start = start;
        part->gain = gain;
        Blob bytes = Blob::of(read_file(file, Recording::max_bytes));
        try {
            part->recording =
                std::make_shared<const Recording>(make_recording(std::move(bytes), work.context.progress));
        } catch (const Error& error) {
            throw error.in(file);
        }
        if (std::ranges::max(part->recording->peaks) == 0) {
            work.report.warnings.push_back(fmt::format("{}: the sound is silent, or all but silent", file));
        }
        const std::string own = valid_utf8(std::filesystem::path(file).stem().string());
        work.report.data["object"] =
            work.scene.add({.name = trimmed(name).empty() ? own : std::string(trimmed(name)), .part = part});
        work.report.data["seconds"] = part->recording->seconds;
    }
};

}  // namespace

bool is_sound_file(const std::filesystem::path& path) {
    constexpr std::array<std::string_view, 7> known{".wav", ".aif", ".aiff", ".flac", ".ogg", ".opus", ".mp3"};
    return std::ranges::count(known, lower_case(path.extension().string())) > 0;
}

std::string scene_as_wav(const Scene& scene, const Progress& progress) {
    constexpr int rate = 48'000;
    if (scene.all<SoundPart>().empty()) {
        throw Error("the scene has no sound");
    }
    const double seconds = duration(scene);
    if (seconds > Recording::max_seconds) {
        throw Error(fmt::format("a sound may last at most {:.0f} minutes, and the scene lasts {:.0f}",
                                Recording::max_seconds / 60, seconds / 60));
    }
    return encode_wav(mixed_sound(scene, 0, static_cast<std::size_t>(std::llround(seconds * rate)), rate, progress));
}

std::vector<Operation> sound_operations() {
    return {define<AddSound>({.name = "add_sound",
                              .title = "Add sound",
                              .help = "Keeps a sound file in the scene. `set_property` changes its `start` and its "
                                      "`gain`, which takes keys. Reports `object` and `seconds`.",
                              .slow = true})};
}

}  // namespace toile
