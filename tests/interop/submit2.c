// Submitting the application's VkSubmitInfo2.
#include "expect.h"
#include "host.h"

#include <stdlib.h>

// Counts down to the allocation or the submit that is refused. 0 refuses none.
static uint32_t until_refusal;

static bool refuses(void) {
    return until_refusal && !--until_refusal;
}

static void *allocate(void *user, size_t size) {
    (void)user;
    return refuses() ? NULL : malloc(size);
}

static void deallocate(void *user, void *memory) {
    (void)user;
    free(memory);
}

static VKAPI_ATTR VkResult VKAPI_CALL submit(VkQueue queue, uint32_t count,
                                             const VkSubmitInfo2 *submits, VkFence fence) {
    return refuses() ? VK_ERROR_OUT_OF_HOST_MEMORY
                     : TEST_NEXT(vkQueueSubmit2)(queue, count, submits, fence);
}

static host *host_with_synchronization_2(void) {
    static const char *const extension = VK_KHR_SYNCHRONIZATION_2_EXTENSION_NAME;
    host *h = host_open();
    VkPhysicalDeviceSynchronization2Features *feature = test_alloc(sizeof *feature);
    feature->sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SYNCHRONIZATION_2_FEATURES;
    vkGetPhysicalDeviceFeatures2(
        h->import.handles.physical_device,
        &(VkPhysicalDeviceFeatures2){VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, feature});
    if (!feature->synchronization2)
        test_skip("the driver lacks synchronization2");
    h->features12.pNext = feature;
    h->enabled.enabledExtensionCount = 1;
    h->enabled.ppEnabledExtensionNames = &extension;
    return h;
}

static VkSemaphoreSubmitInfo at_one(VkSemaphore semaphore) {
    return (VkSemaphoreSubmitInfo){VK_STRUCTURE_TYPE_SEMAPHORE_SUBMIT_INFO, NULL, semaphore, 1,
                                   VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT};
}

TEST(the_writes_go_first_and_the_ticket_follows_in_one_call) {
    app *a = app_start(host_import(host_with_synchronization_2()));
    wtex_texture *texture = small_texture(a);
    surface sampled = surface_of(texture, NULL);
    VkCommandBufferSubmitInfo commands = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_SUBMIT_INFO, NULL,
                                          app_begin(a)};
    texels found = probe(a, commands.commandBuffer, &sampled, PROBE_2D);
    VK(vkEndCommandBuffer(commands.commandBuffer));
    a->gate = app_semaphore(a, VK_SEMAPHORE_TYPE_TIMELINE);
    const VkSemaphoreSubmitInfo gate = at_one(a->gate),
                                done = at_one(app_semaphore(a, VK_SEMAPHORE_TYPE_TIMELINE));
    const VkSubmitInfo2 submits[] = {
        {VK_STRUCTURE_TYPE_SUBMIT_INFO_2, NULL, 0, 1, &gate, 1, &commands},
        {VK_STRUCTURE_TYPE_SUBMIT_INFO_2, .signalSemaphoreInfoCount = 1,
         .pSignalSemaphoreInfos = &done}};

    EXPECT_OK(wtex_wait_idle(a->device));
    write_small(a, CORNER(texture), pattern(5));
    uint64_t ticket, calls = wtex_device_stats(a->device).submits;
    VkFence fence = app_fence(a);
    EXPECT_OK(wtex_submit_vulkan2(a->device, 2, submits, fence, &ticket));
    CHECK_EQ(wtex_device_stats(a->device).submits, calls + 1);
    CHECK_EQ(wtex_wait(a->device, ticket, 0), WTEX_PENDING);
    app_let_queue_go(a);
    EXPECT_OK(wtex_wait(a->device, ticket, WTEX_FOREVER));
    uint64_t value;
    VK(vkGetSemaphoreCounterValue(a->vk.device, done.semaphore, &value));
    CHECK_EQ(value, 1);
    app_wait(a, fence);
    CHECK_TEXELS(found, pattern(5));

    // With no write, and with nothing but the fence.
    for (uint32_t count = 0; count < 2; count++) {
        fence = app_fence(a);
        EXPECT_OK(wtex_submit_vulkan2(
            a->device, count, &(VkSubmitInfo2){VK_STRUCTURE_TYPE_SUBMIT_INFO_2}, fence, NULL));
        app_wait(a, fence);
    }
    EXPECT_RULE(wtex_submit_vulkan2(a->device, 1, NULL, VK_NULL_HANDLE, NULL),
                WTEX_RULE_NULL_ARGUMENT);
}

// Each round has a new device, so that it makes every allocation of a first submit.
TEST(out_of_memory_at_any_point_submits_nothing_and_keeps_the_writes) {
    host *h = host_with_synchronization_2();
    TEST_INTERCEPT(vkQueueSubmit2, submit);
    h->desc.allocator = (wtex_allocator){allocate, deallocate};
    h->desc.tuning.host_copy = WTEX_PATH_NEVER;
    host_import(h);
    uint32_t point = 0;
    for (bool refused = true; refused;) {
        size_t mark = test_mark();
        app *a = app_start(host_import(h));
        wtex_texture *texture = small_texture(a);
        write_small(a, CORNER(texture), pattern(6));
        // The layer objects if this is signalled twice.
        const VkSemaphoreSubmitInfo done = at_one(app_semaphore(a, VK_SEMAPHORE_TYPE_TIMELINE));
        const VkSubmitInfo2 info = {VK_STRUCTURE_TYPE_SUBMIT_INFO_2, .signalSemaphoreInfoCount = 1,
                                    .pSignalSemaphoreInfos = &done};
        until_refusal = ++point;
        wtex_status status = wtex_submit_vulkan2(a->device, 1, &info, VK_NULL_HANDLE, NULL);
        refused = !until_refusal;
        until_refusal = 0;
        if (refused) {
            EXPECT_ERROR(status, WTEX_OUT_OF_MEMORY);
            status = wtex_submit_vulkan2(a->device, 1, &info, VK_NULL_HANDLE, NULL);
        }
        EXPECT_OK(status);
        CHECK_BYTES(read_small(a, CORNER(texture)), pattern(6), BYTES);
        test_unwind(mark);
    }
    CHECK(point > 5);
}

TEST(it_needs_synchronization_2) {
    uint64_t ticket = 1;
    EXPECT_RULE(wtex_submit_vulkan2(host_import(host_open()), 1,
                                    &(VkSubmitInfo2){VK_STRUCTURE_TYPE_SUBMIT_INFO_2},
                                    VK_NULL_HANDLE, &ticket),
                WTEX_RULE_IMPORT_SUBMIT_2);
    CHECK_EQ(ticket, 0);
}
