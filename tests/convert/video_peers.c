// Video against FFmpeg and against Chromium, each the program that a variable names: WTEX_FFMPEG
// and WTEX_CHROMIUM. Differences are in 255ths, and the largest of each kind is printed.
#include "paths.h"
#include "sources.h"
#include "support/system.h"

#include <jansson.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// A frame whose planes are tight and end to end, so that other programs can read it.
typedef struct clip {
    wtex_video_frame frame;
    uint8_t *bytes;
    size_t size;
    wtex_color_space space;
    bool premultiplied;
} clip;

// Makes one plane at the end of the clip's bytes. It repeats its first `period` samples, if not 0.
static wtex_video_plane add_plane(clip *video, size_t samples, size_t period) {
    const video_format *format = &video_formats[video->frame.format];
    uint8_t *data = video->bytes + video->size;
    for (size_t i = 0; i < samples; i++) {
        uint32_t code = below(1U << format->bits)
                        << (video->frame.format == WTEX_VIDEO_P010 ? 6 : 0);
        memcpy(data + i * format->bytes,
               period && i >= period ? data + i % period * format->bytes : (uint8_t *)&code,
               format->bytes);
    }
    video->size += samples * format->bytes;
    return (wtex_video_plane){data, samples * format->bytes};
}

// Luma and alpha are noise over all codes. So is chroma, which shows any difference in siting,
// unless `flat`.
static clip make_clip(wtex_video_frame frame, bool flat, bool alpha) {
    const video_format *format = &video_formats[frame.format];
    size_t pixels = (size_t)frame.coded_width * frame.coded_height;
    size_t chroma = (size_t)((frame.coded_width + format->across - 1) / format->across) *
                    ((frame.coded_height + format->down - 1) / format->down);
    if (!frame.visible_rect.width)
        frame.visible_rect = (wtex_rect){0, 0, frame.coded_width, frame.coded_height};
    clip video = {frame, test_alloc(pixels * 8)};
    video.frame.planes[0] = add_plane(&video, pixels, 0);
    size_t together = 2 / format->chroma_planes;
    for (size_t i = 1; i <= format->chroma_planes; i++)
        video.frame.planes[i] = add_plane(&video, chroma * together, flat ? together : 0);
    if (alpha)
        video.frame.alpha_plane = add_plane(&video, pixels, 0);
    return video;
}

// wtex's result, as RGBA floats.
static const float *convert(const clip *video) {
    wtex_rect visible = video->frame.visible_rect;
    bool sideways = video->frame.rotation % 180;
    copy job = {{.video = &video->frame},
                {.color_space = video->space, .premultiplied_alpha = video->premultiplied},
                WTEX_FORMAT_RGBA32_FLOAT,
                sideways ? visible.height : visible.width,
                sideways ? visible.width : visible.height};
    return (const void *)convert_on_cpu(&job);
}

static const char *program(const char *variable) {
    const char *name = getenv(variable);
    if (!name || !*name)
        test_skip("%s does not name the program to compare with", variable);
    return name;
}

// The name of a new file with these contents, removed when the case ends.
static char *temporary(const void *bytes, size_t size) {
    char *name = test_temporary_path("video");
    test_write_file(name, bytes, size);
    return name;
}

// Runs a program, and returns the `size` bytes that it leaves in `output`.
static const float *run(const char *const *arguments, const char *output, size_t size) {
    test_outcome outcome = test_run_program(arguments);
    CHECK_MSG(outcome.exit_code == 0, "%s failed: %s", arguments[0], outcome.output);
    float *result = test_alloc(size + 1);
    FILE *file = test_open_file(output, "rb");
    CHECK(file);
    size_t got = fread(result, 1, size + 1, file);
    fclose(file);
    CHECK_EQ(got, size);
    return result;
}

static void report(const char *what, double largest, double allowed) {
    printf("video: %s differs by at most %.4f\n", what, largest * 255);
    CHECK_MSG(largest * 255 <= allowed, "%s differs by %g, over %g", what, largest * 255, allowed);
}

// The frame through FFmpeg's zscale filter, which works in floats: planes of G, B and R. `more`
// has further options of that filter, and may go on with other filters.
static const float *through_ffmpeg(const clip *video, const char *more) {
    const wtex_video_frame *frame = &video->frame;
    const char *layout = video_formats[frame->format].ffmpeg_name;
    char size[32];
    char filter[512];
    snprintf(size, sizeof size, "%ux%u", frame->coded_width, frame->coded_height);
    snprintf(filter, sizeof filter,
             "format=%s,zscale=filter=bilinear:chromalin=%s:matrixin=%s:rangein=%s%s,"
             "format=gbrpf32le%s%s",
             frame->format == WTEX_VIDEO_P010   ? "yuv420p10le"
             : frame->format == WTEX_VIDEO_NV12 ? "yuv420p"
                                                : layout,
             (const char *[]){"center", "left", "topleft"}[frame->chroma_siting],
             (const char *[]){"709", "170m", "2020_ncl"}[frame->matrix],
             frame->full_range ? "full" : "limited", more,
             (const char *[]){"", ",transpose=clock", ",hflip,vflip",
                              ",transpose=cclock"}[frame->rotation / 90],
             frame->flip ? ",hflip" : "");
    const char *input = temporary(video->bytes, video->size);
    const char *output = temporary("", 0);
    return run((const char *[]){program("WTEX_FFMPEG"), "-nostdin", "-y", "-v", "error", "-f",
                                "rawvideo", "-pix_fmt", layout, "-s", size, "-i", input, "-vf",
                                filter, "-f", "rawvideo", output, NULL},
               output, (size_t)frame->coded_width * frame->coded_height * 12);
}

// Each format in turn, and with it each matrix and range.
#define KINDS (VIDEO_FORMATS * 6)
static wtex_video_frame kind(uint32_t index, uint32_t width, uint32_t height) {
    return (wtex_video_frame){(wtex_video_format)(index % VIDEO_FORMATS), width, height,
                              .matrix = (wtex_video_matrix)(index % 3), .full_range = index % 2};
}

TEST(frames_match_ffmpeg) {
    double largest = 0;
    for (uint32_t i = 0; i < KINDS; i++) {
        wtex_video_frame frame = kind(i, 128, 96);
        frame.chroma_siting = (wtex_chroma_siting)(i / VIDEO_FORMATS / 2);
        frame.rotation = (int32_t)below(4) * 90;
        frame.flip = below(2);
        clip video = make_clip(frame, false, false); // zscale takes alpha to have limited range
        const float *theirs = through_ffmpeg(&video, "");
        const float *ours = convert(&video);
        size_t count = (size_t)128 * 96;
        for (size_t j = 0; j < count * 3; j++) {
            double value = fmin(1, fmax(0, theirs[j]));
            largest = fmax(largest, fabs(value - ours[j % count * 4 + (j / count + 1) % 3]));
        }
    }
    report("FFmpeg's zscale", largest, 0.01);
}

// Sets all of a clip's chroma, in 8-bit codes, and keeps its luma from `low` to `high`.
static void tint(clip *video, uint32_t u, uint32_t v, uint32_t low, uint32_t high) {
    const video_format *format = &video_formats[video->frame.format];
    size_t luma = video->frame.planes[0].size / format->bytes;
    size_t chroma = video->frame.planes[1].size / format->bytes * format->chroma_planes;
    uint32_t unit = 1U << (format->bits - 8);
    for (size_t i = 0; i < luma + chroma; i++) {
        bool second = format->chroma_planes == 1 ? (i - luma) % 2 : i - luma >= chroma / 2;
        uint32_t code =
            i < luma ? low * unit + below((high - low + 1) * unit) : (second ? v : u) * unit;
        memcpy(video->bytes + i * format->bytes, &code, format->bytes);
    }
}

// In linear light, as a part of the brightest channel. zscale raises each channel of HLG to the
// power 1.2 where BT.2100 raises luminance, so HLG is compared on greys.
TEST_LOOP(hdr_light_matches_ffmpeg, 2) {
    wtex_video_frame frame = {WTEX_VIDEO_I444P10,
                              128,
                              96,
                              .matrix = WTEX_MATRIX_BT2020,
                              .primaries = WTEX_PRIMARIES_BT2020,
                              .transfer = _i ? WTEX_TRANSFER_HLG : WTEX_TRANSFER_PQ};
    clip video = make_clip(frame, true, false);
    video.space = WTEX_COLOR_SPACE_SRGB_LINEAR;
    tint(&video, _i ? 128 : 120, _i ? 128 : 140, 40, 210);
    const float *theirs =
        through_ffmpeg(&video, _i ? ":tin=arib-std-b67:pin=2020:t=linear:p=709:npl=203:agamma=0"
                                  : ":tin=smpte2084:pin=2020:t=linear:p=709:npl=203:agamma=0");
    const float *ours = convert(&video);
    double largest = 0;
    for (size_t i = 0, count = (size_t)128 * 96; i < count * 3; i++) {
        const float *pixel = ours + i % count * 4;
        double gap = fabsf(theirs[i] - pixel[(i / count + 1) % 3]) / fmaxf(pixel[0], pixel[1]);
        largest = gap > largest ? gap : largest;
    }
    report(_i ? "FFmpeg's HLG" : "FFmpeg's PQ", largest, 0.03);
}

static json_t *browser_frame(const clip *video) {
    const wtex_video_frame *f = &video->frame;
    const wtex_rect *r = &f->visible_rect;
    const char *name = video_formats[f->format].name;
    char format[16];
    snprintf(format, sizeof format, "%.4s%s%s", name, f->alpha_plane.data ? "A" : "", name + 4);
    json_t *bytes = json_array();
    for (size_t i = 0; i < video->size; i++)
        json_array_append_new(bytes, json_integer(video->bytes[i]));
    return json_pack(
        "{s{ss si si si sb s{si si si si} s{ss ss ss sb}} so ss sb}", "init", "format", format,
        "codedWidth", f->coded_width, "codedHeight", f->coded_height, "rotation", f->rotation,
        "flip", f->flip, "visibleRect", "x", r->x, "y", r->y, "width", r->width, "height",
        r->height, "colorSpace", "matrix",
        (const char *[]){"bt709", "smpte170m", "bt2020-ncl"}[f->matrix], "primaries",
        (const char *[]){"bt709", "bt470bg", "smpte170m", "bt2020", "smpte432"}[f->primaries],
        "transfer", f->transfer ? "iec61966-2-1" : "bt709", "fullRange", f->full_range, "data",
        bytes, "colorSpace", video->space ? "display-p3" : "srgb", "premultipliedAlpha",
        video->premultiplied);
}

// The clips' largest difference from Chromium.
static double differ_from_chromium(const clip *clips, size_t count) {
    const char *browser = program("WTEX_CHROMIUM");
    json_t *list = json_array();
    size_t floats = 0;
    for (size_t i = 0; i < count; i++) {
        json_array_append_new(list, browser_frame(&clips[i]));
        floats +=
            (size_t)4 * clips[i].frame.visible_rect.width * clips[i].frame.visible_rect.height;
    }
    const char *input = temporary("", 0);
    const char *output = temporary("", 0);
    int failed = json_dump_file(list, input, JSON_COMPACT);
    json_decref(list);
    CHECK(!failed);
    const float *theirs =
        run((const char *[]){"node", CHROMIUM_SCRIPT, browser, input, output, NULL}, output,
            floats * 4);

    double largest = 0;
    for (size_t i = 0; i < count; i++) {
        const float *ours = convert(&clips[i]);
        wtex_rect visible = clips[i].frame.visible_rect;
        for (size_t j = 0; j < (size_t)4 * visible.width * visible.height; j++) {
            double gap = fabsf(*theirs++ - ours[j]);
            largest = gap > largest ? gap : largest; // gcc 12 for Arm crashes on fmax here
        }
    }
    return largest;
}

// The kind after `index` whose format a browser has, with 8 bits or more, turned at random.
static wtex_video_frame browser_kind(uint32_t *index, bool wide, uint32_t width, uint32_t height) {
    const video_format *format;
    do
        format = &video_formats[++*index % VIDEO_FORMATS];
    while (!format->name || (format->bits > 8) != wide);
    wtex_video_frame frame = kind(*index, width, height);
    frame.rotation = (int32_t)below(4) * 90;
    frame.flip = below(2);
    return frame;
}

// Chromium rounds R'G'B' to 8 bits. Half of the frames are cropped, and half have odd sides.
TEST(frames_of_8_bits_match_chromium) {
    clip clips[96];
    for (uint32_t i = 0, index = 0; i < COUNT_OF(clips); i++) {
        uint32_t odd = i / 24 % 2;
        wtex_video_frame frame = browser_kind(&index, false, 48 + odd, 32 + odd);
        if (i >= 48)
            frame.visible_rect = (wtex_rect){4, 2, 36 + odd, 20 + odd};
        clips[i] = make_clip(frame, false, false);
    }
    report("Chromium, on 8 bits,", differ_from_chromium(clips, COUNT_OF(clips)), 0.6);
}

// Chromium takes these through libyuv, which does not blend chroma and caps the weight of U in blue
// at 2. So the chroma is flat, and U is near its middle. Its other weights have 6 bits. It also
// premultiplies in 8 bits, so the frames with alpha are compared premultiplied.
TEST_LOOP(deep_and_translucent_frames_match_chromium, 2) {
    clip clips[72];
    for (uint32_t i = 0, index = 0; i < COUNT_OF(clips); i++) {
        wtex_video_frame frame;
        do // a browser has no alpha beside interleaved chroma, and Chromium none of 12 bits
            frame = browser_kind(&index, !_i || i % 2, 48, 32);
        while (_i && (frame.format == WTEX_VIDEO_NV12 || video_formats[frame.format].bits == 12));
        clips[i] = make_clip(frame, true, _i);
        clips[i].premultiplied = true;
        tint(&clips[i], 124 + below(9), below(256), 0, 255);
    }
    report(_i ? "Chromium, with alpha," : "Chromium, on 10 and 12 bits,",
           differ_from_chromium(clips, COUNT_OF(clips)), 4);
}

// Chromium converts after it has rounded, which a steep part of the curve magnifies. So the colours
// are mild and not dark.
TEST(primaries_and_transfers_match_chromium) {
    clip clips[20];
    for (uint32_t i = 0; i < 20; i++) {
        wtex_video_frame frame = kind(0, 48, 32);
        frame.primaries = (wtex_video_primaries)(i % 5);
        frame.transfer = (wtex_video_transfer)(i / 10);
        clips[i] = make_clip(frame, true, false);
        clips[i].space = (wtex_color_space)(i % 2);
        tint(&clips[i], 116 + below(25), 116 + below(25), 100, 235);
    }
    report("Chromium, across primaries,", differ_from_chromium(clips, 20), 2);
}
