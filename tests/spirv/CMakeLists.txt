wtex_add_tests(spirv NO_DEVICE LIBRARIES wtex::wtex)
wtex_add_shader(test_spirv sample ${PROJECT_SOURCE_DIR}/src/vk/shaders/convert.comp PACKED)
