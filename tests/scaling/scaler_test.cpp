#include <gmock/gmock.h>

#include <random>

#include "engine/unpacking.h"
#include "input/picture_buffer.h"
#include "support/emulated/device.h"
#include "support/processors.h"

namespace acuity::test {
namespace {

using scaling::Scaler;
using scaling::Side;

template <class Value>
PictureBuffer painted(const Format& format, Value value_at) {
  PictureBuffer picture(format);
  for (int z = 0; z < kMaxPlanes; ++z) {
    const WritablePlane& plane = picture.writable()[z];
    for (int y = 0; y < plane.height; ++y) {
      for (int x = 0; x < plane.width; ++x) {
        const int value = value_at(x, y, z);
        format.bits == 8 ? plane.row<u8>(y)[x] = value : plane.row<u16>(y)[x] = value;
      }
    }
  }
  return picture;
}

std::string bytes_of(const PictureBuffer& picture) {
  std::string bytes;
  for (const Plane& plane : picture.view()) bytes.append(plane.row<char>(0), plane.stride * plane.height);
  return bytes;
}

std::string scaled(const Scaler& scaler, const PictureBuffer& from, const Format& format, SimdLevel level) {
  PictureBuffer to(format);
  scaler.scale(from.view(), to.writable(), level);
  return bytes_of(to);
}

std::string scaled(const Scaler& scaler, const PictureBuffer& from, const Format& format,
                   gpu::Device& device) {
  const auto words = gpu::upload(device, std::as_bytes(scaler.words()));
  const auto program = device.make_program(gpu::Queue::compute);
  const PictureBuffer shape(format);
  std::string bytes;
  for (int index = 0; index < kMaxPlanes; ++index) {
    const Plane source = from.view()[index];
    const Plane target = shape.view()[index];
    std::vector samples(source.data, source.data + source.stride * source.height);
    samples.resize(round_up(samples.size(), std::size_t{4}));
    const std::size_t size = target.stride * target.height;
    const std::size_t room = round_up(size, std::size_t{4});
    const auto in = gpu::upload(device, samples);
    const auto out = device.allocate(room, gpu::Place::device);
    const auto host = device.allocate(room, gpu::Place::host);
    program->record(
        std::array{gpu::Stage{scale_plane({in->address(), static_cast<int>(source.stride)},
                                          {out->address(), target.width, target.width, target.height},
                                          scaler.plane(index), words->address())},
                   gpu::Stage{gpu::Copy{{host.get()}, {out.get()}, room}}});
    program->submit({});
    program->wait();
    bytes.append(reinterpret_cast<const char*>(host->data()), size);
  }
  return bytes;
}

u32 crc32_of(const std::string& bytes) {
  u32 crc = ~0U;
  for (const char byte : bytes) {
    crc ^= static_cast<u8>(byte);
    for (int bit = 0; bit < 8; ++bit) crc = crc >> 1 ^ (crc % 2 == 1 ? 0xedb88320 : 0);
  }
  return ~crc;
}

// The sums are those of libswscale 5.1's pictures.
TEST(Scaler, GivesTheBitsOfLibswscale) {
  for (const auto& [from_bits, to, full_range, filter, sum] :
       std::initializer_list<std::tuple<int, Format, bool, const char*, u32>>{
           {8, {50, 29, 8}, false, "bicubic", 0xc9d719f1},
           {8, {50, 29, 10}, false, "bicubic", 0xc60369f4},
           {10, {50, 29, 10}, false, "bicubic", 0x312c8645},
           {8, {50, 29, 8}, true, "bicubic", 0x057ff29b},
           {8, {14, 9, 8}, false, "bicubic", 0x152ad1d8},
           {8, {50, 29, 8}, false, "lanczos", 0x3395a6d9},
           {8, {50, 29, 8}, false, "bilinear", 0x50c7e150}}) {
    const Format from{33, 19, from_bits};
    const PictureBuffer picture = painted(from, [&from](int x, int y, int z) {
      return (37 * x * x + 101 * y * y + 59 * x * y + 83 * z) % (1 << from.bits);
    });
    const auto scaler = Scaler::make({from, full_range}, {to}, filter);
    EXPECT_EQ(crc32_of(scaled(*scaler, picture, to, SimdLevel::reference)), sum) << to_string(to) << filter;
  }
}

TEST(Scaler, LeavesToTheLibraryWhatItWouldDoOtherwise) {
  const Format format{64, 64, 10};
  EXPECT_EQ(Scaler::make({format}, {{96, 96, 10}}, "spline"), nullptr);
  EXPECT_EQ(Scaler::make({format}, {{96, 96, 8}}, "bicubic"), nullptr);
  EXPECT_EQ(Scaler::make({format}, {{96, 96, 16}}, "bicubic"), nullptr);
  EXPECT_EQ(Scaler::make({format}, {{96, 6, 10}}, "bicubic"), nullptr);
  EXPECT_EQ(Scaler::make({{400, 64, 10}}, {{16, 64, 10}}, "bicubic"), nullptr);
  EXPECT_EQ(Scaler::make({format}, {{96, 96, 10}, true}, "bicubic"), nullptr);
  EXPECT_EQ(Scaler::make({format, true}, {{64, 64, 12}, true}, "bicubic"), nullptr);
}

// `where` is a SIMD level or a device.
template <class Where>
void expect_reference_bits(Where& where, int rounds) {
  std::mt19937 random(7);
  const auto any = [&random](int least, int most) {
    return least + static_cast<int>(random() % (most - least + 1));
  };
  for (int round = 0; round < rounds; ++round) {
    const auto any_format = [&](int bits) {
      return Format{any(8, 150), any(8, 60), bits, static_cast<Chroma>(any(1, 3))};
    };
    const Side from{any_format(any(8, 10)), any(0, 2) == 0};
    Side to{any_format(std::max(from.format.bits, std::array{8, 8, 10, 12}.at(any(0, 3))))};
    if (round % 5 == 0) to.format.width = from.format.width;
    const auto scaler = Scaler::make(from, to, std::array{"bicubic", "bilinear", "lanczos"}.at(round % 3));
    if (!scaler) continue;
    // Black beside white overshoots both ways, and deep samples also exceed their depth.
    const PictureBuffer picture =
        painted(from.format, [&](int, int y, int) { return y % 8 < 4 ? any(0, 1) * 65535 : any(0, 1023); });
    EXPECT_TRUE(scaled(*scaler, picture, to.format, where) ==
                scaled(*scaler, picture, to.format, SimdLevel::reference))
        << to_string(from.format) << " to " << to_string(to.format);
  }
}

using FastScaler = ProcessorTest;

TEST_P(FastScaler, GivesTheBitsOfTheReference) {
  if (GetParam().backend == Backend::cpu) return expect_reference_bits(GetParam().level, 150);
  expect_reference_bits(*shared_device(GetParam().backend), 40);
}

ACUITY_ON_FAST_PROCESSORS(FastScaler);

TEST(EmulatedScaler, StaysWithinItsBuffers) { expect_reference_bits(*emulated::make_device({}), 15); }

}  // namespace
}  // namespace acuity::test
