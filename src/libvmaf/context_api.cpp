// The functions of libvmaf.h and picture.h that set up a context and feed it with pictures.
#include "acuity/version.h"
#include "libvmaf/colours.h"
#include "libvmaf/context.h"

using namespace acuity;
using namespace acuity::libvmaf;

const char* vmaf_version() { return kLibvmafVersion.data(); }

int vmaf_init(VmafContext** vmaf, VmafConfiguration cfg) {
  set_level_without_context(cfg.log_level);
  return guarded(__func__, nullptr, [&] {
    require_given(vmaf);
    *vmaf = nullptr;
    *vmaf = new VmafContext(cfg);
  });
}

int vmaf_close(VmafContext* vmaf) {
  if (vmaf == nullptr) return -EINVAL;
  delete vmaf;
  return 0;
}

int vmaf_use_features_from_model(VmafContext* vmaf, VmafModel* model) {
  return guarded(__func__, vmaf, [&] {
    require_given(vmaf, model);
    vmaf->use(model->model);
  });
}

int vmaf_use_features_from_model_collection(VmafContext* vmaf, VmafModelCollection* model_collection) {
  return guarded(__func__, vmaf, [&] {
    require_given(vmaf, model_collection);
    vmaf->use(model_collection->model);
  });
}

int vmaf_use_feature(VmafContext* vmaf, const char* feature_name, VmafFeatureDictionary* opts_dict) {
  return guarded(__func__, vmaf, [&] {
    require_given(vmaf, feature_name);
    vmaf->use(FeatureRequest{feature_name, opts_dict == nullptr ? OptionValues() : opts_dict->values});
    delete opts_dict;
  });
}

int vmaf_set_color(VmafContext* vmaf, const VmafColor* ref, const VmafColor* dist) {
  return guarded(__func__, vmaf, [&] {
    require_given(vmaf, ref, dist);
    vmaf->set_colours(to_colour(*ref), to_colour(*dist));
  });
}

int vmaf_read_pictures(VmafContext* vmaf, VmafPicture* ref, VmafPicture* dist, unsigned index) {
  return guarded(__func__, vmaf, [&] {
    require_given(vmaf);
    if (ref == nullptr && dist == nullptr) return vmaf->flush();
    require_given(ref, dist);
    vmaf->submit(storage_of(*ref), storage_of(*dist), index);
    take_back(*ref);
    take_back(*dist);
    *dist = {};  // also if it was a copy of *ref
  });
}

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
