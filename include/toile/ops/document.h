#pragma once

#include <deque>
#include <functional>
#include <optional>
#include <unordered_map>

#include "toile/ops/operation.h"

namespace toile {

class Job;

/// A scene and its history, for one thread. Other threads work on copies of `scene()`.
class Document {
public:
    static constexpr std::size_t default_undo_bytes = std::size_t{512} << 20U;

    /// The oldest steps are forgotten once the history holds more than `undo_bytes`; the last can always be undone.
    explicit Document(Scene scene = {}, std::size_t undo_bytes = default_undo_bytes);

    /// Called after each change to `scene()`, the history or `modified()`.
    std::function<void()> on_change;

    /// The draft while there is one.
    [[nodiscard]] const Scene& scene() const;

    /// Starts again from a scene, as after New or Open, with no history. A recovered scene is not `saved`.
    void reset(Scene scene, bool saved = true);

    /// Runs an operation and commits its files. An edit that changes something is one undo step, named `step` or
    /// else by the operation's title. A draft is committed first. If it throws, nothing has changed.
    Report apply(const Call& call, std::string step = {}, Solve solve = Solve::now);

    /// Shows what an edit would make of the scene as it was before the gesture. Each preview replaces the last.
    /// If it throws, the last preview stays.
    Report preview(const Call& call, Solve solve = Solve::now);
    [[nodiscard]] bool has_draft() const { return draft_.has_value(); }
    /// Makes the last preview one undo step. Both do nothing if there is no draft.
    void commit_draft(std::string step = {});
    void cancel_draft();

    /// Takes in a job's outcome, waiting for it if need be, and throws what the job threw.
    /// An edit becomes an undo step; if the scene has changed since the job began, it is made again on the new scene.
    /// What a job has solved (start the operation "solve" when `any_stale`) is kept wherever its inputs still hold,
    /// with no undo step.
    Report finish(const Job& job, std::string step = {});

    [[nodiscard]] bool can_undo() const { return current_ > 0; }
    [[nodiscard]] bool can_redo() const { return current_ + 1 < steps_.size(); }
    /// Empty where there is no such step.
    [[nodiscard]] std::string undo_name() const;
    [[nodiscard]] std::string redo_name() const;
    /// Both cancel a draft first.
    void undo();
    void redo();

    /// Names the state of the history: each step has its own, and undoing brings the earlier one back.
    [[nodiscard]] std::uint64_t revision() const { return steps_[current_].revision; }
    [[nodiscard]] bool modified() const { return saved_ != revision(); }
    /// Says that the scene as it was at a revision, by default the present one, is on disk.
    void mark_saved(std::optional<std::uint64_t> at_revision = {});

    /// The edits that lead to the scene from the one that the document started with.
    [[nodiscard]] std::vector<Call> script() const;

    /// The memory that the history holds. What steps share is counted once.
    [[nodiscard]] std::size_t history_bytes() const { return held_bytes_; }

private:
    struct Step {
        Scene scene;
        Call call;
        std::string name;
        std::uint64_t revision = 0;
        MemoryBlocks blocks;
    };

    void push(Scene scene, const Call& call, std::string name);
    void keep_results(const Scene& solved);
    void hold(Step& step);
    void release(const Step& step);
    void changed() const;

    std::deque<Step> steps_;
    std::size_t current_ = 0;
    std::optional<std::pair<Scene, Call>> draft_;
    std::vector<Call> forgotten_;
    std::unordered_map<const void*, int> holders_;  ///< how many steps hold each block
    std::size_t held_bytes_ = 0;
    std::size_t undo_bytes_;
    std::uint64_t revisions_ = 0;
    std::optional<std::uint64_t> saved_;
};

}  // namespace toile
