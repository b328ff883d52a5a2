find_library(CLIPPER_LIBRARY polyclipping REQUIRED)
toile_module(garment PUBLIC toile::body toile::cloth PRIVATE TBB::tbb ${CLIPPER_LIBRARY})

# CGAL's exact predicates change the rounding mode, and need no GMP for a triangulation.
set_source_files_properties(sew/triangulation.cpp PROPERTIES COMPILE_OPTIONS -frounding-math COMPILE_DEFINITIONS
                            CGAL_NO_GMP SKIP_PRECOMPILE_HEADERS ON)

pkg_check_modules(muparser REQUIRED IMPORTED_TARGET muparser)
target_link_libraries(toile_garment PRIVATE nlohmann_json::nlohmann_json PkgConfig::muparser)
toile_data(garments)
