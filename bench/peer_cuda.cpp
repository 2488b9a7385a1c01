// Drives a libvmaf through its C interface. Both it and CUDA are loaded at run time, so their few types
// are declared here.
#include <dlfcn.h>
#include <fmt/core.h>

#include "bench.h"
#include "core/numbers.h"

namespace acuity::bench {
namespace {

struct PeerConfiguration {
  int log_level;
  unsigned threads, subsample;
  u64 cpu_mask, gpu_mask;
};

struct PeerModelConfiguration {
  const char* name;
  u64 flags;
};

struct PeerPool {
  unsigned width, height, bits;
  int pixel_format, method;
};

struct PeerPicture {
  int pixel_format;
  unsigned bits, width[3], height[3];
  std::ptrdiff_t stride[3];
  u64 data[3];
  void *reference_count, *private_data;
};

// CUDA_MEMCPY2D, with one side as a struct.
struct CopySide {
  std::size_t x = 0, y = 0;
  int memory_type = 2;  // device
  void* host = nullptr;
  u64 device = 0;
  void* array = nullptr;
  std::size_t pitch = 0;
};
struct PitchedCopy {
  CopySide from, to;
  std::size_t row_bytes, rows;
};

class Library {
 public:
  explicit Library(const std::string& path) : handle_(dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL)) {
    if (handle_ == nullptr) throw Error(ErrorKind::input, dlerror());
  }

  // For functions that return 0 on success. The arguments must have the function's own types.
  template <class... Arguments>
  void call(const char* name, Arguments... arguments) const {
    const auto function = reinterpret_cast<int (*)(Arguments...)>(dlsym(handle_, name));
    if (function == nullptr) throw Error(ErrorKind::input, fmt::format("the library has no {}", name));
    if (const int status = function(arguments...); status != 0) {
      throw Error(ErrorKind::device, fmt::format("{} failed with {}", name, status));
    }
  }

 private:
  void* handle_;
};

// The reference's luma, then the distorted picture's, for each frame.
std::vector<u64> upload_luma(const Library& cuda, MatchedPair& inputs, std::size_t row_bytes) {
  const Format format = inputs.format();
  const std::size_t bytes = row_bytes * format.height;
  std::vector<std::byte> host(2 * bytes);
  const auto luma = [&](int side) {
    return WritablePicture{
        {{host.data() + side * bytes, static_cast<std::ptrdiff_t>(row_bytes), format.width, format.height}}};
  };
  std::vector<u64> planes(2 * kDistinctFrames);
  for (std::size_t i = 0; i < planes.size(); ++i) {
    if (i % 2 == 0) read_frame(inputs, luma(0), luma(1));
    cuda.call("cuMemAlloc_v2", &planes[i], bytes);
    cuda.call("cuMemcpyHtoD_v2", planes[i], host.data() + i % 2 * bytes, bytes);
  }
  return planes;
}

}  // namespace

Timing time_peer_cuda(const std::string& library, const Request& request, MatchedPair& inputs,
                      double seconds) {
  const Library cuda("libcuda.so.1");
  const Library peer(library);
  void* const none = nullptr;
  void* cuda_context = nullptr;
  cuda.call("cuInit", 0);
  cuda.call("cuDevicePrimaryCtxRetain", &cuda_context, 0);
  cuda.call("cuCtxSetCurrent", cuda_context);

  const Format format = inputs.format();
  const std::size_t row_bytes = static_cast<std::size_t>(format.width) * format.sample_bytes();
  const std::vector<u64> planes = upload_luma(cuda, inputs, row_bytes);

  void* context = nullptr;
  void* state = nullptr;
  peer.call("vmaf_init", &context, PeerConfiguration{});
  peer.call("vmaf_cuda_state_init", &state, cuda_context);
  peer.call("vmaf_cuda_import_state", context, state);
  constexpr int kYuv420 = 1;
  constexpr int kDevicePictures = 1;
  peer.call("vmaf_cuda_preallocate_pictures", context,
            PeerPool{static_cast<unsigned>(format.width), static_cast<unsigned>(format.height),
                     static_cast<unsigned>(format.bits), kYuv420, kDevicePictures});
  for (const ModelRequest& wanted : request.comparison.models) {
    void* model = nullptr;
    PeerModelConfiguration configuration{wanted.settings.name.c_str(), 0};
    peer.call("vmaf_model_load", &model, &configuration, wanted.version.c_str());
    peer.call("vmaf_use_features_from_model", context, model);
  }

  const auto push = [&](int frame) {
    std::array<PeerPicture, 2> pictures{};
    for (int side = 0; side < 2; ++side) {
      PeerPicture& picture = pictures[side];
      peer.call("vmaf_cuda_fetch_preallocated_picture", context, &picture);
      const PitchedCopy copy{
          {.device = planes[frame % kDistinctFrames * 2 + side], .pitch = row_bytes},
          {.device = picture.data[0], .pitch = static_cast<std::size_t>(picture.stride[0])},
          row_bytes,
          static_cast<std::size_t>(format.height)};
      cuda.call("cuMemcpy2D_v2", &copy);
    }
    peer.call("vmaf_read_pictures", context, &pictures[0], &pictures[1], frame);
  };
  const double rate =
      time_frames(seconds, push, [&] { peer.call("vmaf_read_pictures", context, none, none, 0); });
  return {rate, "CUDA device 0"};
}

}  // namespace acuity::bench
