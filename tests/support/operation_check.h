#pragma once

#include <gtest/gtest.h>

#include "support/files.h"
#include "toile/io/toile_file.h"
#include "toile/ops/document.h"
#include "toile/ops/script.h"
#include "toile/scene/solve.h"

namespace toile::testing {

/// What every operation must do: fail or be cancelled with no trace, and be undone, saved and replayed exactly.
/// `good` and `bad` are its parameters, without their braces. Files go to the working folder.
inline void check_operation(Document& document, const std::string& name, const std::string& good,
                            const std::string& bad) {
    const auto call = [&](const std::string& parameters) { return Call{name, parse_json("{" + parameters + "}")}; };
    const auto file_count = [] { return std::distance(std::filesystem::recursive_directory_iterator("."), {}); };
    const Scene before = document.scene();
    const auto files = file_count();
    const std::string error = error_of([&] { document.apply(call(bad)); });
    EXPECT_NE(error, "");
    EXPECT_EQ(error.find('\n'), std::string::npos);
    Context cancelled;
    cancelled.progress.cancel();
    EXPECT_THROW(std::ignore = perform(before, call(good), cancelled), Cancelled);
    EXPECT_EQ(document.scene(), before);
    EXPECT_EQ(file_count(), files);

    EXPECT_NO_THROW(std::ignore = to_json(document.apply(call(good)).data));
    const Scene after = document.scene();
    if (!operation_named(name).edits) {
        EXPECT_EQ(after, before);
        return;
    }
    const Value saved = scene_to_value(after);
    EXPECT_FALSE(saved == scene_to_value(before));
    const Scene opened = decode_scene(encode_scene(after));
    EXPECT_TRUE(scene_to_value(opened) == saved);
    EXPECT_FALSE(any_stale(opened));
    Context context;
    const auto script = read_script(parse_json(to_json(write_script(document.script()))));
    EXPECT_TRUE(scene_to_value(run_script({}, script, context).scene) == saved);

    EXPECT_EQ(document.undo_name(), operation_named(name).title);
    document.undo();
    EXPECT_EQ(document.scene(), before);
    document.redo();
    EXPECT_EQ(document.scene(), after);
}

}  // namespace toile::testing
