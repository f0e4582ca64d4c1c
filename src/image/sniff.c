// Tells a file's format from its first bytes.
#include "image/job.h"

#include <string.h>

enum {
    MAGIC_BYTES = 12, // enough for every signature
    TEXT_BYTES = 1024 // how far into markup its root element is looked for
};

typedef struct signature {
    const char *magic; // '?' matches any byte
    size_t length;
    const char *name;
    bool (*read)(wtex_job *job);
} signature;

#define MAGIC(text) text, sizeof(text) - 1

static const signature signatures[] = {
    {MAGIC("\x89PNG"), "PNG", wtex_read_png},
    {MAGIC("\xFF\xD8\xFF"), "JPEG", wtex_read_jpeg},
    {MAGIC("RIFF????WEBP"), "WebP", wtex_read_webp},
    {MAGIC("GIF8"), "a GIF image", NULL},
    {MAGIC("BM????\0\0"), "a BMP image", NULL},
    {MAGIC("II*\0"), "a TIFF image", NULL},
    {MAGIC("MM\0*"), "a TIFF image", NULL},
    {MAGIC("II+\0"), "a TIFF image", NULL},
    {MAGIC("MM\0+"), "a TIFF image", NULL},
    {MAGIC("????ftypavi"), "an AVIF image", NULL},
    {MAGIC("????ftyphe"), "a HEIC image", NULL},
    {MAGIC("????ftypm?f1"), "a HEIF (HEIC or AVIF) image", NULL},
    {MAGIC("????ftyp"), "an MP4 or QuickTime file", NULL},
    {MAGIC("\xFF\x0A"), "a JPEG XL image", NULL},
    {MAGIC("\0\0\0\x0CJXL "), "a JPEG XL image", NULL},
    {MAGIC("\0\0\0\x0CjP  "), "a JPEG 2000 image", NULL},
    {MAGIC("\xFF\x4F\xFF\x51"), "a JPEG 2000 image", NULL},
    {MAGIC("\0\0\1\0"), "an ICO icon", NULL},
    {MAGIC("8BPS"), "a Photoshop document", NULL},
    {MAGIC("DDS "), "a DDS texture", NULL},
    {MAGIC("\xABKTX "), "a KTX texture", NULL},
    {MAGIC("v/1\1"), "an OpenEXR image", NULL},
    {MAGIC("#?RADIANCE"), "a Radiance HDR image", NULL},
    {MAGIC("qoif"), "a QOI image", NULL},
    {MAGIC("P5\n"), "a PGM image", NULL},
    {MAGIC("P6\n"), "a PPM image", NULL},
    {MAGIC("%PDF"), "a PDF document", NULL},
    {MAGIC("PK\3\4"), "a ZIP archive", NULL},
    {MAGIC("\x1F\x8B"), "a gzip archive", NULL},
    {MAGIC("data:image/"), "a data URL", NULL},
    {MAGIC("version http"), "a Git LFS pointer", NULL},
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

bool wtex_job_read(wtex_job *job) {
    wtex_input *input = &job->input;
    wtex_input_fill(input, MAGIC_BYTES);
    if (input->error)
        return wtex_job_fail_input(job);
    if (!input->left)
        return wtex_job_fail(job, WTEX_OPERATION_ERROR, "is empty");

    const char *name = NULL;
    for (size_t i = 0; !name && i < WTEX_LENGTH(signatures); i++) {
        const signature *s = &signatures[i];
        if (!agrees(input, s))
            continue;
        if (s->read) {
            job->format = s->name;
            return input->left >= s->length ? s->read(job) : wtex_job_fail_input(job);
        }
        if (input->left >= s->length)
            name = s->name;
    }
    if (!name)
        name = markup_name(input);
    return wtex_job_fail(job, WTEX_OPERATION_ERROR, "is %s; only PNG, JPEG and WebP are supported",
                         name ? name : "in an unknown format");
}
