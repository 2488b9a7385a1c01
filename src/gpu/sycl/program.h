// A program is a list of commands for a queue that runs them in order. Frames on other queues overlap with
// it.
#pragma once

#include <functional>
#include <vector>

#include "gpu/sycl/context.h"
#include "gpu/sycl/kernels.h"

namespace acuity::gpu::dpcpp {

class SyclProgram final : public Program {
 public:
  SyclProgram(Context& context, Queue queue) : context_(context), lane_(context.next_lane(queue)) {}
  SyclProgram(const SyclProgram&) = delete;
  SyclProgram& operator=(const SyclProgram&) = delete;

  ~SyclProgram() override {
    try {
      latest_run().wait();
    } catch (const sycl::exception&) {
      // A lost device runs nothing any more.
    }
  }

  void record(std::span<const Stage> stages) override {
    commands_.clear();
    for (const Stage& stage : stages) {
      for (const Step& step : stage) {
        commands_.push_back(std::visit([](const auto& chosen) { return command(chosen); }, step));
      }
    }
    if (commands_.empty())
      commands_.emplace_back([](sycl::handler& handler) { handler.ext_oneapi_barrier(); });
  }

  void submit(std::span<const Program* const> after) override {
    std::vector<sycl::event> earlier;
    for (const Program* program : after)
      earlier.push_back(static_cast<const SyclProgram*>(program)->latest_run());
    const std::scoped_lock lock(lane_.submitting);
    attempt("start its work", [&] {
      for (const Command& next : commands_) {
        // Kept after each command, so that a run which breaks off is still waited for.
        const sycl::event started = lane_.queue->submit([&](sycl::handler& handler) {
          handler.depends_on(earlier);
          next(handler);
        });
        earlier.clear();
        const std::scoped_lock event_lock(event_mutex_);
        ended_ = started;
      }
    });
  }

  void wait() override {
    attempt("finish its work", [this] { latest_run().wait_and_throw(); });
    context_.check_runs();
  }

 private:
  using Command = std::function<void(sycl::handler&)>;

  static void* pointer(const Location& location) { return reinterpret_cast<void*>(location.address()); }

  static Command command(const Clear& clear) {
    return [clear](sycl::handler& handler) { handler.memset(pointer(clear.start), 0, clear.bytes); };
  }

  static Command command(const Copy& copy) {
    return
        [copy](sycl::handler& handler) { handler.memcpy(pointer(copy.to), pointer(copy.from), copy.bytes); };
  }

  static Command command(const Launch& launch) {
    const Launcher start = find_kernel(launch.kernel->name);
    if (start == nullptr) {
      throw Error(ErrorKind::device,
                  std::string("the SYCL module is out of date: it lacks ") + launch.kernel->name);
    }
    return [start, launch](sycl::handler& handler) {
      start(handler, sycl::range<3>(launch.groups.z, launch.groups.y, launch.groups.x),
            launch.parameters.data());
    };
  }

  static Command command(const ReadImage& /*read*/) { fail("read an image", "only Vulkan has images"); }

  [[nodiscard]] sycl::event latest_run() const {
    const std::scoped_lock lock(event_mutex_);
    return ended_;
  }

  Context& context_;
  Lane& lane_;
  std::vector<Command> commands_;
  mutable std::mutex event_mutex_;
  sycl::event ended_;
};

}  // namespace acuity::gpu::dpcpp
