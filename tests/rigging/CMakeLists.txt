toile_test(rigging toile::ops TBB::tbb)
add_dependencies(test_rigging toile_template)
