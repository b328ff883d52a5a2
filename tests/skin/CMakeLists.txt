toile_test(skin toile::skin PkgConfig::HIGHWAY TBB::tbb)
