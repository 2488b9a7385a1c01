/* Scoring on a Vulkan device, of pictures on the host or of the caller's images. Handles and enums of Vulkan
 * are passed as integers, so no Vulkan header is needed. In a build without Vulkan, calls give -ENOSYS.
 *
 * A state and the context that has it are used from one thread at a time. */
#ifndef ACUITY_LIBVMAF_VULKAN_H
#define ACUITY_LIBVMAF_VULKAN_H

#include "libvmaf.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct VmafVulkanState VmafVulkanState;

typedef struct VmafVulkanConfiguration {
  int device_index;                /* as vmaf_vulkan_list_devices() numbers them; negative means 0 */
  int enable_validation;           /* the validation layer's complaints become errors */
  unsigned max_outstanding_frames; /* slots of the import ring: 0 means 4, and more than 8 means 8 */
} VmafVulkanConfiguration;

/* These outlive the state. The device must have been created with shaderInt64, storageBuffer8BitAccess,
 * storageBuffer16BitAccess, timelineSemaphore and bufferDeviceAddress, as FFmpeg's are. */
typedef struct VmafVulkanExternalHandles {
  uintptr_t instance;
  uintptr_t physical_device;
  uintptr_t device;
  uintptr_t queue; /* of a family with compute */
  uint32_t queue_family_index;
  uint32_t api_version; /* of the instance, at least 1.2; 0 if unknown */
} VmafVulkanExternalHandles;

enum VmafVulkanPicturePreallocationMethod {
  VMAF_VULKAN_PICTURE_PREALLOCATION_METHOD_NONE = 0,
  VMAF_VULKAN_PICTURE_PREALLOCATION_METHOD_HOST = 1,
  VMAF_VULKAN_PICTURE_PREALLOCATION_METHOD_DEVICE = 2
};

typedef struct VmafVulkanPictureConfiguration {
  struct {
    unsigned w, h;
    unsigned bpc;
    enum VmafPixelFormat pix_fmt;
  } pic_params;
  enum VmafVulkanPicturePreallocationMethod pic_prealloc_method;
} VmafVulkanPictureConfiguration;

/* 1 if this build has Vulkan, otherwise 0. Loads no driver. */
VMAF_EXPORT int vmaf_vulkan_available(void);

/* Writes a line for each device to stderr, and returns their number. */
VMAF_EXPORT int vmaf_vulkan_list_devices(void);

/* Opens a device of the library's own, for pictures on the host. -ENOSYS without a loader, -ENODEV without a
 * device, -EINVAL for a wrong index, and -ENOTSUP for a device that lacks something. */
VMAF_EXPORT int vmaf_vulkan_state_init(VmafVulkanState** out, VmafVulkanConfiguration cfg);

/* Borrows the caller's device, with a ring of 4, and runs a self-test on it. The queue is used only while
 * this call or one on the state or its context is in progress, and the caller keeps other threads off it for
 * that long. Vulkan cannot tell which features a device was created with, so -ENOTSUP reports only those that
 * the hardware lacks, or a failed self-test. */
VMAF_EXPORT int vmaf_vulkan_state_init_external(VmafVulkanState** out, VmafVulkanExternalHandles handles);

/* The slots of the ring; 0 for NULL. */
VMAF_EXPORT unsigned vmaf_vulkan_state_max_outstanding_frames(const VmafVulkanState* state);

/* Lends the state to a context that has had no picture yet. */
VMAF_EXPORT int vmaf_vulkan_import_state(VmafContext* ctx, VmafVulkanState* state);

/* After vmaf_close(). Waits for the copies in flight, frees the state and sets *state to NULL. */
VMAF_EXPORT void vmaf_vulkan_state_free(VmafVulkanState** state);

/* Fixes the format that vmaf_vulkan_picture_fetch() returns. Both methods give pictures that the host
 * writes, with all their planes. -EBUSY the second time. */
VMAF_EXPORT int vmaf_vulkan_preallocate_pictures(VmafContext* vmaf, VmafVulkanPictureConfiguration cfg);

/* Returns a picture in the preallocated format, or else in that of the pictures submitted so far. */
VMAF_EXPORT int vmaf_vulkan_picture_fetch(VmafContext* vmaf, VmafPicture* pic);

/* Queues a copy of an image's luma into slot `index` modulo the ring's depth, after waiting for that slot's
 * last copy. A frame that was never read from the slot is lost. The first import fixes the size and depth.
 *
 * The device waits until the timeline semaphore, if there is one, reaches the value. The image needs
 * transfer-source usage, and must be concurrent or belong to the queue's family. It keeps its layout, and is
 * free once vmaf_vulkan_wait_compute() or the read of its index returns.
 *
 * Samples lie in the high bits in X6 and X4 formats, and otherwise in the low bits. Format 0 stands for a
 * decoder's image: multi-planar if the device has such formats, with samples in the high bits. */
VMAF_EXPORT int vmaf_vulkan_import_image(VmafVulkanState* state, uintptr_t vk_image, uint32_t vk_format,
                                         uint32_t vk_layout, uintptr_t vk_semaphore,
                                         uint64_t vk_semaphore_value, unsigned w, unsigned h, unsigned bpc,
                                         int is_ref, unsigned index);

/* Waits for all queued copies. */
VMAF_EXPORT int vmaf_vulkan_wait_compute(VmafVulkanState* state);

/* Submits the imported pair of `index`, as vmaf_read_pictures() would. -EINVAL unless both are in the ring.
 */
VMAF_EXPORT int vmaf_vulkan_read_imported_pictures(VmafContext* ctx, unsigned index);

/* What follows are additions of Acuity's. */

typedef struct VmafVulkanSharing {
  void (*get_instance_proc_addr)(void); /* a PFN_vkGetInstanceProcAddr; NULL for the system's loader */
  const void* enabled_features; /* the device's VkPhysicalDeviceFeatures2 chain, to be checked; may be NULL */
  /* Further queues of the same family, which let frames run side by side. Up to 7 are used. */
  const uintptr_t* more_queues;
  unsigned more_queue_count;
  /* Called from any thread around each use of a queue: 0 is that of the handles, and 1 + i is more_queues[i].
   * If both are NULL, the queues are used as by vmaf_vulkan_state_init_external(). */
  void (*lock_queue)(void* opaque, unsigned queue);
  void (*unlock_queue)(void* opaque, unsigned queue);
  void* opaque;
  unsigned max_outstanding_frames; /* as in VmafVulkanConfiguration */
} VmafVulkanSharing;

/* Borrows a device that other threads go on using. -ENOTSUP if it was created without a needed feature. */
VMAF_EXPORT int vmaf_vulkan_state_init_shared(VmafVulkanState** out, VmafVulkanExternalHandles handles,
                                              const VmafVulkanSharing* sharing);

typedef struct VmafVulkanImage {
  uint64_t image;
  uint32_t layout;       /* now, and after the copy */
  uint64_t semaphore;    /* a timeline semaphore, or 0 */
  uint64_t wait_value;   /* the copy starts at this value */
  uint64_t signal_value; /* and sets this larger one when the image is free; 0 for no signal */
} VmafVulkanImage;

typedef struct VmafVulkanFrame {
  unsigned w, h; /* the images may be larger */
  unsigned bpc;  /* 8 to 16 */
  enum VmafPixelFormat pix_fmt;
  unsigned plane_count; /* 1 for YUV400P; 2 with Cb and Cr interleaved, as in NV12; otherwise 3 */
  unsigned image_count; /* one for each plane, or 1 for a multi-planar image */
  int high_bits;        /* samples lie in the high bits of their words, as in P010 */
  VmafVulkanImage images[3];
} VmafVulkanFrame;

/* vmaf_vulkan_import_image() for all planes. If every image has a signal, the read of this index does not
 * wait for the copy, and only the signal or vmaf_vulkan_wait_compute() says that the images are free.
 * After -EINVAL nothing was queued. */
VMAF_EXPORT int vmaf_vulkan_import_frame(VmafVulkanState* state, const VmafVulkanFrame* frame, int is_ref,
                                         unsigned index);

#ifdef __cplusplus
}
#endif

#endif
