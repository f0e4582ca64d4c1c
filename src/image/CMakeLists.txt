# wtex::image. It calls none of the core's code, but its header also declares functions such as
# wtex_status_name, so it brings wtex::validation, which defines them.
find_package(PkgConfig REQUIRED)
set(modules libpng libjpeg libwebp libwebpdemux lcms2 zlib)
pkg_check_modules(wtex_codecs REQUIRED IMPORTED_TARGET ${modules})

file(GLOB sources CONFIGURE_DEPENDS *.c)
wtex_add_library(wtex_image ${sources})
add_library(wtex::image ALIAS wtex_image)
target_link_libraries(wtex_image
    PRIVATE PkgConfig::wtex_codecs ${WTEX_MATH_LIBRARY} INTERFACE wtex_validation)

# What the installed package and wtex-image.pc must require.
set_target_properties(wtex_image PROPERTIES WTEX_PKG_CONFIG_MODULES "${modules}")
