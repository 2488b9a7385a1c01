// Reads the same bytes as a file and as a pipe, which must give the same pictures and the same error.
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstdlib>
#include <vector>

#include "acuity/error.h"
#include "input/conversion.h"
#include "input/planar_source.h"

namespace acuity {
namespace {

constexpr int kMaxLoadedPixels = 1 << 16;

// Each plane is allocated at its exact size, so that the sanitizer sees any overrun.
std::string load_frame(const PictureLoader& load, const Format& format) {
  std::array<std::vector<std::byte>, kMaxPlanes> planes;
  WritablePicture picture;
  for (int plane = 0; plane < kMaxPlanes; ++plane) {
    const int padding = format.height % 2 * 2;
    const int stride = format.plane_width(plane) * format.sample_bytes() + padding;
    planes[plane].resize(static_cast<std::size_t>(stride) * format.plane_height(plane));
    picture[plane] = {planes[plane].data(), stride, format.plane_width(plane), format.plane_height(plane)};
  }
  load(picture);
  std::string bytes;
  for (const auto& plane : planes) bytes.append(reinterpret_cast<const char*>(plane.data()), plane.size());
  return bytes;
}

std::string transcript(int descriptor, bool convert) {
  std::string text;
  try {
    const auto file = std::make_shared<InputFile>(os::File(descriptor), "input");
    if (file->peek(0, kY4mSignature.size()) != kY4mSignature) return text;
    const auto source = open_y4m(file, [&text](const std::string& warning) { text += warning; });
    const SourceInfo& stored = source->info();
    // A pipe's frames are read whole, so a large one would only show the allocator.
    if (stored.format.width * stored.format.height > kMaxLoadedPixels) return text;
    PictureTarget target{.format = stored.format, .colour = stored.colour, .reading = reading_of(stored)};
    if (convert && !stored.colour.is_full_range()) target.format.bits = 16;
    if (convert && stored.format.chroma == Chroma::grey) target.format.chroma = Chroma::yuv420;
    const auto converter = make_converter(stored, target);
    while (const Frame frame = source->next()) {
      text += load_frame([&](const WritablePicture& picture) { converter->convert(frame, picture); },
                         target.format);
    }
  } catch (const Error& error) {
    text += error.what();
  }
  return text;
}

}  // namespace
}  // namespace acuity

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const auto fill = [=](int descriptor) {
    return write(descriptor, data, size) == static_cast<ssize_t>(size);
  };
  const bool convert = size % 2 == 1;

  const int file = memfd_create("clip", 0);
  if (!fill(file) || lseek(file, 0, SEEK_SET) != 0) std::abort();
  const std::string from_file = acuity::transcript(file, convert);

  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_NONBLOCK) != 0) std::abort();
  const bool fits_the_pipe = fill(ends[1]);
  close(ends[1]);
  if (acuity::transcript(ends[0], convert) != from_file && fits_the_pipe) std::abort();
  return 0;
}
