find_package(Qt6 6.4 REQUIRED COMPONENTS Widgets OpenGLWidgets Svg Multimedia)

# All but main() is a library, so that the tests drive the real window.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS */*.cpp)
add_library(toile_studio STATIC ${sources})
target_include_directories(toile_studio PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(toile_studio PUBLIC toile::tools toile::io Qt6::Widgets Qt6::OpenGLWidgets Qt6::Svg Qt6::Multimedia)
target_compile_definitions(toile_studio PUBLIC QT_NO_KEYWORDS TOILE_VERSION="${PROJECT_VERSION}")
# Widgets spend their time inside Qt, and this compiles in a good deal less.
target_compile_options(toile_studio PUBLIC $<$<CONFIG:Release>:-O1>)
target_precompile_headers(toile_studio PRIVATE <algorithm> <filesystem> <functional> <future> <map> <memory> <optional>
                          <span> <variant> <Eigen/Core> <Eigen/Geometry> <QAction> <QApplication> <QBoxLayout>
                          <QComboBox> <QLabel> <QLineEdit> <QMouseEvent> <QPainter> <QSettings> <QTimer> <QToolButton>)

file(GLOB resources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/assets/icons/*.svg ${PROJECT_SOURCE_DIR}/assets/studio.qss)
qt_add_resources(toile_studio studio PREFIX / BASE ${PROJECT_SOURCE_DIR}/assets FILES ${resources})

add_executable(toile-studio main.cpp)
target_link_libraries(toile-studio PRIVATE toile_studio)
add_dependencies(toile-studio toile_template)
install(TARGETS toile-studio)
