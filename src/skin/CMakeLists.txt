toile_module(skin PUBLIC toile::image toile::mesh toile::rig)
