find_library(CLIPPER_LIBRARY polyclipping REQUIRED)
toile_module(sketch PUBLIC toile::image toile::mesh PRIVATE TBB::tbb ${CLIPPER_LIBRARY})
