toile_module(rig PUBLIC toile::core)
