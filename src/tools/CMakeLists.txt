toile_module(tools PUBLIC toile::ops toile::view)
