# The CTS provider: the addon and its JavaScript, together in this build folder. scripts/provider
# installs the headers.
find_path(WTEX_NODE_API_DIR node_api.h
    HINTS ${PROJECT_SOURCE_DIR}/.deps/npm/node-api-headers/node_modules/node-api-headers/include
    PATH_SUFFIXES node)
if(NOT WTEX_NODE_API_DIR)
    message(STATUS "No Node-API headers: the CTS provider is left out")
    return()
endif()

add_library(wtex_provider MODULE
    provider/call.c provider/commands.c provider/device.c provider/resources.c)
target_compile_definitions(wtex_provider PRIVATE NAPI_VERSION=8)
target_include_directories(wtex_provider SYSTEM PRIVATE ${WTEX_NODE_API_DIR})
target_link_libraries(wtex_provider PRIVATE wtex::wtex m)
set_target_properties(wtex_provider PROPERTIES
    OUTPUT_NAME wtex PREFIX "" SUFFIX .node C_VISIBILITY_PRESET hidden)

file(GLOB scripts CONFIGURE_DEPENDS provider/*.cjs)
foreach(script IN LISTS scripts)
    configure_file(${script} . COPYONLY)
endforeach()
