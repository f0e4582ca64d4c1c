// Reading textures into the caller's memory.
#include "validation/box.h"

// What every kind of read must hold to, once its pointers and enums are checked. A read `in_frame`
// is a command of an encoder, so finishing that encoder is what refuses a destroyed texture.
static wtex_status check_read(wtex_check check, const wtex_device_info *device, bool in_frame,
                              wtex_box box, wtex_read_as as, wtex_read_info *resolved) {
    const wtex_texture_info *texture = box.texture;
    const wtex_format_info *format_info = &wtex_formats[texture->format];
    if (as == WTEX_READ_FLOATS &&
        (wtex_format_is_compressed(format_info) || wtex_format_is_integer(format_info) ||
         wtex_format_planes(format_info, box.at->aspect) == WTEX_PLANE_STENCIL))
        return REFUSE(READ_FLOATS, TEXTURE(texture),
                      "has format %s, whose aspect %s cannot be read as floats; read its bytes "
                      "with wtex_texture_read or WTEX_READ_BYTES",
                      format_info->name, wtex_aspect_name(box.at->aspect));
    WTEX_TRY(check_texture(check, box.kind, texture, device, in_frame, WTEX_USAGE_COPY_SRC));
    WTEX_TRY(check_channels(check, box.kind, texture));
    if (!in_frame)
        WTEX_TRY(check_texture_alive(check, texture));
    wtex_linear_info *texels = &resolved->texels;
    WTEX_TRY(check_linear_box(check, box, false, texels));
    uint64_t rows = (uint64_t)texels->rows * box.size.depth;
    texels->bytes = wtex_saturating_multiply(texels->row_bytes, rows);
    resolved->bytes =
        as == WTEX_READ_FLOATS
            ? wtex_saturating_multiply(
                  (uint64_t)box.size.width * format_info->channels * sizeof(float), rows)
            : texels->bytes;
    return WTEX_OK;
}

static wtex_status check_box_read(wtex_check check, const wtex_device_info *device, bool in_frame,
                                  const wtex_texture_copy *source, const wtex_texture_info *texture,
                                  wtex_extent extent, wtex_read_as as, wtex_read_info *resolved) {
    WTEX_TRY(CHECK_SIDE("source", source, texture));
    WTEX_TRY(check_enum(check, "as", as, WTEX_READ_FLOATS));
    wtex_box box = {"texture", texture, source, wtex_extent_size(extent)};
    return check_read(check, device, in_frame, box, as, resolved);
}

wtex_status wtex_validate_texture_read(const char *call, const wtex_texture_info *texture,
                                       wtex_read_as as, wtex_read_info *resolved,
                                       wtex_error *error) {
    static const wtex_texture_copy corner = {0};
    wtex_check check = {call, error};
    WTEX_TRY(check_pointer(check, "texture", texture));
    const wtex_format_info *format_info = &wtex_formats[texture->format];
    if (wtex_format_is_compressed(format_info) ||
        (format_info->planes != WTEX_PLANE_COLOR && texture->format != WTEX_FORMAT_DEPTH32_FLOAT))
        return REFUSE(READ_FORMAT, TEXTURE(texture),
                      "has format %s, but this call takes uncompressed colour formats and "
                      "depth32float; wtex_read_texture takes more",
                      format_info->name);
    wtex_extent extent = {texture->size.width, texture->size.height, 1};
    return check_box_read(check, texture->device, false, &corner, texture, extent, as, resolved);
}

wtex_status wtex_validate_read_texture(const char *call, const wtex_device_info *device,
                                       const wtex_texture_copy *source,
                                       const wtex_texture_info *texture, wtex_extent extent,
                                       wtex_read_as as, wtex_read_info *resolved,
                                       wtex_error *error) {
    wtex_check check = {call, error};
    WTEX_TRY(check_pointer(check, "device", device));
    return check_box_read(check, device, false, source, texture, extent, as, resolved);
}

wtex_status wtex_validate_encoder_read(const char *call, const wtex_encoder_info *encoder,
                                       const wtex_texture_copy *source,
                                       const wtex_texture_info *texture, wtex_extent extent,
                                       wtex_read_as as, wtex_read_info *resolved,
                                       wtex_error *error) {
    wtex_check check = {call, error};
    WTEX_TRY(check_frame_encoder(check, encoder));
    return check_box_read(check, encoder->device, true, source, texture, extent, as, resolved);
}

wtex_status wtex_validate_read_destination(const char *call, const char *label, uint64_t bytes,
                                           const void *data, size_t count, bool floats,
                                           wtex_error *error) {
    wtex_check check = {call, error};
    size_t unit = floats ? sizeof(float) : 1;
    WTEX_TRY(check_data(check, data, count));
    if (!holds(wtex_saturating_multiply(count, unit), bytes))
        return REFUSE(READ_SIZE, "texture", label,
                      "is read as %" PRIu64 " %s, but data has room for %zu", bytes / unit,
                      floats ? "floats" : "bytes", count);
    return WTEX_OK;
}

wtex_status wtex_validate_readback_wait(const char *call, bool frame_open, wtex_error *error) {
    wtex_check check = {call, error};
    if (frame_open)
        return REFUSE(FRAME_READ_WAIT, NO_SUBJECT,
                      "the read's frame has not ended, so the wait would never return; call "
                      "wtex_frame_end first, or poll");
    return WTEX_OK;
}
