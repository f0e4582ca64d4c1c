// wtex::image: the native createImageBitmap. Decodes a PNG, JPEG, WebP, GIF, BMP, AVIF, JPEG XL,
// TGA, Radiance HDR or OpenEXR file into pixels for wtex_copy_external_image_to_texture. It needs
// no device, and any thread may call it at any time, in any floating-point mode.
//
//     wtex_pixels image;
//     wtex_error error;
//     if (wtex_image_load("photo.jpg", NULL, &image, &error) != WTEX_OK)
//         puts(error.message);
//     ... copy from (wtex_external_source){.pixels = &image} ...
//     wtex_image_free(&image);
#ifndef WTEX_IMAGE_H
#define WTEX_IMAGE_H

#include <wtex/external.h>

#ifdef __cplusplus
extern "C" {
#endif

// The default limit on width x height.
#define WTEX_IMAGE_MAX_PIXELS (UINT64_C(16384) * 16384)

// ImageOrientation.
typedef enum wtex_image_orientation {
    WTEX_IMAGE_ORIENTATION_FROM_IMAGE = 0, // upright, by the orientation in the file
    WTEX_IMAGE_ORIENTATION_FLIP_Y,         // upright, then upside down
    WTEX_IMAGE_ORIENTATION_NONE,           // as stored
    WTEX_IMAGE_ORIENTATION_FORCE_32 = 0x7FFFFFFF
} wtex_image_orientation;

// ColorSpaceConversion.
typedef enum wtex_image_conversion {
    WTEX_IMAGE_CONVERSION_DEFAULT = 0, // honour the file's profile, gamma and primaries
    WTEX_IMAGE_CONVERSION_NONE,        // take the stored values as sRGB: for normal maps and data
    WTEX_IMAGE_CONVERSION_FORCE_32 = 0x7FFFFFFF
} wtex_image_conversion;

// ImageBitmapOptions. Premultiplying and cropping are left to the copy; there is no resizing.
typedef struct wtex_image_options {
    wtex_image_orientation image_orientation;
    wtex_image_conversion color_space_conversion;
    uint64_t max_pixels; // default WTEX_IMAGE_MAX_PIXELS; lower it for files from strangers
} wtex_image_options;

// Decodes the `size` bytes at `data`, whose content tells the format. An animation gives its first
// frame, but an APNG its default image, which need not be a frame. `options` and `error` may be
// NULL.
//
// On success `*pixels` has tight rows, and is the caller's to wtex_image_free. Its channels, type
// and colour space are whichever keep the file's precision, range and gamut, so read them from it.
// Alpha is straight, but for an OpenEXR's under WTEX_IMAGE_CONVERSION_DEFAULT.
// On failure it is zeroed, and `*error` names the cause under WTEX_RULE_NONE:
//   WTEX_OPERATION_ERROR  the data is empty, truncated, corrupt, or of a kind that is not read
//   WTEX_RANGE_ERROR      the image is past a limit; no memory was allocated for its pixels
//   WTEX_TYPE_ERROR       an argument is NULL or unknown
//   WTEX_OUT_OF_MEMORY
wtex_status wtex_image_decode(const void *data, size_t size, const wtex_image_options *options,
                              wtex_pixels *pixels, wtex_error *error);

// As wtex_image_decode, from a file or a pipe. A path that cannot be read is WTEX_OPERATION_ERROR.
// On Windows the path is UTF-8.
wtex_status wtex_image_load(const char *path, const wtex_image_options *options,
                            wtex_pixels *pixels, wtex_error *error);

// Frees what one of the calls above gave, and zeroes `*pixels`. NULL and zeroed pixels are fine.
void wtex_image_free(wtex_pixels *pixels);

#ifdef __cplusplus
}
#endif
#endif
