// wtex::load: from a file to a texture that is ready to sample, in one call, on any thread. It
// takes KTX2 and DDS files, here called containers, and every image file that image.h takes.
//
//     wtex_texture_load(device, &(wtex_load_desc){.path = "bricks.png"}, &texture, NULL, NULL);
#ifndef WTEX_LOAD_H
#define WTEX_LOAD_H

#include <wtex/image.h>
#include <wtex/wtex.h>

#ifdef __cplusplus
extern "C" {
#endif

// What a file's numbers are.
typedef enum wtex_content {
    // A picture whose alpha is its opacity. It is sampled as linear light, with straight alpha.
    // Alpha weights the mips, and a fully transparent texel takes the colour of the nearest one
    // that is not, so that filtering draws no dark edge.
    WTEX_CONTENT_COLOR = 0,
    // The same, but multiplied by its alpha in linear light, to be blended with a factor of one.
    WTEX_CONTENT_COLOR_PREMULTIPLIED,
    // A picture whose alpha is something else, such as gloss, or is ignored. No texel is changed.
    WTEX_CONTENT_COLOR_AND_DATA,
    // Numbers, sampled as they are stored, whatever the file says of colour.
    WTEX_CONTENT_DATA,
    // Data whose R, G and B are a unit vector, which it still is in each mip that is made. Floats
    // may run from 0 or from -1; the first file's texels tell which.
    WTEX_CONTENT_NORMALS,
    WTEX_CONTENT_FORCE_32 = 0x7FFFFFFF
} wtex_content;

// A file or a pipe at `path`, which is UTF-8 on Windows; or, without one, `size` bytes at `data`.
typedef struct wtex_file {
    const char *path;
    const void *data;
    size_t size;
} wtex_file;

// What to load. Its contents tell a file's format.
typedef struct wtex_load_desc {
    const char *path; // one file, as in wtex_file
    const void *data;
    size_t size;
    // Or several, as the layers of one texture; for a cube, +X, -X, +Y, -Y, +Z and -Z. They are
    // image files of one size, or containers of one size, format and number of mips.
    const wtex_file *files;
    uint32_t file_count;

    wtex_content content;
    const char *label; // default: the first path
    // Default: one that keeps the file's precision and gamut; docs/images.md has the
    // table. An image file takes any that wtex_copy_external_image_to_texture does; in a unorm one
    // colour stays sRGB-encoded. A container takes only its own, with or without -srgb.
    wtex_format format;
    wtex_usage usage;                  // besides TEXTURE_BINDING, COPY_SRC and COPY_DST
    uint32_t mip_level_count;          // count: at most this many; default all
    bool flip_y;                       // puts an image file's bottom row first
    uint64_t max_pixels;               // in a file's first mip, with all its layers, as in image.h
    const wtex_vulkan_options *vulkan; // optional, as in wtex_texture_desc
} wtex_load_desc;

// How to sample a loaded texture. A container's texels are taken as they are, so this may differ
// from what was asked for.
typedef struct wtex_load_info {
    wtex_view_dimension
        view_dimension; // several files give 2D_ARRAY, or CUBE_ARRAY if each is a cube
    char swizzle[5];    // for wtex_view_desc; "rgba" but for some compressed or packed containers
    wtex_color_space color_space; // whose primaries colour has: SRGB, or a KTX2's DISPLAY_P3
    bool premultiplied_alpha;     // of several files, only if each is
    bool bottom_up;               // the picture's bottom row comes first
} wtex_load_info;

// Creates a texture, writes the file to it and makes its mips; later work on the queue sees all of
// that. A container keeps the mips that it has. They are made only if its format is an uncompressed
// one that can be filtered, and it is a DDS with one mip or a KTX2 that asks for them.
//
// `info` and `error` are optional. On failure `*texture` is NULL, and the cause is in `error` or,
// without one, goes where any call's error does. A file fails as in wtex_image_decode. A texture
// that needs a feature or a limit that the device lacks is a validation error which names that.
wtex_status wtex_texture_load(wtex_device *device, const wtex_load_desc *desc,
                              wtex_texture **texture, wtex_load_info *info, wtex_error *error);

#ifdef __cplusplus
}
#endif
#endif
