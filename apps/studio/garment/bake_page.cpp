#include <QPushButton>

#include "garment/pages.h"
#include "widgets/theme.h"

namespace toile::studio {
namespace {

class BakePage final : public GarmentPage {
    Q_DECLARE_TR_FUNCTIONS(toile::studio::BakePage)

public:
    BakePage(const Studio& studio, Baking& baking) : GarmentPage(studio), baking_(baking) {
        last_->use_units({{{""}}}, 1, ClothBake::max_frames - 1);
        add_row(column(), tr("Up to frame"), with_tip(last_, tr("Empty it for the length of the longest clip")));
        column().addWidget(bake_);
        column().addWidget(make_row({resume_, from_here_}));
        status_->setObjectName("bake_status");
        status_->setMinimumWidth(1);
        column().addWidget(status_);
        column().addWidget(place_);
        column().addWidget(make_row({start_here_, clear_}));
        add_heading(tr("Export"));
        const auto exporter = [this](const QString& text, const char* action) {
            return with_tip(make_button(text, [=, this] { studio_.actions.find(action)->trigger(); }),
                            plain_text(*studio_.actions.find(action)));
        };
        pc2_ = exporter(tr("PC2…"), "export_pc2");
        column().addWidget(make_row({exporter(tr("OBJ…"), "export_obj"), pc2_, exporter(tr("GLB…"), "export_glb")}));
        for (Signal<>* signal : {&baking.changed, &editor_.time_changed}) {
            signal->listen(this, [this] { refresh(); });
        }
    }

private:
    [[nodiscard]] int frame() const { return qRound(editor_.time().value_or(0) * editor_.scene().settings.frame_rate); }

    void show_cloth(const Object& /*cloth*/, const ClothPart& part) override {
        const BakeStatus& status = baking_.status();
        const bool idle = !baking_.busy();
        const bool has_frame = idle && editor_.time() && frame() < status.frames;
        last_->show_value(baking_.last());
        status_->setText(baking_.account());
        const char* role = idle && (status.stale || status.failure) ? "warning" : "muted";
        if (status_->property("role") != role) {
            set_look(*status_, "role", role);
        }
        bake_->setEnabled(idle);
        bake_->setText(status.frames == 0 ? tr("Bake") : tr("Bake again"));
        resume_->setEnabled(idle && status.frames > 0 && status.frames <= baking_.last());
        from_here_->setEnabled(has_frame && frame() < baking_.last());
        start_here_->setEnabled(has_frame);
        place_->setVisible(idle && status.failure);
        clear_->setEnabled(idle && status.bytes > 0);
        pc2_->setEnabled(part.bake != nullptr);
    }

    Baking& baking_;
    TypedField* last_ = new TypedField(
        editor_, tr("Up to frame"), Quantity::number,
        [this](std::optional<double> last) { baking_.set_last(last ? std::optional(qRound(*last)) : std::nullopt); });
    QPushButton* bake_ = make_main_button(tr("Bake"), [this] { baking_.bake(); });
    QPushButton* resume_ = with_tip(make_button(tr("Resume"), [this] { baking_.bake(baking_.status().frames - 1); }),
                                    tr("Goes on from the last frame that is baked"));
    QPushButton* from_here_ = with_tip(make_button(tr("From this frame"), [this] { baking_.bake(frame()); }),
                                       tr("Keeps the frames up to the playhead, and bakes the rest as things are now"));
    QLabel* status_ = make_note({});
    QPushButton* place_ = make_button(tr("Go to the failure"), [this] { baking_.show_failure(); }, "warning");
    QPushButton* start_here_ =
        with_tip(make_button(tr("Keep this shape"),
                             [this] {
                                 editor_.apply({"shape_cloth", Value::Record{{"time", editor_.time().value_or(0)}}},
                                               tr("Keep this shape"));
                             }),
                 tr("The cloth starts as it is at the playhead from now on"));
    QPushButton* clear_ = make_button(tr("Clear the bake"), [this] { editor_.apply({"clear_bake"}); });
    QPushButton* pc2_ = nullptr;
};

}  // namespace

QWidget* make_bake_page(const Studio& studio, Baking& baking) {
    return new BakePage(studio, baking);
}

}  // namespace toile::studio
