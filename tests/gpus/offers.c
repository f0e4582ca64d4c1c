// What is not offered on a GPU that cannot do it.
#include "present.h"
#include "trace.h"

#include <string.h>

static uint64_t largest_buffer(gpu shown) {
    return wtex_device_limits(present(shown)).max_buffer_size;
}

TEST(no_buffer_is_larger_than_max_buffer_size) {
    CHECK_EQ(largest_buffer((gpu){AMD, .max_buffer_size = (1U << 29) + 2}), 1U << 29);
    CHECK(largest_buffer((gpu){AMD}) > 1U << 29);
}

TEST(buffers_on_a_cpu_stay_below_2_gib) {
    if (largest_buffer((gpu){AMD}) <= 2047U << 20)
        test_skip("the driver's own limit is lower");
    CHECK_EQ(largest_buffer((gpu){LAVAPIPE}), 2047U << 20);
}

TEST(swiftshader_has_no_astc_volumes) {
    const wtex_features volumes = WTEX_FEATURE_TEXTURE_COMPRESSION_ASTC_SLICED_3D;
    wtex_device *other = present((gpu){AMD});
    test_require_features(other, volumes);
    CHECK_EQ(wtex_device_features(present((gpu){SWIFTSHADER})),
             wtex_device_features(other) & ~volumes);
}

TEST_LOOP(depth_with_odd_mips_on_powervr_is_refused, 2) {
    wtex_device *device = present(_i ? (gpu){AMD} : (gpu){POWERVR});
    TEXTURE(device, .size = {8, 4}, WTEX_FORMAT_DEPTH16_UNORM, .mip_level_count = 2);
    TEXTURE(device, .size = {8, 6}, WTEX_FORMAT_DEPTH16_UNORM);
    TEXTURE(device, .size = {8, 6}, .mip_level_count = 2);
    trace_forget();
    const wtex_texture_desc odd = {
        .size = {8, 6}, WTEX_FORMAT_DEPTH16_UNORM, WTEX_USAGE_COPY_DST, .mip_level_count = 2};
    wtex_texture *texture = NULL;
    wtex_status status = wtex_texture_create(device, &odd, &texture);
    wtex_texture_release(texture);
    if (_i)
        EXPECT_OK(status);
    else
        CHECK(strstr(EXPECT_ERROR(status, WTEX_INTERNAL_ERROR)->message, "powers of two"));
    CHECK_CALLS("image(", _i == 1);
}
