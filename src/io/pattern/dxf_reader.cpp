// DXF as the garment trade uses it (ANSI/AAMA-292, ASTM D6673): a block for each piece and size, with numbered layers.
#include <fmt/format.h>

#include <cmath>
#include <map>
#include <set>

#include "pattern/assembly.h"
#include "pattern/dxf_entities.h"
#include "pattern/grade_rules.h"
#include "pattern/readers.h"
#include "toile/core/error.h"
#include "toile/core/files.h"
#include "toile/core/text.h"

namespace toile {
namespace {

using namespace traced;

constexpr std::size_t most_shapes = 500'000;

/// Nothing for the layers that only help grading or repeat others.
std::optional<Role> role_of(int layer) {
    static const std::map<int, Role> roles{
        {1, Role::cut},      {2, Role::turn},     {4, Role::notch},     {6, Role::mirror}, {7, Role::grain},
        {8, Role::internal}, {9, Role::internal}, {10, Role::internal}, {11, Role::hole},  {13, Role::drill},
        {14, Role::sew},     {80, Role::notch},   {81, Role::notch},    {82, Role::notch}, {83, Role::notch}};
    const auto found = roles.find(layer);
    return found == roles.end() ? std::nullopt : std::optional(found->second);
}

bool is_piece(const DxfBlock& block) {
    const auto is_outline = [](const DxfShape& shape) { return shape.layer == 1 && !shape.trace.edges.empty(); };
    return !block.name.starts_with('*') &&
           (std::ranges::any_of(block.shapes, is_outline) || !field_of(block, {"piece name"}).empty());
}

/// "2", or "1,1" for so many of each hand. Gerber leaves it 0, and writes "2XFABRIC" beside it.
void read_quantity(const DxfBlock& block, TracedPiece& piece) {
    const auto leading = [](const std::string& text) {
        return std::clamp(std::strtol(text.c_str(), nullptr, 10), 0L, 99L);
    };
    const std::string quantity = field_of(block, {"quantity"});
    const std::size_t comma = quantity.find(',');
    long count = leading(quantity);
    if (const long other_hand = comma == std::string::npos ? 0 : leading(quantity.substr(comma + 1)); other_hand > 0) {
        piece.pair = other_hand == count;
        count += piece.pair ? 0 : other_hand;
    }
    const std::string annotation = lower_case(field_of(block, {"annotation"}));
    if (const std::size_t after = annotation.find_first_not_of("0123456789 ");
        count == 0 && after != std::string::npos && annotation[after] == 'x') {
        count = leading(annotation);
    }
    piece.copies = static_cast<int>(std::clamp(count, 1L, 99L));
}

TracedPiece piece_of(const DxfBlock& block) {
    TracedPiece piece{.name = field_of(block, {"piece name"}),
                      .size = field_of(block, {"size", "size name"}),
                      .material = field_of(block, {"material", "fabric"}),
                      .line = block.line};
    if (piece.name.empty()) {
        const bool ends_in_size = !piece.size.empty() && block.name.ends_with("_" + piece.size);
        piece.name = block.name.substr(0, block.name.size() - (ends_in_size ? piece.size.size() + 1 : 0));
    }
    read_quantity(block, piece);
    for (const DxfShape& shape : block.shapes) {
        const std::optional<Role> role = role_of(shape.layer);
        if (role && (*role != Role::turn || shape.trace.edges.empty())) {
            piece.markings.push_back({.role = *role, .trace = shape.trace});
        }
    }
    return piece;
}

/// Where a point on one size's outline lies on another's: at the same share of the same step.
/// Nothing for a point that is not within `reach` of it.
std::optional<Vec2> carried_over(const Vec2& point, float reach, const std::vector<Trace>& from,
                                 const std::vector<Trace>& to) {
    float nearest = std::numeric_limits<float>::max();
    std::optional<Vec2> result;
    for (std::size_t t = 0; t < from.size(); ++t) {
        const auto corner = [](const Trace& trace, std::size_t i) {
            return i < trace.edges.size() ? trace.edges[i].start : trace.end;
        };
        const double steps = static_cast<double>(to[t].edges.size()) / static_cast<double>(from[t].edges.size());
        for (std::size_t i = 0; i < from[t].edges.size(); ++i) {
            const Vec2 along = corner(from[t], i + 1) - corner(from[t], i);
            const float share = std::clamp(along.dot(point - corner(from[t], i)) / along.squaredNorm(), 0.0F, 1.0F);
            if (const float distance = (corner(from[t], i) + share * along - point).norm(); distance < nearest) {
                nearest = distance;
                const double place = (static_cast<double>(i) + share) * steps;
                const auto step = static_cast<std::size_t>(place);
                result = corner(to[t], step) + static_cast<float>(place - std::floor(place)) *
                                                   (corner(to[t], step + 1) - corner(to[t], step));
            }
        }
    }
    return nearest < reach ? result : std::nullopt;
}

/// Gerber gives turn points, notches, quantity and fabric only with the sample size.
void share_among_sizes(std::vector<TracedPiece>& pieces, const std::string& sample_size) {
    std::map<std::string, const TracedPiece*> samples;
    for (const TracedPiece& piece : pieces) {
        if (piece.size == sample_size) {
            samples.emplace(piece.name, &piece);
        }
    }
    for (TracedPiece& piece : pieces) {
        const auto found = samples.find(piece.name);
        if (found == samples.end() || piece.size == sample_size || !piece.all(Role::turn).empty()) {
            continue;
        }
        const TracedPiece& sample = *found->second;
        piece.material = piece.material.empty() ? sample.material : piece.material;
        if (piece.copies == 1 && !piece.pair) {
            piece.copies = sample.copies;
            piece.pair = sample.pair;
        }
        const std::vector<Trace> from = sample.all(Role::cut);
        const std::vector<Trace> to = piece.all(Role::cut);
        for (const Role role : {Role::turn, Role::notch}) {
            for (const Trace& mark :
                 from.size() == to.size() && piece.all(role).empty() ? sample.all(role) : std::vector<Trace>()) {
                if (const std::optional<Vec2> point =
                        carried_over(mark.start(), role == Role::turn ? shortest_step : join_distance, from, to)) {
                    piece.markings.push_back({.role = role, .trace = {.end = *point}});
                }
            }
        }
    }
}

std::vector<Caption> captions_in(const std::vector<Caption>& captions, const Eigen::Affine2d& transform) {
    std::vector<Caption> moved = captions;
    for (Caption& caption : moved) {
        caption.at = (transform * caption.at.cast<double>()).cast<float>();
    }
    return moved;
}

/// All that a drawing with no pieces for blocks shows, with its blocks put where they are inserted.
class Flattener {
public:
    std::vector<Marking> markings;
    std::vector<Caption> captions;

    explicit Flattener(const DxfDrawing& drawing)
        : numbered_(std::ranges::count(drawing.top.shapes, 1, &DxfShape::layer) > 0) {
        for (const DxfBlock& block : drawing.blocks) {
            blocks_.emplace(block.name, &block);
        }
        add(drawing.top, Eigen::Affine2d::Identity(), 0);
    }

private:
    void add(const DxfBlock& block, const Eigen::Affine2d& transform, int depth) {
        work_ += 1 + block.shapes.size() + block.captions.size();
        if (depth > 16 || work_ > most_shapes) {
            throw Error(fmt::format("it draws over {} lines, or its blocks hold each other", most_shapes));
        }
        for (const DxfShape& shape : block.shapes) {
            if (const std::optional<Role> role = numbered_ && shape.layer != 0 ? role_of(shape.layer) : Role::unknown) {
                markings.push_back({.role = *role, .trace = shape.trace, .name = block.name});
                markings.back().trace.transform(transform);
            }
        }
        std::ranges::move(captions_in(block.captions, transform), std::back_inserter(captions));
        for (const auto& [name, placement] : block.inserts) {
            if (const auto inner = blocks_.find(name); inner != blocks_.end()) {
                add(*inner->second, transform * placement * Eigen::Translation2d(-inner->second->base.cast<double>()),
                    depth + 1);
            }
        }
    }

    bool numbered_;
    std::map<std::string, const DxfBlock*> blocks_;
    std::size_t work_ = 0;
};

/// Of the largest outline, in the file's unit.
double longest_side(const std::vector<Marking>& markings) {
    std::vector<Trace> lines;
    Eigen::AlignedBox2f all;
    for (const Marking& marking : markings) {
        if (marking.role == Role::cut || marking.role == Role::unknown) {
            all.extend(lines.emplace_back(marking.trace).bounds());
        }
    }
    if (lines.empty() || !all.sizes().allFinite() || all.sizes().isZero(0)) {
        return 0;
    }
    float longest = 0;
    for (const Trace& line : chained(std::move(lines), 1e-4F * all.sizes().maxCoeff())) {
        longest = std::max(longest, line.bounds().sizes().maxCoeff());
    }
    return longest;
}

/// Takes the markings to metres, and near to the origin if they are far from it.
Eigen::Affine2d to_metres(std::vector<Marking>& markings, LengthUnit unit) {
    Eigen::Affine2d transform(Eigen::Scaling(metres_per(unit), metres_per(unit)));
    if (const Eigen::Vector2d start = transform * markings.at(0).trace.end.cast<double>(); start.norm() > 20) {
        transform.pretranslate(-start);
    }
    for (Marking& marking : markings) {
        marking.trace.transform(transform);
    }
    return transform;
}

/// Those of the .rul file beside it, if there is one.
std::optional<GradeRules> rules_beside(std::filesystem::path path, LengthUnit unit) {
    for (const char* extension : {".rul", ".RUL"}) {
        if (std::filesystem::is_regular_file(path.replace_extension(extension))) {
            try {
                return parse_grade_rules(read_file(path, std::size_t{16} << 20U),
                                         unit == LengthUnit::cm ? 0.01 : 0.001);
            } catch (const Error& error) {
                throw error.in(path.string());
            }
        }
    }
    return {};
}

std::vector<TracedPiece> pieces_of_blocks(const DxfDrawing& drawing, const std::filesystem::path& path,
                                          std::optional<LengthUnit> units, PatternFile& file) {
    std::vector<TracedPiece> pieces;
    std::vector<const DxfBlock*> blocks;
    std::set<std::string> names;
    std::set<std::string> sizes;
    double longest = 0;
    for (const DxfBlock& block : drawing.blocks) {
        if (is_piece(block)) {
            const TracedPiece& piece = pieces.emplace_back(piece_of(block));
            blocks.push_back(&block);
            names.insert(piece.name);
            sizes.insert(piece.size);
            const double side = longest_side(piece.markings);
            if (side == 0) {
                throw Error(fmt::format("piece '{}' has no outline on layer 1", piece.name), {}, block.line);
            }
            longest = std::max(longest, side);
        }
    }
    const LengthUnit unit = unit_of(drawing, longest, names.size(), units, file.notes);
    const std::optional<GradeRules> rules = sizes.size() > 1 ? std::nullopt : rules_beside(path, unit);
    if (!rules && sizes.size() == 1 && !field_of(drawing.top, {"grade rule table"}).empty()) {
        file.warnings.push_back(
            fmt::format("for its other sizes, put its grade rules beside it as {}.rul", path.stem().string()));
    }
    std::vector<TracedPiece> all;
    for (std::size_t i = 0; i < pieces.size() && all.size() <= most_pieces; ++i) {
        const Eigen::Affine2d transform = to_metres(pieces[i].markings, unit);
        std::ranges::move(
            rules ? graded(pieces[i], captions_in(blocks[i]->captions, transform), *rules) : std::vector{pieces[i]},
            std::back_inserter(all));
    }
    share_among_sizes(all, field_of(drawing.top, {"sample size"}));
    return all;
}

std::vector<TracedPiece> pieces_of_lines(const DxfDrawing& drawing, std::optional<LengthUnit> units,
                                         PatternFile& file) {
    Flattener flat(drawing);
    const double longest = longest_side(flat.markings);
    if (longest == 0) {
        return {};
    }
    const Eigen::Affine2d transform = to_metres(flat.markings, unit_of(drawing, longest, 1, units, file.notes));
    return pieces_among(std::move(flat.markings), captions_in(flat.captions, transform), file.warnings);
}

}  // namespace

PatternFile read_dxf(std::string_view text, const std::filesystem::path& path, std::optional<LengthUnit> units) {
    const DxfDrawing drawing = parse_dxf(text);
    PatternFile file{.pattern = {.name = field_of(drawing.top, {"style name"})}};
    add_pieces(std::ranges::any_of(drawing.blocks, is_piece) ? pieces_of_blocks(drawing, path, units, file)
                                                             : pieces_of_lines(drawing, units, file),
               file);
    return file;
}

}  // namespace toile
