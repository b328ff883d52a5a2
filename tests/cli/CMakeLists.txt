toile_test(cli toile::image toile::body toile::io)
target_compile_definitions(test_cli PRIVATE TOILE_PROGRAM="$<TARGET_FILE:toile>")
add_dependencies(test_cli toile)
