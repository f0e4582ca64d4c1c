# wtex_set_library_options(<target>)
# How all code is compiled that ends up in one of wtex's archives.
function(wtex_set_library_options name)
    target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/src)

    # The archive holds plain machine code whatever the parent project chose, so any linker takes it.
    set_target_properties(${name} PROPERTIES
        INTERPROCEDURAL_OPTIMIZATION OFF UNITY_BUILD OFF
        C_VISIBILITY_PRESET hidden CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)

    # Each function and table gets a section of its own, so that a linker can drop the unused ones.
    if(MSVC)
        target_compile_options(${name} PRIVATE /Gy /Gw)
        return()
    endif()
    # -O3 would add a fifth to the machine code.
    target_compile_options(${name} PRIVATE
        -ffunction-sections -fdata-sections -fno-lto $<$<CONFIG:Release>:-O2>)

    if(WTEX_PLAIN_C)
        set(plain -pedantic-errors -Werror=gnu -Wno-format-nonliteral -fgnuc-version=0 -U__clang__
            "SHELL:-include \"${PROJECT_SOURCE_DIR}/cmake/plain_c.h\"")
        target_compile_options(${name} PRIVATE "$<$<COMPILE_LANGUAGE:C>:${plain}>")
        set(posix_users base/os_posix.c base/file.c image/png.c image/png_color.c) # zlib.h is one
        list(TRANSFORM posix_users PREPEND ${PROJECT_SOURCE_DIR}/src/ OUTPUT_VARIABLE files)
        set_source_files_properties(${files} PROPERTIES COMPILE_DEFINITIONS WTEX_CALLS_POSIX)
    endif()
    if(NOT WIN32)
        target_compile_options(${name} PRIVATE
            "$<$<COMPILE_LANGUAGE:C>:SHELL:-include \"${PROJECT_SOURCE_DIR}/src/base/exports.h\">")
    endif()
    # Spares each call of memcpy or of a lock a jump, which a small write would notice.
    if(CMAKE_EXECUTABLE_FORMAT STREQUAL ELF)
        target_compile_options(${name} PRIVATE -fno-plt)
    endif()
    # Lets gcc inline a public function into its neighbours, as clang does anyway.
    if(CMAKE_C_COMPILER_ID STREQUAL GNU)
        target_compile_options(${name} PRIVATE -fno-semantic-interposition)
    endif()
endfunction()

# wtex_add_library(<name> <source>...)
# One of the static libraries that wtex installs.
function(wtex_add_library name)
    add_library(${name} STATIC ${ARGN})
    wtex_set_library_options(${name})
    set_target_properties(${name} PROPERTIES ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
    target_include_directories(${name} PUBLIC
        $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
        $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
endfunction()

# Marks files that are all inlined vector code, which is of no use unoptimised.
function(wtex_vector_sources)
    if(NOT MSVC)
        set_property(SOURCE ${ARGN} APPEND PROPERTY COMPILE_OPTIONS -O2)
    endif()
    # gcc cannot align the stack of 64-bit Windows for AVX (its bug 54412), so no move may count on that.
    if(MINGW AND CMAKE_C_COMPILER_ID STREQUAL GNU AND CMAKE_SYSTEM_PROCESSOR MATCHES "86|AMD64")
        set_property(SOURCE ${ARGN} APPEND PROPERTY COMPILE_OPTIONS -Wa,-muse-unaligned-vector-move)
    endif()
endfunction()
