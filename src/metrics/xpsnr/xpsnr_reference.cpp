#include <cstdlib>

#include "metrics/grid.h"
#include "metrics/xpsnr/xpsnr.h"

namespace acuity::xpsnr {
namespace {

// The high-pass masks, centred on a sample and on a cell of 2x2.
constexpr int kSampleMask[3][3]{{-1, -2, -1}, {-2, 12, -2}, {-1, -2, -1}};
constexpr int kCellMask[6][6]{{0, -1, -1, -1, -1, 0},   {-1, -2, -3, -3, -2, -1}, {-1, -3, 12, 12, -3, -1},
                              {-1, -3, 12, 12, -3, -1}, {-1, -2, -3, -3, -2, -1}, {0, -1, -1, -1, -1, 0}};

class ReferenceMeter final : public Meter {
 public:
  explicit ReferenceMeter(const Geometry& geometry) : geometry_(geometry) {}

  void measure(const FramePictures& frame, std::span<u64> sums) override {
    add_activities(frame, sums);
    for (int plane = 0; plane < geometry_.planes(); ++plane) {
      for (int y = 0; y < geometry_.plane_height(plane); ++y) {
        for (int x = 0; x < geometry_.plane_width(plane); ++x) {
          const i64 gap = at(frame.reference[0][plane], x, y) - at(frame.distorted[0][plane], x, y);
          sums[first_sum(plane, x, y) + kErrorSums + plane] += gap * gap;
        }
      }
    }
  }

 private:
  [[nodiscard]] int at(const Plane& plane, int x, int y) const {
    return sample_at(plane, geometry_.bits, x, y);
  }

  [[nodiscard]] int first_sum(int plane, int x, int y) const {
    return (y / geometry_.block_height(plane) * geometry_.columns() + x / geometry_.block_width(plane)) *
           kBlockSums;
  }

  [[nodiscard]] int response(const Plane& luma, int x, int y) const {
    const int cell = geometry_.cell;
    int sum = 0;
    for (int v = 0; v < 3 * cell; ++v) {
      for (int u = 0; u < 3 * cell; ++u)
        sum += (cell == 1 ? kSampleMask[v][u] : kCellMask[v][u]) * at(luma, x - cell + u, y - cell + v);
    }
    return sum;
  }

  [[nodiscard]] int cell_sum(const Plane& luma, int x, int y) const {
    if (geometry_.cell == 1) return at(luma, x, y);
    return at(luma, x, y) + at(luma, x + 1, y) + at(luma, x, y + 1) + at(luma, x + 1, y + 1);
  }

  // Of whole cells. Those whose masks would leave the picture have no spatial activity.
  void add_activities(const FramePictures& frame, std::span<u64> sums) const {
    const int cell = geometry_.cell;
    for (int y = 0; y + cell <= geometry_.height; y += cell) {
      for (int x = 0; x + cell <= geometry_.width; x += cell) {
        const std::span<u64> block = sums.subspan(first_sum(0, x, y));
        if (x >= cell && y >= cell && x + 2 * cell <= geometry_.width && y + 2 * cell <= geometry_.height)
          block[kSpatialSum] += std::abs(response(frame.reference[0][0], x, y));
        const int own = cell_sum(frame.reference[0][0], x, y);
        const int change = own - geometry_.order * cell_sum(frame.reference[1][0], x, y);
        block[kTemporalSums] += own;
        block[kTemporalSums + 1] += std::abs(change);
        if (geometry_.order == 2)
          block[kTemporalSums + 2] += std::abs(change + cell_sum(frame.reference[2][0], x, y));
      }
    }
  }

  const Geometry& geometry_;
};

}  // namespace

std::unique_ptr<Meter> make_reference_meter(const Geometry& geometry) {
  return std::make_unique<ReferenceMeter>(geometry);
}

}  // namespace acuity::xpsnr
