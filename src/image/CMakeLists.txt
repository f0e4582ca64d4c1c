# wtex::image. It calls none of the core's code, but its header also declares functions such as
# wtex_status_name, so it brings wtex::validation, which defines them.
file(GLOB sources CONFIGURE_DEPENDS *.c)

# A codec's files are named after it.
foreach(definition IN LISTS WTEX_CODEC_DEFINITIONS)
    if(definition MATCHES "WTEX_HAS_(.*)=0")
        string(TOLOWER ${CMAKE_MATCH_1} name)
        list(FILTER sources EXCLUDE REGEX "[/_]${name}(_[a-z]*)?\\.c$")
    endif()
endforeach()

wtex_add_library(wtex_image ${sources} ../base/file.c)
add_library(wtex::image ALIAS wtex_image)
target_compile_definitions(wtex_image PRIVATE ${WTEX_CODEC_DEFINITIONS})
target_link_libraries(wtex_image
    PRIVATE wtex::codecs ${WTEX_MATH_LIBRARY} INTERFACE wtex_validation)
