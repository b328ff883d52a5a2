#include "toile/garment/steps.h"

#include <cmath>
#include <utility>

#include "surgery.h"
#include "toile/core/fields.h"
#include "toile/core/text.h"
#include "toile/garment/step_kinds.h"

namespace toile {
namespace {

/// Marks all round the outline, and one at each of the points that lies on it.
std::vector<OutlineMark> marks_for(const PatternPiece& piece, const std::vector<Vec2>& points) {
    std::vector<OutlineMark> marks;
    const std::vector<EdgePath> paths = edge_paths(piece.outline);
    for (std::size_t e = 0; e < paths.size() && !points.empty(); ++e) {
        std::vector<float> shares{0};
        if (paths[e].points().size() > 2) {
            shares = {0, 0.25F, 0.5F, 0.75F};
        }
        for (const Vec2& point : points) {
            const float share = paths[e].nearest_share(point);
            if (share < 1 && (paths[e].at(share) - point).norm() < same_point) {
                shares.push_back(share);
            }
        }
        std::ranges::sort(shares);
        shares.erase(std::unique(shares.begin(), shares.end()), shares.end());
        for (const float share : shares) {
            marks.push_back({piece.outline[e].name, share, paths[e].at(share)});
        }
    }
    return marks;
}

/// How far each point of a piece has moved since its marks were made: theirs, spread by mean value coordinates, which
/// are exact on the outline and for a piece that was only scaled, sheared or moved.
class Drift {
public:
    Drift(const PatternPiece& piece, const std::vector<OutlineMark>& marks) {
        const std::vector<std::string> names = edge_names(piece);
        for (const OutlineMark& mark : marks) {
            if (std::ranges::find(names, mark.edge) != names.end()) {
                was_.push_back(mark.was);
                moved_.emplace_back(edge_path(piece, mark.edge).at(mark.at) - mark.was);
            }
        }
    }

    [[nodiscard]] Vec2 at(const Vec2& point) const {
        Eigen::Vector2d sum = Eigen::Vector2d::Zero();
        double total = 0;
        for (std::size_t i = 0; i < was_.size(); ++i) {
            const std::size_t j = (i + 1) % was_.size();
            const float t = share_along(point, was_[i], was_[j]);
            if ((was_[i] + t * (was_[j] - was_[i]) - point).norm() < 1e-5F) {
                return moved_[i] + t * (moved_[j] - moved_[i]);
            }
            const Eigen::Vector2d a = (was_[i] - point).cast<double>();
            const Eigen::Vector2d b = (was_[j] - point).cast<double>();
            const double half_tangent = ((a.x() * b.y()) - (a.y() * b.x())) / ((a.norm() * b.norm()) + a.dot(b));
            sum += half_tangent * (moved_[i].cast<double>() / a.norm() + moved_[j].cast<double>() / b.norm());
            total += half_tangent * ((1 / a.norm()) + (1 / b.norm()));
        }
        return total == 0 ? Vec2::Zero() : Vec2((sum / total).cast<float>());
    }

    void operator()(std::span<Vec2* const> points, bool as_one) const {
        Vec2 centre = Vec2::Zero();
        for (const Vec2* point : points) {
            centre += *point / static_cast<float>(points.size());
        }
        for (Vec2* point : points) {
            *point += at(as_one ? centre : *point);
        }
    }

private:
    std::vector<Vec2> was_;
    std::vector<Vec2> moved_;
};

template <class Kind>
void make(const Pattern& pattern, PatternStep& step) {
    auto edit = from_value<Kind>(step.parameters);
    if constexpr (requires { edit.prepare(pattern); }) {
        edit.prepare(pattern);
    }
    if constexpr (requires { &Kind::move_points; }) {
        std::vector<Vec2> points;
        edit.move_points([&](std::span<Vec2* const> more, bool /*as_one*/) {
            std::ranges::transform(more, std::back_inserter(points), [](const Vec2* point) { return *point; });
        });
        step.marks = marks_for(pattern.pieces[piece_index(pattern, edit.piece)], points);
    }
    step.parameters = to_value(edit);
}

template <class Kind>
void replay(Pattern& pattern, const PatternStep& step) {
    auto edit = from_value<Kind>(step.parameters);
    if constexpr (requires { &Kind::move_points; }) {
        edit.move_points(Drift(piece_named(pattern, edit.piece), step.marks));
    }
    if constexpr (std::same_as<Kind, SetPieceTexture>) {
        piece_named(pattern, edit.piece).texture = step.texture;
    }
    edit.apply(pattern);
}

struct KnownKind {
    StepInfo info;
    void (*make)(const Pattern& pattern, PatternStep& step);
    void (*apply)(Pattern& pattern, const PatternStep& step);
};

const KnownKind& kind_named(std::string_view name) {
    static const auto kinds =
        StepKinds::map([]<class Kind>() { return KnownKind{Kind::info, make<Kind>, replay<Kind>}; });
    std::vector<std::string> names;
    for (const KnownKind& kind : kinds) {
        if (kind.info.name == name) {
            return kind;
        }
        names.emplace_back(kind.info.name);
    }
    throw_unknown_name("step", name, names);
}

Pattern changed_in_one_size(const Pattern& pattern, const PatternStep& step) {
    Pattern changed = pattern;
    kind_named(step.kind).apply(changed, step);
    check_changes(changed, pattern);
    for (PatternPiece& piece : changed.pieces) {
        const auto before = std::ranges::find(pattern.pieces, piece.name, &PatternPiece::name);
        if (before != pattern.pieces.end() && before->outline != piece.outline) {
            piece.cut_line.clear();
        }
    }
    return changed;
}

/// The sizes share their seams, and the pieces that have no size: those are the first size's.
Pattern changed_in_every_size(const Pattern& pattern, const std::vector<std::string>& sizes, const PatternStep& step) {
    const Value* named = step.parameters.find("piece");
    std::optional<Pattern> all;
    std::vector<PatternPiece> pieces;
    for (const std::string& size : sizes) {
        Pattern one = in_size(pattern, size);
        if (named == nullptr || std::ranges::find(one.pieces, named->text(), &PatternPiece::name) != one.pieces.end()) {
            one = changed_in_one_size(one, step);
            all = all.value_or(one);
        }
        std::ranges::copy_if(one.pieces, std::back_inserter(pieces),
                             [&](const PatternPiece& piece) { return !piece.size.empty() || size == sizes.front(); });
    }
    if (!all) {
        return changed_in_one_size(pattern, step);
    }
    all->pieces = std::move(pieces);
    return *all;
}

bool sets_the_same(const Value& a, const Value& b) {
    if (!a.is<Value::Record>() || !b.is<Value::Record>()) {
        return a.is<Value::Record>() == b.is<Value::Record>();
    }
    return std::ranges::equal(a.record(), b.record(), [](const auto& x, const auto& y) {
        return x.first == y.first && sets_the_same(x.second, y.second);
    });
}

bool differ_only_in(const Value& a, const Value& b, std::string_view name) {
    Value other = b;
    other[name] = a.find(name) != nullptr ? a.at(name) : Value();
    return a == other;
}

/// Makes `last` do what both do, if one step can.
bool merge(PatternStep& last, const PatternStep& step) {
    const Value& next = step.parameters;
    if (last.kind != step.kind) {
        return false;
    }
    if (differ_only_in(last.parameters, next, "by")) {
        const Value& by = last.parameters.at("by");
        last.parameters["by"] = by.is<double>()
                                    ? Value(by.number() + next.at("by").number())
                                    : to_value(Vec2(from_value<Vec2>(by) + from_value<Vec2>(next.at("by"))));
        return true;
    }
    const bool replaces =
        differ_only_in(last.parameters, next, "values")
            ? next.at("values").find("name") == nullptr &&
                  sets_the_same(last.parameters.at("values"), next.at("values"))
            : differ_only_in(last.parameters, next, "controls") && !next.at("controls").blob().bytes.empty();
    if (replaces) {
        last = step;
    }
    return replaces;
}

}  // namespace

PatternStep make_step(const Pattern& pattern, std::string kind, const Value& parameters) {
    PatternStep step{.kind = std::move(kind), .parameters = parameters};
    const std::vector<std::string> sizes = sizes_of(pattern);
    const Value* named = parameters.find("piece");
    if (sizes.size() < 2) {
        kind_named(step.kind).make(pattern, step);
    } else {
        const std::string& size = pattern.pieces[named != nullptr ? piece_index(pattern, named->text()) : 0].size;
        kind_named(step.kind).make(in_size(pattern, size.empty() ? sizes.front() : size), step);
    }
    return step;
}

void apply_step(Pattern& pattern, const PatternStep& step) {
    const std::vector<std::string> sizes = sizes_of(pattern);
    pattern = sizes.size() < 2 ? changed_in_one_size(pattern, step) : changed_in_every_size(pattern, sizes, step);
}

Pattern after_steps(Pattern pattern, std::span<const PatternStep> steps) {
    for (std::size_t i = 0; i < steps.size(); ++i) {
        try {
            apply_step(pattern, steps[i]);
        } catch (const Error& error) {
            throw Error("step " + std::to_string(i + 1) + " (" + describe_step(steps[i]) + "): " + error.cause());
        }
    }
    return pattern;
}

void append_step(std::vector<PatternStep>& steps, PatternStep step) {
    if (steps.empty() || !merge(steps.back(), step)) {
        steps.push_back(std::move(step));
    }
}

std::string describe_step(const PatternStep& step) {
    std::string text(kind_named(step.kind).info.title);
    const char* separator = ": ";
    const auto add = [&](const std::string& word) {
        if (!word.empty()) {
            text += std::exchange(separator, ", ") + word;
        }
    };
    for (const char* name : {"piece", "dart", "seam", "line", "edge", "to_edge", "point", "points", "edges", "lines",
                             "first", "second", "name"}) {
        const Value* value = step.parameters.find(name);
        if (value != nullptr && value->is<std::string>()) {
            add(value->text());
        } else if (value != nullptr && value->is<Value::List>() && !value->list().empty()) {
            const Value& first = value->list().front();
            if (first.is<std::string>()) {
                add(first.text());
            } else if (first.find("piece") != nullptr) {
                add(first.at("piece").text() + " " + first.at("edge").text());
            }
        }
    }
    if (const Value* values = step.parameters.find("values"); values != nullptr && values->is<Value::Record>()) {
        for (const auto& member : values->record()) {
            add(member.first);
        }
    }
    return text;
}

}  // namespace toile
