// The whole conversion of a picture that keeps_its_size(), as vector code. convert_simd.cpp includes this in
// each target's namespace, after same_size.k.
//
// The six look-ups of a pixel set the pace. So the picture is walked down in strips, within which the entries
// that are in use stay in the first-level cache; and a step is cut in three at its look-ups, each part
// working on other rows than the one before, so that none waits for another.

inline constexpr int kStripWidth = 128;  // in chroma samples
inline constexpr int kStepsAhead = 2;    // of the prefetches

class StripConverter final : public PictureConverter {
 public:
  explicit StripConverter(const Conversion& conversion)
      : conversion_(conversion),
        columns_(conversion.to.plane_width(1)),
        rows_(conversion.to.plane_height(1)),
        neighbours_(rows_) {}

  void convert(const Picture& from, const WritablePicture& to) override {
    std::ranges::fill(neighbours_, std::array<f32, 2>{});
    for (int left = 0; left < columns_; left += kStripWidth) convert_strip(from, to, left);
  }

 private:
  // What one vector of chroma columns carries from step to step. Its four luma positions are the upper row's
  // left and right, and then the lower row's.
  struct Block {
    Columns above[2];
    Entries lights[4];
    Entries cones[4];
    RowSums sums[2];
  };

  // Of Ct or Cp, once the vertical filter is done. The last vector of `right` before the strip holds the
  // neighbour of its first column.
  struct EndedRow {
    HWY_ALIGN f32 left[kStripWidth];
    HWY_ALIGN f32 right[kLanes32 + kStripWidth];
  };

  // All that the loop reads, in one place that its stores cannot change.
  struct Step {
    ColourMap map;
    Address tables;
    Recoding luma_in;
    Recoding chroma_in;
    const u16* from[4];  // the upper and the lower luma, Cb and Cr
    u16* to[2];          // I of the step two before; a spare row where that has none
    bool at_edge;
    bool ends_at_edge;
  };

  template <class Tag>
  static HWY_INLINE void store_first(hn::Vec<Tag> words, Tag tag, int count, u16* to) {
    if (count >= static_cast<int>(hn::MaxLanes(tag))) return hn::StoreU(words, tag, to);
    HWY_ALIGN u16 all[kLanes16];
    hn::Store(words, tag, all);
    std::copy_n(all, count, to);
  }

  // Does the first part of a step, the second of the step before, and the third of the one before that.
  // `remaining` counts the picture's columns from x.
  static HWY_INLINE void advance(const Step& step, int x, int remaining, Block& block, EndedRow* ended) {
    Columns chromas[2][2];  // by row and plane
    ACUITY_HDR_UNROLL for (int plane = 0; plane < 2; ++plane) {
      const VF32 own = load_real(step.from[2 + plane] + x);
      VF32 next = load_real(step.from[2 + plane] + x + 1);
      if (remaining <= kLanes32) next = hn::IfThenElse(hn::FirstN(kF32, remaining - 1), next, own);
      const Columns below =
          widened(recode(true, as_real(own), step.chroma_in), recode(true, as_real(next), step.chroma_in));
      chromas[0][plane] = upper_chroma(true, block.above[plane], below, step.at_edge);
      chromas[1][plane] = lower_chroma(block.above[plane], below, step.at_edge);
      block.above[plane] = below;
    }
    // Arithmetic that needs no table stands between the look-ups, where it fills their time.
    Triple pixels[4];
    ACUITY_HDR_UNROLL for (int i = 0; i < 4; ++i) {
      const Triple light = look_up_all(step.tables, kLightTable, block.lights[i]);
      const VU32 pairs = hn::BitCast(kU32, hn::LoadU(kU16, step.from[i / 2] + 2 * x));
      const VU32 codes = i % 2 == 0 ? hn::And(pairs, hn::Set(kU32, 0xffff)) : hn::ShiftRight<16>(pairs);
      const Real luma = recode(true, as_real(hn::ConvertTo(kF32, hn::BitCast(kI32, codes))), step.luma_in);
      const auto& [blue, red] = chromas[i / 2];
      const auto side = i % 2 == 0 ? &Columns::left : &Columns::right;
      block.lights[i] = light_entries({luma, blue.*side, red.*side}, step.map);
      const Triple cones = look_up_all(step.tables, kPqTable, block.cones[i]);
      block.cones[i] = cone_entries(on_display(light, step.map, step.tables));
      pixels[i] = ictcp_of(cones);
    }
    // I is never negative.
    const auto word = [](const Triple& pixel) HWY_ATTR {
      return hn::Min(nearest_int(intensity_code(true, pixel.x).parts[0]), hn::Set(kI32, 0xffff));
    };
    ACUITY_HDR_UNROLL for (int row = 0; row < 2; ++row) {
      store_first(low_halves(word(pixels[2 * row]), word(pixels[2 * row + 1])), kU16, 2 * remaining,
                  step.to[row] + 2 * x);
    }
    ACUITY_HDR_UNROLL for (int plane = 0; plane < 2; ++plane) {
      const auto part = plane == 0 ? &Triple::y : &Triple::z;
      const Columns row = end_row(true, block.sums[plane], {pixels[0].*part, pixels[1].*part},
                                  {pixels[2].*part, pixels[3].*part}, step.ends_at_edge);
      hn::Store(row.left.parts[0], kF32, ended[plane].left + x);
      hn::Store(row.right.parts[0], kF32, ended[plane].right + kLanes32 + x);
    }
  }

  static HWY_INLINE void narrow_row(EndedRow& ended, int width, bool at_edge, f32& neighbour, u16* to) {
    ended.right[kLanes32 - 1] = std::exchange(neighbour, ended.right[kLanes32 + width - 1]);
    const VF32 half = hn::Set(kF32, 0.5F);
    VF32 inner = hn::IfThenElse(hn::FirstN(kF32, at_edge ? 1 : 0), hn::Set(kF32, 0.75F), half);
    for (int x = 0; x < width; x += kLanes32, inner = half) {
      const f32* const right = ended.right + kLanes32 + x;
      const Real code =
          chroma_code(true, as_real(hn::LoadU(kF32, right - 1)),
                      {as_real(load_real(ended.left + x)), as_real(load_real(right))}, as_real(inner));
      store_first(hn::DemoteTo(kWords, nearest_int(code.parts[0])), kWords, width - x, to + x);
    }
  }

  ACUITY_FLATTEN HWY_NOINLINE void convert_strip(const Picture& from, const WritablePicture& to, int left) {
    Block blocks[kStripWidth / kLanes32]{};
    EndedRow ended[2]{};
    u16 spare[2 * kStripWidth];
    const int remaining = columns_ - left;
    const int width = std::min(kStripWidth, remaining);
    const auto luma_row = [&](int y) { return from[0].row<u16>(std::clamp(y, 0, 2 * rows_ - 1)) + 2 * left; };
    const auto chroma_row = [&](int plane, int y) {
      return from[plane].row<u16>(std::clamp(y, 0, rows_ - 1)) + left;
    };
    const auto result_row = [&](int y) {
      return y >= 0 && y < 2 * rows_ ? to[0].row<u16>(y) + 2 * left : spare;
    };
    const std::ptrdiff_t ahead = kStepsAhead * 2 * from[0].stride;
    // One more step gives the first its row above, and two more finish the last.
    for (int j = -1; j <= rows_ + 2; ++j) {
      const Step step{conversion_.map.value_or(ColourMap{}),
                      reinterpret_cast<Address>(conversion_.tables.data()),
                      conversion_.before.luma.recoding,
                      conversion_.before.chroma.recoding,
                      {luma_row(2 * j - 1), luma_row(2 * j), chroma_row(1, j), chroma_row(2, j)},
                      {result_row(2 * j - 5), result_row(2 * j - 4)},
                      j == 0 || j == rows_,
                      j == 2 || j == rows_ + 2};
      const int ended_row = j - 3;
      u16* const chromas[]{to[1].row<u16>(std::max(ended_row, 0)) + left,
                           to[2].row<u16>(std::max(ended_row, 0)) + left};
      const std::ptrdiff_t chroma_ahead = kStepsAhead * from[1].stride;
      for (int x = 0; x < width; x += kLanes32) {
        ACUITY_HDR_UNROLL for (int i = 0; i < 2; ++i) {
          prefetch_ahead(step.from[i] + 2 * x, ahead);
          prefetch_ahead(step.from[2 + i] + x, chroma_ahead);
          prefetch_ahead(step.to[i] + 2 * x, ahead);
          prefetch_ahead(chromas[i] + x, chroma_ahead);
        }
        advance(step, x, remaining - x, blocks[x / kLanes32], ended);
      }
      for (int plane = 0; plane < 2 && ended_row >= 0; ++plane)
        narrow_row(ended[plane], width, left == 0, neighbours_[ended_row][plane], chromas[plane]);
    }
  }

  const Conversion& conversion_;
  int columns_;  // of chroma
  int rows_;
  std::vector<std::array<f32, 2>> neighbours_;  // by row, Ct and Cp of the luma column before the strip
};
