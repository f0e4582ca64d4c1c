// Objects that last as long as a case, and a queue that a case can hold up.
#include "internal.h"

#include <stdatomic.h>

#define RELEASER(kind)                                                                             \
    void test_release_##kind(void *object) {                                                       \
        wtex_##kind##_release(object);                                                             \
    }
RELEASER(texture)
RELEASER(view)
RELEASER(buffer)
RELEASER(encoder)
RELEASER(commands)
RELEASER(readback)
RELEASER(reservation)
RELEASER(device)

wtex_texture *test_texture(wtex_device *device, const wtex_texture_desc *desc) {
    wtex_texture *texture = NULL;
    wtex_status created = wtex_texture_create(device, desc, &texture);
    test_defer(test_release_texture, texture);
    EXPECT_OK(created);
    return texture;
}

wtex_view *test_view(wtex_texture *texture, const wtex_view_desc *desc) {
    wtex_view *view = NULL;
    wtex_status created = wtex_view_create(texture, desc, &view);
    test_defer(test_release_view, view);
    EXPECT_OK(created);
    return view;
}

wtex_buffer *test_buffer(wtex_device *device, uint64_t size, wtex_buffer_usage usage) {
    wtex_buffer *buffer = NULL;
    wtex_status created =
        wtex_buffer_create(device, &(wtex_buffer_desc){.size = size, .usage = usage}, &buffer);
    test_defer(test_release_buffer, buffer);
    EXPECT_OK(created);
    return buffer;
}

wtex_encoder *test_encoder(wtex_device *device) {
    wtex_encoder *encoder = NULL;
    wtex_status created = wtex_encoder_create(device, NULL, &encoder);
    test_defer(test_release_encoder, encoder);
    EXPECT_OK(created);
    return encoder;
}

wtex_commands *test_finish(wtex_encoder *encoder) {
    wtex_commands *commands = NULL;
    wtex_status finished = wtex_encoder_finish(encoder, &commands);
    test_defer(test_release_commands, commands);
    EXPECT_OK(finished);
    return commands;
}

void test_submit(wtex_device *device, wtex_encoder *encoder) {
    wtex_commands *commands = test_finish(encoder);
    EXPECT_OK(wtex_submit(device, 1, &commands));
}

// ---- Pausing: the queue waits for a semaphore that only the host signals.

typedef struct gate {
    wtex_device *device;
    VkDevice vk_device;
    VkSemaphore semaphore;
} gate;

static _Atomic(gate *) closed_gate;

void test_queue_resume(void) {
    const gate *closed = atomic_exchange(&closed_gate, NULL);
    if (!closed)
        return;
    const VkSemaphoreSignalInfo signal = {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_SIGNAL_INFO,
                                          .semaphore = closed->semaphore,
                                          .value = 1};
    if (vkSignalSemaphore(closed->vk_device, &signal) != VK_SUCCESS)
        harness_report("The harness failed to resume the queue");
}

static void remove_gate(void *object) {
    const gate *old = object;
    test_queue_resume();
    wtex_wait_idle(old->device);
    vkDestroySemaphore(old->vk_device, old->semaphore, NULL);
}

void test_queue_pause(wtex_device *device) {
    CHECK(!closed_gate);
    gate *new_gate = test_alloc(sizeof *new_gate);
    *new_gate = (gate){.device = device, .vk_device = wtex_device_vulkan(device).device};
    const VkSemaphoreTypeCreateInfo type = {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO,
                                            .semaphoreType = VK_SEMAPHORE_TYPE_TIMELINE};
    const VkSemaphoreCreateInfo info = {VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO, &type, 0};
    CHECK_EQ(vkCreateSemaphore(new_gate->vk_device, &info, NULL, &new_gate->semaphore), VK_SUCCESS);
    closed_gate = new_gate;
    test_defer(remove_gate, new_gate);

    const uint64_t value = 1;
    const VkPipelineStageFlags stages = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
    const VkTimelineSemaphoreSubmitInfo values = {
        .sType = VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO,
        .waitSemaphoreValueCount = 1,
        .pWaitSemaphoreValues = &value};
    const VkSubmitInfo submit = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                                 .pNext = &values,
                                 .waitSemaphoreCount = 1,
                                 .pWaitSemaphores = &new_gate->semaphore,
                                 .pWaitDstStageMask = &stages};
    EXPECT_OK(wtex_submit_vulkan(device, 1, &submit, VK_NULL_HANDLE, NULL));
}
