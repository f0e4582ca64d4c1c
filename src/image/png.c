// PNG, through libpng, but for the rows of a plain one. An animation gives its default image, the
// one in IDAT.
//
// After the last row, libpng inflates whatever else IDAT holds and throws it away, which can be a
// thousand times the file's size. So it is given the data in pieces that suit the image's size, and
// is left by a longjmp when it asks for more after the last row. That leaves it no chance to check
// IDAT's CRC, which is checked here instead.
#include "image/png_color.h"
#include "image/png_rows.h"

#include <png.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

enum {
    EMPTY_CHUNK_BYTES = 12,
    MAX_DEFLATE_RATIO = 1032,
    MAX_CHUNK_BYTES = 256 << 20, // of metadata

    // A piece of IDAT is this share of the image's bytes, within these bounds. The last piece may
    // be all surplus, which then inflates to four times the image, or to 258 KiB if that is more.
    PIECES_PER_IMAGE = 256,
    MIN_PIECE_BYTES = 256,
    MAX_PIECE_BYTES = 8192 // libpng's default
};

typedef struct reader {
    wtex_job *job;
    png_structp png;
    png_infop info;
    wtex_png_color chunks;
    png_uint_32 damaged_chunk; // the type of the chunk that libpng last warned about
    bool has_exif;
    bool out_of_memory;
    bool plain; // png_rows.h reads the image, and not libpng

    bool in_idat;       // the chunk that is being read is an IDAT
    uint32_t idat_left; // its bytes of data that are still to come
    uLong idat_crc;     // of those that came

    uint32_t rows_left; // to inflate, in all the passes of an interlaced image
    uint32_t band_y;    // the first row of the band that is being decoded
    bool inflated;      // every row is inflated, so libpng may read no more
} reader;

static void on_error(png_structp png, const char *message) {
    reader *r = png_get_error_ptr(png);
    if (r->out_of_memory)
        wtex_job_fail_memory(r->job);
    wtex_job_fail_corrupt(r->job, message);
    png_longjmp(png, 1);
}

static void on_warning(png_structp png, const char *message) {
    (void)message;
    reader *r = png_get_error_ptr(png);
    r->damaged_chunk = png_get_io_chunk_type(png);
}

// libpng's errors do not tell a lack of memory from damage.
static void *allocate(png_structp png, png_alloc_size_t size) {
    reader *r = png_get_mem_ptr(png);
    void *memory = malloc(size);
    r->out_of_memory |= !memory;
    return memory;
}

static bool read_bytes(reader *r, uint8_t *out, size_t count) {
    return wtex_input_read(&r->job->input, out, count) || wtex_job_fail_input(r->job);
}

// A chunk's header is the length of its data, then its type.
static bool start_chunk(reader *r, const uint8_t *header) {
    uint32_t length = png_get_uint_32(header);
    r->in_idat = memcmp(header + 4, "IDAT", 4) == 0;
    if (r->in_idat) {
        r->idat_left = length;
        r->idat_crc = crc32(0, header + 4, 4);
        return true;
    }
    // libpng allocates the length that a chunk of metadata claims, so see that the file has it.
    return length > MAX_CHUNK_BYTES || wtex_job_need(r->job, length);
}

static bool read_idat_data(reader *r, uint8_t *out, uint32_t count) {
    if (!read_bytes(r, out, count))
        return false;
    r->idat_left -= count;
    r->idat_crc = crc32(r->idat_crc, out, count);
    return true;
}

static bool read_idat_crc(reader *r, uint8_t *out) {
    return read_bytes(r, out, 4) && (png_get_uint_32(out) == r->idat_crc ||
                                     wtex_job_fail_corrupt(r->job, "IDAT: CRC error"));
}

// libpng reads a chunk's header in one call and its CRC in one call, and says which it is at.
static bool read_part(reader *r, uint8_t *out, size_t count) {
    png_uint_32 part = png_get_io_state(r->png) & PNG_IO_MASK_LOC;
    if (part == PNG_IO_CHUNK_HDR)
        return read_bytes(r, out, count) && start_chunk(r, out);
    if (!r->in_idat)
        return read_bytes(r, out, count);
    return part == PNG_IO_CHUNK_CRC ? read_idat_crc(r, out)
                                    : read_idat_data(r, out, (uint32_t)count);
}

static void on_read(png_structp png, png_bytep out, size_t count) {
    reader *r = png_get_io_ptr(png);
    if (r->inflated || !read_part(r, out, count))
        png_longjmp(png, 1);
}

// Sees each row as it is inflated. libpng hands the row over before it reads again.
// NOLINTNEXTLINE(readability-non-const-parameter): libpng gives the type
static void on_row(png_structp png, png_row_infop row_info, png_bytep row) {
    (void)row_info;
    (void)row;
    reader *r = png_get_io_ptr(png);
    r->inflated = --r->rows_left == 0;
}

// Sees each chunk before the pixels but IHDR, PLTE and tRNS. Returns whether it may be passed over.
static int on_chunk(png_structp png, png_unknown_chunkp chunk) {
    reader *r = png_get_user_chunk_ptr(png);
    const char *type = (const char *)chunk->name;
    bool damaged = r->damaged_chunk == png_get_io_chunk_type(png), ok = true;
    r->damaged_chunk = 0;
    if (type[0] <= 'Z')
        png_chunk_error(png, "unknown critical chunk");
    if (damaged)
        return 1;
    if (!strcmp(type, "eXIf") && chunk->size && !r->has_exif) {
        r->has_exif = true;
        wtex_job_set_exif(r->job, chunk->data, chunk->size);
    } else if (!r->job->color.ignored) {
        ok = wtex_png_color_add(&r->chunks, type, chunk->data, chunk->size) ||
             wtex_job_fail_memory(r->job);
    }
    return ok ? 1 : -1;
}

static bool read_header(reader *r) {
    png_set_read_fn(r->png, r, on_read);
    png_set_user_limits(r->png, PNG_UINT_31_MAX, PNG_UINT_31_MAX); // the job has its own
    png_set_chunk_malloc_max(r->png, MAX_CHUNK_BYTES);
    png_set_keep_unknown_chunks(r->png, PNG_HANDLE_CHUNK_NEVER, NULL, -1);
    png_set_read_user_chunk_fn(r->png, r, on_chunk);
    png_set_option(r->png, PNG_MAXIMUM_INFLATE_WINDOW, PNG_OPTION_ON); // some writers understate it
    png_read_info(r->png, r->info);

    wtex_job *job = r->job;
    if (!wtex_job_set_size(job, png_get_image_width(r->png, r->info),
                           png_get_image_height(r->png, r->info)))
        return false;
    uint64_t raw_bytes = (uint64_t)png_get_rowbytes(r->png, r->info) * job->height;
    uint64_t piece = WTEX_MAX(raw_bytes / PIECES_PER_IMAGE, (uint64_t)MIN_PIECE_BYTES);
    png_set_compression_buffer_size(r->png, (size_t)WTEX_MIN(piece, (uint64_t)MAX_PIECE_BYTES));
    png_set_crc_action(r->png, PNG_CRC_QUIET_USE, PNG_CRC_NO_CHANGE); // only IDAT is left
    // Allocate nothing for an image that the rest of the file is too short to hold.
    return wtex_job_need(job, raw_bytes / MAX_DEFLATE_RATIO);
}

// An interlaced image is stored as seven smaller ones, and the empty ones are left out.
static uint32_t count_stored_rows(const reader *r) {
    uint32_t width = r->job->width, height = r->job->height, rows = 0;
    if (png_get_interlace_type(r->png, r->info) == PNG_INTERLACE_NONE)
        return height;
    for (int pass = 0; pass < PNG_INTERLACE_ADAM7_PASSES; pass++)
        if (PNG_PASS_COLS((int)width, pass) > 0)
            rows += (uint32_t)PNG_PASS_ROWS((int)height, pass);
    return rows;
}

// The whole image, if png_rows.h can give it.
static uint8_t *read_plain_rows(reader *r) {
#if WTEX_HAS_DEFLATE
    if (r->plain)
        return wtex_png_inflate(r->job, r->idat_left);
#endif
    (void)r;
    return NULL;
}

// Reads up to the last row, and commits every band but the last, unless the image is plain.
static void read_image(reader *r) {
    if (!read_header(r))
        return;
    r->plain = png_get_interlace_type(r->png, r->info) == PNG_INTERLACE_NONE &&
               png_get_color_type(r->png, r->info) != PNG_COLOR_TYPE_PALETTE &&
               png_get_bit_depth(r->png, r->info) >= 8 &&
               !png_get_valid(r->png, r->info, PNG_INFO_tRNS);
    png_set_expand(r->png);
    if (wtex_is_little_endian())
        png_set_swap(r->png);
    png_set_read_user_transform_fn(r->png, on_row);
    r->rows_left = count_stored_rows(r);
    int passes = png_set_interlace_handling(r->png);
    png_read_update_info(r->png, r->info);

    wtex_job *job = r->job;
    int kind = png_get_color_type(r->png, r->info);
    bool deep = png_get_bit_depth(r->png, r->info) == 16;
    job->color.from = (wtex_layout){.colors = kind & PNG_COLOR_MASK_COLOR ? 3 : 1,
                                    .alpha = kind & PNG_COLOR_MASK_ALPHA,
                                    .type = deep ? WTEX_CHANNEL_UNORM16 : WTEX_CHANNEL_UNORM8};
    job->high_byte = true;
    if (!wtex_png_color_apply(&r->chunks, job))
        return;
    uint8_t *plain_rows = read_plain_rows(r);
    r->plain = plain_rows && wtex_job_adopt(job, plain_rows);
    if (plain_rows || !wtex_job_begin(job, passes > 1))
        return;

    for (;; r->band_y += job->band_rows) {
        uint8_t *band = wtex_job_band(job, r->band_y);
        uint32_t rows = wtex_job_band_rows(job, r->band_y);
        for (int pass = 0; pass < passes; pass++)
            for (uint32_t i = 0; i < rows; i++)
                png_read_row(r->png, band + i * job->band_row_bytes, NULL);
        if (r->band_y + rows == job->height)
            return;
        wtex_job_commit(job, r->band_y);
    }
}

// Checks the IDAT that held the last row, without inflating the rest of it. Like Chromium, this
// asks only that some chunk follows.
static bool finish(reader *r) {
    uint8_t bytes[4096];
    while (r->idat_left)
        if (!read_idat_data(r, bytes, WTEX_MIN(r->idat_left, (uint32_t)sizeof bytes)))
            return false;
    if (!read_idat_crc(r, bytes) || !read_bytes(r, NULL, EMPTY_CHUNK_BYTES))
        return false;
    wtex_job_commit(r->job, r->band_y);
    return true;
}

static bool read_guarded(reader *r) {
    if (!setjmp(png_jmpbuf(r->png)))
        read_image(r);
    return r->job->error.status == WTEX_OK && (r->plain || finish(r));
}

bool wtex_read_png(wtex_job *job) {
    reader r = {.job = job};
    r.png = png_create_read_struct_2(PNG_LIBPNG_VER_STRING, &r, on_error, on_warning, &r, allocate,
                                     NULL);
    r.info = png_create_info_struct(r.png);
    bool ok = r.info ? read_guarded(&r) : wtex_job_fail_memory(job);
    png_destroy_read_struct(&r.png, &r.info, NULL);
    free(r.chunks.profile);
    return ok;
}
