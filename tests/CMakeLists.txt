pkg_check_modules(Check REQUIRED IMPORTED_TARGET GLOBAL check)

# wtex_add_tests(<name> [NO_DEVICE] [SOURCES <file>...] [LIBRARIES <target>...])
# Makes the Check program test_<name> of this directory's .c files and SOURCES, and registers it with
# ctest as <name>. It links wtex_test_support, which holds main. Suites that never touch a driver say
# NO_DEVICE; the others get the label "device", which CI runs again on each driver and path.
function(wtex_add_tests name)
    cmake_parse_arguments(PARSE_ARGV 1 arg NO_DEVICE "" "SOURCES;LIBRARIES")
    file(GLOB sources CONFIGURE_DEPENDS *.c)
    add_executable(test_${name} ${sources} ${arg_SOURCES})
    target_include_directories(test_${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
    # On Windows, Check has a clock_gettime that does nothing, so the real one must come first.
    target_link_libraries(test_${name} PRIVATE ${WTEX_PTHREADS}
        wtex_test_support ${arg_LIBRARIES} ${arg_UNPARSED_ARGUMENTS} wtex_internal PkgConfig::Check m)
    add_test(NAME ${name} COMMAND test_${name})
    if(NOT arg_NO_DEVICE)
        set_tests_properties(${name} PROPERTIES LABELS device)
    endif()
endfunction()

# For programs without the harness. What lavapipe's globals held looks leaked once it is unloaded.
set(unloads_its_driver LSAN_OPTIONS=detect_leaks=0)

foreach(directory support rules convert core gpus interop image load robust drivers docs fuzz webgpu cpp)
    add_subdirectory(${directory})
endforeach()
if(WTEX_BUILD_DEMO AND TARGET wtex_image)
    add_subdirectory(demo)
endif()
if(LINUX AND CMAKE_SIZEOF_VOID_P EQUAL 8 AND NOT CMAKE_CROSSCOMPILING)
    add_subdirectory(tour) # its drivers take every handle for a pointer
endif()

# An instrumented archive needs its runtime, so it is not what users would link. The cases
# use the tools of Linux on what they build, and run it.
if(WTEX_INSTALL AND LINUX AND NOT (CMAKE_CROSSCOMPILING OR WTEX_SANITIZE OR WTEX_COVERAGE OR WTEX_FUZZ))
    add_subdirectory(package)
endif()
