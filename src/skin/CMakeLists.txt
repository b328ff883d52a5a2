pkg_check_modules(HIGHWAY REQUIRED IMPORTED_TARGET GLOBAL libhwy)
toile_module(skin PUBLIC toile::image toile::mesh toile::rig PRIVATE PkgConfig::HIGHWAY TBB::tbb)
