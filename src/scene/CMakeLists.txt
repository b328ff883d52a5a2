toile_module(scene PUBLIC toile::body toile::cloth toile::garment toile::motion toile::sketch PRIVATE TBB::tbb)
toile_data(poses)
