#include "engine/score_assembler.h"

#include <algorithm>
#include <utility>

namespace acuity {

class ScoreAssembler::Window final : public SumWindow {
 public:
  Window(const ScoreAssembler& assembler, const Job& job, int encode, i64 frame)
      : assembler_(assembler),
        job_(job),
        end_(std::min(assembler.added_end_, assembler.ends_[encode])),
        frame_(frame) {}

  [[nodiscard]] i64 frame() const override { return frame_; }
  [[nodiscard]] bool has(i64 frame) const override { return frame >= 0 && frame < end_; }
  [[nodiscard]] std::span<const u64> at(i64 frame) const override {
    return job_.part_of(std::span(assembler_.recent_).subspan(assembler_.recent_offset(frame)));
  }

 private:
  const ScoreAssembler& assembler_;
  const Job& job_;
  i64 end_;
  i64 frame_;
};

ScoreAssembler::ScoreAssembler(const WorkPlan& plan, FrameSelection selection, i64 first_frame,
                               ScoreSink sink)
    : plan_(plan),
      selection_(selection),
      sink_(std::move(sink)),
      added_end_(first_frame),
      reported_end_(first_frame),
      recent_frames_(plan.needs.sums_before + 1 + plan.needs.sums_after),
      recent_(recent_frames_ * plan.needs.sums),
      recent_presences_(recent_frames_),
      ends_(plan.encodes, std::numeric_limits<i64>::max()),
      totals_(plan.encodes, std::vector<ClipTotals>(plan.metrics.size())),
      row_(plan.columns.size()) {}

void ScoreAssembler::add(std::span<const u64> sums, std::span<const Presence> presences) {
  std::ranges::copy(sums, recent_.data() + recent_offset(added_end_));
  recent_presences_[added_end_ % recent_frames_].assign(presences.begin(), presences.end());
  for (int encode = 0; encode < plan_.encodes; ++encode) {
    if (presences[encode] == Presence::ended) ends_[encode] = std::min(ends_[encode], added_end_);
  }
  ++added_end_;
  report_until(added_end_ - plan_.needs.sums_after);
}

void ScoreAssembler::finish() { report_until(added_end_); }

void ScoreAssembler::report_until(i64 end) {
  while (reported_end_ < end) {
    const i64 frame = reported_end_++;
    for (int encode = 0; encode < plan_.encodes && selection_.in_range(frame); ++encode) {
      if (recent_presences_[frame % recent_frames_][encode] != Presence::paired) continue;
      add_to_totals(frame, encode);
      if (!selection_.reports(frame)) continue;
      score_features(frame, encode);
      predict();
      if (sink_) sink_({frame, encode, row_});
    }
  }
}

void ScoreAssembler::add_to_totals(i64 frame, int encode) {
  for (std::size_t metric = 0; metric < plan_.metrics.size(); ++metric) {
    const PlannedMetric& planned = plan_.metrics[metric];
    if (!planned.serves(encode) || !planned.metric->has_aggregates()) continue;
    terms_.clear();
    planned.metric->append_terms(Window(*this, plan_.jobs[planned.job_for(encode)], encode, frame), terms_);
    const std::span<const u64> sums = terms_;
    ClipTotals& totals = totals_[encode][metric];
    ++totals.frames;
    totals.sums.resize(sums.size());
    for (std::size_t i = 0; i < sums.size(); ++i) totals.sums[i] += sums[i];
    if (term_observer_) term_observer_(frame, encode, static_cast<int>(metric), sums);
  }
}

void ScoreAssembler::score_features(i64 frame, int encode) {
  for (const PlannedMetric& planned : plan_.metrics) {
    if (!planned.serves(encode)) continue;
    const Window window(*this, plan_.jobs[planned.job_for(encode)], encode, frame);
    for (std::size_t variant = 0; variant < planned.variants.size(); ++variant) {
      outputs_.clear();
      planned.metric->score(static_cast<int>(variant), window, outputs_);
      const std::vector<int>& columns = planned.columns[variant];
      for (std::size_t i = 0; i < columns.size(); ++i) {
        if (columns[i] >= 0) row_[columns[i]] = outputs_.at(i);
      }
    }
  }
}

void ScoreAssembler::predict() {
  for (const PlannedModel& planned : plan_.models) {
    inputs_.clear();
    for (const int column : planned.input_columns) inputs_.push_back(row_[column]);
    outputs_.resize(planned.output_columns.size());
    planned.model.predict(inputs_, outputs_);
    for (std::size_t i = 0; i < outputs_.size(); ++i) row_[planned.output_columns[i]] = outputs_[i];
  }
}

std::vector<Aggregate> ScoreAssembler::aggregates(int encode) const {
  if (encode < 0 || encode >= plan_.encodes) throw Error(ErrorKind::usage, "there is no such encode");
  std::vector<Aggregate> all;
  for (std::size_t metric = 0; metric < plan_.metrics.size(); ++metric) {
    const ClipTotals& totals = totals_[encode][metric];
    if (totals.frames == 0) continue;
    for (Aggregate& aggregate : plan_.metrics[metric].metric->aggregates(totals))
      all.push_back(std::move(aggregate));
  }
  return all;
}

}  // namespace acuity
