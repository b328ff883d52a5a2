#include "toile/core/units.h"

#include <gmock/gmock.h>

#include "support/files.h"
#include "toile/core/text.h"

namespace toile {
namespace {

using testing::error_of;
using ::testing::HasSubstr;

TEST(Units, LengthsAsPeopleTypeThem) {
    const std::vector<std::pair<const char*, double>> cases{
        {"172cm", 1.72},      {"1.72m", 1.72},        {"1,72 m", 1.72},    {" 1720 MM ", 1.72},      {"1m72", 1.72},
        {"5ft8in", 1.7272},   {"5'8\"", 1.7272},      {"5'8", 1.7272},     {"5′ 8″", 1.7272},        {"5'-8''", 1.7272},
        {"34 1/2in", 0.8763}, {"34-1/2 in.", 0.8763}, {"34½\"", 0.8763},   {"1/2 inch", 0.0127},     {"6 feet", 1.8288},
        {"-2cm", -0.02},      {"172\u00A0cm", 1.72},  {"1.72e2 cm", 1.72}, {"5 ft 8 1/2 in", 1.7399}};
    for (const auto& [text, metres] : cases) {
        const Amount amount = parse_amount(text, Quantity::length);
        EXPECT_NEAR(amount.value, metres, 1e-9) << text;
        EXPECT_TRUE(amount.had_unit) << text;
    }
}

TEST(Units, OtherQuantities) {
    EXPECT_NEAR(parse_amount("140lb", Quantity::mass).value, 63.5029, 1e-4);
    EXPECT_NEAR(parse_amount("10st 4", Quantity::mass).value, 65.3173, 1e-4);
    EXPECT_NEAR(parse_amount("20%", Quantity::fraction).value, 0.2, 1e-12);
    EXPECT_NEAR(parse_amount("90°", Quantity::angle).value, 1.5707963, 1e-7);
    EXPECT_EQ(parse_amount("34 years", Quantity::age).value, 34);
}

TEST(Units, ABareNumberIsLeftToTheCaller) {
    const Amount amount = parse_amount("172,5", Quantity::length);
    EXPECT_EQ(amount.value, 172.5);
    EXPECT_FALSE(amount.had_unit);
}

TEST(Units, WhatIsNoLengthIsRefused) {
    for (const char* text : {"", "cm", "64kg", "nan", "inf", "1e999m", "1.2.3m", "170 180", "8in5ft", "5ft14in",
                             "1/0in", "170-180cm", "--2cm"}) {
        EXPECT_THAT(error_of([&] { (void)parse_amount(text, Quantity::length); }), HasSubstr("is not a length"))
            << text;
    }
}

TEST(Units, WhatIsShownReadsBack) {
    EXPECT_EQ(format_amount(1.7272, Quantity::length, LengthUnit::in), "68.00 in");
    EXPECT_EQ(format_amount(1.72, Quantity::length), "172.0 cm");
    for (const Quantity quantity : {Quantity::mass, Quantity::angle, Quantity::time, Quantity::fraction}) {
        EXPECT_NEAR(parse_amount(format_amount(0.7, quantity, LengthUnit::in), quantity).value, 0.7, 0.03);
    }
}

TEST(Names, TheNearestIsOffered) {
    const std::vector<std::string> names{"wrist", "waist", "waist_navel", "hip", "stature"};
    EXPECT_EQ(nearest_name("wasit", names), "waist");
    EXPECT_EQ(nearest_name("Hips", names), "hip");
    EXPECT_EQ(nearest_name("hip_girth", names), "hip");
    EXPECT_EQ(nearest_name("navel", names), "waist_navel");
}

}  // namespace
}  // namespace toile
