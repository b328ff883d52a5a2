#include <QFileInfo>
#include <QPushButton>

#include "files/document_file.h"
#include "sketch/pad.h"

namespace toile::studio {
namespace {

using sketch::Brush;

class BrushPage final : public Page {
    Q_DECLARE_TR_FUNCTIONS(toile::studio::BrushPage)

public:
    explicit BrushPage(const Pad& pad) : pad_(pad) {
        setObjectName("brush_page");
        widget()->layout()->setContentsMargins(10, 6, 6, 6);
        add_media();
        add_picture();
        add_figures();
        auto* section = new Section("sketch_guides", tr("View and guides"), true);
        add_guides(section);
        add_reference(section);
        column().addWidget(section);
        column().addWidget(make_pen_section(pad.kit));
    }

private:
    [[nodiscard]] QToolButton* button(const char* action, Qt::ToolButtonStyle style = Qt::ToolButtonIconOnly) const {
        QToolButton* made = button_for(pad_.studio.actions.find(action), style);
        made->setFocusPolicy(Qt::TabFocus);
        return made;
    }

    void add_media() {
        auto* row = new QHBoxLayout;
        row->setSpacing(0);
        for (const char* id : {"use_pencil", "use_ink", "use_marker", "use_watercolour", "use_textured"}) {
            QToolButton* medium = button(id, Qt::ToolButtonTextUnderIcon);
            medium->setProperty("role", "medium");
            medium->setIconSize({24, 24});
            medium->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
            row->addWidget(medium);
        }
        column().addLayout(row);
    }

    void add_picture() {
        const auto set = [this](const QString& file) {
            pad_.studio.editor.attempt([&] { pad_.kit.set_picture(file); });
        };
        const auto choose = [this, set] {
            const QString file = ask_for_file(*this, tr("Picture for the brush"), tr("Pictures (*.png *.jpg *.jpeg)"));
            if (!file.isEmpty()) {
                set(file);
            }
        };
        QLabel* name = make_label({});
        name->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
        QToolButton* drop = make_icon_button("close", tr("Go back to chalk"), [set] { set({}); });
        QWidget* row = make_row({name, make_button(tr("Use a picture…"), choose), drop});
        static_cast<QHBoxLayout*>(row->layout())->setStretch(0, 1);
        column().addWidget(row);
        const auto show = [=, this] {
            const QString& file = pad_.kit.picture_file();
            row->setVisible(pad_.desk.brush().style.medium == sketch::Medium::textured);
            name->setText(file.isEmpty() ? tr("Chalk") : QFileInfo(file).fileName());
            drop->setVisible(!file.isEmpty());
        };
        pad_.desk.brush_changed.listen(this, show);
        pad_.kit.picture_changed.listen(this, show);
        show();
    }

    void add_figures() {
        Kit& kit = pad_.kit;
        auto* modes = new Segments(tr("Mode"), {tr("Overlay"), tr("Blend")}, [&kit](int mode) {
            kit.edit_brush([=](Brush& brush) { brush.style.mode = static_cast<sketch::Mode>(mode); });
        });
        modes->button(0)->setToolTip(plain_tooltip(tr("Paints over what is there")));
        modes->button(1)->setToolTip(plain_tooltip(tr("Mixes with what is there, as inks do")));
        const auto show = [this, modes] { modes->show_choice(static_cast<int>(pad_.desk.brush().style.mode)); };
        pad_.desk.brush_changed.listen(this, show);
        show();
        column().addWidget(make_row(
            {modes, nullptr, make_icon_button("reset", tr("Reset this brush"), [&kit] { kit.reset_brush(); })}));

        const auto add = [this](const QString& label, int most, const QString& unit, float scale, float Brush::* figure,
                                const QString& tip) {
            SettingBar* bar = make_brush_bar(pad_, label, 0, most, unit, scale,
                                             [figure](Brush& brush) -> float& { return brush.*figure; });
            bar->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
            column().addWidget(with_tip(bar, tip));
        };
        add(tr("Stabiliser"), 100, tr(" px"), 1, &Brush::stabiliser, tr("Smooths the hand's shaking over this length"));
        add(tr("Taper"), 30, tr(" widths"), 1, &Brush::taper, tr("Each end comes to a point over this length"));
        add(tr("Width from pressure"), 100, "%", 100, &Brush::thinning, tr("How much thinner a light touch is"));
        add(tr("Opacity from pressure"), 100, "%", 100, &Brush::lightening, tr("How much fainter a light touch is"));
        add(tr("Width from tilt"), 500, "%", 100, &Brush::tilting, tr("How much wider a pen that lies flat draws"));
    }

    void add_guides(const Section* section) {
        Aids& aids = pad_.aids;
        auto* counts = new Segments(tr("Perspective"), {tr("None"), "1", "2", "3"},
                                    [&aids](int count) { aids.start_guides(count); });
        for (const int count : {1, 2, 3}) {
            counts->button(count)->setFixedWidth(27);
        }
        const auto show = [counts, &aids] { counts->show_choice(static_cast<int>(aids.guides().points.size())); };
        aids.changed.listen(this, show);
        show();
        add_row(
            section->content(), tr("Turn and flip"),
            make_row({button("turn_view_left"), button("turn_view_right"), button("flip_view"), button("reset_view")}));
        add_row(section->content(), tr("Perspective"),
                make_row(
                    {with_tip(counts, tr("Vanishing points. The Guides tool drags them.")), button("snap_to_guides")}));
    }

    void add_reference(const Section* section) {
        Aids& aids = pad_.aids;
        auto* opacity = new SettingBar(tr("Reference"), 0, 100, 50, "%");
        opacity->setToolTip(plain_tooltip(tr("The opacity of the picture that you draw from. It is never exported.")));
        opacity->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
        connect(opacity, &QSlider::valueChanged, this,
                [&aids](int percent) { aids.set_reference_opacity(static_cast<float>(percent) / 100); });
        aids.changed.listen(this, [opacity, &aids] {
            const QSignalBlocker quiet(opacity);
            opacity->setValue(qRound(100 * aids.reference_opacity()));
        });
        section->content().addWidget(
            make_row({opacity, button("load_reference"), button("fit_reference"), button("remove_reference")}));
    }

    Pad pad_;
};

}  // namespace

QWidget* make_brush_page(const Pad& pad) {
    return new BrushPage(pad);
}

}  // namespace toile::studio
