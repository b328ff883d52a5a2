find_path(OPENSUBDIV_INCLUDE_DIR opensubdiv/far/topologyRefiner.h REQUIRED)
find_library(OPENSUBDIV_LIBRARY osdCPU REQUIRED)
find_library(EMBREE_LIBRARY embree3 REQUIRED)
toile_module(mesh PUBLIC toile::core PRIVATE ${OPENSUBDIV_LIBRARY} ${EMBREE_LIBRARY})
target_include_directories(toile_mesh SYSTEM PRIVATE ${OPENSUBDIV_INCLUDE_DIR})

# CGAL's exact predicates change the rounding mode, and need no GMP for a triangulation.
set_source_files_properties(triangulation.cpp PROPERTIES COMPILE_OPTIONS -frounding-math COMPILE_DEFINITIONS
                            CGAL_NO_GMP SKIP_PRECOMPILE_HEADERS ON)
