// PNG, through libpng. An animation gives its default image, the one in IDAT.
#include "image/png_color.h"

#include <png.h>
#include <stdlib.h>
#include <string.h>

enum {
    EMPTY_CHUNK_BYTES = 12,
    MAX_DEFLATE_RATIO = 1032,
    MAX_CHUNK_BYTES = 256 << 20 // of metadata
};

typedef struct reader {
    wtex_job *job;
    png_structp png;
    png_infop info;
    wtex_png_color chunks;
    png_uint_32 damaged_chunk; // the type of the chunk that libpng last warned about
    bool has_exif;
    bool out_of_memory;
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

static void on_read(png_structp png, png_bytep out, size_t count) {
    reader *r = png_get_io_ptr(png);
    if (!wtex_input_read(&r->job->input, out, count)) {
        wtex_job_fail_input(r->job);
        png_longjmp(png, 1);
    }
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
        ok = wtex_job_set_exif(r->job, chunk->data, chunk->size);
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
    // Allocate nothing for an image that the rest of the file is too short to hold.
    uint64_t raw_bytes = (uint64_t)png_get_rowbytes(r->png, r->info) * job->height;
    return wtex_input_fill(&job->input, (size_t)(raw_bytes / MAX_DEFLATE_RATIO)) ||
           wtex_job_fail_input(job);
}

static bool read_image(reader *r) {
    if (!read_header(r))
        return false;
    png_set_expand(r->png);
#if __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
    png_set_swap(r->png);
#endif
    int passes = png_set_interlace_handling(r->png);
    png_read_update_info(r->png, r->info);

    wtex_job *job = r->job;
    int kind = png_get_color_type(r->png, r->info);
    bool deep = png_get_bit_depth(r->png, r->info) == 16;
    job->color.from = (wtex_layout){.colors = kind & PNG_COLOR_MASK_COLOR ? 3 : 1,
                                    .alpha = kind & PNG_COLOR_MASK_ALPHA,
                                    .type = deep ? WTEX_CHANNEL_UNORM16 : WTEX_CHANNEL_UNORM8};
    if (!wtex_png_color_apply(&r->chunks, job) || !wtex_job_begin(job, passes > 1))
        return false;

    for (uint32_t y = 0; y < job->height; y += job->band_rows) {
        uint8_t *band = wtex_job_band(job, y);
        uint32_t rows = wtex_job_band_rows(job, y);
        for (int pass = 0; pass < passes; pass++)
            for (uint32_t i = 0; i < rows; i++)
                png_read_row(r->png, band + i * job->band_row_bytes, NULL);
        wtex_job_commit(job, y);
    }
    // The last row checked the checksums. Like Chromium, ask only that some chunk follows it.
    return wtex_input_fill(&job->input, EMPTY_CHUNK_BYTES) || wtex_job_fail_input(job);
}

static bool read_guarded(reader *r) {
    if (setjmp(png_jmpbuf(r->png)))
        return false;
    return read_image(r);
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
