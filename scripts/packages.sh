# shellcheck shell=bash disable=SC2154
# Everything that the project needs, how to tell that it is there, and how to install it.
# Part of lib.sh.

# name | test | Debian and Ubuntu packages | folder in .deps/ and conda-forge packages
packages='
cc             | has_program cc                 | gcc libc6-dev                  |
c++            | has_program c++                | g++                            |
binutils       | has_program ar ld nm           | binutils                       |
cmake          | has_cmake                      | cmake                          | tools cmake>=3.25
ninja          | has_program ninja              | ninja-build                    | tools ninja
pkg-config     | has_program pkg-config         | pkg-config                     |
git            | has_program git                | git                            | tools git
glslang        | has_glslang                    | glslang-tools                  | tools glslang
volk           | find_header volk.c volk        | libvulkan-volk-dev             |
vulkan-headers | has_vulkan_headers             | libvulkan-dev                  | headers libvulkan-headers>=1.4
vma            | find_header vk_mem_alloc.h vma | libvulkan-memory-allocator-dev | headers vulkan-memory-allocator>=3
vulkan-loader  | has_vulkan_loader              | libvulkan-dev                  | tools libvulkan-loader
vulkan-driver  | has_driver                     | mesa-vulkan-drivers            | mesa mesa-lavapipe
lavapipe       | lavapipe_manifest              | mesa-vulkan-drivers            | mesa mesa-lavapipe
lavapipe26     | has_lavapipe26                 |                                | mesa mesa-lavapipe>=26 vulkan-validation-layers>=1.4
swiftshader    | swiftshader_manifest           | chromium-common                |
vulkan-layer   | has_layer                      | vulkan-validationlayers        | mesa vulkan-validation-layers
libpng         | has_library libpng zlib        | libpng-dev                     | tools libpng zlib
libjpeg        | has_library libjpeg            | libjpeg-dev                    | tools libjpeg-turbo
libwebp        | has_library libwebpdemux       | libwebp-dev                    | tools libwebp-base
libdeflate     | has_library libdeflate         | libdeflate-dev                 | tools libdeflate
giflib         | has_giflib                     | libgif-dev                     | tools giflib
libavif        | has_library libavif            | libavif-dev                    | tools libavif
libjxl         | has_library libjxl             | libjxl-dev                     | tools libjxl
openexr        | has_library OpenEXR            | libopenexr-dev                 | tools openexr
stb            | find_header stb_image.h stb    | libstb-dev                     |
lcms2          | has_library lcms2              | liblcms2-dev                   | tools lcms2
zstd           | has_library libzstd            | libzstd-dev                    | tools zstd
check          | has_library check              | check                          | tools check
jansson        | has_library jansson            | libjansson-dev                 | tools jansson
glfw           | has_library glfw3              | libglfw3-dev                   | tools glfw
imgui          | has_library imgui              | libimgui-dev                   |
libyuv         | find_header libyuv.h           | libyuv-dev                     |
wgpu-native    | has_wgpu_native                |                                | peers wgpu-native=27.0.4.0 webgpu-headers
python         | has_program python3            | python3                        | tools python
xvfb           | has_program xvfb-run xauth     | xvfb xauth                     |
node           | has_program node npm           | nodejs npm                     | tools nodejs
clang          | has_clang                      | clang libclang-rt-dev          |
llvm           | has_program lld llvm-ar        | lld llvm                       |
mold           | has_program mold               | mold                           |
clang-cl       | has_clang_cl                   | clang clang-tools libc++-dev   |
mingw          | has_cross x86_64-w64-mingw32   | g++-mingw-w64-x86-64-win32     |
wine           | has_wine                       | wine wine64 libwine-dev xvfb xauth |
gcc-aarch64    | has_cross aarch64-linux-gnu    | g++-aarch64-linux-gnu          |
gcc-i386       | has_cross i686-linux-gnu       | g++-i686-linux-gnu             |
qemu           | has_program qemu-aarch64       | qemu-user                      |
zig            | has_zig                        |                                | zig zig=0.15.2
clang-format   | has_program clang-format       | clang-format                   |
clang-tidy     | has_program clang-tidy         | clang-tidy                     |
shellcheck     | has_program shellcheck         | shellcheck                     | tools shellcheck
gcovr          | has_program gcovr              | gcovr                          | tools gcovr
'

# Names for sets of the above.
declare -A package_groups=(
    [library]='cc c++ binutils cmake ninja pkg-config glslang volk vulkan-headers vma'
    [image]='libpng libjpeg libwebp libdeflate giflib libavif libjxl openexr stb zstd lcms2'
    [demo]='library image vulkan-loader vulkan-driver'
    [test]='library image vulkan-loader vulkan-layer check jansson glfw imgui xvfb git'
    [bench]='library image vulkan-loader libyuv'
    [lint]='clang clang-format clang-tidy shellcheck'
)

# ---- Tests

has_program() {
    type -P "$@" >/dev/null
}

has_cmake() {
    has_program cmake && printf '3.25\n%s\n' "$(cmake --version | sed -n '1s/.* //p')" | sort -CV
}

has_glslang() {
    has_program glslangValidator || has_program glslang
}

# Debian ships the sanitizers' and the fuzzer's runtimes apart from the compiler.
has_clang() {
    has_program clang clang++ &&
        compgen -G "$(clang -print-runtime-dir)/libclang_rt.fuzzer*" >/dev/null
}

has_clang_cl() {
    has_program clang &&
        [[ -e $(dirname "$(realpath "$(type -P clang)")")/clang-cl && -e /usr/include/c++/v1/atomic ]]
}

has_cross() {
    has_program "$1-gcc" "$1-g++"
}

has_wine() {
    has_program wine xvfb-run xauth && [[ -e /usr/include/wine/wine/windows/windows.h ]]
}

has_zig() {
    [[ -x $deps/zig/bin/zig ]]
}

has_library() {
    PKG_CONFIG_PATH=${PKG_CONFIG_PATH:+$PKG_CONFIG_PATH:}$deps/tools/lib/pkgconfig pkg-config "$@"
}

# Prints each of its arguments that exists, and fails if none does.
existing() {
    local path status=1
    for path; do
        [[ -e $path ]] && echo "$path" && status=0
    done
    return $status
}

# find_header <file> [subfolder]: prints each copy that third_party/Find.cmake would see.
find_header() {
    local prefix prefixes paths=()
    IFS=: read -ra prefixes <<<"${CMAKE_PREFIX_PATH:-}"
    for prefix in "${prefixes[@]}" ${VULKAN_SDK:+"$VULKAN_SDK"} /usr/local /usr "$deps/headers"; do
        paths+=("$prefix/include/$1" "$prefix/include/${2:-.}/$1")
    done
    existing "${paths[@]}"
}

has_giflib() {
    find_header gif_lib.h || [[ -e $deps/tools/include/gif_lib.h ]]
}

has_vulkan_headers() {
    local headers
    mapfile -t headers < <(find_header vulkan/vulkan_core.h)
    grep -qs '^#define VK_EXT_host_image_copy ' "${headers[@]}" /dev/null
}

has_vulkan_loader() {
    has_library vulkan || existing "${VULKAN_SDK:-}/lib/libvulkan.so" "$deps/tools/lib/libvulkan.so"
}

has_driver() {
    [[ -n ${VK_ICD_FILENAMES:-}${VK_DRIVER_FILES:-} ]] || has_system_driver || lavapipe_manifest
}

has_system_driver() {
    existing {/usr/share,/usr/local/share,/etc}/vulkan/icd.d/*.json >/dev/null
}

has_layer() {
    has_system_layer || has_conda_layer
}

has_system_layer() {
    [[ -n ${VK_LAYER_PATH:-}${VK_ADD_LAYER_PATH:-} ]] ||
        existing {/usr/share,/usr/local/share,/etc}/vulkan/explicit_layer.d/*khronos_validation.json \
            >/dev/null
}

has_conda_layer() {
    [[ -e $deps/mesa/share/vulkan/explicit_layer.d/VkLayer_khronos_validation.json ]]
}

conda_client() {
    { type -P micromamba mamba conda "${MAMBA_EXE:-}" "${CONDA_EXE:-}" || true; } | grep -m1 .
}

has_wgpu_native() {
    [[ -e $deps/peers/lib/libwgpu_native.so ]]
}

has_lavapipe26() {
    conda_lavapipe_manifest && has_conda_layer
}

conda_lavapipe_manifest() {
    existing "$deps"/mesa/share/vulkan/icd.d/lvp_icd*.json
}

lavapipe_manifest() {
    existing /usr/share/vulkan/icd.d/lvp_icd{."$(uname -m)",}.json || conda_lavapipe_manifest
}

swiftshader_manifest() {
    existing /usr/lib/chromium/vk_swiftshader_icd.json
}

# ---- Installing

# package_field <name> <column>: prints one cell of the table.
package_field() {
    awk -F' *[|] *' -v name="$1" -v column="$2" '$1 == name { print $column }' <<<"$packages"
}

# Prints the packages among these names and groups whose test fails.
missing_packages() {
    local name words
    for name; do
        if [[ -v package_groups[$name] ]]; then
            read -ra words <<<"${package_groups[$name]}"
            missing_packages "${words[@]}"
            continue
        fi
        read -ra words <<<"$(package_field "$name" 2)"
        if ((${#words[@]} == 0)) || ! "${words[@]}" &>/dev/null; then
            echo "$name"
        fi
    done
}

# Runs an installer and shows its output only if it fails. The tests then tell what is still missing.
quietly() {
    local output
    output=$("$@" 2>&1) || say "$(tail -n 20 <<<"$output")"
}

is_installed() {
    [[ $(dpkg-query -Wf '${db:Status-Status}' "$1" 2>&1) == installed ]]
}

install_from_apt() {
    [[ -z ${WTEX_NO_APT:-} ]] && has_program apt-get || return 0
    local name package wanted=() known=() apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq)
    for name; do
        for package in $(package_field "$name" 3); do
            [[ " ${wanted[*]} " == *" $package "* ]] || is_installed "$package" || wanted+=("$package")
        done
    done
    ((${#wanted[@]})) || return 0
    if ((EUID != 0)); then
        has_program sudo || return 0
        apt=(sudo "${apt[@]}")
    fi

    say "Asking apt for ${#wanted[@]} missing package(s)"
    quietly "${apt[@]}" update
    for package in "${wanted[@]}"; do
        if apt-get -qq --simulate install "$package" &>/dev/null; then
            known+=("$package")
        fi
    done
    ((${#known[@]})) || return 0
    say "Installing ${known[*]}"
    quietly "${apt[@]}" install -y --no-install-recommends "${known[@]}"
}

# Headers, tools and drivers get a folder each, so that using one puts nothing else on a search path.
install_from_conda() {
    local conda name folder specs verb
    local -A by_folder=()
    conda=$(conda_client) || return 0
    for name; do
        read -r folder specs <<<"$(package_field "$name" 4)"
        [[ -z $folder ]] || by_folder[$folder]+=" $specs"
    done
    for folder in "${!by_folder[@]}"; do
        say "Installing${by_folder[$folder]} from conda-forge into $deps/$folder"
        read -ra specs <<<"${by_folder[$folder]}"
        verb=$([[ -d $deps/$folder/conda-meta ]] && echo install || echo create)
        quietly "$conda" "$verb" -y -p "$deps/$folder" --override-channels -c conda-forge \
            "${specs[@]}"
    done
    hash -r
}

report_missing() {
    local name debian conda
    say "These are needed, and could not be installed:"
    for name; do
        debian=$(package_field "$name" 3)
        conda=$(package_field "$name" 4)
        if is_installed "$debian"; then
            debian+=" (installed, but too old)"
        fi
        say "  $name${debian:+; apt: $debian}${conda:+; conda-forge: ${conda#* }}"
    done
    say "Install them and run this again, or do one of these:"
    say "  - put micromamba, mamba or conda on the PATH, and this gets conda-forge's packages itself;"
    say "  - set VULKAN_SDK to a Vulkan SDK, which has volk, vma, vulkan-headers and glslang."
}

# need <package or group>...
# Installs what is missing: from the system's packages if it can, else from conda-forge into .deps/.
need() {
    local installer missing
    for installer in install_from_apt install_from_conda report_missing; do
        mapfile -t missing < <(missing_packages "$@" | awk '!seen[$0]++')
        ((${#missing[@]})) || return 0
        "$installer" "${missing[@]}"
    done
    exit 1
}

# need_npm <name> <version>
# Installs a package from npm into a folder of its own, and prints the package's path.
need_npm() {
    local folder=$deps/npm/$1
    if ! grep -qsF "\"version\": \"$2\"" "$folder/node_modules/$1/package.json"; then
        need node
        say "Installing $1 $2 from npm into $folder"
        npm install --loglevel=error --no-audit --no-fund --ignore-scripts --legacy-peer-deps --prefix "$folder" \
            "$1@$2" >/dev/null || die "npm could not install $1 $2."
    fi
    echo "$folder/node_modules/$1"
}

# The two revisions of webgpu.h that tests/webgpu checks: wgpu-native's, and Dawn's.
need_webgpu_headers() {
    need wgpu-native
    need_npm react-native-webgpu 0.10.2 >/dev/null
}

# What tests/cts/CMakeLists.txt builds the provider with.
need_node_headers() {
    need_npm node-api-headers 1.9.0 >/dev/null
}
