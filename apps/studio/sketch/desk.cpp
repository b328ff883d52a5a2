#include "sketch/desk.h"

#include <unordered_set>

namespace toile::studio {
namespace {

/// Of the visible canvases, if there are any; the newest, if all are blank. 0 if the scene has none.
ObjectId last_drawn_on(const Scene& scene) {
    const auto rank = [](const Object* canvas) {
        return std::tuple(canvas->visible, canvas->as<CanvasPart>()->drawing.drawn_until, canvas->id);
    };
    const std::vector<const Object*> canvases = scene.all<CanvasPart>();
    return canvases.empty() ? 0 : std::ranges::max(canvases, {}, rank)->id;
}

}  // namespace

Desk::Desk(const Studio& studio) : editor_(studio.editor) {
    for (Signal<>* signal : {&editor_.scene_changed, &editor_.selection_changed, &editor_.time_changed}) {
        signal->listen(this, [this] { settle(false); });
    }
    editor_.document_replaced.listen(this, [this] {
        chosen_layers_.clear();
        chosen_cels_.clear();
        canvas_ = 0;
        settle(true);
    });
}

void Desk::set_open(bool open) {
    if (std::exchange(open_, open) != open) {
        open_changed.send();
    }
}

const CanvasPart* Desk::part() const {
    const Object* object = editor_.scene().find(canvas_);
    return object == nullptr ? nullptr : object->as<CanvasPart>();
}

void Desk::choose_canvas(ObjectId canvas) {
    editor_.select({canvas});
}

const sketch::Layer* Desk::active_layer() const {
    const CanvasPart* canvas = part();
    return canvas == nullptr || layer_ >= canvas->drawing.layers.size() ? nullptr : &canvas->drawing.layers[layer_];
}

void Desk::choose_layer(std::size_t layer) {
    chosen_layers_[canvas_] = layer;
    settle(false);
}

void Desk::choose_cel(std::size_t cel) {
    chosen_cels_[{canvas_, layer_}] = cel;
    settle(false);
}

const sketch::StrokeList* Desk::strokes() const {
    const sketch::Layer* layer = active_layer();
    return layer == nullptr || !cel_ || *cel_ >= layer->cels.size() ? nullptr : &layer->cels[*cel_].strokes;
}

int Desk::frame_number() const {
    return static_cast<int>(std::floor(editor_.time().value_or(0) * editor_.scene().settings.frame_rate + 1e-4));
}

void Desk::select(std::vector<sketch::StrokeId> strokes) {
    if (strokes != selected_) {
        selected_ = std::move(strokes);
        changed.send();
    }
}

void Desk::set_brush(const sketch::Brush& brush) {
    if (std::exchange(brush_, brush) != brush) {
        brush_changed.send();
    }
}

std::optional<sketch::Support> Desk::support(const Camera& camera) const {
    const PlacedCanvas* placed = find_canvas(editor_.frame(), canvas_);
    const sketch::Layer* layer = active_layer();
    if (placed == nullptr || layer == nullptr) {
        return std::nullopt;
    }
    return support_of(*placed, camera, layer->kind);
}

Call Desk::canvas_call(const char* operation, Value::Record parameters) const {
    parameters.emplace_back("canvas", canvas_);
    return {operation, std::move(parameters)};
}

Call Desk::cel_call(const char* operation, Value::Record parameters) const {
    parameters.emplace_back("layer", static_cast<int>(layer_));
    if (cel_) {
        parameters.emplace_back("cel", static_cast<int>(*cel_));
    }
    if (editor_.time()) {
        parameters.emplace_back("time", *editor_.time());
    }
    return canvas_call(operation, std::move(parameters));
}

void Desk::settle(bool tell) {
    const auto before = std::tuple(canvas_, layer_, cel_, selected_.size());
    const Object* selected = editor_.scene().find(editor_.selection().object);
    if (selected != nullptr && selected->as<CanvasPart>() != nullptr) {
        canvas_ = selected->id;
    } else if (part() == nullptr) {
        canvas_ = last_drawn_on(editor_.scene());
    }
    layer_ = 0;
    cel_.reset();
    if (const CanvasPart* canvas = part()) {
        const auto chosen = chosen_layers_.find(canvas_);
        const std::size_t top = canvas->drawing.layers.size() - 1;
        layer_ = chosen == chosen_layers_.end() ? top : std::min(chosen->second, top);
        const sketch::Layer& layer = canvas->drawing.layers[layer_];
        cel_ = layer.kind == sketch::LayerKind::views ? std::min(chosen_cels_[{canvas_, layer_}], layer.cels.size() - 1)
                                                      : cel_at(layer, frame_number());
    }
    if (canvas_ != std::get<0>(before)) {
        selected_.clear();
    } else if (!selected_.empty() && !editor_.document().has_draft()) {
        drop_lost_strokes();
    }
    if (tell || before != std::tuple(canvas_, layer_, cel_, selected_.size())) {
        changed.send();
    }
}

void Desk::drop_lost_strokes() {
    std::unordered_set<sketch::StrokeId> lost(selected_.begin(), selected_.end());
    for (const sketch::Layer& layer : part()->drawing.layers) {
        for (const sketch::Cel& cel : layer.cels) {
            cel.strokes.for_each([&](const sketch::StrokeView& stroke) { lost.erase(stroke.head.id); });
        }
    }
    std::erase_if(selected_, [&](sketch::StrokeId id) { return lost.contains(id); });
}

}  // namespace toile::studio
