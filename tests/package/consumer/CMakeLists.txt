# A C project outside wtex's own. METHOD says how it gets wtex, and FROM from where.
cmake_minimum_required(VERSION 3.25)
project(consumer C)
# Only a project that has C++ as well can be made to link its runtime.
if(WITH_CXX)
    enable_language(CXX)
endif()

if(METHOD STREQUAL find_package)
    find_package(wtex 0.1 REQUIRED COMPONENTS ${COMPONENTS} PATHS ${FROM} NO_DEFAULT_PATH)
elseif(METHOD STREQUAL add_subdirectory)
    add_subdirectory(${FROM} wtex)
else()
    include(FetchContent)
    FetchContent_Declare(wtex GIT_REPOSITORY ${FROM} GIT_TAG main)
    FetchContent_MakeAvailable(wtex)
endif()

enable_testing()

function(add_program name library)
    add_executable(${name} ${name}.c ${ARGN})
    target_link_libraries(${name} PRIVATE ${library})
    add_test(NAME ${name} COMMAND ${name})
endfunction()

add_program(minimal wtex::wtex round_trip.c)
add_program(rules_only wtex::validation)
if(image IN_LIST COMPONENTS)
    add_program(image_only wtex::image)
    add_program(load_only wtex::load)
endif()
