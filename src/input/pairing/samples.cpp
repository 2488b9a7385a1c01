#include "input/pairing/samples.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace acuity {
namespace {

struct Box {
  int first = 0;
  std::vector<float> weights;  // with a sum of 1
};

// Along one direction of a plane of `samples`, for an area from `start` that is `length` long.
std::vector<Box> boxes_along(int samples, double start, double length, int count, double share) {
  std::vector<Box> boxes(count);
  for (int i = 0; i < count; ++i) {
    const double centre = start + length * (share / 2 + (1 - share) * (i + 0.5) / count);
    const double from = std::clamp(centre - length * share / 2, 0.0, samples - 0.01);
    const double to = std::clamp<double>(centre + length * share / 2, from + 0.01, samples);
    boxes[i].first = static_cast<int>(from);
    for (int at = boxes[i].first; at < to && at < samples; ++at) {
      boxes[i].weights.push_back(
          static_cast<float>((std::min(to, at + 1.0) - std::max<double>(from, at)) / (to - from)));
    }
  }
  return boxes;
}

template <class Sample>
std::vector<float> box_means(const Plane& plane, const std::vector<Box>& across, const std::vector<Box>& down,
                             float step) {
  std::vector<float> means(across.size() * down.size());
  float* row_of_means = means.data();
  for (const Box& rows : down) {
    for (std::size_t y = 0; y < rows.weights.size(); ++y) {
      const Sample* const samples = plane.row<Sample>(rows.first + static_cast<int>(y));
      for (std::size_t i = 0; i < across.size(); ++i) {
        const Box& box = across[i];
        row_of_means[i] +=
            rows.weights[y] / step *
            std::inner_product(box.weights.begin(), box.weights.end(), samples + box.first, 0.0F);
      }
    }
    row_of_means += across.size();
  }
  return means;
}

}  // namespace

std::vector<float> sample_plane(const PictureBuffer& picture, int plane, const Area& area,
                                const Lattice& grid) {
  const Format& format = picture.format();
  const Plane samples = picture.view()[plane];
  const double scale_x = plane > 0 ? 1.0 / (1 << format.chroma_shift_x()) : 1;
  const double scale_y = plane > 0 ? 1.0 / (1 << format.chroma_shift_y()) : 1;
  return (format.bits == 8
              ? box_means<std::uint8_t>
              : box_means<std::uint16_t>)(samples,
                                          boxes_along(samples.width, area.left * scale_x,
                                                      area.width * scale_x, grid.columns, grid.box_width),
                                          boxes_along(samples.height, area.top * scale_y,
                                                      area.height * scale_y, grid.rows, grid.box_height),
                                          static_cast<float>(1 << (format.bits - 8)));
}

double misfit(std::span<const PicturePair> pairs, const Framing& framing, double box) {
  // Odd counts keep the points off any rhythm of blocks or fields.
  const Lattice grid{71, 53, std::min(box / std::min(framing.reference.width, framing.encode.width), 1.0),
                     std::min(box / std::min(framing.reference.height, framing.encode.height), 1.0)};
  double sum = 0;
  for (const PicturePair& pair : pairs) {
    const std::vector<float> a = sample_plane(pair.reference, 0, framing.reference, grid);
    const std::vector<float> b = sample_plane(pair.encode, 0, framing.encode, grid);
    const auto count = static_cast<double>(a.size());
    const double mean_a = std::accumulate(a.begin(), a.end(), 0.0) / count;
    const double mean_b = std::accumulate(b.begin(), b.end(), 0.0) / count;
    // Half a step of rounding noise keeps flat pictures from fitting better or worse by chance.
    double squares_a = count / 4;
    double squares_b = count / 4;
    double products = 0;
    for (std::size_t i = 0; i < a.size(); ++i) {
      squares_a += (a[i] - mean_a) * (a[i] - mean_a);
      squares_b += (b[i] - mean_b) * (b[i] - mean_b);
      products += (a[i] - mean_a) * (b[i] - mean_b);
    }
    sum += 1 - products / std::sqrt(squares_a * squares_b);
  }
  return sum / static_cast<double>(pairs.size());
}

}  // namespace acuity
