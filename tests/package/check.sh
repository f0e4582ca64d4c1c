#!/usr/bin/env bash
# Runs one packaging case in a folder of its own. CMakeLists.txt sets the variables in capitals.
# shellcheck disable=SC2153
set -euo pipefail

here=$(cd "$(dirname "$0")" && pwd)
consumer=$here/consumer
minimal=("$consumer/minimal.c" "$consumer/round_trip.c")
prefix=$WORK/prefix
archive=$prefix/$LIBDIR/libwtex.a
rules_archive=$prefix/$LIBDIR/libwtex_validation.a
system_libraries=(-lm -lpthread -ldl)
vulkan=("$VULKAN_LIBRARY" "-Wl,-rpath,$(dirname "$VULKAN_LIBRARY")")

# A fetched copy has no .deps/, and a test must not download.
dependencies=(-DWTEX_FETCH_HEADERS=OFF -DWTEX_VULKAN_INCLUDE_DIR="$VULKAN_INCLUDE"
    -DWTEX_VOLK_DIR="$VOLK_DIR" -DWTEX_VMA_DIR="$VMA_DIR" -DWTEX_GLSLANG="$GLSLANG")

fail() {
    echo "$*" >&2
    exit 1
}

# Fails, and shows them, if there are any lines on standard input.
expect_none() {
    local lines
    lines=$(cat)
    [[ -z $lines ]] || fail "$1:"$'\n'"$lines"
}

# run_c_program <file>: runs a program, which must load neither a C++ runtime nor libvulkan by name.
run_c_program() {
    readelf --dynamic "$1" | awk '/NEEDED/ && /c\+\+|vulkan/' | expect_none "$1 needs"
    "$1"
}

# The archive must be machine code, define only names that no host has, and need no C++ runtime.
check_exports() {
    readelf --sections --wide "$1" | awk '/\.gnu\.lto_/' | expect_none "$1 holds the compiler's own code"
    nm --extern-only --defined-only "$1" | awk 'NF == 3 { print $3 }' | sort -u >defined.txt
    grep -qx wtex_format_name defined.txt || fail "$1 lacks wtex's own symbols"
    awk '!/^wtex_|^_Z.*8wtex_vma|^__x86\.get_pc_thunk/' defined.txt | expect_none "$1 exports"
    nm --undefined-only "$1" | awk '$1 == "U" { print $2 }' | sort -u | comm -23 - defined.txt |
        awk '/^(_Z|__cxa|__gxx|_Unwind|vk|vma|volk|wtex_)/' | expect_none "$1 imports"
}

# link_collected <program> [call]...: a minimal program that also uses these calls, without the rest.
link_collected() {
    local calls=("${@:2}")
    "$CC" -Wl,--gc-sections "${calls[@]/#/-Wl,-u,}" -I"$prefix/include" "${minimal[@]}" "$archive" \
        "${system_libraries[@]}" -o "$1"
    nm --defined-only "$1" | awk '{ print $3 }' >"$1.txt"
}

# only_for <call> <regular expression> [other call]...
# A program gets such symbols with the call, and not with the other calls alone.
only_for() {
    link_collected with "$1"
    grep -qE "$2" with.txt || fail "$1 brings no symbol that matches $2"
    link_collected without "${@:3}"
    { grep -E "$2" without.txt || true; } | expect_none "A program that never calls $1 has"
}

# build_consumer <method> <from> [cmake option]...
# The linker keeps every library that it is given, so that a needless C++ runtime shows.
build_consumer() {
    "$CMAKE" -S "$consumer" -B build -DMETHOD="$1" -DFROM="$2" "${@:3}" \
        -DCMAKE_EXE_LINKER_FLAGS=-Wl,--no-as-needed
    "$CMAKE" --build build
    "$CMAKE" --build build --target test
    run_c_program build/minimal
}

build_installed_consumer() {
    build_consumer find_package "$1" -DCOMPONENTS="validation$( ((HAS_IMAGE)) && echo ';image')" \
        "${@:2}"
}

# link_host <compiler> <host source> [library]...
# Links the host's own libraries before wtex and after it, and runs both programs.
link_host() {
    local flags=(-I"$prefix/include" -I"$VULKAN_INCLUDE" -I"$VOLK_DIR" -I"$VMA_DIR" -w)
    "$CC" "${flags[@]}" -c "$here/hosts/host.c" "$consumer/round_trip.c"
    "$1" "${language:--std=gnu11}" "${flags[@]}" -c "$here/hosts/$2" -o own.o
    ar rcs libown.a own.o
    "$1" host.o round_trip.o libown.a "${@:3}" "$archive" "${system_libraries[@]}" -o host_first
    "$1" host.o round_trip.o "$archive" libown.a "${@:3}" "${system_libraries[@]}" -o wtex_first
    ./host_first
    ./wtex_first
}

# ---- The cases

# The other cases use the installation after it has been moved.
case_install() {
    rm -rf "$prefix"
    "$CMAKE" --install "$BUILD" --config "$CONFIG" --prefix "$PWD/before"
    mv before "$prefix"
    { grep -rIlF -e "$SOURCE" -e "$BUILD" "$prefix" || true; } | expect_none "These name the checkout"
    local name notices=$prefix/share/doc/wtex/licenses
    for name in volk VulkanMemoryAllocator; do
        grep -q 'Permission is hereby granted' "$notices/$name.txt" || fail "No notice for $name"
    done
    grep -q 'Khronos' "$notices/Vulkan-Headers.txt"
}

case_symbols() {
    check_exports "$archive"
    check_exports "$rules_archive"
    nm "$rules_archive" | awk '$NF ~ /^(vk|vma|volk|dlopen|malloc|pthread_)/' |
        expect_none "wtex::validation has"
    if ((HAS_IMAGE)); then
        nm --extern-only --defined-only "$prefix/$LIBDIR"/libwtex_{image,load}.a |
            awk 'NF == 3 && $3 !~ /^wtex_/' | expect_none "wtex::image exports"
    fi
}

# Each header is included twice, to try its guard, and only vulkan.h may bring in Vulkan.
case_headers() {
    local header flags=(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Werror -fsyntax-only
        -I"$prefix/include" -I"$VULKAN_INCLUDE")
    for header in "$prefix"/include/wtex/*.h; do
        header=${header##*/}
        printf '#include <wtex/%s>\n' "$header" "$header" >alone.c
        if [[ $header != vulkan.h ]]; then
            printf '#ifdef VK_VERSION_1_0\n#error "includes Vulkan"\n#endif\n' >>alone.c
        fi
        "$CC" -std=c11 "${flags[@]}" alone.c
        "$CXX" -std=c++17 "${flags[@]}" -x c++ alone.c
    done
}

case_plain_cc() {
    "$CC" -I"$prefix/include" "${minimal[@]}" "$archive" "${system_libraries[@]}" -o minimal
    run_c_program ./minimal
    "$CC" -I"$prefix/include" "$consumer/rules_only.c" "$rules_archive" -lm -o rules_only
    run_c_program ./rules_only
}

case_size() {
    if [[ $CONFIG != Release ]]; then
        echo "Skipped: the size limit is for a Release build."
        exit 77
    fi
    "$CC" -s -I"$prefix/include" "${minimal[@]}" "$archive" "${system_libraries[@]}" -o minimal
    local size
    size=$(wc -c <minimal)
    echo "A stripped minimal program has $size bytes without --gc-sections."
    ((size < 1000000))
}

case_unused_code() {
    local external=wtex_copy_external_image_to_texture floats=wtex_texture_read_floats
    only_for wtex_generate_mipmaps '^wtex_spv_mipmap' $external $floats
    only_for $external '^wtex_spv_convert' wtex_generate_mipmaps $floats
    only_for $external '^wtex_convert_baseline$' wtex_generate_mipmaps $floats
    only_for wtex_vmaBeginDefragmentation 'VmaDefragmentationContext'
    run_c_program ./without
    strip without
    echo "A stripped minimal program has $(wc -c <without) bytes with --gc-sections."
}

case_shared_object() {
    "$CC" -shared -fPIC -Wl,-z,defs,-z,text -I"$prefix/include" "$consumer/round_trip.c" "$archive" \
        "${system_libraries[@]}" -o libplugin.so
    "$CC" -I"$prefix/include" "$consumer/minimal.c" "$PWD/libplugin.so" -o minimal
    run_c_program ./minimal
}

# Whole archives in a shared library export each call that the headers declare, and nothing else.
case_shared_exports() {
    local archives=("$archive") headers=("$prefix"/include/wtex/*.h)
    ((!HAS_IMAGE)) || archives+=("$prefix/$LIBDIR"/libwtex_{image,load}.a)
    "$CC" -shared -Wl,--whole-archive "${archives[@]}" -Wl,--no-whole-archive -o libwhole.so
    nm --dynamic --defined-only libwhole.so | awk '{ print $3 }' | sort >exported.txt
    # A declaration starts its line; an inline function, which is no symbol, starts with `static`.
    sed -nE '/^(static|typedef)/d; s/^([a-zA-Z][a-zA-Z0-9_ *]*[ *])?(wtex_[a-z0-9_]+)\([^*].*/\2/p;
        s/^([a-zA-Z][a-zA-Z0-9_ *]*[ *])?(wtex_[a-z0-9_]+)\($/\2/p' "${headers[@]}" | sort -u >declared.txt
    grep -qx wtex_write_texture declared.txt
    diff declared.txt exported.txt
}

# A program may get wtex::validation through one of its libraries and wtex::wtex through another.
case_both_archives() {
    local flags=(-I"$prefix/include" "-Wl,-u,wtex_device_create" "$consumer/rules_only.c")
    "$CC" "${flags[@]}" "$rules_archive" "$archive" "${system_libraries[@]}" -o rules_first
    "$CC" "${flags[@]}" "$archive" "$rules_archive" "${system_libraries[@]}" -o wtex_first
    ./rules_first
    ./wtex_first
}

# link_by_pkg_config <module> <source>...
link_by_pkg_config() {
    local flags path=$prefix/$LIBDIR/pkgconfig:${PKG_CONFIG_PATH:-}:$SOURCE/.deps/tools/lib/pkgconfig
    # shellcheck disable=SC2162 # pkg-config writes a space in a path with a backslash
    read -a flags <<<"$(PKG_CONFIG_PATH=$path pkg-config --cflags --libs "$1")"
    "$CC" "${@:2}" "${flags[@]}" -Wl,-rpath,"$SOURCE/.deps/tools/lib" -o "$1"
    run_c_program "./$1"
}

case_pkg_config() {
    link_by_pkg_config wtex "${minimal[@]}"
    link_by_pkg_config wtex-validation "$consumer/rules_only.c"
    if ((HAS_IMAGE)); then
        link_by_pkg_config wtex-image "$consumer/image_only.c"
        link_by_pkg_config wtex-load "$consumer/load_only.c"
    fi
}

case_find_package() {
    build_installed_consumer "$prefix" -DWITH_CXX=ON
    awk 'tolower($0) ~ /^[^\/#=]*(glslang|volk|vma|vulkan)/' build/CMakeCache.txt |
        expect_none "The consumer looked for"
}

# With link-time optimisation in the parent, which must not reach wtex's archive.
case_add_subdirectory() {
    build_consumer add_subdirectory "$SOURCE" "${dependencies[@]}" \
        -DWITH_CXX=ON -DCMAKE_INTERPROCEDURAL_OPTIMIZATION=ON
    check_exports build/wtex/libwtex.a
}

# The repository is made here, so that it holds the sources as they are now, committed or not.
case_fetch_content() {
    git init --quiet --initial-branch=main repository
    cp -R "$SOURCE"/{CMakeLists.txt,cmake,include,src,third_party} repository
    git -C repository add .
    git -C repository -c user.name=test -c user.email=test@example.invalid -c commit.gpgsign=false \
        commit --quiet --message=Sources
    build_consumer fetch_content "file://$PWD/repository" "${dependencies[@]}"
}

# write_package <name> headers|libraries <target>=<include folder or library>...
write_package() {
    local pair property=INTERFACE_INCLUDE_DIRECTORIES
    [[ $2 == headers ]] || property=INTERFACE_LINK_LIBRARIES
    mkdir -p "packages/share/$1"
    for pair in "${@:3}"; do
        echo "add_library(${pair%%=*} INTERFACE IMPORTED)"
        echo "set_property(TARGET ${pair%%=*} PROPERTY $property \"${pair#*=}\")"
    done >"packages/share/$1/$1Config.cmake"
}

# As under vcpkg or Conan: only CMake packages say where the dependencies are, and there is no
# pkg-config. Conan's folders depend on the build type.
case_cmake_packages() {
    mkdir hidden
    ln -s "$VULKAN_INCLUDE" hidden/a
    ln -s "$VMA_DIR" hidden/b
    mkdir hidden/c
    ln -s "$VOLK_DIR"/volk.[ch] hidden/c
    write_package VulkanHeaders headers "Vulkan::Headers=$PWD/hidden/a"
    write_package VulkanMemoryAllocator headers "GPUOpen::VulkanMemoryAllocator=$PWD/hidden/b"
    write_package volk headers "volk::volk_headers=\$<\$<CONFIG:Release>:$PWD/hidden/c>"
    write_package WebP libraries WebP::webp=webp WebP::webpdemux=webpdemux
    write_package lcms2 libraries lcms2::lcms2=lcms2
    write_package libdeflate libraries libdeflate::libdeflate_shared=deflate
    write_package libjxl libraries libjxl::libjxl=jxl
    local options=(-DCMAKE_PREFIX_PATH="$PWD/packages" -DCMAKE_DISABLE_FIND_PACKAGE_PkgConfig=ON)
    "$CMAKE" -S "$SOURCE" -B wtex "${options[@]}" -DWTEX_FETCH_HEADERS=OFF -DWTEX_GLSLANG="$GLSLANG" \
        -DWTEX_BUILD_{TESTS,EXAMPLES}=OFF -DWTEX_BUILD_IMAGE="$HAS_IMAGE"
    [[ $(grep -c "^WTEX_.*=$PWD/hidden/[abc]$" wtex/CMakeCache.txt) == 3 ]] ||
        fail "$(grep '^WTEX_.*_DIR:' wtex/CMakeCache.txt)"
    build_installed_consumer "$prefix" "${options[@]}"
}

case_cpack() {
    "$CPACK" --config "$BUILD/CPackConfig.cmake" -C "$CONFIG" -B packed
    mkdir unpacked
    tar -xzf packed/wtex-*.tar.gz --strip-components=1 -C unpacked
    diff -r unpacked "$prefix"
    build_installed_consumer "$PWD/unpacked"
}

case_host_libvulkan() {
    link_host "$CC" libvulkan.c "${vulkan[@]}"
}

case_host_volk() {
    link_host "$CC" volk.c
}

case_host_vma() {
    language=-std=c++17 link_host "$CXX" vma.cpp "${vulkan[@]}"
}

rm -rf "${WORK:?}/$1"
mkdir -p "$WORK/$1"
cd "$WORK/$1"
"case_$1"
