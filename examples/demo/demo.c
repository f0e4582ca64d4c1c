// Sends a picture through the GPU and writes what comes back: the picture, and below it a flipped
// and premultiplied copy. Then it shows what a mistake looks like.
//
// A call that fails prints why, through the default error callback, so this code only has to stop.
#include "picture.h"

#include <png.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <wtex/load.h>

static wtex_status create_texture(wtex_device *device, const char *label, wtex_extent size,
                                  wtex_format format, wtex_texture **texture) {
    wtex_texture_desc desc = {.label = label, .size = size, .format = format};
    desc.usage = wtex_default_usage(device, &desc);
    return wtex_texture_create(device, &desc, texture);
}

static wtex_status upload_built_in(wtex_device *device, wtex_texture **texture) {
    wtex_pixels pixels = demo_picture();
    wtex_extent size = {pixels.width, pixels.height};
    wtex_status status =
        create_texture(device, "picture", size, WTEX_FORMAT_RGBA8_UNORM_SRGB, texture);
    if (status != WTEX_OK)
        return status;
    return wtex_copy_external_image_to_texture(device, &(wtex_external_source){.pixels = &pixels},
                                               &(wtex_external_dest){*texture}, size);
}

// Swaps a 1D or 3D texture for a 2D one of its first slice.
static wtex_status flatten(wtex_device *device, wtex_texture **texture) {
    wtex_texture_desc desc = wtex_texture_describe(*texture);
    wtex_block block = wtex_format_block(desc.format, WTEX_ASPECT_ALL);
    wtex_extent size = {desc.size.width, desc.size.height};
    wtex_extent whole_blocks = {(size.width + block.width - 1) / block.width * block.width,
                                (size.height + block.height - 1) / block.height * block.height};
    wtex_texture *slice = NULL;
    wtex_encoder *encoder = NULL;
    wtex_status status = create_texture(device, "slice", size, desc.format, &slice);
    if (status == WTEX_OK)
        status = wtex_encoder_create(device, "flatten", &encoder);
    if (status == WTEX_OK) {
        // As in WebGPU, an encoder keeps its first error until it is finished.
        wtex_copy_texture_to_texture(encoder, &(wtex_texture_copy){*texture},
                                     &(wtex_texture_copy){slice}, whole_blocks);
        status = wtex_encoder_submit(encoder);
    }
    wtex_texture_release(*texture); // its memory lasts until the copy has run
    *texture = slice;
    return status;
}

// The first layer of the file at `path` or, without one, the built-in picture.
static wtex_status get_picture(wtex_device *device, const char *path, wtex_texture **texture,
                               wtex_load_info *info) {
    // The demo filters nothing, so it keeps the colour of transparent pixels and needs no mips.
    wtex_load_desc file = {
        .path = path, .content = WTEX_CONTENT_COLOR_AND_DATA, .mip_level_count = 1};
    wtex_status status = path ? wtex_texture_load(device, &file, texture, info, NULL)
                              : upload_built_in(device, texture);
    if (status != WTEX_OK)
        return status;
    wtex_texture_desc desc = wtex_texture_describe(*texture);
    printf("Picture:  %s, %u x %u x %u, as %s\n", path ? path : "built in", desc.size.width,
           desc.size.height, desc.size.depth_or_array_layers, wtex_format_name(desc.format));
    return desc.dimension == WTEX_DIMENSION_2D ? WTEX_OK : flatten(device, texture);
}

// Converts the picture's last `rows`, whatever its format, into `sheet` at row `y`.
static wtex_status add_panel(wtex_device *device, wtex_texture *picture, const wtex_load_info *info,
                             bool reflect, wtex_texture *sheet, uint32_t y, uint32_t rows) {
    // A canvas gives its stored values, which are linear light unless the format is an sRGB one.
    wtex_canvas canvas = {picture, .color_space = info->color_space};
    if (!strstr(wtex_format_name(wtex_texture_format(picture)), "-srgb"))
        canvas.color_space = info->color_space == WTEX_COLOR_SPACE_SRGB
                                 ? WTEX_COLOR_SPACE_SRGB_LINEAR
                                 : WTEX_COLOR_SPACE_DISPLAY_P3_LINEAR;
    if (info->premultiplied_alpha)
        canvas.alpha = WTEX_ALPHA_PREMULTIPLIED;
    if (info->swizzle[3] == '1')
        canvas.alpha = WTEX_ALPHA_OPAQUE;
    wtex_external_source source = {.canvas = &canvas, .flip_y = reflect != info->bottom_up};
    if (!info->bottom_up)
        source.origin.y = wtex_texture_height(picture) - rows;
    return wtex_copy_external_image_to_texture(
        device, &source,
        &(wtex_external_dest){sheet, .origin = {0, y}, .premultiplied_alpha = reflect},
        (wtex_extent){wtex_texture_width(picture), rows});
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

static bool show(wtex_device *device, wtex_texture *picture, const wtex_load_info *info,
                 const char *output) {
    // Under a very tall picture, the copy gets what rows a texture has left.
    uint32_t height = wtex_texture_height(picture);
    uint32_t spare = wtex_device_limits(device).max_texture_dimension_2d - height;
    uint32_t reflected = height < spare ? height : spare;

    wtex_texture *sheet = NULL;
    wtex_extent size = {wtex_texture_width(picture), height + reflected};
    bool ok = create_texture(device, "sheet", size, WTEX_FORMAT_RGBA8_UNORM, &sheet) == WTEX_OK &&
              add_panel(device, picture, info, false, sheet, 0, height) == WTEX_OK &&
              add_panel(device, picture, info, true, sheet, height, reflected) == WTEX_OK &&
              save_png(sheet, output) && show_a_mistake(device, sheet);
    wtex_texture_release(sheet);
    return ok;
}

int main(int argc, char **argv) {
    if (argc > 3) {
        fprintf(stderr, "Usage: %s [image [output.png]]\n", argv[0]);
        return EXIT_FAILURE;
    }

    // A KTX2 or DDS file may need any of the features.
    wtex_device_desc desc = {.optional_features = WTEX_FEATURES_ALL, .best_limits = true};
    wtex_device *device = NULL;
    if (wtex_device_create(&desc, &device, NULL) != WTEX_OK)
        return EXIT_FAILURE;
    printf("Adapter:  %s\n", wtex_device_adapter(device).name);

    wtex_texture *picture = NULL;
    wtex_load_info info = {0};
    bool ok = get_picture(device, argc > 1 ? argv[1] : NULL, &picture, &info) == WTEX_OK &&
              show(device, picture, &info, argc > 2 ? argv[2] : "demo-out.png");
    wtex_texture_release(picture);
    wtex_device_release(device);
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
