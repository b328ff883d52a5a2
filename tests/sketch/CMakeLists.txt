toile_test(sketch toile::sketch)
