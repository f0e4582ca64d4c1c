#include "atlas.h"

#include "art.h"
#include "mesh.h"

#include <math.h>

enum {
    SIDE = 128
};

wtex_texture *atlas_create(wtex_device *device) {
    wtex_texture *atlas = NULL;
    wtex_texture_create(
        device,
        &(wtex_texture_desc){.label = "atlas",
                             .size = {FACE_COUNT * SIDE, SIDE},
                             .format = WTEX_FORMAT_RGBA8_UNORM_SRGB,
                             .usage = WTEX_USAGE_TEXTURE_BINDING | WTEX_USAGE_COPY_DST},
        &atlas);
    return atlas;
}

void atlas_update(wtex_device *device, wtex_texture *atlas, float seconds) {
    uint8_t dial[SIDE * SIDE * 4]; // free for the next one as soon as the write returns
    for (uint32_t face = 0; face < FACE_COUNT; face++) {
        art_dial(dial, SIDE, face + 1, fmodf(seconds / 2 + 0.3F + (float)face / 10, 1));
        wtex_write_texture(device, &(wtex_texture_copy){.texture = atlas, .origin.x = face * SIDE},
                           dial, sizeof dial, &(wtex_data_layout){.bytes_per_row = SIDE * 4},
                           (wtex_extent){SIDE, SIDE});
    }
}
