if(NOT TARGET toile_studio)
    return()
endif()
find_package(benchmark REQUIRED)
find_package(Qt6 REQUIRED COMPONENTS Core)

# Apart from toile_bench, since it needs a display: run it under xvfb-run.
add_executable(toile_window_bench sketch_bench.cpp)
target_link_libraries(toile_window_bench PRIVATE toile_studio toile_test_support benchmark::benchmark)
target_precompile_headers(toile_window_bench REUSE_FROM toile_studio)
set_target_properties(toile_window_bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
