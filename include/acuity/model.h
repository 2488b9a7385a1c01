// VMAF models: what they read, and the prediction of one frame's score.
#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "acuity/colour.h"
#include "acuity/features.h"

namespace acuity {

inline constexpr std::string_view kDefaultModel = "vmaf_v0.6.1";
inline constexpr std::string_view kDefaultHdrModel = "hdr_vmaf_v1.1.8_3d0h";

struct ModelSettings {
  std::string name = "vmaf";  // of its scores in logs
  bool disable_clip = false;
  bool enable_transform = false;
  bool disable_transform = false;
  // By metric ("vif"): options that replace the model's own, for each input which that metric provides.
  std::map<std::string, OptionValues, std::less<>> overloads;
};

struct ModelInput {
  std::string feature;   // such as "VMAF_integer_feature_adm2_score"
  OptionValues options;  // the file's, before overloads
};

// An HDR model's inputs measure both pictures as 16-bit 4:2:0 PQ ICtCp.
struct ConversionTarget {
  std::optional<int> display;            // the shorter side of those pictures; otherwise the reference's
  std::optional<Colour> assumed_colour;  // of a pair that has none

  bool operator==(const ConversionTarget&) const = default;
};

// A single model or a bootstrap collection. Immutable, cheap to copy, and safe to share among threads.
// The loaders throw ErrorKind::model.
class Model {
 public:
  [[nodiscard]] static Model builtin(std::string_view version, ModelSettings settings = {});
  [[nodiscard]] static Model from_file(const std::filesystem::path& path, ModelSettings settings = {});
  [[nodiscard]] static Model from_json(std::string_view json, std::string label, ModelSettings settings = {});

  // A copy with these options added to the overloads of `metric`, where they replace equal names.
  [[nodiscard]] Model with_overload(const std::string& metric, const OptionValues& options) const;

  [[nodiscard]] const ModelSettings& settings() const;
  // The version or the path.
  [[nodiscard]] const std::string& label() const;
  [[nodiscard]] bool is_collection() const;
  // None for an SDR model.
  [[nodiscard]] const std::optional<ConversionTarget>& conversion_target() const;

  // The main model's inputs in its order, then any others that members of a collection read.
  [[nodiscard]] std::span<const ModelInput> inputs() const;
  // The model's name; for a collection then its members, _bagging, _stddev, _ci_p95_lo and _ci_p95_hi.
  [[nodiscard]] std::span<const std::string> outputs() const;

  // `features` holds a value for each of inputs(), and `scores` takes one for each of outputs().
  void predict(std::span<const double> features, std::span<double> scores) const;

 private:
  struct Data;
  explicit Model(std::shared_ptr<const Data> data);
  std::shared_ptr<const Data> data_;
};

struct BuiltinModelInfo {
  std::string version;
  std::string summary;
  bool available = false;  // embedded in the build, or found in ACUITY_MODEL_DIR
};

[[nodiscard]] std::vector<BuiltinModelInfo> list_models();

}  // namespace acuity
