# shellcheck shell=bash disable=SC2154
# What the presets for other platforms need on a Debian machine: the target's libraries, which go
# into .deps/<preset> where cmake/toolchains looks for them, and the settings that run its programs.
# Part of lib.sh.

# The libraries of wtex::image, the tests and the driver, as Debian names them.
sysroot_packages=(libc6-dev check libjansson-dev libpng-dev libjpeg-dev libwebp-dev liblcms2-dev
    libzstd-dev libvulkan-dev mesa-vulkan-drivers vulkan-validationlayers)

# once <folder> <function> [argument]...
# Has the function fill the folder, unless an earlier run got to the end of that.
once() {
    [[ ! -e $1/complete ]] || return 0
    say "Setting up $1"
    rm -rf "$1"
    mkdir -p "$1"
    "$2" "$1" "${@:3}"
    touch "$1/complete"
}

# own_apt <state folder> [argument]...
# apt-get with lists of its own and nothing installed, so it needs no root and leaves the system alone.
own_apt() {
    mkdir -p "$1"/{lists,archives}/partial
    touch "$1/status"
    apt-get -qq -o Dir::State::Lists="$1/lists" -o Dir::State::Status="$1/status" \
        -o Dir::Cache="$1" -o Debug::NoLocking=1 -o APT::Sandbox::User="$(id -un)" "${@:2}" >&2
}

# unpack_sysroot <folder> <Debian architecture>
unpack_sysroot() {
    local file apt=(own_apt "$1/apt" -o APT::Architecture="$2" -o APT::Architectures="$2")
    "${apt[@]}" update
    "${apt[@]}" install -y --download-only --no-install-recommends "${sysroot_packages[@]}"
    for file in "$1"/apt/archives/*.deb; do
        dpkg-deb --extract "$file" "$1"
    done
    rm -rf "$1/apt"
    # These would lead out of the folder, to the files of this machine's own architecture.
    find "$1" -type l -lname '/*' | while read -r file; do
        ln -sfn "$1$(readlink "$file")" "$file"
    done
    sed -i "s|\"/usr/lib|\"$1/usr/lib|" "$1"/usr/share/vulkan/icd.d/lvp_icd.*.json
}

# download_sources <folder> <Debian source package>...: unpacks each into a folder of its name.
download_sources() {
    local name apt=(own_apt "$1/apt" -o Dir::Etc::SourceList="$1/sources.list"
        -o Dir::Etc::SourceParts="$1/apt/lists/partial")
    own_apt "$1/apt" update
    # The system's own archives of main, asked for their sources.
    # shellcheck disable=SC2016 # apt expands these
    apt-get -o Dir::State::Lists="$1/apt/lists" indextargets \
        --format 'deb-src $(REPO_URI) $(RELEASE) main' 'Origin: Debian' 'Component: main' |
        sort -u >"$1/sources.list"
    "${apt[@]}" update
    for name in "${@:2}"; do
        mkdir "$1/$name"
        (cd "$1" && "${apt[@]}" source --download-only "$name")
        tar -xf "$1/$name"_*.orig.tar.?z --strip-components=1 -C "$1/$name"
    done
}

# The codecs come built from conda-forge. It has no Check, Jansson or GLFW for Windows.
build_windows_libraries() {
    local name log=$1/build.log
    "$(conda_client)" create -q -y -p "$1/codecs" --platform win-64 --override-channels \
        -c conda-forge zstd libpng zlib libjpeg-turbo libwebp-base lcms2 >&2
    mkdir "$1/source"
    download_sources "$1/source" check jansson glfw3
    for name in check jansson glfw3; do
        cmake -S "$1/source/$name" -B "$1/source/$name.build" -G Ninja -DCMAKE_BUILD_TYPE=Release \
            -DCMAKE_SYSTEM_NAME=Windows -DCMAKE_C_COMPILER=x86_64-w64-mingw32-gcc \
            -DCMAKE_TRY_COMPILE_CONFIGURATION=Debug -DCMAKE_INSTALL_PREFIX="$1" -DBUILD_TESTING=OFF \
            -DJANSSON_{BUILD_DOCS,EXAMPLES}=OFF -DJANSSON_WITHOUT_TESTS=ON \
            -DGLFW_BUILD_{DOCS,EXAMPLES,TESTS}=OFF &>>"$log" || die "$(tail -n 20 "$log")"
        cmake --build "$1/source/$name.build" --target install &>>"$log" || die "$(tail -n 20 "$log")"
    done
    rm -rf "$1/source"
}

# need_preset <preset>: installs what it takes to build the preset and to run its tests.
need_preset() {
    case $1 in
    clang | fuzz) need test clang ;;
    lld | plain) need test clang llvm ;;
    mold) need test mold ;;
    macos) need library llvm zig ;;
    clang-cl) need library llvm clang-cl wine vulkan-layer lavapipe ;;
    mingw)
        need library mingw wine vulkan-layer lavapipe
        conda_client >/dev/null || die "The codecs for Windows need micromamba, mamba or conda."
        once "$deps/mingw" build_windows_libraries
        ;;
    aarch64)
        need library gcc-aarch64 qemu
        once "$deps/aarch64" unpack_sysroot arm64
        ;;
    i386)
        need library gcc-i386
        once "$deps/i386" unpack_sysroot i386
        ;;
    *) need test ;;
    esac
}

# Selects the driver and the layer of another architecture.
use_sysroot() {
    unset VK_DRIVER_FILES VK_ADD_LAYER_PATH
    VK_ICD_FILENAMES=$(existing "$1"/usr/share/vulkan/icd.d/lvp_icd.*.json)
    export VK_ICD_FILENAMES VK_LAYER_PATH=$1/usr/share/vulkan/explicit_layer.d
    export NODEVICE_SELECT=1 # Mesa's layer on this machine is of the wrong architecture
}

# under_wine <command>...
# Runs a command that starts Windows programs. Wine's Vulkan needs a display, and passes each call
# to this machine's loader. It shows a program no layers, so the validation layer is imposed here.
under_wine() {
    export WINEPREFIX=$root/build/wine WINEDEBUG=-all
    export WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe,winedbg.exe='
    export WINEPATH="$deps/mingw/bin;$deps/mingw/codecs/Library/bin;/usr/x86_64-w64-mingw32/lib"
    if [[ ${WTEX_TEST_VALIDATION:-on} != off ]]; then
        export WTEX_TEST_VALIDATION=imposed VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation
        export VK_LAYER_ENABLES=VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT
        VK_LAYER_ENABLES+=:VALIDATION_CHECK_ENABLE_SYNCHRONIZATION_VALIDATION_QUEUE_SUBMIT
    fi
    mkdir -p "$WINEPREFIX"
    # Wine's desktop would inherit the output of the test that starts it, and ctest would wait for
    # that to close. So Notepad starts the desktop, and keeps it until the end.
    # shellcheck disable=SC2016 # the inner shell expands these
    xvfb-run --auto-servernum --server-args='-noreset -screen 0 1280x1024x24' bash -c '
        wine notepad &>/dev/null &
        wineboot --init &>/dev/null
        "$@"; status=$?; wineserver --kill; exit $status' bash "$@"
}
