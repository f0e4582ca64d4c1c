// What random sources do not show of video: known answers, and frames of many tiles.
#include "paths.h"
#include "sources.h"

static const uint8_t grey_chroma[] = {128, 128, 128, 128};

TEST_LOOP(a_frame_is_turned_clockwise_and_then_mirrored, PATHS) {
    static const char *const shown[][2] = {{"abcdefgh", "dcbahgfe"},
                                           {"eafbgchd", "aebfcgdh"},
                                           {"hgfedcba", "efghabcd"},
                                           {"dhcgbfae", "hdgcfbea"}};
    wtex_device *device = path_device((path)_i);
    wtex_video_frame frame = {WTEX_VIDEO_I420,
                              4,
                              2,
                              {{"abcdefgh", 8}, {grey_chroma, 2}, {grey_chroma, 2}},
                              .full_range = true};
    for (int32_t i = 0; i < 8; i++) {
        bool sideways = i / 2 % 2;
        frame.rotation = i / 2 * 90;
        frame.flip = i % 2;
        copy job = {
            {.video = &frame}, .format = WTEX_FORMAT_R8_UNORM, sideways ? 2 : 4, sideways ? 4 : 2};
        CHECK_BYTES(convert_on_device(device, (path)_i, &job), shown[i / 2][i % 2], 8);
    }
}

// The planes are green, blue and red, so that the texels' red is the blended chroma itself.
TEST(chroma_lies_where_its_siting_says) {
    const uint8_t ramp[] = {0, 80};
    wtex_video_frame frame = {WTEX_VIDEO_I422,
                              4,
                              1,
                              {{grey_chroma, 4}, {ramp, 2}, {ramp, 2}},
                              .matrix = WTEX_MATRIX_RGB,
                              .full_range = true};
    copy job = {{.video = &frame}, .format = WTEX_FORMAT_R8_UNORM, 4, 1};
    CHECK_BYTES(convert_on_cpu(&job), ((uint8_t[]){0, 20, 60, 80}), 4);
    frame.chroma_siting = WTEX_SITING_LEFT;
    CHECK_BYTES(convert_on_cpu(&job), ((uint8_t[]){0, 40, 80, 80}), 4);
}

// Each side is longer than a tile or a run of the largest texels.
TEST_LOOP(a_turned_frame_of_many_tiles_is_whole, PATHS) {
    wtex_device *device = path_device((path)_i);
    for (uint32_t i = 0; i < test_repeats(8); i++) {
        size_t mark = test_mark();
        copy job;
        const wtex_video_frame *frame;
        do {
            test_unwind(mark);
            job = random_copy(PIXEL_LAYOUTS + below(VIDEO_FORMATS), 0,
                              i % 4 < 2 ? WTEX_FORMAT_RGBA32_FLOAT : WTEX_FORMAT_RGBA8_UNORM,
                              i % 2 ? 1100 : 70, i % 2 ? 3 : 270, PLAUSIBLE);
            frame = job.source.video;
        } while (i % 2 ? !frame->flip : frame->rotation % 180 == 0);
        const uint8_t *texels = convert_on_cpu(&job);
        ideal_check(&job, texels);
        CHECK_BYTES(convert_on_device(device, (path)_i, &job), texels, copy_bytes(&job));
        test_unwind(mark);
    }
}
