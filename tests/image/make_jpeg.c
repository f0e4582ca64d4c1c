// JPEG files.
#include "image/files.h"

#include <stdio.h>
#include <stdlib.h>

#include <jpeglib.h>

static void configure(j_compress_ptr jpeg, const jpeg_spec *spec) {
    static const jpeg_scan_info scans[] = {{1, {0}, 0, 63}, {1, {1}, 0, 63}, {1, {2}, 0, 63}};
    int channels = jpeg->input_components;
    static const J_COLOR_SPACE models[] = {JCS_GRAYSCALE, JCS_UNKNOWN, JCS_RGB, JCS_CMYK};
    jpeg->in_color_space = models[channels - 1];
    jpeg_set_defaults(jpeg);
    if (channels > 2)
        jpeg_set_colorspace(jpeg, spec->untransformed ? jpeg->in_color_space
                                  : channels == 3     ? JCS_YCbCr
                                                      : JCS_YCCK);
    jpeg_set_quality(jpeg, 100, TRUE);
    for (int i = 0; i < channels && !spec->subsampled; i++)
        jpeg->comp_info[i].h_samp_factor = jpeg->comp_info[i].v_samp_factor = 1;
    if (spec->progressive)
        jpeg_simple_progression(jpeg);
    if (spec->scan_per_channel) {
        jpeg->scan_info = scans;
        jpeg->num_scans = COUNT_OF(scans);
    }
    jpeg->arith_code = spec->arithmetic;
    jpeg->restart_interval = spec->restarts;
    if (spec->no_adobe_marker)
        jpeg->write_Adobe_marker = FALSE;
}

blob make_jpeg(jpeg_spec spec) {
    struct jpeg_error_mgr errors;
    struct jpeg_compress_struct jpeg = {.err = jpeg_std_error(&errors)};
    jpeg_create_compress(&jpeg);
    jpeg.image_width = spec.width ? spec.width : TEST_WIDTH;
    jpeg.image_height = spec.height ? spec.height : TEST_HEIGHT;
    jpeg.input_components = spec.channels ? (int)spec.channels : 3;
    configure(&jpeg, &spec);

    // Room for any file, because on Windows memory that libjpeg allocated could not be freed here.
    size_t padded = (size_t)(jpeg.image_width + 16) * (jpeg.image_height + 16);
    unsigned long size = (unsigned long)(padded * 16 + 2 * spec.profile.size + (1 << 17));
    unsigned char *room = malloc(size), *bytes = room;
    jpeg_mem_dest(&jpeg, &bytes, &size);

    jpeg_start_compress(&jpeg, TRUE);
    if (spec.exif.size) {
        blob body = blob_join(TEXT("Exif\0\0"), spec.exif);
        jpeg_write_marker(&jpeg, JPEG_APP0 + 1, body.data, (unsigned)body.size);
    }
    if (spec.profile.size)
        jpeg_write_icc_profile(&jpeg, spec.profile.data, (unsigned)spec.profile.size);
    size_t row_bytes = (size_t)jpeg.image_width * (size_t)jpeg.input_components;
    size_t total = row_bytes * jpeg.image_height;
    uint8_t *pixels = spec.pixels ? blob_of(spec.pixels, total).data : test_random_bytes(total);
    for (JSAMPROW row = pixels; row < pixels + total; row += row_bytes)
        jpeg_write_scanlines(&jpeg, &row, 1);
    jpeg_finish_compress(&jpeg);
    jpeg_destroy_compress(&jpeg);

    blob file = blob_of(bytes, size);
    free(room);
    return file;
}

uint8_t *reference_jpeg(blob file) {
    struct jpeg_error_mgr errors;
    struct jpeg_decompress_struct jpeg = {.err = jpeg_std_error(&errors)};
    jpeg_create_decompress(&jpeg);
    jpeg_mem_src(&jpeg, file.data, (unsigned long)file.size);
    jpeg_read_header(&jpeg, TRUE);
    jpeg_start_decompress(&jpeg);
    size_t row_bytes = (size_t)jpeg.output_width * (size_t)jpeg.output_components;
    uint8_t *pixels = test_alloc(row_bytes * jpeg.output_height);
    for (JSAMPROW row = pixels; jpeg.output_scanline < jpeg.output_height; row += row_bytes)
        jpeg_read_scanlines(&jpeg, &row, 1);
    jpeg_destroy_decompress(&jpeg);
    return pixels;
}
