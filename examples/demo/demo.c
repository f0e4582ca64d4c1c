// Sends a picture through the GPU and writes what comes back: the picture, and below it a flipped
// and premultiplied copy. Then it shows what a mistake looks like.
//
// A call that fails prints why, through the default error callback, so this code only has to stop.
#include "picture.h"

#include <png.h>
#include <stdio.h>
#include <stdlib.h>
#include <wtex/image.h>
#include <wtex/wtex.h>

static wtex_status create_texture(wtex_device *device, const char *label, wtex_extent size,
                                  wtex_texture **texture) {
    wtex_texture_desc desc = {.label = label, .size = size, .format = WTEX_FORMAT_RGBA8_UNORM};
    desc.usage = wtex_default_usage(device, &desc);
    return wtex_texture_create(device, &desc, texture);
}

// Uploads the picture to a texture of its own, and copies `rows` of that into `sheet` at row `y`.
static wtex_status add_panel(wtex_device *device, const wtex_pixels *picture, bool reflect,
                             wtex_texture *sheet, uint32_t y, uint32_t rows) {
    wtex_extent size = {picture->width, picture->height};
    wtex_texture *panel = NULL;
    wtex_encoder *encoder = NULL;

    wtex_status status = create_texture(device, reflect ? "reflection" : "picture", size, &panel);
    if (status == WTEX_OK)
        status = wtex_copy_external_image_to_texture(
            device, &(wtex_external_source){.pixels = picture, .flip_y = reflect},
            &(wtex_external_dest){.texture = panel, .premultiplied_alpha = reflect}, size);
    if (status == WTEX_OK)
        status = wtex_encoder_create(device, "panel", &encoder);
    if (status == WTEX_OK) {
        // As in WebGPU, an encoder keeps its first error until it is finished.
        wtex_copy_texture_to_texture(encoder, &(wtex_texture_copy){panel},
                                     &(wtex_texture_copy){sheet, .origin = {0, y}},
                                     (wtex_extent){size.width, rows});
        status = wtex_encoder_submit(encoder);
    }
    wtex_texture_release(panel); // its memory lasts until the copy has run
    return status;
}

static bool save_png(wtex_texture *texture, const char *path) {
    png_image png = {.version = PNG_IMAGE_VERSION,
                     .width = wtex_texture_width(texture),
                     .height = wtex_texture_height(texture),
                     .format = PNG_FORMAT_RGBA,
                     .flags = PNG_IMAGE_FLAG_FAST};
    size_t size = (size_t)png.width * png.height * 4;
    void *pixels = malloc(size);
    if (!pixels) {
        fprintf(stderr, "No memory for the %u x %u result\n", png.width, png.height);
        return false;
    }

    bool ok = wtex_texture_read(texture, pixels, size) == WTEX_OK;
    if (ok && !png_image_write_to_file(&png, path, 0, pixels, 0, NULL)) {
        fprintf(stderr, "Cannot write %s: %s\n", path, png.message);
        ok = false;
    }
    free(pixels);
    if (ok)
        printf("Wrote:    %s, %u x %u: the picture above its flipped, premultiplied copy\n", path,
               png.width, png.height);
    return ok;
}

// Writes past the texture's right edge, and catches the error in a scope.
static bool show_a_mistake(wtex_device *device, wtex_texture *texture) {
    const uint8_t two_texels[8] = {0};
    wtex_texture_copy last_column = {texture, .origin = {wtex_texture_width(texture) - 1}};
    wtex_error error = {0};

    wtex_push_error_scope(device, WTEX_VALIDATION_ERROR);
    wtex_write_texture(device, &last_column, two_texels, sizeof two_texels, NULL,
                       (wtex_extent){2, 1});
    wtex_pop_error_scope(device, &error);

    printf("A mistake on purpose gives a %s:\n  %s\n", wtex_status_name(error.status),
           error.message);
    return error.status == WTEX_VALIDATION_ERROR;
}

static bool run(const wtex_pixels *picture, const char *output) {
    wtex_device *device = NULL;
    if (wtex_device_create(&(wtex_device_desc){.best_limits = true}, &device, NULL) != WTEX_OK)
        return false;
    printf("Adapter:  %s\n", wtex_device_adapter(device).name);

    // Under a very tall picture, the copy gets what rows a texture has left.
    uint32_t height = picture->height;
    uint32_t limit = wtex_device_limits(device).max_texture_dimension_2d;
    uint32_t spare = height < limit ? limit - height : 0;
    uint32_t reflected = height < spare ? height : spare;

    wtex_texture *sheet = NULL;
    wtex_extent size = {picture->width, height + reflected};
    bool ok = create_texture(device, "sheet", size, &sheet) == WTEX_OK &&
              add_panel(device, picture, false, sheet, 0, height) == WTEX_OK &&
              add_panel(device, picture, true, sheet, height, reflected) == WTEX_OK &&
              save_png(sheet, output) && show_a_mistake(device, sheet);

    wtex_texture_release(sheet);
    wtex_device_release(device);
    return ok;
}

int main(int argc, char **argv) {
    if (argc > 3) {
        fprintf(stderr, "Usage: %s [image [output.png]]\n", argv[0]);
        return EXIT_FAILURE;
    }

    wtex_pixels loaded = {0};
    wtex_error error;
    if (argc > 1 && wtex_image_load(argv[1], NULL, &loaded, &error) != WTEX_OK) {
        fprintf(stderr, "%s\n", error.message);
        return EXIT_FAILURE;
    }
    wtex_pixels picture = argc > 1 ? loaded : demo_picture();
    printf("Picture:  %s, %u x %u\n", argc > 1 ? argv[1] : "built in", picture.width,
           picture.height);

    bool ok = run(&picture, argc > 2 ? argv[2] : "demo-out.png");
    wtex_image_free(&loaded);
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
