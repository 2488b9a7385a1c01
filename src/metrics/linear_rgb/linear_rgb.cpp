// Settles how samples become light, and plans that for a device.
#include "metrics/linear_rgb/linear_rgb.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/colour_matrix.h"

namespace acuity::linear_rgb {
namespace {

constexpr int kLeastSide = 8;
constexpr int kMostRowsOfBt601 = 650;

Error refusal(std::string_view metric, std::string_view reason) {
  return {ErrorKind::unsupported, fmt::format("{} {}", metric, reason)};
}

void require_sdr(std::string_view metric, const Colour& colour) {
  if (colour.is_hdr()) {
    throw refusal(
        metric, fmt::format("was made for SDR, but these pictures are HDR ({})", to_string(colour.transfer)));
  }
  constexpr std::array<std::string_view, 4> kWide{"bt2020", "smpte428", "smpte431", "smpte432"};
  if (const std::string_view name = to_string(colour.primaries); std::ranges::count(kWide, name) > 0) {
    throw refusal(metric,
                  fmt::format("was made for BT.709's gamut, but these pictures have the primaries {}", name));
  }
}

Matrix choose_matrix(std::string_view metric, const PairDescription& pair, const std::string& wish) {
  const Matrix matrix = parse_colour<Matrix>(wish).value_or(pair.reference_colour.matrix);
  if (matrix == Matrix::unspecified) return pair.height > kMostRowsOfBt601 ? Matrix::bt709 : Matrix::bt601;
  if (luma_weights(matrix)) return matrix;
  throw refusal(metric,
                fmt::format("cannot read the matrix {}; its option matrix names another", to_string(matrix)));
}

// Cameras' curves are all shown with BT.1886.
bool choose_srgb(std::string_view metric, const PairDescription& pair, const std::string& wish) {
  if (wish != "auto") return wish == "srgb";
  constexpr std::array<std::string_view, 4> kOthers{"linear", "log100", "log316", "smpte428"};
  const Transfer tagged = pair.reference_colour.transfer;
  if (std::ranges::count(kOthers, to_string(tagged)) > 0) {
    throw refusal(metric,
                  fmt::format("cannot read the transfer function {}; its option transfer names another",
                              to_string(tagged)));
  }
  return pair.source.rgb_bits != 0 || tagged == Transfer::srgb;
}

void set_ycbcr(Decoding& decoding, Matrix matrix, int bits, bool full_range) {
  const auto [red, blue] = luma_weights(matrix).value_or(std::pair(0.0, 0.0));
  const int step = 1 << (bits - 8);
  const double unit = 1.0 / kChromaUnit / (full_range ? decoding.peak : 224 * step);
  decoding.chroma_zero = 128 * step * kChromaUnit;
  if (!full_range) {
    decoding.black = static_cast<f32>(16 * step);
    decoding.gain = static_cast<f32>(1.0 / (219 * step));
  }
  decoding.red_of_cr = static_cast<f32>(2 * (1 - red) * unit);
  decoding.blue_of_cb = static_cast<f32>(2 * (1 - blue) * unit);
  decoding.green_of_cr = static_cast<f32>(-2 * (1 - red) * red / (1 - red - blue) * unit);
  decoding.green_of_cb = static_cast<f32>(-2 * (1 - blue) * blue / (1 - red - blue) * unit);
}

}  // namespace

std::vector<OptionSpec> colour_options() {
  return {
      {.name = "matrix",
       .default_value = std::string("auto"),
       .choices = {"auto", "bt709", "bt601", "bt2020"},
       .help =
           "of YCbCr; auto takes the reference's tag, or else bt709 above 650 rows and bt601 up to there"},
      {.name = "transfer",
       .default_value = std::string("auto"),
       .choices = {"auto", "bt1886", "srgb"},
       .help = "the display's curve; auto is srgb for RGB, stills and what is tagged so, and else bt1886"}};
}

Stage::Stage(std::string_view metric, const PairDescription& pair, const Options& options) {
  require_size(metric, pair, kLeastSide, kLeastSide);
  require_sdr(metric, pair.reference_colour);
  require_sdr(metric, pair.distorted_colour);
  const bool rgb = pair.source.rgb_bits != 0;
  const bool srgb = choose_srgb(metric, pair, options.text("transfer"));
  const int bits = rgb ? pair.source.rgb_bits : pair.bits;
  const int peak = (1 << bits) - 1;
  reading_ = {.bits = bits,
              .samples = {pair.width, pair.height, pair.chroma_width(), pair.chroma_height(),
                          pair.chroma_shift_x(), pair.chroma_shift_y()},
              .decoding = {.peak = peak,
                           .is_rgb = rgb ? 1 : 0,
                           .is_srgb = srgb ? 1 : 0,
                           .gain = static_cast<f32>(1.0 / peak),
                           .backdrop = -1}};
  choices_ = {{"matrix", "rgb"}, {"transfer", srgb ? "srgb" : "bt1886"}};
  const PlaneSet planes = rgb || pair.chroma != Chroma::grey ? kAllPlanes : kLuma;
  needs_ = {.reference = planes, .distorted = planes, .whole_chroma = pair.source.whole_chroma};
  if (rgb) {
    needs_.rgb = pair.source.rgb_format(pair);
    return;
  }
  const Matrix matrix = choose_matrix(metric, pair, options.text("matrix"));
  set_ycbcr(reading_.decoding, matrix, bits, pair.reference_colour.is_full_range());
  choices_["matrix"] = to_string(matrix);
}

Needs Stage::needs(int sums) const {
  Needs needs = needs_;
  needs.sums = sums;
  return needs;
}

std::vector<Reading> Stage::readings(bool blended, std::array<f32, 2> backdrops) const {
  if (!blended || !is_rgb()) return {reading_};
  std::vector<Reading> all(backdrops.size(), reading_);
  for (std::size_t i = 0; i < all.size(); ++i) all[i].decoding.backdrop = backdrops[i];
  return all;
}

gpu::Groups cell_groups(int width, int height) {
  return {divide_up(halve(width), kCellColumns), divide_up(halve(height), kCellRows)};
}

void launch_decoding(gpu::Plan& plan, const gpu::Kernel& kernel, const Reading& reading,
                     const DevicePlanes& whole, const DevicePlanes* halved) {
  for (const int side : {0, 1}) {
    const auto plane = [&](int index) { return side == 0 ? plan.reference(index) : plan.distorted(index); };
    plan.launch(kernel, cell_groups(reading.samples.width, reading.samples.height),
                CellParameters{.first = plane(0).address,
                               .second = plane(1).address,
                               .third = plane(2).address,
                               .whole = whole.at(side * kChannels),
                               .halved = halved != nullptr ? halved->at(side * kChannels) : 0,
                               .luma_stride = plane(0).stride,
                               .chroma_stride = plane(1).stride,
                               .samples = reading.samples,
                               .decoding = reading.decoding});
  }
}

}  // namespace acuity::linear_rgb
