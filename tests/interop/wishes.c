// Merging wtex's wishes into an engine's chain of features, and importing without a create info.
#include "expect.h"
#include "host.h"

#include <string.h>

static size_t count_of(const void *chain, VkStructureType type) {
    size_t count = 0, length = 0;
    for (const VkBaseInStructure *next = chain; next; next = next->pNext) {
        CHECK(++length < 16);
        count += next->sType == type;
    }
    return count;
}

static bool names(const wtex_vulkan_wishes *wishes, const char *extension) {
    for (uint32_t i = 0; i < wishes->extension_count; i++)
        if (strcmp(wishes->extensions[i], extension) == 0)
            return true;
    return false;
}

// A copy of the wishes, whose original is gone.
static wtex_vulkan_wishes *copied_wishes(const host *h) {
    wtex_vulkan_wishes *both = test_alloc(2 * sizeof *both);
    const wtex_vulkan_handles *vk = &h->import.handles;
    EXPECT_OK(wtex_vulkan_get_wishes(vk->get_instance_proc_addr, vk->instance, vk->physical_device,
                                     both, NULL));
    both[1] = both[0];
    memset(both, 0xFF, sizeof *both);
    return &both[1];
}

// The layer objects to a chain that has a feature in two structures.
TEST_LOOP(a_merged_chain_brings_every_feature_and_path, 3) {
    host *h = host_open();
    wtex_vulkan_wishes *wishes = copied_wishes(h);
    h->features12.timelineSemaphore = VK_FALSE;
    VkPhysicalDeviceTimelineSemaphoreFeatures timeline = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_TIMELINE_SEMAPHORE_FEATURES};
    void *const chains[] = {NULL, &timeline, &h->features12};
    VkPhysicalDeviceFeatures2 features = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, chains[_i], {.robustBufferAccess = VK_TRUE}};
    wtex_vulkan_merge_wishes(wishes, &features);
    wtex_vulkan_merge_wishes(wishes, &features);
    CHECK(features.features.robustBufferAccess);
    CHECK_EQ(count_of(&features, timeline.sType), _i != 2);

    h->enabled.pNext = &features;
    h->enabled.enabledExtensionCount = h->import.extension_count = wishes->extension_count;
    h->enabled.ppEnabledExtensionNames = h->import.extensions = wishes->extensions;
    h->import.enabled = NULL;
    h->import.features = &features;
    h->desc.tuning.host_copy = WTEX_PATH_ALWAYS;
    app *a = app_start(host_import(h));
    wtex_features offered = wtex_device_features(test_device());
    CHECK_EQ(wtex_device_features(a->device) & offered, offered);
    wtex_texture *texture = small_texture(a);
    write_small(a, CORNER(texture), pattern(1));
    CHECK_EQ(wtex_device_stats(a->device).host_copies,
             names(wishes, VK_EXT_HOST_IMAGE_COPY_EXTENSION_NAME));
    CHECK_BYTES(read_small(a, CORNER(texture)), pattern(1), BYTES);

    wtex_device *refused;
    wtex_error error;
    h->import.extensions = NULL;
    h->import.extension_count = 1;
    CHECK_EQ(host_try_import(h, &refused, &error), WTEX_TYPE_ERROR);
    CHECK(strstr(error.message, "extensions"));
}

#ifdef VK_VERSION_1_4
TEST(the_structures_of_core_versions_take_the_wishes) {
    host *h = host_open();
    wtex_vulkan_wishes *wishes = copied_wishes(h);
    VkPhysicalDeviceVulkan14Features v14 = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_4_FEATURES};
    VkPhysicalDeviceVulkan13Features v13 = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES,
                                            &v14, .dynamicRendering = VK_TRUE};
    VkPhysicalDeviceVulkan12Features v12 = {h->features12.sType, &v13};
    VkPhysicalDeviceFeatures2 features = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, &v12};
    wtex_vulkan_merge_wishes(NULL, &features);
    wtex_vulkan_merge_wishes(wishes, NULL);
    wtex_vulkan_merge_wishes(wishes, &features);
    CHECK(v12.timelineSemaphore && v13.dynamicRendering && !v12.bufferDeviceAddress);
    CHECK_EQ(v14.hostImageCopy, names(wishes, VK_EXT_HOST_IMAGE_COPY_EXTENSION_NAME));
    CHECK_EQ(count_of(&features, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_HOST_IMAGE_COPY_FEATURES), 0);
    CHECK_EQ(count_of(&features, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_TIMELINE_SEMAPHORE_FEATURES), 0);
}
#endif
