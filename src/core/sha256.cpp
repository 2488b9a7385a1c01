#include "core/sha256.h"

#include <nettle/base16.h>
#include <nettle/base64.h>
#include <nettle/sha2.h>

namespace acuity {
namespace {

const std::uint8_t* octets(std::string_view bytes) {
  return reinterpret_cast<const std::uint8_t*>(bytes.data());
}

}  // namespace

std::string sha256_bytes(std::string_view bytes) {
  sha256_ctx context;
  sha256_init(&context);
  sha256_update(&context, bytes.size(), octets(bytes));
  std::string sum(SHA256_DIGEST_SIZE, '\0');
  sha256_digest(&context, sum.size(), reinterpret_cast<std::uint8_t*>(sum.data()));
  return sum;
}

std::string sha256(std::string_view bytes) {
  std::string digits(BASE16_ENCODE_LENGTH(SHA256_DIGEST_SIZE), '\0');
  base16_encode_update(digits.data(), SHA256_DIGEST_SIZE, octets(sha256_bytes(bytes)));
  return digits;
}

std::string base64(std::string_view bytes) {
  std::string digits(BASE64_ENCODE_RAW_LENGTH(bytes.size()), '\0');
  base64_encode_raw(digits.data(), bytes.size(), octets(bytes));
  return digits;
}

}  // namespace acuity
