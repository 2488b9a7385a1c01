#include "engine/conversion_trial.h"

#include <algorithm>

#include "engine/device_conversion.h"
#include "engine/kernel_trial.h"

namespace acuity {

ConversionTrial::ConversionTrial(const hdr::Signal& from, const Format& to)
    : planned_({&from, 1}, to),
      layout_(WorkPlan{.encodes = 0, .needs = {.reference = kAllPlanes}, .conversion = planned_}),
      block_(layout_.bytes()) {}

std::vector<u16> ConversionTrial::on_cpu(SimdLevel level) const {
  std::vector<std::byte> results(layout_.whole_bytes());
  hdr::make_picture_converter(planned_.of(0), level)
      ->convert(layout_.readable(block_.data(), 0), layout_.writable(results.data(), layout_.converted(0)));
  return result_in(results.data());
}

std::vector<u16> ConversionTrial::on_device(gpu::Device& device) const {
  const gpu::OwnerCall call(&device);
  const std::size_t bytes = layout_.whole_bytes();
  const std::unique_ptr<gpu::Buffer> host = device.allocate(bytes, gpu::Place::host);
  const std::unique_ptr<gpu::Buffer> memory = device.allocate(bytes, gpu::Place::device);
  std::ranges::copy(block_, host->data());
  const std::unique_ptr<gpu::Program> upload = device.make_program(gpu::Queue::transfer);
  DeviceConversion conversion(device, planned_, layout_, 1);
  const std::unique_ptr<gpu::Program> download = device.make_program(gpu::Queue::compute);
  upload->record(std::array{gpu::Stage{gpu::Copy{{memory.get()}, {host.get()}, block_.size()}}});
  download->record(std::array{gpu::Stage{gpu::Copy{{host.get()}, {memory.get()}, bytes}}});
  upload->submit({});
  download->submit(std::array<const gpu::Program*, 1>{&conversion.start(0, memory->address(), *upload)});
  download->wait();
  return result_in(host->data());
}

std::vector<u16> ConversionTrial::result_in(const std::byte* block) const {
  std::vector<u16> samples;
  for (const Plane& plane : layout_.readable(block, layout_.converted(0))) {
    for (int y = 0; y < plane.height; ++y)
      samples.insert(samples.end(), plane.row<u16>(y), plane.row<u16>(y) + plane.width);
  }
  return samples;
}

bool converts_like_cpu(gpu::Device& device, const PlannedConversion& planned, SimdLevel level) {
  // More than one tile of each kernel, and no multiple of any.
  constexpr Format kTarget{138, 42, 16};
  const auto like = [](int from, int to, int small_to) {
    return small_to + (from > to ? 52 : from < to ? -12 : 0);
  };
  std::vector<hdr::Signal> sources;
  for (const hdr::Conversion& conversion : planned.conversions) {
    hdr::Signal source = conversion.from;
    source.format.width = like(source.format.width, conversion.to.width, kTarget.width);
    source.format.height = like(source.format.height, conversion.to.height, kTarget.height);
    index_among(sources, source);
  }
  return std::ranges::all_of(sources, [&](const hdr::Signal& source) {
    ConversionTrial trial(source, kTarget);
    paint_test_frame(source.format, 0, trial.source(), {});
    return trial.on_device(device) == trial.on_cpu(level);
  });
}

}  // namespace acuity
