#include "toile/image/image.h"

#include <gtest/gtest.h>

#include <numeric>

#include "toile/core/error.h"

namespace toile {
namespace {

TEST(Images, APngReadsBackAndACutOffOneIsRefused) {
    Image image(7, 5);
    std::iota(image.rgba.begin(), image.rgba.end(), 0);
    const std::string png = encode_png(image);
    EXPECT_EQ(decode_image(png).width, 7);
    EXPECT_EQ(decode_image(png).rgba, image.rgba);
    EXPECT_THROW((void)decode_image(png.substr(0, png.size() / 2)), Error);
}

TEST(Images, MiddleGreyIsAFifthOfTheLight) {
    EXPECT_NEAR(linear_from_srgb(Vec3::Constant(0.5F)).x(), 0.21404, 1e-5);
    EXPECT_TRUE(srgb_from_linear(linear_from_srgb({0.01F, 0.5F, 1})).isApprox(Vec3(0.01F, 0.5F, 1)));
}

}  // namespace
}  // namespace toile
