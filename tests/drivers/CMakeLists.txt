# Raw Vulkan programs that show a driver's own fault. They crash, so ctest does not run them.
add_executable(host_write_race host_write_race.c)
target_link_libraries(host_write_race PRIVATE Vulkan::Vulkan)
wtex_add_shader(host_write_race fetch host_write_race.comp)
