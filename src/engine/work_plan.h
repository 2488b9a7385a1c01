// Merges what models and features ask for into the least work, and lays out its results.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "acuity/scorer.h"
#include "engine/conversion_plan.h"
#include "metrics/registry.h"

namespace acuity {

// What sets one encode apart from the others. It changes no column's name.
struct EncodeOptions {
  // Its format before it was converted for scoring, to which the inputs of models may adapt.
  std::optional<Format> stored;
  // For files that a metric writes, below the folder that was asked for. Of several encodes, each is in
  // "encode_<number from 1>" by default.
  std::string subfolder;
};

struct PlannedMetric {
  const MetricDefinition* definition = nullptr;
  std::vector<Options> variants;  // as they were requested, which names the columns
  std::vector<Options> adapted;   // the same as `metric` was created with them
  Colour distorted_colour;        // likewise
  std::unique_ptr<Metric> metric;
  Needs needs;
  std::vector<std::vector<int>> columns;  // of each output of each variant
  int first_job = 0;
  // Where encodes differ in their options or colours, each has a metric of its own, with the same variants
  // and columns.
  std::optional<int> only_encode;
  bool converted = false;  // it measures the pictures in ICtCp

  [[nodiscard]] bool serves(int encode) const { return only_encode.value_or(encode) == encode; }
  // The encodes share one job where it reads the reference alone.
  [[nodiscard]] int job_for(int encode) const {
    return first_job + (needs.distorted.any() && !only_encode ? encode : 0);
  }
  [[nodiscard]] bool has_followers(int encodes) const { return job_for(encodes - 1) != first_job; }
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

// A metric judges an encode in another format than the one that is scored.
struct AdaptedMetric {
  int encode = 0;
  std::string_view metric;
  Format judged;

  bool operator==(const AdaptedMetric&) const = default;
};

struct WorkPlan {
  Format format;  // of the metrics that are not converted
  Colour reference_colour;
  SourceTraits source;
  int encodes = 1;
  std::vector<PlannedMetric> metrics;
  std::vector<Job> jobs;
  std::vector<PlannedModel> models;  // those to predict
  std::vector<Column> columns;
  std::vector<AdaptedMetric> adaptations;
  Needs needs;                                 // of all jobs together, and of the conversion
  Backend named_backend = Backend::automatic;  // by a feature such as vif_vulkan
  std::vector<std::string> warnings;
  std::optional<PlannedConversion> conversion;  // for HDR models

  [[nodiscard]] const Format& format_of(const PlannedMetric& planned) const {
    return planned.converted && conversion ? conversion->format : format;
  }
  // For logs: that of ICtCp if every metric measures it.
  [[nodiscard]] const Format& scored_format() const;
  // What a metric is created for, with pictures of the format `as`.
  [[nodiscard]] PairDescription describe(const PlannedMetric& planned, const Format& as) const;
  [[nodiscard]] std::vector<std::string> column_names() const;
};

// Throws Error for settings that are wrong, or that do not suit the format. `encodes` is empty, or has an
// entry for each. Features are looked up among `metrics`.
// Under an HDR model, the reference and each encode may be pushed as `originals` say. Other metrics then get
// FrameBuffers::matched wherever that is not `format` in the colours of the settings.
[[nodiscard]] WorkPlan make_work_plan(const Format& format, const Settings& settings,
                                      std::span<const EncodeOptions> encodes = {},
                                      std::span<const MetricDefinition> metrics = all_metrics(),
                                      std::span<const hdr::Signal> originals = {});

// Throws for what is wrong with the models and features whatever the format.
void check_requests(const Settings& settings);

// The names of the columns that a model reads, in the order of its inputs.
[[nodiscard]] std::vector<std::string> input_names(const Model& model);

// "integer_adm2" for "VMAF_integer_feature_adm2_score". Text that is no key stays as it is.
[[nodiscard]] std::string_view log_name(std::string_view key);

}  // namespace acuity
