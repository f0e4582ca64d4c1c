#include "shaders.h"

static uint32_t mip_side(uint32_t side, uint32_t mip) {
    return side >> mip ? side >> mip : 1;
}

surface surface_of(wtex_texture *texture, const wtex_view_desc *desc) {
    surface s = {.format = wtex_texture_vk_format(texture),
                 .layout = wtex_texture_vk_layout(texture)};
    if (desc)
        EXPECT_OK(wtex_view_vk_view(test_view(texture, desc), &s.view));
    else
        EXPECT_OK(wtex_texture_vk_view(texture, &s.view));

    wtex_texture_desc whole = wtex_texture_describe(texture);
    wtex_view_desc part = desc ? *desc : (wtex_view_desc){0};
    if (part.format == WTEX_FORMAT_RGBA8_UNORM)
        s.format = VK_FORMAT_R8G8B8A8_UNORM;
    if (part.format == WTEX_FORMAT_RGBA8_UNORM_SRGB)
        s.format = VK_FORMAT_R8G8B8A8_SRGB;
    s.size = (VkExtent3D){mip_side(whole.size.width, part.base_mip_level),
                          mip_side(whole.size.height, part.base_mip_level),
                          whole.size.depth_or_array_layers - part.base_array_layer};
    s.multisampled = whole.sample_count > 1;
    if (s.multisampled)
        s.size.depth = whole.sample_count;
    else if (whole.dimension == WTEX_DIMENSION_3D)
        s.size.depth = mip_side(s.size.depth, part.base_mip_level);
    else if (part.array_layer_count)
        s.size.depth = part.array_layer_count;
    else if (part.dimension == WTEX_VIEW_DIMENSION_2D)
        s.size.depth = 1;
    return s;
}

surface surface_of_image(app *a, const wtex_texture_desc *desc, const wtex_vulkan_image *image,
                         VkImageLayout layout) {
    surface s = {.format = wtex_device_vk_format(a->device, desc->format),
                 .layout = layout,
                 .size = {desc->size.width, desc->size.height, 1}};
    VkImageViewCreateInfo info = {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                  .image = image->image,
                                  .viewType = VK_IMAGE_VIEW_TYPE_2D,
                                  .format = s.format,
                                  .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}};
    VK(vkCreateImageView(a->vk.device, &info, NULL, &s.view));
    APP_OWN(a, IMAGE_VIEW, s.view);
    return s;
}

VkPipelineShaderStageCreateInfo app_stage(app *a, VkShaderStageFlagBits stage, const uint32_t *code,
                                          size_t size) {
    VkPipelineShaderStageCreateInfo info = {.sType =
                                                VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                                            .stage = stage,
                                            .pName = "main"};
    VK(vkCreateShaderModule(
        a->vk.device,
        &(VkShaderModuleCreateInfo){
            .sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, .codeSize = size, .pCode = code},
        NULL, &info.module));
    APP_OWN(a, SHADER_MODULE, info.module);
    return info;
}
