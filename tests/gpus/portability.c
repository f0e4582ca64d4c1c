// Drivers that have only a subset of Vulkan, such as MoltenVK.
#include "present.h"
#include "trace.h"

#include <string.h>

static int refused; // bit 0: the loader lacks portability enumeration; bit 1: debug utils

static VKAPI_ATTR VkResult VKAPI_CALL create_instance(const VkInstanceCreateInfo *info,
                                                      const VkAllocationCallbacks *allocator,
                                                      VkInstance *instance) {
    int asked = 0;
    for (uint32_t i = 0; i < info->enabledExtensionCount; i++)
        asked |=
            strcmp(info->ppEnabledExtensionNames[i], VK_EXT_DEBUG_UTILS_EXTENSION_NAME) ? 1 : 2;
    if (asked & refused)
        return VK_ERROR_EXTENSION_NOT_PRESENT;
    trace("instance(extensions=%d,flags=%u)", asked, info->flags);
    return TEST_NEXT(vkCreateInstance)(info, allocator, instance);
}

TEST_LOOP(the_instance_lists_such_drivers_if_the_loader_can, 4) {
    const char *const made[] = {"(extensions=3,flags=1)", "(extensions=2,flags=0)",
                                "(extensions=1,flags=1)", "(extensions=0,flags=0)"};
    refused = _i;
    TEST_INTERCEPT(vkCreateInstance, create_instance);
    present((gpu){AMD});
    CHECK_CALLS(made[_i], 1);
    CHECK_CALLS("subset", 0);
}

TEST_LOOP(the_subset_is_enabled_and_a_swizzle_offered_only_if_it_has_one, 4) {
    const bool swizzles = _i % 2;
    wtex_device *device =
        present((gpu){AMD, .subset_lacks = swizzles ? SUBSET_SLICE_VIEWS : SUBSET_SWIZZLE,
                      .origin = _i < 2 ? TEST_CREATED : TEST_IMPORTED});
    CHECK_CALLS("extension(VK_KHR_portability_subset)", 1);
    CHECK_CALLS(swizzles ? "subset(lacks=16)" : "subset(lacks=8)", 1);
    CHECK_EQ((wtex_device_features(device) & WTEX_FEATURE_TEXTURE_COMPONENT_SWIZZLE) != 0,
             swizzles);
}

TEST_LOOP(no_shader_stores_through_another_format_unless_the_subset_allows_it, 2) {
    wtex_device *device =
        present((gpu){AMD, .subset_lacks = _i ? SUBSET_SWIZZLE : SUBSET_REINTERPRETATION,
                      .tuning.compute_copy = WTEX_PATH_ALWAYS});
    const wtex_texture_copy at = {TEXTURE(device, .size = {1, 1})};
    EXPECT_OK(wtex_write_texture(device, &at, "rgba", 4, NULL, (wtex_extent){1, 1}));
    CHECK_BYTES(read_box(device, at, (wtex_extent){1, 1}, 4), "rgba", 4);
    CHECK_CALLS("dispatch", _i == 1);
}

TEST_LOOP(without_views_of_slices_a_slice_is_cleared_by_a_copy, 2) {
    wtex_device *device =
        present((gpu){AMD, .subset_lacks = _i ? SUBSET_SWIZZLE : SUBSET_SLICE_VIEWS});
    const wtex_extent size = {2, 1, 4};
    wtex_texture *volume = TEXTURE(device, .size = size, .dimension = WTEX_DIMENSION_3D);
    CHECK_CALLS("image(plain,flags=32)", _i == 1); // 2D-array compatible
    uint8_t *want = test_random_bytes(32);
    EXPECT_OK(wtex_write_texture(device, &(wtex_texture_copy){volume}, want, 32,
                                 &(wtex_data_layout){0, 8, 1}, size));
    RUN(device, wtex_clear_attachment(encoder, &(wtex_attachment){volume, .depth_slice = 1},
                                      &(wtex_clear_value){{1, 1, 1, 1}}));
    RUN(device, wtex_discard_attachment(encoder, &(wtex_attachment){volume, .depth_slice = 3}));
    memset(want + 8, 255, 8);
    memset(want + 24, 0, 8);
    CHECK_BYTES(read_box(device, (wtex_texture_copy){volume}, size, 32), want, 32);
    CHECK_CALLS("pass(2) done", 2);
    CHECK_CALLS("done barrier copy", _i ? 0 : 2);
}
