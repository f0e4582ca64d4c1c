// Runs each scene again and again, each time with another of its Vulkan calls or allocations
// failing.
#include "trial.h"

#include <stdio.h>
#include <string.h>

// From this WTEX_TEST_SCALE every point is failed. Below it a seeded share is, and the first point
// of each name always.
#define EVERY_POINT_SCALE 20U

typedef struct tally {
    uint32_t points, trials;
    uint32_t failed[FAULT_KINDS][POINT_NAMES];
    uint32_t absorbed[POINT_NAMES];
} tally;

static bool chosen(tally *count, point_name name, fault_kind kind) {
    if (kind == LOSS && !point_can_lose(name))
        return false;
    uint32_t scale = test_scaled(1);
    if (count->failed[kind][name] && scale < EVERY_POINT_SCALE &&
        test_rng_below(test_random(), EVERY_POINT_SCALE * 4) >= scale)
        return false;
    count->failed[kind][name]++;
    count->trials++;
    return true;
}

static void print_tally(const tally *count) {
    printf("\n  %u trials over %u points", count->trials, count->points);
    for (point_name name = 0; name < POINT_NAMES; name++)
        if (count->absorbed[name] && test_scaled(1) >= EVERY_POINT_SCALE)
            printf("\n    %s: %u of %u refusals absorbed", point_text(name), count->absorbed[name],
                   count->failed[ONE_REFUSAL][name] + count->failed[EXHAUSTION][name]);
}

// A scene that no longer reaches a call would pass in silence.
static void check_reach(mode paths, const tally *count, const wtex_stats *work) {
    test_context("all scenes");
    for (point_name name = POINT_vkAllocateMemory; name < POINT_vkCopyMemoryToImageEXT; name++) {
        bool caches =
            name == POINT_vkFlushMappedMemoryRanges || name == POINT_vkInvalidateMappedMemoryRanges;
        bool elsewhere = name == POINT_vkCreateSemaphore || name == POINT_vkQueueWaitIdle ||
                         name == POINT_vkCreateSampler ||
                         name == POINT_vkCreateDescriptorSetLayout ||
                         name == POINT_vkCreatePipelineLayout ||
                         (name == POINT_vkCreateGraphicsPipelines && paths != LIKE_GPU);
        CHECK_MSG(count->failed[ONE_REFUSAL][name] || elsewhere || (caches && paths != PLAIN),
                  "no scene calls %s", point_text(name));
    }
    CHECK(count->failed[LOSS][POINT_vkQueueSubmit] && count->failed[LOSS][POINT_vkWaitSemaphores]);
    if (test_scaled(1) >= EVERY_POINT_SCALE)
        CHECK_MSG(count->absorbed[POINT_vkQueueSubmit], "no scene causes a submit unasked");
    CHECK_EQ(work->bands > 0, paths == LIKE_GPU);
    CHECK(work->streamed_bytes || paths != LIKE_GPU);
    CHECK_EQ(work->compute_copies > 0, paths == LIKE_GPU);
    CHECK_EQ(work->draw_copies > 0, paths == LIKE_GPU);
}

TEST_LOOP(every_feature_survives_a_fault_at_any_point, MODE_COUNT) {
    series *all = series_open((mode)_i);
    tally *count = test_alloc(sizeof *count);
    wtex_stats work = {0};
    for (const scene *next = scenes; next < scenes + SCENE_COUNT; next++) {
        series_learn(all, next);
        if (_i == HOST_COPY && next == scenes && !all->stats.host_copies)
            test_skip("the driver has no host image copy");
        work.bands += all->stats.bands;
        work.streamed_bytes += all->stats.streamed_bytes;
        work.compute_copies += all->stats.compute_copies;
        work.draw_copies += all->stats.draw_copies;
        count->points += all->point_count;
        for (uint32_t point = 0; point < all->point_count; point++)
            for (fault_kind kind = 0; kind < FAULT_KINDS; kind++)
                if (chosen(count, all->points[point], kind))
                    count->absorbed[all->points[point]] +=
                        trial_run(all, point, kind) && kind != LOSS;
    }
    print_tally(count);
    check_reach((mode)_i, count, &work);
}

static wtex_status open_device(const series *all, bool imported, const wtex_device_desc *desc,
                               wtex_device **device, wtex_error *error) {
    faults.armed = true;
    wtex_status status =
        imported ? series_import(all, desc, device, error)
                 : wtex_device_create_with_loader(desc, test_get_instance_proc_addr, device, error);
    faults.armed = faults.failing = false;
    return status;
}

// A failed query must not pass for hardware that lacks a feature.
TEST_LOOP(opening_a_device_fails_cleanly_at_any_point, 2) {
    series *all = series_open(HOST_COPY);
    counted_heap heap = {.refuses = inject_allocation};
    wtex_device_desc desc = all->setup.desc;
    desc.label = "a device";
    desc.allocator = allocator_of(&heap);
    wtex_device *device;
    wtex_error error;
    EXPECT_OK(open_device(all, _i, &desc, &device, &error));
    const injector reference = faults;
    const wtex_features features = wtex_device_features(device);
    wtex_device_release(device);

    tally *count = test_alloc(sizeof *count);
    for (uint32_t i = 0; i < reference.count * 2; i++) {
        point_name name = reference.names[i / 2];
        fault_kind kind = i % 2 ? LOSS : ONE_REFUSAL;
        if (!chosen(count, name, kind))
            continue;
        test_context("point %u, %s", i / 2, point_text(name));
        inject_reset(i / 2, kind);
        wtex_status status = open_device(all, _i, &desc, &device, &error);
        wtex_features got = wtex_device_features(device);
        wtex_device_release(device);
        CHECK(faults.fired);
        CHECK_EQ(heap.blocks, 0);
        if (status == WTEX_OK) {
            CHECK(name == POINT_vkSetDebugUtilsObjectNameEXT ||
                  name == POINT_vkEnumerateDeviceLayerProperties);
            CHECK_EQ(got, features);
        } else {
            CHECK_EQ(status, kind == LOSS ? WTEX_DEVICE_LOST : WTEX_OUT_OF_MEMORY);
            CHECK(!device && error.status == status && *error.message);
        }
    }
}

// The write is batched when the device is released, and its target outlives the device.
TEST_LOOP(closing_a_device_lands_its_writes_whatever_fails, 2) {
    series *all = series_open(PLAIN);
    const fault_kind kind = _i ? LOSS : ONE_REFUSAL;
    const wtex_texture_desc *desc = RGBA8({8, 8});
    wtex_texture *target = test_texture(all->host, desc);
    const wtex_vulkan_image image = {
        .image = image_of(target),
        .usage = VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT |
                 VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT,
        .layout = wtex_texture_vk_layout(target)};
    counted_heap heap = {.refuses = inject_allocation};
    all->setup.desc.allocator = allocator_of(&heap);
    uint32_t point = 0;
    do {
        test_context("point %u", point);
        const uint8_t *bytes = all->blank.bytes + point;
        inject_reset(point++, kind);
        wtex_device *device;
        wtex_texture *texture;
        EXPECT_OK(series_import(all, &all->setup.desc, &device, NULL));
        EXPECT_OK(wtex_texture_wrap(device, desc, &image, &texture));
        EXPECT_OK(write_box(device, AT(texture), desc->size, bytes));
        wtex_texture_release(texture);
        faults.armed = true;
        wtex_device_release(device);
        faults.armed = faults.failing = false;
        CHECK_EQ(heap.blocks, 0);
        EXPECT_OK(wtex_texture_read(target, all->blank.out, 256));
        if (kind != LOSS)
            CHECK_BYTES(all->blank.out, bytes, 256);
    } while (faults.fired);
    CHECK(point > 4);
}
