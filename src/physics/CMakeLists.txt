pkg_check_modules(bullet REQUIRED IMPORTED_TARGET bullet-float64)
toile_module(physics PUBLIC toile::motion PRIVATE TBB::tbb PkgConfig::bullet)
