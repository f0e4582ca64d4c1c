add_executable(wtex_demo demo.c picture.c ${utf8_arguments})
target_link_libraries(wtex_demo PRIVATE wtex::load wtex::codecs)
