wtex_add_tests(cube LIBRARIES PkgConfig::CubePng)
add_dependencies(test_cube cube)

# The test finds the example and the README's picture from its own place, so the build can be moved.
configure_file(${PROJECT_SOURCE_DIR}/docs/images/cube.png readme.png COPYONLY)
