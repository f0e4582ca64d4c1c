// Which memory images and staging get. The harness's phone has a coherent type 0, a cached type 1
// and a lazy type 2; its integrated GPU a coherent type 0 and a cached and coherent type 1.
#include "present.h"
#include "trace.h"

TEST_LOOP(each_2d_image_on_gen12_under_mesa_has_its_own_memory, 7) {
    const gpu gpus[] = {
        {INTEL_MESA, .id = 0x4680},
        {INTEL_MESA, .id = 0x4905},
        {INTEL_MESA, .id = 0x4C8A},
        {INTEL_MESA, .id = 0x9A49},
        {INTEL_MESA, .id = 0xA7A1},
        {INTEL_MESA, .id = 0x56A0},
        {.vendor = 0x8086, .id = 0x9A49, .driver = VK_DRIVER_ID_INTEL_PROPRIETARY_WINDOWS}};
    wtex_device *device = present(gpus[_i]);
    for (int i = 0; i < 3; i++) {
        TEXTURE(device, .size = {8, 8});
        TEXTURE(device, .size = {8, 8, 8}, .dimension = WTEX_DIMENSION_3D);
    }
    CHECK_CALLS("memory(small", _i < 5 ? 3 : 0);
    CHECK_CALLS("memory(large", 1);
}

TEST_LOOP(a_transient_attachment_has_lazy_memory_of_its_own, 2) {
    wtex_device *device = present((gpu){AMD, .hardware = _i ? TEST_INTEGRATED : TEST_PHONE});
    for (int i = 0; i < 2; i++)
        TEXTURE(device, .size = {8, 8},
                .usage = WTEX_USAGE_RENDER_ATTACHMENT | WTEX_USAGE_TRANSIENT_ATTACHMENT);
    CHECK_CALLS("memory(small,type=2)", _i ? 0 : 2);
    CHECK_CALLS("memory(large", _i == 1);
}

TEST_LOOP(small_writes_take_coherent_memory_and_reads_cached_memory, 3) {
    const uint32_t hardware[] = {TEST_PHONE, TEST_INTEGRATED, TEST_NON_COHERENT};
    wtex_device *device = present((gpu){MALI, .hardware = hardware[_i]});
    const wtex_texture_copy at = {TEXTURE(device, .size = {1, 1})};
    trace_forget();
    for (int i = 0; i < 10; i++)
        EXPECT_OK(wtex_write_texture(device, &at, "rgba", 4, NULL, (wtex_extent){1, 1}));
    CHECK_CALLS("flush", _i == 2 ? 10 : 0);
    CHECK_CALLS(_i == 1 ? "type=1" : "type=0", 1);
    trace_forget();
    CHECK_BYTES(read_box(device, at, (wtex_extent){1, 1}, 4), "rgba", 4);
    CHECK_CALLS(_i == 2 ? "type=0" : "type=1", 1);
}

static wtex_device *with_host_copies(uint32_t hardware) {
    wtex_device *device = present((gpu){AMD, .hardware = hardware, .host_copies = true});
    if (!count_calls("extension(VK_EXT_host_image_copy)"))
        test_skip("the driver or its layer lacks host image copy");
    return device;
}

TEST_LOOP(the_host_reads_an_image_only_from_cached_memory, 2) {
    wtex_device *device = with_host_copies(_i ? 0 : TEST_INTEGRATED);
    const wtex_texture_copy at = {TEXTURE(device, .size = {1, 1})};
    EXPECT_OK(wtex_write_texture(device, &at, "rgba", 4, NULL, (wtex_extent){1, 1}));
    CHECK_BYTES(read_box(device, at, (wtex_extent){1, 1}, 4), "rgba", 4);
    CHECK_CALLS("host_write", 1);
    CHECK_CALLS("host_read", _i == 1);
    CHECK_CALLS("download", !_i);
}

TEST(the_cost_of_host_copies_is_asked_for_the_image_that_is_made) {
    wtex_device *device = with_host_copies(0);
    const wtex_format srgb = WTEX_FORMAT_RGBA8_UNORM_SRGB;
    TEXTURE(device, .size = {8, 8}, .view_format_count = 1, .view_formats = &srgb);
    CHECK_CALLS("host_cost(listed) image(listed", 1);
    TEXTURE(device, .size = {8, 8});
    CHECK_CALLS("host_cost(plain) image(plain", 1);
}
