#pragma once

#include <QElapsedTimer>
#include <future>

#include "toile/scene/physics_bake.h"
#include "window/workspace.h"

namespace toile::studio {

/// Shows what a bake would make of the scene while that differs from what its keys say: the paths, and the objects on
/// them at the editor's time. It follows each edit in the background, and leaves the document alone.
class PhysicsPreview final : public Layer {
public:
    explicit PhysicsPreview(const Studio& studio);
    ~PhysicsPreview() override { progress_.cancel(); }

    /// Sent when any of the three below may have changed.
    Signal<> changed;
    [[nodiscard]] bool is_running() const { return running_.valid(); }
    /// Null if nothing is shown. While it runs, that of an earlier scene.
    [[nodiscard]] const BakedPhysics* baked() const { return baked_ ? &*baked_ : nullptr; }
    [[nodiscard]] const QString& failure() const { return failure_; }

    void set_active(bool active);
    [[nodiscard]] double tolerance() const { return tolerance_; }
    void set_tolerance(double tolerance);

    void change(Frame& frame) override;
    void add_lines(std::vector<Polyline>& lines) override;
    void paint(QPainter& painter, const View& view) override;

private:
    void follow();
    void take_result();
    void show(std::optional<BakedPhysics> baked);

    Editor& editor_;
    Viewport& viewport_;
    bool active_ = false;
    double tolerance_ = PhysicsBaking().tolerance;
    std::string wanted_;   ///< a stamp of what should be shown; empty for nothing
    std::string started_;  ///< and of what was last begun
    std::optional<BakedPhysics> baked_;
    QString failure_;
    Progress progress_;
    std::future<BakedPhysics> running_;
    QElapsedTimer since_start_;
    QTimer polling_;
};

}  // namespace toile::studio
