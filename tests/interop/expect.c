#include "expect.h"

#include <math.h>

const uint8_t zeros[BYTES] = {0};

wtex_texture_desc small_desc(void) {
    return (wtex_texture_desc){.label = "small",
                               .size = WHOLE,
                               .format = WTEX_FORMAT_RGBA8_UNORM,
                               .usage = COPIES | DRAWN};
}

wtex_texture *small_texture(app *a) {
    wtex_texture_desc desc = small_desc();
    return test_texture(a->device, &desc);
}

wtex_vulkan_image painted_image(app *a, const wtex_texture_desc *desc, wtex_vulkan_image image,
                                uint32_t seed) {
    app_image(a, desc, &image);
    surface target = surface_of_image(a, desc, &image, VK_IMAGE_LAYOUT_GENERAL);
    VkCommandBuffer commands = app_begin(a);
    transition(commands, image.image, VK_IMAGE_LAYOUT_UNDEFINED, target.layout);
    paint(a, commands, &target, seed);
    if (image.layout && image.layout != target.layout)
        transition(commands, image.image, target.layout, image.layout);
    app_submit(a, commands, UNANNOUNCED);
    return image;
}

uint8_t *pattern(uint32_t seed) {
    uint8_t *bytes = test_alloc(BYTES);
    for (uint32_t i = 0; i < BYTES; i++)
        bytes[i] = paint_code(seed, i / 4 % WIDTH, i / 4 / WIDTH, 0, i % 4);
    return bytes;
}

void write_small(app *a, const wtex_texture_copy *destination, const uint8_t *bytes) {
    EXPECT_OK(wtex_write_texture(a->device, destination, bytes, BYTES,
                                 &(wtex_data_layout){.bytes_per_row = WIDTH * 4}, WHOLE));
}

uint8_t *read_small(app *a, const wtex_texture_copy *source) {
    uint8_t *bytes = test_random_bytes(BYTES);
    EXPECT_OK(wtex_read_texture(a->device, source, WHOLE, WTEX_READ_BYTES, bytes, BYTES));
    return bytes;
}

wtex_readback *start_read(wtex_texture *texture) {
    wtex_readback *read = NULL;
    EXPECT_OK(wtex_texture_read_async(texture, WTEX_READ_BYTES, &read));
    test_defer(test_release_readback, read);
    return read;
}

wtex_readback *record_read(wtex_encoder *encoder, const wtex_texture_copy *source,
                           wtex_extent extent, wtex_read_as as) {
    wtex_readback *read = NULL;
    EXPECT_OK(wtex_encoder_read(encoder, source, extent, as, &read));
    test_defer(test_release_readback, read);
    return read;
}

uint8_t *collect(wtex_readback *read) {
    size_t size = wtex_readback_size(read);
    uint8_t *bytes = test_random_bytes(size);
    EXPECT_OK(wtex_readback_wait(read, bytes, size));
    return bytes;
}

size_t texel_count(texels found) {
    return (size_t)found.size.width * found.size.height * found.size.depth;
}

static void check_value(const char *file, int line, texels found, size_t index, double want,
                        double tolerance) {
    size_t texel = index / 4;
    size_t row = texel / found.size.width;
    if (!(fabs(found.values[index] - want) <= tolerance))
        test_fail(file, line, "channel %zu at (%zu, %zu, %zu) is %g, not %g", index % 4,
                  texel % found.size.width, row % found.size.height, row / found.size.height,
                  found.values[index], want);
}

void check_texels(const char *file, int line, texels found, const uint8_t *bytes) {
    for (size_t i = 0; i < texel_count(found) * 4; i++)
        check_value(file, line, found, i, bytes[i] / 255.0, 0.001);
}

void check_channel(const char *file, int line, texels found, uint32_t channel, double want,
                   double tolerance) {
    for (size_t i = 0; i < texel_count(found); i++)
        check_value(file, line, found, i * 4 + channel, want, tolerance);
}

void check_painted(const char *file, int line, texels found, uint32_t seed, uint32_t channels) {
    for (uint32_t i = 0; i < texel_count(found); i++) {
        uint32_t row = i / found.size.width;
        for (uint32_t c = 0; c < channels; c++) {
            uint8_t code = paint_code(seed, i % found.size.width, row % found.size.height,
                                      row / found.size.height, c);
            check_value(file, line, found, (size_t)i * 4 + c, code / 255.0, 0.001);
        }
    }
}

double srgb_to_linear(double encoded) {
    return encoded <= 0.04045 ? encoded / 12.92 : pow((encoded + 0.055) / 1.055, 2.4);
}

double linear_to_srgb(double linear) {
    return linear <= 0.0031308 ? linear * 12.92 : 1.055 * pow(linear, 1 / 2.4) - 0.055;
}
