# Linux on 32-bit x86. An x86-64 kernel runs its programs, given their own dynamic linker.
include(${CMAKE_CURRENT_LIST_DIR}/Deps.cmake)
set(CMAKE_SYSTEM_PROCESSOR i686)
wtex_use_debian(${deps}/i386 i686-linux-gnu i386-linux-gnu)

set(CMAKE_CROSSCOMPILING_EMULATOR ${CMAKE_SYSROOT}/lib/i386-linux-gnu/ld-linux.so.2 --library-path
    ${CMAKE_SYSROOT}/lib/i386-linux-gnu:${CMAKE_SYSROOT}/usr/lib/i386-linux-gnu)
