// Merges what models and features ask for into the least work, and lays out its results.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "acuity/scorer.h"
#include "metrics/metric.h"

namespace acuity {

struct PlannedMetric {
  const MetricDefinition* definition = nullptr;
  std::vector<Options> variants;
  std::unique_ptr<Metric> metric;
  Needs needs;
  std::vector<std::vector<int>> columns;  // of each output of each variant
  int first_job = 0;

  // The encodes share one job where it reads the reference alone.
  [[nodiscard]] int job_for(int encode) const { return first_job + (needs.distorted.any() ? encode : 0); }
};

// One metric on one encode: a part of each frame's sums.
struct Job {
  int metric = 0;
  int encode = 0;
  std::size_t first_sum = 0;
  std::size_t sum_count = 0;

  template <class Word>
  [[nodiscard]] std::span<Word> part_of(std::span<Word> frame_sums) const {
    return frame_sums.subspan(first_sum, sum_count);
  }
};

struct PlannedModel {
  Model model;
  std::vector<int> input_columns;
  std::vector<int> output_columns;
};

struct WorkPlan {
  Format format;
  int encodes = 1;
  std::vector<PlannedMetric> metrics;
  std::vector<Job> jobs;
  std::vector<PlannedModel> models;  // those to predict
  std::vector<Column> columns;
  Needs needs;                                 // of all jobs together
  Backend named_backend = Backend::automatic;  // by a feature such as vif_vulkan
  std::vector<std::string> warnings;
};

// Throws Error for settings that are wrong, or that do not suit the format.
[[nodiscard]] WorkPlan make_work_plan(const Format& format, const Settings& settings);

// Throws for what is wrong with the models and features whatever the format.
void check_requests(const Settings& settings);

// The names of the columns that a model reads, in the order of its inputs.
[[nodiscard]] std::vector<std::string> input_names(const Model& model);

// "integer_adm2" for "VMAF_integer_feature_adm2_score". Text that is no key stays as it is.
[[nodiscard]] std::string_view log_name(std::string_view key);

}  // namespace acuity
