// Creating, mapping, writing, copying and clearing buffers.
#include "validation/check.h"

#define ALL_USAGES ((wtex_buffer_usage)WTEX_BUFFER_USAGE_QUERY_RESOLVE * 2 - 1)

static wtex_status check_map_usage(wtex_check check, const wtex_buffer_info *buffer,
                                   wtex_buffer_usage map, wtex_buffer_usage partner) {
    if ((buffer->usage & map) && (buffer->usage & ~(map | partner)))
        return REFUSE(BUFFER_MAP_USAGE, BUFFER(buffer), "has usage %s, but %s goes only with %s",
                      wtex_buffer_usage_text(buffer->usage).text, wtex_buffer_usage_text(map).text,
                      wtex_buffer_usage_text(partner).text);
    return WTEX_OK;
}

static wtex_text size_advice(const wtex_device_info *device) {
    return wtex_limit_advice(device->limits.max_buffer_size,
                             device->adapter_limits.max_buffer_size);
}

static wtex_status check_new_buffer(wtex_check check, const wtex_buffer_info *buffer) {
    if (buffer->usage == 0 || buffer->usage > ALL_USAGES)
        return REFUSE(USAGE_BITS, BUFFER(buffer),
                      "has usage %s, but needs one or more WTEX_BUFFER_USAGE_ flags and no other "
                      "bits",
                      wtex_buffer_usage_text(buffer->usage).text);
    WTEX_TRY(
        check_map_usage(check, buffer, WTEX_BUFFER_USAGE_MAP_READ, WTEX_BUFFER_USAGE_COPY_DST));
    WTEX_TRY(
        check_map_usage(check, buffer, WTEX_BUFFER_USAGE_MAP_WRITE, WTEX_BUFFER_USAGE_COPY_SRC));
    if (buffer->size > buffer->device->limits.max_buffer_size)
        return REFUSE(BUFFER_SIZE_LIMIT, BUFFER(buffer),
                      "has size %" PRIu64 ", but the device's max_buffer_size is %" PRIu64 "%s",
                      buffer->size, buffer->device->limits.max_buffer_size,
                      size_advice(buffer->device).text);
    return WTEX_OK;
}

wtex_status wtex_validate_buffer_create(const char *call, const wtex_device_info *device,
                                        const wtex_buffer_desc *desc, wtex_buffer_info *resolved,
                                        wtex_error *error) {
    wtex_check check = {call, error};
    WTEX_TRY(check_pointer(check, "device", device));
    WTEX_TRY(check_pointer(check, "desc", desc));
    *resolved = (wtex_buffer_info){.label = desc->label,
                                   .device = device,
                                   .size = desc->size,
                                   .usage = desc->usage,
                                   .map_state = WTEX_MAP_STATE_UNMAPPED};
    if (desc->mapped_at_creation) {
        if (desc->size % 4)
            return REFUSE(BUFFER_MAPPED_SIZE, BUFFER(desc),
                          "is mapped at creation, so its size %" PRIu64 " must be a multiple of 4",
                          desc->size);
        // WebGPU gives even an invalid buffer its mapping, in host memory. To spare that
        // allocation, this is a rule of its own, which makes no buffer at all.
        if (desc->size > device->limits.max_buffer_size)
            return REFUSE(BUFFER_MAPPED_LIMIT, BUFFER(desc),
                          "cannot be mapped at creation: its size %" PRIu64
                          " is above max_buffer_size %" PRIu64 "%s",
                          desc->size, device->limits.max_buffer_size, size_advice(device).text);
        resolved->map_state = WTEX_MAP_STATE_MAPPED;
        resolved->mapping.size = desc->size;
    }
    wtex_status status = check_new_buffer(check, resolved);
    resolved->invalid = status != WTEX_OK;
    return status;
}

// The range, with WTEX_WHOLE_SIZE replaced by the rest of the buffer.
static wtex_range range_of(const wtex_buffer_info *buffer, uint64_t offset, uint64_t size) {
    if (size == WTEX_WHOLE_SIZE)
        size = offset < buffer->size ? buffer->size - offset : 0;
    return (wtex_range){offset, size};
}

static bool is_aligned(wtex_range range, uint32_t offset_alignment) {
    return range.offset % offset_alignment == 0 && range.size % 4 == 0;
}

static bool ends_by(wtex_range range, uint64_t end) {
    return range.offset <= end && range.size <= end - range.offset;
}

#define RANGE "offset %" PRIu64 " and size %" PRIu64

static wtex_status check_range(wtex_check check, const char *kind, const wtex_buffer_info *buffer,
                               wtex_range range, uint32_t offset_alignment) {
    if (!is_aligned(range, offset_alignment))
        return REFUSE(BUFFER_ALIGNMENT, THE(kind, buffer),
                      "is used with " RANGE ", but they must be multiples of %u and 4",
                      range.offset, range.size, offset_alignment);
    if (!ends_by(range, buffer->size))
        return REFUSE(BUFFER_RANGE, THE(kind, buffer),
                      "has %" PRIu64 " bytes, but " RANGE " reach past them", buffer->size,
                      range.offset, range.size);
    return WTEX_OK;
}

wtex_status wtex_validate_map(const char *call, const wtex_buffer_info *buffer, wtex_map_mode mode,
                              uint64_t offset, uint64_t size, wtex_range *resolved,
                              wtex_error *error) {
    wtex_check check = {call, error};
    WTEX_TRY(check_pointer(check, "buffer", buffer));
    if (buffer->map_state == WTEX_MAP_STATE_PENDING)
        return REFUSE(MAP_ALREADY_PENDING, BUFFER(buffer), "is already waiting to map");
    if (buffer->map_state == WTEX_MAP_STATE_MAPPED)
        return REFUSE(MAP_ALREADY_MAPPED, BUFFER(buffer), "is already mapped");
    WTEX_TRY(check_valid(check, BUFFER(buffer), buffer->invalid, buffer->cause));
    WTEX_TRY(check_buffer_alive(check, buffer));
    if (mode != WTEX_MAP_READ && mode != WTEX_MAP_WRITE)
        return REFUSE(MAP_MODE, BUFFER(buffer),
                      "is mapped with mode 0x%X, but it must be WTEX_MAP_READ or WTEX_MAP_WRITE",
                      mode);
    WTEX_TRY(check_buffer_usage(check, "buffer", buffer,
                                mode == WTEX_MAP_READ ? WTEX_BUFFER_USAGE_MAP_READ
                                                      : WTEX_BUFFER_USAGE_MAP_WRITE));
    *resolved = range_of(buffer, offset, size);
    return check_range(check, "buffer", buffer, *resolved, 8);
}

wtex_status wtex_validate_map_wait(const char *call, const wtex_buffer_info *buffer,
                                   wtex_error *error) {
    wtex_check check = {call, error};
    WTEX_TRY(check_pointer(check, "buffer", buffer));
    if (buffer->map_state == WTEX_MAP_STATE_UNMAPPED)
        return REFUSE(MAP_NOT_PENDING, BUFFER(buffer),
                      "has no map pending: none was started, or it was unmapped or destroyed");
    return WTEX_OK;
}

wtex_status wtex_validate_mapped_range(const char *call, const wtex_buffer_info *buffer,
                                       uint64_t offset, uint64_t size, const wtex_range *earlier,
                                       size_t earlier_count, wtex_range *resolved,
                                       wtex_error *error) {
    wtex_check check = {call, error};
    WTEX_TRY(check_pointer(check, "buffer", buffer));
    if (buffer->map_state != WTEX_MAP_STATE_MAPPED)
        return REFUSE(MAPPED_RANGE_STATE, BUFFER(buffer), "is not mapped%s",
                      buffer->map_state == WTEX_MAP_STATE_PENDING
                          ? " until wtex_buffer_map_wait succeeds"
                          : "");
    wtex_range range = range_of(buffer, offset, size);
    wtex_range mapping = buffer->mapping;
    if (!is_aligned(range, 8))
        return REFUSE(MAPPED_RANGE_ALIGNMENT, BUFFER(buffer),
                      "is asked for " RANGE ", but they must be multiples of 8 and 4", range.offset,
                      range.size);
    if (range.offset < mapping.offset || !ends_by(range, mapping.offset + mapping.size))
        return REFUSE(MAPPED_RANGE_BOUNDS, BUFFER(buffer),
                      "is mapped with " RANGE ", but " RANGE " reach outside that", mapping.offset,
                      mapping.size, range.offset, range.size);
    // Every range lies within the mapping, so no sum overflows.
    for (size_t i = 0; i < earlier_count; i++)
        if (range.offset < earlier[i].offset + earlier[i].size &&
            earlier[i].offset < range.offset + range.size)
            return REFUSE(MAPPED_RANGE_OVERLAP, BUFFER(buffer),
                          "already gave out " RANGE ", which " RANGE " overlap", earlier[i].offset,
                          earlier[i].size, range.offset, range.size);
    *resolved = range;
    return WTEX_OK;
}

wtex_status wtex_validate_submit_buffer(const char *call, const wtex_buffer_info *buffer,
                                        wtex_error *error) {
    wtex_check check = {call, error};
    WTEX_TRY(check_pointer(check, "buffer", buffer));
    WTEX_TRY(check_buffer_alive(check, buffer));
    if (buffer->map_state != WTEX_MAP_STATE_UNMAPPED)
        return REFUSE(BUFFER_MAPPED, BUFFER(buffer), "is %s, so the queue cannot use it",
                      buffer->map_state == WTEX_MAP_STATE_PENDING ? "waiting to map" : "mapped");
    return WTEX_OK;
}

wtex_status wtex_validate_write_buffer(const char *call, const wtex_device_info *device,
                                       const wtex_buffer_info *buffer, uint64_t offset,
                                       const void *data, size_t size, wtex_error *error) {
    wtex_check check = {call, error};
    WTEX_TRY(check_pointer(check, "device", device));
    WTEX_TRY(check_pointer(check, "buffer", buffer));
    WTEX_TRY(check_data(check, data, size));
    if (size % 4)
        return REFUSE(WRITE_BUFFER_SIZE, BUFFER(buffer),
                      "is written with size %zu, but it must be a multiple of 4", size);
    WTEX_TRY(check_buffer(check, "buffer", buffer, device, WTEX_BUFFER_USAGE_COPY_DST));
    WTEX_TRY(wtex_validate_submit_buffer(call, buffer, error));
    return check_range(check, "buffer", buffer, (wtex_range){offset, size}, 4);
}

wtex_status wtex_validate_copy_buffer_to_buffer(const char *call, const wtex_encoder_info *encoder,
                                                const wtex_buffer_info *source,
                                                uint64_t source_offset,
                                                const wtex_buffer_info *destination,
                                                uint64_t destination_offset, uint64_t size,
                                                wtex_range *resolved, wtex_error *error) {
    wtex_check check = {call, error};
    WTEX_TRY(check_encoder(check, encoder));
    WTEX_TRY(check_pointer(check, "source", source));
    WTEX_TRY(check_pointer(check, "destination", destination));
    WTEX_TRY(check_buffer(check, "source", source, encoder->device, WTEX_BUFFER_USAGE_COPY_SRC));
    WTEX_TRY(check_buffer(check, "destination", destination, encoder->device,
                          WTEX_BUFFER_USAGE_COPY_DST));
    if (source == destination)
        return REFUSE(BUFFER_COPY_SAME, BUFFER(source), "is both source and destination");
    *resolved = range_of(source, source_offset, size);
    WTEX_TRY(check_range(check, "source", source, *resolved, 4));
    return check_range(check, "destination", destination,
                       (wtex_range){destination_offset, resolved->size}, 4);
}

wtex_status wtex_validate_clear_buffer(const char *call, const wtex_encoder_info *encoder,
                                       const wtex_buffer_info *buffer, uint64_t offset,
                                       uint64_t size, wtex_range *resolved, wtex_error *error) {
    wtex_check check = {call, error};
    WTEX_TRY(check_encoder(check, encoder));
    WTEX_TRY(check_pointer(check, "buffer", buffer));
    WTEX_TRY(check_buffer(check, "buffer", buffer, encoder->device, WTEX_BUFFER_USAGE_COPY_DST));
    *resolved = range_of(buffer, offset, size);
    return check_range(check, "buffer", buffer, *resolved, 4);
}
