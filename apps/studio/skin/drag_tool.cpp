#include <QPainterPath>

#include "body/labels.h"
#include "skin/pages.h"
#include "skin/tools.h"
#include "toile/scene/rigged_part.h"
#include "toile/tools/skinning.h"
#include "viewport/marks.h"
#include "widgets/theme.h"

namespace toile::studio {
namespace {

QColor corner_colour(std::size_t corner) {
    constexpr std::array hues{195, 330, 110, 20, 265, 60, 160, 0};
    return QColor::fromHsv(hues.at(corner % hues.size()), 150, 255);
}

/// The hull is convex, so the triangles between its corners cover it.
void paint_hull(QPainter& painter, const View& view, const Reach& reach, bool flat) {
    std::vector<QPointF> corners;
    for (const Vec3& corner : reach.corners) {
        if (const auto pixel = view.pixel_of(corner)) {
            corners.push_back(to_point(*pixel));
        }
    }
    QPainterPath inside;
    inside.setFillRule(Qt::WindingFill);
    for (std::size_t i = 2; flat && i < corners.size(); ++i) {
        for (std::size_t k = 1; k < i; ++k) {
            const QPointF a = corners[i] - corners[0];
            const QPointF b = corners[k] - corners[0];
            const bool clockwise = a.x() * b.y() > a.y() * b.x();
            inside.addPolygon(QPolygonF({corners[0], corners[clockwise ? i : k], corners[clockwise ? k : i]}));
        }
    }
    painter.fillPath(inside, QColor(255, 255, 255, 70));
    for (const std::vector<Vec3>& edge : reach.edges) {
        paint_line(painter, view, {.points = edge}, Qt::white, 1.5);
    }
    for (std::size_t i = 0; i < corners.size() && !reach.edges.empty(); ++i) {
        paint_dot(painter, corners[i], 4, corner_colour(i));
    }
}

class DragTool final : public SkinTool {
    Q_DECLARE_TR_FUNCTIONS(toile::studio::DragTool)

public:
    explicit DragTool(const Studio& studio) : SkinTool(studio), size_(make_size_bar(0, 24)) {
        with_tip(size_, tr("How far around the vertex the skin follows; at 0 it moves alone  ([ and ])"));
    }

    [[nodiscard]] SettingBar* size_bar() const override { return size_; }
    QWidget* make_options() override { return make_row({size_, nullptr}); }

    [[nodiscard]] QString hint() const override {
        if (!unskinned_hint().isEmpty()) {
            return unskinned_hint();
        }
        return hit_ && reach_.edges.empty() ? stuck_hint()
                                            : tr("Drag the skin of a bent joint to where it should be; the outline "
                                                 "shows where weights can take it");
    }

    Qt::CursorShape hover(const std::optional<Pointer>& pointer) override {
        hit_ = skin_at(pointer);
        reach_ = hit_ ? skin()->reach(hit_->at) : Reach{};
        if (hit_) {
            hit_->position = hit_->vertex;
        }
        return reach_.edges.empty() ? Qt::ArrowCursor : Qt::CrossCursor;
    }

    std::optional<Drag> drag(const Pointer& start) override {
        hover(start);
        if (!hit_ || refuse_unskinned()) {
            return std::nullopt;
        }
        if (reach_.edges.empty()) {
            editor_.tell(Message::Level::note, stuck_hint());
            return std::nullopt;
        }
        const Call call = seen_call(editor_, "drag_skin",
                                    {{"surface", hit_->at.surface},
                                     {"vertex", hit_->at.vertex},
                                     {"radius", radius_at(start.view, hit_->vertex)}});
        return Drag{drag_skin_gesture(call, hit_->vertex, reach_, start), tr("Drag the skin"),
                    tr("The vertex stays inside the outline"), false};
    }

    void paint(QPainter& painter, const View& view) override {
        const Drawable* drawable = hit_ ? surface_shown() : nullptr;
        if (drawable == nullptr || !drawable->surface.weights) {
            return;
        }
        const Index vertex = hit_->at.vertex;
        const Vec3 morphed = drawable->surface.mesh.positions[vertex] + vertex_offset(drawable->deformation, vertex);
        SkinHit now = *hit_;
        now.position =
            drawable->world_from_model * (vertex_matrix(drawable->surface, drawable->deformation, vertex) * morphed);
        painter.setOpacity(0.4);
        paint_ring(painter, view, now);
        painter.setOpacity(1);
        paint_hull(painter, view, reach_, !drawable->deformation.duals);
        paint_joint(painter, view, now.position);
        paint_weights(painter, (*drawable->surface.weights)[vertex]);
    }

private:
    [[nodiscard]] static QString stuck_hint() {
        return tr("Weights cannot move this vertex at this pose: bend a joint near it, or unlock its joints");
    }

    void forget() override { hit_.reset(); }

    [[nodiscard]] const Drawable* surface_shown() const {
        const std::vector<Drawable>& all = editor_.frame().drawables;
        const auto first = std::ranges::find(all, editor_.rigged()->id, &Drawable::object);
        return all.end() - first > hit_->at.surface ? &first[hit_->at.surface] : nullptr;
    }

    /// A key to the hull's corners, in a corner of the picture where it hides no skin.
    void paint_weights(QPainter& painter, const Influences& influences) const {
        std::vector<int> joints = reach_.joints;
        for (int i = 0; i < max_influences && influences.weights[i] > 0; ++i) {
            if (std::ranges::count(joints, influences.joints[i]) == 0) {
                joints.push_back(influences.joints[i]);
            }
        }
        const double pitch = painter.fontMetrics().height() + 6;
        const QRectF plate(12, 12, 250, pitch * static_cast<double>(joints.size() + 1) + 10);
        painter.setPen(Qt::NoPen);
        painter.setBrush(theme().panel);
        painter.drawRoundedRect(plate, 5, 5);
        QRectF row(plate.left() + 10, plate.top() + 5, plate.width() - 20, pitch);
        painter.setPen(theme().muted);
        painter.drawText(row, Qt::AlignVCenter, tr("Weights of vertex %1").arg(hit_->at.vertex));
        for (std::size_t i = 0; i < joints.size(); ++i) {
            row.translate(0, pitch);
            const float weight = influences.weight_of(joints[i]);
            const bool locked = i >= reach_.joints.size();
            const QRectF words = row.adjusted(16, 0, 0, 0);
            painter.fillRect(QRectF(words.left() - 3, row.top() + 2, (words.width() + 6) * weight, pitch - 4),
                             theme().tint);
            paint_dot(painter, {row.left() + 4, row.center().y()}, 4, locked ? theme().muted : corner_colour(i));
            const QString name = joint_label(posed()->skeleton->joints[joints[i]].name);
            painter.setPen(locked ? theme().muted : theme().text);
            painter.drawText(words, Qt::AlignVCenter, painter.fontMetrics().elidedText(name, Qt::ElideMiddle, 170));
            painter.drawText(words, Qt::AlignVCenter | Qt::AlignRight, tr("%1%").arg(qRound(100 * weight)));
        }
    }

    SettingBar* size_;
    std::optional<SkinHit> hit_;
    Reach reach_;
};

}  // namespace

std::unique_ptr<Tool> make_drag_tool(const Studio& studio) {
    return std::make_unique<DragTool>(studio);
}

}  // namespace toile::studio
