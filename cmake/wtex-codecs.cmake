# Defines wtex::codecs, the libraries that wtex::image links, if they are all there. The build and
# the installed package both read this. vcpkg and Conan have a CMake package for each of them; most
# systems have none for WebP or Little CMS, and there pkg-config finds them.
set(WTEX_CODEC_MODULES libpng libjpeg libwebp libwebpdemux lcms2 zlib)
if(TARGET wtex::codecs)
    return()
endif()

set(wtex_codec_targets "")
find_package(WebP CONFIG QUIET)
find_package(lcms2 CONFIG QUIET)
if(TARGET WebP::webpdemux AND TARGET lcms2::lcms2)
    find_package(ZLIB QUIET)
    find_package(PNG QUIET)
    find_package(JPEG QUIET)
    if(TARGET PNG::PNG AND TARGET JPEG::JPEG AND TARGET ZLIB::ZLIB)
        set(wtex_codec_targets PNG::PNG JPEG::JPEG WebP::webpdemux WebP::webp lcms2::lcms2 ZLIB::ZLIB)
    endif()
endif()

if(NOT wtex_codec_targets)
    find_package(PkgConfig QUIET)
    if(PKG_CONFIG_FOUND)
        pkg_check_modules(wtex_codecs QUIET IMPORTED_TARGET ${WTEX_CODEC_MODULES})
    endif()
    if(wtex_codecs_FOUND)
        set(wtex_codec_targets PkgConfig::wtex_codecs)
    endif()
endif()

if(wtex_codec_targets)
    add_library(wtex::codecs INTERFACE IMPORTED)
    target_link_libraries(wtex::codecs INTERFACE ${wtex_codec_targets})
endif()
