// Makes image files with the codecs' own encoders. All memory lasts until the case ends.
#ifndef WTEX_TESTS_IMAGE_FILES_H
#define WTEX_TESTS_IMAGE_FILES_H

#include "support/harness.h"

// ---- Bytes

typedef struct blob {
    uint8_t *data;
    size_t size;
} blob;

// A copy of some bytes, and of a string literal without its terminator.
blob blob_of(const void *data, size_t size);
#define TEXT(literal) blob_of(literal, sizeof(literal) - 1)

// `whole` with `part` put in at `offset`, and at its end.
blob blob_insert(blob whole, size_t offset, blob part);
blob blob_join(blob whole, blob part);

// `part`, `count` times over.
blob blob_repeat(blob part, size_t count);

// Where `part` first or last is. It must be there.
size_t blob_find(blob whole, blob part);
size_t blob_find_last(blob whole, blob part);

// Stores a number of `bytes` bytes, big-endian or little-endian.
void put_big(uint8_t *at, uint32_t value, size_t bytes);
void put_little(uint8_t *at, uint32_t value, size_t bytes);

// ---- Metadata

// A TIFF header and one directory, which holds an orientation.
blob make_exif(unsigned orientation, bool big_endian);

// An RGB colour space with a D65 white.
typedef struct rgb_space {
    double xy[3][2];
    double gamma; // 0 for the sRGB curve
} rgb_space;
extern const rgb_space srgb_space, p3_space, adobe_space, bt2020_space;

// ICC profiles. With `points`, the curve is a table of that many and not a formula.
blob make_rgb_profile(const rgb_space *space, unsigned points);
blob make_grey_profile(double gamma);

// ICC profiles that are look-up tables: of an RGB space, and of a press. There,
// black ink k and another ink c give the mean of the lights that 1 - k and 1 - c have in `space`.
blob make_rgb_table_profile(const rgb_space *space);
blob make_cmyk_profile(const rgb_space *space);

// ---- Files. A size of 0 is TEST_WIDTH or TEST_HEIGHT, and absent pixels are random.

// Odd, and taller than two of the decoder's bands.
enum {
    TEST_WIDTH = 21,
    TEST_HEIGHT = 67,
    TEST_PIXELS = TEST_WIDTH * TEST_HEIGHT
};

typedef struct png_spec {
    uint32_t width, height;
    unsigned channels;  // default 3
    int depth;          // default 8
    const void *pixels; // a uint8_t for each sample, or at depth 16 a uint16_t
    bool interlaced;
    blob palette;      // makes the one channel an index
    blob transparency; // the body of tRNS
    blob chunks;       // put in after IHDR
} png_spec;
blob make_png(png_spec spec);

// The file with this zlib stream for its pixels, cut into chunks of `chunk_bytes`.
blob with_image_data(blob file, blob stream, size_t chunk_bytes);
blob deflated(blob raw);

// Chunks, with their lengths and checksums.
blob make_chunk(const char *type, blob body);
blob make_iccp(blob profile);
blob make_gama(uint32_t gamma);
blob make_chrm(const rgb_space *space);
blob make_cicp(uint8_t primaries, uint8_t transfer);

typedef struct jpeg_spec {
    uint32_t width, height;
    unsigned channels; // default 3
    const uint8_t *pixels;
    bool subsampled, progressive, arithmetic, restarts;
    bool scan_per_channel; // sequential, but not interleaved
    bool untransformed;    // RGB or CMYK in place of YCbCr or YCCK
    bool no_adobe_marker;
    blob profile, exif;
} jpeg_spec;
blob make_jpeg(jpeg_spec spec);

// What libjpeg alone makes of a file.
uint8_t *reference_jpeg(blob file);

typedef struct webp_spec {
    uint32_t width, height;
    const uint8_t *rgba;
    bool lossy;
    uint32_t margin; // even; makes an animation whose first frame is this far from each edge
    blob profile, exif;
} webp_spec;
blob make_webp(webp_spec spec);

// A small file of each kind that the readers treat differently.
enum {
    SAMPLE_COUNT = 10 + WTEX_HAS_GIF + WTEX_HAS_BMP + WTEX_HAS_AVIF + WTEX_HAS_JXL + WTEX_HAS_EXR +
                   2 * WTEX_HAS_STB
};
blob make_sample(int index);

// Those of the codecs that a build may lack, each in the file of its codec's tests.
blob make_gif_sample(void);
blob make_bmp_sample(void);
blob make_avif_sample(void);
blob make_jxl_sample(void);
blob make_exr_sample(void);
blob make_tga_sample(void);
blob make_hdr_sample(void);

#endif
