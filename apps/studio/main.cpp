#include <QApplication>
#include <QCommandLineParser>
#include <QDir>
#include <QStandardPaths>
#include <cstdio>

#include "editor/strings.h"
#include "toile/core/error.h"
#include "toile/core/log.h"
#include "window/main_window.h"

namespace {

void start_log() {
    const QString folder = QStandardPaths::writableLocation(QStandardPaths::AppDataLocation);
    try {
        QDir().mkpath(folder);
        toile::log_to_file(toile::studio::native_path(folder + "/studio.log"), toile::LogLevel::info);
    } catch (const toile::Error&) {
        toile::log_to_standard_error(toile::LogLevel::warning);
    }
}

}  // namespace

int main(int argc, char** argv) {
    const bool has_display = !qEnvironmentVariableIsEmpty("DISPLAY") ||
                             !qEnvironmentVariableIsEmpty("WAYLAND_DISPLAY") ||
                             !qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM");
    if (!has_display) {
        // Enough for --help and --version, where Qt would abort.
        qputenv("QT_QPA_PLATFORM", "offscreen");
    }
    const QApplication application(argc, argv);
    toile::studio::prepare_application();

    QCommandLineParser parser;
    parser.setApplicationDescription(QObject::tr("A studio for virtual humans"));
    parser.addHelpOption();
    parser.addVersionOption();
    parser.addPositionalArgument(
        "FILE", QObject::tr("A Toile scene, a character or mesh, BVH motion, or a table of measurements"), "[FILE...]");
    parser.process(application);
    if (!has_display) {
        std::fprintf(stderr, "toile-studio: %s\n",
                     qUtf8Printable(QObject::tr("there is no display; the command toile needs none")));
        return 1;
    }

    start_log();
    toile::studio::MainWindow window;
    window.show();
    window.take_files(parser.positionalArguments());
    return QApplication::exec();
}
