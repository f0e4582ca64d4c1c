// Many ranges of one mapping, in any order.
#include "calls.h"

static void ignore_error(void *user, const wtex_error *error) {
    (void)user, (void)error;
}

static wtex_buffer *mapped_buffer(uint64_t size) {
    test_setup setup = test_default_setup();
    setup.desc.on_error = ignore_error;
    wtex_buffer *buffer =
        test_buffer(test_private_device(&setup), size, WTEX_BUFFER_USAGE_MAP_READ);
    EXPECT_OK(wtex_buffer_map(buffer, WTEX_MAP_READ, 0, WTEX_WHOLE_SIZE));
    return buffer;
}

TEST(a_range_is_refused_exactly_when_it_overlaps_an_earlier_one) {
    enum {
        TRIES = 3000
    };
    wtex_buffer *buffer = mapped_buffer(TRIES * 8 + 64);
    struct {
        uint64_t start, end;
    } given[TRIES];
    uint32_t count = 0;
    for (int i = 0; i < TRIES; i++) {
        uint64_t start = 8ULL * test_rng_below(test_random(), TRIES);
        uint64_t end = start + 4ULL * test_rng_below(test_random(), 8); // some are empty
        bool overlaps = false;
        for (uint32_t k = 0; k < count; k++)
            overlaps |= start < given[k].end && given[k].start < end;
        void *data;
        CHECK_EQ(wtex_buffer_mapped_range(buffer, start, end - start, &data),
                 overlaps ? WTEX_OPERATION_ERROR : WTEX_OK);
        given[count].start = start;
        given[count].end = end;
        count += !overlaps;
    }
    CHECK(count > TRIES / 10 && count < TRIES - TRIES / 10);
}

// Comparing each with all before it would take 10^11 steps, and so longer than any run is given.
TEST(half_a_million_ranges_are_given_out) {
    const uint64_t count = 1 << 19;
    wtex_buffer *buffer = mapped_buffer(count * 8);
    void *data;
    for (uint64_t i = 0; i < count; i++)
        EXPECT_OK(wtex_buffer_mapped_range(buffer, i * 300007 % count * 8, 8, &data));
    CHECK_EQ(wtex_buffer_mapped_range(buffer, 80, 4, &data), WTEX_OPERATION_ERROR);
}
