#pragma once

#include <QTimer>
#include <functional>
#include <list>

#include "editor/signal.h"
#include "toile/ops/job.h"

namespace toile::studio {

/// Work on other threads, each piece of which ends with a call on the window's.
class Tasks : public QObject {
public:
    struct Task {
        QString title;  ///< empty for work that the user need not see
        std::function<bool()> done;
        std::function<double()> fraction;
        std::function<void()> cancel;
        std::function<void()> finish;                           ///< throws what the work threw
        std::function<std::shared_ptr<const Frame>()> glimpse;  ///< only an operation has this
    };

    /// `guard` runs each task's `finish`, and deals with what it throws. No task finishes while `busy`.
    Tasks(std::function<void(const std::function<void()>&)> guard, std::function<bool()> busy);
    /// Cancels, and waits.
    ~Tasks() override;

    void start(const QString& title, Scene scene, Call call, std::function<void(const Job&)> finish);
    /// `finish` is called only if `work` succeeds.
    void start(const QString& title, std::function<void(const Progress&)> work, std::function<void()> finish);

    /// The oldest that has a title; null if there is none.
    [[nodiscard]] const Task* shown() const;
    /// What the oldest operation that shows its work has made so far; null if there is none.
    [[nodiscard]] std::shared_ptr<const Frame> glimpse() const;
    [[nodiscard]] bool idle() const { return running_.empty(); }

    /// Blocks until every task has finished.
    void wait();
    /// Cancels those with this title.
    void cancel(const QString& title) const;
    /// Cancels those with this title, and blocks until they have finished.
    void stop(const QString& title);

    /// Sent many times a second while anything runs, and once after.
    Signal<> progressed;

private:
    void add(Task task);
    void poll();

    std::function<void(const std::function<void()>&)> guard_;
    std::function<bool()> busy_;
    std::list<Task> running_;
    QTimer timer_;
};

}  // namespace toile::studio
