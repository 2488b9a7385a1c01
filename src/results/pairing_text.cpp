#include "results/pairing_text.h"

#include <fmt/core.h>

#include <array>

namespace acuity {
namespace {

std::string frames_text(std::int64_t first, std::int64_t count, std::string_view one, std::string_view many) {
  if (count == 1) return fmt::format("frame {}{}", first, one);
  return fmt::format("frames {} to {}{}", first, first + count - 1, many);
}

}  // namespace

std::string_view to_string(Align align) {
  return std::array{"off", "warn", "auto"}.at(static_cast<std::size_t>(align));
}

std::string_view to_string(PairingFault::Kind kind) {
  return std::array{"dropped",   "repeated", "extra",  "retimed",         "frozen",
                    "unrelated", "skipped",  "leader", "reference_leader"}
      .at(static_cast<std::size_t>(kind));
}

std::string to_string(const PairingFault& fault) {
  const auto [kind, reference, encode, count] = fault;
  switch (kind) {
    case PairingFault::Kind::dropped:
      return fmt::format("reference {} missing", frames_text(reference, count, " is", " are"));
    case PairingFault::Kind::repeated:
      return fmt::format("{} reference frame {}", frames_text(encode, count, " repeats", " repeat"),
                         reference);
    case PairingFault::Kind::frozen:
      return fmt::format("the picture stands still during reference {}",
                         frames_text(reference, count, "", ""));
    case PairingFault::Kind::unrelated:
      return fmt::format(
          "reference {} paired with other pictures; it may be another video, cropped, or further out of step",
          frames_text(reference, count, " is", " are"));
    case PairingFault::Kind::skipped:
      return fmt::format("time stamps pass over reference {}", frames_text(reference, count, "", ""));
    case PairingFault::Kind::reference_leader:
      return fmt::format("reference {} a leader that the encode lacks",
                         frames_text(reference, count, " is", " are"));
    case PairingFault::Kind::leader:
    case PairingFault::Kind::extra:
      return fmt::format("{} not in the reference", frames_text(encode, count, " is", " are"));
    case PairingFault::Kind::retimed:
      break;
  }
  return fmt::format("frame {} shows reference frame {}, out of step with its time", encode, reference);
}

std::string rate_text(const SourceInfo& source) {
  return source.rate ? fmt::format("{:.5g}", source.rate->value()) : "unknown";
}

}  // namespace acuity
