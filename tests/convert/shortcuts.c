// Where wtex leaves the shared float maths for something quicker, every input gives the same bytes.
#include "convert/loops.h"
#include "paths.h"
#include "sources.h"

#include <stdlib.h>
#include <string.h>

// 8-bit pixels are premultiplied in integers and linearised by a table. The same values as floats
// are not. Each channel takes every code with every alpha.
TEST_LOOP(byte_pixels_equal_the_same_floats, 5) {
    wtex_pixels bytes = {.width = 256, .height = 256, .channels = (wtex_channels)_i};
    uint32_t channels = ideal_pixel_format(&bytes).channels;
    bytes.size = (size_t)65536 * channels;
    uint8_t *codes = test_alloc(bytes.size);
    float *values = test_alloc(bytes.size * 4);
    for (size_t i = 0; i < bytes.size; i++) {
        size_t pixel = i / channels;
        bool alpha = channels % 2 == 0 && i % channels == channels - 1;
        codes[i] = (uint8_t)(alpha ? pixel / 256 : pixel + i % channels * 77);
        values[i] = (float)codes[i] / 255;
    }
    bytes.data = codes;
    wtex_pixels floats = bytes;
    floats.data = values;
    floats.size *= 4;
    floats.type = WTEX_CHANNEL_FLOAT32;
    const wtex_format formats[] = {WTEX_FORMAT_R8_UNORM, WTEX_FORMAT_RG8_UNORM,
                                   WTEX_FORMAT_RGBA8_UNORM, WTEX_FORMAT_BGRA8_UNORM,
                                   WTEX_FORMAT_RGBA32_FLOAT};
    for (uint32_t i = 0; i < 6 * COUNT_OF(formats); i++) {
        size_t mark = test_mark();
        copy job = whole_copy(&bytes, formats[i / 6]);
        job.destination.premultiplied_alpha = i % 2;
        job.destination.color_space = (wtex_color_space)(job.format == WTEX_FORMAT_RGBA32_FLOAT);
        bytes.alpha = floats.alpha = (wtex_alpha)(i / 2 % 3);
        uint8_t *got = convert_on_cpu(&job);
        job.source.pixels = &floats;
        CHECK_BYTES(got, convert_on_cpu(&job), copy_bytes(&job));
        test_unwind(mark);
    }
}

// The baseline loops round as the shader does, and the others by instructions of their own. Each
// value of a float's top 20 bits is tried with 16 of the rest: all that rounding to a half float
// can tell apart. WTEX_TEST_EXHAUSTIVE tries every float.
TEST_LOOP(the_cpus_own_rounding_equals_the_shared, 2) {
    enum {
        SIDE = 256,
        COUNT = SIDE * SIDE
    };
    if (wtex_widest_vectors() == WTEX_VECTORS_BASELINE)
        test_skip("this CPU has only the baseline loops");
    uint32_t *in = test_alloc((size_t)COUNT * 4);
    wtex_pixels pixels = {
        in, (size_t)COUNT * 4, SIDE, SIDE, 0, WTEX_CHANNELS_GREY, WTEX_CHANNEL_FLOAT32};
    copy job = whole_copy(&pixels, _i ? WTEX_FORMAT_R8_UNORM : WTEX_FORMAT_R16_FLOAT);
    uint32_t spare = getenv("WTEX_TEST_EXHAUSTIVE") ? 0 : 8;
    for (uint64_t first = 0; first < 1ULL << (32 - spare); first += COUNT) {
        for (uint32_t i = 0; i < COUNT; i++)
            in[i] = ((uint32_t)first + i) << spare | (i & 1 ? i >> 1 & ((1U << spare) - 1) : 0);
        size_t mark = test_mark();
        convert_on_cpu(&job);
        test_unwind(mark);
    }
}

// Video goes to four 8-bit channels in one loop, and to others by way of clamped colours.
TEST(video_to_bytes_equals_video_to_floats_to_bytes) {
    uint8_t *luma = test_alloc(131072);
    uint8_t *chroma = test_alloc(65536);
    for (size_t i = 0; i < 131072; i++)
        luma[i] = (uint8_t)i;
    // Luma runs across and V down.
    wtex_video_frame frame = {WTEX_VIDEO_NV12, 256, 512, {{luma, 131072}, {chroma, 65536}}};
    for (uint32_t u = 0; u < 256; u += getenv("WTEX_TEST_EXHAUSTIVE") ? 1 : 51) {
        for (size_t i = 0; i < 65536; i++)
            chroma[i] = (uint8_t)(i & 1 ? i / 256 : u);
        size_t mark = test_mark();
        copy job = {{.video = &frame}, .format = WTEX_FORMAT_RGBA32_FLOAT, 256, 512};
        wtex_pixels floats = {convert_on_cpu(&job), copy_bytes(&job), 256, 512,
                              .type = WTEX_CHANNEL_FLOAT32};
        job.format = WTEX_FORMAT_BGRA8_UNORM;
        copy second = whole_copy(&floats, job.format);
        CHECK_BYTES(convert_on_cpu(&job), convert_on_cpu(&second), copy_bytes(&job));
        test_unwind(mark);
    }
}

TEST(every_half_float_survives_a_float) {
    uint16_t *halves = test_alloc(131072);
    for (uint32_t i = 0; i < 65536; i++)
        halves[i] = (uint16_t)i;
    wtex_pixels pixels = {halves, 131072, 128, 128, .type = WTEX_CHANNEL_FLOAT16};
    copy job = whole_copy(&pixels, WTEX_FORMAT_RGBA32_FLOAT);
    pixels = (wtex_pixels){convert_on_cpu(&job), 262144, 128, 128, .type = WTEX_CHANNEL_FLOAT32};
    job.format = WTEX_FORMAT_RGBA16_FLOAT;
    CHECK_BYTES(convert_on_cpu(&job), halves, 131072);
}
