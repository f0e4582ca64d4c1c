wtex_add_tests(core LIBRARIES wtex::wtex)
