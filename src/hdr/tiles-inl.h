// The whole conversion of a picture that keeps_its_size(), as vector code. convert_simd.cpp includes this in
// each target's namespace, after same_size.k.
//
// The pace is set by the look-ups that miss the first-level cache, which cannot hold even one of the two
// tables. So a tile goes through the first table, and only then through the second; and it is walked down one
// vector of columns at a time, since pixels that are close together need entries that are.

class TileConverter final : public PictureConverter {
 public:
  explicit TileConverter(const Conversion& conversion)
      : conversion_(conversion),
        columns_(conversion.to.plane_width(1)),
        rows_(conversion.to.plane_height(1)),
        cones_((kTileSteps * divide_up(std::min(columns_, kTileColumns), kLanes32) + 1) * kStepWords),
        sums_(divide_up(columns_, kLanes32) * kCarriedSums),
        neighbours_(kTileSteps * 2 * kLanes32),
        spare_(2 * columns_) {}

  void convert(const Picture& from, const WritablePicture& to) override {
    const ColourMap map = conversion_.map.value_or(ColourMap{});
    const bool is_hdr10 = map.primaries == kBt2020Primaries && map.is_hlg == 0;
    for (Tile tile{}; tile.step <= rows_; tile.step += tile.steps) {
      tile.at_edge = tile.step == 0 || tile.step == rows_;
      tile.steps = tile.at_edge ? 1 : std::min(kTileSteps, rows_ - tile.step);
      std::fill_n(neighbours_.data(), neighbours_.size(), 0.0F);
      for (tile.left = 0; tile.left < columns_; tile.left = tile.right) {
        tile.right = std::min(tile.left + kTileColumns, columns_);
        is_hdr10 ? find_cones<true>(from, to, tile, map) : find_cones<false>(from, to, tile, map);
        finish(from, to, tile);
      }
    }
  }

 private:
  // A tile's entries take 270 KB, for the second-level cache. With 32 steps, so many rows are read and
  // written at once that the gain is lost.
  static constexpr int kTileSteps = 12;
  static constexpr int kTileColumns = 960;  // of chroma
  // A step has four luma positions: the upper row's left and right, and then the lower row's.
  static constexpr int kStepWords = 4 * 3 * kLanes32;
  static constexpr int kCarriedSums = 2 * 4 * kLanes32;

  struct Tile {
    int step;
    int steps;
    int left;
    int right;
    bool at_edge;  // then it has one step
  };

  // The rows of a tile's first step, and the words from one step to the next.
  template <class Word>
  struct StepRows {
    Word* luma[2];
    Word* chroma[2];
    std::ptrdiff_t luma_step;
    std::ptrdiff_t chroma_step[2];

    [[nodiscard]] HWY_INLINE Word* luma_at(int row, int step, int x) const {
      return luma[row] + step * luma_step + 2 * x;
    }
    [[nodiscard]] HWY_INLINE Word* chroma_at(int plane, int step, int x) const {
      return chroma[plane] + step * chroma_step[plane] + x;
    }
    // So many steps `ahead`, and only as far as the second-level cache, to leave the first to the tables.
    HWY_INLINE void prefetch(int step, int x, int ahead) const {
      const auto fetch = [ahead](const u16* at, std::ptrdiff_t words) {
        __builtin_prefetch(
            reinterpret_cast<const void*>(reinterpret_cast<std::uintptr_t>(at) + 2 * ahead * words), 0, 2);
      };
      for (int i = 0; i < 2; ++i) {
        fetch(luma_at(i, step, x), luma_step);
        fetch(chroma_at(i, step, x), chroma_step[i]);
      }
    }
  };

  [[nodiscard]] StepRows<const u16> source_rows(const Picture& from, int j) const {
    const auto luma = [&](int y) { return from[0].row<u16>(std::clamp(y, 0, 2 * rows_ - 1)); };
    const auto chroma = [&](int plane) { return from[plane].row<u16>(std::clamp(j, 0, rows_ - 1)); };
    return {{luma(2 * j - 1), luma(2 * j)},
            {chroma(1), chroma(2)},
            from[0].stride,
            {from[1].stride / 2, from[2].stride / 2}};
  }

  [[nodiscard]] StepRows<u16> result_rows(const WritablePicture& to, int j) {
    const auto row = [&](int plane, int y) {
      return y >= 0 && y < (plane == 0 ? 2 : 1) * rows_ ? to[plane].row<u16>(y) : spare_.data();
    };
    return {{row(0, 2 * j - 1), row(0, 2 * j)},
            {row(1, j - 1), row(2, j - 1)},
            to[0].stride,
            {to[1].stride / 2, to[2].stride / 2}};
  }

  template <class Tag>
  static HWY_INLINE void store_first(hn::Vec<Tag> words, Tag tag, int count, u16* to) {
    if (count >= static_cast<int>(hn::MaxLanes(tag))) return hn::StoreU(words, tag, to);
    HWY_ALIGN u16 all[kLanes16];
    hn::Store(words, tag, all);
    std::copy_n(all, count, to);
  }

  // `remaining` counts the picture's columns from there on.
  static HWY_INLINE Columns load_chroma(const u16* samples, int remaining, Recoding recoding) {
    const VF32 own = load_real(samples);
    VF32 next = load_real(samples + 1);
    if (remaining <= kLanes32) next = hn::IfThenElse(hn::FirstN(kF32, remaining - 1), next, own);
    return widened(recode(true, as_real(own), recoding), recode(true, as_real(next), recoding));
  }

  // Fills cones_ with the entries of the second table. The look-ups are one step behind their entries, so
  // that they need not wait; the first step's results are of no use. HDR10 has a loop without the branches
  // for other signals, so that its values stay in registers.
  template <bool kIsHdr10>
  ACUITY_FLATTEN HWY_NOINLINE void find_cones(const Picture& from, const WritablePicture& to, const Tile tile,
                                              ColourMap map) {
    if constexpr (kIsHdr10) {
      map.primaries = kBt2020Primaries;
      map.is_hlg = 0;
    }
    // The loop reads copies of all that it needs, which its stores cannot change.
    const auto tables = reinterpret_cast<Address>(conversion_.tables.data());
    const Recoding luma_in = conversion_.before.luma.recoding;
    const Recoding chroma_in = conversion_.before.chroma.recoding;
    const StepRows before = source_rows(from, tile.step - 1);
    const StepRows rows = source_rows(from, tile.step);
    const StepRows results = result_rows(to, tile.step);
    const int columns = columns_;
    u16* cones = cones_.data();
    Entries lights[4]{};
    const auto store_cones = [&](const Triple& light) HWY_ATTR {
      const Triple mixed = cones_of(on_display(light, map, tables));
      hn::Store(half_words(mixed.x), kWords, cones);
      hn::Store(half_words(mixed.y), kWords, cones + kLanes32);
      hn::Store(half_words(mixed.z), kWords, cones + 2 * kLanes32);
      cones += 3 * kLanes32;
    };
    for (int x = tile.left; x < tile.right; x += kLanes32) {
      Columns above[]{load_chroma(before.chroma[0] + x, columns - x, chroma_in),
                      load_chroma(before.chroma[1] + x, columns - x, chroma_in)};
      for (int step = 0; step < tile.steps; ++step) {
        results.prefetch(step, x, 0);
        Columns chromas[2][2];  // by row and plane
        ACUITY_HDR_UNROLL for (int plane = 0; plane < 2; ++plane) {
          const Columns below = load_chroma(rows.chroma_at(plane, step, x), columns - x, chroma_in);
          chromas[0][plane] = upper_chroma(true, above[plane], below, tile.at_edge);
          chromas[1][plane] = lower_chroma(above[plane], below, tile.at_edge);
          above[plane] = below;
        }
        ACUITY_HDR_UNROLL for (int i = 0; i < 4; ++i) {
          const Triple light = look_up_all(tables, kLightTable, lights[i]);
          const VU32 pairs = hn::BitCast(kU32, hn::LoadU(kU16, rows.luma_at(i / 2, step, x)));
          const VU32 codes = i % 2 == 0 ? hn::And(pairs, hn::Set(kU32, 0xffff)) : hn::ShiftRight<16>(pairs);
          const Real luma = recode(true, as_real(hn::ConvertTo(kF32, hn::BitCast(kI32, codes))), luma_in);
          const auto& [blue, red] = chromas[i / 2];
          const auto side = i % 2 == 0 ? &Columns::left : &Columns::right;
          lights[i] = light_entries({luma, blue.*side, red.*side}, map);
          store_cones(light);
        }
      }
    }
    ACUITY_HDR_UNROLL for (const Entries& last : lights) store_cones(look_up_all(tables, kLightTable, last));
  }

  // From cones_ to the result. Meanwhile it prefetches the source of the tile below.
  ACUITY_FLATTEN HWY_NOINLINE void finish(const Picture& from, const WritablePicture& to, const Tile tile) {
    const auto tables = reinterpret_cast<Address>(conversion_.tables.data());
    const StepRows rows = result_rows(to, tile.step);
    const StepRows sources = source_rows(from, tile.step);
    const int columns = columns_;
    const u16* cones = cones_.data() + kStepWords;
    f32* const neighbours = neighbours_.data();
    const auto rotation = hn::IndicesFromVec(kF32, hn::And(hn::Iota(kI32, -1), hn::Set(kI32, kLanes32 - 1)));
    const auto entry = [&cones](int cone)
                           HWY_ATTR { return as_int(hn::Load(kWords, cones + cone * kLanes32)); };
    // I is never negative.
    const auto word = [](const Triple& pixel) HWY_ATTR {
      return hn::Min(nearest_int(intensity_code(true, pixel.x).parts[0]), hn::Set(kI32, 0xffff));
    };
    for (int x = tile.left; x < tile.right; x += kLanes32) {
      f32* const carried = sums_.data() + x / kLanes32 * kCarriedSums;
      RowSums sums[2];
      static_assert(sizeof sums == kCarriedSums * sizeof(f32));
      std::memcpy(static_cast<void*>(sums), carried, sizeof sums);
      const VF32 inner =
          hn::IfThenElse(hn::FirstN(kF32, x == 0 ? 1 : 0), hn::Set(kF32, 0.75F), hn::Set(kF32, 0.5F));
      for (int step = 0; step < tile.steps; ++step) {
        sources.prefetch(step, x, tile.steps);
        Triple pixels[4];
        ACUITY_HDR_UNROLL for (Triple& pixel : pixels) {
          pixel = ictcp_of(look_up_all(tables, kPqTable, {entry(0), entry(1), entry(2)}));
          cones += 3 * kLanes32;
        }
        ACUITY_HDR_UNROLL for (int row = 0; row < 2; ++row) {
          store_first(low_halves(word(pixels[2 * row]), word(pixels[2 * row + 1])), kU16, 2 * (columns - x),
                      rows.luma_at(row, step, x));
        }
        ACUITY_HDR_UNROLL for (int plane = 0; plane < 2; ++plane) {
          const auto part = plane == 0 ? &Triple::y : &Triple::z;
          const Columns row = end_row(true, sums[plane], {pixels[0].*part, pixels[1].*part},
                                      {pixels[2].*part, pixels[3].*part}, tile.at_edge);
          // The first lane comes round from the last, and waits for the next vector of columns.
          f32* const waiting = neighbours + (2 * step + plane) * kLanes32;
          const VF32 rotated = hn::TableLookupLanes(row.right.parts[0], rotation);
          const VF32 neighbour = hn::IfThenElse(hn::FirstN(kF32, 1), hn::Load(kF32, waiting), rotated);
          hn::Store(rotated, kF32, waiting);
          const Real code = chroma_code(true, as_real(neighbour), row, as_real(inner));
          store_first(hn::DemoteTo(kWords, nearest_int(code.parts[0])), kWords, columns - x,
                      rows.chroma_at(plane, step, x));
        }
      }
      std::memcpy(carried, sums, sizeof sums);
    }
  }

  const Conversion& conversion_;
  int columns_;  // of chroma
  int rows_;
  AlignedArray<u16> cones_;
  AlignedArray<f32> sums_;        // from the tiles above
  AlignedArray<f32> neighbours_;  // by step, Ct and Cp of the luma column to the left
  std::vector<u16> spare_;        // for the rows beyond an edge
};
