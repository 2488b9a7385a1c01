// A metric's options: their definitions, their parsed values, and the suffix that they give to score names.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "acuity/features.h"

namespace acuity {

// The alternative that a default holds is the option's type.
using OptionValue = std::variant<bool, int, double, std::string>;

// What two requests make of an option on which they disagree, and which is no part of the score names.
enum class Merge { first_wins, true_wins, false_wins };

struct OptionSpec {
  std::string_view name;
  std::string_view alias;  // stands for the option in score names; empty if it never enters them
  OptionValue default_value;
  double min = 0;  // inclusive range of a number; the default may lie outside
  double max = 0;
  std::vector<std::string_view> choices;  // of a string; empty allows any
  Merge merge = Merge::first_wins;
  std::string_view help;
  bool names_folder = false;  // for files that the metric writes; only the user may set it
};

// An int or a double option, by the type of its default.
[[nodiscard]] OptionSpec number_option(std::string_view name, std::string_view alias,
                                       OptionValue default_value, std::pair<double, double> range,
                                       std::string_view help);
// False by default.
[[nodiscard]] OptionSpec flag_option(std::string_view name, std::string_view alias, std::string_view help,
                                     Merge merge = Merge::first_wins);
// The `debug` option that several metrics share.
[[nodiscard]] OptionSpec debug_option(bool default_value = false);

[[nodiscard]] OptionInfo describe(const OptionSpec& spec);

// A value for each option of one metric. The specs must outlive it.
class Options {
 public:
  // Throws ErrorKind::option for an unknown name, a malformed value or one out of range.
  Options(std::string_view metric, std::span<const OptionSpec> specs, const OptionValues& values);

  [[nodiscard]] bool flag(std::string_view name) const { return std::get<bool>(value(name)); }
  [[nodiscard]] int integer(std::string_view name) const { return std::get<int>(value(name)); }
  [[nodiscard]] double number(std::string_view name) const { return std::get<double>(value(name)); }
  [[nodiscard]] const std::string& text(std::string_view name) const {
    return std::get<std::string>(value(name));
  }

  // `value` has the option's type. Its range is not checked.
  void set(std::string_view name, OptionValue value) { values_.at(index_of(name)) = std::move(value); }

  // Such as "_egl_1_ssclz": the named options that differ from their defaults, by option name.
  [[nodiscard]] std::string suffix() const;

  // Takes in a later request with the same suffix. Returns the options on which it was overruled.
  std::vector<std::string_view> merge(const Options& later);

 private:
  [[nodiscard]] std::size_t index_of(std::string_view name) const;
  [[nodiscard]] const OptionValue& value(std::string_view name) const { return values_.at(index_of(name)); }

  std::span<const OptionSpec> specs_;
  std::vector<OptionValue> values_;
};

}  // namespace acuity
