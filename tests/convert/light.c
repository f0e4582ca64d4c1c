// Linear light: premultiplying in it, sources and destinations that hold it, and PQ and HLG.
#include "paths.h"
#include "sources.h"

#include <math.h>

static copy random_light_copy(uint32_t layout, wtex_format format, uint32_t least_side,
                              contents floats) {
    copy job = random_copy(layout, below(MEANINGS), format, least_side + below(40),
                           least_side + below(5), floats);
    vary_light(&job);
    return job;
}

TEST_LOOP(every_curve_gives_the_ideal_texels, LAYOUTS) {
    for (uint32_t i = 0; i < test_scaled(DESTINATIONS * 10); i++) {
        copy job = random_light_copy((uint32_t)_i, destinations[i % DESTINATIONS], 1, PLAUSIBLE);
        ideal_check(&job, convert_on_cpu(&job));
    }
}

// Float32 shows the last bit of each step but tone mapping, of which unorm16 shows the most. A few
// of the copies are large enough to be given a pipeline of their own.
TEST_LOOP(every_curve_gives_the_same_bits, PATHS) {
    wtex_device *device = path_device((path)_i);
    for (uint32_t i = 0; i < test_scaled(LAYOUTS * 10); i++) {
        size_t mark = test_mark();
        wtex_format format = below(3) ? WTEX_FORMAT_RGBA32_FLOAT : WTEX_FORMAT_RGBA16_UNORM;
        copy job = random_light_copy(i % LAYOUTS, format, i % 50 == 49 ? 256 : 1, ANY_BITS);
        if (can_make(device, format, DESTINATION_USAGE))
            CHECK_BYTES(convert_on_device(device, (path)_i, &job), convert_on_cpu(&job),
                        copy_bytes(&job));
        test_unwind(mark);
    }
}

// Every 16-bit signal, by both curves, into light and through the tone curve.
TEST_LOOP(every_hdr_grey_is_accurate, 4) {
    uint16_t *ramp = test_alloc(sizeof *ramp << 16);
    for (uint32_t i = 0; i < 65536; i++)
        ramp[i] = (uint16_t)i;
    wtex_pixels pixels = {ramp,
                          sizeof *ramp << 16,
                          65536,
                          1,
                          0,
                          WTEX_CHANNELS_GREY,
                          WTEX_CHANNEL_UNORM16,
                          .transfer = _i % 2 ? WTEX_TRANSFER_HLG : WTEX_TRANSFER_PQ};
    copy job = whole_copy(&pixels, _i / 2 ? WTEX_FORMAT_R16_UNORM : WTEX_FORMAT_R32_FLOAT);
    job.destination.color_space = WTEX_COLOR_SPACE_SRGB_LINEAR;
    ideal_check(&job, convert_on_cpu(&job));
}

// Black, 100 nits, the reference white and the top, by the signals that ITU-R BT.2408 lists.
TEST(hdr_keeps_its_range_in_floats) {
    static const float signals[][4] = {{0, 0.508F, 0.5807F, 1}, {0, 0.6297F, 0.75F, 1}};
    static const double nits[][4] = {{0, 100, 203, 10000}, {0, 100, 203, 1000}};
    for (int hlg = 0; hlg < 2; hlg++) {
        wtex_pixels pixels = {signals[hlg],
                              16,
                              4,
                              1,
                              0,
                              WTEX_CHANNELS_GREY,
                              WTEX_CHANNEL_FLOAT32,
                              .transfer = hlg ? WTEX_TRANSFER_HLG : WTEX_TRANSFER_PQ};
        copy job = whole_copy(&pixels, WTEX_FORMAT_R32_FLOAT);
        job.destination.color_space = WTEX_COLOR_SPACE_SRGB_LINEAR;
        const float *light = (const void *)convert_on_cpu(&job);
        for (int i = 0; i < 4; i++)
            CHECK_MSG(fabs(light[i] * 203.0 - nits[hlg][i]) <= nits[hlg][i] / 200,
                      "%g nits, not %g", light[i] * 203.0, nits[hlg][i]);
    }
}

// 10-bit greys: black, about 50 nits in HLG and 92 in PQ, HLG's white, and the top.
TEST_LOOP(hdr_video_is_tone_mapped, PATHS) {
    wtex_device *device = path_device((path)_i);
    const uint16_t luma[] = {64 << 6, 502 << 6, 721 << 6, 940 << 6};
    const uint16_t chroma[] = {0x8000, 0x8000, 0x8000, 0x8000};
    wtex_video_frame frame = {WTEX_VIDEO_P010,
                              4,
                              1,
                              {{luma, 8}, {chroma, 8}},
                              .matrix = WTEX_MATRIX_BT2020,
                              .primaries = WTEX_PRIMARIES_BT2020,
                              .transfer = WTEX_TRANSFER_HLG};
    copy job = {{.video = &frame}, .format = WTEX_FORMAT_R8_UNORM, 4, 1};
    CHECK_BYTES(convert_on_device(device, (path)_i, &job), ((uint8_t[]){0, 137, 229, 255}), 4);
    frame.transfer = WTEX_TRANSFER_PQ;
    CHECK_BYTES(convert_on_device(device, (path)_i, &job), ((uint8_t[]){0, 180, 255, 255}), 4);
}

TEST_LOOP(translucent_white_stays_white_in_linear_light, PATHS) {
    wtex_device *device = path_device((path)_i);
    const uint8_t white[] = {255, 255, 255, 128, 255, 255, 255, 0};
    wtex_pixels pixels = {white, sizeof white, 2, 1};
    copy job = whole_copy(&pixels, WTEX_FORMAT_RGBA8_UNORM_SRGB);
    job.destination.premultiplied_alpha = true;
    CHECK_BYTES(convert_on_device(device, (path)_i, &job), ((uint8_t[8]){128, 128, 128, 128}), 8);
    job.destination.premultiplied_linear = true;
    CHECK_BYTES(convert_on_device(device, (path)_i, &job), ((uint8_t[8]){188, 188, 188, 128}), 8);
}

TEST(opaque_bytes_survive_premultiplying_in_linear_light) {
    uint8_t bytes[1024];
    for (int i = 0; i < 1024; i++)
        bytes[i] = (uint8_t)(i % 4 == 3 ? 255 : i / 4 + i % 4 * 85);
    wtex_pixels pixels = {bytes, sizeof bytes, 256, 1};
    copy job = whole_copy(&pixels, WTEX_FORMAT_RGBA8_UNORM_SRGB);
    job.destination.premultiplied_linear = true;
    CHECK_BYTES(convert_on_cpu(&job), bytes, sizeof bytes);
}

TEST(linear_floats_reach_a_linear_texture_unchanged) {
    const float light[] = {1e30F, -0.25F, 1e-40F, 0.5F, 3, 2, 1, 0};
    wtex_pixels pixels = {light,
                          sizeof light,
                          2,
                          1,
                          .type = WTEX_CHANNEL_FLOAT32,
                          .alpha = WTEX_ALPHA_PREMULTIPLIED,
                          .transfer = WTEX_TRANSFER_LINEAR};
    copy job = whole_copy(&pixels, WTEX_FORMAT_RGBA32_FLOAT);
    job.destination = (wtex_external_dest){.color_space = WTEX_COLOR_SPACE_SRGB_LINEAR,
                                           .premultiplied_linear = true};
    CHECK_BYTES(convert_on_cpu(&job), light, sizeof light);
}
