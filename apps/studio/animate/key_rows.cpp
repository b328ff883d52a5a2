#include "animate/key_rows.h"

#include "body/labels.h"
#include "editor/strings.h"
#include "toile/ops/keys.h"
#include "toile/scene/moment.h"
#include "viewport/marks.h"

namespace toile::studio {
namespace {

constexpr auto selection_name = "key_selection";
constexpr std::size_t selections_remembered = 24;

std::string row_name(ObjectId object, std::string_view within) {
    return std::to_string(object) + ':' + std::string(within);
}

QString property_label(const std::string& path) {
    const auto own = joint_of_path(path);
    if (!own && !joint_keyed_by(path).empty()) {
        return path.starts_with("pose.") ? KeyRows::tr("Added turn") : KeyRows::tr("Added move");
    }
    if (path.starts_with("morphs.")) {
        return to_qt(path).section('.', 1);
    }
    QStringList words = to_qt(path).split('.');
    if (own || words.front() == "transform") {
        words = QStringList{words.back()};
    }
    const QString field = words.takeLast();
    const QString label = field == "translation" ? KeyRows::tr("Position")
                                                 : capitalised(translated(field.toStdString()).replace('_', ' '));
    // An item of a list goes by its own name, without the list's.
    return words.size() < 2 ? label : KeyRows::tr("%1: %2").arg(words.mid(1).join('.'), label);
}

/// The transform comes first, in the order in which it is thought of.
int rank_of(std::string_view path) {
    constexpr std::array<std::string_view, 4> first{parent_path, "transform.translation", "transform.rotation",
                                                    "transform.scale"};
    return static_cast<int>(std::ranges::find(first, path) - first.begin());
}

}  // namespace

KeySelection::KeySelection(Editor& editor) : QObject(&editor), editor_(editor) {
    setObjectName(selection_name);
    editor.document_replaced.listen(this, [this] {
        by_revision_.clear();
        set({});
    });
    editor.scene_changed.listen(this, [this] {
        const auto known = by_revision_.find(editor_.document().revision());
        if (known == by_revision_.end()) {
            remember();
        } else if (!editor_.document().has_draft() && known->second != times_) {
            times_ = known->second;
            changed.send();
        }
    });
}

KeySelection& KeySelection::of(Editor& editor) {
    auto* found = editor.findChild<QObject*>(selection_name, Qt::FindDirectChildrenOnly);
    return found == nullptr ? *new KeySelection(editor) : *static_cast<KeySelection*>(found);
}

void KeySelection::set(KeyTimes times) {
    times_ = std::make_shared<const KeyTimes>(std::move(times));
    remember();
    changed.send();
}

void KeySelection::remember() {
    if (!editor_.document().has_draft()) {
        if (by_revision_.size() > selections_remembered) {
            by_revision_.erase(by_revision_.begin());
        }
        by_revision_[editor_.document().revision()] = times_;
    }
}

bool KeyCurve::of_parent() const {
    return id.path == parent_path;
}

std::pair<std::size_t, std::size_t> KeyCurve::between(double from, double to) const {
    const auto first = std::ranges::lower_bound(keys(), from - same_moment, {}, &Key::time);
    const auto end = std::ranges::upper_bound(first, keys().end(), to + same_moment, {}, &Key::time);
    return {first - keys().begin(), end - keys().begin()};
}

void KeyCurve::select(const std::vector<double>& times) {
    const std::vector<Key>& all = keys();
    selected.clear();
    selected.reserve(times.size());
    std::size_t k = times.empty() ? 0 : between(times.front(), times.front()).first;
    for (const double time : times) {
        while (k < all.size() && all[k].time < time - same_moment) {
            ++k;
        }
        if (k < all.size() && all[k].time <= time + same_moment) {
            selected.push_back(k++);
        }
    }
}

void KeyRows::list(const Scene& scene, const std::vector<ObjectId>& objects, bool sheet) {
    curves.clear();
    rows.clear();
    if (sheet) {
        rows.push_back({.label = tr("Summary")});
    }
    for (const ObjectId id : objects) {
        if (const Object* object = scene.find(id)) {
            add_object(*object, sheet);
        }
    }
    if (curves.empty()) {
        rows.clear();
    } else if (sheet) {
        rows.front().end = curves.size();
    }
}

void KeyRows::unfold_to(const Selection& joint) {
    open_[row_name(joint.object, "")] = true;
    open_[row_name(joint.object, "joints")] = true;
}

void KeyRows::add_row(KeyRow row, const std::function<void()>& fill) {
    const std::size_t index = rows.size();
    const bool listed = folded_ == 0;
    row.open = open_.contains(row.name) ? open_.at(row.name) : row.open;
    row.depth = depth_;
    row.first = curves.size();
    const int folds = row.open ? 0 : 1;
    if (listed) {
        rows.push_back(std::move(row));
    }
    ++depth_;
    folded_ += folds;
    fill();
    folded_ -= folds;
    --depth_;
    if (listed) {
        rows[index].end = curves.size();
    }
}

void KeyRows::add_object(const Object& object, bool sheet) {
    const Keys keys = sheet ? keys_with_parents(animation_of(object)) : animation_of(object).keys;
    if (keys.empty()) {
        return;
    }
    std::vector<const Keys::value_type*> own;
    for (const auto& entry : keys) {
        if (joint_keyed_by(entry.first).empty()) {
            own.push_back(&entry);
        }
    }
    std::ranges::stable_sort(own, {}, [](const auto* entry) { return rank_of(entry->first); });
    add_row({.label = to_qt(object.name),
             .name = row_name(object.id, ""),
             .folds = true,
             .open = true,
             .stands_for = {object.id}},
            [&] {
                for (const auto* entry : own) {
                    add_property(object, *entry);
                }
                if (own.size() < keys.size()) {
                    add_row({.label = tr("Joints"),
                             .name = row_name(object.id, "joints"),
                             .folds = true,
                             .open = keys.size() - own.size() <= 12,
                             .stands_for = {object.id}},
                            [&] { add_joints(object, keys); });
                }
            });
}

void KeyRows::add_joints(const Object& object, const Keys& keys) {
    const auto skeleton = skeleton_of(object);
    std::map<std::pair<int, std::string>, std::vector<const Keys::value_type*>> by_joint;
    for (const auto& entry : keys) {
        if (const std::string_view joint = joint_keyed_by(entry.first); !joint.empty()) {
            const auto index = skeleton ? skeleton->find_joint(joint) : std::nullopt;
            by_joint[{index.value_or(std::numeric_limits<int>::max()), std::string(joint)}].push_back(&entry);
        }
    }
    for (const auto& each : by_joint) {
        const std::string& joint = each.first.second;
        if (!joint_labels_.contains(joint)) {
            joint_labels_[joint] = joint_label(joint);
        }
        add_row({.label = joint_labels_.at(joint),
                 .name = row_name(object.id, "joints." + joint),
                 .folds = true,
                 .stands_for = {object.id, joint}},
                [&] {
                    for (const auto* entry : each.second) {
                        add_channels(object, *entry, folded_ == 0 ? property_label(entry->first) : QString());
                    }
                });
    }
}

void KeyRows::add_property(const Object& object, const Keys::value_type& entry) {
    if (entry.second->channels.size() == 1) {
        add_channels(object, entry, property_label(entry.first));
    } else {
        add_row({.label = property_label(entry.first),
                 .name = row_name(object.id, entry.first),
                 .folds = true,
                 .stands_for = {object.id}},
                [&] { add_channels(object, entry, {}); });
    }
}

void KeyRows::add_channels(const Object& object, const Keys::value_type& entry, const QString& prefix) {
    const auto& [path, property] = entry;
    const std::size_t count = property->channels.size();
    const Keyable kind = kind_of_property(object, path);
    const bool is_quaternion = kind.numeric == Numeric::rotation && count == 4;
    const QString letters = kind.info.name.ends_with("colour") ? tr("RGBA") : "XYZW";
    for (std::size_t n = 0; n < count; ++n) {
        if (property->channels[n].keys.empty()) {
            continue;
        }
        const auto hue = static_cast<int>(qHash(to_qt(path), 0) % 140);
        const QColor colour = count > 1 && n < 3 ? axis_colour(static_cast<int>(n))
                                                 : QColor::fromHsv(count > 1 ? 290 : 170 + hue, 150, 215);
        const QString letter = count == 1 ? QString() : letters.mid(static_cast<qsizetype>(n), 1);
        add_row(
            {.label = (prefix + ' ' + letter).trimmed(), .stands_for = {object.id, std::string(joint_keyed_by(path))}},
            [&] {
                curves.push_back({{object.id, entry.first, n},
                                  entry.second,
                                  is_quaternion ? Quantity::number : kind.info.quantity,
                                  colour});
            });
    }
}

QString parent_label(const Scene& scene, const Parent& parent) {
    if (parent.object == 0) {
        return KeyRows::tr("Nothing");
    }
    const QString name = to_qt(scene.at(parent.object).name);
    const QString place = !parent.joint.empty()  ? joint_phrase(parent.joint)
                          : !parent.site.empty() ? side_label(parent.site).toLower()
                          : parent.point         ? KeyRows::tr("skin")
                                                 : QString();
    return place.isEmpty() ? name : KeyRows::tr("%1, %2").arg(name, place);
}

}  // namespace toile::studio
