toile_test(rig toile::rig)
