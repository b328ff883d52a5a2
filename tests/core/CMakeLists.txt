toile_test(core toile::core)
