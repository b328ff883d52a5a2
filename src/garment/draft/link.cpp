#include <fmt/format.h>
#include <fmt/ranges.h>

#include <unordered_map>

#include "draft/formula_file.h"
#include "toile/core/error.h"
#include "toile/core/text.h"

namespace toile {
namespace {

constexpr std::size_t longest_chain = 200;

using Names = std::unordered_map<std::string, CellId>;

Error placed_at(const Cell& cell, const std::string& cause) {
    return Error(fmt::format("{}: {}", cell.where, cause));
}

Names names_in(const std::vector<Cell>& cells) {
    Names names;
    for (CellId id = 0; id < cells.size(); ++id) {
        const Cell& cell = cells[id];
        if (drafting_names().contains(cell.name)) {
            throw placed_at(cell, "a measurement has that name");
        }
        if (!cell.name.empty() && !names.emplace(cell.name, id).second) {
            throw placed_at(cell, fmt::format("{} has the same name", cells[names.at(cell.name)].where));
        }
    }
    return names;
}

[[noreturn]] void throw_unknown(const Cell& cell, const std::string& name, const std::vector<Cell>& cells) {
    std::vector<std::string> known;
    for (const Cell& other : cells) {
        if (!other.name.empty()) {
            const bool own = !cell.piece.empty() && other.piece == cell.piece && name.find('.') == std::string::npos;
            known.push_back(own ? other.name.substr(cell.piece.size() + 1) : other.name);
        }
    }
    for (const auto& [measurement, quantity] : drafting_names()) {
        known.push_back(measurement);
    }
    throw placed_at(cell, fmt::format("unknown name '{}'; did you mean '{}'?", valid_utf8(name.substr(0, 100)),
                                      nearest_name(name, known)));
}

class CycleFinder {
public:
    explicit CycleFinder(const std::vector<Cell>& cells) : cells_(cells), heights_(cells.size()) {}

    /// The length of the longest chain that starts at the cell.
    std::size_t visit(CellId id) {
        if (const auto start = std::ranges::find(chain_, id); start != chain_.end()) {
            std::vector<std::string> names;
            for (const CellId link : std::span(start, chain_.end())) {
                if (!cells_[link].name.empty()) {
                    names.push_back(cells_[link].name);
                }
            }
            throw placed_at(cells_[id], fmt::format("formulas go round in a circle: {} uses {}",
                                                    fmt::join(names, " uses "), names.front()));
        }
        if (chain_.size() + heights_[id] > longest_chain) {
            throw placed_at(cells_[id], fmt::format("formulas use one another more than {} deep", longest_chain));
        }
        if (heights_[id] == 0) {
            chain_.push_back(id);
            for (const CellId used : cells_[id].uses) {
                heights_[id] = std::max(heights_[id], visit(used));
            }
            chain_.pop_back();
            ++heights_[id];
        }
        return heights_[id];
    }

private:
    const std::vector<Cell>& cells_;
    std::vector<std::size_t> heights_;  ///< 0 until it is visited
    std::vector<CellId> chain_;
};

}  // namespace

void link_cells(std::vector<Cell>& cells) {
    Names names = names_in(cells);
    for (CellId id = 0; id < cells.size(); ++id) {
        if (!cells[id].formula) {
            continue;
        }
        for (const std::string& name : cells[id].formula->names()) {
            auto found = names.find(cells[id].piece + "." + name);
            found = found == names.end() ? names.find(name) : found;
            if (found == names.end()) {
                if (!drafting_names().contains(name)) {
                    throw_unknown(cells[id], name, cells);
                }
                found = names.emplace(name, cells.size()).first;
                cells.push_back({.kind = Cell::Kind::measurement, .name = name, .where = cells[id].where});
            }
            cells[id].uses.push_back(found->second);
        }
    }
    CycleFinder finder(cells);
    for (CellId id = 0; id < cells.size(); ++id) {
        finder.visit(id);
    }
}

}  // namespace toile
