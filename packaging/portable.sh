# shellcheck shell=bash
# The packages that need nothing else: the wheel, the tar archive and the zip archive for Windows.
# Needs common.sh and toolchains.sh.
# shellcheck disable=SC2154
# shellcheck source=packaging/libraries.sh
source "$root/packaging/libraries.sh"

version=$(sed -n 's/^project(Acuity VERSION \([0-9.]*\).*/\1/p' "$root/CMakeLists.txt")

# prepare_preset portable|windows: installs and builds what that preset of CMake needs.
prepare_preset() {
  install_packages "${build_packages[@]}" patchelf zip
  if [[ $1 == windows ]]; then use_platform windows; else use_platform linux; fi
  if ! type -P nvcc >/dev/null; then
    install_from_conda cuda cuda-version=13.0 cuda-nvcc-impl cuda-cudart-dev
    PATH=$PATH:$toolchains/cuda/bin
  fi
  build_libraries
}

# build_whole PRESET TARGET...: an ordinary build leaves out what it cannot find, which a package must not.
build_whole() {
  local folder file
  folder=$(build_folder "$1")
  build "$@" acuity_libav
  [[ -f $folder/generated/kernels/self_test/self_test_0.fatbin ]] || die "$folder has no CUDA kernels"
  [[ -f $folder/generated/kernels/self_test/self_test_0.spv ]] || die "$folder has no Vulkan kernels"
  awk '/^[^#]/ { print $2 }' "$root/src/model/builtin_models.txt" | while read -r file; do
    [[ -f $folder/models/$file ]] || die "$folder lacks the model $file; docs/models.md says how to supply it"
  done
}

# add_licences FOLDER BUILD_FOLDER
add_licences() {
  local package names=(nlohmann-json3-dev libxxhash-dev libvulkan-dev)
  [[ $platform != windows ]] || names+=(mingw-w64-common)
  mkdir -p "$1"
  cp -r "$root/packaging/NOTICE" "$prefix"/licences/* /usr/share/common-licenses/{Apache-2.0,GPL-3,LGPL-2.1,LGPL-3} "$1"
  rm -rf "$1/googletest"
  install -D -m 644 "$root/LICENSE" "$1/acuity/LICENSE"
  install -D -m 644 "$2/models/LICENSE" "$1/vmaf-models/LICENSE"
  for package in "${names[@]}"; do install -D -m 644 "/usr/share/doc/$package/copyright" "$1/$package/copyright"; done
}

# Sets `tree` to a folder with all that the tar archive holds.
arrange_linux() {
  local folder=$root/build-portable component library
  tree=$folder/acuity-$version-linux-x86_64
  prepare_preset portable
  build_whole portable bin/acuity acuity_wheel_parts lib/libvmaf.so vmaf_static
  rm -rf "$tree"
  for component in command libvmaf; do cmake --install "$folder" --prefix "$tree" --component "$component" >/dev/null; done
  # The static library would need all the others.
  rm "$tree/lib/libvmaf.a"
  sed -i '/^Libs.private/d' "$tree/lib/pkgconfig/libvmaf.pc"
  ln -sf acuity "$tree/bin/vmaf"
  cp "$prefix"/lib/lib*-acuity.so.{?,??} "$tree/lib/acuity"
  "${tools}strip" "$tree/bin/acuity" "$tree/lib/libvmaf.so" "$tree"/lib/acuity/*
  # An RPATH, unlike a RUNPATH, goes before LD_LIBRARY_PATH.
  for library in "$tree"/lib/acuity/*; do
    # shellcheck disable=SC2016
    patchelf --force-rpath --set-rpath '$ORIGIN' "$library"
  done
  add_licences "$tree/share/doc/acuity/licences" "$folder"
}

make_tar() {
  arrange_linux
  tar --create --gzip --owner 0 --group 0 --file "$packages/${tree##*/}.tar.gz" --directory "${tree%/*}" "${tree##*/}"
}

# From Python 3.12 on, one wheel serves every later version.
wheel_python() {
  echo "${ACUITY_WHEEL_PYTHON:-$(python3 -c 'import sys; print("3.11" if sys.version_info < (3, 12) else "3.12")')}"
}

# With conda-forge's Python, whose headers need none of this machine.
make_wheel() {
  local python unrepaired=$root/build-portable/unrepaired
  python=$(wheel_python)
  arrange_linux
  install_from_conda "python-$python" "python=$python" pip
  python_environment auditwheel 'auditwheel>=6,<7' patchelf
  rm -rf "$unrepaired" "$packages"/*.whl
  build_wheel "$toolchains/python-$python/bin/python" "$root/build-portable" "$unrepaired" \
    "CMAKE_TOOLCHAIN_FILE=$root/packaging/linux.cmake" "ACUITY_BUNDLE=$tree"
  PATH=$cache/python/auditwheel/bin:$PATH auditwheel repair --plat manylinux_2_28_x86_64 --only-plat \
    --wheel-dir "$packages" "$unrepaired"/*.whl >&2
}

make_windows() {
  local folder=$root/build-windows name=acuity-$version-windows-x86_64
  tree=$folder/$name
  prepare_preset windows
  build_whole windows acuity_command vmaf
  rm -rf "$tree" "$packages/$name.zip"
  mkdir -p "$tree"/{bin,include,lib}
  cp "$folder"/bin/{acuity.exe,vmaf.exe,libvmaf.dll,libacuity_libav.dll} "$prefix"/bin/*-acuity-*.dll "$tree/bin"
  "${tools}strip" "$tree"/bin/*
  cp "$folder/lib/libvmaf.dll.a" "$tree/lib"
  cp -r "$root/include/libvmaf" "$tree/include"
  cp -r "$root/docs" "$folder/models" "$tree"
  add_licences "$tree/licences" "$folder"
  (cd "$folder" && zip --quiet --recurse-paths "$packages/$name.zip" "$name")
}

# The LGPL asks whoever hands out the packages to offer these.
make_sources() {
  install_packages debian-archive-keyring
  fetch_sources
  tar --create --file "$packages/acuity-$version-library-sources.tar" --directory "$cache" --exclude fetched sources
}
