#pragma once

#include <csignal>
#include <thread>

#include "toile/ops/context.h"

namespace toile::cli {

/// As shells report a program that Ctrl-C ended.
inline constexpr int interrupted_status = 128 + SIGINT;

/// While it lives, draws a progress bar on a terminal, and turns Ctrl-C into cancelling. Work that does not stop
/// within half a second ends with the process, once its staged files are gone. Make it before any other thread.
class Watcher {
public:
    explicit Watcher(Context& context);
    Watcher(const Watcher&) = delete;
    Watcher& operator=(const Watcher&) = delete;
    ~Watcher();

private:
    void watch(const std::stop_token& stop);

    Context& context_;
    sigset_t signals_{};
    std::jthread thread_;
};

}  // namespace toile::cli
