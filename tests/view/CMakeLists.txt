find_package(GLEW REQUIRED)
toile_test(view toile::view toile::scene GLEW::GLEW)
target_include_directories(test_view PRIVATE ${PROJECT_SOURCE_DIR}/src/view)
add_dependencies(test_view toile_template)
