#include "window/start_screen.h"

#include <QFileInfo>
#include <QGridLayout>
#include <QMessageBox>
#include <QPushButton>
#include <atomic>

#include "editor/strings.h"
#include "toile/core/error.h"
#include "toile/core/log.h"
#include "toile/ops/script.h"
#include "toile/scene/evaluate.h"
#include "toile/view/offscreen.h"
#include "widgets/controls.h"
#include "widgets/theme.h"
#include "window/messages.h"

namespace toile::studio {
namespace {

constexpr QSize picture_size(136, 150);
constexpr int cards_in_row = 5;

struct Card {
    QToolButton* button;
    Call call;
    std::optional<double> time;
};

/// The cards' pictures, which another thread makes one by one. Those that cannot be made keep their icons.
struct Gallery {
    std::vector<QImage> pictures;
    std::atomic<std::size_t> made = 0;
    std::size_t shown = 0;
    Progress wanted;  ///< cancelled once they are not
};

void render_cards(const std::vector<Card>& cards, QSize size, Background background, Gallery& gallery,
                  const Progress& progress) {
    try {
        Offscreen offscreen;
        for (const Card& card : cards) {
            if (progress.cancelled() || gallery.wanted.cancelled()) {
                break;
            }
            Context context;
            context.progress = gallery.wanted;
            Call call = card.call;
            if (call.operation == "sample") {
                call.parameters["rough"] = true;
            }
            const Frame frame = evaluate(perform({}, call, context).scene, card.time);
            const PixelSize pixels{size.width(), size.height()};
            // A wide scene, such as a crowd, shows its middle.
            Box box = posed_bounds(frame);
            const Vec3 reach(1.5F, box.sizes().y(), 1.5F);
            box.clamp(Box(box.center() - reach, box.center() + reach));
            const Camera camera =
                frame.camera.value_or(framing(seen_from({}, Viewpoint::three_quarter), box, pixels.aspect()));
            const Image image = offscreen.render(
                frame, camera, {.background = frame.canvases.empty() ? background : Background::paper, .grid = false},
                pixels);
            gallery.pictures[gallery.made] =
                QImage(image.rgba.data(), image.width, image.height, QImage::Format_RGBA8888).copy();
            ++gallery.made;
        }
    } catch (const Error& error) {
        log_line(LogLevel::warning, error.what());
    } catch (const Cancelled&) {
        log_line(LogLevel::debug, "the start screen's pictures are no longer wanted");
    }
}

class StartScreen final : public QScrollArea {
    Q_DECLARE_TR_FUNCTIONS(toile::studio::StartScreen)

public:
    StartScreen(const Studio& studio, DocumentFile& document, Autosave& autosave, std::function<void()> leave)
        : studio_(studio), document_(document), autosave_(autosave), leave_(std::move(leave)) {
        auto* side = new QWidget;
        side->setFixedWidth(230);
        side->setLayout(files_);
        files_->setContentsMargins({});
        files_->setSpacing(2);
        auto* choices = new QHBoxLayout;
        choices->setSpacing(28);
        choices->addLayout(make_cards());
        choices->addWidget(side);

        auto* column = new QVBoxLayout;
        column->addStretch(2);
        column->addLayout(make_title());
        column->addSpacing(18);
        column->addWidget(make_banner(studio.editor));
        column->addLayout(orphans_);
        column->addSpacing(6);
        column->addLayout(choices);
        column->addSpacing(18);
        column->addWidget(
            make_label(tr("Or drop a file here: a Toile scene, a scan, photographs, measurements, a glTF, "
                          "VRM or OBJ character, or BVH motion capture."),
                       "muted"));
        column->addStretch(3);
        // On a small screen it scrolls, and never makes the window larger.
        auto* inside = new QWidget;
        inside->setObjectName("start_screen");
        auto* centred = new QHBoxLayout(inside);
        centred->addStretch();
        centred->addLayout(column);
        centred->addStretch();
        setWidget(inside);
        setWidgetResizable(true);
        setFocusPolicy(Qt::NoFocus);

        studio.editor.tasks().progressed.listen(this, [this] { show_pictures(); });
        autosave.orphans_changed.listen(this, [this] { list_orphans(); });
        studio.editor.preferences.light.changed.listen(this, [this] { request_pictures(); });
    }

    ~StartScreen() override { gallery_->wanted.cancel(); }

protected:
    void showEvent(QShowEvent* /*event*/) override {
        setFocus();
        list_files();
        list_orphans();
        request_pictures();
    }

    void hideEvent(QHideEvent* /*event*/) override {
        if (gallery_->made < cards_.size()) {
            gallery_->wanted.cancel();
            pictured_.reset();
        }
    }

private:
    static QLayout* make_title() {
        auto* logo = new QLabel;
        logo->setPixmap(icon("toile").pixmap(QSize(64, 64), logo->devicePixelRatioF()));
        auto* words = new QVBoxLayout;
        words->setSpacing(0);
        words->addWidget(make_label("Toile", "title"));
        words->addWidget(make_label(tr("From tape measurements to a walking human"), "muted"));
        auto* row = new QHBoxLayout;
        row->setSpacing(14);
        row->addWidget(logo);
        row->addLayout(words, 1);
        return row;
    }

    QLayout* make_cards() {
        auto* grid = new QGridLayout;
        grid->setSpacing(12);
        grid->addWidget(make_label(tr("Start with"), "heading"), 0, 0);
        int place = 0;
        const auto add_card = [&](const QString& title, const QString& tip, const char* stand_in) {
            auto* button = new QToolButton;
            button->setText(title);
            button->setToolTip(plain_tooltip(tip));
            button->setIcon(icon(stand_in).pixmap(64));
            button->setIconSize(picture_size);
            button->setToolButtonStyle(Qt::ToolButtonTextUnderIcon);
            button->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);
            button->setProperty("role", "card");
            grid->addWidget(button, 1 + place / cards_in_row, place % cards_in_row);
            ++place;
            return button;
        };
        const auto add = [&](const QString& title, const QString& tip, const char* stand_in, const Call& call,
                             std::optional<double> time) {
            QToolButton* button = add_card(title, tip, stand_in);
            connect(button, &QToolButton::clicked, this, [this, call] {
                document_.create(call, [this](const Report&) { studio_.actions.find("play")->trigger(); });
            });
            cards_.push_back({button, call, time});
        };
        const QString average = tr("An average body, to give your own measurements");
        add(tr("New woman"), average, "woman", {"add_body", Value::Record{{"sex", "female"}}}, std::nullopt);
        add(tr("New man"), average, "body", {"add_body", Value::Record{{"sex", "male"}}}, std::nullopt);
        QToolButton* sketch =
            add_card(tr("New sketch"), tr("Draw on sheets in space, and walk around the drawing"), "sketch_card");
        sketch->setIcon(icon("sketch_card"));
        connect(sketch, &QToolButton::clicked, studio_.actions.find("new_sketch"), &QAction::trigger);
        editor().attempt([&] {
            std::vector<Sample> all = samples();
            // The crowd's picture takes longest, and would hold up the others.
            std::ranges::stable_sort(all, {}, [](const Sample& sample) { return sample.name == "crowd"; });
            for (const Sample& sample : all) {
                add(tr("Sample: %1").arg(translated(sample.title)), translated(sample.description),
                    sample.name == "fitting"  ? "dress"
                    : sample.name == "crowd"  ? "crowd"
                    : sample.name == "street" ? "new_sketch"
                    : sample.name == "cliff"  ? "lattice"
                    : sample.name == "swing"  ? "follow"
                                              : "walk",
                    {"sample", Value::Record{{"name", sample.name}}}, sample.poster_time);
            }
        });
        add_real_people(*grid);
        return grid;
    }

    void add_real_people(QGridLayout& grid) {
        auto* row = new QHBoxLayout;
        grid.addLayout(row, grid.rowCount(), 0, 1, cards_in_row);
        const auto add = [&](const QString& text, const char* icon_name, const char* action) {
            QPushButton* button =
                make_button("  " + text, [this, action] { studio_.actions.find(action)->trigger(); }, icon_name);
            button->setProperty("role", "card");
            button->setIconSize({28, 28});
            row->addWidget(button, 1);
        };
        add(tr("A real person, from a scan…"), "scan", "add_scan");
        add(tr("A real person, from photographs…"), "photographs", "add_photographs");
    }

    [[nodiscard]] Editor& editor() const { return studio_.editor; }

    void request_pictures() {
        const Background background = editor().preferences.light.on() ? Background::light : Background::dark;
        if (!isVisible() || std::exchange(pictured_, background) == background) {
            return;
        }
        std::exchange(gallery_, std::make_shared<Gallery>())->wanted.cancel();
        gallery_->pictures.resize(cards_.size());
        const QSize size = picture_size * devicePixelRatioF();
        const auto work = [=, cards = cards_, gallery = gallery_](const Progress& progress) {
            render_cards(cards, size, background, *gallery, progress);
        };
        editor().tasks().start({}, work, [] {});
    }

    void show_pictures() {
        for (std::size_t& i = gallery_->shown; i < gallery_->made; ++i) {
            gallery_->pictures[i].setDevicePixelRatio(devicePixelRatioF());
            cards_[i].button->setIcon(QPixmap::fromImage(gallery_->pictures[i]));
        }
    }

    QPushButton* add_link(const QString& text, const char* icon_name, std::function<void()> run) {
        const QString shown = fontMetrics().elidedText(text, Qt::ElideMiddle, 180).replace('&', "&&");
        QPushButton* link = make_button(' ' + shown, std::move(run), icon_name);
        link->setProperty("role", "link");
        files_->addWidget(link);
        return link;
    }

    void list_files() {
        clear_layout(*files_);
        files_->addWidget(make_label(tr("Your files"), "heading"));
        files_->addSpacing(10);
        if (!editor().scene().objects().empty()) {
            add_link(tr("Back to %1").arg(document_.name()), "undo", leave_);
        }
        add_link(tr("Open…"), "open", [this] { studio_.actions.find("open")->trigger(); });
        const QStringList recent = DocumentFile::recent();
        for (const QString& file : recent) {
            add_link(QFileInfo(file).completeBaseName(), "body", [this, file] {
                document_.open(file);
            })->setToolTip(plain_tooltip(file));
        }
        if (recent.isEmpty()) {
            files_->addSpacing(6);
            files_->addWidget(make_note(tr("Scenes that you save or open will be listed here.")));
        }
        files_->addStretch();
    }

    void list_orphans() {
        constexpr std::size_t most = 3;
        clear_layout(*orphans_);
        const std::vector<Autosave::Orphan> orphans = autosave_.orphans();
        for (const Autosave::Orphan& orphan : std::span(orphans).first(std::min(most, orphans.size()))) {
            auto* strip = new QFrame;
            strip->setObjectName("recovery");
            auto* row = new QHBoxLayout(strip);
            const QString name = orphan.file.isEmpty() ? tr("Untitled") : QFileInfo(orphan.file).completeBaseName();
            row->addWidget(make_label(tr("Toile stopped before “%1” was saved. A copy was kept on %2.")
                                          .arg(fontMetrics().elidedText(name, Qt::ElideMiddle, 180),
                                               QLocale().toString(orphan.written, QLocale::ShortFormat))),
                           1);
            QPushButton* recover = make_button(tr("Recover"), [this, orphan] { autosave_.recover(orphan); });
            recover->setDefault(true);
            row->addWidget(recover);
            row->addWidget(make_button(tr("Discard"), [this, orphan] {
                if (QMessageBox::question(this, tr("Discard"), tr("Delete this copy for good?")) == QMessageBox::Yes) {
                    autosave_.discard(orphan);
                }
            }));
            orphans_->addWidget(strip);
        }
    }

    Studio studio_;
    DocumentFile& document_;
    Autosave& autosave_;
    std::function<void()> leave_;
    std::vector<Card> cards_;
    std::optional<Background> pictured_;
    std::shared_ptr<Gallery> gallery_ = std::make_shared<Gallery>();
    QVBoxLayout* files_ = new QVBoxLayout;
    QVBoxLayout* orphans_ = new QVBoxLayout;
};

}  // namespace

QWidget* make_start_screen(const Studio& studio, DocumentFile& document, Autosave& autosave,
                           std::function<void()> leave) {
    return new StartScreen(studio, document, autosave, std::move(leave));
}

}  // namespace toile::studio
