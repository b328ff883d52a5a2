#include "edge_runs.h"
#include "table_tool_kinds.h"
#include "toile/garment/seam_lengths.h"

namespace toile {
namespace {

/// A tool that takes runs of edges: a whole edge by a click, and any stretch by a drag.
class RunTool : public TableTool {
public:
    using TableTool::TableTool;

    Result click(const TablePointer& pointer) final { return take(pointed(pointer), pointer); }

    bool grab(const TablePointer& start) final {
        if (const PatternPick edge = pick_sewable(start); edge.kind == PatternPick::Kind::edge) {
            tracer_.emplace(table(), edge, start);
        }
        return tracer_.has_value();
    }

    Result drop(const TablePointer& pointer) final {
        const EdgeRun run = pointed(pointer);
        tracer_.reset();
        return take(run, pointer);
    }

protected:
    virtual Result take(const EdgeRun& run, const TablePointer& pointer) = 0;
    [[nodiscard]] virtual std::optional<float> wanted(const TablePointer& /*pointer*/) const { return std::nullopt; }

    [[nodiscard]] EdgeRun pointed(const TablePointer& pointer) {
        if (tracer_) {
            return tracer_->follow(pointer, wanted(pointer));
        }
        const PatternPick edge = pick_sewable(pointer);
        if (edge.kind != PatternPick::Kind::edge) {
            return {};
        }
        // It starts at the end that is nearer.
        const float from = edge.at <= 0.5F ? 0 : 1;
        return {.spans = {{edge.piece, edge.name, from, 1 - from, edge.twin}}, .on_twin = edge.twin};
    }

    std::optional<RunTracer> tracer_;

private:
    [[nodiscard]] PatternPick pick_sewable(const TablePointer& pointer) const {
        PatternPick pick = table().pick_edge(pointer, "");
        const LaidEdge* edge = table().edge(pick);
        const bool of_hole = edge != nullptr && edge->line != nullptr && edge->line->kind == LineKind::hole;
        return of_hole ? std::move(pick) : pick_cut_edge(pointer);
    }
};

class Seaming final : public RunTool {
public:
    Seaming(TableState& state, bool closure) : RunTool(state), closure_(closure) {}

    TableOffer offer(const TablePointer& pointer) override {
        TableOffer offer{.hint = "Click an edge, or drag along any stretch of an outline", .typable = tracer_ ? 1 : 0};
        const bool waits = !sides_[1].spans.empty();
        const Sides sides = waits && !tracer_ && !pointer.shift ? sides_ : with(pointed(pointer), pointer);
        if (waits) {
            offer.hint = "Shift and a click or a drag adds to the second side  ·  Enter takes the first choice";
            offer.choices = choices();
        } else if (!sides_[0].spans.empty()) {
            offer.hint = "Click or drag along what it is sewn to  ·  With Shift, that adds to the first side";
        }
        if (sides[0].spans.empty()) {
            return offer;
        }
        offer.seam = {.index = table().pattern().seams.size(), .sides = {sides[0].spans}};
        const float first = table().length(sides[0].spans);
        offer.readings = {{"First side", first}};
        if (!sides[1].spans.empty()) {
            const Seam seam = seam_between(table(), sides[0], sides[1]);
            const float second = table().length(seam.second);
            offer.seam->sides[1] = seam.second;
            offer.seam->twisted = is_twisted(table().pattern(), seam);
            offer.readings = {{"Second side", second}, {"First side", first}, {"Difference", second - first}};
        }
        return offer;
    }

    Result choose(int choice) override {
        if (sides_[1].spans.empty()) {
            return std::nullopt;
        }
        if (is_twisted(table().pattern(), seam()) && choice == 0) {
            sides_[1] = sides_[1].backwards();
            return if_settled();
        }
        return edit_of(choices().at(choice) == gather ? SeamKind::gather : kind());
    }

    [[nodiscard]] bool busy() const override { return tracer_ || !sides_[0].spans.empty(); }

    void reset() override {
        tracer_.reset();
        sides_ = {};
    }

    void step_back() override { sides_.at(sides_[1].spans.empty() ? 0 : 1) = {}; }

private:
    using Sides = std::array<EdgeRun, 2>;

    static constexpr std::string_view gather = "Gather the longer side";

    [[nodiscard]] SeamKind kind() const { return closure_ ? settings().closure : SeamKind::plain; }
    [[nodiscard]] Seam seam() const { return seam_between(table(), sides_[0], sides_[1]); }

    /// That means something only on a mirrored piece, where it is sewn to its twin.
    [[nodiscard]] bool is_first_again(const EdgeRun& run) const {
        const bool again = run.spans == sides_[0].spans || run.backwards().spans == sides_[0].spans;
        return again && table().find(run.spans.front().piece, true) == nullptr;
    }

    [[nodiscard]] Sides with(const EdgeRun& run, const TablePointer& pointer) const {
        Sides sides = sides_;
        if (pointer.shift || sides[0].spans.empty()) {
            EdgeRun& last = sides.at(sides[1].spans.empty() ? 0 : 1);
            last = joined(table(), last, run);
        } else if (!run.spans.empty() && !is_first_again(run)) {
            sides[1] = run;
        }
        return sides;
    }

    [[nodiscard]] std::optional<float> wanted(const TablePointer& pointer) const override {
        if (sides_[0].spans.empty() || (pointer.shift && sides_[1].spans.empty())) {
            return std::nullopt;
        }
        return table().length(sides_[0].spans) - (pointer.shift ? table().length(sides_[1].spans) : 0);
    }

    Result take(const EdgeRun& run, const TablePointer& pointer) override {
        sides_ = with(run, pointer);
        return sides_[1].spans.empty() || run.spans.empty() ? std::nullopt : if_settled();
    }

    [[nodiscard]] Result if_settled() const {
        const bool agree = lengths_agree(table().length(sides_[0].spans), table().length(sides_[1].spans));
        return agree && !is_twisted(table().pattern(), seam()) ? Result(edit_of(kind())) : std::nullopt;
    }

    [[nodiscard]] std::vector<std::string_view> choices() const {
        if (is_twisted(table().pattern(), seam())) {
            return {"Reverse it", "Sew it twisted"};
        }
        if (closure_) {
            return {"Join them as they are"};
        }
        const float ratio = table().length(sides_[0].spans) / table().length(sides_[1].spans);
        constexpr std::string_view ease = "Ease it in";
        // More than a tenth cannot be eased in without folds.
        return std::max(ratio, 1 / ratio) > 1.1F ? std::vector{gather, ease} : std::vector{ease, gather};
    }

    [[nodiscard]] TableEdit edit_of(SeamKind chosen) const {
        const Seam made = seam();
        const char* step = chosen == SeamKind::zip       ? "Add a zip"
                           : chosen == SeamKind::buttons ? "Add buttons"
                           : chosen == SeamKind::gather  ? "Sew a gather"
                                                         : "Sew a seam";
        return {{"add_seam", Value::Record{{"first", to_value(made.first)},
                                           {"second", to_value(made.second)},
                                           {"kind", to_value(chosen)},
                                           {"both_sides", made.both_sides},
                                           {"as_given", true}}},
                step};
    }

    bool closure_;
    Sides sides_;
};

class Banding final : public RunTool {
public:
    using RunTool::RunTool;

    TableOffer offer(const TablePointer& pointer) override {
        TableOffer offer{.hint = "Click each edge that the band is sewn to, in turn; then press Enter",
                         .seam = LaidSeam{.index = table().pattern().seams.size(), .sides = {run_.spans}}};
        for (const EdgeSpan& span : pointed(pointer).spans) {
            offer.lines.push_back(table().chain(span));
        }
        if (!run_.spans.empty()) {
            offer.readings = {{"Edges", table().length(run_.spans)}};
            offer.choices = {"Add the band"};
        }
        return offer;
    }

    Result choose(int /*choice*/) override {
        if (run_.spans.empty()) {
            return std::nullopt;
        }
        return TableEdit{
            {"add_waistband", Value::Record{{"edges", to_value(run_.spans)}, {"height", settings().band_height}}},
            "Add a waistband"};
    }

    [[nodiscard]] bool busy() const override { return tracer_ || !run_.spans.empty(); }

    void reset() override {
        tracer_.reset();
        run_ = {};
    }

private:
    Result take(const EdgeRun& run, const TablePointer& /*pointer*/) override {
        run_ = joined(table(), run_, run);
        return std::nullopt;
    }

    EdgeRun run_;
};

}  // namespace

std::unique_ptr<TableTool> make_seaming_tool(TableToolKind kind, TableState& state) {
    if (kind == TableToolKind::sew || kind == TableToolKind::closure) {
        return std::make_unique<Seaming>(state, kind == TableToolKind::closure);
    }
    return kind == TableToolKind::waistband ? std::make_unique<Banding>(state) : nullptr;
}

}  // namespace toile
