# Each case chooses its own mode, so CI need not repeat the suite in every one.
wtex_add_tests(gpus NO_DEVICE LIBRARIES wtex::wtex)
set_tests_properties(gpus PROPERTIES LABELS gpus)
