#pragma once

#include <gmock/gmock.h>

#include "support/files.h"
#include "support/stick_figure.h"
#include "toile/ops/document.h"
#include "toile/ops/script.h"

namespace toile::testing {

/// A call from `{"op": NAME, ...}`.
inline Call call_of(const std::string& json) {
    return read_script(parse_json("[" + json + "]")).at(0);
}

/// Works in a scratch folder that holds stick.bvh and people.csv, on a document with a little of everything.
class DocumentTest : public ::testing::Test {
protected:
    DocumentTest() {
        std::filesystem::current_path(folder.path());
        write_file("stick.bvh", stick_figure_bvh());
        write_file("people.csv", "sex,stature (cm),waist (cm)\nf,160,70\nm,185,90\n");
        for (const char* step : {R"({"op": "add_body", "name": "Ana", "set": {"stature": "165cm", "hip": "98cm"}})",
                                 R"({"op": "add_body", "name": "Ben", "sex": "male", "hanim_level": 2})",
                                 R"({"op": "add_motion", "file": "stick.bvh"})", R"({"op": "walk", "distance": 2})",
                                 R"({"op": "turn_joint", "joint": "r_elbow", "angles": ["-40deg", 0, 0]})",
                                 R"({"op": "add_tape", "kind": "height", "points": [{"face": 100}]})"}) {
            run(step);
        }
    }
    ~DocumentTest() override { std::filesystem::current_path(earlier_folder); }

    Report run(const std::string& json) { return document.apply(call_of(json)); }
    [[nodiscard]] const Object& object(std::string_view name) const { return *document.scene().find(name); }
    [[nodiscard]] auto files_in_folder() const {
        return std::distance(std::filesystem::recursive_directory_iterator(folder.path()), {});
    }

    std::filesystem::path earlier_folder = std::filesystem::current_path();
    ScratchFolder folder;
    Document document;
};

}  // namespace toile::testing
