#include "core/sha256.h"

#include <fmt/format.h>

#include <array>
#include <bit>
#include <cmath>

#include "core/numbers.h"

namespace acuity {
namespace {

constexpr std::size_t kBlockBytes = 64;
constexpr int kRounds = 64;

using HashState = std::array<u32, 8>;

// The first 32 bits of the fractions of the square or cube roots of the first primes. A double has 18 to
// spare.
template <std::size_t kCount>
std::array<u32, kCount> root_fractions(double (*root)(double)) {
  std::array<u32, kCount> fractions{};
  std::size_t found = 0;
  for (int number = 2; found < kCount; ++number) {
    int divisor = 2;
    while (number % divisor != 0) ++divisor;
    if (divisor == number) fractions[found++] = static_cast<u32>(std::ldexp(std::fmod(root(number), 1), 32));
  }
  return fractions;
}

void absorb_block(std::string_view block, HashState& state) {
  using std::rotr;
  static const auto kConstants = root_fractions<kRounds>(std::cbrt);
  std::array<u32, kRounds> words{};
  for (std::size_t i = 0; i < kBlockBytes; ++i) words[i / 4] = words[i / 4] << 8 | static_cast<u8>(block[i]);
  for (int i = 16; i < kRounds; ++i) {
    const u32 far = words[i - 15];
    const u32 near = words[i - 2];
    words[i] = words[i - 16] + (rotr(far, 7) ^ rotr(far, 18) ^ far >> 3) + words[i - 7] +
               (rotr(near, 17) ^ rotr(near, 19) ^ near >> 10);
  }
  HashState working = state;
  for (int i = 0; i < kRounds; ++i) {
    const auto [a, b, c, d, e, f, g, h] = working;
    const u32 chosen =
        h + (rotr(e, 6) ^ rotr(e, 11) ^ rotr(e, 25)) + ((e & f) ^ (~e & g)) + kConstants[i] + words[i];
    const u32 majority = (rotr(a, 2) ^ rotr(a, 13) ^ rotr(a, 22)) + ((a & b) ^ (a & c) ^ (b & c));
    working = {chosen + majority, a, b, c, d + chosen, e, f, g};
  }
  for (std::size_t i = 0; i < state.size(); ++i) state[i] += working[i];
}

}  // namespace

std::string sha256(std::string_view bytes) {
  std::string padded = std::string(bytes) + '\x80';
  padded.resize(round_up(padded.size() + sizeof(u64), kBlockBytes) - sizeof(u64));
  for (int shift = 56; shift >= 0; shift -= 8) padded += static_cast<char>(u64{8} * bytes.size() >> shift);

  HashState state = root_fractions<8>(std::sqrt);
  for (std::size_t at = 0; at < padded.size(); at += kBlockBytes)
    absorb_block(std::string_view(padded).substr(at), state);
  return fmt::format("{:08x}", fmt::join(state, ""));
}

}  // namespace acuity
