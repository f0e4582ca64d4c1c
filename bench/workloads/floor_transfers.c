// The floor under transfers: one raw Vulkan command or one memcpy, with nothing around it. The
// regions lie side by side from the top left, and their bytes one after another.
#include "backends/raw.h"
#include "workloads/workloads.h"

#include <string.h>

// What a point times.
typedef enum way {
    BUS_UP,
    BUS_UP_SPINNING,
    BUS_DOWN,
    BUS_DOWN_SPINNING,
    IMAGE_COPY,
    HOST_WRITE,
    HOST_READ,
    MEMCPY_UP,
    MEMCPY_DOWN
} way;

static bool goes_up(uint32_t how) {
    return how == BUS_UP || how == BUS_UP_SPINNING;
}

typedef struct regions {
    VkImage source, target;
    VkBufferImageCopy *linear;
    VkImageCopy *copies;
    size_t bytes;     // of all regions
    uint8_t *tiles;   // the source image's regions, one after another
    uint8_t *results; // the caller's memory
} regions;

// Collects the regions of a whole image.
static void gather(const bench_run *run, const uint8_t *image, uint8_t *tiles) {
    const bench_params *p = &run->params;
    const VkBufferImageCopy *linear = ((const regions *)run->state)->linear;
    bench_box whole = bench_box_of(p->format, p->size), part = bench_box_of(p->format, p->part);
    for (const VkBufferImageCopy *r = linear; r < linear + p->calls; r++) {
        wtex_origin origin = {(uint32_t)r->imageOffset.x, (uint32_t)r->imageOffset.y};
        bench_box_copy(tiles + r->bufferOffset, part,
                       image + bench_box_offset(whole, p->format, origin), whole, part);
    }
}

static void setup(bench_run *run) {
    const bench_params *p = &run->params;
    bool host = p->variant == HOST_WRITE || p->variant == HOST_READ;
    if (host && !raw_host_load()) {
        run->skipped = "no host image copy";
        return;
    }
    regions *r = run->state = bench_allocate(run, sizeof *r);
    size_t part_bytes = bench_bytes_of(p->format, p->part);
    r->bytes = part_bytes * p->calls;
    r->linear = bench_allocate(run, p->calls * sizeof *r->linear);
    r->copies = bench_allocate(run, p->calls * sizeof *r->copies);
    r->tiles = bench_allocate(run, r->bytes);
    r->results = bench_allocate(run, r->bytes);
    uint32_t columns = p->size.width / p->part.width;
    for (uint32_t i = 0; i < p->calls; i++) {
        VkOffset3D at = {(int32_t)(i % columns * p->part.width),
                         (int32_t)(i / columns * p->part.height), 0};
        VkExtent3D extent = {p->part.width, p->part.height, 1};
        r->linear[i] = (VkBufferImageCopy){i * part_bytes, 0, 0, RAW_MIP(0), at, extent};
        r->copies[i] = (VkImageCopy){RAW_MIP(0), at, RAW_MIP(0), at, extent};
    }

    run->texture_count = 2;
    run->textures = bench_allocate(run, 2 * sizeof *run->textures);
    for (size_t i = 0; i < 2; i++) {
        run->textures[i].desc = bench_describe(p, BENCH_USAGE);
        raw_create(&run->textures[i], host ? VK_IMAGE_USAGE_HOST_TRANSFER_BIT_EXT : 0,
                   VK_IMAGE_LAYOUT_GENERAL);
    }
    r->source = ((raw_image *)run->textures[0].handle)->image;
    r->target = ((raw_image *)run->textures[1].handle)->image;
    const uint8_t *noise = bench_noise(bench_bytes_of(p->format, p->size));
    bench_fill(&run->textures[0], 0, noise);
    gather(run, noise, r->tiles);
    if (goes_up(p->variant) || p->variant == MEMCPY_DOWN)
        memcpy(raw_mapping, r->tiles, r->bytes);
    else
        memset(raw_mapping, 0, r->bytes);
}

static void run_command(const regions *r, way how, uint32_t count) {
    const VkImageLayout general = VK_IMAGE_LAYOUT_GENERAL;
    VkCommandBuffer commands = bench_vk_begin();
    if (goes_up(how)) {
        vkCmdCopyBufferToImage(commands, raw_staging, r->target, general, count, r->linear);
    } else if (how == IMAGE_COPY) {
        vkCmdCopyImage(commands, r->source, general, r->target, general, count, r->copies);
    } else {
        vkCmdCopyImageToBuffer(commands, r->source, general, raw_staging, count, r->linear);
        raw_host_barrier(commands);
    }
    bench_vk_submit(commands);
    if (how == BUS_UP_SPINNING || how == BUS_DOWN_SPINNING)
        bench_vk_spin();
    else
        bench_vk_wait();
}

static void transfer_once(const bench_params *p, const regions *r) {
    if (p->variant == MEMCPY_UP)
        memcpy(raw_mapping, r->tiles, r->bytes);
    else if (p->variant == MEMCPY_DOWN)
        memcpy(r->results, raw_mapping, r->bytes);
    else if (p->variant == HOST_READ)
        raw_host_read(r->source, r->linear, r->results);
    else if (p->variant == HOST_WRITE)
        for (uint32_t i = 0; i < p->calls; i++)
            raw_host_write(r->target, &r->linear[i], r->tiles);
    else
        run_command(r, (way)p->variant, p->calls);
}

// A transfer that is all latency is repeated, as read_texel is.
static uint32_t sample(bench_run *run) {
    const regions *r = run->state;
    uint32_t repeats = r->bytes < 1024 ? 50 : 1;
    for (uint32_t i = 0; i < repeats; i++)
        transfer_once(&run->params, r);
    return repeats * run->params.calls;
}

static bool check(bench_run *run) {
    const regions *r = run->state;
    way how = (way)run->params.variant;
    if (goes_up(how) || how == IMAGE_COPY || how == HOST_WRITE) {
        uint8_t *image = bench_contents(&run->textures[1], 0);
        gather(run, image, r->results);
        bench_free(image);
    }
    bool staged = how == BUS_DOWN || how == BUS_DOWN_SPINNING || how == MEMCPY_UP;
    return memcmp(staged ? raw_mapping : r->results, r->tiles, r->bytes) == 0;
}

// ---- Empty submits, waited for one by one or all at the end. They move no bytes.

static uint32_t sample_submits(bench_run *run) {
    for (uint32_t i = 0; i < run->params.calls; i++) {
        bench_vk_submit(VK_NULL_HANDLE);
        if (run->params.variant)
            bench_vk_wait();
    }
    bench_vk_wait();
    return run->params.calls;
}

void bench_add_floor_transfers(void) {
    static const bench_workload submits = {.sample = sample_submits, .own_waits = true};
    bench_add("floor", &submits, (bench_params){.calls = 50, .variant = 1}, "submit/round_trip");
    bench_add("floor", &submits, (bench_params){.calls = 1000}, "submit/without_waiting");

    static const bench_workload transfers = {setup, sample, check, .own_waits = true};
    static const char *const names[] = {[BUS_UP] = "buffer_to_image",
                                        [BUS_UP_SPINNING] = "buffer_to_image_spinning",
                                        [BUS_DOWN] = "image_to_buffer",
                                        [BUS_DOWN_SPINNING] = "image_to_buffer_spinning",
                                        [IMAGE_COPY] = "image_to_image",
                                        [HOST_WRITE] = "host_write",
                                        [HOST_READ] = "host_read",
                                        [MEMCPY_UP] = "memcpy_to_staging",
                                        [MEMCPY_DOWN] = "memcpy_from_staging"};
    static const struct {
        const char *name;
        bench_params params;
        uint32_t ways;
    } shapes[] = {
        {"texel",
         {.size = {3840, 2160}, .part = {1, 1}},
         1 << BUS_DOWN | 1 << BUS_DOWN_SPINNING | 1 << HOST_READ},
        {"4000_tiles",
         {.size = {2048, 2048}, .part = {16, 16}, .calls = 4000},
         1 << BUS_UP | 1 << IMAGE_COPY | 1 << HOST_WRITE | 1 << MEMCPY_UP},
        {"1001x751",
         {.size = {1001, 751}},
         1 << BUS_UP | 1 << BUS_UP_SPINNING | 1 << HOST_WRITE | 1 << MEMCPY_UP},
        // Across a bus, a host read of this much takes five seconds.
        {"4k", {.size = {3840, 2160}}, ~(1U << HOST_READ)},
    };
    for (size_t i = 0; i < BENCH_COUNT(shapes); i++) {
        bench_params params = shapes[i].params;
        for (params.variant = 0; params.variant < BENCH_COUNT(names); params.variant++)
            if (shapes[i].ways >> params.variant & 1)
                bench_add("floor", &transfers, params, "%s/%s", shapes[i].name,
                          names[params.variant]);
    }
}
