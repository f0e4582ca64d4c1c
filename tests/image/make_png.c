// PNG files and chunks.
#include "image/files.h"

#include "base/compiler.h"
#include <png.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

static void append(png_structp png, png_bytep data, size_t size) {
    blob *written = png_get_io_ptr(png);
    uint8_t *longer = realloc(written->data, written->size + size + 1);
    CHECK(longer);
    memcpy(longer + written->size, data, size);
    *written = (blob){longer, written->size + size};
}

static void flush(png_structp png) {
    (void)png;
}

blob make_png(png_spec spec) {
    uint32_t width = spec.width ? spec.width : TEST_WIDTH;
    uint32_t height = spec.height ? spec.height : TEST_HEIGHT;
    unsigned channels = spec.channels ? spec.channels : 3;
    int depth = spec.depth ? spec.depth : 8;
    size_t row_bytes = (size_t)width * channels * (depth == 16 ? 2 : 1);
    const uint8_t *pixels = spec.pixels ? spec.pixels : test_random_bytes(row_bytes * height);
    static const int kinds[] = {PNG_COLOR_TYPE_GRAY, PNG_COLOR_TYPE_GRAY_ALPHA, PNG_COLOR_TYPE_RGB,
                                PNG_COLOR_TYPE_RGB_ALPHA};

    blob written = {0};
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(png);
    png_set_write_fn(png, &written, append, flush);
    png_set_IHDR(png, info, width, height, depth,
                 spec.palette.size ? PNG_COLOR_TYPE_PALETTE : kinds[channels - 1], spec.interlaced,
                 PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    if (spec.palette.size)
        png_set_PLTE(png, info, (png_colorp)spec.palette.data, (int)(spec.palette.size / 3));
    png_write_info(png, info);
    if (spec.transparency.size)
        png_write_chunk(png, (png_const_bytep) "tRNS", spec.transparency.data,
                        spec.transparency.size);
    png_set_packing(png);
    if (wtex_is_little_endian())
        png_set_swap(png);
    for (int passes = png_set_interlace_handling(png); passes > 0; passes--)
        for (uint32_t y = 0; y < height; y++)
            png_write_row(png, pixels + y * row_bytes);
    png_write_end(png, NULL);
    png_destroy_write_struct(&png, &info);

    blob file = blob_of(written.data, written.size);
    free(written.data);
    const size_t header_end = 33;
    return blob_insert(file, header_end, spec.chunks);
}

blob make_chunk(const char *type, blob body) {
    blob chunk = blob_insert(TEXT("sizetypecsum"), 8, body);
    put_big(chunk.data, (uint32_t)body.size, 4);
    memcpy(chunk.data + 4, type, 4);
    put_big(chunk.data + 8 + body.size, (uint32_t)crc32(0, chunk.data + 4, (uInt)body.size + 4), 4);
    return chunk;
}

blob deflated(blob raw) {
    uLongf size = compressBound((uLong)raw.size);
    uint8_t *packed = test_alloc(size);
    CHECK_EQ(compress(packed, &size, raw.data, (uLong)raw.size), Z_OK);
    return (blob){packed, size};
}

blob with_image_data(blob file, blob stream, size_t chunk_bytes) {
    file.size = blob_find(file, TEXT("IDAT")) - 4;
    for (size_t at = 0; at < stream.size; at += chunk_bytes) {
        blob part = {stream.data + at,
                     stream.size - at < chunk_bytes ? stream.size - at : chunk_bytes};
        file = blob_join(file, make_chunk("IDAT", part));
    }
    return blob_join(file, make_chunk("IEND", (blob){0}));
}

blob make_iccp(blob profile) {
    return make_chunk("iCCP", blob_join(TEXT("profile\0\0"), deflated(profile)));
}

blob make_gama(uint32_t gamma) {
    uint8_t body[4];
    put_big(body, gamma, 4);
    return make_chunk("gAMA", (blob){body, sizeof body});
}

blob make_chrm(const rgb_space *space) {
    uint8_t body[32];
    put_big(body, 31270, 4);
    put_big(body + 4, 32900, 4);
    for (size_t i = 0; i < 6; i++)
        put_big(body + 8 + 4 * i, (uint32_t)(space->xy[i / 2][i % 2] * 100000 + 0.5), 4);
    return make_chunk("cHRM", (blob){body, sizeof body});
}

blob make_cicp(uint8_t primaries, uint8_t transfer) {
    return make_chunk("cICP", (blob){(uint8_t[]){primaries, transfer, 0, 1}, 4});
}
