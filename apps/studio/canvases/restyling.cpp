#include <QComboBox>
#include <QDialog>

#include "canvases/parts.h"
#include "canvases/selected_strokes.h"
#include "toile/core/fields.h"
#include "widgets/colour_dialog.h"
#include "widgets/fields.h"

namespace toile::studio {
namespace {

QString restyle_step() {
    return QObject::tr("Restyle strokes");
}

/// That of the uppermost stands for them all.
sketch::Style style_of(const SelectedStrokes& selected) {
    return selected.strokes().empty() ? sketch::Style() : selected.strokes().back().head.style;
}

/// A stroke fades by the way from itself to the eye, however far it is from the canvas's origin.
sketch::Fade fade_from_here(const Easel& easel, const SelectedStrokes& selected) {
    const StrokeBox box = selected.box(easel.camera()).value_or(StrokeBox());
    return fade_from(box.world_from_canvas * Eigen::Translation3f(box.canvas_from_box.translation()), easel.camera());
}

void ask_for_fade_angles(Easel& easel, const SelectedStrokes& selected) {
    Editor& editor = easel.studio.editor;
    sketch::Fade fade = style_of(selected).fade;
    QDialog dialog(&easel.studio.viewport);
    dialog.setWindowTitle(QObject::tr("Angles of the fade"));
    auto* column = new QVBoxLayout(&dialog);
    std::vector<std::pair<TypedField*, float sketch::Fade::*>> fields;
    const auto show = [&] {
        for (const auto& [field, member] : fields) {
            field->show_value(fade.*member);
        }
    };
    const auto add = [&](const QString& label, float sketch::Fade::* member) {
        auto* field = new TypedField(editor, label, Quantity::angle, [&, member](std::optional<double> angle) {
            fade = with_angle(fade, member, std::clamp<double>(angle.value_or(fade.*member), 0, radians(179)));
            show();
        });
        fields.emplace_back(field, member);
        add_row(*column, label, field);
    };
    add(QObject::tr("Whole up to"), &sketch::Fade::full);
    add(QObject::tr("Gone at"), &sketch::Fade::gone);
    column->addWidget(make_dialog_buttons(dialog, QObject::tr("Set")));
    show();
    if (dialog.exec() == QDialog::Accepted) {
        editor.apply(selected.call("restyle_strokes", {{"fade", to_value(fade)}}), restyle_step());
    }
}

}  // namespace

void add_style_actions(Easel& easel, SelectedStrokes& selected, QMenu* menu) {
    const auto restyle = [&easel, &selected](Value::Record change) {
        easel.studio.editor.apply(selected.call("restyle_strokes", std::move(change)), restyle_step());
    };
    const auto any = [&selected] { return !selected.strokes().empty(); };
    const auto blends = [&selected] { return style_of(selected).mode == sketch::Mode::blend; };
    const auto fades = [&selected] { return style_of(selected).fade.fades(); };
    const auto like_brush = [restyle, &easel] {
        const sketch::Style& style = easel.desk.brush().style;
        restyle({{"medium", to_value(style.medium)},
                 {"mode", to_value(style.mode)},
                 {"colour", to_value(style.colour)},
                 {"opacity", style.opacity}});
    };
    const auto fade = [restyle, fades, &easel, &selected] {
        restyle({{"fade", to_value(fades() ? sketch::Fade() : fade_from_here(easel, selected))}});
    };
    Actions& actions = easel.studio.actions;
    actions.add(menu, {.id = "restyle_like_brush",
                       .text = QObject::tr("Take the brush's colour and medium"),
                       .icon = "paint",
                       .run = like_brush,
                       .enabled = any});
    actions.add(menu, {.id = "blend_strokes",
                       .text = QObject::tr("Blend with what is beneath"),
                       .run = [=] { restyle({{"mode", blends() ? "overlay" : "blend"}}); },
                       .enabled = any,
                       .checked = blends});
    actions.add(menu, {.id = "fade_strokes",
                       .text = QObject::tr("Fade when not seen from here"),
                       .run = fade,
                       .enabled = any,
                       .checked = fades});
    actions.add(menu, {.id = "fade_angles",
                       .text = QObject::tr("Angles of the fade…"),
                       .run = [&easel, &selected] { ask_for_fade_angles(easel, selected); },
                       .enabled = fades});
    selected.changed.listen(menu, [&actions] { actions.refresh(); });
}

QWidget* make_style_bar(Easel& easel, SelectedStrokes& selected) {
    Editor& editor = easel.studio.editor;
    const auto restyle = [&selected](const char* field) {
        return [&selected, field](const Value& value) { return selected.call("restyle_strokes", {{field, value}}); };
    };
    QToolButton* colour = make_icon_button("paint", QObject::tr("Colour of the strokes"), [=, &easel, &selected] {
        ask_for_colour(easel.studio.editor, easel.studio.viewport, style_of(selected).colour, restyle_step(),
                       restyle("colour"));
    });
    const QStringList media{QObject::tr("Ink"), QObject::tr("Pencil"), QObject::tr("Marker"),
                            QObject::tr("Watercolour"), QObject::tr("Textured")};
    QComboBox* medium = make_choice_list(QObject::tr("Medium of the strokes"), media, [=, &editor](int index) {
        editor.apply(restyle("medium")(to_value(static_cast<sketch::Medium>(index))), restyle_step());
    });
    auto* width = new AmountField(
        editor, {QObject::tr("Width of the strokes"), Quantity::length, 0.0005, 0.5, restyle("width"), restyle_step});
    auto* opacity =
        new SliderField(editor, {QObject::tr("Opacity"), Quantity::number, 0, 1, restyle("opacity"), restyle_step});
    opacity->rest_at(1, [=] { return restyle("opacity")(1); });
    opacity->setMaximumWidth(112);
    QWidget* styles = make_row(
        {colour, with_tip(medium, medium->accessibleName()), with_tip(width, width->accessibleName()), opacity});
    // The viewport under the bar must not change its size with the selection.
    QSizePolicy policy = styles->sizePolicy();
    policy.setRetainSizeWhenHidden(true);
    styles->setSizePolicy(policy);

    const auto show = [=, &selected] {
        styles->setVisible(!selected.strokes().empty());
        if (!selected.strokes().empty()) {
            const sketch::StrokeView& top = selected.strokes().back();
            colour->setIcon(swatch_of(top.head.style.colour));
            medium->setCurrentIndex(static_cast<int>(top.head.style.medium));
            width->setEnabled(top.head.form == sketch::Form::line);
            width->show_value(std::ranges::max(top.points, {}, &sketch::Point::width).width);
            opacity->show_value(top.head.style.opacity);
        }
    };
    selected.changed.listen(styles, show);
    auto* menu = easel.studio.actions.menu(Menu::edit)->findChild<QMenu*>("strokes_menu");
    QWidget* bar = make_row({button_for_menu(menu, "more", QObject::tr("Strokes")), styles, nullptr});
    show();
    return bar;
}

}  // namespace toile::studio
