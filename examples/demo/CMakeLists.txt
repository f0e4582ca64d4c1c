pkg_check_modules(demo_png REQUIRED IMPORTED_TARGET libpng)

add_executable(wtex_demo demo.c picture.c)
target_link_libraries(wtex_demo PRIVATE wtex::wtex wtex::image PkgConfig::demo_png)
