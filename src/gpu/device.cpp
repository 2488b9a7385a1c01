#include "gpu/device.h"

#include <algorithm>

namespace acuity::gpu {

std::unique_ptr<Buffer> upload(Device& device, std::span<const std::byte> bytes) {
  const OwnerCall call(&device);
  const std::unique_ptr<Buffer> staging = device.allocate(bytes.size(), Place::host);
  std::unique_ptr<Buffer> resident = device.allocate(bytes.size(), Place::device);
  std::ranges::copy(bytes, staging->data());
  const std::unique_ptr<Program> program = device.make_program(Queue::transfer);
  program->record(std::array{Stage{Copy{{resident.get()}, {staging.get()}, bytes.size()}}});
  program->submit({});
  program->wait();
  return resident;
}

}  // namespace acuity::gpu
