toile_module(body PUBLIC toile::skin)
