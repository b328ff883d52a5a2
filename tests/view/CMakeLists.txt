toile_test(view toile::view toile::body)
add_dependencies(test_view toile_template)
