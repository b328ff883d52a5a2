#pragma once

#include <gmock/gmock.h>

#include "support/files.h"
#include "support/stick_figure.h"
#include "toile/ops/document.h"
#include "toile/ops/script.h"
#include "toile/scene/animation.h"
#include "toile/scene/evaluate.h"
#include "toile/scene/moment.h"

namespace toile::testing {

/// Works on an empty document, in a scratch folder that holds stick.bvh.
class AnimationTest : public ::testing::Test {
protected:
    AnimationTest() {
        std::filesystem::current_path(folder.path());
        write_file("stick.bvh", stick_figure_bvh());
    }
    ~AnimationTest() override { std::filesystem::current_path(earlier_folder); }

    /// Steps of a script, with commas between them. Returns the last one's report.
    Report run(const std::string& steps) {
        Report report;
        for (const Call& call : read_script(parse_json("[" + steps + "]"))) {
            report = document.apply(call);
        }
        return report;
    }
    [[nodiscard]] std::string refusal(const std::string& steps) {
        return error_of([&] { run(steps); });
    }

    [[nodiscard]] const Scene& scene() const { return document.scene(); }
    [[nodiscard]] const Object& object(std::string_view name) const {
        const Object* found = scene().find(name);
        return scene().at(found == nullptr ? 0 : found->id);
    }
    [[nodiscard]] const Keys& keys_of(std::string_view name) const { return animation_of(object(name)).keys; }

    /// In the world.
    [[nodiscard]] Affine frame_of(std::string_view name, std::optional<double> time,
                                  const std::string& joint = {}) const {
        return Moment{scene(), time}.world_from_parent({.object = object(name).id, .joint = joint});
    }
    [[nodiscard]] Vec3 place_of(std::string_view name, std::optional<double> time,
                                const std::string& joint = {}) const {
        return frame_of(name, time, joint).translation();
    }

    std::filesystem::path earlier_folder = std::filesystem::current_path();
    ScratchFolder folder;
    Document document;
};

}  // namespace toile::testing
