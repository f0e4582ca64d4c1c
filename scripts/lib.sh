# shellcheck shell=bash
# What the scripts share. Source it; it leaves the working directory alone.
set -euo pipefail
shopt -s inherit_errexit

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
deps=$root/.deps

# A tool from conda-forge is there because the system had none that would do.
export PATH=$deps/tools/bin:$PATH
if [[ -n ${VULKAN_SDK:-} ]]; then
    PATH=$VULKAN_SDK/bin:$PATH
fi

say() {
    printf '%s\n' "$*" >&2
}

die() {
    say "$*"
    exit 1
}

# Prints the calling script's opening comment.
usage() {
    sed -n '/^# shellcheck/d; 2,/^[^#]/s/^# \?//p' "$0"
}

# shellcheck source=scripts/packages.sh
source "$root/scripts/packages.sh"
# shellcheck source=scripts/platforms.sh
source "$root/scripts/platforms.sh"

# configure <preset> [cmake option]...
# Configures build/<preset>. Like `build`, it keeps standard output free for the caller's result.
configure() {
    cmake -S "$root" --preset "$1" --log-level=WARNING "${@:2}" >/dev/null
}

# build <preset> [target]...
build() {
    configure "$1"
    cmake --build "$root/build/$1" --target "${2:-all}" "${@:3}" >&2
}

# use_driver lavapipe|lavapipe26|swiftshader
# Installs a driver and selects it for the programs that follow.
use_driver() {
    need "$1"
    unset VK_DRIVER_FILES
    case $1 in
    lavapipe) VK_ICD_FILENAMES=$(lavapipe_manifest) ;;
    swiftshader) VK_ICD_FILENAMES=$(swiftshader_manifest) ;;
    lavapipe26)
        VK_ICD_FILENAMES=$(conda_lavapipe_manifest)
        use_conda_layer
        ;;
    *) die "There is no driver '$1'. Choose lavapipe, lavapipe26 or swiftshader." ;;
    esac
    export VK_ICD_FILENAMES
}

# Selects conda-forge's validation layer, whose manifest gives no path to its library.
use_conda_layer() {
    export VK_LAYER_PATH=$deps/mesa/share/vulkan/explicit_layer.d
    export LD_LIBRARY_PATH=$deps/mesa/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
}

if [[ ${1:-} == -h || ${1:-} == --help ]]; then
    usage
    exit
fi
