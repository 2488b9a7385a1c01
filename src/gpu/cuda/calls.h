// The CUDA driver's spelling of what gpu/stream_device.h needs.
#pragma once

#include <span>

#include "gpu/cuda/api.h"
#include "gpu/move.h"

namespace acuity::gpu::cuda {

class Calls : public Context {
 public:
  using Context::Context;
  using Scope = Current;
  using Stream = CUstream;
  using Event = CUevent;
  using Graph = CUgraph;
  using Node = CUgraphNode;
  using Executable = CUgraphExec;

  [[nodiscard]] DeviceInfo describe() const;
  static void check(CUresult result, const char* action) { cuda::check(result, action); }

  static CUresult allocate(Address& address, std::size_t bytes) {
    CUdeviceptr pointer = 0;
    const CUresult result = api().cuMemAlloc(&pointer, bytes);
    address = pointer;
    return result;
  }
  static CUresult allocate_pinned(void*& data, std::size_t bytes) {
    return api().cuMemHostAlloc(&data, bytes, 0);
  }
  static void release(Address address) { api().cuMemFree(address); }
  static void release_pinned(void* data) { api().cuMemFreeHost(data); }

  static Stream default_stream() { return CU_STREAM_LEGACY; }
  static CUresult create_stream(Stream& stream) {
    return api().cuStreamCreate(&stream, CU_STREAM_NON_BLOCKING);
  }
  static void destroy_stream(Stream stream) { api().cuStreamDestroy(stream); }

  static CUresult create_sleeping_event(Event& event) {
    return api().cuEventCreate(&event, CU_EVENT_DISABLE_TIMING | CU_EVENT_BLOCKING_SYNC);
  }
  static CUresult create_spinning_event(Event& event) {
    return api().cuEventCreate(&event, CU_EVENT_DISABLE_TIMING);
  }
  static void destroy_event(Event event) { api().cuEventDestroy(event); }
  static CUresult signal(Stream stream, Event event) { return api().cuEventRecord(event, stream); }
  static CUresult wait_in_stream(Stream stream, Event event) {
    return api().cuStreamWaitEvent(stream, event, 0);
  }
  static CUresult wait_on_host(Event event) { return api().cuEventSynchronize(event); }

  static CUresult start_copy(Stream stream, Address to, Address from, std::size_t bytes) {
    return api().cuMemcpyAsync(to, from, bytes, stream);
  }
  CUresult start_launch(Stream stream, Launch& launch) {
    const Function kernel = function(*launch.kernel);
    void* argument = launch.parameters.data();
    return api().cuLaunchKernel(kernel.handle, launch.groups.x, launch.groups.y, launch.groups.z,
                                kernel.threads, 1, 1, 0, stream, &argument, nullptr);
  }
  static CUresult start_graph(Stream stream, Executable graph) { return api().cuGraphLaunch(graph, stream); }

  static CUresult create_graph(Graph& graph) { return api().cuGraphCreate(&graph, 0); }
  static void destroy_graph(Graph graph) { api().cuGraphDestroy(graph); }
  static CUresult instantiate(Executable& executable, Graph graph) {
    return api().cuGraphInstantiateWithFlags(&executable, graph, 0);
  }
  static void destroy_executable(Executable executable) { api().cuGraphExecDestroy(executable); }

  // On a copy engine, a frame's sums would wait behind the uploads of other frames.
  static Step in_graph(const Step& step) { return by_kernel(step); }

  CUresult add_clear(Node& node, Graph graph, std::span<const Node> after, Address start,
                     std::size_t bytes) const {
    const CUDA_MEMSET_NODE_PARAMS fill{
        .dst = start, .value = 0, .elementSize = 4, .width = bytes / 4, .height = 1};
    return api().cuGraphAddMemsetNode(&node, graph, after.data(), after.size(), &fill, handle());
  }

  CUresult add_copy(Node& node, Graph graph, std::span<const Node> after, Address to, Address from,
                    std::size_t bytes) const {
    const CUDA_MEMCPY3D region{.srcMemoryType = CU_MEMORYTYPE_UNIFIED,
                               .srcDevice = from,
                               .dstMemoryType = CU_MEMORYTYPE_UNIFIED,
                               .dstDevice = to,
                               .WidthInBytes = bytes,
                               .Height = 1,
                               .Depth = 1};
    return api().cuGraphAddMemcpyNode(&node, graph, after.data(), after.size(), &region, handle());
  }

  CUresult add_launch(Node& node, Graph graph, std::span<const Node> after, Launch& launch) {
    const Function kernel = function(*launch.kernel);
    void* argument = launch.parameters.data();
    const CUDA_KERNEL_NODE_PARAMS call{.func = kernel.handle,
                                       .gridDimX = static_cast<unsigned>(launch.groups.x),
                                       .gridDimY = static_cast<unsigned>(launch.groups.y),
                                       .gridDimZ = static_cast<unsigned>(launch.groups.z),
                                       .blockDimX = static_cast<unsigned>(kernel.threads),
                                       .blockDimY = 1,
                                       .blockDimZ = 1,
                                       .kernelParams = &argument};
    return api().cuGraphAddKernelNode(&node, graph, after.data(), after.size(), &call);
  }
};

}  // namespace acuity::gpu::cuda
