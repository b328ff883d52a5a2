find_path(OPENSUBDIV_INCLUDE_DIR opensubdiv/far/topologyRefiner.h REQUIRED)
find_library(OPENSUBDIV_LIBRARY osdCPU REQUIRED)
toile_module(mesh PUBLIC toile::core PRIVATE ${OPENSUBDIV_LIBRARY})
target_include_directories(toile_mesh SYSTEM PRIVATE ${OPENSUBDIV_INCLUDE_DIR})
