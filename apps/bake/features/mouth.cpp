#include <cmath>
#include <map>

#include "paint.h"
#include "part.h"

namespace toile::bake {
namespace {

enum class Kind { incisor, canine, premolar, molar };

/// In millimetres.
struct Tooth {
    Kind kind;
    float width;   ///< along the arch
    float depth;   ///< from the cheek's side to the tongue's
    float height;  ///< of the crown
    float bite;    ///< how far it stands beyond the plane of the bite
};

/// From the midline to the second molar.
using Quadrant = std::array<Tooth, 7>;

constexpr Quadrant upper_quadrant{{{Kind::incisor, 8.6F, 6.5F, 10.3F, 1.7F},
                                   {Kind::incisor, 6.7F, 6.0F, 8.8F, 1.1F},
                                   {Kind::canine, 7.6F, 7.5F, 10.0F, 1.7F},
                                   {Kind::premolar, 7.0F, 8.5F, 8.2F, 1.0F},
                                   {Kind::premolar, 6.8F, 8.5F, 7.5F, 0.9F},
                                   {Kind::molar, 10.2F, 10.5F, 7.0F, 0.7F},
                                   {Kind::molar, 9.4F, 10.0F, 6.5F, 0.6F}}};
constexpr Quadrant lower_quadrant{{{Kind::incisor, 5.3F, 5.5F, 8.6F, 0.6F},
                                   {Kind::incisor, 5.8F, 5.8F, 8.8F, 0.6F},
                                   {Kind::canine, 6.8F, 7.0F, 9.8F, 0.9F},
                                   {Kind::premolar, 7.0F, 7.5F, 8.0F, 0.5F},
                                   {Kind::premolar, 7.1F, 8.0F, 7.6F, 0.5F},
                                   {Kind::molar, 11.0F, 10.0F, 7.0F, 0.4F},
                                   {Kind::molar, 10.4F, 9.6F, 6.5F, 0.4F}}};

/// The biting edge of one jaw's cage, as a smooth curve to set teeth along.
class Arch {
public:
    Arch(const Cage& cage, bool upper)
        : cage_(cage), strip_(cage, Vec3::UnitZ()), upper_(upper), joint_(upper ? "skullbase" : "temporomandibular") {}

    [[nodiscard]] const Quadrant& quadrant() const { return upper_ ? upper_quadrant : lower_quadrant; }
    /// +1 where the roots point up.
    [[nodiscard]] float rootwards() const { return upper_ ? 1.0F : -1.0F; }

    /// `along` the arch from the midline towards the left, then `inwards` and towards the `root`, in millimetres.
    /// The textures darken with v, as the mouth does with depth; `u` is the caller's.
    Index add_vertex(Part& part, float along, float inwards, float root, float u, float seat) const {
        const Vec3 tangent = (edge(seat + 2) - edge(seat - 2)).normalized();
        const Vec3 outwards = tangent.cross(Vec3::UnitY()).normalized();
        // The upper teeth close outside the lower ones, and the front ones lean out towards their edges.
        const float front = smoothstep(32, 8, std::abs(seat));
        const float set_out = upper_ ? 1.2F + 0.1F * front * root : -1.0F - 0.16F * front * root;
        const Vec3 point = edge(seat) + mm * ((along - seat) * tangent + (set_out - inwards) * outwards +
                                              root * rootwards() * Vec3::UnitY());
        const float depth = (cage_.box().max().z() - point.z()) / cage_.box().sizes().z();
        return part.add_vertex(cage_.reach(cage_.near(point), point), joint_,
                               Vec2(u, depth).cwiseMax(0.03F).cwiseMin(0.97F));
    }

private:
    [[nodiscard]] Vec3 edge(float along) const {
        constexpr float biting_row = 2;
        Vec3 sum = Vec3::Zero();
        for (int step = -4; step <= 4; ++step) {
            sum += cage_.position(strip_.at(biting_row, 0.5F + (along + step) * mm / strip_.length()));
        }
        return sum / 9;
    }

    const Cage& cage_;
    Strip strip_;
    bool upper_;
    std::string joint_;
};

/// A section of a crown. `level` runs from 0 at the biting edge to 1 at the gum; the others are shares of the tooth's
/// width and depth, `face` being how far the outer face stands back.
struct Section {
    float level;
    float width;
    float depth;
    float face;
};

std::array<Section, 5> sections_of(Kind kind) {
    if (kind == Kind::incisor) {
        return {{{1.25F, 0.62F, 0.8F, 0.14F},
                 {0.85F, 0.88F, 0.95F, 0},
                 {0.45F, 1.0F, 0.66F, -0.04F},
                 {0.1F, 1.01F, 0.33F, 0},
                 {0, 0.92F, 0.2F, 0.04F}}};
    }
    if (kind == Kind::canine) {
        return {{{1.25F, 0.62F, 0.8F, 0.12F},
                 {0.85F, 0.86F, 1, -0.03F},
                 {0.45F, 1.05F, 0.85F, -0.06F},
                 {0.14F, 1, 0.5F, 0},
                 {0, 0.75F, 0.25F, 0.08F}}};
    }
    return {{{1.3F, 0.72F, 0.8F, 0.1F},
             {0.9F, 0.88F, 0.94F, 0},
             {0.5F, 1.05F, 1, -0.03F},
             {0.14F, 1.02F, 0.92F, 0.02F},
             {0, 0.8F, 0.66F, 0.14F}}};
}

/// How far the biting surface falls short of the cusps, in millimetres, at a place that is within 1 of its centre.
float relief(Kind kind, const Vec2& place) {
    switch (kind) {
        case Kind::incisor:
            return 0.15F * std::abs(place.x());
        case Kind::canine:
            return 1.5F * std::abs(place.x());
        case Kind::premolar:
            return 1.3F * std::abs(place.x()) + 1.2F * (1 - std::abs(place.y()));
        case Kind::molar:
            break;
    }
    return 1.3F * (1 - std::abs(place.x() * place.y())) + (place.isZero() ? 0.8F : 0);
}

void add_tooth(Part& part, const Arch& arch, const Tooth& tooth, float seat) {
    // Anticlockwise, seen from beyond the biting edge of a lower tooth: along the arch, and outwards.
    const std::array<Vec2, 8> outline{
        {{-0.88F, 0.74F}, {0, 1}, {0.88F, 0.74F}, {1, 0}, {0.8F, -0.82F}, {0, -1}, {-0.8F, -0.82F}, {-1, 0}}};
    const auto add = [&](const Section& section, const Vec2& place) {
        const float along = seat - arch.rootwards() * place.x() * section.width * tooth.width / 2;
        const float inwards = tooth.depth * (section.face + section.depth * (1 - place.y()) / 2);
        const float root =
            section.level * tooth.height - tooth.bite + relief(tooth.kind, place) * smoothstep(0.45F, 0, section.level);
        return arch.add_vertex(part, along, inwards, root, section.level, seat);
    };
    const auto sections = sections_of(tooth.kind);
    const auto first = static_cast<Index>(part.uvs.size());
    for (const Section& section : sections) {
        for (const Vec2& place : outline) {
            add(section, place);
        }
    }
    part.add_sheet(first, sections.size(), outline.size(), true);
    part.add_cap(first + (sections.size() - 1) * outline.size(), outline.size(), add(sections.back(), Vec2::Zero()));
}

/// Each tooth of the arch with the place of its middle, from right to left.
std::map<float, Tooth> seats_of(const Arch& arch) {
    std::map<float, Tooth> seats;
    float along = 0;
    for (const Tooth& tooth : arch.quadrant()) {
        seats[along + tooth.width / 2] = seats[-along - tooth.width / 2] = tooth;
        along += tooth.width;
    }
    return seats;
}

/// A ridge that the teeth stand in. It rises to a point between each two of them.
void add_gum(Part& part, const Arch& arch) {
    constexpr Index profile_size = 7;
    const auto first = static_cast<Index>(part.uvs.size());
    const auto add_section = [&](float along, const Tooth& tooth, bool between, float fullness) {
        const float margin = tooth.height * (between ? 0.64F : 0.98F) - tooth.bite;
        const float base = tooth.height - tooth.bite;
        const float face = between ? 1.0F : 0.0F;
        // Inwards and towards the root: down the cheek's side, over the crest, and up the tongue's side.
        std::array<Vec2, profile_size> profile{{{1.5F, base + 8},
                                                {-0.5F, base + 2.5F},
                                                {face - 0.2F, margin},
                                                {tooth.depth / 2, margin - 0.3F},
                                                {tooth.depth - 2 * face, margin + 0.4F},
                                                {tooth.depth + 1.5F, base + 2.5F},
                                                {tooth.depth + 3, base + 8}}};
        if (arch.rootwards() < 0) {
            std::ranges::reverse(profile);
        }
        for (const Vec2& full : profile) {
            const Vec2 middle(tooth.depth / 2, base + 8);
            const Vec2 place = middle + fullness * (full - middle);
            arch.add_vertex(part, along, place.x(), place.y(), (full.y() - margin) / 8, along);
        }
    };
    const auto seats = seats_of(arch);
    const auto& [end, last] = *seats.rbegin();
    add_section(-end - last.width, last, true, 0.05F);
    add_section(-end - last.width / 2, last, true, 1);
    for (const auto& [seat, tooth] : seats) {
        add_section(seat, tooth, false, 1);
        add_section(seat + tooth.width / 2, tooth, true, 1);
    }
    add_section(end + last.width, last, true, 0.05F);
    part.add_sheet(first, (part.uvs.size() - first) / profile_size, profile_size, false);
}

/// Little light reaches the back of the mouth, and that is red, and a viewer with no shadows must be told so.
Vec3 daylight(float depth) {
    return mix({0.11F, 0.04F, 0.028F}, Vec3::Ones(), std::pow(smoothstep(1, 0, depth), 3.0F));
}

}  // namespace

Part model_teeth(const Cages& cages) {
    const auto enamel = [](const Vec2& uv) -> Vec3 {
        const Vec3 crown = mix({0.82F, 0.79F, 0.73F}, {0.93F, 0.86F, 0.73F}, smoothstep(0, 0.3F, uv.x()));
        return mix(crown, {0.84F, 0.72F, 0.54F}, smoothstep(0.5F, 1, uv.x())).cwiseProduct(daylight(uv.y()));
    };
    Part part{.name = "teeth",
              .material = {.name = "teeth",
                           .colour = Vec3::Constant(0.92F),
                           .roughness = 0.25F,
                           .texture = paint("teeth", 32, enamel),
                           .finish = Finish::mouth},
              .smooth = true};
    for (const Arch& arch : {Arch(cages.upper_teeth, true), Arch(cages.lower_teeth, false)}) {
        for (const auto& [seat, tooth] : seats_of(arch)) {
            add_tooth(part, arch, tooth, seat);
        }
    }
    return part;
}

Part model_gums(const Cages& cages) {
    const auto flesh = [](const Vec2& uv) -> Vec3 {
        return mix({0.62F, 0.24F, 0.23F}, {0.36F, 0.08F, 0.085F}, uv.x()).cwiseProduct(daylight(uv.y()));
    };
    Part part{.name = "gums",
              .material = {.name = "gums",
                           .colour = Vec3::Ones(),
                           .roughness = 0.35F,
                           .texture = paint("gums", 32, flesh),
                           .finish = Finish::mouth},
              .smooth = true};
    add_gum(part, Arch(cages.upper_teeth, true));
    add_gum(part, Arch(cages.lower_teeth, false));
    return part;
}

Part model_tongue(const Cages& cages) {
    const auto flesh = [](const Vec2& uv) -> Vec3 {
        const float groove = smoothstep(0.07F, 0, std::abs(uv.x() - 0.5F)) * smoothstep(0.02F, 0.15F, uv.y());
        const float papillae = noise({45 * uv.x(), 60 * uv.y(), 0});
        return (1 - 0.25F * groove + 0.12F * papillae) *
               Vec3(0.52F, 0.17F, 0.16F).cwiseProduct(daylight(0.1F + 1.1F * uv.y()));
    };
    Part part{.name = "tongue",
              .material = {.name = "tongue",
                           .colour = Vec3::Ones(),
                           .roughness = 0.45F,
                           .texture = paint("tongue", 128, flesh),
                           .finish = Finish::mouth},
              .smooth = true};
    // This cage is a fair tongue as it stands.
    const Cage& cage = cages.tongue;
    std::map<Index, Index> numbers;
    for (const Index vertex : cage.vertices()) {
        const Vec3 share = (cage.box().max() - cage.positions()[vertex]).cwiseQuotient(cage.box().sizes());
        numbers[vertex] = part.add_vertex({{vertex, 1.0F}}, "temporomandibular",
                                          0.96F * Vec2(share.x(), share.z()) + Vec2::Constant(0.02F));
    }
    for (Index f = 0; f < cage.faces().face_count(); ++f) {
        const auto quad = cage.faces().face(f);
        part.add_face({numbers[quad[0]], numbers[quad[1]], numbers[quad[2]], numbers[quad[3]]});
    }
    return part;
}

}  // namespace toile::bake
