// A KTX2 or DDS file, whose texels are already laid out for a GPU. Nothing here needs a device.
//
// Reading takes two steps, so that a texture which the device would refuse costs only its header.
// wtex_container_read picks ktx2.c or dds.c, which describes the texture. wtex_container_unpack
// then makes a wtex_mip_chain of it. That points into the file itself, unless the levels must be
// inflated, or WebGPU has no format for the texels and packing.c must widen them.
//
// The file and its errors are those of a wtex_job (image/job.h). A function that returns false has
// filled in the job's error, unless it says otherwise.
#ifndef WTEX_LOAD_CONTAINER_H
#define WTEX_LOAD_CONTAINER_H

#include "format/format.h"
#include "image/job.h"
#include <wtex/load.h>

enum {
    WTEX_MOST_MIPS = 32
};

// Texels that no WebGPU format stores, as the bits that each of R, G, B and A comes from.
typedef struct wtex_packing {
    uint32_t bytes; // of one texel in the file; 0 if the texels need no change
    struct wtex_field {
        uint8_t shift; // from the lowest bit of the little-endian texel
        uint8_t bits;  // 0 for a channel that is constant
        bool one;      // that constant is 1, not 0
    } fields[4];
} wtex_packing;

typedef struct wtex_container {
    // ---- Set by the reader
    wtex_format format; // of the texture, after any widening
    wtex_packing packing;
    wtex_size size; // each face of a cube is a layer
    uint32_t mips;
    bool lacks_mips;      // the file leaves all but the first to its loader
    bool states_transfer; // a format without -srgb really is linear
    bool zstd;
    wtex_load_info info;
    // Where each mip is in the file. In `chain.by_layer` order the first is all of them.
    struct wtex_level {
        uint64_t offset, size;
    } levels[WTEX_MOST_MIPS];

    // ---- Set by wtex_container_unpack, but for `by_layer`
    wtex_mip_chain chain;
    size_t offsets[WTEX_MOST_MIPS];
    uint8_t *owned;
} wtex_container;

// ---- container.c

// Whether the job's file starts as KTX2 or DDS does. It consumes nothing and sets no error.
bool wtex_is_container(wtex_job *job);

// Reads the header of such a file into a zeroed container, and allocates nothing for its texels.
bool wtex_container_read(wtex_job *job, wtex_container *container);

// Makes `chain`, which lasts until the container or the job is closed.
bool wtex_container_unpack(wtex_job *job, wtex_container *container);

void wtex_container_close(wtex_container *container);

// ---- ktx2.c and dds.c

bool wtex_read_ktx2(wtex_job *job, wtex_container *container);
bool wtex_read_dds(wtex_job *job, wtex_container *container);

// ---- levels.c

// The dimension of the texture that holds the container.
wtex_dimension wtex_container_dimension(const wtex_container *container);

// Brings the file's bytes from its start to `offset + size` to `job->input.next`, which may move.
bool wtex_container_need(wtex_job *job, uint64_t offset, uint64_t size);

// Takes the size, if it is possible and within the job's limit. Set `mips` and the view dimension
// first. `depth` counts slices, or layers and their faces.
bool wtex_container_set_size(wtex_job *job, wtex_container *container, uint32_t width,
                             uint32_t height, uint64_t depth);

// The bytes that a mip takes in the file, with all of its layers, before any supercompression.
uint64_t wtex_container_mip_bytes(const wtex_container *container, uint32_t mip);

// Points the chain at `bytes` of new memory. What the container owned before is then the caller's.
bool wtex_container_allocate(wtex_job *job, wtex_container *container, uint64_t bytes);

// ---- inflate.c

// Makes `chain` and `offsets` those of the inflated levels, all of which are at hand.
bool wtex_container_inflate(wtex_job *job, wtex_container *container);

// ---- packing.c. The first two set `format` and `packing`, and set no error if they cannot.

// For a VkFormat. `info.swizzle` is applied to the texels where it can be, and is then "rgba".
bool wtex_container_set_format(wtex_container *container, uint32_t vk_format);

// For unorm texels of 1 to 4 bytes whose R, G, B and A have these masks, each 0 if it is absent.
bool wtex_container_set_masks(wtex_container *container, uint32_t bytes, const uint32_t masks[4]);

// Widens `count` of the container's packed texels into its format.
void wtex_container_widen(const wtex_container *container, const uint8_t *in, size_t count,
                          uint8_t *out);

#endif
