#include <sstream>

#include "program.h"
#include "support/stick_figure.h"
#include "toile/image/image.h"

namespace toile::testing {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;

class Commands : public ::testing::Test, protected Program {
protected:
    void save_walker() const {
        toile("body -o w.toile");
        toile("animate w.toile --walk 4 -o w.toile");
    }

    [[nodiscard]] Box box_of(const std::string& obj) const {
        Box box;
        for (const Vec3& vertex : vertices_of(obj)) {
            box.extend(vertex);
        }
        return box;
    }

    /// The JSON chunk of a GLB file.
    [[nodiscard]] Value gltf_of(const std::string& glb) const {
        const std::string bytes = read(glb);
        std::uint32_t length = 0;
        std::memcpy(&length, &bytes.at(12), sizeof length);
        return parse_json(std::string_view(bytes).substr(20, length));
    }
};

TEST_F(Commands, ABareMeshIsRiggedSkinnedAndTaughtItsOwnBends) {
    toile("body --only body -o bare.obj");
    EXPECT_THAT(shell("toile skin bare.obj --method dqs").err, HasSubstr("rig it first"));
    EXPECT_GT(toile("rig bare.obj -o rigged.toile").at("objects").list().at(0).at("joints").number(), 50);
    toile("animate rigged.toile --walk 2 -o rigged.toile");
    toile("skin rigged.toile --method lbs --time 1 -o linear.obj");
    toile("skin rigged.toile --method dqs --time 1 -o dual.obj -o dual.toile");
    EXPECT_NE(vertices_of("linear.obj"), vertices_of("dual.obj"));
    const Value learned = toile("skin dual.toile --learn bare --times 0.6,1,1.4 --add-joints 0").at("learned");
    EXPECT_LT(learned.at("after").at("mean").number(), 1e-3);
    EXPECT_THAT(shell("toile skin dual.toile --learn frames/").err, HasSubstr("no such file or folder"));
}

TEST_F(Commands, ABodyHasWhatWasAskedInItsReportAndInItsMesh) {
    const Value fit =
        toile(R"(body --sex male --set "stature=5'11\"" --set "waist=0,88 m" --only body -o a.OBJ -o a.toile)")
            .at("measurements");
    EXPECT_NEAR(fit.at("stature").at("asked").number(), 1.8034, 1e-9);
    EXPECT_NEAR(fit.at("waist").at("got").number(), 0.88, 0.002);
    EXPECT_NEAR(box_of("a.OBJ").max().y(), 1.8034, 0.002);
    EXPECT_NEAR(box_of("a.OBJ").min().y(), 0, 0.001);
    EXPECT_EQ(toile("measure a.toile").at("measurements").at("waist"), fit.at("waist").at("got"));
    EXPECT_THAT(shell("toile measure a.toile --units in").out, HasSubstr("71.0"));
}

TEST_F(Commands, ChangingAScenesBodyKeepsItsMeasurementsAndItsWalk) {
    toile("body --set stature=160cm --set hip=100cm --set chest=90cm -o a.toile");
    toile("animate a.toile --walk 3 -o a.toile");
    const Value fit =
        toile("body a.toile --set stature=180cm --set muscle=0.5 --unset chest -o a.toile").at("measurements");
    EXPECT_NEAR(fit.at("hip").at("got").number(), 1.0, 0.002);
    EXPECT_EQ(fit.find("chest"), nullptr);

    const double seconds = toile("info a.toile").at("duration").number();
    toile(fmt::format("convert a.toile --time {} -o end.obj", seconds));
    toile("convert a.toile -o bind.obj");
    EXPECT_NEAR(box_of("end.obj").center().z(), 3, 0.15);
    EXPECT_NEAR(box_of("end.obj").max().y(), 1.8, 0.04);
    EXPECT_NEAR(box_of("bind.obj").center().z(), 0, 0.3);
}

TEST_F(Commands, InfoCountsWhatIsExported) {
    save_walker();
    const Value info = toile("convert w.toile -o w.obj");
    const Value::List& objects = info.at("objects").list();
    ASSERT_EQ(objects.size(), 2);
    EXPECT_EQ(objects[0].at("kind"), Value("body"));
    EXPECT_EQ(objects[0].at("vertices"), Value(vertices_of("w.obj").size()));
    EXPECT_GE(objects[0].at("joints").number(), 94);
    EXPECT_GT(info.at("duration").number(), 2);
    EXPECT_EQ(toile("info w.toile"), info);
}

TEST_F(Commands, InputsMergeInAnyOrderAndClipChoosesAmongThem) {
    write("stick.bvh", stick_figure_bvh());
    save_walker();
    EXPECT_NEAR(toile("convert stick.bvh w.toile -o both.toile -o both.glb").at("duration").number(), 1, 1e-6);
    EXPECT_EQ(gltf_of("both.glb").at("animations").list().at(0).at("name"), Value("stick"));
    EXPECT_EQ(gltf_of("both.glb").at("animations").list().size(), 2);
    toile("convert both.toile --clip walk -o one.glb");
    EXPECT_EQ(gltf_of("one.glb").at("animations").list().size(), 1);
    EXPECT_EQ(toile("info stick.bvh").at("objects").list().at(0).at("joints"), Value(16));
    EXPECT_NEAR(toile("animate w.toile --motion stick.bvh").at("duration").number(), 1, 1e-6);
}

TEST_F(Commands, ATurnedJointIsInTheExportedClipAndOnlyKeepsABodyWithItsClips) {
    write("nod.json", R"([{"op": "add_body", "name": "Walker"}, {"op": "walk"}, {"op": "add_body", "name": "Other"},
                          {"op": "export", "file": "plain.glb"},
                          {"op": "turn_joint", "joint": "skullbase", "angles": ["10deg", 0, 0]}])");
    toile("run nod.json -o nod.glb -o nod.toile");
    const auto first_clip = [&](const std::string& glb) { return gltf_of(glb).at("animations").list().at(0); };
    EXPECT_EQ(first_clip("nod.glb").at("name"), Value("walk"));
    const auto arrays = [&](const std::string& glb) {
        return read(glb).substr(read(glb).find(std::string("BIN\0", 4)));
    };
    EXPECT_TRUE(arrays("nod.glb") != arrays("plain.glb"));

    toile("convert nod.toile --only Walker -o walker.toile");
    const Value::List objects = toile("info walker.toile").at("objects").list();
    ASSERT_EQ(objects.size(), 2);
    EXPECT_EQ(objects[1].at("name"), Value("walk"));
}

TEST_F(Commands, ASceneOpensPlaysAndExportsWithNoTemplate) {
    save_walker();
    toile("convert w.toile --time 1 -o with.obj");
    const Ended ended = shell("TOILE_DATA=nowhere toile measure w.toile --time 1 -o without.obj -o w.glb");
    EXPECT_EQ(ended.status, 0) << ended.err;
    EXPECT_TRUE(read("with.obj") == read("without.obj"));
}

TEST_F(Commands, ACrowdIsTheSameOnOneThreadOrMany) {
    const Value one = toile("crowd --count 5 --seed 9 --threads 1 --format toile -o one/");
    EXPECT_EQ(toile("crowd --count 5 --seed 9 --threads 4 --format toile -o many/"), one);
    EXPECT_TRUE(read("one/0005.toile") == read("many/0005.toile"));
    EXPECT_TRUE(read("one/0005.toile") != read("one/0004.toile"));
    EXPECT_NE(toile("crowd --count 5 --seed 10 --format glb -o other/"), one);
    EXPECT_EQ(gltf_of("other/0005.glb").at("skins").list().size(), 1);
}

TEST_F(Commands, ACrowdsMeasuredTableMakesTheSameBodyAgain) {
    write("people.csv", "Name;Sex;Height;Waist\nAna;f;158,5;70\nBen;m;190;95\n");
    const Value bodies = toile("crowd --from people.csv -o out/ -o measured.csv -o all.toile").at("bodies");
    EXPECT_NEAR(bodies.list().at(1).at("measurements").at("waist").number(), 0.95, 0.002);
    EXPECT_NEAR(box_of("out/0001.obj").max().y(), 1.585, 0.003);
    EXPECT_EQ(toile("info all.toile").at("objects").list().size(), 2);
    EXPECT_NEAR(toile("body --from measured.csv --row 2").at("measurements").at("stature").at("got").number(), 1.9,
                0.003);
}

TEST_F(Commands, RenderWritesNumberedFramesInWhichTheBodyMoves) {
    save_walker();
    const Value report = toile("render w.toile --size 96x64 --frames 30-32 -o 'f####.png'");
    EXPECT_GT(report.at("seconds_per_frame").number(), 0);
    EXPECT_NE(report.at("renderer").text(), "");
    EXPECT_THAT(files(), ElementsAre("f0030.png", "f0031.png", "f0032.png", "w.toile"));
    const Image first = decode_image(read("f0030.png"));
    EXPECT_EQ(first.width, 96);
    EXPECT_EQ(first.height, 64);
    EXPECT_TRUE(first.rgba != decode_image(read("f0032.png")).rgba);
}

TEST_F(Commands, RenderDrawsTapesOnRequest) {
    toile("body -o b.toile");
    const auto yellow_pixels = [&](const std::string& options) {
        toile("render b.toile --size 200x200 --eye -1,1.2,3 --target 0,0.9,0 -o b.png " + options);
        const Image image = decode_image(read("b.png"));
        int count = 0;
        for (std::size_t at = 0; at < image.rgba.size(); at += 4) {
            count += image.rgba[at] > 220 && image.rgba[at + 1] > 170 && image.rgba[at + 2] < 90 ? 1 : 0;
        }
        return count;
    };
    EXPECT_EQ(yellow_pixels(""), 0);
    EXPECT_GT(yellow_pixels("--tapes waist,hip"), 30);
}

TEST_F(Commands, RunAppliesAScriptAndNamesTheStepThatFails) {
    write("good.json", R"([{"op": "add_body", "set": {"stature": 1.7}}, {"op": "export", "file": "a.toile"},
                           {"op": "import", "file": "a.toile"}, {"op": "measure", "body": "Body 2"}])");
    const Value report = toile("run good.json");
    EXPECT_EQ(report.at("objects").list().size(), 2);
    EXPECT_NEAR(report.at("steps").list().at(3).at("measurements").at("stature").number(), 1.7, 0.002);

    write("bad.json", R"([{"op": "info"}, {"op": "walk", "distanse": 2}])");
    EXPECT_THAT(shell("toile run bad.json a.toile").err,
                AllOf(HasSubstr("bad.json: step 2 (walk)"), HasSubstr("did you mean 'distance'")));
}

TEST_F(Commands, AnInferredUnitIsSaid) {
    const Ended ended = shell("toile body --set stature=172 --set mass=70");
    EXPECT_EQ(ended.status, 0);
    EXPECT_THAT(ended.err, AllOf(HasSubstr("stature in cm"), HasSubstr("mass in kg")));
}

TEST_F(Commands, WhatMeasurePrintsCanBeGivenBack) {
    toile("body --sex male -o a.toile");
    const Value measured = toile("measure a.toile").at("measurements");
    std::string settings;
    std::string headings = "sex";
    std::string cells = "m";
    for (const auto& [name, value] : measured.record()) {
        settings += fmt::format(" --set {}={}", name, value.number());
        headings += "," + name;
        cells += fmt::format(",{}", value.number());
    }
    write("a.csv", headings + "\n" + cells + "\n");
    for (const std::string& given : {"--sex male --units m" + settings, std::string("--from a.csv")}) {
        const Value fit = toile("body " + given).at("measurements");
        for (const auto& [name, value] : measured.record()) {
            EXPECT_NEAR(fit.at(name).at("asked").number(), value.number(), 1e-9) << name;
        }
    }
}

TEST_F(Commands, OrdinaryInputIsTaken) {
    const auto asked = [&](const std::string& line, const char* name) {
        return toile(line).at("measurements").at(name).at("asked").number();
    };
    EXPECT_EQ(asked("--threads 1 --verbose body --sex woman --set body_fat=0.25", "body_fat"), 0.25);
    EXPECT_EQ(asked("--units=cm body --set mass=64", "mass"), 64);
    EXPECT_EQ(asked("body --set sex=F --set mass=64 --set waist=70cm", "mass"), 64);
    EXPECT_EQ(toile("--json crowd --count 1 --sex M").at("bodies").list().at(0).at("sex"), Value("male"));
}

TEST_F(Commands, ATablesNamesLabelItsBodies) {
    write("people.csv", "name,stature\n=Ana,160\n,170\n");
    const Value::List bodies =
        toile("crowd --from people.csv -o out/ -o measured.csv -o all.toile").at("bodies").list();
    EXPECT_EQ(bodies.at(0).at("name"), Value("=Ana"));
    EXPECT_EQ(bodies.at(1).at("name"), Value("0002"));
    EXPECT_EQ(bodies.at(0).at("missed"), Value(Value::List{}));
    EXPECT_THAT(read("measured.csv"), HasSubstr("\n\"'=Ana\","));
    EXPECT_TRUE(files().contains("out/0001.obj"));
    for (const std::string file : {"all.toile", "people.csv"}) {
        EXPECT_EQ(toile("info " + file).at("objects").list().at(0).at("name"), Value("=Ana"));
    }
}

TEST_F(Commands, RunPrintsWhatQueriesFindAndUnitsHoldForPlainNumbers) {
    write("ask.json", R"([{"op": "add_body", "set": {"stature": 168}, "units": "cm"}, {"op": "measure"},
                          {"op": "get_property", "object": "Body", "path": "visible"}])");
    const Ended ended = shell("toile run ask.json");
    EXPECT_THAT(ended.out, AllOf(HasSubstr("step 2 (measure)\nstature"), HasSubstr("168.0 cm"),
                                 HasSubstr("step 3 (get_property)\nvalue: true")))
        << ended.err;
}

TEST_F(Commands, WhatHasNoEffectIsWarnedOf) {
    EXPECT_THAT(shell("toile body --set l_thigh=58cm --set r_thigh=61cm --set thigh=50cm").err,
                HasSubstr("warning: thigh has no effect"));
    EXPECT_THAT(shell("toile crowd --count 1 --format glb -o a.obj").err, HasSubstr("warning: --format has no effect"));
    save_walker();
    EXPECT_THAT(shell("toile render w.toile --engine gl --size 32x32 --frames 500-501 -o 'f#.png'").err,
                HasSubstr("warning: the scene ends at"));
}

TEST_F(Commands, EveryCommandHasHelp) {
    const std::string overview = shell("toile --help").out;
    for (const std::string name :
         {"body", "measure", "crowd", "animate", "render", "convert", "info", "sample", "run"}) {
        EXPECT_THAT(overview, HasSubstr(name));
        const Ended ended = shell("toile " + name + " --help");
        EXPECT_EQ(ended.status, 0);
        EXPECT_THAT(ended.out, HasSubstr("--json"));
    }
}

/// Starts with a scene and an older export, which must come through whole.
class BadInput : public Commands {
protected:
    BadInput() {
        toile("body -o kept.toile");
        write("kept.obj", "an older export");
    }

    /// The one line that a failing command prints.
    std::string refusal(const std::string& line, int status = 1) {
        const std::string scene = read("kept.toile");
        const auto before = files();
        const Ended ended = shell(line);
        EXPECT_EQ(ended.status, status) << line;
        EXPECT_EQ(ended.out, "") << line;
        EXPECT_EQ(std::ranges::count(ended.err, '\n'), 1) << line << "\n" << ended.err;
        EXPECT_EQ(files(), before) << line;
        EXPECT_TRUE(read("kept.toile") == scene) << line;
        EXPECT_EQ(read("kept.obj"), "an older export") << line;
        return ended.err;
    }
};

TEST_F(BadInput, AnImpossibleValue) {
    EXPECT_THAT(refusal("toile body --set stature=17cm -o kept.toile"), HasSubstr("stature of 17.0 cm is impossible"));
    EXPECT_THAT(refusal("toile body --set stature=17 -o kept.toile"), HasSubstr("in any unit"));
    EXPECT_THAT(refusal("toile body --set stature=64kg --json"),
                AllOf(HasSubstr("stature"), HasSubstr("not a length")));
    EXPECT_THAT(refusal("toile body --set waist=60"), HasSubstr("--units"));
    EXPECT_THAT(refusal("toile body --set muscle=9"), HasSubstr("slider"));
    EXPECT_THAT(refusal("toile body --set stature"), HasSubstr("NAME=VALUE"));
    EXPECT_THAT(refusal("toile body --sex cat"), HasSubstr("female, male"));
    EXPECT_THAT(refusal("toile crowd --count 1000000"), HasSubstr("50000"));
    EXPECT_THAT(refusal("toile render kept.toile --size 99999x10 -o a.png"), HasSubstr("size"));
    EXPECT_THAT(refusal("toile render kept.toile --frames 0-9 -o a.png"), HasSubstr("####"));
    EXPECT_THAT(refusal("toile info kept.toile --threads 0"), HasSubstr("threads"));
}

TEST_F(BadInput, AnUnknownNameIsOfferedTheNearest) {
    EXPECT_THAT(refusal("toile body --set wiast=70cm -o kept.toile"), HasSubstr("did you mean 'waist'"));
    EXPECT_THAT(refusal("toile body --set height=170cm"), HasSubstr("did you mean 'stature'"));
    EXPECT_THAT(refusal("toile sample wlak"), HasSubstr("did you mean 'walk'"));
    EXPECT_THAT(refusal("toile convert kept.toile --only bdy -o kept.obj"), HasSubstr("'body'"));
    EXPECT_THAT(refusal("toile mesure kept.toile", 2), HasSubstr("did you mean 'measure'"));
    EXPECT_THAT(refusal("toile body --sett stature=170cm", 2), HasSubstr("did you mean '--set'"));
}

TEST_F(BadInput, AHintPointsToWhatWouldWork) {
    EXPECT_THAT(refusal("toile render kept.toile --samples 4", 2), Not(HasSubstr("did you mean")));
    EXPECT_THAT(refusal("toile body -o a.png --view front", 2), HasSubstr("an option of render, not of body"));
    EXPECT_THAT(refusal("toile --size 64x64 render kept.toile", 2), HasSubstr("goes after the command"));
    EXPECT_THAT(refusal("toile render kept.toile -o kept.obj"), HasSubstr("render writes PNG"));
    write("loose.json", R"([{"op": "add_body", "stature": 1.7}])");
    write("plain.json", R"([{"op": "add_body", "set": {"stature": 168}}])");
    EXPECT_THAT(refusal("toile run loose.json"), HasSubstr(R"(goes in "set")"));
    EXPECT_THAT(refusal("toile run plain.json"), HasSubstr("a plain number is in metres"));
    EXPECT_THAT(refusal("toile body --from plain.json"), HasSubstr("this is a script"));
}

TEST_F(BadInput, AMissingOrCutOffFile) {
    write("cut.toile", read("kept.toile").substr(0, 50'000));
    write("cut.bvh", stick_figure_bvh().substr(0, stick_figure_bvh().size() - 150));
    write("cut.csv", "sex,stature,waist\nf,165,70\nm,18");
    write("cut.json", "[\n{\"op\": \"add_bo");
    EXPECT_THAT(refusal("toile convert cut.toile -o kept.obj"), HasSubstr("cut.toile: the file is cut off"));
    EXPECT_THAT(refusal("toile animate kept.toile --motion cut.bvh -o kept.toile"), HasSubstr("cut.bvh:"));
    EXPECT_THAT(refusal("toile crowd --from cut.csv -o new/"), HasSubstr("cut.csv:3: the file seems cut off"));
    EXPECT_THAT(refusal("toile run cut.json -o kept.toile"), HasSubstr("cut.json:2:"));
    EXPECT_THAT(refusal("toile info gone.toile"), HasSubstr("gone.toile: cannot read"));
}

TEST_F(BadInput, AFullDiskLeavesEveryOutputAsItWas) {
    // The table fits under the limit on a file's size; the mesh does not.
    EXPECT_THAT(refusal("ulimit -f 100; toile body -o new.csv -o kept.obj"), HasSubstr("kept.obj: cannot write"));
    EXPECT_THAT(refusal("ulimit -f 100; toile body --sex male -o kept.toile"), HasSubstr("kept.toile: cannot write"));
    EXPECT_THAT(refusal("ulimit -f 100; toile crowd --count 4 -o new/deeper/"), HasSubstr("cannot write"));
    EXPECT_THAT(refusal("toile measure kept.toile >/dev/full"), HasSubstr("No space left"));
}

TEST_F(BadInput, OutputsAreCheckedBeforeTheInputsAreRead) {
    write("people.csv", "stature\n170\n180\n");
    EXPECT_THAT(refusal("toile convert gone.toile -o kept.obj -o a.fbx"), HasSubstr("cannot write .fbx"));
    EXPECT_THAT(refusal("toile convert gone.toile -o nowhere/a.obj"), HasSubstr("no folder nowhere"));
    EXPECT_THAT(refusal("toile body --from people.csv -o people.csv"), HasSubstr("also an input"));
}

TEST_F(BadInput, CtrlCLeavesNothingBehind) {
    // Waits for the first staged file, interrupts the shell's own process, and has become `toile` by then.
    const std::string interrupt = "(until ls -A new 2>/dev/null | grep -q .; do sleep 0.05; done; kill -INT $$) & ";
    EXPECT_THAT(refusal("sh -c '" + interrupt + "exec toile crowd --count 50000 -o new/'", 130),
                HasSubstr("interrupted"));
}

TEST_F(BadInput, MeasurementsThatNoBodyHasGiveTheNearestAndAWarning) {
    const Ended ended =
        shell("toile body --set stature=150cm --set inseam=115cm --set mass=200kg --set waist=50cm --json -o a.obj");
    EXPECT_EQ(ended.status, 0);
    EXPECT_TRUE(files().contains("a.obj"));
    const Value fit = parse_json(ended.out).at("measurements");
    int missed = 0;
    for (const auto& [name, values] : fit.record()) {
        if (std::abs(values.at("got").number() / values.at("asked").number() - 1) > 0.03) {
            EXPECT_THAT(ended.err, AllOf(HasSubstr("warning"), HasSubstr(name), HasSubstr("missed by")));
            ++missed;
        }
    }
    EXPECT_GT(missed, 0);
}

TEST_F(BadInput, ABadRowIsNamedAndTheGoodRowsAreStillMade) {
    write("people.csv", "sex,stature (cm)\nf,165\nm,17\nm,180\n");
    const Ended ended = shell("toile crowd --from people.csv -o out/ --json");
    EXPECT_EQ(ended.status, 1);
    EXPECT_THAT(ended.err, HasSubstr("people.csv:3: column 'stature (cm)'"));
    EXPECT_EQ(parse_json(ended.out).at("bodies").list().at(1).at("row"), Value(3));
    EXPECT_THAT(files(), ElementsAre("kept.obj", "kept.toile", "out", "out/0001.obj", "out/0003.obj", "people.csv"));
}

TEST(RigCommand, TakesAStickFileAmongItsInputsAsTheSkeleton) {
    const Program program;
    program.write("spike.obj", "v -1 0 -1\nv 1 0 -1\nv 0 0 1\nv 0 4 0\nf 1 2 3\nf 1 4 2\nf 2 4 3\nf 3 4 1\n");
    program.write("sticks.obj", "v 0 .2 0\nv 0 1.5 0\nv 0 3 0\nl 1 2 3\n");
    EXPECT_EQ(program.toile("rig sticks.obj spike.obj").at("objects").list().size(), 1U);
    program.toile("rig spike.obj sticks.obj -o beside.glb");
    program.toile("rig spike.obj --skeleton sticks.obj -o named.glb");
    EXPECT_EQ(program.read("beside.glb"), program.read("named.glb"));
}

}  // namespace
}  // namespace toile::testing
