// A device's features and limits.
#include "calls.h"

#include <string.h>

TEST(features_are_off_until_asked_for_and_bring_those_they_imply) {
    const wtex_features tier2 = WTEX_FEATURE_TEXTURE_FORMATS_TIER2;
    test_setup setup = test_default_setup();
    setup.desc.optional_features = 0;
    wtex_device *plain = test_private_device(&setup);
    CHECK_EQ(wtex_device_features(plain), 0);
    invalid_texture(plain,
                    (wtex_texture_desc){.size = {4, 4}, WTEX_FORMAT_BC1_RGBA_UNORM, COPY_USAGE},
                    WTEX_RULE_FORMAT_FEATURE);

    test_require_features(test_device(), tier2);
    setup.desc.required_features = tier2;
    CHECK_EQ(wtex_device_features(test_private_device(&setup)),
             tier2 | WTEX_FEATURE_TEXTURE_FORMATS_TIER1 | WTEX_FEATURE_RG11B10_UFLOAT_RENDERABLE);
}

TEST(a_required_feature_that_the_adapter_lacks_is_named) {
    const wtex_features missing = WTEX_FEATURES_ALL & ~wtex_device_adapter(test_device()).features;
    if (!missing)
        test_skip("the adapter has every feature");
    test_setup setup = test_default_setup();
    setup.origin = TEST_CREATED;
    setup.desc.required_features = missing & (0U - missing);
    const wtex_error error = failure_of(&setup);
    CHECK_EQ(error.rule, WTEX_RULE_DEVICE_FEATURE);
    CHECK(strstr(error.message, wtex_feature_name(setup.desc.required_features)));

    wtex_device *device = NULL; // with nowhere to put the error, it goes to the callback
    EXPECT_RULE(test_device_open(&setup, &device, NULL), WTEX_RULE_DEVICE_FEATURE);
}

TEST(limits_are_the_defaults_unless_more_is_asked_for) {
    wtex_limits limits = wtex_device_limits(test_device());
    CHECK(limits.max_texture_dimension_1d == 8192 && limits.max_texture_dimension_2d == 8192);
    CHECK(limits.max_texture_dimension_3d == 2048 && limits.max_texture_array_layers == 256);
    CHECK_EQ(limits.max_buffer_size, 256 * MIB);

    const wtex_limits best = wtex_device_adapter(test_device()).limits;
    test_setup setup = test_default_setup();
    setup.desc.required_limits = (wtex_limits){
        .max_texture_dimension_2d = 16, .max_texture_array_layers = best.max_texture_array_layers};
    limits = wtex_device_limits(test_private_device(&setup));
    CHECK_EQ(limits.max_texture_dimension_2d, 8192);
    CHECK_EQ(limits.max_texture_array_layers, best.max_texture_array_layers);
    setup.desc.required_limits.max_texture_array_layers++;
    CHECK_EQ(failure_of(&setup).rule, WTEX_RULE_DEVICE_LIMIT);
}

TEST(textures_work_at_the_adapters_own_limits) {
    test_setup setup = test_default_setup();
    setup.desc.best_limits = true;
    wtex_device *device = test_private_device(&setup);
    const wtex_limits limits = wtex_device_limits(device);
    const wtex_limits best = wtex_device_adapter(device).limits;
    CHECK_BYTES(&limits, &best, sizeof best);
    const wtex_texture_desc descs[] = {
        {.size = {limits.max_texture_dimension_1d, 1}, .dimension = WTEX_DIMENSION_1D},
        {.size = {limits.max_texture_dimension_2d, 2}, .usage = TARGET_USAGE},
        {.size = {2, limits.max_texture_dimension_2d}, .usage = TARGET_USAGE},
        {.size = {2, 2, limits.max_texture_array_layers}, .usage = TARGET_USAGE},
        {.size = {2, 2, limits.max_texture_dimension_3d}, .dimension = WTEX_DIMENSION_3D}};
    for (size_t i = 0; i < COUNT_OF(descs); i++) {
        test_context("shape %zu", i);
        twin *texture = twin_new(device, descs[i]);
        const wtex_extent size = texture->desc.size;
        const place corner = {
            texture, 0, {size.width - 1, size.height - 1, size.depth_or_array_layers - 1}};
        twin_write(corner, EXTENT(1, 1));
        twin_check(texture);
        twin_fill(texture);
        twin_write(corner, EXTENT(1, 1));
        twin_check(texture);
    }
}

static void free_nothing(void *user, void *memory) {
    (void)user, (void)memory;
}

TEST(half_an_allocator_is_refused) {
    test_setup setup = test_default_setup();
    setup.desc.allocator.free = free_nothing;
    CHECK_EQ(failure_of(&setup).rule, WTEX_RULE_DEVICE_ALLOCATOR);
}
