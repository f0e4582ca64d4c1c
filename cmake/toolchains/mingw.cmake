# Windows on x86-64 with MinGW-w64, run under Wine.
include(${CMAKE_CURRENT_LIST_DIR}/Deps.cmake)
set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR AMD64)
set(CMAKE_C_COMPILER x86_64-w64-mingw32-gcc)
set(CMAKE_CXX_COMPILER x86_64-w64-mingw32-g++)
set(CMAKE_CROSSCOMPILING_EMULATOR wine)

set(CMAKE_FIND_ROOT_PATH ${deps}/mingw ${deps}/mingw/codecs/Library)
set(ENV{PKG_CONFIG_LIBDIR} ${deps}/mingw/lib/pkgconfig:${deps}/mingw/codecs/Library/lib/pkgconfig)
set(Vulkan_LIBRARY /usr/lib/x86_64-linux-gnu/wine/x86_64-windows/libvulkan-1.a CACHE FILEPATH
    "The import library of Wine's Vulkan loader")
