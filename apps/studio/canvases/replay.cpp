#include "toile/scene/replay.h"

#include <QComboBox>
#include <QElapsedTimer>
#include <QPushButton>

#include "canvases/parts.h"
#include "viewport/marks.h"
#include "widgets/key_capture.h"
#include "widgets/theme.h"

namespace toile::studio {
namespace {

constexpr std::array speeds{0.5, 1.0, 2.0, 5.0, 20.0, 100.0};

QString clock_text(double seconds) {
    const qint64 whole = qRound64(seconds);
    return QStringLiteral("%1:%2").arg(whole / 60).arg(whole % 60, 2, 10, QChar('0'));
}

class Replay final : public Layer {
    Q_DECLARE_TR_FUNCTIONS(toile::studio::Replay)

public:
    explicit Replay(Easel& easel) : easel_(easel), editor_(easel.studio.editor) {
        easel.studio.actions.add(Menu::play, {.id = "replay",
                                              .text = tr("Replay the drawing"),
                                              .icon = "replay",
                                              .keys = "Shift+R",
                                              .run = [this] { keys_ ? stop() : start(); },
                                              .enabled = [this] { return easel_.desk.canvas() != 0; },
                                              .checked = [this] { return keys_.has_value(); }});
        ticks_.setInterval(16);
        connect(&ticks_, &QTimer::timeout, this, [this] { tick(); });
        for (Signal<>* signal : {&editor_.scene_changed, &easel.desk.open_changed}) {
            signal->listen(this, [this] { stop(); });
        }
    }

    QWidget* make_controls() {
        QAction* action = easel_.studio.actions.find("replay");
        QPushButton* run = make_button({}, [action] { action->trigger(); });
        run->setToolTip(action->toolTip());
        run->setObjectName("run_replay");
        const auto show = [run, action] {
            run->setText(action->isChecked() ? tr("Stop") : tr("As it was drawn"));
            run->setIcon(icon(action->isChecked() ? "pause" : "replay"));
            run->setEnabled(action->isEnabled());
        };
        connect(action, &QAction::changed, run, show);
        show();
        QStringList names;
        for (const double speed : speeds) {
            names.append(tr("%L1×").arg(speed));
        }
        QComboBox* speed = make_choice_list(tr("Speed of the replay"), names, [this](int index) { speed_ = index; });
        speed->setCurrentIndex(speed_);
        return make_row({run, with_tip(speed, speed->accessibleName())});
    }

    void change(Frame& frame) override {
        if (keys_) {
            show_drawn_by(seconds_, frame);
        }
    }

    void paint(QPainter& painter, const View& view) override {
        if (keys_) {
            paint_label(painter, view, {12, 52}, tr("Replay; any key stops it"),
                        clock_text(seconds_) + " / " + clock_text(length_), true);
        }
    }

private:
    void start() {
        length_ = replay_length(editor_.scene());
        if (length_ <= 0) {
            editor_.tell(Message::Level::note, tr("Nothing has been drawn yet"));
            return;
        }
        easel_.desk.select({});
        seconds_ = 0;
        keys_.emplace([this](int key) {
            // These go with the mouse, to walk round the drawing as it grows.
            if (key != Qt::Key_Shift && key != Qt::Key_Control && key != Qt::Key_Alt) {
                stop();
            }
        });
        clock_.start();
        ticks_.start();
        easel_.studio.viewport.redraw();
    }

    void stop() {
        if (keys_) {
            keys_.reset();
            ticks_.stop();
            easel_.studio.actions.refresh();
            easel_.studio.viewport.redraw();
        }
    }

    void tick() {
        seconds_ += speeds.at(speed_) * static_cast<double>(clock_.restart()) / 1000;
        seconds_ > length_ ? stop() : easel_.studio.viewport.redraw_moving();
    }

    Easel& easel_;
    Editor& editor_;
    std::optional<KeyCapture> keys_;  ///< while it runs
    QTimer ticks_;
    QElapsedTimer clock_;
    double seconds_ = 0;
    double length_ = 0;
    int speed_ = 2;
};

}  // namespace

std::unique_ptr<Layer> make_replay(Easel& easel, QWidget*& controls) {
    auto replay = std::make_unique<Replay>(easel);
    controls = replay->make_controls();
    return replay;
}

}  // namespace toile::studio
