toile_test(animation toile::tools toile::io)
add_dependencies(test_animation toile_template)
