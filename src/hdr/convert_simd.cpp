#include <bit>
#include <cstring>
#include <utility>

#include "hdr/rows.h"
#include "metrics/simd/dispatch.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "hdr/convert_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#define ACUITY_HDR_UNROLL _Pragma("GCC unroll 4")
#define ACUITY_LANE_VECTORS 1
#include "metrics/lanes/vector-inl.h"

HWY_BEFORE_NAMESPACE();
namespace acuity::hdr::HWY_NAMESPACE {
using namespace vector_lanes::HWY_NAMESPACE;
namespace {

// As many as there are 32-bit lanes.
constexpr hn::Rebind<u16, decltype(kF32)> kWords;

#include "hdr/rounding.k"

HWY_INLINE Real as_real(VF32 vector) {
  Real value;
  value.parts[0] = vector;
  return value;
}

HWY_INLINE VF32 multiply_add(VF32 a, VF32 b, VF32 c) {
#if HWY_TARGET == HWY_SSE4
  return emulated_multiply_add(as_real(a), as_real(b), as_real(c)).parts[0];
#else
  return hn::MulAdd(a, b, c);
#endif
}

HWY_INLINE Int as_int(hn::Vec<decltype(kWords)> words) {
  Int value;
  value.parts[0] = hn::PromoteTo(kI32, words);
  return value;
}

// Of binary16.
HWY_INLINE auto half_words(Real value) {
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX2
  return hn::BitCast(kWords, hn::DemoteTo(hn::Rebind<hwy::float16_t, decltype(kF32)>(), value.parts[0]));
#else
  return hn::DemoteTo(kWords, emulated_half_bits(value).parts[0]);
#endif
}

HWY_INLINE Int half_bits(Real value) { return as_int(half_words(value)); }

HWY_INLINE Int nearest_whole(Real value) {
  Int whole;
  whole.parts[0] = nearest_int(value.parts[0]);
  return whole;
}

HWY_INLINE Real look_up(Address table, Int index) {
  const auto* const values = reinterpret_cast<const f32*>(table);
  // A gather waits for the old content of its register, and g++ clears that only if it cannot see the mask.
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3
  __mmask16 all = 0xffff;
  asm("" : "+k"(all));
  return as_real({_mm512_mask_i32gather_ps(_mm512_setzero_ps(), all, index.parts[0].raw, values, 4)});
#elif HWY_TARGET == HWY_AVX2
  __m256 all = _mm256_castsi256_ps(_mm256_set1_epi32(-1));
  asm("" : "+x"(all));
  return as_real({_mm256_mask_i32gather_ps(_mm256_setzero_ps(), values, index.parts[0].raw, all, 4)});
#else
  return as_real(hn::GatherIndex(kF32, values, index.parts[0]));
#endif
}

// As the kernels have them.
HWY_INLINE Real multiply_add(bool /*fuses*/, Real a, Real b, Real c) {
  return as_real(multiply_add(a.parts[0], b.parts[0], c.parts[0]));
}
HWY_INLINE Real rough_multiply_add(Real a, Real b, Real c) {
  return as_real(hn::MulAdd(a.parts[0], b.parts[0], c.parts[0]));
}

#include "hdr/formula.k"
#include "hdr/same_size.k"

HWY_INLINE VF32 load_real(const f32* from) { return hn::Load(kF32, from); }
template <class Sample>
HWY_INLINE VF32 load_real(const Sample* from) {
  return hn::ConvertTo(kF32, hn::PromoteTo(kI32, hn::LoadU(hn::Rebind<Sample, decltype(kF32)>(), from)));
}

HWY_INLINE void store_real(VF32 values, f32* to) { hn::Store(values, kF32, to); }
HWY_INLINE void store_real(VF32 values, u16* to) {
  hn::Store(hn::DemoteTo(kWords, nearest_int(values)), kWords, to);
}

#include "hdr/resampling-inl.h"
#include "hdr/tiles-inl.h"

class RecodedRows final : public RowRing {
 public:
  RecodedRows(Rows& source, int width, const Move& move)
      : RowRing({width, 0, move.to.sample_bytes}), source_(source), width_(width), move_(move) {}

 private:
  void make(int y) override {
    const bool from_bytes = move_.from.sample_bytes == 1;
    if (move_.from.sample_bytes == kRealBytes) return recode<f32, u16>(y);
    if (move_.to.sample_bytes == kRealBytes) return from_bytes ? recode<u8, f32>(y) : recode<u16, f32>(y);
    from_bytes ? recode<u8, u16>(y) : recode<u16, u16>(y);
  }

  template <class From, class To>
  void recode(int y) {
    const auto* const from = static_cast<const From*>(source_.row(y));
    To* const to = claim<To>(y);
    const VF32 scale = hn::Set(kF32, move_.recoding.scale);
    const VF32 offset = hn::Set(kF32, move_.recoding.offset);
    for (int x = 0, width = width_; x < width; x += kLanes32)
      store_real(multiply_add(scale, load_real(from + x), offset), to + x);
  }

  Rows& source_;
  int width_;
  const Move& move_;
};

ACUITY_FLATTEN HWY_NOINLINE void map_row(std::array<const f32*, kMaxPlanes> from,
                                         std::array<f32*, kMaxPlanes> to, int width, ColourMap map,
                                         Address tables) {
  // Each part works on the vector before that of the part above it, so that none waits for a look-up.
  constexpr int kDelay = 4 * kLanes32;
  Entries light_places{0, 0, 0};
  Entries cone_places = light_places;
  Triple light{0.0F, 0.0F, 0.0F};
  Triple cones = light;
  for (int x = 0; x < width + kDelay; x += kLanes32) {
    if (x >= kDelay) {
      const Triple pixel = ictcp_of(cones);
      store_real(pixel.x.parts[0], to[0] + x - kDelay);
      store_real(pixel.y.parts[0], to[1] + x - kDelay);
      store_real(pixel.z.parts[0], to[2] + x - kDelay);
    }
    cones = look_up_all(tables, kPqTable, cone_places);
    cone_places = cone_entries(on_display(light, map, tables));
    light = look_up_all(tables, kLightTable, light_places);
    if (x >= width) continue;
    light_places = light_entries(
        {as_real(load_real(from[0] + x)), as_real(load_real(from[1] + x)), as_real(load_real(from[2] + x))},
        map);
  }
}

// One plane of ICtCp. A row of any is made together with that of the other two.
class MappedRows final : public RowRing {
 public:
  using Sources = std::array<Rows*, kMaxPlanes>;
  using Planes = std::array<MappedRows*, kMaxPlanes>;

  MappedRows(const Conversion& conversion, const Sources& sources, const Planes& planes)
      : RowRing(conversion.before.luma.to), conversion_(conversion), sources_(sources), planes_(planes) {}

 private:
  void make(int y) override {
    std::array<const f32*, kMaxPlanes> from{};
    std::array<f32*, kMaxPlanes> to{};
    for (int plane = 0; plane < kMaxPlanes; ++plane) {
      from[plane] = static_cast<const f32*>(sources_[plane]->row(y));
      to[plane] = planes_[plane]->claim<f32>(y);
    }
    map_row(from, to, conversion_.before.luma.to.width, conversion_.map.value_or(ColourMap{}),
            reinterpret_cast<Address>(conversion_.tables.data()));
  }

  const Conversion& conversion_;
  Sources sources_;
  const Planes& planes_;
};

// The last row of its source that a row of a move's result needs.
int last_row_needed(const Move& move, int y) {
  const auto pass = std::ranges::find(move.passes, true, &Pass::vertical);
  return pass == move.passes.end() ? y : pass->taps.starts[y] + pass->taps.count - 1;
}

class RowConverter final : public PictureConverter {
 public:
  explicit RowConverter(const Conversion& conversion)
      : last_moves_(conversion.map ? conversion.after : conversion.before) {
    for (int plane = 0; plane < kMaxPlanes; ++plane)
      results_[plane] = add_move(sources_[plane], conversion.before.of(plane));
    if (!conversion.map) return;
    for (MappedRows*& rows : mapped_) rows = add<MappedRows>(conversion, results_, mapped_);
    for (int plane = 0; plane < kMaxPlanes; ++plane)
      results_[plane] = add_move(*mapped_[plane], conversion.after.of(plane));
  }

  // The planes advance together, so that each row of ICtCp is made once.
  void convert(const Picture& from, const WritablePicture& to) override {
    for (const std::unique_ptr<Rows>& step : steps_) step->forget();
    std::array<int, kMaxPlanes> done{};
    for (int plane = 0; plane < kMaxPlanes; ++plane) sources_[plane].plane = from[plane];
    for (int row = 0; row < last_moves_.luma.from.height; ++row) {
      for (int plane = 0; plane < kMaxPlanes; ++plane) {
        const Move& move = last_moves_.of(plane);
        for (int& y = done[plane]; y < move.to.height && last_row_needed(move, y) <= row; ++y)
          std::memcpy(to[plane].row<u16>(y), results_[plane]->row(y), move.to.width * sizeof(u16));
      }
    }
  }

 private:
  template <class Step, class... Arguments>
  Step* add(Arguments&&... arguments) {
    auto step = std::make_unique<Step>(std::forward<Arguments>(arguments)...);
    Step* const added = step.get();
    steps_.push_back(std::move(step));
    return added;
  }

  Rows* add_move(Rows& source, const Move& move) {
    Rows* rows = &source;
    int width = move.from.width;
    if (move.recodes_first) rows = add<RecodedRows>(*rows, width, move);
    for (const Pass& pass : move.passes) {
      rows = pass.vertical ? static_cast<Rows*>(add<VerticalRows>(*rows, pass, move.peak))
                           : add<HorizontalRows>(*rows, width, pass, move.peak);
      width = pass.result.width;
    }
    // Rows of ICtCp may be made for another plane before this one's vertical pass asks for them.
    for (const Pass& pass : move.passes) {
      if (pass.vertical) source.keep(pass.taps.count);
    }
    return move.recodes_first ? rows : add<RecodedRows>(*rows, width, move);
  }

  const Moves& last_moves_;
  std::array<PlaneRows, kMaxPlanes> sources_;
  MappedRows::Planes mapped_{};
  std::array<Rows*, kMaxPlanes> results_{};
  std::vector<std::unique_ptr<Rows>> steps_;
};

std::unique_ptr<PictureConverter> make_vector_converter(const Conversion& conversion) {
  if (conversion.keeps_its_size()) return std::make_unique<TileConverter>(conversion);
  return std::make_unique<RowConverter>(conversion);
}

}  // namespace
}  // namespace acuity::hdr::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace acuity::hdr {

HWY_EXPORT(make_vector_converter);

std::unique_ptr<PictureConverter> make_simd_converter(const Conversion& conversion, SimdLevel level) {
  return ACUITY_DISPATCH(make_vector_converter, level)(conversion);
}

}  // namespace acuity::hdr
#endif
