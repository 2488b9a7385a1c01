// Finds the area that two clips have in common: without bars, padding, or what one of them has cut off.
#pragma once

#include "input/pairing.h"
#include "input/pairing/samples.h"

namespace acuity {

// Less the rows and columns at the edges that are black. All of it for a black picture.
[[nodiscard]] Area area_within_bars(const PictureBuffer& picture);
[[nodiscard]] Area enclosing(const Area& a, const Area& b);

// Whether scaling one whole area to the other is the obvious way: equal sizes, or a ladder's.
[[nodiscard]] bool has_plain_framing(const Framing& whole);

// What sizes alone suggest, each centred: the same scale, or the same width or height.
[[nodiscard]] std::vector<Framing> likely_framings(const Framing& whole);

// `whole`, unless the pictures clearly fit better with some of either left out.
[[nodiscard]] Framing find_framing(std::span<const PicturePair> pairs, const Framing& whole);
[[nodiscard]] std::optional<Observation> describe_framing(const PicturePair& pair, const Framing& whole,
                                                          const Framing& found);

// The framing moved by whole pixels of the encode, if the pictures then fit far better.
[[nodiscard]] std::optional<Framing> find_shift(std::span<const PicturePair> pairs, const Framing& framing);
[[nodiscard]] Observation describe_shift(const Framing& framing, const Framing& moved);

}  // namespace acuity
