toile_test(motion toile::motion toile::body toile::io)
