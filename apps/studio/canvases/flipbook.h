#pragma once

#include "canvases/easel.h"

namespace toile::studio {

/// The drawings of the active layer, one for each frame or for each side: their actions, and their onion skins.
class Flipbook final : public Layer {
    Q_DECLARE_TR_FUNCTIONS(toile::studio::Flipbook)

public:
    explicit Flipbook(Easel& easel);

    Preference onion{"sketch/onion", true};

    /// How many drawings before and after this one show through, and how many frames lie between new ones.
    struct Settings {
        int before = 1;
        int after = 1;
        int step = 2;
    };
    [[nodiscard]] const Settings& settings() const { return settings_; }
    void set_settings(const Settings& settings);

    /// Null unless the active layer is of this kind.
    [[nodiscard]] const sketch::Layer* layer_of(sketch::LayerKind kind) const;

    /// It leaves the camera where it is, even if there is a fly-through.
    void go_to_frame(int frame);
    void go_to_side(std::size_t cel);

    void change(Frame& frame) override;
    void paint(QPainter& painter, const View& view) override;

private:
    void add_frame_actions();
    void add_side_actions();
    void add_drawing(bool copy);
    void add_side(bool copy);
    void step(int way);
    void follow_eye();
    /// The active layer's sides from the nearest to the eye, each with its angle from there.
    [[nodiscard]] std::vector<std::pair<float, std::size_t>> sides_by_angle() const;
    [[nodiscard]] std::vector<sketch::ShownLayer> skins() const;

    Easel& easel_;
    Editor& editor_;
    Desk& desk_;
    QMenu* menu_;
    Settings settings_;
    std::tuple<ObjectId, std::size_t, std::optional<std::size_t>> active_;  ///< canvas, layer and cel
};

/// Such as "Front" or "40° to the right, 10° above".
[[nodiscard]] QString side_name(const Vec3& seen_from);

/// The active layer's drawings along its frames. A click goes to a frame, and a drag moves a drawing or its end.
[[nodiscard]] QWidget* make_frame_strip(Easel& easel, Flipbook& flipbook);

}  // namespace toile::studio
