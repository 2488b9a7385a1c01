// The whole conversion of a picture that keeps_its_size(), as vector code. convert_simd.cpp includes this in
// each target's namespace, after same_size.k.
//
// The six look-ups of a pixel set the pace. So the picture is walked down in strips, within which the entries
// that are in use stay in the first-level cache; and the work on a vector of columns is cut in three at its
// look-ups, each part one vector behind the one before, so that none waits for another.

inline constexpr int kStripWidth = 480;  // in chroma samples

class StripConverter final : public PictureConverter {
 public:
  explicit StripConverter(const Conversion& conversion)
      : conversion_(conversion),
        columns_(conversion.to.plane_width(1)),
        rows_(conversion.to.plane_height(1)),
        neighbours_(rows_) {}

  void convert(const Picture& from, const WritablePicture& to) override {
    std::ranges::fill(neighbours_, std::array<f32, 2>{});
    const ColourMap map = conversion_.map.value_or(ColourMap{});
    const bool is_hdr10 = map.primaries == kBt2020Primaries && map.is_hlg == 0;
    for (int left = 0; left < columns_; left += kStripWidth)
      is_hdr10 ? convert_strip<true>(from, to, left, map) : convert_strip<false>(from, to, left, map);
  }

 private:
  // What one vector of chroma columns carries from step to step.
  struct Block {
    Columns above[2];
    RowSums sums[2];
  };

  // From part to part, for four luma positions: the upper row's left and right, and then the lower row's.
  struct Pending {
    Entries lights[4];
    Entries cones[4];
  };

  // Of Ct or Cp, once the vertical filter is done. The last vector of `right` before the strip holds the
  // neighbour of its first column.
  struct EndedRow {
    HWY_ALIGN f32 left[kStripWidth];
    HWY_ALIGN f32 right[kLanes32 + kStripWidth];
  };

  // The loop reads copies of all that it needs, which its stores cannot change.
  struct Formula {
    ColourMap map;
    Address tables;
    Recoding luma_in;
    Recoding chroma_in;
  };

  // Where the first part works, or the third. Columns count from the strip's start.
  template <class Word>
  struct Place {
    int step;
    int x;
    bool at_edge;
    Word* rows[4];  // the upper and the lower luma, then the two planes of chroma
  };

  template <class Tag>
  static HWY_INLINE void store_first(hn::Vec<Tag> words, Tag tag, int count, u16* to) {
    if (count >= static_cast<int>(hn::MaxLanes(tag))) return hn::StoreU(words, tag, to);
    HWY_ALIGN u16 all[kLanes16];
    hn::Store(words, tag, all);
    std::copy_n(all, count, to);
  }

  // `remaining` counts the picture's columns from the strip's start.
  static HWY_INLINE void advance(const Formula& formula, const Place<const u16>& from, const Place<u16>& to,
                                 int remaining, Block* blocks, Pending& pending, EndedRow* ended) {
    Columns* const above = blocks[from.x / kLanes32].above;
    Columns chromas[2][2];  // by row and plane
    ACUITY_HDR_UNROLL for (int plane = 0; plane < 2; ++plane) {
      const VF32 own = load_real(from.rows[2 + plane] + from.x);
      VF32 next = load_real(from.rows[2 + plane] + from.x + 1);
      if (remaining - from.x <= kLanes32)
        next = hn::IfThenElse(hn::FirstN(kF32, remaining - from.x - 1), next, own);
      const Columns below = widened(recode(true, as_real(own), formula.chroma_in),
                                    recode(true, as_real(next), formula.chroma_in));
      chromas[0][plane] = upper_chroma(true, above[plane], below, from.at_edge);
      chromas[1][plane] = lower_chroma(above[plane], below, from.at_edge);
      above[plane] = below;
    }
    // Arithmetic that needs no table stands between the look-ups, where it fills their time.
    Triple pixels[4];
    ACUITY_HDR_UNROLL for (int i = 0; i < 4; ++i) {
      const Triple light = look_up_all(formula.tables, kLightTable, pending.lights[i]);
      const VU32 pairs = hn::BitCast(kU32, hn::LoadU(kU16, from.rows[i / 2] + 2 * from.x));
      const VU32 codes = i % 2 == 0 ? hn::And(pairs, hn::Set(kU32, 0xffff)) : hn::ShiftRight<16>(pairs);
      const Real luma = recode(true, as_real(hn::ConvertTo(kF32, hn::BitCast(kI32, codes))), formula.luma_in);
      const auto& [blue, red] = chromas[i / 2];
      const auto side = i % 2 == 0 ? &Columns::left : &Columns::right;
      pending.lights[i] = light_entries({luma, blue.*side, red.*side}, formula.map);
      const Triple cones = look_up_all(formula.tables, kPqTable, pending.cones[i]);
      pending.cones[i] = cone_entries(on_display(light, formula.map, formula.tables));
      pixels[i] = ictcp_of(cones);
    }
    // I is never negative.
    const auto word = [](const Triple& pixel) HWY_ATTR {
      return hn::Min(nearest_int(intensity_code(true, pixel.x).parts[0]), hn::Set(kI32, 0xffff));
    };
    ACUITY_HDR_UNROLL for (int row = 0; row < 2; ++row) {
      store_first(low_halves(word(pixels[2 * row]), word(pixels[2 * row + 1])), kU16, 2 * (remaining - to.x),
                  to.rows[row] + 2 * to.x);
    }
    ACUITY_HDR_UNROLL for (int plane = 0; plane < 2; ++plane) {
      const auto part = plane == 0 ? &Triple::y : &Triple::z;
      const Columns row =
          end_row(true, blocks[to.x / kLanes32].sums[plane], {pixels[0].*part, pixels[1].*part},
                  {pixels[2].*part, pixels[3].*part}, to.at_edge);
      hn::Store(row.left.parts[0], kF32, ended[plane].left + to.x);
      hn::Store(row.right.parts[0], kF32, ended[plane].right + kLanes32 + to.x);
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

  // HDR10 has a loop without the branches for other signals, so that its values stay in registers.
  template <bool kIsHdr10>
  ACUITY_FLATTEN HWY_NOINLINE void convert_strip(const Picture& from, const WritablePicture& to, int left,
                                                 ColourMap map) {
    if constexpr (kIsHdr10) {
      map.primaries = kBt2020Primaries;
      map.is_hlg = 0;
    }
    Block blocks[kStripWidth / kLanes32]{};
    Pending pending{};
    EndedRow ended[2]{};
    u16 spare[2 * kStripWidth];
    const int remaining = columns_ - left;
    const int width = std::min(kStripWidth, remaining);
    const Formula formula{map, reinterpret_cast<Address>(conversion_.tables.data()),
                          conversion_.before.luma.recoding, conversion_.before.chroma.recoding};
    const auto source_at = [&](int j) {
      const auto luma = [&](int y) { return from[0].row<u16>(std::clamp(y, 0, 2 * rows_ - 1)) + 2 * left; };
      const auto chroma = [&](int plane) { return from[plane].row<u16>(std::clamp(j, 0, rows_ - 1)) + left; };
      return Place<const u16>{
          j, 0, j == 0 || j == rows_, {luma(2 * j - 1), luma(2 * j), chroma(1), chroma(2)}};
    };
    const auto result_at = [&](int j) {
      const auto luma = [&](int y) { return y >= 0 && y < 2 * rows_ ? to[0].row<u16>(y) + 2 * left : spare; };
      const auto chroma = [&](int plane) {
        return to[plane].row<u16>(std::clamp(j - 1, 0, rows_ - 1)) + left;
      };
      return Place<u16>{j, 0, j == 0 || j == rows_, {luma(2 * j - 1), luma(2 * j), chroma(1), chroma(2)}};
    };
    // Prefetches are a step ahead.
    const std::ptrdiff_t ahead = 2 * from[0].stride;
    const std::ptrdiff_t chroma_ahead = from[1].stride;
    // One more step gives the first its row above. The third part starts two vectors before that.
    Place<const u16> source = source_at(-1);
    const int vectors = divide_up(width, kLanes32);
    Place<u16> result = result_at(vectors == 1 ? -3 : -2);
    result.x = std::max(vectors - 2, 0) * kLanes32;
    while (result.step <= rows_) {
      ACUITY_HDR_UNROLL for (int i = 0; i < 2; ++i) {
        prefetch_ahead(source.rows[i] + 2 * source.x, ahead);
        prefetch_ahead(source.rows[2 + i] + source.x, chroma_ahead);
        prefetch_ahead(result.rows[i] + 2 * result.x, ahead);
        prefetch_ahead(result.rows[2 + i] + result.x, chroma_ahead);
      }
      advance(formula, source, result, remaining, blocks, pending, ended);
      if ((source.x += kLanes32) >= width) source = source_at(source.step + 1);
      if ((result.x += kLanes32) < width) continue;
      for (int plane = 0; plane < 2 && result.step > 0; ++plane)
        narrow_row(ended[plane], width, left == 0, neighbours_[result.step - 1][plane],
                   result.rows[2 + plane]);
      result = result_at(result.step + 1);
    }
  }

  const Conversion& conversion_;
  int columns_;  // of chroma
  int rows_;
  std::vector<std::array<f32, 2>> neighbours_;  // by row, Ct and Cp of the luma column before the strip
};
