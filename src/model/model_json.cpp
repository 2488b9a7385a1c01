#include "model/model_json.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>
#include <string>
#include <utility>

namespace acuity::model {
namespace {

using Json = nlohmann::json;

constexpr int kMaxNesting = 64;
// A parsed value takes up to 150 bytes, however short its text. A model has about 100.
constexpr int kMaxValues = 100'000;
constexpr std::size_t kMaxKnots = 10;

// Runs before the parser, which has no such limits and would first allocate every level and value.
void check_extent(std::string_view text) {
  int depth = 0;
  int values = 1;
  bool in_string = false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (c == '"') {
      in_string = !in_string;
    } else if (in_string) {
      if (c == '\\') ++i;
    } else if (c == '[' || c == '{') {
      if (++depth > kMaxNesting) malformed("the JSON is nested more than {} deep", kMaxNesting);
    } else if (c == ']' || c == '}') {
      --depth;
    }
    if (!in_string && (c == ',' || c == '[' || c == '{') && ++values > kMaxValues)
      malformed("the JSON has more than {} values", kMaxValues);
  }
}

Json parse_json(std::string_view text) {
  if (text.empty()) malformed("the file is empty");
  check_extent(text);
  try {
    return Json::parse(text.data(), text.data() + text.size());
  } catch (const Json::exception& error) {
    std::string_view cause = error.what();
    cause.remove_prefix(cause.find(' ') + 1);  // the library's code for the error
    malformed("not valid JSON: {}", excerpt(cause, 200));
  }
}

// A null counts as absent.
const Json* find(const Json& object, const std::string& key) {
  const auto entry = object.find(key);
  return entry == object.end() || entry->is_null() ? nullptr : &*entry;
}

const Json& require(const Json& object, const std::string& key) {
  const Json* value = find(object, key);
  if (value == nullptr) malformed("the key '{}' is missing", key);
  return *value;
}

const Json& as_object(const Json& value, std::string_view what) {
  if (!value.is_object()) malformed("{} must be an object", what);
  return value;
}

// Any other key may ask for a step that is not taken here, and the scores would be wrong without it.
void allow_only(const Json& object, std::string_view what, std::initializer_list<std::string_view> keys) {
  for (auto entry = object.begin(); entry != object.end(); ++entry) {
    if (!entry->is_null() && std::ranges::count(keys, entry.key()) == 0)
      malformed("{} asks for '{}', which Acuity does not support", what, excerpt(entry.key()));
  }
}

const Json& as_array(const Json& value, std::string_view what, std::size_t min_size, std::size_t max_size) {
  if (!value.is_array()) malformed("{} must be an array", what);
  if (value.size() < min_size || value.size() > max_size) {
    if (min_size == max_size) malformed("{} must have {} elements, not {}", what, min_size, value.size());
    malformed("{} must have {} to {} elements, not {}", what, min_size, max_size, value.size());
  }
  return value;
}

const std::string& as_string(const Json& value, std::string_view what) {
  if (!value.is_string()) malformed("{} must be a string", what);
  return value.get_ref<const std::string&>();
}

double as_number(const Json& value, std::string_view what) {
  if (!value.is_number()) malformed("{} must be a number", what);
  return value.get<double>();
}

std::vector<double> as_numbers(const Json& value, std::string_view what, std::size_t count) {
  const std::string element_name = fmt::format("each element of {}", what);
  std::vector<double> numbers;
  for (const Json& element : as_array(value, what, count, count)) {
    numbers.push_back(as_number(element, element_name));
  }
  return numbers;
}

// Netflix's files write some switches as strings, of which only "true" means on.
bool read_switch(const Json& object, const std::string& key) {
  const Json* value = find(object, key);
  if (value == nullptr) return false;
  if (value->is_boolean()) return value->get<bool>();
  if (!value->is_string()) malformed("{} must be true or false", key);
  return as_string(*value, key) == "true";
}

OptionValues read_options(const Json& object) {
  as_object(object, "each element of feature_opts_dicts");
  OptionValues options;
  for (auto entry = object.begin(); entry != object.end(); ++entry) {
    if (entry->is_boolean()) {
      options[entry.key()] = entry->get<bool>() ? "true" : "false";
    } else if (entry->is_number()) {
      options[entry.key()] = fmt::format("{}", entry->get<double>());  // the shortest text that reads back
    } else if (entry->is_string()) {
      options[entry.key()] = entry->get_ref<const std::string&>();
    } else {
      malformed("the option '{}' must be a number, a boolean or a string", excerpt(entry.key()));
    }
  }
  return options;
}

std::vector<ModelInput> read_inputs(const Json& dict) {
  std::vector<ModelInput> inputs;
  for (const Json& name : as_array(require(dict, "feature_names"), "feature_names", 1, kMaxInputs)) {
    inputs.push_back({.feature = as_string(name, "each element of feature_names")});
  }
  if (const Json* options = find(dict, "feature_opts_dicts")) {
    as_array(*options, "feature_opts_dicts", 0, inputs.size());
    for (std::size_t i = 0; i < options->size(); ++i) inputs[i].options = read_options((*options)[i]);
  }
  return inputs;
}

// Element 0 is the score's, and the inputs' follow.
std::vector<Rescale> read_rescales(const Json& dict, std::size_t input_count) {
  std::vector<Rescale> rescales(input_count + 1);
  const std::string& type = as_string(require(dict, "norm_type"), "norm_type");
  if (type == "none") return rescales;
  if (type != "linear_rescale")
    malformed("norm_type is '{}'; it must be linear_rescale or none", excerpt(type));

  const std::vector<double> slopes = as_numbers(require(dict, "slopes"), "slopes", rescales.size());
  const std::vector<double> intercepts =
      as_numbers(require(dict, "intercepts"), "intercepts", rescales.size());
  if (slopes[0] == 0) malformed("the first of the slopes is 0, and the score is divided by it");
  for (std::size_t i = 0; i < rescales.size(); ++i) rescales[i] = {slopes[i], intercepts[i]};
  return rescales;
}

std::vector<Knot> read_knots(const Json& array) {
  std::vector<Knot> knots;
  for (const Json& pair : as_array(array, "knots", 2, kMaxKnots)) {
    const std::vector<double> point = as_numbers(pair, "a knot", 2);
    if (!knots.empty() && (point[0] <= knots.back().x || point[1] < knots.back().y)) {
      malformed("knot {} is out of order: x must rise, and y must not fall", knots.size() + 1);
    }
    knots.push_back({point[0], point[1]});
  }
  return knots;
}

// An inactive transform is checked too, so that a flag cannot decide whether a file loads.
std::optional<Transform> read_transform(const Json& dict, const ModelSettings& settings) {
  const Json* object = find(dict, "score_transform");
  if (object == nullptr) return std::nullopt;
  allow_only(as_object(*object, "score_transform"), "score_transform",
             {"enabled", "p0", "p1", "p2", "knots", "out_lte_in", "out_gte_in"});

  Transform transform;
  for (std::size_t power = 0; power < transform.polynomial.size(); ++power) {
    const std::string key = fmt::format("p{}", power);
    if (const Json* factor = find(*object, key)) transform.polynomial[power] = as_number(*factor, key);
  }
  if (const Json* knots = find(*object, "knots")) transform.knots = read_knots(*knots);
  transform.at_most_input = read_switch(*object, "out_lte_in");
  transform.at_least_input = read_switch(*object, "out_gte_in");

  const bool enabled = read_switch(*object, "enabled") || settings.enable_transform;
  if (!enabled || settings.disable_transform) return std::nullopt;
  return transform;
}

std::optional<Clip> read_clip(const Json& dict, const ModelSettings& settings) {
  const Json* array = find(dict, "score_clip");
  if (array == nullptr) return std::nullopt;
  const std::vector<double> limits = as_numbers(*array, "score_clip", 2);
  if (settings.disable_clip) return std::nullopt;
  return Clip{limits[0], limits[1]};
}

std::optional<ChromaCorrection> read_chroma_correction(const Json& dict, std::span<const ModelInput> inputs) {
  const Json* parameter = find(dict, "chroma_correction_parameter");
  const double strength = parameter == nullptr ? 0 : as_number(*parameter, "chroma_correction_parameter");
  if (strength == 0) return std::nullopt;

  const auto only_input_named = [inputs](std::string_view part) {
    const auto matches = [part](const ModelInput& input) {
      return input.feature.find(part) != std::string::npos;
    };
    const auto count = std::count_if(inputs.begin(), inputs.end(), matches);
    if (count != 1) malformed("chroma_correction_parameter needs one {} feature, not {}", part, count);
    return static_cast<std::size_t>(std::find_if(inputs.begin(), inputs.end(), matches) - inputs.begin());
  };
  return ChromaCorrection{strength, only_input_named("speed_chroma"), only_input_named("adm3")};
}

template <class Property>
Property read_colour_part(const Json& object, const std::string& key,
                          std::initializer_list<std::string_view> names) {
  const std::string& name = as_string(require(object, key), key);
  if (std::ranges::count(names, name) == 0)
    malformed("{} is '{}'; it must be one of {}", key, excerpt(name), fmt::join(names, ", "));
  return parse_colour<Property>(name).value_or(Property::unspecified);
}

Colour read_colour(const Json& object, std::string_view what) {
  allow_only(as_object(object, what), what, {"range", "primaries", "trc", "matrix"});
  return {read_colour_part<Range>(object, "range", {"limited", "full"}),
          read_colour_part<Matrix>(object, "matrix", {"bt709", "bt2020nc", "ictcp"}),
          read_colour_part<Primaries>(object, "primaries", {"bt709", "bt2020", "smpte432"}),
          read_colour_part<Transfer>(object, "trc", {"bt709", "smpte2084"})};
}

std::optional<ConversionTarget> read_conversion_target(const Json& model) {
  const Json* object = find(require(model, "model_dict"), "conversion_target");
  if (object == nullptr) return std::nullopt;
  allow_only(as_object(*object, "conversion_target"), "conversion_target",
             {"assumed_color_if_untagged", "bit_depth", "colorspace", "pixel_format", "resolution"});
  const auto has = [object](const std::string& key, const Json& wanted) {
    const Json* value = find(*object, key);
    return value != nullptr && *value == wanted;
  };
  if (read_colour(require(*object, "colorspace"), "colorspace") !=
          Colour{Range::limited, Matrix::ictcp, Primaries::bt2020, Transfer::pq} ||
      !has("pixel_format", "420") || !has("bit_depth", 16)) {
    malformed(
        "the only conversion_target that Acuity supports is limited, bt2020, smpte2084 and ictcp, with the "
        "pixel_format \"420\" and a bit_depth of 16");
  }
  ConversionTarget target;
  if (const Json* resolution = find(*object, "resolution")) {
    allow_only(as_object(*resolution, "resolution"), "resolution", {"display"});
    if (const Json* display = find(*resolution, "display")) {
      if (*display != 1080 && *display != 2160) malformed("display must be 1080 or 2160");
      target.display = display->get<int>();
    }
  }
  if (const Json* assumed = find(*object, "assumed_color_if_untagged"))
    target.assumed_colour = read_colour(*assumed, "assumed_color_if_untagged");
  return target;
}

// The type changes no arithmetic, but it tells a collection's members from unrelated models.
void check_model_type(const Json& dict, bool is_member) {
  if (!is_member && find(dict, "model_type") == nullptr) return;
  const std::string& type = as_string(require(dict, "model_type"), "model_type");
  if (type == "BOOTSTRAP_LIBSVMNUSVR" || type == "RESIDUEBOOTSTRAP_LIBSVMNUSVR") return;
  if (type == "LIBSVMNUSVR" && !is_member) return;
  malformed("model_type is '{}'; it must be {}BOOTSTRAP_LIBSVMNUSVR or RESIDUEBOOTSTRAP_LIBSVMNUSVR",
            excerpt(type), is_member ? "" : "LIBSVMNUSVR, ");
}

// The inputs of a whole file: all of the main model's, then those of members that are new.
class InputTable {
 public:
  std::size_t add(const ModelInput& input, bool is_member) {
    const auto [entry, is_new] = positions_.try_emplace({input.feature, input.options}, inputs_.size());
    if (is_member && !is_new) return entry->second;
    inputs_.push_back(input);
    return inputs_.size() - 1;
  }

  [[nodiscard]] const std::vector<ModelInput>& inputs() const { return inputs_; }

 private:
  std::vector<ModelInput> inputs_;
  std::map<std::pair<std::string, OptionValues>, std::size_t> positions_;
};

Predictor read_predictor(const Json& object, bool is_member, const ModelSettings& settings,
                         InputTable& table) {
  const Json& dict = as_object(require(as_object(object, "a model"), "model_dict"), "model_dict");
  // feature_dict only repeats feature_names, for Netflix's training tools.
  allow_only(dict, "model_dict",
             {"chroma_correction_parameter", "conversion_target", "feature_dict", "feature_names",
              "feature_opts_dicts", "intercepts", "model", "model_type", "norm_type", "score_clip",
              "score_transform", "slopes"});
  check_model_type(dict, is_member);
  const std::vector<ModelInput> inputs = read_inputs(dict);
  const std::vector<Rescale> rescales = read_rescales(dict, inputs.size());

  Predictor predictor;
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    predictor.inputs.push_back({table.add(inputs[i], is_member), rescales[i + 1]});
  }
  predictor.chroma_correction = read_chroma_correction(dict, inputs);
  predictor.svr = parse_libsvm(as_string(require(dict, "model"), "model"), inputs.size());
  predictor.score_rescale = rescales[0];
  predictor.transform = read_transform(dict, settings);
  predictor.clip = read_clip(dict, settings);
  return predictor;
}

std::size_t count_numbered_keys(const Json& object) {
  std::size_t count = 0;
  for (auto entry = object.begin(); entry != object.end(); ++entry) {
    if (!entry.key().empty() && entry.key().find_first_not_of("0123456789") == std::string::npos) ++count;
  }
  return count;
}

}  // namespace

ParsedModel parse_model_json(std::string_view text, const ModelSettings& settings) {
  const Json root = parse_json(text);
  as_object(root, "the JSON");

  ParsedModel model;
  InputTable table;
  const std::size_t entries = find(root, "model_dict") == nullptr ? count_numbered_keys(root) : 0;
  if (entries == 0) {
    model.main = read_predictor(root, false, settings, table);
    model.target = read_conversion_target(root);
  }
  if (entries == 1) malformed("a collection needs at least the entries '0' and '1'");
  for (std::size_t number = 0; number < entries; ++number) {
    const Json& entry = require(root, std::to_string(number));
    try {
      if (number == 0) {
        model.main = read_predictor(entry, false, settings, table);
        model.target = read_conversion_target(entry);
      } else {
        model.members.push_back(read_predictor(entry, true, settings, table));
        if (read_conversion_target(entry) != model.target)
          malformed("conversion_target differs from that of entry '0'");
      }
    } catch (const Error& error) {
      malformed("in entry '{}', {}", number, error.what());
    }
  }
  model.inputs = table.inputs();
  return model;
}

}  // namespace acuity::model
