// wtex_vulkan_options: what the rules need to know of them, and the form that the back end keeps.
#include "api/objects.h"

// Each list names what wtex's own commands and memory are known to work with. Sparse and protected
// resources, for example, need memory of another kind.
static VkImageUsageFlags possible_image_usage(const wtex_texture_info *texture) {
    VkImageUsageFlags usage =
        VK_IMAGE_USAGE_INPUT_ATTACHMENT_BIT |
        wtex_vk_usage(WTEX_USAGE_RENDER_ATTACHMENT, &wtex_formats[texture->format]);
    if (texture->usage & WTEX_USAGE_TRANSIENT_ATTACHMENT)
        return usage;
    usage |= VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT |
             VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_ATTACHMENT_FEEDBACK_LOOP_BIT_EXT;
    if (texture->sample_count > 1)
        return usage;
    usage |= VK_IMAGE_USAGE_STORAGE_BIT;
    if (texture->dimension == WTEX_DIMENSION_2D)
        usage |= VK_IMAGE_USAGE_FRAGMENT_SHADING_RATE_ATTACHMENT_BIT_KHR |
                 VK_IMAGE_USAGE_FRAGMENT_DENSITY_MAP_BIT_EXT;
    return usage;
}

static VkImageCreateFlags possible_image_flags(const wtex_context *context,
                                               const wtex_texture_info *texture,
                                               VkImageCreateFlags wanted) {
    VkImageCreateFlags flags =
        VK_IMAGE_CREATE_MUTABLE_FORMAT_BIT | VK_IMAGE_CREATE_EXTENDED_USAGE_BIT;
    if (wtex_formats[texture->format].block_width > 1 &&
        (wanted & VK_IMAGE_CREATE_MUTABLE_FORMAT_BIT))
        flags |= VK_IMAGE_CREATE_BLOCK_TEXEL_VIEW_COMPATIBLE_BIT;
    if (texture->dimension == WTEX_DIMENSION_3D && context->enabled.subset.slice_views)
        flags |=
            VK_IMAGE_CREATE_2D_ARRAY_COMPATIBLE_BIT | VK_IMAGE_CREATE_2D_VIEW_COMPATIBLE_BIT_EXT;
    if (texture->dimension == WTEX_DIMENSION_2D && texture->size.depth >= 6 &&
        texture->size.width == texture->size.height)
        flags |= VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT;
    return flags;
}

static const VkBufferUsageFlags possible_buffer_usage =
    VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT |
    VK_BUFFER_USAGE_UNIFORM_TEXEL_BUFFER_BIT | VK_BUFFER_USAGE_STORAGE_TEXEL_BUFFER_BIT |
    VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT |
    VK_BUFFER_USAGE_INDEX_BUFFER_BIT | VK_BUFFER_USAGE_VERTEX_BUFFER_BIT |
    VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT | VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT |
    VK_BUFFER_USAGE_CONDITIONAL_RENDERING_BIT_EXT |
    VK_BUFFER_USAGE_TRANSFORM_FEEDBACK_BUFFER_BIT_EXT |
    VK_BUFFER_USAGE_TRANSFORM_FEEDBACK_COUNTER_BUFFER_BIT_EXT |
    VK_BUFFER_USAGE_ACCELERATION_STRUCTURE_BUILD_INPUT_READ_ONLY_BIT_KHR |
    VK_BUFFER_USAGE_ACCELERATION_STRUCTURE_STORAGE_BIT_KHR |
    VK_BUFFER_USAGE_SHADER_BINDING_TABLE_BIT_KHR |
    VK_BUFFER_USAGE_SAMPLER_DESCRIPTOR_BUFFER_BIT_EXT |
    VK_BUFFER_USAGE_RESOURCE_DESCRIPTOR_BUFFER_BIT_EXT;

static wtex_status resolve(wtex_call *call, const wtex_vulkan_options *options,
                           wtex_options_info *facts, wtex_extras *extras) {
    const wtex_context *context = &wtex_gpu_of(call)->context;
    facts->queue_family_count = options->queue_family_count;
    facts->queue_families = options->queue_families;
    facts->adapter_families = context->adapter.family_count;
    uint32_t families;
    WTEX_TRY(wtex_validate_options(call->name, facts, &families, &call->error));
    uint32_t own = 1U << context->import.handles.queue_family;
    *extras = (wtex_extras){options->usage, options->flags, families & ~own ? families | own : 0};
    return WTEX_OK;
}

wtex_status wtex_resolve_texture_options(wtex_call *call, const wtex_texture_info *texture,
                                         const wtex_vulkan_options *options, wtex_extras *extras) {
    const wtex_gpu *gpu = wtex_gpu_of(call);
    wtex_options_info facts = {.label = texture->label,
                               .unfit_usage = options->usage & ~possible_image_usage(texture),
                               .unfit_flags =
                                   options->flags &
                                   ~possible_image_flags(&gpu->context, texture, options->flags)};
    WTEX_TRY(resolve(call, options, &facts, extras));
    if (!options->resting_layout)
        return WTEX_OK;
    wtex_layout_info resting = wtex_describe_layout(gpu, texture, options->resting_layout);
    return wtex_validate_layout(call->name, "resting_layout", texture,
                                texture->usage |
                                    wtex_usage_from_vk(options->usage, texture->format),
                                &resting, &call->error);
}

wtex_status wtex_resolve_buffer_options(wtex_call *call, const wtex_buffer_info *buffer,
                                        const wtex_vulkan_options *options, wtex_extras *extras) {
    wtex_options_info facts = {.label = buffer->label,
                               .of_buffer = true,
                               .unfit_usage = options->usage & ~possible_buffer_usage,
                               .unfit_flags = options->flags,
                               .lacks_device_address =
                                   (options->usage & VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT) &&
                                   !wtex_gpu_of(call)->context.enabled.device_address};
    return resolve(call, options, &facts, extras);
}
