#include "engine/work_plan.h"

#include <gmock/gmock.h>

#include "engine/score_assembler.h"
#include "support/scratch_folder.h"

namespace acuity {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

constexpr Format kFormat{64, 48};

Model model_of(const std::string& features, ModelSettings settings = {}) {
  return Model::from_json(
      R"({"model_dict": {"model_type": "LIBSVMNUSVR", "norm_type": "none", "feature_names": [)" + features +
          R"(], "model": "svm_type nu_svr\nkernel_type linear\nnr_class 2\ntotal_sv 1\nrho 0\nSV\n1 1:1 \n"}})",
      "test", std::move(settings));
}

const std::string kVif = R"("VMAF_integer_feature_vif_scale2_score")";
const std::string kMotion = R"("VMAF_integer_feature_motion2_score")";

std::vector<std::string> names(const WorkPlan& plan) { return plan.column_names(); }

auto refuses(const char* cause) { return ThrowsMessage<Error>(HasSubstr(cause)); }
auto planning(Settings settings, Format format = kFormat) {
  return [settings = std::move(settings), format] { (void)make_work_plan(format, settings); };
}

TEST(WorkPlan, ColumnsAreInLibvmafsOrder) {
  const WorkPlan plan = make_work_plan(
      kFormat, {.models = {model_of(kMotion)}, .features = {{"psnr", {{"enable_chroma", "false"}}}}});
  EXPECT_THAT(names(plan), ElementsAre("VMAF_integer_feature_motion_sad_score", "psnr_y", "integer_motion2",
                                       "integer_motion3", "vmaf"));
  EXPECT_EQ(plan.columns[2].key, "VMAF_integer_feature_motion2_score");
}

TEST(WorkPlan, RequestsOfOneMetricShareOneJob) {
  const Model neg =
      model_of(kVif, {.name = "neg", .overloads = {{"vif", {{"vif_enhn_gain_limit", "1.0000004"}}}}});
  const WorkPlan plan =
      make_work_plan(kFormat, {.models = {model_of(kVif), neg}, .features = {{"vif", {{"debug", "true"}}}}});
  ASSERT_EQ(plan.jobs.size(), 1U);
  EXPECT_EQ(plan.metrics[0].variants.size(), 2U);
  EXPECT_EQ(plan.columns[plan.models[1].input_columns[0]].key, "integer_vif_scale2_egl_1");
  EXPECT_THAT(names(plan), testing::Contains("integer_vif_num"));
  EXPECT_THAT(plan.warnings, testing::IsEmpty());
}

TEST(WorkPlan, EncodesShareWhatReadsTheReferenceAlone) {
  const WorkPlan plan = make_work_plan(kFormat, {.features = {{"motion"}, {"vif"}}, .encodes = 3});
  EXPECT_EQ(plan.jobs.size(), 4U);
  EXPECT_EQ(plan.needs.distorted, kLuma);
}

TEST(WorkPlan, RequestsWithoutEffectWarn) {
  const WorkPlan plan =
      make_work_plan(kFormat, {.models = {model_of(kVif, {.overloads = {{"adm", {{"debug", "true"}}}}})},
                               .features = {{"psnr"}, {"psnr", {{"enable_mse", "true"}, {"colour", "1"}}}},
                               .lenient_options = true});
  EXPECT_THAT(plan.warnings, ElementsAre(HasSubstr("does not use adm"), HasSubstr("no option 'colour'"),
                                         HasSubstr("enable_mse")));
}

TEST(WorkPlan, MistakesAreNamed) {
  EXPECT_THAT(planning({.features = {{"psrn"}}}), refuses("did you mean 'psnr'"));
  EXPECT_THAT(planning({.features = {{"vif", {{"egl", "1"}}}}}),
              refuses("did you mean 'vif_enhn_gain_limit'"));
  EXPECT_THAT(planning({.models = {model_of(R"("sharpness")")}}),
              refuses("'sharpness', which no feature provides"));
  EXPECT_THAT(planning({.models = {model_of(R"("psnr_cb")")}}, {64, 48, 8, Chroma::grey}),
              refuses("psnr_cb"));
  EXPECT_THAT(planning({.models = {model_of(kVif, {.name = "psnr_y"})}, .features = {{"psnr"}}}),
              refuses("two scores are named"));
  EXPECT_THAT(planning({.features = {{"adm"}}}, {16, 16}), refuses("adm needs pictures of at least 17x17"));
  EXPECT_THAT(planning({}, {16385, 16}), refuses("16384"));
  EXPECT_THAT(planning({.range = {5, 5}}), refuses("frame range"));
}

TEST(WorkPlan, AFeaturesSuffixNamesTheBackEnd) {
  EXPECT_EQ(make_work_plan(kFormat, {.features = {{"vif_vulkan"}}}).named_backend, Backend::vulkan);
  EXPECT_THAT(planning({.features = {{"vif_vulkan"}}, .backend = Backend::cpu}),
              refuses("this run uses cpu"));
  EXPECT_THAT(planning({.features = {{"vif_vulkan"}, {"adm_cuda"}}}), refuses("this run uses vulkan"));
}

const std::string kCambi = R"("Cambi_feature_cambi_score")";

TEST(WorkPlan, AModelsCambiJudgesEachEncodeAsItIsStored) {
  constexpr Format kScored{640, 360, 10};
  const std::vector<EncodeOptions> encodes{{.stored = kScored},
                                           {.stored = Format{320, 180, 8}},
                                           {.stored = Format{160, 90, 8}},
                                           {.stored = Format{1280, 720, 10}}};
  const WorkPlan plan = make_work_plan(kScored, {.models = {model_of(kCambi)}, .encodes = 4}, encodes);
  EXPECT_THAT(plan.adaptations, ElementsAre(AdaptedMetric{1, "cambi", {320, 180, 8}},
                                            AdaptedMetric{2, "cambi", {640, 360, 8}}));
  ASSERT_EQ(plan.metrics.size(), 4U);
  EXPECT_EQ(plan.metrics[1].adapted[0].suffix(), "_encbd_8_ench_180_encw_320");
  EXPECT_EQ(plan.metrics[2].adapted[0].suffix(), "_encbd_8");
  EXPECT_EQ(plan.metrics[3].adapted[0].suffix(), "");
  EXPECT_THAT(names(plan), ElementsAre("cambi", "vmaf"));

  const Model told = model_of(kCambi, {.overloads = {{"cambi", {{"enc_bitdepth", "10"}}}}});
  for (const Settings& settings :
       {Settings{.models = {told}, .encodes = 4}, Settings{.features = {{"cambi"}}, .encodes = 4}})
    EXPECT_THAT(make_work_plan(kScored, settings, encodes).adaptations, testing::IsEmpty());
}

TEST(WorkPlan, AModelFileSetsNoFolderAndNoUnknownOption) {
  const test::ScratchFolder scratch;
  const std::string maps = scratch.path("maps");
  const auto with_options = [](const std::string& options) {
    return model_of(kCambi + R"(], "feature_opts_dicts": [{)" + options + '}');
  };
  for (const bool lenient : {false, true}) {
    EXPECT_THAT(
        planning({.models = {with_options(R"("heatmaps_path": ")" + maps + '"')}, .lenient_options = lenient},
                 {256, 64}),
        refuses("'heatmaps_path' of cambi, which writes files"));
    EXPECT_THAT(planning({.models = {with_options(R"("dither": 1)")}, .lenient_options = lenient}, {256, 64}),
                refuses("'dither' of cambi, which Acuity does not support"));
  }
  EXPECT_FALSE(std::filesystem::exists(maps));
  planning({.models = {model_of(kCambi).with_overload("cambi", {{"heatmaps_path", maps}})}}, {256, 64})();
  EXPECT_TRUE(std::filesystem::exists(maps));
}

// Free text is what can name a file.
TEST(WorkPlan, EveryOptionOfFreeTextIsMarkedAsAFolder) {
  for (const MetricDefinition& definition : all_metrics()) {
    for (const OptionSpec& spec : definition.options) {
      EXPECT_EQ(std::holds_alternative<std::string>(spec.default_value) && spec.choices.empty(),
                spec.names_folder)
          << spec.name;
    }
  }
}

// Gives the transfer functions that it was created for, as aggregates.
class ColourProbe final : public Metric {
 public:
  ColourProbe(const PairDescription& pair, std::span<const Options> /*variants*/) : pair_(pair) {}
  [[nodiscard]] Needs needs() const override { return {.distorted = kLuma, .sums = 1}; }
  [[nodiscard]] std::unique_ptr<Meter> make_meter(SimdLevel /*level*/) const override { return nullptr; }
  void score(int /*variant*/, const SumWindow& /*window*/, std::vector<double>& /*values*/) const override {}
  [[nodiscard]] bool has_aggregates() const override { return true; }
  [[nodiscard]] std::vector<Aggregate> aggregates(const ClipTotals& totals) const override {
    return {{std::string(to_string(pair_.reference_colour.transfer)) + '>' +
                 std::string(to_string(pair_.distorted_colour.transfer)),
             static_cast<double>(totals.sums[0])}};
  }

 private:
  PairDescription pair_;
};

const std::array<MetricDefinition, 2>& probes() {
  const auto none = [](const Options&, const Format&) { return std::vector<Output>(); };
  static const std::array definitions{
      MetricDefinition{
          .name = "sighted", .outputs = none, .create = create_metric<ColourProbe>, .reads_colour = true},
      MetricDefinition{.name = "blind", .outputs = none, .create = create_metric<ColourProbe>}};
  return definitions;
}

std::vector<std::string> colours_seen(const Settings& settings) {
  std::vector<std::string> seen;
  for (const PlannedMetric& planned : make_work_plan(kFormat, settings, {}, probes()).metrics)
    seen.push_back(planned.metric->aggregates({1, {0}}).at(0).name);
  return seen;
}

TEST(WorkPlan, AMetricSeesTheColoursOfItsOwnPair) {
  constexpr Colour kPq{.transfer = Transfer::pq};
  constexpr Colour kHlg{.transfer = Transfer::hlg};
  Settings settings{.features = {{"sighted"}, {"blind"}}, .encodes = 2, .reference_colour = kPq};
  EXPECT_THAT(colours_seen(settings), ElementsAre("pq>pq", ">"));
  settings.encode_colours = {kHlg, kHlg};
  EXPECT_THAT(colours_seen(settings), ElementsAre("pq>hlg", ">"));
  settings.encode_colours = {kHlg, kPq};
  EXPECT_THAT(colours_seen(settings), ElementsAre("pq>hlg", ">", "pq>pq"));
  EXPECT_THAT(planning({.encode_colours = {kPq, kPq}}), refuses("a colour for each encode"));
}

TEST(ScoreAssembler, SeveralMetricsHaveAggregates) {
  const WorkPlan plan = make_work_plan(kFormat, {.features = {{"sighted"}, {"blind"}}}, {}, probes());
  ScoreAssembler assembler(plan, {}, 0, nullptr);
  std::array<u64, 2> terms{};
  assembler.observe_terms(
      [&](i64, int, int metric, std::span<const u64> sums) { terms.at(metric) += sums[0]; });
  for (int frame = 0; frame < 2; ++frame)
    assembler.add(std::array<u64, 2>{3, 50}, std::array{Presence::paired});
  EXPECT_THAT(assembler.aggregates(0),
              ElementsAre(testing::Field(&Aggregate::value, 6), testing::Field(&Aggregate::value, 100)));
  EXPECT_THAT(terms, ElementsAre(6, 100));
}

TEST(WorkPlan, NoMetricLooksFurtherAheadThanTheStatedLag) {
  for (const MetricDefinition& definition : all_metrics()) {
    const WorkPlan plan = make_work_plan({400, 400}, {.features = {{std::string(definition.name)}}});
    EXPECT_LE(plan.needs.sums_after, kMaxLag) << definition.name;
  }
  const FeatureRequest furthest{"motion", {{"motion_five_frame_window", "true"}}};
  EXPECT_LE(make_work_plan(kFormat, {.features = {furthest}}).needs.sums_after, kMaxLag);
}

TEST(WorkPlan, CambiJudgesAnEncodeOf144Lines) {
  const std::vector<EncodeOptions> encodes{{.stored = Format{256, 144}}, {.stored = Format{256, 142}}};
  EXPECT_THAT(make_work_plan({1280, 720}, {.models = {model_of(kCambi)}, .encodes = 2}, encodes).adaptations,
              ElementsAre(AdaptedMetric{0, "cambi", {256, 144}}));
}

TEST(WorkPlan, LibvmafsLenienceCoversAChoiceThatIsOverridden) {
  const auto plan = [](const std::string& twin, bool lenient) {
    return make_work_plan({320, 240}, {.features = {{"cambi", {{"eotf", "xxx"}, {"cambi_eotf", twin}}}},
                                       .lenient_options = lenient});
  };
  EXPECT_THAT(plan("pq", true).column_names(), ElementsAre("cambi_ceot_pq_eotf_xxx"));
  EXPECT_THROW(plan("pq", false), Error);
  EXPECT_THROW(plan("bt1886", true), Error);
}

}  // namespace
}  // namespace acuity
