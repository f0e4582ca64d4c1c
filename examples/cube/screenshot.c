#include "screenshot.h"

#include "fatal.h"

#include <png.h>
#include <stdio.h>
#include <stdlib.h>

void screenshot_save(wtex_readback *read, wtex_format format, const char *path) {
    size_t size = wtex_readback_size(read);
    void *pixels = malloc(size);
    if (!pixels)
        fatal("out of memory");
    wtex_readback_wait(read, pixels, size); // rows arrive tight, with no padding to strip

    wtex_extent extent = wtex_readback_extent(read);
    png_image png = {.version = PNG_IMAGE_VERSION,
                     .width = extent.width,
                     .height = extent.height,
                     .format = format == WTEX_FORMAT_BGRA8_UNORM_SRGB ? PNG_FORMAT_BGRA
                                                                      : PNG_FORMAT_RGBA};
    if (!png_image_write_to_file(&png, path, 0, pixels, 0, NULL))
        fatal("cannot write %s: %s", path, png.message);
    printf("saved: %s, %ux%u\n", path, extent.width, extent.height);
    free(pixels);
    wtex_readback_release(read);
}
