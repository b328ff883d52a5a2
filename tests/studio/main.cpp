#include <QApplication>

#include "support/files.h"
#include "window/main_window.h"

int main(int argc, char** argv) {
    ::testing::InitGoogleTest(&argc, argv);
    const toile::testing::ScratchFolder home;
    qputenv("HOME", home.path().c_str());
    for (const char* name : {"XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME", "XDG_RUNTIME_DIR"}) {
        qputenv(name, home.path().c_str());
    }
    qputenv("QT_QPA_PLATFORM", "xcb");
    qputenv("LC_ALL", "C.UTF-8");

    QApplication::setAttribute(Qt::AA_DontUseNativeDialogs);
    const QApplication application(argc, argv);
    toile::studio::prepare_application();
    return RUN_ALL_TESTS();
}
