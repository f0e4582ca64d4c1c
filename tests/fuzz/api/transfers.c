// Moves between the caller's memory and textures.
#include "world.h"

#include <string.h>

void move_write_texture(void) {
    box to = any_box(ANY(textures), NULL);
    uint64_t size;
    wtex_data_layout layout = any_data_layout(&to, 1, &size);
    caller_memory memory = caller_memory_of(size, world.fill);
    accepted(wtex_write_texture(any_device(), OR_NULL(&to.at), memory.data, memory.size,
                                OR_NULL(&layout), to.extent));
}

void move_reserve(void) {
    box to = any_box(ANY(textures), NULL);
    uint32_t slot = below(SLOTS);
    void *data = NULL;
    size_t size = 0;
    if (!accepted(wtex_reserve_write(
            any_device(), OR_NULL(&to.at), to.extent, coin() ? WTEX_FOREVER : below(2),
            REFILL(reservations, slot, wtex_reservation_release, world.home), OR_NULL(&data),
            &size)) ||
        !data || !size)
        return;
    REQUIRE(!*(uint8_t *)data && !memcmp(data, (uint8_t *)data + 1, size - 1));
    if (coin())
        memset(data, world.fill, size);
}

void move_commit(void) {
    accepted(wtex_reservation_commit(ANY(reservations)));
}

void move_read_texture(void) {
    wtex_texture *texture = ANY(textures);
    wtex_read_as as = below(4) == 3 ? WTEX_READ_FLOATS : near(WTEX_READ_BYTES);
    bool whole = coin();
    box from = any_box(texture, NULL);
    uint64_t size = (uint64_t)from.rows * from.layers * (as ? from.row_floats * 4 : from.row_bytes);
    if (whole) {
        wtex_block block = wtex_format_block(wtex_texture_format(texture), WTEX_ASPECT_ALL);
        size = (uint64_t)wtex_texture_width(texture) * wtex_texture_height(texture) *
               (as ? block.channels * 4 : block.bytes);
    }
    caller_memory memory = caller_memory_of(size, 0);
    if (!whole)
        accepted(wtex_read_texture(any_device(), OR_NULL(&from.at), from.extent, as, memory.data,
                                   memory.size));
    else if (as)
        accepted(wtex_texture_read_floats(texture, memory.data, memory.size / sizeof(float)));
    else
        accepted(wtex_texture_read(texture, memory.data, memory.size));
    if (memory.data && !as)
        check_contents(memory.data, memory.size);
}

static wtex_readback **new_readback(wtex_read_as as) {
    uint32_t slot = below(SLOTS);
    world.reads_floats[slot] = as;
    return REFILL(readbacks, slot, wtex_readback_release, world.home);
}

void move_start_read(void) {
    wtex_read_as as = choice(2);
    box from = any_box(ANY(textures), NULL);
    accepted(coin() ? wtex_texture_read_async(from.at.texture, as, new_readback(as))
                    : wtex_read_texture_async(any_device(), OR_NULL(&from.at), from.extent, as,
                                              new_readback(as)));
}

void move_frame_read(void) {
    wtex_read_as as = choice(2);
    box from = any_box(ANY(textures), NULL);
    wtex_encoder *encoder = world.encoders[frame_encoder_slot()].handle;
    accepted(
        wtex_encoder_read(OR_NULL(encoder), OR_NULL(&from.at), from.extent, as, new_readback(as)));
}

void move_collect_read(void) {
    uint32_t slot = ANY_SLOT(readbacks);
    wtex_readback *readback = OR_NULL(world.readbacks[slot].handle);
    caller_memory memory = caller_memory_of(wtex_readback_size(readback), 0);
    accepted(
        (coin() ? wtex_readback_poll : wtex_readback_wait)(readback, memory.data, memory.size));
    if (memory.data && !world.reads_floats[slot])
        check_contents(memory.data, memory.size);
    const void *in_place = NULL;
    if (coin() && accepted(wtex_readback_map(readback, below(2), OR_NULL(&in_place))) && in_place &&
        !world.reads_floats[slot])
        check_contents(in_place, wtex_readback_size(readback));
    if (coin())
        (void)REFILL(readbacks, slot, wtex_readback_release, 0);
}

// Rows of `row_bytes`, with the last one unpadded.
static wtex_video_plane any_plane(uint64_t row_bytes, uint32_t rows) {
    size_t step = near64(coin() ? row_bytes + below(9) : 0);
    caller_memory memory =
        caller_memory_of((step ? step : row_bytes) * (rows - 1) + row_bytes, (uint8_t)below(256));
    return (wtex_video_plane){memory.data, memory.size, step};
}

static wtex_pixels any_pixels(uint32_t width, uint32_t height) {
    static const uint8_t channels[] = {4, 4, 3, 1, 2}, bytes[] = {1, 2, 2, 4};
    wtex_pixels pixels = {.width = near(width),
                          .height = near(height),
                          .channels = choice(COUNT_OF(channels)),
                          .type = choice(COUNT_OF(bytes)),
                          .color_space = choice(4),
                          .alpha = choice(3),
                          .high_byte = coin(),
                          .primaries = choice(5),
                          .transfer = choice(5),
                          .peak_nits = near(below(101) * 100)};
    wtex_video_plane plane =
        any_plane((uint64_t)width * channels[pixels.channels % 5] * bytes[pixels.type % 4], height);
    pixels.data = plane.data;
    pixels.size = plane.size;
    pixels.bytes_per_row = plane.bytes_per_row;
    return pixels;
}

static wtex_video_frame any_video(uint32_t shown_width, uint32_t shown_height) {
    uint32_t turns = below(4);
    uint32_t width = turns % 2 ? shown_height : shown_width;
    uint32_t height = turns % 2 ? shown_width : shown_height;
    wtex_video_frame video = {.format = choice(11),
                              .matrix = choice(4),
                              .primaries = choice(5),
                              .transfer = choice(5),
                              .full_range = coin(),
                              .peak_nits = near(below(101) * 100),
                              .chroma_siting = choice(3),
                              .rotation = (int32_t)near(turns * 90),
                              .flip = coin()};
    if (coin()) {
        video.visible_rect = (wtex_rect){choice(4), choice(4), near(width), near(height)};
        width += 3 + below(2);
        height += 3 + below(2);
    }
    video.coded_width = near(width);
    video.coded_height = near(height);
    uint32_t format = video.format;
    bool wide = format >= WTEX_VIDEO_P010 && format != WTEX_VIDEO_I422 && format != WTEX_VIDEO_I444;
    bool apart = format != WTEX_VIDEO_NV12 && format != WTEX_VIDEO_P010;
    uint64_t sample = wide ? 2 : 1;
    uint32_t columns = format >= WTEX_VIDEO_I444 ? width : (width + 1) / 2;
    video.planes[0] = any_plane(width * sample, height);
    for (int i = 1; i < (apart ? 3 : 2); i++)
        video.planes[i] = any_plane(columns * sample * (apart ? 1 : 2),
                                    format >= WTEX_VIDEO_I422 ? height : (height + 1) / 2);
    if (coin())
        video.alpha_plane = any_plane(width * sample, height);
    return video;
}

void move_copy_external(void) {
    uint32_t kind = below(3);
    box from = kind == 1 ? any_box(ANY(textures), NULL) : (box){0};
    box to = any_box(ANY(textures), kind == 1 ? &from : NULL);
    wtex_external_source source = {.origin = {below(4), below(4)}, .flip_y = coin()};
    uint32_t width = source.origin.x + to.extent.width + below(2);
    uint32_t height = source.origin.y + to.extent.height + below(2);
    wtex_pixels pixels;
    wtex_video_frame video;
    wtex_canvas canvas = {from.at.texture, from.at.mip_level, from.at.origin.z, choice(4),
                          choice(3)};
    if (kind == 0) {
        pixels = any_pixels(width, height);
        source.pixels = OR_NULL(&pixels);
    } else if (kind == 2) {
        video = any_video(width, height);
        source.video = OR_NULL(&video);
    }
    if (kind == 1 || hostile()) {
        source.canvas = &canvas;
        source.origin.x = from.at.origin.x;
        source.origin.y = from.at.origin.y;
    }
    source.origin.x = near(source.origin.x);
    source.origin.y = near(source.origin.y);
    wtex_external_dest destination = {to.at.texture, to.at.mip_level, to.at.origin, to.at.aspect,
                                      choice(4),     coin(),          coin()};
    to.extent.depth_or_array_layers = near(1);
    world.computed |= accepted(wtex_copy_external_image_to_texture(
        any_device(), OR_NULL(&source), OR_NULL(&destination), to.extent));
}
