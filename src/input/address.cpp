#include "input/address.h"

#include <algorithm>
#include <filesystem>

#include "core/text.h"

namespace acuity {
namespace {

constexpr std::string_view kAfterScheme = "://";
constexpr std::string_view kSchemeLetters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789+";
constexpr std::string_view kHidden = "***";

std::string_view without_query(std::string_view location) {
  return scheme_of(location).empty() ? location : location.substr(0, location.find_first_of("?#"));
}

// The place of the @ before the host, in what follows "://".
std::size_t end_of_user(std::string_view rest) {
  const std::string_view authority = rest.substr(0, rest.find_first_of("/?#"));
  if (authority.find('@') != std::string_view::npos) return authority.rfind('@');
  // A port that is no number is the start of a password, typed with a bare / ? or # in it.
  const std::size_t colon = authority.find(':');
  const bool bad_port = colon != std::string_view::npos && !authority.starts_with('[') &&
                        authority.find_first_not_of("0123456789", colon + 1) != std::string_view::npos;
  return bad_port ? rest.rfind('@') : std::string_view::npos;
}

// Of what follows "://".
std::string hide_secrets(std::string_view rest) {
  std::string shown;
  if (const std::size_t at = end_of_user(rest); at != std::string_view::npos) {
    shown = kHidden;
    rest.remove_prefix(at);
  }
  shown += rest.substr(0, rest.find_first_of("?#"));
  rest.remove_prefix(std::min(rest.find_first_of("?#"), rest.size()));
  while (!rest.empty()) {
    const std::string_view item = rest.substr(0, rest.find_first_of("&#", 1));  // with its ? & or #
    rest.remove_prefix(item.size());
    // An item that only ends in = is a token in Base64, and no name.
    const std::size_t equals = item.find('=');
    const bool named = item.find_first_not_of('=', equals) != std::string_view::npos;
    shown += item.substr(0, named ? equals + 1 : 1);
    if (item.size() > 1) shown += kHidden;
  }
  return shown;
}

}  // namespace

std::string_view scheme_of(std::string_view text) {
  const std::string_view scheme = text.substr(0, text.find_first_not_of(kSchemeLetters));
  return text.substr(scheme.size()).starts_with(kAfterScheme) ? scheme : std::string_view();
}

std::string extension_of(std::string_view location) {
  return lower_case(std::filesystem::path(without_query(location)).extension().string().erase(0, 1));
}

std::string resolve_link(std::string_view location, std::string_view link) {
  namespace fs = std::filesystem;
  if (!scheme_of(link).empty()) return std::string(link);
  const std::string scheme(scheme_of(location));
  if (scheme.empty()) return (fs::path(location).parent_path() / link).string();
  if (link.starts_with("//")) return scheme + ':' + std::string(link);
  location = without_query(location);
  const std::string_view site = location.substr(0, location.find('/', scheme.size() + kAfterScheme.size()));
  const std::string_view file = link.substr(0, link.find_first_of("?#"));
  const fs::path path = fs::path("/") / fs::path(location.substr(site.size())).parent_path() / file;
  return std::string(site) + path.lexically_normal().generic_string() + std::string(link.substr(file.size()));
}

std::string redacted(std::string_view text) {
  constexpr std::string_view kBlanks = " \t\r\n";
  const bool is_path = !scheme_of(text).empty();  // and no sentence, so a token in it may hold a blank
  std::string shown;
  for (std::size_t mark = 0; (mark = text.find(kAfterScheme)) != std::string_view::npos;) {
    const std::size_t before = text.substr(0, mark).find_last_not_of(kSchemeLetters);
    const char quote = before != std::string_view::npos ? text[before] : ' ';
    shown += text.substr(0, mark + kAfterScheme.size());
    text.remove_prefix(mark + kAfterScheme.size());
    std::size_t end = text.find_first_of(kBlanks);
    if (is_path) {
      const std::size_t next = text.find(kAfterScheme, end);
      end = next != std::string_view::npos ? text.find_last_of(kBlanks, next) : next;
    }
    std::string_view rest = text.substr(0, end);
    // A password may hold an apostrophe, so only the last one closes.
    if (quote == '\'' || quote == '"')
      rest = rest.substr(0, quote == '"' ? rest.find(quote) : rest.rfind(quote));
    // The path may hold a further address, as in cache://https://host.
    const std::size_t inner = rest.find(kAfterScheme);
    if (inner < rest.find_first_of("?#@") && rest.find(':') == inner) rest = rest.substr(0, inner);
    shown += hide_secrets(rest);
    text.remove_prefix(rest.size());
  }
  return shown += text;
}

}  // namespace acuity
