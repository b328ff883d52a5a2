#include "solver/contacts.h"

namespace toile::draping {
namespace {

/// A contact's stiffness for each unit of mass, in 1/s². Cloth sinks 5 µm into its gap by its own weight.
constexpr float firmness = 2e6F;
/// A contact that is pressed harder stiffens, to give way by this share of its gap.
constexpr float give = 0.25F;
constexpr float most_stiffening = 300;
/// Below this speed friction is viscous, so cloth that is held by it creeps more slowly than this.
constexpr float creep = 1e-5F;
/// Cloth that is too near is eased out at this speed, and tangled cloth is drawn free at the other.
constexpr float easing_speed = 0.02F;
constexpr float tugging_speed = 0.4F;

}  // namespace

float Contacts::force_before(const Contact& contact) const {
    if (contacts_.empty()) {
        return 0;
    }
    float likeness = 0.8F;
    float force = 0;
    for (const Index c : of_vertices_.of(contact.name[0])) {
        const Contact& earlier = contacts_[c];
        if (const float like = earlier.normal.dot(contact.normal); earlier.name == contact.name && like > likeness) {
            likeness = like;
            force = earlier.force;
        }
    }
    return force;
}

Contacts::Contact Contacts::contact_of(const Surfaces& surfaces, const Touch& touch, bool tug, float step) const {
    Contact contact{.normal = touch.normal, .gap = touch.gap};
    // A vertex keeps its force while it slides from face to face.
    contact.name = touch.features == Features::two_edges ? touch.vertices
                                                         : std::array{touch.vertices[0], nothing, nothing, nothing};
    float shares = 0;
    for (int i = 0; i < 4; ++i) {
        if (const Index v = touch.vertices[i]; surfaces.is_cloth(v)) {
            contact.vertices[i] = v;
            contact.weights[i] = touch.weights[i];
            const Fabric& fabric = surfaces.layout.cloth.fabrics[surfaces.layout.fabric_of[v]];
            contact.friction += std::abs(touch.weights[i]) * static_cast<float>(fabric.friction);
            shares += std::abs(touch.weights[i]);
        }
    }
    contact.friction = tug ? 0 : contact.friction / shares;
    // Beside a pin a touch has all but no mobility, and would be stiff without bound.
    const float mobility =
        std::max(touch.mobility(surfaces),
                 0.1F / surfaces.layout.masses[contact.vertices[surfaces.is_cloth(touch.vertices[0]) ? 0 : 3]]);
    contact.least_stiffness = firmness / mobility;
    contact.most_stiffness = contact.least_stiffness * (tug && shares > 1.5F ? 1 : most_stiffening);
    contact.force = force_before(contact);
    contact.stiffness = std::clamp(contact.force / (give * touch.gap), contact.least_stiffness, contact.most_stiffness);

    const Spot start = touch.apart(surfaces.from);
    const Spot end = touch.apart(surfaces.to);
    const float before = start.cast<float>().dot(touch.normal);
    const bool under_floor = touch.vertices[1] == surfaces.floor_vertex && before < 0;
    const float wanted = tug || under_floor ? before + tugging_speed * step
                                            : std::max(before + contact.force / contact.stiffness + easing_speed * step,
                                                       0.4F * touch.gap);
    contact.depth = std::min(wanted, touch.gap) - end.cast<float>().dot(touch.normal);
    const Quad moved = between(start, end);
    contact.slide = moved - moved.dot(touch.normal) * touch.normal;
    contact.slip = contact.slide;
    contact.pushes = contact.depth > 0 || (contact.force > 0 && contact.depth > -easing_speed * step);
    return contact;
}

void Contacts::take(const Surfaces& surfaces, std::span<const Touch> touches, std::span<const Touch> tugs, float step) {
    least_slip_ = creep * step;
    std::vector<std::array<Index, 2>> names;
    for (Index c = 0; c < contacts_.size(); ++c) {
        if (contacts_[c].force > 0) {
            names.push_back({contacts_[c].name[0], c});
        }
    }
    of_vertices_ = Lists(surfaces.from.size(), names);
    std::vector<Contact> taken(touches.size() + tugs.size());
    for_each_run(taken.size(), 1024, [&](Index first, Index end) {
        for (Index c = first; c < end; ++c) {
            const bool tug = c >= touches.size();
            taken[c] = contact_of(surfaces, tug ? tugs[c - touches.size()] : touches[c], tug, step);
        }
    });
    contacts_ = std::move(taken);
}

double Contacts::feel(const Quads& moves) {
    double amiss = 0;
    for (Contact& contact : contacts_) {
        const Quad move = weighted_sum(contact.vertices, contact.weights, moves);
        const float parting = move.dot(contact.normal);
        const float depth = contact.depth - parting;
        contact.force = contact.pushes ? contact.stiffness * std::max(depth, 0.0F) : 0;
        amiss += contact.pushes != (depth > 0) ? contact.stiffness * depth * depth : 0;
        contact.pushes = depth > 0;
        const Quad slip = contact.slide + move - parting * contact.normal;
        contact.slip = contact.let_go && slip.dot(contact.slip) < 0 ? Quad::Zero() : slip;
        if (contact.force > 2 * give * contact.gap * contact.stiffness) {
            contact.stiffness = std::min(contact.force / (give * contact.gap), contact.most_stiffness);
        }
    }
    return amiss;
}

void Contacts::add_links(bool last_solve, std::vector<Link>& links) {
    for (Contact& contact : contacts_) {
        contact.let_go = false;
        if (!contact.pushes) {
            continue;
        }
        const float slip = contact.slip.norm();
        const float hold = std::min(contact.friction * contact.force / std::max(slip, least_slip_),
                                    3 * most_stiffening * contact.least_stiffness);
        Link link{contact.vertices, contact.weights,
                  contact.stiffness * contact.depth * contact.normal - hold * contact.slide,
                  outer((contact.stiffness - hold) * contact.normal, contact.normal, hold)};
        contact.let_go = !last_solve && slip > least_slip_ && hold > 0;
        if (contact.let_go) {
            const Quad way = contact.slip / slip;
            const float relief = 0.999F * hold;
            link.stiffness -= outer(relief * way, way);
            link.force += relief * (contact.slide.dot(way) - slip) * way;
        }
        links.push_back(link);
    }
}

std::size_t Contacts::pushing() const {
    return std::ranges::count_if(contacts_, &Contact::pushes);
}

bool release_pinched(Surfaces& surfaces, std::vector<Touch>& touches) {
    const auto on_collider = [&](const Touch& touch) {
        return touch.features == Features::vertex_and_face && !surfaces.is_cloth(touch.vertices[1]);
    };
    bool any = false;
    for (auto a = touches.begin(); a != touches.end(); ++a) {
        for (auto b = a + 1; on_collider(*a) && b != touches.end() && b->vertices[0] == a->vertices[0]; ++b) {
            if (on_collider(*b) && a->normal.dot(b->normal) < -0.5F && a->distance + b->distance < 0) {
                surfaces.excuses[a->vertices[0]] |= sunk;
                any = true;
            }
        }
    }
    if (any) {
        std::erase_if(touches, [&](const Touch& touch) {
            return std::ranges::max(touch.vertices) > surfaces.floor_vertex &&
                   std::ranges::any_of(touch.vertices, [&](Index v) { return (surfaces.excuses[v] & sunk) != 0; });
        });
    }
    return any;
}

}  // namespace toile::draping
