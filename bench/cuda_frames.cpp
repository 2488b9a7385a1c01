// Frames on a CUDA device, given as FFmpeg gives them: by a copy into preallocated pictures. The driver is
// loaded at run time, so its one structure is declared here.
#include <cstdint>

#include "library.h"
#include "libvmaf/libvmaf_cuda.h"

namespace acuity::bench {
namespace {

// CUDA_MEMCPY2D, with one side as a struct.
struct CopySide {
  std::size_t x = 0, y = 0;
  int memory_type = 2;  // device
  void* host = nullptr;
  void* device = nullptr;
  void* array = nullptr;
  std::ptrdiff_t pitch = 0;
};
struct PitchedCopy {
  CopySide from, to;
  std::ptrdiff_t row_bytes, rows;
};

// The arguments must have the function's own types.
template <class... Arguments>
void call_driver(const Library& driver, const char* name, Arguments... arguments) {
  driver.call<int(Arguments...)>(name, arguments...);
}

}  // namespace

double time_cuda_frames(const Work& work, const std::string& library, bool with_chroma) {
  const Library cuda("libcuda.so.1");
  void* cuda_context = nullptr;
  call_driver(cuda, "cuInit", 0);
  call_driver(cuda, "cuDevicePrimaryCtxRetain", &cuda_context, 0);
  call_driver(cuda, "cuCtxSetCurrent", cuda_context);

  const int planes = with_chroma ? kMaxPlanes : 1;
  std::vector<std::array<PitchedCopy, kMaxPlanes>> copies(2 * kDistinctFrames);
  for (int index = 0; index < std::ssize(copies); ++index) {
    for (int plane = 0; plane < planes; ++plane) {
      const Plane source = work.picture(index)[plane];
      PitchedCopy& copy = copies[index][plane] = {{.pitch = source.stride}, {}, source.stride, source.height};
      call_driver(cuda, "cuMemAlloc_v2", &copy.from.device, source.stride * source.height);
      call_driver(cuda, "cuMemcpyHtoD_v2", copy.from.device, source.data, source.stride * source.height);
    }
  }

  const Library vmaf(library);
  VmafContext* context = nullptr;
  VmafCudaState* state = nullptr;
  VMAF_CALL(vmaf, vmaf_init, &context, VmafConfiguration{.log_level = VMAF_LOG_LEVEL_ERROR});
  VMAF_CALL(vmaf, vmaf_cuda_state_init, &state, VmafCudaConfiguration{cuda_context});
  VMAF_CALL(vmaf, vmaf_cuda_import_state, context, state);
  const VmafCudaPictureConfiguration pool{
      {static_cast<unsigned>(work.format.width), static_cast<unsigned>(work.format.height),
       static_cast<unsigned>(work.format.bits), VMAF_PIX_FMT_YUV420P},
      VMAF_CUDA_PICTURE_PREALLOCATION_METHOD_DEVICE};
  VMAF_CALL(vmaf, vmaf_cuda_preallocate_pictures, context, pool);
  if (with_chroma) VMAF_CALL(vmaf, vmaf_cuda_enable_chroma, context);
  request_work(vmaf, context, work);

  const auto push = [&](int frame) {
    std::array<VmafPicture, 2> pair{};
    for (int side = 0; side < 2; ++side) {
      VMAF_CALL(vmaf, vmaf_cuda_fetch_preallocated_picture, context, &pair[side]);
      for (int plane = 0; plane < planes; ++plane) {
        PitchedCopy& copy = copies[frame % kDistinctFrames * 2 + side][plane];
        copy.to = {.device = pair[side].data[plane], .pitch = pair[side].stride[plane]};
        call_driver(cuda, "cuMemcpy2D_v2", &copy);
      }
    }
    VMAF_CALL(vmaf, vmaf_read_pictures, context, &pair[0], &pair[1], frame);
  };
  return time_frames(work.seconds, push,
                     [&] { VMAF_CALL(vmaf, vmaf_read_pictures, context, nullptr, nullptr, 0); });
}

}  // namespace acuity::bench
