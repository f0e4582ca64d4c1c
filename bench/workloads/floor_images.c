// The floor under `solid` and `srgb_in_turn`: what each small image costs in raw Vulkan, step by
// step.
#include "backends/raw.h"
#include "workloads/workloads.h"

#include <string.h>

enum {
    IMAGES = 1000
};

// The steps that a point times. Without CREATE, the images outlive the samples.
enum {
    CREATE = 1,
    TRANSITION = 2,
    COPY = 4,
    CLEAR = 8,
    HOST_COPY = 16
};

typedef struct images {
    VkImageCreateInfo info;
    VkDeviceMemory memory;
    VkDeviceSize stride;
    VkImage images[IMAGES];
    VkImageMemoryBarrier barriers[IMAGES];
    size_t bytes; // of one
    const uint8_t *noise;
} images;

static void create_all(images *s) {
    for (size_t i = 0; i < IMAGES; i++) {
        VkMemoryRequirements needs;
        BENCH_VK(vkCreateImage(bench_vk.device, &s->info, NULL, &s->images[i]));
        if (!s->memory) {
            vkGetImageMemoryRequirements(bench_vk.device, s->images[i], &needs);
            s->stride = (needs.size + needs.alignment - 1) / needs.alignment * needs.alignment;
            needs.size = s->stride * IMAGES;
            s->memory = bench_vk_allocate(needs, 0, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);
        }
        BENCH_VK(vkBindImageMemory(bench_vk.device, s->images[i], s->memory, i * s->stride));
    }
}

static void destroy_all(images *s) {
    for (size_t i = 0; i < IMAGES; i++)
        vkDestroyImage(bench_vk.device, s->images[i], NULL);
}

static VkBufferImageCopy region_of(const images *s, size_t index) {
    return (VkBufferImageCopy){index * s->bytes, .imageSubresource = RAW_MIP(0),
                               .imageExtent = s->info.extent};
}

static void transition_all(VkCommandBuffer commands, images *s, VkImageLayout before) {
    for (size_t i = 0; i < IMAGES; i++)
        s->barriers[i] = raw_transition(s->images[i], 0, 1, before, VK_IMAGE_LAYOUT_GENERAL);
    raw_barrier(commands, IMAGES, s->barriers);
}

static void fill_by_commands(images *s, uint32_t steps) {
    const VkImageSubresourceRange all = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1};
    VkCommandBuffer commands = bench_vk_begin();
    transition_all(commands, s, VK_IMAGE_LAYOUT_UNDEFINED);
    memcpy(raw_mapping, s->noise, IMAGES * s->bytes);
    for (size_t i = 0; i < IMAGES && steps & COPY; i++) {
        VkBufferImageCopy region = region_of(s, i);
        vkCmdCopyBufferToImage(commands, raw_staging, s->images[i], VK_IMAGE_LAYOUT_GENERAL, 1,
                               &region);
    }
    for (size_t i = 0; i < IMAGES && steps & CLEAR; i++) {
        VkClearColorValue color;
        for (size_t c = 0; c < 4; c++)
            color.float32[c] = (float)s->noise[i * 4 + c] / 255;
        vkCmdClearColorImage(commands, s->images[i], VK_IMAGE_LAYOUT_GENERAL, &color, 1, &all);
    }
    bench_vk_submit(commands);
    bench_vk_wait();
}

static void fill_all(images *s, uint32_t steps) {
    if (steps & (TRANSITION | COPY | CLEAR))
        fill_by_commands(s, steps);
    for (size_t i = 0; i < IMAGES && steps & HOST_COPY; i++) {
        VkBufferImageCopy region = region_of(s, i);
        raw_host_initialise(s->images[i]);
        raw_host_write(s->images[i], &region, s->noise);
    }
}

static void setup(bench_run *run) {
    uint32_t steps = run->params.variant;
    if (steps & HOST_COPY && !raw_host_load()) {
        run->skipped = "no host image copy";
        return;
    }
    images *s = run->state = bench_allocate(run, sizeof *s);
    wtex_texture_desc desc = bench_describe(&run->params, BENCH_USAGE);
    s->info = raw_describe(&desc);
    s->info.usage |= steps & HOST_COPY ? VK_IMAGE_USAGE_HOST_TRANSFER_BIT_EXT : 0;
    s->bytes = bench_bytes_of(desc.format, desc.size);
    s->noise = bench_noise(IMAGES * s->bytes);
    create_all(s);
}

static uint32_t sample(bench_run *run) {
    if (run->params.variant & CREATE) {
        destroy_all(run->state);
        create_all(run->state);
    }
    fill_all(run->state, run->params.variant);
    return IMAGES;
}

static bool check(bench_run *run) {
    images *s = run->state;
    if (!(run->params.variant & (COPY | CLEAR | HOST_COPY)))
        return true; // nothing was written
    memset(raw_mapping, 0, IMAGES * s->bytes);
    VkCommandBuffer commands = bench_vk_begin();
    transition_all(commands, s, VK_IMAGE_LAYOUT_GENERAL);
    for (size_t i = 0; i < IMAGES; i++) {
        VkBufferImageCopy region = region_of(s, i);
        vkCmdCopyImageToBuffer(commands, s->images[i], VK_IMAGE_LAYOUT_GENERAL, raw_staging, 1,
                               &region);
    }
    raw_host_barrier(commands);
    bench_vk_submit(commands);
    bench_vk_wait();
    return memcmp(raw_mapping, s->noise, IMAGES * s->bytes) == 0;
}

static void teardown(bench_run *run) {
    images *s = run->state;
    destroy_all(s);
    vkFreeMemory(bench_vk.device, s->memory, NULL);
}

void bench_add_floor_images(void) {
    static const bench_workload workload = {setup, sample, check, teardown, .own_waits = true};
    static const struct {
        const char *name;
        uint32_t steps;
    } points[] = {
        {"create_bind_destroy", CREATE},
        {"transition", TRANSITION},
        {"transition_copy", COPY},
        {"transition_clear", CLEAR},
        {"all_by_copy", CREATE | COPY},
        {"all_by_clear", CREATE | CLEAR},
        {"all_by_host_copy", CREATE | HOST_COPY},
    };
    for (size_t i = 0; i < BENCH_COUNT(points); i++)
        bench_add("floor", &workload, (bench_params){.size = {1, 1}, .variant = points[i].steps},
                  "image_1x1/%s", points[i].name);
    static const wtex_extent sizes[] = {{16, 16}, {64, 48}};
    for (size_t i = 0; i < 2 * BENCH_COUNT(sizes); i++) {
        const bench_params params = {WTEX_FORMAT_RGBA8_UNORM_SRGB, sizes[i / 2],
                                     .variant = CREATE | (i % 2 ? HOST_COPY : COPY)};
        bench_add("floor", &workload, params, "image_%ux%u/all_by_%s", params.size.width,
                  params.size.height, i % 2 ? "host_copy" : "copy");
    }
}
