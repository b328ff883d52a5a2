if(NOT TARGET toile_studio)
    return()
endif()
find_package(Qt6 REQUIRED COMPONENTS Test)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(test_studio ${sources})
target_link_libraries(test_studio PRIVATE toile_studio toile_test_support Qt6::Test)
target_precompile_headers(test_studio REUSE_FROM toile_studio)
target_compile_definitions(test_studio PRIVATE TOILE_STUDIO="$<TARGET_FILE:toile-studio>")
set_target_properties(test_studio PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
add_dependencies(test_studio toile-studio)

# Each runs some of the program's tests on an X server of its own, one server starting at a time.
function(studio_test name filter screen)
    add_test(NAME studio.${name} COMMAND xvfb-run --auto-servernum "--server-args=-screen 0 ${screen}x24"
                                         $<TARGET_FILE:test_studio> --gtest_filter=${filter})
    set_tests_properties(studio.${name} PROPERTIES RESOURCE_LOCK xvfb ${ARGN})
endfunction()

foreach(suite Window Files Navigating Measuring Posing Playing Characters Rigging Skinning People Wardrobes Garments
              Drafting Sketching Canvases Keying Poses Clips Walks Thinning Staging InverseKinematics Throwing
              SecondaryMotion)
    studio_test(${suite} ${suite}.* 1366x768)
endforeach()
studio_test(HighDensity Navigating.Split*:Measuring.DraggingATape* 2732x1536 ENVIRONMENT QT_SCALE_FACTOR=2)
studio_test(Corpus Corpus* 1366x768 LABELS corpus SKIP_REGULAR_EXPRESSION "\\[  SKIPPED \\]")
