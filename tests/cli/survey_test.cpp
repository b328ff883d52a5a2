#include <cmath>
#include <map>
#include <sstream>

#include "program.h"

namespace toile::testing {
namespace {

using Person = std::map<std::string, std::string>;
using Columns = std::map<std::string, std::string>;

const Columns given{{"stature", "stature"},
                    {"chest", "chestcircumference"},
                    {"waist_navel", "waistcircumference"},
                    {"hip", "buttockcircumference"},
                    {"inseam", "crotchheight"}};
const Columns withheld{
    {"neck", "neckcircumference"},          {"thigh", "thighcircumference"},        {"calf", "calfcircumference"},
    {"ankle", "anklecircumference"},        {"wrist", "wristcircumference"},        {"head", "headcircumference"},
    {"foot_length", "footlength"},          {"hand_length", "handlength"},          {"hip_width", "hipbreadth"},
    {"cervical_height", "cervicaleheight"}, {"shoulder_width", "biacromialbreadth"}};

/// Evenly spaced rows, read without Toile's own reader. The columns that are used here come before any quoted cell.
void add_people(const std::filesystem::path& file, std::size_t count, std::vector<Person>& soldiers) {
    std::vector<std::vector<std::string>> rows;
    std::istringstream text(read_file(file));
    for (std::string line; std::getline(text, line);) {
        std::istringstream cells(line);
        rows.emplace_back();
        for (std::string cell; std::getline(cells, cell, ',');) {
            rows.back().push_back(cell);
        }
    }
    for (std::size_t i = 0; i < count; ++i) {
        Person& soldier = soldiers.emplace_back();
        for (std::size_t column = 0; column < rows[0].size(); ++column) {
            soldier[rows[0][column]] = rows[1 + i * (rows.size() - 1) / count].at(column);
        }
    }
}

std::string table_of_given(const std::vector<Person>& soldiers) {
    std::string table = "Gender,weightkg";
    for (const auto& [name, column] : given) {
        table += "," + column;
    }
    for (const Person& soldier : soldiers) {
        table += "\n" + soldier.at("Gender") + "," + soldier.at("weightkg");
        for (const auto& [name, column] : given) {
            table += "," + soldier.at(column);
        }
    }
    return table + "\n";
}

class CorpusSurvey : public CorpusTest, protected Program {};

TEST_F(CorpusSurvey, SixMeasurementsOfASoldierAreMetAndPredictElevenOthers) {
    std::vector<Person> soldiers;
    add_people(corpus("measurements/ansur2_female.csv"), 150, soldiers);
    add_people(corpus("measurements/ansur2_male.csv"), 150, soldiers);
    write("soldiers.csv", table_of_given(soldiers));
    const Value::List bodies = toile("crowd --from soldiers.csv").at("bodies").list();
    ASSERT_EQ(bodies.size(), soldiers.size());

    double met = 0;
    double withheld_mm = 0;
    for (std::size_t i = 0; i < soldiers.size(); ++i) {
        const Value& got = bodies[i].at("measurements");
        const auto error_mm = [&](const auto& named) {
            return std::abs(1000 * got.at(named.first).number() - std::stod(soldiers[i].at(named.second)));
        };
        const double mass_error = std::abs(10 * got.at("mass").number() / std::stod(soldiers[i].at("weightkg")) - 1);
        met += mass_error <= 0.02 && std::ranges::all_of(given, [&](const auto& one) { return error_mm(one) <= 2; })
                   ? 1
                   : 0;
        for (const auto& one : withheld) {
            withheld_mm += error_mm(one);
        }
    }
    const double share_met = met / static_cast<double>(soldiers.size());
    const double mean_mm = withheld_mm / static_cast<double>(soldiers.size() * withheld.size());
    fmt::print("{:.1f}% meet all six; the other eleven are off by {:.2f} mm on average\n", 100 * share_met, mean_mm);
    EXPECT_GE(share_met, 0.95);
    EXPECT_LE(mean_mm, 10.5);
}

// None of the statistics come from these men.
TEST_F(CorpusSurvey, CiviliansWhoWereMeasuredByOthersAreMetToo) {
    std::vector<Person> men;
    add_people(corpus("measurements/bodyfat.csv"), 126, men);
    std::erase_if(men, [](const Person& man) { return std::stod(man.at("Height")) < 48; });  // a known misprint
    std::string table = "stature (in),mass (lb),chest (cm),waist_navel (cm),hip (cm),age\n";
    for (const Person& man : men) {
        table += fmt::format("{},{},{},{},{},{}\n", man.at("Height"), man.at("Weight"), man.at("Chest"),
                             man.at("Abdomen"), man.at("Hip"), man.at("Age"));
    }
    write("men.csv", table);
    const Value::List bodies = toile("crowd --from men.csv --sex male").at("bodies").list();
    ASSERT_EQ(bodies.size(), men.size());
    double met = 0;
    for (std::size_t i = 0; i < men.size(); ++i) {
        const auto error = [&](const char* name, const char* column, double unit) {
            return std::abs(bodies[i].at("measurements").at(name).number() - unit * std::stod(men[i].at(column)));
        };
        const double worst = std::max({error("stature", "Height", 0.0254), error("chest", "Chest", 0.01),
                                       error("waist_navel", "Abdomen", 0.01), error("hip", "Hip", 0.01)});
        met += worst <= 0.002 && error("mass", "Weight", 0.45359237) <= 1 ? 1 : 0;
    }
    EXPECT_GE(met / static_cast<double>(men.size()), 0.95);
}

}  // namespace
}  // namespace toile::testing
