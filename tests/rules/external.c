// External images.
#include "cases.h"

#define ONE SIZE(1, 1, 1)
#define PIXELS(...) from_pixels((wtex_pixels){.data = memory, .width = 5, .height = 3, __VA_ARGS__})
#define TO(...) (&(wtex_external_dest){__VA_ARGS__})

static const wtex_pixels image = {.data = memory, .size = 60, .width = 5, .height = 3};

static wtex_status into(const wtex_texture_info *texture, const wtex_external_dest *destination,
                        wtex_external_source source, wtex_extent extent) {
    return VALIDATE(copy_external, &full, &source, NULL, destination, texture, extent);
}

static wtex_status from(wtex_external_source source, wtex_extent extent) {
    return into(RGBA, TO(0), source, extent);
}

static wtex_status from_pixels(wtex_pixels pixels) {
    return from((wtex_external_source){.pixels = &pixels}, SIZE(0, 0, 0));
}

static wtex_status from_video(wtex_video_frame video, wtex_extent extent) {
    return from((wtex_external_source){.video = &video}, extent);
}

static wtex_status to_texture(const wtex_texture_info *texture) {
    return into(texture, TO(0), (wtex_external_source){.pixels = &image}, ONE);
}

static wtex_status from_canvas(const wtex_texture_info *texture, wtex_canvas canvas,
                               const wtex_texture_info *to, wtex_extent extent) {
    return VALIDATE(copy_external, &full, &(wtex_external_source){.canvas = &canvas}, texture,
                    TO(0), to, extent);
}

#define CANVAS(texture, ...) from_canvas(texture, (wtex_canvas){__VA_ARGS__}, RGBA, ONE)

// A frame of 5x3, whose chroma is 3x2, 3x3 or 5x3, with no byte to spare.
static wtex_video_frame frame(wtex_video_format format) {
    static const size_t sizes[][3] = {
        [WTEX_VIDEO_NV12] = {15, 12},        [WTEX_VIDEO_I420] = {15, 6, 6},
        [WTEX_VIDEO_P010] = {30, 24},        [WTEX_VIDEO_I420P10] = {30, 12, 12},
        [WTEX_VIDEO_I420P12] = {30, 12, 12}, [WTEX_VIDEO_I422] = {15, 9, 9},
        [WTEX_VIDEO_I422P10] = {30, 18, 18}, [WTEX_VIDEO_I422P12] = {30, 18, 18},
        [WTEX_VIDEO_I444] = {15, 15, 15},    [WTEX_VIDEO_I444P10] = {30, 30, 30},
        [WTEX_VIDEO_I444P12] = {30, 30, 30}};
    wtex_video_frame video = {.format = format, .coded_width = 5, .coded_height = 3};
    for (int i = 0; i < 3 && sizes[format][i]; i++)
        video.planes[i] = (wtex_video_plane){memory, sizes[format][i], 0};
    return video;
}

RULE(SOURCE_COUNT) {
    wtex_video_frame video = frame(WTEX_VIDEO_NV12);
    INSIDE(from((wtex_external_source){.video = &video}, ONE));
    OUTSIDE(from((wtex_external_source){0}, ONE), "sets 0");
    OUTSIDE(from((wtex_external_source){.pixels = &image, .video = &video}, ONE), "sets 2");
}

RULE(SOURCE_STRIDE) {
    INSIDE(PIXELS(.size = 60, .bytes_per_row = 20));
    OUTSIDE(PIXELS(.size = 60, .bytes_per_row = 19), "bytes_per_row is 19, but a row has 20 bytes");
    OUTSIDE(PIXELS(.size = 60, .bytes_per_row = 15), "exactly 3/4");
    wtex_video_frame video = frame(WTEX_VIDEO_NV12);
    video.planes[1].bytes_per_row = 5;
    OUTSIDE(from_video(video, ONE), "video.planes[1].bytes_per_row is 5, but a row has 6");
}

RULE(SOURCE_DATA) {
    static const size_t channels[] = {4, 4, 3, 1, 2}, bytes[] = {1, 2, 2, 4};
    for (wtex_channels order = 0; order < COUNT_OF(channels); order++) {
        for (wtex_channel_type type = 0; type < COUNT_OF(bytes); type++) {
            size_t size = 15 * channels[order] * bytes[type];
            INSIDE(PIXELS(.size = size, .channels = order, .type = type));
            OUTSIDE(PIXELS(.size = size - 1, .channels = order, .type = type), "pixels needs");
        }
    }
    INSIDE(PIXELS(.size = 66, .bytes_per_row = 23));
    OUTSIDE(PIXELS(.size = 65, .bytes_per_row = 23), "needs 66 bytes");
    OUTSIDE(PIXELS(.size = 45), "exactly 3/4");
    OUTSIDE(PIXELS(.size = SIZE_MAX, .bytes_per_row = SIZE_MAX / 2 + 1), "pixels needs");
    OUTSIDE(from_pixels((wtex_pixels){.size = 4, .width = 1, .height = 1}), "pixels.data is NULL");
    INSIDE(from_pixels((wtex_pixels){.width = 1}));
    INSIDE(from_pixels((wtex_pixels){.height = 1}));
    for (wtex_video_format format = 0; format <= WTEX_VIDEO_I444P12; format++) {
        wtex_video_frame video = frame(format);
        INSIDE(from_video(video, SIZE(5, 3, 1)));
        for (int i = 0; i < 3 && video.planes[i].data; i++) {
            video.planes[i].size--;
            OUTSIDE(from_video(video, ONE), "video.planes[");
            video.planes[i].size++;
        }
        video.alpha_plane = video.planes[0];
        INSIDE(from_video(video, ONE));
        video.alpha_plane.size--;
        OUTSIDE(from_video(video, ONE), "video.alpha_plane needs");
        video.alpha_plane.data = NULL;
        OUTSIDE(from_video(video, ONE), "video.alpha_plane.data is NULL");
    }
}

RULE(SOURCE_BOUNDS) {
    wtex_external_source source = {.pixels = &image, .origin = {1, 2}};
    INSIDE(from(source, SIZE(4, 1, 1)));
    OUTSIDE(from(source, SIZE(5, 1, 1)), "the source is 5x3, but 5x1 at origin (1, 2)");
    OUTSIDE(from(source, SIZE(4, 2, 1)), "4x2");
    OUTSIDE(from(source, SIZE(UINT32_MAX, 1, 1)), "4294967295");
    // It comes before the destination's validation errors.
    OUTSIDE(into(TEXTURE(.usage = SRC), TO(0), source, SIZE(5, 1, 1)), "5x1");

    wtex_video_frame video = frame(WTEX_VIDEO_I420);
    video.visible_rect = (wtex_rect){1, 1, 3, 2};
    INSIDE(from_video(video, SIZE(3, 2, 1)));
    OUTSIDE(from_video(video, SIZE(4, 2, 1)), "the source is 3x2");
    video.rotation = -90;
    INSIDE(from_video(video, SIZE(2, 3, 1)));
    OUTSIDE(from_video(video, SIZE(3, 2, 1)), "the source is 2x3");
    const wtex_texture_info *bc =
        TEXTURE(.format = WTEX_FORMAT_BC1_RGBA_UNORM, .mip_level_count = 4);
    INSIDE(from_canvas(bc, (wtex_canvas){.mip_level = 3}, RGBA, SIZE(2, 2, 1)));
    OUTSIDE(from_canvas(bc, (wtex_canvas){.mip_level = 3}, RGBA, SIZE(3, 2, 1)), "is 2x2");
}

RULE(SOURCE_DEPTH) {
    const wtex_external_source source = {.pixels = &image};
    INSIDE(from(source, SIZE(1, 1, 0)));
    INSIDE(from(source, SIZE(1, 1, 1)));
    OUTSIDE(from(source, SIZE(1, 1, 2)), "depth_or_array_layers is 2");
}

RULE(VIDEO_VISIBLE_RECT) {
    static const wtex_rect bad[] = {{1, 1, 5, 2}, {1, 1, 4, 3}, {1, 1, 0, 2},
                                    {1, 1, 4, 0}, {0, 1, 0, 0}, {UINT32_MAX, 0, 2, 2}};
    wtex_video_frame video = frame(WTEX_VIDEO_NV12);
    video.visible_rect = (wtex_rect){1, 1, 4, 2};
    INSIDE(from_video(video, ONE));
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        video.visible_rect = bad[i];
        OUTSIDE(from_video(video, ONE), "coded 5x3");
    }
}

RULE(VIDEO_HDR) {
    wtex_video_frame video = frame(WTEX_VIDEO_P010);
    video.transfer = WTEX_TRANSFER_PQ;
    video.peak_nits = 10000;
    INSIDE(from_video(video, ONE));
    video.peak_nits++;
    OUTSIDE(from_video(video, ONE), "video.peak_nits is 10001");
    INSIDE(PIXELS(.size = 60, .peak_nits = 10000));
    OUTSIDE(PIXELS(.size = 60, .peak_nits = 10001), "pixels.peak_nits is 10001");
}

RULE(VIDEO_ROTATION) {
    wtex_video_frame video = frame(WTEX_VIDEO_NV12);
    for (video.rotation = -450; video.rotation <= 450; video.rotation += 90)
        INSIDE(from_video(video, ONE));
    video.rotation = 1;
    OUTSIDE(from_video(video, ONE), "video.rotation is 1 degrees");
    video.rotation = INT32_MIN;
    OUTSIDE(from_video(video, ONE), "is -2147483648");
}

RULE(CANVAS_FORMAT) {
    INSIDE(CANVAS(OF_FORMAT(RG8_SNORM), 0));
    OUTSIDE(CANVAS(OF_FORMAT(RG8_SINT), 0), "the canvas has format rg8sint");
    OUTSIDE(CANVAS(OF_FORMAT(DEPTH32_FLOAT), 0), "depth32float");
}

RULE(CANVAS_LAYER) {
    INSIDE(CANVAS(TEXTURE(.size = {4, 4, 3}), .layer = 2));
    OUTSIDE(CANVAS(TEXTURE(.size = {4, 4, 3}), .layer = 3), "layers 0 to 2, but layer is 3");
}

RULE(EXTERNAL_DIMENSION) {
    INSIDE(to_texture(TEXTURE(.size = {4, 4, 3})));
    OUTSIDE(to_texture(TEXTURE(.dimension = WTEX_DIMENSION_3D)), "the destination is 3D");
    OUTSIDE(CANVAS(TEXTURE(.dimension = WTEX_DIMENSION_1D), 0), "the canvas is 1D");
}

RULE(EXTERNAL_FORMAT) {
    INSIDE(to_texture(OF_FORMAT(RG11B10_UFLOAT)));
    OUTSIDE(to_texture(OF_FORMAT(RGBA8_SNORM)), "rgba8snorm");
    OUTSIDE(to_texture(OF_FORMAT(RGBA8_UINT)), "rgba8uint");
    OUTSIDE(to_texture(OF_FORMAT(DEPTH16_UNORM)), "depth16unorm");
}

TEST(both_textures_obey_the_rules_of_copies) {
    const wtex_external_source source = {.pixels = &image};
    BREAKS(COPY_MULTISAMPLED, to_texture(TEXTURE(.sample_count = 4)), "the destination");
    BREAKS(COPY_MULTISAMPLED, CANVAS(TEXTURE(.sample_count = 4), 0), "the canvas");
    BREAKS(MIP_LEVEL, into(RGBA, TO(.mip_level = 1), source, ONE), "the destination");
    BREAKS(MIP_LEVEL, CANVAS(RGBA, .mip_level = 40), "the canvas");
    BREAKS(COPY_BOUNDS, into(RGBA, TO(.origin = {0, 0, 1}), source, ONE), "origin.z 1");
    const wtex_texture_info *array = TEXTURE(.size = {4, 4, 2}, .mip_level_count = 2);
    INSIDE(from_canvas(array, (wtex_canvas){.layer = 1}, array, ONE));
    INSIDE(from_canvas(array, (wtex_canvas){.mip_level = 1}, array, ONE));
    BREAKS(COPY_OVERLAP, from_canvas(array, (wtex_canvas){0}, array, ONE), "mip 0");
}
