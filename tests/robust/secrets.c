// No call may deliver bytes that the caller never put there. Each case first leaves a secret in
// every kind of memory that wtex reuses: images, buffers, staging and scratch.
#include "common.h"

#include <string.h>

#define SECRET 0xEE
#define OWN 0x11       // what the cases write
#define UNTOUCHED 0x55 // what their memory holds before a read
#define SECRET_BYTES ((size_t)LARGE_SIDE * LARGE_SIDE * 4)

static uint8_t *filled(size_t size, uint8_t value) {
    return memset(test_alloc(size), value, size);
}

static void spill_secrets(wtex_device *device) {
    size_t mark = test_mark();
    uint8_t *secrets = filled(SECRET_BYTES, SECRET);
    const wtex_extent size = {LARGE_SIDE, LARGE_SIDE};
    wtex_texture *textures[] = {
        test_texture(device, RGBA8(size)),
        test_texture(device,
                     &(wtex_texture_desc){NULL, size, WTEX_FORMAT_RGBA8_UNORM_SRGB, ALL_USES})};
    image_of(textures[0]); // so that its bytes pass through staging in every mode
    EXPECT_OK(write_box(device, AT(textures[0]), size, secrets));
    EXPECT_OK(wtex_copy_external_image_to_texture(
        device, &(wtex_external_source){.canvas = &(wtex_canvas){textures[0]}},
        &(wtex_external_dest){textures[1]}, size));
    EXPECT_OK(wtex_texture_read(textures[0], secrets, SECRET_BYTES));
    const wtex_buffer_usage usages[] = {BUFFER_COPY_BOTH, BUFFER_READ_BACK};
    for (size_t i = 0; i < COUNT_OF(usages); i++)
        EXPECT_OK(wtex_write_buffer(device, test_buffer(device, SECRET_BYTES, usages[i]), 0,
                                    secrets, SECRET_BYTES));
    test_unwind(mark);
    EXPECT_OK(wtex_wait_idle(device));
}

static size_t count_of(const uint8_t *bytes, size_t size, uint8_t value) {
    size_t count = 0;
    for (size_t i = 0; i < size; i++)
        count += bytes[i] == value;
    return count;
}

// Exactly `own` of the bytes are OWN, and all others are 0.
static void check_only_own(const uint8_t *bytes, size_t size, size_t own) {
    CHECK_EQ(count_of(bytes, size, OWN), own);
    CHECK_EQ(count_of(bytes, size, 0), size - own);
}

static const uint8_t *mapped(wtex_buffer *buffer, wtex_map_mode how) {
    void *data;
    if (wtex_buffer_map_state(buffer) == WTEX_MAP_STATE_UNMAPPED)
        EXPECT_OK(wtex_buffer_map(buffer, how, 0, WTEX_WHOLE_SIZE));
    EXPECT_OK(wtex_buffer_mapped_range(buffer, 0, WTEX_WHOLE_SIZE, &data));
    return data;
}

// A mip that is never written, then one that is written in part from rows with a secret between
// them; read directly, by a readback, and through a buffer with padded rows.
static void check_format(wtex_device *device, wtex_format format, uint32_t columns, uint32_t rows) {
    const wtex_block block = wtex_format_block(format, WTEX_ASPECT_ALL);
    const wtex_extent size = {columns * block.width, rows * block.height};
    const wtex_extent part = {size.width - block.width, size.height - block.height};
    const size_t row_bytes = (size_t)columns * block.bytes, bytes = row_bytes * rows;
    const size_t own = (size_t)(columns - 1) * (rows - 1) * block.bytes;
    wtex_texture *texture =
        test_texture(device, &(wtex_texture_desc){NULL, size, format, COPY_BOTH});
    uint8_t *source = filled(bytes + rows, SECRET);
    for (size_t row = 0; row + 1 < rows; row++)
        memset(source + row * (row_bytes + 1), OWN, row_bytes - block.bytes);
    EXPECT_OK(wtex_write_texture(device, AT(texture, 0, {block.width, block.height}), source,
                                 bytes + rows, &(wtex_data_layout){0, (uint32_t)row_bytes + 1},
                                 part));

    uint8_t *got = filled(bytes + 64, UNTOUCHED);
    EXPECT_OK(wtex_read_texture(device, AT(texture), size, WTEX_READ_BYTES, got, bytes + 64));
    check_only_own(got, bytes, own);
    wtex_readback *readback;
    EXPECT_OK(wtex_read_texture_async(device, AT(texture), size, WTEX_READ_BYTES, &readback));
    test_defer(release_readback, readback);
    EXPECT_OK(wtex_readback_wait(readback, got, bytes + 64));
    check_only_own(got, bytes, own);
    CHECK(all_bytes_are(got + bytes, 64, UNTOUCHED));

    const uint32_t step = (uint32_t)(row_bytes + 256) & ~255U;
    const size_t padded = 16 + (size_t)step * rows;
    wtex_buffer *buffer = test_buffer(device, padded, BUFFER_READ_BACK);
    wtex_encoder *encoder = test_encoder(device);
    EXPECT_OK(wtex_copy_texture_to_buffer(encoder, AT(texture),
                                          &(wtex_buffer_copy){buffer, {16, step}}, size));
    test_submit(device, encoder);
    check_only_own(mapped(buffer, WTEX_MAP_READ), padded, own);
}

static void check_formats(wtex_device *device) {
    const bool bc = wtex_device_features(device) & WTEX_FEATURE_TEXTURE_COMPRESSION_BC;
    const wtex_format formats[] = {WTEX_FORMAT_R8_UNORM, WTEX_FORMAT_RG8_UINT,
                                   WTEX_FORMAT_RGBA8_UNORM, WTEX_FORMAT_RGBA32_FLOAT,
                                   bc ? WTEX_FORMAT_BC1_RGBA_UNORM : WTEX_FORMAT_ETC2_RGB8_UNORM};
    for (uint32_t i = 0; i < COUNT_OF(formats) + test_scaled(3); i++) {
        size_t mark = test_mark();
        wtex_format format = formats[i % COUNT_OF(formats)];
        uint32_t most = i < COUNT_OF(formats) ? 12 : 300;
        uint32_t columns = 2 + test_rng_below(test_random(), most);
        uint32_t rows = 2 + test_rng_below(test_random(), most);
        test_context("%s, %u by %u blocks", wtex_format_name(format), columns, rows);
        spill_secrets(device);
        check_format(device, format, columns, rows);
        test_unwind(mark);
    }
}

// A shader writes whole words, so a row of three bytes has one of padding.
static void check_conversion(wtex_device *device) {
    uint8_t source[4][8], got[5 * 5];
    memset(source, SECRET, sizeof source);
    for (size_t row = 1; row < 4; row++)
        memset(&source[row][1], OWN, 3);
    const wtex_pixels pixels = {source, sizeof source, 5, 4, 8, WTEX_CHANNELS_GREY};
    wtex_texture *texture =
        test_texture(device, &(wtex_texture_desc){NULL, {5, 5}, WTEX_FORMAT_R8_UNORM, ALL_USES});
    EXPECT_OK(wtex_copy_external_image_to_texture(
        device, &(wtex_external_source){&pixels, .origin = {1, 1}, .flip_y = true},
        &(wtex_external_dest){texture}, (wtex_extent){3, 3}));
    EXPECT_OK(wtex_texture_read(texture, got, sizeof got));
    check_only_own(got, sizeof got, 9);
}

// What a texture held itself is a secret too, once it is resized or discarded.
static void check_own_past(wtex_device *device) {
    const wtex_extent size = {16, 16};
    wtex_texture *texture = test_texture(device, RGBA8({17, 16}));
    uint8_t *got = filled(1024, SECRET);
    for (int discard = 0; discard < 2; discard++) {
        EXPECT_OK(write_box(device, AT(texture), size, filled(1024, SECRET)));
        wtex_encoder *encoder = test_encoder(device);
        EXPECT_OK(discard ? wtex_discard_attachment(encoder, &(wtex_attachment){texture})
                          : wtex_texture_resize(texture, size.width, size.height));
        test_submit(device, encoder);
        EXPECT_OK(wtex_wait_idle(device));
        EXPECT_OK(write_box(device, AT(texture), (wtex_extent){1, 1}, filled(4, OWN)));
        EXPECT_OK(wtex_texture_read(texture, got, 1024));
        check_only_own(got, 1024, 4);
    }
}

static void check_mipmaps(wtex_device *device) {
    wtex_texture *texture = test_texture(
        device, &(wtex_texture_desc){NULL, {7, 7}, WTEX_FORMAT_RGBA8_UNORM_SRGB, ALL_USES, 0, 2});
    wtex_encoder *encoder = test_encoder(device);
    EXPECT_OK(wtex_generate_mipmaps(encoder, texture));
    test_submit(device, encoder);
    uint8_t got[3 * 3 * 4];
    EXPECT_OK(wtex_read_texture(device, AT(texture, 1), (wtex_extent){3, 3}, WTEX_READ_BYTES, got,
                                sizeof got));
    check_only_own(got, sizeof got, 0);
}

static void check_new_mappings(wtex_device *device) {
    const wtex_buffer_usage usages[] = {BUFFER_COPY_BOTH, BUFFER_READ_BACK,
                                        WTEX_BUFFER_USAGE_MAP_WRITE};
    for (size_t i = 0; i < COUNT_OF(usages); i++) {
        wtex_buffer *buffer;
        EXPECT_OK(
            wtex_buffer_create(device, &(wtex_buffer_desc){NULL, 1000, usages[i], true}, &buffer));
        test_defer(test_release_buffer, buffer);
        check_only_own(mapped(buffer, 0), 1000, 0);
    }
    check_only_own(mapped(test_buffer(device, 1000, usages[2]), WTEX_MAP_WRITE), 1000, 0);
}

// The map must not finish ahead of the zeroing that exposing the buffer may submit.
static void check_exposed_mapping(wtex_device *device) {
    wtex_buffer *buffer = test_buffer(device, 1000, BUFFER_READ_BACK);
    EXPECT_OK(wtex_buffer_map_async(buffer, WTEX_MAP_READ, 0, WTEX_WHOLE_SIZE));
    test_queue_pause(device);
    VkBuffer handle;
    EXPECT_OK(wtex_buffer_vk_buffer(buffer, &handle));
    EXPECT_OK(wtex_buffer_map_wait(buffer, 0));
    check_only_own(mapped(buffer, WTEX_MAP_READ), 1000, 0);
}

// Its staging is cut from a block that is full of secrets, and no copy ever fills it. Floats are
// mapped in host memory, which the allocator does not zero either.
static void check_reads_that_never_run(wtex_device *device) {
    app *a = app_start(device);
    for (int i = 0; i < 8; i++) {
        const wtex_extent size = {i & 2 ? LARGE_SIDE : 16, i & 2 ? LARGE_SIDE : 16};
        const wtex_read_as as = i & 4 ? WTEX_READ_FLOATS : WTEX_READ_BYTES;
        const size_t bytes = (size_t)size.width * size.height * (i & 4 ? 16 : 4);
        wtex_texture *texture = test_texture(device, RGBA8(size));
        if (i % 2)
            wtex_texture_destroy(texture);
        recording frame = record_begin(a, true);
        wtex_readback *readback;
        EXPECT_OK(wtex_encoder_read(frame.encoder, AT(texture), size, as, &readback));
        test_defer(release_readback, readback);
        frame_end(frame.frame);
        const void *in_place;
        EXPECT_OK(wtex_readback_map(readback, WTEX_FOREVER, &in_place));
        check_only_own(in_place, bytes, 0);
        uint8_t *got = filled(bytes, UNTOUCHED);
        EXPECT_OK(wtex_readback_wait(readback, got, bytes));
        check_only_own(got, bytes, 0);
    }
}

TEST_LOOP(only_what_the_caller_wrote_comes_back, MODE_COUNT) {
#define NAMED(check)                                                                               \
    { #check, check }
    static const struct {
        const char *name;
        void (*run)(wtex_device *device);
    } checks[] = {NAMED(check_formats),
                  NAMED(check_conversion),
                  NAMED(check_own_past),
                  NAMED(check_mipmaps),
                  NAMED(check_new_mappings),
                  NAMED(check_exposed_mapping),
                  NAMED(check_reads_that_never_run)};
    test_setup setup = setup_for((mode)_i);
    setup.desc.allocator = allocator_of(test_alloc(sizeof(counted_heap)));
    wtex_device *device = test_private_device(&setup);
    for (size_t i = 0; i < COUNT_OF(checks); i++) {
        size_t mark = test_mark();
        test_context("%s", checks[i].name);
        spill_secrets(device);
        checks[i].run(device);
        test_unwind(mark);
    }
}
