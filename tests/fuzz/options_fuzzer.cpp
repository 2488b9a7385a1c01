// Parses each line of the input as one argument of a command line, then the options that it holds.
#include <cstdlib>
#include <sstream>

#include "core/options.h"
#include "logs/escape.h"
#include "support/command_line.h"

namespace acuity {
namespace {

const std::vector<OptionSpec> kSpecs{
    {.name = "count", .alias = "n", .default_value = 0, .min = -5, .max = 8000},
    {.name = "gain", .alias = "g", .default_value = 1.0, .min = 0, .max = 100},
    {.name = "curve", .alias = "c", .default_value = std::string("flat"), .choices = {"flat", "steep"}},
    {.name = "folder", .default_value = std::string()},
    debug_option(),
};

void require(bool condition) {
  if (!condition) std::abort();
}

void check_options(const OptionValues& values) {
  const Options options("toy", kSpecs, values);
  require(options.integer("count") >= -5 && options.integer("count") <= 8000);
  require(options.number("gain") >= 0 && options.number("gain") <= 100);
  require(options.number("gain") == 1 || options.suffix().find("_g_") != std::string::npos);
}

void check_request(const ComparisonRequest& request) {
  require(request.settings.threads >= 0 && request.settings.subsample >= 1);
  for (const ModelRequest& model : request.models) {
    require(!model.version.empty() || !model.path.empty());
    require(xml_name(model.settings.name).find_first_of(" \"<>&=:") == std::string::npos);
    for (const auto& [metric, values] : model.settings.overloads) check_options(values);
  }
  for (const FeatureRequest& feature : request.settings.features) check_options(feature.options);
}

}  // namespace
}  // namespace acuity

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  std::istringstream lines(std::string(data, data + size));
  std::vector<std::string> arguments{"-r", "ref", "-d", "dis"};
  for (std::string line; std::getline(lines, line);) arguments.push_back(line);
  try {
    // Settling a range of times would open the reference.
    if (acuity::read_arguments(arguments, acuity::kRun, size % 2 == 1).time_range) return 0;
    acuity::check_request(acuity::parse_command_line(arguments, size % 2 == 1).comparison);
  } catch (const acuity::Error& error) {
    acuity::require(error.kind() == acuity::ErrorKind::usage || error.kind() == acuity::ErrorKind::option);
    acuity::require(acuity::printable(error.what()).find_first_of("\r\n\033") == std::string::npos);
  }
  return 0;
}
