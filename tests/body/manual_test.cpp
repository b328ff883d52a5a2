#include <fmt/format.h>
#include <gtest/gtest.h>

#include "toile/body/measurements.h"
#include "toile/core/files.h"

namespace toile {
namespace {

TEST(Manual, DefinesEveryMeasurementAsTheProgramDoes) {
    const std::string page = read_file(TOILE_DOCS "/measurements.md");
    for (const MeasurementInfo& info : measurement_catalogue()) {
        EXPECT_NE(page.find(fmt::format("| `{}` | {} |", info.name, info.definition)), std::string::npos) << info.name;
    }
}

}  // namespace
}  // namespace toile
