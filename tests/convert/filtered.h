// What mipmaps and blits should give, as float64 works it out, and within which tolerance.
#ifndef WTEX_TESTS_FILTERED_H
#define WTEX_TESTS_FILTERED_H

#include "paths.h"

// The paths that a mipmap or a blit can take.
#define FILTER_PATHS 4
extern const path filter_paths[FILTER_PATHS];

// A box of texels, in tight rows.
typedef struct level {
    uint32_t side[3];
    const uint8_t *texels;
    stored_format format; // `srgb` says whether they are encoded, whatever the texture's format
} level;

size_t texels_in(const level *box);
level read_mip(wtex_device *device, wtex_texture *texture, uint32_t mip);

// Checks that `to` is `from` stretched over it, by the tolerance in docs/conversion.md. Of
// `options`, which is optional, only the weighting and the normals count.
void check_filtered(path way, const level *from, const level *to,
                    const wtex_mipmap_options *options);

// Checks that each byte is within one of what is wanted.
void check_near(const uint8_t *got, const uint8_t *want, size_t size);

// A texture with the default usage and, by default, a full chain, whose first mip holds `texels` if
// they are given. The second also generates the rest.
wtex_texture *chain(wtex_device *device, wtex_texture_desc desc, const void *texels);
wtex_texture *generate(wtex_device *device, wtex_texture_desc desc, const void *texels,
                       const wtex_mipmap_options *options);

// Checks each mip against the one before it. The second does so for a new chain of random texels.
void check_mips(wtex_device *device, path way, wtex_texture *texture,
                const wtex_mipmap_options *options);
void check_chain(wtex_device *device, path way, wtex_texture_desc desc,
                 const wtex_mipmap_options *options);

#endif
