#pragma once

#include <QImage>

#include "sketch/desk.h"
#include "sketch/memory.h"
#include "toile/tools/drawing_aids.h"

namespace toile::studio {

/// The paper, the perspective guides and the reference picture. None is part of the document, so none is exported;
/// the user's settings keep them for each file.
class Aids final : public Layer {
    Q_DECLARE_TR_FUNCTIONS(toile::studio::Aids)

public:
    Aids(const Studio& studio, Desk& desk);

    Signal<> changed;
    Preference snapping{"sketch/snap_to_guides", true};

    /// Where the work is: on the active canvas in the middle of the view, or where the first canvas would be made.
    [[nodiscard]] Vec3 working_point(const View& view) const;

    [[nodiscard]] const Guides& guides() const { return guides_; }
    void set_guides(const Guides& guides);
    /// Lays out none to three vanishing points in the view as it is.
    void start_guides(int count);

    /// Nothing while there is no picture.
    [[nodiscard]] const std::optional<ReferenceSheet>& reference() const { return sheet_; }
    void place_reference(const ReferenceSheet& sheet);
    /// Reads it in the background, and fits it to the view.
    void load_reference(const QString& file);
    void ask_for_reference();
    void fit_reference();
    void remove_reference();
    [[nodiscard]] float reference_opacity() const { return opacity_; }
    void set_reference_opacity(float opacity);

    /// The colour under the pointer. Where that is the faded reference, the picture's own.
    [[nodiscard]] std::optional<Vec3> colour_under(const Pointer& pointer) const;

    void change(Frame& frame) override;
    void adjust(ViewSettings& settings) override;
    void paint(QPainter& painter, const View& view) override;

private:
    /// With a `sheet` it goes there, and is not fitted.
    void read_reference(const QString& file, const std::optional<ReferenceSheet>& sheet);
    void show_reference();
    void remember();
    void recall();

    Studio studio_;
    Desk& desk_;
    Memory memory_;
    Guides guides_;
    QString file_;
    std::optional<ReferenceSheet> sheet_;
    QImage picture_;
    std::shared_ptr<const Texture> texture_;
    std::shared_ptr<const sketch::Shown> shown_;
    float opacity_ = 0.5F;
};

/// Whether its name is that of a picture which can be a reference.
[[nodiscard]] bool is_picture(const QString& file);

/// The colour of one of the guides' points, and of the lines to it.
[[nodiscard]] QColor guide_colour(std::size_t point);

}  // namespace toile::studio
