# wtex_add_shader(<target> <name> <source> [STAGE <stage>] [DEFINES <macro>...])
# Compiles GLSL to the header "<name>.spv.h", which <target> can include. The header defines
# `const uint32_t wtex_spv_<name>[]`, so include it in one file, after <stdint.h>. The shader may
# include files relative to itself or to src/. Call it in the directory that defines <target>.
function(wtex_add_shader target name source)
    cmake_parse_arguments(PARSE_ARGV 3 arg "" STAGE DEFINES)
    list(TRANSFORM arg_STAGE PREPEND "-S;")
    cmake_path(ABSOLUTE_PATH source)
    list(TRANSFORM arg_DEFINES PREPEND -D)
    set(directory ${CMAKE_CURRENT_BINARY_DIR}/${target}_shaders)
    set(header ${directory}/${name}.spv.h)
    file(MAKE_DIRECTORY ${directory})

    add_custom_command(OUTPUT ${header}
        COMMAND ${WTEX_GLSLANG} -V --target-env vulkan1.1 -g0 --quiet -I${PROJECT_SOURCE_DIR}/src
            ${arg_STAGE} ${arg_DEFINES} --vn wtex_spv_${name} --depfile ${header}.d -o ${header} ${source}
        DEPENDS ${source}
        DEPFILE ${header}.d
        COMMENT "Compiling shader ${name}"
        VERBATIM)
    target_sources(${target} PRIVATE ${header})
    target_include_directories(${target} SYSTEM PRIVATE ${directory})
endfunction()
