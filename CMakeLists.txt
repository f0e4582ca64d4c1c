cmake_minimum_required(VERSION 3.25)
project(wtex VERSION 0.1.0 DESCRIPTION "WebGPU's textures for Vulkan" LANGUAGES C CXX)

# The tests and the cube use pthreads, which on Windows only MinGW has.
set(programs_default ${PROJECT_IS_TOP_LEVEL})
if(MSVC)
    set(programs_default OFF)
endif()

option(WTEX_BUILD_IMAGE "Build wtex::image, which needs the image codecs" ${PROJECT_IS_TOP_LEVEL})
option(WTEX_BUILD_DEMO "Build the demo, if wtex::image is built" ${PROJECT_IS_TOP_LEVEL})
option(WTEX_BUILD_EXAMPLES "Build the other examples, which need GLFW" ${programs_default})
option(WTEX_BUILD_TESTS "Build the tests" ${programs_default})
option(WTEX_BUILD_SMOKE_TESTS "Build the few tests that need no other library" OFF)
option(WTEX_BUILD_BENCH "Build the benchmark" OFF)
option(WTEX_BUILD_PROVIDER "Build the Node.js module for the WebGPU CTS" OFF)
option(WTEX_INSTALL "Add the install and package rules" ${PROJECT_IS_TOP_LEVEL})
option(WTEX_FETCH_HEADERS "Get VMA and Vulkan's headers from conda-forge if they are missing" ON)
option(WTEX_PLAIN_C "Compile the libraries' C with the GNU extensions forbidden (clang)" OFF)
option(WTEX_FUZZ "Instrument for libFuzzer and build the fuzz targets (clang)" OFF)
option(WTEX_COVERAGE "Instrument for gcov" OFF)
set(WTEX_SANITIZE "" CACHE STRING "Sanitizers, as for -fsanitize=, such as address,undefined")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "The build type" FORCE)
endif()

include(GNUInstallDirs)
include(cmake/Compiler.cmake)
include(cmake/Library.cmake)
include(cmake/Shaders.cmake)

# scripts/deps puts here the tools and libraries that the system lacks.
if(NOT CMAKE_CROSSCOMPILING)
    list(APPEND CMAKE_PREFIX_PATH ${PROJECT_SOURCE_DIR}/.deps/tools)
endif()

add_subdirectory(third_party)
add_subdirectory(src)

if(WTEX_BUILD_IMAGE)
    include(cmake/wtex-codecs.cmake)
    if(NOT TARGET wtex::codecs)
        message(FATAL_ERROR "wtex::image needs these, as CMake packages or through pkg-config: "
            "${WTEX_CODEC_MODULES}. Install them, or turn WTEX_BUILD_IMAGE off.")
    endif()
    add_subdirectory(src/image)
endif()

# The library opens the loader at run time. These programs call Vulkan themselves.
if(WTEX_BUILD_TESTS OR WTEX_BUILD_EXAMPLES OR WTEX_BUILD_BENCH)
    set(Vulkan_INCLUDE_DIR ${WTEX_VULKAN_INCLUDE_DIR})
    find_package(Vulkan REQUIRED)
    set(WTEX_PTHREADS $<IF:$<BOOL:${MINGW}>,pthread,Threads::Threads>)
    find_package(PkgConfig REQUIRED)
endif()

if(WTEX_INSTALL)
    include(cmake/Install.cmake)
endif()
if(WTEX_BUILD_TESTS OR WTEX_BUILD_SMOKE_TESTS)
    enable_testing()
    add_subdirectory(tests/smoke)
endif()
if(WTEX_BUILD_TESTS)
    add_subdirectory(tests)
endif()

# What makes an example's arguments UTF-8 on Windows.
set(utf8_arguments $<$<BOOL:${MSVC}>:${PROJECT_SOURCE_DIR}/examples/utf8.manifest>
    $<$<BOOL:${MINGW}>:${PROJECT_SOURCE_DIR}/examples/utf8.rc>)
if(WTEX_BUILD_DEMO AND TARGET wtex_image)
    add_subdirectory(examples/demo)
endif()
if(WTEX_BUILD_EXAMPLES)
    add_subdirectory(examples/cube)
endif()
if(WTEX_BUILD_PROVIDER)
    add_subdirectory(tests/cts)
endif()
if(WTEX_BUILD_BENCH)
    add_subdirectory(bench)
endif()
