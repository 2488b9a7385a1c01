#include "gpu/cuda/nvdec.h"

#include <deque>

#include "core/os/module.h"
#include "gpu/stream_device.h"

namespace acuity::gpu::cuda {
namespace {

// The toolkit has no header of this library. These are the beginnings of CUVIDDECODECAPS, asking for 8-bit
// H.264 in 4:2:0, and of CUVIDGETDECODESTATUS, each with room for its rest.
struct DecoderCaps {
  std::array<u32, 6> question{4, 1};
  u8 supported = 0;
  u8 engines = 0;
  std::array<u8, 62> rest{};
};
struct DecodeStatus {
  u32 status = 0;
  std::array<u64, 23> rest{};
};
constexpr u32 kDecodedWithoutErrors = 2;

using AskCaps = CUresult (*)(DecoderCaps*);
using AskStatus = CUresult (*)(void* decoder, int surface, DecodeStatus*);

class Nvdec final : public VideoEngines {
 public:
  Nvdec(Calls& calls, int count, AskStatus ask_status)
      : calls_(calls), count_(count), ask_status_(ask_status) {
    // A context reserves a stack for every thread that the device can hold, 270 MB on an H100. Decoders have
    // a better use for that, and the driver grows it for a kernel that needs one.
    if (api().cuCtxGetLimit(&stack_bytes_, CU_LIMIT_STACK_SIZE) == CUDA_SUCCESS)
      api().cuCtxSetLimit(CU_LIMIT_STACK_SIZE, 0);
  }
  Nvdec(const Nvdec&) = delete;
  Nvdec& operator=(const Nvdec&) = delete;
  ~Nvdec() override {
    const Current current(calls_);
    for (const streams::Stream<Calls>& stream : streams_) Calls::destroy_stream(stream.handle);
    if (stack_bytes_ > 0) api().cuCtxSetLimit(CU_LIMIT_STACK_SIZE, stack_bytes_);
  }

  [[nodiscard]] int count() const override { return count_; }

  [[nodiscard]] std::size_t free_bytes() const override {
    const Current current(calls_);
    std::size_t bytes = 0;
    std::size_t total = 0;
    check(api().cuMemGetInfo(&bytes, &total), "measure the free memory");
    return bytes;
  }

  Port open_port() override {
    const Current current(calls_);
    CUstream handle = nullptr;
    check(Calls::create_stream(handle), "create a stream");
    const std::scoped_lock lock(mutex_);
    streams::Stream<Calls>& stream = streams_.emplace_back();
    stream.handle = handle;
    // A decoder waits a tenth of a millisecond for each picture's copy. Sleeping costs it 5% of its speed.
    return {CudaAccess{calls_.handle(), handle},
            std::make_unique<streams::StreamProgram<Calls>>(calls_, Queue::device_copy, stream,
                                                            Calls::create_spinning_event),
            std::bind_front(&Nvdec::decoded_cleanly, this)};
  }

 private:
  [[nodiscard]] bool decoded_cleanly(void* decoder, int surface) const {
    const Current current(calls_);
    DecodeStatus answer;
    return ask_status_(decoder, surface, &answer) == CUDA_SUCCESS && answer.status == kDecodedWithoutErrors;
  }

  Calls& calls_;
  int count_;
  AskStatus ask_status_;
  std::size_t stack_bytes_ = 0;  // as it was
  std::mutex mutex_;
  std::deque<streams::Stream<Calls>> streams_;
};

}  // namespace

std::unique_ptr<VideoEngines> open_nvdec(Calls& calls) {
  static const os::Module library(os::kNvdecLibrary);
  const auto ask_caps = library.find<AskCaps>("cuvidGetDecoderCaps");
  const auto ask_status = library.find<AskStatus>("cuvidGetDecodeStatus");
  const Current current(calls);
  DecoderCaps caps;
  if (ask_caps == nullptr || ask_status == nullptr || ask_caps(&caps) != CUDA_SUCCESS || caps.supported == 0)
    return nullptr;
  return std::make_unique<Nvdec>(calls, std::max<int>(caps.engines, 1), ask_status);
}

}  // namespace acuity::gpu::cuda
