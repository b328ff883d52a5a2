# Toile's exports, read by programs that share no code with it. cmake/dev installs them in build/tools.
set(tools ${PROJECT_BINARY_DIR}/tools)
set(exports ${CMAKE_CURRENT_BINARY_DIR}/files)
set(here ${CMAKE_CURRENT_SOURCE_DIR})

add_test(NAME exports.write COMMAND ${tools}/venv/bin/python ${here}/write_exports.py $<TARGET_FILE:toile> ${exports})
add_test(NAME exports.khronos_validator COMMAND node ${here}/validate.js ${exports})
add_test(NAME exports.blender COMMAND ${tools}/venv/bin/python -B ${here}/compare_in_blender.py ${exports})
add_test(NAME exports.bvh
         COMMAND ${tools}/venv/bin/python -B ${here}/compare_bvh.py $<TARGET_FILE:toile> ${CMAKE_CURRENT_BINARY_DIR}/bvh)
set_tests_properties(exports.write PROPERTIES FIXTURES_SETUP exports)
set_tests_properties(exports.khronos_validator exports.blender PROPERTIES FIXTURES_REQUIRED exports)
set_tests_properties(exports.khronos_validator PROPERTIES ENVIRONMENT NODE_PATH=${tools}/node_modules)

foreach(subject cloth garments keyed strokes)
    set(folder ${CMAKE_CURRENT_BINARY_DIR}/${subject})
    add_test(NAME exports.${subject}
             COMMAND ${tools}/venv/bin/python -B ${here}/compare_${subject}.py $<TARGET_FILE:toile> ${folder})
    add_test(NAME exports.${subject}_validator COMMAND node ${here}/validate.js ${folder})
    set_tests_properties(exports.${subject} PROPERTIES FIXTURES_SETUP ${subject})
    set_tests_properties(exports.${subject}_validator PROPERTIES FIXTURES_REQUIRED ${subject}
                         ENVIRONMENT NODE_PATH=${tools}/node_modules)
endforeach()

# Other programs' files in, and out again. Both comparisons leave Toile's exports for the validator.
foreach(origin made corpus)
    set(folder ${CMAKE_CURRENT_BINARY_DIR}/${origin})
    add_test(NAME exports.${origin}_characters
             COMMAND ${tools}/venv/bin/python -B ${here}/compare_characters.py $<TARGET_FILE:toile> ${folder} ${origin})
    # Pictures are copied as they came, with any colour profile that they have.
    add_test(NAME exports.${origin}_characters_validator
             COMMAND node ${here}/validate.js ${folder} IMAGE_FEATURES_UNSUPPORTED)
    set_tests_properties(exports.${origin}_characters PROPERTIES FIXTURES_SETUP ${origin})
    set_tests_properties(exports.${origin}_characters_validator PROPERTIES FIXTURES_REQUIRED ${origin}
                         ENVIRONMENT NODE_PATH=${tools}/node_modules)
endforeach()
set_tests_properties(exports.corpus_characters PROPERTIES LABELS corpus SKIP_RETURN_CODE 77)
set_tests_properties(exports.corpus_characters_validator PROPERTIES LABELS corpus
                     SKIP_REGULAR_EXPRESSION "there is no GLB file")
