#include "physics/own_keys.h"

#include <fmt/format.h>

#include "physics/troupe.h"
#include "toile/core/fields.h"
#include "toile/core/weak_cache.h"
#include "toile/rig/transforms.h"
#include "toile/scene/animation.h"
#include "toile/scene/body_part.h"
#include "toile/scene/moment.h"
#include "toile/scene/physics_bake.h"

namespace toile {
namespace {

using SharedKeys = std::shared_ptr<const PropertyKeys>;

std::string hash_text(const SharedKeys& keys) {
    static WeakCache<PropertyKeys, std::string> hashes;
    return hashes.get(keys, [&] { return std::to_string(hash_of(to_value(*keys))); });
}

std::string hash_text(const std::shared_ptr<const Part>& part) {
    static WeakCache<Part, std::string> hashes;
    return hashes.get(part, [&] { return std::to_string(hash_of(part->kind().write(*part))); });
}

void set_bake(Scene& scene, ObjectId physics, std::shared_ptr<const PhysicsBake> bake) {
    auto part = std::make_shared<PhysicsPart>(*scene.at(physics).as<PhysicsPart>());
    part->bake = std::move(bake);
    scene.replace_part(physics, std::move(part));
}

/// Ends each curve with a key where the own keys go on. A turn that has wound up steps to their count of whole turns
/// there, which does not show, so that it is not unwound.
PropertyKeys meeting(PropertyKeys fresh, const PropertyKeys& own, double time, bool is_turn) {
    bool steps = false;
    for (std::size_t n = 0; n < fresh.channels.size(); ++n) {
        fresh.channels[n].split(time);
        steps = steps || (is_turn && std::abs(fresh.channels[n].at(time) - own.channels.at(n).at(time)) > 0.5);
    }
    for (std::size_t n = 0; steps && n < fresh.channels.size(); ++n) {
        Key& last = fresh.channels[n].keys.back();
        const Key joined{time, own.channels[n].keys.empty() ? last.value : own.channels[n].at(time)};
        last.time -= 4 * same_moment;
        last.leaves = Interpolation::step;
        fresh.channels[n].keys.push_back(joined);
    }
    return fresh;
}

/// The own keys of one property, where its baked keys have been edited since.
PropertyKeys with_later_edits(const PropertyKeys& edited, const PropertyKeys* own, const PhysicsBake& bake,
                              const Numbers& first) {
    const auto is_baked = [&](const Key& key) {
        return key.time >= bake.from - same_moment && key.time <= bake.to + same_moment;
    };
    const Numbers now = edited.at(bake.from);
    PropertyKeys kept = edited;
    for (std::size_t n = 0; n < kept.channels.size(); ++n) {
        Channel& channel = kept.channels[n];
        std::erase_if(channel.keys, is_baked);
        if (own != nullptr && n < own->channels.size()) {
            std::ranges::copy_if(own->channels[n].keys, std::back_inserter(channel.keys), is_baked);
            channel.before = own->channels[n].before;
            channel.after = own->channels[n].after;
        }
        channel.settle();
        // A quaternion cannot be told from three angles part by part, so it is kept whole.
        if (!std::isnan(now[n]) && (first.size() != now.size() || std::abs(now[n] - first[n]) > 0.01)) {
            channel.set_value(bake.from, now[n]);
        }
    }
    return kept;
}

/// Returns whether the baked keys had been edited.
bool restore(Scene& scene, const Object& physics) {
    const PhysicsPart& part = *physics.as<PhysicsPart>();
    const PhysicsBake& bake = *part.bake;
    Keys edited;
    edit_animation(scene, part.object, [&](Animation& animation) {
        for (const auto& [path, hash] : bake.made) {
            if (auto now = animation.keys.extract(path); now && hash_text(now.mapped()) != hash) {
                edited.insert(std::move(now));
            }
        }
        animation.keys.insert(bake.own.begin(), bake.own.end());
        for (ParentKey& key : animation.parents) {
            key.offset = key.time == bake.pinned && key.parent.object == 0 ? std::nullopt : key.offset;
        }
        std::erase_if(animation.events,
                      [&](const Marker& event) { return std::ranges::count(bake.events, event.name) > 0; });
    });
    const std::vector<Keyable> firsts =
        edited.empty() ? std::vector<Keyable>() : keyables(scene, part.object, bake.from);
    for (const auto& entry : edited) {
        const std::string& path = entry.first;
        const auto first = std::ranges::find(firsts, path, &Keyable::path);
        PropertyKeys kept = with_later_edits(*entry.second, bake.own.contains(path) ? bake.own.at(path).get() : nullptr,
                                             bake, first == firsts.end() ? Numbers() : first->numbers);
        if (kept.key_count() > 0) {
            edit_animation(scene, part.object, [&](Animation& animation) {
                animation.keys[path] = std::make_shared<const PropertyKeys>(std::move(kept));
            });
        }
    }
    set_bake(scene, physics.id, nullptr);
    return !edited.empty();
}

}  // namespace

void hand_over(Scene& scene, ObjectId physics, HandedKeys& handed, const std::string& stamp) {
    const FittedKeys& fitted = handed.fitted;
    PhysicsBake bake{
        .from = fitted.from, .to = handed.goes_back && !handed.whole ? fitted.to : latest_key, .stamp = stamp};
    const PhysicsPart& part = *scene.at(physics).as<PhysicsPart>();
    edit_animation(scene, part.object, [&](Animation& animation) {
        // What a hand has let go counts from that hand. A flight must stay in the world, whatever becomes of the hand.
        if (const ParentKey* key = animation.parent_key_at(part.start);
            key != nullptr && key->parent.object == 0 && !key->offset) {
            bake.pinned = key->time;
            animation.set_parent(
                {.time = key->time, .offset = decomposed(Moment{scene, part.start}.world_from_holder(part.object))});
        }
        for (const auto& [path, fresh] : fitted.keys) {
            const auto own = animation.keys.find(path);
            if (own != animation.keys.end()) {
                bake.own.insert(*own);
            }
            if (handed.whole || own == animation.keys.end()) {
                animation.keys[path] = fresh;
            } else {
                splice_keys(
                    animation.keys, path,
                    handed.goes_back ? meeting(*fresh, *own->second, bake.to, path.ends_with(".rotation")) : *fresh,
                    bake.from, bake.to);
            }
            if (animation.keys.contains(path)) {
                bake.made[path] = hash_text(animation.keys.at(path));
            }
        }
        for (int number = 1; Marker & contact : handed.contacts) {
            do {
                contact.name = fmt::format("Contact {}", number++);
            } while (std::ranges::count(animation.events, contact.name, &Marker::name) > 0);
            animation.events.push_back(contact);
            bake.events.push_back(contact.name);
        }
    });
    set_bake(scene, physics, std::make_shared<const PhysicsBake>(std::move(bake)));
}

std::vector<std::string> restore_own_keys(Scene& scene, ObjectId id) {
    std::vector<std::string> edited;
    for (const Scene before = scene; const Object* physics : before.all<PhysicsPart>()) {
        const PhysicsPart& part = *physics->as<PhysicsPart>();
        if (part.bake && (id == 0 || part.object == id) && restore(scene, *physics)) {
            edited.push_back(before.at(part.object).name);
        }
    }
    return edited;
}

std::string physics_stamp(const Scene& scene) {
    Scene own = scene;
    restore_own_keys(own);
    Value::List inputs{to_value(physics_world(own)), own.settings.length};
    for (const Participant& participant : participants_in(own)) {
        inputs.push_back(to_value(participant.settings));
        if (participant.physics != 0) {
            inputs.emplace_back(std::to_string(motion_stamp(own, participant.physics)));
        }
        for (const ObjectId id : participant.members) {
            const Object& member = own.at(id);
            inputs.emplace_back(std::to_string(motion_stamp(own, id, Stage::followed)));
            inputs.emplace_back(member.as<BodyPart>() ? std::string() : hash_text(member.part));
        }
    }
    return std::to_string(hash_of(Value(std::move(inputs))));
}

bool needs_physics_bake(const Scene& scene) {
    if (!has_physics(scene)) {
        return false;
    }
    const std::string stamp = physics_stamp(scene);
    return std::ranges::any_of(scene.all<PhysicsPart>(), [&](const Object* physics) {
        const PhysicsPart& part = *physics->as<PhysicsPart>();
        return part.bake ? part.bake->stamp != stamp : part.is_simulated();
    });
}

}  // namespace toile
