// TGA and Radiance HDR.
#include "image/meter.h"

#include <math.h>
#include <string.h>

static blob tga_header(unsigned kind, uint32_t width, uint32_t height, unsigned bits,
                       unsigned descriptor) {
    blob header = {test_alloc(18), 18};
    header.data[2] = (uint8_t)kind;
    put_little(header.data + 12, width | height << 16, 4);
    put_little(header.data + 16, bits | descriptor << 8, 2);
    return header;
}

// `corner` is the descriptor's bits for where the first pixel lies: 1 is right, and 2 is top.
static blob make_tga(const uint8_t *pixels, unsigned channels, bool runs, unsigned corner) {
    blob data = {test_alloc((size_t)TEST_PIXELS * 5), 0};
    for (size_t i = 0; i < TEST_PIXELS; i++) {
        size_t x = i % TEST_WIDTH, y = i / TEST_WIDTH;
        size_t at = (corner & 2 ? y : TEST_HEIGHT - 1 - y) * TEST_WIDTH +
                    (corner & 1 ? TEST_WIDTH - 1 - x : x);
        if (runs && i % 7 == 0)
            data.data[data.size++] = 6; // seven pixels as they are
        for (size_t c = 0; c < channels; c++)
            data.data[data.size++] = pixels[at * channels + (channels > 2 && c < 3 ? 2 - c : c)];
    }
    return blob_join(tga_header((channels > 2 ? 2U : 3U) + (runs ? 8 : 0), TEST_WIDTH, TEST_HEIGHT,
                                8 * channels, corner << 4 | (channels % 2 ? 0 : 8)),
                     data);
}

blob make_tga_sample(void) {
    return make_tga(test_random_bytes(TEST_PIXELS), 1, true, 0);
}

TEST_LOOP(every_tga_layout_is_exact_from_every_corner, 8) {
    unsigned channels = 1 + (unsigned)_i % 4;
    const uint8_t *pixels = test_random_bytes((size_t)TEST_PIXELS * channels);
    for (unsigned corner = 0; corner < 4; corner++) {
        blob file = make_tga(pixels, channels, _i & 4, corner);
        expect_stored(decode(file), pixels, channels, 8);
        expect_refused((blob){file.data, file.size - 1}, "is a truncated TGA");
    }
}

static blob with_palette(void) {
    blob header = tga_header(9, 3, 1, 8, 0);
    memcpy(header.data, "\2\1\x09\0\0\2\0\x18", 8);
    return blob_join(header, TEXT("idabcdef\x81\1\0\0"));
}

TEST(a_tga_may_have_a_palette_and_runs) {
    CHECK_BYTES(decode(with_palette())->data, "fedfedcba", 9);
    blob file = with_palette();
    file.data[3] = 1;
    expect_refused(file, "kind of TGA: its palette does not start at index 0");
}

TEST(a_tgas_undeclared_alpha_counts_unless_it_is_all_0) {
    blob clear = TEXT("abc\0def\0");
    CHECK_BYTES(decode(blob_join(tga_header(2, 2, 1, 32, 0), clear))->data,
                "cba\xFF"
                "fed\xFF",
                8);
    CHECK_BYTES(decode(blob_join(tga_header(2, 2, 1, 32, 8), clear))->data, "cba\0fed\0", 8);
    CHECK_BYTES(decode(blob_join(tga_header(2, 2, 1, 32, 0), TEXT("abc\0def\1")))->data,
                "cba\0fed\1", 8);
}

static blob hdr_header(const char *size) {
    return blob_join(TEXT("#?RADIANCE\n# a comment\nFORMAT=32-bit_rle_rgbe\n\n"),
                     blob_of(size, strlen(size)));
}

// With `runs`, each row is four planes.
static blob make_hdr(const uint8_t *rgbe, bool runs) {
    blob data = {test_alloc((size_t)TEST_PIXELS * 5), 0};
    for (size_t i = 0; i < (size_t)TEST_PIXELS * 4; i++) {
        size_t in_row = i % ((size_t)TEST_WIDTH * 4), x = in_row % TEST_WIDTH;
        if (runs && in_row == 0) {
            put_big(data.data + data.size, 0x02020000 | TEST_WIDTH, 4);
            data.size += 4;
        }
        if (runs && x == 0)
            data.data[data.size++] = TEST_WIDTH;
        data.data[data.size++] = rgbe[runs ? i - in_row + x * 4 + in_row / TEST_WIDTH : i];
    }
    return blob_join(hdr_header("-Y 67 +X 21\n"), data);
}

blob make_hdr_sample(void) {
    return blob_join(hdr_header("-Y 3 +X 9\n"),
                     blob_repeat(TEXT("\2\2\0\x09\x89\x40\x09greenness\x89\xC0\x89\x82"), 3));
}

TEST_LOOP(radiance_keeps_all_of_its_range, 2) {
    uint8_t *rgbe = test_random_bytes((size_t)TEST_PIXELS * 4);
    for (size_t i = 0; i < TEST_PIXELS; i++)
        if (rgbe[4 * i] <= 2) // or a flat file could seem to have runs, of either kind
            rgbe[4 * i] = 200;
    blob file = make_hdr(rgbe, _i);
    const wtex_pixels *got = decode(file), *data = decode_with(file, unconverted);
    CHECK_EQ(got->color_space, WTEX_COLOR_SPACE_SRGB_LINEAR);
    CHECK_EQ(data->color_space, WTEX_COLOR_SPACE_SRGB);
    for (size_t i = 0; i < TEST_PIXELS; i++) {
        rgba want = {{[3] = 1}};
        for (size_t c = 0; c < 3 && rgbe[4 * i + 3]; c++)
            want.v[c] = ldexp(rgbe[4 * i + c], rgbe[4 * i + 3] - 136);
        expect_near(model_pixel(got, i), want, 0, i);
        expect_near(model_pixel(data, i), want, 0, i);
    }
    expect_refused((blob){file.data, file.size - 1}, "is a truncated Radiance HDR");
}

TEST(damage_to_radiance_is_named) {
    blob row = hdr_header("-Y 1 +X 9\n");
    expect_refused(blob_join(row, TEXT("\2\2\0\x09\x8A\1")),
                   "corrupt Radiance HDR: a run does not fit");
    blob mixed = make_hdr_sample();
    mixed.data[mixed.size - 20] = 200; // the last row's mark
    expect_refused(blob_join(mixed, blob_repeat(TEXT("rgbe"), 27)),
                   "does not start with its width");
    expect_refused(blob_join(row, TEXT("\2\2\0\x09\0\0\0")), "Radiance HDR");
    expect_refused(blob_join(row, TEXT("rgbe\1\1\1\x08")),
                   "kind of Radiance HDR: it has runs of the old kind");
    expect_refused(hdr_header("+X 1 -Y 1\nrgbe"), "kind of Radiance HDR: it is not RGBE in rows");
    expect_refused(hdr_header("-Y -1 +X 1\nrgbe"), "width or height is 0");
    expect_failure(try_decode(hdr_header("-Y 16384 +X 16384\nrgbe"), NULL), WTEX_RANGE_ERROR,
                   "2 GiB");
}

TEST(a_claim_allocates_nothing) {
    blob some = blob_repeat(TEXT("\xFF"), 4000);
    expect_cheap_refusal(blob_join(tga_header(2, 16384, 16384, 32, 8), some), "is a truncated TGA");
    expect_cheap_refusal(blob_join(tga_header(10, 16384, 16384, 32, 8), some),
                         "is a truncated TGA");
    expect_cheap_refusal(blob_join(hdr_header("-Y 8192 +X 16384\n"), some),
                         "is a truncated Radiance");
    // Each has more bytes than the best runs would need. The second ends between two rows.
    blob header = hdr_header("-Y 400 +X 1016\n");
    blob row = blob_join(TEXT("\2\2\3\xF8"), blob_repeat(TEXT("\xFF\x80"), 32));
    expect_cheap_refusal(blob_join(header, blob_repeat(some, 10)), "is a truncated Radiance");
    expect_cheap_refusal(blob_join(header, blob_repeat(row, 399)), "is a truncated Radiance");
}
