toile_test(tools toile::tools)
