// Buffers.
#include "cases.h"

#define READABLE WTEX_BUFFER_USAGE_MAP_READ
#define WRITABLE WTEX_BUFFER_USAGE_MAP_WRITE

static wtex_buffer_info made;

static wtex_status create(uint64_t size, wtex_buffer_usage usage, bool mapped) {
    return VALIDATE(buffer_create, &plain, &(wtex_buffer_desc){NULL, size, usage, mapped}, &made);
}

// Each of these calls is on buffers of 80 bytes.
static wtex_status map_in_state(wtex_map_state state, wtex_map_mode mode, uint64_t offset,
                                uint64_t size) {
    wtex_buffer_info *buffer = make_buffer(80, READABLE);
    buffer->map_state = state;
    return VALIDATE(map, buffer, mode, offset, size, &range);
}

static wtex_status map(uint64_t offset, uint64_t size) {
    return map_in_state(WTEX_MAP_STATE_UNMAPPED, WTEX_MAP_READ, offset, size);
}

static wtex_status write_at(uint64_t offset, size_t size) {
    const wtex_buffer_info *buffer = make_buffer(80, BUFFER_COPY);
    return VALIDATE(write_buffer, &full, buffer, offset, memory, size);
}

static wtex_status clear(uint64_t offset, uint64_t size) {
    const wtex_buffer_info *buffer = make_buffer(80, BUFFER_COPY);
    return VALIDATE(clear_buffer, &encoder, buffer, offset, size, &range);
}

static wtex_status move(uint64_t from, uint64_t to, uint64_t size) {
    const wtex_buffer_info *a = make_buffer(80, BUFFER_COPY), *b = make_buffer(80, BUFFER_COPY);
    return VALIDATE(copy_buffer_to_buffer, &encoder, a, from, b, to, size, &range);
}

// Bytes 16 to 64 are mapped, and the first `count` of `earlier` were given out.
static wtex_status get(uint64_t offset, uint64_t size, size_t count) {
    static const wtex_range earlier[] = {{24, 12}, {56, 0}};
    wtex_buffer_info *buffer = make_buffer(80, READABLE);
    buffer->map_state = WTEX_MAP_STATE_MAPPED;
    buffer->mapping = (wtex_range){16, 48};
    return VALIDATE(mapped_range, buffer, offset, size, earlier, count, &range);
}

RULE(BUFFER_MAP_USAGE) {
    INSIDE(create(4, READABLE | WTEX_BUFFER_USAGE_COPY_DST, false));
    INSIDE(create(4, WRITABLE | WTEX_BUFFER_USAGE_COPY_SRC, false));
    CHECK(!made.invalid && made.map_state == WTEX_MAP_STATE_UNMAPPED);
    OUTSIDE(create(4, READABLE | WTEX_BUFFER_USAGE_COPY_SRC, false), "MAP_READ goes only with");
    OUTSIDE(create(4, WRITABLE | WTEX_BUFFER_USAGE_COPY_DST, false), "MAP_WRITE goes only with");
    OUTSIDE(create(8, READABLE | WRITABLE, true), "MAP_READ|MAP_WRITE");
    CHECK(made.invalid);
    INSIDE(VALIDATE(mapped_range, &made, 0, WTEX_WHOLE_SIZE, NULL, 0, &range));
    CHECK_EQ(range.size, 8);
}

RULE(BUFFER_SIZE_LIMIT) {
    INSIDE(create(0, READABLE, false));
    INSIDE(create(256U << 20, READABLE, false));
    OUTSIDE(create((256U << 20) + 1, READABLE, false),
            "size 268435457, but the device's max_buffer_size is 268435456");
}

RULE(BUFFER_MAPPED_LIMIT) {
    INSIDE(create(256U << 20, READABLE, true));
    OUTSIDE(create((256U << 20) + 4, READABLE, true), "size 268435460");
}

RULE(BUFFER_MAPPED_SIZE) {
    INSIDE(create(6, READABLE, false));
    INSIDE(create(4, READABLE, true));
    OUTSIDE(create(6, READABLE, true), "size 6");
    OUTSIDE(create(6, 0, true), "size 6");
}

RULE(BUFFER_ALIGNMENT) {
    INSIDE(map(8, 4));
    OUTSIDE(map(4, 4), "offset 4 and size 4, but they must be multiples of 8 and 4");
    OUTSIDE(map(8, 2), "size 2");
    INSIDE(write_at(4, 4));
    OUTSIDE(write_at(2, 4), "offset 2");
    INSIDE(clear(4, 4));
    OUTSIDE(clear(2, 4), "offset 2");
    OUTSIDE(clear(4, 2), "size 2");
    INSIDE(move(4, 12, 4));
    OUTSIDE(move(2, 4, 4), "the source");
    OUTSIDE(move(4, 2, 4), "the destination");
    OUTSIDE(move(4, 4, 2), "size 2");
}

RULE(BUFFER_RANGE) {
    INSIDE(map(72, 8));
    OUTSIDE(map(72, 12), "has 80 bytes, but offset 72 and size 12");
    INSIDE(map(80, WTEX_WHOLE_SIZE));
    CHECK(range.offset == 80 && range.size == 0);
    OUTSIDE(map(88, WTEX_WHOLE_SIZE), "offset 88");
    INSIDE(write_at(76, 4));
    OUTSIDE(write_at(80, 4), "offset 80");
    OUTSIDE(write_at(84, 0), "offset 84");
    INSIDE(clear(12, WTEX_WHOLE_SIZE));
    CHECK_EQ(range.size, 68);
    OUTSIDE(clear(12, 72), "size 72");
    INSIDE(move(8, 8, WTEX_WHOLE_SIZE));
    CHECK_EQ(range.size, 72);
    OUTSIDE(move(8, 12, WTEX_WHOLE_SIZE), "the destination");
    OUTSIDE(move(12, 8, 72), "the source");
    // Each of these sums wraps to 0.
    OUTSIDE(map(8, UINT64_MAX - 7), "18446744073709551608");
    OUTSIDE(clear(UINT64_MAX - 7, 8), "18446744073709551608");
    OUTSIDE(move(0, UINT64_MAX - 7, 8), "18446744073709551608");
}

RULE(BUFFER_COPY_SAME) {
    const wtex_buffer_info *buffer = make_buffer(80, BUFFER_COPY);
    INSIDE(move(0, 0, 4));
    OUTSIDE(VALIDATE(copy_buffer_to_buffer, &encoder, buffer, 0, buffer, 40, 4, &range), "both");
}

RULE(WRITE_BUFFER_SIZE) {
    INSIDE(write_at(0, 4));
    OUTSIDE(write_at(0, 3), "size 3");
    OUTSIDE(write_at(1, 1001), "size 1001");
}

RULE(MAP_ALREADY_PENDING) {
    INSIDE(map(0, 4));
    OUTSIDE(map_in_state(WTEX_MAP_STATE_PENDING, 0, 0, 4), "already waiting");
}

RULE(MAP_ALREADY_MAPPED) {
    INSIDE(map(0, 4));
    OUTSIDE(map_in_state(WTEX_MAP_STATE_MAPPED, 0, 0, 4), "already mapped");
}

RULE(MAP_MODE) {
    INSIDE(map(0, 4));
    OUTSIDE(map_in_state(WTEX_MAP_STATE_UNMAPPED, 0, 0, 4), "mode 0x0");
    OUTSIDE(map_in_state(WTEX_MAP_STATE_UNMAPPED, WTEX_MAP_READ | WTEX_MAP_WRITE, 0, 4), "0x3");
    OUTSIDE(map_in_state(WTEX_MAP_STATE_UNMAPPED, WTEX_MAP_READ | 4, 0, 4), "mode 0x5");
}

RULE(MAP_NOT_PENDING) {
    wtex_buffer_info *buffer = make_buffer(4, READABLE);
    OUTSIDE(VALIDATE(map_wait, buffer), "no map pending");
    buffer->map_state = WTEX_MAP_STATE_PENDING;
    INSIDE(VALIDATE(map_wait, buffer));
    buffer->map_state = WTEX_MAP_STATE_MAPPED;
    INSIDE(VALIDATE(map_wait, buffer));
}

RULE(MAPPED_RANGE_STATE) {
    wtex_buffer_info *buffer = make_buffer(4, READABLE);
    INSIDE(get(16, 0, 0));
    OUTSIDE(VALIDATE(mapped_range, buffer, 0, 0, NULL, 0, &range), "is not mapped");
    buffer->map_state = WTEX_MAP_STATE_PENDING;
    OUTSIDE(VALIDATE(mapped_range, buffer, 0, 0, NULL, 0, &range), "wtex_buffer_map_wait");
}

RULE(MAPPED_RANGE_ALIGNMENT) {
    INSIDE(get(24, 4, 0));
    OUTSIDE(get(20, 4, 0), "offset 20");
    OUTSIDE(get(24, 6, 0), "size 6");
}

RULE(MAPPED_RANGE_BOUNDS) {
    INSIDE(get(16, 48, 0));
    INSIDE(get(64, 0, 0));
    OUTSIDE(get(8, 48, 0), "mapped with offset 16 and size 48, but offset 8");
    OUTSIDE(get(16, 52, 0), "size 52");
    OUTSIDE(get(16, WTEX_WHOLE_SIZE, 0), "size 64");
    OUTSIDE(get(16, UINT64_MAX - 15, 0), "18446744073709551600");
}

RULE(MAPPED_RANGE_OVERLAP) {
    INSIDE(get(16, 8, 2));
    INSIDE(get(40, 16, 2));
    INSIDE(get(24, 0, 2));
    OUTSIDE(get(16, 12, 2), "gave out offset 24 and size 12");
    OUTSIDE(get(32, 4, 2), "offset 32 and size 4 overlap");
    // An empty range overlaps one that has it strictly inside.
    OUTSIDE(get(32, 0, 2), "size 0");
    OUTSIDE(get(48, 12, 2), "offset 56 and size 0");
}
