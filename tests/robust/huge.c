// Transfers whose sizes and offsets do not fit in 32 bits. Each case first runs at a small size,
// which any machine can do and which checks the case itself.
#include "common.h"
#include "support/system.h"

#include <string.h>

#define GIB ((uint64_t)1 << 30)

// Each word is different, so that a piece that lands 4 GiB from its place shows.
static uint64_t word_at(uint64_t index) {
    return (index + 1) * 0x9E3779B97F4A7C15U;
}

static uint8_t byte_at(uint64_t index) {
    return (uint8_t)(word_at(index) >> 56);
}

static uint64_t *patterned(uint64_t bytes) {
    uint64_t *words = test_alloc((size_t)bytes);
    for (uint64_t i = 0; i < bytes / 8; i++)
        words[i] = word_at(i);
    return words;
}

static void check_pattern(const uint64_t *words, uint64_t bytes) {
    for (uint64_t i = 0; i < bytes / 8; i++)
        CHECK_MSG(words[i] == word_at(i), "the word at byte %llu is wrong", 8ULL * i);
}

// `gib` is the most of the machine's memory that the case may use; 0 for its small size.
static wtex_device *device_for(uint64_t gib) {
    uint64_t memory = test_machine_memory();
    if (gib * GIB > SIZE_MAX || memory < gib * GIB)
        test_skip("the machine has too little memory");
    test_setup setup = test_default_setup();
    setup.desc.best_limits = true;
    if (gib) // as another GPU, a driver would go without the limits that its own profile sets
        setup.hardware = 0;
    wtex_device *device = test_private_device(&setup);
    if (gib && wtex_device_adapter(device).type == WTEX_ADAPTER_CPU && test_scaled(1) < 2)
        test_skip("it is slow on a CPU device; WTEX_TEST_SCALE=2 runs it");
    return device;
}

static wtex_texture *texture_or_skip(wtex_device *device, const wtex_texture_desc *desc) {
    wtex_texture *texture;
    wtex_status created = wtex_texture_create(device, desc, &texture);
    test_defer(release_texture, texture);
    wtex_error error;
    if (desc->size.width >= 8192 && created == WTEX_OUT_OF_MEMORY && test_take_error(&error))
        test_skip("%s", error.message);
    EXPECT_OK(created);
    return texture;
}

static uint64_t texels_in(wtex_extent size) {
    return (uint64_t)size.width * size.height * size.depth_or_array_layers;
}

// 68 MiB, 3.75 GiB and 4.25 GiB. Many adapters have no allocation as large as the last.
TEST_LOOP(a_huge_texture_is_written_and_read_whole, 3) {
    const wtex_extent sizes[] = {{1024, 1024, 17}, {8192, 8192, 15}, {8192, 8192, 17}};
    const wtex_extent size = sizes[_i];
    const uint64_t bytes = texels_in(size) * 4;
    wtex_device *device = device_for(_i ? 20 : 0);
    wtex_texture *texture = texture_or_skip(device, RGBA8(size));
    uint64_t *words = patterned(bytes);
    EXPECT_OK(write_box(device, AT(texture), size, words));
    memset(words, 0, (size_t)bytes);
    EXPECT_OK(wtex_read_texture(device, AT(texture), size, WTEX_READ_BYTES, words, (size_t)bytes));
    check_pattern(words, bytes);
}

TEST_LOOP(a_read_delivers_over_4_gib_of_floats, 2) {
    const uint32_t side = _i ? 8192 : 256;
    const wtex_extent size = {side, side, 17};
    const uint64_t count = texels_in(size);
    wtex_device *device = device_for(_i ? 10 : 0);
    wtex_texture *texture =
        texture_or_skip(device, &(wtex_texture_desc){NULL, size, WTEX_FORMAT_R8_UNORM, COPY_BOTH});
    const uint8_t *codes = (const uint8_t *)patterned(count);
    EXPECT_OK(wtex_write_texture(device, AT(texture), codes, (size_t)count,
                                 &(wtex_data_layout){0, side, side}, size));
    float *floats = test_alloc((size_t)count * sizeof(float));
    EXPECT_OK(wtex_read_texture(device, AT(texture), size, WTEX_READ_FLOATS, floats,
                                (size_t)count * sizeof(float)));
    for (uint64_t i = 0; i < count; i++)
        CHECK_MSG(floats[i] == (float)codes[i] / 255, "float %llu is wrong", 1ULL * i);
}

// The rows lie far apart, and the memory between them is never touched.
TEST_LOOP(a_write_takes_rows_from_over_4_gib, 2) {
    const wtex_extent size = {256, 1500, 3};
    const uint64_t rows = 4500, row_bytes = 1024, bytes = rows * row_bytes;
    const uint32_t step = _i ? (1U << 20) + 4 : 1028;
    wtex_device *device = device_for(_i ? 6 : 0);
    wtex_texture *texture = texture_or_skip(device, RGBA8(size));
    uint64_t *words = patterned(bytes);
    const uint64_t span = (rows - 1) * step + row_bytes;
    uint8_t *source = test_alloc((size_t)span);
    for (uint64_t row = 0; row < rows; row++)
        memcpy(source + row * step, words + row * row_bytes / 8, row_bytes);
    EXPECT_OK(wtex_write_texture(device, AT(texture), source, (size_t)span,
                                 &(wtex_data_layout){0, step, size.height}, size));
    memset(words, 0, (size_t)bytes);
    EXPECT_OK(wtex_read_texture(device, AT(texture), size, WTEX_READ_BYTES, words, (size_t)bytes));
    check_pattern(words, bytes);
}

// The image is a column wider than what is copied, and flipped, so its last row comes first.
TEST_LOOP(a_float_image_of_over_4_gib_is_converted, 2) {
    const uint32_t side = _i ? 16384 : 256;
    const uint64_t row = (side + 1ULL) * 4, count = row * side, bytes = 4ULL * side * side;
    wtex_device *device = device_for(_i ? 14 : 0);
    if (wtex_device_limits(device).max_texture_dimension_2d < side)
        test_skip("the adapter's textures are too small");
    wtex_texture *texture = texture_or_skip(device, RGBA8({side, side}));
    float *floats = test_alloc((size_t)count * sizeof(float));
    for (uint64_t i = 0; i < count; i++)
        floats[i] = (float)byte_at(i) / 255;
    const wtex_pixels pixels = {floats, (size_t)count * sizeof(float), side + 1, side,
                                .type = WTEX_CHANNEL_FLOAT32};
    EXPECT_OK(wtex_copy_external_image_to_texture(
        device, &(wtex_external_source){&pixels, .flip_y = true}, &(wtex_external_dest){texture},
        (wtex_extent){side, side}));
    uint8_t *got = test_alloc((size_t)bytes);
    EXPECT_OK(wtex_texture_read(texture, got, (size_t)bytes));
    for (uint64_t y = 0; y < side; y++)
        for (uint64_t x = 0; x < 4ULL * side; x++)
            CHECK_MSG(*got++ == byte_at((side - 1 - y) * row + x), "row %llu is wrong", 1ULL * y);
}

TEST_LOOP(the_largest_buffer_is_written_copied_and_mapped_whole, 2) {
    wtex_device *device = device_for(_i ? 20 : 0);
    const uint64_t bytes =
        _i ? wtex_device_limits(device).max_buffer_size & ~7ULL : GIB / 16 + 4104;
    wtex_buffer *source = test_buffer(device, bytes, BUFFER_COPY_BOTH);
    wtex_buffer *mappable = test_buffer(device, bytes, BUFFER_READ_BACK);
    EXPECT_OK(wtex_write_buffer(device, source, 0, patterned(bytes), (size_t)bytes));
    wtex_encoder *encoder = test_encoder(device);
    EXPECT_OK(wtex_copy_buffer_to_buffer(encoder, source, 0, mappable, 0, WTEX_WHOLE_SIZE));
    test_submit(device, encoder);
    void *data;
    EXPECT_OK(wtex_buffer_map(mappable, WTEX_MAP_READ, 0, WTEX_WHOLE_SIZE));
    EXPECT_OK(wtex_buffer_mapped_range(mappable, 0, WTEX_WHOLE_SIZE, &data));
    check_pattern(data, bytes);
}
