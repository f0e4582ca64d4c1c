// PNG's pixel formats, and the oddities of real files.
#include "image/meter.h"

#include <string.h>

TEST_LOOP(every_layout_is_exact, 16) {
    png_spec spec = {.channels = 1 + (unsigned)_i % 4,
                     .depth = _i & 4 ? 16 : 8,
                     .interlaced = _i & 8,
                     .pixels = test_random_bytes((size_t)TEST_PIXELS * 8)};
    expect_stored(decode(make_png(spec)), spec.pixels, spec.channels, spec.depth);
}

static uint8_t *random_codes(int depth) {
    uint8_t *codes = test_random_bytes(TEST_PIXELS);
    for (size_t i = 0; i < TEST_PIXELS; i++)
        codes[i] >>= 8 - depth;
    return codes;
}

TEST_LOOP(shallow_grey_spans_the_range, 3) {
    int depth = 1 << _i;
    uint8_t *codes = random_codes(depth), want[TEST_PIXELS];
    for (size_t i = 0; i < TEST_PIXELS; i++)
        want[i] = (uint8_t)(codes[i] * 255 / ((1 << depth) - 1));
    blob file = make_png((png_spec){.channels = 1, .depth = depth, .pixels = codes});
    expect_stored(decode(file), want, 1, 8);
}

TEST_LOOP(a_palette_takes_its_alphas_and_is_opaque_after_them, 4) {
    int depth = 1 << _i;
    size_t entries = (size_t)1 << depth;
    uint8_t *codes = random_codes(depth), want[TEST_PIXELS][4];
    blob palette = {test_random_bytes(entries * 3), entries * 3};
    blob alphas = {test_random_bytes(entries / 2), entries / 2};
    for (size_t i = 0; i < TEST_PIXELS; i++) {
        memcpy(want[i], palette.data + (size_t)codes[i] * 3, 3);
        want[i][3] = codes[i] < alphas.size ? alphas.data[codes[i]] : 255;
    }
    png_spec spec = {.channels = 1, depth, codes, .palette = palette, .transparency = alphas};
    expect_stored(decode(make_png(spec)), want, 4, 8);
}

TEST(a_colour_key_becomes_alpha) {
    uint8_t *codes = random_codes(2), want[TEST_PIXELS][2];
    for (size_t i = 0; i < TEST_PIXELS; i++) {
        want[i][0] = codes[i];
        want[i][1] = codes[i] == 2 ? 0 : 255;
    }
    png_spec spec = {.channels = 1, .pixels = codes, .transparency = TEXT("\0\2")};
    expect_stored(decode(make_png(spec)), want, 2, 8);
}

static blob damaged(blob chunk) {
    chunk.data[chunk.size - 1] ^= 1;
    return chunk;
}

static blob odd_chunk(int index) {
    switch (index) {
    case 0:
        return damaged(make_chunk("tEXt", TEXT("Comment\0checksum")));
    case 1:
        return damaged(make_gama(100000));
    case 2:
        return make_chunk("zTXt", TEXT("Comment\0\0not deflate"));
    case 3:
        return make_chunk("sBIT", TEXT("\5\6\5"));
    case 4:
        return make_chunk("bKGD", TEXT("wrong size"));
    case 5:
        return make_chunk("tRNS", TEXT("?"));
    case 6:
        return make_chunk("mkBT", blob_repeat(TEXT("an editor's own "), 600000));
    case 7:
        return blob_repeat(make_chunk("tEXt", TEXT("a\0b")), 20000);
    default:
        return blob_join(make_chunk("iCCP", (blob){0}), make_chunk("eXIf", (blob){0}));
    }
}

TEST_LOOP(odd_metadata_is_passed_over, 9) {
    png_spec spec = {.pixels = test_random_bytes((size_t)TEST_PIXELS * 3), .chunks = odd_chunk(_i)};
    expect_stored(decode(make_png(spec)), spec.pixels, 3, 8);
}

TEST(what_follows_the_pixels_does_not_matter) {
    blob file = make_png((png_spec){0});
    const wtex_pixels *want = decode(file);
    expect_same(decode(blob_join(file, TEXT("trailing bytes"))), want);
    expect_same(decode(blob_insert(file, file.size - 12, odd_chunk(0))), want);
    file.data[file.size - 1] ^= 1;
    expect_same(decode(file), want);
}

static blob frame_control(uint32_t sequence) {
    uint8_t body[26] = {0};
    put_big(body, sequence, 4);
    put_big(body + 4, TEST_WIDTH, 4);
    put_big(body + 8, TEST_HEIGHT, 4);
    return make_chunk("fcTL", (blob){body, sizeof body});
}

// The body of a file's only IDAT.
static blob image_data(blob file) {
    size_t start = blob_find(file, TEXT("IDAT")) + 4;
    return (blob){file.data + start, file.size - start - 16};
}

TEST(an_animation_gives_its_default_image) {
    png_spec spec = {.pixels = test_random_bytes((size_t)TEST_PIXELS * 3),
                     .chunks =
                         blob_join(make_chunk("acTL", TEXT("\0\0\0\2\0\0\0\0")), frame_control(0))};
    blob file = make_png(spec);
    blob second = blob_join(TEXT("\0\0\0\2"), image_data(make_png((png_spec){0})));
    file =
        blob_insert(file, file.size - 12, blob_join(frame_control(1), make_chunk("fdAT", second)));
    expect_stored(decode(file), spec.pixels, 3, 8);
}

// A 2x2 grey file with these filtered rows.
static blob with_rows(blob rows) {
    return with_image_data(make_png((png_spec){2, 2, 1}), deflated(rows), 100);
}

// A surplus byte leaves the rows to libpng. The sides lie around the edges of png_filter.c's
// strips.
TEST_LOOP(plain_rows_are_unfiltered_as_libpng_does_it, 8) {
    const uint32_t widths[] = {1, 2, 41, 72, 144, 545, 577, 1200}, heights[] = {1, 31, 32, 70};
    for (size_t i = 0; i < 32; i++) {
        png_spec spec = {widths[i % 8], heights[i / 8], 1 + (unsigned)_i % 4, _i & 4 ? 16 : 8};
        test_context("%ux%u", spec.width, spec.height);
        size_t row_bytes = 1 + (size_t)spec.width * spec.channels * (_i & 4 ? 2 : 1);
        blob rows = {test_random_bytes(row_bytes * spec.height), row_bytes * spec.height};
        for (size_t at = 0; at < rows.size; at++) // small steps make Paeth's ties common
            rows.data[at] = (uint8_t)(rows.data[at] % (at % row_bytes == 0 ? 5 : i % 3 ? 256 : 3));
        for (size_t y = 0; i % 5 == 0 && y < spec.height; y += 1 + y % 7 / 6) // runs of None and Up
            rows.data[y * row_bytes] &= 2;
        blob file = make_png(spec), plain = with_image_data(file, deflated(rows), 4000);
        expect_same(decode(plain),
                    decode(with_image_data(file, deflated(blob_join(rows, TEXT("?"))), 4000)));
        CHECK(!WTEX_HAS_DEFLATE || measure(plain).inflated == 0);
    }
}

// The CRCs cover the same bytes, so it is not worth inflating a surplus to reach zlib's checksum.
TEST(a_bad_zlib_checksum_is_seen_only_straight_after_the_last_row) {
    blob stream = deflated(TEXT("\0ab\0cd")), file = make_png((png_spec){2, 2, 1});
    stream.data[stream.size - 1] ^= 1;
    expect_refused(with_image_data(file, stream, 100), "incorrect data check");
    CHECK_BYTES(decode(with_image_data(file, stream, stream.size - 4))->data, "abcd", 4);
}

TEST(surplus_rows_are_ignored) {
    CHECK_BYTES(decode(with_rows(TEXT("\0ab\0cd\0ef")))->data, "abcd", 4);
}

TEST(damage_is_named) {
    expect_refused(with_rows(TEXT("\0ab")), "corrupt PNG: Not enough image data");
    expect_refused(with_rows(TEXT("\0ab\7cd")), "corrupt PNG: bad adaptive filter");
    expect_refused(make_png((png_spec){.chunks = make_chunk("CgBI", TEXT("1234"))}), "CgBI");

    blob file = make_png((png_spec){0}), copy = blob_of(file.data, file.size);
    copy.data[19] ^= 1;
    expect_refused(copy, "corrupt PNG: IHDR: CRC error");
    copy = blob_of(file.data, file.size);
    copy.data[file.size - 13] ^= 1;
    expect_refused(copy, "corrupt PNG: IDAT: CRC error");
    expect_refused(blob_insert(file, 4, TEXT("\r")), "ASCII conversion");
}

TEST(any_flipped_bit_before_the_end_is_caught) {
    blob file = make_png((png_spec){5, 4});
    for (size_t i = 0; i < (file.size - 12) * 8; i++) {
        test_context("bit %zu", i);
        file.data[i / 8] ^= (uint8_t)(1 << i % 8);
        CHECK_EQ(try_decode(file, NULL)->status, WTEX_OPERATION_ERROR);
        file.data[i / 8] ^= (uint8_t)(1 << i % 8);
    }
}
