toile_module(scene PUBLIC toile::body toile::motion PRIVATE TBB::tbb)
