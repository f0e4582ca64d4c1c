# The example makes its own device, so the harness's modes would only repeat the same runs.
wtex_add_tests(cube NO_DEVICE LIBRARIES wtex::codecs)
add_dependencies(test_cube cube)

# The test finds the example and the README's picture from its own place, so the build can be moved.
configure_file(${PROJECT_SOURCE_DIR}/docs/images/cube.png readme.png COPYONLY)
