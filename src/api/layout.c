// What the rules need to know of Vulkan's layouts and usage flags.
#include "api/objects.h"

#define DEPTH_OR_STENCIL (WTEX_PLANE_DEPTH | WTEX_PLANE_STENCIL)
#define ATTACHMENT WTEX_USAGE_RENDER_ATTACHMENT

// What a layout needs besides usage and planes.
typedef enum condition {
    ALWAYS,
    SWAPCHAIN,
    DEPTH_ALONE,
    SYNCHRONIZATION_2
} condition;

static const struct {
    wtex_layout_info info;
    condition condition;
} layouts[] = {
#define LAYOUT(name, usage, planes, condition)                                                     \
    { {VK_IMAGE_LAYOUT_##name, #name, usage, planes}, condition }
    LAYOUT(GENERAL, 0, 0, ALWAYS),
    LAYOUT(COLOR_ATTACHMENT_OPTIMAL, ATTACHMENT, WTEX_PLANE_COLOR, ALWAYS),
    LAYOUT(DEPTH_STENCIL_ATTACHMENT_OPTIMAL, ATTACHMENT, DEPTH_OR_STENCIL, ALWAYS),
    LAYOUT(DEPTH_STENCIL_READ_ONLY_OPTIMAL, ATTACHMENT, DEPTH_OR_STENCIL, ALWAYS),
    LAYOUT(DEPTH_READ_ONLY_STENCIL_ATTACHMENT_OPTIMAL, ATTACHMENT, DEPTH_OR_STENCIL, ALWAYS),
    LAYOUT(DEPTH_ATTACHMENT_STENCIL_READ_ONLY_OPTIMAL, ATTACHMENT, DEPTH_OR_STENCIL, ALWAYS),
    LAYOUT(DEPTH_ATTACHMENT_OPTIMAL, ATTACHMENT, WTEX_PLANE_DEPTH, DEPTH_ALONE),
    LAYOUT(DEPTH_READ_ONLY_OPTIMAL, ATTACHMENT, WTEX_PLANE_DEPTH, DEPTH_ALONE),
    LAYOUT(SHADER_READ_ONLY_OPTIMAL, WTEX_USAGE_TEXTURE_BINDING, 0, ALWAYS),
    LAYOUT(TRANSFER_SRC_OPTIMAL, WTEX_USAGE_COPY_SRC, 0, ALWAYS),
    LAYOUT(TRANSFER_DST_OPTIMAL, WTEX_USAGE_COPY_DST, 0, ALWAYS),
    LAYOUT(ATTACHMENT_OPTIMAL, ATTACHMENT, 0, SYNCHRONIZATION_2),
    LAYOUT(READ_ONLY_OPTIMAL, WTEX_USAGE_TEXTURE_BINDING, 0, SYNCHRONIZATION_2),
    LAYOUT(PRESENT_SRC_KHR, 0, WTEX_PLANE_COLOR, SWAPCHAIN),
#undef LAYOUT
};

wtex_layout_info wtex_describe_layout(const wtex_gpu *gpu, const wtex_texture_info *texture,
                                      VkImageLayout layout) {
    const wtex_format_info *format_info = wtex_format_lookup(texture->format);
    const bool met[] = {[ALWAYS] = true,
                        [SWAPCHAIN] = texture->swapchain,
                        [DEPTH_ALONE] = gpu->context.depth_layouts && format_info &&
                                        !(format_info->planes & WTEX_PLANE_STENCIL),
                        [SYNCHRONIZATION_2] = gpu->context.enabled.synchronization_2};
    for (size_t i = 0; i < WTEX_LENGTH(layouts); i++)
        if (layouts[i].info.value == layout && met[layouts[i].condition])
            return layouts[i].info;
    return (wtex_layout_info){.value = layout};
}

wtex_usage wtex_usage_from_vk(VkImageUsageFlags usage, wtex_format format) {
    wtex_usage bits = 0;
    for (wtex_usage bit = 1; bit <= ATTACHMENT; bit *= 2)
        if (usage & wtex_vk_usage(bit, &wtex_formats[format]))
            bits |= bit;
    return bits |
           (usage & VK_IMAGE_USAGE_TRANSIENT_ATTACHMENT_BIT ? WTEX_USAGE_TRANSIENT_ATTACHMENT : 0);
}
