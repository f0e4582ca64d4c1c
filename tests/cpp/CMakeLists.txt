# wtex.hpp, as C++17: that its handles own their objects, and that it has every call which needs it.
if(CMAKE_CROSSCOMPILING)
    return() # the target's C++ runtime may not be there to run it
endif()
add_executable(test_cpp header.cpp)
target_include_directories(test_cpp SYSTEM PRIVATE ${WTEX_VULKAN_INCLUDE_DIR})
target_link_libraries(test_cpp PRIVATE wtex::wtex $<TARGET_NAME_IF_EXISTS:wtex::image>
    $<TARGET_NAME_IF_EXISTS:wtex::load>)
target_compile_definitions(test_cpp PRIVATE HAS_IMAGE=$<TARGET_EXISTS:wtex::load>)
add_test(NAME cpp COMMAND test_cpp)
set_tests_properties(cpp PROPERTIES ENVIRONMENT ${unloads_its_driver})
add_test(NAME cpp_calls COMMAND ${CMAKE_COMMAND} -DHEADERS=${PROJECT_SOURCE_DIR}/include/wtex
    -P ${CMAKE_CURRENT_SOURCE_DIR}/CheckCalls.cmake)
