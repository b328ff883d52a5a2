toile_module(ops PUBLIC toile::io toile::view PRIVATE TBB::tbb)

file(GLOB samples CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/assets/samples/*.json)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/toile/samples)
foreach(sample IN LISTS samples)
    configure_file(${sample} ${PROJECT_BINARY_DIR}/share/toile/samples/ COPYONLY)
endforeach()
install(FILES ${samples} DESTINATION ${CMAKE_INSTALL_DATADIR}/toile/samples)
