# Language levels, warnings and instrumentation. They apply to this directory and those below it, so
# a project that adds wtex as a subdirectory keeps its own. MSVC is true for cl and for clang-cl.
include(CheckCSourceCompiles)

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

# Strict C11 hides the system's own functions until they are asked for.
if(WIN32)
    add_compile_definitions(_CRT_SECURE_NO_WARNINGS _CRT_NONSTDC_NO_WARNINGS)
elseif(APPLE)
    add_compile_definitions(_DARWIN_C_SOURCE)
else()
    add_compile_definitions(_GNU_SOURCE _FILE_OFFSET_BITS=64)
endif()

# An omitted field means its default throughout the API, so missing initializers are no mistake.
if(MSVC)
    add_compile_options(/W3 /utf-8 $<$<COMPILE_LANG_AND_ID:C,MSVC>:/experimental:c11atomics>)
else()
    add_compile_options(
        -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wsign-conversion -Wundef -Wvla -Wformat=2
        -Wwrite-strings -Wimplicit-fallthrough -Wno-missing-field-initializers
        "$<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes;-Wmissing-prototypes>")
endif()

# Results must be the same bits everywhere, so the compiler may not fuse or reorder arithmetic, nor
# keep the extra precision of the x87.
if(NOT MSVC)
    add_compile_options(-fno-fast-math -ffp-contract=off)
    check_c_source_compiles("int main(void) { return __i386__; }" WTEX_IS_I386)
    if(WTEX_IS_I386)
        add_compile_options(-msse2 -mfpmath=sse)
    endif()
else()
    add_compile_options(/fp:precise $<$<C_COMPILER_ID:Clang>:/clang:-ffp-contract=off>)
endif()

if(WTEX_SANITIZE)
    add_compile_options(-fsanitize=${WTEX_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
    add_link_options(-fsanitize=${WTEX_SANITIZE})
endif()
if(WTEX_FUZZ)
    add_compile_options(-fsanitize=fuzzer-no-link)
    add_link_options(-fsanitize=fuzzer-no-link)
endif()
if(WTEX_COVERAGE)
    add_compile_options(--coverage -fprofile-update=atomic)
    add_link_options(--coverage)
endif()

# What the libraries need of the system beyond the C library: as CMake links it, and as flags.
set(WTEX_MATH_LIBRARY "")
set(WTEX_SYSTEM_LIBRARIES "")
set(WTEX_SYSTEM_FLAGS "")
if(NOT WIN32)
    find_package(Threads REQUIRED)
    set(WTEX_MATH_LIBRARY m)
    set(WTEX_SYSTEM_LIBRARIES m Threads::Threads ${CMAKE_DL_LIBS})
    set(WTEX_SYSTEM_FLAGS -lm -pthread -ldl)
endif()
