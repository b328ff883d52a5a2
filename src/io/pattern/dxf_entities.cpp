#include "pattern/dxf_entities.h"

#include <dxflib/dl_creationadapter.h>
#include <dxflib/dl_dxf.h>
#include <fmt/format.h>
#include <glib.h>

#include <charconv>
#include <cmath>
#include <map>
#include <memory>
#include <numbers>
#include <sstream>
#include <utility>

#include "toile/core/error.h"
#include "toile/core/text.h"

namespace toile::traced {
namespace {

constexpr std::size_t longest_value = 1000;  // dxflib's buffer holds 1,024
constexpr double most_points = 1e5;
constexpr double full_turn = 2 * std::numbers::pi;

template <class Number>
std::optional<Number> number_in(std::string_view text, int base = 10) {
    text.remove_prefix(text.starts_with('+') ? 1 : 0);
    Number number{};
    std::from_chars_result result{};
    if constexpr (std::is_integral_v<Number>) {
        result = std::from_chars(text.begin(), text.end(), number, base);
    } else {
        result = std::from_chars(text.begin(), text.end(), number);
    }
    return result.ec == std::errc() && result.ptr == text.end() ? std::optional(number) : std::nullopt;
}

using BlockLines = std::map<std::string, int>;

void check_value(std::string_view kind, int code, std::string value, int line) {
    const bool is_count = (kind == "LWPOLYLINE" && code == 90) || (kind == "SPLINE" && code >= 72 && code <= 74);
    if (!is_count && (code < 10 || code > 59)) {
        return;
    }
    std::ranges::replace(value, ',', '.');
    const std::optional<double> number = number_in<double>(value);
    if (!number || !std::isfinite(*number)) {
        throw Error(fmt::format("'{}' is not a number", valid_utf8(value.substr(0, 40))), {}, line);
    }
    if (is_count && (*number < 0 || *number > most_points)) {
        throw Error(fmt::format("a {} has {} points; the limit is {}", kind, *number, most_points), {}, line);
    }
}

/// The groups up to EOF, one line each. dxflib itself takes a bad number for 0, and a file cut short for a whole one.
std::string checked_groups(std::string_view text, BlockLines& block_lines) {
    if (text.starts_with("AutoCAD Binary DXF") || text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) {
        throw Error(text[0] == 'A' ? "this is binary DXF: save it as ASCII DXF"
                                   : "the file is UTF-16 text: save it as UTF-8");
    }
    text.remove_prefix(text.starts_with("\xEF\xBB\xBF") ? 3 : 0);
    const char line_end = text.find('\n') == std::string_view::npos ? '\r' : '\n';
    int line = 0;
    const auto next_line = [&] {
        const std::string_view found = text.substr(0, text.find(line_end));
        text.remove_prefix(std::min(found.size() + 1, text.size()));
        ++line;
        return trimmed(found);
    };
    std::string groups;
    std::string_view last_kind;
    while (!text.empty()) {
        const std::string_view word = next_line();
        if (word.empty()) {
            continue;
        }
        const std::optional<int> code = number_in<int>(word);
        if (!code) {
            throw Error(fmt::format("{}'{}' stands where a group code should",
                                    groups.empty() ? "this is no DXF file: " : "", valid_utf8(word.substr(0, 40))),
                        {}, line);
        }
        const std::string_view value = next_line().substr(0, longest_value);
        check_value(last_kind, *code, std::string(value), line);
        if (*code == 2 && last_kind == "BLOCK") {
            block_lines.emplace(value, line);
        }
        fmt::format_to(std::back_inserter(groups), "{}\n{}\n", *code, value);
        last_kind = *code == 0 ? value : last_kind;
        if (last_kind == "EOF") {
            return groups;
        }
    }
    if (last_kind != "ENDSEC" || groups.find("\nENTITIES\n") == std::string::npos) {
        throw Error(groups.empty() ? "the file is empty" : "the file is cut short", {}, groups.empty() ? 0 : line);
    }
    return groups + "0\nEOF\n";
}

/// Replaces each \U+XXXX.
std::string unescaped(std::string_view text) {
    const auto unit_at = [&](std::size_t at) {
        return text.substr(at).starts_with("\\U+") && at + 7 <= text.size()
                   ? number_in<unsigned>(text.substr(at + 3, 4), 16)
                   : std::nullopt;
    };
    std::string plain;
    for (std::size_t at = 0; at < text.size();) {
        std::optional<unsigned> code = unit_at(at);
        if (!code) {
            plain += text[at++];
            continue;
        }
        at += 7;
        if (const auto low = unit_at(at); low && (*code & 0xFC00U) == 0xD800) {
            code = 0x10000 + ((*code & 0x3FFU) << 10U) + (*low & 0x3FFU);
            at += 7;
        }
        std::array<char, 8> bytes{};
        plain.append(bytes.data(), g_unichar_to_utf8(*code, bytes.data()));
    }
    return valid_utf8(plain);
}

struct Spline {
    std::size_t degree = 0;
    std::vector<double> knots;
    std::vector<Eigen::Vector3d> controls;  ///< x and y times the weight, and the weight
    Trace through;                          ///< its fit points

    /// De Boor's algorithm, within the span that starts at knot k.
    [[nodiscard]] Vec2 at(std::size_t k, double t) const {
        std::vector<Eigen::Vector3d> points(&controls[k - degree], &controls[k] + 1);
        for (std::size_t round = 1; round <= degree; ++round) {
            for (std::size_t j = degree; j >= round; --j) {
                const double share = (t - knots[j + k - degree]) / (knots[j + 1 + k - round] - knots[j + k - degree]);
                points[j] = (1 - share) * points[j - 1] + share * points[j];
            }
        }
        return points[degree].hnormalized().cast<float>();
    }

    /// A span of a plain spline up to the third degree is the Bézier curve through four of its points.
    [[nodiscard]] Trace trace() const {
        if (degree < 1 || degree > 11 || knots.size() != controls.size() + degree + 1 ||
            !std::ranges::is_sorted(knots)) {
            return through;
        }
        const bool plain =
            degree <= 3 && std::ranges::all_of(controls, [&](const auto& c) { return c.z() == controls[0].z(); });
        const int parts = plain ? 1 : 4;
        Trace trace;
        for (std::size_t k = degree; k < controls.size(); ++k) {
            for (int part = 0; part < parts && knots[k] < knots[k + 1]; ++part) {
                const auto p = [&](int third) {
                    return at(k, std::lerp(knots[k], knots[k + 1], (part + third / 3.0) / parts));
                };
                trace.end = trace.edges.empty() ? p(0) : trace.end;
                trace.go_to(p(3), EdgeShape::curve,
                            {(-5 * p(0) + 18 * p(1) - 9 * p(2) + 2 * p(3)) / 6,
                             (2 * p(0) - 9 * p(1) + 18 * p(2) - 5 * p(3)) / 6});
            }
        }
        return trace;
    }
};

class Collector : public DL_CreationAdapter {
public:
    DxfDrawing drawing;

    explicit Collector(BlockLines block_lines) : block_lines_(std::move(block_lines)) {}

    void setVariableInt(const std::string& name, int value, int /*code*/) override {
        drawing.insertion_units = name == "$INSUNITS" ? value : drawing.insertion_units;
    }
    void setVariableString(const std::string& name, const std::string& value, int /*code*/) override {
        if (name == "$DWGCODEPAGE" && lower_case(value).starts_with("ansi_")) {
            code_page_ = "CP" + value.substr(5);
        }
    }
    void addBlock(const DL_BlockData& data) override {
        finish();
        drawing.blocks.push_back(
            {.name = decoded(data.name), .line = block_lines_[data.name], .base = point(data.bpx, data.bpy)});
        in_block_ = true;
    }
    void endBlock() override {
        finish();
        in_block_ = false;
    }
    void addPoint(const DL_PointData& data) override { begin(point(data.x, data.y)); }
    void addLine(const DL_LineData& data) override { begin(point(data.x1, data.y1)).go_to(point(data.x2, data.y2)); }
    void addArc(const DL_ArcData& data) override {
        add_round(Eigen::Translation2d(data.cx, data.cy) * Eigen::Scaling(data.radius), data.angle1 * full_turn / 360,
                  data.angle2 * full_turn / 360);
        flip_if_seen_from_below();
    }
    void addCircle(const DL_CircleData& data) override { addArc({data.cx, data.cy, 0, data.radius, 0, 360}); }
    void addEllipse(const DL_EllipseData& data) override {
        const double minor = seen_from_below() ? -data.ratio : data.ratio;
        Eigen::Affine2d ellipse(Eigen::Translation2d(data.cx, data.cy));
        ellipse.linear() << data.mx, -minor * data.my, data.my, minor * data.mx;
        add_round(ellipse, data.angle1, data.angle2);
    }
    void addPolyline(const DL_PolylineData& data) override {
        finish();
        polyline_ = {.layer = layer(), .closed = (data.flags & 1) != 0, .flipped = seen_from_below()};
    }
    void addVertex(const DL_VertexData& data) override {
        if (polyline_) {
            polyline_->vertices.push_back(data);
        }
    }
    void addSpline(const DL_SplineData& data) override {
        begin(Vec2::Zero());
        spline_ = {.degree = data.degree};
    }
    void addKnot(const DL_KnotData& data) override { spline_.value().knots.push_back(data.k); }
    void addControlPoint(const DL_ControlPointData& data) override {
        const double weight = data.w > 0 ? data.w : 1;
        spline_.value().controls.emplace_back(data.x * weight, data.y * weight, weight);
    }
    void addFitPoint(const DL_FitPointData& data) override {
        Trace& through = spline_.value().through;
        through.end = std::exchange(spline_has_start_, true) ? through.end : point(data.x, data.y);
        through.go_to(point(data.x, data.y));
    }
    void addInsert(const DL_InsertData& data) override {
        block().inserts.emplace_back(decoded(data.name), Eigen::Translation2d(data.ipx, data.ipy) *
                                                             Eigen::Rotation2Dd(data.angle * full_turn / 360) *
                                                             Eigen::Scaling(data.sx, data.sy));
    }
    void addText(const DL_TextData& data) override {
        block().captions.push_back({decoded(data.text), point(data.ipx, data.ipy), data.height});
    }
    void addMText(const DL_MTextData& data) override {
        for (std::size_t start = 0; start < data.text.size();) {
            const std::size_t end = std::min(data.text.find("\\P", start), data.text.size());
            block().captions.push_back(
                {decoded(data.text.substr(start, end - start)), point(data.ipx, data.ipy), data.height});
            start = end + 2;
        }
    }

    /// Polylines and splines come a point at a time, and end only where something else starts.
    void finish() {
        if (spline_) {
            block().shapes.back().trace = spline_->trace();
            if (block().shapes.back().trace.edges.empty()) {
                block().shapes.pop_back();
            }
        } else if (polyline_ && !polyline_->vertices.empty()) {
            block().shapes.push_back({polyline_->layer, polyline_->trace()});
        }
        spline_.reset();
        spline_has_start_ = false;
        polyline_.reset();
    }

private:
    struct Polyline {
        int layer;
        bool closed;
        bool flipped;
        std::vector<DL_VertexData> vertices;

        [[nodiscard]] Trace trace() const {
            Trace trace{.end = point(vertices[0].x, vertices[0].y)};
            for (std::size_t i = 1; i < vertices.size() + (closed ? 1 : 0); ++i) {
                const Vec2 next = point(vertices[i % vertices.size()].x, vertices[i % vertices.size()].y);
                const Vec2 half = (next - trace.end) / 2;
                if (const auto bulge = static_cast<float>(vertices[i - 1].bulge); std::abs(bulge) > 1e-6F) {
                    trace.go_to(next, EdgeShape::arc, {trace.end + half + bulge * Vec2(half.y(), -half.x())});
                } else {
                    // Even a step that goes nowhere, so that each size has as many as the others.
                    trace.edges.push_back({.start = std::exchange(trace.end, next)});
                }
            }
            trace.transform(Eigen::Affine2d(Eigen::Scaling(flipped ? -1.0 : 1.0, 1.0)));
            return trace;
        }
    };

    static Vec2 point(double x, double y) { return Eigen::Vector2d(x, y).cast<float>(); }
    DxfBlock& block() { return in_block_ ? drawing.blocks.back() : drawing.top; }
    int layer() { return number_in<int>(getAttributes().getLayer()).value_or(0); }
    bool seen_from_below() { return getExtrusion()->getDirection()[2] < 0; }

    void flip_if_seen_from_below() {
        block().shapes.back().trace.transform(Eigen::Affine2d(Eigen::Scaling(seen_from_below() ? -1.0 : 1.0, 1.0)));
    }

    Trace& begin(const Vec2& start) {
        finish();
        block().shapes.push_back({layer(), {.end = start}});
        return block().shapes.back().trace;
    }

    void add_round(const Eigen::Affine2d& ellipse, double from, double to) {
        const double sweep = to - from - full_turn * std::floor((to - from) / full_turn - 1e-7);
        Trace& trace = begin((ellipse * Eigen::Vector2d(std::cos(from), std::sin(from))).cast<float>());
        trace.go_round(ellipse, from, sweep);
        trace.end = sweep > full_turn - 1e-5 ? trace.start() : trace.end;
    }

    /// Files before AutoCAD 2007 are in the code page that they name.
    [[nodiscard]] std::string decoded(const std::string& text) const {
        const std::unique_ptr<char, decltype(&g_free)> converted(
            g_utf8_validate(text.c_str(), -1, nullptr) != 0
                ? nullptr
                : g_convert(text.c_str(), -1, "UTF-8", code_page_.c_str(), nullptr, nullptr, nullptr),
            g_free);
        return unescaped(converted ? converted.get() : text);
    }

    BlockLines block_lines_;
    std::string code_page_ = "CP1252";
    bool in_block_ = false;
    std::optional<Polyline> polyline_;
    std::optional<Spline> spline_;
    bool spline_has_start_ = false;
};

}  // namespace

DxfDrawing parse_dxf(std::string_view text) {
    BlockLines block_lines;
    std::istringstream groups(checked_groups(text, block_lines));
    Collector collector(std::move(block_lines));
    DL_Dxf().in(groups, &collector);
    collector.finish();
    return std::move(collector.drawing);
}

}  // namespace toile::traced
