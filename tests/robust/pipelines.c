// When pipelines are compiled, and through which cache.
#include "common.h"

#define SIDE 320U // large enough for pipelines of its own
#define BYTES ((size_t)SIDE * SIDE * 4)

static unsigned compiles;
static VkPipelineCache last_cache;

static VKAPI_ATTR VkResult VKAPI_CALL count_compile(VkDevice device, VkPipelineCache cache,
                                                    uint32_t count,
                                                    const VkComputePipelineCreateInfo *infos,
                                                    const VkAllocationCallbacks *callbacks,
                                                    VkPipeline *pipelines) {
    compiles += count;
    last_cache = cache;
    return TEST_NEXT(vkCreateComputePipelines)(device, cache, count, infos, callbacks, pipelines);
}

static VKAPI_ATTR VkResult VKAPI_CALL count_link(VkDevice device, VkPipelineCache cache,
                                                 uint32_t count,
                                                 const VkGraphicsPipelineCreateInfo *infos,
                                                 const VkAllocationCallbacks *callbacks,
                                                 VkPipeline *pipelines) {
    compiles += count;
    last_cache = cache;
    return TEST_NEXT(vkCreateGraphicsPipelines)(device, cache, count, infos, callbacks, pipelines);
}

static wtex_device *counting_device(mode paths) {
    TEST_INTERCEPT(vkCreateGraphicsPipelines, count_link);
    TEST_INTERCEPT(vkCreateComputePipelines, count_compile);
    test_setup setup = setup_for(paths);
    setup.origin = TEST_CREATED;
    setup.desc.tuning.bands = setup.desc.tuning.blit = WTEX_PATH_NEVER;
    setup.desc.tuning.staging_cap = 0;
    compiles = 0;
    return test_private_device(&setup);
}

// Uses every kind of shader, and gives a mip that depends on them all. No submit may compile.
static const uint8_t *use_shaders(wtex_device *device, wtex_format format, const uint8_t *texels) {
    const wtex_extent size = {SIDE, SIDE};
    wtex_texture_desc desc = *RGBA8(size, .mip_level_count = 2);
    desc.format = format;
    wtex_texture *first = test_texture(device, &desc), *second = test_texture(device, &desc);
    desc = *RGBA8({8, 8, 8}, .dimension = WTEX_DIMENSION_3D, .mip_level_count = 2);
    wtex_texture *volume = test_texture(device, &desc), *other = test_texture(device, &desc);
    const wtex_pixels pixels = {texels, BYTES, SIDE, SIDE, .channels = WTEX_CHANNELS_BGRA};
    EXPECT_OK(wtex_copy_external_image_to_texture(device, &(wtex_external_source){&pixels},
                                                  &(wtex_external_dest){first}, size));
    EXPECT_OK(write_box(device, AT(first), (wtex_extent){9, 9}, texels));
    EXPECT_OK(wtex_copy_external_image_to_texture(
        device, &(wtex_external_source){.canvas = &(wtex_canvas){first}, .flip_y = true},
        &(wtex_external_dest){second}, size));
    EXPECT_OK(write_box(device, AT(volume), desc.size, texels));
    wtex_encoder *encoder = test_encoder(device);
    EXPECT_OK(wtex_copy_texture_to_texture(encoder, AT(second), AT(first), size));
    EXPECT_OK(wtex_copy_texture_to_texture(encoder, AT(volume), AT(other), desc.size));
    EXPECT_OK(wtex_generate_mipmaps(encoder, first));
    EXPECT_OK(wtex_generate_mipmaps_with_options(encoder, other,
                                                 &(wtex_mipmap_options){.alpha_cutoff = 0.5F}));
    EXPECT_OK(wtex_blit_texture(encoder, &(wtex_blit_region){first},
                                &(wtex_blit_region){second, .rect = {1, 1, 50, 2}}));

    const unsigned before = compiles;
    test_submit(device, encoder);
    uint8_t *mip = test_alloc(BYTES / 4);
    EXPECT_OK(wtex_read_texture(device, AT(first, 1), (wtex_extent){SIDE / 2, SIDE / 2},
                                WTEX_READ_BYTES, mip, BYTES / 4));
    CHECK_EQ(compiles, before);
    return mip;
}

TEST_LOOP(no_submit_compiles_and_no_call_does_after_a_warm_up, 2) {
    const wtex_format formats[] = {WTEX_FORMAT_RGBA8_UNORM, WTEX_FORMAT_RGBA8_UNORM_SRGB};
    const uint8_t *texels = test_random_bytes(BYTES), *cold[2];
    wtex_device *device = counting_device(_i ? LIKE_GPU : PLAIN);
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        cold[i] = use_shaders(device, formats[i], texels);
    CHECK(compiles >= 3);
    CHECK_EQ(wtex_device_stats(device).compute_copies > 0, _i);

    device = counting_device(_i ? LIKE_GPU : PLAIN);
    EXPECT_OK(wtex_device_warm_up(device));
    const unsigned warmed = compiles;
    EXPECT_OK(wtex_device_warm_up(device));
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        CHECK_BYTES(use_shaders(device, formats[i], texels), cold[i], BYTES / 4);
    CHECK_EQ(compiles, warmed);
    CHECK_EQ(wtex_device_stats(device).compute_copies > 0, _i);
    CHECK_EQ(wtex_device_stats(device).draw_copies > 0, _i);
    wtex_device_destroy(device);
    CHECK_EQ(wtex_device_warm_up(device), WTEX_DEVICE_LOST);
}

TEST(pipelines_are_built_through_the_cache_that_the_application_lends) {
    wtex_vulkan_import import = {.handles = wtex_device_vulkan(counting_device(PLAIN)),
                                 .single_threaded = true};
    const VkPhysicalDeviceVulkan12Features features = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES,
        .timelineSemaphore = VK_TRUE};
    import.enabled = &(VkDeviceCreateInfo){VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, &features};
    const VkPipelineCacheCreateInfo info = {VK_STRUCTURE_TYPE_PIPELINE_CACHE_CREATE_INFO};
    VK(vkCreatePipelineCache(import.handles.device, &info, NULL, &import.pipeline_cache));
    wtex_device *device;
    EXPECT_OK(wtex_device_import(NULL, &import, &device, NULL));
    wtex_status status = wtex_device_warm_up(device);
    wtex_device_release(device);
    vkDestroyPipelineCache(import.handles.device, import.pipeline_cache, NULL);
    EXPECT_OK(status);
    CHECK(compiles > 0 && last_cache == import.pipeline_cache);
}
