// Moves with what an engine adds to WebGPU: Vulkan options, labels, debug groups and shared
// handles.
#include "world.h"

#include <string.h>

// Only bits of core Vulkan, since the application answers for enabling an extension's.
const wtex_vulkan_options *any_options(bool of_buffer) {
    static const VkFlags image_flags[] = {
        VK_IMAGE_CREATE_MUTABLE_FORMAT_BIT,
        VK_IMAGE_CREATE_MUTABLE_FORMAT_BIT | VK_IMAGE_CREATE_EXTENDED_USAGE_BIT,
        VK_IMAGE_CREATE_MUTABLE_FORMAT_BIT | VK_IMAGE_CREATE_BLOCK_TEXEL_VIEW_COMPATIBLE_BIT,
        VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT,
        VK_IMAGE_CREATE_2D_ARRAY_COMPATIBLE_BIT,
        VK_IMAGE_CREATE_SPARSE_BINDING_BIT};
    static wtex_vulkan_options options;
    static uint32_t families[3];
    if (below(4) != 3)
        return NULL;
    options = (wtex_vulkan_options){.usage = below(4) == 3 ? 0 : 1U << below(of_buffer ? 9 : 8),
                                    .queue_family_count = below(COUNT_OF(families) + 1)};
    if (hostile())
        options.usage |= coin() ? 1U << 31 : VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT;
    if (of_buffer ? hostile() : coin())
        options.flags = image_flags[below(COUNT_OF(image_flags))];
    if (below(4) == 3)
        options.resting_layout = any_layout();
    uint32_t *first = families + COUNT_OF(families) - options.queue_family_count;
    for (uint32_t i = 0; i < options.queue_family_count; i++)
        first[i] = hostile() ? 31 + below(1000) : device_host(world.home)->queue_family;
    options.queue_families = OR_NULL(first);
    return &options;
}

void move_relabel(void) {
    wtex_texture *texture = ANY(textures);
    const char *label = coin() ? any_label() : wtex_texture_describe(texture).label;
    if (accepted(wtex_texture_set_label(texture, label)))
        REQUIRE(strlen(wtex_texture_describe(texture).label) <= 255);
    accepted(wtex_view_set_label(ANY(views), any_label()));
    accepted(wtex_buffer_set_label(ANY(buffers), any_label()));
}

// A group is usually closed, around one command.
void move_debug_group(void) {
    uint32_t slot = ANY_SLOT(encoders), depth = hostile() ? 40 : 1 + below(2);
    for (uint32_t i = 0; i < depth; i++)
        accepted(wtex_push_debug_group(OR_NULL(world.encoders[slot].handle),
                                       coin() ? "group" : any_label()));
    (coin() ? move_copy_bytes : move_clear_attachment)();
    for (uint32_t i = hostile() ? 1 : 0; i < depth; i++)
        accepted(wtex_pop_debug_group(OR_NULL(world.encoders[slot].handle)));
}

void move_share(void) {
    wtex_device *device = any_device();
    wtex_texture *texture = ANY(textures);
    wtex_view *view = ANY(views);
    wtex_buffer *buffer = ANY(buffers);
    wtex_device_retain(device);
    wtex_texture_retain(texture);
    wtex_view_retain(view);
    wtex_buffer_retain(buffer);
    (coin() ? move_change_texture : move_change_buffer)(); // which may release the slot's handle
    REQUIRE(wtex_texture_bytes(texture) <= 16U << 20);
    REQUIRE(wtex_format_from_vk(wtex_texture_vk_format(texture)) ||
            !wtex_texture_vk_format(texture));
    REQUIRE(wtex_format_from_vk(near(below(200))) <= WTEX_FORMAT_LAST);
    REQUIRE(wtex_format_from_wgpu(near(below(110)), near(coin() ? 0x5F : 0x65)) <=
            WTEX_FORMAT_LAST);
    wtex_stats stats = wtex_device_stats(device);
    REQUIRE(stats.used_bytes <= stats.reserved_bytes);
    wtex_buffer_release(buffer);
    wtex_view_release(view);
    wtex_texture_release(texture);
    wtex_device_release(device);
}
