# wtex::image. It calls none of the core's code, but its header also declares functions such as
# wtex_status_name, so it brings wtex::validation, which defines them.
file(GLOB sources CONFIGURE_DEPENDS *.c)
wtex_add_library(wtex_image ${sources} ../base/file.c)
add_library(wtex::image ALIAS wtex_image)
target_link_libraries(wtex_image
    PRIVATE wtex::codecs ${WTEX_MATH_LIBRARY} INTERFACE wtex_validation)
