// Every platform, compiler and set of instructions makes the same bytes from the same input. Each
// part below hashes all its output and compares that with one number. tests/convert judges whether
// the bytes are right; after a deliberate change to them, put the printed hash here.
#include "base/base.h"
#include "convert/layout.h"
#include "convert/loops.h"

#include <stdio.h>

// An odd width that is longer than one of the loops' runs.
#define WIDTH 531U
#define HEIGHT 3U
#define MOST_BYTES (WIDTH * HEIGHT * 16U)

static uint8_t input[MOST_BYTES], output[MOST_BYTES * 4];
static uint32_t hash;

static const wtex_format destinations[] = {WTEX_FORMAT_R8_UNORM,      WTEX_FORMAT_RG8_UNORM,
                                           WTEX_FORMAT_RGBA8_UNORM,   WTEX_FORMAT_BGRA8_UNORM,
                                           WTEX_FORMAT_RGBA16_UNORM,  WTEX_FORMAT_RG16_FLOAT,
                                           WTEX_FORMAT_RGBA16_FLOAT,  WTEX_FORMAT_RGBA32_FLOAT,
                                           WTEX_FORMAT_RGB10A2_UNORM, WTEX_FORMAT_RG11B10_UFLOAT};

// Any bits, so that floats include NaNs, infinities and subnormals.
static void fill_input(void) {
    uint32_t state = 1;
    for (size_t i = 0; i < sizeof input; i++) {
        state = state * 1664525U + 1013904223U;
        input[i] = (uint8_t)(state >> 24);
    }
}

// FNV-1a.
static void hash_output(size_t size) {
    for (size_t i = 0; i < size; i++)
        hash = (hash ^ output[i]) * 16777619U;
}

static void convert_to_each(wtex_vectors set, const wtex_external_source *source) {
    for (size_t i = 0; i < WTEX_LENGTH(destinations) * 4; i++) {
        wtex_format format = destinations[i / 4];
        wtex_external_dest destination = {.color_space = (wtex_color_space)(i % 2),
                                          .premultiplied_alpha = i / 2 % 2};
        wtex_conversion conversion;
        wtex_conversion_init(&conversion, source, WTEX_FORMAT_UNDEFINED, &destination, format,
                             WIDTH, HEIGHT);
        wtex_convert_rows_by(wtex_convert_loop_for(set), &conversion, 0, HEIGHT, output);
        hash_output((size_t)WIDTH * HEIGHT * wtex_formats[format].block_bytes);
    }
}

// Each order of channels, type, kind of alpha and colour space.
static void convert_pixels(wtex_vectors set) {
    for (uint32_t i = 0; i < 5 * 4 * 3 * 2; i++) {
        wtex_pixels pixels = {input,
                              sizeof input,
                              WIDTH,
                              HEIGHT,
                              .channels = (wtex_channels)(i % 5),
                              .type = (wtex_channel_type)(i / 5 % 4),
                              .alpha = (wtex_alpha)(i / 20 % 3),
                              .color_space = (wtex_color_space)(i / 60)};
        convert_to_each(set, &(wtex_external_source){.pixels = &pixels, .flip_y = i % 2});
    }
}

// Each format, matrix, range and set of primaries.
static void convert_video(wtex_vectors set) {
    const size_t plane = sizeof input / 3;
    for (uint32_t i = 0; i < 3 * 3 * 2 * 5; i++) {
        wtex_video_frame frame = {
            (wtex_video_format)(i % 3),
            WIDTH,
            HEIGHT,
            {{input, plane}, {input + plane, plane}, {input + 2 * plane, plane}},
            .matrix = (wtex_video_matrix)(i / 3 % 3),
            .full_range = i / 9 % 2,
            .primaries = (wtex_video_primaries)(i / 18)};
        convert_to_each(set, &(wtex_external_source){.video = &frame, .flip_y = i % 2});
    }
}

static void decode_floats(wtex_vectors set) {
    static const wtex_format formats[] = {
        WTEX_FORMAT_RGBA8_UNORM,   WTEX_FORMAT_RGBA8_SNORM,    WTEX_FORMAT_RGBA16_UNORM,
        WTEX_FORMAT_RGBA16_SNORM,  WTEX_FORMAT_RGBA16_FLOAT,   WTEX_FORMAT_RGBA32_FLOAT,
        WTEX_FORMAT_RGB10A2_UNORM, WTEX_FORMAT_RG11B10_UFLOAT, WTEX_FORMAT_RGB9E5_UFLOAT};
    const size_t count = (size_t)WIDTH * HEIGHT;
    for (size_t i = 0; i < WTEX_LENGTH(formats); i++) {
        wtex_decode_loop_for(set)(wtex_texel_layout(formats[i]), input, count, output, false);
        hash_output(count * wtex_formats[formats[i]].channels * sizeof(float));
    }
}

int main(void) {
    static const char *const sets[] = {"baseline", "AVX2", "AVX-512"};
    static const struct {
        const char *name;
        void (*run)(wtex_vectors set);
        uint32_t hash;
    } parts[] = {{"pixels", convert_pixels, 0xAA716268U},
                 {"video", convert_video, 0xC460DF31U},
                 {"floats", decode_floats, 0x454C99FEU}};

    fill_input();
    int failures = 0;
    for (wtex_vectors set = WTEX_VECTORS_BASELINE; set <= wtex_widest_vectors(); set++) {
        for (size_t i = 0; i < WTEX_LENGTH(parts); i++) {
            hash = 2166136261U;
            parts[i].run(set);
            failures += hash != parts[i].hash;
            printf("%s, %s: 0x%08X %s\n", parts[i].name, sets[set], (unsigned)hash,
                   hash == parts[i].hash ? "ok" : "DIFFERS");
        }
    }
    return failures != 0;
}
