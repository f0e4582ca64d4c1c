if(NOT TARGET wtex_image)
    return()
endif()

pkg_check_modules(image_test_packages REQUIRED IMPORTED_TARGET
    libpng libjpeg libwebp libwebpmux lcms2 zlib jansson)
wtex_add_tests(image NO_DEVICE LIBRARIES wtex::image wtex::wtex wtex::codecs
    PkgConfig::image_test_packages)
wtex_skip_absent_codecs()
target_compile_definitions(test_image PRIVATE ${WTEX_CODEC_DEFINITIONS})

# meter.c counts what is allocated and inflated.
target_link_options(test_image PRIVATE LINKER:--wrap=malloc,--wrap=calloc,--wrap=realloc)
target_link_libraries(test_image PRIVATE ${CMAKE_DL_LIBS})

# Only these suites need a run on each driver, and under ThreadSanitizer.
add_test(NAME image_device COMMAND test_image)
set_tests_properties(image_device PROPERTIES ENVIRONMENT CK_RUN_SUITE=device LABELS device)
add_test(NAME image_threads COMMAND test_image)
set_tests_properties(image_threads PROPERTIES ENVIRONMENT CK_RUN_SUITE=threads LABELS threads)
