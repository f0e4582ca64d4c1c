file(GLOB rules_sources CONFIGURE_DEPENDS format/*.c validation/*.c)
list(APPEND rules_sources base/cpu.c) # the core and wtex::image both need it
file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS base/*.c convert/*.c vk/*.c api/*.c)
list(FILTER core_sources EXCLUDE REGEX "/base/(cpu|file)\\.c$") # file.c is wtex::image's

# The public and the internal headers, for the tests that look inside the library.
add_library(wtex_internal INTERFACE)
target_include_directories(wtex_internal INTERFACE ${PROJECT_SOURCE_DIR}/include .)

# wtex::validation: the rules and the format table, with no Vulkan.
wtex_add_library(wtex_validation ${rules_sources})
target_link_libraries(wtex_validation PRIVATE ${WTEX_MATH_LIBRARY})
add_library(wtex::validation ALIAS wtex_validation)

# wtex::wtex: all of that and the rest. The two archives hold the very same objects of the rules, so
# a program may link both: whichever comes first supplies them.
wtex_add_library(wtex ${core_sources} $<TARGET_OBJECTS:wtex_validation>)
target_link_libraries(wtex PRIVATE ${WTEX_SYSTEM_LIBRARIES})
add_dependencies(wtex wtex_validation)
wtex_add_third_party(wtex)
add_library(wtex::wtex ALIAS wtex)

function(add_variant name source)
    wtex_add_shader(wtex ${name} vk/shaders/${source} DEFINES ${ARGN})
endfunction()
add_variant(cover cover.vert)
add_variant(scatter_buffer scatter.comp)
add_variant(scatter_image scatter.comp SOURCE_IMAGE)
add_variant(scatter_buffer_3d scatter.comp VOLUMES)
add_variant(scatter_image_3d scatter.comp SOURCE_IMAGE VOLUMES)
add_variant(move move.comp)
add_variant(tile tile.vert)
add_variant(tile_buffer tile.frag)
add_variant(tile_image tile.frag SOURCE_IMAGE)
add_variant(convert_buffer_buffer convert.comp)
add_variant(convert_buffer_image convert.comp SINK_IMAGE)
add_variant(convert_texture_buffer convert.comp SOURCE_TEXTURE)
add_variant(convert_texture_image convert.comp SOURCE_TEXTURE SINK_IMAGE)
add_variant(convert_corners canvas.vert SINK_DRAW)
add_variant(convert_texture_draw convert.comp SOURCE_TEXTURE SINK_DRAW STAGE frag)
add_variant(resample_2d_buffer resample.comp SIDE_BUFFER)
add_variant(resample_2d_image resample.comp SINK_IMAGE)
add_variant(resample_2d_draw resample.comp SINK_DRAW STAGE frag)
add_variant(resample_sums_draw resample.comp SIDE_BUFFER SINK_DRAW STAGE frag)
add_variant(resample_3d_buffer resample.comp SOURCE_3D SIDE_BUFFER)
add_variant(mipmap_buffer mipmap.comp)
add_variant(mipmap_image mipmap.comp SINK_IMAGE)
add_variant(mipmap_coverage_2d coverage.comp)
add_variant(mipmap_coverage_3d coverage.comp SOURCE_3D)

file(GLOB loops convert/loops_*.c)
wtex_vector_sources(${loops})
