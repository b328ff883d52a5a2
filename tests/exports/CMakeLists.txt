# Toile's exports, read by programs that share no code with it. cmake/dev installs them in build/tools.
set(tools ${PROJECT_BINARY_DIR}/tools)
set(exports ${CMAKE_CURRENT_BINARY_DIR}/files)
set(here ${CMAKE_CURRENT_SOURCE_DIR})

add_test(NAME exports.write COMMAND ${tools}/venv/bin/python ${here}/write_exports.py $<TARGET_FILE:toile> ${exports})
add_test(NAME exports.khronos_validator COMMAND node ${here}/validate.js ${exports})
add_test(NAME exports.blender COMMAND ${tools}/venv/bin/python ${here}/compare_in_blender.py ${exports})
set_tests_properties(exports.write PROPERTIES FIXTURES_SETUP exports)
set_tests_properties(exports.khronos_validator exports.blender PROPERTIES FIXTURES_REQUIRED exports)
set_tests_properties(exports.khronos_validator PROPERTIES ENVIRONMENT NODE_PATH=${tools}/node_modules)
