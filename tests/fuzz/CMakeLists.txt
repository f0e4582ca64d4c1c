# libFuzzer targets. Each has a short, seeded ctest with the label "fuzz".
add_subdirectory(api)
if(NOT WTEX_FUZZ)
    return()
endif()

# wtex_add_fuzzer(<name> <runs> <library>...)
# Makes the program <name> of <name>.c, and a ctest that runs it on the folder <name>_corpus.
function(wtex_add_fuzzer name runs)
    add_executable(${name} ${name}.c)
    target_link_libraries(${name} PRIVATE ${ARGN})
    target_link_options(${name} PRIVATE -fsanitize=fuzzer)
    file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/${name}_corpus)
    add_test(NAME ${name} COMMAND ${name} -seed=1 -runs=${runs} -timeout=20 ${name}_corpus)
    set_tests_properties(${name} PROPERTIES LABELS fuzz)
endfunction()

if(TARGET test_image)
    pkg_check_modules(zlib REQUIRED IMPORTED_TARGET zlib)
    wtex_add_fuzzer(image_fuzz 5000 wtex::image PkgConfig::zlib)

    # The seeds are the files that the image tests make.
    add_dependencies(image_fuzz test_image)
    add_test(NAME image_fuzz_seeds COMMAND test_image)
    set_tests_properties(image_fuzz_seeds PROPERTIES FIXTURES_SETUP image_seeds
        ENVIRONMENT WTEX_IMAGE_SEEDS=${CMAKE_CURRENT_BINARY_DIR}/image_fuzz_corpus)
    set_tests_properties(image_fuzz PROPERTIES FIXTURES_REQUIRED image_seeds)
endif()

if(TARGET test_load)
    wtex_add_fuzzer(container_fuzz 50000 wtex::load wtex_internal)
    add_dependencies(container_fuzz test_load)
    add_test(NAME container_fuzz_seeds COMMAND test_load)
    set_tests_properties(container_fuzz_seeds PROPERTIES FIXTURES_SETUP container_seeds
        ENVIRONMENT WTEX_CONTAINER_SEEDS=${CMAKE_CURRENT_BINARY_DIR}/container_fuzz_corpus)
    set_tests_properties(container_fuzz PROPERTIES FIXTURES_REQUIRED container_seeds)
endif()
