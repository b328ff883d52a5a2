#include "toile/motion/curve_fit.h"

#include <gmock/gmock.h>

#include <bit>
#include <random>

#include "support/files.h"

namespace toile {
namespace {

using ::testing::HasSubstr;

struct Samples {
    std::vector<double> times;
    std::vector<double> values;

    Samples(std::vector<double> at, const std::function<double(double)>& curve) : times(std::move(at)) {
        std::ranges::transform(times, std::back_inserter(values), curve);
    }

    [[nodiscard]] double error_of(const Channel& channel) const {
        double most = 0;
        for (std::size_t k = 0; k < times.size(); ++k) {
            most = std::max(most, std::abs(channel.at(times[k]) - values[k]));
        }
        return most;
    }

    /// By brute force: if any slopes will do, some pair that leaves two samples exactly at the tolerance will.
    [[nodiscard]] bool can_join(std::size_t from, std::size_t to, double tolerance) const {
        const auto at = [&](std::size_t k, double out, double in) {
            return value_between({times[from], values[from], 0, out}, {times[to], values[to], in, 0}, times[k]);
        };
        const auto row = [&](std::size_t k, double miss) {
            const double level = at(k, 0, 0);
            return Eigen::Vector3d(at(k, 1, 0) - level, at(k, 0, 1) - level, level - values[k] - miss);
        };
        for (std::size_t a = from + 1; a < to; ++a) {
            for (std::size_t b = a + 1; b < to; ++b) {
                for (int sides = 0; sides < 4; ++sides) {
                    const Eigen::Vector3d slopes = row(a, sides % 2 == 0 ? tolerance : -tolerance)
                                                       .cross(row(b, sides < 2 ? tolerance : -tolerance));
                    std::size_t k = from + 1;
                    while (k < to && std::abs(at(k, slopes.x() / slopes.z(), slopes.y() / slopes.z()) - values[k]) <=
                                         tolerance * (1 + 1e-9)) {
                        ++k;
                    }
                    if (k == to) {
                        return true;
                    }
                }
            }
        }
        return to - from < 3;
    }

    /// For each pair of samples.
    [[nodiscard]] std::vector<std::vector<bool>> joins(double tolerance) const {
        std::vector table(times.size(), std::vector<bool>(times.size()));
        for (std::size_t to = 1; to < times.size(); ++to) {
            for (std::size_t from = 0; from < to; ++from) {
                table[from][to] = can_join(from, to, tolerance);
            }
        }
        return table;
    }
};

/// Waves, kinks and noise, at uneven times.
Samples random_curve(std::mt19937& random, std::size_t count) {
    std::uniform_real_distribution<double> any(0, 1);
    std::vector<double> times{0};
    while (times.size() < count) {
        times.push_back(times.back() + 0.02 + 0.03 * any(random));
    }
    const double speed = 2 + 20 * any(random);
    const double kink = times.back() * any(random);
    const double noise = 0.3 * any(random) * any(random);
    return {times, [&](double t) { return std::sin(speed * t) + 3 * std::abs(t - kink) + noise * any(random); }};
}

std::size_t broken_in(const Channel& channel) {
    return std::ranges::count(channel.keys, Tangents::broken, &Key::tangents);
}

TEST(FitChannel, UsesAsFewKeysAsTryingEverySetOfSamples) {
    constexpr std::size_t count = 14;
    std::mt19937 random(1);
    int longer_passes_where_shorter_fails = 0;
    for (int trial = 0; trial < 300; ++trial) {
        const Samples curve = random_curve(random, count);
        const double tolerance = 0.01 * (1 + trial % 9);
        const auto joins = curve.joins(tolerance);
        const std::size_t contact = trial % 3 == 0 ? 1 + trial % (count - 2) : 0;
        std::size_t fewest = count;
        for (unsigned set = 1U << (count - 1) | 1U; set < 1U << count; set += 2) {
            bool sound = (set >> contact & 1U) != 0;
            for (std::size_t from = 0, to = 1; to < count && sound; ++to) {
                if ((set >> to & 1U) != 0) {
                    sound = joins[std::exchange(from, to)][to];
                }
            }
            fewest = sound ? std::min<std::size_t>(fewest, std::popcount(set)) : fewest;
        }
        const Channel channel =
            fit_channel(curve.times, curve.values, {.tolerance = tolerance, .contacts = {curve.times[contact]}});
        ASSERT_EQ(channel.keys.size(), fewest) << "trial " << trial;
        ASSERT_LE(curve.error_of(channel), tolerance) << "trial " << trial;
        for (std::size_t from = 0; from < count; ++from) {
            for (std::size_t to = from + 2; to < count; ++to) {
                longer_passes_where_shorter_fails += joins[from][to] && !joins[from][to - 1] ? 1 : 0;
            }
        }
    }
    EXPECT_GT(longer_passes_where_shorter_fails, 10) << "these curves would not catch a greedy fit";
}

TEST(FitChannel, UsesAsFewKeysAsTheShortestPathThroughAllPieces) {
    std::mt19937 random(2);
    for (int trial = 0; trial < 12; ++trial) {
        const Samples curve = random_curve(random, 48);
        const double tolerance = 0.03 * (1 + trial % 6);
        const auto joins = curve.joins(tolerance);
        std::vector<std::size_t> fewest{1};
        for (std::size_t to = 1; to < curve.times.size(); ++to) {
            fewest.push_back(curve.times.size());
            for (std::size_t from = 0; from < to; ++from) {
                fewest[to] = joins[from][to] ? std::min(fewest[to], fewest[from] + 1) : fewest[to];
            }
        }
        const Channel channel = fit_channel(curve.times, curve.values, {.tolerance = tolerance});
        EXPECT_EQ(channel.keys.size(), fewest.back()) << "trial " << trial;
        EXPECT_LE(curve.error_of(channel), tolerance);
    }
}

TEST(FitChannel, KeysACubicAtItsEndsAndAConstantOnce) {
    const Samples cubic(even_times(1, 3, 500), [](double t) { return t * t * t - 4 * t; });
    const Channel channel = fit_channel(cubic.times, cubic.values, {.tolerance = 1e-3});
    ASSERT_EQ(channel.keys.size(), 2);
    EXPECT_NEAR(channel.keys[0].slope_out, -1, 1e-4);
    EXPECT_NEAR(channel.keys[1].slope_in, 23, 1e-4);

    const Samples level(even_times(1, 3, 60), [](double t) { return 7 + 1e-4 * std::sin(40 * t); });
    EXPECT_EQ(fit_channel(level.times, level.values, {.tolerance = 1e-3}).keys.size(), 1);
    EXPECT_EQ(fit_channel(std::vector{2.0}, std::vector{5.0}, {}).at(0), 5);
}

TEST(FitChannel, FindsCornersAndLeavesThemSharp) {
    const Samples hops(even_times(0, 3, 60), [](double t) { return 4 * (t - std::floor(t)) * (std::ceil(t) - t); });
    const Channel channel = fit_channel(hops.times, hops.values, {.tolerance = 0.05, .smooth = true});
    ASSERT_EQ(channel.keys.size(), 4);
    for (const int k : {1, 2}) {
        EXPECT_NEAR(channel.keys[k].time, k, 1e-9);
        EXPECT_NEAR(channel.keys[k].slope_in, -4, 1e-3);
        EXPECT_NEAR(channel.keys[k].slope_out, 4, 1e-3);
        EXPECT_EQ(channel.keys[k].tangents, Tangents::broken);
    }
}

TEST(FitChannel, AlignsTangentsWhereThatIsFreeAndEverywhereIfAsked) {
    const Samples wave(even_times(0, 4, 60), [](double t) { return std::cos(2 * std::numbers::pi * t); });
    // One piece for each half wave is within 0.02, with level tangents.
    const Channel loose = fit_channel(wave.times, wave.values, {.tolerance = 0.025});
    EXPECT_LT(broken_in(loose), loose.keys.size() - 2);

    const Samples chirp(even_times(0, 4, 120), [](double t) { return std::sin(2 * t * t); });
    const Channel fewest = fit_channel(chirp.times, chirp.values, {.tolerance = 0.01});
    const Channel smooth = fit_channel(chirp.times, chirp.values, {.tolerance = 0.01, .smooth = true});
    EXPECT_EQ(broken_in(smooth), 0);
    EXPECT_LE(chirp.error_of(smooth), 0.01);
    EXPECT_LT(smooth.keys.size(), 2 * fewest.keys.size());
}

TEST(FitChannel, RefusesWhatCannotBeFitted) {
    const std::vector<double> two{0, 1};
    const auto refusal = [](const std::vector<double>& times, const std::vector<double>& values, double tolerance) {
        return testing::error_of([&] { return fit_channel(times, values, {.tolerance = tolerance}); });
    };
    EXPECT_THAT(refusal(two, two, 0), HasSubstr("tolerance"));
    EXPECT_THAT(refusal({}, {}, 1), HasSubstr("at least one sample"));
    EXPECT_THAT(refusal({1, 1}, two, 1), HasSubstr("must rise"));
    EXPECT_THAT(refusal(two, {0, std::nan("")}, 1), HasSubstr("not finite"));

    const FitSettings cancelled;
    cancelled.progress.cancel();
    EXPECT_THROW(std::ignore = fit_channel(two, two, cancelled), Cancelled);
}

std::vector<Vec3> corners(float half) {
    std::vector<Vec3> points(8);
    for (int k = 0; k < 8; ++k) {
        points[k] = Box(Vec3::Constant(-half), Vec3::Constant(half)).corner(static_cast<Box::CornerType>(k));
    }
    return points;
}

Affine played(const Keys& keys, double time) {
    const Numbers at = keys.at("transform.translation")->at(time);
    return Eigen::Translation3f(Eigen::Vector3d(at.data()).cast<float>()) *
           rotation_from(keys.at("transform.rotation")->at(time));
}

struct Flight {
    std::vector<double> times;
    std::vector<Transform> transforms;

    Flight(double seconds, const std::function<Transform(double)>& at) : times(even_times(0, seconds, 60)) {
        std::ranges::transform(times, std::back_inserter(transforms), at);
    }

    [[nodiscard]] float error_of(const Keys& keys, std::span<const Vec3> points) const {
        float most = 0;
        for (std::size_t k = 0; k < times.size(); ++k) {
            for (const Vec3& point : points) {
                most = std::max(most, (played(keys, times[k]) * point - transforms[k].matrix() * point).norm());
            }
        }
        return most;
    }
};

TEST(FitTransforms, KeysABouncingBallAtItsContacts) {
    constexpr double g = 9.81;
    constexpr double bounce = 0.9;
    std::vector<double> contacts{std::sqrt(2 * 2 / g)};
    for (double speed = g * contacts[0] * bounce; contacts.back() < 10; speed *= bounce) {
        contacts.push_back(contacts.back() + 2 * speed / g);
    }
    const Flight ball(10, [&](double t) {
        const auto next = std::ranges::upper_bound(contacts, t);
        const double last = next == contacts.begin() ? -contacts[0] : *std::prev(next);
        return Transform{Eigen::Vector3d(0.5 * t, 0.1 + g / 2 * (t - last) * (*next - t), 0).cast<float>(),
                         turn(static_cast<float>(-5 * t), Vec3::UnitZ())};
    });
    const std::vector<Vec3> points = corners(0.1F);
    for (const bool told : {true, false}) {
        const FittedKeys fitted =
            fit_transforms(ball.times, ball.transforms, points, {.contacts = told ? contacts : std::vector<double>()});
        EXPECT_LE(ball.error_of(fitted.keys, points), 0.005);
        EXPECT_NEAR(ball.error_of(fitted.keys, points), fitted.max_error, 1e-5);
        EXPECT_EQ(fitted.samples, 3 * ball.times.size());
        EXPECT_LE(10 * fitted.key_count, fitted.samples);
        EXPECT_LE(10 * key_times(fitted.keys).size(), ball.times.size());
        const Channel& height = fitted.keys.at("transform.translation")->channels[1];
        for (std::size_t k = 0; told && k + 1 < contacts.size(); ++k) {
            const auto near = std::ranges::lower_bound(height.keys, contacts[k] - 2e-4, {}, &Key::time);
            ASSERT_NEAR(near->time, contacts[k], 2e-4);
            EXPECT_NEAR(near->value, 0.1, 1e-3);
            EXPECT_NEAR(near->slope_out / near->slope_in, -bounce, 0.01);
        }
        EXPECT_TRUE(!told || height.keys.size() == contacts.size() + 1);
    }
}

TEST(FitTransforms, TakesAQuaternionOnlyWhereAnglesWouldSwingAbout) {
    const std::vector<Vec3> points = corners(0.5F);
    const auto tumbling = [](const Vec3& axis) {
        return Flight(4, [&](double t) { return Transform{.rotation = turn(static_cast<float>(4 * t), axis)}; });
    };
    const Flight top = tumbling(Vec3::UnitY());
    const FittedKeys spun = fit_transforms(top.times, top.transforms, points, {});
    EXPECT_THAT(spun.keys.at("transform.rotation")->at(4),
                ::testing::Pointwise(::testing::DoubleNear(1e-3), {0.0, 16.0, 0.0}));
    EXPECT_EQ(spun.key_count, 7);

    const Flight die = tumbling(Vec3(1, 0.05F, 0.03F).normalized());
    const FittedKeys thrown = fit_transforms(die.times, die.transforms, points, {});
    EXPECT_EQ(thrown.keys.at("transform.rotation")->channels.size(), 4);
    EXPECT_LE(die.error_of(thrown.keys, points), 0.005);

    const FittedKeys joined =
        fit_transforms(die.times, die.transforms, points, {.start = {{"transform.rotation", {0, 2 * pi, 0}}}});
    EXPECT_NEAR(joined.keys.at("transform.rotation")->at(0).at(1), 2 * pi, 0.01);
    EXPECT_LE(die.error_of(joined.keys, points), 0.005);
    EXPECT_GT(joined.key_count, thrown.key_count);
}

TEST(FitTransforms, SplicesIntoKeysWithoutDriftingTowardsThem) {
    Keys keys;
    set_key(keys, "transform.translation", 5, std::vector{9.0, 9.0, 9.0});
    const Flight slide(2, [](double t) { return Transform{Vec3(static_cast<float>(t), 1, 0)}; });
    fit_transforms(slide.times, slide.transforms, {}, {}).splice_into(keys);
    EXPECT_LE(slide.error_of(keys, corners(1)), 0.005);
    EXPECT_EQ(keys.at("transform.translation")->at(5), Numbers({9, 9, 9}));
}

}  // namespace
}  // namespace toile
