if(NOT TARGET wtex_load)
    return()
endif()

# The image files are made as in tests/image.
set(makers make_bytes.c make_jpeg.c make_png.c make_profile.c model.c)
list(TRANSFORM makers PREPEND ../image/)
wtex_add_tests(load SOURCES ${makers} LIBRARIES wtex::load wtex::codecs)
target_compile_definitions(test_load PRIVATE ${WTEX_CODEC_DEFINITIONS})

# memory.c watches and refuses allocations.
target_link_options(test_load PRIVATE LINKER:--wrap=malloc,--wrap=calloc)

add_test(NAME load_threads COMMAND test_load)
set_tests_properties(load_threads PROPERTIES ENVIRONMENT CK_RUN_SUITE=threads LABELS threads)
