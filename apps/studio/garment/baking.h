#pragma once

#include "garment/draping.h"

namespace toile::studio {

/// Bakes the scene's cloth in the background. An edit meanwhile stops the bake, and its frames so far are kept.
/// As a layer it says where a bake or a live run failed, and when the bake is out of date.
class Baking final : public Layer {
    Q_DECLARE_TR_FUNCTIONS(toile::studio::Baking)

public:
    Baking(const Studio& studio, Draping& draping);

    /// The last frame to bake: the user's, or else that of the longest clip, or else that of five seconds.
    [[nodiscard]] int last() const;
    void set_last(std::optional<int> frame);

    /// Goes on from a frame that is baked; with none, starts anew. `live` moves garments alone, and cheaply.
    void bake(std::optional<int> from = {}, bool live = false);
    [[nodiscard]] bool busy() const { return !running_.expired(); }
    [[nodiscard]] const BakeStatus& status() const { return status_; }
    /// The status in words.
    [[nodiscard]] QString account() const;
    /// Goes to the last good frame of a bake that failed, and looks at the place.
    void show_failure();

    void paint(QPainter& painter, const View& view) override;

    Signal<> changed;

private:
    Studio studio_;
    Editor& editor_;
    Draping& draping_;
    BakeStatus status_;
    std::optional<int> last_;
    std::weak_ptr<int> running_;
};

}  // namespace toile::studio
