# wtex::load. It is a library apart, so that wtex::image does not need the core, nor the core a codec.
file(GLOB sources CONFIGURE_DEPENDS *.c)
wtex_add_library(wtex_load ${sources})
add_library(wtex::load ALIAS wtex_load)
target_link_libraries(wtex_load PUBLIC wtex_image wtex PRIVATE wtex::codecs)
target_include_directories(wtex_load SYSTEM PRIVATE ${WTEX_VULKAN_INCLUDE_DIR})
target_compile_definitions(wtex_load PRIVATE VK_NO_PROTOTYPES ${WTEX_CODEC_DEFINITIONS})
