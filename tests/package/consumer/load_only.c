// A program that names only wtex::load, which brings the rest.
#include <string.h>
#include <wtex/load.h>

int main(void) {
    // A DDS of one 8-bit luminance.
    const uint8_t dds[129] = {
        'D', 'D', 'S', ' ', 124, [12] = 1, [16] = 1, [82] = 2, [88] = 8, [92] = 0xFF, [128] = 77};
    wtex_device *device;
    if (wtex_device_create(NULL, &device, NULL) != WTEX_OK)
        return 1;
    wtex_texture *texture;
    uint8_t texel[4] = {0};
    if (wtex_texture_load(device, &(wtex_load_desc){.data = dds, .size = sizeof dds}, &texture,
                          NULL, NULL) == WTEX_OK)
        wtex_texture_read(texture, texel, sizeof texel);
    wtex_texture_release(texture);
    wtex_device_release(device);
    return memcmp(texel, (uint8_t[]){77, 77, 77, 255}, 4) == 0 ? 0 : 1;
}
