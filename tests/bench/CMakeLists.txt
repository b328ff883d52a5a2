find_package(benchmark REQUIRED)

add_executable(toile_bench)
toile_sources(toile_bench ${CMAKE_CURRENT_SOURCE_DIR})
list(TRANSFORM TOILE_MODULES PREPEND toile:: OUTPUT_VARIABLE modules)
target_include_directories(toile_bench PRIVATE ${PROJECT_SOURCE_DIR}/tests ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(toile_bench PRIVATE ${modules} GTest::gtest benchmark::benchmark_main)
set_target_properties(toile_bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)

add_dependencies(toile_bench toile)
set_source_files_properties(key_fitting_bench.cpp PROPERTIES COMPILE_DEFINITIONS TOILE_BENCH="${CMAKE_CURRENT_SOURCE_DIR}")
set_source_files_properties(run_toile.cpp PROPERTIES COMPILE_DEFINITIONS TOILE_PROGRAM="$<TARGET_FILE:toile>")
