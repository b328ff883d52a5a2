#include "watcher.h"

#include <fmt/format.h>
#include <pthread.h>
#include <unistd.h>

#include <chrono>

namespace toile::cli {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::chrono::milliseconds patience{500};
constexpr int wake_signal = SIGUSR1;

void draw_bar(double fraction) {
    constexpr int width = 40;
    const std::string filled(static_cast<std::size_t>(fraction * width), '#');
    std::fputs(fmt::format("\r[{:<{}}] {:3.0f}%", filled, width, 100 * fraction).c_str(), stderr);
}

}  // namespace

Watcher::Watcher(Context& context) : context_(context) {
    // Every later thread inherits the block, so these signals reach the watcher alone.
    sigemptyset(&signals_);
    sigaddset(&signals_, SIGINT);
    sigaddset(&signals_, SIGTERM);
    sigaddset(&signals_, wake_signal);
    pthread_sigmask(SIG_BLOCK, &signals_, nullptr);
    thread_ = std::jthread([this](const std::stop_token& stop) { watch(stop); });
}

Watcher::~Watcher() {
    thread_.request_stop();
    pthread_kill(thread_.native_handle(), wake_signal);
}

void Watcher::watch(const std::stop_token& stop) {
    const bool terminal = isatty(STDERR_FILENO) != 0;
    const Clock::time_point start = Clock::now();
    Clock::time_point deadline = Clock::time_point::max();
    bool drawn = false;
    while (!stop.stop_requested()) {
        constexpr timespec tick{.tv_sec = 0, .tv_nsec = 100'000'000};
        if (const int signal = sigtimedwait(&signals_, nullptr, &tick); signal == SIGINT || signal == SIGTERM) {
            context_.progress.cancel();
            deadline = std::min(deadline, Clock::now() + patience);
        }
        if (Clock::now() > deadline) {
            context_.drop_files();
            std::fputs("toile: interrupted\n", stderr);
            _exit(interrupted_status);
        }
        if (terminal && Clock::now() > start + patience && context_.progress.fraction() > 0) {
            draw_bar(context_.progress.fraction());
            drawn = true;
        }
    }
    if (drawn) {
        std::fputs("\r\033[K", stderr);
    }
}

}  // namespace toile::cli
