toile_test(bake toile::view toile::body)
add_dependencies(test_bake toile_template)
