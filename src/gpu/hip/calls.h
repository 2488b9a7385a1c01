// HIP's spelling of what gpu/stream_device.h needs.
#pragma once

#include <hip/hip_runtime_api.h>

#include <span>
#include <string>

#include "acuity/error.h"
#include "gpu/device.h"
#include "gpu/hip/kernels.h"

namespace acuity::gpu::hip {

class Calls {
 public:
  using Stream = hipStream_t;
  using Event = hipEvent_t;
  using Graph = hipGraph_t;
  using Node = hipGraphNode_t;
  using Executable = hipGraphExec_t;

  // Makes a device current, and then restores the caller's. If that fails, so does the next call.
  class Scope {
   public:
    explicit Scope(const Calls& calls)
        : changed_(hipGetDevice(&before_) == hipSuccess && before_ != calls.index_ &&
                   hipSetDevice(calls.index_) == hipSuccess) {}
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;
    ~Scope() {
      if (changed_) ignore(hipSetDevice(before_));
    }

   private:
    int before_ = 0;
    bool changed_;
  };

  explicit Calls(int index) : index_(index) {
    const Scope scope(*this);
    // The run time starts a device on its first call.
    check(hipFree(nullptr), "open the device");
  }

  [[nodiscard]] DeviceInfo describe() const;

  static void check(hipError_t result, const char* action) {
    if (result == hipSuccess) return;
    throw Error(ErrorKind::device, std::string("HIP could not ") + action + ": " + hipGetErrorString(result) +
                                       " (error " + std::to_string(static_cast<int>(result)) + ")");
  }

  static hipError_t allocate(Address& address, std::size_t bytes) {
    void* data = nullptr;
    const hipError_t result = hipMalloc(&data, bytes);
    address = reinterpret_cast<Address>(data);
    return result;
  }
  static hipError_t allocate_pinned(void*& data, std::size_t bytes) {
    return hipHostMalloc(&data, bytes, hipHostMallocDefault);
  }
  static void release(Address address) { ignore(hipFree(pointer(address))); }
  static void release_pinned(void* data) { ignore(hipHostFree(data)); }

  static Stream default_stream() { return nullptr; }
  static hipError_t create_stream(Stream& stream) {
    return hipStreamCreateWithFlags(&stream, hipStreamNonBlocking);
  }
  static void destroy_stream(Stream stream) { ignore(hipStreamDestroy(stream)); }

  static hipError_t create_sleeping_event(Event& event) {
    return hipEventCreateWithFlags(&event, hipEventDisableTiming | hipEventBlockingSync);
  }
  static void destroy_event(Event event) { ignore(hipEventDestroy(event)); }
  static hipError_t signal(Stream stream, Event event) { return hipEventRecord(event, stream); }
  static hipError_t wait_in_stream(Stream stream, Event event) {
    return hipStreamWaitEvent(stream, event, 0);
  }
  static hipError_t wait_on_host(Event event) { return hipEventSynchronize(event); }

  static hipError_t start_copy(Stream stream, Address to, Address from, std::size_t bytes) {
    return hipMemcpyAsync(pointer(to), pointer(from), bytes, hipMemcpyDefault, stream);
  }
  static hipError_t start_launch(Stream stream, Launch& launch) {
    const Function kernel = function(*launch.kernel);
    void* argument = launch.parameters.data();
    return hipLaunchKernel(kernel.entry, grid(launch.groups), dim3(kernel.threads), &argument, 0, stream);
  }
  static hipError_t start_graph(Stream stream, Executable graph) { return hipGraphLaunch(graph, stream); }

  static hipError_t create_graph(Graph& graph) { return hipGraphCreate(&graph, 0); }
  static void destroy_graph(Graph graph) { ignore(hipGraphDestroy(graph)); }
  static hipError_t instantiate(Executable& executable, Graph graph) {
    return hipGraphInstantiateWithFlags(&executable, graph, 0);
  }
  static void destroy_executable(Executable executable) { ignore(hipGraphExecDestroy(executable)); }

  static Step in_graph(const Step& step) { return step; }

  // The two platforms order the fields of these structs differently.
  static hipError_t add_clear(Node& node, Graph graph, std::span<const Node> after, Address start,
                              std::size_t bytes) {
    hipMemsetParams fill{};
    fill.dst = pointer(start);
    fill.elementSize = 4;
    fill.width = bytes / 4;
    fill.height = 1;
    return hipGraphAddMemsetNode(&node, graph, after.data(), after.size(), &fill);
  }

  static hipError_t add_copy(Node& node, Graph graph, std::span<const Node> after, Address to, Address from,
                             std::size_t bytes) {
    return hipGraphAddMemcpyNode1D(&node, graph, after.data(), after.size(), pointer(to), pointer(from),
                                   bytes, hipMemcpyDefault);
  }

  static hipError_t add_launch(Node& node, Graph graph, std::span<const Node> after, Launch& launch) {
    const Function kernel = function(*launch.kernel);
    void* argument = launch.parameters.data();
    hipKernelNodeParams call{};
    call.func = kernel.entry;
    call.gridDim = grid(launch.groups);
    call.blockDim = dim3(kernel.threads);
    call.kernelParams = &argument;
    return hipGraphAddKernelNode(&node, graph, after.data(), after.size(), &call);
  }

 private:
  static void ignore(hipError_t /*result*/) {}
  static void* pointer(Address address) { return reinterpret_cast<void*>(address); }
  static dim3 grid(Groups groups) { return dim3(groups.x, groups.y, groups.z); }

  static Function function(const Kernel& kernel) {
    const Function found = find_kernel(kernel.name);
    if (found.entry != nullptr) return found;
    throw Error(ErrorKind::device, std::string("the HIP module is out of date: it lacks ") + kernel.name);
  }

  int index_;
};

}  // namespace acuity::gpu::hip
