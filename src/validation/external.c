// copyExternalImageToTexture: its three kinds of source, and its destination.
#include "format/video.h"
#include "validation/box.h"

#define LAST_COLOR_SPACE WTEX_COLOR_SPACE_DISPLAY_P3_LINEAR

// `rows` rows of `row_bytes` in a source's memory, which messages call `name`.
static wtex_status check_rows(wtex_check check, const char *name, wtex_video_plane memory,
                              uint64_t row_bytes, uint32_t rows) {
    if (row_bytes == 0 || rows == 0)
        return WTEX_OK;
    uint64_t stride = memory.bytes_per_row ? memory.bytes_per_row : row_bytes;
    if (stride < row_bytes)
        return REFUSE(SOURCE_STRIDE, NO_SUBJECT,
                      "%s.bytes_per_row is %" PRIu64 ", but a row has %" PRIu64 " bytes%s", name,
                      stride, row_bytes, three_channel_hint(stride, row_bytes));
    if (!memory.data)
        return REFUSE(SOURCE_DATA, NO_SUBJECT, "%s.data is NULL", name);
    uint64_t needed = wtex_saturating_add(wtex_saturating_multiply(stride, rows - 1), row_bytes);
    if (!holds(memory.size, needed))
        return REFUSE(SOURCE_DATA, NO_SUBJECT,
                      "%s needs %" PRIu64 " bytes for %u rows that are %" PRIu64
                      " apart, but its size is %zu%s",
                      name, needed, rows, stride, memory.size,
                      three_channel_hint(memory.size, needed));
    return WTEX_OK;
}

static wtex_status check_peak(wtex_check check, const char *name, uint32_t nits) {
    if (nits > 10000)
        return REFUSE(VIDEO_HDR, NO_SUBJECT, "%s.peak_nits is %u, but PQ ends at 10000", name,
                      nits);
    return WTEX_OK;
}

static wtex_status check_pixels(wtex_check check, const wtex_pixels *pixels, wtex_size *size) {
    WTEX_TRY(check_enum(check, "pixels.channels", pixels->channels, WTEX_CHANNELS_GREY_ALPHA));
    WTEX_TRY(check_enum(check, "pixels.type", pixels->type, WTEX_CHANNEL_FLOAT32));
    WTEX_TRY(check_enum(check, "pixels.color_space", pixels->color_space, LAST_COLOR_SPACE));
    WTEX_TRY(check_enum(check, "pixels.alpha", pixels->alpha, WTEX_ALPHA_OPAQUE));
    WTEX_TRY(check_enum(check, "pixels.primaries", pixels->primaries, WTEX_PRIMARIES_SMPTE432));
    WTEX_TRY(check_enum(check, "pixels.transfer", pixels->transfer, WTEX_TRANSFER_LINEAR));
    WTEX_TRY(check_peak(check, "pixels", pixels->peak_nits));
    *size = (wtex_size){pixels->width, pixels->height, 1};
    wtex_video_plane memory = {pixels->data, pixels->size, pixels->bytes_per_row};
    uint64_t row_bytes = (uint64_t)pixels->width * wtex_pixel_bytes(pixels);
    return check_rows(check, "pixels", memory, row_bytes, pixels->height);
}

static wtex_status check_planes(wtex_check check, const wtex_video_frame *video) {
    static const char names[WTEX_VIDEO_PLANES][20] = {"video.planes[0]", "video.planes[1]",
                                                      "video.planes[2]", "video.alpha_plane"};
    for (uint32_t i = 0; i < WTEX_VIDEO_PLANES; i++) {
        wtex_video_samples samples = wtex_video_samples_of(video, i);
        WTEX_TRY(check_rows(check, names[i], samples.memory,
                            (uint64_t)samples.columns * samples.bytes, samples.rows));
    }
    return WTEX_OK;
}

static wtex_status check_video(wtex_check check, const wtex_video_frame *video, wtex_size *size) {
    WTEX_TRY(check_enum(check, "video.format", video->format, WTEX_VIDEO_I444P12));
    WTEX_TRY(check_enum(check, "video.matrix", video->matrix, WTEX_MATRIX_RGB));
    WTEX_TRY(check_enum(check, "video.primaries", video->primaries, WTEX_PRIMARIES_SMPTE432));
    WTEX_TRY(check_enum(check, "video.transfer", video->transfer, WTEX_TRANSFER_LINEAR));
    WTEX_TRY(check_enum(check, "video.chroma_siting", video->chroma_siting, WTEX_SITING_TOP_LEFT));
    WTEX_TRY(check_peak(check, "video", video->peak_nits));
    if (video->rotation % 90)
        return REFUSE(VIDEO_ROTATION, NO_SUBJECT,
                      "video.rotation is %" PRId32 " degrees, but must be a multiple of 90",
                      video->rotation);
    *size = (wtex_size){video->coded_width, video->coded_height, 1};
    wtex_rect rect = video->visible_rect;
    if (rect.x | rect.y | rect.width | rect.height) {
        if (rect.width == 0 || rect.height == 0 || !lies_within(rect, *size))
            return REFUSE(VIDEO_VISIBLE_RECT, NO_SUBJECT,
                          "video.visible_rect is %ux%u at (%u, %u), but it must be within the "
                          "coded %ux%u and not be empty",
                          rect.width, rect.height, rect.x, rect.y, size->width, size->height);
        *size = (wtex_size){rect.width, rect.height, 1};
    }
    if (wtex_video_turns(video) % 2)
        *size = (wtex_size){size->height, size->width, 1};
    return check_planes(check, video);
}

// A canvas whose texture is invalid, or lacks the mip, has no size. It counts as boundless here, so
// that check_canvas gets to refuse it with the true cause.
static wtex_status check_canvas_size(wtex_check check, const wtex_canvas *canvas,
                                     const wtex_texture_info *texture, wtex_size *size) {
    WTEX_TRY(check_pointer(check, "canvas.texture", texture));
    WTEX_TRY(check_enum(check, "canvas.color_space", canvas->color_space, LAST_COLOR_SPACE));
    WTEX_TRY(check_enum(check, "canvas.alpha", canvas->alpha, WTEX_ALPHA_OPAQUE));
    *size = texture->invalid || canvas->mip_level >= texture->mip_level_count
                ? (wtex_size){UINT32_MAX, UINT32_MAX, 1}
                : wtex_mip_size(texture->size, texture->dimension, canvas->mip_level);
    return WTEX_OK;
}

// The source must be well formed, and hold the rectangle that is copied.
static wtex_status check_source(wtex_check check, const wtex_external_source *source,
                                const wtex_texture_info *canvas, wtex_size copy) {
    int count = (source->pixels != NULL) + (source->canvas != NULL) + (source->video != NULL);
    if (count != 1)
        return REFUSE(SOURCE_COUNT, NO_SUBJECT,
                      "source sets %d of pixels, canvas and video, but must set exactly 1", count);
    wtex_size size;
    if (source->pixels)
        WTEX_TRY(check_pixels(check, source->pixels, &size));
    else if (source->video)
        WTEX_TRY(check_video(check, source->video, &size));
    else
        WTEX_TRY(check_canvas_size(check, source->canvas, canvas, &size));
    wtex_rect rect = {source->origin.x, source->origin.y, copy.width, copy.height};
    if (!lies_within(rect, size))
        return REFUSE(SOURCE_BOUNDS, NO_SUBJECT,
                      "the source is %ux%u, but %ux%u at origin (%u, %u) reaches outside it",
                      size.width, size.height, rect.width, rect.height, rect.x, rect.y);
    if (copy.depth > 1)
        return REFUSE(SOURCE_DEPTH, NO_SUBJECT,
                      "depth_or_array_layers is %u, but the source has 1 layer", copy.depth);
    return WTEX_OK;
}

// What the destination, and a canvas's texture, must both be.
static wtex_status check_operand(wtex_check check, wtex_box box, const wtex_device_info *device,
                                 const wtex_encoder_info *encoder, wtex_usage needed) {
    WTEX_TRY(
        check_texture(check, box.kind, box.texture, device, encoder && encoder->in_frame, needed));
    if (!encoder) // whose textures are checked when it is submitted
        WTEX_TRY(check_texture_alive(check, box.texture));
    if (box.texture->dimension != WTEX_DIMENSION_2D)
        return REFUSE(EXTERNAL_DIMENSION, BOX(box), "is %uD, but this call needs 2D",
                      (uint32_t)box.texture->dimension);
    return check_single_sample(check, box.kind, box.texture);
}

static wtex_status check_destination(wtex_check check, wtex_box box, const wtex_device_info *device,
                                     const wtex_encoder_info *encoder) {
    const wtex_format_info *format_info = &wtex_formats[box.texture->format];
    WTEX_TRY(check_operand(check, box, device, encoder,
                           WTEX_USAGE_COPY_DST | WTEX_USAGE_RENDER_ATTACHMENT));
    if (!wtex_format_can(format_info, WTEX_CAN_TAKE_EXTERNAL, device->features))
        return REFUSE(EXTERNAL_FORMAT, BOX(box),
                      "has format %s, but needs a renderable unorm or float colour format",
                      format_info->name);
    uint32_t planes;
    return check_box(check, box, &planes);
}

static wtex_status check_canvas(wtex_check check, wtex_box box, const wtex_device_info *device,
                                const wtex_encoder_info *encoder) {
    const wtex_format_info *format_info = &wtex_formats[box.texture->format];
    WTEX_TRY(check_operand(check, box, device, encoder, WTEX_USAGE_TEXTURE_BINDING));
    if (format_info->planes != WTEX_PLANE_COLOR || wtex_format_is_integer(format_info))
        return REFUSE(
            CANVAS_FORMAT, BOX(box),
            "has format %s, but a canvas needs a colour format that is not an integer one",
            format_info->name);
    WTEX_TRY(check_mip(check, box.kind, box.texture, box.at->mip_level));
    if (box.at->origin.z >= box.texture->size.depth)
        return REFUSE(CANVAS_LAYER, BOX(box), "has layers 0 to %u, but layer is %u",
                      box.texture->size.depth - 1, box.at->origin.z);
    return WTEX_OK;
}

// `encoder` is NULL for the queue's call.
static wtex_status check_copy(wtex_check check, const wtex_device_info *device,
                              const wtex_encoder_info *encoder, const wtex_external_source *source,
                              const wtex_texture_info *canvas,
                              const wtex_external_dest *destination,
                              const wtex_texture_info *texture, wtex_extent extent) {
    WTEX_TRY(check_pointer(check, "source", source));
    WTEX_TRY(check_pointer(check, "destination", destination));
    wtex_texture_copy at = {NULL, destination->mip_level, destination->origin, destination->aspect};
    WTEX_TRY(CHECK_SIDE("destination", &at, texture));
    WTEX_TRY(
        check_enum(check, "destination.color_space", destination->color_space, LAST_COLOR_SPACE));
    wtex_box to = {"destination", texture, &at, wtex_extent_size(extent)};
    WTEX_TRY(check_source(check, source, canvas, to.size));
    WTEX_TRY(check_destination(check, to, device, encoder));
    if (!source->canvas)
        return check_channels(check, to.kind, texture);
    wtex_texture_copy layer = {.mip_level = source->canvas->mip_level,
                               .origin.z = source->canvas->layer};
    wtex_box from = {"canvas", canvas, &layer, to.size};
    WTEX_TRY(check_canvas(check, from, device, encoder));
    return check_disjoint(check, from, to);
}

wtex_status wtex_validate_copy_external(const char *call, const wtex_device_info *device,
                                        const wtex_external_source *source,
                                        const wtex_texture_info *canvas,
                                        const wtex_external_dest *destination,
                                        const wtex_texture_info *texture, wtex_extent extent,
                                        wtex_error *error) {
    wtex_check check = {call, error};
    WTEX_TRY(check_pointer(check, "device", device));
    return check_copy(check, device, NULL, source, canvas, destination, texture, extent);
}

wtex_status wtex_validate_copy_canvas(const char *call, const wtex_encoder_info *encoder,
                                      const wtex_external_source *source,
                                      const wtex_texture_info *canvas,
                                      const wtex_external_dest *destination,
                                      const wtex_texture_info *texture, wtex_extent extent,
                                      wtex_error *error) {
    wtex_check check = {call, error};
    WTEX_TRY(check_encoder(check, encoder));
    WTEX_TRY(check_pointer(check, "source", source));
    WTEX_TRY(check_pointer(check, "source.canvas", source->canvas));
    return check_copy(check, encoder->device, encoder, source, canvas, destination, texture,
                      extent);
}
