find_package(OpenGL REQUIRED COMPONENTS OpenGL EGL)
find_package(GLEW REQUIRED)
find_package(meshoptimizer REQUIRED)
toile_module(view PUBLIC toile::sketch toile::skin PRIVATE GLEW::GLEW OpenGL::OpenGL OpenGL::EGL meshoptimizer::meshoptimizer TBB::tbb)

file(GLOB shaders CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/shaders/*)
set(embed ${PROJECT_SOURCE_DIR}/cmake/EmbedShaders.cmake)
set(embedded ${CMAKE_CURRENT_BINARY_DIR}/shader_source.cpp)
add_custom_command(OUTPUT ${embedded} DEPENDS ${shaders} ${embed} COMMENT "Embedding the shaders" VERBATIM
                   COMMAND ${CMAKE_COMMAND} -DFOLDER=${PROJECT_SOURCE_DIR}/shaders -DOUTPUT=${embedded} -P ${embed})
target_sources(toile_view PRIVATE ${embedded})
