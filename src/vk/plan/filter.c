// A list of rounds, and the ways that a round may take on this device.
#include "vk/plan/rounds.h"

#include "resample_2d_buffer.spv.h"
#include "resample_2d_draw.spv.h"
#include "resample_2d_image.spv.h"
#include "resample_3d_buffer.spv.h"

// A shader is named for its source and then its sink.
const wtex_variant wtex_resample_shaders[3] = {WTEX_SHADER(resample_2d_buffer, false),
                                               WTEX_SHADER(resample_2d_image, true),
                                               WTEX_SHADER(resample_3d_buffer, false)};
const wtex_variant wtex_resample_draw = {
    wtex_spv_resample_2d_draw, sizeof wtex_spv_resample_2d_draw, .vertex = &wtex_cover_shader};

void wtex_rounds_begin(wtex_rounds *rounds, const wtex_pipelines *pipelines, bool may_bind) {
    rounds->context = pipelines->context;
    rounds->pipelines = pipelines;
    rounds->may_bind = may_bind;
    rounds->count = 0;
}

void wtex_rounds_add(wtex_rounds *rounds, wtex_round round, const wtex_variant *general,
                     uint64_t texels) {
    wtex_variant variant = general ? *general : (wtex_variant){0};
    if (round.way == WTEX_BY_DRAW)
        variant.target = rounds->op.to.place.image->vk_format;
    if (texels >= rounds->context->profile[WTEX_LEAST_SPECIALISED_TEXELS]) {
        variant.constants[0] = wtex_round_texel_bytes(&rounds->op, &round);
        for (int i = 0; i < 3; i++)
            variant.constants[1 + i] = round.params.words[i];
    }
    round.pipeline = general ? wtex_pipelines_find(rounds->pipelines, &variant) : VK_NULL_HANDLE;
    round.last = true;
    if (rounds->count)
        rounds->at[rounds->count - 1].last = false;
    rounds->variants[rounds->count] = variant;
    rounds->at[rounds->count++] = round;
}

bool wtex_rounds_bind(const wtex_rounds *rounds) {
    for (uint32_t i = 0; i < rounds->count; i++)
        if (rounds->at[i].way != WTEX_BY_BLIT)
            return true;
    return false;
}

wtex_status wtex_rounds_check(const wtex_rounds *rounds) {
    wtex_context *context = rounds->pipelines->context;
    if (context->profile[WTEX_STALE_COMPRESSED_SAMPLING] &&
        wtex_format_is_compressed(rounds->op.from.place.image->format_info) &&
        rounds->at->way != WTEX_BY_BLIT && rounds->at->way != WTEX_BY_DRAW)
        return wtex_vk_check(context, VK_ERROR_FORMAT_NOT_SUPPORTED,
                             "sampling a compressed texture in a compute shader on SwiftShader");
    return WTEX_OK;
}

static bool has_features(const wtex_rounds *rounds, const wtex_vk_image *image,
                         VkFormatFeatureFlags needed) {
    const wtex_context *context = rounds->context;
    VkFormatFeatureFlags features =
        wtex_format_features(&context->instance_vk, context->adapter.handle, image->vk_format);
    return (features & needed) == needed;
}

bool wtex_takes_blits(const wtex_rounds *rounds, bool linear) {
    const wtex_vk_image *from = rounds->op.from.place.image, *to = rounds->op.to.place.image;
    // The layers of a mip share a layout, and only GENERAL would serve both sides.
    if (wtex_op_is_within_mip(&rounds->op))
        return false;
    if (rounds->context->profile[WTEX_FAULTY_SRGB_BLITS] && from->format_info->srgb &&
        !to->format_info->srgb)
        return false;
    if (rounds->may_bind &&
        !rounds->context->profile[to->storable ? WTEX_BLITS_FORCED : WTEX_BLITS])
        return false;
    VkFormatFeatureFlags reads = VK_FORMAT_FEATURE_BLIT_SRC_BIT |
                                 (linear ? VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_LINEAR_BIT : 0);
    return (from->usage & VK_IMAGE_USAGE_TRANSFER_SRC_BIT) && has_features(rounds, from, reads) &&
           has_features(rounds, to, VK_FORMAT_FEATURE_BLIT_DST_BIT);
}

wtex_way wtex_shader_way(const wtex_rounds *rounds, const wtex_variant *draw) {
    const wtex_op *op = &rounds->op;
    const wtex_vk_image *to = op->to.place.image;
    if (wtex_vk_image_is_3d(to))
        return WTEX_BY_BUFFER;
    if (to->storable)
        return WTEX_BY_STORE;
    if (!draw || !rounds->context->profile[WTEX_DRAWS] || op->size.depth > 1 ||
        !(to->usage & VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT) ||
        !has_features(rounds, to, VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BIT))
        return WTEX_BY_BUFFER;
    // A draw needs a pipeline for its format, and a warm device is to compile no more.
    wtex_variant general = *draw;
    general.target = to->vk_format;
    return !rounds->pipelines->warm || wtex_pipelines_find(rounds->pipelines, &general)
               ? WTEX_BY_DRAW
               : WTEX_BY_BUFFER;
}

uint32_t wtex_target_layout(const wtex_vk_image *image) {
    return wtex_texel_layout(image->desc.format) |
           (image->vk_format == VK_FORMAT_A2R10G10B10_UNORM_PACK32 ? LAYOUT_BGR : 0);
}

wtex_round wtex_resampling(const wtex_rounds *rounds, wtex_way way, uint32_t steps, uint32_t mip,
                           wtex_size from, wtex_size to) {
    const wtex_vk_image *image = rounds->op.to.place.image;
    bool is_3d = wtex_vk_image_is_3d(image);
    return (wtex_round){.filter = {.target = wtex_target_layout(image),
                                   .steps = steps,
                                   .from_width = from.width,
                                   .from_height = from.height,
                                   .from_depth = is_3d ? from.depth : 1,
                                   .to_width = to.width,
                                   .to_height = to.height,
                                   .to_depth = is_3d ? to.depth : 1},
                        .way = way,
                        .size = to,
                        .mip = (uint8_t)mip,
                        .mips = 1};
}

const wtex_variant *wtex_resample_shader(const wtex_rounds *rounds, wtex_way way) {
    if (way == WTEX_BY_BLIT)
        return NULL;
    if (way == WTEX_BY_DRAW)
        return &wtex_resample_draw;
    return &wtex_resample_shaders[wtex_vk_image_is_3d(rounds->op.to.place.image)
                                      ? 2
                                      : way == WTEX_BY_STORE];
}
