// Twin buffers.
#include "twin.h"

#include <string.h>

twin_buffer *twin_buffer_new(wtex_device *device, size_t size, wtex_buffer_usage usage) {
    twin_buffer *buffer = test_alloc(sizeof *buffer);
    *buffer =
        (twin_buffer){device, test_buffer(device, size, usage), usage, size, test_alloc(size)};
    return buffer;
}

static uint8_t *map_whole(const twin_buffer *buffer, wtex_map_mode mode) {
    void *mapped = NULL;
    EXPECT_OK(wtex_buffer_map(buffer->handle, mode, 0, WTEX_WHOLE_SIZE));
    EXPECT_OK(wtex_buffer_mapped_range(buffer->handle, 0, WTEX_WHOLE_SIZE, &mapped));
    return mapped;
}

void twin_buffer_write(twin_buffer *buffer, size_t offset, size_t size) {
    size_t mark = test_mark();
    uint8_t *data = test_random_bytes(size);
    if (buffer->usage & WTEX_BUFFER_USAGE_MAP_WRITE) {
        uint8_t *mapped = map_whole(buffer, WTEX_MAP_WRITE);
        CHECK_BYTES(mapped, buffer->bytes, buffer->size);
        memcpy(mapped + offset, data, size);
        EXPECT_OK(wtex_buffer_unmap(buffer->handle));
    } else {
        EXPECT_OK(wtex_write_buffer(buffer->device, buffer->handle, offset, data, size));
    }
    memcpy(buffer->bytes + offset, data, size);
    memset(data, 0xEE, size);
    test_unwind(mark);
}

void twin_buffer_check(twin_buffer *buffer) {
    size_t mark = test_mark();
    if (!(buffer->usage & WTEX_BUFFER_USAGE_MAP_READ)) {
        twin_buffer *copy = twin_buffer_new(buffer->device, buffer->size, BUFFER_READ_USAGE);
        twin_run((command){BUFFER_TO_BUFFER, .from_buffer = buffer, .to_buffer = copy,
                           .size = buffer->size});
        buffer = copy;
    }
    CHECK_BYTES(map_whole(buffer, WTEX_MAP_READ), buffer->bytes, buffer->size);
    EXPECT_OK(wtex_buffer_unmap(buffer->handle));
    test_unwind(mark);
}
