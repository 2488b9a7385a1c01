#include <fmt/core.h>

#include <array>

#include "acuity/error.h"
#include "core/text.h"
#include "input/planar_source.h"

namespace acuity {
namespace {

constexpr std::string_view kPlainMarker = "FRAME\n";
constexpr std::size_t kMaxQuoted = 40;  // of a bad tag's bytes in a message

// None for 0:0, which means unknown, and for what is malformed.
std::optional<Fraction> parse_fraction(std::string_view text) {
  const std::size_t colon = text.find(':');
  if (colon == std::string_view::npos) return std::nullopt;
  return Fraction::of(parse_exactly<int>(text.substr(0, colon)).value_or(0),
                      parse_exactly<int>(text.substr(colon + 1)).value_or(0));
}

int parse_side(std::string_view tag) {
  if (const std::optional<int> side = parse_exactly<int>(tag.substr(1))) return *side;
  throw Error(ErrorKind::input,
              fmt::format("the tag '{}' must give a size of 1 to {}", tag.substr(0, kMaxQuoted), kMaxSide));
}

void parse_colour_space(std::string_view name, PlanarLayout& layout) {
  layout.has_alpha = name == "444alpha";
  if (layout.has_alpha) name = "444";
  // These differ only in where chroma is sited. Samples are measured as stored.
  if (name == "420jpeg" || name == "420mpeg2" || name == "420paldv") name = "420";

  struct Family {
    std::string_view at_8_bits;
    std::string_view before_depth;
    Chroma chroma;
  };
  constexpr std::array<Family, 4> kFamilies{{{"420", "420p", Chroma::yuv420},
                                             {"422", "422p", Chroma::yuv422},
                                             {"444", "444p", Chroma::yuv444},
                                             {"mono", "mono", Chroma::grey}}};
  for (const Family& family : kFamilies) {
    std::optional<int> bits;
    if (name.starts_with(family.before_depth))
      bits = parse_exactly<int>(name.substr(family.before_depth.size()));
    if (name == family.at_8_bits) bits = 8;
    if (!bits) continue;
    layout.format.chroma = family.chroma;
    layout.format.bits = *bits;
    return;
  }
  throw Error(ErrorKind::input,
              fmt::format("the colour space 'C{}' is not supported; convert it to 420, 422, 444 or mono",
                          name.substr(0, kMaxQuoted)));
}

struct Header {
  PlanarLayout layout;
  SourceInfo tags{.container = "y4m"};
};

Header parse_header(std::string_view line) {
  if (!line.ends_with('\n')) {
    throw Error(ErrorKind::input, line.size() == kMaxY4mLine ? "it is longer than the limit of 64 KiB"
                                                             : "the file ends inside it");
  }
  Header header{.layout = {.header_bytes = std::ssize(line), .marker_bytes = std::ssize(kPlainMarker)}};
  std::optional<int> width;
  std::optional<int> height;
  std::optional<std::string_view> colour_space;
  std::string subsampling = "420";  // the older tag XYSCSS, in capitals, counts where there is no C
  constexpr std::string_view kSeparators = " \t\r\n";
  line.remove_prefix(line.find_first_of(kSeparators));  // the signature and its version
  while (!line.empty()) {
    const std::string_view tag = line.substr(0, line.find_first_of(kSeparators));
    line.remove_prefix(tag.size() + 1);
    if (tag.starts_with('W')) width = parse_side(tag);
    if (tag.starts_with('H')) height = parse_side(tag);
    if (tag.starts_with('C')) colour_space = tag.substr(1);
    if (tag.starts_with("XYSCSS=")) subsampling = lower_case(std::string(tag.substr(tag.find('=') + 1)));
    if (tag.starts_with('I')) header.tags.interlaced = tag == "It" || tag == "Ib" || tag == "Im";
    if (tag.starts_with('I')) header.tags.bottom_field_first = tag == "Ib";
    if (tag.starts_with('F')) header.tags.rate = parse_fraction(tag.substr(1));
    if (tag.starts_with('A')) header.tags.sample_aspect = parse_fraction(tag.substr(1));
    if (tag == "XCOLORRANGE=FULL") header.tags.colour.range = Range::full;
    if (tag == "XCOLORRANGE=LIMITED") header.tags.colour.range = Range::limited;
  }
  parse_colour_space(colour_space.value_or(subsampling), header.layout);
  if (!width) throw Error(ErrorKind::input, "the width (tag W) is missing");
  if (!height) throw Error(ErrorKind::input, "the height (tag H) is missing");
  header.layout.format.width = *width;
  header.layout.format.height = *height;
  validate(header.layout.format);
  return header;
}

class Y4mSource final : public PlanarSource {
 public:
  Y4mSource(std::shared_ptr<InputFile> input, const Header& header, WarningSink warn)
      : PlanarSource(std::move(input), header.layout, header.tags), warn_(std::move(warn)) {}

 private:
  std::optional<std::int64_t> find_pixels(std::int64_t offset) override {
    const std::string_view line = file().peek_line(offset, kMaxY4mLine);
    if (line.starts_with("FRAME")) {
      if (line.ends_with('\n')) return offset + std::ssize(line);
      if (line.size() == kMaxY4mLine) throw broken("has a FRAME line longer than the limit of 64 KiB");
    }
    // As in libvmaf, a rest too short for a marker, such as a last newline, ends the clip.
    const std::string_view rest = file().peek(offset, kPlainMarker.size());
    if (rest.size() == kPlainMarker.size()) {
      throw broken(rest.starts_with("FRAME") ? "is truncated in its FRAME line"
                                             : "does not start with FRAME, so the file is damaged or its "
                                               "header gives the wrong format");
    }
    if (!rest.empty()) warn_(fmt::format("{} ends in {} stray byte(s)", info().name, rest.size()));
    return std::nullopt;
  }

  [[nodiscard]] Error broken(std::string_view fault) const {
    return {ErrorKind::broken_input, fmt::format("frame {} of {} {}", current_frame(), info().name, fault)};
  }

  WarningSink warn_;
};

}  // namespace

std::unique_ptr<Source> open_y4m(std::shared_ptr<InputFile> file, const WarningSink& warn) {
  const std::string_view line = file->peek_line(0, kMaxY4mLine);
  Header header;
  try {
    header = parse_header(line);
  } catch (const Error& error) {
    throw Error(error.kind(), fmt::format("{} has a bad Y4M header: {}", file->name(), error.what()));
  }
  if (!line.starts_with("YUV4MPEG2")) {
    warn(fmt::format("{} has an unknown Y4M version, and is read as version 2", file->name()));
  }
  return std::make_unique<Y4mSource>(std::move(file), header, warn);
}

}  // namespace acuity
