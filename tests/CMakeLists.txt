find_package(GTest REQUIRED)
include(GoogleTest)

add_library(toile_test_support INTERFACE)
target_include_directories(toile_test_support INTERFACE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(toile_test_support INTERFACE GTest::gtest_main GTest::gmock toile::core)

# Declares the program test_NAME from the sources in the current folder. The other arguments are what it links to.
# Suites whose names start with "Corpus" carry the label "corpus".
function(toile_test name)
    add_executable(test_${name})
    toile_sources(test_${name} ${CMAKE_CURRENT_SOURCE_DIR})
    target_link_libraries(test_${name} PRIVATE toile_test_support ${ARGN})
    set_target_properties(test_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
    gtest_discover_tests(test_${name} TEST_PREFIX ${name}. TEST_FILTER "-Corpus*" DISCOVERY_MODE PRE_TEST)
    gtest_discover_tests(test_${name} TEST_PREFIX ${name}. TEST_FILTER "Corpus*" DISCOVERY_MODE PRE_TEST
                         PROPERTIES LABELS corpus)
endfunction()

file(GLOB lists CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(list IN LISTS lists)
    get_filename_component(folder ${list} DIRECTORY)
    add_subdirectory(${folder})
endforeach()

# Test programs look for Toile's data beside their own folder, as the installed programs do.
file(CREATE_LINK ${PROJECT_BINARY_DIR}/share ${PROJECT_BINARY_DIR}/tests/share SYMBOLIC)
