#include "program.h"

namespace toile::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::StartsWith;

class Dress : public ::testing::Test, protected Program {
protected:
    Dress() { toile("body --set stature=165cm --set hip=98cm -o ana.toile"); }

    /// The area of an OBJ's triangles in space, and in its texture coordinates.
    [[nodiscard]] std::pair<double, double> areas_of(const std::string& obj) const {
        const std::vector<Vec3> vertices = vertices_of(obj);
        std::vector<Vec3> flat;
        std::pair<double, double> areas;
        std::istringstream text(read(obj));
        for (std::string line; std::getline(text, line);) {
            std::ranges::replace(line, '/', ' ');
            std::istringstream words(line.substr(2));
            if (line.starts_with("vt ")) {
                Vec3& point = flat.emplace_back(Vec3::Zero());
                words >> point.x() >> point.y();
            } else if (line.starts_with("f ")) {
                std::array<std::size_t, 9> n{};
                std::ranges::for_each(n, [&](std::size_t& number) { words >> number; });
                const auto area = [&](const std::vector<Vec3>& at, int k) {
                    return (at[n[k + 3] - 1] - at[n[k] - 1]).cross(at[n[k + 6] - 1] - at[n[k] - 1]).norm() / 2;
                };
                areas = {areas.first + area(vertices, 0), areas.second + area(flat, 1)};
            }
        }
        return areas;
    }
};

TEST_F(Dress, WritesOneMeshWithItsFlatShapeInMetres) {
    const Value report = toile("dress ana.toile --garment skirt --spacing 5cm --option hip_ease=12cm -o dressed.toile");
    EXPECT_GT(report.at("seconds").number(), 0);
    EXPECT_LT(report.at("max_strain").number(), 0.1);
    EXPECT_NEAR(report.at("ease").at("hip").number(), 0.12, 0.02);

    const Value info = toile("convert dressed.toile --only garment -o skirt.obj");
    EXPECT_EQ(info.at("objects").list().at(1).at("vertices"), Value(vertices_of("skirt.obj").size()));
    const auto [worn, flat] = areas_of("skirt.obj");
    EXPECT_NEAR(flat / worn, 1, 0.03);

    toile("animate dressed.toile --walk 2 --time 1 --only garment -o walking.obj");
    const auto faces = [&](const std::string& obj) { return read(obj).substr(read(obj).find("\nf ")); };
    EXPECT_TRUE(faces("walking.obj") == faces("skirt.obj"));
    EXPECT_GT(vertices_of("walking.obj")[0].z(), vertices_of("skirt.obj")[0].z() + 0.1F);
}

TEST_F(Dress, TheNextClientKeepsNothingOfTheLastAndIsNamedOnThePrint) {
    write("clients.csv", "name,stature (cm),hip (cm),inseam (cm)\nAna,178,100,86\nBea,158,104,\n");
    toile("body --from clients.csv --row 1 -o first.toile");
    toile("dress first.toile --garment skirt --spacing 5cm -o first.toile");
    const Value report = toile("body first.toile --from clients.csv --row 2 -o next.svg");
    EXPECT_EQ(report.at("measurements").find("inseam"), nullptr);
    EXPECT_THAT(read("next.svg"), HasSubstr("skirt for Bea"));
}

TEST_F(Dress, ASizeRunsReportKeepsNamesAsText) {
    write("sizes.csv", "name,sex,stature (cm),hip (cm)\n=1+1,f,172,108\n");
    const Value report = toile("dress ana.toile --garment skirt --spacing 5cm --from sizes.csv --report fit.csv");
    const Value::List& garments = report.at("garments").list();
    ASSERT_EQ(garments.size(), 2);
    const auto girth = [&](int g) { return garments[g].at("girths").at("hip").number(); };
    EXPECT_NEAR(girth(1) - girth(0), 0.10, 0.01);
    EXPECT_THAT(read("fit.csv"), StartsWith("garment,body,chest (cm),chest ease (cm),"));
    EXPECT_THAT(read("fit.csv"), HasSubstr(",108.0,"));
    EXPECT_THAT(read("fit.csv"), HasSubstr(R"(,"'=1+1",)"));
}

TEST_F(Dress, ADressedSceneOpensAndPlaysWithNoTemplateOrStockDesign) {
    toile("dress ana.toile --garment skirt --spacing 6cm -o w.toile");
    toile("animate w.toile --walk 2 -o w.toile --time 1 -o with.obj");
    const Ended ended =
        shell(R"sh(mkdir data && cp -r "$(dirname "$(command -v toile)")/../share/toile/fabrics" data && )sh"
              "TOILE_DATA=data toile convert w.toile --time 1 -o without.obj -o w.glb");
    EXPECT_EQ(ended.status, 0) << ended.err;
    EXPECT_TRUE(read("with.obj") == read("without.obj"));
}

TEST_F(Dress, TheWalkSampleIsDressed) {
    write("rough.json", R"([{"op": "sample", "name": "walk", "rough": true}])");
    const Value info = toile("run rough.json");
    const auto kind = [](const Value& object) { return object.at("kind").text(); };
    EXPECT_EQ(std::ranges::count(info.at("objects").list(), "garment", kind), 3);
    EXPECT_GT(info.at("duration").number(), 2);
}

TEST_F(Dress, MistakesAreNamedAndNothingIsWritten) {
    write("notes.txt", "a skirt");
    for (const auto& [options, message] :
         {std::pair("--garment skrit", "did you mean 'skirt'"),
          {"--garment notes.txt", "notes.txt: a garment is"},
          {"--garment skirt --option lenght=50%", "did you mean 'length'"},
          {"--garment skirt --option length=60cm", "share of the way from the waist"},
          {"--garment skirt --garment tshirt --option length=5cm", "say which garment"},
          {"--garment skirt --fabric silk --fabric wool", "once for each"},
          {"", "name a garment"}}) {
        const Ended ended = shell(fmt::format("toile dress ana.toile {} -o out.toile", options));
        EXPECT_EQ(ended.status, 1) << options;
        EXPECT_THAT(ended.err, HasSubstr(message));
    }
    EXPECT_FALSE(files().contains("out.toile"));
}

}  // namespace
}  // namespace toile::testing
