toile_test(garment toile::garment toile::io TBB::tbb)
add_dependencies(test_garment toile_template)
