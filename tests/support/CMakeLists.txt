# The harness. A program that asks for no device takes only the parts that need no Vulkan.
file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(wtex_test_support STATIC ${sources})
target_include_directories(wtex_test_support PUBLIC .)
target_link_libraries(wtex_test_support PUBLIC
    wtex_internal PkgConfig::Check Vulkan::Vulkan ${WTEX_PTHREADS} ${CMAKE_DL_LIBS})
