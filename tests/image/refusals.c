// Bad arguments, other formats, truncation and limits.
#include "image/decode.h"

#include <string.h>

TEST(bad_arguments_are_type_errors) {
    blob file = make_sample(0);
    wtex_pixels pixels;
    wtex_error error;
    CHECK_EQ(wtex_image_decode(file.data, file.size, NULL, NULL, &error), WTEX_TYPE_ERROR);
    CHECK(strstr(error.message, "wtex_image_decode: pixels is NULL"));
    CHECK_EQ(wtex_image_load(NULL, NULL, &pixels, &error), WTEX_TYPE_ERROR);
    CHECK(strstr(error.message, "wtex_image_load: path is NULL"));
    expect_failure(try_decode((blob){NULL, 1}, NULL), WTEX_TYPE_ERROR, "data is NULL");
    expect_failure(try_decode(file, &(wtex_image_options){.image_orientation = 3}), WTEX_TYPE_ERROR,
                   "image_orientation");
    expect_failure(try_decode(file, &(wtex_image_options){.color_space_conversion = 2}),
                   WTEX_TYPE_ERROR, "color_space_conversion");
}

TEST(the_error_is_optional_and_freeing_twice_is_safe) {
    blob file = make_sample(0);
    wtex_pixels pixels;
    CHECK_EQ(wtex_image_load(NULL, NULL, &pixels, NULL), WTEX_TYPE_ERROR);
    CHECK_EQ(wtex_image_decode(file.data, 20, NULL, &pixels, NULL), WTEX_OPERATION_ERROR);
    CHECK_EQ(wtex_image_decode(file.data, file.size, NULL, &pixels, NULL), WTEX_OK);
    wtex_image_free(&pixels);
    CHECK(!pixels.data && !pixels.width);
    wtex_image_free(&pixels);
    wtex_image_free(NULL);
}

TEST(other_formats_are_named) {
    expect_refused((blob){0}, "the data is empty");
    expect_refused(make_exif(1, true), "TIFF");
    expect_refused(make_exif(1, false), "TIFF");
    expect_refused(TEXT("\0\0\0\30ftypheic\0\0\0\0"),
                   "is a HEIC image, which wtex does not decode");
    expect_refused(TEXT("\0\0\0\30ftypmif1\0\0\0\0"), "HEIF");
    expect_refused(TEXT("\0\0\0\30ftypisom\0\0\0\0"), "MP4");
    expect_refused(TEXT("\xABKTX 20\xBB\r\n\x1A\n"), "KTX");
    expect_refused(TEXT("\xEF\xBB\xBF<?xml version=\"1.0\"?>\n<!-- logo -->\n<svg/>"), "SVG");
    expect_refused(TEXT("\n<!DOCTYPE HTML><title>404</title><svg/>"), "an HTML page");
    expect_refused(TEXT("<Error>AccessDenied</Error>"), "XML");
    expect_refused(TEXT("RIFF\x24\0\0\0WAVEfmt "), "unknown format");
    expect_refused(TEXT("BMW is not a bitmap"), "unknown format");
    expect_refused(TEXT("H"), "unknown format");
}

// A build that has the codec finds these bytes truncated.
TEST_LOOP(a_codec_that_is_left_out_is_named, 7) {
    const struct {
        bool present;
        blob start;
        const char *words;
    } codecs[] = {
        {WTEX_HAS_GIF, TEXT("GIF89a"), "format GIF, but this wtex was built without giflib"},
        {WTEX_HAS_BMP, TEXT("BM\0\0\0\0\0\0\0\0\0\0\0\0(\0\0\0"), "without its BMP reader"},
        {WTEX_HAS_AVIF, TEXT("\0\0\0\40ftypavif"), "without libavif"},
        {WTEX_HAS_JXL, TEXT("\xFF\x0A"), "without libjxl"},
        {WTEX_HAS_EXR, TEXT("v/1\1"), "without OpenEXRCore"},
        {WTEX_HAS_STB, TEXT("#?RGBE\n"), "without stb_image"},
        {WTEX_HAS_STB, TEXT("\0\0\2\0\0\0\0\0\0\0\0\0\1\0\1\0\x18\0"), "without stb_image"},
    };
    expect_refused(codecs[_i].start, codecs[_i].present ? "is a truncated" : codecs[_i].words);
    if (!codecs[_i].present)
        test_skip("the codec's own cases are not built: %s", codecs[_i].words);
}

TEST_LOOP(truncation_is_named_at_every_length, SAMPLE_COUNT) {
    blob file = make_sample(_i);
    size_t shortest =
        memcmp(file.data, "\0\0\x0B", 3) ? 1 : 18; // only its whole header tells a TGA
    for (size_t size = shortest; size < file.size; size++) {
        test_context("sample %d cut to %zu of %zu bytes", _i, size, file.size);
        expect_failure(try_decode(blob_of(file.data, size), NULL), WTEX_OPERATION_ERROR,
                       "is a truncated");
    }
}

TEST_LOOP(the_pixel_limit_is_inclusive, SAMPLE_COUNT) {
    blob file = make_sample(_i);
    const wtex_pixels *want = decode(file);
    wtex_image_options options = {.max_pixels = (uint64_t)want->width * want->height};
    expect_same(decode_with(file, options), want);
    options.max_pixels--;
    expect_failure(try_decode(file, &options), WTEX_RANGE_ERROR, "too large for the limit");
}

// A small file whose header claims this size.
enum {
    CLAIMS = 4
};
static blob claiming(int kind, uint32_t width, uint32_t height) {
    if (kind < 2) {
        blob file = make_png((png_spec){4, 4, 4, 16, .interlaced = kind});
        put_big(file.data + 16, width, 4);
        put_big(file.data + 20, height, 4);
        memcpy(file.data + 8, make_chunk("IHDR", (blob){file.data + 16, 13}).data, 25);
        return file;
    }
    blob file = make_jpeg((jpeg_spec){8, 8, .progressive = kind == 3});
    size_t frame = blob_find(file, kind == 3 ? TEXT("\xFF\xC2") : TEXT("\xFF\xC0"));
    put_big(file.data + frame + 5, height, 2);
    put_big(file.data + frame + 7, width, 2);
    return file;
}

TEST_LOOP(a_claim_past_the_limit_is_refused, CLAIMS) {
    expect_failure(try_decode(claiming(_i, 16385, 16384), NULL), WTEX_RANGE_ERROR, "16385x16384");
    expect_failure(try_decode(claiming(_i, 65535, 65535), NULL), WTEX_RANGE_ERROR,
                   "limit of 268435456 pixels");
}

TEST(extreme_sides_are_refused) {
    // On a 32-bit machine libpng calls a file corrupt if its rows could not be addressed.
    bool wide = SIZE_MAX > UINT32_MAX;
    expect_failure(try_decode(claiming(0, wide ? INT32_MAX : 500000000, INT32_MAX), NULL),
                   WTEX_RANGE_ERROR,
                   wide ? "2147483647x2147483647 PNG" : "500000000x2147483647 PNG");
    expect_failure(try_decode(claiming(0, 1000001, 1), NULL), WTEX_RANGE_ERROR, "pixels a side");
    expect_failure(try_decode(claiming(2, 65535, 1), NULL), WTEX_RANGE_ERROR, "65500");
    blob file = make_webp((webp_spec){4, 4, .margin = 2});
    file.data[25] = file.data[28] = 0x7F; // the middle bytes of the canvas's sides
    expect_failure(try_decode(file, NULL), WTEX_RANGE_ERROR, "32520x32520 WebP");
}

// Were the codec let loose on such a file, it would find it corrupt, after allocating gigabytes.
TEST_LOOP(a_claim_that_the_file_cannot_hold_is_truncation, CLAIMS) {
    expect_refused(claiming(_i, 16384, 16384), "is a truncated");
}

TEST(a_large_arithmetic_coded_image_needs_a_bit_for_each_block) {
    blob file = make_jpeg((jpeg_spec){512, 512, 1, test_alloc(1 << 18), .arithmetic = true});
    CHECK_EQ(decode(file)->width, 512);
    put_big(file.data + blob_find(file, TEXT("\xFF\xC9")) + 5, 16384 << 16 | 16384, 4);
    expect_failure(try_decode(file, NULL), WTEX_RANGE_ERROR, "one bit for each of its 4194304");
}

// A flat image in libjpeg's six scans, with one of them repeated `count` more times at the end.
static blob with_more_scans(blob header, size_t count) {
    const uint8_t flat[64] = {0};
    blob file = make_jpeg((jpeg_spec){8, 8, 1, flat, .progressive = true});
    size_t start = blob_find_last(file, header);
    blob rest = {file.data + start + header.size, file.size - start - header.size};
    blob scan = {file.data + start, header.size + blob_find(rest, TEXT("\xFF"))};
    return blob_insert(file, file.size - 2, blob_repeat(scan, count));
}

TEST(scans_are_limited) {
    blob dc = TEXT("\xFF\xDA\0\x08\1\1\0\0\0\x10");
    expect_same(decode(with_more_scans(dc, 93)), decode(with_more_scans(dc, 0)));
    expect_failure(try_decode(with_more_scans(dc, 94), NULL), WTEX_RANGE_ERROR,
                   "limit of 99 scans");
}

TEST(scans_may_not_go_over_the_image_more_often_than_jpeg_can_need) {
    blob ac = TEXT("\xFF\xDA\0\x08\1\1\0\1\x3F\x10");
    expect_same(decode(with_more_scans(ac, 11)), decode(with_more_scans(ac, 0)));
    expect_refused(with_more_scans(ac, 12), "too many scans");
    expect_refused(with_more_scans(ac, 5000), "too many scans");
}
