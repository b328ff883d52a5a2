cmake_minimum_required(VERSION 3.25)
project(Toile VERSION 0.1.0 LANGUAGES C CXX)

option(TOILE_BUILD_STUDIO "Build the desktop application" ON)
option(TOILE_BUILD_TESTS "Build the tests and benchmarks" ON)
option(TOILE_WARNINGS_AS_ERRORS "Stop at a compiler warning" OFF)

list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/cmake)
include(GNUInstallDirs)
include(Toolchain)
include(Modules)

# From the lowest layer up; see docs/architecture.md.
set(TOILE_MODULES core mesh image sound rig skin cloth motion body garment sketch physics scene io view ops tools)
foreach(folder IN LISTS TOILE_MODULES)
    add_subdirectory(src/${folder})
endforeach()

add_subdirectory(apps/bake)
add_subdirectory(apps/cli)
if(TOILE_BUILD_STUDIO)
    add_subdirectory(apps/studio)
endif()

if(TOILE_BUILD_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
