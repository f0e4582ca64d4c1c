// Calls wtex::image and checks what every call must hold to: silence on stderr, a well-formed
// result and a well-formed error. Results last until the case ends.
//
// If WTEX_IMAGE_SEEDS names a folder, each small file that is decoded is also saved there.
#ifndef WTEX_TESTS_IMAGE_DECODE_H
#define WTEX_TESTS_IMAGE_DECODE_H

#include "image/model.h"
#include <wtex/image.h>

// Options that give the stored values.
extern const wtex_image_options unconverted;

// What a call gave.
typedef struct outcome {
    wtex_status status;
    wtex_pixels pixels;
    wtex_error error;
} outcome;

const outcome *try_decode(blob file, const wtex_image_options *options);
const outcome *try_load(const char *path);

// The same, for calls that must succeed.
const wtex_pixels *decode(blob file);
const wtex_pixels *decode_with(blob file, wtex_image_options options);
const wtex_pixels *load(const char *path);

// The call failed with this status, and its message contains `words`.
void expect_failure(const outcome *result, wtex_status status, const char *words);

// The same for a file that is decoded with the default options, and WTEX_OPERATION_ERROR.
void expect_refused(blob file, const char *words);

// The pixels are TEST_WIDTH x TEST_HEIGHT, sRGB, and exactly these.
void expect_stored(const wtex_pixels *got, const void *want, unsigned channels, int depth);

// The file's stored values come out untouched, with this description for the copy to convert by.
void expect_hdr(blob file, wtex_video_primaries primaries, wtex_video_transfer transfer,
                uint32_t peak_nits);

// Two results have the same description and the same bytes.
void expect_same(const wtex_pixels *got, const wtex_pixels *want);

// Copies the image to a texture of rgba8unorm, rgba16float or rgba32float, and reads that back.
wtex_pixels copy_and_read(const wtex_pixels *image, wtex_format format, wtex_color_space space);

// Writes a file there.
const char *save_as(const char *name, blob file);

#endif
