#include "draft/formula_file.h"

#include <fmt/format.h>

#include <list>

#include "draft/json_fields.h"
#include "pattern/plane.h"
#include "toile/cloth/fabrics.h"
#include "toile/core/fields.h"
#include "toile/core/text.h"

namespace toile {
namespace {

constexpr std::size_t longest_text = 1U << 20U;
constexpr std::size_t most_cells = 10000;
constexpr std::size_t most_remembered = 16;

using Kind = Cell::Kind;

/// A stock fabric's name, or the fields of a fabric file.
Fabric fabric_from(const Value& value) {
    return value.is<std::string>() ? stock_fabric(value.text()) : parse_fabric(to_json(value));
}

class Reader {
public:
    explicit Reader(FormulaFile& file) : file_(file) {}

    void read(const Value& root) {
        allow_only(root, {"name", "unit", "fabric", "colour", "seam_allowance", "hem_allowance", "options", "values",
                          "pieces", "seams"});
        LengthUnit unit = LengthUnit::cm;
        read_field(root, "unit", unit);
        file_.unit = metres_per(unit);
        read_cloth(root);
        each(root, "options", "option", &Reader::read_option);
        file_.options.push_back({.name = std::string(uneven_option),
                                 .label = "Uneven halves",
                                 .help = "Draft the left and the right each from its own side's measurements",
                                 .flag = true});
        each(root, "values", "value", &Reader::read_named);
        each(root, "pieces", "piece", &Reader::read_piece);
        if (file_.pieces.empty()) {
            throw Error("a design needs 'pieces'");
        }
        each(root, "seams", "seam", &Reader::read_seam);
    }

    [[nodiscard]] const std::string& where() const { return where_; }

private:
    /// After an Error, `where_` is left at the place.
    void each(const Value& parent, std::string_view field, std::string_view kind,
              void (Reader::*read_member)(const std::string&, const Value&)) {
        const Value* members = parent.find(field);
        if (members == nullptr) {
            return;
        }
        const std::string outer = where_;
        const std::string_view comma = outer.empty() ? "" : ", ";
        where_ = fmt::format("{}{}{}", outer, comma, field);
        for (const auto& [name, member] : members->record()) {
            where_ = fmt::format("{}{}{} '{}'", outer, comma, kind, valid_utf8(name.substr(0, 60)));
            if (!is_formula_name(name) || name == "x" || name == "y") {
                throw Error("a name has up to 40 letters, digits and '_', starts with a letter, and is not x or y");
            }
            (this->*read_member)(name, member);
        }
        where_ = outer;
    }

    void read_cloth(const Value& root) {
        Pattern& pattern = file_.fixed;
        read_field(root, "name", pattern.name);
        const Value* fabric = root.find("fabric");
        pattern.fabric = fabric_from(fabric != nullptr ? *fabric : Value("cotton"));
        read_field(root, "colour", pattern.fabric.colour, {.minimum = 0, .maximum = 1});
        for (const auto& [name, allowance] : {std::pair{"seam_allowance", &pattern.seam_allowance},
                                              std::pair{"hem_allowance", &pattern.hem_allowance}}) {
            if (const Value* value = root.find(name)) {
                where_ = name;
                const DesignOption range{.quantity = Quantity::length, .maximum = 0.3};
                *allowance = static_cast<float>(option_value(range, *value, file_.unit));
            }
        }
        where_.clear();
    }

    CellId add(Cell cell, const std::string& name = {}) {
        if (file_.cells.size() >= most_cells) {
            throw Error(fmt::format("a design has at most {} formulas", most_cells));
        }
        cell.name = name.empty() || piece_.empty() ? name : piece_ + "." + name;
        cell.where = where_;
        cell.piece = piece_;
        file_.cells.push_back(std::move(cell));
        return file_.cells.size() - 1;
    }

    CellId add_formula(const Value& value, const std::string& name = {}) {
        if (value.is<double>() || value.is<bool>()) {
            return add({.value = value.is<double>() ? value.number() : static_cast<double>(value.flag())}, name);
        }
        if (!value.is<std::string>()) {
            throw Error(R"(expected a number, or a formula such as "waist / 4" or "10, -hip / 4")");
        }
        return add({.kind = Kind::formula, .formula = std::make_unique<Formula>(value.text())}, name);
    }

    std::optional<CellId> formula_of(const Value& record, std::string_view field) {
        const Value* value = record.is<Value::Record>() ? record.find(field) : nullptr;
        return value != nullptr ? std::optional(add_formula(*value)) : std::nullopt;
    }

    CellId add_line(const std::string& name, const Value& value) {
        Cell cell{.kind = Kind::smooth};
        const bool bare = value.is<Value::List>();
        if (!bare && !value.is<Value::Record>()) {
            throw Error(R"(a line is a list of points, such as ["a", "b"])");
        }
        for (const Value& point : (bare ? value : value.at("points")).list()) {
            cell.uses.push_back(add_formula(point));
        }
        const std::size_t count = cell.uses.size();
        if (count < 2) {
            throw Error("a line needs two points or more");
        }
        if (const std::optional<CellId> guide = formula_of(value, "on")) {
            cell.kind = Kind::part;
            cell.uses.push_back(*guide);
        }
        if (const Value* shape = bare ? nullptr : value.find("shape"); shape != nullptr && cell.kind != Kind::part) {
            constexpr std::array shapes{Kind::smooth, Kind::straight, Kind::arc, Kind::bezier};
            cell.kind = shapes.at(field_detail::read_choice(*shape, std::array{"smooth", "straight", "arc", "bezier"}));
        }
        if ((cell.kind == Kind::part && count != 2) || (cell.kind == Kind::arc && count != 3) ||
            (cell.kind == Kind::bezier && count != 4)) {
            throw Error("a line 'on' another has 2 points, an arc 3 and a bezier 4");
        }
        for (const auto& [field, given] : {std::pair{"leaves", &cell.leaves}, std::pair{"arrives", &cell.arrives}}) {
            if (const std::optional<CellId> angle = formula_of(value, field)) {
                if (cell.kind != Kind::smooth) {
                    throw Error(fmt::format("only a smooth line has '{}'", field));
                }
                *given = true;
                cell.uses.push_back(*angle);
            }
        }
        return add(std::move(cell), name);
    }

    void add_unknown(const std::string& name, const Value& value) {
        allow_only(value, {"so_that", "between"});
        const std::string_view equation = value.at("so_that").text();
        const std::size_t equals = equation.find(" = ");
        const Value::List& range = value.at("between").list();
        if (equals == std::string::npos || range.size() != 2) {
            throw Error(R"(write {"so_that": "this = that", "between": [least, most]})");
        }
        const CellId left = add_formula(std::string(equation.substr(0, equals)));
        const CellId right = add_formula(std::string(equation.substr(equals + 3)));
        add({.kind = Kind::unknown, .uses = {add_formula(range[0]), add_formula(range[1])}, .equation = {left, right}},
            name);
    }

    void read_option(const std::string& name, const Value& value) {
        if (name == uneven_option) {
            throw Error("every design has that option already");
        }
        add({.kind = Kind::option, .value = static_cast<double>(file_.options.size())}, name);
        file_.options.push_back(option_from(name, value));
    }

    void read_named(const std::string& name, const Value& value) {
        if (value.is<Value::List>()) {
            add_line(name, value);
        } else if (!value.is<Value::Record>()) {
            add_formula(value, name);
        } else if (value.find("so_that") != nullptr || value.find("between") != nullptr) {
            add_unknown(name, value);
        } else {
            allow_only(value, {"points", "shape", "on", "leaves", "arrives"});
            add_line(name, value);
        }
    }

    void read_edge(const std::string& name, const Value& value) {
        if (value.is<Value::Record>()) {
            allow_only(value, {"points", "shape", "on", "leaves", "arrives", "when", "allowance", "elastic", "held"});
        }
        file_.pieces.back().outline.push_back({name, add_line(name, value), formula_of(value, "when"),
                                               formula_of(value, "allowance"), formula_of(value, "elastic"),
                                               formula_of(value, "held")});
    }

    void read_mark(const std::string& name, const Value& value) {
        MarkRecipe mark{.name = name, .when = formula_of(value, "when"), .angle = formula_of(value, "fold")};
        if (value.is<Value::Record>()) {
            allow_only(value, {"points", "shape", "on", "leaves", "arrives", "when", "fold", "drill"});
        }
        const std::optional<CellId> drill = formula_of(value, "drill");
        mark.kind = drill ? LineKind::drill : (mark.angle ? LineKind::fold : LineKind::internal);
        mark.line = drill ? *drill : add_line(name, value);
        file_.pieces.back().marks.push_back(mark);
    }

    NotchRecipe notch_from(const Value& value) {
        if (!value.is<Value::Record>()) {
            return {.at = add_formula(value)};
        }
        allow_only(value, {"at", "count", "when"});
        NotchRecipe notch{.at = add_formula(value.at("at")), .when = formula_of(value, "when")};
        read_field(value, "count", notch.count, {.minimum = 1, .maximum = 3});
        return notch;
    }

    PlaceRecipe place_from(const Value& value) {
        allow_only(value, {"zone", "level", "around", "above", "anchor", "turn"});
        PlaceRecipe place{.around = formula_of(value, "around"),
                          .above = formula_of(value, "above"),
                          .anchor = formula_of(value, "anchor"),
                          .turn = formula_of(value, "turn")};
        read_field(value, "zone", place.zone);
        read_field(value, "level", place.level);
        return place;
    }

    void read_piece(const std::string& name, const Value& value) {
        allow_only(value, {"when", "fold", "pair", "copies", "turned_over", "grain", "fabric", "colour", "interfaced",
                           "place", "values", "outline", "lines", "notches"});
        piece_ = name;
        PieceRecipe& recipe = file_.pieces.emplace_back();
        PatternPiece& piece = recipe.fixed;
        piece.name = name;
        bool pair = false;
        read_field(value, "pair", pair);
        read_field(value, "fold", piece.fold_edge);
        read_field(value, "copies", piece.copies, {.minimum = 1, .maximum = 99});
        read_field(value, "turned_over", recipe.turned_over);
        read_field(value, "colour", piece.colour, {.minimum = 0, .maximum = 1});
        read_field(value, "interfaced", piece.interfaced);
        if (const Value* fabric = value.find("fabric")) {
            piece.fabric = fabric_from(*fabric);
        }
        recipe.when = formula_of(value, "when");
        recipe.grain = formula_of(value, "grain");
        each(value, "values", "value", &Reader::read_named);
        each(value, "outline", "edge", &Reader::read_edge);
        each(value, "lines", "line", &Reader::read_mark);
        if (recipe.outline.size() < 2) {
            throw Error("its 'outline' needs two edges or more");
        }
        piece.mirroring = pair ? Mirroring::pair : Mirroring::none;
        if (!piece.fold_edge.empty()) {
            if (pair) {
                throw Error("it is cut on the 'fold' or as a 'pair', not both");
            }
            expect_edge(recipe, piece.fold_edge);
            piece.mirroring = Mirroring::fold;
        }
        const std::string outer = where_;
        if (const Value* notches = value.find("notches")) {
            where_ = outer + ", notches";
            for (const Value& notch : notches->list()) {
                recipe.notches.push_back(notch_from(notch));
            }
        }
        if (const Value* place = value.find("place")) {
            where_ = outer + ", place";
            recipe.place = place_from(*place);
        }
        piece_.clear();
    }

    static void expect_edge(const PieceRecipe& piece, const std::string& edge) {
        if (std::ranges::find(piece.outline, edge, &EdgeRecipe::name) == piece.outline.end()) {
            throw Error(fmt::format("piece '{}' has no edge '{}'; did you mean '{}'?", piece.fixed.name,
                                    valid_utf8(edge.substr(0, 60)), nearest_name(edge, names_of(piece.outline))));
        }
    }

    /// "front.hem", with "other " before it for its twin. `both_sides` is cleared unless the edge has a twin to spare.
    EdgeSpan span_from(std::string_view text, bool& both_sides) const {
        constexpr std::string_view other = "other ";
        const bool mirrored = text.starts_with(other);
        text = trimmed(text.substr(mirrored ? other.size() : 0));
        const std::size_t dot = text.find('.');
        if (dot == std::string::npos) {
            throw Error(fmt::format("'{}' is no edge; write piece.edge", valid_utf8(text.substr(0, 60))));
        }
        EdgeSpan span{.piece = std::string(text.substr(0, dot)), .edge = std::string(text.substr(dot + 1))};
        span.mirrored = mirrored;
        std::vector<std::string> names;
        for (const PieceRecipe& piece : file_.pieces) {
            if (piece.fixed.name == span.piece) {
                expect_edge(piece, span.edge);
                both_sides = both_sides && !mirrored && piece.fixed.mirroring != Mirroring::none;
                return span;
            }
            names.push_back(piece.fixed.name);
        }
        throw_unknown_name("piece", span.piece, names);
    }

    void read_seam(const std::string& name, const Value& value) {
        SeamRecipe seam{.fixed = {.name = name, .both_sides = true},
                        .when = formula_of(value, "when"),
                        .open = formula_of(value, "open"),
                        .buttons = formula_of(value, "buttons")};
        const bool bare = value.is<Value::List>();
        const Value::List& sides = (bare ? value : value.at("join")).list();
        if (sides.size() != 2) {
            throw Error("a seam joins two edges, or two lists of edges");
        }
        for (std::size_t side = 0; side < 2; ++side) {
            for (const Value& edge : sides[side].is<Value::List>() ? sides[side].list() : Value::List{sides[side]}) {
                (side == 0 ? seam.fixed.first : seam.fixed.second)
                    .push_back(span_from(trimmed(edge.text()), seam.fixed.both_sides));
            }
        }
        if (!bare) {
            allow_only(value, {"join", "kind", "backwards", "both_sides", "when", "open", "buttons"});
            read_field(value, "kind", seam.fixed.kind);
            read_field(value, "backwards", seam.backwards);
            read_field(value, "both_sides", seam.fixed.both_sides);
        }
        file_.seams.push_back(std::move(seam));
    }

    FormulaFile& file_;
    std::string where_;
    std::string piece_;
};

std::shared_ptr<const FormulaFile> read_formulas(const std::string& text) {
    if (text.size() > longest_text) {
        throw Error("a formula file has at most 1 MiB");
    }
    const Value root = parse_json(text);
    refuse_repeated_names(text);
    auto file = std::make_shared<FormulaFile>();
    Reader reader(*file);
    try {
        reader.read(root);
    } catch (const Error& error) {
        throw Error(reader.where().empty() ? error.cause() : fmt::format("{}: {}", reader.where(), error.cause()));
    }
    link_cells(file->cells);
    return file;
}

}  // namespace

std::shared_ptr<const FormulaFile> formula_file(const std::string& text) {
    using Entry = std::pair<std::string, std::shared_ptr<const FormulaFile>>;
    static std::mutex mutex;
    static std::list<Entry> recent;
    const std::scoped_lock lock(mutex);
    if (const auto found = std::ranges::find(recent, text, &Entry::first); found != recent.end()) {
        recent.splice(recent.begin(), recent, found);
    } else {
        recent.emplace_front(text, read_formulas(text));
        recent.resize(std::min(recent.size(), most_remembered));
    }
    return recent.front().second;
}

}  // namespace toile
