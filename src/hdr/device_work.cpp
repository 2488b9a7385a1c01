#include "hdr/device_work.h"

#include <utility>

#include "kernels/hdr_colour.h"
#include "kernels/hdr_pass.h"
#include "kernels/hdr_strip.h"

namespace acuity::hdr {
namespace {

constexpr std::size_t kDeviceAlignment = 256;

PlaneAddresses addresses_of(const DevicePlanes& planes) {
  return {planes[0].address, planes[1].address, planes[2].address};
}

gpu::Groups tiles_of(const gpu::DevicePlane& plane) {
  return {divide_up(plane.width, kTileColumns), divide_up(plane.height, kTileRows)};
}

class DevicePlanner {
 public:
  DevicePlanner(const Conversion& conversion, Address tables, Address scratch)
      : conversion_(conversion),
        map_(conversion.map.value_or(ColourMap{})),
        tables_(tables),
        scratch_(scratch) {}

  DeviceWork plan(const DevicePlanes& from, const DevicePlanes& to) && {
    if (conversion_.keeps_its_size()) {
      add_strips(from, to);
    } else if (!conversion_.map) {
      add_moves(conversion_.before, from, to);
    } else {
      const PlaneShape& shape = conversion_.before.luma.to;
      const DevicePlanes codes{take(shape), take(shape), take(shape)};
      const DevicePlanes ictcp{take(shape), take(shape), take(shape)};
      add_moves(conversion_.before, from, codes);
      work_.stages.push_back({gpu::make_launch(
          kernels::hdr_colour[0], tiles_of(codes[0]),
          ColourParameters{addresses_of(codes), addresses_of(ictcp), add_table(conversion_.tables),
                           shape.width, shape.height, map_})});
      add_moves(conversion_.after, ictcp, to);
    }
    return std::move(work_);
  }

 private:
  template <class Range>
  Address add_table(const Range& values) {
    const std::span<const std::byte> bytes = std::as_bytes(std::span(values));
    const std::size_t offset = work_.tables.size();
    work_.tables.resize(offset + round_up(bytes.size(), kDeviceAlignment));
    std::ranges::copy(bytes, work_.tables.data() + offset);
    return tables_ + offset;
  }

  gpu::DevicePlane take(const PlaneShape& shape) {
    const std::size_t bytes = static_cast<std::size_t>(shape.width) * shape.height * shape.sample_bytes;
    const std::size_t offset =
        std::exchange(work_.scratch_bytes, work_.scratch_bytes + round_up(bytes, kDeviceAlignment));
    return {scratch_ + offset, shape.width, shape.width, shape.height};
  }

  void add_strips(const DevicePlanes& from, const DevicePlanes& to) {
    const gpu::DevicePlane& chroma = from[1];
    work_.stages.push_back({gpu::make_launch(
        kernels::hdr_strip[0], {divide_up(chroma.width, kStripColumns), divide_up(chroma.height, kStripRows)},
        StripParameters{.from = addresses_of(from),
                        .to = addresses_of(to),
                        .tables = add_table(conversion_.tables),
                        .luma_stride = from[0].stride / 2,
                        .chroma_stride = chroma.stride,
                        .columns = chroma.width,
                        .rows = chroma.height,
                        .luma_in = conversion_.before.luma.recoding,
                        .chroma_in = conversion_.before.chroma.recoding,
                        .map = map_,
                        .probe = kFusionProbe})});
  }

  // The planes move side by side.
  void add_moves(const Moves& moves, const DevicePlanes& from, const DevicePlanes& to) {
    const std::size_t first_stage = work_.stages.size();
    for (int plane = 0; plane < kMaxPlanes; ++plane) {
      const Move& move = moves.of(plane);
      const std::size_t launches = std::max<std::size_t>(move.passes.size(), 1);
      work_.stages.resize(std::max(work_.stages.size(), first_stage + launches));
      gpu::DevicePlane source = from[plane];
      for (std::size_t i = 0; i < launches; ++i) {
        const gpu::DevicePlane result = i + 1 == launches ? to[plane] : take(move.passes[i].result);
        work_.stages[first_stage + i].push_back(launch_pass(move, i, source, result));
        source = result;
      }
    }
  }

  // A move without passes is one launch that recodes.
  gpu::Launch launch_pass(const Move& move, std::size_t index, const gpu::DevicePlane& from,
                          const gpu::DevicePlane& to) {
    const bool first = index == 0;
    const bool last = index + 1 >= move.passes.size();
    const int working_bytes = (move.recodes_first ? move.to : move.from).sample_bytes;
    PassParameters parameters{.from = from.address,
                              .to = to.address,
                              .from_stride = from.stride,
                              .to_stride = to.stride,
                              .from_bytes = first ? move.from.sample_bytes : working_bytes,
                              .to_bytes = last ? move.to.sample_bytes : working_bytes,
                              .working_bytes = working_bytes,
                              .width = to.width,
                              .height = to.height,
                              .peak = move.peak,
                              .recodes = first && move.recodes_first   ? kRecodesBefore
                                         : last && !move.recodes_first ? kRecodesAfter
                                                                       : kRecodesNever,
                              .recoding = move.recoding,
                              .probe = kFusionProbe};
    if (!move.passes.empty()) {
      const Pass& pass = move.passes[index];
      parameters.starts = add_table(pass.taps.starts);
      parameters.weights = add_table(pass.taps.weights);
      parameters.vertical = pass.vertical ? 1 : 0;
      parameters.taps = pass.taps.count;
      parameters.late_tap = late_tap(pass.taps.count, pass.vertical);
    }
    return gpu::make_launch(kernels::hdr_pass[0], tiles_of(to), parameters);
  }

  const Conversion& conversion_;
  ColourMap map_;
  Address tables_;
  Address scratch_;
  DeviceWork work_;
};

}  // namespace

DeviceWork plan_device_work(const Conversion& conversion, const DevicePlanes& from, const DevicePlanes& to,
                            Address tables, Address scratch) {
  return DevicePlanner(conversion, tables, scratch).plan(from, to);
}

}  // namespace acuity::hdr
