toile_test(scene toile::scene TBB::tbb)
add_dependencies(test_scene toile_template)
