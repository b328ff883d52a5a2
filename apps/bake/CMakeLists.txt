set(TOILE_MAKEHUMAN_DATA "" CACHE PATH "The folder that holds mpfb2 and faceunits01")
if(NOT EXISTS ${TOILE_MAKEHUMAN_DATA}/mpfb2/3dobjs/base.obj)
    message(FATAL_ERROR "The MakeHuman data is missing: run cmake/dev build, or set TOILE_MAKEHUMAN_DATA")
endif()
find_package(ZLIB REQUIRED)

add_executable(toile-bake)
toile_sources(toile-bake ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(toile-bake PRIVATE toile::body TBB::tbb ZLIB::ZLIB)
set_target_properties(toile-bake PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

set(assets ${PROJECT_SOURCE_DIR}/assets)
set(template ${PROJECT_BINARY_DIR}/share/toile/human.template)
file(GLOB recipes CONFIGURE_DEPENDS ${assets}/template/* ${assets}/statistics/*)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/toile)
add_custom_command(OUTPUT ${template} COMMAND toile-bake ${TOILE_MAKEHUMAN_DATA} ${assets} ${template}
                   DEPENDS toile-bake ${recipes} COMMENT "Baking the human template")
add_custom_target(toile_template ALL DEPENDS ${template})
