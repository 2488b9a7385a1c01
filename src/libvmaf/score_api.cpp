// The functions of libvmaf.h that import, predict and pool scores.
#include <fmt/core.h>

#include <algorithm>

#include "libvmaf/context.h"

using namespace acuity;
using namespace acuity::libvmaf;

namespace {

// The indices from `low` to `high` that are a multiple of `step`. Wide, so that counting cannot wrap.
struct Indices {
  u64 low, high, step;

  template <class Visit>
  void for_each(const Visit& visit) const {
    for (u64 index = round_up(low, step); index <= high; index += step) visit(static_cast<unsigned>(index));
  }
};

Indices only(unsigned index) { return {index, index, 1}; }

Indices kept(const VmafContext& context, unsigned low, unsigned high) {
  const Indices indices{low, high, context.subsample()};
  require(round_up(indices.low, indices.step) <= high, "the range holds no frame that is scored");
  return indices;
}

double stored(const ScoreStore& scores, std::string_view name, unsigned index) {
  if (const std::optional<double> score = scores.find(name, index)) return *score;
  throw Failure(EINVAL, fmt::format("there is no score '{}' at index {}", name, index));
}

double Pooled::*figure_of(VmafPoolingMethod method) {
  constexpr std::array kFigures{&Pooled::min, &Pooled::max, &Pooled::mean, &Pooled::harmonic_mean};
  const std::size_t number = static_cast<std::size_t>(method) - 1;
  require(number < kFigures.size(), "the pooling method is unknown");
  return kFigures[number];
}

// The minimum of one score is that score, to the last bit.
constexpr auto kSingle = &Pooled::min;

double pool(const ScoreStore& scores, std::string_view name, Indices indices, double Pooled::*figure) {
  RunningPool running;
  indices.for_each([&](unsigned index) { running.add(stored(scores, name, index)); });
  return running.result().*figure;
}

// Stores the outputs from `first` to before `end`, wherever one of them is missing.
void predict(ScoreStore& scores, const Model& model, std::size_t first, std::size_t end, Indices indices) {
  const std::span<const std::string> names = model.outputs();
  std::vector<std::string> inputs;
  std::vector<double> features(model.inputs().size());
  std::vector<double> outputs(names.size());
  indices.for_each([&](unsigned index) {
    const auto is_stored = [&](const std::string& name) { return scores.find(name, index).has_value(); };
    if (std::ranges::all_of(names.subspan(first, end - first), is_stored)) return;
    if (inputs.empty()) inputs = input_names(model);
    for (std::size_t i = 0; i < inputs.size(); ++i) features[i] = stored(scores, inputs[i], index);
    model.predict(features, outputs);
    for (std::size_t i = first; i < end; ++i) scores.add(scores.series(names[i]), index, outputs[i]);
  });
}

double model_score(VmafContext& context, const Model& model, Indices indices, double Pooled::*figure) {
  ScoreStore& scores = context.scores_through(indices.high);
  predict(scores, model, 0, 1, indices);
  return pool(scores, model.outputs().front(), indices, figure);
}

VmafModelCollectionScore collection_score(VmafContext& context, const Model& model, Indices indices,
                                          double Pooled::*figure) {
  ScoreStore& scores = context.scores_through(indices.high);
  predict(scores, model, 1, model.outputs().size(), indices);
  const std::span<const std::string> names = model.outputs().last(4);
  const auto pooled = [&](int statistic) { return pool(scores, names[statistic], indices, figure); };
  return {.type = VMAF_MODEL_COLLECTION_SCORE_BOOTSTRAP,
          .bootstrap = {.bagging_score = pooled(0), .stddev = pooled(1), .ci = {{pooled(2), pooled(3)}}}};
}

}  // namespace

int vmaf_import_feature_score(VmafContext* vmaf, const char* feature_name, double value, unsigned index) {
  return guarded(__func__, vmaf, [&] {
    require_given(vmaf, feature_name);
    ScoreStore& scores = vmaf->scores_through(index);
    if (!scores.add(scores.series(feature_name), index, value)) {
      throw Failure(EINVAL, fmt::format("there is a score '{}' at index {} already", feature_name, index));
    }
  });
}

// A missing score gets no message, since callers poll for it.
int vmaf_feature_score_at_index(VmafContext* vmaf, const char* feature_name, double* score, unsigned index) {
  std::optional<double> found;
  const int result = guarded(__func__, vmaf, [&] {
    require_given(vmaf, feature_name, score);
    found = vmaf->scores_through(index).find(feature_name, index);
    if (found) *score = *found;
  });
  return result == 0 && !found ? -EINVAL : result;
}

int vmaf_score_at_index(VmafContext* vmaf, VmafModel* model, double* score, unsigned index) {
  return guarded(__func__, vmaf, [&] {
    require_given(vmaf, model, score);
    *score = model_score(*vmaf, model->model, only(index), kSingle);
  });
}

int vmaf_score_at_index_model_collection(VmafContext* vmaf, VmafModelCollection* model_collection,
                                         VmafModelCollectionScore* score, unsigned index) {
  return guarded(__func__, vmaf, [&] {
    require_given(vmaf, model_collection, score);
    *score = collection_score(*vmaf, model_collection->model, only(index), kSingle);
  });
}

int vmaf_feature_score_pooled(VmafContext* vmaf, const char* feature_name, VmafPoolingMethod pool_method,
                              double* score, unsigned index_low, unsigned index_high) {
  return guarded(__func__, vmaf, [&] {
    require_given(vmaf, feature_name, score);
    const Indices indices = kept(*vmaf, index_low, index_high);
    *score = pool(vmaf->scores_through(index_high), feature_name, indices, figure_of(pool_method));
  });
}

int vmaf_score_pooled(VmafContext* vmaf, VmafModel* model, VmafPoolingMethod pool_method, double* score,
                      unsigned index_low, unsigned index_high) {
  return guarded(__func__, vmaf, [&] {
    require_given(vmaf, model, score);
    *score = model_score(*vmaf, model->model, kept(*vmaf, index_low, index_high), figure_of(pool_method));
  });
}

int vmaf_score_pooled_model_collection(VmafContext* vmaf, VmafModelCollection* model_collection,
                                       VmafPoolingMethod pool_method, VmafModelCollectionScore* score,
                                       unsigned index_low, unsigned index_high) {
  return guarded(__func__, vmaf, [&] {
    require_given(vmaf, model_collection, score);
    *score = collection_score(*vmaf, model_collection->model, kept(*vmaf, index_low, index_high),
                              figure_of(pool_method));
  });
}
