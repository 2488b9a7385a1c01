#include "engine/work_plan.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "model/model_json.h"

namespace acuity {
namespace {

const KnownOutput& find_provider(const Model& model, std::string_view key) {
  if (const KnownOutput* const found = find_output(key)) return *found;
  throw Error(ErrorKind::model,
              fmt::format("model {} reads '{}', which no feature provides", model.label(), key));
}

// Without an option that it asks for, a model's scores would be wrong. And a model may come from anywhere.
void check_options_of_model(const Model& model, const MetricDefinition& definition,
                            const OptionValues& options) {
  for (const auto& [name, value] : options) {
    const auto spec = std::ranges::find(definition.options, name, &OptionSpec::name);
    if (spec != definition.options.end() && !spec->names_folder) continue;
    throw Error(ErrorKind::model, fmt::format("model {} sets the option '{}' of {}, which {}", model.label(),
                                              model::excerpt(name), definition.name,
                                              spec == definition.options.end()
                                                  ? "Acuity does not support"
                                                  : "writes files; only you can set it, beside the model"));
  }
}

class Planner {
 public:
  Planner(const Format& format, const Settings& settings,
          std::span<const MetricDefinition> metrics = all_metrics())
      : settings_(settings), metrics_(metrics) {
    plan_.format = format;
    plan_.reference_colour = settings.reference_colour;
    plan_.source = settings.source;
    plan_.encodes = settings.encodes;
  }

  // The part that needs no format.
  void request_all() {
    target_ = common_target(settings_);
    for (const Model& model : settings_.models) model_inputs_.push_back(request_inputs(model));
    for (const FeatureRequest& feature : settings_.features) {
      request(find_metric(without_backend(feature.name), metrics_), feature.options,
              target_ && settings_.convert_all);
    }
  }

  WorkPlan run(std::span<const EncodeOptions> encodes, std::span<const hdr::Signal> originals) && {
    request_all();
    const std::vector<hdr::Signal> matched = signals_of(plan_.format, settings_);
    if (originals.empty()) originals = matched;
    if (target_)
      plan_.conversion = plan_conversion(*target_, {originals.begin(), originals.end()}, plan_.warnings);
    create_metrics(encodes);
    create_jobs();
    if (plan_.conversion) {
      Needs& needs = plan_.needs;
      for (std::size_t i = 0; i < originals.size(); ++i) {
        if (originals[i] != matched[i])
          plan_.conversion->matched[i] = i == 0 ? needs.reference : needs.distorted;
      }
      needs.reference = needs.distorted = kAllPlanes;
    }
    add_feature_columns();
    for (PlannedMetric& planned : plan_.metrics)
      planned.columns = find_planned(*planned.definition, planned.converted)->columns;
    if (settings_.predict) add_models();
    return std::move(plan_);
  }

  std::vector<std::string> input_names(const Model& model) {
    std::vector<std::string> names;
    for (const Instance instance : request_inputs(model)) {
      const Output& output = find_provider(model, model.inputs()[names.size()].feature).output;
      names.push_back(column_name(instance, output));
    }
    return names;
  }

 private:
  struct Instance {
    int metric;
    int variant;
    bool operator==(const Instance&) const = default;
  };

  struct Wish {
    Instance instance;
    OptionValues values;
    std::optional<OptionValues> overloads;  // the user's part of the values, where a model asks
  };

  void warn(const std::string& text) { index_among(plan_.warnings, text); }

  // "vif_vulkan" names a back end, and the metric vif.
  std::string_view without_backend(std::string_view name) {
    const std::size_t split = name.rfind('_');
    const auto backend =
        split == std::string_view::npos ? std::nullopt : parse_backend(name.substr(split + 1));
    if (!backend || backend == Backend::automatic || backend == Backend::cpu) return name;
    for (const Backend chosen : {settings_.backend, plan_.named_backend}) {
      if (chosen == Backend::automatic || chosen == backend) continue;
      throw Error(ErrorKind::usage, fmt::format("feature {} asks for the {} back end, but this run uses {}",
                                                name, to_string(*backend), to_string(chosen)));
    }
    const MetricDefinition& definition = find_metric(name.substr(0, split));
    if (!definition.runs_on_gpu) {
      throw Error(ErrorKind::option,
                  fmt::format("there is no feature {}: {} runs on the CPU only", name, definition.name));
    }
    plan_.named_backend = *backend;
    return definition.name;
  }

  OptionValues known_options(const MetricDefinition& definition, OptionValues values) {
    std::erase_if(values, [&](const auto& entry) {
      if (std::ranges::count(definition.options, entry.first, &OptionSpec::name) != 0) return false;
      warn(fmt::format("{} has no option '{}', which is ignored", definition.name, entry.first));
      return true;
    });
    return values;
  }

  // libvmaf never looks at a choice such as `eotf` where its twin, `cambi_eotf`, overrides it. The text still
  // enters the names of the scores.
  [[nodiscard]] Options parse_options(const MetricDefinition& definition, OptionValues values) const {
    OptionValues unread;
    for (const OptionSpec& spec : definition.options) {
      const auto twin = values.find(fmt::format("{}_{}", definition.name, spec.name));
      if (settings_.lenient_options && !spec.choices.empty() && twin != values.end() &&
          OptionValue(twin->second) != spec.default_value)
        unread.insert(values.extract(std::string(spec.name)));
    }
    Options options(definition.name, definition.options, values);
    for (const auto& [name, text] : unread) options.set(name, text);
    return options;
  }

  std::vector<PlannedMetric>::iterator find_planned(const MetricDefinition& definition, bool converted) {
    return std::ranges::find_if(plan_.metrics, [&](const PlannedMetric& planned) {
      return planned.definition == &definition && planned.converted == converted;
    });
  }

  Instance request(const MetricDefinition& definition, const OptionValues& values, bool converted) {
    const OptionValues accepted = settings_.lenient_options ? known_options(definition, values) : values;
    const Options options = parse_options(definition, accepted);
    auto metric = find_planned(definition, converted);
    if (metric == plan_.metrics.end())
      metric = plan_.metrics.insert(metric, {.definition = &definition, .converted = converted});

    auto variant = std::ranges::find(metric->variants, options.suffix(), &Options::suffix);
    if (variant == metric->variants.end()) variant = metric->variants.insert(variant, options);
    for (const std::string_view option : variant->merge(options)) {
      warn(fmt::format("{} is requested twice with different values of {}; the first is used",
                       definition.name, option));
    }
    const Instance instance{static_cast<int>(metric - plan_.metrics.begin()),
                            static_cast<int>(variant - metric->variants.begin())};
    index_among(instances_, instance);
    wishes_.push_back({instance, accepted});
    return instance;
  }

  std::vector<Instance> request_inputs(const Model& model) {
    const auto& overloads = model.settings().overloads;
    std::set<std::string_view> used;
    std::vector<Instance> inputs;
    for (const ModelInput& input : model.inputs()) {
      const MetricDefinition& definition = *find_provider(model, input.feature).definition;
      used.insert(definition.name);
      check_options_of_model(model, definition, input.options);
      OptionValues values = input.options;
      const auto overload = overloads.find(definition.name);
      const OptionValues given = overload == overloads.end() ? OptionValues{} : overload->second;
      for (const auto& [name, value] : given) values[name] = value;
      inputs.push_back(request(definition, values, model.conversion_target().has_value()));
      wishes_.back().overloads = given;
    }
    for (const auto& [metric, values] : overloads) {
      if (used.contains(metric)) continue;
      const std::string_view name = settings_.lenient_options ? metric : find_metric(metric).name;
      warn(fmt::format("model {} does not use {}, so the options given for it are ignored", model.label(),
                       name));
    }
    return inputs;
  }

  // What a wish becomes for one encode.
  OptionValues values_for(const Wish& wish, int encode, const EncodeOptions& own) {
    const MetricDefinition& definition = *plan_.metrics[wish.instance.metric].definition;
    OptionValues values = wish.values;
    // As in libvmaf, the inputs of an HDR model judge the converted pictures alone.
    if (wish.overloads && own.stored && definition.adapt != nullptr &&
        !plan_.metrics[wish.instance.metric].converted) {
      if (const auto adapted = definition.adapt(plan_.format, *own.stored, *wish.overloads)) {
        values.insert(adapted->options.begin(), adapted->options.end());
        index_among(plan_.adaptations, {encode, definition.name, adapted->judged});
      }
    }
    for (const OptionSpec& spec : definition.options) {
      const auto folder = values.find(spec.name);
      if (!spec.names_folder || folder == values.end() || folder->second.empty()) continue;
      if (!own.subfolder.empty() || plan_.encodes > 1)
        folder->second +=
            '/' + (own.subfolder.empty() ? fmt::format("encode_{}", encode + 1) : own.subfolder);
    }
    return values;
  }

  // Returns whether the encode changes anything of what was requested.
  bool adapt(int metric, int encode, const EncodeOptions& own, PlannedMetric& planned) {
    const MetricDefinition& definition = *planned.definition;
    bool differs = false;
    for (const Wish& wish : wishes_) {
      if (wish.instance.metric != metric) continue;
      const OptionValues values = values_for(wish, encode, own);
      differs = differs || values != wish.values;
      const Options options = parse_options(definition, values);
      if (wish.instance.variant == std::ssize(planned.adapted)) planned.adapted.push_back(options);
      planned.adapted[wish.instance.variant].merge(options);
    }
    const std::vector<Colour>& colours = settings_.encode_colours;
    planned.distorted_colour = colours.empty() ? settings_.reference_colour : colours[encode];
    return differs || (definition.reads_colour && !colours.empty() && colours[encode] != colours.front());
  }

  void create_metrics(std::span<const EncodeOptions> encodes) {
    for (int metric = 0, requested = static_cast<int>(plan_.metrics.size()); metric < requested; ++metric) {
      std::vector<PlannedMetric> own;
      bool shared = true;
      for (int encode = 0; encode < plan_.encodes; ++encode) {
        const PlannedMetric& wanted = plan_.metrics[metric];
        own.push_back(
            {.definition = wanted.definition, .variants = wanted.variants, .converted = wanted.converted});
        if (adapt(metric, encode, encodes.empty() ? EncodeOptions{} : encodes[encode], own.back()))
          shared = false;
      }
      for (int encode = 0; encode < (shared ? 1 : plan_.encodes); ++encode) {
        PlannedMetric& planned = encode > 0 ? plan_.metrics.emplace_back() : plan_.metrics[metric];
        planned = std::move(own[encode]);
        if (!shared) planned.only_encode = encode;
        planned.metric =
            planned.definition->create(plan_.describe(planned, plan_.format_of(planned)), planned.adapted);
      }
    }
  }

  void create_jobs() {
    Needs& all = plan_.needs;
    std::size_t sums = 0;
    for (PlannedMetric& planned : plan_.metrics) {
      const Needs& needs = planned.needs = planned.metric->needs();
      planned.first_job = static_cast<int>(plan_.jobs.size());
      for (int encode = 0; encode < (needs.distorted.any() || planned.only_encode ? plan_.encodes : 1);
           ++encode) {
        if (!planned.serves(encode)) continue;
        plan_.jobs.push_back({static_cast<int>(&planned - plan_.metrics.data()), encode, sums,
                              static_cast<std::size_t>(needs.sums)});
        sums += needs.sums;
      }
      if (!planned.converted) {
        all.reference |= needs.reference;
        all.distorted |= needs.distorted;
      }
      all.whole_chroma |= needs.whole_chroma;
      if (needs.rgb) all.rgb = needs.rgb;
      all.history = std::max(all.history, needs.history);
      all.sums_before = std::max(all.sums_before, needs.sums_before);
      all.sums_after = std::max(all.sums_after, needs.sums_after);
    }
    all.sums = static_cast<int>(sums);
  }

  [[nodiscard]] std::vector<Output> outputs_of(Instance instance) const {
    const PlannedMetric& planned = plan_.metrics[instance.metric];
    return planned.definition->outputs(planned.variants[instance.variant],
                                       plan_.describe(planned, plan_.format_of(planned)));
  }

  [[nodiscard]] bool is_taken(const std::string& name) const {
    return std::ranges::any_of(
        plan_.columns, [&](const Column& column) { return column.name == name || column.key == name; });
  }

  int add_column(Column column) {
    plan_.columns.push_back(std::move(column));
    return static_cast<int>(plan_.columns.size()) - 1;
  }

  [[nodiscard]] std::string column_name(Instance instance, const Output& output) const {
    const Options& options = plan_.metrics[instance.metric].variants[instance.variant];
    return output.takes_suffix ? output.name + options.suffix() : output.name;
  }

  [[nodiscard]] bool is_given_unconverted(const std::string& name) const {
    return std::ranges::any_of(instances_, [&](Instance instance) {
      const auto is_named = [&](const Output& output) { return column_name(instance, output) == name; };
      return !plan_.metrics[instance.metric].converted && std::ranges::any_of(outputs_of(instance), is_named);
    });
  }

  // Returns -1 where an earlier variant has the name, which happens for outputs that take no suffix.
  int add_feature_column(Instance instance, const Output& output) {
    std::string name = column_name(instance, output);
    if (plan_.metrics[instance.metric].converted && is_given_unconverted(name)) name += "_ictcp";
    if (!is_taken(name))
      return add_column({name, name == output.name ? std::string(output.model_key()) : name});
    warn(fmt::format("two requests both give {}; the first is reported", name));
    return -1;
  }

  void add_feature_columns() {
    constexpr int kLastArrival = 2;
    for (int arrival = 0; arrival <= kLastArrival; ++arrival) {
      for (const Instance instance : instances_) {
        PlannedMetric& planned = plan_.metrics[instance.metric];
        const std::vector<Output> outputs = outputs_of(instance);
        planned.columns.resize(planned.variants.size());
        std::vector<int>& columns = planned.columns[instance.variant];
        columns.resize(outputs.size());
        for (std::size_t i = 0; i < outputs.size(); ++i) {
          if (outputs[i].arrival != arrival) continue;
          columns[i] = add_feature_column(instance, outputs[i]);
        }
      }
    }
  }

  [[nodiscard]] int input_column(const Model& model, std::string_view key, Instance instance) const {
    const PlannedMetric& planned = plan_.metrics[instance.metric];
    const std::vector<Output> outputs = outputs_of(instance);
    const auto output = std::ranges::find(outputs, key, &Output::model_key);
    const int column =
        output == outputs.end() ? -1 : planned.columns[instance.variant][output - outputs.begin()];
    if (column >= 0) return column;
    throw Error(
        ErrorKind::unsupported,
        fmt::format("model {} reads {}, which {} does not give with these options on {} pictures",
                    model.label(), key, planned.definition->name, to_string(plan_.format_of(planned))));
  }

  void add_model_column(PlannedModel& planned, const std::string& name) {
    if (is_taken(name)) {
      throw Error(ErrorKind::usage, fmt::format("two scores are named '{}'; give model {} another name", name,
                                                planned.model.label()));
    }
    planned.output_columns.push_back(add_column({name, name}));
  }

  // All main scores come before the members and statistics of any collection.
  void add_models() {
    for (std::size_t m = 0; m < settings_.models.size(); ++m) {
      const Model& model = settings_.models[m];
      plan_.models.push_back({model});
      for (std::size_t i = 0; i < model.inputs().size(); ++i) {
        plan_.models.back().input_columns.push_back(
            input_column(model, model.inputs()[i].feature, model_inputs_[m][i]));
      }
      add_model_column(plan_.models.back(), model.outputs().front());
    }
    for (PlannedModel& planned : plan_.models) {
      for (const std::string& name : planned.model.outputs().subspan(1)) add_model_column(planned, name);
    }
  }

  const Settings& settings_;
  std::span<const MetricDefinition> metrics_;
  std::optional<ConversionTarget> target_;
  WorkPlan plan_;
  std::vector<Instance> instances_;  // in order of first request
  std::vector<std::vector<Instance>> model_inputs_;
  std::vector<Wish> wishes_;
};

void require(bool holds, const char* rule) {
  if (!holds) throw Error(ErrorKind::usage, rule);
}

}  // namespace

PairDescription WorkPlan::describe(const PlannedMetric& planned, const Format& as) const {
  Format seen = as;
  if (source.grey && planned.definition->sees_grey) seen.chroma = Chroma::grey;
  if (!planned.definition->reads_colour) return {seen, {}, {}, source};
  if (planned.converted) return {seen, hdr::kIctcp, hdr::kIctcp, source};
  return {seen, reference_colour, planned.distorted_colour, source};
}

const Format& WorkPlan::scored_format() const {
  return conversion && std::ranges::all_of(metrics, &PlannedMetric::converted) ? conversion->format : format;
}

std::vector<std::string> WorkPlan::column_names() const {
  std::vector<std::string> names;
  names.reserve(columns.size());
  for (const Column& column : columns) names.push_back(column.name);
  return names;
}

WorkPlan make_work_plan(const Format& format, const Settings& settings,
                        std::span<const EncodeOptions> encodes, std::span<const MetricDefinition> metrics,
                        std::span<const hdr::Signal> originals) {
  validate(format);
  require(settings.encodes >= 1, "there must be at least one encode");
  require(settings.encode_colours.empty() || std::ssize(settings.encode_colours) == settings.encodes,
          "there must be a colour for each encode, or for none");
  const int rgb_bits = settings.source.rgb_bits;
  require(rgb_bits == 0 || (rgb_bits >= 8 && rgb_bits <= 16), "RGB pictures must have 8 to 16 bits");
  require(settings.subsample >= 1, "the subsampling factor must be at least 1");
  require(settings.threads >= 0, "the number of threads must not be negative");
  require(settings.range.first >= 0 && settings.range.first < settings.range.end,
          "a frame range must start at 0 or later, and end after it starts");
  return Planner(format, settings, metrics).run(encodes, originals);
}

void check_requests(const Settings& settings) { Planner({}, settings).request_all(); }

std::vector<std::string> input_names(const Model& model) {
  const Settings lenient{.lenient_options = true};
  return Planner({}, lenient).input_names(model);
}

std::string_view log_name(std::string_view key) {
  const KnownOutput* const found = find_output(key);
  return found == nullptr ? key : found->output.name;
}

}  // namespace acuity
