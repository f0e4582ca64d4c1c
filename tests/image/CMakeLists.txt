if(NOT TARGET wtex_image)
    return()
endif()

pkg_check_modules(image_test_packages REQUIRED IMPORTED_TARGET
    libpng libjpeg libwebp libwebpmux lcms2 zlib jansson)
wtex_add_tests(image LIBRARIES wtex::image PkgConfig::image_test_packages)

add_test(NAME image_threads COMMAND test_image)
set_tests_properties(image_threads PROPERTIES ENVIRONMENT CK_RUN_SUITE=threads LABELS threads)
