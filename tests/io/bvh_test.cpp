#include "toile/io/bvh.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "support/files.h"
#include "toile/core/files.h"
#include "toile/core/text.h"

namespace toile::testing {
namespace {

using ::testing::Contains;
using ::testing::HasSubstr;

// Rotations come before positions, the joints differ in order, and the second has six channels too.
const std::string stick = R"(HIERARCHY
ROOT Base
{
  OFFSET 0.0 5.0 0.0
  CHANNELS 6 Zrotation Xrotation Yrotation Xposition Yposition Zposition
  JOINT Bip01 Arm
  {
    OFFSET 0.0 2.0 0.0
    CHANNELS 6 Xposition Yposition Zposition Yrotation Xrotation Zrotation
    End Site
    {
      OFFSET 0.0 1.5 0.0
    }
  }
}
MOTION
Frames: 2
Frame Time: .04
0 0 0 0.0 5.0 0.0 0 2.0 0 0 0 0
90 90 0 1.5 4.0 3e0 0 2.5 0 90 90 0
)";

const BvhOptions metres{.up = UpAxis::y, .units = LengthUnit::m};

std::string replaced(std::string text, const std::string& from, const std::string& to) {
    for (auto at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
        text.replace(at, from.size(), to);
    }
    return text;
}

Vec3 tip_of(const Clip& clip, int frame) {
    const Site& tip = clip.skeleton->sites.at(0);
    return joint_frames(*clip.skeleton, pose_at_frame(clip, frame))[tip.joint] * tip.offset;
}

// The base takes +Y to +Z and +X to +Y; the arm takes +Y to +X.
const Vec3 last_tip(1.5F, 4 + 1.5F, 3 + 2.5F);

std::string failure_of(const std::string& text) {
    const ScratchFolder folder;
    write_file(folder / "take.bvh", text);
    return replaced(error_of([&] { return read_bvh(folder / "take.bvh"); }), folder.path().string() + "/", "");
}

/// A standing stick figure of one frame. `at` spells an offset from its left, up and forward parts.
std::string person(const auto& at, const std::string& root_values) {
    const auto joint = [&](const std::string& name, const std::string& offset, const std::string& children = "") {
        return fmt::format("JOINT {}\n{{\nOFFSET {}\nCHANNELS 0\n{}}}\n", name, offset, children);
    };
    std::string limbs;
    for (const auto& [side, x] : {std::pair<std::string, int>("Left", 1), {"Right", -1}}) {
        limbs += joint(side + "Hip", at(9 * x, 0, 0),
                       joint(side + "Knee", at(0, -42, 0), joint(side + "Ankle", at(0, -42, 0))));
        limbs += joint(side + "Shoulder", at(18 * x, 50, 0),
                       joint(side + "Elbow", at(28 * x, 0, 0), joint(side + "Wrist", at(25 * x, 0, 0))));
    }
    return "HIERARCHY\nROOT Hips\n{\nOFFSET 0 0 0\nCHANNELS 4 Xposition Yposition Zposition Xrotation\n" + limbs +
           "}\nMOTION\nFrames: 1\nFrame Time: 0\n" + root_values;
}

TEST(Bvh, FollowsEachJointsOwnChannels) {
    const BvhFile file = parse_bvh(stick, metres);
    file.clip.validate();
    EXPECT_TRUE(file.notes.empty());
    EXPECT_EQ(file.clip.skeleton->joints[1].name, "Bip01 Arm");
    EXPECT_DOUBLE_EQ(file.clip.duration(), 0.04);
    EXPECT_TRUE(tip_of(file.clip, 0).isApprox(Vec3(0, 8.5F, 0)));
    EXPECT_TRUE(tip_of(file.clip, 1).isApprox(last_tip, 1e-5F));
}

TEST(Bvh, ReadsAFileHoweverItWasSaved) {
    for (const std::string& text :
         {replaced(stick, "\n", "\r\n"), replaced(stick, "\n", "\r"), replaced(stick, "\n", " \t\n\n"),
          replaced(stick, " ", "\t"), replaced(stick, ".", ","), lower_case(stick), "\xEF\xBB\xBF" + stick,
          "Take 3: the hierarchy of needs\n\n" + stick, "# by hand\n" + stick + "// end\n\x1A",
          replaced(stick, "Base\n{", "Base{"), replaced(stick, "Frames: ", "Frames:"),
          replaced(stick, "Time: ", "Time : "), replaced(stick, "3e0 ", "+3e-000\n"), replaced(stick, "Arm", "\xC4rm"),
          stick.substr(0, stick.size() - 1)}) {
        EXPECT_TRUE(tip_of(parse_bvh(text, metres).clip, 1).isApprox(last_tip, 1e-5F)) << text;
    }
}

TEST(Bvh, AddsPositionsToTheOffsetWhereTheyAreFarShorterThanIt) {
    const std::string text = replaced(replaced(stick, "0 2.0 0 0", "0 0 0 0"), "0 2.5 0", "0 0.5 0");
    EXPECT_TRUE(tip_of(parse_bvh(text, metres).clip, 1).isApprox(last_tip, 1e-5F));
}

TEST(Bvh, ReadsFramesBeyondTheStatedNumberAndSaysSo) {
    const BvhFile file = parse_bvh(replaced(stick, "Frames: 2", "Frames: 1"), metres);
    EXPECT_EQ(file.clip.frame_count, 2);
    EXPECT_THAT(file.notes, Contains(HasSubstr("header says 1")));
}

TEST(Bvh, SaysThatAFileIsCutOffWhereverThatIs) {
    for (std::size_t length = std::string("HIERARCHY").size(); length < stick.size() - 1; ++length) {
        EXPECT_THAT(error_of([&] { return parse_bvh(stick.substr(0, length)); }), HasSubstr("cut off")) << length;
    }
}

TEST(Bvh, NamesTheFileTheLineAndTheCause) {
    const std::vector<std::array<std::string, 3>> faults{
        {"HIERARCHY", "solid", "take.bvh:1: this is not a BVH file"},
        {"0.0 2.0 0.0", "0.0 two 0.0", "take.bvh:8: expected a number of OFFSET, found 'two'"},
        {"Zrotation X", "Wrotation X", "take.bvh:5: expected a channel"},
        {"  }\n}\n", "  }\n", "take.bvh:15: expected OFFSET, CHANNELS, JOINT, End Site or '}', found 'MOTION'"},
        {"Frames: 2", "Frames: 3", "take.bvh:20: the file is cut off: it holds 2 of its 3 frames"},
        {"Frames: 2", "Frames: 900000", "take.bvh:17: the number of frames must be a whole number from 0 to 200000"},
        {".04", "0", "take.bvh:18: the frame time must be"},
        {"0 0 0 0.0", "0 0 0.0", "take.bvh:19: this frame has 11 values, but the skeleton has 12 channels"},
        {"0 0 0 0.0", "0 0 0 0 0.0", "take.bvh:19: this frame has 13 values"},
        {"3e0", "nan", "take.bvh:20: expected a number, found 'nan'"},
        {"3e0", "3e30", "take.bvh:20: 3e+30 is too large"}};
    for (const auto& [from, to, message] : faults) {
        EXPECT_THAT(failure_of(replaced(stick, from, to)), HasSubstr(message));
    }
    std::string deep = "HIERARCHY\nROOT a\n{\n";
    for (int joint = 0; joint < 5000; ++joint) {
        deep += "JOINT a\n{\n";
    }
    EXPECT_THAT(failure_of(deep), HasSubstr("more than 1000 joints"));
}

TEST(Bvh, InfersTheUpAxisAndTheUnitAndSaysWhatItTook) {
    const auto z_up_in_mm = [](int x, int y, int z) { return fmt::format("{} {} {}", 10 * x, -10 * z, 10 * y); };
    const BvhFile file = parse_bvh(person(z_up_in_mm, "0 -2000 920 0"));
    EXPECT_THAT(file.notes, ::testing::ElementsAre("took Z as up", "took the unit as mm"));
    const Skeleton& skeleton = *file.clip.skeleton;
    const Vec3 wrist = joint_frames(skeleton, sample(file.clip, 0))[skeleton.joint("LeftWrist")].translation();
    EXPECT_TRUE(wrist.isApprox(Vec3(0.71F, 1.42F, 2), 1e-5F));
}

TEST(Bvh, StandsUpAFigureThatWasSavedInItsArmaturesAxes) {
    const auto upside_down = [](int x, int y, int z) { return fmt::format("{} {} {}", -x, -y, z); };
    const BvhFile file = parse_bvh(person(upside_down, "0 -92 0 0"));
    EXPECT_THAT(file.notes, Contains("took -Y as up"));
    EXPECT_FLOAT_EQ(sample(file.clip, 0)[0].translation.y(), 0.92F);
}

TEST(Bvh, AsksForTheUpAxisWhereAFigureMayStandOrLie) {
    const auto y_up = [](int x, int y, int z) { return fmt::format("{} {} {}", x, y, z); };
    const std::string text = person(y_up, "0 -15 0 90");
    EXPECT_THAT(failure_of(text), HasSubstr("--up"));
    EXPECT_THAT(parse_bvh(text, {.up = UpAxis::z}).notes, ::testing::ElementsAre("took the unit as cm"));
}

}  // namespace
}  // namespace toile::testing
