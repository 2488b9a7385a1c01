#include "engine/score_assembler.h"

#include <algorithm>
#include <utility>

namespace acuity {

class ScoreAssembler::Window final : public SumWindow {
 public:
  Window(const ScoreAssembler& assembler, const Job& job, i64 frame)
      : assembler_(assembler), job_(job), frame_(frame) {}

  [[nodiscard]] i64 frame() const override { return frame_; }
  [[nodiscard]] bool has(i64 frame) const override { return frame >= 0 && frame < assembler_.added_end_; }
  [[nodiscard]] std::span<const u64> at(i64 frame) const override {
    return job_.part_of(std::span(assembler_.recent_).subspan(assembler_.recent_offset(frame)));
  }

 private:
  const ScoreAssembler& assembler_;
  const Job& job_;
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
      row_(plan.columns.size()) {
  for (const Job& job : plan.jobs) {
    totals_.emplace_back().sums.resize(plan.metrics[job.metric].metric->has_aggregates() ? job.sum_count : 0);
  }
}

void ScoreAssembler::add(std::span<const u64> sums) {
  std::ranges::copy(sums, recent_.data() + recent_offset(added_end_));
  for (std::size_t job = 0; job < totals_.size() && selection_.in_range(added_end_); ++job) {
    ClipTotals& totals = totals_[job];
    ++totals.frames;
    for (std::size_t i = 0; i < totals.sums.size(); ++i) totals.sums[i] += plan_.jobs[job].part_of(sums)[i];
  }
  ++added_end_;
  report_until(added_end_ - plan_.needs.sums_after);
}

void ScoreAssembler::finish() { report_until(added_end_); }

void ScoreAssembler::report_until(i64 end) {
  while (reported_end_ < end) {
    const i64 frame = reported_end_++;
    for (int encode = 0; encode < plan_.encodes && selection_.reports(frame); ++encode) {
      score_features(frame, encode);
      predict();
      if (sink_) sink_({frame, encode, row_});
    }
  }
}

void ScoreAssembler::score_features(i64 frame, int encode) {
  for (const PlannedMetric& planned : plan_.metrics) {
    const Window window(*this, plan_.jobs[planned.job_for(encode)], frame);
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
  for (const PlannedMetric& planned : plan_.metrics) {
    const ClipTotals& totals = totals_[planned.job_for(encode)];
    if (totals.frames == 0 || totals.sums.empty()) continue;
    for (Aggregate& aggregate : planned.metric->aggregates(totals)) all.push_back(std::move(aggregate));
  }
  return all;
}

}  // namespace acuity
