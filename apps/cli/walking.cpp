#include "walking.h"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>

#include "session.h"
#include "toile/core/error.h"
#include "toile/core/math.h"
#include "toile/core/units.h"

namespace toile::cli {
namespace {

/// Points such as 2,3 or 2,0,3@1.5s, with spaces or semicolons between them. A space may also follow a comma.
Value::List read_path(const std::vector<std::string>& texts) {
    Value::List path;
    for (std::string text : texts) {
        std::ranges::replace(text, ';', ' ');
        std::istringstream words(text);
        for (std::string word; words >> word;) {
            for (std::string more; word.ends_with(',') && words >> more;) {
                word += more;
            }
            const std::size_t mark = word.find('@');
            const Value::List at = split_at_commas({word.substr(0, mark)});
            if (at.size() != 2 && at.size() != 3) {
                throw Error(
                    fmt::format("'{}' is no point: give X,Z or X,Y,Z, with spaces between points (--path)", word));
            }
            path.push_back(mark == std::string::npos
                               ? Value(at)
                               : Value(Value::Record{{"at", at}, {"pause", word.substr(mark + 1)}}));
        }
    }
    return path;
}

double read_speed(std::string_view text) {
    for (const auto& [unit, size] : {std::pair("km/h", 1 / 3.6), std::pair("mph", 0.44704), std::pair("m/s", 1.0)}) {
        if (text.ends_with(unit)) {
            return size * parse_amount(text.substr(0, text.rfind(unit)), Quantity::number).value;
        }
    }
    return parse_amount(text, Quantity::number).value;
}

/// A bare number is in degrees.
double read_angle(std::string_view text) {
    const Amount angle = parse_amount(text, Quantity::angle);
    return angle.had_unit ? angle.value : angle.value * radians(1);
}

}  // namespace

Value walk_parameters(const Arguments& arguments) {
    if (!arguments.has("walk") && !arguments.has("path")) {
        for (const char* option : {"speed", "start", "facing", "style"}) {
            if (arguments.has(option)) {
                throw Error(fmt::format("--{} needs --walk METRES or --path POINTS", option));
            }
        }
        return {};
    }
    Value parameters = Value::Record{};
    for (const auto& [option, name] :
         {std::pair("body", "body"), std::pair("walk", "distance"), std::pair("start", "start")}) {
        if (arguments.has(option)) {
            parameters[name] = arguments.last(option);
        }
    }
    if (arguments.has("path")) {
        parameters["path"] = read_path(arguments.all("path"));
    }
    if (arguments.has("speed")) {
        parameters["speed"] = read_speed(arguments.last("speed"));
    }
    if (arguments.has("facing")) {
        parameters["facing"] = read_angle(arguments.last("facing"));
    }
    for (const std::string& setting : arguments.all("style")) {
        const std::size_t equals = setting.find('=');
        if (equals == std::string::npos) {
            parameters["like"] = setting;
            continue;
        }
        std::string name = setting.substr(0, equals);
        std::ranges::replace(name, '-', '_');
        const std::string value = setting.substr(equals + 1);
        parameters["style"][name] = name == "lean" || name == "toe_out" ? Value(read_angle(value)) : Value(value);
    }
    return parameters;
}

}  // namespace toile::cli
