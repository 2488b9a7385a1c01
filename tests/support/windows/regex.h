// What GoogleTest needs of POSIX's <regex.h>. Without it, its patterns have no sets or alternatives on
// Windows.
#pragma once

#include <regex>

using regex_t = std::regex;
struct regmatch_t {};
constexpr int REG_EXTENDED = 1;

inline int regcomp(regex_t* regex, const char* pattern, int /*flags*/) {
  regex->assign(pattern, std::regex::extended);
  return 0;
}

inline int regexec(const regex_t* regex, const char* text, int /*count*/, regmatch_t* /*matches*/,
                   int /*flags*/) {
  return std::regex_search(text, *regex) ? 0 : 1;
}

inline void regfree(regex_t* /*regex*/) {}
