#include <fmt/format.h>

#include <numeric>

#include "animation/key_choice.h"
#include "animation/keying.h"
#include "animation/operations.h"
#include "toile/motion/key_edits.h"
#include "toile/scene/moment.h"
#include "toile/scene/rigged_part.h"

namespace toile {
namespace {

enum class TangentChoice { automatic, aligned, broken, flat };

constexpr auto enum_names(TangentChoice /*tag*/) {
    return std::array{"automatic", "aligned", "broken", "flat"};
}

constexpr FieldInfo snap_parameter{.name = "snap", .help = "Whether each key then goes to the nearest frame"};

/// A change of value, which may differ from one item of `keys` to the next.
double amount_for(const Scene& scene, const Value& given, const ChosenKeys& keys) {
    if (given.is_null() || keys.of_parent()) {
        return 0;
    }
    if (given.is<Value::List>() && keys.filter >= given.list().size()) {
        throw Error("a list of amounts has one for each item of `keys`");
    }
    const Value& amount = given.is<Value::List>() ? given.list()[keys.filter] : given;
    FieldInfo info;
    if (amount.is<std::string>()) {
        info.quantity = kind_of_property(scene.at(keys.object), keys.path).info.quantity;
    }
    return field_detail::read_number(amount, info);
}

void move_chosen(Work& work, const KeyChoice& choice, bool copy,
                 const std::function<KeyMove(const ChosenKeys&)>& move) {
    std::size_t lost = 0;
    work.report.data["keys"] =
        edit_chosen(work.scene, choice.chosen(work.scene), [&](Channel& channel, const ChosenKeys& keys) {
            work.context.progress.check();
            lost += move_keys(channel, keys.keys, move(keys), copy);
        });
    work.report.data["replaced"] = lost;
    if (lost > 0) {
        work.report.notes.push_back(lost == 1 ? "1 key gave way to another at its time"
                                              : fmt::format("{} keys gave way to others at their times", lost));
    }
}

/// What has lost its last key would otherwise spring back to what it was before it had any.
void keep_values(const Scene& before, Scene& scene, ObjectId id) {
    const Keys& old = animation_of(before.at(id)).keys;
    const Keys& left = animation_of(scene.at(id)).keys;
    PropertyValues values;
    Keys joints;
    for (const auto& [path, property] : old) {
        if (joint_of_path(path) && !left.contains(path)) {
            joints[path] = property;
        }
        for (std::size_t n = 0; n < property->channels.size() && joint_keyed_by(path).empty(); ++n) {
            const std::vector<Key>& keys = property->channels[n].keys;
            if (!keys.empty() && (!left.contains(path) || left.at(path)->channels[n].keys.empty())) {
                values.try_emplace(path, property->channels.size(), std::numeric_limits<double>::quiet_NaN());
                values.at(path)[n] = keys.front().value;
            }
        }
    }
    scene.replace(with_values(scene.at(id), values));

    const auto skeleton = scene.at(id).as<RiggedPart>() ? skeleton_of(scene.at(id)) : nullptr;
    if (const auto range = key_range(joints); range && skeleton && !plays_clip(scene, id)) {
        const Pose was = Moment{before, range->first, Stage::posed}.pose(before.at(id));
        Pose wanted = Moment{scene, range->first, Stage::posed}.pose(scene.at(id));
        for (const auto& entry : joints) {
            const auto [name, part] = *joint_of_path(entry.first);
            if (const auto j = skeleton->find_joint(name); j && part == JointPart::rotation) {
                wanted[*j].rotation = was[*j].rotation;
            } else if (j && part == JointPart::translation) {
                wanted[*j].translation = was[*j].translation;
            }
        }
        set_posing(scene, id, range->first, wanted);
    }
}

struct DeleteKeys : KeyChoice {
    void run(Work& work) const {
        const Scene before = work.scene;
        work.report.data["keys"] = edit_chosen(
            work.scene, chosen(before), [](Channel& curve, const ChosenKeys& each) { erase_keys(curve, each.keys); });
        for (const auto& old : before.objects()) {
            if (old->animation != work.scene.at(old->id).animation) {
                keep_values(before, work.scene, old->id);
            }
        }
    }
};

struct MoveKeys : KeyChoice {
    double by = 0;
    double frames = 0;
    Value raise;
    bool copy = false;
    bool snap = false;

    static void fields(auto& self, auto&& field) {
        KeyChoice::fields(self, field);
        field(self.by, {.name = "by", .help = "How much later they come", .quantity = Quantity::time});
        field(self.frames, {.name = "frames", .help = "Or by how many frames"});
        field(self.raise,
              {.name = "raise", .help = "What is added to their values; or a list, one for each of `keys`"});
        field(self.copy, {.name = "copy", .help = "Whether copies move, and the keys themselves stay"});
        field(self.snap, snap_parameter);
    }

    void run(Work& work) const {
        const double rate = work.scene.settings.frame_rate;
        move_chosen(work, *this, copy, [&](const ChosenKeys& each) {
            return KeyMove{
                .by = by + frames / rate, .raise = amount_for(work.scene, raise, each), .frame_rate = snap ? rate : 0};
        });
    }
};

struct ScaleKeys : KeyChoice {
    double factor = 1;
    std::optional<double> about;
    double value_factor = 1;
    Value value_about;
    bool snap = false;

    static void fields(auto& self, auto&& field) {
        KeyChoice::fields(self, field);
        field(self.factor,
              {.name = "factor", .help = "How many times as long they take; below 0, they play backwards"});
        field(self.about, {.name = "about",
                           .help = "The time that stays; if left out, they start when they did",
                           .quantity = Quantity::time});
        field(self.value_factor, {.name = "value_factor", .help = "By how much their values are multiplied"});
        field(self.value_about,
              {.name = "value_about", .help = "The value that stays, 0 if left out; or one for each of `keys`"});
        field(self.snap, snap_parameter);
    }

    void run(Work& work) const {
        if (std::abs(factor) < 1e-3) {
            throw Error("a factor so near 0 would bring all the keys to one time");
        }
        KeyMove move{
            .scale = factor, .about = about.value_or(0), .frame_rate = snap ? work.scene.settings.frame_rate : 0};
        if (!about) {
            double first = latest_key;
            double last = -latest_key;
            Scene unused = work.scene;
            edit_chosen(unused, chosen(unused), [&](const Channel& curve, const ChosenKeys& each) {
                first = std::min(first, curve.keys[each.keys.front()].time);
                last = std::max(last, curve.keys[each.keys.back()].time);
            });
            move.about = factor > 0 ? first : last;
            move.by = first - move.about;
        }
        move_chosen(work, *this, false, [&](const ChosenKeys& each) {
            move.value_scale = each.of_parent() ? 1 : value_factor;
            move.value_about = amount_for(work.scene, value_about, each);
            return move;
        });
    }
};

struct EditKeys : KeyChoice {
    Value value;
    std::optional<Interpolation> interpolation;
    std::optional<TangentChoice> tangents;
    Value slope_in;
    Value slope_out;

    static void fields(auto& self, auto&& field) {
        KeyChoice::fields(self, field);
        field(self.value, {.name = "value", .help = "One number for them all, with or without a unit"});
        field(self.interpolation, {.name = "interpolation", .help = "How the curve runs from each to the next key"});
        field(self.tangents, {.name = "tangents", .help = "How their slopes are set"});
        field(self.slope_in,
              {.name = "slope_in",
               .help = "The change a second on arriving. Unless a key is broken, the other slope follows"});
        field(self.slope_out, {.name = "slope_out", .help = "The same on leaving"});
    }

    void set_tangents(Key& key, std::optional<double> in, std::optional<double> out) const {
        const bool broken = tangents ? tangents == TangentChoice::broken
                                     : key.tangents == Tangents::broken || (in && out && *in != *out);
        key.slope_in = in.value_or(key.slope_in);
        key.slope_out = out.value_or(key.slope_out);
        key.tangents = broken ? Tangents::broken : Tangents::aligned;
        if (tangents == TangentChoice::automatic) {
            key.tangents = Tangents::automatic;
        } else if (tangents == TangentChoice::flat) {
            key.slope_in = key.slope_out = 0;
        } else if (!broken) {
            key.slope_in = key.slope_out = out.value_or(in.value_or(std::midpoint(key.slope_in, key.slope_out)));
        }
    }

    void run(Work& work) const {
        const bool sloped = !slope_in.is_null() || !slope_out.is_null();
        if (value.is_null() && !interpolation && !tangents && !sloped) {
            throw Error("give a value, an interpolation, tangents or a slope");
        }
        if (sloped && (tangents == TangentChoice::automatic || tangents == TangentChoice::flat)) {
            throw Error("automatic and flat tangents take no slope");
        }
        const Scene before = work.scene;
        work.report.data["keys"] =
            edit_chosen(work.scene, chosen_on_curves(before), [&](Channel& curve, const ChosenKeys& each) {
                const auto slope = [&](const Value& given) {
                    return given.is_null() ? std::nullopt : std::optional(amount_for(before, given, each));
                };
                const auto in = slope(slope_in);
                const auto out = slope(slope_out);
                const double number =
                    value.is_null() ? 0 : number_for(kind_of_property(before.at(each.object), each.path), value);
                for (const std::size_t k : each.keys) {
                    Key& key = curve.keys[k];
                    key.value = value.is_null() ? key.value : number;
                    key.leaves = interpolation.value_or(key.leaves);
                    if (tangents || sloped) {
                        set_tangents(key, in, out);
                    }
                }
                curve.settle();
            });
    }
};

struct SetBeyond : KeyChoice {
    std::optional<Beyond> before;
    std::optional<Beyond> after;

    static void fields(auto& self, auto&& field) {
        KeyChoice::fields(self, field);
        field(self.before, {.name = "before", .help = "What their curves do before their first keys"});
        field(self.after, {.name = "after", .help = "And after their last"});
    }

    void run(Work& work) const {
        if (!before && !after) {
            throw Error("say what the curves do `before` their keys, or `after` them");
        }
        edit_chosen(work.scene, chosen_on_curves(work.scene), [&](Channel& curve, const ChosenKeys& /*each*/) {
            curve.before = before.value_or(curve.before);
            curve.after = after.value_or(curve.after);
        });
    }
};

struct SplitCurves : KeyChoice {
    double at = 0;

    static void fields(auto& self, auto&& field) {
        KeyChoice::fields(self, field);
        field(self.at, {.name = "at",
                        .help = "The time of the new keys",
                        .quantity = Quantity::time,
                        .minimum = -latest_key,
                        .maximum = latest_key,
                        .required = true});
    }

    void run(Work& work) const {
        edit_chosen(work.scene, chosen_on_curves(work.scene),
                    [&](Channel& curve, const ChosenKeys& /*each*/) { curve.split(at); });
    }
};

struct ListKeys : KeyChoice {
    static Value listed(const Key& key, double rate) {
        return Value::Record{{"time", key.time},
                             {"frame", std::round(key.time * rate * 1e6) / 1e6},
                             {"value", key.value},
                             {"interpolation", to_value(key.leaves)},
                             {"tangents", to_value(key.tangents)},
                             {"slope_in", key.slope_in},
                             {"slope_out", key.slope_out}};
    }

    void run(Work& work) const {
        const Scene& scene = work.scene;
        Value::List curves;
        Value::List parents;
        for (const ChosenKeys& each : found(scene)) {
            work.context.progress.check();
            const Object& owner = scene.at(each.object);
            if (each.of_parent()) {
                for (const std::size_t k : each.keys) {
                    const ParentKey& key = animation_of(owner).parents[k];
                    parents.emplace_back(
                        Value::Record{{"object", owner.name},
                                      {"time", key.time},
                                      {"parent", key.parent.object == 0 ? Value() : scene.at(key.parent.object).name},
                                      {"joint", key.parent.joint},
                                      {"site", key.parent.site}});
                }
                continue;
            }
            const Channel& curve = animation_of(owner).keys.at(each.path)->channels[each.channel];
            Value::List list;
            for (const std::size_t k : each.keys) {
                list.push_back(listed(curve.keys[k], scene.settings.frame_rate));
            }
            curves.emplace_back(Value::Record{{"object", owner.name},
                                              {"path", each.path},
                                              {"channel", each.channel},
                                              {"before", to_value(curve.before)},
                                              {"after", to_value(curve.after)}})["keys"] = std::move(list);
        }
        work.report.data["curves"] = std::move(curves);
        work.report.data["parents"] = std::move(parents);
    }
};

}  // namespace

std::vector<Operation> key_operations() {
    return {
        define<DeleteKeys>({.name = "delete_keys",
                            .title = "Delete keys",
                            .help = "Removes keys, of parents too. What loses its last key keeps its first value."}),
        define<MoveKeys>({.name = "move_keys",
                          .title = "Move keys",
                          .help = "Moves or copies keys in time and in value. Reports how many `keys`, and how "
                                  "many others they `replaced`."}),
        define<ScaleKeys>({.name = "scale_keys",
                           .title = "Scale keys",
                           .help = "Slows keys down, speeds them up or reverses them, and scales their values."}),
        define<EditKeys>({.name = "edit_keys",
                          .title = "Edit keys",
                          .help = "Sets the value, the interpolation or the tangents of keys."}),
        define<SetBeyond>({.name = "set_beyond",
                           .title = "Extend curves",
                           .help = "Has the curves of the chosen keys hold, run on or repeat beyond their ends."}),
        define<SplitCurves>({.name = "split_curves",
                             .title = "Add keys on curves",
                             .help = "Adds a key to the curves of the chosen keys, and leaves their shape as it is."}),
        define<ListKeys>({.name = "list_keys",
                          .title = "List keys",
                          .help = "Reports `curves: [{object, path, channel, before, after, keys: [{time, frame, "
                                  "value, interpolation, tangents, slope_in, slope_out}]}]` and `parents: [{object, "
                                  "time, parent, joint, site}]`.",
                          .edits = false})};
}

}  // namespace toile
