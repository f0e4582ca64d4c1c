// What the cases of wtex::load share: containers made byte by byte, and ways to load and look.
#ifndef WTEX_TESTS_LOAD_LOADING_H
#define WTEX_TESTS_LOAD_LOADING_H

#include "image/files.h"

#include <wtex/load.h>

// ---- make_container.c

// The fields are the file's own, so a 0 is stored as 0; but `faces` defaults to 1.
typedef struct ktx2_spec {
    uint32_t format, width, height, depth, layers, faces, level_count;
    blob levels[5]; // largest first
    bool zstd;
    uint8_t model, primaries, flags, transfer; // of the data format descriptor
    blob key_and_value;
} ktx2_spec;
blob make_ktx2(ktx2_spec spec);

typedef struct dds_spec {
    uint32_t width, height, depth, mips;
    blob texels;
    const char *four_cc;
    uint32_t flags, bit_count, masks[4], caps_2;
    uint32_t dxgi, dimension, misc, array_size, misc_2; // `dxgi` adds the DX10 header
} dds_spec;
blob make_dds(dds_spec spec);

blob random_blob(size_t size);

// ---- look.c

// What a file was loaded as. The texture is released when the case ends.
typedef struct loaded {
    wtex_texture *texture;
    wtex_texture_desc desc;
    wtex_load_info info;
} loaded;

// `file` is ignored if `desc` names others. The first loads on the shared device.
loaded load(blob file, wtex_load_desc desc);
loaded load_on(wtex_device *device, blob file, wtex_load_desc desc);

// The load fails with this status and a message that holds `text`, and raises nothing.
void expect_refusal(blob file, wtex_load_desc desc, wtex_status status, const char *text);
void expect_refusal_on(wtex_device *device, blob file, wtex_load_desc desc, wtex_status status,
                       const char *text);

// A device with no features and the default limits.
wtex_device *plain_device(void);

// One mip with all its layers or slices, from the shared device.
blob bytes_of(loaded result, uint32_t mip);
float *floats_of(loaded result, uint32_t mip);

void expect_mip(loaded result, uint32_t mip, blob want);

#endif
