// The backend for wtex. Errors reach the device's callback, which ends the process.
#include "backends/profile.h"
#include "backends/vulkan.h"
#include "harness/texel.h"
#include "workloads/workloads.h"

#include <stdio.h>

static wtex_device *device;
static bool exposed, in_frame, in_place;
static wtex_reservation *reservation;

// The frame that is being recorded, or else the ticket of the last.
static struct {
    wtex_frame *handle;
    VkCommandBuffer commands;
    uint64_t ticket;
} frame;

static void add_points(const bench_options *options) {
    bench_add_headline();
    bench_add_everyday();
    bench_add_in_place();
    bench_add_mipmaps();
    bench_add_filters(options->seed);
    bench_add_scene();
    bench_add_containers();
    bench_add_width(options->seed);
    bench_add_sweep();
    bench_add_scaling();
    bench_add_video();
    bench_add_loader();
    if (options->exposed) {
        bench_add_rendering();
        bench_add_engine();
        bench_add_streaming();
    }
}

static void on_error(void *user, const wtex_error *error) {
    (void)user;
    bench_fail("%s", error->message);
}

// For the waits, since a lost device reaches no error callback.
static wtex_status expect(wtex_status status) {
    if (status != WTEX_OK && status != WTEX_PENDING)
        bench_fail("wtex: %s", wtex_status_name(status));
    return status;
}

static bench_adapter open_device(const bench_options *options) {
    wtex_device_desc desc = {.optional_features = WTEX_FEATURE_TEXTURE_COMPRESSION_BC |
                                                  WTEX_FEATURE_RG11B10_UFLOAT_RENDERABLE |
                                                  WTEX_FEATURE_TEXTURE_FORMATS_TIER1,
                             .on_error = on_error,
                             .tuning = options->tuning};
    exposed = options->exposed;
    in_frame = options->in_frame;
    in_place = options->in_place;
    bench_profile_follow(options);
    if (exposed) {
        bench_vk_open();
        expect(wtex_device_import(&desc, &bench_vk.import, &device, NULL));
    } else {
        expect(wtex_device_create(&desc, &device, NULL));
    }
    wtex_adapter_info info = wtex_device_adapter(device);
    bench_adapter adapter = {.cpu = info.type == WTEX_ADAPTER_CPU};
    snprintf(adapter.name, sizeof adapter.name, "%.120s, %.120s", info.name, info.driver);
    return adapter;
}

wtex_device *bench_wtex_device(void) {
    return device;
}

static void close_device(void) {
    wtex_device_release(device);
    if (exposed)
        bench_vk_close();
}

static bool supports(const wtex_texture_desc *desc) {
    wtex_features features = wtex_device_features(device);
    if (desc->format >= WTEX_FORMAT_BC1_RGBA_UNORM)
        return features & WTEX_FEATURE_TEXTURE_COMPRESSION_BC;
    if (desc->format == WTEX_FORMAT_RG11B10_UFLOAT && desc->usage & WTEX_USAGE_RENDER_ATTACHMENT)
        return features & WTEX_FEATURE_RG11B10_UFLOAT_RENDERABLE;
    bench_coding coding = bench_texel_of(desc->format).coding;
    return (coding != BENCH_UNORM16 && coding != BENCH_SNORM16) ||
           features & WTEX_FEATURE_TEXTURE_FORMATS_TIER1;
}

static void create_texture(bench_texture *texture) {
    wtex_texture *handle;
    wtex_texture_create(device, &texture->desc, &handle);
    texture->handle = handle;
}

static void destroy_texture(bench_texture *texture) {
    wtex_texture_destroy(texture->handle);
    wtex_texture_release(texture->handle);
}

static void expose(bench_texture *texture) {
    VkImage image;
    if (exposed)
        wtex_texture_vk_image(texture->handle, &image);
}

bench_vk_target bench_vk_target_of(bench_texture *texture) {
    bench_vk_target target = {.format = wtex_texture_vk_format(texture->handle),
                              .layout = wtex_texture_vk_layout(texture->handle)};
    wtex_texture_vk_view(texture->handle, &target.view);
    return target;
}

void bench_vk_submit_frame(const VkSubmitInfo *submit, VkFence fence) {
    expect(wtex_submit_vulkan(device, 1, submit, fence, NULL));
}

static void *create_buffer_with(size_t size, wtex_buffer_usage usage) {
    wtex_buffer *buffer;
    usage |= WTEX_BUFFER_USAGE_COPY_SRC | WTEX_BUFFER_USAGE_COPY_DST;
    wtex_buffer_create(device, &(wtex_buffer_desc){.size = size, .usage = usage}, &buffer);
    VkBuffer vk_buffer;
    if (exposed)
        wtex_buffer_vk_buffer(buffer, &vk_buffer);
    return buffer;
}

static void *create_buffer(size_t size) {
    return create_buffer_with(size, 0);
}

static void *create_uniform_buffer(size_t size) {
    return create_buffer_with(size, WTEX_BUFFER_USAGE_UNIFORM);
}

static void destroy_buffer(void *buffer) {
    wtex_buffer_release(buffer);
}

// A pointer to the place as wtex takes it, valid until the end of the block.
#define AT(place) (&(wtex_texture_copy){(place).texture->handle, (place).mip, (place).origin})

static void *reserve(bench_place to, wtex_extent extent) {
    void *staging;
    expect(wtex_reserve_write(device, AT(to), extent, UINT64_MAX, &reservation, &staging, NULL));
    return staging;
}

static void commit(bench_place to, wtex_extent extent) {
    (void)to, (void)extent;
    expect(wtex_reservation_commit(reservation));
    wtex_reservation_release(reservation);
}

static void write_texture(bench_place to, const void *data, size_t size, wtex_data_layout layout,
                          wtex_extent extent) {
    if (!in_place) {
        wtex_write_texture(device, AT(to), data, size, &layout, extent);
        return;
    }
    bench_box tight = bench_box_of(to.texture->desc.format, extent);
    bench_box given = {.pitch = layout.bytes_per_row, .rows = layout.rows_per_image};
    bench_box_copy(reserve(to, extent), tight, (const uint8_t *)data + layout.offset, given, tight);
    commit(to, extent);
}

static void write_buffer(void *buffer, size_t offset, const void *data, size_t size) {
    wtex_write_buffer(device, buffer, offset, data, size);
}

static void *begin(void) {
    wtex_encoder *encoder;
    if (in_frame) {
        expect(wtex_wait(device, frame.ticket, UINT64_MAX)); // there is one command buffer
        expect(wtex_frame_begin(device, &frame.handle));
        frame.commands = bench_vk_begin();
        wtex_frame_encoder(frame.handle, frame.commands, NULL, &encoder);
    } else {
        wtex_encoder_create(device, NULL, &encoder);
    }
    return encoder;
}

static void copy_texture(void *encoder, bench_place from, bench_place to, wtex_extent extent) {
    wtex_copy_texture_to_texture(encoder, AT(from), AT(to), extent);
}

static void copy_from_buffer(void *encoder, void *from, wtex_data_layout layout, bench_place to,
                             wtex_extent extent) {
    wtex_copy_buffer_to_texture(encoder, &(wtex_buffer_copy){from, layout}, AT(to), extent);
}

static void copy_to_buffer(void *encoder, bench_place from, void *to, wtex_data_layout layout,
                           wtex_extent extent) {
    wtex_copy_texture_to_buffer(encoder, AT(from), &(wtex_buffer_copy){to, layout}, extent);
}

static void copy_buffer(void *encoder, void *from, size_t from_offset, void *to, size_t to_offset,
                        size_t size) {
    wtex_copy_buffer_to_buffer(encoder, from, from_offset, to, to_offset, size);
}

static void clear_texture(void *encoder, bench_texture *texture, const wtex_clear_value *value) {
    wtex_clear_attachment(encoder, &(wtex_attachment){texture->handle}, value);
}

static void clear_buffer(void *encoder, void *buffer) {
    wtex_clear_buffer(encoder, buffer, 0, WTEX_WHOLE_SIZE);
}

static void generate_mipmaps(void *encoder, bench_texture *texture,
                             const wtex_mipmap_options *options) {
    wtex_encoder_allow_bindings(encoder);
    wtex_generate_mipmaps_with_options(encoder, texture->handle, options);
}

static void blit(void *encoder, bench_texture *from, bench_texture *to) {
    wtex_encoder_allow_bindings(encoder);
    wtex_blit_texture(encoder, &(wtex_blit_region){from->handle}, &(wtex_blit_region){to->handle});
}

static void submit(void *encoder) {
    if (!in_frame) {
        expect(wtex_encoder_submit(encoder));
        return;
    }
    expect(wtex_encoder_finish(encoder, NULL));
    wtex_encoder_release(encoder);
    BENCH_VK(vkEndCommandBuffer(frame.commands));
    bench_vk_submit_frame(&(VkSubmitInfo){VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1,
                                          .pCommandBuffers = &frame.commands},
                          VK_NULL_HANDLE);
    expect(wtex_frame_end(frame.handle, &frame.ticket));
}

static void copy_external(const bench_external *copy) {
    wtex_canvas canvas = {copy->canvas ? copy->canvas->handle : NULL};
    wtex_external_source source = {copy->pixels, copy->canvas ? &canvas : NULL, copy->video,
                                   .flip_y = copy->flip_premultiply};
    wtex_external_dest dest = {.texture = copy->to->handle,
                               .color_space = copy->display_p3 ? WTEX_COLOR_SPACE_DISPLAY_P3
                                                               : WTEX_COLOR_SPACE_SRGB,
                               .premultiplied_alpha = copy->flip_premultiply};
    if (!in_frame || !copy->canvas) {
        wtex_copy_external_image_to_texture(device, &source, &dest, copy->to->desc.size);
        return;
    }
    wtex_encoder *encoder = begin();
    wtex_encoder_allow_bindings(encoder);
    wtex_copy_canvas_to_texture(encoder, &source, &dest, copy->to->desc.size);
    submit(encoder);
}

static void flush(void) {
    expect(wtex_flush(device, NULL));
}

static void finish(void) {
    expect(wtex_wait_idle(device));
}

static void start_read(const bench_read *read) {
    wtex_readback *readback;
    if (in_frame) {
        wtex_encoder *encoder = begin();
        expect(wtex_encoder_read(encoder, AT(read->from), read->extent, read->as, &readback));
        submit(encoder);
    } else {
        expect(wtex_read_texture_async(device, AT(read->from), read->extent, read->as, &readback));
    }
    read->from.texture->extra = readback;
}

static void read_texture(const bench_read *read) {
    if (!in_frame) {
        expect(wtex_read_texture(device, AT(read->from), read->extent, read->as, read->data,
                                 read->size));
        return;
    }
    start_read(read);
    expect(wtex_readback_wait(read->from.texture->extra, read->data, read->size));
    wtex_readback_release(read->from.texture->extra);
}

static bool poll_read(const bench_read *read) {
    wtex_readback *readback = read->from.texture->extra;
    if (expect(wtex_readback_poll(readback, read->data, read->size)) == WTEX_PENDING)
        return false;
    wtex_readback_release(readback);
    return true;
}

static const uint8_t *map_read(const bench_read *read, size_t *pitch) {
    const void *rows;
    start_read(read);
    expect(wtex_readback_map(read->from.texture->extra, UINT64_MAX, &rows));
    *pitch = bench_box_of(read->from.texture->desc.format, read->extent).pitch;
    return rows;
}

static void unmap_read(const bench_read *read) {
    wtex_readback_release(read->from.texture->extra);
}

static wtex_stats stats(void) {
    return wtex_device_stats(device);
}

static void trim(void) {
    wtex_device_trim(device);
}

const bench_backend backend = {
    .add_points = add_points,
    .open = open_device,
    .close = close_device,
    .supports = supports,
    .create_texture = create_texture,
    .destroy_texture = destroy_texture,
    .create_buffer = create_buffer,
    .create_uniform_buffer = create_uniform_buffer,
    .destroy_buffer = destroy_buffer,
    .write_texture = write_texture,
    .write_buffer = write_buffer,
    .copy_external = copy_external,
    .begin = begin,
    .copy_texture = copy_texture,
    .copy_from_buffer = copy_from_buffer,
    .copy_to_buffer = copy_to_buffer,
    .copy_buffer = copy_buffer,
    .clear_texture = clear_texture,
    .clear_buffer = clear_buffer,
    .generate_mipmaps = generate_mipmaps,
    .blit = blit,
    .submit = submit,
    .flush = flush,
    .finish = finish,
    .read = read_texture,
    .start_read = start_read,
    .poll_read = poll_read,
    .reserve = reserve,
    .commit = commit,
    .map_read = map_read,
    .unmap_read = unmap_read,
    .expose = expose,
    .note_device = bench_profile_note,
    .stats = stats,
    .trim = trim,
};
