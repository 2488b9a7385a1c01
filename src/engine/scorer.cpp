#include "acuity/scorer.h"

#include <fmt/core.h>

#include <utility>

#include "engine/engine.h"

namespace acuity {

// NOLINTNEXTLINE(performance-unnecessary-value-param): by value, so that callers may hand settings over
Scorer::Scorer(const Format& format, Settings settings, ScoreSink sink)
    : engine_(std::make_unique<Engine>(format, settings, std::move(sink))) {}
Scorer::Scorer(Scorer&&) noexcept = default;
Scorer& Scorer::operator=(Scorer&&) noexcept = default;
Scorer::~Scorer() = default;

const std::vector<Column>& Scorer::columns() const { return engine_->plan().columns; }
const DeviceInfo& Scorer::device() const { return engine_->device(); }
const std::vector<std::string>& Scorer::metrics_on_cpu() const { return engine_->metrics_on_cpu(); }
const std::vector<std::string>& Scorer::warnings() const { return engine_->plan().warnings; }
FrameRange Scorer::frames_needed() const { return engine_->frames_needed(); }

void Scorer::push(const Picture& reference, const Picture& distorted) {
  push(reference, std::span(&distorted, 1));
}

void Scorer::push(const Picture& reference, std::span<const Picture> distorted) {
  const WorkPlan& plan = engine_->plan();
  if (std::ssize(distorted) != plan.encodes) {
    throw Error(ErrorKind::usage,
                fmt::format("a frame has {} distorted pictures, but the scorer has {} encodes",
                            distorted.size(), plan.encodes));
  }
  if (plan.needs.rgb) throw Error(ErrorKind::usage, "RGB pictures are pushed by a loader");
  engine_->push([&](const FrameBuffers& buffers) {
    copy_picture(reference, buffers.reference, plan.format);
    for (int i = 0; i < plan.encodes; ++i) copy_picture(distorted[i], buffers.distorted[i], plan.format);
  });
}

void Scorer::push(const FrameLoader& load) { engine_->push(load); }
void Scorer::push_deferred(FrameLoader load) { engine_->push_deferred(std::move(load)); }
int Scorer::lag() const { return engine_->plan().needs.sums_after; }
void Scorer::wait_for(std::int64_t frame) { engine_->wait_for(frame); }
void Scorer::finish() { engine_->finish(); }
std::vector<Aggregate> Scorer::aggregates(int encode) const { return engine_->aggregates(encode); }

}  // namespace acuity
