#pragma once

#include <QColor>
#include <set>

#include "editor/editor.h"
#include "toile/motion/keys.h"

// The scene's keys as the dope sheet and the curve editor list them, and those that the user has selected.

namespace toile::studio {

struct CurveId {
    ObjectId object = 0;
    std::string path;
    std::size_t channel = 0;

    auto operator<=>(const CurveId&) const = default;
};

/// The times of some keys of each curve, rising.
using KeyTimes = std::map<CurveId, std::vector<double>>;

/// The selected keys, which one window's editors share. Undo, redo and a cancelled drag bring back those that were
/// selected then. A time at which a curve has no key means nothing.
class KeySelection final : public QObject {
public:
    [[nodiscard]] static KeySelection& of(Editor& editor);

    [[nodiscard]] const KeyTimes& times() const { return *times_; }
    /// Call it after the edit that moves the keys there.
    void set(KeyTimes times);

    Signal<> changed;
    Value copied;  ///< what `copy_keys` last reported
    /// The object that was selected then. Keys go onto another only if it has been selected since.
    ObjectId copied_beside = 0;

private:
    explicit KeySelection(Editor& editor);
    void remember();

    Editor& editor_;
    std::shared_ptr<const KeyTimes> times_ = std::make_shared<const KeyTimes>();
    std::map<std::uint64_t, std::shared_ptr<const KeyTimes>> by_revision_;
};

struct KeyCurve {
    CurveId id;
    std::shared_ptr<const PropertyKeys> property;
    Quantity quantity = Quantity::number;
    QColor colour;
    bool shown = true;
    std::vector<std::size_t> selected;  ///< indices of its keys, rising; none unless it is shown

    [[nodiscard]] const Channel& channel() const { return property->channels[id.channel]; }
    [[nodiscard]] const std::vector<Key>& keys() const { return channel().keys; }
    [[nodiscard]] bool of_parent() const;
    /// The index of the first key from one time on, and one past the last up to the other.
    [[nodiscard]] std::pair<std::size_t, std::size_t> between(double from, double to) const;
    /// Keeps the keys at these times.
    void select(const std::vector<double>& times);
};

struct KeyRow {
    QString label;
    std::string name;  ///< by which its folding is remembered
    int depth = 0;
    bool folds = false;
    bool open = false;
    Selection stands_for;  ///< the object, and the joint, that it belongs to
    std::size_t first = 0;
    std::size_t end = 0;  ///< of its curves
};

/// Objects, their joints, properties and channels as a tree that folds.
class KeyRows {
    Q_DECLARE_TR_FUNCTIONS(toile::studio::KeyRows)

public:
    std::vector<KeyCurve> curves;  ///< also those of the rows that are folded away
    std::vector<KeyRow> rows;

    /// A `sheet` has a summary first, and parent keys.
    void list(const Scene& scene, const std::vector<ObjectId>& objects, bool sheet);

    [[nodiscard]] std::span<const KeyCurve> curves_of(const KeyRow& row) const {
        return std::span(curves).subspan(row.first, row.end - row.first);
    }
    /// Each counts from the next `list`.
    void set_open(const KeyRow& row, bool open) { open_[row.name] = open; }
    void unfold_to(const Selection& joint);

private:
    /// Adds a row, unless one above it is folded, and has `fill` add what is under it.
    void add_row(KeyRow row, const std::function<void()>& fill);
    void add_object(const Object& object, bool sheet);
    void add_joints(const Object& object, const Keys& keys);
    void add_property(const Object& object, const Keys::value_type& entry);
    void add_channels(const Object& object, const Keys::value_type& entry, const QString& prefix);

    std::map<std::string, bool> open_;
    std::map<std::string, QString, std::less<>> joint_labels_;
    int depth_ = 0;
    int folded_ = 0;
};

/// Such as "Ana, right wrist".
[[nodiscard]] QString parent_label(const Scene& scene, const Parent& parent);

}  // namespace toile::studio
