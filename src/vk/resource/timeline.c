#include "vk/resource/timeline.h"

wtex_status wtex_timeline_open(wtex_timeline *timeline, const char *label) {
    wtex_context *context = timeline->context;
    VkSemaphoreTypeCreateInfo type = {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO,
                                      .semaphoreType = VK_SEMAPHORE_TYPE_TIMELINE};
    VkSemaphoreCreateInfo info = {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO, .pNext = &type};
    WTEX_TRY(WTEX_CREATE(context, vkCreateSemaphore, &info, &timeline->semaphore));
    wtex_vk_name(context, VK_OBJECT_TYPE_SEMAPHORE, (uint64_t)timeline->semaphore, label);
    return WTEX_OK;
}

void wtex_timeline_close(wtex_timeline *timeline) {
    timeline->context->vk.vkDestroySemaphore(timeline->context->device, timeline->semaphore, NULL);
}

wtex_status wtex_timeline_read(wtex_timeline *timeline) {
    if (timeline->completed == timeline->submitted)
        return WTEX_OK;
    uint64_t value;
    WTEX_TRY(WTEX_VK(timeline->context, vkGetSemaphoreCounterValue, timeline->semaphore, &value));
    // Some drivers tell of a lost device by signalling the largest value.
    if (value > timeline->promised)
        return wtex_vk_check(timeline->context, VK_ERROR_DEVICE_LOST, "reading the timeline");
    timeline->completed = WTEX_MAX(timeline->completed, WTEX_MIN(value, timeline->submitted));
    return WTEX_OK;
}
