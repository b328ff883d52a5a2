pkg_check_modules(tinygltf REQUIRED IMPORTED_TARGET tinygltf)
toile_module(io PUBLIC toile::motion PRIVATE PkgConfig::tinygltf)
