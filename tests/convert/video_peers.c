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
} clip;

// Luma is noise over all codes. So is chroma, which shows any difference in siting, unless `flat`.
static clip make_clip(wtex_video_frame frame, bool flat) {
    size_t sample = frame.format == WTEX_VIDEO_P010 ? 2 : 1;
    size_t luma = sample * frame.coded_width * frame.coded_height;
    size_t chroma = sample * 2 * ((frame.coded_width + 1) / 2) * ((frame.coded_height + 1) / 2);
    uint8_t *bytes = test_random_bytes(luma + chroma);
    for (size_t i = 0; sample == 2 && i < luma + chroma; i += 2)
        bytes[i] &= 0xC0;
    for (size_t i = 2 * sample; flat && i < chroma; i++)
        bytes[luma + i] = bytes[luma + i % (2 * sample)];
    size_t planes = frame.format == WTEX_VIDEO_I420 ? 2 : 1;
    frame.planes[0] = (wtex_video_plane){bytes, luma};
    for (size_t i = 0; i < planes; i++)
        frame.planes[1 + i] = (wtex_video_plane){bytes + luma + i * chroma / 2, chroma / planes};
    if (!frame.visible_rect.width)
        frame.visible_rect = (wtex_rect){0, 0, frame.coded_width, frame.coded_height};
    return (clip){frame, bytes, luma + chroma};
}

// wtex's result, as RGBA floats.
static const float *convert(const clip *video) {
    copy job = {{.video = &video->frame},
                {.color_space = video->space},
                WTEX_FORMAT_RGBA32_FLOAT,
                video->frame.visible_rect.width,
                video->frame.visible_rect.height};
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
    FILE *file = test_open_file(name, "wb");
    CHECK_MSG(file, "cannot make %s", name);
    bool written = !size || fwrite(bytes, 1, size, file) == size;
    fclose(file);
    CHECK(written);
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

// The largest difference from FFmpeg's zscale filter, which works in floats.
static double differ_from_ffmpeg(const clip *video) {
    const wtex_video_frame *frame = &video->frame;
    char size[32];
    char filter[256];
    snprintf(size, sizeof size, "%ux%u", frame->coded_width, frame->coded_height);
    snprintf(
        filter, sizeof filter,
        "format=%s,zscale=filter=bilinear:chromalin=center:matrixin=%s:rangein=%s,format=gbrpf32le",
        frame->format == WTEX_VIDEO_P010 ? "yuv420p10le" : "yuv420p",
        (const char *[]){"709", "170m", "2020_ncl"}[frame->matrix],
        frame->full_range ? "full" : "limited");
    const char *layout = (const char *[]){"nv12", "yuv420p", "p010le"}[frame->format];
    const char *input = temporary(video->bytes, video->size);
    const char *output = temporary("", 0);
    size_t count = (size_t)frame->coded_width * frame->coded_height;
    const float *theirs =
        run((const char *[]){program("WTEX_FFMPEG"), "-nostdin", "-y", "-v", "error", "-f",
                             "rawvideo", "-pix_fmt", layout, "-s", size, "-i", input, "-vf", filter,
                             "-f", "rawvideo", output, NULL},
            output, count * 12);
    const float *ours = convert(video);
    double largest = 0;
    for (size_t i = 0; i < count * 3; i++) {
        double value = fmin(1, fmax(0, theirs[i]));
        largest = fmax(largest, fabs(value - ours[i % count * 4 + (i / count + 1) % 3]));
    }
    return largest;
}

// Each format, matrix and range, by number.
#define KINDS 18
static wtex_video_frame kind(uint32_t index, uint32_t width, uint32_t height) {
    return (wtex_video_frame){(wtex_video_format)(index % 3), width, height,
                              .matrix = (wtex_video_matrix)(index / 3 % 3),
                              .full_range = index / 9 % 2};
}

TEST(frames_match_ffmpeg) {
    double largest = 0;
    for (uint32_t i = 0; i < KINDS; i++) {
        clip video = make_clip(kind(i, 128, 96), false);
        largest = fmax(largest, differ_from_ffmpeg(&video));
    }
    report("FFmpeg's zscale", largest, 0.01);
}

// A VideoFrame has no P010, so that goes as I420P10: planar, with the samples in the low bits.
static json_t *browser_bytes(const clip *video) {
    json_t *list = json_array();
    bool wide = video->frame.format == WTEX_VIDEO_P010;
    size_t luma = video->frame.planes[0].size / 2;
    size_t half = video->frame.planes[1].size / 4;
    for (size_t i = 0; i < video->size; i++) {
        int byte = video->bytes[i];
        if (wide) {
            size_t word = i / 2;
            word = word < luma ? word : luma + (word - luma) % half * 2 + (word - luma) / half;
            int code = video->bytes[word * 2] >> 6 | video->bytes[word * 2 + 1] << 2;
            byte = i % 2 ? code >> 8 : code & 255;
        }
        json_array_append_new(list, json_integer(byte));
    }
    return list;
}

static json_t *browser_frame(const clip *video) {
    const wtex_video_frame *f = &video->frame;
    const wtex_rect *r = &f->visible_rect;
    return json_pack(
        "{s{ss si si s{si si si si} s{ss ss ss sb}} so ss}", "init", "format",
        (const char *[]){"NV12", "I420", "I420P10"}[f->format], "codedWidth", f->coded_width,
        "codedHeight", f->coded_height, "visibleRect", "x", r->x, "y", r->y, "width", r->width,
        "height", r->height, "colorSpace", "matrix",
        (const char *[]){"bt709", "smpte170m", "bt2020-ncl"}[f->matrix], "primaries",
        (const char *[]){"bt709", "bt470bg", "smpte170m", "bt2020", "smpte432"}[f->primaries],
        "transfer", f->transfer ? "iec61966-2-1" : "bt709", "fullRange", f->full_range, "data",
        browser_bytes(video), "colorSpace", video->space ? "display-p3" : "srgb");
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

// Chromium rounds R'G'B' to 8 bits. Half of the frames are cropped, and half have odd sides.
TEST(frames_of_8_bits_match_chromium) {
    clip clips[KINDS * 4];
    size_t count = 0;
    for (uint32_t i = 0; i < KINDS * 4; i++) {
        uint32_t odd = i / KINDS % 2;
        wtex_video_frame frame = kind(i, 48 + odd, 32 + odd);
        if (i >= KINDS * 2)
            frame.visible_rect = (wtex_rect){4, 2, 36 + odd, 20 + odd};
        if (frame.format != WTEX_VIDEO_P010)
            clips[count++] = make_clip(frame, false);
    }
    report("Chromium, on 8 bits,", differ_from_chromium(clips, count), 0.6);
}

// Sets the top 8 bits of all of an interleaved clip's chroma.
static void tint(clip *video, uint8_t u, uint8_t v) {
    size_t sample = video->frame.format == WTEX_VIDEO_P010 ? 2 : 1;
    for (size_t i = 0; i < video->frame.planes[1].size / sample; i++)
        video->bytes[video->frame.planes[0].size + (i + 1) * sample - 1] = i % 2 ? v : u;
}

// Chromium takes 10-bit frames through libyuv, which does not blend chroma and caps the weight of U
// in blue at 2. So the chroma is flat, and U is near its middle. Its other weights have 6 bits.
TEST(frames_of_10_bits_match_chromium) {
    clip clips[KINDS];
    for (uint32_t i = 0; i < KINDS; i++) {
        clips[i] = make_clip(kind(i * 3 + WTEX_VIDEO_P010, 48, 32), true);
        tint(&clips[i], (uint8_t)(124 + below(9)), (uint8_t)below(256));
    }
    report("Chromium, on 10 bits,", differ_from_chromium(clips, KINDS), 4);
}

// Chromium converts after it has rounded, which a steep part of the curve magnifies. So the colours
// are mild and not dark.
TEST(primaries_and_transfers_match_chromium) {
    clip clips[20];
    for (uint32_t i = 0; i < 20; i++) {
        wtex_video_frame frame = kind(0, 48, 32);
        frame.primaries = (wtex_video_primaries)(i % 5);
        frame.transfer = (wtex_video_transfer)(i / 10);
        clips[i] = make_clip(frame, true);
        clips[i].space = (wtex_color_space)(i % 2);
        tint(&clips[i], (uint8_t)(116 + below(25)), (uint8_t)(116 + below(25)));
        for (size_t j = 0; j < clips[i].frame.planes[0].size; j++)
            clips[i].bytes[j] = (uint8_t)(100 + below(136));
    }
    report("Chromium, across primaries,", differ_from_chromium(clips, 20), 2);
}
