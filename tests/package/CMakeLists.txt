# Real programs that take wtex in each supported way. check.sh holds the cases.
set(settings
    SOURCE=${PROJECT_SOURCE_DIR} BUILD=${PROJECT_BINARY_DIR} WORK=${CMAKE_CURRENT_BINARY_DIR}/work
    CMAKE=${CMAKE_COMMAND} CPACK=${CMAKE_CPACK_COMMAND} CC=${CMAKE_C_COMPILER}
    CXX=${CMAKE_CXX_COMPILER} LIBDIR=${CMAKE_INSTALL_LIBDIR} HAS_IMAGE=$<TARGET_EXISTS:wtex_image>
    VULKAN_INCLUDE=${WTEX_VULKAN_INCLUDE_DIR} VULKAN_LIBRARY=${Vulkan_LIBRARY}
    VOLK_DIR=${WTEX_VOLK_DIR} VMA_DIR=${WTEX_VMA_DIR} GLSLANG=${WTEX_GLSLANG}
    CMAKE_GENERATOR=${CMAKE_GENERATOR} CONFIG=$<CONFIG>)

foreach(case install symbols headers plain_cc size unused_code shared_object shared_exports
        both_archives pkg_config find_package cmake_packages add_subdirectory fetch_content cpack
        host_libvulkan host_volk host_vma)
    add_test(NAME package.${case} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check.sh ${case})
    set_tests_properties(package.${case} PROPERTIES
        LABELS package ENVIRONMENT "${settings}" SKIP_RETURN_CODE 77)
    if(case STREQUAL install)
        set_tests_properties(package.${case} PROPERTIES FIXTURES_SETUP installed)
    else()
        set_tests_properties(package.${case} PROPERTIES FIXTURES_REQUIRED installed)
    endif()
endforeach()

# Never built: it gives clang-tidy and editors the flags for these files.
add_library(package_sources OBJECT EXCLUDE_FROM_ALL
    consumer/minimal.c consumer/round_trip.c consumer/rules_only.c consumer/image_only.c
    hosts/host.c hosts/libvulkan.c hosts/volk.c hosts/vma.cpp)
target_link_libraries(package_sources PRIVATE wtex_internal Vulkan::Headers)
target_include_directories(package_sources SYSTEM PRIVATE ${WTEX_VOLK_DIR} ${WTEX_VMA_DIR})
