pkg_check_modules(Jansson REQUIRED IMPORTED_TARGET jansson)
wtex_add_tests(convert LIBRARIES wtex::wtex PkgConfig::Jansson)
target_compile_definitions(test_convert PRIVATE
    CHROMIUM_SCRIPT="${CMAKE_CURRENT_SOURCE_DIR}/chromium.mjs")
