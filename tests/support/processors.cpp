#include "support/processors.h"

#include <algorithm>
#include <bit>
#include <cctype>
#include <cstdlib>
#include <sstream>

#include "engine/backend_choice.h"
#include "engine/engine.h"
#include "gpu/drivers.h"

namespace acuity::test {

bool is_required(Backend backend) {
  const char* const listed = std::getenv("ACUITY_REQUIRE_BACKENDS");
  std::istringstream names(listed == nullptr ? "" : listed);
  bool required = false;
  for (std::string name; std::getline(names, name, ',');) {
    const std::optional<Backend> named = parse_backend(name);
    if (!named) throw Error(ErrorKind::usage, "ACUITY_REQUIRE_BACKENDS names no back end: " + name);
    required = required || named == backend;
  }
  return required;
}

std::ostream& operator<<(std::ostream& stream, const Processor& processor) {
  std::string name(processor.backend == Backend::cpu ? to_string(processor.level)
                                                     : to_string(processor.backend));
  std::erase_if(name, [](unsigned char letter) { return std::isalnum(letter) == 0; });
  return stream << name;
}

std::vector<Processor> fast_processors() {
  std::vector<Processor> processors;
  for (const SimdLevel level : supported_simd_levels()) {
    if (level != SimdLevel::reference) processors.push_back({Backend::cpu, level});
  }
  for (const Backend backend : gpu::kGpuBackends) {
    if (backend == Backend::cuda || backend == Backend::vulkan || is_required(backend))
      processors.push_back({backend});
  }
  return processors;
}

std::shared_ptr<gpu::Device> shared_device(Backend backend) {
  // Never destroyed: drivers may be gone by the time that static objects are.
  static auto& devices = *new std::map<Backend, std::shared_ptr<gpu::Device>>;
  std::shared_ptr<gpu::Device>& device = devices[backend];
  try {
    if (!device) device = open_gpu(backend, std::nullopt);
  } catch (const Error&) {
    if (is_required(backend)) throw;
  }
  return device;
}

double ClipScores::at(std::size_t row, std::string_view name) const {
  return rows.at(row).at(std::ranges::find(names, name) - names.begin());
}

ClipScores score_clip(const Clip& clip, Settings settings, const Processor& processor) {
  settings.backend = processor.backend;
  if (processor.backend == Backend::cpu) settings.cpu_mask = cpu_mask_for(processor.level);
  ClipScores scores;
  const auto keep = [&scores](const FrameScores& frame) {
    scores.frames.push_back(frame.frame);
    scores.rows.emplace_back(frame.values.begin(), frame.values.end());
  };
  Engine engine(clip.format, settings, keep,
                processor.backend == Backend::cpu ? nullptr : shared_device(processor.backend), {},
                Trust::blindly);
  int without_history = engine.plan().needs.history;
  engine.observe_sums([&](std::span<const u64> sums) {
    if (without_history-- <= 0) scores.sums.emplace_back(sums.begin(), sums.end());
  });

  const FrameRange needed = engine.frames_needed();
  for (i64 frame = needed.first; frame < std::min<i64>(needed.end, std::ssize(clip.reference)); ++frame) {
    engine.push_deferred([&clip, frame](const FrameBuffers& buffers) {
      copy_picture(clip.reference[frame].view(), buffers.reference, clip.format);
      copy_picture(clip.distorted[frame].view(), buffers.distorted[0], clip.format);
    });
  }
  engine.finish();
  scores.names = engine.plan().column_names();
  for (const Aggregate& aggregate : engine.aggregates(0)) scores.aggregates[aggregate.name] = aggregate.value;
  return scores;
}

ClipScores score_features(const Clip& clip, const std::vector<FeatureRequest>& features,
                          const Processor& processor) {
  return score_clip(clip, {.features = features, .threads = 1}, processor);
}

void expect_same_bits(const ClipScores& actual, const ClipScores& expected) {
  ASSERT_EQ(actual.rows.size(), expected.rows.size());
  ASSERT_EQ(actual.sums, expected.sums);
  for (std::size_t row = 0; row < expected.rows.size(); ++row) {
    for (const std::string& name : expected.names) {
      ASSERT_EQ(std::bit_cast<u64>(actual.at(row, name)), std::bit_cast<u64>(expected.at(row, name)))
          << name << " of frame " << row << " is " << actual.at(row, name) << ", not "
          << expected.at(row, name);
    }
  }
  EXPECT_EQ(actual.aggregates, expected.aggregates);
}

void ProcessorTest::SetUp() {
  const Backend backend = GetParam().backend;
  if (backend != Backend::cpu && !shared_device(backend))
    GTEST_SKIP() << "no " << to_string(backend) << " device";
}

void ProcessorTest::expect_reference_result(const Clip& clip, const std::vector<FeatureRequest>& features) {
  SCOPED_TRACE(clip.description);
  const ClipScores expected = score_features(clip, features);
  ASSERT_EQ(expected.rows.size(), clip.reference.size());
  expect_same_bits(score_features(clip, features, GetParam()), expected);
}

}  // namespace acuity::test
