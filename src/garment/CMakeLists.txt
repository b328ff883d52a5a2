find_library(CLIPPER_LIBRARY polyclipping REQUIRED)
toile_module(garment PUBLIC toile::body toile::cloth PRIVATE TBB::tbb ${CLIPPER_LIBRARY})

pkg_check_modules(muparser REQUIRED IMPORTED_TARGET muparser)
target_link_libraries(toile_garment PRIVATE nlohmann_json::nlohmann_json PkgConfig::muparser)
toile_data(garments)
