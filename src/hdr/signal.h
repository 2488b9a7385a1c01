// The pictures that an HDR model can take, and those that it scores.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "acuity/colour.h"
#include "acuity/picture.h"

namespace acuity::hdr {

struct Signal {
  Format format;
  Colour colour;

  bool operator==(const Signal&) const = default;
};

inline constexpr Colour kIctcp{Range::limited, Matrix::ictcp, Primaries::bt2020, Transfer::pq};

// The codes from black to white or across all chroma, and the code of black or of grey.
struct Levels {
  int span = 0;
  int zero = 0;
};

[[nodiscard]] Levels levels_of(const Signal& signal, int plane);

// 16-bit 4:2:0, with a shorter side of `display` if there is one. Throws ErrorKind::unsupported.
[[nodiscard]] Format converted_format(const Format& reference, std::optional<int> display);

// Why libvmaf would not score the two on one display. Empty if it would.
[[nodiscard]] std::string shape_mismatch(const Format& reference, const Format& encode,
                                         std::optional<int> display);

// Those of "primaries", "trc" and "matrix" that are unspecified, each between the two texts, as a list for a
// message. An unspecified range counts as limited.
[[nodiscard]] std::string unknown_parts(const Colour& colour, std::string_view before = {},
                                        std::string_view after = {});

// Gives a pair of which nothing but a range is known the colour that a model assumes, if it does. Returns
// whether it did.
bool assume_colour(const std::optional<Colour>& assumed, Colour& reference, Colour& encode);

inline constexpr std::string_view kAssumedColourWarning =
    "the pictures have no colour tags, and are taken to have the colour that the model assumes";

// Whether HDR-VMAF is the default model where both sides have such a colour. libvmaf does not know HLG.
[[nodiscard]] bool wants_hdr_model(const Colour& colour, bool as_libvmaf);

// Whether a side is odd where chroma is subsampled, which cannot be converted.
[[nodiscard]] bool splits_chroma(const Format& format);

// Throws ErrorKind::unsupported for pictures that cannot be converted. `name` says whose they are.
void require_convertible(const Signal& signal, std::string_view name);

}  // namespace acuity::hdr
