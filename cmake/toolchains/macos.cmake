# macOS on Apple's processors, with zig, which has clang, a linker and the system's headers. Nothing
# can be run.
include(${CMAKE_CURRENT_LIST_DIR}/Deps.cmake)
set(CMAKE_SYSTEM_NAME Darwin)
set(CMAKE_SYSTEM_PROCESSOR arm64)
find_program(WTEX_ZIG zig HINTS ${deps}/zig/bin REQUIRED)
set(CMAKE_C_COMPILER ${WTEX_ZIG} cc -target aarch64-macos)
set(CMAKE_CXX_COMPILER ${WTEX_ZIG} c++ -target aarch64-macos)
find_program(CMAKE_AR llvm-ar REQUIRED)
find_program(CMAKE_RANLIB llvm-ranlib REQUIRED)
find_program(CMAKE_INSTALL_NAME_TOOL llvm-install-name-tool)
set(CMAKE_FIND_ROOT_PATH ${deps}/zig/lib/zig/libc/darwin)

# To link a C++ program zig would first compile its runtime, which wtex has no use for.
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
