# These cases choose their own paths, so they are run again for each driver but not for each mode.
wtex_add_tests(robust SOURCES ../interop/app.c LIBRARIES wtex::wtex)
set_tests_properties(robust PROPERTIES LABELS robust)
if(TARGET wtex_load)
    target_link_libraries(test_robust PRIVATE wtex::load)
endif()
target_compile_definitions(test_robust PRIVATE HAS_LOAD=$<TARGET_EXISTS:wtex_load>)

foreach(suite threads stalls parked)
    add_test(NAME robust_${suite} COMMAND test_robust)
    set_tests_properties(robust_${suite} PROPERTIES LABELS threads ENVIRONMENT CK_RUN_SUITE=${suite})
endforeach()
