#pragma once

#include <filesystem>
#include <string_view>

namespace toile {

enum class LogLevel { debug, info, warning, error };

/// Adds a line to the log, from any thread. The log is for finding faults; what a user must see goes in a report.
/// Until a program names a place for it, nothing is written.
void log_line(LogLevel level, std::string_view text);

/// Also sends lines from `lowest` up to standard error.
void log_to_standard_error(LogLevel lowest);

/// Also sends lines from `lowest` up to a file that is kept under a megabyte. Throws Error if it cannot be opened.
void log_to_file(const std::filesystem::path& path, LogLevel lowest);

}  // namespace toile
