# Linux on 64-bit Arm, run under qemu.
include(${CMAKE_CURRENT_LIST_DIR}/Deps.cmake)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
wtex_use_debian(${deps}/aarch64 aarch64-linux-gnu aarch64-linux-gnu)

# qemu's default processor has pointer authentication, which is slow to emulate.
set(CMAKE_CROSSCOMPILING_EMULATOR qemu-aarch64 -cpu cortex-a72 -L ${CMAKE_SYSROOT})
