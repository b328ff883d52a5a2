#pragma once

#include <QDateTime>
#include <QLockFile>

#include "files/document_file.h"

namespace toile::studio {

/// Keeps a copy of unsaved work, written in the background, and finds the copies that a crash left behind.
class Autosave : public QObject {
    Q_DECLARE_TR_FUNCTIONS(toile::studio::Autosave)

public:
    struct Orphan {
        QString stem;  ///< the path of its files, less their extensions
        QString file;  ///< the document that it is a copy of; empty if that was untitled
        QDateTime written;
    };

    Autosave(Editor& editor, DocumentFile& document);

    /// The copies of studios that no longer run, the newest first.
    [[nodiscard]] std::vector<Orphan> orphans() const;
    void recover(const Orphan& orphan);
    void discard(const Orphan& orphan);

    /// Removes this studio's copy: its work is saved, or given up.
    void close();

    Signal<> orphans_changed;

private:
    void on_change();
    void write();
    [[nodiscard]] bool claim();

    Editor& editor_;
    DocumentFile& document_;
    QString folder_;
    QString stem_;
    QLockFile lock_;
    QTimer timer_;
    std::optional<std::pair<int, std::uint64_t>> kept_;                     ///< the generation and revision in the copy
    std::shared_ptr<std::string> bytes_ = std::make_shared<std::string>();  ///< of the copy; shared during a write
};

}  // namespace toile::studio
