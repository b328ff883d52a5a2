toile_module(garment PUBLIC toile::body toile::cloth PRIVATE TBB::tbb)
