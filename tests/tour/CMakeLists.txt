# The tour, and the two drivers that let it run on GPUs that are not there.
pkg_check_modules(Jansson REQUIRED IMPORTED_TARGET jansson)
wtex_add_tests(tour NO_DEVICE LIBRARIES wtex::wtex)
set_tests_properties(tour PROPERTIES LABELS tour)
target_compile_definitions(test_tour PRIVATE DRIVERS="${CMAKE_CURRENT_BINARY_DIR}")

# A report has Vulkan's names for the members of these structures, so they are taken from its header.
file(READ ${WTEX_VULKAN_INCLUDE_DIR}/vulkan/vulkan_core.h header)
foreach(structure Limits Features DescriptorIndexingProperties)
    string(REGEX MATCH "struct VkPhysicalDevice${structure} {([^}]*)}" unused "${header}")
    string(REGEX REPLACE "^.* pNext;" "" members "${CMAKE_MATCH_1}")
    string(REGEX REPLACE "[A-Za-z0-9_]+ +([A-Za-z0-9_]+)\\[[0-9]\\];" "ARRAY(\\1)" members "${members}")
    string(REGEX REPLACE "[A-Za-z0-9_]+ +([A-Za-z0-9_]+);" "MEMBER(\\1)" members "${members}")
    file(CONFIGURE OUTPUT ${structure}.def CONTENT "${members}")
endforeach()

add_library(driver_reported MODULE drivers/reported.c drivers/report.c drivers/idle.c)
target_link_libraries(driver_reported PRIVATE PkgConfig::Jansson)
add_library(driver_muted MODULE drivers/muted.c drivers/idle.c)
target_link_libraries(driver_muted PRIVATE ${CMAKE_DL_LIBS})

function(add_manifest name driver portability)
    target_include_directories(${driver} SYSTEM PRIVATE ${WTEX_VULKAN_INCLUDE_DIR} ${CMAKE_CURRENT_BINARY_DIR})
    add_dependencies(test_tour ${driver})
    file(GENERATE OUTPUT ${name}.json CONTENT "{\"file_format_version\": \"1.0.1\", \"ICD\": {
        \"library_path\": \"$<TARGET_FILE:${driver}>\", \"api_version\": \"1.3.0\",
        \"is_portability_driver\": ${portability}}}\n")
endfunction()
add_manifest(reported driver_reported false)
add_manifest(reported_subset driver_reported true)
add_manifest(muted driver_muted false)
