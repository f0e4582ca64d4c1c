if(NOT TARGET wtex::image)
    message(STATUS "The cube example is left out, because it needs WTEX_BUILD_IMAGE")
    return()
endif()

pkg_check_modules(Glfw REQUIRED IMPORTED_TARGET glfw3)

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(cube ${sources} ${utf8_arguments})
wtex_add_shader(cube object_vert shaders/object.vert)
wtex_add_shader(cube shade_frag shaders/shade.frag)
wtex_add_shader(cube pick_frag shaders/pick.frag)
target_link_libraries(cube PRIVATE
    wtex::wtex wtex::image Vulkan::Vulkan PkgConfig::Glfw wtex::codecs ${WTEX_PTHREADS} m)

if(WTEX_BUILD_TESTS)
    add_subdirectory(test)
endif()
