# The example makes its own device, so the harness's modes would only repeat the same run.
wtex_add_tests(engine NO_DEVICE LIBRARIES wtex::wtex)
add_dependencies(test_engine engine)
set_tests_properties(engine PROPERTIES LABELS engine)
