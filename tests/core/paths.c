// Each path is taken when it is forced and only then, and all keep writes in order.
#include "calls.h"
#include "pick.h"

#include <string.h>

typedef enum path {
    PLAIN,
    HOST_COPY,
    COMPUTE_COPY,
    SHADER_CONVERT,
    BANDS,
    DRAW_COPY,
    INLINE_WRITE,
    PATH_COUNT
} path;

static bool has_host_copy(wtex_device *device) {
    const wtex_vulkan_handles handles = wtex_device_vulkan(device);
    wtex_vulkan_wishes wishes;
    EXPECT_OK(wtex_vulkan_get_wishes(handles.get_instance_proc_addr, handles.instance,
                                     handles.physical_device, &wishes, NULL));
    for (uint32_t i = 0; i < wishes.extension_count; i++)
        if (strcmp(wishes.extensions[i], "VK_EXT_host_image_copy") == 0)
            return true;
    return false;
}

static wtex_device *device_with_only(path forced) {
    wtex_tuning tuning = {PLAIN_PATHS, .worker_threads = 2};
    wtex_path *fields[] = {
        NULL,          &tuning.host_copy, &tuning.compute_copy, &tuning.shader_convert,
        &tuning.bands, &tuning.draw_copy, &tuning.inline_write};
    if (forced != PLAIN)
        *fields[forced] = WTEX_PATH_ALWAYS;
    if ((forced == HOST_COPY || forced == COMPUTE_COPY) &&
        test_default_setup().origin == TEST_BASELINE)
        test_skip("the baseline device has neither host nor compute copies");
    if (forced == HOST_COPY && !has_host_copy(test_device()))
        test_skip("the driver has no host image copy");
    return tuned_device(tuning);
}

static void check_only_taken(wtex_device *device, path forced) {
    const wtex_stats stats = wtex_device_stats(device);
    CHECK_EQ(stats.host_copies > 0, forced == HOST_COPY);
    CHECK_EQ(stats.compute_copies > 0, forced == COMPUTE_COPY);
    CHECK_EQ(stats.shader_conversions > 0, forced == SHADER_CONVERT);
    CHECK_EQ(stats.bands > 0, forced == BANDS);
    CHECK_EQ(stats.draw_copies > 0, forced == DRAW_COPY);
}

// A box of up to `most` texels a side, anywhere in the first mip.
static place scattered(twin *texture, uint32_t most, wtex_extent *box) {
    const wtex_extent size = texture->desc.size;
    *box = EXTENT(1 + pick_below(most), 1 + pick_below(most), 1);
    return AT(texture, 0,
              {pick_below(size.width - box->width + 1), pick_below(size.height - box->height + 1),
               pick_below(size.depth_or_array_layers)});
}

// Mostly tiny boxes, so that long runs merge before two overlap, and now and then a large one.
static void overlap_writes(twin *texture) {
    const bool external = texture->desc.usage & WTEX_USAGE_RENDER_ATTACHMENT;
    for (uint32_t i = 0; i < 300; i++) {
        wtex_extent box;
        const place at = scattered(texture, one_in(20) ? 400 : one_in(4) ? 70 : 12, &box);
        for (int again = one_in(10); again >= 0; again--) {
            if (external && one_in(8))
                twin_write_external(at, box, one_in(2));
            else
                twin_write(at, box);
        }
        if (one_in(100))
            EXPECT_OK(wtex_wait_idle(texture->device));
    }
    twin_check(texture);
}

static void overlap_copies(twin *from, twin *to) {
    const size_t count = 200;
    command *copies = test_alloc(count * sizeof *copies);
    for (size_t i = 0; i < count; i++) {
        bool back = one_in(30);
        copies[i].kind = TEXTURE_TO_TEXTURE;
        copies[i].to = scattered(back ? from : to, one_in(20) ? 300 : 40, &copies[i].extent);
        copies[i].from = AT(back ? to : from, 0, {pick_below(100), pick_below(100), pick_below(2)});
    }
    twin_run_all(copies, count);
    twin_check(from);
    twin_check(to);
}

static void overlap_buffer_writes(wtex_device *device) {
    twin_buffer *buffer = twin_buffer_new(device, 600 * KIB, BUFFER_COPY_USAGE);
    for (uint32_t i = 0; i < 200; i++) {
        size_t size = (size_t)4 * (1 + pick_below(one_in(25) ? 100 * KIB : 16));
        twin_buffer_write(buffer, (size_t)4 * pick_below(one_in(2) ? 64 : 40 * KIB), size);
    }
    twin_buffer_check(buffer);
}

TEST_LOOP(overlapping_writes_keep_their_order_on_the_forced_path, PATH_COUNT) {
    static const wtex_texture_desc descs[] = {{.size = {420, 410, 2}, RGBA8, TARGET_USAGE},
                                              {.size = {403, 401, 2}, WTEX_FORMAT_R8_UNORM},
                                              {.size = {400, 400, 2}, WTEX_FORMAT_RG32_FLOAT}};
    wtex_device *device = device_with_only((path)_i);
    for (uint32_t i = 0; i < COUNT_OF(descs) * test_scaled(1); i++) {
        test_context("round %u", i);
        size_t mark = test_mark();
        twin *first = twin_new(device, descs[i % COUNT_OF(descs)]);
        twin *second = twin_new(device, first->desc);
        twin_fill(first);
        overlap_writes(first);
        overlap_copies(first, second);
        test_unwind(mark);
    }
    overlap_buffer_writes(device);
    check_only_taken(device, (path)_i);
}

// Each draw has one mip and layer, and these copies go to and come from all of them.
TEST_LOOP(drawn_copies_reach_every_mip_and_layer_with_exact_bytes, 7) {
    static const wtex_format formats[] = {
        WTEX_FORMAT_RGBA8_UNORM_SRGB, WTEX_FORMAT_BGRA8_UNORM_SRGB, WTEX_FORMAT_BGRA8_UNORM,
        WTEX_FORMAT_RGBA8_UINT,       WTEX_FORMAT_RG8_UNORM,        WTEX_FORMAT_R8_UNORM,
        WTEX_FORMAT_RGBA8_UNORM};
    wtex_device *device = device_with_only(DRAW_COPY);
    wtex_texture_desc desc = {.size = {67, 45, 3}, formats[_i], .mip_level_count = 3};
    if (_i == 6) {
        desc.view_formats = formats;
        desc.view_format_count = 1;
    }
    twin *from = twin_new(device, desc), *to = twin_new(device, desc);
    command copies[9];
    for (uint32_t i = 0; i < COUNT_OF(copies); i++) {
        twin_write(AT(from, i % 3, {0, 0, i / 3}), EXTENT(67 >> i % 3, 45 >> i % 3));
        copies[i] = (command){TEXTURE_TO_TEXTURE,
                              {from, i / 3, {i, 1, i % 2}},
                              {to, i % 3, {i / 3 * 5, i % 4, i / 5}},
                              {5, 7, 2}};
    }
    twin_check(to); // zeroing it now keeps the copies in one group
    twin_run_all(copies, COUNT_OF(copies));
    twin_check(from);
    twin_check(to);
    CHECK_EQ(wtex_device_stats(device).draw_copies, 9 + 9);
}

// More than one dispatch's row of workgroups, and more than wtex lets a batch grow to.
TEST_LOOP(a_hundred_thousand_single_texels_all_land, 2) {
    wtex_device *device = device_with_only(_i ? COMPUTE_COPY : PLAIN);
    twin *texture = twin_new(device, (wtex_texture_desc){.size = {331, 307}, WTEX_FORMAT_R16_UINT});
    for (uint32_t i = 0; i < 100000; i++)
        twin_write(AT(texture, 0, {i % 331, i % 307}), EXTENT(1, 1));
    twin_check(texture);
}

TEST(host_copies_are_only_for_idle_unexposed_textures) {
    wtex_device *device = device_with_only(HOST_COPY);
    twin *texture = twin_new(device, (wtex_texture_desc){.size = {32, 32}});
    twin *copy = twin_new(device, texture->desc);
    twin_fill(texture);
    twin_check(texture);
    CHECK_EQ(wtex_device_stats(device).host_copies, 2);
    CHECK_EQ(wtex_device_stats(device).submits, 0);

    test_queue_pause(device);
    twin_copy(AT(texture), AT(copy), texture->desc.size);
    twin_fill(texture); // the copy has yet to read it
    twin_write(AT(copy), EXTENT(5, 5));
    CHECK_EQ(wtex_device_stats(device).host_copies, 2);
    test_queue_resume();
    twin_check(copy);

    expose(texture);
    EXPECT_OK(wtex_wait_idle(device));
    const uint64_t before = wtex_device_stats(device).host_copies;
    twin_fill(texture);
    twin_check(texture);
    CHECK_EQ(wtex_device_stats(device).host_copies, before);
}

// Where the path is left to wtex, the hardware decides, and the transfer's size.
TEST_LOOP(a_discrete_gpu_gets_bands_for_large_transfers, 2) {
    test_setup setup = test_default_setup();
    setup.hardware |= TEST_DISCRETE;
    setup.origin = TEST_CREATED; // Hopper needs an optional feature to land bands quickly
    setup.desc.tuning = (wtex_tuning){.worker_threads = _i ? WTEX_ZERO : 3};
    wtex_device *device = test_private_device(&setup);
    twin *texture = twin_new(device, (wtex_texture_desc){.size = {1024, 1200}});
    twin_write(AT(texture), EXTENT(1024, 511));
    twin_check_box(AT(texture), EXTENT(1024, 255));
    CHECK_EQ(wtex_device_stats(device).bands, 0);
    twin_fill(texture);
    const uint64_t written = wtex_device_stats(device).bands;
    twin_check(texture);
    CHECK(written > 1 && wtex_device_stats(device).bands > written + 1);
    CHECK_EQ(wtex_device_stats(device).host_copies, 0);
}
