// Vulkan 1.1. With an instance of that version the driver hides the later functions, and the
// validation layer objects to any later structure that has no extension enabled.
#include "present.h"
#include "trace.h"

static const VkApplicationInfo old_application = {VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                                  .apiVersion = VK_API_VERSION_1_1};

// Waits on the timeline, has a second view format, and runs a shader.
static void use(wtex_device *device) {
    const wtex_format srgb = WTEX_FORMAT_RGBA8_UNORM_SRGB;
    wtex_texture *texture = TEXTURE(device, .size = {2, 1}, .mip_level_count = 2,
                                    .view_format_count = 1, .view_formats = &srgb);
    EXPECT_OK(wtex_write_texture(device, &(wtex_texture_copy){texture}, "rgbargba", 8, NULL,
                                 (wtex_extent){2, 1}));
    RUN(device, wtex_generate_mipmaps(encoder, texture));
    CHECK_BYTES(read_box(device, (wtex_texture_copy){texture, 1}, (wtex_extent){1, 1}, 4), "rgba",
                4);
}

static VKAPI_ATTR VkResult VKAPI_CALL create_old_instance(const VkInstanceCreateInfo *info,
                                                          const VkAllocationCallbacks *allocator,
                                                          VkInstance *instance) {
    VkInstanceCreateInfo old = *info;
    old.pApplicationInfo = &old_application;
    return TEST_NEXT(vkCreateInstance)(&old, allocator, instance);
}

TEST_LOOP(a_created_device_enables_what_1_2_has_built_in, 2) {
    if (!_i)
        TEST_INTERCEPT(vkCreateInstance, create_old_instance);
    use(present((gpu){MALI, .api_version = _i ? VERSION(1, 2) : VERSION(1, 1)}));
    CHECK_CALLS("extension(VK_KHR_timeline_semaphore)", !_i);
    CHECK_CALLS("extension(VK_KHR_image_format_list)", !_i);
    CHECK_CALLS("image(listed", 1);
}

TEST_LOOP(a_layout_for_depth_alone_needs_1_2, 2) {
    wtex_device *device = present((gpu){MALI, .api_version = _i ? VERSION(1, 2) : VERSION(1, 1)});
    const wtex_texture_desc desc = {
        .size = {4, 4}, WTEX_FORMAT_DEPTH16_UNORM, WTEX_USAGE_RENDER_ATTACHMENT};
    wtex_texture *texture = NULL;
    wtex_status status = wtex_texture_create_with_layout(
        device, &desc, VK_IMAGE_LAYOUT_DEPTH_ATTACHMENT_OPTIMAL, &texture);
    wtex_texture_release(texture);
    if (_i)
        EXPECT_OK(status);
    else
        EXPECT_RULE(status, WTEX_RULE_LAYOUT_UNKNOWN);
}

#define LOAD(instance, name) ((PFN_##name)test_get_instance_proc_addr(instance, #name))

static void destroy_handles(void *object) {
    const wtex_vulkan_handles *vk = object;
    if (vk->device)
        LOAD(vk->instance, vkDestroyDevice)(vk->device, NULL);
    LOAD(vk->instance, vkDestroyInstance)(vk->instance, NULL);
}

// Nothing is presented here, so it runs on a real GPU too.
TEST(an_import_needs_no_more_than_1_1_and_the_one_extension) {
    trace_start();
    wtex_vulkan_handles *vk = test_alloc(sizeof *vk);
    vk->get_instance_proc_addr = test_get_instance_proc_addr;
    const VkInstanceCreateInfo instance = {VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                           .pApplicationInfo = &old_application};
    CHECK_EQ(LOAD(VK_NULL_HANDLE, vkCreateInstance)(&instance, NULL, &vk->instance), VK_SUCCESS);
    test_defer(destroy_handles, vk);
    CHECK(vkEnumeratePhysicalDevices(vk->instance, &(uint32_t){1}, &vk->physical_device) >= 0);

    const char *extension = VK_KHR_TIMELINE_SEMAPHORE_EXTENSION_NAME;
    const VkPhysicalDeviceTimelineSemaphoreFeatures timeline = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_TIMELINE_SEMAPHORE_FEATURES, NULL, VK_TRUE};
    const VkDeviceQueueCreateInfo queue = {VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                           .queueCount = 1, .pQueuePriorities = &(float){1}};
    const VkDeviceCreateInfo enabled = {VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                        &timeline,
                                        .queueCreateInfoCount = 1,
                                        .pQueueCreateInfos = &queue,
                                        .enabledExtensionCount = 1,
                                        .ppEnabledExtensionNames = &extension};
    CHECK_EQ(LOAD(vk->instance, vkCreateDevice)(vk->physical_device, &enabled, NULL, &vk->device),
             VK_SUCCESS);
    vkGetDeviceQueue(vk->device, 0, 0, &vk->queue);

    wtex_device *device = NULL;
    EXPECT_OK(wtex_device_import(&(wtex_device_desc){.on_error = test_on_error},
                                 &(wtex_vulkan_import){*vk, &enabled, .single_threaded = true},
                                 &device, NULL));
    test_defer(test_release_device, device);
    use(device);
    // A driver may give out 1.2's functions regardless, and wtex cannot tell the version otherwise.
    CHECK_CALLS("image(listed", vkGetDeviceProcAddr(vk->device, "vkWaitSemaphores") != NULL);
}
