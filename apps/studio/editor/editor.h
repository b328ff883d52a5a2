#pragma once

#include <QCoreApplication>

#include "editor/preferences.h"
#include "editor/tasks.h"
#include "toile/ops/document.h"

namespace toile {
class LiveGarments;
}

namespace toile::studio {

/// Something that the user is told. A note passes; the others stay until they are dismissed or the next edit works.
struct Message {
    enum class Level { note, advice, warning, error };

    Level level = Level::note;
    QString text;    ///< plain; empty to withdraw the last
    QString remedy;  ///< the label of a button, if there is something to offer
    std::function<void()> on_remedy;
    QString other;  ///< of a second button
    std::function<void()> on_other;
};

struct Selection {
    ObjectId object = 0;
    std::string joint;  ///< of that object; empty if the whole of it is meant

    bool operator==(const Selection&) const = default;
};

/// Whether the panels can show it: a body or a scan that has been solved, a character, a crowd or photographs.
[[nodiscard]] bool is_subject(const Object& object);

/// The id of what an operation added.
[[nodiscard]] inline ObjectId added_by(const Report& report) {
    return static_cast<ObjectId>(report.data.at("object").number());
}

/// What is about to be done with the scene.
enum class SceneUse { read, edit, undo };

/// What every panel and tool works on: the document, the selection and the moment that is shown.
/// Its edits never throw: a failure changes nothing, and is told to the user.
class Editor : public QObject {
    Q_DECLARE_TR_FUNCTIONS(toile::studio::Editor)

public:
    Editor();

    Preferences preferences;

    Signal<> scene_changed;
    Signal<> document_replaced;
    Signal<> selection_changed;
    Signal<> time_changed;
    /// Playing has begun or ended, or animating has.
    Signal<> mode_changed;
    Signal<Message> told;
    /// The last call for work that is shown but is not yet in the document, such as cloth that runs.
    Signal<SceneUse> scene_wanted;
    /// Sent by what needs the time to stand still.
    Signal<> pause_wanted;

    [[nodiscard]] const Document& document() const { return document_; }
    [[nodiscard]] const Scene& scene() const { return document_.scene(); }
    [[nodiscard]] Tasks& tasks() { return tasks_; }
    /// The scene at `time()`.
    [[nodiscard]] const Frame& frame();

    void replace_document(Scene scene, bool saved);
    /// Counts the documents that have been open, so that late work can tell whether its own still is.
    [[nodiscard]] int generation() const { return generation_; }
    void mark_saved(std::uint64_t revision) { document_.mark_saved(revision); }

    /// One undo step, named `step` or else by the operation.
    std::optional<Report> apply(const Call& call, const QString& step = {});
    /// The same for a quick edit of an object that is slow to solve, which is then done in the background.
    void apply_unsolved(const Call& call, const QString& step);
    /// Any operation, in the background. `then` is called if it succeeds; `remedy` is offered if not.
    void start(const QString& title, const Call& call, std::function<void(const Report&)> then = {},
               const Message& remedy = {}, const QString& step = {});

    /// A drag is any number of previews, and then one of the other two.
    void preview(const Call& call);
    void commit(const QString& step);
    void cancel() { document_.cancel_draft(); }

    void undo();
    void redo();

    [[nodiscard]] const Selection& selection() const { return selection_; }
    void select(const Selection& selection);
    /// The object that the panels show: the last one that was selected, itself or by way of what hangs on it.
    /// Null only if the scene has none.
    [[nodiscard]] const Object* subject() const { return scene().find(subject_); }
    /// Null if it is of another kind.
    [[nodiscard]] const Object* subject(std::string_view kind) const;
    /// The subject if it is a body or a character, and if it is a body; else null.
    [[nodiscard]] const Object* rigged() const;
    [[nodiscard]] const Object* body() const;
    /// The cloth that was selected last; null only if the scene has none. It leaves the subject as it is.
    [[nodiscard]] const Object* cloth() const { return scene().find(cloth_); }
    /// The same for garments.
    [[nodiscard]] const Object* garment() const { return scene().find(garment_); }
    /// The index of the selected joint in the subject's skeleton.
    [[nodiscard]] std::optional<int> joint() const;

    /// Calls `show` whenever the scene, the selection or the user's unit has changed, for as long as `owner` lives.
    void watch(QObject* owner, const std::function<void()>& show);

    /// Nothing while no clip plays.
    [[nodiscard]] std::optional<double> time() const { return time_; }
    void set_time(std::optional<double> time);
    /// Garments that have no bake move at live quality while a clip plays.
    void set_playing(bool playing);
    [[nodiscard]] bool playing() const { return playing_; }
    /// While the user animates there is always a time, which may lie past the scene's end, and auto-key holds.
    /// An edit to a property that has keys sets a key whenever there is a time.
    void set_animating(bool animating);
    [[nodiscard]] bool animating() const { return animating_; }
    /// An object with the values that its keys give at `time()`.
    [[nodiscard]] Object shown(ObjectId id) const;

    void tell(Message::Level level, const QString& text) { told.send({level, text}); }
    void tell_report(const Report& report);
    /// Runs `work`, and tells the user what it throws, with the text of `remedy` under it. Returns whether it
    /// succeeded.
    bool attempt(const std::function<void()>& work, Message remedy = {});

private:
    void on_change();
    void choose_subject();
    void catch_up();
    void drop_useless_solving();
    [[nodiscard]] Call keyed(Call call) const;
    [[nodiscard]] Solve when_to_solve(const Call& call) const;

    Document document_;
    Report draft_report_;
    std::optional<Frame> frame_;
    Selection selection_;
    ObjectId subject_ = 0;
    ObjectId cloth_ = 0;
    ObjectId garment_ = 0;
    std::optional<double> time_;
    int generation_ = 0;
    bool has_lagged_ = false;  ///< whether any step of the history may be unsolved
    bool behind_ = false;      ///< whether this one is
    bool playing_ = false;
    bool animating_ = false;
    std::shared_ptr<LiveGarments> live_;
    Scene being_solved_;
    QTimer catching_up_;
    // Each job that edits or solves holds a copy of one of these.
    std::shared_ptr<int> editing_ = std::make_shared<int>();
    std::shared_ptr<int> solving_ = std::make_shared<int>();
    Tasks tasks_;
};

}  // namespace toile::studio
