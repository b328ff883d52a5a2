#pragma once

#include <QCoreApplication>
#include <QSlider>
#include <vector>

namespace toile::studio {

/// A slider over frames that is drawn as a ruler with a playhead. A press anywhere takes the playhead there.
class Ruler final : public QSlider {
    Q_DECLARE_TR_FUNCTIONS(toile::studio::Ruler)

public:
    Ruler();

    /// Underlines the frames that cloth is baked for, and marks the end of a bake that failed.
    void show_bake(int frames, bool stale, bool failed);
    /// Marks these frames. `advice` shows while there are no frames at all.
    void show_keys(std::vector<int> frames, const QString& advice);
    /// The same for the keys of the selection, in order.
    void show_selected_keys(std::vector<int> frames);
    /// Dims what comes after the scene's last frame.
    void show_end(int last);
    /// A red edge, while auto-key is on.
    void show_recording(bool recording);

    [[nodiscard]] QSize sizeHint() const override { return {300, 2 * fontMetrics().height() + 2}; }
    [[nodiscard]] QSize minimumSizeHint() const override { return {120, sizeHint().height()}; }

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;

private:
    [[nodiscard]] double x_of(int frame) const;
    void paint_selected_keys(QPainter& painter) const;

    std::vector<int> keys_;
    std::vector<int> selected_keys_;
    QString advice_;
    int last_ = 0;
    bool recording_ = false;
    int baked_ = 0;
    bool stale_ = false;
    bool failed_ = false;
};

}  // namespace toile::studio
