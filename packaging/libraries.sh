# shellcheck shell=bash
# Builds the libraries that go into the portable packages, from Debian's sources, into the cache.
# Needs common.sh and toolchains.sh.
# shellcheck disable=SC2154
# shellcheck source=packaging/ffmpeg.sh
source "$root/packaging/ffmpeg.sh"

# Debian 12 has the versions that Acuity is tested with, and Debian 13 has FFmpeg 7.1. Each month takes their newest
# security fixes.
bookworm_sources=(fmtlib highway expat nettle googletest glibc)
trixie_sources=(zlib libxml2 mbedtls dav1d nv-codec-headers ffmpeg)
sources=$cache/sources
jobs=${CMAKE_BUILD_PARALLEL_LEVEL:-$(cores)}

fetch_sources() (
  local wanted
  wanted="$(date +%Y-%m) ${bookworm_sources[*]} ${trixie_sources[*]}"
  hold_lock "$sources"
  [[ $(cat "$sources/fetched" 2>/dev/null) != "$wanted" ]] || return 0
  say "Fetching the sources of ${bookworm_sources[*]} ${trixie_sources[*]}"
  rm -rf "$sources"
  from_debian "$sources" deb-src bookworm source --only-source --download-only "${bookworm_sources[@]}"
  from_debian "$sources" deb-src trixie source --only-source --download-only "${trixie_sources[@]}"
  echo "$wanted" >"$sources/fetched"
)

# use_platform linux|windows: installs its compiler, and sets the variables for it.
use_platform() {
  platform=$1
  prefix=$cache/libraries/$platform
  install_packages make m4 nasm meson xz-utils bzip2 dpkg-dev debian-archive-keyring
  if [[ $platform == windows ]]; then
    install_packages g++-mingw-w64-x86-64-posix gcc-mingw-w64-x86-64-posix
    host=x86_64-w64-mingw32 tools=x86_64-w64-mingw32-
    export ACUITY_CROSS_CC=${tools}gcc-posix ACUITY_CROSS_CXX=${tools}g++-posix
  else
    install_from_conda manylinux gxx_impl_linux-64=12.4.0 sysroot_linux-64=2.28
    # Or else all that it links would look for libraries in its own folder.
    sed -i 's/%{!static:-rpath [^}]*}//' "$toolchains"/manylinux/lib/gcc/*/*/specs
    host=x86_64-conda-linux-gnu tools=$toolchains/manylinux/bin/x86_64-conda-linux-gnu-
    export ACUITY_CROSS_CC=${tools}gcc ACUITY_CROSS_CXX=${tools}g++
  fi
  export ACUITY_CROSS_PREFIX=$prefix PKG_CONFIG_LIBDIR=$prefix/lib/pkgconfig PKG_CONFIG_PATH=''
}

# with_cmake FOLDER [OPTION...]
with_cmake() {
  cmake -S "$1" -B . -G Ninja --toolchain "$root/packaging/$platform.cmake" --install-prefix "$prefix" \
    -DCMAKE_BUILD_TYPE=Release -DCMAKE_INSTALL_LIBDIR=lib -DCMAKE_POSITION_INDEPENDENT_CODE=ON \
    -DBUILD_SHARED_LIBS=OFF -DBUILD_TESTING=OFF "${@:2}"
  cmake --build . --parallel "$jobs" --target install
}

build_fmtlib() {
  with_cmake "$source" -DFMT_DOC=OFF -DFMT_TEST=OFF
}

build_highway() {
  with_cmake "$source" -DHWY_ENABLE_{CONTRIB,EXAMPLES,TESTS}=OFF
}

build_googletest() {
  with_cmake "$source" "-DCMAKE_CXX_FLAGS_RELEASE=-O0 -DGTEST_HAS_POSIX_RE=1 -I$root/tests/support/windows"
}

build_glibc() {
  with_cmake "$root/packaging/math" "-DGLIBC=$source"
}

build_expat() {
  # Debian's patches expect the value that the other build system gives.
  sed -i 's/^#cmakedefine XML_DTD$/& 1/' "$source/expat/expat_config.h.cmake"
  with_cmake "$source/expat" -DEXPAT_BUILD_{DOCS,EXAMPLES,TESTS,TOOLS}=OFF
}

build_nettle() {
  "$source/configure" --host="$host" --prefix="$prefix" --libdir="$prefix/lib" CC="$ACUITY_CROSS_CC" CFLAGS=-O2 \
    AR="${tools}ar" RANLIB="${tools}ranlib" NM="${tools}nm" --disable-{shared,public-key,openssl,documentation}
  make --jobs "$jobs" install-static install-headers
}

build_zlib() {
  CHOST=$host CC=$ACUITY_CROSS_CC AR=${tools}ar RANLIB=${tools}ranlib CFLAGS='-O3 -fPIC' \
    "$source/configure" --static --prefix="$prefix"
  make --jobs "$jobs" install
}

# For DASH, which needs the parser and the tree alone.
build_libxml2() {
  with_cmake "$source" -DCMAKE_C_FLAGS_RELEASE=-O1 -DLIBXML2_WITH_{C14N,CATALOG,DEBUG,DOCB,FTP,HTML,HTTP,ICONV}=OFF \
    -DLIBXML2_WITH_{LEGACY,LZMA,MODULES,PATTERN,PROGRAMS,PYTHON,READER,REGEXPS,SCHEMAS,SCHEMATRON,TESTS,VALID}=OFF \
    -DLIBXML2_WITH_{WRITER,XINCLUDE,XPATH,XPTR,ZLIB}=OFF
  sed -i 's/^Cflags:.*/& -DLIBXML_STATIC/' "$prefix/lib/pkgconfig/libxml-2.0.pc"
}

build_mbedtls() {
  # Both inputs may open connections at once.
  sed -i -E 's,^//(#define MBEDTLS_THREADING_(C|PTHREAD))$,\1,' "$source/include/mbedtls/mbedtls_config.h"
  with_cmake "$source" -DENABLE_{PROGRAMS,TESTING}=OFF -DGEN_FILES=OFF -DMBEDTLS_FATAL_WARNINGS=OFF
}

build_dav1d() {
  cat >cross.ini <<END
[binaries]
c = '$ACUITY_CROSS_CC'
ar = '${tools}ar'
strip = '${tools}strip'
windres = '${tools}windres'
[host_machine]
system = '$platform'
cpu_family = 'x86_64'
cpu = 'x86_64'
endian = 'little'
END
  meson setup . "$source" --cross-file cross.ini --prefix "$prefix" --libdir lib --buildtype release \
    --default-library static -Denable_{tools,tests}=false
  ninja -j "$jobs" install
}

build_nv-codec-headers() {
  make -C "$source" PREFIX="$prefix" install
}

# build_library NAME [FILE...]: unless its source, its recipe, the compiler and those files are as they were.
build_library() (
  local name=$1 package=("$sources/$1"_*.dsc) wanted work=$prefix/work/$1 source=$prefix/work/$1/source
  wanted=$({ declare -f "build_$name" && "$ACUITY_CROSS_CC" --version && cat "${package[0]}" "${@:2}"; } | sha256sum)
  [[ $(cat "$prefix/built/$name" 2>/dev/null) != "$wanted" ]] || return 0
  say "Building $name for $platform"
  rm -rf "$work" "$prefix/built/$name" "$prefix/licences/$name"
  mkdir -p "$work/build" "$prefix/built" "$prefix/licences/$name"
  dpkg-source --no-copy --extract "${package[0]}" "$source" &>"$work/log" || die "$(cat "$work/log")"
  cd "$work/build" || exit
  trap 'tail -n 40 "$work/log" >&2; say "error: $name did not build; see $work/log"' EXIT
  "build_$name" </dev/null &>"$work/log"
  trap - EXIT
  find "$source" -maxdepth 1 -type f \( -name 'COPYING*' -o -name 'LICEN[CS]E*' \) -exec cp -t "$prefix/licences/$name" {} +
  cp "$source/debian/copyright" "$prefix/licences/$name"
  basename "${package[0]}" .dsc >"$prefix/licences/$name/DEBIAN_SOURCE"
  echo "$wanted" >"$prefix/built/$name"
  rm -rf "$work"
)

# Those that are headers alone come from this machine, but its Vulkan headers are too old for FFmpeg.
copy_headers() {
  unpack_from_debian vulkan-headers trixie libvulkan-dev
  mkdir -p "$prefix/include" "$prefix/share/cmake"
  cp -rp /usr/include/{nlohmann,xxhash.h} "$toolchains"/vulkan-headers/usr/include/{vulkan,vk_video} "$prefix/include"
  cp -rp /usr/share/cmake/nlohmann_json "$prefix/share/cmake"
}

# GCC 12's std::filesystem::path gives UTF-8 but takes Latin-1, since msvcrt.dll has no locale for UTF-8.
mend_path_header() {
  local header mended=$prefix/libstdc++/bits/fs_path.h
  header=$(dirname "$("$ACUITY_CROSS_CXX" -print-libgcc-file-name)")/include/c++/bits/fs_path.h
  mkdir -p "${mended%/*}"
  sed 's/_UCvt : std::codecvt<wchar_t, char, std::mbstate_t>/_UCvt : std::codecvt_utf8_utf16<wchar_t>/' "$header" >"$mended"
  touch --reference "$header" "$mended"
}

build_libraries() (
  local name names=(zlib libxml2 dav1d nv-codec-headers)
  fetch_sources
  hold_lock "$prefix"
  copy_headers
  if [[ $platform == windows ]]; then mend_path_header; else names+=(mbedtls); fi
  for name in fmtlib highway expat nettle "${names[@]}"; do build_library "$name"; done
  build_library glibc "$root"/packaging/math/{CMakeLists.txt,functions.c,prelude.h}
  build_library ffmpeg <(echo "${ffmpeg_options[@]}") "${names[@]/#/$prefix/built/}"
  [[ $platform != windows ]] || build_library googletest "$root/tests/support/windows/regex.h"
)
