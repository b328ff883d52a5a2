toile_test(garment toile::garment toile::io TBB::tbb)
