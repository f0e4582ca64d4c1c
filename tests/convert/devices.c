// Through the public API, each path gives the bytes of the CPU's loops, which cpu.c judges.
#include "paths.h"
#include "sources.h"

static void check_path(wtex_device *device, path way, const copy *job) {
    if (can_make(device, job->format, DESTINATION_USAGE))
        CHECK_BYTES(convert_on_device(device, way, job), convert_on_cpu(job), copy_bytes(job));
}

TEST_LOOP(every_pair_gives_the_same_bytes, PATHS) {
    wtex_device *device = path_device((path)_i);
    for (uint32_t i = 0; i < test_scaled(LAYOUTS * DESTINATIONS); i++) {
        copy job = random_copy(i % LAYOUTS, below(MEANINGS), destinations[i % DESTINATIONS],
                               1 + below(70), 1 + below(12), (contents)below(2));
        check_path(device, (path)_i, &job);
    }
}

// A float32 destination shows the last bit of each step, such as one that a fused multiply changes.
TEST_LOOP(every_step_gives_the_same_bits, PATHS) {
    wtex_device *device = path_device((path)_i);
    const uint32_t layouts[] = {0, 5, 10, 15, 20, 22};
    for (uint32_t i = 0; i < test_scaled(6 * MEANINGS); i++) {
        copy job = random_copy(layouts[i % 6], i / 6 % MEANINGS, WTEX_FORMAT_RGBA32_FLOAT, 128, 32,
                               ANY_BITS);
        check_path(device, (path)_i, &job);
    }
}

// Large enough to be shared among threads, cut into bands, and given a pipeline of their own.
TEST_LOOP(large_copies_give_the_same_bytes, PATHS) {
    wtex_device *device = path_device((path)_i);
    static const struct {
        uint32_t layout, meaning;
        wtex_format format;
    } cases[] = {{0, 3, WTEX_FORMAT_RGBA16_FLOAT}, {0, 1, WTEX_FORMAT_BGRA8_UNORM},
                 {2, 0, WTEX_FORMAT_RG8_UNORM},    {19, 11, WTEX_FORMAT_RGBA32_FLOAT},
                 {21, 0, WTEX_FORMAT_RGBA8_UNORM}, {29, 1, WTEX_FORMAT_RGBA16_FLOAT}};
    for (uint32_t i = 0; i < test_repeats(COUNT_OF(cases)); i++) {
        size_t mark = test_mark();
        copy job =
            random_copy(cases[i].layout, cases[i].meaning, cases[i].format, 1101, 953, ANY_BITS);
        check_path(device, (path)_i, &job);
        test_unwind(mark);
    }
}

// Copies one pixel of RGBA bytes.
static const uint8_t *one_pixel(wtex_device *device, path way, const uint8_t *rgba,
                                wtex_alpha alpha, bool premultiplied, wtex_format format) {
    wtex_pixels pixels = {rgba, 4, 1, 1, .alpha = alpha};
    copy job = whole_copy(&pixels, format);
    job.destination.premultiplied_alpha = premultiplied;
    return convert_on_device(device, way, &job);
}

TEST_LOOP(flip_y_flips_only_the_rectangle, PATHS) {
    wtex_device *device = path_device((path)_i);
    const uint8_t greys[] = {0, 1, 10, 11, 20, 21, 30, 31};
    wtex_pixels pixels = {greys, sizeof greys, 2, 4, .channels = WTEX_CHANNELS_GREY};
    copy job = {{&pixels, .origin = {1, 0}}, .format = WTEX_FORMAT_RGBA8_UNORM, 1, 2};
    CHECK_BYTES(convert_on_device(device, (path)_i, &job),
                ((uint8_t[]){1, 1, 1, 255, 11, 11, 11, 255}), 8);
    job.source.flip_y = true;
    CHECK_BYTES(convert_on_device(device, (path)_i, &job),
                ((uint8_t[]){11, 11, 11, 255, 1, 1, 1, 255}), 8);

    job.source.origin.x = 2;
    wtex_texture_desc desc = {.size = {1, 2}, .format = job.format, .usage = DESTINATION_USAGE};
    job.destination.texture = test_texture(device, &desc);
    EXPECT_ERROR(
        wtex_copy_external_image_to_texture(device, &job.source, &job.destination, desc.size),
        WTEX_OPERATION_ERROR);
}

TEST_LOOP(alpha_changes_only_when_the_sides_differ, PATHS) {
    static const struct {
        wtex_alpha alpha;
        uint8_t in[4], straight[4], premultiplied[4];
    } cases[] = {
        {WTEX_ALPHA_STRAIGHT, {128, 128, 128, 128}, {128, 128, 128, 128}, {64, 64, 64, 128}},
        {WTEX_ALPHA_STRAIGHT, {200, 100, 50, 0}, {200, 100, 50, 0}, {0, 0, 0, 0}},
        {WTEX_ALPHA_PREMULTIPLIED, {64, 64, 64, 128}, {128, 128, 128, 128}, {64, 64, 64, 128}},
        {WTEX_ALPHA_PREMULTIPLIED, {200, 0, 0, 100}, {255, 0, 0, 100}, {200, 0, 0, 100}},
        {WTEX_ALPHA_OPAQUE, {200, 100, 50, 7}, {200, 100, 50, 255}, {200, 100, 50, 255}}};
    wtex_device *device = path_device((path)_i);
    for (size_t i = 0; i < COUNT_OF(cases) * 2; i++)
        CHECK_BYTES(one_pixel(device, (path)_i, cases[i / 2].in, cases[i / 2].alpha, i % 2,
                              WTEX_FORMAT_RGBA8_UNORM),
                    i % 2 ? cases[i / 2].premultiplied : cases[i / 2].straight, 4);
}

TEST_LOOP(each_format_gets_its_own_order_and_no_second_curve, PATHS) {
    static const struct {
        wtex_format format;
        uint8_t bytes[4];
    } cases[] = {{WTEX_FORMAT_BGRA8_UNORM, {0, 128, 255, 255}},
                 {WTEX_FORMAT_BGRA8_UNORM_SRGB, {0, 128, 255, 255}},
                 {WTEX_FORMAT_RGBA8_UNORM_SRGB, {255, 128, 0, 255}},
                 {WTEX_FORMAT_RG16_FLOAT, {0x00, 0x3C, 0x04, 0x38}}};
    const uint8_t orange[] = {255, 128, 0, 255};
    wtex_device *device = path_device((path)_i);
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        CHECK_BYTES(one_pixel(device, (path)_i, orange, WTEX_ALPHA_STRAIGHT, true, cases[i].format),
                    cases[i].bytes, 4);

    wtex_texture_desc desc = {
        .size = {1, 1}, .format = WTEX_FORMAT_RGBA8_UINT, .usage = DESTINATION_USAGE};
    wtex_external_source source = {&(wtex_pixels){orange, 4, 1, 1}};
    wtex_external_dest integers = {test_texture(device, &desc)};
    EXPECT_ERROR(wtex_copy_external_image_to_texture(device, &source, &integers, desc.size),
                 WTEX_VALIDATION_ERROR);
}
