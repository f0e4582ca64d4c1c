wtex_add_tests(rules NO_DEVICE LIBRARIES wtex::validation)
