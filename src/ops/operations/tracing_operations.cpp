#include <filesystem>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "garment/garments.h"
#include "lookup.h"
#include "registry.h"
#include "toile/core/files.h"
#include "toile/image/cut_out.h"

namespace toile {
namespace {

struct SetTracing {
    Value garment;
    std::optional<std::string> file;
    std::optional<Vec2> at;
    std::optional<float> width;
    std::optional<float> opacity;

    static void fields(auto& self, auto&& field) {
        field(self.garment, garment_parameter);
        field(self.file, {.name = "file", .help = "A PNG or JPEG picture, which the scene keeps; empty for none"});
        field(self.at, {.name = "at", .help = "Its lower left corner, on the table", .quantity = Quantity::length});
        field(self.width, {.name = "width",
                           .help = "How wide it is there",
                           .quantity = Quantity::length,
                           .minimum = 0.001,
                           .maximum = 100});
        field(self.opacity, {.name = "opacity",
                             .help = "How strongly it shows",
                             .quantity = Quantity::fraction,
                             .minimum = 0,
                             .maximum = 1});
    }

    void run(Work& work) const {
        edit_part<GarmentPart>(work.scene, garment_for(work.scene, garment).id, [this](GarmentPart& part) {
            Tracing& tracing = part.tracing;
            if (file) {
                tracing.picture = file->empty() ? nullptr : picture();
            }
            tracing.at = at.value_or(tracing.at);
            tracing.width = width.value_or(tracing.width);
            tracing.opacity = opacity.value_or(tracing.opacity);
        });
    }

    [[nodiscard]] std::shared_ptr<const Texture> picture() const {
        std::ignore = read_photograph(*file);
        return std::make_shared<const Texture>(
            Texture{std::filesystem::path(*file).filename().string(), Blob::of(read_file(*file))});
    }
};

}  // namespace

std::vector<Operation> tracing_operations() {
    return {define<SetTracing>(
        {.name = "set_tracing",
         .title = "Set the picture to trace",
         .help = "Lays a picture behind a garment's pattern in the editor, or moves, scales or fades it."})};
}

}  // namespace toile
