// The stage that gives SSIMULACRA 2 and Butteraugli their linear RGB, with white at 1.
#pragma once

#include "metrics/grid.h"
#include "metrics/metric.h"

namespace acuity::linear_rgb {

#include "metrics/linear_rgb/kernel_parameters.h"

inline constexpr int kChannels = 3;

// How one picture is read. One reading serves both of a pair, so equal samples give equal light.
struct Reading {
  int bits = 8;
  SampleLayout samples{};
  Decoding decoding{};
};

// `matrix` and `transfer`.
[[nodiscard]] std::vector<OptionSpec> colour_options();

// What a metric's options and the pair's colour description come to.
class Stage {
 public:
  // Throws ErrorKind::unsupported for pictures that are too small, or not SDR in BT.709's gamut.
  Stage(std::string_view metric, const PairDescription& pair, const Options& options);

  [[nodiscard]] bool is_rgb() const { return reading_.decoding.is_rgb != 0; }
  [[nodiscard]] Needs needs(int sums) const;
  [[nodiscard]] const OptionValues& choices() const { return choices_; }
  // One for each backdrop if the pictures are `blended`, and otherwise one that ignores their opacity.
  [[nodiscard]] std::vector<Reading> readings(bool blended, std::array<f32, 2> backdrops) const;

 private:
  Reading reading_;
  Needs needs_;
  OptionValues choices_;
};

[[nodiscard]] constexpr int halve(int size) { return (size + 1) / 2; }

// The scalar reference.
using Planes = std::array<Grid<f32>, kChannels>;
[[nodiscard]] Planes reference_light(const Reading& reading, const Picture& picture);
[[nodiscard]] Planes reference_halved(const Planes& planes);

// The vector code, which works on parts of rows. It may read and write kRowSlack floats past their ends.
inline constexpr int kRowSlack = 64;
using RowSet = std::array<f32*, kChannels>;
struct RowFunctions {
  // `left` is even, and goes to the start of `light`.
  void (*decode)(const Reading& reading, const Picture& picture, int y, int left, int count,
                 const RowSet& light);
  // From `count` pixels of two rows.
  void (*halve)(const RowSet& upper, const RowSet& lower, int count, const RowSet& halved);
};
[[nodiscard]] RowFunctions simd_row_functions(SimdLevel level);

// Room for `count` planes of floats, and the address of one of them.
class DevicePlanes {
 public:
  DevicePlanes(gpu::Plan& plan, int count, int width, int height)
      : size_(static_cast<std::size_t>(width) * height), first_(plan.scratch<f32>(count * size_)) {}
  [[nodiscard]] Address at(int plane) const { return first_ + plane * size_ * sizeof(f32); }

 private:
  std::size_t size_;
  Address first_;
};

// Launches a kernel of cells.k on the samples of both pictures. `whole` and `halved`, which may be null, get
// the reference's three planes and then the distorted picture's.
void launch_decoding(gpu::Plan& plan, const gpu::Kernel& kernel, const Reading& reading,
                     const DevicePlanes& whole, const DevicePlanes* halved);
[[nodiscard]] gpu::Groups cell_groups(int width, int height);

}  // namespace acuity::linear_rgb
