pkg_check_modules(STB REQUIRED IMPORTED_TARGET stb)
toile_module(image PUBLIC toile::core PRIVATE PkgConfig::STB)
