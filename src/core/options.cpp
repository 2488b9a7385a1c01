#include "core/options.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>

#include "acuity/error.h"
#include "core/spelling.h"
#include "core/text.h"

namespace acuity {
namespace {

// The whole text as a finite number, whatever the locale.
template <class Float>
std::optional<Float> parse_float(std::string_view text) {
  if (text.starts_with('+')) text.remove_prefix(1);
  const std::optional<Float> value = parse_exactly<Float>(text);
  return value && std::isfinite(*value) ? value : std::nullopt;
}

// libvmaf passes numbers through binary32 and six decimal digits, and scores and names depend on it.
std::optional<double> parse_six_digits(std::string_view text) {
  const std::optional<float> narrow = parse_float<float>(text);
  if (!narrow) return std::nullopt;
  return parse_float<double>(fmt::format("{:g}", static_cast<double>(*narrow) + 0.0));  // -0 becomes 0
}

std::string to_text(const OptionValue& value) {
  if (const auto* number = std::get_if<double>(&value)) return fmt::format("{:g}", *number);
  return std::visit([](const auto& other) { return fmt::format("{}", other); }, value);
}

OptionValue parse_value(std::string_view metric, const OptionSpec& spec, const std::string& text) {
  const auto refusal = [&](std::string_view wanted) {
    return Error(ErrorKind::option,
                 fmt::format("option {} of {} is '{}', but must be {}", spec.name, metric, text, wanted));
  };
  if (std::holds_alternative<bool>(spec.default_value)) {
    if (text != "true" && text != "false") throw refusal("true or false");
    return text == "true";
  }
  if (std::holds_alternative<std::string>(spec.default_value)) {
    if (!spec.choices.empty() && std::ranges::count(spec.choices, text) == 0) {
      throw refusal(fmt::format("one of {}", fmt::join(spec.choices, ", ")));
    }
    return text;
  }
  const bool whole = std::holds_alternative<int>(spec.default_value);
  std::optional<double> number = parse_six_digits(text);
  if (number && whole) number = std::trunc(*number);
  if (!number || *number < spec.min || *number > spec.max) {
    throw refusal(fmt::format("a number from {:g} to {:g}", spec.min, spec.max));
  }
  return whole ? OptionValue(static_cast<int>(*number)) : OptionValue(*number);
}

Error unknown_option(std::string_view metric, std::span<const OptionSpec> specs, std::string_view name) {
  std::vector<std::string_view> known;
  for (const OptionSpec& spec : specs) known.push_back(spec.name);
  // An alias is what users see in score names, so it is a likely mistake.
  const auto aliased = std::ranges::find(specs, name, &OptionSpec::alias);
  const std::string_view meant = aliased == specs.end() || name.empty() ? name : aliased->name;
  return {ErrorKind::option,
          fmt::format("{} has no option '{}'; {}", metric, name, spelling_hint(meant, known))};
}

}  // namespace

OptionSpec number_option(std::string_view name, std::string_view alias, OptionValue default_value,
                         std::pair<double, double> range, std::string_view help) {
  return {.name = name,
          .alias = alias,
          .default_value = std::move(default_value),
          .min = range.first,
          .max = range.second,
          .help = help};
}

OptionSpec flag_option(std::string_view name, std::string_view alias, std::string_view help, Merge merge) {
  return {.name = name, .alias = alias, .default_value = false, .merge = merge, .help = help};
}

OptionSpec debug_option(bool default_value) {
  return {.name = "debug",
          .default_value = default_value,
          .merge = Merge::true_wins,
          .help = "also report intermediate values"};
}

OptionInfo describe(const OptionSpec& spec) {
  constexpr std::array kTypeNames{"bool", "int", "double", "string"};
  return {.name = std::string(spec.name),
          .type = kTypeNames.at(spec.default_value.index()),
          .default_value = to_text(spec.default_value),
          .allowed = spec.max > spec.min ? fmt::format("{:g}..{:g}", spec.min, spec.max)
                                         : fmt::format("{}", fmt::join(spec.choices, ", ")),
          .help = std::string(spec.help)};
}

Options::Options(std::string_view metric, std::span<const OptionSpec> specs, const OptionValues& values)
    : specs_(specs) {
  for (const OptionSpec& spec : specs) values_.push_back(spec.default_value);
  for (const auto& [name, text] : values) {
    const auto spec = std::ranges::find(specs, name, &OptionSpec::name);
    if (spec == specs.end()) throw unknown_option(metric, specs, name);
    values_[spec - specs.begin()] = parse_value(metric, *spec, text);
  }
}

std::string Options::suffix() const {
  std::map<std::string_view, std::string> parts;
  for (std::size_t i = 0; i < specs_.size(); ++i) {
    const OptionSpec& spec = specs_[i];
    if (spec.alias.empty() || values_[i] == spec.default_value) continue;
    parts[spec.name] = std::holds_alternative<bool>(values_[i])
                           ? fmt::format("_{}", spec.alias)
                           : fmt::format("_{}_{}", spec.alias, to_text(values_[i]));
  }
  std::string suffix;
  for (const auto& [name, part] : parts) suffix += part;
  return suffix;
}

std::vector<std::string_view> Options::merge(const Options& later) {
  std::vector<std::string_view> overruled;
  for (std::size_t i = 0; i < specs_.size(); ++i) {
    if (values_[i] == later.values_[i]) continue;
    if (specs_[i].merge == Merge::first_wins) {
      overruled.push_back(specs_[i].name);
    } else {
      values_[i] = specs_[i].merge == Merge::true_wins;
    }
  }
  return overruled;
}

std::size_t Options::index_of(std::string_view name) const {
  return std::ranges::find(specs_, name, &OptionSpec::name) - specs_.begin();
}

}  // namespace acuity
