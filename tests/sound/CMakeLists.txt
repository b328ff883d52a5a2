pkg_check_modules(SNDFILE REQUIRED IMPORTED_TARGET sndfile)

toile_test(sound toile::sound PkgConfig::SNDFILE)
