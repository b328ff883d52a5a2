#include "pattern/pattern_editor.h"

#include "editor/wording.h"
#include "toile/core/error.h"
#include "toile/tools/pick.h"
#include "viewport/marks.h"

namespace toile::studio {

using PickKind = PatternPick::Kind;

PatternEditor::PatternEditor(const Studio& studio) : studio_(studio), editor_(studio.editor) {
    editor_.watch(this, [this] { follow_scene(); });
    editor_.time_changed.listen(this, [this] { seen_.reset(); });
    studio.input.clicked.listen(this, [this](const Pointer& pointer) { select_under(pointer); });
}

const PatternPiece* PatternEditor::piece() const {
    const LaidPiece* laid = table().find(selection().pick.piece);
    return laid == nullptr ? nullptr : laid->piece;
}

bool PatternEditor::has_view() const {
    const auto has_design = [](const Object* garment) { return garment->as<GarmentPart>()->design != nullptr; };
    return editor_.preferences.pattern.on() && std::ranges::any_of(editor_.scene().all<GarmentPart>(), has_design);
}

void PatternEditor::follow_scene() {
    // A measurement that is dragged in another workspace need not be drafted for at every sample.
    if (editor_.document().has_draft() && !studio_.actions.find("workspace_garment")->isChecked()) {
        return;
    }
    const Object* garment = editor_.garment();
    const GarmentPart* part = garment == nullptr ? nullptr : garment->as<GarmentPart>();
    auto pattern = std::make_shared<const Pattern>();
    lack_.clear();
    seen_.reset();
    if (part == nullptr || !part->design) {
        lack_ = part == nullptr ? tr("There is no garment.") : tr("“%1” has no pattern.").arg(to_qt(garment->name));
    } else {
        try {
            pattern = pattern_of(editor_.scene(), *garment);
        } catch (const Error& error) {
            lack_ = capitalised(without_flags(error.what()));
        }
    }
    state_.tracing = part == nullptr ? Tracing() : part->tracing;
    const std::pair subject(editor_.generation(), garment == nullptr ? 0 : garment->id);
    bool another = std::exchange(subject_, subject) != subject;
    if (another) {
        state_.selection = {};
    }
    sizes_ = sizes_of(*pattern);
    const std::string worn = sizes_.empty()                               ? ""
                             : std::ranges::count(sizes_, part->size) > 0 ? part->size
                                                                          : sizes_.front();
    another = std::exchange(size_, worn) != worn || another;
    if (another || !all_sizes_ || (pattern != all_sizes_ && *pattern != *all_sizes_)) {
        all_sizes_ = pattern;
        state_.table = std::make_shared<const PatternTable>(
            sizes_.size() > 1 ? std::make_shared<const Pattern>(in_size(*pattern, size_)) : pattern);
        shown_ = state_.selection = still_there(table(), selection());
        table_changed.send();
    }
    if (another) {
        subject_changed.send();
    }
    changed.send();
}

void PatternEditor::show_size(const std::string& size) {
    editor_.apply(call("set_garment", {{"size", size}}), tr("Choose size %1").arg(to_qt(size)));
}

void PatternEditor::select(PatternSelection selection) {
    state_.selection = still_there(table(), std::move(selection));
    show_selection();
}

void PatternEditor::show_selection() {
    if (std::exchange(shown_, selection()) != selection()) {
        changed.send();
        studio_.viewport.redraw_moving();
    }
}

Call PatternEditor::call(const char* operation, Value::Record parameters) const {
    parameters.emplace(parameters.begin(), "garment", subject_.second);
    return {operation, std::move(parameters)};
}

bool PatternEditor::apply(Call call, const QString& step) {
    call.parameters["garment"] = subject_.second;
    if (sizes_.size() > 1 && (call.parameters.find("piece") != nullptr || call.operation == "move_dart")) {
        call.parameters["size"] = size_;
    }
    const std::shared_ptr<const PatternTable> before = state_.table;
    if (!editor_.apply(call, step)) {
        changed.send();
        return false;
    }
    const auto& pieces = table().pattern().pieces;
    const auto piece = std::ranges::find_if(pieces, [&](const auto& now) { return before->find(now.name) == nullptr; });
    const auto& seams = table().pattern().seams;
    const auto seam = std::ranges::find_if(seams, [&](const Seam& now) { return before->seam(now.name) == nullptr; });
    if (piece != pieces.end()) {
        select({{PickKind::piece, piece->name}});
    } else if (seam != seams.end()) {
        select({{.kind = PickKind::seam, .name = seam->name}});
    }
    return true;
}

void PatternEditor::stand_in(std::shared_ptr<const SeenGarment> pieces) {
    stand_in_ = std::move(pieces);
    studio_.viewport.redraw();
}

const SeenGarment* PatternEditor::seen() {
    if (stand_in_) {
        return stand_in_.get();
    }
    if (!seen_ && lack_.isEmpty() && editor_.garment() != nullptr && editor_.garment()->visible) {
        editor_.attempt([this] { seen_ = seen_garment(editor_.scene(), *editor_.garment(), editor_.time()); });
    }
    return seen_ ? &*seen_ : nullptr;
}

void PatternEditor::select_under(const Pointer& pointer) {
    const bool on_garment = editor_.selection().object == subject_.second && seen() != nullptr;
    const auto spot = on_garment ? seen()->spot(pointer.ray()) : std::nullopt;
    select(spot ? spot->selection : PatternSelection());
}

std::vector<EdgeSpan> PatternEditor::lit_spans() const {
    const PatternPick& pick = selection().pick;
    std::vector<EdgeSpan> spans;
    if (const Seam* seam = pick.kind == PickKind::seam ? table().seam(pick.name) : nullptr) {
        for (const LaidSeam& laid : table().seams()) {
            if (&table().pattern().seams[laid.index] == seam) {
                spans.insert(spans.end(), laid.sides[0].begin(), laid.sides[0].end());
                spans.insert(spans.end(), laid.sides[1].begin(), laid.sides[1].end());
            }
        }
    } else if (piece() != nullptr && (pick.kind == PickKind::piece || pick.kind == PickKind::edge)) {
        for (const PatternEdge& edge :
             pick.kind == PickKind::piece ? piece()->outline : std::vector{edge_named(*piece(), pick.name)}) {
            if (pick.kind == PickKind::edge || piece()->mirroring != Mirroring::fold ||
                edge.name != piece()->fold_edge) {
                spans.push_back({pick.piece, edge.name});
                spans.push_back({.piece = pick.piece, .edge = edge.name, .mirrored = true});
            }
        }
    }
    return spans;
}

void PatternEditor::add_lines(std::vector<Polyline>& lines) {
    const PatternPick& pick = selection().pick;
    if (pick.kind == PickKind::none || seen() == nullptr) {
        return;
    }
    const QColor lit = active_colour();
    const auto add = [&](const std::vector<Vec3>& points, float width) {
        const Vec4 colour(lit.redF(), lit.greenF(), lit.blueF(), 1);
        if (!points.empty()) {
            lines.push_back({.points = points,
                             .colour = colour.cwiseProduct(Vec4(1, 1, 1, 0.3F)),
                             .width = width / 2,
                             .on_top = true});
            lines.push_back({.points = points, .colour = colour, .width = width});
        }
    };
    for (const EdgeSpan& span : lit_spans()) {
        add(seen()->line(span), pick.kind == PickKind::piece ? 3.5F : 4.5F);
    }
    std::optional<Vec2> mark = selection().mark;
    const LaidPiece* laid = table().find(pick.piece, pick.twin);
    if (pick.kind == PickKind::point) {
        mark = laid->in_piece(laid->point(pick.name)->at);
    } else if (pick.kind == PickKind::notch) {
        mark = laid->in_piece(table().edge(pick)->path.at(pick.at));
    }
    if (const auto point = mark ? seen()->position_of(pick.piece, pick.twin, *mark) : std::nullopt) {
        lines.push_back({.points = {*point}, .colour = {0, 0, 0, 0.7F}, .width = 11, .on_top = true});
        lines.push_back(
            {.points = {*point}, .colour = {lit.redF(), lit.greenF(), lit.blueF(), 1}, .width = 8, .on_top = true});
    }
}

void PatternEditor::adjust(ViewSettings& settings) {
    if (selection().pick.kind != PickKind::none) {
        std::erase(settings.selected, subject_.second);
    }
}

}  // namespace toile::studio
