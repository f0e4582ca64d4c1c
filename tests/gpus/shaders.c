// What wtex's shaders are told of the GPU.
#include "present.h"
#include "trace.h"

#include <string.h>

#define DISPATCHES .tuning = {.draw_copy = WTEX_PATH_NEVER, .blit = WTEX_PATH_NEVER}

// Each texel's two by two source texels are the same, so every right packing gives them back.
TEST_LOOP(shaders_on_a_mali_pack_bytes_themselves, 4) {
    const bool faulty = _i < 2, snorm = _i % 2;
    wtex_device *device = present(faulty ? (gpu){MALI, DISPATCHES} : (gpu){AMD, DISPATCHES});
    uint8_t want[64][4], source[2][128][4];
    for (size_t i = 0; i < sizeof want; i++)
        want[i / 4][i % 4] = (uint8_t)(snorm && i == 0x80 ? 0x81 : i); // both are -1
    for (size_t i = 0; i < 256; i++)
        memcpy(source[i / 128][i % 128], want[i % 128 / 2], 4);
    wtex_texture *texture =
        TEXTURE(device, .size = {128, 2}, snorm ? WTEX_FORMAT_RGBA8_SNORM : WTEX_FORMAT_RGBA8_UNORM,
                .mip_level_count = 2);
    EXPECT_OK(wtex_write_texture(device, &(wtex_texture_copy){texture}, source, sizeof source,
                                 &(wtex_data_layout){0, 512}, (wtex_extent){128, 2}));
    RUN(device, wtex_generate_mipmaps(encoder, texture));
    CHECK_BYTES(
        read_box(device, (wtex_texture_copy){texture, 1}, (wtex_extent){64, 1}, sizeof want), want,
        sizeof want);
    CHECK_CALLS("own_packing=1", faulty);
    CHECK_CALLS("own_packing=0", !faulty);
}

static const uint8_t *converted(wtex_device *device, const wtex_pixels *pixels) {
    const wtex_extent size = {pixels->width, pixels->height};
    wtex_texture *texture = TEXTURE(device, .size = size, WTEX_FORMAT_RGBA32_FLOAT);
    EXPECT_OK(wtex_copy_external_image_to_texture(
        device, &(wtex_external_source){pixels},
        &(wtex_external_dest){texture, .color_space = WTEX_COLOR_SPACE_DISPLAY_P3,
                              .premultiplied_alpha = true},
        size));
    return read_box(device, (wtex_texture_copy){texture}, size, pixels->size * 4);
}

// The shader's result for an image of 40 by 20 is that of the suite's own device.
static void check_conversion(wtex_device *device) {
    const wtex_pixels pixels = {test_random_bytes(3200), 3200, 40, 20};
    CHECK_BYTES(converted(device, &pixels), converted(test_device(), &pixels), pixels.size * 4);
}

static bool driver_can_round(void) {
    VkPhysicalDeviceFloatControlsProperties floats = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FLOAT_CONTROLS_PROPERTIES};
    VkPhysicalDeviceProperties2 all = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, &floats};
    vkGetPhysicalDeviceProperties2(wtex_device_vulkan(test_device()).physical_device, &all);
    return floats.shaderRoundingModeRTEFloat32;
}

TEST_LOOP(shaders_demand_rounding_to_nearest_where_it_is_offered_and_not_known, 5) {
    const gpu gpus[] = {{AMD},
                        {MALI, .api_version = VERSION(1, 1)},
                        {AMD, .cannot_round = true},
                        {NVIDIA},
                        {LAVAPIPE}};
    if (_i < 2 && !driver_can_round())
        test_skip("the driver lacks shaderRoundingModeRTEFloat32");
    gpu shown = gpus[_i];
    shown.tuning.shader_convert = WTEX_PATH_ALWAYS;
    check_conversion(present(shown));
    CHECK_CALLS("shader(rounds=1)", _i < 2);
    CHECK_CALLS("shader(rounds=0)", _i >= 2);
}

TEST_LOOP(workgroups_are_no_larger_than_the_device_allows, 2) {
    wtex_device *device = present(
        (gpu){AMD, .hardware = _i ? 0 : TEST_PHONE,
              .tuning = {.compute_copy = WTEX_PATH_ALWAYS, .shader_convert = WTEX_PATH_ALWAYS}});
    check_conversion(device);
    CHECK_CALLS(_i ? "group=32x8=256" : "group=32x4=128", 1);
    CHECK_CALLS(_i ? "dispatch(2,3)" : "dispatch(2,5)", 1);

    const wtex_texture_copy at = {TEXTURE(device, .size = {30, 30})};
    const uint8_t *data = test_random_bytes(3600);
    EXPECT_OK(wtex_write_texture(device, &at, data, 3600, &(wtex_data_layout){0, 120},
                                 (wtex_extent){30, 30}));
    CHECK_BYTES(read_box(device, at, (wtex_extent){30, 30}, 3600), data, 3600);
}

TEST_LOOP(a_compressed_canvas_on_swiftshader_is_refused_before_any_dispatch, 2) {
    wtex_device *device = present(_i ? (gpu){AMD, DISPATCHES} : (gpu){SWIFTSHADER, DISPATCHES});
    const wtex_canvas canvas = {TEXTURE(device, .size = {4, 4}, WTEX_FORMAT_BC1_RGBA_UNORM)};
    const wtex_external_dest to = {TEXTURE(device, .size = {4, 4})};
    wtex_status status = wtex_copy_external_image_to_texture(
        device, &(wtex_external_source){.canvas = &canvas}, &to, (wtex_extent){4, 4});
    if (_i)
        EXPECT_OK(status);
    else
        EXPECT_ERROR(status, WTEX_INTERNAL_ERROR);
    EXPECT_OK(wtex_flush(device, NULL));
    CHECK_CALLS("dispatch", _i == 1);
}
