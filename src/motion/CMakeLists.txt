toile_module(motion PUBLIC toile::skin)
