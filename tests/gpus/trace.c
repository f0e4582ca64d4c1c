#include "trace.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static char record[1 << 16];
static size_t length;

void trace(const char *format, ...) {
    char word[128];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(word, sizeof word, format, arguments);
    va_end(arguments);
    if (length + sizeof word < sizeof record)
        length += (size_t)snprintf(record + length, sizeof word + 1, "%s ", word);
}

void trace_forget(void) {
    record[length = 0] = '\0';
}

unsigned count_calls(const char *text) {
    CHECK_MSG(length < sizeof record / 2, "the trace is too long");
    unsigned count = 0;
    for (const char *at = record; (at = strstr(at, text)) != NULL; at++)
        count++;
    return count;
}

void check_calls(const char *file, int line, const char *text, unsigned times) {
    if (count_calls(text) != times)
        test_fail(file, line, "\"%s\" is there %u times, not %u: %.700s", text, count_calls(text),
                  times, record);
}

// Defines a command that adds a word and then carries on.
#define TRACED(name, parameters, arguments, ...)                                                   \
    static VKAPI_ATTR void VKAPI_CALL traced_##name parameters {                                   \
        trace(__VA_ARGS__);                                                                        \
        TEST_NEXT(name) arguments;                                                                 \
    }
#define TRACED_RESULT(name, parameters, arguments, ...)                                            \
    static VKAPI_ATTR VkResult VKAPI_CALL traced_##name parameters {                               \
        trace(__VA_ARGS__);                                                                        \
        return TEST_NEXT(name) arguments;                                                          \
    }
#define TRACED_CREATE(name, info_type, handle_type, ...)                                           \
    TRACED_RESULT(name,                                                                            \
                  (VkDevice device, const info_type *info, const VkAllocationCallbacks *allocator, \
                   handle_type *out),                                                              \
                  (device, info, allocator, out), __VA_ARGS__)

static bool chain_has(const void *chain, VkStructureType type) {
    const VkBaseInStructure *next = chain;
    while (next && next->sType != type)
        next = next->pNext;
    return next != NULL;
}

static const char *listed(const void *chain) {
    return chain_has(chain, VK_STRUCTURE_TYPE_IMAGE_FORMAT_LIST_CREATE_INFO) ? "listed" : "plain";
}

static uint32_t layers_of(const VkBufferImageCopy *region) {
    return region->imageSubresource.layerCount * region->imageExtent.depth;
}

// Whether SPIR-V has OpExecutionMode RoundingModeRTE 32.
static bool rounds(const VkShaderModuleCreateInfo *info) {
    const uint32_t *code = info->pCode;
    for (size_t at = 5; at < info->codeSize / 4; at += code[at] >> 16)
        if (code[at] == (4 << 16 | 16) && code[at + 2] == 4462 && code[at + 3] == 32)
            return true;
    return false;
}

static uint32_t constant(const VkComputePipelineCreateInfo *info, uint32_t id) {
    const VkSpecializationInfo *all = info->stage.pSpecializationInfo;
    uint32_t value = UINT32_MAX;
    for (uint32_t i = 0; i < all->mapEntryCount; i++)
        if (all->pMapEntries[i].constantID == id)
            memcpy(&value, (const char *)all->pData + all->pMapEntries[i].offset, sizeof value);
    return value;
}

// clang-format off
TRACED_RESULT(vkBeginCommandBuffer, (VkCommandBuffer c, const VkCommandBufferBeginInfo *info),
              (c, info), "begin")
TRACED(vkCmdPipelineBarrier,
       (VkCommandBuffer c, VkPipelineStageFlags from, VkPipelineStageFlags to,
        VkDependencyFlags flags, uint32_t m, const VkMemoryBarrier *memory, uint32_t b,
        const VkBufferMemoryBarrier *buffers, uint32_t i, const VkImageMemoryBarrier *images),
       (c, from, to, flags, m, memory, b, buffers, i, images), "%s", i ? "transition" : "barrier")
TRACED(vkCmdBeginRenderPass,
       (VkCommandBuffer c, const VkRenderPassBeginInfo *info, VkSubpassContents contents),
       (c, info, contents), "pass(%u)", info->renderArea.extent.width)
TRACED(vkCmdEndRenderPass, (VkCommandBuffer c), (c), "done")
TRACED(vkCmdBeginQuery,
       (VkCommandBuffer c, VkQueryPool pool, uint32_t query, VkQueryControlFlags flags),
       (c, pool, query, flags), "query")
TRACED(vkCmdDispatch, (VkCommandBuffer c, uint32_t x, uint32_t y, uint32_t z), (c, x, y, z),
       "dispatch(%u,%u)", x, y)
TRACED(vkCmdFillBuffer,
       (VkCommandBuffer c, VkBuffer buffer, VkDeviceSize at, VkDeviceSize size, uint32_t value),
       (c, buffer, at, size, value), "fill(%u,%u)", (unsigned)at, (unsigned)size)
TRACED(vkCmdClearColorImage,
       (VkCommandBuffer c, VkImage image, VkImageLayout layout, const VkClearColorValue *value,
        uint32_t n, const VkImageSubresourceRange *ranges),
       (c, image, layout, value, n, ranges), "zero(mip=%u)", ranges->baseMipLevel)
TRACED(vkCmdDraw, (VkCommandBuffer c, uint32_t corners, uint32_t n, uint32_t a, uint32_t b),
       (c, corners, n, a, b), "draw(%u)", n)
TRACED(vkCmdCopyBuffer,
       (VkCommandBuffer c, VkBuffer from, VkBuffer to, uint32_t n, const VkBufferCopy *regions),
       (c, from, to, n, regions), "move(regions=%u)", n)
TRACED(vkCmdUpdateBuffer,
       (VkCommandBuffer c, VkBuffer buffer, VkDeviceSize at, VkDeviceSize size, const void *data),
       (c, buffer, at, size, data), "inline(%u)", (unsigned)size)
TRACED(vkCmdCopyImage,
       (VkCommandBuffer c, VkImage from, VkImageLayout a, VkImage to, VkImageLayout b, uint32_t n,
        const VkImageCopy *regions),
       (c, from, a, to, b, n, regions), "copy")
TRACED(vkCmdCopyBufferToImage,
       (VkCommandBuffer c, VkBuffer from, VkImage to, VkImageLayout layout, uint32_t n,
        const VkBufferImageCopy *regions),
       (c, from, to, layout, n, regions), "upload(layers=%u,row=%u,offset%%64=%u)",
       layers_of(&regions[n - 1]), regions[n - 1].bufferRowLength,
       (unsigned)(regions[n - 1].bufferOffset % 64))
TRACED(vkCmdCopyImageToBuffer,
       (VkCommandBuffer c, VkImage from, VkImageLayout layout, VkBuffer to, uint32_t n,
        const VkBufferImageCopy *regions),
       (c, from, layout, to, n, regions), "download(layers=%u)", layers_of(regions))
TRACED_RESULT(vkCopyMemoryToImageEXT, (VkDevice device, const VkCopyMemoryToImageInfoEXT *info),
              (device, info), "host_write")
TRACED_RESULT(vkCopyImageToMemoryEXT, (VkDevice device, const VkCopyImageToMemoryInfoEXT *info),
              (device, info), "host_read")
TRACED_RESULT(vkFlushMappedMemoryRanges,
              (VkDevice device, uint32_t n, const VkMappedMemoryRange *ranges),
              (device, n, ranges), "flush")
TRACED_RESULT(vkCreateComputePipelines,
              (VkDevice device, VkPipelineCache cache, uint32_t n,
               const VkComputePipelineCreateInfo *info, const VkAllocationCallbacks *allocator,
               VkPipeline *out),
              (device, cache, n, info, allocator, out), "pipeline(own_packing=%u,group=32x%u=%u)",
              constant(info, 4), constant(info, 5), constant(info, 6))
TRACED_CREATE(vkCreateShaderModule, VkShaderModuleCreateInfo, VkShaderModule,
              "shader(rounds=%d)", rounds(info))
TRACED_CREATE(vkCreateRenderPass, VkRenderPassCreateInfo, VkRenderPass,
              "make_pass(resolves=%d)", info->pSubpasses->pResolveAttachments != NULL)
TRACED_CREATE(vkCreateImage, VkImageCreateInfo, VkImage,
              "image(%s,flags=%u)", listed(info->pNext), info->flags)
TRACED_CREATE(vkAllocateMemory, VkMemoryAllocateInfo, VkDeviceMemory, "memory(%s,type=%u)",
              info->allocationSize < 1U << 20 ? "small" : "large", info->memoryTypeIndex)
// clang-format on

static VKAPI_ATTR VkResult VKAPI_CALL traced_vkGetPhysicalDeviceImageFormatProperties2(
    VkPhysicalDevice adapter, const VkPhysicalDeviceImageFormatInfo2 *info,
    VkImageFormatProperties2 *out) {
    if (info->usage & VK_IMAGE_USAGE_HOST_TRANSFER_BIT_EXT)
        trace("host_cost(%s)", listed(info->pNext));
    return TEST_NEXT(vkGetPhysicalDeviceImageFormatProperties2)(adapter, info, out);
}

void trace_start(void) {
    trace_forget();
#define FOLLOW(name) TEST_INTERCEPT(name, traced_##name)
    FOLLOW(vkBeginCommandBuffer);
    FOLLOW(vkCmdPipelineBarrier);
    FOLLOW(vkCmdBeginRenderPass);
    FOLLOW(vkCmdEndRenderPass);
    FOLLOW(vkCmdBeginQuery);
    FOLLOW(vkCmdDispatch);
    FOLLOW(vkCmdFillBuffer);
    FOLLOW(vkCmdClearColorImage);
    FOLLOW(vkCmdDraw);
    FOLLOW(vkCmdCopyBuffer);
    FOLLOW(vkCmdUpdateBuffer);
    FOLLOW(vkCmdCopyImage);
    FOLLOW(vkCmdCopyBufferToImage);
    FOLLOW(vkCmdCopyImageToBuffer);
    FOLLOW(vkCopyMemoryToImageEXT);
    FOLLOW(vkCopyImageToMemoryEXT);
    FOLLOW(vkFlushMappedMemoryRanges);
    FOLLOW(vkCreateComputePipelines);
    FOLLOW(vkCreateShaderModule);
    FOLLOW(vkCreateRenderPass);
    FOLLOW(vkCreateImage);
    FOLLOW(vkAllocateMemory);
    FOLLOW(vkGetPhysicalDeviceImageFormatProperties2);
#undef FOLLOW
}
