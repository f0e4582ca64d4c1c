# wtex::image. It calls none of the core's code. It brings wtex::validation, which has base/cpu.c,
# and functions such as wtex_status_name that its header also declares.
file(GLOB sources CONFIGURE_DEPENDS *.c)
wtex_skip_absent_codecs()
wtex_add_library(wtex_image ${sources} ../base/file.c)
add_library(wtex::image ALIAS wtex_image)
target_compile_definitions(wtex_image PRIVATE ${WTEX_CODEC_DEFINITIONS})
target_include_directories(wtex_image SYSTEM PRIVATE $<$<BOOL:${WTEX_STB_DIR}>:${WTEX_STB_DIR}>)
target_link_libraries(wtex_image
    PRIVATE wtex::codecs ${WTEX_MATH_LIBRARY} PUBLIC wtex_validation)

wtex_vector_sources(png_filter.c)

# stb_image declares static functions for the formats that stb.c leaves out, which gcc reports.
set_source_files_properties(stb.c PROPERTIES
    COMPILE_OPTIONS $<$<C_COMPILER_ID:GNU>:-Wno-unused-function>)
