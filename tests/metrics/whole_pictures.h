// Scores pictures with more than their format holds: chroma that is rounded up, RGB, and opacity.
#pragma once

#include <cstring>

#include "engine/engine.h"
#include "support/processors.h"

namespace acuity::test {

// A clip with enough samples for every plane that is loaded.
inline Clip make_ample_clip(const Format& format, const SourceTraits& source, Pattern pattern,
                            int frames = 1) {
  return make_clip(source.rgb_bits != 0 ? source.rgb_format(format) : with_whole_chroma(format), pattern,
                   frames);
}

inline void copy_corner(const Picture& from, const WritablePicture& to, std::size_t sample_bytes) {
  for (int plane = 0; plane < kMaxPlanes; ++plane) {
    for (int y = 0; to[plane].data != nullptr && y < to[plane].height; ++y)
      std::memcpy(to[plane].row<u8>(y), from[plane].row<u8>(y), to[plane].width * sample_bytes);
  }
}

// Each plane gets the top left of the clip's.
inline ClipScores score_whole(const Clip& clip, const Format& format, Settings settings,
                              const Processor& processor = {}) {
  settings.threads = 1;
  settings.backend = processor.backend;
  if (processor.backend == Backend::cpu) settings.cpu_mask = cpu_mask_for(processor.level);
  ClipScores scores;
  Engine engine(
      format, settings,
      [&](const FrameScores& frame) { scores.rows.emplace_back(frame.values.begin(), frame.values.end()); },
      processor.backend == Backend::cpu ? nullptr : shared_device(processor.backend));
  for (std::size_t frame = 0; frame < clip.reference.size(); ++frame) {
    engine.push([&](const FrameBuffers& buffers) {
      copy_corner(clip.reference[frame].view(), buffers.rgb.empty() ? buffers.reference : buffers.rgb[0],
                  format.sample_bytes());
      copy_corner(clip.distorted[frame].view(), buffers.rgb.empty() ? buffers.distorted[0] : buffers.rgb[1],
                  format.sample_bytes());
    });
  }
  engine.finish();
  scores.names = engine.plan().column_names();
  return scores;
}

}  // namespace acuity::test
