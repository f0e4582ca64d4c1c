file(GLOB rules_sources CONFIGURE_DEPENDS validation/*.c format/format.c)
file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS base/*.c convert/*.c vk/*.c api/*.c)

# The conversion loops are all inlined vector code, of no use unoptimised. They must round alike
# on every instruction set, so the compiler may not fuse or reorder their arithmetic.
file(GLOB loops convert/loops_*.c)
set_source_files_properties(${loops} PROPERTIES
    COMPILE_OPTIONS "-O2;-ffp-contract=off;-fno-fast-math;-fno-lto")

# The public and the internal headers, for the library and the tests that look inside it.
add_library(wtex_internal INTERFACE)
target_include_directories(wtex_internal INTERFACE ${PROJECT_SOURCE_DIR}/include .)

# wtex::validation: the rules and the format table, with no Vulkan.
wtex_add_objects(wtex_rules_objects ${rules_sources})
target_link_libraries(wtex_rules_objects PRIVATE wtex_internal)

wtex_add_archive(wtex_validation OBJECTS wtex_rules_objects)
target_link_libraries(wtex_validation INTERFACE m)
add_library(wtex::validation ALIAS wtex_validation)

# wtex::wtex: all of that and the rest, in one archive.
wtex_add_objects(wtex_core_objects ${core_sources})
target_link_libraries(wtex_core_objects PRIVATE wtex_internal wtex_third_party)

function(add_variant name source)
    wtex_add_shader(wtex_core_objects ${name} vk/shaders/${source} DEFINES ${ARGN})
endfunction()
add_variant(scatter_buffer scatter.comp)
add_variant(scatter_image scatter.comp SOURCE_IMAGE)
add_variant(scatter_buffer_3d scatter.comp VOLUMES)
add_variant(scatter_image_3d scatter.comp SOURCE_IMAGE VOLUMES)
add_variant(convert_buffer_buffer convert.comp)
add_variant(convert_buffer_image convert.comp SINK_IMAGE)
add_variant(convert_texture_buffer convert.comp SOURCE_TEXTURE)
add_variant(convert_texture_image convert.comp SOURCE_TEXTURE SINK_IMAGE)
add_variant(mipmap_2d_buffer mipmap.comp)
add_variant(mipmap_2d_image mipmap.comp SINK_IMAGE)
add_variant(mipmap_3d_buffer mipmap.comp SOURCE_3D)

wtex_add_archive(wtex
    OBJECTS wtex_rules_objects wtex_core_objects wtex_third_party_objects OVERLAPS wtex_validation)
target_link_libraries(wtex INTERFACE m Threads::Threads ${CMAKE_DL_LIBS})
add_library(wtex::wtex ALIAS wtex)
