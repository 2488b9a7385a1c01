# shellcheck shell=bash
# Installs what Debian 12 lacks into the cache, and leaves the system as it is.
# Needs common.sh.

# shellcheck disable=SC2154
toolchains=$(realpath -m "${ACUITY_TOOLCHAINS:-$cache/toolchains}")
# Without the preloader, Wine fails to start when Linux happens to put its heap where Windows has a fixed page.
# shellcheck disable=SC2034
wine_packages=(wine64 wine64-preloader wine xvfb unzip)

# install_from_conda NAME PACKAGE...: into $toolchains/NAME, unless it is there.
install_from_conda() (
  local prefix=$toolchains/$1 installer
  shift
  hold_lock "$prefix"
  [[ $(cat "$prefix/installed" 2>/dev/null) != "$*" ]] || return 0
  installer=$(type -P micromamba || type -P mamba || type -P conda) ||
    die "installing $* from conda-forge needs micromamba, mamba or conda on the PATH"
  say "Installing $* into $prefix"
  rm -rf "$prefix"
  "$installer" create --quiet --yes --prefix "$prefix" --override-channels --channel conda-forge "$@" </dev/null >&2 ||
    die "$installer could not install $*"
  echo "$*" >"$prefix/installed"
)

# debian_mirror: the one that the system uses.
debian_mirror() {
  # shellcheck disable=SC2016
  apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p | grep . ||
    die "apt knows no Debian mirror; on Debian, run apt-get update"
}

# from_debian FOLDER TYPE SUITE APT_ARGUMENT...: runs apt-get in the folder, with package lists of its own, so the
# system's stay as they are. TYPE is deb or deb-src.
from_debian() (
  local work=$1/apt mirror
  mirror=$(debian_mirror) || exit
  mkdir -p "$work/lists/partial"
  echo "$2 [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror $3 main" >"$work/sources.list"
  local apt=(apt-get --quiet=2 -o "Dir::Etc::SourceList=$work/sources.list" -o Dir::Etc::SourceParts=-
    -o "Dir::State::Lists=$work/lists" -o "Dir::Cache=$work" -o Acquire::Languages=none
    -o "APT::Sandbox::User=$(id -un)")
  { cd "$1" && "${apt[@]}" update && "${apt[@]}" "${@:4}"; } </dev/null >&2 || die "apt-get ${*:4} failed for Debian $3"
  rm -rf "$work"
)

# unpack_from_debian NAME SUITE PACKAGE: into $toolchains/NAME.
unpack_from_debian() {
  local prefix=$toolchains/$1 suite=$2 package=$3
  [[ ! -f $prefix/installed ]] || return 0
  rm -rf "$prefix"
  say "Unpacking $package of Debian $suite into $prefix"
  from_debian "$prefix" deb "$suite" download "$package/$suite"
  dpkg --extract "$prefix"/*.deb "$prefix"
  rm "$prefix"/*.deb
  touch "$prefix/installed"
}

# Debian 12's headers are too old for FFmpeg 7.1, and its validation layer hangs on FFmpeg's semaphores. Its
# lavapipe stays: FFmpeg 7.1 cannot create frames on version 26.
install_vulkan_for_ffmpeg() {
  install_from_conda ffmpeg-vulkan libvulkan-headers=1.4.341 vulkan-validation-layers=1.4.341
}

# Each of these installs a toolchain, and adds its options to module_options.
module_options=()

install_sycl() {
  install_from_conda sycl dpcpp_linux-64=2025.3.2 intel-opencl-rt=2025.3.2
  module_options+=("-DACUITY_SYCL_COMPILER=$toolchains/sycl/bin/icpx")
}

# A ROCm of the user's own knows newer GPUs than Debian's.
install_hip_for_amd() {
  local compiler=${ROCM_PATH:-/opt/rocm}/bin/hipcc
  if [[ ! -x $compiler ]]; then
    type -P hipcc >/dev/null || install_packages hipcc
    compiler=$(type -P hipcc) || die "there is no hipcc"
  fi
  module_options+=("-DACUITY_HIP_COMPILER=$compiler" -DACUITY_HIP_INCLUDE_DIR=)
}

# Debian 12's HIP headers are too old for CUDA 12, and Debian 13's for CUDA 13.
install_hip_for_nvidia() {
  install_from_conda hip-nvidia cuda-version=12.6 cuda-nvcc-impl cuda-cudart-dev cuda-cudart-static cuda-profiler-api
  unpack_from_debian hip-headers trixie libamdhip64-dev
  module_options+=("-DACUITY_HIP_COMPILER=$toolchains/hip-nvidia/bin/nvcc"
    "-DACUITY_HIP_INCLUDE_DIR=$toolchains/hip-headers/usr/include")
}
