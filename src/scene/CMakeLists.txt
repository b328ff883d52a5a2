toile_module(scene PUBLIC toile::body toile::cloth toile::garment toile::motion toile::physics toile::sketch toile::sound
             PRIVATE TBB::tbb)
toile_data(poses)
