#include "acuity/colour.h"

#include <algorithm>
#include <span>
#include <utility>

namespace acuity {
namespace {

// A number's first name is the one that is printed.
using ColourName = std::pair<int, std::string_view>;

constexpr ColourName kRanges[]{{1, "limited"}, {2, "full"}, {1, "tv"}, {2, "pc"}};
constexpr ColourName kMatrices[]{{1, "bt709"},
                                 {4, "fcc"},
                                 {6, "bt601"},
                                 {7, "smpte240m"},
                                 {8, "ycgco"},
                                 {9, "bt2020"},
                                 {10, "bt2020c"},
                                 {11, "smpte2085"},
                                 {12, "chroma-derived-nc"},
                                 {13, "chroma-derived-c"},
                                 {14, "ictcp"},
                                 {6, "bt470bg"},
                                 {6, "smpte170m"},
                                 {9, "bt2020nc"}};
constexpr ColourName kPrimaries[]{{1, "bt709"},     {4, "bt470m"},    {5, "bt470bg"}, {6, "smpte170m"},
                                  {7, "smpte240m"}, {8, "film"},      {9, "bt2020"},  {10, "smpte428"},
                                  {11, "smpte431"}, {12, "smpte432"}, {22, "ebu3213"}};
constexpr ColourName kTransfers[]{
    {1, "bt709"},  {4, "gamma22"},       {5, "gamma28"},    {6, "smpte170m"},    {7, "smpte240m"},
    {8, "linear"}, {9, "log100"},        {10, "log316"},    {11, "xvycc"},       {12, "bt1361e"},
    {13, "srgb"},  {14, "bt2020-10"},    {15, "bt2020-12"}, {16, "pq"},          {17, "smpte428"},
    {18, "hlg"},   {13, "iec61966-2-1"}, {16, "smpte2084"}, {18, "arib-std-b67"}};

std::span<const ColourName> names_of(Range /*kind*/) { return kRanges; }
std::span<const ColourName> names_of(Matrix /*kind*/) { return kMatrices; }
std::span<const ColourName> names_of(Primaries /*kind*/) { return kPrimaries; }
std::span<const ColourName> names_of(Transfer /*kind*/) { return kTransfers; }

template <class Property>
std::string_view name_of(Property value) {
  const std::span<const ColourName> names = names_of(value);
  const auto found = std::ranges::find(names, static_cast<int>(value), &ColourName::first);
  return found != names.end() ? found->second : "";
}

}  // namespace

std::string_view to_string(Range range) { return name_of(range); }
std::string_view to_string(Matrix matrix) { return name_of(matrix); }
std::string_view to_string(Primaries primaries) { return name_of(primaries); }
std::string_view to_string(Transfer transfer) { return name_of(transfer); }

template <class Property>
std::optional<Property> parse_colour(std::string_view name) {
  if (name.empty() || name == "unknown") return Property::unspecified;
  const std::span<const ColourName> names = names_of(Property::unspecified);
  const auto found = std::ranges::find(names, name, &ColourName::second);
  return found != names.end() ? std::optional(static_cast<Property>(found->first)) : std::nullopt;
}

template std::optional<Range> parse_colour(std::string_view);
template std::optional<Matrix> parse_colour(std::string_view);
template std::optional<Primaries> parse_colour(std::string_view);
template std::optional<Transfer> parse_colour(std::string_view);

}  // namespace acuity
