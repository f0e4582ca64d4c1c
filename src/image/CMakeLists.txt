# wtex::image. It shares the core's public types and links none of its code.
find_package(PkgConfig REQUIRED)
set(modules libpng libjpeg libwebp libwebpdemux lcms2 zlib)
pkg_check_modules(wtex_codecs REQUIRED IMPORTED_TARGET ${modules})

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(wtex_image STATIC ${sources})
add_library(wtex::image ALIAS wtex_image)
target_include_directories(wtex_image
    PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
           $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>
    PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(wtex_image PRIVATE PkgConfig::wtex_codecs m)

# What the installed package and wtex-image.pc must require.
set_target_properties(wtex_image PROPERTIES WTEX_PKG_CONFIG_MODULES "${modules}")
