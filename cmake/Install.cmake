# What `cmake --install` and CPack deliver. The result can be moved: no file in it names its prefix.
include(CMakePackageConfigHelpers)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/wtex)

set_target_properties(wtex_validation PROPERTIES EXPORT_NAME validation)
install(TARGETS wtex wtex_validation EXPORT wtex-targets)
install(EXPORT wtex-targets NAMESPACE wtex:: DESTINATION ${package_dir})
install(DIRECTORY include/wtex TYPE INCLUDE PATTERN image.h EXCLUDE PATTERN load.h EXCLUDE)

# wtex_install_pc(<module> <library> <description> [LIBS <flag>...] [REQUIRES <module>...])
# The libraries are static, so what they link with is public.
function(wtex_install_pc module library description)
    cmake_parse_arguments(PARSE_ARGV 3 arg "" "" "LIBS;REQUIRES")
    list(JOIN arg_LIBS " " libs)
    list(JOIN arg_REQUIRES " " requires)
    file(RELATIVE_PATH includedir ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
    configure_file(cmake/wtex.pc.in ${module}.pc @ONLY)
    install(FILES ${PROJECT_BINARY_DIR}/${module}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endfunction()

list(TRANSFORM WTEX_MATH_LIBRARY PREPEND -l OUTPUT_VARIABLE math_flag)
wtex_install_pc(wtex wtex "${PROJECT_DESCRIPTION}" LIBS ${WTEX_SYSTEM_FLAGS})
wtex_install_pc(wtex-validation wtex_validation "WebGPU's texture rules, without Vulkan"
    LIBS ${math_flag})

# A separate export, so that a project without the codecs can still find the rest.
if(TARGET wtex_image)
    set_target_properties(wtex_image PROPERTIES EXPORT_NAME image)
    set_target_properties(wtex_load PROPERTIES EXPORT_NAME load)
    install(TARGETS wtex_image wtex_load EXPORT wtex-image-targets)
    install(EXPORT wtex-image-targets NAMESPACE wtex:: DESTINATION ${package_dir})
    install(FILES include/wtex/image.h include/wtex/load.h DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/wtex)
    install(FILES cmake/wtex-codecs.cmake DESTINATION ${package_dir})
    if(gif IN_LIST WTEX_CODECS)
        set(gif_flag -lgif)
    endif()
    wtex_install_pc(wtex-image wtex_image "Image files for wtex"
        LIBS ${gif_flag} ${math_flag} REQUIRES wtex-validation ${WTEX_CODEC_MODULES})
    wtex_install_pc(wtex-load wtex_load "From a file to a wtex texture" REQUIRES wtex-image wtex)
endif()

configure_file(cmake/wtex-config.cmake.in wtex-config.cmake @ONLY)
write_basic_package_version_file(wtex-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/wtex-config.cmake ${PROJECT_BINARY_DIR}/wtex-config-version.cmake
    DESTINATION ${package_dir})

# wtex_install_notice(<name> <header> <regular expression>)
# Installs the licence notice of code that is compiled into libwtex.a. Packages keep their licence
# files in many places or nowhere, but each of these headers carries the notice of its own version.
function(wtex_install_notice name header pattern)
    file(READ ${header} text)
    if(NOT text MATCHES "${pattern}")
        message(FATAL_ERROR "Found no licence notice in ${header}")
    endif()
    string(REGEX REPLACE "\n(//| ?\\*+) ?" "\n" notice "${CMAKE_MATCH_0}")
    file(WRITE ${PROJECT_BINARY_DIR}/licenses/${name}.txt "${notice}\n")
    install(FILES ${PROJECT_BINARY_DIR}/licenses/${name}.txt
        DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/wtex/licenses)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${header})
endfunction()

set(mit "Copyright \\(c\\)[^\n]*[\n/* ]*Permission is hereby granted[^#]*DEALINGS IN[THE\n/* ]*SOFTWARE\\.")
wtex_install_notice(volk ${WTEX_VOLK_DIR}/volk.h "${mit}")
wtex_install_notice(VulkanMemoryAllocator ${WTEX_VMA_DIR}/vk_mem_alloc.h "${mit}")
wtex_install_notice(Vulkan-Headers ${WTEX_VULKAN_INCLUDE_DIR}/vulkan/vulkan_core.h
    "Copyright [^\n]*[\n* ]*SPDX-License-Identifier:[^\n]*")

if(PROJECT_IS_TOP_LEVEL)
    set(CPACK_GENERATOR TGZ)
    set(CPACK_SYSTEM_NAME ${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR})
    set(CPACK_SOURCE_GENERATOR TGZ)
    set(CPACK_SOURCE_IGNORE_FILES /\\.git/ /\\.deps/ ^${PROJECT_SOURCE_DIR}/build/ /node_modules/)
    set(CPACK_VERBATIM_VARIABLES ON)
    include(CPack)
endif()
