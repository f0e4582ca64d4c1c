# Chooses the codecs of wtex::image, and defines wtex::codecs, which links their libraries.
# WTEX_CODEC_DEFINITIONS gives WTEX_HAS_<NAME> for each, as 1 or 0.
include(${CMAKE_CURRENT_LIST_DIR}/wtex-codecs.cmake)

block(PROPAGATE WTEX_CODECS WTEX_CODEC_MODULES WTEX_CODEC_DEFINITIONS)
    set(usual png jpeg webp) # a build that lacks one of these must have asked for that
    set(all ${usual} deflate)

    set(wanted ${all})
    foreach(name IN LISTS WTEX_WITHOUT_CODECS)
        if(NOT name IN_LIST all)
            message(FATAL_ERROR "WTEX_WITHOUT_CODECS names ${name}, which is none of: ${all}")
        endif()
        list(REMOVE_ITEM wanted ${name})
    endforeach()
    wtex_find_codecs(lcms2 ${wanted})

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
        if(name IN_LIST WTEX_CODECS)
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
