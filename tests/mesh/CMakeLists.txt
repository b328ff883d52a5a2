toile_test(mesh toile::mesh)
