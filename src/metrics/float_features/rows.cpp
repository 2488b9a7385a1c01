#include "metrics/float_features/rows.h"

#include <array>
#include <utility>

namespace acuity::float_features {

void Image::operator()(int y, f32* row) const {
  const auto convert = [&](const auto* samples) {
    const f32 step = 256.0f / static_cast<f32>(1 << bits_);
    std::transform(samples, samples + width(), row, [step](f32 sample) { return sample * step - 128; });
  };
  if (rows_ != nullptr) {
    std::copy_n((*rows_)[y], width(), row);
  } else if (bits_ > 8) {
    convert(plane_.row<u16>(y));
  } else {
    convert(plane_.row<u8>(y));
  }
}

f32 OrderedSum::take() {
  add_waiting_rows();
  return std::exchange(total_, 0);
}

void OrderedSum::add_waiting_rows() {
  std::array<f32, kBatch> sums{};
  for (int x = 0; x < rows_.width(); ++x) {
    for (int row = 0; row < kBatch; ++row) sums[row] += rows_[row][x];
  }
  for (int row = 0; row < waiting_; ++row) total_ += sums[row];
  waiting_ = 0;
}

}  // namespace acuity::float_features
