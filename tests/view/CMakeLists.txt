toile_test(view toile::view)
