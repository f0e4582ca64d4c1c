# Packs the SPIR-V in the header INPUT into the header OUTPUT, to about a third of its size. Run by
# `cmake -P`. src/vk/spirv.c describes the coding and undoes it.
cmake_minimum_required(VERSION 3.25)

file(READ ${INPUT} text)
string(REGEX MATCHALL "0x[0-9a-f]+" words "${text}")

set(bytes "")
foreach(word IN LISTS words)
    math(EXPR slot "${word} % 127")
    if("${recent_${slot}}" STREQUAL word)
        set(number ${slot})
    else()
        set(recent_${slot} ${word})
        math(EXPR number "${word} + 127")
    endif()
    while(number GREATER 127)
        math(EXPR byte "${number} & 127 | 128")
        math(EXPR number "${number} >> 7")
        string(APPEND bytes "${byte},")
    endwhile()
    string(APPEND bytes "${number},\n")
endforeach()

list(LENGTH words count)
file(WRITE ${OUTPUT} "enum { wtex_words_${NAME} = ${count} };\n"
    "static const uint8_t wtex_packed_${NAME}[] = {\n${bytes}};\n")
