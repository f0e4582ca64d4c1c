// Which VkFormat stands for each format, and which WebGPU features the driver's formats add up to.
#include "vk/device/adapter.h"

static const VkFormat first_choice[WTEX_FORMAT_LAST + 1] = {
#define WTEX_FORMAT_DEF(id, vk, ...) [WTEX_FORMAT_##id] = VK_FORMAT_##vk,
#include "format/formats.def"
#undef WTEX_FORMAT_DEF
};

// The VkFormats that can stand for a format, best first, ended by VK_FORMAT_UNDEFINED.
typedef struct format_choices {
    VkFormat at[4];
} format_choices;

static format_choices choices_for(wtex_format format) {
    format_choices choices = {{first_choice[format]}};
    if (format == WTEX_FORMAT_STENCIL8) {
        choices.at[1] = VK_FORMAT_D32_SFLOAT_S8_UINT;
        choices.at[2] = VK_FORMAT_D24_UNORM_S8_UINT;
    } else if (format == WTEX_FORMAT_DEPTH24_PLUS) {
        choices.at[1] = VK_FORMAT_X8_D24_UNORM_PACK32;
    } else if (format == WTEX_FORMAT_DEPTH24_PLUS_STENCIL8) {
        choices.at[1] = VK_FORMAT_D24_UNORM_S8_UINT;
    }
    return choices;
}

bool wtex_may_stand_for(VkFormat real, wtex_format format) {
    // Swapchains have these, which wtex never chooses for an image of its own.
    if (real == VK_FORMAT_A2R10G10B10_UNORM_PACK32)
        return format == WTEX_FORMAT_RGB10A2_UNORM;
    if (real == VK_FORMAT_A8B8G8R8_UNORM_PACK32)
        return format == WTEX_FORMAT_RGBA8_UNORM;
    if (real == VK_FORMAT_A8B8G8R8_SRGB_PACK32)
        return format == WTEX_FORMAT_RGBA8_UNORM_SRGB;
    format_choices choices = choices_for(format);
    for (const VkFormat *choice = choices.at; *choice; choice++)
        if (*choice == real)
            return true;
    return false;
}

wtex_format wtex_format_from_vk(VkFormat format) {
    // Downwards, so that a depth format is described as exactly as it can be.
    for (uint32_t i = WTEX_FORMAT_LAST; i; i--)
        if (wtex_may_stand_for(format, (wtex_format)i))
            return (wtex_format)i;
    return WTEX_FORMAT_UNDEFINED;
}

VkFormat wtex_raw_format(uint32_t bytes) {
    static const VkFormat formats[] = {[1] = VK_FORMAT_R8_UINT,
                                       [2] = VK_FORMAT_R16_UINT,
                                       [4] = VK_FORMAT_R32_UINT,
                                       [8] = VK_FORMAT_R32G32_UINT,
                                       [16] = VK_FORMAT_R32G32B32A32_UINT};
    return formats[bytes];
}

const VkFormat wtex_drawn_formats[4] = {VK_FORMAT_R8_UINT, VK_FORMAT_R8G8_UINT,
                                        VK_FORMAT_R8G8B8A8_UINT, VK_FORMAT_B8G8R8A8_UINT};

// Vulkan numbers each of these families from UNORM, through SNORM, two scaled formats, UINT and
// SINT, to SRGB. A signed image would not stay compressed under an unsigned view.
uint32_t wtex_drawn_format_bit(VkFormat format) {
    for (uint32_t i = 0; i < WTEX_LENGTH(wtex_drawn_formats); i++) {
        int step = (int)format - (int)wtex_drawn_formats[i];
        if (!step || step == VK_FORMAT_R8_UNORM - VK_FORMAT_R8_UINT ||
            step == VK_FORMAT_R8_SRGB - VK_FORMAT_R8_UINT)
            return 1U << i;
    }
    return 0;
}

VkFormatFeatureFlags wtex_format_features(const wtex_instance_table *vk, VkPhysicalDevice handle,
                                          VkFormat format) {
    VkFormatProperties properties;
    vk->vkGetPhysicalDeviceFormatProperties(handle, format, &properties);
    return properties.optimalTilingFeatures;
}

typedef struct prober {
    const wtex_instance_table *vk;
    VkPhysicalDevice device;
    VkResult failure;
} prober;

static bool has_bits(const prober *p, VkFormat format, VkFormatFeatureFlags bits) {
    return (wtex_format_features(p->vk, p->device, format) & bits) == bits;
}

static bool has_image(prober *p, VkFormat format, VkImageType type, VkImageUsageFlags usage,
                      VkSampleCountFlags samples) {
    VkPhysicalDeviceImageFormatInfo2 info = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_IMAGE_FORMAT_INFO_2,
        .format = format,
        .type = type,
        .usage = usage | VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT};
    VkImageFormatProperties2 out = {.sType = VK_STRUCTURE_TYPE_IMAGE_FORMAT_PROPERTIES_2};
    VkResult result = p->vk->vkGetPhysicalDeviceImageFormatProperties2(p->device, &info, &out);
    if (wtex_result_status(result) == WTEX_OUT_OF_MEMORY)
        p->failure = result;
    return result == VK_SUCCESS && (out.imageFormatProperties.sampleCounts & samples);
}

static bool driver_can(prober *p, const wtex_format_info *format_info, VkFormat format,
                       wtex_capability capability) {
    bool color = format_info->planes == WTEX_PLANE_COLOR;
    switch (capability) {
    case WTEX_CAN_EXIST:
        return has_bits(p, format,
                        VK_FORMAT_FEATURE_SAMPLED_IMAGE_BIT | VK_FORMAT_FEATURE_TRANSFER_SRC_BIT |
                            VK_FORMAT_FEATURE_TRANSFER_DST_BIT |
                            (color ? 0 : VK_FORMAT_FEATURE_DEPTH_STENCIL_ATTACHMENT_BIT));
    case WTEX_CAN_RENDER:
        return !color || has_bits(p, format, VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BIT);
    case WTEX_CAN_MULTISAMPLE:
        return has_image(p, format, VK_IMAGE_TYPE_2D,
                         color ? VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT
                               : VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT,
                         VK_SAMPLE_COUNT_4_BIT);
    case WTEX_CAN_BLEND:
        return has_bits(p, format, VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BLEND_BIT);
    case WTEX_CAN_STORE:
        return has_bits(p, format, VK_FORMAT_FEATURE_STORAGE_IMAGE_BIT);
    case WTEX_CAN_BE_3D:
        return has_image(p, format, VK_IMAGE_TYPE_3D, 0, VK_SAMPLE_COUNT_1_BIT);
    default: // the others follow from those above
        return true;
    }
}

// The features that promise something of this format which the driver does not give.
static wtex_features broken_features(prober *p, const wtex_format_info *format_info,
                                     VkFormat format) {
    wtex_features broken = 0;
    for (int capability = 0; capability < WTEX_CAPABILITY_COUNT; capability++) {
        wtex_features needs = format_info->needs[capability] ? format_info->needs[capability]
                                                             : format_info->needs[WTEX_CAN_EXIST];
        if (needs && needs != WTEX_NEVER &&
            !(format && driver_can(p, format_info, format, (wtex_capability)capability)))
            broken |= needs;
    }
    return broken;
}

VkResult wtex_probe_formats(const wtex_instance_table *vk, wtex_adapter *adapter) {
    prober p = {vk, adapter->handle, VK_SUCCESS};
    wtex_features features = WTEX_FEATURES_ALL;
    for (int i = 1; i <= WTEX_FORMAT_LAST; i++) {
        const wtex_format_info *format_info = &wtex_formats[i];
        format_choices choices = choices_for((wtex_format)i);
        const VkFormat *choice = choices.at;
        while (*choice && !driver_can(&p, format_info, *choice, WTEX_CAN_EXIST))
            choice++;
        adapter->formats[i] = *choice;
        features &= ~broken_features(&p, format_info, *choice);
    }
    const VkFormatFeatureFlags linear = VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_LINEAR_BIT;
    if (!has_bits(&p, VK_FORMAT_R32_SFLOAT, linear) ||
        !has_bits(&p, VK_FORMAT_R32G32_SFLOAT, linear) ||
        !has_bits(&p, VK_FORMAT_R32G32B32A32_SFLOAT, linear))
        features &= ~(wtex_features)WTEX_FEATURE_FLOAT32_FILTERABLE;
    features &= ~(wtex_features)adapter->profile[WTEX_WITHHELD_FEATURES];
    adapter->info.features = wtex_usable_features(features, &adapter->supported);
    return p.failure;
}

wtex_features wtex_usable_features(wtex_features features, const wtex_abilities *abilities) {
    const VkPhysicalDeviceFeatures *on = &abilities->features;
    wtex_features off = 0;
    if (!on->textureCompressionBC || !(features & WTEX_FEATURE_TEXTURE_COMPRESSION_BC))
        off |= WTEX_FEATURE_TEXTURE_COMPRESSION_BC | WTEX_FEATURE_TEXTURE_COMPRESSION_BC_SLICED_3D;
    if (!on->textureCompressionETC2)
        off |= WTEX_FEATURE_TEXTURE_COMPRESSION_ETC2;
    if (!on->textureCompressionASTC_LDR || !(features & WTEX_FEATURE_TEXTURE_COMPRESSION_ASTC))
        off |=
            WTEX_FEATURE_TEXTURE_COMPRESSION_ASTC | WTEX_FEATURE_TEXTURE_COMPRESSION_ASTC_SLICED_3D;
    if (!abilities->subset.swizzle)
        off |= WTEX_FEATURE_TEXTURE_COMPONENT_SWIZZLE;
    if (!(features & WTEX_FEATURE_RG11B10_UFLOAT_RENDERABLE) ||
        !(features & WTEX_FEATURE_TEXTURE_FORMATS_TIER1))
        off |= WTEX_FEATURE_TEXTURE_FORMATS_TIER1 | WTEX_FEATURE_TEXTURE_FORMATS_TIER2;
    return features & ~off;
}
