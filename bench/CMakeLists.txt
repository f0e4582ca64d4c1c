# One executable for each backend, over the same harness and workloads. scripts/bench drives them.
set(WTEX_BENCH_DEPS ${PROJECT_SOURCE_DIR}/.deps CACHE PATH
    "Where scripts/bench installed Dawn and wgpu-native")

file(GLOB harness_sources CONFIGURE_DEPENDS harness/*.c)
add_library(bench_common OBJECT ${harness_sources}
    workloads/clear.c workloads/convert.c workloads/headline.c workloads/load.c workloads/mipmaps.c
    workloads/pressure.c workloads/readback.c workloads/sweep.c workloads/transfer.c
    workloads/everyday.c workloads/frames.c workloads/in_place.c workloads/width.c)
target_include_directories(bench_common PUBLIC . ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(bench_common PUBLIC m Threads::Threads)

add_library(bench_vulkan OBJECT backends/objects.c backends/vulkan.c workloads/busy.c
    workloads/draw.c workloads/filters.c workloads/rendering.c workloads/streaming.c
    workloads/engine.c)
target_link_libraries(bench_vulkan PUBLIC bench_common Vulkan::Vulkan)
wtex_add_shader(bench_vulkan draw_vertex workloads/draw.vert)
wtex_add_shader(bench_vulkan draw_fragment workloads/draw.frag)
wtex_add_shader(bench_vulkan glyph_vertex workloads/glyph.vert)
wtex_add_shader(bench_vulkan glyph_fragment workloads/glyph.frag)
wtex_add_shader(bench_vulkan halve_fragment workloads/halve.frag)
wtex_add_shader(bench_vulkan busy workloads/busy.comp)

add_executable(bench_wtex backends/wtex.c workloads/loader.c workloads/video.c
    backends/profile.c backends/wtex_loader.c)
add_executable(bench_raw
    backends/raw.c backends/raw_host.c
    workloads/floor_draws.c workloads/floor_frames.c workloads/floor_images.c
    workloads/floor_transfers.c backends/raw_loader.c)
foreach(name bench_wtex bench_raw)
    target_link_libraries(${name} PRIVATE bench_common bench_vulkan wtex::wtex)
endforeach()

# Loading files, beside stb_image.
pkg_check_modules(bench_stb REQUIRED IMPORTED_TARGET stb) # as its package builds it
set(scene workloads/scene.c workloads/scene_files.c)
target_sources(bench_wtex PRIVATE backends/wtex_scene.c workloads/containers.c ${scene})
target_sources(bench_raw PRIVATE backends/raw_scene.c ${scene})
target_link_libraries(bench_wtex PRIVATE wtex::load wtex::codecs PkgConfig::bench_stb)
target_link_libraries(bench_raw PRIVATE wtex::codecs PkgConfig::bench_stb)

# backends/profile.c stands between the library and its table of profiles, and needs the names of
# the settings that only change speed.
set(profile_header ${PROJECT_SOURCE_DIR}/src/vk/device/profile.h)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${profile_header})
file(READ ${profile_header} settings)
string(REGEX MATCH "// Paths and thresholds.*// Faults of drivers" settings "${settings}")
string(REGEX MATCHALL "\n    WTEX_[A-Z0-9_]+" settings "${settings}")
list(TRANSFORM settings REPLACE "\n +(.+)" "SETTING(\\1)")
list(JOIN settings "\n" settings)
file(CONFIGURE OUTPUT settings.def CONTENT "${settings}\n")
target_include_directories(bench_wtex PRIVATE ${PROJECT_SOURCE_DIR}/src ${CMAKE_CURRENT_BINARY_DIR})
target_link_options(bench_wtex PRIVATE LINKER:--wrap=wtex_profile_find)

# A peer's library is copied beside its executable, so that the folder can move.
function(add_peer name is_dawn library)
    set(headers ${WTEX_BENCH_DEPS}/peers/include)
    file(GLOB found CONFIGURE_DEPENDS ${WTEX_BENCH_DEPS}/${library} ${headers}/webgpu.h)
    list(LENGTH found count)
    if(count LESS 2)
        return()
    endif()
    find_library(WTEX_BENCH_YUV NAMES libyuv.a yuv REQUIRED)
    cmake_path(GET library FILENAME file)
    set(copy ${CMAKE_CURRENT_BINARY_DIR}/${file})
    file(COPY_FILE ${WTEX_BENCH_DEPS}/${library} ${copy} ONLY_IF_DIFFERENT)

    file(GLOB sources CONFIGURE_DEPENDS backends/webgpu/*.c)
    add_executable(${name} ${sources})
    target_compile_definitions(${name} PRIVATE BENCH_DAWN=${is_dawn})
    target_include_directories(${name} SYSTEM PRIVATE ${headers})
    target_link_directories(${name} PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
    target_link_libraries(${name} PRIVATE bench_common wtex::validation ${WTEX_BENCH_YUV} -l:${file})
    set_target_properties(${name} PROPERTIES BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH $ORIGIN)
endfunction()

if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
    set_source_files_properties(backends/webgpu/loops.c PROPERTIES
        COMPILE_OPTIONS "-O3;-mavx2;-mf16c;-fno-trapping-math")
    set(dawn_package bun-webgpu-linux-x64)
    add_peer(bench_dawn 1 npm/${dawn_package}/node_modules/${dawn_package}/libwebgpu_wrapper.so)
    add_peer(bench_wgpu 0 peers/lib/libwgpu_native.so)
endif()
