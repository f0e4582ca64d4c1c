// Faults that the WebGPU CTS found.
#include "calls.h"

#define ALLOCATION_LIMIT ((VkDeviceSize)512 << 20)

static VkDeviceSize largest_allocation;
static bool images_are_huge;

static VKAPI_ATTR void VKAPI_CALL properties_with_limit(VkPhysicalDevice physical,
                                                        VkPhysicalDeviceProperties2 *properties) {
    TEST_NEXT(vkGetPhysicalDeviceProperties2)(physical, properties);
    for (VkBaseOutStructure *s = properties->pNext; s; s = s->pNext) {
        if (s->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MAINTENANCE_3_PROPERTIES)
            ((VkPhysicalDeviceMaintenance3Properties *)s)->maxMemoryAllocationSize =
                ALLOCATION_LIMIT;
        if (s->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_PROPERTIES)
            ((VkPhysicalDeviceVulkan11Properties *)s)->maxMemoryAllocationSize = ALLOCATION_LIMIT;
    }
}

static void inflate(VkMemoryRequirements *needs) {
    if (images_are_huge)
        needs->size = ALLOCATION_LIMIT + needs->alignment;
}

static VKAPI_ATTR void VKAPI_CALL huge_needs(VkDevice device, VkImage image,
                                             VkMemoryRequirements *needs) {
    TEST_NEXT(vkGetImageMemoryRequirements)(device, image, needs);
    inflate(needs);
}

static VKAPI_ATTR void VKAPI_CALL huge_needs2(VkDevice device,
                                              const VkImageMemoryRequirementsInfo2 *info,
                                              VkMemoryRequirements2 *needs) {
    TEST_NEXT(vkGetImageMemoryRequirements2)(device, info, needs);
    inflate(&needs->memoryRequirements);
}

static VKAPI_ATTR VkResult VKAPI_CALL noted_allocation(VkDevice device,
                                                       const VkMemoryAllocateInfo *info,
                                                       const VkAllocationCallbacks *allocator,
                                                       VkDeviceMemory *memory) {
    if (info->allocationSize > largest_allocation)
        largest_allocation = info->allocationSize;
    return TEST_NEXT(vkAllocateMemory)(device, info, allocator, memory);
}

// SwiftShader keeps a decoded copy in each compressed image, so 36 MB of ASTC can need 1.3 GB.
TEST(an_image_that_needs_more_than_one_allocation_may_hold_is_out_of_memory) {
    largest_allocation = 0;
    images_are_huge = false;
    TEST_INTERCEPT(vkGetPhysicalDeviceProperties2, properties_with_limit);
    TEST_INTERCEPT(vkGetImageMemoryRequirements, huge_needs);
    TEST_INTERCEPT(vkGetImageMemoryRequirements2, huge_needs2);
    TEST_INTERCEPT(vkAllocateMemory, noted_allocation);
    wtex_device *device = own_device();
    twin *kept = twin_new(device, (wtex_texture_desc){.size = {64, 64}, RGBA8});
    twin_fill(kept);

    images_are_huge = true;
    EXPECT_ERROR(wtex_texture_resize(kept->handle, 256, 256), WTEX_OUT_OF_MEMORY);
    images_are_huge = false;
    CHECK(largest_allocation > 0 && largest_allocation <= ALLOCATION_LIMIT);
    twin_check(kept);
}
