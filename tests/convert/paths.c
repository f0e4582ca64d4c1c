#include "paths.h"
#include "convert/loops.h"
#include "sources.h"

#include <string.h>

static wtex_conversion plan(const copy *job) {
    wtex_conversion conversion;
    wtex_conversion_init(&conversion, &job->source, WTEX_FORMAT_UNDEFINED, &job->destination,
                         job->format, job->width, job->height);
    return conversion;
}

uint8_t *convert_on_cpu(const copy *job) {
    wtex_conversion conversion = plan(job);
    size_t size = copy_bytes(job);
    size_t row = size / job->height;
    uint8_t *first = test_alloc(size);
    wtex_convert_rows(&conversion, 0, job->height, first);
    for (uint32_t y = 0; conversion.verbatim && y < job->height; y++)
        CHECK_BYTES(conversion.verbatim + (ptrdiff_t)y * conversion.verbatim_step, first + y * row,
                    row);

    // The lower rows go first, so that writing past the end of the upper ones would show.
    uint8_t *other = (uint8_t *)test_alloc(size + 1) + 1;
    for (wtex_vectors set = WTEX_VECTORS_BASELINE; set <= wtex_widest_vectors(); set++) {
        wtex_convert_loop *convert = wtex_convert_loop_for(set);
        uint32_t split = below(job->height);
        memset(other, 0xA5, size);
        wtex_convert_rows_by(convert, &conversion, split, job->height - split, other + split * row);
        wtex_convert_rows_by(convert, &conversion, 0, split, other);
        CHECK_BYTES(other, first, size);
    }
    return first;
}

// Lavapipe has the 16-bit norm formats, but not all of the multisampling, blending and
// storage that texture-formats-tier1 also promises. No test here uses those, so claiming them lets
// the tests run on these formats.
static VKAPI_ATTR void VKAPI_CALL claim_uses(VkPhysicalDevice adapter, VkFormat format,
                                             VkFormatProperties *answer) {
    TEST_NEXT(vkGetPhysicalDeviceFormatProperties)(adapter, format, answer);
    if (answer->optimalTilingFeatures & VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_LINEAR_BIT)
        answer->optimalTilingFeatures |=
            VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BLEND_BIT | VK_FORMAT_FEATURE_STORAGE_IMAGE_BIT;
}

static VKAPI_ATTR VkResult VKAPI_CALL
claim_multisampling(VkPhysicalDevice adapter, const VkPhysicalDeviceImageFormatInfo2 *info,
                    VkImageFormatProperties2 *answer) {
    VkResult result = TEST_NEXT(vkGetPhysicalDeviceImageFormatProperties2)(adapter, info, answer);
    answer->imageFormatProperties.sampleCounts |= VK_SAMPLE_COUNT_4_BIT;
    return result;
}

wtex_device *path_device(path way) {
    TEST_INTERCEPT(vkGetPhysicalDeviceImageFormatProperties2, claim_multisampling);
    TEST_INTERCEPT(vkGetPhysicalDeviceFormatProperties, claim_uses);
    test_setup setup = test_default_setup();
    setup.desc.tuning.shader_convert = way == CPU_TO_STAGING ? WTEX_PATH_NEVER : WTEX_PATH_ALWAYS;
    setup.desc.tuning.compute_copy = way == SHADER_TO_IMAGE ? WTEX_PATH_ALWAYS : WTEX_PATH_NEVER;
    setup.desc.tuning.draw_copy = way == SHADER_TO_ATTACHMENT ? WTEX_PATH_ALWAYS : WTEX_PATH_NEVER;
    setup.desc.tuning.blit = way == DRIVER_BLIT ? WTEX_PATH_ALWAYS : WTEX_PATH_NEVER;
    return test_private_device(&setup);
}

bool can_make(wtex_device *device, wtex_format format, wtex_usage usage) {
    const wtex_format_info *row = wtex_format_lookup(format);
    wtex_features features = wtex_device_features(device);
    return wtex_format_can(row, WTEX_CAN_EXIST, features) &&
           (!(usage & WTEX_USAGE_RENDER_ATTACHMENT) ||
            wtex_format_can(row, WTEX_CAN_RENDER, features));
}

// The tight layout of a box, and its size.
static size_t level_bytes(wtex_texture *texture, wtex_extent size, wtex_data_layout *layout) {
    wtex_block block = wtex_format_block(wtex_texture_format(texture), WTEX_ASPECT_ALL);
    *layout =
        (wtex_data_layout){0, size.width / block.width * block.bytes, size.height / block.height};
    return (size_t)layout->bytes_per_row * layout->rows_per_image * wtex_extent_size(size).depth;
}

void write_level(wtex_device *device, wtex_texture_copy first, wtex_extent size,
                 const void *texels) {
    wtex_data_layout layout;
    size_t bytes = level_bytes(first.texture, size, &layout);
    EXPECT_OK(wtex_write_texture(device, &first, texels, bytes, &layout, size));
}

uint8_t *read_level(wtex_device *device, wtex_texture_copy first, wtex_extent size) {
    wtex_data_layout layout;
    size_t bytes = level_bytes(first.texture, size, &layout);
    uint8_t *texels = test_alloc(bytes);
    EXPECT_OK(wtex_read_texture(device, &first, size, WTEX_READ_BYTES, texels, bytes));
    return texels;
}

uint8_t *convert_on_device(wtex_device *device, path way, const copy *job) {
    wtex_external_dest to = job->destination;
    to.mip_level = below(2);
    to.origin = (wtex_origin){below(4), below(3), below(2)};
    wtex_extent level = {to.origin.x + job->width + below(3), to.origin.y + job->height + below(2)};
    wtex_texture_desc desc = {
        .size = {level.width << to.mip_level, level.height << to.mip_level, 2},
        .format = job->format,
        .usage = DESTINATION_USAGE,
        .mip_level_count = to.mip_level + 1};
    EXPECT_OK(wtex_texture_create(device, &desc, &to.texture));
    wtex_texture_copy whole = {to.texture, to.mip_level, {0, 0, to.origin.z}};
    stored_format format = stored_describe(job->format);
    size_t texels = (size_t)level.width * level.height;
    bool fresh = below(2);
    uint8_t *before = fresh ? test_alloc(texels * format.bytes) : stored_random(&format, texels);
    if (!fresh)
        write_level(device, whole, level, before);

    uint64_t dispatches = wtex_device_stats(device).shader_conversions;
    EXPECT_OK(wtex_copy_external_image_to_texture(device, &job->source, &to,
                                                  (wtex_extent){job->width, job->height}));
    uint8_t *after = read_level(device, whole, level);
    wtex_texture_release(to.texture);
    dispatches = wtex_device_stats(device).shader_conversions - dispatches;
    if (way == CPU_TO_STAGING || way == DRIVER_BLIT)
        CHECK_EQ(dispatches, 0);
    else if (job->source.canvas || !plan(job).verbatim)
        CHECK_MSG(dispatches > 0, "no shader ran");

    uint8_t *result = test_alloc(copy_bytes(job));
    size_t row = (size_t)job->width * format.bytes;
    for (size_t y = 0; y < job->height; y++) {
        size_t at = ((to.origin.y + y) * level.width + to.origin.x) * format.bytes;
        memcpy(result + y * row, after + at, row);
        memcpy(before + at, after + at, row);
    }
    CHECK_BYTES(after, before, texels * format.bytes);
    return result;
}
