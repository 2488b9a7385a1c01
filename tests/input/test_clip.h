// Clips whose every sample is known, as the bytes of raw and Y4M files.
#pragma once

#include <fmt/core.h>

#include <cstdint>
#include <string>
#include <vector>

#include "acuity/picture.h"

namespace acuity::test {

struct TestClip {
  Format format;
  int frames = 3;
  int noise = 0;  // the most that is added to a sample; clips that differ only in this look alike

  int sample(int frame, int plane, int x, int y) const {
    std::uint32_t hash =
        (x + 1U) * 0x9E3779B1U ^ (y + 1U) * 0x85EBCA6BU ^ (frame * 3U + plane + 1) * 0xC2B2AE35U;
    hash = (hash ^ hash >> 15) * 0x2C1B3C6DU;
    const int scale = 1 << (format.bits - 8);
    const int pattern = (x * 3 + y * 5 + frame * 7 + plane * 40) % 160 * scale;
    return pattern + static_cast<int>((hash >> 16) % (32 * scale) + (hash >> 5) % (noise + 1));
  }

  std::string frame_bytes(int frame) const {
    std::string bytes;
    for (int plane = 0; plane < (format.chroma == Chroma::grey ? 1 : 3); ++plane) {
      const int width = plane > 0 && format.chroma != Chroma::yuv444 ? (format.width + 1) / 2 : format.width;
      const int height =
          plane > 0 && format.chroma == Chroma::yuv420 ? (format.height + 1) / 2 : format.height;
      for (int i = 0; i < width * height; ++i) {
        const int value = sample(frame, plane, i % width, i / width);
        bytes += static_cast<char>(value & 0xFF);
        if (format.bits > 8) bytes += static_cast<char>(value >> 8);
      }
    }
    return bytes;
  }

  std::string raw() const { return frames_with(""); }

  std::string y4m() const {
    const std::array<const char*, 4> names{"mono", "420", "422", "444"};
    std::string tag = names.at(static_cast<std::size_t>(format.chroma));
    if (format.bits > 8) tag += fmt::format("{}{}", format.chroma == Chroma::grey ? "" : "p", format.bits);
    return y4m("F25:1 Ip A1:1 C" + tag);
  }

  std::string y4m(const std::string& tags, const std::string& marker = "FRAME\n") const {
    return fmt::format("YUV4MPEG2 W{} H{} {}\n{}", format.width, format.height, tags, frames_with(marker));
  }

  std::string frames_with(const std::string& marker) const {
    std::string bytes;
    for (int frame = 0; frame < frames; ++frame) bytes += marker + frame_bytes(frame);
    return bytes;
  }
};

// Buffers for a picture, whose bytes start as kUntouched.
class TestPicture {
 public:
  static constexpr std::byte kUntouched{0xA5};

  explicit TestPicture(const Format& format, int padding = 0) : format_(format) {
    for (int plane = 0; plane < kMaxPlanes; ++plane) {
      const int stride = format.plane_width(plane) * format.sample_bytes() + padding;
      bytes_[plane].assign(static_cast<std::size_t>(stride) * format.plane_height(plane), kUntouched);
      view[plane] = {bytes_[plane].data(), stride, format.plane_width(plane), format.plane_height(plane)};
    }
  }

  // Of the planes in the view: the first sample that is not `expected(plane, x, y)`, or a row whose padding
  // was written. Empty if all is well.
  template <class Expected>
  std::string first_fault(Expected expected) const {
    for (int plane = 0; plane < kMaxPlanes; ++plane) {
      const WritablePlane& rows = view[plane];
      for (int y = 0; rows.data != nullptr && y < rows.height; ++y) {
        for (int x = 0; x < rows.width; ++x) {
          const int value = format_.bits > 8 ? rows.row<std::uint16_t>(y)[x] : rows.row<std::uint8_t>(y)[x];
          if (value != expected(plane, x, y))
            return fmt::format("plane {} has {} at {},{}", plane, value, x, y);
        }
        for (int i = rows.width * format_.sample_bytes(); i < rows.stride; ++i) {
          if (rows.row<std::byte>(y)[i] != kUntouched) return fmt::format("padding of plane {}", plane);
        }
      }
    }
    return {};
  }

  std::string first_fault(const TestClip& clip, int frame) const {
    return first_fault([&](int plane, int x, int y) { return clip.sample(frame, plane, x, y); });
  }

  WritablePicture view;

 private:
  Format format_;
  std::array<std::vector<std::byte>, kMaxPlanes> bytes_;
};

}  // namespace acuity::test
