wtex_add_tests(gpus LIBRARIES wtex::wtex)
