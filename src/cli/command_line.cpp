#include "cli/command_line.h"

#include <fmt/format.h>
#include <getopt.h>

#include <algorithm>
#include <map>

#include "core/spelling.h"
#include "run/flags.h"
#include "run/result_flags.h"

namespace acuity {
namespace {

Error usage_error(const std::string& message) { return {ErrorKind::usage, message}; }

// The table of flags in the form that getopt_long takes.
class FlagReader {
 public:
  // Without `names`, all flags.
  explicit FlagReader(std::span<const std::string_view> names = {}) {
    for (const FlagGroup& group : flag_groups()) {
      for (const Flag& flag : group.flags) {
        if (!names.empty() && std::ranges::count(names, flag.name) == 0) continue;
        flags_[flag.letter != 0 ? flag.letter : kFirstLongCode + static_cast<int>(flags_.size())] = &flag;
      }
    }
    for (const auto& [code, flag] : flags_) {
      if (flag->letter != 0) letters_ += fmt::format("{}{}", flag->letter, flag->argument.empty() ? "" : ":");
      if (!flag->name.empty()) add_spellings(*flag, code);
    }
    for (const auto& [name, code] : spellings_) {
      options_.push_back(
          {name.c_str(), flags_[code]->argument.empty() ? no_argument : required_argument, nullptr, code});
    }
    options_.push_back({});
  }

  // Stops at a flag that asks for something other than scores.
  void read(std::vector<std::string> arguments, Draft& draft) const {
    arguments.emplace(arguments.begin());  // where getopt_long expects the program's name
    std::vector<char*> pointers;
    pointers.reserve(arguments.size() + 1);
    for (std::string& argument : arguments) pointers.push_back(argument.data());
    pointers.push_back(nullptr);
    const int count = static_cast<int>(arguments.size());

    optind = 0;  // starts afresh
    while (draft.request.action == Action::score) {
      const int code = getopt_long(count, pointers.data(), letters_.c_str(), options_.data(), nullptr);
      if (code == -1) break;
      if (code == kNoFlag) {
        draft.files.emplace_back(optarg);
        continue;
      }
      if (code == ':') throw missing_value(*flags_.at(optopt));
      if (code == '?') throw unknown_flag(optopt, pointers[optind - 1]);
      apply(*flags_.at(code), optarg != nullptr ? optarg : "", draft);
    }
    draft.files.insert(draft.files.end(), arguments.begin() + optind, arguments.end());  // after "--"
  }

 private:
  static constexpr int kNoFlag = 1;
  static constexpr int kFirstLongCode = 256;  // above every letter

  void add_spellings(const Flag& flag, int code) {
    std::string hyphenated(flag.name);
    std::ranges::replace(hyphenated, '_', '-');
    spellings_[std::string(flag.name)] = spellings_[hyphenated] = code;
    // An abbreviation that works in libvmaf, such as --d, must not become ambiguous through our additions.
    for (std::size_t length = 1; flag.in_libvmaf && length < flag.name.size(); ++length) {
      const std::string_view prefix = flag.name.substr(0, length);
      const auto matches = std::ranges::count_if(flags_, [prefix](const auto& entry) {
        return entry.second->in_libvmaf && entry.second->name.starts_with(prefix);
      });
      if (matches == 1) spellings_.emplace(prefix, code);
    }
  }

  static void apply(const Flag& flag, const std::string& value, Draft& draft) {
    try {
      flag.apply(draft, value);
    } catch (const Error& error) {
      throw Error(error.kind(), fmt::format("bad --{} '{}': {}", flag.name, value, error.what()));
    }
  }

  static Error missing_value(const Flag& flag) {
    if (flag.letter == 'h') return usage_error("-h is --height and needs a value; for help, use --help");
    if (flag.name.empty()) return usage_error(fmt::format("-{} needs a value", flag.letter));
    return usage_error(fmt::format("--{} needs a value", flag.name));
  }

  // `code` is that of a flag which was given a value, an unknown letter, or 0 for a bad name in `argument`.
  [[nodiscard]] Error unknown_flag(int code, std::string_view argument) const {
    if (flags_.contains(code)) return usage_error(fmt::format("--{} takes no value", flags_.at(code)->name));
    if (code != 0) return usage_error(fmt::format("unknown flag '-{}'", static_cast<char>(code)));

    const std::string_view typed = argument.substr(0, argument.find('='));
    std::string name(typed.substr(2));
    std::ranges::replace(name, '-', '_');
    std::vector<std::string_view> known;
    std::vector<std::string_view> completions;
    for (const auto& [flag_code, flag] : flags_) {
      if (flag->name.empty()) continue;
      known.push_back(flag->name);
      if (flag->name.starts_with(name)) completions.push_back(flag->name);
    }
    if (completions.size() > 1) {
      return usage_error(fmt::format("'{}' is ambiguous: --{}", typed, fmt::join(completions, ", --")));
    }
    return usage_error(fmt::format("unknown flag '{}'; {}", typed, spelling_hint(name, known)));
  }

  std::map<int, const Flag*> flags_;  // by the code that getopt_long returns
  std::map<std::string, int> spellings_;
  std::string letters_ = "-:";  // keep the order of arguments, and print no messages
  std::vector<option> options_;
};

// None for the standard stream.
std::optional<std::string> file_path(const std::string& argument, const Request& request) {
  if (argument == "-" && !request.comparison.as_libvmaf) return std::nullopt;
  return argument;
}

void settle_inputs(Draft& draft) {
  ComparisonRequest& inputs = draft.request.comparison;
  std::span<const std::string> files = draft.files;
  if (!files.empty() && (draft.distorted || inputs.as_libvmaf)) {
    throw usage_error(
        fmt::format("'{}' belongs to no flag{}", files.front(),
                    inputs.as_libvmaf ? "" : "; to score several encodes, list them all without -d"));
  }
  if (!draft.reference && !files.empty()) {
    draft.reference = files.front();
    files = files.subspan(1);
  }
  if (draft.distorted) files = {&*draft.distorted, 1};
  if (!draft.reference) throw usage_error("the reference video is missing: give -r FILE");
  if (files.empty()) throw usage_error("the distorted video is missing: give -d FILE");
  inputs.reference.path = file_path(*draft.reference, draft.request);
  for (const std::string& file : files)
    inputs.encodes.push_back({file_path(file, draft.request), draft.distorted_skipped});
  if (std::ranges::count(inputs.encodes, false,
                         [](const InputRequest& input) { return input.path.has_value(); }) +
          (inputs.reference.path ? 0 : 1) >
      1) {
    throw usage_error("only one of the videos can come from standard input");
  }
  // libvmaf has neither of these flags, so there are no numbers of its own to keep.
  inputs.matching.convert = !inputs.as_libvmaf || inputs.matching.display || inputs.matching.least_bits > 8;
  settle_raw_format(draft);
}

void settle_models(ComparisonRequest& request) {
  if (request.models.empty() && request.settings.predict) {
    request.models.push_back({.version = std::string(kDefaultModel)});
  }
  if (request.models.empty() && request.settings.features.empty()) {
    request.warnings.emplace_back("nothing is measured: -n needs a --feature or a --model");
  }
  std::set<std::string_view> names;
  for (const ModelRequest& model : request.models) {
    if (!names.insert(model.settings.name).second) {
      throw usage_error(
          fmt::format("two models are named '{}'; tell them apart with :name=NAME", model.settings.name));
    }
  }
}

void settle_backend(Draft& draft) {
  Settings& settings = draft.request.comparison.settings;
  for (const auto& [backend, device] : draft.named_devices) {
    const std::string flag = fmt::format("--{}_device", to_string(backend));
    if (settings.backend != Backend::automatic && settings.backend != backend) {
      throw usage_error(fmt::format("{} contradicts --backend {}", flag, to_string(settings.backend)));
    }
    if (settings.device.value_or(device) != device) throw usage_error(flag + " contradicts --device");
    settings.backend = backend;
    settings.device = device;
  }
  if (draft.forbidden_backends.contains(settings.backend)) {
    throw usage_error(
        fmt::format("--no_{} forbids the back end that was asked for", to_string(settings.backend)));
  }
  if (settings.backend == Backend::automatic && (draft.gpu_masked || !draft.forbidden_backends.empty())) {
    settings.backend = Backend::cpu;
  }
}

std::string flag_help(const Flag& flag) {
  constexpr int kFormWidth = 30;
  std::string form =
      flag.letter != 0 ? fmt::format("  -{}{}", flag.letter, flag.name.empty() ? "" : ",") : "";
  if (!flag.name.empty()) form = fmt::format("{:5} --{}", form, flag.name);
  std::string text = fmt::format("{:{}}", fmt::format("{} {}", form, flag.argument), kFormWidth);
  for (const char letter : flag.help) {
    text += letter;
    if (letter == '\n') text.append(kFormWidth, ' ');
  }
  return text + '\n';
}

std::string usage_line(std::string_view program) {
  if (program == "vmaf") return "Usage: vmaf [options] -r REFERENCE -d DISTORTED\n";
  return fmt::format(
      "Usage: {0} [options] REFERENCE ENCODE...\n       {0} [options] -r REFERENCE -d DISTORTED\n", program);
}

}  // namespace

void settle_raw_format(Draft& draft) {
  if (draft.width && draft.height && draft.chroma && draft.bits) {
    draft.request.comparison.open.raw_format =
        Format{*draft.width, *draft.height, *draft.bits, *draft.chroma};
  } else if (draft.width || draft.height || draft.chroma || draft.bits) {
    throw usage_error(fmt::format("raw video also needs{}{}{}{}; Y4M needs none of -w, -h, -p and -b",
                                  draft.width ? "" : " --width", draft.height ? "" : " --height",
                                  draft.chroma ? "" : " --pixel_format", draft.bits ? "" : " --bitdepth"));
  }
}

Error one_log_for_several() {
  return usage_error("several encodes need a log each; give --output a file name, such as '{name}.json'");
}

Request parse_command_line(std::span<const std::string> arguments, bool as_libvmaf) {
  Draft draft;
  draft.request.comparison.as_libvmaf = as_libvmaf;
  draft.request.comparison.settings.lenient_options = as_libvmaf;
  static const FlagReader reader;
  reader.read({arguments.begin(), arguments.end()}, draft);
  if (draft.request.action == Action::score) {
    settle_inputs(draft);
    settle_models(draft.request.comparison);
    settle_backend(draft);
    settle_outputs(draft);
    const Request& request = draft.request;
    if (request.log && !request.log->path && request.comparison.encodes.size() > 1)
      throw one_log_for_several();
  }
  return std::move(draft.request);
}

Draft read_some_flags(std::span<const std::string> arguments, std::span<const std::string_view> names) {
  Draft draft;
  FlagReader(names).read({arguments.begin(), arguments.end()}, draft);
  return draft;
}

Draft parse_some_flags(std::span<const std::string> arguments, std::span<const std::string_view> names) {
  Draft draft = read_some_flags(arguments, names);
  if (draft.request.action != Action::score) return draft;
  if (!draft.files.empty()) throw usage_error(fmt::format("'{}' belongs to no flag", draft.files.front()));
  if (draft.reference || draft.distorted || draft.width || draft.height || draft.chroma || draft.bits ||
      draft.request.comparison.frame_limit) {
    settle_inputs(draft);
  }
  settle_backend(draft);
  return draft;
}

std::string usage_text(std::string_view program) {
  return fmt::format("{}'{} --help' lists the options.\n", usage_line(program), program);
}

std::string help_text(std::string_view program) {
  std::string text = usage_line(program) + "Measures how a video looks beside its original, with VMAF.\n";
  if (program == "acuity") {
    text +=
        "\nSubcommands, each with its own --help:\n"
        "  acuity merge PIECE...       join the logs of ranges of frames\n"
        "  acuity report LOG...        make the report from saved logs\n"
        "  acuity check                test the GPUs against the CPU\n";
  }
  for (const FlagGroup& group : flag_groups()) {
    text += fmt::format("\n{}:\n", group.title);
    for (const Flag& flag : group.flags) text += flag_help(flag);
  }
  return text +
         "\nHyphens may stand for underscores. Called as acuity, '-' is standard input or\n"
         "output, and a log's format follows its extension; otherwise it is XML.\n";
}

}  // namespace acuity
