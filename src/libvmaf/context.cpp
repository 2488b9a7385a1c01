#include "libvmaf/context.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "core/text.h"
#include "libvmaf/colours.h"

using namespace acuity;
using namespace acuity::libvmaf;

namespace {

// An empty variable counts as unset.
std::string_view variable(const char* name) {
  const char* const value = std::getenv(name);
  return value == nullptr ? "" : value;
}

std::optional<int> number_variable(const char* name) {
  const std::string_view text = variable(name);
  if (text.empty()) return std::nullopt;
  if (const std::optional<int> number = parse_exactly<int>(text); number >= 0) return number;
  throw Failure(EINVAL, fmt::format("{} is '{}', but must be a whole number from 0", name, text));
}

std::optional<Colour> colour_variable(const char* name) {
  const std::string_view text = variable(name);
  const std::optional<Colour> colour = parse_colour_list(text);
  if (colour || text.empty()) return colour;
  throw Failure(EINVAL,
                fmt::format("{} is '{}', but must be a range, primaries, a transfer and a matrix, such "
                            "as limited,bt2020,smpte2084,bt2020nc",
                            name, text));
}

std::optional<Backend> backend_variable() {
  const std::string_view text = variable("ACUITY_BACKEND");
  const std::optional<Backend> backend = parse_backend(text);
  if (backend || text.empty()) return backend;
  throw Failure(
      EINVAL, fmt::format("ACUITY_BACKEND is '{}', but must be auto, cpu, cuda, vulkan, hip or sycl", text));
}

int at_least_one(unsigned value) {
  return static_cast<int>(std::clamp<unsigned>(value, 1, std::numeric_limits<int>::max()));
}

// Without ACUITY_BACKEND, ACUITY_DEVICE and ACUITY_THREADS, a client gets what it asked for: the CPU, and its
// own number of threads. Throws Failure if one of them is malformed.
Settings to_settings(const VmafConfiguration& configuration) {
  const std::optional<int> device = number_variable("ACUITY_DEVICE");
  const Colour colour = colour_variable("ACUITY_COLOR").value_or(Colour{});
  // Models predict on request, from the stored scores.
  return {.predict = false,
          .lenient_options = true,
          .backend = backend_variable().value_or(device ? Backend::automatic : Backend::cpu),
          .device = device,
          .threads = number_variable("ACUITY_THREADS").value_or(at_least_one(configuration.n_threads)),
          .cpu_mask = static_cast<std::uint32_t>(configuration.cpumask),
          .subsample = at_least_one(configuration.n_subsample),
          .reference_colour = colour,
          .encode_colours = {colour_variable("ACUITY_COLOR_DIST").value_or(colour)},
          .convert_all = true};
}

}  // namespace

VmafContext::VmafContext(const VmafConfiguration& configuration)
    : configuration_(configuration), settings_(to_settings(configuration)) {}

void VmafContext::require_no_pair_yet() const {
  require(!format_ && !flushed_, "this call must come before the first pair of pictures");
}

void VmafContext::adopt(Settings settings) {
  require_no_pair_yet();
  check_requests(settings);
  settings_ = std::move(settings);
}

void VmafContext::attach(std::shared_ptr<GpuAttachment> gpu, Backend backend) {
  require(!gpu_, "the context has a GPU state already");
  Settings settings = settings_;
  settings.backend = backend;
  adopt(std::move(settings));
  gpu_ = std::move(gpu);
}

void VmafContext::use(const Model& model) {
  Settings settings = settings_;
  settings.models.push_back(model);
  adopt(std::move(settings));
}

void VmafContext::use(const FeatureRequest& feature) {
  Settings settings = settings_;
  settings.features.push_back(feature);
  adopt(std::move(settings));
}

void VmafContext::set_colours(const Colour& reference, const Colour& distorted) {
  require_no_pair_yet();
  settings_.reference_colour = reference;
  settings_.encode_colours = {distorted};
}

void VmafContext::create_pool(const Format& format) {
  pool_ = std::make_shared<BlockCache>();
  pool_format_ = format;
}

SharedPicture VmafContext::fetch_from_pool() {
  require(pool_ != nullptr, "no pictures were preallocated");
  return make_host_picture(pool_format_, pool_, false);
}

bool VmafContext::compares_neighbours() const {
  const Needs& needs = engine_->plan().needs;
  return needs.history + needs.sums_before + needs.sums_after > 0;
}

void VmafContext::start(const Formats& formats, unsigned index) {
  const std::array<hdr::Signal, 2> pair{
      {{formats[0], settings_.reference_colour}, {formats[1], settings_.encode_colours.front()}}};
  check_pair(common_target(settings_), pair[0], pair[1]);
  first_pair_time_ = Clock::now();
  settings_.range.first = index;
  engine_.reset();  // that of a first pair which was refused
  engine_ = std::make_unique<Engine>(
      formats[0], settings_, [this](const FrameScores& scores) { store(scores); },
      gpu_ ? gpu_->device() : nullptr, std::span<const EncodeOptions>(), Trust::after_trial, pair);
  require(index == 0 || !compares_neighbours(),
          "the first index must be 0, since a feature compares neighbouring frames");

  series_.clear();
  for (const Column& column : engine_->plan().columns) series_.push_back(scores_.series(column.name));
  for (const std::string& warning : engine_->plan().warnings) warn(warning);
  const DeviceInfo& device = engine_->device();
  say(this, VMAF_LOG_LEVEL_DEBUG,
      fmt::format("Acuity scores on {} device {}: {}", to_string(device.backend), device.index, device.name));
}

void VmafContext::check_next(const Formats& formats, unsigned index) const {
  for (const int side : {0, 1}) {
    const Format& first = engine_->layout().format(side);
    if (formats[side] == first) continue;
    throw Failure(EINVAL, fmt::format("the {} picture at index {} is {}, but the first was {}",
                                      side == 0 ? "reference" : "distorted", index, to_string(formats[side]),
                                      to_string(first)));
  }
  // A gap must not shift the frames that the engine's subsampling keeps.
  const std::int64_t gap = std::int64_t{index} - last_.index - 1;
  if (gap < 0 || (gap > 0 && compares_neighbours()) || gap % subsample() != 0) {
    throw Failure(EINVAL, fmt::format("index {} cannot follow index {}", index, last_.index));
  }
}

void VmafContext::submit(const Formats& formats, unsigned index, const std::function<void(Engine&)>& push) {
  if (failure_) std::rethrow_exception(failure_);
  require(!flushed_, "the context was flushed");
  if (format_) {
    check_next(formats, index);
  } else {
    start(formats, index);
  }

  const Submitted pair{index, format_ ? last_.frame + 1 : index};
  const bool kept = index % subsample() == 0;
  if (kept) awaited_.push_back(pair);
  try {
    push(*engine_);
  } catch (...) {
    if (kept && !awaited_.empty()) awaited_.pop_back();
    if (engine_->has_ended()) end_with_current_exception();
    throw;
  }
  format_ = formats[0];
  last_ = pair;
  ++pairs_;
}

void VmafContext::submit(const SharedPicture& reference, const SharedPicture& distorted, unsigned index) {
  const Formats formats{reference->format(), distorted->format()};
  if (reference->on_device()) require_one_format(formats[0], formats[1]);
  require(reference->on_device() == distorted->on_device(), "only one picture of the pair is on a device");
  require(!reference->on_device() || gpu_, "the pictures are on a device, but the context has no GPU state");
  if (reference->on_device()) return gpu_->submit(*this, reference, distorted, index);
  submit(formats, index, [&](Engine& engine) {
    engine.push_deferred([reference, distorted](const FrameBuffers& buffers) {
      copy_picture(reference->view(), buffers.reference, reference->format());
      copy_picture(distorted->view(), buffers.distorted.front(), distorted->format());
    });
  });
}

void VmafContext::flush() {
  if (failure_) std::rethrow_exception(failure_);
  require(!flushed_, "the context was flushed");
  try {
    if (engine_) engine_->finish();
  } catch (...) {
    end_with_current_exception();
    throw;
  }
  flushed_ = true;
}

void VmafContext::store(const FrameScores& scores) {
  const unsigned index = awaited_.front().index;
  awaited_.pop_front();
  for (std::size_t column = 0; column < series_.size(); ++column) {
    if (scores_.add(series_[column], index, scores.values[column])) continue;
    warn(fmt::format("{} is both imported and measured; the imported scores are kept",
                     engine_->plan().columns[column].name));
  }
  last_score_time_ = Clock::now();
}

void VmafContext::warn(const std::string& text) {
  if (std::ranges::count(warnings_, text) != 0) return;
  warnings_.push_back(text);
  say(this, VMAF_LOG_LEVEL_WARNING, text);
}

void VmafContext::end_with_current_exception() {
  failure_ = std::current_exception();
  awaited_.clear();
  try {
    throw;
  } catch (const std::exception& error) {
    failure_text_ = error.what();
  }
}

ScoreStore& VmafContext::scores_through(unsigned last_index) {
  const auto after = std::ranges::upper_bound(awaited_, last_index, {}, &Submitted::index);
  if (after == awaited_.begin()) return scores_;
  try {
    engine_->wait_for(std::min(std::prev(after)->frame, last_.frame - engine_->plan().needs.sums_after));
  } catch (...) {
    // The earlier scores are good. The next submission or the flush returns the failure.
    end_with_current_exception();
  }
  return scores_;
}

RunResult VmafContext::result() {
  RunResult result{.scores = scores_through(last_.index).to_table(subsample())};
  result.warnings = warnings_;
  result.failure = failure_text_;
  if (!format_) return result;
  result.format = engine_->plan().scored_format();
  result.aggregates = engine_->aggregates(0);
  result.device = engine_->device();
  result.metrics_on_cpu = engine_->metrics_on_cpu();
  const std::chrono::duration<double> elapsed = last_score_time_ - first_pair_time_;
  if (elapsed.count() > 0) result.fps = static_cast<double>(pairs_) / elapsed.count();
  return result;
}
