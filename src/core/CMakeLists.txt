pkg_check_modules(XXHASH REQUIRED IMPORTED_TARGET libxxhash)
toile_module(core PUBLIC Eigen3::Eigen fmt::fmt PRIVATE nlohmann_json::nlohmann_json spdlog::spdlog PkgConfig::XXHASH)
