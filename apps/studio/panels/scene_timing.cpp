#include "panels/scene_timing.h"

#include "toile/core/error.h"
#include "toile/scene/evaluate.h"
#include "toile/tools/posing.h"
#include "widgets/controls.h"
#include "widgets/fields.h"

namespace toile::studio {

QWidget* make_scene_timing(Editor& editor) {
    auto* end =
        new TypedField(editor, QObject::tr("End frame"), Quantity::number, [&editor](std::optional<double> last) {
            if (last.value_or(0) < 0) {
                throw Error(QObject::tr("The scene cannot end before frame 0").toStdString());
            }
            editor.apply(
                set_property_call(0, "length", std::round(last.value_or(0)) / editor.scene().settings.frame_rate),
                QObject::tr("Set the scene's length"));
        });
    auto* rate =
        new TypedField(editor, QObject::tr("Frame rate"), Quantity::number, [&editor](std::optional<double> typed) {
            editor.apply(set_property_call(0, "frame_rate", typed.value_or(SceneSettings().frame_rate)),
                         QObject::tr("Set the frame rate"));
        });
    rate->use_units({{{QObject::tr("fps"), "Hz"}}}, 1, 1000);
    end->setFixedWidth(end->fontMetrics().horizontalAdvance("00000") + 16);
    rate->setFixedWidth(end->fontMetrics().horizontalAdvance("29.97 fps") + 18);
    QWidget* row = make_row(
        {make_label(QObject::tr("End"), "muted"),
         with_tip(end,
                  QObject::tr("The scene's last frame. While it is empty, the scene ends with its last key or clip")),
         with_tip(rate, QObject::tr("Frames a second. Keys keep their times in seconds"))});
    row->layout()->setSpacing(4);

    const auto show = [=, &editor] {
        if (!editor.animating() || editor.document().has_draft()) {
            return;
        }
        const SceneSettings& settings = editor.scene().settings;
        rate->show_value(settings.frame_rate);
        editor.attempt([&] {
            const int last = last_frame(editor.scene());
            end->show_value(settings.length > 0 ? std::optional<double>(last) : std::nullopt);
            end->setPlaceholderText(QString::number(last));
        });
    };
    editor.scene_changed.listen(row, show);
    editor.mode_changed.listen(row, show);
    for (TypedField* field : {end, rate}) {
        QObject::connect(field, &QLineEdit::editingFinished, row, show);
        QObject::connect(field, &QLineEdit::returnPressed, field, &QWidget::clearFocus, Qt::QueuedConnection);
    }
    return row;
}

}  // namespace toile::studio
