#include "editor/strings.h"
#include "skin/pages.h"
#include "skin/tools.h"
#include "toile/tools/pick.h"
#include "viewport/marks.h"

namespace toile::studio {

SkinTool::SkinTool(const Studio& studio) : studio_(studio), editor_(studio.editor) {
    for (Signal<>* signal : {&editor_.scene_changed, &editor_.selection_changed, &editor_.time_changed}) {
        signal->listen(this, [this] {
            if (!editor_.document().has_draft()) {
                skin_.reset();
                forget();
            }
        });
    }
}

const std::shared_ptr<const PosedSkin>& SkinTool::skin() {
    if (!skin_ && editor_.rigged() != nullptr) {
        skin_ = std::make_shared<const PosedSkin>(*editor_.rigged(), editor_.frame());
    }
    return skin_;
}

std::optional<SkinHit> SkinTool::skin_at(const std::optional<Pointer>& pointer) {
    return pointer && skin() ? skin()->hit(pointer->ray()) : std::nullopt;
}

const PosedSkeleton* SkinTool::posed() const {
    return editor_.rigged() == nullptr ? nullptr : skeleton_in(editor_.frame(), editor_.rigged()->id);
}

void SkinTool::select_joint(int joint) const {
    editor_.select({editor_.rigged()->id, posed()->skeleton->joints[joint].name});
}

QString SkinTool::unskinned_hint() const {
    if (editor_.rigged() == nullptr) {
        return tr("Click a body or a character, or drop a mesh here");
    }
    return is_skinned(editor_.rigged())
               ? QString()
               : tr("“%1” has no weights yet: rig it first").arg(to_qt(editor_.rigged()->name));
}

bool SkinTool::refuse_unskinned() const {
    const QString hint = unskinned_hint();
    if (!hint.isEmpty()) {
        QAction* rig = studio_.actions.find("rig");
        editor_.told.send({Message::Level::advice, hint + '.', plain_text(*rig), [rig] { rig->trigger(); }});
    }
    return !hint.isEmpty();
}

SettingBar* SkinTool::make_size_bar(int least, int initial) {
    auto* bar = new SettingBar(tr("Size"), least, 200, initial, tr(" px"));
    connect(bar, &QSlider::valueChanged, this, [this] { studio_.viewport.repaint_marks(); });
    return with_tip(bar, tr("The brush's radius  ([ and ])"));
}

float SkinTool::radius_at(const View& view, const Vec3& point) const {
    return static_cast<float>(size_bar()->value()) * view.pixel_span(point);
}

void SkinTool::paint_ring(QPainter& painter, const View& view, const SkinHit& hit) const {
    constexpr int sides = 48;
    const Vec3 spoke = hit.normal.unitOrthogonal() * radius_at(view, hit.position);
    Polyline rim{.closed = true};
    for (int i = 0; i < sides; ++i) {
        rim.points.emplace_back(hit.position + turn(2 * pi * static_cast<float>(i) / sides, hit.normal) * spoke);
    }
    paint_line(painter, view, rim, Qt::white, 1.5);
}

}  // namespace toile::studio
