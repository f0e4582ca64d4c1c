// The backend for raw Vulkan: the baseline for mipmaps and rendering, and the floor.
#include "backends/raw.h"
#include "workloads/workloads.h"

#include <stdio.h>
#include <string.h>

VkBuffer raw_staging;
uint8_t *raw_mapping;
static bench_vk_buffer staging;
static bool spinning;

static const VkFormat formats[WTEX_FORMAT_LAST + 1] = {
    [WTEX_FORMAT_R8_UNORM] = VK_FORMAT_R8_UNORM,
    [WTEX_FORMAT_RGBA8_UNORM] = VK_FORMAT_R8G8B8A8_UNORM,
    [WTEX_FORMAT_RGBA8_UNORM_SRGB] = VK_FORMAT_R8G8B8A8_SRGB,
    [WTEX_FORMAT_RGBA16_FLOAT] = VK_FORMAT_R16G16B16A16_SFLOAT,
};

static void add_points(const bench_options *options) {
    bench_add_mipmaps();
    bench_add_filters(options->seed);
    bench_add_in_place();
    bench_add_scene();
    bench_add_rendering();
    bench_add_engine();
    bench_add_streaming();
    bench_add_floor_draws();
    bench_add_floor_frames();
    bench_add_floor_images();
    bench_add_floor_transfers();
}

static bench_adapter open_device(const bench_options *options) {
    (void)options;
    bench_vk_open();
    staging = bench_vk_buffer_create(128 << 20, true);
    raw_staging = staging.buffer;
    raw_mapping = staging.mapping;

    bench_adapter adapter = {.cpu = bench_vk_is_cpu()};
    snprintf(adapter.name, sizeof adapter.name, "%s", bench_vk.properties.deviceName);
    return adapter;
}

static void close_device(void) {
    bench_vk_buffer_destroy(&staging);
    bench_vk_close();
}

static bool supports(const wtex_texture_desc *desc) {
    return formats[desc->format] != VK_FORMAT_UNDEFINED;
}

VkImageCreateInfo raw_describe(const wtex_texture_desc *desc) {
    VkImageUsageFlags usage = VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT |
                              VK_IMAGE_USAGE_SAMPLED_BIT;
    if (desc->usage & WTEX_USAGE_RENDER_ATTACHMENT)
        usage |= VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT;
    return (VkImageCreateInfo){
        VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO, .imageType = VK_IMAGE_TYPE_2D,
        .format = formats[desc->format],     .extent = {desc->size.width, desc->size.height, 1},
        .mipLevels = desc->mip_level_count,  .arrayLayers = 1,
        .samples = VK_SAMPLE_COUNT_1_BIT,    .usage = usage};
}

VkImageMemoryBarrier raw_transition(VkImage image, uint32_t mip, uint32_t count,
                                    VkImageLayout before, VkImageLayout after) {
    return (VkImageMemoryBarrier){VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                  NULL,
                                  VK_ACCESS_MEMORY_WRITE_BIT,
                                  VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
                                  before,
                                  after,
                                  VK_QUEUE_FAMILY_IGNORED,
                                  VK_QUEUE_FAMILY_IGNORED,
                                  image,
                                  {VK_IMAGE_ASPECT_COLOR_BIT, mip, count, 0, 1}};
}

void raw_barrier(VkCommandBuffer commands, uint32_t count, const VkImageMemoryBarrier *barriers) {
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                         VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0, NULL, 0, NULL, count, barriers);
}

void raw_host_barrier(VkCommandBuffer commands) {
    VkMemoryBarrier barrier = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL, VK_ACCESS_TRANSFER_WRITE_BIT,
                               VK_ACCESS_HOST_READ_BIT};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_HOST_BIT, 0, 1,
                         &barrier, 0, NULL, 0, NULL);
}

static void change_layout(VkCommandBuffer commands, const raw_image *raw, uint32_t mip,
                          uint32_t count, VkImageLayout before, VkImageLayout after) {
    VkImageMemoryBarrier barrier = raw_transition(raw->image, mip, count, before, after);
    raw_barrier(commands, 1, &barrier);
}

static void spin(bool on) {
    spinning = on;
}

static void finish(void) {
    if (spinning)
        bench_vk_spin();
    else
        bench_vk_wait();
}

static void *begin(void) {
    return bench_vk_begin();
}

static void submit(void *commands) {
    bench_vk_submit(commands);
}

void raw_create(bench_texture *texture, VkImageUsageFlags more_usage, VkImageLayout layout) {
    raw_image *raw = texture->handle = bench_zeroed(sizeof *raw);
    VkImageCreateInfo info = raw_describe(&texture->desc);
    info.usage |= more_usage;
    BENCH_VK(vkCreateImage(bench_vk.device, &info, NULL, &raw->image));
    VkMemoryRequirements needs;
    vkGetImageMemoryRequirements(bench_vk.device, raw->image, &needs);
    raw->memory = bench_vk_allocate(needs, 0, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);
    BENCH_VK(vkBindImageMemory(bench_vk.device, raw->image, raw->memory, 0));

    VkImageViewCreateInfo view = {
        VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO, .image = raw->image,
        .viewType = VK_IMAGE_VIEW_TYPE_2D, .format = info.format,
        .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, info.mipLevels, 0, 1}};
    raw->target = (bench_vk_target){.format = info.format, .layout = layout};
    BENCH_VK(vkCreateImageView(bench_vk.device, &view, NULL, &raw->target.view));

    VkCommandBuffer commands = bench_vk_begin();
    change_layout(commands, raw, 0, info.mipLevels, VK_IMAGE_LAYOUT_UNDEFINED, layout);
    bench_vk_submit(commands);
    bench_vk_wait();
}

static void create_texture(bench_texture *texture) {
    raw_create(texture, 0, VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL);
}

static void destroy_texture(bench_texture *texture) {
    raw_image *raw = texture->handle;
    vkDestroyImageView(bench_vk.device, raw->target.view, NULL);
    vkDestroyImage(bench_vk.device, raw->image, NULL);
    vkFreeMemory(bench_vk.device, raw->memory, NULL);
    bench_free(raw);
}

bench_vk_target bench_vk_target_of(bench_texture *texture) {
    return ((raw_image *)texture->handle)->target;
}

// Copies tight rows between staging and an image, in the direction of `layout`, and waits.
static void transfer(bench_place place, wtex_extent extent, VkImageLayout layout) {
    const raw_image *raw = place.texture->handle;
    VkBufferImageCopy region = {
        .imageSubresource = RAW_MIP(place.mip),
        .imageOffset = {(int32_t)place.origin.x, (int32_t)place.origin.y, 0},
        .imageExtent = {extent.width, extent.height, 1}};
    VkCommandBuffer commands = bench_vk_begin();
    change_layout(commands, raw, place.mip, 1, raw->target.layout, layout);
    if (layout == VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL)
        vkCmdCopyBufferToImage(commands, raw_staging, raw->image, layout, 1, &region);
    else
        vkCmdCopyImageToBuffer(commands, raw->image, layout, raw_staging, 1, &region);
    change_layout(commands, raw, place.mip, 1, layout, raw->target.layout);
    raw_host_barrier(commands);
    bench_vk_submit(commands);
    finish();
}

static void *reserve(bench_place to, wtex_extent extent) {
    (void)to, (void)extent;
    return raw_mapping;
}

static void commit(bench_place to, wtex_extent extent) {
    transfer(to, extent, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL);
}

static void write_texture(bench_place to, const void *data, size_t size, wtex_data_layout layout,
                          wtex_extent extent) {
    memcpy(raw_mapping, (const uint8_t *)data + layout.offset, size - layout.offset);
    commit(to, extent);
}

static void read_texture(const bench_read *read) {
    transfer(read->from, read->extent, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL);
    memcpy(read->data, raw_mapping, read->size);
}

static VkOffset3D corner(const bench_texture *texture, uint32_t mip) {
    wtex_extent extent = bench_mip_extent(&texture->desc, mip);
    return (VkOffset3D){(int32_t)extent.width, (int32_t)extent.height, 1};
}

// The usual chain of blits, with one barrier between levels.
static void generate_mipmaps(void *commands, bench_texture *texture,
                             const wtex_mipmap_options *options) {
    (void)options;
    const VkImageLayout source = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL;
    const VkImageLayout destination = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL;
    const raw_image *raw = texture->handle;
    uint32_t mips = texture->desc.mip_level_count;
    VkImageMemoryBarrier first[] = {
        raw_transition(raw->image, 0, 1, raw->target.layout, source),
        raw_transition(raw->image, 1, mips - 1, VK_IMAGE_LAYOUT_UNDEFINED, destination)};
    raw_barrier(commands, 2, first);
    for (uint32_t mip = 1; mip < mips; mip++) {
        VkImageBlit blit = {RAW_MIP(mip - 1),
                            {{0}, corner(texture, mip - 1)},
                            RAW_MIP(mip),
                            {{0}, corner(texture, mip)}};
        vkCmdBlitImage(commands, raw->image, source, raw->image, destination, 1, &blit,
                       VK_FILTER_LINEAR);
        VkImageMemoryBarrier next = raw_transition(raw->image, mip, 1, destination, source);
        vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TRANSFER_BIT,
                             VK_PIPELINE_STAGE_TRANSFER_BIT, 0, 0, NULL, 0, NULL, 1, &next);
    }
    change_layout(commands, raw, 0, mips, source, raw->target.layout);
}

static void blit(void *commands, bench_texture *from, bench_texture *to) {
    const VkImageLayout source = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL;
    const VkImageLayout destination = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL;
    const raw_image *a = from->handle, *b = to->handle;
    const VkImageMemoryBarrier barriers[] = {
        raw_transition(a->image, 0, 1, a->target.layout, source),
        raw_transition(b->image, 0, 1, VK_IMAGE_LAYOUT_UNDEFINED, destination),
        raw_transition(a->image, 0, 1, source, a->target.layout),
        raw_transition(b->image, 0, 1, destination, b->target.layout)};
    VkImageBlit region = {RAW_MIP(0), {{0}, corner(from, 0)}, RAW_MIP(0), {{0}, corner(to, 0)}};
    raw_barrier(commands, 2, barriers);
    vkCmdBlitImage(commands, a->image, source, b->image, destination, 1, &region, VK_FILTER_LINEAR);
    raw_barrier(commands, 2, barriers + 2);
}

const bench_backend backend = {
    .add_points = add_points,
    .open = open_device,
    .close = close_device,
    .supports = supports,
    .create_texture = create_texture,
    .destroy_texture = destroy_texture,
    .write_texture = write_texture,
    .begin = begin,
    .generate_mipmaps = generate_mipmaps,
    .blit = blit,
    .submit = submit,
    .finish = finish,
    .spin = spin,
    .read = read_texture,
    .reserve = reserve,
    .commit = commit,
};
