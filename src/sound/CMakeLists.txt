pkg_check_modules(SNDFILE REQUIRED IMPORTED_TARGET sndfile)

toile_module(sound PUBLIC toile::core PRIVATE PkgConfig::SNDFILE)
