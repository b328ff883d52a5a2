#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

#include "bind/frontier.h"
#include "rigging/sections.h"
#include "rigging/sketch.h"
#include "rigging/voxels.h"

namespace toile::bind {
namespace {

/// The distance over the skin from the wrist to each node of the hand; -1 elsewhere.
std::vector<float> distances_from_wrist(const Solid& solid, const Vec3& wrist, const Vec3& tip) {
    const SkinGraph& graph = *solid.graph;
    const Vec3 axis = (tip - wrist).normalized();
    const float length = (tip - wrist).norm();
    const auto beyond = [&](Index node) { return (solid.place(node) - wrist).dot(axis); };
    const auto in_hand = [&](Index node) {
        return beyond(node) > 0 && (solid.place(node) - wrist).norm() < 1.6F * length;
    };
    const float girth = 1.8F * cross_section(solid, wrist, axis).radius;
    Frontier frontier(graph.size());
    for (Index node = 0; node < graph.size(); ++node) {
        if (in_hand(node) && (solid.place(node) - wrist).cross(axis).norm() < girth && beyond(node) < 0.15F * length) {
            frontier.offer(node, beyond(node));
        }
    }
    std::vector<float> distances(graph.size(), -1);
    while (const auto node = frontier.take()) {
        distances[*node] = frontier.distances[*node];
        for (const Index next : graph.neighbours(*node)) {
            if (in_hand(next)) {
                frontier.offer(next, distances[*node] + (solid.place(next) - solid.place(*node)).norm());
            }
        }
    }
    return distances;
}

/// The centre of the ring at one distance from the wrist, around the finger that ends at `top`.
Vec3 ring_centre(const Solid& solid, const std::vector<float>& distances, Index top, float level) {
    std::set<Index> seen{top};
    Box ring;
    for (std::vector<Index> open{top}; !open.empty();) {
        const Index node = open.back();
        open.pop_back();
        for (const Index next : solid.graph->neighbours(node)) {
            if (distances[next] < level) {
                const float share = (distances[node] - level) / (distances[node] - distances[next]);
                ring.extend(Vec3(solid.place(node) + share * (solid.place(next) - solid.place(node))));
            } else if (seen.insert(next).second) {
                open.push_back(next);
            }
        }
    }
    return ring.isEmpty() ? solid.place(top) : ring.center();
}

/// The middle line of each finger, from its web to its tip.
std::vector<Trail> find_fingers(const Solid& solid, const Vec3& wrist, const Vec3& tip) {
    const std::vector<float> distances = distances_from_wrist(solid, wrist, tip);
    std::vector<Peak> peaks = peaks_of(distances, 0.12F * (tip - wrist).norm(), [&](Index node, const auto& visit) {
        std::ranges::for_each(solid.graph->neighbours(node), visit);
    });
    std::erase_if(peaks, [](const Peak& peak) { return peak.foot == 0; });
    const float thickest = 0.8F * cross_section(solid, wrist, (tip - wrist).normalized()).widest;
    std::vector<Trail> fingers;
    for (const Peak& peak : std::span(peaks).first(std::min<std::size_t>(peaks.size(), 5))) {
        std::vector<Vec3> centres;
        for (int ring = 1; ring < 12; ++ring) {
            const float level = std::lerp(peak.foot, distances[peak.top], static_cast<float>(ring) / 12);
            centres.push_back(ring_centre(solid, distances, peak.top, level));
        }
        // Folds of cloth under a hand that rests on a hip are peaks too, but are thicker than a wrist.
        const Trail trail(centres);
        if (cross_section(solid, trail.at(0.5F), trail.direction(0.5F)).widest < thickest) {
            fingers.push_back(trail);
        }
    }
    return fingers;
}

}  // namespace

void add_fingers(Sketch& sketch, const Solid& solid, const std::string& side, const Vec3& tip) {
    const int hand = sketch.joint(side + "radiocarpal");
    const Vec3 wrist = sketch.place(hand);
    std::vector<Trail> fingers = find_fingers(solid, wrist, tip);
    // What starts behind the wrist is no finger, and would turn the hand back to front.
    const Vec3 forearm = wrist - sketch.place(sketch.joints[hand].parent);
    std::erase_if(fingers, [&](const Trail& finger) { return (finger.at(0) - wrist).dot(forearm) < 0; });
    if (fingers.size() < 4) {
        sketch.joints[hand].tip = wrist + 0.9F * (tip - wrist);
        return;
    }
    // The thumb parts from the hand first.
    const Vec3 thumb =
        std::ranges::min(fingers, {}, [&](const Trail& finger) { return (finger.at(0) - wrist).norm(); }).at(0);
    std::ranges::stable_sort(fingers, {}, [&](const Trail& finger) { return (finger.at(0) - thumb).norm(); });
    for (int number = 1; number <= std::ssize(fingers); ++number) {
        const Trail& trail = fingers[number - 1];
        const auto centred = [&](float share) {
            const Vec3 centre = cross_section(solid, trail.at(share), trail.direction(share)).centre;
            return (centre - trail.at(share)).norm() < 0.1F * trail.length() ? centre : trail.at(share);
        };
        // A knuckle lies in the palm, behind the web.
        const Vec3 back =
            ((trail.at(0) - trail.at(0.3F)).normalized() + (wrist - trail.at(0)).normalized()).normalized();
        const Vec3 knuckle = trail.at(0) + (number == 1 ? 0.1F : 0.4F) * trail.length() * back;
        const auto names = number == 1 ? std::array{"carpometacarpal", "metacarpophalangeal", "carpal_interphalangeal"}
                                       : std::array{"metacarpophalangeal", "carpal_proximal_interphalangeal",
                                                    "carpal_distal_interphalangeal"};
        const auto places = number == 1
                                ? std::array<Vec3, 3>{wrist + 0.45F * (knuckle - wrist), knuckle, centred(0.48F)}
                                : std::array<Vec3, 3>{knuckle, centred(0.26F), centred(0.66F)};
        int joint = hand;
        for (int k = 0; k < 3; ++k) {
            joint = sketch.add(fmt::format("{}{}_{}", side, names[k], number), joint, places[k]);
        }
        sketch.joints[joint].tip = trail.at(1);
        sketch.sites.push_back({fmt::format("{}carpal_distal_phalanx_{}", side, number), joint, trail.at(1)});
    }
}

}  // namespace toile::bind
