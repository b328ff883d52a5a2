#pragma once

#include "toile/scene/tracks_part.h"
#include "window/workspace.h"

namespace toile::studio {

/// The strip that the Clips editor and its panel work on.
class StripChoice final : public QObject {
public:
    explicit StripChoice(Editor& editor);

    /// An empty name chooses none.
    void choose(ObjectId object, std::string strip);
    [[nodiscard]] bool is(ObjectId object, const std::string& strip) const {
        return object == object_ && strip == strip_;
    }
    /// Nothing if none is chosen, or it is gone.
    [[nodiscard]] std::optional<TimedStrip> timed() const;
    /// Null likewise.
    [[nodiscard]] const Object* tracks() const;
    /// An operation on it.
    [[nodiscard]] Call call(const char* operation, Value::Record parameters = {}) const;
    /// Applies an operation that reports a strip of that object, and chooses that one.
    void apply_and_choose(ObjectId object, const Call& call, const QString& step = {});

    Signal<> changed;

private:
    Editor& editor_;
    ObjectId object_ = 0;
    std::string strip_;
};

/// The selected object, or that which the selected clip is for; else the figure that the panels show; else 0.
[[nodiscard]] ObjectId animated_object(const Editor& editor);

[[nodiscard]] QWidget* make_clip_view(const Studio& studio, StripChoice& choice);
[[nodiscard]] QWidget* make_strip_settings(Editor& editor, StripChoice& choice);
[[nodiscard]] QWidget* make_warp_plot(Editor& editor, StripChoice& choice);
[[nodiscard]] QWidget* make_blend_sliders(Editor& editor, StripChoice& choice);

/// Asks for a blend's axes and examples, and changes it; with `blend` 0, makes one from the figure's motions.
void ask_for_blend(QWidget& parent, Editor& editor, ObjectId figure, ObjectId blend);

}  // namespace toile::studio
