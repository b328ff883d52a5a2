toile_test(layers)
target_compile_definitions(test_layers PRIVATE TOILE_SOURCE="${PROJECT_SOURCE_DIR}")
