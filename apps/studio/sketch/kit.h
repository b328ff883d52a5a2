#pragma once

#include <QColor>

#include "sketch/desk.h"
#include "sketch/memory.h"
#include "toile/tools/pen_feel.h"

namespace toile::studio {

[[nodiscard]] QColor rounded_colour(const Vec3& srgb);
[[nodiscard]] Vec3 to_srgb(const QColor& colour);

/// What a pen's button or its eraser end does.
enum class PenJob { erase, pick_colour, line, pan, orbit, zoom, roll, walk, brush };

/// What a user draws with, from one start to the next: a brush for each medium, colours, and how the pen answers.
class Kit final : public Layer {
    Q_DECLARE_TR_FUNCTIONS(toile::studio::Kit)

public:
    static constexpr int widest = 150;  ///< pixels
    static constexpr qsizetype most_in_palette = 40;
    static constexpr qsizetype most_recent = 8;

    Kit(const Studio& studio, Desk& desk);

    Signal<> colours_changed;
    Signal<> picture_changed;

    /// The desk's brush becomes the one that this medium had last, in the colour that is in use.
    void choose_medium(sketch::Medium medium);
    void reset_brush();
    void edit_brush(const std::function<void(sketch::Brush&)>& edit);
    void set_colour(const Vec3& srgb);

    [[nodiscard]] const QList<QColor>& palette() const { return palette_; }
    void set_palette(const QList<QColor>& colours);
    /// The newest first.
    [[nodiscard]] const QList<QColor>& recent() const { return recent_; }
    /// Says that the brush's colour has been drawn with.
    void note_use();

    /// Of the textured brush; null, and empty, for chalk.
    [[nodiscard]] const std::shared_ptr<const Texture>& picture() const { return picture_; }
    [[nodiscard]] const QString& picture_file() const { return picture_file_; }
    /// Throws Error if the file is no picture.
    void set_picture(const QString& file);
    /// Style::texture for a stroke on the active canvas, and whether the canvas has yet to be given that picture.
    [[nodiscard]] std::pair<std::uint32_t, bool> texture_number() const;

    [[nodiscard]] const PressureCurve& curve() const { return curve_; }
    void set_curve(const PressureCurve& curve);
    [[nodiscard]] PenJob job_of(PenPart part) const { return jobs_.at(static_cast<std::size_t>(part)); }
    void set_job(PenPart part, PenJob job);
    /// Names the tool that does a job.
    void employ(PenJob job, Tool* tool) { tools_[job] = tool; }

    [[nodiscard]] PenUse pen_use(PenPart part) override;
    /// Lends the brush's picture to a canvas that lacks it, so that the first stroke shows with it while it is wet.
    void change(Frame& frame) override;

private:
    void load();

    Viewport& viewport_;
    Desk& desk_;
    Memory memory_;
    std::map<sketch::Medium, sketch::Brush> brushes_;
    QList<QColor> palette_;
    QList<QColor> recent_;
    std::shared_ptr<const Texture> picture_;
    QString picture_file_;
    PressureCurve curve_;
    std::array<PenJob, 3> jobs_{PenJob::erase, PenJob::pan, PenJob::orbit};
    std::map<PenJob, Tool*> tools_;
};

}  // namespace toile::studio
