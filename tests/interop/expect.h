// The small RGBA8 texture that most cases use, and checks of what it holds.
#ifndef WTEX_TESTS_EXPECT_H
#define WTEX_TESTS_EXPECT_H

#include "shaders.h"

enum {
    WIDTH = 12,
    HEIGHT = 7,
    BYTES = WIDTH * HEIGHT * 4,
    COPIES = WTEX_USAGE_COPY_SRC | WTEX_USAGE_COPY_DST,
    DRAWN = WTEX_USAGE_TEXTURE_BINDING | WTEX_USAGE_RENDER_ATTACHMENT,
    VK_COPIES = VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT,
    VK_DRAWN = VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT
};
#define WHOLE ((wtex_extent){WIDTH, HEIGHT})
#define WHOLE_2D ((VkExtent2D){WIDTH, HEIGHT})

// The corner of a texture's first mip and layer.
#define CORNER(of) (&(wtex_texture_copy){.texture = (of)})

// WIDTH x HEIGHT rgba8unorm, for copying, drawing and sampling.
wtex_texture_desc small_desc(void);
wtex_texture *small_texture(app *a);

// An image of the application's own that fits `desc`, painted and left in `image.layout`.
wtex_vulkan_image painted_image(app *a, const wtex_texture_desc *desc, wtex_vulkan_image image,
                                uint32_t seed);

// The BYTES that painting with this seed gives, and BYTES of zeros.
uint8_t *pattern(uint32_t seed);
extern const uint8_t zeros[BYTES];

void write_small(app *a, const wtex_texture_copy *destination, const uint8_t *bytes);

// Reads through wtex, and gives the BYTES.
uint8_t *read_small(app *a, const wtex_texture_copy *source);

// Reads that are released when the case ends.
wtex_readback *start_read(wtex_texture *texture);
wtex_readback *record_read(wtex_encoder *encoder, const wtex_texture_copy *source,
                           wtex_extent extent, wtex_read_as as);

// Waits for a read, and gives its bytes.
uint8_t *collect(wtex_readback *read);

// The probe found these RGBA8 bytes, as 255ths.
#define CHECK_TEXELS(found, bytes) check_texels(__FILE__, __LINE__, found, bytes)
void check_texels(const char *file, int line, texels found, const uint8_t *bytes);

// The probe found `want` in one channel of every texel, give or take `tolerance`.
#define CHECK_CHANNEL(found, channel, want, tolerance)                                             \
    check_channel(__FILE__, __LINE__, found, channel, want, tolerance)
void check_channel(const char *file, int line, texels found, uint32_t channel, double want,
                   double tolerance);

// The probe found the pattern of `seed` in its first `channels` channels. z is the sample.
#define CHECK_PAINTED(found, seed, channels)                                                       \
    check_painted(__FILE__, __LINE__, found, seed, channels)
void check_painted(const char *file, int line, texels found, uint32_t seed, uint32_t channels);

size_t texel_count(texels found);

// The sRGB transfer function and its inverse.
double srgb_to_linear(double encoded);
double linear_to_srgb(double linear);

#endif
