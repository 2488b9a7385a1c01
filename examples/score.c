/* Scores a generated clip through libvmaf's interface.
 *
 *     cc score.c $(pkg-config --cflags --libs libvmaf)
 */
#include <libvmaf/libvmaf.h>
#include <stdio.h>
#include <stdlib.h>

enum { kWidth = 320, kHeight = 180, kFrames = 8 };

/* The library has told the cause already. */
static void check(int result) {
  if (result < 0) exit(EXIT_FAILURE);
}

/* A moving pattern, with its samples rounded down to a multiple of `step`. */
static VmafPicture draw(unsigned frame, unsigned step) {
  VmafPicture picture;
  check(vmaf_picture_alloc(&picture, VMAF_PIX_FMT_YUV400P, 8, kWidth, kHeight));
  for (unsigned y = 0; y < kHeight; ++y) {
    unsigned char* row = (unsigned char*)picture.data[0] + y * picture.stride[0];
    for (unsigned x = 0; x < kWidth; ++x) row[x] = (unsigned char)((x + frame) * y / 64 % 256 / step * step);
  }
  return picture;
}

int main(void) {
  const VmafConfiguration configuration = {.log_level = VMAF_LOG_LEVEL_WARNING, .n_threads = 4};
  VmafModelConfig model_config = {.name = "vmaf"};
  VmafContext* context;
  VmafModel* model;
  check(vmaf_init(&context, configuration));
  check(vmaf_model_load(&model, &model_config, "vmaf_v0.6.1"));
  check(vmaf_use_features_from_model(context, model));

  for (unsigned frame = 0; frame < kFrames; ++frame) {
    VmafPicture reference = draw(frame, 1);
    VmafPicture distorted = draw(frame, 16);
    check(vmaf_read_pictures(context, &reference, &distorted, frame));
  }
  check(vmaf_read_pictures(context, NULL, NULL, 0));

  for (unsigned frame = 0; frame < kFrames; ++frame) {
    double score;
    check(vmaf_score_at_index(context, model, &score, frame));
    printf("frame %u: %.17g\n", frame, score);
  }
  vmaf_model_destroy(model);
  check(vmaf_close(context));
}
