// The CPU's conversions, on every instruction set that this machine has, with no device.
#include "convert/loops.h"
#include "paths.h"
#include "sources.h"

#include <float.h>
#include <math.h>
#include <string.h>

TEST_LOOP(every_pair_is_the_ideal_one, LAYOUTS) {
    for (uint32_t i = 0; i < test_scaled(DESTINATIONS * MEANINGS); i++) {
        copy job =
            random_copy((uint32_t)_i, i % MEANINGS, destinations[i / MEANINGS % DESTINATIONS],
                        1 + below(40), 1 + below(5), PLAUSIBLE);
        ideal_check(&job, convert_on_cpu(&job));
    }
}

// Rows are cut into runs of 512 and vectors of up to 16, and their ends are read from a copy.
TEST_LOOP(rows_of_any_length_are_whole, LAYOUTS) {
    for (uint32_t width = 1; width < 1100;
         width += width % 512 < 36 || width % 512 > 490 ? 1 : 1 + below(20)) {
        wtex_format format = below(2) ? WTEX_FORMAT_RGBA8_UNORM : destinations[below(DESTINATIONS)];
        copy job = random_copy((uint32_t)_i, below(2) ? below(2) : below(MEANINGS), format, width,
                               2, PLAUSIBLE);
        ideal_check(&job, convert_on_cpu(&job));
    }
}

TEST_LOOP(any_floats_give_the_same_bytes_everywhere, 10) {
    for (uint32_t i = 0; i < DESTINATIONS * MEANINGS; i++) {
        copy job = random_copy(10 + (uint32_t)_i, i % MEANINGS, destinations[i / MEANINGS], 37, 4,
                               ANY_BITS);
        convert_on_cpu(&job);
    }
}

TEST_LOOP(packing_defines_every_byte_in_any_pieces, LAYOUTS) {
    for (int round = 0; round < 20; round++) {
        copy job = random_copy((uint32_t)_i, 0, WTEX_FORMAT_R8_UNORM, 1 + below(30), 1 + below(9),
                               PLAUSIBLE);
        wtex_conversion plan;
        wtex_conversion_init(&plan, &job.source, WTEX_FORMAT_UNDEFINED, &job.destination,
                             job.format, job.width, job.height);
        CHECK_EQ(plan.unit_bytes % 4, 0);
        size_t size = (size_t)plan.unit_bytes * plan.unit_count;
        uint8_t *whole = test_alloc(size);
        uint8_t *pieces = test_random_bytes(size);
        wtex_conversion_pack(&plan, 0, plan.unit_count, whole);
        for (uint32_t unit = plan.unit_count; unit--;)
            wtex_conversion_pack(&plan, unit, 1, pieces + (size_t)unit * plan.unit_bytes);
        CHECK_BYTES(pieces, whole, size);
    }
}

TEST(a_single_row_may_have_any_stride) {
    uint8_t bytes[] = {1, 2, 3, 4, 5, 6};
    wtex_pixels pixels = {bytes, sizeof bytes, 2, 1, SIZE_MAX / 2 + 1, WTEX_CHANNELS_RGB};
    copy job = whole_copy(&pixels, WTEX_FORMAT_BGRA8_UNORM);
    job.source.flip_y = true;
    CHECK_BYTES(convert_on_cpu(&job), ((uint8_t[]){3, 2, 1, 255, 6, 5, 4, 255}), 8);
}

TEST(high_byte_matters_only_to_8_bit_channels) {
    const uint16_t grey[] = {0x01FF, 0xFE00};
    wtex_pixels pixels = {grey, 4, 2, 1, 0, WTEX_CHANNELS_GREY, WTEX_CHANNEL_UNORM16};
    copy job = whole_copy(&pixels, WTEX_FORMAT_R8_UNORM);
    CHECK_BYTES(convert_on_cpu(&job), ((uint8_t[]){2, 253}), 2);
    pixels.high_byte = true;
    CHECK_BYTES(convert_on_cpu(&job), ((uint8_t[]){1, 254}), 2);
    job.format = WTEX_FORMAT_R16_UNORM;
    CHECK_BYTES(convert_on_cpu(&job), grey, 4);
}

// Converts one float pixel to four floats.
static const float *convert_floats(const float pixel[4], uint32_t meaning) {
    wtex_pixels pixels = {pixel, 16, 1, 1, .type = WTEX_CHANNEL_FLOAT32};
    copy job = whole_copy(&pixels, WTEX_FORMAT_RGBA32_FLOAT);
    set_meaning(&job, meaning, &pixels.alpha, &pixels.color_space);
    return (const void *)convert_on_cpu(&job);
}

TEST_LOOP(black_and_white_are_exact, MEANINGS) {
    const float black[] = {0, 0, 0, 1};
    const float white[] = {1, 1, 1, 1};
    CHECK_BYTES(convert_floats(black, (uint32_t)_i), black, 16);
    CHECK_BYTES(convert_floats(white, (uint32_t)_i), white, 16);
}

TEST(a_step_keeps_floats_finite) {
    const uint32_t premultiply = 1;
    const uint32_t unpremultiply = 8;
    const float wild[] = {NAN, -INFINITY, 1e-40F, 1};
    CHECK_BYTES(convert_floats(wild, 0), wild, 16);
    CHECK_BYTES(convert_floats(wild, premultiply), ((float[]){0, -FLT_MAX, 0, 1}), 16);
    CHECK_BYTES(convert_floats((float[]){FLT_MAX, 0x1p100F, -1, 4}, premultiply),
                ((float[]){FLT_MAX, 0x1p102F, -4, 4}), 16);
    CHECK_BYTES(convert_floats((float[]){FLT_MAX, 0.25F, 0, 0.25F}, unpremultiply),
                ((float[]){FLT_MAX, 1, 0, 0.25F}), 16);
    const float clear[] = {0.5F, -3, 0, 0};
    CHECK_BYTES(convert_floats(clear, unpremultiply), clear, 16);
}

TEST(special_floats_are_stored_as_the_format_allows) {
    const float in[] = {NAN, INFINITY, -INFINITY, 1e9F, -1e9F, -0.0F, 1e-40F, 0x1.8p-24F};
    wtex_pixels pixels = {in, sizeof in, 8, 1, 0, WTEX_CHANNELS_GREY, WTEX_CHANNEL_FLOAT32};
    copy job = whole_copy(&pixels, WTEX_FORMAT_R8_UNORM);
    CHECK_BYTES(convert_on_cpu(&job), ((uint8_t[]){0, 255, 0, 255, 0, 0, 0, 0}), 8);
    job.format = WTEX_FORMAT_R16_FLOAT;
    CHECK_BYTES(convert_on_cpu(&job),
                ((uint16_t[]){0x7E00, 0x7C00, 0xFC00, 0x7BFF, 0xFBFF, 0x8000, 0, 2}), 16);
    job.format = WTEX_FORMAT_RG11B10_UFLOAT;
    CHECK_BYTES(convert_on_cpu(&job),
                ((uint32_t[]){0xFC3F07E0, 0xF83E07C0, 0, 0xF7FDFFBF, 0, 0, 0, 0}), 32);
}

// The curves and the matrix, over all of the range that they keep.
TEST(gamut_conversion_is_accurate_at_any_size) {
    enum {
        COUNT = 40000
    };
    float *in = test_alloc((size_t)COUNT * 12);
    for (int i = 0; i < COUNT * 3; i++) {
        int pixel = i / 3;
        in[i] = (float)(exp2(60.0 * pixel / COUNT - 14) * (below(2001) / 1000.0 - 1));
    }
    wtex_pixels pixels = {
        in, (size_t)COUNT * 12, COUNT, 1, 0, WTEX_CHANNELS_RGB, WTEX_CHANNEL_FLOAT32};
    copy job = whole_copy(&pixels, WTEX_FORMAT_RGBA32_FLOAT);
    for (uint32_t meaning = 2; meaning <= 4; meaning += 2) {
        set_meaning(&job, meaning, &pixels.alpha, &pixels.color_space);
        ideal_check(&job, convert_on_cpu(&job));
    }
}
