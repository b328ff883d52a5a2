#include <QPushButton>

#include "wardrobe/pages.h"

namespace toile::studio {
namespace {

class MotionPage final : public WardrobePage {
    Q_DECLARE_TR_FUNCTIONS(toile::studio::MotionPage)

public:
    MotionPage(const Studio& studio, Baking& baking) : WardrobePage(studio), baking_(baking) {
        const auto button = [this](const char* id, const QString& text) {
            return push_button_for(studio_.actions.find(id), text);
        };
        add_heading(tr("Move the client"));
        column().addWidget(make_row({button("add_walk", tr("Walk")), button("import_motion", tr("Motion capture…"))}));
        column().addWidget(
            make_note(tr("Space plays it. Until they are baked, clothes move at live quality: "
                         "tight parts with the skin, and loose ones roughly simulated.")));
        add_heading(tr("Bake"));
        add_labelled(tr("Quality"), quality_);
        with_tip(quality_->button(0), tr("Keeps what playing shows. It takes seconds"));
        with_tip(quality_->button(1), tr("Simulates all of every garment. It takes minutes"));
        quality_->show_choice(1);
        last_->use_units({{{""}}}, 1, ClothBake::max_frames - 1);
        add_labelled(tr("Up to frame"), with_tip(last_, tr("Empty it for the length of the longest clip")));
        column().addWidget(bake_);
        status_->setObjectName("garment_bake_status");
        status_->setMinimumWidth(1);
        column().addWidget(status_);
        column().addWidget(make_row({resume_, clear_}));
        add_heading(tr("Export"));
        column().addWidget(make_row(
            {button("export_glb", tr("GLB…")), button("export_obj", tr("OBJ…")), button("export_pc2", tr("PC2…"))}));
        column().addWidget(make_note(tr("A GLB file carries the clothes skinned, or their bake.")));
        baking.changed.listen(this, [this] { refresh(); });
    }

private:
    void show_garment(const Object& /*garment*/, const GarmentPart& part,
                      const std::shared_ptr<const Pattern>& /*pattern*/) override {
        const BakeStatus& status = baking_.status();
        const bool idle = !baking_.busy();
        last_->show_value(baking_.last());
        status_->setText(baking_.account());
        bake_->setEnabled(idle && part.body != 0);
        bake_->setText(status.frames == 0 ? tr("Bake") : tr("Bake again"));
        resume_->setEnabled(idle && !status.live && !status.stale && status.frames > 0 &&
                            status.frames <= baking_.last());
        clear_->setEnabled(idle && status.bytes > 0);
    }

    Baking& baking_;
    Segments* quality_ = new Segments(tr("Quality"), {tr("Live"), tr("Final")});
    TypedField* last_ = new TypedField(
        editor_, tr("Up to frame"), Quantity::number,
        [this](std::optional<double> last) { baking_.set_last(last ? std::optional(qRound(*last)) : std::nullopt); });
    QPushButton* bake_ = make_main_button(tr("Bake"), [this] { baking_.bake({}, quality_->choice() == 0); });
    QLabel* status_ = make_note({});
    QPushButton* resume_ = make_button(tr("Resume"), [this] { baking_.bake(baking_.status().frames - 1); });
    QPushButton* clear_ = make_button(tr("Clear the bake"), [this] { editor_.apply({"clear_bake"}); });
};

}  // namespace

QWidget* make_motion_page(const Studio& studio, Baking& baking) {
    return new MotionPage(studio, baking);
}

}  // namespace toile::studio
