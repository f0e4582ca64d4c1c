// What mipmaps and canvas copies cost on each GPU, beside what Dawn makes of the same work. It has
// no mipmap call, so its programs draw each mip in a pass of its own, with a barrier before it.
#include "present.h"
#include "trace.h"

static const gpu gpus[] = {{AMD, .type = VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU},
                           {NVIDIA, .type = VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU},
                           {H100},
                           {INTEL_MESA, .id = 0x9A49, .driver_version = VERSION(22, 3)},
                           {ADRENO},
                           {TURNIP},
                           {MALI},
                           {POWERVR},
                           {MALEOON},
                           {LAVAPIPE},
                           {SWIFTSHADER}};

enum {
    HOPPER = 2, // among those
    TEXTURES = 100
};

// The barriers that the driver saw, and the commands that write texels.
typedef struct cost {
    uint64_t barriers, commands, copies;
} cost;

static cost cost_of(wtex_device *device, wtex_encoder *encoder) {
    wtex_commands *commands = test_finish(encoder);
    EXPECT_OK(wtex_flush(device, NULL));
    const wtex_stats before = wtex_device_stats(device);
    trace_forget();
    EXPECT_OK(wtex_submit(device, 1, &commands));
    const wtex_stats after = wtex_device_stats(device);
    const uint64_t copies = after.copy_commands - before.copy_commands;
    return (cost){count_calls("barrier ") + count_calls("transition "),
                  copies + after.blits - before.blits + after.shader_conversions -
                      before.shader_conversions,
                  copies};
}

// One whose first mip has been written.
static wtex_texture *written(wtex_device *device, wtex_texture_desc desc) {
    wtex_texture *texture = usual_texture(device, desc);
    EXPECT_OK(wtex_write_texture(device, &(wtex_texture_copy){texture}, "wtex", 4, NULL,
                                 (wtex_extent){1, 1}));
    return texture;
}

static cost cost_of_chains(wtex_device *device, uint32_t count, wtex_texture_desc desc,
                           const wtex_mipmap_options *options) {
    size_t mark = test_mark();
    desc.mip_level_count = wtex_full_mip_count(WTEX_DIMENSION_2D, desc.size);
    wtex_encoder *encoder = test_encoder(device);
    for (uint32_t i = 0; i < count; i++)
        EXPECT_OK(wtex_generate_mipmaps_with_options(encoder, written(device, desc), options));
    cost found = cost_of(device, encoder);
    test_unwind(mark);
    CHECK(found.barriers > 0 && found.commands >= count);
    CHECK_MSG(found.commands <= (uint64_t)count * (desc.mip_level_count - 1), "%u commands",
              (unsigned)found.commands);
    return found;
}

TEST_LOOP(a_hundred_chains_share_their_barriers, COUNT_OF(gpus)) {
    wtex_device *device = present(gpus[_i]);
    for (int srgb = 0; srgb < 2; srgb++) {
        const wtex_texture_desc desc = {
            .size = {256, 256}, srgb ? WTEX_FORMAT_RGBA8_UNORM_SRGB : WTEX_FORMAT_RGBA8_UNORM};
        cost found = cost_of_chains(device, TEXTURES, desc, NULL);
        CHECK_MSG(found.barriers <= 20, "%u barriers", (unsigned)found.barriers);
        // Only where a copy is known to be faster than a blit do the bytes make a second trip.
        if (_i != HOPPER || !srgb)
            CHECK_EQ(found.copies, 0);
    }
}

// An odd side or an option rules blits out. A CPU's passes are kept apart, and Hopper copies.
TEST_LOOP(chains_that_need_a_shader_are_drawn, 2) {
    wtex_device *device = present(gpus[_i ? 0 : 4]);
    const wtex_mipmap_options by_alpha = {.weight_by_alpha = true};
    for (uint32_t odd = 0; odd < 2; odd++) {
        const wtex_texture_desc desc = {.size = {32 + odd * 31, 32}, WTEX_FORMAT_RGBA8_UNORM_SRGB};
        cost found = cost_of_chains(device, 10, desc, odd ? NULL : &by_alpha);
        CHECK_EQ(found.barriers, 6);
        CHECK_EQ(found.copies, 0);
    }
}

TEST_LOOP(storage_usage_makes_four_mips_in_a_dispatch, 3) {
    wtex_device *device = present(gpus[_i]);
    const wtex_texture_desc desc = {.size = {256, 256},
                                    WTEX_FORMAT_RGBA8_UNORM_SRGB,
                                    .vulkan = &(wtex_vulkan_options){VK_IMAGE_USAGE_STORAGE_BIT}};
    cost found = cost_of_chains(device, 10, desc, NULL);
    CHECK_EQ(found.commands, 20);
    CHECK(found.barriers <= 4);
}

TEST_LOOP(a_canvas_copy_is_one_command, COUNT_OF(gpus)) {
    wtex_device *device = present(gpus[_i]);
    const wtex_texture_desc desc = {.size = {16, 16}};
    const wtex_canvas canvas = {written(device, desc)};
    wtex_encoder *encoder = test_encoder(device);
    EXPECT_OK(wtex_copy_canvas_to_texture(
        encoder, &(wtex_external_source){.canvas = &canvas, .flip_y = true},
        &(wtex_external_dest){written(device, desc), .premultiplied_alpha = true}, desc.size));
    CHECK_EQ(cost_of(device, encoder).commands, 1);
}

TEST_LOOP(swiftshader_does_not_blit_from_srgb_to_a_linear_format, 2) {
    wtex_device *device = present(_i ? (gpu){AMD} : (gpu){SWIFTSHADER});
    const wtex_blit_region from = {TEXTURE(device, .size = {4, 4}, WTEX_FORMAT_RGBA8_UNORM_SRGB)};
    const wtex_blit_region to = {TEXTURE(device, .size = {2, 2}, WTEX_FORMAT_R32_FLOAT)};
    RUN(device, wtex_blit_texture(encoder, &from, &to));
    CHECK_EQ(wtex_device_stats(device).blits, _i);
}

// The blitted texture has two transitions, and the other, which rests in GENERAL, has none.
TEST(on_nvidia_a_plain_barrier_orders_a_chain_whose_layout_stays) {
    wtex_device *device = present((gpu){NVIDIA, .type = VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU});
    const wtex_usage usage = WTEX_USAGE_COPY_SRC | WTEX_USAGE_COPY_DST |
                             WTEX_USAGE_TEXTURE_BINDING | WTEX_USAGE_RENDER_ATTACHMENT;
    wtex_encoder *encoder = test_encoder(device);
    for (int i = 0; i < 2; i++) {
        wtex_texture *texture =
            TEXTURE(device, .size = {8, 8}, .mip_level_count = 2,
                    .usage = usage | (i ? WTEX_USAGE_STORAGE_BINDING : 0),
                    .vulkan = &(wtex_vulkan_options){i ? VK_IMAGE_USAGE_STORAGE_BIT : 0});
        VkImage image;
        EXPECT_OK(wtex_texture_vk_image(texture, &image));
        EXPECT_OK(wtex_generate_mipmaps(encoder, texture));
    }
    cost_of(device, encoder);
    CHECK_CALLS("begin transition barrier", 1);
    CHECK_CALLS("transition barrier", 2);
}
