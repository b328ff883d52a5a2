#include "layout.h"

#include <algorithm>
#include <cmath>
#include <cstddef>

#include "toile/core/gaussian.h"

namespace toile::crowds {
namespace {

float between(Random& random, float low, float high) {
    return std::lerp(low, high, static_cast<float>(random.uniform()));
}

/// People in one lane go the same way at nearly the same speed, as they do wherever a pavement is full.
void add_lane(const CrowdPlan& plan, int count, float x, float heading, Random& random, std::vector<Post>& posts) {
    const float speed = between(random, 1.0F, 1.45F);
    const float leeway = std::min(0.3F * plan.spacing / static_cast<float>(plan.seconds), 0.1F);
    const std::size_t first = posts.size();
    float z = 0;
    for (int i = 0; i < count; ++i) {
        z += i > 0 ? plan.spacing * between(random, 1.1F, 2.5F) : 0;
        const float aside = plan.spacing * between(random, -0.06F, 0.06F);
        posts.push_back({{x + aside, 0, z}, heading, speed + between(random, -leeway, leeway)});
    }
    const float middle = z / 2 + plan.spacing * between(random, -1, 1);
    for (std::size_t i = first; i < posts.size(); ++i) {
        posts[i].place.z() -= middle;
    }
}

std::vector<Post> street(const CrowdPlan& plan, Random& random) {
    const int bystanders = plan.count / 24 * 2;
    const int walkers = plan.count - bystanders;
    const int lanes = std::min(static_cast<int>(std::ceil(1.3 * std::sqrt(walkers))), walkers);
    const float width = 0.8F * plan.spacing;
    std::vector<Post> posts;
    for (int lane = 0; lane < lanes; ++lane) {
        const int count = walkers * (lane + 1) / lanes - walkers * lane / lanes;
        add_lane(plan, count, width * (lane - (lanes - 1) / 2.0F), lane % 5 == 1 || lane % 5 == 3 ? pi : 0, random,
                 posts);
    }
    // They talk in pairs, on either side by turns.
    const float length = 1.8F * plan.spacing * walkers / lanes;
    for (int pair = 0; 2 * pair < bystanders; ++pair) {
        const float x = (pair % 2 == 0 ? 1 : -1) * (width * lanes / 2 + 0.8F * plan.spacing);
        const float z = length * ((2 * pair + between(random, 0.8F, 1.2F)) / bystanders - 0.5F);
        const float heading = between(random, -0.6F, 0.6F);
        for (const float facing : {heading, heading + pi}) {
            const Vec3 back = turn(facing, Vec3::UnitY()) * Vec3(0, 0, -0.42F * plan.spacing);
            posts.push_back({Vec3(x, 0, z) + back, facing + between(random, -0.4F, 0.4F)});
        }
    }
    return posts;
}

/// Groups lie as the seeds of a sunflower do, which is evenly and in no rows.
std::vector<Post> plaza(const CrowdPlan& plan, Random& random) {
    constexpr float golden_angle = 2.399963F;
    std::vector<Post> posts;
    for (int group = 0; std::ssize(posts) < plan.count; ++group) {
        const float out = group == 0 ? 0 : 1.35F * plan.spacing * std::sqrt(group + 1.0F);
        const Vec3 centre = turn(golden_angle * group, Vec3::UnitY()) * Vec3(0, 0, out);
        const int size =
            std::min(static_cast<int>(between(random, 1.6F, 6)), plan.count - static_cast<int>(posts.size()));
        const float radius = size == 1 ? 0 : plan.spacing * (0.27F + 0.08F * size);
        const float first = between(random, 0, 2 * pi);
        for (int i = 0; i < size; ++i) {
            const float heading = first + 2 * pi * (i + between(random, -0.06F, 0.06F)) / size;
            posts.push_back(
                {centre - turn(heading, Vec3::UnitY()) * Vec3(0, 0, radius), heading + between(random, -0.3F, 0.3F)});
        }
    }
    return posts;
}

/// Each row is shifted by half a place, so that those behind can be seen.
std::vector<Post> rows(const CrowdPlan& plan) {
    const int columns = std::min(static_cast<int>(std::ceil(1.5 * std::sqrt(plan.count))), plan.count);
    const int last_row = (plan.count - 1) / columns;
    std::vector<Post> posts(plan.count);
    for (int i = 0; i < plan.count; ++i) {
        const int row = i / columns;
        posts[i].place = plan.spacing * Vec3(i % columns + (row % 2 + 1 - columns) / 2.0F, 0, last_row / 2.0F - row);
    }
    return posts;
}

}  // namespace

std::vector<Post> lay_out(const CrowdPlan& plan) {
    Random random(plan.seed, CrowdPlan::max_count);
    switch (plan.layout) {
        case CrowdLayout::street:
            return street(plan, random);
        case CrowdLayout::plaza:
            return plaza(plan, random);
        case CrowdLayout::rows:
            break;
    }
    return rows(plan);
}

}  // namespace toile::crowds
