// The back end for APIs of streams, events and graphs: CUDA and HIP. Compute programs are graphs, which
// start many kernels in one call. Others are plain calls.
//
// `Calls` is one device of such an API. It names the handle types, and has one function for each driver
// call, which returns a status for Calls::check() and needs a Calls::Scope to be alive.
#pragma once

#include <mutex>
#include <utility>
#include <vector>

#include "acuity/error.h"
#include "gpu/device.h"
#include "gpu/queue_turns.h"

namespace acuity::gpu::streams {

[[noreturn]] inline void refuse_step() {
  throw Error(ErrorKind::device, "a program has a step that its queue cannot run");
}

template <class Calls>
struct Stream {
  typename Calls::Stream handle = nullptr;
  std::mutex submitting;
};

template <class Calls>
class StreamBuffer final : public Buffer {
 public:
  StreamBuffer(const Calls& calls, std::size_t bytes, Place place) : calls_(calls) {
    const typename Calls::Scope scope(calls_);
    if (place == Place::device) {
      Calls::check(Calls::allocate(address_, bytes), "allocate device memory");
    } else {
      Calls::check(Calls::allocate_pinned(host_, bytes), "allocate pinned host memory");
      address_ = reinterpret_cast<Address>(host_);  // addressing is unified
    }
  }
  StreamBuffer(const StreamBuffer&) = delete;
  StreamBuffer& operator=(const StreamBuffer&) = delete;

  ~StreamBuffer() override {
    const typename Calls::Scope scope(calls_);
    if (host_ != nullptr) {
      Calls::release_pinned(host_);
    } else {
      Calls::release(address_);
    }
  }

  [[nodiscard]] Address address() const override { return address_; }
  [[nodiscard]] std::byte* data() const override { return static_cast<std::byte*>(host_); }

 private:
  const Calls& calls_;
  Address address_ = 0;
  void* host_ = nullptr;
};

template <class Calls>
class GraphBuilder {
  using Node = typename Calls::Node;

 public:
  explicit GraphBuilder(Calls& calls) : calls_(calls) {
    Calls::check(Calls::create_graph(graph_), "create a graph");
  }
  GraphBuilder(const GraphBuilder&) = delete;
  GraphBuilder& operator=(const GraphBuilder&) = delete;
  ~GraphBuilder() { Calls::destroy_graph(graph_); }

  void add(const Stage& stage) {
    std::vector<Node> nodes(stage.size());
    for (std::size_t i = 0; i < stage.size(); ++i)
      Calls::check(add_node(nodes[i], Calls::in_graph(stage[i])), "build a graph");
    if (!nodes.empty()) previous_ = std::move(nodes);
  }

  [[nodiscard]] typename Calls::Executable instantiate() const {
    typename Calls::Executable executable = nullptr;
    Calls::check(Calls::instantiate(executable, graph_), "prepare a graph");
    return executable;
  }

 private:
  auto add_node(Node& node, Step step) {
    if (const auto* const clear = std::get_if<Clear>(&step)) {
      return calls_.add_clear(node, graph_, previous_, clear->start.address(), clear->bytes);
    }
    if (const auto* const copy = std::get_if<Copy>(&step)) {
      return calls_.add_copy(node, graph_, previous_, copy->to.address(), copy->from.address(), copy->bytes);
    }
    if (auto* const launch = std::get_if<Launch>(&step))
      return calls_.add_launch(node, graph_, previous_, *launch);
    refuse_step();
  }

  Calls& calls_;
  typename Calls::Graph graph_ = nullptr;
  std::vector<Node> previous_;
};

template <class Calls>
class StreamProgram final : public Program {
  using Scope = typename Calls::Scope;

 public:
  // As a rule waiting threads sleep, and leave their cores to the readers.
  using MakeEvent = decltype(&Calls::create_sleeping_event);
  StreamProgram(Calls& calls, Queue queue, Stream<Calls>& stream,
                MakeEvent make_event = Calls::create_sleeping_event)
      : calls_(calls), queue_(queue), stream_(stream) {
    Calls::check(make_event(ended_), "create an event");
  }
  StreamProgram(const StreamProgram&) = delete;
  StreamProgram& operator=(const StreamProgram&) = delete;

  ~StreamProgram() override {
    const Scope scope(calls_);
    static_cast<void>(Calls::wait_on_host(ended_));
    drop_graph();
    Calls::destroy_event(ended_);
  }

  void record(std::span<const Stage> stages) override {
    if (queue_ != Queue::compute) {
      steps_.clear();
      for (const Stage& stage : stages) steps_.insert(steps_.end(), stage.begin(), stage.end());
      return;
    }
    const Scope scope(calls_);
    drop_graph();
    GraphBuilder<Calls> builder(calls_);
    for (const Stage& stage : stages) builder.add(stage);
    graph_ = builder.instantiate();
  }

  void submit(std::span<const Program* const> after) override {
    const Scope scope(calls_);
    const std::scoped_lock lock(stream_.submitting);
    for (const Program* earlier : after) {
      Calls::check(Calls::wait_in_stream(stream_.handle, static_cast<const StreamProgram*>(earlier)->ended_),
                   "order its work");
    }
    for (Step& step : steps_) Calls::check(start(step), "copy a frame");
    if (graph_ != nullptr) Calls::check(Calls::start_graph(stream_.handle, graph_), "start the kernels");
    Calls::check(Calls::signal(stream_.handle, ended_), "order its work");
  }

  void wait() override {
    const Scope scope(calls_);
    Calls::check(Calls::wait_on_host(ended_), "finish its work");
  }

 private:
  auto start(Step& step) {
    if (const auto* const copy = std::get_if<Copy>(&step)) {
      return Calls::start_copy(stream_.handle, copy->to.address(), copy->from.address(), copy->bytes);
    }
    if (auto* const launch = std::get_if<Launch>(&step)) return calls_.start_launch(stream_.handle, *launch);
    refuse_step();
  }

  void drop_graph() {
    if (graph_ != nullptr) Calls::destroy_executable(std::exchange(graph_, nullptr));
  }

  Calls& calls_;
  Queue queue_;
  Stream<Calls>& stream_;
  typename Calls::Event ended_ = nullptr;
  std::vector<Step> steps_;
  typename Calls::Executable graph_ = nullptr;
};

template <class Calls>
class StreamDevice : public Device {
 public:
  // `source` is what Calls opens: a device's number, or a context.
  template <class Source>
  explicit StreamDevice(Source source) : calls_(source), info_(calls_.describe()) {}
  StreamDevice(const StreamDevice&) = delete;
  StreamDevice& operator=(const StreamDevice&) = delete;

  ~StreamDevice() override {
    const typename Calls::Scope scope(calls_);
    for (const Stream<Calls>& stream : streams_) {
      if (stream.handle != nullptr) Calls::destroy_stream(stream.handle);
    }
  }

  [[nodiscard]] const DeviceInfo& info() const override { return info_; }

  std::unique_ptr<Buffer> allocate(std::size_t bytes, Place place) override {
    return std::make_unique<StreamBuffer<Calls>>(calls_, bytes, place);
  }

  std::unique_ptr<Program> make_program(Queue queue) override {
    const typename Calls::Scope scope(calls_);
    return std::make_unique<StreamProgram<Calls>>(calls_, queue, next_stream(queue));
  }

 protected:
  [[nodiscard]] Calls& calls() { return calls_; }

 private:
  Stream<Calls>& next_stream(Queue queue) {
    if (queue == Queue::intake) return default_stream_;
    const std::scoped_lock lock(creating_);
    Stream<Calls>& stream = streams_[turns_.next(queue)];
    if (stream.handle == nullptr) Calls::check(Calls::create_stream(stream.handle), "create a stream");
    return stream;
  }

  Calls calls_;
  DeviceInfo info_;
  Stream<Calls> default_stream_{Calls::default_stream()};
  std::mutex creating_;
  std::array<Stream<Calls>, QueueTurns::kQueues> streams_;
  QueueTurns turns_;
};

}  // namespace acuity::gpu::streams
