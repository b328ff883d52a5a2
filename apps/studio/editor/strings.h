#pragma once

#include <QCoreApplication>
#include <QFile>
#include <QString>
#include <filesystem>
#include <string>
#include <string_view>

namespace toile::studio {

inline QString to_qt(std::string_view text) {
    return QString::fromUtf8(text.data(), static_cast<qsizetype>(text.size()));
}

/// A label or a line of help from one of the library's tables, in the user's language.
inline QString translated(std::string_view text) {
    return QCoreApplication::translate("toile", std::string(text).c_str());
}

/// A file's name as the library takes it.
inline std::string native_path(const QString& file) {
    return QFile::encodeName(file).toStdString();
}

inline QString capitalised(QString text) {
    return text.replace(0, 1, text.left(1).toUpper());
}

}  // namespace toile::studio
