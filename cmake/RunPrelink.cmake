# The build step of wtex_add_archive, run by `cmake -P`.
cmake_minimum_required(VERSION 3.25)

function(run)
    execute_process(COMMAND ${ARGN} COMMAND_ERROR_IS_FATAL ANY)
endfunction()

cmake_path(GET OUTPUT PARENT_PATH directory)
file(MAKE_DIRECTORY ${directory})

if(LTO)
    separate_arguments(flags UNIX_COMMAND "${CFLAGS}")
    run(${CC} ${flags} -r -nostdlib -fPIC -flto -flto-partition=one -flinker-output=nolto-rel
        -ffunction-sections -fdata-sections ${OBJECTS} -o ${OUTPUT}.optimised)
    set(OBJECTS ${OUTPUT}.optimised)
endif()

# volk and VMA have hidden visibility, so the parts of them that wtex never calls are dropped.
run(${LD} -r --force-group-allocation --gc-sections --gc-keep-exported ${OBJECTS} -o ${OUTPUT}.merged)

set(weaken "")
if(OVERLAPS)
    execute_process(COMMAND ${NM} -g --defined-only ${OVERLAPS}
        OUTPUT_VARIABLE listing COMMAND_ERROR_IS_FATAL ANY)
    string(REGEX MATCHALL " wtex_[a-z0-9_]+" weaken "${listing}")
    list(TRANSFORM weaken REPLACE "^ " --weaken-symbol=)
endif()

run(${OBJCOPY} --wildcard --keep-global-symbol=wtex_* ${weaken} ${OUTPUT}.merged ${OUTPUT})
file(REMOVE ${OUTPUT}.optimised ${OUTPUT}.merged)
