#include <gmock/gmock.h>
#include <sys/resource.h>

#include <csignal>
#include <numeric>
#include <set>

#include "support/files.h"
#include "toile/core/fields.h"
#include "toile/core/files.h"
#include "toile/core/progress.h"

namespace toile {
namespace {

using testing::error_of;
using ::testing::HasSubstr;
using testing::ScratchFolder;

struct Lamp {
    std::string name;
    double height = 2;
    LengthUnit unit = LengthUnit::cm;
    std::optional<Vec3> aim;
    ChunkedArray<float> profile;

    static void fields(auto& self, auto&& field) {
        field(self.name, {.name = "name", .required = true});
        field(self.height, {.name = "height", .quantity = Quantity::length, .minimum = 0, .maximum = 10});
        field(self.unit, {.name = "unit"});
        field(self.aim, {.name = "aim"});
        field(self.profile, {.name = "profile"});
    }
};

std::string error_reading(const char* json) {
    return error_of([&] { (void)from_value<Lamp>(parse_json(json)); });
}

TEST(Fields, WhatIsWrittenReadsBack) {
    std::vector<float> profile(10000);
    std::iota(profile.begin(), profile.end(), 0.5F);
    const Lamp lamp{"é \"x\"\n", 1.25, LengthUnit::in, Vec3(1, 0.1F, 3), ChunkedArray<float>(profile)};
    const std::string bytes = to_bundle(to_value(lamp));
    const auto read = from_value<Lamp>(parse_bundle(Blob::of(bytes)));
    EXPECT_EQ(read.name, lamp.name);
    EXPECT_EQ(read.unit, LengthUnit::in);
    EXPECT_EQ(read.aim, lamp.aim);
    EXPECT_EQ(read.profile.to_vector(), profile);
    EXPECT_EQ(hash_of(to_value(read)), hash_of(to_value(lamp)));
    EXPECT_THAT(error_of([&] { (void)parse_bundle(Blob::of(bytes.substr(0, bytes.size() - 1))); }),
                HasSubstr("cut off"));
}

TEST(Fields, NumbersTakeUnitsAndTheRestKeepDefaults) {
    const auto lamp = from_value<Lamp>(parse_json(R"({"name": "key", "height": "150cm"})"));
    EXPECT_DOUBLE_EQ(lamp.height, 1.5);
    EXPECT_FALSE(lamp.aim);
}

TEST(Fields, ErrorsNameTheField) {
    EXPECT_EQ(error_reading(R"({"name": "a", "hieght": 1})"), "unknown field 'hieght'; did you mean 'height'?");
    EXPECT_EQ(error_reading(R"({"height": 1})"), "'name' is missing");
    EXPECT_THAT(error_reading(R"({"name": "a", "height": 11})"), HasSubstr("height: 1100.0 cm is more than"));
    EXPECT_EQ(error_reading(R"({"name": "a", "aim": [1, 2]})"), "aim: expected 3 numbers, not 2");
    EXPECT_EQ(error_reading(R"({"name": 3})"), "name: expected text, not a number");
    EXPECT_THAT(error_reading("{\n\"name\": \n"), HasSubstr("line 3: bad JSON"));
}

TEST(Values, DifferentContentsHashDifferently) {
    std::set<std::uint64_t> hashes;
    const std::array texts{"null", "0",   "false", "true",  "\"\"",    "[]",     "{}",
                           "[[]]", "[0]", "[1,2]", "[2,1]", "[[1],2]", "[[1,2]]"};
    for (const char* json : texts) {
        hashes.insert(hash_of(parse_json(json)));
    }
    EXPECT_EQ(hashes.size(), texts.size());
}

TEST(ChunkedArrays, AnEditReplacesOnlyTheChunkThatItTouches) {
    std::vector<int> items(3 * ChunkedArray<int>::chunk_size, 1);
    const ChunkedArray<int> before(items);
    ChunkedArray<int> after = before;
    items[5000] = 2;
    after.assign(items);
    EXPECT_EQ(before[5000], 1);
    EXPECT_EQ(after[5000], 2);
    EXPECT_EQ(after.chunks()[0], before.chunks()[0]);
    EXPECT_EQ(after.chunks()[2], before.chunks()[2]);
}

TEST(Files, AFailedWriteLeavesTheOldFileAndNothingElse) {
    const ScratchFolder folder;
    write_file(folder / "a", "old");
    rlimit limit{};
    getrlimit(RLIMIT_FSIZE, &limit);
    const rlimit small{1000, limit.rlim_max};
    std::signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &small);
    const std::string error = error_of([&] { write_file(folder / "a", std::string(5000, 'x')); });
    setrlimit(RLIMIT_FSIZE, &limit);
    EXPECT_THAT(error, HasSubstr("/a: cannot write"));
    EXPECT_EQ(read_file(folder / "a"), "old");
    EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 1);
}

TEST(Files, WritingThroughALinkKeepsTheLink) {
    const ScratchFolder folder;
    write_file(folder / "a", "old");
    std::filesystem::create_symlink("a", folder / "link");
    write_file(folder / "link", "new");
    EXPECT_TRUE(std::filesystem::is_symlink(folder / "link"));
    EXPECT_EQ(read_file(folder / "a"), "new");
    EXPECT_THAT(error_of([&] { (void)read_file(folder / "a", 2); }), HasSubstr("larger than the limit"));
}

TEST(Progress, PartsFollowOneAnotherAndShareTheCancelling) {
    Progress whole;
    whole.part(0.25).report(1);
    Progress rest = whole.part(0.75);
    rest.part(0.5).report(0.5);
    EXPECT_DOUBLE_EQ(whole.fraction(), 0.4375);
    whole.cancel();
    EXPECT_THROW(rest.check(), Cancelled);
}

}  // namespace
}  // namespace toile
