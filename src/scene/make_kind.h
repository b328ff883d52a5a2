#pragma once

#include "keyable_fields.h"
#include "memory.h"
#include "toile/scene/describe.h"
#include "toile/scene/scene.h"

namespace toile {

/// Reads one field of `item`, and leaves the others, and all that they share, as they are.
template <class T>
void set_field(T& item, std::string_view name, const Value& value) {
    T::fields(item, [&]<class Member>(Member& member, const FieldInfo& info) {
        if (info.name == name) {
            if constexpr (field_detail::Tabled<Member>) {
                member = Member{};  // what `value` leaves out goes back to its default
            }
            field_detail::read_member(value, name, member, info);
        }
    });
    if constexpr (requires { item.validate(); }) {
        item.validate();
    }
}

/// The Kind of a part P, from its table of fields. A P that depends on other objects also has a method `renumber`.
template <class P>
Kind make_kind(std::string_view name) {
    using Shared = std::shared_ptr<const Part>;
    constexpr bool solved = requires { typename P::Solution; };

    Kind kind{.name = name, .describe = describe_fields<P>};
    kind.write = [](const Part& part) { return to_value(static_cast<const P&>(part)); };
    kind.read = [](const Value& value) -> Shared { return std::make_shared<P>(from_value<P>(value)); };
    kind.with_field = [](const Part& part, std::string_view field, const Value& value) -> Shared {
        auto copy = std::make_shared<P>(static_cast<const P&>(part));
        set_field(*copy, field, value);
        return copy;
    };
    kind.keyables = [](const Part& part) {
        std::vector<Keyable> found;
        keyable_fields::list(static_cast<const P&>(part), {}, {}, found);
        return found;
    };
    kind.with_values = [](const Part& part, const PropertyValues& values) -> Shared {
        auto copy = std::make_shared<P>(static_cast<const P&>(part));
        keyable_fields::set(*copy, {}, {}, values);
        return copy;
    };
    kind.renumbered = [](const Part& part, [[maybe_unused]] const std::function<ObjectId(ObjectId)>& new_id) -> Shared {
        auto copy = std::make_shared<P>(static_cast<const P&>(part));
        if constexpr (requires { copy->renumber(new_id); }) {
            copy->renumber(new_id);
        }
        return copy;
    };
    kind.count_memory = [](const Object& object, MemoryBlocks& blocks) {
        count_shared(object.as<P>(), blocks);
        if constexpr (solved) {
            count_shared(object.solution<P>(), blocks);
        }
    };
    if constexpr (solved) {
        using Solution = typename P::Solution;
        kind.write_solution = [](const void* solution) { return to_value(*static_cast<const Solution*>(solution)); };
        kind.read_solution = [](const Value& value) -> std::shared_ptr<const void> {
            return std::make_shared<Solution>(from_value<Solution>(value));
        };
    }
    return kind;
}

}  // namespace toile
