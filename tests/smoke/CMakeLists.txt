# Programs that need only wtex and the C library, for platforms that have no Check or codecs.
include(../docs/Extract.cmake)
wtex_extract_code(${PROJECT_SOURCE_DIR}/README.md readme programs)
list(GET programs 0 example)

add_executable(smoke_readme ${CMAKE_CURRENT_BINARY_DIR}/${example}.c)
add_executable(smoke_round_trip ../package/consumer/minimal.c ../package/consumer/round_trip.c)
add_executable(smoke_same_bytes same_bytes.c)
target_link_libraries(smoke_same_bytes PRIVATE wtex_internal)

foreach(name smoke_readme smoke_round_trip smoke_same_bytes)
    target_sources(${name} PRIVATE ${WTEX_STARTUP_SOURCES}) # if the toolchain file has any
    target_link_libraries(${name} PRIVATE wtex::wtex)
    add_test(NAME ${name} COMMAND ${name})
    # What lavapipe's globals held looks leaked once it is unloaded.
    set_tests_properties(${name} PROPERTIES ENVIRONMENT LSAN_OPTIONS=detect_leaks=0)
endforeach()
