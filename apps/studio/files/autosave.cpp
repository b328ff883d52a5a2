#include "files/autosave.h"

#include <QDir>
#include <QSettings>
#include <QStandardPaths>
#include <QUuid>

#include "editor/strings.h"
#include "toile/core/error.h"
#include "toile/io/toile_file.h"

namespace toile::studio {
namespace {

void remove_copy(const QString& stem) {
    QFile::remove(stem + ".toile");
    QFile::remove(stem + ".origin");
}

}  // namespace

Autosave::Autosave(Editor& editor, DocumentFile& document)
    : editor_(editor),
      document_(document),
      folder_(QStandardPaths::writableLocation(QStandardPaths::AppDataLocation) + "/autosave"),
      stem_(folder_ + '/' + QUuid::createUuid().toString(QUuid::Id128)),
      lock_(stem_ + ".lock") {
    timer_.setSingleShot(true);
    timer_.setInterval(qRound(1000 * std::clamp(QSettings().value("autosave/seconds", 10).toDouble(), 0.05, 3600.0)));
    connect(&timer_, &QTimer::timeout, this, [this] { write(); });
    editor.scene_changed.listen(this, [this] { on_change(); });
}

std::vector<Autosave::Orphan> Autosave::orphans() const {
    std::vector<Orphan> found;
    for (const QFileInfo& copy : QDir(folder_).entryInfoList({"*.toile"}, QDir::Files, QDir::Time)) {
        const QString stem = folder_ + '/' + copy.completeBaseName();
        QLockFile lock(stem + ".lock");
        lock.setStaleLockTime(0);
        if (lock.tryLock()) {
            QFile origin(stem + ".origin");
            const QString file = origin.open(QIODevice::ReadOnly) ? QFile::decodeName(origin.readAll()) : QString();
            found.push_back({stem, file, copy.lastModified()});
        }
    }
    return found;
}

void Autosave::recover(const Orphan& orphan) {
    document_.recover(orphan.stem + ".toile", orphan.file, [this, orphan] {
        // The copy becomes this studio's own, so that at no time is there none.
        if (claim()) {
            remove_copy(stem_);
            QFile::rename(orphan.stem + ".origin", stem_ + ".origin");
            QFile::rename(orphan.stem + ".toile", stem_ + ".toile");
        }
        orphans_changed.send();
    });
}

void Autosave::discard(const Orphan& orphan) {
    remove_copy(orphan.stem);
    orphans_changed.send();
}

void Autosave::close() {
    timer_.stop();
    if (bytes_.use_count() > 1) {
        editor_.tasks().wait();
    }
    remove_copy(stem_);
}

bool Autosave::claim() {
    return lock_.isLocked() || (QDir().mkpath(folder_) && lock_.tryLock());
}

void Autosave::on_change() {
    if (!editor_.document().modified()) {
        timer_.stop();
        kept_.reset();
        if (lock_.isLocked()) {
            remove_copy(stem_);
        }
    } else if (!timer_.isActive() && kept_ != std::pair(editor_.generation(), editor_.document().revision())) {
        timer_.start();
    }
}

void Autosave::write() {
    if (editor_.document().has_draft() || bytes_.use_count() > 1) {
        timer_.start();
        return;
    }
    const auto work = [scene = editor_.scene(), bytes = bytes_, stem = native_path(stem_), claimed = claim(),
                       file = native_path(document_.path())](const Progress& /*progress*/) {
        try {
            if (!claimed) {
                throw Error("its folder cannot be written", std::filesystem::path(stem).parent_path());
            }
            *bytes = encode_scene(scene, *bytes);
            write_file(stem + ".origin", file);
            write_file(stem + ".toile", *bytes);
        } catch (const Error& error) {
            throw Error(tr("Autosave failed, so save your work yourself. %1").arg(error.what()).toStdString());
        }
    };
    kept_ = {editor_.generation(), editor_.document().revision()};
    editor_.tasks().start({}, work, [this] { on_change(); });
}

}  // namespace toile::studio
