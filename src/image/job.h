// src/image is wtex::image, which decodes an image file into wtex_pixels. The codecs'
// own libraries do the decoding; this folder feeds them, bounds what a hostile file can cost, and
// applies the file's orientation and colour profile as a browser does. It uses no device and keeps
// no state between calls.
//
// A wtex_job is one decode. image.c makes it, and sniff.c picks a reader by the first bytes of
// input.h's stream. The reader (such as jpeg.c) describes the image as it is stored, then
// delivers its rows in bands, which are a few rows that fit in the cache. bitmap.c passes each band
// through color.h's conversion and orientation.c's rotation into the result. So a reader calls:
//
//     wtex_job_set_size, then optionally wtex_job_set_exif and wtex_color_set_*
//     wtex_job_begin
//     for each band: decode to wtex_job_band, then wtex_job_commit
//
// A function that returns false has filled in the error, unless it says otherwise.
#ifndef WTEX_IMAGE_JOB_H
#define WTEX_IMAGE_JOB_H

#include "base/base.h"
#include "image/color.h"
#include "image/input.h"
#include <wtex/image.h>

typedef struct wtex_job {
    const char *path;   // NULL for memory
    const char *format; // such as "PNG"
    wtex_image_options options;
    wtex_input input;
    wtex_error error;

    uint32_t width, height; // as stored
    unsigned orientation;   // EXIF's 1 to 8, or 0
    wtex_color color;
    bool high_byte; // as in wtex_pixels

    uint32_t band_rows;    // the rows in each band but the last
    size_t band_row_bytes; // as stored
    uint8_t *band;         // NULL when the codec writes straight to `result`
    uint8_t *converted;    // one short band between conversion and rotation
    uint8_t *result;
} wtex_job;

// ---- image.c. src/load uses these too.

// Starts a job on the file at `path` or, without one, on memory. `options` is valid or NULL.
void wtex_job_open(wtex_job *job, const char *path, const void *data, size_t size,
                   const wtex_image_options *options);

// Decodes the file, and closes the job. `error` is optional.
wtex_status wtex_job_run(wtex_job *job, wtex_pixels *pixels, wtex_error *error);

// ---- The readers, each in the file that is named after its codec. A build may lack any of them.

bool wtex_read_png(wtex_job *job);
bool wtex_read_jpeg(wtex_job *job);
bool wtex_read_webp(wtex_job *job);
bool wtex_read_gif(wtex_job *job);
bool wtex_read_bmp(wtex_job *job);
bool wtex_read_avif(wtex_job *job);
bool wtex_read_jxl(wtex_job *job);
bool wtex_read_exr(wtex_job *job);
bool wtex_read_tga(wtex_job *job); // stb.c
bool wtex_read_hdr(wtex_job *job); // stb.c

// ---- sniff.c

// Picks the reader by the first bytes, and runs it. Names any other format in the error.
bool wtex_job_read(wtex_job *job);

// ---- failure.c. Each returns false, and keeps an earlier error.

// The message is the call and the path, then the printf `format`, such as "is empty".
bool wtex_job_fail(wtex_job *job, wtex_status status, const char *format, ...) WTEX_PRINTF(3);

// The input gave too few bytes: it is truncated, or reading it failed.
bool wtex_job_fail_input(wtex_job *job);

bool wtex_job_fail_corrupt(wtex_job *job, const char *cause);
bool wtex_job_fail_memory(wtex_job *job);

// The file is a sound one of a kind that is not read. The printf `format` says which.
bool wtex_job_fail_unsupported(wtex_job *job, const char *format, ...) WTEX_PRINTF(2);

// These two return true if they can put `count` bytes, or all that are left, at `input.next`.
bool wtex_job_need(wtex_job *job, uint64_t count);
bool wtex_job_need_all(wtex_job *job);

// ---- bitmap.c

// Takes the stored size, if it is within the limits.
bool wtex_job_set_size(wtex_job *job, uint32_t width, uint32_t height);

// Allocates the result, once the size, orientation and colours are known. A codec that does not
// give its rows in order asks for the `whole` image as one band, which starts zeroed.
bool wtex_job_begin(wtex_job *job, bool whole);

// Where the band that starts at row `y` is to be decoded, in tight rows.
uint8_t *wtex_job_band(const wtex_job *job, uint32_t y);

// The number of rows in that band.
uint32_t wtex_job_band_rows(const wtex_job *job, uint32_t y);

// Converts that band and turns it upright.
void wtex_job_commit(wtex_job *job, uint32_t y);

// In place of the four calls above, for a codec that has made the whole image in a block from
// malloc, in tight rows. The job owns that from here on, even if it fails.
bool wtex_job_adopt(wtex_job *job, void *rows);

// Makes a whole 8-bit image opaque if all its alpha is 0, as writers leave a channel that they do
// not use.
void wtex_job_fill_empty_alpha(const wtex_job *job, uint8_t *rows);

// Hands over the result.
wtex_pixels wtex_job_take(wtex_job *job);

// Frees all that the job still holds.
void wtex_job_close(wtex_job *job);

// ---- exif.c

// Takes the orientation from EXIF data, which is laid out as a TIFF file. Damaged data is ignored.
void wtex_job_set_exif(wtex_job *job, const uint8_t *tiff, size_t size);

// ---- orientation.c

// Takes one of EXIF's orientations, unless the options ask for the image as it is stored.
void wtex_job_set_orientation(wtex_job *job, unsigned orientation);

// Whether rows and columns change places.
bool wtex_job_transposes(const wtex_job *job);

// Whether any pixel moves.
bool wtex_job_reorients(const wtex_job *job);

// Copies `count` tight rows, from stored row `y` on, to their upright places in the result.
void wtex_job_place(const wtex_job *job, const uint8_t *rows, uint32_t y, uint32_t count);

#endif
