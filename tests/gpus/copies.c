// Workarounds in copies, writes and zeroing.
#include "present.h"
#include "trace.h"

TEST_LOOP(a_fill_on_nvidia_is_split_at_a_multiple_of_16, 2) {
    wtex_device *device = present(_i ? (gpu){AMD} : (gpu){NVIDIA});
    wtex_buffer *buffer = test_buffer(device, 16384, WTEX_BUFFER_USAGE_COPY_DST);
    RUN(device, wtex_clear_buffer(encoder, buffer, 20, 8192));
    CHECK_CALLS("fill(20,12) fill(32,8180)", !_i);
    CHECK_CALLS("fill(20,8192)", _i == 1);
}

TEST_LOOP(on_nvidia_a_plain_barrier_follows_a_change_of_layout_that_orders_a_buffer, 3) {
    wtex_device *device = present(_i == 1 ? (gpu){AMD} : (gpu){NVIDIA});
    wtex_texture *texture = TEXTURE(device, .size = {1, 1});
    wtex_buffer *buffer = test_buffer(device, 4, WTEX_BUFFER_USAGE_COPY_DST);
    EXPECT_OK(wtex_write_texture(device, &(wtex_texture_copy){texture}, "rgba", 4, NULL,
                                 (wtex_extent){1, 1}));
    if (_i < 2)
        EXPECT_OK(wtex_write_buffer(device, buffer, 0, "four", 4));
    EXPECT_OK(wtex_flush(device, NULL));
    CHECK_CALLS("transition", 2);
    CHECK_CALLS("transition barrier", _i ? 0 : 2);
}

static void check_new_volume(wtex_device *device, uint32_t slices) {
    const wtex_extent size = {4, 4, slices};
    const size_t bytes = (size_t)64 * slices;
    wtex_texture *volume = TEXTURE(device, .size = size, .dimension = WTEX_DIMENSION_3D);
    CHECK_BYTES(read_box(device, (wtex_texture_copy){volume}, size, bytes), test_alloc(bytes),
                bytes);
}

TEST_LOOP(more_than_1024_slices_on_nvidia_are_zeroed_by_a_copy, 3) {
    wtex_device *device = present(_i == 2 ? (gpu){AMD} : (gpu){NVIDIA});
    check_new_volume(device, _i == 1 ? 1024 : 1025);
    CHECK_CALLS("upload(layers=1025", _i == 0);
    CHECK_CALLS("zero(", _i != 0);
}

// On the suite's own device, which may be the real thing.
TEST(a_volume_of_2048_slices_starts_as_zero) {
    check_new_volume(test_device(), 2048);
}

TEST_LOOP(on_nvidia_only_a_whole_mip_is_written_by_the_host, 2) {
    gpu shown = _i ? (gpu){AMD} : (gpu){NVIDIA};
    shown.host_copies = true;
    wtex_device *device = present(shown);
    wtex_texture *texture = TEXTURE(device, .size = {4, 1});
    const wtex_texture_copy to = {texture};
    const uint8_t *data = test_random_bytes(16);
    if (!count_calls("extension(VK_EXT_host_image_copy)"))
        test_skip("the driver or its layer lacks host image copy");
    EXPECT_OK(wtex_write_texture(device, &to, data, 16, NULL, (wtex_extent){4, 1}));
    CHECK_CALLS("host_write", 1);
    EXPECT_OK(wtex_write_texture(device, &to, data, 12, NULL, (wtex_extent){3, 1}));
    EXPECT_OK(wtex_flush(device, NULL));
    CHECK_CALLS("host_write", _i ? 2 : 1);
    CHECK_CALLS("upload", !_i);
}

TEST_LOOP(a_copy_with_a_buffer_on_a_maleoon_has_one_layer_in_each_region, 8) {
    const bool faulty = _i < 4, volume = _i % 4 == 1;
    const wtex_format formats[] = {WTEX_FORMAT_RGBA8_UNORM, WTEX_FORMAT_RG8_UNORM,
                                   WTEX_FORMAT_BC1_RGBA_UNORM, WTEX_FORMAT_STENCIL8};
    wtex_device *device = present(faulty ? (gpu){MALEOON} : (gpu){AMD});
    const wtex_block block = wtex_format_block(formats[_i % 4], WTEX_ASPECT_ALL);
    const wtex_extent size = {4 * block.width, 3 * block.height, 5},
                      box = {size.width, size.height, 3};
    const size_t bytes = (size_t)block.bytes * 4 * 3 * 3;
    wtex_texture *texture = TEXTURE(device, .size = size, formats[_i % 4],
                                    .dimension = volume ? WTEX_DIMENSION_3D : WTEX_DIMENSION_2D);
    const wtex_texture_copy at = {texture, .origin = {0, 0, 1}};
    const uint8_t *data = test_random_bytes(bytes);
    EXPECT_OK(wtex_write_texture(device, &at, data, bytes,
                                 &(wtex_data_layout){0, 4 * block.bytes, 3}, box));
    CHECK_BYTES(read_box(device, at, box, bytes), data, bytes);
    CHECK_CALLS("upload(layers=1,", faulty ? 3 : 0);
    CHECK_CALLS("download(layers=1)", faulty ? 3 : 0);
    CHECK_CALLS("upload(layers=3,", !faulty);
    CHECK_CALLS("download(layers=3)", !faulty);
}

TEST_LOOP(the_rows_of_a_write_on_turnip_lie_at_multiples_of_64_bytes, 2) {
    wtex_device *device = present(_i ? (gpu){ADRENO} : (gpu){TURNIP});
    // A brief write, one that the workers share, and one that padding would make far longer.
    const wtex_extent sizes[] = {{5, 3, 2}, {301, 300, 2}, {1, 2000, 1}};
    const char *const padded[] = {"row=16,offset%64=0", "row=304,offset%64=0", "row=1,"};
    const char *const tight[] = {"row=5,offset%64=16", "row=301,", "row=1,"};
    wtex_buffer *buffer = test_buffer(device, 4, WTEX_BUFFER_USAGE_COPY_DST);
    EXPECT_OK(wtex_write_buffer(device, buffer, 0, "skew", 4));
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        const wtex_extent size = sizes[i];
        const size_t bytes = (size_t)4 * size.width * size.height * size.depth_or_array_layers;
        const wtex_texture_copy at = {TEXTURE(device, .size = size)};
        const uint8_t *data = test_random_bytes(bytes);
        trace_forget();
        EXPECT_OK(wtex_write_texture(device, &at, data, bytes,
                                     &(wtex_data_layout){0, 4 * size.width, size.height}, size));
        CHECK_BYTES(read_box(device, at, size, bytes), data, bytes);
        CHECK_CALLS(_i ? tight[i] : padded[i], 1);
    }
}

TEST(converted_rows_on_turnip_are_padded_too) {
    wtex_device *device = present((gpu){TURNIP});
    const wtex_extent size = {5, 3};
    const wtex_pixels pixels = {test_random_bytes(60), 60, 5, 3};
    wtex_texture *texture = TEXTURE(device, .size = size, WTEX_FORMAT_BGRA8_UNORM);
    EXPECT_OK(wtex_copy_external_image_to_texture(device, &(wtex_external_source){&pixels},
                                                  &(wtex_external_dest){texture}, size));
    const uint8_t *got = read_box(device, (wtex_texture_copy){texture}, size, 60);
    CHECK_CALLS("row=16,", 1);
    for (size_t i = 0; i < 60; i++)
        CHECK_EQ(got[i], ((const uint8_t *)pixels.data)[i % 2 ? i : i ^ 2]);
}

TEST_LOOP(all_mips_on_gen12_before_mesa_23_1_are_zeroed_before_one_is_written, 3) {
    const gpu gpus[] = {{INTEL_MESA, .id = 0x9A49, .driver_version = VERSION(23, 0)},
                        {INTEL_MESA, .id = 0x9A49, .driver_version = VERSION(23, 1)},
                        {INTEL_MESA, .id = 0x5926, .driver_version = VERSION(23, 0)}};
    wtex_device *device = present(gpus[_i]);
    const wtex_texture_copy last = {
        TEXTURE(device, .size = {4, 4}, WTEX_FORMAT_R8_UNORM, .mip_level_count = 3), 2};
    EXPECT_OK(wtex_write_texture(device, &last, "r", 1, NULL, (wtex_extent){1, 1}));
    CHECK_EQ(*read_box(device, last, (wtex_extent){1, 1}, 1), 'r');
    CHECK_CALLS("zero(mip=0) zero(mip=1) zero(mip=2) barrier upload", _i == 0);
    CHECK_CALLS("zero(", _i ? 0 : 3);
}

// Its levels run from large writes down to brief ones, which otherwise have staging of their own.
// But on Hopper, a mip of 2 MiB or more repays a view and a dispatch.
TEST_LOOP(a_mip_chain_is_one_copy_command, 3) {
    wtex_device *device = present(_i ? (gpu){H100} : (gpu){AMD});
    const uint32_t first = _i == 2 ? 768 : 512;
    wtex_texture *texture = TEXTURE(device, .size = {first, first}, .mip_level_count = 10);
    const uint8_t *data = test_random_bytes((size_t)first * first * 4);
    for (uint32_t mip = 0, side = first; side; mip++, side /= 2)
        EXPECT_OK(wtex_write_texture(device, &(wtex_texture_copy){texture, mip}, data,
                                     (size_t)side * side * 4, &(wtex_data_layout){0, 4 * side},
                                     (wtex_extent){side, side}));
    EXPECT_OK(wtex_flush(device, NULL));
    CHECK_CALLS("upload", 1);
    CHECK_EQ(wtex_device_stats(device).compute_copies, _i == 2);
    for (uint32_t mip = 0, side = first; side; mip++, side /= 2) {
        const size_t bytes = (size_t)side * side * 4;
        CHECK_BYTES(
            read_box(device, (wtex_texture_copy){texture, mip}, (wtex_extent){side, side}, bytes),
            data, bytes);
    }
}
