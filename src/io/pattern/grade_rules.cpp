#include "pattern/grade_rules.h"

#include <fmt/format.h>

#include <limits>
#include <locale>
#include <sstream>

#include "toile/core/error.h"
#include "toile/core/text.h"

namespace toile::traced {
namespace {

constexpr std::size_t most_sizes = 200;

/// Points, and how far each moves.
using Moves = std::vector<std::pair<Vec2, Vec2>>;

template <class T>
std::optional<std::vector<T>> items_in(std::string text) {
    std::ranges::replace(text, ',', ' ');
    std::istringstream stream(text + " ");
    stream.imbue(std::locale::classic());
    std::vector<T> items{std::istream_iterator<T>(stream), {}};
    return stream.eof() ? std::optional(items) : std::nullopt;
}

/// For each corner of a trace, its end included; nothing if none has a rule.
std::optional<Moves> moves_along(const Trace& trace, const Moves& ruled) {
    Moves moves;
    std::vector<float> lengths;
    std::vector<std::size_t> fixed;
    for (std::size_t i = 0; i <= trace.edges.size(); ++i) {
        const Vec2& point = i < trace.edges.size() ? trace.edges[i].start : trace.end;
        const auto rule =
            std::ranges::find_if(ruled, [&](const auto& one) { return (one.first - point).norm() < 5e-5F; });
        lengths.push_back(i == 0 ? 0 : lengths.back() + (point - moves.back().first).norm());
        moves.emplace_back(point, rule == ruled.end() ? Vec2::Zero() : rule->second);
        if (rule != ruled.end()) {
            fixed.push_back(i);
        }
    }
    if (fixed.empty()) {
        return {};
    }
    for (std::size_t i = 0; i < moves.size(); ++i) {
        const auto next = std::ranges::lower_bound(fixed, i);
        if (next != fixed.end() && *next == i) {
            continue;
        }
        const bool round = trace.is_closed();
        const std::size_t after = next != fixed.end() ? *next : round ? fixed.front() : fixed.back();
        const std::size_t before = next != fixed.begin() ? next[-1] : round ? fixed.back() : fixed.front();
        const auto onwards = [&](std::size_t from, std::size_t to) {
            return lengths[to] - lengths[from] + (to < from ? lengths.back() : 0);
        };
        const float share = onwards(before, i) / std::max(onwards(before, i) + onwards(i, after), 1e-9F);
        moves[i].second = (1 - share) * moves[before].second + share * moves[after].second;
    }
    return moves;
}

Vec2 move_nearest(const Vec2& point, std::span<const Moves> outlines) {
    float least = std::numeric_limits<float>::max();
    Vec2 move = Vec2::Zero();
    for (const Moves& line : outlines) {
        for (std::size_t i = 1; i < line.size(); ++i) {
            const Vec2 along = line[i].first - line[i - 1].first;
            const float share = std::clamp(along.dot(point - line[i - 1].first) / along.squaredNorm(), 0.0F, 1.0F);
            if (const float distance = (line[i - 1].first + share * along - point).norm(); distance < least) {
                least = distance;
                move = (1 - share) * line[i - 1].second + share * line[i].second;
            }
        }
    }
    return move;
}

void move_piece(TracedPiece& piece, const Moves& ruled) {
    std::vector<Moves> outlines;
    std::vector<Trace> cuts = chained(piece.all(Role::cut));
    std::erase_if(piece.markings, [](const Marking& marking) { return marking.role == Role::cut; });
    for (Trace& cut : cuts) {
        outlines.push_back(moves_along(cut, ruled).value_or(Moves()));
        piece.markings.push_back({.role = Role::cut, .trace = std::move(cut)});
    }
    for (Marking& marking : piece.markings) {
        Trace& trace = marking.trace;
        const std::optional<Moves> moves = moves_along(trace, ruled);
        // What lies well inside a piece stays, unless it has a rule.
        if (!moves && (marking.role == Role::grain || marking.role == Role::hole || marking.role == Role::drill)) {
            continue;
        }
        Vec2 at_end = moves ? moves->back().second : move_nearest(trace.end, outlines);
        trace.end += at_end;
        for (std::size_t i = trace.edges.size(); i-- > 0;) {
            PatternEdge& edge = trace.edges[i];
            const Vec2 at_start = moves ? (*moves)[i].second : move_nearest(edge.start, outlines);
            edge.start += at_start;
            for (Vec2& control : edge.controls) {
                control += (at_start + at_end) / 2;
            }
            at_end = at_start;
        }
    }
}

}  // namespace

GradeRules parse_grade_rules(std::string_view text, double metric) {
    GradeRules rules;
    std::map<long, std::pair<int, std::vector<double>>> numbers;  // with the line of each rule
    std::vector<double>* open_rule = nullptr;
    double metres = metric;
    std::istringstream lines{valid_utf8(text)};
    int line_number = 0;
    for (std::string line; std::getline(lines, line) && lower_case(trimmed(line)) != "end";) {
        ++line_number;
        const std::size_t colon = line.find(':');
        const std::string key = colon == std::string::npos ? "" : lower_case(trimmed(line.substr(0, colon)));
        const std::string value(trimmed(std::string_view(line).substr(colon + 1)));
        if (key == "size list") {
            rules.sizes = items_in<std::string>(value).value();
        } else if (key == "units") {
            metres = lower_case(value) == "english" ? 0.0254 : metric;
        } else if (key == "rule" || (key.empty() && open_rule != nullptr)) {
            auto read = items_in<double>(key.empty()                              ? value
                                         : lower_case(value).starts_with("delta") ? value.substr(5)
                                                                                  : "?");
            if (!read || (key == "rule" && (read->empty() || std::abs(read->front()) > 1e9))) {
                throw Error(fmt::format("cannot read the rule '{}'", value.substr(0, 40)), {}, line_number);
            }
            if (key == "rule") {
                open_rule = &(numbers[std::lround(read->front())] = {line_number, {}}).second;
            }
            open_rule->insert(open_rule->end(), read->begin() + (key == "rule" ? 1 : 0), read->end());
        }
    }
    if (rules.sizes.empty() || rules.sizes.size() > most_sizes) {
        throw Error(fmt::format("it needs a SIZE LIST of 1 to {} sizes", most_sizes));
    }
    for (const auto& [rule, given] : numbers) {
        const auto& [line, values] = given;
        if (values.size() != 2 * rules.sizes.size()) {
            throw Error(fmt::format("rule {} has {} numbers, and needs two for each of {} sizes", rule, values.size(),
                                    rules.sizes.size()),
                        {}, line);
        }
        for (std::size_t i = 0; i < values.size(); i += 2) {
            rules.moves[rule].emplace_back(values[i] * metres, values[i + 1] * metres);
        }
    }
    return rules;
}

std::vector<TracedPiece> graded(const TracedPiece& sample, std::span<const Caption> captions, const GradeRules& rules) {
    std::vector<TracedPiece> pieces(rules.sizes.size(), sample);
    for (std::size_t size = 0; size < pieces.size(); ++size) {
        Moves ruled;
        for (const Caption& caption : captions) {
            if (caption.text.starts_with('#')) {
                const long number = std::strtol(caption.text.c_str() + 1, nullptr, 10);
                if (const auto rule = rules.moves.find(number); rule != rules.moves.end()) {
                    ruled.emplace_back(caption.at, rule->second[size]);
                } else if (number != 0) {
                    throw Error(
                        fmt::format("piece '{}' uses grade rule {}, which its .rul file lacks", sample.name, number),
                        {}, sample.line);
                }
            }
        }
        pieces[size].size = rules.sizes[size];
        move_piece(pieces[size], ruled);
    }
    return pieces;
}

}  // namespace toile::traced
