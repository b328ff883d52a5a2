#include <QPushButton>
#include <QSpinBox>

#include "canvases/flipbook.h"
#include "canvases/parts.h"
#include "canvases/row_list.h"
#include "wardrobe/pages.h"
#include "widgets/fields.h"

namespace toile::studio {
namespace {

using sketch::LayerKind;

QWidget* make_column(std::initializer_list<QWidget*> widgets) {
    auto* holder = new QWidget;
    auto* column = new QVBoxLayout(holder);
    column->setContentsMargins(0, 8, 0, 0);
    column->setSpacing(4);
    for (QWidget* widget : widgets) {
        column->addWidget(widget);
    }
    return holder;
}

/// A row's key is its layer's or its side's index, plus one.
class LayerPage final : public EaselPage {
    Q_DECLARE_TR_FUNCTIONS(toile::studio::LayerPage)

public:
    LayerPage(Easel& easel, Flipbook& flipbook) : EaselPage(easel), flipbook_(flipbook) {
        add_actions();
        add_list();
        for (QWidget* part : {still_ = make_still(), frames_ = make_frames(), views_ = make_views()}) {
            column().addWidget(part);
        }
    }

private:
    [[nodiscard]] std::span<const sketch::Layer> layers() const {
        return desk_.part() == nullptr ? std::span<const sketch::Layer>() : desk_.part()->drawing.layers;
    }
    [[nodiscard]] QString name_of(std::size_t layer) const { return to_qt(layers()[layer].name); }
    [[nodiscard]] Call set(std::size_t layer, const char* field, Value value) const {
        return desk_.canvas_call("set_layer", {{"layer", layer}, {field, std::move(value)}});
    }

    void add_layer(const char* kind) {
        if (const auto report = editor_.apply(desk_.canvas_call("add_layer", {{"kind", kind}}), tr("Add a layer"))) {
            desk_.choose_layer(static_cast<std::size_t>(report->data.at("layer").number()));
            if (flipbook_.layer_of(LayerKind::views) != nullptr) {
                flipbook_.go_to_side(0);  // its first drawing is the one from the front
            }
        }
    }

    void move_layer(std::size_t to) {
        if (editor_.apply(desk_.canvas_call("move_layer", {{"layer", desk_.layer()}, {"to", to}}),
                          tr("Move %1").arg(name_of(desk_.layer())))) {
            desk_.choose_layer(to);
        }
    }

    void delete_layer() {
        const std::size_t layer = desk_.layer();
        if (editor_.apply(desk_.canvas_call("delete_layer", {{"layer", layer}}), tr("Delete %1").arg(name_of(layer)))) {
            desk_.choose_layer(std::max<std::size_t>(layer, 1) - 1);
        }
    }

    void add_actions() {
        QMenu* menu = easel_.add_menu(Menu::edit, tr("Layers"), "layers_menu");
        const auto add = [&](const char* id, const QString& text, const char* icon, const char* keys,
                             std::function<void()> run, std::function<bool()> enabled) {
            easel_.studio.actions.add(menu, {.id = id,
                                             .text = text,
                                             .icon = icon,
                                             .keys = keys,
                                             .run = std::move(run),
                                             .enabled = std::move(enabled)});
        };
        const auto has_canvas = [this] { return !layers().empty(); };
        const auto has_above = [this] { return desk_.layer() + 1 < layers().size(); };
        const auto has_below = [this] { return desk_.layer() > 0; };
        add("add_layer", tr("New layer"), "add_layer", "Ctrl+L", [this] { add_layer("still"); }, has_canvas);
        add(
            "add_frames_layer", tr("New layer of frames"), "frames_layer", "", [this] { add_layer("frames"); },
            has_canvas);
        add(
            "add_views_layer", tr("New layer of views"), "views_layer", "", [this] { add_layer("views"); },
            [=, this] { return has_canvas() && !desk_.part()->mesh; });
        add(
            "delete_layer", tr("Delete the layer"), "delete", "", [this] { delete_layer(); },
            [this] { return layers().size() > 1; });
        menu->addSeparator();
        add("raise_layer", tr("Raise the layer"), "raise", "", [this] { move_layer(desk_.layer() + 1); }, has_above);
        add("lower_layer", tr("Lower the layer"), "lower", "", [this] { move_layer(desk_.layer() - 1); }, has_below);
        add("layer_above", tr("Go to the layer above"), "", "Ctrl+Up", [this] { go_to(desk_.layer() + 1); }, has_above);
        add(
            "layer_below", tr("Go to the layer below"), "", "Ctrl+Down", [this] { go_to(desk_.layer() - 1); },
            has_below);
    }

    void go_to(std::size_t layer) {
        desk_.choose_layer(layer);
        editor_.tell(Message::Level::note, tr("Drawing on “%1”").arg(name_of(layer)));
    }

    void add_list() {
        column().addWidget(make_action_row(easel_, {"add_layer", "add_frames_layer", "add_views_layer", nullptr,
                                                    "raise_layer", "lower_layer", "delete_layer"}));
        list_->on_choose = [this](const std::vector<RowList::Key>& keys) { desk_.choose_layer(keys.back() - 1); };
        list_->on_delete = [this] { easel_.trigger("delete_layer"); };
        list_->on_rename = [this](RowList::Key key, const std::string& name) {
            editor_.apply(set(key - 1, "name", name), tr("Rename %1").arg(name_of(key - 1)));
        };
        list_->on_eye = [this](RowList::Key key) {
            const bool visible = layers()[key - 1].visible;
            editor_.apply(set(key - 1, "visible", !visible),
                          (visible ? tr("Hide %1") : tr("Show %1")).arg(name_of(key - 1)));
        };
        list_->on_lock = [this](RowList::Key key) {
            const bool locked = layers()[key - 1].locked;
            editor_.apply(set(key - 1, "locked", !locked),
                          (locked ? tr("Unlock %1") : tr("Lock %1")).arg(name_of(key - 1)));
        };
        column().addWidget(list_);
        const auto set_opacity = [this](double value) { return set(desk_.layer(), "opacity", value); };
        opacity_ = new SliderField(editor_, {tr("Layer opacity"), Quantity::number, 0, 1, set_opacity,
                                             [this] { return tr("Change %1").arg(name_of(desk_.layer())); }});
        opacity_->rest_at(1, [=] { return set_opacity(1); });
        column().addWidget(opacity_);
    }

    QPushButton* make_push(const char* id, const QString& text = {}) {
        QAction* action = easel_.studio.actions.find(id);
        QPushButton* button = push_button_for(action, text);
        button->setToolTip(action->toolTip());
        return button;
    }

    QWidget* make_still() {
        return make_column({make_label(tr("More than one drawing"), "heading"),
                            make_push("new_drawing", tr("Animate it frame by frame")), make_push("new_side")});
    }

    QWidget* make_frames() {
        const auto make_bar = [this](const QString& label, const QString& tip, int least, int most,
                                     int Flipbook::Settings::* member) {
            auto* bar = new SettingBar(label, least, most, flipbook_.settings().*member, {});
            bar->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
            connect(bar, &QSlider::valueChanged, this, [this, member](int value) {
                Flipbook::Settings settings = flipbook_.settings();
                settings.*member = value;
                flipbook_.set_settings(settings);
            });
            return with_tip(bar, tip);
        };
        hold_->setAccessibleName(tr("Hold"));
        hold_->setRange(0, 100'000);
        hold_->setSpecialValueText(tr("Until the next"));
        hold_->setButtonSymbols(QAbstractSpinBox::NoButtons);
        hold_->setAlignment(Qt::AlignRight);
        hold_->setKeyboardTracking(false);
        connect(hold_, &QSpinBox::valueChanged, this, [this](int hold) {
            editor_.apply(
                desk_.canvas_call("set_cel", {{"layer", desk_.layer()}, {"cel", *desk_.cel()}, {"hold", hold}}),
                tr("Hold a drawing"));
        });
        connect(hold_, &QSpinBox::editingFinished, hold_, &QWidget::clearFocus);
        return make_column({make_action_row(easel_, {"previous_drawing", "play", "next_drawing", nullptr, "new_drawing",
                                                     "duplicate_drawing", "repeat_drawings", "delete_drawing", nullptr,
                                                     "onion_skins"}),
                            make_frame_strip(easel_, flipbook_),
                            make_row({make_label(tr("Frames that it is held")), nullptr,
                                      with_tip(hold_, tr("With 0, this drawing stays until the next"))}),
                            make_row({make_bar(tr("Before"), tr("Onion skins of earlier drawings, in red"), 0, 5,
                                               &Flipbook::Settings::before),
                                      make_bar(tr("After"), tr("Onion skins of later drawings, in blue"), 0, 5,
                                               &Flipbook::Settings::after),
                                      make_bar(tr("Step"), tr("Frames from the last drawing to a new one"), 1, 12,
                                               &Flipbook::Settings::step)})});
    }

    QWidget* make_views() {
        sides_->on_choose = [this](const std::vector<RowList::Key>& keys) { flipbook_.go_to_side(keys.back() - 1); };
        sides_->on_delete = [this] { easel_.trigger("delete_drawing"); };
        return make_column(
            {make_row({make_push("new_side"), nullptr,
                       make_action_row(easel_, {"duplicate_side", "delete_drawing", "onion_skins"})}),
             sides_,
             make_note(tr("Go round it, and draw the same strokes in the same order. Between sides, they turn into "
                          "one another."))});
    }

    void refresh() override {
        std::vector<RowList::Row> rows;
        for (auto key = static_cast<RowList::Key>(layers().size()); key > 0; --key) {
            const sketch::Layer& layer = layers()[key - 1];
            const std::array icons{"layer", "frames_layer", "views_layer"};
            rows.push_back({.key = key,
                            .name = to_qt(layer.name),
                            .icon = icons.at(static_cast<std::size_t>(layer.kind)),
                            .locked = layer.locked,
                            .shown = layer.visible});
        }
        list_->show_rows(rows);
        list_->show_chosen(std::array{static_cast<RowList::Key>(desk_.layer() + 1)});
        const sketch::Layer* layer = desk_.active_layer();
        opacity_->setVisible(layer != nullptr);
        opacity_->show_value(layer == nullptr ? 1 : layer->opacity);
        still_->setVisible(flipbook_.layer_of(LayerKind::still) != nullptr);
        frames_->setVisible(flipbook_.layer_of(LayerKind::frames) != nullptr);
        views_->setVisible(flipbook_.layer_of(LayerKind::views) != nullptr);
        if (!frames_->isHidden()) {
            const QSignalBlocker quiet(hold_);
            hold_->setEnabled(desk_.cel().has_value());
            hold_->setValue(desk_.cel() ? layer->cels[*desk_.cel()].hold : 0);
        } else if (!views_->isHidden()) {
            rows.clear();
            for (const sketch::Cel& cel : layer->cels) {
                rows.push_back({.key = static_cast<RowList::Key>(rows.size() + 1),
                                .name = side_name(cel.seen_from),
                                .icon = "views",
                                .detail = cel.strokes.chunks.empty() ? tr("empty") : QString()});
            }
            sides_->show_rows(rows);
            sides_->show_chosen(std::array{static_cast<RowList::Key>(*desk_.cel() + 1)});
        }
    }

    Flipbook& flipbook_;
    RowList* list_ = new RowList(tr("Layer list"), 3, 6, tr("Layers belong to a canvas. Draw, and there is one."));
    RowList* sides_ = new RowList(tr("Sides"), 2, 5);
    SliderField* opacity_ = nullptr;
    QSpinBox* hold_ = new QSpinBox;
    QWidget* still_ = nullptr;
    QWidget* frames_ = nullptr;
    QWidget* views_ = nullptr;
};

}  // namespace

QWidget* make_layer_page(Easel& easel, Flipbook& flipbook) {
    return new LayerPage(easel, flipbook);
}

}  // namespace toile::studio
