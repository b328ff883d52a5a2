#include "editor/editor.h"

#include <QVariant>

#include "editor/wording.h"
#include "toile/core/error.h"
#include "toile/core/log.h"
#include "toile/scene/animation.h"
#include "toile/scene/evaluate.h"
#include "toile/scene/live_garments.h"
#include "toile/scene/rigged_part.h"
#include "toile/scene/solve.h"
#include "toile/tools/staging.h"

namespace toile::studio {
namespace {

/// The property that holds the title of the edit that was started last.
constexpr auto last_edit = "last_edit";

/// With a capital, unless it starts with a name that has its own, such as glTF.
QString sentence(std::string_view line) {
    const QString text = without_flags(line);
    return text.section(' ', 0, 0).isLower() ? capitalised(text) : text;
}

bool has_garments(const Scene& scene) {
    return std::ranges::any_of(scene.objects(), [](const auto& object) { return object->kind() == "garment"; });
}

/// Whether some result follows the keys, and takes too long to do so during a drag.
bool has_slow_motion(const Scene& scene) {
    return std::ranges::any_of(scene.objects(), [](const auto& object) {
        return object->part->moves() != 0 && object->part->solves_slowly();
    });
}

QString joined(const std::vector<std::string>& lines, QChar separator) {
    QStringList list;
    for (const std::string& line : lines) {
        list.append(sentence(line));
    }
    return list.join(separator);
}

}  // namespace

bool is_subject(const Object& object) {
    if (object.kind() == "body" || object.kind() == "scan") {
        return object.solved.solution != nullptr;
    }
    return object.as<RiggedPart>() != nullptr || object.kind() == "crowd" || object.kind() == "photographs";
}

Editor::Editor()
    : live_(std::make_shared<LiveGarments>()),
      tasks_([this](const std::function<void()>& finish) { attempt(finish); },
             [this] { return document_.has_draft(); }) {
    document_.on_change = [this] { on_change(); };
    catching_up_.setSingleShot(true);
    connect(&catching_up_, &QTimer::timeout, this, [this] { catch_up(); });
}

const Frame& Editor::frame() {
    const auto make = [this] {
        frame_ = evaluate(scene(), time_);
        std::ranges::move(stage_lines(*frame_), std::back_inserter(frame_->lines));
        if (time_) {
            live_->show(scene(), *frame_, playing_);
        }
    };
    if (!frame_ && !attempt(make)) {
        frame_.emplace();
    }
    return *frame_;
}

void Editor::replace_document(Scene scene, bool saved) {
    ++generation_;
    selection_ = {};
    subject_ = 0;
    cloth_ = 0;
    garment_ = 0;
    time_ = 0;
    has_lagged_ = false;
    told.send({});
    document_.reset(std::move(scene), saved);
    if (any_stale(document_.scene())) {
        start(tr("Solving"), {"solve"});
    }
    selection_changed.send();
    time_changed.send();
    document_replaced.send();
}

std::optional<Report> Editor::apply(const Call& call, const QString& step) {
    scene_wanted.send(SceneUse::edit);
    std::optional<Report> report;
    if (attempt([&] { report = document_.apply(keyed(call), step.toStdString(), when_to_solve(call)); })) {
        tell_report(*report);
    }
    return report;
}

void Editor::apply_unsolved(const Call& call, const QString& step) {
    scene_wanted.send(SceneUse::edit);
    has_lagged_ = true;
    attempt([&] { tell_report(document_.apply(call, step.toStdString(), Solve::later)); });
}

Call Editor::keyed(Call call) const {
    const bool all = animating_ && preferences.auto_key.on();
    const auto has_keys = [](const auto& object) { return object->animation != nullptr; };
    if (time_ && (all || std::ranges::any_of(scene().objects(), has_keys)) && operation_named(call.operation).keys &&
        (call.parameters.is_null() || call.parameters.find("keyed") == nullptr)) {
        const double rate = scene().settings.frame_rate;
        call.parameters["keyed"] = Value::Record{{"time", std::round(*time_ * rate) / rate}, {"all", all}};
    }
    return call;
}

Object Editor::shown(ObjectId id) const {
    return object_at(scene(), id, time_);
}

void Editor::set_playing(bool playing) {
    if (std::exchange(playing_, playing) != playing) {
        mode_changed.send();
    }
}

void Editor::set_animating(bool animating) {
    if (std::exchange(animating_, animating) != animating) {
        if (animating || time_) {
            attempt([&] { set_time(animating ? time_.value_or(0) : std::min(*time_, duration(scene()))); });
        }
        mode_changed.send();
    }
}

Solve Editor::when_to_solve(const Call& call) const {
    return behind_ || has_garments(scene()) || has_slow_motion(scene()) || call.operation == "add_garment"
               ? Solve::later
               : Solve::now;
}

/// A drape takes seconds, and would hold up the one that is wanted now.
void Editor::drop_useless_solving() {
    if (solving_.use_count() > 1 && has_garments(being_solved_) && !has_inputs_of(scene(), being_solved_)) {
        *solving_ = 1;
        solving_ = std::make_shared<int>();
        tasks_.cancel(tr("Solving"));
    }
}

void Editor::catch_up() {
    if (behind_ && (document_.has_draft() || editing_.use_count() > 1 || solving_.use_count() > 1)) {
        catching_up_.start();
    } else if (behind_) {
        start(tr("Solving"), {"solve"});
    }
}

void Editor::start(const QString& title, const Call& call, std::function<void(const Report&)> then,
                   const Message& remedy, const QString& step) {
    const bool solves = call.operation == "solve";
    const bool edits = operation_named(call.operation).edits || solves;
    scene_wanted.send(edits && !solves ? SceneUse::edit : SceneUse::read);
    const std::shared_ptr<int> held = solves ? solving_ : edits ? editing_ : nullptr;
    being_solved_ = solves ? scene() : being_solved_;
    if (held == editing_) {
        setProperty(last_edit, title);
    }
    tasks_.start(title, scene(), call, [=, this, began_in = generation_, then = std::move(then)](const Job& job) {
        if (held && (began_in != generation_ || *held != 0)) {
            return;
        }
        // An edit that is under way solves too, and would have to start again on a changed scene.
        if (solves && behind_ && editing_.use_count() > 1) {
            catching_up_.start();
            return;
        }
        // The document would make the edit again on this thread.
        if (operation_named(call.operation).edits && job.input() != scene()) {
            if (attempt([&] { std::ignore = job.outcome(); }, remedy)) {
                start(title, call, then, remedy, step);
            }
            return;
        }
        Report report;
        if (attempt([&] { report = edits ? document_.finish(job, step.toStdString()) : job.outcome().report; },
                    remedy)) {
            // Solving is no edit of the user's, so it leaves a message such as the offer to recover standing.
            if (!solves || !report.warnings.empty()) {
                tell_report(report);
            }
            if (then) {
                then(report);
            }
        }
    });
}

void Editor::preview(const Call& call) {
    scene_wanted.send(SceneUse::edit);
    attempt([&] { draft_report_ = document_.preview(keyed(call), when_to_solve(call)); });
}

void Editor::commit(const QString& step) {
    if (document_.has_draft()) {
        document_.commit_draft(step.toStdString());
        tell_report(draft_report_);
    }
}

void Editor::undo() {
    scene_wanted.send(SceneUse::undo);
    told.send({});
    if (editing_.use_count() > 1) {
        // Marks the edits that are under way, so that even one that is past cancelling comes to nothing.
        *editing_ = 1;
        editing_ = std::make_shared<int>();
        const QString title = property(last_edit).toString();
        if (const Tasks::Task* task = tasks_.shown(); task != nullptr && task->title == title) {
            task->cancel();
        }
        tell(Message::Level::note, tr("Cancelled: %1").arg(title));
    } else if (document_.can_undo()) {
        tell(Message::Level::note, tr("Undone: %1").arg(to_qt(document_.undo_name())));
        document_.undo();
    }
}

void Editor::redo() {
    scene_wanted.send(SceneUse::undo);
    if (!document_.can_redo()) {
        return;
    }
    told.send({});
    tell(Message::Level::note, tr("Redone: %1").arg(to_qt(document_.redo_name())));
    document_.redo();
}

void Editor::select(const Selection& selection) {
    if (selection != selection_) {
        selection_ = selection;
        choose_subject();
        selection_changed.send();
    }
}

const Object* Editor::subject(std::string_view kind) const {
    return subject() != nullptr && subject()->kind() == kind ? subject() : nullptr;
}

const Object* Editor::rigged() const {
    return subject() != nullptr && subject()->as<RiggedPart>() != nullptr ? subject() : nullptr;
}

const Object* Editor::body() const {
    return subject("body");
}

std::optional<int> Editor::joint() const {
    if (selection_.joint.empty() || rigged() == nullptr || subject_ != selection_.object) {
        return std::nullopt;
    }
    return figure_of(*rigged()).skeleton->find_joint(selection_.joint);
}

void Editor::watch(QObject* owner, const std::function<void()>& show) {
    for (Signal<>* signal : {&scene_changed, &selection_changed, &preferences.inches.changed}) {
        signal->listen(owner, show);
    }
}

void Editor::set_time(std::optional<double> time) {
    if (time != time_) {
        time_ = time;
        frame_.reset();
        time_changed.send();
    }
}

bool Editor::attempt(const std::function<void()>& work, Message remedy) {
    try {
        work();
        return true;
    } catch (const Cancelled&) {
        tell(Message::Level::note, tr("Cancelled"));
    } catch (const std::exception& failure) {
        log_line(LogLevel::error, failure.what());
        const auto* error = dynamic_cast<const Error*>(&failure);
        const bool names_file = error != nullptr && !error->file().empty();
        remedy.level = Message::Level::error;
        remedy.text =
            ((names_file ? without_flags(failure.what()) : sentence(failure.what())) + '\n' + remedy.text).trimmed();
        told.send(remedy);
    }
    return false;
}

void Editor::on_change() {
    frame_.reset();
    drop_useless_solving();
    if (!document_.has_draft()) {
        const bool follows = has_garments(scene()) || has_slow_motion(scene());
        behind_ = (has_lagged_ || follows) && any_stale(scene());
        // Marks on a scan come in runs, and are given longer.
        behind_ ? catching_up_.start(follows ? 200 : 1500) : catching_up_.stop();
    }
    const Selection selected = selection_;
    if (scene().find(selection_.object) == nullptr) {
        selection_ = {};
    }
    choose_subject();
    if (!joint()) {
        selection_.joint.clear();
    }

    const std::optional<double> shown = time_;
    if (time_ && !animating_ && !document_.has_draft()) {
        attempt([this] { time_ = std::min(*time_, duration(scene())); });
    }
    scene_changed.send();
    if (selection_ != selected) {
        selection_changed.send();
    }
    if (time_ != shown) {
        time_changed.send();
    }
}

void Editor::choose_subject() {
    std::vector<ObjectId> candidates{selection_.object};
    if (const Object* selected = scene().find(selection_.object)) {
        std::ranges::copy(selected->part->dependencies(), std::back_inserter(candidates));
    }
    candidates.push_back(subject_);
    candidates.push_back(cloth_);
    candidates.push_back(garment_);
    for (const auto& object : scene().objects()) {
        candidates.push_back(object->id);
    }
    const auto first_that = [&](auto&& suits) {
        const auto found = std::ranges::find_if(candidates, [&](ObjectId id) {
            const Object* object = scene().find(id);
            return object != nullptr && suits(*object);
        });
        return found == candidates.end() ? 0 : *found;
    };
    subject_ = first_that(is_subject);
    cloth_ = first_that([](const Object& object) { return object.kind() == "cloth"; });
    garment_ = first_that([](const Object& object) { return object.kind() == "garment"; });
}

void Editor::tell_report(const Report& report) {
    tell(Message::Level::warning, joined(report.warnings, '\n'));
    if (report.notes.empty()) {
        return;
    }
    // The errors before and after a fit are its result, and take longer to read than a note stays.
    if (report.data.find("after") != nullptr) {
        const bool warns = !report.warnings.empty();
        tell(warns ? Message::Level::warning : Message::Level::advice,
             (joined(report.warnings, '\n') + '\n' + joined(report.notes, '\n')).trimmed());
    } else {
        tell(Message::Level::note, joined(report.notes, QChar(0x2003)));
    }
}

}  // namespace toile::studio
