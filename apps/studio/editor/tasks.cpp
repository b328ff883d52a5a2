#include "editor/tasks.h"

#include <QThread>

namespace toile::studio {

using namespace std::chrono_literals;

Tasks::Tasks(std::function<void(const std::function<void()>&)> guard, std::function<bool()> busy)
    : guard_(std::move(guard)), busy_(std::move(busy)) {
    timer_.setInterval(20ms);
    connect(&timer_, &QTimer::timeout, this, [this] {
        if (!busy_()) {
            poll();
        }
    });
}

Tasks::~Tasks() {
    for (const Task& task : running_) {
        task.cancel();
    }
}

void Tasks::start(const QString& title, Scene scene, Call call, std::function<void(const Job&)> finish) {
    const auto job = std::make_shared<Job>(std::move(scene), std::move(call));
    add({.title = title,
         .done = [job] { return job->done(); },
         .fraction = [job] { return job->fraction(); },
         .cancel = [job] { job->cancel(); },
         .finish = [job, finish = std::move(finish)] { finish(*job); },
         .glimpse = [job] { return job->glimpse(); }});
}

void Tasks::start(const QString& title, std::function<void(const Progress&)> work, std::function<void()> finish) {
    const Progress progress;
    const std::shared_future<void> result = std::async(std::launch::async, std::move(work), progress);
    add({.title = title,
         .done = [result] { return result.wait_for(0s) == std::future_status::ready; },
         .fraction = [progress] { return progress.fraction(); },
         .cancel = [progress] { progress.cancel(); },
         .finish =
             [result, finish = std::move(finish)] {
                 result.get();
                 finish();
             }});
}

const Tasks::Task* Tasks::shown() const {
    const auto found = std::ranges::find_if(running_, [](const Task& task) { return !task.title.isEmpty(); });
    return found == running_.end() ? nullptr : &*found;
}

std::shared_ptr<const Frame> Tasks::glimpse() const {
    for (const Task& task : running_) {
        if (auto frame = task.glimpse ? task.glimpse() : nullptr) {
            return frame;
        }
    }
    return nullptr;
}

void Tasks::wait() {
    for (poll(); !idle(); poll()) {
        QThread::msleep(2);
    }
}

void Tasks::cancel(const QString& title) const {
    for (const Task& task : running_) {
        if (task.title == title) {
            task.cancel();
        }
    }
}

void Tasks::stop(const QString& title) {
    const auto next = [&] { return std::ranges::find(running_, title, &Task::title); };
    for (auto found = next(); found != running_.end(); found = next()) {
        found->cancel();
        QThread::msleep(1);
        poll();
    }
}

void Tasks::add(Task task) {
    running_.push_back(std::move(task));
    timer_.start();
    progressed.send();
}

void Tasks::poll() {
    // A task's end may start or wait for others, so the list is searched afresh each time.
    const auto next = [this] { return std::ranges::find_if(running_, [](const Task& task) { return task.done(); }); };
    for (auto found = next(); found != running_.end(); found = next()) {
        const Task task = std::move(*found);
        running_.erase(found);
        guard_(task.finish);
    }
    if (idle()) {
        timer_.stop();
    }
    progressed.send();
}

}  // namespace toile::studio
