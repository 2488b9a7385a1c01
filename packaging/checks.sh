# shellcheck shell=bash
# What check-portable and check-windows share. It leaves the shell in a scratch folder.
# shellcheck source=scripts/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/../scripts/common.sh"
# shellcheck source=scripts/toolchains.sh
source "$root/scripts/toolchains.sh"
# shellcheck source=packaging/portable.sh
source "$root/packaging/portable.sh"
packages=$root/build/packages
ordinary=$root/build/bin/acuity

install_test_packages
install_packages openssl
build release bin/acuity
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch" || exit
unset PYTHONPATH ACUITY_MODULE_DIR ACUITY_MODEL_DIR

# check_math LAUNCHER: the platform's mathematical functions against this machine's, which must be Debian 12's.
check_math() {
  local compile=(-O1 -fno-builtin -ffp-contract=off -D__CRT__NO_INLINE "$root/packaging/math/fingerprint.c")
  gcc "${compile[@]}" -lm -o own
  "$ACUITY_CROSS_CC" "${compile[@]}" "$prefix/lib/libacuity_math.a" -lm -o packaged.exe
  ./own >own.txt
  "$1" ./packaged.exe | tr -d '\r' | diff own.txt - >&2 || die "the packages' mathematical functions differ from this machine's"
  echo "ok: mathematical functions"
}

# check_command COMMAND
check_command() {
  local conformance=$root/../shared/tools/conformance
  python3 "$root/tests/packages/package_test.py" "$1" "$ordinary"
  VK_ICD_FILENAMES=$(lavapipe_driver) "$1" -r ref.y4m -d dis.y4m --backend vulkan --no_prediction --feature psnr \
    --frame_cnt 1 --quiet
  [[ ! -f $conformance ]] || python3 "$conformance" "$root/tests/packages/same_bits.py" --backend cpu "$1" "$ordinary"
}

python3 "$root/scripts/demo_pair.py" .
