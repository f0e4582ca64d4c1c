// A band is one copy on the transfer queue, and a submit of its own. It needs no plan: what it
// writes is scratch memory or a part of a fresh image, which no other work can see yet.
#ifndef WTEX_VK_PLAN_BAND_H
#define WTEX_VK_PLAN_BAND_H

#include "vk/plan/split.h"

typedef struct wtex_band {
    wtex_op op; // a copy from a buffer, or the zeroing of one
    // Into an image: the whole subresources that the write fills. Its first band takes them, and
    // its last releases them to the main queue, in their resting layout.
    VkImageSubresourceRange range;
    bool first, last;
} wtex_band;

void wtex_record_band(wtex_context *context, VkCommandBuffer commands, const wtex_band *band);

// Cuts whole subresources into bands of about `bytes` that the transfer queue can copy.
wtex_split wtex_split_for_bands(const wtex_context *context, const wtex_vk_image *image,
                                wtex_shape shape, uint64_t bytes);

#endif
