// Runs one copy in each of the ways that wtex has, and checks that they give the same bytes.
#ifndef WTEX_TESTS_PATHS_H
#define WTEX_TESTS_PATHS_H

#include "ideal.h"

// Converts with the loops of each instruction set that this CPU has, and returns the bytes.
uint8_t *convert_on_cpu(const copy *job);

// The ways in which a device converts.
typedef enum path {
    SHADER_TO_BUFFER,
    SHADER_TO_IMAGE,
    CPU_TO_STAGING,
    PATHS,
    // And two that only sources on the device have.
    SHADER_TO_ATTACHMENT,
    DRIVER_BLIT
} path;

// The paths that any canvas can take: the two first.
#define SHADER_PATHS 2

// A device of the case's own that takes this path wherever it can.
wtex_device *path_device(path way);

// Whether the device can make textures of this format with this usage.
bool can_make(wtex_device *device, wtex_format format, wtex_usage usage);

// The usage of a texture that is copied to, and read.
#define DESTINATION_USAGE (WTEX_USAGE_COPY_SRC | WTEX_USAGE_COPY_DST | WTEX_USAGE_RENDER_ATTACHMENT)

// Writes, or reads, all of one mip's `size` from layer `first`.
void write_level(wtex_device *device, wtex_texture_copy first, wtex_extent size,
                 const void *texels);
uint8_t *read_level(wtex_device *device, wtex_texture_copy first, wtex_extent size);

// Copies into part of a new texture and returns that part's bytes. Checks that the rest of the mip
// is unchanged, and that the path was taken.
uint8_t *convert_on_device(wtex_device *device, path way, const copy *job);

#endif
