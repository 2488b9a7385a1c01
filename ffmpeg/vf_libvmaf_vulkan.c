// The filter libvmaf_vulkan: scores Vulkan frames where they lie, with Acuity's libvmaf.
// Part of Acuity, under its licence (BSD-2-Clause-Patent). add-filter puts it into FFmpeg's tree.
#include <libvmaf/libvmaf_vulkan.h>

#include "avfilter.h"
#include "filters.h"
#include "framesync.h"
#include "libavutil/avstring.h"
#include "libavutil/dict.h"
#include "libavutil/hwcontext.h"
#include "libavutil/hwcontext_vulkan.h"
#include "libavutil/mem.h"
#include "libavutil/opt.h"
#include "libavutil/pixdesc.h"
#include "version.h"

enum { DISTORTED, REFERENCE, INPUTS };
enum { MAX_QUEUES = 8 };

// Later versions create queues that need no lock.
#define HAS_QUEUE_LOCKS (LIBAVUTIL_VERSION_MAJOR < 62)

typedef struct Scoring {
  const AVClass* class;
  FFFrameSync sync;

  char* model_list;
  char* feature_list;
  char* log_path;
  int log_format;
  int pooling;
  int threads;
  int subsample;
  int ring_depth;

  // Keep the device, and images that are still being copied, until the state is freed.
  AVBufferRef* frame_pools[INPUTS];
  AVHWDeviceContext* device;
  uint32_t queue_family;

  VmafVulkanState* state;
  VmafContext* vmaf;
  VmafModel** models;
  int model_count;
  unsigned frames_scored;
} Scoring;

// The library has named the cause, and its codes are FFmpeg's: negative errno values.
static int checked(AVFilterContext* filter, int status, const char* action) {
  if (status < 0) av_log(filter, AV_LOG_ERROR, "Could not %s: %s\n", action, av_err2str(status));
  return status;
}

static const char* value_of(const AVDictionary* entry, const char* key) {
  const AVDictionaryEntry* pair = av_dict_get(entry, key, NULL, AV_DICT_MATCH_CASE);
  return pair ? pair->value : NULL;
}

static int is_true(const AVDictionary* entry, const char* key) {
  const char* value = value_of(entry, key);
  return value && !strcmp(value, "true");
}

// `key` is "<extractor>.<option>".
static int overload(VmafModel* model, const char* key, const char* value) {
  const char* dot = strchr(key, '.');
  char* extractor = av_strndup(key, dot - key);
  VmafFeatureDictionary* options = NULL;
  int status = extractor ? vmaf_feature_dictionary_set(&options, dot + 1, value) : AVERROR(ENOMEM);
  if (status >= 0) status = vmaf_model_feature_overload(model, extractor, options);
  av_free(extractor);
  return status;
}

static int add_model(AVFilterContext* filter, const AVDictionary* entry) {
  Scoring* s = filter->priv;
  const char* version = value_of(entry, "version");
  const char* path = value_of(entry, "path");
  VmafModelConfig config = {.name = value_of(entry, "name")};
  VmafModel* model = NULL;
  int status;

  if (!version && !path) return checked(filter, AVERROR(EINVAL), "load a model with no version= or path=");
  if (is_true(entry, "disable_clip")) config.flags |= VMAF_MODEL_FLAG_DISABLE_CLIP;
  if (is_true(entry, "enable_transform")) config.flags |= VMAF_MODEL_FLAG_ENABLE_TRANSFORM;
  status =
      version ? vmaf_model_load(&model, &config, version) : vmaf_model_load_from_path(&model, &config, path);
  if (status >= 0) status = av_dynarray_add_nofree(&s->models, &s->model_count, model);
  if (status < 0) {
    vmaf_model_destroy(model);
    return checked(filter, status, "load a model");
  }

  for (const AVDictionaryEntry* pair = NULL; status >= 0 && (pair = av_dict_iterate(entry, pair));) {
    if (strchr(pair->key, '.')) status = overload(model, pair->key, pair->value);
  }
  if (status >= 0) status = vmaf_use_features_from_model(s->vmaf, model);
  return checked(filter, status, "use a model");
}

static int add_feature(AVFilterContext* filter, const AVDictionary* entry) {
  Scoring* s = filter->priv;
  VmafFeatureDictionary* options = NULL;
  int status = 0;

  if (!value_of(entry, "name")) return checked(filter, AVERROR(EINVAL), "use a feature with no name=");
  for (const AVDictionaryEntry* pair = NULL; status >= 0 && (pair = av_dict_iterate(entry, pair));) {
    if (strcmp(pair->key, "name")) status = vmaf_feature_dictionary_set(&options, pair->key, pair->value);
  }
  if (status >= 0) status = vmaf_use_feature(s->vmaf, value_of(entry, "name"), options);
  if (status < 0) vmaf_feature_dictionary_free(&options);
  return checked(filter, status, "use a feature");
}

// Calls `add` for each entry of a list such as "a=1:b=2|c=3".
static int add_each(AVFilterContext* filter, const char* list,
                    int (*add)(AVFilterContext*, const AVDictionary*)) {
  int status = 0;
  while (list && *list && status >= 0) {
    const size_t length = strcspn(list, "|");
    char* text = av_strndup(list, length);
    AVDictionary* entry = NULL;
    status = text ? av_dict_parse_string(&entry, text, "=", ":", 0) : AVERROR(ENOMEM);
    if (status < 0) av_log(filter, AV_LOG_ERROR, "Expected key=value pairs in '%s'\n", list);
    if (status >= 0 && length > 0) status = add(filter, entry);
    av_dict_free(&entry);
    av_free(text);
    list += length + (list[length] == '|');
  }
  return status;
}

// Fills in how the planes of a pool's frames are packed. Returns 0 for a format that cannot be scored.
static int describe_planes(const AVHWFramesContext* pool, VmafVulkanFrame* planes) {
  const AVPixFmtDescriptor* format = av_pix_fmt_desc_get(pool->sw_format);
  const AVComponentDescriptor* parts = format->comp;
  const int word_bits = parts[0].depth > 8 ? 16 : 8;

  planes->bpc = parts[0].depth;
  planes->high_bits = parts[0].shift > 0;
  planes->plane_count = av_pix_fmt_count_planes(pool->sw_format);
  if ((format->flags & ~(uint64_t)AV_PIX_FMT_FLAG_PLANAR) || parts[0].step * 8 != word_bits) return 0;
  if (planes->high_bits && parts[0].shift + parts[0].depth != word_bits) return 0;
  if (format->nb_components == 1) {
    planes->pix_fmt = VMAF_PIX_FMT_YUV400P;
    return 1;
  }
  if (parts[1].plane != 1 || parts[1].offset != 0) return 0;
  if (format->log2_chroma_w > 1 || format->log2_chroma_h > format->log2_chroma_w) return 0;
  planes->pix_fmt = format->log2_chroma_h   ? VMAF_PIX_FMT_YUV420P
                    : format->log2_chroma_w ? VMAF_PIX_FMT_YUV422P
                                            : VMAF_PIX_FMT_YUV444P;
  return 1;
}

static int check_inputs(AVFilterContext* filter) {
  Scoring* s = filter->priv;
  AVFilterLink** links = filter->inputs;
  VmafVulkanFrame planes[INPUTS] = {{0}};

  for (int input = 0; input < INPUTS; input++) {
    AVBufferRef* pool_ref = ff_filter_link(links[input])->hw_frames_ctx;
    const AVHWFramesContext* pool = pool_ref ? (const AVHWFramesContext*)pool_ref->data : NULL;
    const char* problem = NULL;
    if (!pool) return checked(filter, AVERROR(EINVAL), "find the Vulkan frames of an input");
    if (!describe_planes(pool, &planes[input])) {
      problem = "are neither grey, nor planar or semi-planar YUV";
    } else if (!(((const AVVulkanFramesContext*)pool->hwctx)->usage & VK_IMAGE_USAGE_TRANSFER_SRC_BIT)) {
      problem = "were created without transfer-source usage";
    } else if (input == REFERENCE && pool->device_ctx != s->device) {
      problem = "are on another device than the distorted ones";
    } else if (links[input]->w != links[0]->w || links[input]->h != links[0]->h ||
               planes[input].bpc != planes[0].bpc || planes[input].pix_fmt != planes[0].pix_fmt) {
      problem = "differ from the distorted ones in size, depth or subsampling";
    }
    if (problem) {
      av_log(filter, AV_LOG_ERROR, "The %s frames (%dx%d %s) %s\n",
             input == REFERENCE ? "reference" : "distorted", links[input]->w, links[input]->h,
             av_get_pix_fmt_name(pool->sw_format), problem);
      return AVERROR(EINVAL);
    }
    s->device = pool->device_ctx;
    if (av_buffer_replace(&s->frame_pools[input], pool_ref) < 0) return AVERROR(ENOMEM);
  }
  return 0;
}

static void hold_queue(const Scoring* s, unsigned queue, int hold) {
#if HAS_QUEUE_LOCKS
  const AVVulkanDeviceContext* vulkan = s->device->hwctx;
  AV_NOWARN_DEPRECATED((hold ? vulkan->lock_queue : vulkan->unlock_queue)(s->device, s->queue_family, queue);)
#endif
}

static void lock_queue(void* scoring, unsigned queue) { hold_queue(scoring, queue, 1); }
static void unlock_queue(void* scoring, unsigned queue) { hold_queue(scoring, queue, 0); }

// A family without graphics has queues that run side by side.
static const AVVulkanDeviceQueueFamily* find_compute_family(const AVVulkanDeviceContext* vulkan) {
  const AVVulkanDeviceQueueFamily* found = NULL;
  for (const AVVulkanDeviceQueueFamily* family = vulkan->qf; family < vulkan->qf + vulkan->nb_qf; family++) {
    if (!(family->flags & VK_QUEUE_COMPUTE_BIT)) continue;
    if (!found || (found->flags & ~family->flags & VK_QUEUE_GRAPHICS_BIT)) found = family;
  }
  return found;
}

static int borrow_device(AVFilterContext* filter) {
  Scoring* s = filter->priv;
  const AVVulkanDeviceContext* vulkan = s->device->hwctx;
  const AVVulkanDeviceQueueFamily* family = find_compute_family(vulkan);
  const PFN_vkGetDeviceQueue2 get_queue =
      (PFN_vkGetDeviceQueue2)vulkan->get_proc_addr(vulkan->inst, "vkGetDeviceQueue2");
  uintptr_t queues[MAX_QUEUES] = {0};
  VmafVulkanExternalHandles handles = {.instance = (uintptr_t)vulkan->inst,
                                       .physical_device = (uintptr_t)vulkan->phys_dev,
                                       .device = (uintptr_t)vulkan->act_dev,
                                       .api_version = VK_API_VERSION_1_3};
  VmafVulkanSharing sharing = {.get_instance_proc_addr = (void (*)(void))vulkan->get_proc_addr,
                               .enabled_features = &vulkan->device_features,
                               .more_queues = queues + 1,
                               .lock_queue = lock_queue,
                               .unlock_queue = unlock_queue,
                               .opaque = s,
                               .max_outstanding_frames = s->ring_depth};

  if (!family || !get_queue) return checked(filter, AVERROR(ENOSYS), "find a compute queue");
  for (int index = 0; index < FFMIN(family->num, MAX_QUEUES); index++) {
    VkDeviceQueueInfo2 wanted = {
        .sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_INFO_2, .queueFamilyIndex = family->idx, .queueIndex = index};
    VkQueue queue = VK_NULL_HANDLE;
#if LIBAVUTIL_VERSION_INT >= AV_VERSION_INT(60, 32, 100)
    wanted.flags = vulkan->queue_flags;
#endif
    get_queue(vulkan->act_dev, &wanted, &queue);
    queues[index] = (uintptr_t)queue;
    sharing.more_queue_count = index;
  }
  handles.queue = queues[0];
  handles.queue_family_index = s->queue_family = family->idx;
  return checked(filter, vmaf_vulkan_state_init_shared(&s->state, handles, &sharing),
                 "use the Vulkan device");
}

static int start_scoring(AVFilterContext* filter) {
  Scoring* s = filter->priv;
  const VmafConfiguration config = {.log_level = av_log_get_level() >= AV_LOG_WARNING ? VMAF_LOG_LEVEL_WARNING
                                                 : av_log_get_level() >= AV_LOG_ERROR ? VMAF_LOG_LEVEL_ERROR
                                                                                      : VMAF_LOG_LEVEL_NONE,
                                    .n_threads = s->threads,
                                    .n_subsample = s->subsample};
  int status = checked(filter, vmaf_init(&s->vmaf, config), "start libvmaf");
  if (status >= 0) status = borrow_device(filter);
  if (status >= 0) status = checked(filter, vmaf_vulkan_import_state(s->vmaf, s->state), "attach the device");
  if (status >= 0) status = add_each(filter, s->model_list, add_model);
  if (status >= 0) status = add_each(filter, s->feature_list, add_feature);
  return status;
}

// Takes a turn in each image's timeline, as every user of the frame does. So nothing waits on the host, and
// the frame may be passed on or freed at once.
static int import_frame(AVFilterContext* filter, const AVFrame* frame, int input) {
  Scoring* s = filter->priv;
  AVHWFramesContext* pool = (AVHWFramesContext*)frame->hw_frames_ctx->data;
  const AVVulkanFramesContext* vulkan = pool->hwctx;
  AVVkFrame* images = (AVVkFrame*)frame->data[0];
  VmafVulkanFrame planes = {.w = frame->width, .h = frame->height};
  int status = 0;

  if (pool->device_ctx != s->device || !describe_planes(pool, &planes))
    return checked(filter, AVERROR(EINVAL), "follow a change of device or format");
  vulkan->lock_frame(pool, images);
  for (unsigned i = 0; i < planes.plane_count && images->img[i]; i++) {
    if (images->queue_family[i] != VK_QUEUE_FAMILY_IGNORED && images->queue_family[i] != s->queue_family)
      status = checked(filter, AVERROR(ENOSYS), "read a frame that another queue family or API holds");
    planes.images[planes.image_count++] = (VmafVulkanImage){.image = (uint64_t)images->img[i],
                                                            .layout = images->layout[i],
                                                            .semaphore = (uint64_t)images->sem[i],
                                                            .wait_value = images->sem_value[i],
                                                            .signal_value = images->sem_value[i] + 1};
  }
  if (status >= 0) {
    status = vmaf_vulkan_import_frame(s->state, &planes, input == REFERENCE, s->frames_scored);
    checked(filter, status, "import a frame");
  }
  for (unsigned i = 0; status >= 0 && i < planes.image_count; i++) images->sem_value[i]++;
  vulkan->unlock_frame(pool, images);
  return status;
}

static int score_pair(FFFrameSync* sync) {
  AVFilterContext* filter = sync->parent;
  Scoring* s = filter->priv;
  AVFrame* distorted = NULL;
  AVFrame* reference = NULL;
  int status = ff_framesync_dualinput_get(sync, &distorted, &reference);

  if (status >= 0 && reference) {
    status = import_frame(filter, reference, REFERENCE);
    if (status >= 0) status = import_frame(filter, distorted, DISTORTED);
    if (status >= 0)
      status =
          checked(filter, vmaf_vulkan_read_imported_pictures(s->vmaf, s->frames_scored), "score a frame");
    if (status >= 0) s->frames_scored++;
  }
  if (status >= 0) return ff_filter_frame(filter->outputs[0], distorted);
  av_frame_free(&distorted);
  return status;
}

static int configure_output(AVFilterLink* output) {
  AVFilterContext* filter = output->src;
  Scoring* s = filter->priv;
  AVFilterLink* distorted = filter->inputs[DISTORTED];
  int status = check_inputs(filter);

  if (status >= 0 && !s->vmaf) status = start_scoring(filter);
  if (status >= 0)
    status = av_buffer_replace(&ff_filter_link(output)->hw_frames_ctx, s->frame_pools[DISTORTED]);
  if (status >= 0) status = ff_framesync_init_dualinput(&s->sync, filter);
  if (status < 0) return status;
  s->sync.on_event = score_pair;
  status = ff_framesync_configure(&s->sync);

  output->w = distorted->w;
  output->h = distorted->h;
  output->sample_aspect_ratio = distorted->sample_aspect_ratio;
  output->time_base = s->sync.time_base;
  ff_filter_link(output)->frame_rate = ff_filter_link(distorted)->frame_rate;
  return status;
}

static int activate(AVFilterContext* filter) {
  Scoring* s = filter->priv;
  return ff_framesync_activate(&s->sync);
}

// The log is written even after a failure, with the frames that were scored.
static void report(AVFilterContext* filter) {
  Scoring* s = filter->priv;
  checked(filter, vmaf_read_pictures(s->vmaf, NULL, NULL, 0), "score the last frames");
  for (int i = 0; i < s->model_count; i++) {
    double score = 0;
    const int status = vmaf_score_pooled(s->vmaf, s->models[i], s->pooling, &score, 0, s->frames_scored - 1);
    if (checked(filter, status, "pool the scores") >= 0)
      av_log(filter, AV_LOG_INFO, "VMAF score: %f\n", score);
  }
  if (s->log_path) checked(filter, vmaf_write_output(s->vmaf, s->log_path, s->log_format), "write the log");
}

static av_cold void finish(AVFilterContext* filter) {
  Scoring* s = filter->priv;
  if (s->frames_scored > 0) report(filter);
  if (s->vmaf) vmaf_close(s->vmaf);
  vmaf_vulkan_state_free(&s->state);
  for (int i = 0; i < s->model_count; i++) vmaf_model_destroy(s->models[i]);
  av_freep(&s->models);
  ff_framesync_uninit(&s->sync);
  for (int input = 0; input < INPUTS; input++) av_buffer_unref(&s->frame_pools[input]);
}

// clang-format off
#define FLAGS (AV_OPT_FLAG_FILTERING_PARAM | AV_OPT_FLAG_VIDEO_PARAM)
#define TEXT(name, help, field, value) {name, help, offsetof(Scoring, field), AV_OPT_TYPE_STRING, {.str = value}, 0, 0, FLAGS}
#define NUMBER(name, help, field, value, low, high, group) \
  {name, help, offsetof(Scoring, field), AV_OPT_TYPE_INT, {.i64 = value}, low, high, FLAGS, .unit = group}
#define CHOICE(name, value, group) {name, NULL, 0, AV_OPT_TYPE_CONST, {.i64 = value}, 0, 0, FLAGS, .unit = group}

static const AVOption libvmaf_vulkan_options[] = {
    TEXT("model", "models, separated by |", model_list, "version=vmaf_v0.6.1"),
    TEXT("feature", "further features, separated by |", feature_list, NULL),
    TEXT("log_path", "file for the scores of each frame", log_path, NULL),
    NUMBER("log_fmt", "format of the log", log_format, VMAF_OUTPUT_FORMAT_XML, VMAF_OUTPUT_FORMAT_XML, VMAF_OUTPUT_FORMAT_SUB, "log_fmt"),
    CHOICE("xml", VMAF_OUTPUT_FORMAT_XML, "log_fmt"),
    CHOICE("json", VMAF_OUTPUT_FORMAT_JSON, "log_fmt"),
    CHOICE("csv", VMAF_OUTPUT_FORMAT_CSV, "log_fmt"),
    CHOICE("sub", VMAF_OUTPUT_FORMAT_SUB, "log_fmt"),
    NUMBER("pool", "how the printed score sums up the frames", pooling, VMAF_POOL_METHOD_MEAN, VMAF_POOL_METHOD_MIN, VMAF_POOL_METHOD_HARMONIC_MEAN, "pool"),
    CHOICE("min", VMAF_POOL_METHOD_MIN, "pool"),
    CHOICE("max", VMAF_POOL_METHOD_MAX, "pool"),
    CHOICE("mean", VMAF_POOL_METHOD_MEAN, "pool"),
    CHOICE("harmonic_mean", VMAF_POOL_METHOD_HARMONIC_MEAN, "pool"),
    NUMBER("n_threads", "threads for the work of the host", threads, 0, 0, 1024, NULL),
    NUMBER("n_subsample", "score every n-th frame", subsample, 1, 1, INT_MAX, NULL),
    NUMBER("max_outstanding_frames", "frames that are being copied at once", ring_depth, 4, 1, 8, NULL),
    {NULL}};
// clang-format on

FRAMESYNC_DEFINE_CLASS(libvmaf_vulkan, Scoring, sync);

static const AVFilterPad inputs[] = {{.name = "main", .type = AVMEDIA_TYPE_VIDEO},
                                     {.name = "reference", .type = AVMEDIA_TYPE_VIDEO}};
static const AVFilterPad outputs[] = {
    {.name = "default", .type = AVMEDIA_TYPE_VIDEO, .config_props = configure_output}};

// FFmpeg 8 moved a filter's public fields into a member.
#if LIBAVFILTER_VERSION_MAJOR >= 11
#define FILTER_TYPE FFFilter
#define PUBLIC(field) .p.field
#else
#define FILTER_TYPE AVFilter
#define PUBLIC(field) .field
#endif

const FILTER_TYPE ff_vf_libvmaf_vulkan = {
    PUBLIC(name) = "libvmaf_vulkan",
    PUBLIC(description) = NULL_IF_CONFIG_SMALL("Score Vulkan frames against a reference, with VMAF."),
    PUBLIC(priv_class) = &libvmaf_vulkan_class,
    .priv_size = sizeof(Scoring),
    .preinit = libvmaf_vulkan_framesync_preinit,
    .activate = activate,
    .uninit = finish,
    FILTER_INPUTS(inputs),
    FILTER_OUTPUTS(outputs),
    FILTER_SINGLE_PIXFMT(AV_PIX_FMT_VULKAN),
    .flags_internal = FF_FILTER_FLAG_HWFRAME_AWARE,
};
