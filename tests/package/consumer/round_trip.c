#include "round_trip.h"

#include <string.h>

bool round_trip(wtex_device *device) {
    const uint8_t written[8] = {1, 2, 3, 4, 5, 6, 7, 8};
    uint8_t read[8] = {0};
    wtex_texture_desc desc = {.size = {2, 1},
                              .format = WTEX_FORMAT_RGBA8_UNORM,
                              .usage = WTEX_USAGE_COPY_SRC | WTEX_USAGE_COPY_DST};
    wtex_texture *texture = NULL;
    bool ok = wtex_texture_create(device, &desc, &texture) == WTEX_OK &&
              wtex_write_texture(device, &(wtex_texture_copy){.texture = texture}, written,
                                 sizeof written, NULL, desc.size) == WTEX_OK &&
              wtex_texture_read(texture, read, sizeof read) == WTEX_OK;
    wtex_texture_release(texture);
    return ok && memcmp(read, written, sizeof read) == 0;
}

bool round_trip_on_own_device(void) {
    wtex_device *device = NULL;
    bool ok = wtex_device_create(NULL, &device, NULL) == WTEX_OK && round_trip(device);
    wtex_device_release(device);
    return ok;
}
