# The toolchain files beside this one are for the presets of the same names. `deps` is where
# scripts/platforms.sh has put their targets' libraries.
get_filename_component(deps ${CMAKE_CURRENT_LIST_DIR}/../../.deps REALPATH)

# Nothing that is built for this machine may be found for the target.
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_PACKAGE ONLY)
set(ENV{PKG_CONFIG_PATH} "")

# wtex_use_debian(<folder> <compiler's prefix> <library folders' name>)
# Linux on another processor, with Debian's cross compiler and its packages unpacked in a folder.
macro(wtex_use_debian folder compiler multiarch)
    set(CMAKE_SYSTEM_NAME Linux)
    set(CMAKE_C_COMPILER ${compiler}-gcc)
    set(CMAKE_CXX_COMPILER ${compiler}-g++)
    set(CMAKE_SYSROOT ${folder})
    set(CMAKE_LIBRARY_ARCHITECTURE ${multiarch})
    set(ENV{PKG_CONFIG_SYSROOT_DIR} ${folder})
    set(ENV{PKG_CONFIG_LIBDIR} ${folder}/usr/lib/${multiarch}/pkgconfig:${folder}/usr/share/pkgconfig)
endmacro()
