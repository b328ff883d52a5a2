#include "pattern/svg_shapes.h"

#include <fmt/format.h>

#include <charconv>
#include <cmath>
#include <map>
#include <numbers>
#include <tao/pegtl.hpp>

#include "pattern/curves.h"
#include "toile/core/error.h"
#include "toile/core/text.h"

namespace toile::traced {
namespace {

using Point = Eigen::Vector2d;
constexpr double degree = std::numbers::pi / 180;

/// A path's command, or a transform.
struct SvgCall {
    std::string name;
    std::vector<double> numbers;
};

namespace grammar {

using namespace tao::pegtl;

struct Gap : star<sor<space, one<','>>> {};
struct Digits : sor<seq<plus<digit>, opt<one<'.'>, star<digit>>>, seq<one<'.'>, plus<digit>>> {};
struct Number : seq<opt<one<'+', '-'>>, Digits, opt<one<'e', 'E'>, opt<one<'+', '-'>>, plus<digit>>> {};
struct Numbers : seq<Gap, star<Number, Gap>> {};
/// An arc's two flags need nothing between or after them.
struct Flag : one<'0', '1'> {};
struct ArcName : one<'A', 'a'> {};
struct Arc : seq<ArcName, Gap, plus<rep<3, Number, Gap>, rep<2, Flag, Gap>, rep<2, Number, Gap>>> {};
struct Letter : one<'M', 'm', 'L', 'l', 'H', 'h', 'V', 'v', 'C', 'c', 'S', 's', 'Q', 'q', 'T', 't', 'Z', 'z'> {};
struct Path : seq<Gap, star<sor<Arc, seq<Letter, Numbers>>>> {};
struct Word : plus<alpha> {};
struct Transforms : seq<Gap, star<Word, Gap, one<'('>, Numbers, one<')'>, Gap>> {};

template <class Rule>
struct Collect {};

struct CollectName {
    static void apply(const auto& input, std::vector<SvgCall>& calls) { calls.push_back({input.string(), {}}); }
};

struct CollectNumber {
    static void apply(const auto& input, std::vector<SvgCall>& calls) {
        double number = 0;
        const auto result = std::from_chars(input.begin() + (*input.begin() == '+' ? 1 : 0), input.end(), number);
        if (result.ec != std::errc() || std::abs(number) > 1e12) {
            throw Error(fmt::format("the number {} is out of range", input.string().substr(0, 40)));
        }
        calls.back().numbers.push_back(number);
    }
};

// clang-format off
template <> struct Collect<Letter> : CollectName {};
template <> struct Collect<ArcName> : CollectName {};
template <> struct Collect<Word> : CollectName {};
template <> struct Collect<Number> : CollectNumber {};
template <> struct Collect<Flag> : CollectNumber {};
// clang-format on

/// The first call has no name, and holds the numbers that come before any.
template <class Rule>
std::vector<SvgCall> calls_in(std::string_view text, std::string_view* rest = nullptr) {
    std::vector<SvgCall> calls(1);
    memory_input<tracking_mode::lazy> input(text.data(), text.size(), "");
    parse<Rule, Collect>(input, calls);
    const std::string_view left(input.current(), input.end());
    if (rest != nullptr) {
        *rest = left;
    } else if (!left.empty()) {
        throw Error(fmt::format("cannot read '{}'", valid_utf8(left.substr(0, 30))));
    }
    return calls;
}

}  // namespace grammar

class PathPen {
public:
    std::vector<Trace> traces;

    explicit PathPen(const Eigen::Affine2d& transform) : transform_(transform) {}  // NOLINT(modernize-pass-by-value)

    void run(const SvgCall& call) {
        static const std::map<char, std::size_t> counts{{'m', 2}, {'l', 2}, {'h', 1}, {'v', 1}, {'c', 6},
                                                        {'s', 4}, {'q', 4}, {'t', 2}, {'a', 7}, {'z', 0}};
        char kind = lower_case(call.name)[0];
        const bool relative = kind == call.name[0];
        const std::size_t count = counts.at(kind);
        if (count == 0 ? !call.numbers.empty() : call.numbers.empty() || call.numbers.size() % count != 0) {
            throw Error(fmt::format("the command {} has {} numbers", call.name, call.numbers.size()));
        }
        if (kind != 'm' && traces.empty()) {
            throw Error("it does not start with M");
        }
        if (kind == 'z') {
            traces.back().close();
            at_ = start_;
            last_ = kind;
        }
        for (std::size_t i = 0; i < call.numbers.size(); i += count) {
            step(kind, &call.numbers[i], relative ? at_ : Point::Zero());
            last_ = kind;
            kind = kind == 'm' ? 'l' : kind;
        }
    }

private:
    [[nodiscard]] Vec2 placed(const Point& point) const { return (transform_ * point).cast<float>(); }

    void step(char kind, const double* numbers, const Point origin) {  // NOLINT(performance-unnecessary-value-param)
        const auto point = [&](int i) -> Point { return origin + Point(numbers[i], numbers[i + 1]); };
        const auto mirrored = [&](std::string_view after) -> Point {
            return after.find(last_) == std::string_view::npos ? at_ : Point(2 * at_ - control_);
        };
        if (kind == 'm' || last_ == 'z') {
            start_ = at_ = kind == 'm' ? point(0) : at_;
            traces.push_back({.end = placed(at_)});
        }
        Trace& trace = traces.back();
        if (kind == 'c' || kind == 's') {
            const Point first = kind == 'c' ? point(0) : mirrored("cs");
            control_ = point(kind == 'c' ? 2 : 0);
            at_ = point(kind == 'c' ? 4 : 2);
            trace.go_to(placed(at_), EdgeShape::curve, {placed(first), placed(control_)});
        } else if (kind == 'q' || kind == 't') {
            control_ = kind == 'q' ? point(0) : mirrored("qt");
            at_ = point(kind == 'q' ? 2 : 0);
            trace.go_to(placed(at_), EdgeShape::curve, handles_of_quadratic(trace.end, placed(control_), placed(at_)));
        } else if (kind == 'a') {
            arc(Point(numbers[0], numbers[1]).cwiseAbs(), numbers[2] * degree, numbers[3] != 0, numbers[4] != 0,
                point(5));
        } else if (kind != 'm') {
            at_ = kind == 'h'   ? Point(origin.x() + numbers[0], at_.y())
                  : kind == 'v' ? Point(at_.x(), origin.y() + numbers[0])
                                : point(0);
            trace.go_to(placed(at_));
        }
    }

    /// It is solved where the ellipse is the unit circle.
    void arc(const Point& radii, double tilt, bool large, bool positive, const Point& end) {
        Trace& trace = traces.back();
        if (radii.minCoeff() > 0 && end != at_) {
            Eigen::Affine2d ellipse(Eigen::Rotation2Dd(tilt) * Eigen::Scaling(radii));
            Point half = ellipse.linear().inverse() * (end - at_) / 2;
            const double stretch = std::max(1.0, half.norm());
            ellipse.scale(stretch);
            half /= stretch;
            const double rise = std::sqrt(std::max(0.0, 1 - half.squaredNorm()));
            const Point centre = half + (large == positive ? -rise : rise) * Point(-half.y(), half.x()).normalized();
            const double small = 2 * std::atan2(half.norm(), rise);
            ellipse.pretranslate(at_ + ellipse.linear() * centre);
            trace.go_round(transform_ * ellipse, std::atan2(-centre.y(), -centre.x()),
                           (large ? 360 * degree - small : small) * (positive ? 1 : -1));
            trace.end = placed(end);
        }
        at_ = end;
        trace.go_to(placed(end));
    }

    Eigen::Affine2d transform_;
    Point at_ = Point::Zero();
    Point start_ = Point::Zero();
    Point control_ = Point::Zero();
    char last_ = 'm';
};

std::vector<SvgCall> rectangle(const Point& corner, const Point& size, Point radii) {
    if (radii.minCoeff() <= 0) {
        radii.setZero();
    }
    radii = radii.cwiseMin(size / 2);
    const Point flat = size - 2 * radii;
    const auto bend = [&](double x, double y) {
        return SvgCall{"a", {radii.x(), radii.y(), 0, 0, 1, x * radii.x(), y * radii.y()}};
    };
    return {{"M", {corner.x() + radii.x(), corner.y()}},
            {"h", {flat.x()}},
            bend(1, 1),
            {"v", {flat.y()}},
            bend(-1, 1),
            {"h", {-flat.x()}},
            bend(-1, -1),
            {"v", {-flat.y()}},
            bend(1, -1),
            {"z", {}}};
}

std::vector<SvgCall> commands_of(const pugi::xml_node& element, std::string_view kind) {
    const auto length = [&](const char* name, const char* otherwise = "") {
        return svg_length(element.attribute(name).as_string(element.attribute(otherwise).value())).pixels;
    };
    if (kind == "path") {
        std::vector<SvgCall> calls = grammar::calls_in<grammar::Path>(element.attribute("d").value());
        calls.erase(calls.begin());
        return calls;
    }
    if (kind == "line") {
        return {{"M", {length("x1"), length("y1"), length("x2"), length("y2")}}};
    }
    if ((kind == "polyline" || kind == "polygon") && !trimmed(element.attribute("points").value()).empty()) {
        const SvgCall points{"M", svg_numbers(element.attribute("points").value())};
        return kind == "polygon" ? std::vector{points, {"z", {}}} : std::vector{points};
    }
    if (kind == "rect") {
        return rectangle({length("x"), length("y")}, {length("width"), length("height")},
                         {length("rx", "ry"), length("ry", "rx")});
    }
    if (kind == "circle" || kind == "ellipse") {
        const Point radii(length("rx", "r"), length("ry", "r"));
        const auto half = [&](double way) {
            return SvgCall{"a", {radii.x(), radii.y(), 0, 0, 1, 2 * way * radii.x(), 0}};
        };
        return {{"M", {length("cx") - radii.x(), length("cy")}}, half(1), half(-1), {"z", {}}};
    }
    return {};
}

}  // namespace

std::vector<double> svg_numbers(std::string_view text) {
    return grammar::calls_in<grammar::Numbers>(text)[0].numbers;
}

SvgLength svg_length(std::string_view text) {
    static const std::map<std::string, double> pixels{{"", 1},           {"px", 1},         {"%", 0},
                                                      {"mm", 96 / 25.4}, {"cm", 96 / 2.54}, {"in", 96},
                                                      {"pt", 96 / 72.0}, {"pc", 16},        {"em", 16}};
    std::string_view rest;
    const std::vector<double> numbers = grammar::calls_in<grammar::Numbers>(text, &rest)[0].numbers;
    const auto unit = pixels.find(lower_case(trimmed(rest)));
    if (numbers.empty() && (rest.empty() || rest == "auto")) {
        return {};
    }
    if (numbers.size() != 1 || unit == pixels.end()) {
        throw Error(fmt::format("'{}' is not a length", valid_utf8(text.substr(0, 30))));
    }
    return {numbers[0] * unit->second, unit->second > 1 && unit->first != "em"};
}

Eigen::Affine2d svg_transform(std::string_view text) {
    Eigen::Affine2d transform = Eigen::Affine2d::Identity();
    for (const auto& [name, numbers] : grammar::calls_in<grammar::Transforms>(text == "none" ? "" : text)) {
        const std::size_t count = numbers.size();
        Eigen::Affine2d step = Eigen::Affine2d::Identity();
        if (name == "matrix" && count == 6) {
            step.affine() = Eigen::Map<const Eigen::Matrix<double, 2, 3>>(numbers.data());
        } else if (name == "translate" && (count == 1 || count == 2)) {
            step.translate(Point(numbers[0], count == 2 ? numbers[1] : 0));
        } else if (name == "scale" && (count == 1 || count == 2)) {
            step.scale(Point(numbers[0], numbers.back()));
        } else if (name == "rotate" && (count == 1 || count == 3)) {
            const Point centre = count == 3 ? Point(numbers[1], numbers[2]) : Point::Zero();
            step.translate(centre).rotate(numbers[0] * degree).translate(-centre);
        } else if ((name == "skewX" || name == "skewY") && count == 1) {
            (name == "skewX" ? step(0, 1) : step(1, 0)) = std::tan(numbers[0] * degree);
        } else if (!name.empty()) {
            throw Error(fmt::format("there is no transform {} of {} numbers", name, count));
        }
        transform = transform * step;
    }
    return transform;
}

std::vector<Trace> svg_traces(const pugi::xml_node& element, std::string_view kind, const Eigen::Affine2d& transform) {
    PathPen pen(transform);
    for (const SvgCall& call : commands_of(element, kind)) {
        pen.run(call);
    }
    std::erase_if(pen.traces, [](const Trace& trace) { return trace.edges.empty(); });
    return std::move(pen.traces);
}

}  // namespace toile::traced
