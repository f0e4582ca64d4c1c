# The docs' C code: every block is compiled and linked, whole programs are run, and guide.c runs the
# porting guide's functions.
if(NOT TARGET wtex::image)
    return()
endif()
include(Extract.cmake)

set(guide ${PROJECT_SOURCE_DIR}/docs/porting.md)
file(GLOB pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/README.m[d] ${PROJECT_SOURCE_DIR}/docs/*.md)
list(FILTER pages INCLUDE REGEX "/(README|api|images|rules|conversion)\\.md$")

wtex_extract_code(${guide} porting programs)
wtex_add_tests(docs LIBRARIES wtex::load)
target_include_directories(test_docs PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

function(add_doc_program name)
    add_executable(docs_${name} ${CMAKE_CURRENT_BINARY_DIR}/${name}.c)
    target_include_directories(docs_${name} PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
    target_link_libraries(docs_${name} PRIVATE wtex::load Vulkan::Vulkan m)
    # A fragment shows one thing, and leaves its results unused. It must still be standard C.
    target_compile_options(docs_${name} PRIVATE
        -Wno-unused -Wno-unused-parameter -Wno-shadow -Wno-missing-prototypes -Wno-sign-conversion
        -pedantic-errors)
    add_dependencies(test_docs docs_${name})
endfunction()

foreach(page IN LISTS pages)
    cmake_path(GET page STEM name)
    string(MAKE_C_IDENTIFIER ${name} name)
    wtex_extract_code(${page} ${name} found)
    list(APPEND programs ${found})
    file(SIZE ${CMAKE_CURRENT_BINARY_DIR}/${name}.inc bytes)
    if(bytes)
        wtex_write_if_changed(${name}.c
            "#include \"context.h\"\n#include \"${name}.inc\"\nint main(void) {}\n")
        add_doc_program(${name})
    endif()
endforeach()

foreach(program IN LISTS programs)
    add_doc_program(${program})
    add_test(NAME docs_${program} COMMAND docs_${program})
    set_tests_properties(docs_${program} PROPERTIES ENVIRONMENT ${unloads_its_driver})
endforeach()

set(manuals ${pages} ${guide})
list(FILTER manuals INCLUDE REGEX "/(README|api|porting)\\.md$")
add_test(NAME docs_names COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} "-DPAGES=${manuals}"
    -P ${CMAKE_CURRENT_SOURCE_DIR}/CheckNames.cmake)
