#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <set>

#include "draft/json_fields.h"
#include "toile/core/error.h"

namespace toile {

void refuse_repeated_names(const std::string& text) {
    using Json = nlohmann::json;
    struct Level {
        std::set<std::string> names;
        std::string last;
    };
    std::vector<Level> levels;
    const auto watch = [&](int /*depth*/, Json::parse_event_t event, const Json& parsed) {
        if (event == Json::parse_event_t::object_start) {
            levels.emplace_back();
        } else if (event == Json::parse_event_t::object_end) {
            levels.pop_back();
        } else if (event == Json::parse_event_t::key) {
            levels.back().last = parsed.get<std::string>();
            if (!levels.back().names.insert(levels.back().last).second) {
                std::string path;
                for (const Level& level : levels) {
                    path += (path.empty() ? "" : ".") + level.last.substr(0, 60);
                }
                throw Error(fmt::format("'{}' is given twice", path));
            }
        }
        return true;
    };
    [[maybe_unused]] const Json parsed = Json::parse(text, watch, true, true);
}

}  // namespace toile
