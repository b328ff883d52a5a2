toile_test(scene toile::scene)
add_dependencies(test_scene toile_template)
