# test_webgpu holds revision.h once for each revision of webgpu.h. A header that is not installed
# skips its cases.
wtex_add_tests(webgpu NO_DEVICE LIBRARIES wtex::wtex)

function(add_revision name folder)
    set(header ${PROJECT_SOURCE_DIR}/.deps/${folder}/webgpu.h)
    file(GLOB found CONFIGURE_DEPENDS ${header})
    set(text "")
    if(found)
        file(STRINGS ${header} formats REGEX "^ +WGPUTextureFormat_[A-Za-z0-9]+ = ")
        list(TRANSFORM formats REPLACE "^ +WGPUTextureFormat_([A-Za-z0-9]+) .*" "X(\\1)")
        list(JOIN formats " " formats)
        set(text "#define FORMATS(X) ${formats}\n")
        cmake_path(GET header PARENT_PATH parent)
        set_property(SOURCE ${CMAKE_CURRENT_BINARY_DIR}/${name}.c PROPERTY COMPILE_OPTIONS -isystem${parent})
    endif()
    file(CONFIGURE OUTPUT ${name}.c CONTENT
        "#define REVISION(test) ${name}_##test\n${text}#include \"webgpu/revision.h\"\n")
    target_sources(test_webgpu PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${name}.c)
endfunction()

add_revision(wgpu_native peers/include)
add_revision(dawn npm/react-native-webgpu/node_modules/react-native-webgpu/cpp/webgpu)
