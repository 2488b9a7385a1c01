#include <fstream>
#include <sstream>

#include "bench.h"

namespace acuity::bench {
namespace {

// name=option=value:option=value
FeatureRequest parse_feature(const std::string& text) {
  std::istringstream parts(text);
  FeatureRequest feature;
  std::getline(parts, feature.name, '=');
  for (std::string option; std::getline(parts, option, '=');)
    std::getline(parts, feature.options[option], ':');
  return feature;
}

}  // namespace

Work::Work(std::span<const std::string> arguments) : seconds(std::stod(arguments[0])) {
  read(arguments[1], 0);
  read(arguments[2], 1);
  for (const std::string& request : arguments.subspan(3)) {
    const std::string prefix = "model=";
    if (request.starts_with(prefix)) {
      models.push_back(request.substr(prefix.size()));
    } else {
      features.push_back(parse_feature(request));
    }
  }
}

void Work::read(const std::string& path, int side) {
  std::ifstream file(path, std::ios::binary);
  std::string line;
  std::getline(file, line);
  std::istringstream tags(line);
  Format found;
  for (std::string tag; tags >> tag;) {
    if (tag[0] == 'W') found.width = std::stoi(tag.substr(1));
    if (tag[0] == 'H') found.height = std::stoi(tag.substr(1));
    if (tag == "C420p10") found.bits = 10;
  }
  if (side == 0) format = found;
  for (int index = side; index < std::ssize(pictures_); index += 2) {
    std::vector<std::byte>& samples = pictures_[index];
    samples.resize(std::size_t{3} * format.width * format.height / 2 * format.sample_bytes());
    if (found != format || !std::getline(file, line) || line != "FRAME" ||
        !file.read(reinterpret_cast<char*>(samples.data()), std::ssize(samples)))
      throw Error(ErrorKind::input,
                  path + " is no Y4M file with 32 frames of 8- or 10-bit 4:2:0, in the reference's format");
  }
}

Picture Work::picture(int index) const {
  Picture planes;
  const std::byte* start = pictures_[index % pictures_.size()].data();
  for (int plane = 0; plane < kMaxPlanes; ++plane) {
    const int width = format.plane_width(plane);
    planes[plane] = {start, width * format.sample_bytes(), width, format.plane_height(plane)};
    start += planes[plane].stride * planes[plane].height;
  }
  return planes;
}

}  // namespace acuity::bench
