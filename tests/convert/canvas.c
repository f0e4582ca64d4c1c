// Another texture as the source.
#include "paths.h"
#include "sources.h"

#include <math.h>
#include <string.h>

#define SWIFTSHADER 0x1AE0 // its vendor id
#define CANVAS_USAGE (WTEX_USAGE_TEXTURE_BINDING | WTEX_USAGE_COPY_DST)

// A canvas that is layer 1 of mip 1, in a texture whose other parts are never written.
static wtex_canvas make_canvas(wtex_device *device, wtex_format format, wtex_extent size,
                               const uint8_t *texels) {
    wtex_texture_desc desc = {.size = {size.width * 2, size.height * 2, 3},
                              .format = format,
                              .usage = CANVAS_USAGE,
                              .mip_level_count = 2};
    wtex_canvas canvas = {test_texture(device, &desc), 1, 1};
    write_level(device, (wtex_texture_copy){canvas.texture, 1, {0, 0, 1}}, size, texels);
    return canvas;
}

static wtex_texture *byte_texture(wtex_device *device, wtex_extent size) {
    return test_texture(
        device, &(wtex_texture_desc){.size = size,
                                     .format = WTEX_FORMAT_R8_UNORM,
                                     .usage = WTEX_USAGE_TEXTURE_BINDING | DESTINATION_USAGE});
}

// Random texels, but of floats whose products stay far from the limits, and their colours.
static uint8_t *random_texels(const stored_format *format, size_t count, ideal *colors) {
    uint8_t *texels = stored_random(format, count);
    for (size_t i = 0; i < count; i++) {
        for (size_t c = 0; format->bits[0] == 32 && c < format->channels; c++)
            memcpy(texels + i * format->bytes + c * 4, &(float){(float)below(2000) / 999 - 0.5F},
                   4);
        stored_color(format, texels + i * format->bytes, colors[i].value);
        // wtex puts only 8- and 16-bit unorm samples back on their codes. Drivers may read the
        // others through 16-bit fixed point.
        bool sampled = format->kind == 's' || (format->kind == 'u' && format->bits[0] == 10);
        for (int c = 0; c < 4; c++)
            colors[i].slack[c] = fabs(colors[i].value[c]) * 0x1p-24 + (sampled ? 4e-7 : 0);
    }
    return texels;
}

// Drivers may compile the shader anew for each format, so the two paths share the formats.
TEST_LOOP(every_plain_format_is_converted, SHADER_PATHS) {
    wtex_device *device = path_device((path)_i);
    int formats = (int)test_repeats(STORED_FORMATS / SHADER_PATHS + 1) * SHADER_PATHS;
    for (int i = _i; i < STORED_FORMATS && i < formats; i += SHADER_PATHS) {
        wtex_format name = stored_format_at(i);
        if (!can_make(device, name, CANVAS_USAGE))
            continue;
        stored_format format = stored_describe(name);
        wtex_extent size = {37, 11};
        ideal *colors = test_alloc(sizeof(ideal) * 37 * 11);
        wtex_canvas canvas =
            make_canvas(device, name, size, random_texels(&format, (size_t)37 * 11, colors));
        for (uint32_t meaning = MEANINGS - test_repeats(MEANINGS); meaning < MEANINGS; meaning++) {
            copy job = {{.canvas = &canvas, .origin = {below(5), below(4)}, .flip_y = below(2)},
                        .format = destinations[below(DESTINATIONS)],
                        .canvas_colors = colors,
                        .canvas_width = size.width};
            job.width = size.width - job.source.origin.x - below(3);
            job.height = size.height - job.source.origin.y - below(3);
            set_meaning(&job, meaning, &canvas.alpha, &canvas.color_space);
            if (!below(3)) {
                canvas.color_space = (wtex_color_space)below(4);
                job.destination.color_space = (wtex_color_space)below(4);
                job.destination.premultiplied_linear = below(2);
            }
            test_context("%s to %s, meaning %u", wtex_format_name(name),
                         wtex_format_name(job.format), meaning);
            if (can_make(device, job.format, DESTINATION_USAGE))
                ideal_check(&job, convert_on_device(device, (path)_i, &job));
        }
    }
}

// Every 8-bit code, of an sRGB format too, is what it would be in memory, to the last bit.
TEST_LOOP(bytes_in_a_canvas_equal_bytes_in_memory, SHADER_PATHS) {
    wtex_device *device = path_device((path)_i);
    uint8_t *bytes = test_alloc(1024);
    for (int i = 0; i < 1024; i++)
        bytes[i] = (uint8_t)(i / 4 + i % 4 * 50);
    for (int i = 2; i < 6; i++) {
        wtex_canvas canvas = make_canvas(device, destinations[i], (wtex_extent){16, 16}, bytes);
        wtex_pixels pixels = {bytes, 1024, 16,
                              16,    0,    i < 4 ? WTEX_CHANNELS_RGBA : WTEX_CHANNELS_BGRA};
        for (uint32_t meaning = MEANINGS - test_repeats(MEANINGS); meaning < MEANINGS; meaning++) {
            test_context("%s, meaning %u", wtex_format_name(destinations[i]), meaning);
            copy job = whole_copy(&pixels, WTEX_FORMAT_RGBA32_FLOAT);
            set_meaning(&job, meaning, &pixels.alpha, &pixels.color_space);
            set_meaning(&job, meaning, &canvas.alpha, &canvas.color_space);
            uint8_t *want = convert_on_cpu(&job);
            job.source = (wtex_external_source){.canvas = &canvas};
            CHECK_BYTES(convert_on_device(device, (path)_i, &job), want, copy_bytes(&job));
        }
    }
}

// A draw or a blit leaves the last step, from floats to bytes, to the driver. Among these texels is
// every code under every alpha.
TEST_LOOP(a_drawn_canvas_equals_bytes_in_memory, 2) {
    const path way = _i ? DRIVER_BLIT : SHADER_TO_ATTACHMENT;
    wtex_device *device = path_device(way);
    const wtex_extent size = {89, 259};
    wtex_pixels pixels = {.size = (size_t)89 * 259 * 4, size.width, size.height};
    uint8_t *bytes = test_alloc(pixels.size);
    for (size_t i = 0; i < pixels.size; i++)
        bytes[i] = (uint8_t)(i % 4 == 3 ? i / 4 / 89 : i / 4 % 89 * 3 + i % 4);
    pixels.data = bytes;
    for (uint32_t i = 0; i < (_i ? 6U : 18U); i++) {
        size_t mark = test_mark();
        copy job = whole_copy(&pixels, destinations[i % 6]);
        bool srgb = i < 12 ? stored_describe(job.format).srgb : below(2);
        wtex_canvas canvas = make_canvas(
            device, srgb ? WTEX_FORMAT_RGBA8_UNORM_SRGB : WTEX_FORMAT_RGBA8_UNORM, size, bytes);
        uint32_t meaning = i < 12 ? 0 : below(MEANINGS);
        test_context("%s, meaning %u", wtex_format_name(job.format), meaning);
        set_meaning(&job, meaning, &pixels.alpha, &pixels.color_space);
        set_meaning(&job, meaning, &canvas.alpha, &canvas.color_space);
        job.destination.premultiplied_alpha |= i / 6 == 1;
        job.width -= job.source.origin.x = below(3);
        job.height -= job.source.origin.y = below(3);
        job.source.flip_y = below(2);
        uint8_t *want = convert_on_cpu(&job);
        job.source.pixels = NULL;
        job.source.canvas = &canvas;
        CHECK_BYTES(convert_on_device(device, way, &job), want, copy_bytes(&job));
        test_unwind(mark);
    }
    CHECK_EQ(wtex_device_stats(device).scratch_bytes, 0);
}

// Large enough to be given a pipeline of its own.
TEST_LOOP(a_large_canvas_equals_bytes_in_memory, SHADER_PATHS) {
    wtex_device *device = path_device((path)_i);
    wtex_extent size = {1101, 953};
    wtex_pixels pixels = {.size = (size_t)1101 * 953 * 4, size.width, size.height};
    pixels.data = test_random_bytes(pixels.size);
    copy job = whole_copy(&pixels, WTEX_FORMAT_BGRA8_UNORM);
    job.destination.premultiplied_alpha = job.source.flip_y = true;
    uint8_t *want = convert_on_cpu(&job);
    wtex_canvas canvas = make_canvas(
        device, _i ? WTEX_FORMAT_RGBA8_UNORM : WTEX_FORMAT_RGBA8_UNORM_SRGB, size, pixels.data);
    job.source = (wtex_external_source){.canvas = &canvas, .flip_y = true};
    CHECK_BYTES(convert_on_device(device, (path)_i, &job), want, copy_bytes(&job));
}

// A block of one colour for each family of compressed formats, by the start of its name.
static const struct {
    const char *name;
    uint8_t block[16];
    double color[4];
} flat_blocks[] = {
    {"bc1", {0x08, 0xFC}, {1, 130 / 255.0, 66 / 255.0, 1}},
    {"bc2",
     {0x55, 0x55, 0x55, 0x55, 0x55, 0x55, 0x55, 0x55, 0x08, 0xFC},
     {1, 130 / 255.0, 66 / 255.0, 1 / 3.0}},
    {"bc3", {51, [8] = 0x08, 0xFC}, {1, 130 / 255.0, 66 / 255.0, 0.2}},
    {"bc4-r-u", {51}, {0.2, 0, 0, 1}},
    {"bc4-r-s", {0xC0}, {-64 / 127.0, 0, 0, 1}},
    {"bc5-rg-u", {51, [8] = 204}, {0.2, 0.8, 0, 1}},
    {"bc5-rg-s", {0xC0, [8] = 127}, {-64 / 127.0, 1, 0, 1}},
    // One region with 10-bit ends, whose first is (512, 0, 0) or (-256, 0, 0).
    {"bc6h-rgb-u", {0x03, 0x40}, {1.5146484375, 0, 0, 1}},
    {"bc6h-rgb-f", {0x03, 0x60}, {-1.5302734375, 0, 0, 1}},
    // Mode 6, whose first end is (128, 64, 32, 254).
    {"bc7",
     {0x40, 0x20, 0x00, 0x04, 0x80, 0x00, 0xFE},
     {128 / 255.0, 64 / 255.0, 32 / 255.0, 254 / 255.0}},
    // A base of (132, 66, 33), and a modifier of 2.
    {"etc2-rgba8",
     {51, 0, [8] = 0x80, 0x40, 0x20, 0x02},
     {134 / 255.0, 68 / 255.0, 35 / 255.0, 0.2}},
    {"etc2-rgb8", {0x80, 0x40, 0x20, 0x02}, {134 / 255.0, 68 / 255.0, 35 / 255.0, 1}},
    {"eac-r11u", {51}, {409 / 2047.0, 0, 0, 1}},
    {"eac-r11s", {0xC0}, {-515 / 1023.0, 0, 0, 1}},
    {"eac-rg11u", {51, [8] = 204}, {409 / 2047.0, 1633 / 2047.0, 0, 1}},
    {"eac-rg11s", {0xC0, [8] = 64}, {-515 / 1023.0, 509 / 1023.0, 0, 1}},
    // A void-extent block.
    {"astc",
     {0xFC, 0xFD, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 51, 51, 102, 102, 153, 153, 204, 204},
     {0.2, 0.4, 0.6, 0.8}},
};

TEST_LOOP(a_compressed_canvas_gives_its_stored_values,
          WTEX_FORMAT_LAST + 1 - WTEX_FORMAT_BC1_RGBA_UNORM) {
    wtex_format name = (wtex_format)(WTEX_FORMAT_BC1_RGBA_UNORM + _i);
    test_context("%s", wtex_format_name(name));
    wtex_device *device = test_device();
    test_require_format(device, name);
    size_t family = 0;
    while (strstr(wtex_format_name(name), flat_blocks[family].name) != wtex_format_name(name))
        CHECK(++family < COUNT_OF(flat_blocks));

    // The last of four blocks is the flat one, and the copy takes only that.
    wtex_block block = wtex_format_block(name, WTEX_ASPECT_ALL);
    uint8_t blocks[64] = {0};
    memcpy(blocks + (size_t)3 * block.bytes, flat_blocks[family].block, block.bytes);
    wtex_canvas canvas =
        make_canvas(device, name, (wtex_extent){block.width * 2, block.height * 2}, blocks);
    copy job = {{.canvas = &canvas, .origin = {block.width, block.height}},
                .format = WTEX_FORMAT_RGBA32_FLOAT,
                block.width,
                block.height};
    if (wtex_device_adapter(device).vendor_id == SWIFTSHADER) {
        // Only a destination of 8-bit codes could be drawn into.
        job.destination.texture = test_texture(
            device, &(wtex_texture_desc){.size = {1, 1}, job.format, DESTINATION_USAGE});
        const wtex_error *error =
            EXPECT_ERROR(wtex_copy_external_image_to_texture(device, &job.source, &job.destination,
                                                             (wtex_extent){1, 1}),
                         WTEX_INTERNAL_ERROR);
        CHECK(strstr(error->message, "SwiftShader"));
        test_skip("SwiftShader cannot sample blocks in a compute shader, and wtex says so");
    }
    const uint8_t *got = convert_on_device(device, SHADER_TO_BUFFER, &job);
    stored_format floats = stored_describe(job.format);
    ideal want = {.slack = {0.005, 0.005, 0.005, 0.005}}; // decoders differ in precision
    memcpy(want.value, flat_blocks[family].color, sizeof want.value);
    for (size_t i = 0; i < (size_t)block.width * block.height; i++)
        stored_check(&floats, got + i * 16, &want, 0, i);
}

TEST_LOOP(a_canvas_is_read_at_its_place_in_queue_order, SHADER_PATHS) {
    wtex_device *device = path_device((path)_i);
    wtex_extent size = {4, 1};
    wtex_texture_copy from = {byte_texture(device, size)};
    wtex_texture_copy later = {byte_texture(device, size)};
    wtex_texture *to = byte_texture(device, (wtex_extent){4, 4});
    wtex_external_source source = {.canvas = &(wtex_canvas){from.texture}};
    write_level(device, later, size, "next");
    wtex_encoder *encoder = test_encoder(device);
    EXPECT_OK(wtex_copy_texture_to_texture(encoder, &later, &from, size));
    wtex_commands *commands = test_finish(encoder);

    // Each row sees the canvas at one stage: unwritten, written, written again and copied to.
    for (uint32_t row = 0; row < 4; row++) {
        if (row == 1 || row == 2)
            write_level(device, from, size, row == 1 ? "once" : "more");
        if (row == 3)
            EXPECT_OK(wtex_submit(device, 1, &commands));
        wtex_external_dest destination = {to, .origin = {0, row, 0}};
        EXPECT_OK(wtex_copy_external_image_to_texture(device, &source, &destination, size));
    }
    write_level(device, from, size, "last");
    wtex_texture_destroy(from.texture);
    CHECK_BYTES(read_level(device, (wtex_texture_copy){to}, (wtex_extent){4, 4}),
                "\0\0\0\0oncemorenext", 16);
}

// It may be copied to another of its layers or mips, but not onto itself.
TEST_LOOP(a_texture_may_be_its_own_canvas, SHADER_PATHS) {
    wtex_device *device = path_device((path)_i);
    wtex_texture_desc desc = {.size = {4, 2, 2},
                              .format = WTEX_FORMAT_R8_UNORM,
                              .usage = WTEX_USAGE_TEXTURE_BINDING | DESTINATION_USAGE,
                              .mip_level_count = 2};
    wtex_texture *texture = test_texture(device, &desc);
    write_level(device, (wtex_texture_copy){texture}, desc.size, "abcdefghijklmnop");
    wtex_external_source source = {
        .canvas = &(wtex_canvas){texture}, .origin = {1, 0}, .flip_y = true};
    wtex_external_dest layer = {texture, .origin = {2, 0, 1}};
    wtex_external_dest mip = {texture, .mip_level = 1};
    wtex_external_dest itself = {texture};
    EXPECT_OK(wtex_copy_external_image_to_texture(device, &source, &layer, (wtex_extent){2, 2}));
    EXPECT_OK(wtex_copy_external_image_to_texture(device, &source, &mip, (wtex_extent){2, 1}));
    EXPECT_RULE(wtex_copy_external_image_to_texture(device, &source, &itself, (wtex_extent){1, 1}),
                WTEX_RULE_COPY_OVERLAP);
    CHECK_BYTES(read_level(device, (wtex_texture_copy){texture}, desc.size), "abcdefghijfgmnbc",
                16);
    CHECK_BYTES(read_level(device, (wtex_texture_copy){texture, 1}, (wtex_extent){2, 1, 2}), "bc\0",
                4);
}
