#include "toile/core/log.h"

#include <spdlog/logger.h>
#include <spdlog/sinks/dist_sink.h>
#include <spdlog/sinks/rotating_file_sink.h>
#include <spdlog/sinks/stdout_sinks.h>

#include <array>

#include "toile/core/error.h"

namespace toile {
namespace {

spdlog::level::level_enum spdlog_level(LogLevel level) {
    constexpr std::array levels{spdlog::level::debug, spdlog::level::info, spdlog::level::warn, spdlog::level::err};
    return levels.at(static_cast<std::size_t>(level));
}

struct Log {
    std::shared_ptr<spdlog::sinks::dist_sink_mt> places = std::make_shared<spdlog::sinks::dist_sink_mt>();
    spdlog::logger logger{"toile", places};

    Log() {
        logger.set_level(spdlog::level::debug);
        logger.flush_on(spdlog::level::debug);
    }
};

Log& the_log() {
    static Log log;
    return log;
}

void add_place(const spdlog::sink_ptr& sink, LogLevel lowest) {
    sink->set_level(spdlog_level(lowest));
    sink->set_pattern("%Y-%m-%d %H:%M:%S.%e %l: %v");
    the_log().places->add_sink(sink);
}

}  // namespace

void log_line(LogLevel level, std::string_view text) {
    the_log().logger.log(spdlog_level(level), spdlog::string_view_t(text.data(), text.size()));
}

void log_to_standard_error(LogLevel lowest) {
    add_place(std::make_shared<spdlog::sinks::stderr_sink_mt>(), lowest);
}

void log_to_file(const std::filesystem::path& path, LogLevel lowest) {
    try {
        add_place(std::make_shared<spdlog::sinks::rotating_file_sink_mt>(path.string(), 1'000'000, 1), lowest);
    } catch (const spdlog::spdlog_ex& error) {
        throw Error(error.what(), path.string());
    }
}

}  // namespace toile
