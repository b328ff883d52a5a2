toile_test(body toile::body)
add_dependencies(test_body toile_template)
