// Importing the application's device: what counts as enabled, and what is refused.
#include "expect.h"
#include "host.h"

#include <string.h>

static void check_round_trip(app *a) {
    wtex_texture *texture = small_texture(a);
    write_small(a, CORNER(texture), pattern(9));
    CHECK_BYTES(read_small(a, CORNER(texture)), pattern(9), BYTES);
}

static wtex_vulkan_wishes *wishes_of(const host *h) {
    wtex_vulkan_wishes *wishes = test_alloc(sizeof *wishes);
    const wtex_vulkan_handles *vk = &h->import.handles;
    EXPECT_OK(wtex_vulkan_get_wishes(vk->get_instance_proc_addr, vk->instance, vk->physical_device,
                                     wishes, NULL));
    return wishes;
}

static void expect_refusal(host *h, wtex_rule rule, const char *named) {
    wtex_device *device = NULL;
    wtex_error error;
    wtex_status status = host_try_import(h, &device, &error);
    CHECK(status != WTEX_OK && !device);
    CHECK_EQ(error.status, status);
    CHECK_MSG(error.rule == rule && strstr(error.message, named), "%s: %s",
              wtex_rule_name(error.rule), error.message);
}

TEST(the_application_keeps_its_device) {
    host *h = host_open();
    wtex_device *first = host_import(h);
    wtex_device *second = host_import(h);
    wtex_vulkan_handles seen = wtex_device_vulkan(first);
    const wtex_vulkan_handles *given = &h->import.handles;
    CHECK(seen.instance == given->instance && seen.physical_device == given->physical_device);
    CHECK(seen.device == given->device && seen.queue == given->queue);
    CHECK_EQ(seen.queue_family, given->queue_family);
    CHECK(wtex_device_timeline(first) != wtex_device_timeline(second));

    wtex_texture_desc desc = small_desc();
    image_of(test_texture(first, &desc));
    wtex_device_destroy(first);
    CHECK(!wtex_device_vulkan(first).device);
    check_round_trip(app_start(second));
}

TEST(one_thread_needs_no_lock) {
    host *h = host_open();
    h->import.lock_queue = h->import.unlock_queue = NULL;
    h->import.single_threaded = true;
    app *a = app_start(host_import(h));
    check_round_trip(a);
    wtex_texture *texture = small_texture(a);
    paint_frame(a, texture, 4, AFTER_FLUSH);
    CHECK_BYTES(read_small(a, CORNER(texture)), pattern(4), BYTES);
}

TEST(supported_is_not_enabled) {
    host *h = host_open();
    h->desc.tuning.host_copy = WTEX_PATH_ALWAYS;
    app *a = app_start(host_import(h));
    const wtex_features compression = WTEX_FEATURE_TEXTURE_COMPRESSION_BC |
                                      WTEX_FEATURE_TEXTURE_COMPRESSION_ETC2 |
                                      WTEX_FEATURE_TEXTURE_COMPRESSION_ASTC;
    CHECK_EQ(wtex_device_features(a->device) & compression, 0);
    check_round_trip(a);
    CHECK_EQ(wtex_device_stats(a->device).host_copies, 0);

    wtex_texture_desc desc = {
        .size = {4, 4, 12}, .format = WTEX_FORMAT_BC1_RGBA_UNORM, .usage = COPIES};
    wtex_texture *refused = NULL;
    EXPECT_RULE(wtex_texture_create(a->device, &desc, &refused), WTEX_RULE_FORMAT_FEATURE);
    wtex_texture_release(refused);

    desc.format = WTEX_FORMAT_R8_UNORM;
    desc.usage = WTEX_USAGE_TEXTURE_BINDING;
    wtex_view *view = NULL;
    EXPECT_RULE(wtex_view_create(test_texture(a->device, &desc),
                                 &(wtex_view_desc){.dimension = WTEX_VIEW_DIMENSION_CUBE_ARRAY},
                                 &view),
                WTEX_RULE_IMPORT_CUBE_ARRAY);
    wtex_view_release(view);

    bool has_bc = wishes_of(h)->features.textureCompressionBC;
    h->desc.required_features =
        has_bc ? WTEX_FEATURE_TEXTURE_COMPRESSION_BC : WTEX_FEATURE_TEXTURE_COMPRESSION_ETC2;
    expect_refusal(h, WTEX_RULE_IMPORT_FEATURE, wtex_feature_name(h->desc.required_features));
}

// Vulkan has two places for the basic features, and two for timeline semaphores.
TEST_LOOP(the_wishes_bring_every_feature, 2) {
    host *h = host_open();
    wtex_vulkan_wishes *wishes = wishes_of(h);
    h->enabled.enabledExtensionCount = wishes->extension_count;
    h->enabled.ppEnabledExtensionNames = wishes->extensions;
    VkPhysicalDeviceTimelineSemaphoreFeatures timeline = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_TIMELINE_SEMAPHORE_FEATURES, wishes->next, VK_TRUE};
    VkPhysicalDeviceFeatures2 features = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, &timeline,
                                          wishes->features};
    if (_i) {
        h->enabled.pNext = &features;
    } else {
        h->enabled.pEnabledFeatures = &wishes->features;
        h->features12.pNext = wishes->next;
    }
    app *a = app_start(host_import(h));
    memset(wishes, 0xFF, sizeof *wishes); // they are read during the import only

    wtex_features offered = wtex_device_features(test_device());
    CHECK_EQ(wtex_device_features(a->device) & offered, offered);
    check_round_trip(a);
}

static uint32_t reported_version;

static VKAPI_ATTR void VKAPI_CALL old_properties(VkPhysicalDevice adapter,
                                                 VkPhysicalDeviceProperties *properties) {
    TEST_NEXT(vkGetPhysicalDeviceProperties)(adapter, properties);
    properties->apiVersion = reported_version;
}

static VKAPI_ATTR void VKAPI_CALL old_properties2(VkPhysicalDevice adapter,
                                                  VkPhysicalDeviceProperties2 *properties) {
    TEST_NEXT(vkGetPhysicalDeviceProperties2)(adapter, properties);
    properties->properties.apiVersion = reported_version;
}

TEST(each_misuse_is_named) {
    host *h = host_open();
    host_import(h);
    const wtex_vulkan_import good = h->import;

    h->import.unlock_queue = NULL;
    expect_refusal(h, WTEX_RULE_IMPORT_LOCKING, "unlock_queue");
    h->import.single_threaded = true;
    expect_refusal(h, WTEX_RULE_IMPORT_LOCKING, "unlock_queue");
    h->import.single_threaded = false;
    h->import.lock_queue = NULL;
    expect_refusal(h, WTEX_RULE_IMPORT_LOCKING, "single_threaded");

    h->import = good;
    h->import.enabled = NULL;
    expect_refusal(h, WTEX_RULE_NULL_ARGUMENT, "enabled");
    h->import = good;
    h->import.handles.queue = VK_NULL_HANDLE;
    expect_refusal(h, WTEX_RULE_NULL_ARGUMENT, "queue");
    h->import = good;
    h->import.handles.get_instance_proc_addr = NULL;
    expect_refusal(h, WTEX_RULE_NULL_ARGUMENT, "get_instance_proc_addr");
    h->import = good;
    h->import.handles.queue_family = 15;
    expect_refusal(h, WTEX_RULE_IMPORT_QUEUE_FAMILY, "15");
    h->import = good;

    h->features12.timelineSemaphore = VK_FALSE;
    expect_refusal(h, WTEX_RULE_IMPORT_TIMELINE, "timelineSemaphore");
    h->enabled.pNext = NULL;
    expect_refusal(h, WTEX_RULE_IMPORT_TIMELINE, "timelineSemaphore");
    h->enabled.pNext = &h->features12;
    h->features12.timelineSemaphore = VK_TRUE;

    TEST_INTERCEPT(vkGetPhysicalDeviceProperties, old_properties);
    TEST_INTERCEPT(vkGetPhysicalDeviceProperties2, old_properties2);
    reported_version = VK_API_VERSION_1_1; // where the feature needs its extension
    expect_refusal(h, WTEX_RULE_IMPORT_TIMELINE, "VK_KHR_timeline_semaphore");
    reported_version = VK_API_VERSION_1_0;
    expect_refusal(h, WTEX_RULE_IMPORT_VERSION, "1.0");
    wtex_vulkan_wishes wishes;
    wtex_error error;
    CHECK_EQ(wtex_vulkan_get_wishes(good.handles.get_instance_proc_addr, good.handles.instance,
                                    good.handles.physical_device, &wishes, &error),
             WTEX_UNAVAILABLE);
    reported_version = VK_API_VERSION_1_2;
    check_round_trip(app_start(host_import(h)));
}
