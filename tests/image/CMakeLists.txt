if(NOT TARGET wtex_image)
    return()
endif()

pkg_check_modules(image_test_packages REQUIRED IMPORTED_TARGET
    libpng libjpeg libwebp libwebpmux lcms2 zlib jansson)
wtex_add_tests(image NO_DEVICE LIBRARIES wtex::image wtex::wtex PkgConfig::image_test_packages)

# Only these suites need a run on each driver, and under ThreadSanitizer.
add_test(NAME image_device COMMAND test_image)
set_tests_properties(image_device PROPERTIES ENVIRONMENT CK_RUN_SUITE=device LABELS device)
add_test(NAME image_threads COMMAND test_image)
set_tests_properties(image_threads PROPERTIES ENVIRONMENT CK_RUN_SUITE=threads LABELS threads)
