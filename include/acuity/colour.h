// How samples stand for colours. The numbers are those of ITU-T H.273, and others of its numbers may occur.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace acuity {

enum class Range : std::uint8_t { unspecified, limited, full };
// H.273's 5 is the same matrix as its 6, and is given as bt601 too.
enum class Matrix : std::uint8_t { bt709 = 1, unspecified = 2, bt601 = 6, bt2020 = 9, ictcp = 14 };
enum class Primaries : std::uint8_t { bt709 = 1, unspecified = 2, bt2020 = 9, smpte432 = 12 };
enum class Transfer : std::uint8_t { bt709 = 1, unspecified = 2, linear = 8, srgb = 13, pq = 16, hlg = 18 };

struct Colour {
  Range range = Range::unspecified;  // which counts as limited
  Matrix matrix = Matrix::unspecified;
  Primaries primaries = Primaries::unspecified;
  Transfer transfer = Transfer::unspecified;

  [[nodiscard]] constexpr bool is_full_range() const { return range == Range::full; }
  [[nodiscard]] constexpr bool is_hdr() const {
    return transfer == Transfer::pq || transfer == Transfer::hlg;
  }

  bool operator==(const Colour&) const = default;
};

// Such as "limited", "bt709" or "pq". Empty for what is unspecified.
[[nodiscard]] std::string_view to_string(Range range);
[[nodiscard]] std::string_view to_string(Matrix matrix);
[[nodiscard]] std::string_view to_string(Primaries primaries);
[[nodiscard]] std::string_view to_string(Transfer transfer);

// For each of those four types. It also takes FFmpeg's and libvmaf's names, and "unknown" or "" for
// unspecified.
template <class Property>
[[nodiscard]] std::optional<Property> parse_colour(std::string_view name);

}  // namespace acuity
