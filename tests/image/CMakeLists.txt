toile_test(image toile::image)
