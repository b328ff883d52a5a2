toile_test(skin toile::skin)
