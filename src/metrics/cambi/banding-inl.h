// The banding map of one scale and its pooled sum, from rows that arrive top to bottom. Each column has a
// histogram of its window. Neighbouring pixels mostly share a level, so a block of them is handled once for
// each level in it. Included once for each target, after hwy/highway.h.
#if defined(ACUITY_METRICS_CAMBI_BANDING_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef ACUITY_METRICS_CAMBI_BANDING_INL_H
#undef ACUITY_METRICS_CAMBI_BANDING_INL_H
#else
#define ACUITY_METRICS_CAMBI_BANDING_INL_H
#endif

#include <bit>
#include <cstring>

#include "metrics/cambi/pooling-inl.h"
#include "metrics/cambi/rows-inl.h"
#include "metrics/cambi/visibility.h"

HWY_BEFORE_NAMESPACE();
namespace acuity::cambi::HWY_NAMESPACE {

// Wider blocks would hold more levels, and gain nothing.
inline constexpr hn::CappedTag<u16, 16> kBlock;
inline constexpr int kBlockWidth = hn::MaxLanes(kBlock);
using Block = hn::Vec<decltype(kBlock)>;

// A pixel's bin is its level plus kFirstBin, or 0 if it is not counted. The margins let any step be read.
inline constexpr int kFirstBin = kMaxSteps;
inline constexpr int kBins = kFirstBin + kTopLevel + 1 + kMaxSteps;

HWY_INLINE u32 lane_bits(hn::Mask<decltype(kBlock)> mask) {
  u8 bytes[8] = {};
  hn::StoreMaskBits(kBlock, mask, bytes);
  return bytes[0] | bytes[1] << 8;
}

// What any set of a block's pixels adds to the counts of the columns whose windows hold them.
class Footprints {
 public:
  explicit Footprints(int radius)
      : blocks_(1 + divide_up(2 * radius, kBlockWidth)), counts_(kOctets * 256 * blocks_ * kBlockWidth) {
    for (int octet = 0; octet < kOctets; ++octet) {
      for (unsigned pixels = 1; pixels < 256; ++pixels) {
        u16* const counts = of_octet(octet, pixels);
        std::copy_n(of_octet(octet, pixels & (pixels - 1)), blocks_ * kBlockWidth, counts);
        for (int i = 0; i <= 2 * radius; ++i) ++counts[8 * octet + std::countr_zero(pixels) + i];
      }
    }
  }

  [[nodiscard]] int blocks() const { return blocks_; }

  // For each level in `bins`, adds or takes away the lanes of `pixels` that have it. The first block of
  // `histograms` starts a radius to the left of `bins`. kBlocks is blocks(), or 0 for any.
  template <int kBlocks, bool kAdd>
  HWY_INLINE void apply(const u16* bins, u32 pixels, u16* HWY_RESTRICT histograms) const {
    const Block all = hn::LoadU(kBlock, bins);
    const int blocks = kBlocks != 0 ? kBlocks : blocks_;
    const u16* const table = counts_.data();
    while (pixels != 0) {
      const u16 bin = bins[std::countr_zero(pixels)];
      const u32 same = pixels & lane_bits(hn::Eq(all, hn::Set(kBlock, bin)));
      pixels ^= same;
      const u16* const low = table + (same & 255) * blocks * kBlockWidth;
      const u16* const high = table + ((kOctets - 1) * 256 + (same >> 8)) * blocks * kBlockWidth;
      u16* counts = histograms + bin * kBlockWidth;
      for (int i = 0; i < blocks * kBlockWidth; i += kBlockWidth, counts += kBins * kBlockWidth) {
        const Block change = hn::Load(kBlock, low + i) + hn::Load(kBlock, high + i);
        const Block before = hn::Load(kBlock, counts);
        hn::Store(kAdd ? before + change : before - change, kBlock, counts);
      }
    }
  }

 private:
  static constexpr int kOctets = kBlockWidth / 8;

  [[nodiscard]] HWY_INLINE u16* of_octet(int octet, u32 pixels) const {
    return counts_.data() + (octet * 256 + pixels) * blocks_ * kBlockWidth;
  }

  int blocks_;
  AlignedArray<u16> counts_;
};

class BandingMap {
 public:
  BandingMap(const Measurement& measurement, int scale, const Footprints& footprints)
      : footprints_(footprints),
        steps_(measurement.grouped_steps()),
        width_(measurement.width(scale)),
        height_(measurement.height(scale)),
        radius_(measurement.radius),
        margin_(round_up(radius_, kBlockWidth)),
        pooled_(measurement.pooled(scale)),
        bins_(width_, measurement.window_side() + 1),
        no_bins_(width_, 1),
        counted_(height_),
        histograms_(std::size_t{kBins} * kBlockWidth *
                    (divide_up(width_ + margin_, kBlockWidth) + footprints.blocks())),
        values_(std::size_t{1} * round_up(width_, kBlockWidth) * height_) {}

  // `map` is zeroed memory for the whole map, or null.
  void start(std::byte* map) {
    map_ = map;
    value_count_ = 0;
    nonzero_ = {};
  }

  [[nodiscard]] u16* bins(int y) const { return bins_[y]; }

  // After bins(y) is written, with zeros to its right.
  void add_row(int y, bool any_counted) {
    counted_[y] = any_counted;
    advance(y);
  }

  // Slides the windows off the picture, which leaves the histograms empty for the next.
  [[nodiscard]] u64 finish() {
    for (int y = height_; y <= height_ + 2 * radius_; ++y) advance(y);
    return nonzero_.count <= pooled_ ? nonzero_.sum : sum_of_largest({values_.data(), value_count_}, pooled_);
  }

 private:
  static constexpr hn::RebindToSigned<decltype(kFloats)> kWords{};

  // The window counts of a block's own levels, and for each step the larger count above or below.
  struct Counts {
    Block same;
    Block other[kStepGroup];
  };

  [[nodiscard]] bool has_counted(int y) const { return y >= 0 && y < height_ && counted_[y]; }
  [[nodiscard]] const u16* bins_or_none(int y) const { return has_counted(y) ? bins_[y] : no_bins_[0]; }

  void advance(int y) {
    const int leaving = y - 2 * radius_ - 1;
    if (has_counted(y) || has_counted(leaving)) slide_any(bins_or_none(y), bins_or_none(leaving));
    if (has_counted(y - radius_)) score_row(y - radius_);
  }

  // The windows of the common formats get unrolled code.
  void slide_any(const u16* entering, const u16* leaving) const {
    switch (footprints_.blocks()) {
      case 2:
        return slide<2>(entering, leaving);
      case 3:
        return slide<3>(entering, leaving);
      case 5:
        return slide<5>(entering, leaving);
      default:
        return slide<0>(entering, leaving);
    }
  }

  // The blocks are shifted so that their footprints are aligned.
  template <int kBlocks>
  void slide(const u16* entering, const u16* leaving) const {
    u16* histograms = histograms_.data();
    for (int x = radius_ - margin_; x < width_; x += kBlockWidth, histograms += kBins * kBlockWidth) {
      const Block in = hn::LoadU(kBlock, entering + x);
      const Block out = hn::LoadU(kBlock, leaving + x);
      if (all_zero(in ^ out)) continue;
      const auto unchanged = hn::Eq(in, out);
      const Block none = hn::Zero(kBlock);
      footprints_.apply<kBlocks, true>(entering + x, lane_bits(hn::AndNot(unchanged, greater(in, none))),
                                       histograms);
      footprints_.apply<kBlocks, false>(leaving + x, lane_bits(hn::AndNot(unchanged, greater(out, none))),
                                        histograms);
    }
  }

  static HWY_INLINE Counts read_counts(const u16* bins, u32 pixels, const u16* histograms, int first_step) {
    const Block all = hn::Load(kBlock, bins);
    const Block none = hn::Zero(kBlock);
    Counts counts{none, {none, none, none, none}};
    do {
      const u16 bin = bins[std::countr_zero(pixels)];
      const auto same = hn::Eq(all, hn::Set(kBlock, bin));
      pixels ^= lane_bits(same);
      const u16* const own = histograms + bin * kBlockWidth;
      counts.same = counts.same | hn::IfThenElseZero(same, hn::Load(kBlock, own));
      for (int i = 0; i < kStepGroup; ++i) {
        const int distance = (first_step + i + 1) * kBlockWidth;
        const Block larger = hn::Max(hn::Load(kBlock, own - distance), hn::Load(kBlock, own + distance));
        counts.other[i] = counts.other[i] | hn::IfThenElseZero(same, larger);
      }
    } while (pixels != 0);
    return counts;
  }

  // Multiplying the weight by one count is exact, so the product of all three rounds once.
  static HWY_INLINE Floats weigh(hn::Vec<hn::Half<decltype(kBlock)>> narrow_same,
                                 hn::Vec<hn::Half<decltype(kBlock)>> narrow_other, int weight,
                                 const f32* table) {
    const auto same = hn::PromoteTo(kWords, narrow_same);
    const auto other = hn::PromoteTo(kWords, narrow_other);
    return hn::ConvertTo(kFloats, same) * hn::Set(kFloats, static_cast<f32>(weight)) *
           hn::ConvertTo(kFloats, other) * hn::GatherIndex(kFloats, table, same + other);
  }

  // Returns false, and writes nothing, if all values are 0.
  HWY_INLINE bool score_block(const u16* bins, const u16* histograms, f32* values) const {
    const Block all = hn::Load(kBlock, bins);
    const u32 pixels = lane_bits(greater(all, hn::Zero(kBlock)));
    if (pixels == 0) return false;
    const hn::Half<decltype(kBlock)> half;
    Floats lower = hn::Zero(kFloats);
    Floats upper = lower;
    bool any = false;
    for (int first = 0; first < std::ssize(steps_); first += kStepGroup) {
      const Counts counts = read_counts(bins, pixels, histograms, first);
      for (int i = 0; i < kStepGroup; ++i) {
        const Step& step = steps_[first + i];
        const Block other = where_between(all, hn::Set(kBlock, kFirstBin + step.lowest),
                                          hn::Set(kBlock, kFirstBin + step.highest), counts.other[i]);
        if (all_zero(other)) continue;
        any = true;
        lower = hn::Max(lower, weigh(hn::LowerHalf(half, counts.same), hn::LowerHalf(half, other),
                                     step.weight, reciprocals_));
        upper = hn::Max(upper, weigh(hn::UpperHalf(half, counts.same), hn::UpperHalf(half, other),
                                     step.weight, reciprocals_));
      }
    }
    if (!any) return false;
    hn::Store(lower, kFloats, values);
    hn::Store(upper, kFloats, values + kBlockWidth / 2);
    return true;
  }

  void score_row(int y) {
    const u16* const bins = bins_[y];
    const u16* histograms = histograms_.data() + margin_ * kBins;
    f32* const first = values_.data() + value_count_;
    f32* next = first;
    for (int x = 0; x < width_; x += kBlockWidth, histograms += kBins * kBlockWidth) {
      if (!score_block(bins + x, histograms, next)) continue;
      if (map_ != nullptr) {
        std::memcpy(map_ + (std::size_t{1} * y * width_ + x) * sizeof(f32), next,
                    std::min(kBlockWidth, width_ - x) * sizeof(f32));
      }
      next += kBlockWidth;
    }
    nonzero_ = add_values(nonzero_, {first, next}, 0);
    value_count_ += next - first;
  }

  const Footprints& footprints_;
  const f32* reciprocals_ = reciprocals().data();
  std::vector<Step> steps_;
  int width_;
  int height_;
  int radius_;
  int margin_;  // columns of histograms to the left of the picture
  u32 pooled_;
  RowRing bins_;
  RowRing no_bins_;
  std::vector<u8> counted_;       // whether each row has any bin but 0
  AlignedArray<u16> histograms_;  // by block, then bin, then column
  AlignedArray<f32> values_;      // the blocks of the map that are not all 0
  std::byte* map_ = nullptr;
  std::size_t value_count_ = 0;
  Tally nonzero_;
};

}  // namespace acuity::cambi::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
