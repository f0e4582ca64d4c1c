# The MSVC ABI on x86-64, run under Wine, with none of Microsoft's files: clang-cl and lld-link,
# Wine's headers and import libraries of the UCRT and Windows, and libc++'s headers for VMA.
include(${CMAKE_CURRENT_LIST_DIR}/Deps.cmake)
set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR AMD64)
set(CMAKE_CROSSCOMPILING_EMULATOR wine)
set(CMAKE_FIND_ROOT_PATH /usr/include/wine)

find_program(WTEX_CLANG clang REQUIRED)
get_filename_component(llvm ${WTEX_CLANG} REALPATH)
get_filename_component(llvm ${llvm} DIRECTORY)
set(CMAKE_C_COMPILER ${llvm}/clang-cl)
set(CMAKE_CXX_COMPILER ${llvm}/clang-cl)
set(CMAKE_LINKER ${llvm}/lld-link)
set(CMAKE_AR ${llvm}/llvm-lib)

# /Zl keeps the names of Microsoft's libraries out of the objects, and /GS- their stack checks.
set(wine /usr/include/wine/wine)
set(flags "/imsvc${wine}/msvcrt /imsvc${wine}/windows /D_UCRT /Zl /GS-")
set(CMAKE_C_FLAGS_INIT ${flags})

# libc++ wants maths functions and a timespec that Wine's headers lack, and VMA uses neither.
string(JOIN " " CMAKE_CXX_FLAGS_INIT /imsvc/usr/include/c++/v1 ${flags}
    /D_LIBCPP_NO_VCRUNTIME /D_LIBCPP_MATH_H /D_LIBCPP_CMATH /Dtimespec=tm)

set(wine /usr/lib/x86_64-linux-gnu/wine/x86_64-windows)
set(CMAKE_C_STANDARD_LIBRARIES
    "${wine}/libucrtbase.a ${wine}/libkernel32.a ${wine}/libwinecrt0.a ${wine}/libntdll.a"
    CACHE STRING "What every C program links")
set(WTEX_STARTUP_SOURCES ${CMAKE_CURRENT_LIST_DIR}/wine_tls.c)
set(CMAKE_EXE_LINKER_FLAGS_INIT "/nodefaultlib /manifest:no")
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
