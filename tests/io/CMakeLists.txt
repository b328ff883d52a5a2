find_package(meshoptimizer REQUIRED)
toile_test(io toile::io meshoptimizer::meshoptimizer)
