// What the application's own commands may do with a resource once wtex is done with it. A barrier
// empties a cache for each kind of access that it names, so it should name no more than these.
#include "vk/plan/state.h"

#define ANY_ACCESS (VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT)
#define SHADER_ACCESS (VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_SHADER_WRITE_BIT)

typedef struct allowance {
    VkFlags usage;
    VkAccessFlags access;
} allowance;

// A usage that no row names, such as an extension's, may allow anything.
static VkAccessFlags allowed_by(VkFlags usage, const allowance *rows, size_t count) {
    VkAccessFlags access = 0;
    for (size_t i = 0; i < count; i++) {
        access |= usage & rows[i].usage ? rows[i].access : 0;
        usage &= ~rows[i].usage;
    }
    return usage ? access | ANY_ACCESS : access;
}

VkAccessFlags wtex_later_image_access(const wtex_vk_image *image) {
    static const allowance rows[] = {
        {VK_IMAGE_USAGE_TRANSFER_SRC_BIT, VK_ACCESS_TRANSFER_READ_BIT},
        {VK_IMAGE_USAGE_TRANSFER_DST_BIT, VK_ACCESS_TRANSFER_WRITE_BIT},
        {VK_IMAGE_USAGE_SAMPLED_BIT, VK_ACCESS_SHADER_READ_BIT},
        {VK_IMAGE_USAGE_STORAGE_BIT, SHADER_ACCESS},
        {VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT,
         VK_ACCESS_COLOR_ATTACHMENT_READ_BIT | VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT},
        // Vulkan counts a resolve of depth or stencil as an access to a colour attachment.
        {VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT,
         VK_ACCESS_DEPTH_STENCIL_ATTACHMENT_READ_BIT |
             VK_ACCESS_DEPTH_STENCIL_ATTACHMENT_WRITE_BIT | VK_ACCESS_COLOR_ATTACHMENT_READ_BIT |
             VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT},
        {VK_IMAGE_USAGE_HOST_TRANSFER_BIT_EXT, WTEX_HOST_ACCESS}};
    // The application may have told wtex only part of a wrapped image's usage, and may map it.
    if (!image->memory)
        return ANY_ACCESS | WTEX_HOST_ACCESS;
    // Advanced blending has an access of its own, which only a device with that extension may name.
    const bool may_blend = (image->usage & VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT) &&
                           image->resource.use.final != VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL;
    return allowed_by(image->usage, rows, WTEX_LENGTH(rows)) |
           (may_blend ? VK_ACCESS_MEMORY_READ_BIT : 0);
}

VkAccessFlags wtex_later_access(const wtex_plan *plan) {
    static const allowance rows[] = {
        {VK_BUFFER_USAGE_TRANSFER_SRC_BIT, VK_ACCESS_TRANSFER_READ_BIT},
        {VK_BUFFER_USAGE_TRANSFER_DST_BIT, VK_ACCESS_TRANSFER_WRITE_BIT},
        {VK_BUFFER_USAGE_INDEX_BUFFER_BIT, VK_ACCESS_INDEX_READ_BIT},
        {VK_BUFFER_USAGE_VERTEX_BUFFER_BIT, VK_ACCESS_VERTEX_ATTRIBUTE_READ_BIT},
        {VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT, VK_ACCESS_UNIFORM_READ_BIT},
        {VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT, VK_ACCESS_INDIRECT_COMMAND_READ_BIT},
        {VK_BUFFER_USAGE_STORAGE_BUFFER_BIT, SHADER_ACCESS}};
    VkAccessFlags access = 0;
    VkBufferUsageFlags usage = 0;
    for (size_t i = 0; i < plan->images.count; i++)
        access |= wtex_later_image_access(plan->images.at[i]);
    for (size_t i = 0; i < plan->buffers.count; i++) {
        const wtex_vk_buffer *buffer = plan->buffers.at[i];
        usage |= buffer->lent_usage;
        if (buffer->is_block ? wtex_staging_block_reaches_host((const wtex_staging_block *)buffer)
                             : buffer->mapped != NULL)
            access |= WTEX_HOST_ACCESS;
    }
    return access | allowed_by(usage, rows, WTEX_LENGTH(rows));
}
