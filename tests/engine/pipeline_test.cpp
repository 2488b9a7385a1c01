#include "engine/pipeline.h"

#include <gtest/gtest.h>

#include <stdexcept>

namespace acuity {
namespace {

// Each slot holds its frame's number, so a slot that is reused too early shows, here or under TSan.
class Recorder final : public Pipeline::Stages {
 public:
  explicit Recorder(Pipeline::Shape shape)
      : shape_(shape), pictures_(shape.depth, -1), results_(shape.depth, std::vector<i64>(shape.tasks, -1)) {}

  void load(i64 frame) override {
    if (frame % 7 == 0) std::this_thread::yield();
    if (frame == failing_load) throw std::runtime_error("load");
    pictures_[frame % shape_.depth] = frame;
  }

  void measure(i64 frame, int task, int /*worker*/) override {
    if ((frame + task) % 5 == 0) std::this_thread::yield();
    if (frame == failing_measurement) throw std::runtime_error("measurement");
    for (i64 read = std::max<i64>(0, frame - shape_.history); read <= frame; ++read)
      EXPECT_EQ(pictures_[read % shape_.depth], read);
    results_[frame % shape_.depth][task] = frame;
  }

  void retire(i64 frame) override {
    EXPECT_EQ(results_[frame % shape_.depth], std::vector<i64>(shape_.tasks, frame));
    EXPECT_EQ(frame, retired++);
  }

  void run(int frames) {
    Pipeline pipeline(shape_, *this);
    for (int frame = 0; frame < frames; ++frame) {
      EXPECT_EQ(pipeline.reserve(), frame);
      pipeline.start();
    }
    pipeline.drain();
  }

  i64 failing_load = -1;
  i64 failing_measurement = -1;
  i64 retired = 0;

 private:
  Pipeline::Shape shape_;
  std::vector<i64> pictures_;
  std::vector<std::vector<i64>> results_;
};

constexpr std::array kShapes{Pipeline::Shape{0, 1, 0, 1}, Pipeline::Shape{0, 3, 2, 2},
                             Pipeline::Shape{1, 2, 1, 3}, Pipeline::Shape{4, 3, 2, 1},
                             Pipeline::Shape{16, 20, 2, 3}};

TEST(Pipeline, RetiresEveryFrameInOrderWithItsHistoryIntact) {
  for (const Pipeline::Shape& shape : kShapes) {
    Recorder recorder(shape);
    recorder.run(500);
    EXPECT_EQ(recorder.retired, 500);
  }
}

TEST(Pipeline, RetiresAllBeforeTheFirstFailure) {
  for (const Pipeline::Shape& shape : kShapes) {
    for (const auto& [load, measurement] : {std::pair{0, -1}, {40, 42}, {42, 40}, {-1, 59}}) {
      Recorder recorder(shape);
      recorder.failing_load = load;
      recorder.failing_measurement = measurement;
      EXPECT_THROW(recorder.run(60), std::runtime_error);
      EXPECT_EQ(recorder.retired, std::min<unsigned>(load, measurement));
    }
  }
}

}  // namespace
}  // namespace acuity
