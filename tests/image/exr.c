// OpenEXR's compressions, channels and colours.
#include "image/meter.h"

#include <math.h>
#include <openexr.h>
#include <string.h>

typedef struct exr_spec {
    const char *names[8]; // default B, G and R
    exr_pixel_type_t type;
    exr_compression_t compression;
    bool tiled;
    int height;
    const rgb_space *space;
} exr_spec;

// A half float can hold each of these: they have 10 bits, and reach from -2^-7 to 2^15.
static float value_of(const char *name, size_t i) {
    unsigned hash = (unsigned)i / 3;
    for (; *name; name++)
        hash = hash * 31 + (unsigned)*name;
    return ldexpf((float)(hash % 1000) - 8, (int)(hash / 4 % 16) - 10);
}

static int64_t on_write(exr_const_context_t context, void *user, const void *data, uint64_t size,
                        uint64_t offset, exr_stream_error_func_ptr_t report) {
    (void)context;
    (void)report;
    blob *file = user;
    memcpy(file->data + offset, data, (size_t)size);
    file->size = file->size > offset + size ? file->size : (size_t)(offset + size);
    return (int64_t)size;
}

#define EXR(call) CHECK_EQ(call, EXR_ERR_SUCCESS)

static void write_chunk(exr_context_t context, const exr_chunk_info_t *chunk, size_t first) {
    exr_encode_pipeline_t pipeline = EXR_ENCODE_PIPELINE_INITIALIZER;
    EXR(exr_encoding_initialize(context, 0, chunk, &pipeline));
    for (int c = 0; c < pipeline.channel_count; c++) {
        exr_coding_channel_info_t *channel = &pipeline.channels[c];
        float *values = test_alloc(TEST_PIXELS * sizeof *values);
        for (size_t i = 0; i < TEST_PIXELS; i++)
            values[i] = value_of(channel->channel_name, i);
        channel->encode_from_ptr = (const uint8_t *)(values + first);
        channel->user_data_type = EXR_PIXEL_FLOAT;
        channel->user_pixel_stride = channel->user_bytes_per_element = sizeof *values;
        channel->user_line_stride = TEST_WIDTH * sizeof *values;
    }
    EXR(exr_encoding_choose_default_routines(context, 0, &pipeline));
    EXR(exr_encoding_run(context, 0, &pipeline));
    EXR(exr_encoding_destroy(context, &pipeline));
}

static blob make_exr(exr_spec spec) {
    int height = spec.height ? spec.height : TEST_HEIGHT, part, rows = 16;
    blob file = {test_alloc((size_t)TEST_PIXELS * 64), 0};
    exr_context_initializer_t settings = EXR_DEFAULT_CONTEXT_INITIALIZER;
    settings.user_data = &file;
    settings.write_fn = on_write;
    exr_context_t context;
    EXR(exr_start_write(&context, "test", EXR_WRITE_FILE_DIRECTLY, &settings));
    EXR(exr_add_part(context, "", spec.tiled ? EXR_STORAGE_TILED : EXR_STORAGE_SCANLINE, &part));
    EXR(exr_initialize_required_attr_simple(context, 0, TEST_WIDTH, height, spec.compression));
    if (!spec.names[0])
        memcpy(spec.names, (const char *[]){"B", "G", "R", NULL}, 4 * sizeof *spec.names);
    for (const char *const *name = spec.names; *name; name++)
        EXR(exr_add_channel(context, 0, *name, spec.type ? spec.type : EXR_PIXEL_HALF,
                            EXR_PERCEPTUALLY_LOGARITHMIC, 1, 1));
    if (spec.tiled)
        EXR(exr_set_tile_descriptor(context, 0, 16, 16, EXR_TILE_ONE_LEVEL, EXR_TILE_ROUND_DOWN));
    if (spec.space) {
        const double(*xy)[2] = spec.space->xy;
        exr_attr_chromaticities_t primaries = {(float)xy[0][0], (float)xy[0][1], (float)xy[1][0],
                                               (float)xy[1][1], (float)xy[2][0], (float)xy[2][1],
                                               0.3127F,         0.329F};
        EXR(exr_attr_set_chromaticities(context, 0, "chromaticities", &primaries));
    }
    EXR(exr_write_header(context));
    if (!spec.tiled)
        EXR(exr_get_scanlines_per_chunk(context, 0, &rows));
    for (int y = 0; y < height; y += rows)
        for (int x = 0; x < (spec.tiled ? TEST_WIDTH : 1); x += 16) {
            exr_chunk_info_t chunk;
            EXR(spec.tiled ? exr_write_tile_chunk_info(context, 0, x / 16, y / 16, 0, 0, &chunk)
                           : exr_write_scanline_chunk_info(context, 0, y, &chunk));
            write_chunk(context, &chunk, (size_t)y * TEST_WIDTH + (size_t)x);
        }
    EXR(exr_finish(&context));
    return file;
}

blob make_exr_sample(void) {
    return make_exr((exr_spec){.compression = EXR_COMPRESSION_ZIPS, .height = 3});
}

// The channels of the result are those with these names. A missing colour is 0, and alpha 1.
static void expect_channels(const wtex_pixels *got, const char *const names[4]) {
    CHECK_EQ(got->width, TEST_WIDTH);
    CHECK_EQ(got->height, TEST_HEIGHT);
    for (size_t i = 0; i < TEST_PIXELS; i++) {
        rgba want;
        for (size_t c = 0; c < 4; c++)
            want.v[c] = names[c] ? value_of(names[c], i) : (float)(c == 3);
        expect_near(model_pixel(got, i), want, 0, i);
    }
}

TEST_LOOP(every_lossless_compression_is_exact, EXR_COMPRESSION_PXR24 + 1) {
    for (int i = 0; i < 8; i++) {
        test_context("compression %d, kind %d", _i, i);
        exr_spec spec = {{"A", "B", "G", "R"},
                         i & 1 ? EXR_PIXEL_FLOAT : EXR_PIXEL_HALF,
                         (exr_compression_t)_i,
                         i & 2};
        if (i & 4)
            spec.names[0] = NULL;
        const wtex_pixels *got = decode(make_exr(spec));
        CHECK_EQ(got->type, i & 1 ? WTEX_CHANNEL_FLOAT32 : WTEX_CHANNEL_FLOAT16);
        CHECK_EQ(got->color_space, WTEX_COLOR_SPACE_SRGB_LINEAR);
        CHECK_EQ(got->alpha, i & 4 ? WTEX_ALPHA_STRAIGHT : WTEX_ALPHA_PREMULTIPLIED);
        expect_channels(got, (const char *[]){"R", "G", "B", i & 4 ? NULL : "A"});
    }
}

TEST_LOOP(the_picture_is_found_among_the_channels, 12) {
    static const struct {
        exr_spec spec;
        const char *shown[4];
    } cases[] = {
        {{{"Y"}}, {"Y", "Y", "Y"}},
        {{{"A", "Y"}}, {"Y", "Y", "Y", "A"}},
        {{{"Z"}}, {"Z", "Z", "Z"}},
        {{{"A"}}, {"A", "A", "A"}},
        {{{"G", "R"}}, {"R", "G"}},
        {{{"Y", "Z"}}, {"Y", "Y", "Y"}},
        {{{"N.X", "N.Y", "N.Z"}}, {"N.X", "N.Y", "N.Z"}},
        {{{"a", "b", "g", "r"}}, {"r", "g", "b", "a"}},
        {{{"D.alpha", "D.blue", "D.green", "D.red"}}, {"D.red", "D.green", "D.blue", "D.alpha"}},
        {{{"B", "G", "R", "Z"}}, {"R", "G", "B"}},
        {{{"A.B", "A.G", "A.R", "B", "G", "R"}}, {"R", "G", "B"}},
        {{{"V.AO.G", "V.AO.R", "V.Combined.A", "V.Combined.G", "V.Combined.R", "Z"}},
         {"V.Combined.R", "V.Combined.G", NULL, "V.Combined.A"}},
    };
    expect_channels(decode(make_exr(cases[_i].spec)), cases[_i].shown);
}

TEST_LOOP(other_primaries_are_converted_as_light, 2) {
    exr_spec spec = {{_i ? "A" : NULL, "B", "G", "R"}, .space = &bt2020_space};
    blob file = make_exr(spec);
    const wtex_pixels *got = decode(file), *data = decode_with(file, unconverted);
    expect_channels(data, (const char *[]){"R", "G", "B", spec.names[0]});
    CHECK(data->color_space == WTEX_COLOR_SPACE_SRGB && data->alpha == WTEX_ALPHA_STRAIGHT);
    CHECK_EQ(got->color_space, WTEX_COLOR_SPACE_SRGB_LINEAR);
    rgb_space linear = bt2020_space;
    linear.gamma = 1;
    for (size_t i = 0; i < TEST_PIXELS; i++) {
        rgba stored = model_pixel(data, i), want = model_convert(stored, &linear, &srgb_space);
        for (size_t c = 0; c < 3; c++)
            want.v[c] = model_light(&srgb_space, want.v[c]);
        double size = fabs(stored.v[0]) + fabs(stored.v[1]) + fabs(stored.v[2]);
        expect_near(model_pixel(got, i), want, size * 1e-4, i);
    }

    spec.space = _i ? &p3_space : &srgb_space;
    got = decode(make_exr(spec));
    CHECK_EQ(got->color_space,
             _i ? WTEX_COLOR_SPACE_DISPLAY_P3_LINEAR : WTEX_COLOR_SPACE_SRGB_LINEAR);
    expect_channels(got, (const char *[]){"R", "G", "B", spec.names[0]});
}

TEST(channels_that_are_not_shown_count_against_the_limit) {
    blob file = make_exr((exr_spec){{"B", "G", "R", "U", "V"}});
    expect_failure(try_decode(file, &(wtex_image_options){.max_pixels = TEST_PIXELS}),
                   WTEX_RANGE_ERROR, "OpenEXR of 5 channels");
}

TEST(damage_is_named) {
    blob file = make_exr((exr_spec){.compression = EXR_COMPRESSION_ZIP, .height = 16});
    file.data[file.size - 9] ^= 1;
    expect_refused(file, "corrupt OpenEXR");
    file.data[blob_find(file, TEXT("chlist"))] = '\n';
    expect_refused(file, "'?hlist'");
}

TEST_LOOP(a_claim_allocates_nothing, 2) {
    blob file = make_exr((exr_spec){.compression = EXR_COMPRESSION_ZIP});
    uint8_t *last = file.data + blob_find(file, TEXT("dataWindow\0box2i\0")) + 29;
    put_little(last, _i ? 999999 : 16383, 4);
    put_little(last + 4, _i ? TEST_HEIGHT - 1 : 16383, 4);
    expect_cheap_refusal(file, _i ? "a chunk is too short for its pixels" : "is a truncated");
}
