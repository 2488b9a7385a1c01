#!/usr/bin/env bash
# install_test.sh CMAKE BUILD_FOLDER CXX_COMPILER
# Installs the build, and builds and runs the examples against that copy.
set -euo pipefail
cmake=$1 build=$2 cxx=$3
examples=$(cd "$(dirname "${BASH_SOURCE[0]}")/../../examples" && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
unset ACUITY_BACKEND ACUITY_DEVICE ACUITY_THREADS DESTDIR

fail() {
  echo "$*" >&2
  exit 1
}

"$cmake" --install "$build" --prefix "$scratch/prefix"
[[ -z $(find prefix -name 'libvmaf*' -o -name vmaf) ]] || fail "a plain install holds files with libvmaf's names"
"$cmake" -S "$examples" -B cpp -DCMAKE_PREFIX_PATH="$scratch/prefix" -DCMAKE_CXX_COMPILER="$cxx"
"$cmake" --build cpp
cpp/score | tee cpp.txt
[[ $(grep -c -E '^frame [0-7]: [0-9]{2}\.[0-9]+$' cpp.txt) == 8 ]] || fail "the C++ example gives no 8 scores"
python3 "$examples/../scripts/demo_pair.py" demo
wanted=$(prefix/bin/acuity demo/ref.y4m demo/dis.y4m --print vmaf --quiet)
[[ $(cpp/compare demo/ref.y4m demo/dis.y4m) == "demo/dis.y4m: $wanted, pass" ]] ||
  fail "the example on files does not give the command's $wanted"

# The component works alone, and wherever it is moved.
"$cmake" --install "$build" --prefix "$scratch/first_place" --component libvmaf
mv first_place moved
PKG_CONFIG_PATH=$(dirname "$(find "$scratch/moved" -name libvmaf.pc)")
export PKG_CONFIG_PATH
libdir=$(pkg-config --variable=libdir libvmaf)
pkg-config --exists 'libvmaf >= 3.0.0'

diff <(nm -D --defined-only "$libdir/libvmaf.so.3" | awk '{ print $3 }' | sort) \
  <(find moved -name '*.h' -exec cat {} + | tr '\n' ' ' | grep -o -E 'VMAF_EXPORT [a-z][^(;#]*\(' |
    grep -o -E 'vmaf_[a-z_]+\($' | tr -d '(' | sort) || fail "the exports are not what the headers declare"

# run_c_example [PKG_CONFIG_FLAG]
run_c_example() {
  local flags
  read -r -a flags <<<"$(pkg-config --cflags --libs "$@" libvmaf)"
  "${CC:-cc}" -std=c99 -pedantic -Wall -Wextra -Werror "$examples/score.c" -o score "${flags[@]}"
  LD_LIBRARY_PATH=$libdir ./score | diff - cpp.txt
}

run_c_example
[[ $(readelf -d score) == *'[libvmaf.so.3]'* ]] || fail "the C example does not load libvmaf.so.3"
rm "$libdir"/libvmaf.so*
run_c_example --static
[[ $(readelf -d score) != *libvmaf* ]] || fail "the C example is not linked statically"
