// Mipmap options, blits, canvas copies as commands, and a frame's bindings.
#include "cases.h"

#include <math.h>

static wtex_mipmap_options resolved;
static wtex_rect rects[2];

#define MIPMAPS(texture, ...)                                                                      \
    VALIDATE(mipmap_options, &encoder, texture, &(wtex_mipmap_options){__VA_ARGS__}, &resolved)
#define REGION(...) (&(wtex_blit_region){.texture = NULL, __VA_ARGS__})
#define ALL REGION(.layer = 0)
#define ARRAY TEXTURE(.size = {16, 8, 3}, .mip_level_count = 4)

static wtex_status blit(const wtex_texture_info *from, const wtex_blit_region *source,
                        const wtex_texture_info *to, const wtex_blit_region *destination) {
    return VALIDATE(blit, &encoder, source, from, destination, to, rects);
}

RULE(MIPMAP_RANGE) {
    INSIDE(MIPMAPS(ARRAY, 1, 0, 2, UINT32_MAX));
    CHECK_EQ(resolved.mip_level_count, 3);
    CHECK_EQ(resolved.array_layer_count, 1);
    INSIDE(MIPMAPS(ARRAY, 3, 1, 0, 3));
    OUTSIDE(MIPMAPS(ARRAY, 4), "base_mip_level is 4");
    OUTSIDE(MIPMAPS(ARRAY, 1, 4), "mip_level_count 4 = 5");
    OUTSIDE(MIPMAPS(ARRAY, 0, 0, 3), "base_array_layer is 3");
    OUTSIDE(MIPMAPS(ARRAY, 0, 0, 2, UINT32_MAX - 2), "4294967295");
    OUTSIDE(MIPMAPS(TEXTURE(.size = {4, 4, 4}, .dimension = WTEX_DIMENSION_3D), 0, 0, 1), "0 to 0");
}

RULE(MIPMAP_CUTOFF) {
    INSIDE(MIPMAPS(RGBA, .alpha_cutoff = 1));
    OUTSIDE(MIPMAPS(RGBA, .alpha_cutoff = 128), "128");
    OUTSIDE(MIPMAPS(RGBA, .alpha_cutoff = -0.5F), "-0.5");
    OUTSIDE(MIPMAPS(RGBA, .alpha_cutoff = NAN), "alpha_cutoff");
}

RULE(MIPMAP_NORMALS) {
    INSIDE(MIPMAPS(OF_FORMAT(RG8_UNORM), .normals = WTEX_NORMALS_BIASED));
    INSIDE(MIPMAPS(OF_FORMAT(RG16_FLOAT), .normals = WTEX_NORMALS_SIGNED));
    OUTSIDE(MIPMAPS(OF_FORMAT(R8_UNORM), .normals = WTEX_NORMALS_BIASED), "two channels");
    OUTSIDE(MIPMAPS(OF_FORMAT(RGBA8_UNORM_SRGB), .normals = WTEX_NORMALS_BIASED), "sRGB");
    OUTSIDE(MIPMAPS(RGBA, .normals = WTEX_NORMALS_SIGNED), "WTEX_NORMALS_BIASED");
    OUTSIDE(MIPMAPS(OF_FORMAT(RG11B10_UFLOAT), .normals = WTEX_NORMALS_SIGNED), "negative");
    OUTSIDE(MIPMAPS(OF_FORMAT(RGB9E5_UFLOAT), .normals = WTEX_NORMALS_SIGNED), "negative");
    BREAKS(UNKNOWN_ENUM, MIPMAPS(RGBA, .normals = (wtex_normals)3), "options.normals");
}

RULE(BLIT_DIMENSION) {
    INSIDE(blit(ARRAY, ALL, RGBA, ALL));
    OUTSIDE(blit(TEXTURE(.size = {4, 4, 4}, .dimension = WTEX_DIMENSION_3D), ALL, RGBA, ALL), "3D");
    OUTSIDE(blit(RGBA, ALL, TEXTURE(.size = {4, 1}, .dimension = WTEX_DIMENSION_1D), ALL), "1D");
}

RULE(BLIT_FORMAT) {
    INSIDE(blit(OF_FORMAT(BC1_RGBA_UNORM), ALL, OF_FORMAT(RGB9E5_UFLOAT), ALL));
    OUTSIDE(blit(RGBA, ALL, OF_FORMAT(BC1_RGBA_UNORM), ALL), "uncompressed");
    OUTSIDE(blit(OF_FORMAT(RGBA8_UINT), ALL, RGBA, ALL), "rgba8uint");
    OUTSIDE(blit(RGBA, ALL, OF_FORMAT(DEPTH16_UNORM), ALL), "depth16unorm");
}

RULE(BLIT_REGION) {
    INSIDE(blit(ARRAY, REGION(.mip_level = 1, .layer = 2), RGBA, REGION(.rect = {15, 1, 1, 15})));
    CHECK(rects[0].width == 8 && rects[0].height == 4 && rects[1].x == 15);
    OUTSIDE(blit(ARRAY, REGION(.layer = 3), RGBA, ALL), "layer is 3");
    OUTSIDE(blit(RGBA, ALL, RGBA, REGION(.rect = {15, 1, 2, 15})), "2x15 at (15, 1)");
    OUTSIDE(blit(RGBA, REGION(.rect = {0, UINT32_MAX, 1, 2}), RGBA, ALL), "16x16");
    OUTSIDE(blit(RGBA, REGION(.rect = {0, 0, 0, 2}), RGBA, ALL), "empty");
    OUTSIDE(blit(RGBA, REGION(.rect = {0, 0, 2, 0}), RGBA, ALL), "empty");
}

TEST(a_blit_shares_the_rules_of_copies) {
    const wtex_texture_info *array = ARRAY;
    INSIDE(blit(array, ALL, array, REGION(.layer = 1)));
    INSIDE(blit(RGBA, ALL, TEXTURE(.usage = RENDER), ALL));
    INSIDE(blit(RGBA, ALL, TEXTURE(.usage = DST), ALL));
    BREAKS(COPY_OVERLAP, blit(array, ALL, array, ALL), "overlap");
    BREAKS(MIP_LEVEL, blit(array, REGION(.mip_level = 4), RGBA, ALL), "is 4");
    BREAKS(COPY_MULTISAMPLED, blit(TEXTURE(.sample_count = 4), ALL, RGBA, ALL), "resolve");
    BREAKS(TEXTURE_USAGE, blit(TEXTURE(.usage = SRC), ALL, RGBA, ALL), "TEXTURE_BINDING");
    BREAKS(TEXTURE_USAGE, blit(RGBA, ALL, TEXTURE(.usage = SAMPLED), ALL), "COPY_DST");
    BREAKS(TEXTURE_USAGE, blit(RGBA, ALL, TEXTURE(.usage = RENDER | TRANSIENT), ALL), "COPY_DST");
    BREAKS(NULL_ARGUMENT, blit(RGBA, NULL, RGBA, ALL), "source is");
    BREAKS(NULL_ARGUMENT, blit(NULL, ALL, RGBA, ALL), "source.texture");
    BREAKS(NULL_ARGUMENT, blit(RGBA, ALL, RGBA, NULL), "destination is");
    BREAKS(NULL_ARGUMENT, blit(RGBA, ALL, NULL, ALL), "destination.texture");
}

static wtex_status copy_canvas(const wtex_encoder_info *with, const wtex_external_source *source,
                               const wtex_texture_info *to) {
    return VALIDATE(copy_canvas, with, source, RGBA, &(wtex_external_dest){0}, to, SIZE(4, 4, 1));
}

// As for any command, a texture that is destroyed is found by the submit.
TEST(a_canvas_copy_in_an_encoder_is_a_command) {
    const wtex_external_source source = {.canvas = &(wtex_canvas){0}};
    wtex_texture_info *screen = RGBA, *destroyed = RGBA;
    screen->swapchain = destroyed->destroyed = true;
    INSIDE(copy_canvas(&encoder, &source, destroyed));
    INSIDE(copy_canvas(&frame_encoder, &source, screen));
    BREAKS(SWAPCHAIN_OUTSIDE_FRAME, copy_canvas(&encoder, &source, screen), "swapchain");
    BREAKS(NULL_ARGUMENT, copy_canvas(&encoder, NULL, RGBA), "source is");
    BREAKS(NULL_ARGUMENT, copy_canvas(&encoder, &(wtex_external_source){0}, RGBA), "source.canvas");
}

RULE(FRAME_MIPMAPS) {
    wtex_encoder_info allowed = frame_encoder;
    INSIDE(VALIDATE(allow_bindings, &allowed));
    allowed.may_bind = true;
    INSIDE(VALIDATE(binding, &allowed));
    INSIDE(VALIDATE(binding, &encoder));
    OUTSIDE(VALIDATE(binding, &frame_encoder), "wtex_encoder_allow_bindings");
}

TEST(a_finished_encoder_takes_no_blit_canvas_copy_or_shader) {
    wtex_encoder_info done = encoder;
    done.finished = true;
    BREAKS(ENCODER_FINISHED, VALIDATE(blit, &done, ALL, RGBA, ALL, RGBA, rects), "finished");
    BREAKS(ENCODER_FINISHED,
           copy_canvas(&done, &(wtex_external_source){.canvas = &(wtex_canvas){0}}, RGBA),
           "finished");
    BREAKS(ENCODER_FINISHED, VALIDATE(binding, &done), "finished");
}
