#include "engine/device_conversion.h"

#include <algorithm>

namespace acuity {
namespace {

hdr::DeviceWork measure_work(const hdr::Conversion& conversion) {
  return hdr::plan_device_work(conversion, {}, {}, 0, 0);
}

}  // namespace

DeviceConversion::DeviceConversion(gpu::Device& device, const PlannedConversion& planned,
                                   const FrameLayout& layout, int depth)
    : device_(device),
      planned_(planned),
      layout_(layout),
      scratch_bytes_(scratch_bytes(planned)),
      slots_(depth) {
  for (const hdr::Conversion& conversion : planned.conversions) {
    const std::vector<std::byte> tables = measure_work(conversion).tables;
    tables_.push_back(tables.empty() ? nullptr : gpu::upload(device, tables));
  }
}

std::size_t DeviceConversion::scratch_bytes(const PlannedConversion& planned) {
  std::size_t most = 0;
  for (const hdr::Conversion& conversion : planned.conversions)
    most = std::max(most, measure_work(conversion).scratch_bytes);
  return most;
}

gpu::Program& DeviceConversion::start(int slot, Address block, const gpu::Program& filling) {
  Slot& current = slots_[slot];
  if (!current.program) {
    if (scratch_bytes_ > 0) current.scratch = device_.allocate(scratch_bytes_, gpu::Place::device);
    current.program = device_.make_program(gpu::Queue::compute);
    current.program->record(stages_for(block, current.scratch ? current.scratch->address() : 0));
  }
  current.program->submit(std::array{&filling});
  return *current.program;
}

// The pictures that need scratch take turns at it, and the others run beside the first.
std::vector<gpu::Stage> DeviceConversion::stages_for(Address block, Address scratch) const {
  std::vector<gpu::Stage> stages;
  std::size_t scratch_free_from = 0;
  for (int picture = 0; picture < std::ssize(planned_.choices); ++picture) {
    hdr::DevicePlanes from;
    hdr::DevicePlanes to;
    for (int plane = 0; plane < kMaxPlanes; ++plane) {
      from[plane] = layout_.on_device(block, picture, plane);
      to[plane] = layout_.on_device(block, layout_.converted(picture), plane);
    }
    const std::unique_ptr<gpu::Buffer>& tables = tables_[planned_.choices[picture]];
    const hdr::DeviceWork work =
        hdr::plan_device_work(planned_.of(picture), from, to, tables ? tables->address() : 0, scratch);
    std::size_t stage = work.scratch_bytes > 0 ? scratch_free_from : 0;
    stages.resize(std::max(stages.size(), stage + work.stages.size()));
    for (const std::vector<gpu::Launch>& launches : work.stages)
      std::ranges::copy(launches, std::back_inserter(stages[stage++]));
    if (work.scratch_bytes > 0) scratch_free_from = stage;
  }
  return stages;
}

}  // namespace acuity
