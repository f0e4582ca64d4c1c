wtex_add_tests(demo NO_DEVICE LIBRARIES wtex::codecs)
target_compile_definitions(test_demo PRIVATE DEMO_PATH="$<TARGET_FILE:wtex_demo>")
add_dependencies(test_demo wtex_demo)
set_property(TEST demo APPEND PROPERTY ENVIRONMENT ${unloads_its_driver})
