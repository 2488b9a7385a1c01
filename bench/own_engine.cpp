#include "bench.h"
#include "engine/backend_choice.h"
#include "engine/engine.h"
#include "run/models.h"

namespace acuity::bench {

Timing time_own_engine(const Request& request, MatchedPair& inputs, bool on_device, double seconds) {
  const Format format = inputs.format();
  Settings settings = request.comparison.settings;
  for (const ModelRequest& model : request.comparison.models) settings.models.push_back(load_model(model));
  const std::shared_ptr<gpu::Device> device =
      on_device ? open_gpu(settings.backend, settings.device) : nullptr;
  std::vector<std::vector<std::byte>> host_frames;
  std::vector<std::unique_ptr<gpu::Buffer>> device_frames;
  Engine engine(format, settings, nullptr, device);

  const FrameLayout& layout = engine.layout();
  for (int frame = 0; frame < kDistinctFrames; ++frame) {
    std::vector<std::byte>& block = host_frames.emplace_back(layout.bytes());
    read_frame(inputs, layout.writable(block.data(), 0), layout.writable(block.data(), 1));
    if (on_device) device_frames.push_back(gpu::upload(*device, block));
  }

  const auto push = [&](int frame) {
    if (on_device) return engine.push_resident(*device_frames[frame % kDistinctFrames]);
    engine.push_deferred(
        [&, block = host_frames[frame % kDistinctFrames].data()](const FrameBuffers& buffers) {
          copy_picture(layout.readable(block, 0), buffers.reference, format);
          copy_picture(layout.readable(block, 1), buffers.distorted[0], format);
        });
  };
  return {time_frames(seconds, push, [&] { engine.finish(); }), engine.device().name};
}

}  // namespace acuity::bench
