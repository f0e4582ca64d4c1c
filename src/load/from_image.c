// Image files: which format holds them, and how their pixels are copied to it.
#include "base/float_mode.h"
#include "convert/convert.h"
#include "load/load.h"
#include "validation/names.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define TYPE(name) (1U << WTEX_CHANNEL_##name)

static bool has_alpha(const wtex_pixels *pixels) {
    return pixels->channels != WTEX_CHANNELS_GREY && pixels->channels != WTEX_CHANNELS_RGB &&
           pixels->alpha != WTEX_ALPHA_OPAQUE;
}

static wtex_format color_format(const wtex_load *load) {
    if (load->channel_types == TYPE(UNORM8) && !load->wide_color)
        return WTEX_FORMAT_RGBA8_UNORM_SRGB;
    // The application samples with Vulkan, where filtering is the adapter's and needs no enabling.
    bool deep = (load->channel_types & (TYPE(UNORM16) | TYPE(FLOAT32))) &&
                (wtex_device_adapter(load->device).features & WTEX_FEATURE_FLOAT32_FILTERABLE);
    return deep ? WTEX_FORMAT_RGBA32_FLOAT : WTEX_FORMAT_RGBA16_FLOAT;
}

// 8-bit grey goes to R, G and B, since encoders store any image so whose channels happen to be
// equal. Deeper grey is a height map or the like, which four channels would make huge.
static wtex_format data_format(const wtex_load *load) {
    uint32_t deep = load->channel_types & ~TYPE(UNORM8);
    bool one = !load->has_color && !load->has_alpha && load->desc->content == WTEX_CONTENT_DATA;
    if (!deep)
        return WTEX_FORMAT_RGBA8_UNORM;
    if (deep == TYPE(FLOAT16))
        return one ? WTEX_FORMAT_R16_FLOAT : WTEX_FORMAT_RGBA16_FLOAT;
    if (deep == TYPE(UNORM16) &&
        (wtex_device_features(load->device) & WTEX_FEATURE_TEXTURE_FORMATS_TIER1))
        return one ? WTEX_FORMAT_R16_UNORM : WTEX_FORMAT_RGBA16_UNORM;
    return one ? WTEX_FORMAT_R32_FLOAT : WTEX_FORMAT_RGBA32_FLOAT;
}

// An image with more pixels than any texture of the device is refused from its header.
static bool decode(const wtex_load *load, wtex_source *source) {
    wtex_job *job = &source->job;
    uint32_t side = wtex_device_limits(load->device).max_texture_dimension_2d;
    bool device_limits = (uint64_t)side * side < job->options.max_pixels;
    if (device_limits)
        job->options.max_pixels = (uint64_t)side * side;
    if (wtex_job_run(job, &source->pixels, NULL) == WTEX_RANGE_ERROR && device_limits) {
        size_t used = strlen(job->error.message);
        snprintf(job->error.message + used, sizeof job->error.message - used,
                 "; the device's max_texture_dimension_2d is %" PRIu32 "%s", side,
                 wtex_limit_advice(
                     side, wtex_device_adapter(load->device).limits.max_texture_dimension_2d)
                     .text);
    }
    return job->error.status == WTEX_OK;
}

bool wtex_load_add_image(wtex_load *load, wtex_source *source) {
    const wtex_load_desc *desc = load->desc;
    const wtex_pixels *pixels = &source->pixels;
    if (!decode(load, source))
        return false;
    load->channel_types |= 1U << pixels->type;
    load->wide_color |= pixels->color_space != WTEX_COLOR_SPACE_SRGB || pixels->primaries ||
                        pixels->transfer > WTEX_TRANSFER_SRGB;
    load->has_color |=
        pixels->channels != WTEX_CHANNELS_GREY && pixels->channels != WTEX_CHANNELS_GREY_ALPHA;
    load->has_alpha |= has_alpha(pixels);
    load->makes_mips = true;

    wtex_texture_desc *texture = &load->texture;
    texture->size = wtex_extent_of(pixels->width, pixels->height, 1);
    texture->usage |= WTEX_USAGE_RENDER_ATTACHMENT; // WebGPU demands it of the copy's destination
    texture->format = desc->format;
    if (!texture->format)
        texture->format = wtex_load_is_color(load) ? color_format(load) : data_format(load);
    bool all_premultiplied = pixels->alpha == WTEX_ALPHA_PREMULTIPLIED &&
                             (source == load->sources || load->info.premultiplied_alpha);
    bool premultiplied = desc->content == WTEX_CONTENT_COLOR_PREMULTIPLIED ||
                         (desc->content == WTEX_CONTENT_COLOR_AND_DATA && all_premultiplied);
    load->info = (wtex_load_info){WTEX_VIEW_DIMENSION_2D, "rgba", WTEX_COLOR_SPACE_SRGB,
                                  premultiplied, desc->flip_y};
    return true;
}

// Describes the pixels as a plain destination is described, so that no colour is converted.
static wtex_pixels as_numbers(wtex_pixels pixels) {
    pixels.color_space = WTEX_COLOR_SPACE_SRGB;
    pixels.primaries = WTEX_PRIMARIES_BT709;
    pixels.transfer = WTEX_TRANSFER_BT709;
    return pixels;
}

void wtex_load_read_floats(const wtex_pixels *pixels, void *floats) {
    wtex_pixels numbers = as_numbers(*pixels);
    wtex_float_mode callers_mode = wtex_float_mode_reset();
    wtex_conversion conversion;
    wtex_conversion_init(&conversion, &(wtex_external_source){&numbers}, WTEX_FORMAT_UNDEFINED,
                         &(wtex_external_dest){0}, WTEX_FORMAT_RGBA32_FLOAT, pixels->width,
                         pixels->height);
    wtex_convert_rows(&conversion, 0, pixels->height, floats);
    wtex_float_mode_restore(callers_mode);
}

// Swaps premultiplied pixels, such as OpenEXR's, for straight floats. False if memory ran out.
static bool divide_by_alpha(wtex_pixels *pixels) {
    wtex_pixels straight = *pixels;
    straight.channels = WTEX_CHANNELS_RGBA;
    straight.type = WTEX_CHANNEL_FLOAT32;
    straight.alpha = WTEX_ALPHA_STRAIGHT;
    straight.bytes_per_row = (size_t)pixels->width * wtex_pixel_bytes(&straight);
    uint8_t *floats = calloc(pixels->height, straight.bytes_per_row);
    if (!floats)
        return false;
    straight.data = floats;
    straight.size = straight.bytes_per_row * pixels->height;
    wtex_load_read_floats(pixels, floats);
    wtex_image_free(pixels);
    *pixels = straight;
    return true;
}

static bool bleed(wtex_pixels *pixels) {
    if (pixels->alpha == WTEX_ALPHA_PREMULTIPLIED && !divide_by_alpha(pixels))
        return false;
    union {
        const void *lent;
        uint8_t *owned;
    } data = {pixels->data};
    size_t bytes = wtex_pixel_bytes(pixels);
    return wtex_bleed_color(data.owned, pixels->width, pixels->height, bytes,
                            bytes / (pixels->channels == WTEX_CHANNELS_GREY_ALPHA ? 2 : 4));
}

wtex_status wtex_load_write_image(const wtex_load *load, wtex_source *source,
                                  wtex_texture *texture) {
    wtex_content content = load->desc->content;
    if (content == WTEX_CONTENT_COLOR && has_alpha(&source->pixels) && !bleed(&source->pixels)) {
        wtex_job_fail_memory(&source->job);
        return WTEX_OUT_OF_MEMORY;
    }
    wtex_pixels pixels = source->pixels;
    pixels.high_byte = false;
    wtex_external_dest to = {texture, .origin.z = source->first_layer};
    const wtex_format_info *format_info = &wtex_formats[load->texture.format];
    if (!wtex_load_is_color(load))
        pixels = as_numbers(pixels);
    else if (format_info->numeric == WTEX_NUMERIC_FLOAT)
        to.color_space = WTEX_COLOR_SPACE_SRGB_LINEAR;
    if (content >= WTEX_CONTENT_COLOR_AND_DATA && pixels.alpha == WTEX_ALPHA_PREMULTIPLIED)
        pixels.alpha = WTEX_ALPHA_STRAIGHT; // so that it does not divide the colour
    // It is what a sampler returns that must be premultiplied.
    to.premultiplied_alpha = content == WTEX_CONTENT_COLOR_PREMULTIPLIED;
    to.premultiplied_linear = to.premultiplied_alpha && format_info->srgb;
    wtex_status status = wtex_copy_external_image_to_texture(
        load->device, &(wtex_external_source){&pixels, .flip_y = load->desc->flip_y}, &to,
        (wtex_extent){pixels.width, pixels.height, 1});
    wtex_image_free(&source->pixels);
    return status;
}
