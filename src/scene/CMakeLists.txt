toile_module(scene PUBLIC toile::body toile::cloth toile::garment toile::motion PRIVATE TBB::tbb)
