# Fails if one of PAGES names a wtex_ or WTEX_ identifier that the project in ROOT does not have.
# Tables and prose are not compiled, so this is what keeps them true. `WTEX_FORMAT_*` is a prefix.
cmake_minimum_required(VERSION 3.25)

file(GLOB sources ${ROOT}/include/wtex/*.h ${ROOT}/CMakeLists.txt ${ROOT}/cmake/*.cmake
    ${ROOT}/third_party/*.cmake ${ROOT}/tests/support/settings.c)
set(known "")
foreach(source IN LISTS sources)
    file(READ ${source} text)
    string(REGEX REPLACE "X\\(([A-Z0-9_]+)," "WTEX_RULE_\\1" text "${text}")
    string(REGEX MATCHALL "(wtex|WTEX)_[A-Za-z0-9_]+" names "${text}")
    string(APPEND known ";${names};")
endforeach()

foreach(page IN LISTS PAGES)
    file(READ ${page} text)
    string(REGEX MATCHALL "(wtex|WTEX)_[A-Za-z0-9_]+" names "${text}")
    list(REMOVE_DUPLICATES names)
    foreach(name IN LISTS names)
        if(NOT known MATCHES ";${name};" AND NOT (name MATCHES "_$" AND known MATCHES ";${name}"))
            message(SEND_ERROR "${page} names ${name}, which does not exist")
        endif()
    endforeach()
endforeach()
