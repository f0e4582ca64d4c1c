// Moves on buffers.
#include "world.h"

#include <string.h>

#define COPY_BOTH (WTEX_BUFFER_USAGE_COPY_SRC | WTEX_BUFFER_USAGE_COPY_DST)

wtex_buffer *add_buffer(uint64_t size, wtex_buffer_usage usage, bool mapped) {
    wtex_buffer_desc desc = {any_label(), near64(size), near(usage), mapped, any_options(true)};
    uint32_t slot = below(SLOTS);
    world.maps_writable[slot] = mapped;
    wtex_buffer **buffer = REFILL(buffers, slot, wtex_buffer_release, world.home);
    accepted(wtex_buffer_create(OR_NULL(world.devices[world.home]), OR_NULL(&desc), buffer));
    return world.buffers[slot].handle;
}

void move_create_buffer(void) {
    static const wtex_buffer_usage usages[] = {
        COPY_BOTH, WTEX_BUFFER_USAGE_MAP_READ | WTEX_BUFFER_USAGE_COPY_DST,
        WTEX_BUFFER_USAGE_MAP_WRITE | WTEX_BUFFER_USAGE_COPY_SRC, COPY_BOTH | 0x3F0};
    static const uint32_t words[] = {16384, 300, 300, 200000};
    uint32_t most = words[below(COUNT_OF(words))];
    add_buffer(4 * (uint64_t)(most - below(most)), usages[below(COUNT_OF(usages))], below(8) == 7);
}

// Some of a buffer's bytes. `size` may be WTEX_WHOLE_SIZE.
typedef struct range {
    uint64_t offset, size;
} range;

static range any_range(const wtex_buffer *buffer) {
    uint32_t words = (uint32_t)(wtex_buffer_describe(buffer).size / 4);
    if (coin())
        return (range){near64(0), near64(coin() ? 4 * (uint64_t)words : WTEX_WHOLE_SIZE)};
    uint32_t first = below(words + 1) & ~1U;
    return (range){near64(4 * (uint64_t)first), near64(4 * (uint64_t)below(words - first + 1))};
}

void move_write_buffer(void) {
    wtex_buffer *buffer = ANY(buffers);
    range to = any_range(buffer);
    caller_memory memory = caller_memory_of(to.size, world.fill);
    accepted(wtex_write_buffer(any_device(), buffer, to.offset, memory.data, memory.size));
}

void move_copy_bytes(void) {
    wtex_buffer *source = ANY(buffers), *destination = ANY(buffers);
    range from = any_range(source), to = any_range(destination);
    accepted(coin() ? wtex_clear_buffer(ANY(encoders), destination, to.offset, to.size)
                    : wtex_copy_buffer_to_buffer(ANY(encoders), source, from.offset, destination,
                                                 to.offset,
                                                 from.size < to.size ? from.size : to.size));
}

static void use_mapping(uint32_t slot, range part) {
    wtex_buffer *buffer = OR_NULL(world.buffers[slot].handle);
    if (wtex_buffer_map_state(buffer) == WTEX_MAP_STATE_PENDING || hostile())
        accepted(wtex_buffer_map_wait(buffer, near64(coin() ? 0 : WTEX_FOREVER)));
    void *data = NULL;
    if (accepted(wtex_buffer_mapped_range(buffer, part.offset, part.size, OR_NULL(&data)))) {
        if (part.size == WTEX_WHOLE_SIZE)
            part.size = wtex_buffer_describe(buffer).size - part.offset;
        REQUIRE(data);
        check_contents(data, part.size);
        if (world.maps_writable[slot])
            memset(data, world.fill, part.size);
    }
    if (below(4) != 3)
        accepted(wtex_buffer_unmap(buffer));
}

void move_use_mapping(void) {
    uint32_t slot = ANY_SLOT(buffers);
    use_mapping(slot, any_range(world.buffers[slot].handle));
}

void move_map_buffer(void) {
    uint32_t slot = ANY_SLOT(buffers);
    wtex_buffer *buffer = OR_NULL(world.buffers[slot].handle);
    wtex_map_mode mode =
        near(wtex_buffer_describe(buffer).usage & (WTEX_MAP_READ | WTEX_MAP_WRITE));
    range part = any_range(buffer);
    if (!accepted((coin() ? wtex_buffer_map_async : wtex_buffer_map)(buffer, mode, part.offset,
                                                                     part.size)))
        return;
    world.maps_writable[slot] = mode == WTEX_MAP_WRITE;
    if (below(4) != 3)
        use_mapping(slot, (range){near64(part.offset), near64(part.size)});
}

void move_change_buffer(void) {
    uint32_t slot = ANY_SLOT(buffers), how = below(4);
    if (how == 0)
        wtex_buffer_destroy(OR_NULL(world.buffers[slot].handle));
    else if (how == 1)
        (void)REFILL(buffers, slot, wtex_buffer_release, 0);
    else
        accepted(wtex_buffer_unmap(OR_NULL(world.buffers[slot].handle)));
}
