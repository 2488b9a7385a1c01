// What is known of an input.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "acuity/colour.h"
#include "acuity/picture.h"

namespace acuity {

// Both parts are positive.
struct Fraction {
  int numerator = 1;
  int denominator = 1;

  [[nodiscard]] static std::optional<Fraction> of(int numerator, int denominator) {
    if (numerator <= 0 || denominator <= 0) return std::nullopt;
    return Fraction{numerator, denominator};
  }
  [[nodiscard]] double value() const { return static_cast<double>(numerator) / denominator; }
};

// What makes a stored picture upright: rows become columns first, and then it is mirrored.
struct Orientation {
  bool transposed = false;
  bool mirror_x = false;
  bool mirror_y = false;

  bool operator==(const Orientation&) const = default;
};

struct PictureSize {
  int width = 0;
  int height = 0;

  bool operator==(const PictureSize&) const = default;
};

// What has decoded an input. Its first few frames, which are inspected, come from software in any case.
struct DecoderUse {
  enum class Kind { software, hardware, both } kind = Kind::software;  // both if hardware gave up
  int decoders = 1;                                                    // side by side, at most
  bool gave_up = false;                                                // they, so that one went on alone
};

struct SourceInfo {
  std::optional<std::string> path;  // none for standard input; an address is redacted
  std::string name;                 // for messages, with its quotes
  std::string container;            // "raw", "y4m", or FFmpeg's name
  std::string codec;                // FFmpeg's names; empty for raw and Y4M
  std::string pixel_format;
  std::vector<std::string> parts;  // the local files that it reads beyond its path: segments or images
  bool is_one_file = false;        // whether one regular file holds all its pictures
  std::optional<int> stream;       // among the video streams or variants, if there are several

  Format format;                         // the planar format that holds the first picture, upright
  std::string rare_chroma;               // such as "4:1:1", if the stored layout is not that of `format`
  std::optional<PictureSize> uncropped;  // upright, if the container's crop was applied
  Orientation orientation;
  bool rgb = false;
  bool alpha = false;  // a decoded picture has it
  Colour colour;       // as tagged; RGB has no range and no matrix
  bool interlaced = false;
  bool bottom_field_first = false;
  std::optional<Fraction> sample_aspect;
  std::optional<Fraction> rate;  // frames per second; raw video and images have none

  std::optional<std::int64_t> bytes;            // of a regular file
  std::optional<std::int64_t> expected_frames;  // an estimate
  // These may change while frames are read.
  std::optional<std::int64_t> bitrate;  // of the video alone, in bits per second
  std::vector<std::string> changes;     // such as "640x360 yuv420p from frame 48"
  std::optional<DecoderUse> decoding;

  [[nodiscard]] bool is_decoded() const { return !codec.empty(); }
};

}  // namespace acuity
