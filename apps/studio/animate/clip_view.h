#pragma once

#include "animate/clips.h"
#include "animate/time_view.h"
#include "toile/scene/events.h"

namespace toile::studio {

/// The tracks and the events of every object that has any, and of the selected one.
class ClipView final : public TimeView {
    Q_DECLARE_TR_FUNCTIONS(toile::studio::ClipView)

public:
    ClipView(const Studio& studio, StripChoice& choice);

protected:
    void paint_area(QPainter& painter) override;
    void paint_gutter(QPainter& painter) override;
    bool press(const QMouseEvent& event) override;
    void hover(const QPointF& at) override;
    void before_menu(const QPointF& at) override { choose_at(at, false); }
    void showEvent(QShowEvent* /*event*/) override { list_rows(); }

private:
    /// The width of a track's switch, at the right of the gutter.
    static constexpr int switch_width = 24;

    /// An object's name and events; or one of its tracks; or its playing clip, where it has no tracks.
    struct ClipRow {
        enum class Shows { object, track, clip };

        Shows shows = Shows::object;
        ObjectId object = 0;
        QString name;
        int track = 0;
        bool off = false;
        std::vector<TimedStrip> strips;
        std::vector<TimedEvent> events;
    };

    enum class Grip { start, middle, end };

    struct Hit {
        const ClipRow* row = nullptr;
        const TimedStrip* strip = nullptr;
        Grip grip = Grip::middle;
        const TimedEvent* event = nullptr;
    };

    /// What was clicked last, and so is what is deleted or renamed.
    enum class Chosen { nothing, marker, event, strip, track };

    void list_rows();
    void list_object(const Object& object);
    [[nodiscard]] Hit hit_at(const QPointF& at) const;
    void choose_at(const QPointF& at, bool adds);
    [[nodiscard]] bool is_chosen(ObjectId object, const TimedEvent& event) const;

    /// The nearest marker or end of another strip, if it is close; else the nearest frame. Ctrl leaves it as it is.
    [[nodiscard]] double caught(double time, Qt::KeyboardModifiers keys, const TimedStrip* moved = nullptr,
                                double length = 0) const;
    void drag_marker();
    void drag_event(const ClipRow& row, const TimedEvent& event);
    void drag_strip(const ClipRow& row, const TimedStrip& timed);
    void drag_end(const TimedStrip& timed, Grip grip, bool fades);
    void press_gutter(const ClipRow& row, double x, bool twice);

    void add_commands();
    [[nodiscard]] QWidget* make_bar();
    void offer_clips(QMenu& menu);
    void add_event(ObjectId object, double time);
    void add_event_to_clip();
    void align();
    void rename_chosen();
    void delete_chosen();
    [[nodiscard]] bool has_chosen() const;
    [[nodiscard]] Call call_on_chosen(bool deletes) const;
    [[nodiscard]] QString chosen_name() const;

    void paint_strip(QPainter& painter, const ClipRow& row, const TimedStrip& timed, const QRectF& lane) const;
    void paint_strip_marks(QPainter& painter, const ClipRow& row, const TimedStrip& timed, const QRectF& lane) const;
    void paint_events(QPainter& painter, const ClipRow& row, const QRectF& lane) const;

    StripChoice& choice_;
    std::vector<ClipRow> rows_;
    Chosen chosen_ = Chosen::nothing;
    std::string marker_;
    std::map<ObjectId, TimedEvent> events_;  ///< those to be brought to the marker: one for each object
    ObjectId last_object_ = 0;
    int track_ = 0;
};

}  // namespace toile::studio
