find_package(CLI11 REQUIRED)

add_executable(toile)
toile_sources(toile ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(toile PRIVATE toile::ops CLI11::CLI11 TBB::tbb)
set_source_files_properties(arguments.cpp PROPERTIES COMPILE_DEFINITIONS TOILE_VERSION="${PROJECT_VERSION}")
add_dependencies(toile toile_template)
install(TARGETS toile)
