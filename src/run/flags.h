// The table of flags. The command's parser, Python's keywords, --help, the man page and the completions all
// follow from it.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "run/request.h"

namespace acuity {

// Bits of Flag::uses: who takes a flag besides a run of the command, which takes all but the
// kOwn ones.
inline constexpr unsigned kRun = 0;
inline constexpr unsigned kMerge = 1;
inline constexpr unsigned kReport = 2;
inline constexpr unsigned kCheck = 4;
inline constexpr unsigned kFiles = 8;             // Python, for files
inline constexpr unsigned kArrays = 16 | kFiles;  // and for arrays too
inline constexpr unsigned kLibvmaf = 32;          // its abbreviations outlive our additions
inline constexpr unsigned kSearch = 64;
inline constexpr unsigned kBdrate = 128;
inline constexpr unsigned kOwn = 256;  // only the subcommands that it names take it

struct FlagType {
  enum class Kind {
    none,     // a switch
    integer,  // a C literal modulo 2^32, as in libvmaf; signed if `lowest` is negative
    count,    // a whole decimal number
    number,
    choice,
    file,
    text,
  };
  Kind kind = Kind::none;
  std::string_view argument;  // its name in the help
  std::int64_t lowest = 0;
  std::int64_t highest = 0;
  std::vector<std::string_view> words;                 // the choices, or for text what completion offers
  std::vector<std::string> (*more_words)() = nullptr;  // to offer, where they take time to find
  bool list = false;                                   // of items with commas between, each applied in turn
  bool repeatable = false;                             // otherwise the last one wins

  // "8 to 16" or "a, b or c".
  [[nodiscard]] std::string allowed() const;
};

struct FlagValue {
  std::string text;
  std::int64_t integer = 0;  // also a count, and a choice's place among its words
  double number = 0;
};

struct Flag {
  std::string_view name;  // empty if it has only a letter
  char letter = 0;
  FlagType type;
  unsigned uses = kRun;
  std::string_view help;  // "{}" stands for type.allowed()
  // Throws ErrorKind::usage with a reason that does not repeat the flag.
  void (*apply)(Draft& draft, const FlagValue& value) = nullptr;

  [[nodiscard]] bool takes_value() const { return type.kind != FlagType::Kind::none; }
  [[nodiscard]] bool serves(unsigned use) const {
    return use == kRun ? (uses & kOwn) == 0 : (uses & use) == use;
  }
};

struct FlagGroup {
  std::string_view title;
  std::vector<Flag> flags;
};

[[nodiscard]] std::span<const FlagGroup> flag_groups();
[[nodiscard]] std::vector<const Flag*> flags_for(unsigned use);

// Reads `text` by the flag's type. Throws ErrorKind::usage, with the flag and the text in its message.
void apply_flag(const Flag& flag, const std::string& text, Draft& draft);

}  // namespace acuity
