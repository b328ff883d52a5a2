pkg_check_modules(LIBZIP REQUIRED IMPORTED_TARGET libzip)
toile_test(ops toile::ops PkgConfig::LIBZIP)
target_compile_definitions(test_ops PRIVATE TOILE_SOURCE="${PROJECT_SOURCE_DIR}")
add_dependencies(test_ops toile_template)
