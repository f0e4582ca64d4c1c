// Tells a file's format from its first bytes.
#include "image/job.h"

#include <string.h>

enum {
    MAGIC_BYTES = 18, // enough for every signature, and for a TGA's header
    BRAND_BYTES = 64, // how far into a HEIF file its brands are looked for
    TEXT_BYTES = 1024 // how far into markup its root element is looked for
};

typedef struct format {
    const char *name, *codec;
    bool (*read)(wtex_job *job); // NULL if the build left the codec out
} format;

// READER(WTEX_HAS_X, f) is f or NULL, and names f only in the first case.
#define READER(present, function) READER_IF(present, function)
#define READER_IF(present, function) READER_IF_##present(function)
#define READER_IF_1(function) function
#define READER_IF_0(function) NULL

static const format png = {"PNG", "libpng", READER(WTEX_HAS_PNG, wtex_read_png)},
                    jpeg = {"JPEG", "libjpeg", READER(WTEX_HAS_JPEG, wtex_read_jpeg)},
                    webp = {"WebP", "libwebp", READER(WTEX_HAS_WEBP, wtex_read_webp)},
                    gif = {"GIF", "giflib", READER(WTEX_HAS_GIF, wtex_read_gif)},
                    bmp = {"BMP", "its BMP reader", READER(WTEX_HAS_BMP, wtex_read_bmp)},
                    avif = {"AVIF", "libavif", READER(WTEX_HAS_AVIF, wtex_read_avif)},
                    jxl = {"JPEG XL", "libjxl", READER(WTEX_HAS_JXL, wtex_read_jxl)},
                    exr = {"OpenEXR", "OpenEXRCore", READER(WTEX_HAS_EXR, wtex_read_exr)},
                    hdr = {"Radiance HDR", "stb_image", READER(WTEX_HAS_STB, wtex_read_hdr)},
                    tga = {"TGA", "stb_image", READER(WTEX_HAS_STB, wtex_read_tga)};

typedef struct signature {
    const char *magic; // '?' matches any byte
    size_t length;
    const char *name; // of what is not read
    const format *format;
} signature;

#define MAGIC(text) text, sizeof(text) - 1

static const signature signatures[] = {
    {MAGIC("\x89PNG"), .format = &png},
    {MAGIC("\xFF\xD8\xFF"), .format = &jpeg},
    {MAGIC("RIFF????WEBP"), .format = &webp},
    {MAGIC("GIF8"), .format = &gif},
    {MAGIC("BM?????????????\0\0\0"), .format = &bmp},
    {MAGIC("\0\0\0?ftypavi"), .format = &avif},
    {MAGIC("\xFF\x0A"), .format = &jxl},
    {MAGIC("\0\0\0\x0CJXL "), .format = &jxl},
    {MAGIC("v/1\1"), .format = &exr},
    {MAGIC("#?RADIANCE"), .format = &hdr},
    {MAGIC("#?RGBE"), .format = &hdr},
    {MAGIC("II*\0"), "a TIFF image"},
    {MAGIC("MM\0*"), "a TIFF image"},
    {MAGIC("II+\0"), "a TIFF image"},
    {MAGIC("MM\0+"), "a TIFF image"},
    {MAGIC("????ftyphe"), "a HEIC image"},
    {MAGIC("????ftypm?f1"), "a HEIF image"},
    {MAGIC("????ftyp"), "an MP4 or QuickTime file"},
    {MAGIC("\0\0\0\x0CjP  "), "a JPEG 2000 image"},
    {MAGIC("\xFF\x4F\xFF\x51"), "a JPEG 2000 image"},
    {MAGIC("\0\0\1\0"), "an ICO icon"},
    {MAGIC("8BPS"), "a Photoshop document"},
    {MAGIC("DDS "), "a DDS texture"},
    {MAGIC("\xABKTX "), "a KTX texture"},
    {MAGIC("qoif"), "a QOI image"},
    {MAGIC("P5\n"), "a PGM image"},
    {MAGIC("P6\n"), "a PPM image"},
    {MAGIC("%PDF"), "a PDF document"},
    {MAGIC("PK\3\4"), "a ZIP archive"},
    {MAGIC("\x1F\x8B"), "a gzip archive"},
    {MAGIC("data:image/"), "a data URL"},
    {MAGIC("version http"), "a Git LFS pointer"},
};

// Whether the input agrees with a signature for as long as both last.
static bool agrees(const wtex_input *input, const signature *s) {
    for (size_t i = 0; i < s->length && i < input->left; i++)
        if (s->magic[i] != '?' && (uint8_t)s->magic[i] != input->next[i])
            return false;
    return true;
}

// Whether `text` starts with `start`, which is in lower case, in either case.
static bool starts_with(const char *text, const char *start) {
    for (; *start; text++, start++)
        if ((*text >= 'A' && *text <= 'Z' ? *text - 'A' + 'a' : *text) != *start)
            return false;
    return true;
}

static const char *markup_name(wtex_input *input) {
    wtex_input_fill(input, TEXT_BYTES);
    char text[TEXT_BYTES + 1] = {0};
    memcpy(text, input->next, input->left < TEXT_BYTES ? input->left : TEXT_BYTES);
    const char *tag = text + strspn(text, "\xEF\xBB\xBF \t\r\n");
    if (*tag != '<')
        return NULL;
    for (; tag; tag = strchr(tag + 1, '<')) {
        if (starts_with(tag, "<svg"))
            return "an SVG image";
        if (starts_with(tag, "<html") || starts_with(tag, "<!doctype html"))
            return "an HTML page";
    }
    return "XML or HTML text";
}

// A file may call itself HEIF, and name AVIF only among the other brands that it conforms to.
static bool has_avif_brand(wtex_input *input) {
    if (input->left < 8 || memcmp(input->next + 4, "ftyp", 4) != 0)
        return false;
    size_t end = WTEX_MIN(wtex_big_endian(input->next, 4), (uint32_t)BRAND_BYTES);
    for (size_t at = 8; at + 4 <= end && wtex_input_fill(input, at + 4); at += 4)
        if (!memcmp(input->next + at, "avi", 3))
            return true;
    return false;
}

// TGA has no signature, so a file is one if it is nothing else, and its header makes sense.
static bool looks_like_tga(const wtex_input *input) {
    if (input->left < MAGIC_BYTES)
        return false;
    const uint8_t *header = input->next;
    unsigned has_palette = header[1], kind = header[2] & ~8U, bits = header[16];
    return has_palette <= 1 && (kind == 2 || kind == 3 || (kind == 1 && has_palette)) &&
           wtex_little_endian(header + 12, 2) && wtex_little_endian(header + 14, 2) &&
           (bits == 1 || bits == 15 || (bits && bits <= 32 && bits % 8 == 0));
}

// `whole` says that the input holds all of the format's signature.
static bool read_as(wtex_job *job, const format *f, bool whole) {
    job->format = f->name;
    if (!whole)
        return wtex_job_fail_input(job);
    return f->read ? f->read(job)
                   : wtex_job_fail(job, WTEX_OPERATION_ERROR,
                                   "is in the format %s, but this wtex was built without %s",
                                   f->name, f->codec);
}

bool wtex_job_read(wtex_job *job) {
    wtex_input *input = &job->input;
    wtex_input_fill(input, MAGIC_BYTES);
    if (input->error)
        return wtex_job_fail_input(job);
    if (!input->left)
        return wtex_job_fail(job, WTEX_OPERATION_ERROR, "is empty");

    if (has_avif_brand(input))
        return read_as(job, &avif, true);
    const char *name = NULL;
    for (size_t i = 0; !name && i < WTEX_LENGTH(signatures); i++) {
        const signature *s = &signatures[i];
        if (!agrees(input, s))
            continue;
        if (s->format)
            return read_as(job, s->format, input->left >= s->length);
        if (input->left >= s->length)
            name = s->name;
    }
    if (!name && looks_like_tga(input))
        return read_as(job, &tga, true);
    if (!name)
        name = markup_name(input);
    if (!name)
        return wtex_job_fail(job, WTEX_OPERATION_ERROR, "is in an unknown format");
    return wtex_job_fail(job, WTEX_OPERATION_ERROR, "is %s, which wtex does not decode", name);
}
