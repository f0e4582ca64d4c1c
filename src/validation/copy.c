// writeTexture, and the copies between textures and buffers.
#include "validation/box.h"

// Replaces the tight strides in `*linear` with those that `layout` gives.
WTEX_INLINE wtex_status check_strides(wtex_check check, wtex_box box,
                                      const wtex_data_layout *layout, wtex_linear_info *linear) {
    if (is_given(layout->bytes_per_row)) {
        linear->bytes_per_row = given_or(layout->bytes_per_row, 0);
        if (linear->bytes_per_row < linear->row_bytes)
            return REFUSE(BYTES_PER_ROW_SMALL, BOX(box),
                          "has %" PRIu64 " bytes in a row of width %u, but bytes_per_row is "
                          "%" PRIu64 "%s",
                          linear->row_bytes, box.size.width, linear->bytes_per_row,
                          three_channel_hint(linear->bytes_per_row, linear->row_bytes));
    } else if (linear->rows > 1 || box.size.depth > 1) {
        return REFUSE(BYTES_PER_ROW_MISSING, BOX(box),
                      "is copied with %u rows and depth_or_array_layers %u, so bytes_per_row must "
                      "be given, and be at least %" PRIu64,
                      linear->rows, box.size.depth, linear->row_bytes);
    }
    if (is_given(layout->rows_per_image)) {
        linear->rows_per_image = given_or(layout->rows_per_image, 0);
        if (linear->rows_per_image < linear->rows)
            return REFUSE(ROWS_PER_IMAGE_SMALL, BOX(box),
                          "has %u rows of blocks in height %u, but rows_per_image is %u",
                          linear->rows, box.size.height, linear->rows_per_image);
    } else if (box.size.depth > 1) {
        return REFUSE(ROWS_PER_IMAGE_MISSING, BOX(box),
                      "is copied with depth_or_array_layers %u, so rows_per_image must be given, "
                      "and be at least %u",
                      box.size.depth, linear->rows);
    }
    return WTEX_OK;
}

// The bytes from the copy's first to its last, so without the padding after the last row.
WTEX_INLINE uint64_t bytes_in_copy(const wtex_linear_info *linear) {
    if (linear->size.depth == 0)
        return 0;
    // Products and sums of 32-bit numbers fit in 64 bits; only the stride can carry them over.
    uint64_t strides = (uint64_t)linear->rows_per_image * (linear->size.depth - 1);
    if (linear->rows == 0)
        return wtex_saturating_multiply(linear->bytes_per_row, strides);
    return wtex_saturating_add(
        wtex_saturating_multiply(linear->bytes_per_row, strides + linear->rows - 1),
        linear->row_bytes);
}

// A box and its layout in `available` bytes of `buffer`, or of the caller's data if that is NULL.
WTEX_INLINE wtex_status check_linear(wtex_check check, wtex_box box, bool written,
                                     const wtex_data_layout *layout, const wtex_buffer_info *buffer,
                                     uint64_t available, wtex_linear_info *resolved) {
    wtex_linear_info linear;
    WTEX_TRY(check_linear_box(check, box, written, &linear));
    WTEX_TRY(check_whole_mip(check, box));
    WTEX_TRY(check_strides(check, box, layout, &linear));
    linear.offset = layout->offset;
    linear.bytes = bytes_in_copy(&linear);
    if (!holds(available, wtex_saturating_add(linear.offset, linear.bytes)))
        return REFUSE(DATA_SIZE, BOX(box),
                      "needs %s%" PRIu64 " bytes from offset %" PRIu64 " for %ux%ux%u texels, but "
                      "%s has %" PRIu64 "%s",
                      linear.bytes == UINT64_MAX ? "at least " : "", linear.bytes, linear.offset,
                      box.size.width, box.size.height, box.size.depth,
                      buffer ? wtex_subject(BUFFER(buffer)).text : "the data", available,
                      three_channel_hint(available - linear.offset, linear.bytes));
    *resolved = linear;
    return WTEX_OK;
}

static inline wtex_status check_written_texture(wtex_check check, const wtex_device_info *device,
                                                const wtex_texture_info *texture) {
    WTEX_TRY(check_texture(check, "texture", texture, device, false, WTEX_USAGE_COPY_DST));
    WTEX_TRY(check_channels(check, "texture", texture));
    return check_texture_alive(check, texture);
}

wtex_status wtex_validate_write_texture(const char *call, const wtex_device_info *device,
                                        const wtex_texture_copy *destination,
                                        const wtex_texture_info *texture, const void *data,
                                        size_t size, const wtex_data_layout *layout,
                                        wtex_extent extent, wtex_linear_info *resolved,
                                        wtex_error *error) {
    static const wtex_data_layout defaults = {0};
    wtex_check check = {call, error};
    WTEX_TRY(check_pointer(check, "device", device));
    WTEX_TRY(CHECK_SIDE("destination", destination, texture));
    WTEX_TRY(check_data(check, data, size));
    WTEX_TRY(check_written_texture(check, device, texture));
    wtex_box box = {"texture", texture, destination, wtex_extent_size(extent)};
    return check_linear(check, box, true, layout ? layout : &defaults, NULL, size, resolved);
}

wtex_status wtex_validate_reserve_write(const char *call, const wtex_device_info *device,
                                        const wtex_texture_copy *destination,
                                        const wtex_texture_info *texture, wtex_extent extent,
                                        wtex_linear_info *resolved, wtex_error *error) {
    wtex_check check = {call, error};
    WTEX_TRY(check_pointer(check, "device", device));
    WTEX_TRY(CHECK_SIDE("destination", destination, texture));
    WTEX_TRY(check_written_texture(check, device, texture));
    wtex_box box = {"texture", texture, destination, wtex_extent_size(extent)};
    WTEX_TRY(check_linear_box(check, box, true, resolved));
    WTEX_TRY(check_whole_mip(check, box));
    resolved->bytes = resolved->row_bytes * resolved->rows * box.size.depth;
    return WTEX_OK;
}

wtex_status wtex_validate_commit(const char *call, const wtex_texture_info *texture, bool committed,
                                 wtex_error *error) {
    wtex_check check = {call, error};
    WTEX_TRY(check_pointer(check, "texture", texture));
    if (committed)
        return REFUSE(COMMIT_REPEATED, TEXTURE(texture),
                      "has had this reservation committed already; reserve another");
    return check_texture_alive(check, texture);
}

// A copy between a buffer and a texture, which is `written` or else read.
static wtex_status check_buffer_copy(wtex_check check, const wtex_encoder_info *encoder,
                                     const wtex_buffer_info *buffer, const wtex_data_layout *layout,
                                     wtex_box box, bool written, wtex_linear_info *resolved) {
    WTEX_TRY(check_buffer(check, "buffer", buffer, encoder->device,
                          written ? WTEX_BUFFER_USAGE_COPY_SRC : WTEX_BUFFER_USAGE_COPY_DST));
    WTEX_TRY(check_texture(check, box.kind, box.texture, encoder->device, encoder->in_frame,
                           written ? WTEX_USAGE_COPY_DST : WTEX_USAGE_COPY_SRC));
    WTEX_TRY(check_channels(check, box.kind, box.texture));
    uint32_t bytes_per_row = given_or(layout->bytes_per_row, 0);
    if (bytes_per_row % 256)
        return REFUSE(BYTES_PER_ROW_ALIGNMENT, BUFFER(buffer),
                      "is used with bytes_per_row %u, but it must be a multiple of 256",
                      bytes_per_row);
    WTEX_TRY(check_linear(check, box, written, layout, buffer, buffer->size, resolved));
    // Every block's size is a power of two.
    uint32_t alignment = resolved->plane == WTEX_PLANE_COLOR ? resolved->block_bytes : 4;
    if (layout->offset & (alignment - 1))
        return REFUSE(DATA_OFFSET_ALIGNMENT, BUFFER(buffer),
                      "is used with offset %" PRIu64 ", but format %s needs a multiple of %u",
                      layout->offset, wtex_formats[box.texture->format].name, alignment);
    return WTEX_OK;
}

wtex_status wtex_validate_copy_buffer_to_texture(const char *call, const wtex_encoder_info *encoder,
                                                 const wtex_buffer_copy *source,
                                                 const wtex_buffer_info *buffer,
                                                 const wtex_texture_copy *destination,
                                                 const wtex_texture_info *texture,
                                                 wtex_extent extent, wtex_linear_info *resolved,
                                                 wtex_error *error) {
    wtex_check check = {call, error};
    WTEX_TRY(check_encoder(check, encoder));
    WTEX_TRY(check_pointer(check, "source", source));
    WTEX_TRY(check_pointer(check, "source.buffer", buffer));
    WTEX_TRY(CHECK_SIDE("destination", destination, texture));
    wtex_box box = {"texture", texture, destination, wtex_extent_size(extent)};
    return check_buffer_copy(check, encoder, buffer, &source->layout, box, true, resolved);
}

wtex_status wtex_validate_copy_texture_to_buffer(const char *call, const wtex_encoder_info *encoder,
                                                 const wtex_texture_copy *source,
                                                 const wtex_texture_info *texture,
                                                 const wtex_buffer_copy *destination,
                                                 const wtex_buffer_info *buffer, wtex_extent extent,
                                                 wtex_linear_info *resolved, wtex_error *error) {
    wtex_check check = {call, error};
    WTEX_TRY(check_encoder(check, encoder));
    WTEX_TRY(CHECK_SIDE("source", source, texture));
    WTEX_TRY(check_pointer(check, "destination", destination));
    WTEX_TRY(check_pointer(check, "destination.buffer", buffer));
    wtex_box box = {"texture", texture, source, wtex_extent_size(extent)};
    return check_buffer_copy(check, encoder, buffer, &destination->layout, box, false, resolved);
}

// A copy between textures moves depth and stencil together, so each box must select every plane.
WTEX_INLINE wtex_status check_all_aspects(wtex_check check, wtex_box box) {
    const wtex_format_info *format_info = &wtex_formats[box.texture->format];
    uint32_t planes;
    WTEX_TRY(check_box(check, box, &planes));
    if (planes != format_info->planes)
        return REFUSE(COPY_ALL_ASPECTS, BOX(box), "has format %s, so aspect must be all, not %s",
                      format_info->name, wtex_aspect_name(box.at->aspect));
    return check_whole_mip(check, box);
}

WTEX_INLINE wtex_status check_compatible(wtex_check check, const wtex_texture_info *from,
                                         const wtex_texture_info *to) {
    const wtex_format_info *format_info = &wtex_formats[from->format];
    if (from->format != to->format && format_info->sibling != to->format)
        return REFUSE(COPY_FORMATS, THE("source", from),
                      "has format %s, but %s has %s, which differs by more than -srgb",
                      format_info->name, wtex_subject(THE("destination", to)).text,
                      wtex_formats[to->format].name);
    if (from->sample_count != to->sample_count)
        return REFUSE(COPY_SAMPLE_COUNTS, THE("source", from), "has sample_count %u, but %s has %u",
                      from->sample_count, wtex_subject(THE("destination", to)).text,
                      to->sample_count);
    if (format_info->planes != WTEX_PLANE_COLOR && from->real_format != to->real_format)
        return REFUSE(COPY_REAL_FORMATS, THE("source", from),
                      "keeps %s as VkFormat %u, but %s as VkFormat %u, and Vulkan cannot copy "
                      "between them",
                      format_info->name, from->real_format,
                      wtex_subject(THE("destination", to)).text, to->real_format);
    return WTEX_OK;
}

wtex_status wtex_validate_copy_texture_to_texture(
    const char *call, const wtex_encoder_info *encoder, const wtex_texture_copy *source,
    const wtex_texture_info *source_texture, const wtex_texture_copy *destination,
    const wtex_texture_info *destination_texture, wtex_extent extent, wtex_error *error) {
    wtex_check check = {call, error};
    WTEX_TRY(check_encoder(check, encoder));
    WTEX_TRY(CHECK_SIDE("source", source, source_texture));
    WTEX_TRY(CHECK_SIDE("destination", destination, destination_texture));
    wtex_box from = {"source", source_texture, source, wtex_extent_size(extent)};
    wtex_box to = {"destination", destination_texture, destination, from.size};
    WTEX_TRY(check_texture(check, from.kind, from.texture, encoder->device, encoder->in_frame,
                           WTEX_USAGE_COPY_SRC));
    WTEX_TRY(check_texture(check, to.kind, to.texture, encoder->device, encoder->in_frame,
                           WTEX_USAGE_COPY_DST));
    WTEX_TRY(check_channels(check, from.kind, from.texture));
    WTEX_TRY(check_channels(check, to.kind, to.texture));
    WTEX_TRY(check_compatible(check, from.texture, to.texture));
    WTEX_TRY(check_all_aspects(check, from));
    WTEX_TRY(check_all_aspects(check, to));
    return check_disjoint(check, from, to);
}
