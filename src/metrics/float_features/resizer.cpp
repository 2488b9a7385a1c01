#include "metrics/float_features/resizer.h"

namespace acuity::float_features {

Resizer::Resizer(ResizeMethod method, int width, int height, int new_width, int new_height)
    : normalises_(method == ResizeMethod::lanczos4),
      column_taps_(axis_taps(method, width, new_width)),
      row_taps_(axis_taps(method, height, new_height)),
      recent_(width, static_cast<int>(row_taps_.size())),
      total_weights_(new_width),
      result_(new_width, new_height) {}

Resizer::AxisTaps Resizer::axis_taps(ResizeMethod method, int size, int new_size) {
  AxisTaps all;
  for (int position = 0; position < new_size; ++position) {
    const std::vector<Tap> taps = resampling_taps(method, position, size, new_size);
    all.resize(taps.size());
    for (std::size_t k = 0; k < taps.size(); ++k) all[k].push_back(taps[k]);
  }
  return all;
}

int Resizer::last_row_read_by(int y) const {
  int last = 0;
  for (const std::vector<Tap>& taps : row_taps_) last = std::max(last, taps[y].index);
  return last;
}

void Resizer::make_row(int y) {
  const int width = result_.width();
  f32* const __restrict out = result_[y];
  f32* const __restrict totals = total_weights_.data();
  std::fill_n(out, width, 0.0f);
  std::fill_n(totals, width, 0.0f);
  for (const std::vector<Tap>& rows : row_taps_) {
    const Tap row = rows[y];
    const f32* const source = recent_[row.index % recent_.count()];
    for (const std::vector<Tap>& columns : column_taps_) {
      for (int x = 0; x < width; ++x) out[x] += row.weight * columns[x].weight * source[columns[x].index];
      if (!normalises_) continue;
      for (int x = 0; x < width; ++x) totals[x] += row.weight * columns[x].weight;
    }
  }
  if (normalises_) std::transform(out, out + width, totals, out, std::divides());
}

}  // namespace acuity::float_features
