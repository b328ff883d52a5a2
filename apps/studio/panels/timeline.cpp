#include "panels/timeline.h"

#include <QAbstractItemView>
#include <QComboBox>
#include <QElapsedTimer>
#include <QSpinBox>
#include <QStylePainter>

#include "animate/key_actions.h"
#include "editor/strings.h"
#include "panels/ruler.h"
#include "panels/scene_timing.h"
#include "toile/motion/channel.h"
#include "toile/scene/canvas_part.h"
#include "toile/scene/cloth_run.h"
#include "toile/scene/evaluate.h"
#include "toile/scene/motion_part.h"
#include "toile/scene/rigged_part.h"
#include "toile/scene/tracks_part.h"
#include "toile/scene/views_part.h"
#include "widgets/controls.h"
#include "widgets/theme.h"

namespace toile::studio {
namespace {

/// Ends a name that does not fit with an ellipsis.
class ElidingList final : public QComboBox {
public:
    void showPopup() override {
        view()->setMinimumWidth(std::min(view()->sizeHintForColumn(0) + 24, 420));
        QComboBox::showPopup();
    }

protected:
    void paintEvent(QPaintEvent* /*event*/) override {
        QStyleOptionComboBox option;
        initStyleOption(&option);
        const QRect room = style()->subControlRect(QStyle::CC_ComboBox, &option, QStyle::SC_ComboBoxEditField, this);
        option.currentText =
            fontMetrics().elidedText(option.currentText, Qt::ElideRight, room.width() - iconSize().width() - 6);
        QStylePainter painter(this);
        painter.drawComplexControl(QStyle::CC_ComboBox, option);
        painter.drawControl(QStyle::CE_ComboBoxLabel, option);
    }
};

/// What is typed after a click replaces the number.
class FrameNumber final : public QSpinBox {
protected:
    void focusInEvent(QFocusEvent* event) override {
        QSpinBox::focusInEvent(event);
        QTimer::singleShot(0, this, &QSpinBox::selectAll);
    }
};

class Timeline final : public QWidget {
    Q_DECLARE_TR_FUNCTIONS(toile::studio::Timeline)

public:
    explicit Timeline(const Studio& studio) : editor_(studio.editor), actions_(studio.actions) {
        setObjectName("timeline");
        setAttribute(Qt::WA_StyledBackground);
        setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);
        auto* row = new QHBoxLayout(this);
        row->setContentsMargins(8, 5, 8, 5);
        row->setSpacing(3);
        add_transport(*row);
        for_animating_ = {make_key_buttons(studio), make_scene_timing(editor_)};
        add_controls(*row);

        ticks_.setTimerType(Qt::PreciseTimer);
        ticks_.setInterval(16);
        connect(&ticks_, &QTimer::timeout, this, [this] { tick(); });
        // After the edit's own report, which would take the message away.
        clip_begun_.setSingleShot(true);
        connect(&clip_begun_, &QTimer::timeout, this, [this] { tell_of_pose(); });
        editor_.told.listen(this, [this](const Message& message) {
            if (message.level != Message::Level::note) {
                warning_ = message.level == Message::Level::warning ? message.text : QString();
            }
        });
        editor_.scene_changed.listen(this, [this] { show_scene(); });
        editor_.pause_wanted.listen(this, [this] { set_playing(false); });
        editor_.mode_changed.listen(this, [this] {
            if (std::exchange(animating_, editor_.animating()) != editor_.animating()) {
                show_scene();
            }
        });
        editor_.preferences.auto_key.changed.listen(this, [this] { show_mode(); });
        editor_.selection_changed.listen(this, [this] {
            show_clips();
            show_keys();
        });
        editor_.time_changed.listen(this, [this] {
            if (!editor_.time() && ticks_.isActive()) {
                ticks_.stop();
                play_->setIcon(icon("play"));
                play_->setChecked(false);
            }
            show_time();
        });
        editor_.document_replaced.listen(this, [this] {
            next_id_ = editor_.scene().next_id();
            clip_begun_.stop();
            set_playing(false);
        });
        show_scene();
    }

protected:
    void hideEvent(QHideEvent* /*event*/) override { set_playing(false); }

private:
    [[nodiscard]] double rate() const { return editor_.scene().settings.frame_rate; }
    /// An animator sets keys past the scene's end, which then moves.
    [[nodiscard]] int furthest() const {
        return editor_.animating() ? std::max(qRound(latest_key * rate()), last_) : last_;
    }
    [[nodiscard]] int frame() const { return std::min(qRound(editor_.time().value_or(0) * rate()), furthest()); }

    /// The ruler's last frame.
    [[nodiscard]] int reach() const {
        if (!editor_.animating()) {
            return last_;
        }
        const bool has_length = editor_.scene().settings.length > 0;
        const int spare = has_length ? std::max(last_ / 10, 1) : std::max(last_ / 4, qRound(2 * rate()));
        return std::max({last_ + spare, has_length ? 0 : qRound(5 * rate()), frame()});
    }

    void add_transport(QHBoxLayout& row) {
        const auto add = [this](ActionSpec spec) {
            spec.enabled = spec.enabled ? spec.enabled : [this] { return furthest() > 0; };
            return actions_.add(Menu::play, std::move(spec));
        };
        play_ = add({.id = "play",
                     .text = tr("Play or pause"),
                     .icon = "play",
                     .keys = "Space",
                     .run = [this] { set_playing(!ticks_.isActive()); },
                     .enabled = [this] { return last_ > 0; },
                     .checked = [this] { return ticks_.isActive(); }});
        QAction* first = add(
            {.id = "first_frame", .text = tr("First frame"), .icon = "to_start", .keys = "Shift+Left", .run = [this] {
                 go_to(0);
             }});
        QAction* last =
            add({.id = "last_frame", .text = tr("Last frame"), .icon = "to_end", .keys = "Shift+Right", .run = [this] {
                     go_to(last_);
                 }});
        add({.id = "previous_frame",
             .text = tr("Previous frame"),
             .keys = "Left",
             .maya_keys = "Alt+,; Left",
             .run = [this] { go_to(frame() - 1); }});
        add({.id = "next_frame", .text = tr("Next frame"), .keys = "Right", .maya_keys = "Alt+.; Right", .run = [this] {
                 go_to(frame() + 1);
             }});
        QAction* loop = actions_.add_toggle(Menu::play, {.id = "loop", .text = tr("Loop"), .icon = "loop"},
                                            editor_.preferences.loop);
        for (QAction* action : {first, play_, last, loop}) {
            row.addWidget(button_for(action));
        }
    }

    void add_controls(QHBoxLayout& row) {
        number_->setAccessibleName(tr("Frame"));
        number_->setToolTip(tr("Frame"));
        number_->setButtonSymbols(QAbstractSpinBox::NoButtons);
        number_->setAlignment(Qt::AlignRight);
        number_->setKeyboardTracking(false);
        number_->setFixedWidth(fontMetrics().horizontalAdvance("000000") + 12);
        seconds_->setAlignment(Qt::AlignCenter);
        seconds_->setMinimumWidth(fontMetrics().horizontalAdvance("000.0 s") + 6);
        clips_->setAccessibleName(tr("Clip"));
        clips_->setToolTip(tr("The clip that plays"));
        clips_->setFixedWidth(150);
        clips_->setMaxVisibleItems(20);
        clips_->setFocusPolicy(Qt::TabFocus);
        row.addWidget(for_animating_.front());
        row.addSpacing(4);
        row.addWidget(number_);
        row.addSpacing(4);
        row.addWidget(ruler_, 1);
        row.addWidget(seconds_);
        row.addWidget(for_animating_.back());
        row.addWidget(clips_);
        row.addSpacing(4);
        for (const char* id : {"add_walk", "import_motion"}) {
            for_bodies_.append(button_for(actions_.find(id), Qt::ToolButtonTextBesideIcon));
            row.addWidget(for_bodies_.back());
        }
        connect(number_, &QSpinBox::valueChanged, this, [this](int to) { go_to(to); });
        connect(number_, &QSpinBox::editingFinished, number_, &QWidget::clearFocus);
        connect(ruler_, &QSlider::valueChanged, this, [this](int to) { go_to(to); });
        connect(clips_, &QComboBox::activated, this, [this](int index) { choose(clips_->itemData(index).toUInt()); });
    }

    void go_to(int to) {
        set_playing(false);
        editor_.set_time(std::clamp(to, 0, furthest()) / rate());
    }

    void choose(ObjectId clip) {
        if (clip == 0) {
            editor_.set_time(editor_.animating() ? editor_.time() : std::nullopt);
            show_time();
        } else if (editor_.apply({"play", Value::Record{{"motion", clip}}})) {
            editor_.set_time(0);
            clip_begun_.start();
        }
    }

    /// A pose that was made for a standing body spoils a clip, and nothing else shows why.
    void tell_of_pose() {
        const Object* body = editor_.rigged();
        if (body == nullptr || body->as<RiggedPart>()->pose.empty() ||
            playing_motion(editor_.scene(), body->id) == nullptr) {
            return;
        }
        const QString text =
            tr("“%1” has turned joints. Their turns are added to every frame of the clip.").arg(to_qt(body->name));
        editor_.told.send({Message::Level::advice, warning_.isEmpty() ? text : warning_ + '\n' + text, tr("Reset pose"),
                           [this, id = body->id] { editor_.apply({"reset_pose", Value::Record{{"body", id}}}); }});
    }

    void set_playing(bool playing) {
        if (playing == ticks_.isActive()) {
            return;
        }
        editor_.set_playing(playing);
        play_->setIcon(icon(playing ? "pause" : "play"));
        play_->setChecked(playing);
        if (playing) {
            if (!editor_.time()) {
                clip_begun_.start();
            }
            editor_.set_time(frame() >= last_ ? 0 : frame() / rate());
            clock_.start();
            ticks_.start();
        } else {
            ticks_.stop();
            editor_.set_time(frame() / rate());
        }
    }

    /// Time goes by the clock, however few pictures there are. It stands still during a drag.
    void tick() {
        const double passed = static_cast<double>(clock_.restart()) / 1000;
        if (editor_.document().has_draft()) {
            return;
        }
        const double time = editor_.time().value_or(0) + passed;
        if (time > duration_ && !editor_.preferences.loop.on()) {
            go_to(last_);
        } else {
            editor_.set_time(std::fmod(time, duration_ + (ends_drawn_ ? 1 / rate() : 0)));
        }
    }

    void show_scene() {
        if (editor_.document().has_draft()) {
            return;
        }
        duration_ = 0;
        last_ = 0;
        editor_.attempt([this] {
            duration_ = duration(editor_.scene());
            last_ = last_frame(editor_.scene());
            const BakeStatus bake = bake_status(editor_.scene());
            ruler_->show_bake(bake.frames, bake.stale, bake.failure.has_value());
        });
        show_keys();
        const QSignalBlocker quiet_number(number_);
        ruler_->show_end(last_);
        number_->setMaximum(furthest());
        number_->setEnabled(furthest() > 0);

        // A clip that has just been added shows itself.
        const ObjectId first_new = std::exchange(next_id_, std::max(next_id_, editor_.scene().next_id()));
        const auto is_new_clip = [&](const auto& object) {
            return object->id >= first_new && (object->kind() == "motion" || object->kind() == "crowd");
        };
        if (std::ranges::any_of(editor_.scene().objects(), is_new_clip)) {
            editor_.set_time(0);
            set_playing(last_ > 0);
            clip_begun_.start();
        } else if (last_ == 0) {
            set_playing(false);
        }
        show_clips();
        actions_.refresh();
    }

    /// The stops of the fly-through, and where the selected canvas has a new drawing.
    void show_keys() {
        std::vector<int> frames;
        bool has_canvas = false;
        ends_drawn_ = false;
        for (const auto& object : editor_.scene().objects()) {
            const auto* canvas = object->as<CanvasPart>();
            has_canvas = has_canvas || canvas != nullptr;
            if (const auto* views = object->as<ViewsPart>()) {
                std::ranges::transform(views->keys, std::back_inserter(frames),
                                       [this](const ViewKey& key) { return qRound(key.time * rate()); });
            }
            for (const sketch::Layer& layer :
                 canvas == nullptr ? std::span<const sketch::Layer>() : canvas->drawing.layers) {
                const bool has_frames = layer.kind == sketch::LayerKind::frames;
                if (has_frames && object->id == editor_.selection().object) {
                    std::ranges::transform(layer.cels, std::back_inserter(frames), &sketch::Cel::frame);
                }
                ends_drawn_ = ends_drawn_ || (has_frames && canvas->duration(editor_.scene()) >= duration_);
            }
        }
        is_drawing_ = has_canvas && editor_.subject() == nullptr;
        ruler_->show_selected_keys(keyed_frames(editor_));
        ruler_->show_keys(std::move(frames), is_drawing_
                                                 ? tr("Nothing moves yet: animate a layer, or make a fly-through")
                                                 : tr("No motion yet: add a walk, or drop a BVH file"));
        show_mode();
    }

    /// The Animate workspace has its own ways to add clips, and needs the room.
    void show_mode() {
        const bool animating = editor_.animating();
        const Object* body = editor_.rigged();
        const bool has_choice = body != nullptr && motions_of(editor_.scene(), body->id).size() +
                                                           (tracks_of(editor_.scene(), body->id) != nullptr ? 1 : 0) >
                                                       1;
        // Were both sets shown at once, even briefly, the window would grow to hold them.
        if (!animating) {
            std::ranges::for_each(for_animating_, &QWidget::hide);
        }
        for (QWidget* control : for_bodies_) {
            control->setVisible(animating ? control == clips_ && has_choice : !is_drawing_);
        }
        for (QWidget* control : for_animating_) {
            control->setVisible(animating);
        }
        ruler_->show_recording(animating && editor_.preferences.auto_key.on());
    }

    void show_clips() {
        clips_->clear();
        clips_->setEnabled(editor_.rigged() != nullptr);
        const bool is_crowd = editor_.subject("crowd") != nullptr;
        clips_->addItem(icon(is_crowd ? "crowd" : "body"), is_crowd ? tr("Each their own") : tr("Standing"), 0U);
        if (const Object* body = editor_.rigged()) {
            if (const Object* tracks = tracks_of(editor_.scene(), body->id)) {
                clips_->addItem(icon("tracks"), tr("Tracks"), tracks->id);
            }
            for (const Object* motion : motions_of(editor_.scene(), body->id)) {
                clips_->addItem(icon("motion"), to_qt(motion->name), motion->id);
            }
        }
        show_time();
    }

    void show_time() {
        const QSignalBlocker quiet_ruler(ruler_);
        const QSignalBlocker quiet_number(number_);
        if (!ruler_->isSliderDown()) {
            ruler_->setMaximum(reach());
        }
        ruler_->setValue(frame());
        if (!number_->hasFocus()) {
            number_->setValue(frame());
        }
        seconds_->setText(tr("%1 s").arg(editor_.time().value_or(0), 0, 'f', 1));
        const Object* body = editor_.rigged();
        const Object* motion = nullptr;
        if (body != nullptr && editor_.time()) {
            motion = playing_tracks(editor_.scene(), body->id);
            motion = motion != nullptr ? motion : playing_motion(editor_.scene(), body->id);
        }
        clips_->setCurrentIndex(motion == nullptr ? 0 : clips_->findData(motion->id));
    }

    Editor& editor_;
    Actions& actions_;
    QAction* play_ = nullptr;
    QSpinBox* number_ = new FrameNumber;
    Ruler* ruler_ = new Ruler;
    QLabel* seconds_ = make_label({}, "muted");
    QComboBox* clips_ = new ElidingList;
    QList<QWidget*> for_bodies_{clips_};
    QList<QWidget*> for_animating_;  ///< one at each side of the ruler
    QTimer ticks_;
    QTimer clip_begun_;
    QString warning_;  ///< of the last edit
    QElapsedTimer clock_;
    double duration_ = 0;
    int last_ = 0;
    /// A clip's last frame is its first again, but the last frame of a flip book must have its time in a loop.
    bool ends_drawn_ = false;
    bool is_drawing_ = false;
    bool animating_ = false;
    ObjectId next_id_ = 1;
};

}  // namespace

QWidget* make_timeline(const Studio& studio) {
    return new Timeline(studio);
}

}  // namespace toile::studio
