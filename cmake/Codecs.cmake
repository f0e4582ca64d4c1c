# Chooses the codecs of wtex::image, and defines wtex::codecs, which links their libraries.
# WTEX_CODEC_DEFINITIONS gives WTEX_HAS_<NAME> for each, as 1 or 0.
include(${CMAKE_CURRENT_LIST_DIR}/wtex-codecs.cmake)

block(PROPAGATE WTEX_CODECS WTEX_CODEC_MODULES WTEX_CODEC_DEFINITIONS)
    set(usual png jpeg webp) # a build that lacks one of these must have asked for that
    set(all ${usual} deflate gif bmp avif jxl exr stb zstd)

    set(wtex_oldest_avif 0.11)
    set(wtex_oldest_exr 3.1.5)
    if(NOT WTEX_OLD_LIBJXL)
        set(wtex_oldest_jxl 0.11)
    endif()

    set(wanted ${all})
    foreach(name IN LISTS WTEX_WITHOUT_CODECS)
        if(NOT name IN_LIST all)
            message(FATAL_ERROR "WTEX_WITHOUT_CODECS names ${name}, which is none of: ${all}")
        endif()
        list(REMOVE_ITEM wanted ${name})
    endforeach()
    wtex_find_codecs(lcms2 ${wanted})

    # These two are compiled into wtex::image, and link nothing.
    find_path(WTEX_STB_DIR stb_image.h PATH_SUFFIXES stb DOC "The folder of stb_image.h")
    if(NOT WTEX_STB_DIR)
        list(REMOVE_ITEM wanted stb)
    endif()
    list(FILTER wanted INCLUDE REGEX "^(bmp|stb)$")

    foreach(name lcms2 ${usual})
        if(name IN_LIST WTEX_CODECS)
        elseif(NOT name IN_LIST WTEX_WITHOUT_CODECS)
            message(FATAL_ERROR "wtex::image needs ${name}, as a CMake package or through pkg-config. "
                "Install it, name a codec in WTEX_WITHOUT_CODECS, or turn WTEX_BUILD_IMAGE off.")
        elseif(WTEX_BUILD_TESTS OR WTEX_BUILD_DEMO OR WTEX_BUILD_EXAMPLES OR WTEX_BUILD_BENCH)
            message(FATAL_ERROR "The tests, the examples and the benchmark need the codec ${name}.")
        endif()
    endforeach()

    set(WTEX_CODEC_DEFINITIONS "")
    set(absent "")
    foreach(name IN LISTS all)
        string(TOUPPER ${name} upper)
        if(name IN_LIST WTEX_CODECS OR name IN_LIST wanted)
            list(APPEND WTEX_CODEC_DEFINITIONS WTEX_HAS_${upper}=1)
        else()
            list(APPEND WTEX_CODEC_DEFINITIONS WTEX_HAS_${upper}=0)
            string(APPEND absent " ${name}")
        endif()
    endforeach()
    if(absent)
        message(STATUS "wtex::image is built without:${absent}")
    endif()

    add_library(wtex::codecs INTERFACE IMPORTED)
    target_link_libraries(wtex::codecs INTERFACE ${WTEX_CODEC_TARGETS})
endblock()

# Keeps from compiling the files of this folder that are named after a codec that the build lacks.
function(wtex_skip_absent_codecs)
    foreach(definition IN LISTS WTEX_CODEC_DEFINITIONS)
        if(definition MATCHES "WTEX_HAS_(.*)=0")
            string(TOLOWER ${CMAKE_MATCH_1} name)
            file(GLOB files ${name}.c ${name}_*.c *_${name}.c)
            set_property(SOURCE ${files} PROPERTY HEADER_FILE_ONLY ON)
        endif()
    endforeach()
endfunction()
