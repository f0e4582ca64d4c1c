// What wtex asks of a VkDevice, and the merging of that into the application's chain of features.
#include "base/base.h"
#include "vk/device/abilities.h"

#include <stddef.h>
#include <string.h>

// Each feature structure is a header and then a row of VkBool32. They are reached as bytes, since
// the application's structures and the wishes' storage have many types.
#define FIRST_FEATURE sizeof(VkBaseOutStructure)

typedef VkPhysicalDeviceTimelineSemaphoreFeatures timeline_features;
typedef VkPhysicalDeviceHostImageCopyFeaturesEXT host_copy_features;

// What `storage` holds. A structure that is not wished for is all zero.
typedef struct stored {
    timeline_features timeline;
    host_copy_features host_copy;
    wtex_subset subset;
} stored;
_Static_assert(sizeof(stored) <= sizeof((wtex_vulkan_wishes){0}.storage), "the structures fit");

static char *stored_at(wtex_vulkan_wishes *wishes, size_t offset) {
    return (char *)wishes->storage + offset;
}

void wtex_wish_for(const wtex_abilities *supported, uint32_t version, wtex_vulkan_wishes *wishes) {
    const VkPhysicalDeviceFeatures *has = &supported->features;
    *wishes = (wtex_vulkan_wishes){
        .features = {.imageCubeArray = has->imageCubeArray,
                     .textureCompressionBC = has->textureCompressionBC,
                     .textureCompressionETC2 = has->textureCompressionETC2,
                     .textureCompressionASTC_LDR = has->textureCompressionASTC_LDR,
                     .shaderStorageImageWriteWithoutFormat =
                         has->shaderStorageImageWriteWithoutFormat}};
    // Vulkan demands that the subset be enabled wherever it is listed. There are four at most.
    uint32_t wanted = WTEX_EXT_SUBSET;
    if (version < VK_API_VERSION_1_2)
        wanted |= WTEX_EXT_TIMELINE | WTEX_EXT_FORMAT_LIST | WTEX_EXT_FLOAT_CONTROLS;
    else if (supported->host_copy)
        wanted |= WTEX_HOST_COPY_EXTENSIONS;
    wishes->extension_count =
        wtex_extension_names(wanted & supported->extensions, wishes->extensions);

    stored all = {
        .timeline = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_TIMELINE_SEMAPHORE_FEATURES, NULL, VK_TRUE}};
    if (supported->host_copy) {
        all.host_copy = (host_copy_features){
            VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_HOST_IMAGE_COPY_FEATURES_EXT, NULL, VK_TRUE};
        wishes->next = stored_at(wishes, offsetof(stored, host_copy));
    }
    if (supported->extensions & WTEX_EXT_SUBSET) {
        all.subset = supported->subset; // all of it, since a chain may hold only one
        all.subset.next = wishes->next;
        wishes->next = stored_at(wishes, offsetof(stored, subset));
    }
    memcpy(wishes->storage, &all, sizeof all);
}

static VkBaseOutStructure header_of(const char *structure) {
    VkBaseOutStructure header;
    memcpy(&header, structure, sizeof header);
    return header;
}

static char *find(char *chain, VkStructureType type) {
    while (chain && header_of(chain).sType != type)
        chain = (char *)header_of(chain).pNext;
    return chain;
}

static void turn_on(char *features, const char *wished, size_t bytes) {
    for (size_t i = 0; i < bytes; i++)
        features[i] = (char)(features[i] | wished[i]);
}

// One stored structure. Vulkan forbids it in a chain that has the structure of the core version
// which took it in, so there its one feature is set at `core_offset` instead.
typedef struct wish {
    size_t offset, count;
    VkStructureType core_type;
    size_t core_offset; // 0 if no version has taken it in
} wish;

static void merge(const wish *one, char *own, VkPhysicalDeviceFeatures2 *features) {
    VkBaseOutStructure header = header_of(own);
    if (!header.sType)
        return;
    char *core = one->core_offset ? find(features->pNext, one->core_type) : NULL;
    char *same = find(features->pNext, header.sType);
    if (core || same) {
        turn_on(core ? core + one->core_offset : same + FIRST_FEATURE, own + FIRST_FEATURE,
                one->count * sizeof(VkBool32));
        return;
    }
    header.pNext = features->pNext;
    features->pNext = memcpy(own, &header, sizeof header);
}

void wtex_vulkan_merge_wishes(wtex_vulkan_wishes *wishes, VkPhysicalDeviceFeatures2 *features) {
    static const wish list[] = {
        {offsetof(stored, timeline), 1, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES,
         offsetof(VkPhysicalDeviceVulkan12Features, timelineSemaphore)},
#ifdef VK_VERSION_1_4
        {offsetof(stored, host_copy), 1, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_4_FEATURES,
         offsetof(VkPhysicalDeviceVulkan14Features, hostImageCopy)},
#else
        {offsetof(stored, host_copy), 1},
#endif
        {offsetof(stored, subset), WTEX_SUBSET_FEATURE_COUNT}};
    if (!wishes || !features)
        return;
    turn_on((char *)&features->features, (const char *)&wishes->features, sizeof wishes->features);
    for (size_t i = 0; i < WTEX_LENGTH(list); i++)
        merge(&list[i], stored_at(wishes, list[i].offset), features);
}
