// The functions of picture.h, and the context's pool of pictures.
#include "libvmaf/context.h"

using namespace acuity::libvmaf;

int vmaf_picture_alloc(VmafPicture* pic, VmafPixelFormat pix_fmt, unsigned bpc, unsigned w, unsigned h) {
  return guarded(__func__, nullptr, [&] {
    require_given(pic);
    *pic = {};
    hand_out(make_host_picture(to_format(pix_fmt, bpc, w, h), BlockCache::shared(), true), *pic);
  });
}

// Without a message: some encoders call it on every struct that vmaf_read_pictures() has zeroed.
int vmaf_picture_unref(VmafPicture* pic) { return pic != nullptr && take_back(*pic) ? 0 : -EINVAL; }

// The pool takes memory as pictures are fetched, so the count is only checked.
int vmaf_preallocate_pictures(VmafContext* vmaf, VmafPictureConfiguration cfg) {
  return guarded(__func__, vmaf, [&] {
    require_given(vmaf);
    require(cfg.pic_cnt > 0, "a pool needs at least one picture");
    vmaf->create_pool(
        to_format(cfg.pic_params.pix_fmt, cfg.pic_params.bpc, cfg.pic_params.w, cfg.pic_params.h));
  });
}

int vmaf_fetch_preallocated_picture(VmafContext* vmaf, VmafPicture* pic) {
  return guarded(__func__, vmaf, [&] {
    require_given(vmaf, pic);
    hand_out(vmaf->fetch_from_pool(), *pic);
  });
}
