file(GLOB sources CONFIGURE_DEPENDS *.c)
# The linter takes its flags from an ordinary build, so the sources are a target in all of them.
add_library(api_fuzz_objects OBJECT EXCLUDE_FROM_ALL ${sources})
target_link_libraries(api_fuzz_objects PUBLIC wtex_test_support wtex::wtex m)
if(NOT WTEX_FUZZ)
    return()
endif()

add_executable(api_fuzz)
target_link_libraries(api_fuzz PRIVATE api_fuzz_objects)
# libFuzzer's main comes first on the link line, and stands in for the harness's.
target_link_options(api_fuzz PRIVATE -fsanitize=fuzzer -fsanitize-link-c++-runtime LINKER:--allow-multiple-definition)

# A NULL handle's error is printed, so standard error is closed to all but libFuzzer and the
# sanitizers. The target looks for leaks itself, after every thousand inputs.
add_test(NAME api_fuzz COMMAND api_fuzz -seed=1 -runs=1000 -max_len=2000
    -timeout=120 -close_fd_mask=2 -detect_leaks=0)
set_tests_properties(api_fuzz PROPERTIES LABELS fuzz)
