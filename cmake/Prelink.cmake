# Builds an archive of one object whose only global symbols are wtex's own. Hidden visibility is not
# enough for that: in a static link, a hidden copy of volk or VMA still clashes with the host's.

# With gcc, a Release build is optimised across files here, so the archive holds plain machine code
# and its users need no particular compiler.
if(CMAKE_C_COMPILER_ID STREQUAL GNU)
    set(WTEX_LTO $<CONFIG:Release>)
else()
    set(WTEX_LTO 0)
endif()

# wtex_add_objects(<name> <source>...)
# An object library for wtex_add_archive. The parent project's own link-time optimisation is kept
# out, because objcopy cannot edit its output. -O3 would add a fifth to the machine code.
function(wtex_add_objects name)
    add_library(${name} OBJECT ${ARGN})
    set_target_properties(${name} PROPERTIES
        INTERPROCEDURAL_OPTIMIZATION OFF C_VISIBILITY_PRESET default UNITY_BUILD OFF)
    target_compile_options(${name} PRIVATE
        -ffunction-sections -fdata-sections -fno-semantic-interposition
        $<$<CONFIG:Release>:-O2>
        $<IF:$<AND:$<COMPILE_LANGUAGE:C>,${WTEX_LTO}>,-flto,-fno-lto>)
endfunction()

# wtex_add_archive(<name> OBJECTS <object library>... [OVERLAPS <archive>])
# OVERLAPS names another archive whose code this one repeats. Those symbols become weak here, so that
# a program may link both, in either order.
function(wtex_add_archive name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" OVERLAPS OBJECTS)
    set(merged ${CMAKE_CURRENT_BINARY_DIR}/$<CONFIG>/${name}.o)
    list(TRANSFORM arg_OBJECTS REPLACE .+ "$<TARGET_OBJECTS:\\0>" OUTPUT_VARIABLE objects)
    set(overlaps "")
    if(arg_OVERLAPS)
        set(overlaps $<TARGET_FILE:${arg_OVERLAPS}>)
    endif()
    set(script ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/RunPrelink.cmake)

    add_custom_command(OUTPUT ${merged}
        COMMAND ${CMAKE_COMMAND} -DOUTPUT=${merged} "-DOBJECTS=${objects}" -DOVERLAPS=${overlaps}
            -DLTO=${WTEX_LTO} -DCC=${CMAKE_C_COMPILER} "-DCFLAGS=${CMAKE_C_FLAGS}"
            -DLD=${WTEX_LD} -DNM=${CMAKE_NM} -DOBJCOPY=${CMAKE_OBJCOPY} -P ${script}
        DEPENDS ${arg_OBJECTS} ${objects} ${arg_OVERLAPS} ${script}
        COMMENT "Merging ${name}.o"
        VERBATIM)
    add_library(${name} STATIC ${merged})
    set_target_properties(${name} PROPERTIES LINKER_LANGUAGE C
        ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
    target_include_directories(${name} INTERFACE
        $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
        $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
endfunction()

# GNU ld is the linker that can dissolve section groups, which would otherwise let the host's copy of
# a VMA function replace ours.
execute_process(COMMAND ${CMAKE_C_COMPILER} -print-prog-name=ld.bfd
    OUTPUT_VARIABLE wtex_ld OUTPUT_STRIP_TRAILING_WHITESPACE)
set(WTEX_LD ${wtex_ld} CACHE STRING "GNU ld for the target")
