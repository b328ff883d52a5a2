#include "toile/tools/ghosts.h"

#include "animate/parts.h"
#include "toile/motion/stored_pose.h"
#include "toile/scene/animation.h"
#include "toile/scene/evaluate.h"
#include "toile/scene/moment.h"
#include "viewport/marks.h"
#include "widgets/controls.h"

namespace toile::studio {
namespace {

/// The selection's motion trail and its onion skins.
class Ghosts final : public Layer {
    Q_DECLARE_TR_FUNCTIONS(toile::studio::Ghosts)

public:
    Ghosts(const Studio& studio, AnimateParts& parts) : editor_(studio.editor), viewport_(studio.viewport) {
        Preferences& preferences = editor_.preferences;
        QAction* trails = studio.actions.add_toggle(
            Menu::view, {.id = "trails", .text = tr("Motion trail"), .icon = "route", .keys = "Shift+T"},
            preferences.trails);
        QAction* skins = studio.actions.add_toggle(
            Menu::view, {.id = "ghosts", .text = tr("Onion skins of the motion"), .icon = "onion", .keys = "Alt+O"},
            preferences.ghosts);
        skins->setIconText(tr("Onion skins"));
        parts.workspace.actions << trails << skins;

        auto* section = new Section("ghosts", tr("Other moments"), true);
        section->content().addWidget(make_row({button_for(trails, Qt::ToolButtonTextBesideIcon), trail_frames_}));
        section->content().addWidget(make_row({button_for(skins, Qt::ToolButtonTextBesideIcon), count_}));
        section->content().addWidget(make_row({spacing_, step_}));
        parts.tab(AnimateTab::pose).addWidget(section);
        spacing_->show_choice(0);

        const auto forget = [this] { show_again(); };
        editor_.watch(this, [this] {
            trail_.reset();
            skins_.reset();
        });
        editor_.time_changed.listen(this, [this] { skins_.reset(); });
        for (Signal<>* signal : {&preferences.trails.changed, &preferences.ghosts.changed, &editor_.mode_changed}) {
            signal->listen(this, forget);
        }
        for (SettingBar* bar : {trail_frames_, count_, step_}) {
            connect(bar, &QSlider::valueChanged, this, forget);
        }
    }

    void change(Frame& frame) override {
        const auto time = editor_.time();
        if (!editor_.preferences.ghosts.on() || editor_.playing() || !time || !moves()) {
            return;
        }
        if (!skins_) {
            const ObjectId object = editor_.selection().object;
            const auto times = [&](int step) {
                return ghost_times(editor_.scene(), object, *time, count_->value(), step);
            };
            skins_.emplace();
            editor_.attempt([&] {
                const std::vector<double> wanted = times(spacing_->choice() == 0 ? step_->value() : 0);
                skins_ = onion_skins(editor_.scene(), object, *time, wanted);
            });
        }
        frame.drawables.insert(frame.drawables.end(), skins_->drawables.begin(), skins_->drawables.end());
        frame.canvases.insert(frame.canvases.begin(), skins_->canvases.begin(), skins_->canvases.end());
    }

    void paint(QPainter& painter, const View& view) override {
        if (editor_.preferences.trails.on() && editor_.time() && moves()) {
            editor_.attempt([&] { paint_trail(painter, view); });
        }
    }

private:
    [[nodiscard]] bool moves() const {
        return editor_.scene().find(editor_.selection().object) != nullptr &&
               is_animated(editor_.scene(), editor_.selection().object);
    }

    void show_again() {
        skins_.reset();
        step_->setEnabled(spacing_->choice() == 0);
        if (editor_.animating()) {
            viewport_.redraw();
        }
    }

    /// A whole figure is followed by its hips, since its own origin stays behind as it walks.
    [[nodiscard]] Parent followed() const {
        const Selection& selection = editor_.selection();
        const auto skeleton = skeleton_of(editor_.scene().at(selection.object));
        const bool by_hips = selection.joint.empty() && skeleton && !skeleton->joints.empty();
        return {.object = selection.object,
                .joint = by_hips ? skeleton->joints[hips_of(*skeleton)].name : selection.joint};
    }

    void paint_trail(QPainter& painter, const View& view) {
        if (!trail_) {
            trail_.emplace(editor_.scene(), followed());
        }
        const int now = qRound(*editor_.time() * editor_.scene().settings.frame_rate);
        const int first = std::max(now - trail_frames_->value(), 0);
        const int last = std::min(now + trail_frames_->value(), std::max(last_frame(editor_.scene()), now));
        const auto colour = [&](int frame) { return frame < now ? QColor(240, 110, 90) : QColor(80, 200, 125); };
        for (const auto& [from, to] : {std::pair(first, now), std::pair(now, last)}) {
            Polyline line;
            for (int frame = from; frame <= to; ++frame) {
                line.points.push_back(trail_->at(frame));
            }
            paint_line(painter, view, line, colour(from), 1.5);
        }
        for (int frame = first; frame <= last; ++frame) {
            if (const auto pixel = view.pixel_of(trail_->at(frame))) {
                const bool keyed = trail_->has_key(frame);
                paint_dot(painter, to_point(*pixel), keyed || frame == now ? 4 : 2,
                          frame == now ? active_colour()
                          : keyed      ? QColor(Qt::white)
                                       : colour(frame));
            }
        }
    }

    Editor& editor_;
    Viewport& viewport_;
    SettingBar* trail_frames_ = new SettingBar(tr("Frames"), 2, 120, 24, {});
    SettingBar* count_ = new SettingBar(tr("Each way"), 1, 5, 2, {});
    SettingBar* step_ = new SettingBar(tr("Apart"), 1, 24, 4, {});
    Segments* spacing_ = new Segments(tr("Onion skins at"), {tr("Frames"), tr("Keys")}, [this](int index) {
        spacing_->show_choice(index);
        show_again();
    });
    std::optional<MotionTrail> trail_;
    std::optional<Frame> skins_;
};

}  // namespace

void add_ghosts(const Studio& studio, AnimateParts& parts) {
    parts.workspace.layers.push_back(std::make_unique<Ghosts>(studio, parts));
}

}  // namespace toile::studio
