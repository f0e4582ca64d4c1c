// Textures and views: descriptions, resize, destroy and lifetimes.
#include "calls.h"

TEST(a_description_comes_back_with_defaults_and_its_own_copies) {
    char label[] = "sky";
    wtex_format view_formats[] = {WTEX_FORMAT_RGBA8_UNORM_SRGB};
    wtex_texture *texture = test_texture(
        test_device(), &(wtex_texture_desc){
                           label, {6, 4}, RGBA8, COPY_USAGE, .view_format_count = 1, view_formats});
    label[0] = 'x';
    view_formats[0] = WTEX_FORMAT_UNDEFINED;
    wtex_texture_destroy(texture); // which leaves the handle as it was
    const wtex_texture_desc desc = wtex_texture_describe(texture);
    ck_assert_str_eq(desc.label, "sky");
    CHECK(desc.size.width == 6 && desc.size.height == 4 && desc.size.depth_or_array_layers == 1);
    CHECK(desc.format == RGBA8 && desc.usage == COPY_USAGE && desc.dimension == WTEX_DIMENSION_2D);
    CHECK(desc.mip_level_count == 1 && desc.sample_count == 1);
    CHECK(desc.view_format_count == 1 && desc.view_formats[0] == WTEX_FORMAT_RGBA8_UNORM_SRGB);
    CHECK_EQ(wtex_texture_format(texture), RGBA8);
    CHECK_EQ(wtex_texture_width(texture), 6);
    CHECK_EQ(wtex_texture_height(texture), 4);
}

TEST(the_default_usage_is_valid_for_every_format_and_dimension) {
    wtex_device *device = test_device();
    for (int i = 0; i < 3 * WTEX_FORMAT_LAST; i++) {
        wtex_texture_desc desc = {.format = (wtex_format)(1 + i / 3),
                                  .dimension = (wtex_dimension)(1 + i % 3)};
        if (!format_allows(device, desc.format, desc.dimension))
            continue;
        test_context("%s %dD", wtex_format_name(desc.format), (int)desc.dimension);
        desc.size = EXTENT(facts_of(desc.format).block_width, facts_of(desc.format).block_height);
        desc.usage = wtex_default_usage(device, &desc);
        CHECK_EQ(desc.usage & ~(wtex_usage)WTEX_USAGE_RENDER_ATTACHMENT,
                 COPY_USAGE | WTEX_USAGE_TEXTURE_BINDING);
        VkImageView view = VK_NULL_HANDLE;
        EXPECT_OK(wtex_texture_vk_view(test_texture(device, &desc), &view));
        CHECK(view);
    }
    wtex_texture_desc desc = {.size = {4, 4}, RGBA8};
    CHECK(wtex_default_usage(device, &desc) & WTEX_USAGE_RENDER_ATTACHMENT);
    desc.sample_count = 4;
    CHECK_EQ(wtex_default_usage(device, &desc),
             WTEX_USAGE_TEXTURE_BINDING | WTEX_USAGE_RENDER_ATTACHMENT);
}

// The validation layer judges each image and view that a valid description leads to.
TEST(whatever_usage_is_accepted_is_valid_in_vulkan) {
    wtex_device *device = test_device();
    static const wtex_texture_desc shapes[] = {
        {.size = {4, 1}, .dimension = WTEX_DIMENSION_1D},
        {.size = {60, 60, 6}},
        {.size = {60, 60}, .sample_count = 4},
        {.size = {60, 60, 2}, .dimension = WTEX_DIMENSION_3D}};
    static const wtex_usage usages[] = {
        WTEX_USAGE_COPY_SRC, WTEX_USAGE_STORAGE_BINDING, WTEX_USAGE_RENDER_ATTACHMENT,
        WTEX_USAGE_RENDER_ATTACHMENT | WTEX_USAGE_TEXTURE_BINDING | WTEX_USAGE_STORAGE_BINDING};
    unsigned accepted = 0;
    for (size_t i = 0; i < 16 * (size_t)WTEX_FORMAT_BC1_RGBA_UNORM_SRGB; i++) {
        wtex_texture_desc desc = shapes[i % 4];
        desc.usage = usages[i / 4 % 4];
        desc.format = (wtex_format)(1 + i / 16);
        const wtex_format sibling = srgb_sibling(desc.format);
        desc.view_format_count = 1;
        desc.view_formats = &sibling;
        test_context("%s, shape %zu, usage 0x%x", wtex_format_name(desc.format), i % 4, desc.usage);
        wtex_texture *texture = NULL;
        wtex_status status = wtex_texture_create(device, &desc, &texture);
        VkImageView view = VK_NULL_HANDLE;
        if (status != WTEX_OK)
            EXPECT_ERROR(status, WTEX_VALIDATION_ERROR);
        else if (desc.usage != WTEX_USAGE_COPY_SRC)
            EXPECT_OK(wtex_texture_vk_view(texture, &view));
        accepted += status == WTEX_OK;
        wtex_texture_release(texture);
    }
    CHECK(accepted > 250);
}

// ---- Views

static void expose_view(twin *texture, wtex_view_desc desc) {
    VkImageView view = VK_NULL_HANDLE;
    EXPECT_OK(wtex_view_vk_view(test_view(texture->handle, &desc), &view));
    CHECK(view);
}

TEST(views_of_every_shape_are_valid_in_vulkan) {
    const wtex_format srgb = WTEX_FORMAT_RGBA8_UNORM_SRGB;
    const wtex_usage sampled = WTEX_USAGE_TEXTURE_BINDING;
    twin *array = TWIN(.size = {8, 8, 13}, .usage = sampled | WTEX_USAGE_STORAGE_BINDING,
                       .mip_level_count = 3, .view_format_count = 1, .view_formats = &srgb);
    expose_view(array,
                (wtex_view_desc){.dimension = WTEX_VIEW_DIMENSION_2D, .base_array_layer = 12});
    expose_view(array, (wtex_view_desc){.base_mip_level = 1, .base_array_layer = 3});
    expose_view(array,
                (wtex_view_desc){.dimension = WTEX_VIEW_DIMENSION_CUBE, .base_array_layer = 5});
    expose_view(array, (wtex_view_desc){.format = srgb, .usage = sampled});
    if (test_default_setup().origin != TEST_BASELINE)
        expose_view(array, (wtex_view_desc){.dimension = WTEX_VIEW_DIMENSION_CUBE_ARRAY,
                                            .base_array_layer = 1});
    twin *depth = TWIN(.size = {8, 8}, WTEX_FORMAT_DEPTH24_PLUS_STENCIL8, sampled);
    expose_view(depth, (wtex_view_desc){.aspect = WTEX_ASPECT_DEPTH_ONLY});
    expose_view(depth, (wtex_view_desc){.aspect = WTEX_ASPECT_STENCIL_ONLY});
}

static VkComponentMapping last_swizzle;

static VKAPI_ATTR VkResult VKAPI_CALL note_swizzle(VkDevice device,
                                                   const VkImageViewCreateInfo *info,
                                                   const VkAllocationCallbacks *allocator,
                                                   VkImageView *view) {
    last_swizzle = info->components;
    return TEST_NEXT(vkCreateImageView)(device, info, allocator, view);
}

TEST(a_swizzle_reaches_the_vulkan_view) {
    TEST_INTERCEPT(vkCreateImageView, note_swizzle);
    wtex_device *device = own_device();
    test_require_features(device, WTEX_FEATURE_TEXTURE_COMPONENT_SWIZZLE);
    twin *texture =
        twin_new(device, (wtex_texture_desc){.size = {4, 4}, .usage = WTEX_USAGE_TEXTURE_BINDING});
    expose_view(texture, (wtex_view_desc){.swizzle = "a0r1"});
    CHECK(last_swizzle.r == VK_COMPONENT_SWIZZLE_A && last_swizzle.g == VK_COMPONENT_SWIZZLE_ZERO &&
          last_swizzle.b == VK_COMPONENT_SWIZZLE_R && last_swizzle.a == VK_COMPONENT_SWIZZLE_ONE);
}

// ---- Resize

TEST(resize_swaps_in_zeros_and_keeps_all_but_the_size) {
    twin *texture = TWIN("target", {8, 6, 3}, WTEX_FORMAT_RGBA16_FLOAT,
                         COPY_USAGE | WTEX_USAGE_STORAGE_BINDING, WTEX_DIMENSION_3D);
    twin_fill(texture);
    const uint64_t generation = wtex_texture_generation(texture->handle);
    twin_resize(texture, 5, 9);
    CHECK_EQ(wtex_texture_generation(texture->handle), generation + 1);
    const wtex_texture_desc desc = wtex_texture_describe(texture->handle);
    ck_assert_str_eq(desc.label, "target");
    CHECK(desc.size.width == 5 && desc.size.height == 9 && desc.size.depth_or_array_layers == 3);
    CHECK(desc.format == texture->desc.format && desc.usage == texture->desc.usage &&
          desc.dimension == WTEX_DIMENSION_3D);
    twin_check(texture);
    twin_fill(texture);
    twin_check(texture);

    twin *samples = TWIN(.size = {4, 4}, .usage = TARGET_USAGE, .sample_count = 4);
    twin_resize(samples, 9, 2);
    CHECK_EQ(wtex_texture_describe(samples->handle).sample_count, 4);
    twin_check(samples);
}

TEST(resize_to_the_same_size_changes_nothing) {
    twin *texture = twin_2d(RGBA8, 8, 6);
    twin_fill(texture);
    VkImage before = VK_NULL_HANDLE;
    VkImage after = VK_NULL_HANDLE;
    EXPECT_OK(wtex_texture_vk_image(texture->handle, &before));
    const uint64_t generation = wtex_texture_generation(texture->handle);
    twin_resize(texture, 8, 6);
    EXPECT_OK(wtex_texture_vk_image(texture->handle, &after));
    CHECK(before == after);
    CHECK_EQ(wtex_texture_generation(texture->handle), generation);
    twin_check(texture);
}

TEST(resize_keeps_a_full_chain_full_and_a_short_one_short) {
    static const struct {
        uint32_t side, mips, new_side, new_mips;
    } cases[] = {{16, 5, 64, 7}, {16, 5, 3, 2}, {16, 3, 64, 3}, {16, 3, 2, 2}, {1, 1, 64, 1}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        test_context("case %zu", i);
        twin *texture = TWIN(.size = {cases[i].side, 1}, .mip_level_count = cases[i].mips);
        twin_resize(texture, 1, cases[i].new_side);
        CHECK_EQ(wtex_texture_describe(texture->handle).mip_level_count, cases[i].new_mips);
        twin_check(texture);
    }
}

// A minimised window makes its targets 1x1 for a while.
TEST(resize_through_one_texel_restores_the_mip_chain) {
    for (uint32_t mips = 1; mips <= 5; mips += 2) {
        wtex_texture *texture = TWIN(.size = {16, 16}, .mip_level_count = mips)->handle;
        EXPECT_OK(wtex_texture_resize(texture, 1, 1));
        EXPECT_OK(wtex_texture_resize(texture, 16, 16));
        CHECK_EQ(wtex_texture_describe(texture).mip_level_count, mips);
    }
}

TEST(a_refused_resize_keeps_the_old_image) {
    twin *texture = twin_2d(RGBA8, 8, 6);
    twin_fill(texture);
    const uint64_t generation = wtex_texture_generation(texture->handle);
    const uint32_t limit = wtex_device_limits(test_device()).max_texture_dimension_2d;
    EXPECT_RULE(wtex_texture_resize(texture->handle, 0, 6), WTEX_RULE_TEXTURE_EMPTY);
    EXPECT_RULE(wtex_texture_resize(texture->handle, 8, limit + 1), WTEX_RULE_TEXTURE_SIZE_LIMIT);
    CHECK_EQ(wtex_texture_generation(texture->handle), generation);
    CHECK_EQ(wtex_texture_height(texture->handle), 6);
    twin_check(texture);
}

TEST(resize_does_not_revive_a_destroyed_or_invalid_texture) {
    wtex_texture *texture = twin_2d(RGBA8, 8, 6)->handle;
    wtex_texture_destroy(texture);
    wtex_texture_destroy(texture);
    EXPECT_RULE(wtex_texture_resize(texture, 4, 4), WTEX_RULE_TEXTURE_DESTROYED);
    EXPECT_RULE(wtex_texture_resize(texture, 8, 6), WTEX_RULE_TEXTURE_DESTROYED);
    texture = invalid_texture(test_device(), (wtex_texture_desc){.size = {0, 4}, RGBA8, COPY_USAGE},
                              WTEX_RULE_TEXTURE_EMPTY);
    EXPECT_RULE(wtex_texture_resize(texture, 4, 4), WTEX_RULE_OBJECT_INVALID);
}

TEST(resize_ends_the_old_images_views_and_commands) {
    twin *texture = TWIN(.size = {4, 4}, .usage = TARGET_USAGE);
    wtex_view *view = test_view(texture->handle, NULL);
    wtex_commands *commands =
        recorded(&(command){CLEAR, .to = {texture}, .clear = pick_exact_clear(RGBA8)});
    twin_resize(texture, 8, 8);
    VkImageView image_view = VK_NULL_HANDLE;
    EXPECT_RULE(wtex_view_vk_view(view, &image_view), WTEX_RULE_TEXTURE_DESTROYED);
    EXPECT_RULE(wtex_submit(test_device(), 1, &commands), WTEX_RULE_TEXTURE_DESTROYED);
    twin_check(texture);
}

TEST(a_wrapped_texture_is_neither_resized_nor_destroyed) {
    twin *owner = twin_2d(RGBA8, 4, 4);
    twin_fill(owner);
    wtex_vulkan_image image = {.usage = VK_IMAGE_USAGE_TRANSFER_SRC_BIT |
                                        VK_IMAGE_USAGE_TRANSFER_DST_BIT,
                               .layout = wtex_texture_vk_layout(owner->handle)};
    EXPECT_OK(wtex_texture_vk_image(owner->handle, &image.image));
    twin wrapped = *owner;
    EXPECT_OK(wtex_texture_wrap(test_device(), &owner->desc, &image, &wrapped.handle));
    EXPECT_RULE(wtex_texture_resize(wrapped.handle, 8, 8), WTEX_RULE_RESIZE_WRAPPED);
    wtex_texture_destroy(wrapped.handle);
    twin_check(&wrapped);
    wtex_texture_release(wrapped.handle);
    EXPECT_OK(wtex_wait_idle(test_device()));
    twin_check(owner);
}

// ---- Lifetimes

static uint64_t images_when_idle(void) {
    EXPECT_OK(wtex_wait_idle(test_device()));
    return wtex_device_stats(test_device()).images;
}

TEST(an_image_is_freed_once_its_work_is_done) {
    const uint64_t before = images_when_idle();
    twin *destroyed = twin_2d(RGBA8, 4, 4);
    twin *resized = twin_2d(RGBA8, 4, 4);
    test_queue_pause(test_device());
    twin_copy(AT(destroyed), AT(resized), EXTENT(4, 4));
    wtex_texture_destroy(destroyed->handle);
    twin_resize(resized, 8, 8);
    EXPECT_OK(wtex_flush(test_device(), NULL));
    CHECK_EQ(wtex_device_stats(test_device()).images, before + 3);
    test_queue_resume();
    CHECK_EQ(images_when_idle(), before + 1);
}

TEST(views_and_command_buffers_keep_a_released_texture_alive) {
    twin *target = TWIN(.size = {4, 4}, .usage = TARGET_USAGE);
    const uint64_t before = images_when_idle();
    wtex_encoder *encoder = NULL;
    wtex_view *view = NULL;
    size_t mark = test_mark();
    twin *source = twin_2d(RGBA8, 4, 4);
    twin_fill(source);
    const command copy = {TEXTURE_TO_TEXTURE, {source}, {target}, {4, 4}};
    EXPECT_OK(wtex_encoder_create(test_device(), NULL, &encoder));
    twin_encode(encoder, &copy);
    twin_apply(&copy);
    EXPECT_OK(wtex_view_create(twin_of(target->desc)->handle, NULL, &view));
    test_unwind(mark);

    CHECK_EQ(images_when_idle(), before + 2);
    EXPECT_OK(wtex_clear_attachment(encoder, &(wtex_attachment){.view = view}, NULL));
    wtex_view_release(view);
    EXPECT_OK(wtex_encoder_submit(encoder));
    twin_check(target);
    CHECK_EQ(images_when_idle(), before);
}
