#include "loader.h"

#include "art.h"
#include "fatal.h"

#include <stdlib.h>
#include <wtex/image.h>

static wtex_texture *upload(wtex_device *device, const char *label, const wtex_pixels *pixels) {
    wtex_extent size = {pixels->width, pixels->height};
    wtex_texture *texture = NULL;
    wtex_texture_create(
        device,
        &(wtex_texture_desc){.label = label,
                             .size = size,
                             .format = WTEX_FORMAT_RGBA8_UNORM_SRGB,
                             .usage = WTEX_USAGE_TEXTURE_BINDING | WTEX_USAGE_COPY_DST |
                                      WTEX_USAGE_RENDER_ATTACHMENT,
                             .mip_level_count = wtex_full_mip_count(WTEX_DIMENSION_2D, size)},
        &texture);
    wtex_copy_external_image_to_texture(device, &(wtex_external_source){.pixels = pixels},
                                        &(wtex_external_dest){.texture = texture}, size);
    wtex_encoder *encoder = NULL;
    wtex_encoder_create(device, "mipmaps", &encoder);
    wtex_generate_mipmaps(encoder, texture);
    wtex_encoder_submit(encoder);
    return texture;
}

static wtex_texture *from_file(wtex_device *device, const char *path) {
    wtex_pixels pixels;
    wtex_error error;
    if (wtex_image_load(path, NULL, &pixels, &error) != WTEX_OK)
        fatal("%s", error.message);
    wtex_texture *texture = upload(device, path, &pixels);
    wtex_image_free(&pixels);
    return texture;
}

static wtex_texture *from_art(wtex_device *device, const char *label,
                              void (*paint)(uint8_t *rgb, uint32_t side), uint32_t side) {
    size_t size = (size_t)side * side * 3;
    uint8_t *rgb = malloc(size);
    if (!rgb)
        fatal("out of memory");
    paint(rgb, side);
    wtex_pixels pixels = {
        .data = rgb, .size = size, .width = side, .height = side, .channels = WTEX_CHANNELS_RGB};
    wtex_texture *texture = upload(device, label, &pixels);
    free(rgb);
    return texture;
}

static void *load(void *argument) {
    struct loader *loader = argument;
    loader->paving = from_art(loader->device, "paving", art_paving, 512);
    loader->picture = loader->image_path ? from_file(loader->device, loader->image_path)
                                         : from_art(loader->device, "tile", art_tile, 1024);
    return NULL;
}

void loader_start(struct loader *loader, wtex_device *device, const char *image_path) {
    *loader = (struct loader){.device = device, .image_path = image_path, .running = true};
    if (pthread_create(&loader->thread, NULL, load, loader) != 0)
        fatal("cannot start the loader thread");
}

void loader_finish(struct loader *loader) {
    if (loader->running)
        pthread_join(loader->thread, NULL);
    loader->running = false;
}

void loader_destroy(struct loader *loader) {
    loader_finish(loader);
    wtex_texture_release(loader->picture);
    wtex_texture_release(loader->paving);
}
