toile_test(io toile::io)
