// Compute programs are CUDA graphs, which start many kernels in one call. Others are plain calls.
#include <utility>
#include <vector>

#include "gpu/cuda/api.h"

namespace acuity::gpu::cuda {
namespace {

// Addressing is unified, so pinned memory has device pointers too.
CUdeviceptr pointer_to(const Location& location) { return location.buffer->address() + location.offset; }

class GraphBuilder {
 public:
  explicit GraphBuilder(Context& context) : context_(context) {
    check(api().cuGraphCreate(&graph_, 0), "create a graph");
  }
  GraphBuilder(const GraphBuilder&) = delete;
  GraphBuilder& operator=(const GraphBuilder&) = delete;
  ~GraphBuilder() { api().cuGraphDestroy(graph_); }

  void add(const Stage& stage) {
    std::vector<CUgraphNode> nodes(stage.size());
    for (std::size_t i = 0; i < stage.size(); ++i) {
      check(std::visit([&](const auto& step) { return add_node(&nodes[i], step); }, stage[i]),
            "build a graph");
    }
    if (!nodes.empty()) previous_ = std::move(nodes);
  }

  [[nodiscard]] CUgraphExec instantiate() const {
    CUgraphExec executable = nullptr;
    check(api().cuGraphInstantiateWithFlags(&executable, graph_, 0), "prepare a graph");
    return executable;
  }

 private:
  CUresult add_node(CUgraphNode* node, const Clear& clear) {
    const CUDA_MEMSET_NODE_PARAMS fill{
        .dst = pointer_to(clear.start), .value = 0, .elementSize = 4, .width = clear.bytes / 4, .height = 1};
    return api().cuGraphAddMemsetNode(node, graph_, previous_.data(), previous_.size(), &fill,
                                      context_.handle());
  }

  CUresult add_node(CUgraphNode* node, const Copy& copy) {
    const CUDA_MEMCPY3D region{.srcMemoryType = CU_MEMORYTYPE_UNIFIED,
                               .srcDevice = pointer_to(copy.from),
                               .dstMemoryType = CU_MEMORYTYPE_UNIFIED,
                               .dstDevice = pointer_to(copy.to),
                               .WidthInBytes = copy.bytes,
                               .Height = 1,
                               .Depth = 1};
    return api().cuGraphAddMemcpyNode(node, graph_, previous_.data(), previous_.size(), &region,
                                      context_.handle());
  }

  CUresult add_node(CUgraphNode* node, Launch launch) {
    const Function function = context_.function(*launch.kernel);
    void* argument = launch.parameters.data();
    const CUDA_KERNEL_NODE_PARAMS call{.func = function.handle,
                                       .gridDimX = static_cast<unsigned>(launch.groups.x),
                                       .gridDimY = static_cast<unsigned>(launch.groups.y),
                                       .gridDimZ = static_cast<unsigned>(launch.groups.z),
                                       .blockDimX = static_cast<unsigned>(function.threads),
                                       .blockDimY = 1,
                                       .blockDimZ = 1,
                                       .kernelParams = &argument};
    return api().cuGraphAddKernelNode(node, graph_, previous_.data(), previous_.size(), &call);
  }

  static CUresult add_node(CUgraphNode* /*node*/, const ReadImage& /*read*/) {
    return CUDA_ERROR_NOT_SUPPORTED;
  }

  Context& context_;
  CUgraph graph_ = nullptr;
  std::vector<CUgraphNode> previous_;
};

class CudaProgram final : public Program {
 public:
  CudaProgram(Context& context, Queue queue)
      : context_(context), queue_(queue), stream_(context.next_stream(queue)) {
    // Waiting threads sleep, and leave their cores to the readers.
    check(api().cuEventCreate(&ended_, CU_EVENT_DISABLE_TIMING | CU_EVENT_BLOCKING_SYNC), "create an event");
  }
  CudaProgram(const CudaProgram&) = delete;
  CudaProgram& operator=(const CudaProgram&) = delete;

  ~CudaProgram() override {
    const Current current(context_);
    api().cuEventSynchronize(ended_);
    drop_graph();
    api().cuEventDestroy(ended_);
  }

  void record(std::span<const Stage> stages) override {
    if (queue_ != Queue::compute) {
      steps_.clear();
      for (const Stage& stage : stages) steps_.insert(steps_.end(), stage.begin(), stage.end());
      return;
    }
    const Current current(context_);
    drop_graph();
    GraphBuilder builder(context_);
    for (const Stage& stage : stages) builder.add(stage);
    graph_ = builder.instantiate();
  }

  void submit(std::span<const Program* const> after) override {
    const Current current(context_);
    const std::scoped_lock lock(stream_.submitting);
    for (const Program* earlier : after) {
      check(api().cuStreamWaitEvent(stream_.handle, static_cast<const CudaProgram*>(earlier)->ended_, 0),
            "order its work");
    }
    for (Step& step : steps_) check(start(step), "copy a frame");
    if (graph_ != nullptr) check(api().cuGraphLaunch(graph_, stream_.handle), "start the kernels");
    check(api().cuEventRecord(ended_, stream_.handle), "order its work");
  }

  void wait() override {
    const Current current(context_);
    check(api().cuEventSynchronize(ended_), "finish its work");
  }

 private:
  CUresult start(Step& step) {
    if (const auto* copy = std::get_if<Copy>(&step)) {
      return api().cuMemcpyAsync(pointer_to(copy->to), pointer_to(copy->from), copy->bytes, stream_.handle);
    }
    auto* const launch = std::get_if<Launch>(&step);
    if (launch == nullptr) return CUDA_ERROR_NOT_SUPPORTED;
    const Function function = context_.function(*launch->kernel);
    void* argument = launch->parameters.data();
    return api().cuLaunchKernel(function.handle, launch->groups.x, launch->groups.y, launch->groups.z,
                                function.threads, 1, 1, 0, stream_.handle, &argument, nullptr);
  }

  void drop_graph() {
    if (graph_ != nullptr) api().cuGraphExecDestroy(std::exchange(graph_, nullptr));
  }

  Context& context_;
  Queue queue_;
  Stream& stream_;
  CUevent ended_ = nullptr;
  std::vector<Step> steps_;
  CUgraphExec graph_ = nullptr;
};

}  // namespace

std::unique_ptr<Program> make_program(Context& context, Queue queue) {
  const Current current(context);
  return std::make_unique<CudaProgram>(context, queue);
}

}  // namespace acuity::gpu::cuda
