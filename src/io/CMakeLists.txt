pkg_check_modules(tinygltf REQUIRED IMPORTED_TARGET tinygltf)
pkg_check_modules(LIBZIP REQUIRED IMPORTED_TARGET libzip)
pkg_check_modules(draco REQUIRED IMPORTED_TARGET draco)
find_package(meshoptimizer REQUIRED)
find_package(pugixml REQUIRED)
find_package(yaml-cpp REQUIRED)
pkg_check_modules(muparser REQUIRED IMPORTED_TARGET muparser)
find_library(DXF_LIBRARY dxflib REQUIRED)
pkg_check_modules(pangocairo REQUIRED pangocairo)
find_package(pegtl REQUIRED)
find_library(CLIPPER_LIBRARY polyclipping REQUIRED)
find_library(CSV_LIBRARY csv REQUIRED)
find_library(ASSIMP_LIBRARY assimp REQUIRED)
find_library(TINYOBJ_LIBRARY tinyobjloader REQUIRED)
toile_module(io PUBLIC toile::scene PRIVATE PkgConfig::tinygltf PkgConfig::LIBZIP ${CSV_LIBRARY} ${ASSIMP_LIBRARY}
             ${TINYOBJ_LIBRARY} PkgConfig::draco meshoptimizer::meshoptimizer pugixml::pugixml yaml-cpp
             PkgConfig::muparser ${DXF_LIBRARY} ${CLIPPER_LIBRARY} ${pangocairo_LINK_LIBRARIES} TBB::tbb)
set_source_files_properties(archive/toile_file.cpp PROPERTIES COMPILE_DEFINITIONS TOILE_VERSION="${PROJECT_VERSION}")

# Pango's own flags have -pthread, which rules out the precompiled header.
list(TRANSFORM pangocairo_INCLUDE_DIRS PREPEND -isystem OUTPUT_VARIABLE pango_includes)
set_source_files_properties(pattern/dxf_entities.cpp pattern/dxf_writer.cpp pattern/pdf_writer.cpp
                            PROPERTIES COMPILE_OPTIONS "${pango_includes}")
