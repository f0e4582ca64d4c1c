// src/load is wtex::load, which has one call. It stands on the public calls of the core, and on
// src/image's job for a file's bytes and the wording of its errors.
//
// load.c reads every file first, as pixels (src/image) or as a container (container.h), since a
// later file may need a deeper format than the first. Each adds itself to the texture's
// description, which is validated before the next is read. Then load.c creates the texture, has
// each file written to its layers, and makes the mips. from_image.c and from_container.c hold the
// choices for each kind.
#ifndef WTEX_LOAD_LOAD_H
#define WTEX_LOAD_LOAD_H

#include "load/container.h"

// One file.
typedef struct wtex_source {
    wtex_job job;
    wtex_pixels pixels;       // of an image file
    wtex_container container; // or else this
    bool is_container;
    uint32_t first_layer;
} wtex_source;

// One call.
typedef struct wtex_load {
    wtex_device *device;
    const wtex_load_desc *desc;
    wtex_error *error;
    wtex_source *sources;
    // What the files so far add up to.
    wtex_texture_desc texture;
    wtex_load_info info;
    uint32_t layers;
    bool makes_mips;
    uint32_t channel_types; // of the image files, as bits
    bool wide_color;        // one of them is not plain sRGB
    bool has_color;         // one of them is not grey alone
    bool has_alpha;
} wtex_load;

static inline bool wtex_load_is_color(const wtex_load *load) {
    return load->desc->content < WTEX_CONTENT_DATA;
}

// Read a file and add it to `texture` and `info`, all but the count of layers and the limit on
// mips. A container's texels are not unpacked yet. False leaves the cause in the source's job.
bool wtex_load_add_image(wtex_load *load, wtex_source *source);
bool wtex_load_add_container(wtex_load *load, wtex_source *source);

// Write a file to its layers of the texture. A cause that is the file's own is left in its job.
wtex_status wtex_load_write_image(const wtex_load *load, wtex_source *source,
                                  wtex_texture *texture);
wtex_status wtex_load_write_container(const wtex_load *load, const wtex_source *source,
                                      wtex_texture *texture);

// The pixels' own numbers, with straight alpha, as tight rows of four floats each.
void wtex_load_read_floats(const wtex_pixels *pixels, void *floats);

// For a texture whose mips are to be made, once its files are read and before they are written.
wtex_normals wtex_load_kind_of_normals(const wtex_load *load);

// Gives each pixel whose alpha is 0 the colour of the nearest whose alpha is not. The rows are
// tight, of at most 32,768 pixels, as is the height, and alpha is the last channel. False if memory
// ran out.
bool wtex_bleed_color(uint8_t *pixels, uint32_t width, uint32_t height, size_t pixel_bytes,
                      size_t alpha_bytes);

#endif
