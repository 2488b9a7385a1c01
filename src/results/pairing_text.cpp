#include "results/pairing_text.h"

#include <fmt/core.h>

#include <array>

namespace acuity {
namespace {

std::string frames_text(std::int64_t first, std::int64_t count, std::string_view one, std::string_view many) {
  if (count == 1) return fmt::format("frame {} {}", first, one);
  return fmt::format("frames {} to {} {}", first, first + count - 1, many);
}

}  // namespace

std::string_view to_string(Align align) {
  return std::array{"off", "warn", "auto"}.at(static_cast<std::size_t>(align));
}

std::string_view to_string(PairingFault::Kind kind) {
  return std::array{"dropped", "repeated", "extra", "retimed"}.at(static_cast<std::size_t>(kind));
}

std::string to_string(const PairingFault& fault) {
  const auto [kind, reference, encode, count] = fault;
  switch (kind) {
    case PairingFault::Kind::dropped:
      return fmt::format("reference {} missing", frames_text(reference, count, "is", "are"));
    case PairingFault::Kind::repeated:
      return fmt::format("{} reference frame {}", frames_text(encode, count, "repeats", "repeat"), reference);
    case PairingFault::Kind::extra:
      return fmt::format("{} not in the reference", frames_text(encode, count, "is", "are"));
    case PairingFault::Kind::retimed:
      break;
  }
  return fmt::format("frame {} shows reference frame {}, out of step with its time", encode, reference);
}

std::string rate_text(const SourceInfo& source) {
  return source.rate ? fmt::format("{:.5g}", source.rate->value()) : "unknown";
}

}  // namespace acuity
