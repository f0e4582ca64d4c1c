// BMP's headers, depths and runs.
#include "image/meter.h"

#include <string.h>

typedef struct bmp_spec {
    unsigned header; // its size; default 40
    uint32_t width, height;
    unsigned bits, coding;
    uint32_t masks[4];
    blob palette, pixels, profile;
} bmp_spec;

static blob make_bmp(bmp_spec spec) {
    unsigned header = spec.header ? spec.header : 40, side = header == 12 ? 2 : 4;
    blob file = {test_alloc(160), 14 + header + (header == 40 && spec.coding == 3 ? 12 : 0)};
    size_t offset = file.size + spec.palette.size;
    memcpy(file.data, "BM", 2);
    put_little(file.data + 10, (uint32_t)offset, 4);
    put_little(file.data + 14, header, 4);
    put_little(file.data + 18, spec.width ? spec.width : TEST_WIDTH, side);
    put_little(file.data + 18 + side, spec.height ? spec.height : TEST_HEIGHT, side);
    put_little(file.data + 18 + 2 * (size_t)side, 1 | spec.bits << 16, 4);
    put_little(file.data + 30, spec.coding, 4);
    for (size_t c = 0; c < 4; c++)
        put_little(file.data + 54 + 4 * c, spec.masks[c], 4);
    memcpy(file.data + 70, spec.profile.size ? "DEBM" : "BGRs", 4);
    put_little(file.data + 126, (uint32_t)(offset + spec.pixels.size - 14), 4);
    put_little(file.data + 130, (uint32_t)spec.profile.size, 4);
    return blob_join(blob_join(file, spec.palette), blob_join(spec.pixels, spec.profile));
}

static size_t stride_of(unsigned bits) {
    return ((size_t)TEST_WIDTH * bits + 31) / 32 * 4;
}

static blob random_rows(unsigned bits) {
    return (blob){test_random_bytes(stride_of(bits) * TEST_HEIGHT), stride_of(bits) * TEST_HEIGHT};
}

// It ends with its last pixel, so that any shorter file lacks one.
blob make_bmp_sample(void) {
    blob rows = random_rows(4);
    rows.size -= stride_of(4) - (TEST_WIDTH + 1) / 2;
    return make_bmp((bmp_spec){.bits = 4, .palette = {test_random_bytes(64), 64}, rows});
}

TEST_LOOP(a_palette_is_exact_under_every_header, 20) {
    const unsigned headers[] = {12, 16, 40, 64, 124}, bits = 1U << _i % 4, header = headers[_i / 4];
    size_t entry = header == 12 ? 3 : 4, colors = bits == 8 ? 200 : 1U << bits;
    bool top_down = header == 124;
    bmp_spec spec = {header, .height = top_down ? 0U - TEST_HEIGHT : 0, bits,
                     .palette = {test_random_bytes(colors * entry), colors * entry},
                     random_rows(bits)};
    uint8_t want[TEST_PIXELS][3] = {{0}}; // an index past the palette is black
    for (size_t i = 0; i < TEST_PIXELS; i++) {
        size_t y = top_down ? i / TEST_WIDTH : TEST_HEIGHT - 1 - i / TEST_WIDTH, index = 0;
        for (size_t bit = i % TEST_WIDTH * bits; bit < (i % TEST_WIDTH + 1) * bits; bit++)
            index =
                index << 1 | (spec.pixels.data[y * stride_of(bits) + bit / 8] >> (7 - bit % 8) & 1);
        for (size_t c = 0; c < 3 && index < colors; c++)
            want[i][c] = spec.palette.data[index * entry + 2 - c];
    }
    expect_stored(decode(make_bmp(spec)), want, 3, 8);
}

TEST_LOOP(an_offset_may_forget_the_palette, 2) {
    const unsigned header = _i ? 12 : 40;
    blob file = make_bmp((bmp_spec){
        header, 3, 1, 1, .palette = _i ? TEXT("abcdef") : TEXT("abc def "), TEXT("\xA0\0\0\0")});
    put_little(file.data + 10, 14 + header, 4);
    CHECK_BYTES(decode(file)->data, "fedcbafed", 9);
    expect_refused((blob){file.data, 14 + header + 5}, "is a truncated BMP");
}

TEST(the_last_row_need_not_be_padded) {
    blob file = make_bmp((bmp_spec){40, 1, 2, 24, .pixels = TEXT("abc def")});
    CHECK_BYTES(decode(file)->data, "fedcba", 6);
    file.size--;
    expect_refused(file, "is a truncated BMP");
}

// A file of one pixel, which is `pixel`, has these channels.
static void expect_pixel(bmp_spec spec, blob pixel, blob want) {
    spec.width = spec.height = 1;
    spec.pixels = pixel;
    const wtex_pixels *got = decode(make_bmp(spec));
    CHECK_EQ(got->size, want.size);
    CHECK_BYTES(got->data, want.data, want.size);
}

TEST(channels_follow_their_masks) {
    blob pixel = TEXT("\x12\x34\x56\x78");
    expect_pixel((bmp_spec){.bits = 24}, pixel, TEXT("\x56\x34\x12"));
    expect_pixel((bmp_spec){.bits = 32}, pixel, TEXT("\x56\x34\x12"));
    expect_pixel((bmp_spec){108, .bits = 32, 0, {[3] = 0xFF000000}}, pixel,
                 TEXT("\x56\x34\x12\x78"));
    expect_pixel((bmp_spec){108, .bits = 24, 0, {[3] = 0xFF000000}}, pixel, TEXT("\x56\x34\x12"));
    expect_pixel((bmp_spec){.bits = 16}, pixel, TEXT("\x6B\0\x94")); // 13, 0 and 18 of 31
    expect_pixel((bmp_spec){.bits = 16, 3, {0xF800, 0x7E0, 0x1F}}, pixel, TEXT("\x31\x82\x94"));
    expect_pixel((bmp_spec){56, .bits = 16, 3, {0xF, 0xF0, 0xF00, 0xF000}}, pixel,
                 TEXT("\x22\x11\x44\x33"));
    expect_pixel((bmp_spec){.bits = 32, 3, {0xFFC00000, 0x3FF, 0}}, pixel, TEXT("\x78\4\0"));
}

TEST(alpha_that_is_all_zero_was_never_set) {
    bmp_spec spec = {108, 2, 1, 32, 0, {[3] = 0xFF000000}, .pixels = TEXT("\1\2\3\0\4\5\6\0")};
    CHECK_BYTES(decode(make_bmp(spec))->data, "\3\2\1\xFF\6\5\4\xFF", 8);
    spec.pixels = TEXT("\1\2\3\0\4\5\6\7");
    CHECK_BYTES(decode(make_bmp(spec))->data, "\3\2\1\0\6\5\4\7", 8);
}

// The indices of a 5x3 file with these runs, bottom row first. A pixel that is passed over is 0.
static void expect_runs(unsigned bits, blob runs, const char *want) {
    blob palette = {test_alloc(64), 64};
    for (size_t i = 0; i < 64; i++)
        palette.data[i] = (uint8_t)(i / 4);
    blob file = make_bmp((bmp_spec){40, 5, 3, bits,
                                    bits == 8   ? 1
                                    : bits == 4 ? 2
                                                : 4,
                                    .palette = palette, runs});
    const uint8_t *got = decode(file)->data;
    for (size_t i = 0; i < 15; i++)
        CHECK_MSG(got[((2 - i / 5) * 5 + i % 5) * 3] == want[i] - '0', "pixel %zu", i);
    for (file.size -= runs.size; runs.size--; file.size++)
        expect_refused(file, "is a truncated BMP");
}

TEST(runs_are_expanded) {
    expect_runs(8, TEXT("\2\7\0\3\1\2\3\0\0\0\0\2\1\1\x09\4\0\1"), "771230000004444");
    expect_runs(4, TEXT("\5\x12\0\0\0\5\x34\x56\x70\0\0\0\1\x80\0\0"), "121213456780000");
    expect_runs(24, TEXT("\2\0\0\6\0\3\0\0\1\0\0\2\0\0\3\0\0\1"), "661230000000000");
}

TEST(an_embedded_profile_is_applied) {
    blob file = make_bmp(
        (bmp_spec){124, .bits = 24, .pixels = random_rows(24), make_rgb_profile(&adobe_space, 0)});
    expect_colors(decode(file), decode_with(file, unconverted), &adobe_space, 0.004);
}

TEST(damage_is_named) {
    expect_refused(make_bmp((bmp_spec){.bits = 7}), "kind of BMP: it has 7 bits a pixel");
    expect_refused(make_bmp((bmp_spec){.bits = 32, 1}), "kind of BMP: it has 32 bits a pixel");
    expect_refused(make_bmp((bmp_spec){.coding = 5}), "kind of BMP: it wraps a PNG");
    expect_refused(make_bmp((bmp_spec){140, .bits = 8}), "its header has 140 bytes");
    expect_refused(make_bmp((bmp_spec){.width = UINT32_MAX, .bits = 8}), "its width is negative");
    expect_refused(make_bmp((bmp_spec){.bits = 16, 3, {5}}), "masks overlap or have gaps");
    expect_refused(make_bmp((bmp_spec){.bits = 16, 3, {3, 6}}), "masks overlap or have gaps");
    expect_refused(make_bmp((bmp_spec){.bits = 16, 6}), "its pixels start inside its masks");
    blob file = make_bmp_sample();
    file.data[10] = 20;
    expect_refused(file, "its pixels start inside its header");
}

TEST_LOOP(a_claim_allocates_nothing, 2) {
    expect_cheap_refusal(
        make_bmp((bmp_spec){40, 16384, 16384, 8, (unsigned)_i, .pixels = TEXT("\7\7")}),
        "is a truncated BMP");
}
