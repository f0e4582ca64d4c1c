// OpenEXR, through its C library, OpenEXRCore. The image is the data window of the first part, at
// its largest level. It is stored in chunks, which are tiles or bands of rows.
#include "image/job.h"

#include <errno.h>
#include <openexr.h>
#include <stdio.h>
#include <string.h>

enum {
    MAX_RATIO = 2048,        // of a chunk's size to its compressed size
    MAX_DWA_RATIO = 1 << 18, // DWA can leave one number of each 64 before it deflates them
    CHANNELS_PER_PIXEL = 4   // as max_pixels counts them
};

typedef struct reader {
    wtex_job *job;
    exr_context_t file;
    char cause[200]; // the library's first complaint
    exr_attr_box2i_t window;
    bool tiled;
    uint32_t chunk_width, chunk_height;
    int sources[4]; // the file's channel for each of the result's, or -1
} reader;

static int64_t on_size_query(exr_const_context_t file, void *user) {
    (void)file;
    return (int64_t)((reader *)user)->job->input.left;
}

static int64_t on_read(exr_const_context_t file, void *user, void *out, uint64_t size,
                       uint64_t offset, exr_stream_error_func_ptr_t report) {
    (void)file;
    (void)report;
    const wtex_input *input = &((reader *)user)->job->input;
    if (offset >= input->left)
        return 0;
    size = WTEX_MIN(size, input->left - offset);
    memcpy(out, input->next + offset, (size_t)size);
    return (int64_t)size;
}

static void on_error(exr_const_context_t file, exr_result_t code, const char *message) {
    (void)code;
    void *user = NULL;
    exr_get_user_data(file, &user);
    reader *r = user;
    if (!r || r->cause[0])
        return;
    snprintf(r->cause, sizeof r->cause, "%s", message);
    for (char *c = r->cause; *c; c++) // it may quote the file
        if (*c < ' ' || *c > '~')
            *c = '?';
}

static bool check(reader *r, exr_result_t result) {
    const char *cause = r->cause[0] ? r->cause : exr_get_default_error_message(result);
    if (result == EXR_ERR_SUCCESS) {
        r->cause[0] = 0;
        return true;
    }
    if (result == EXR_ERR_OUT_OF_MEMORY) // which it also says of a chunk that overruns its buffer
        return errno == ENOMEM ? wtex_job_fail_memory(r->job)
                               : wtex_job_fail_corrupt(r->job, "a chunk cannot be decompressed");
    if (result == EXR_ERR_FEATURE_NOT_IMPLEMENTED)
        return wtex_job_fail_unsupported(r->job, "%s", cause);
    // To the library, an offset past the file's end is just a wrong one.
    return wtex_job_fail(r->job, WTEX_OPERATION_ERROR, "is a truncated or corrupt OpenEXR: %s",
                         cause);
}

// ---- Channels. One in a layer is named like "diffuse.R".

static size_t layer_length(const char *name) {
    const char *dot = strrchr(name, '.');
    return dot ? (size_t)(dot + 1 - name) : 0;
}

// What a channel's last name may be, in any case. Vectors, such as Blender's normals, are X, Y and
// Z; a Y without the others is luminance.
enum {
    ALPHA = 3,
    COLOR_NAMINGS = 2,
    VECTOR_NAMING = COLOR_NAMINGS
};
static const char *const namings[][4] = {
    {"r", "g", "b", "a"}, {"red", "green", "blue", "alpha"}, {"x", "y", "z", "a"}};

static bool has_last_name(const char *name, const char *lower_case) {
    const char *last = name + layer_length(name);
    for (; *lower_case; last++, lower_case++)
        if ((*last | ('a' - 'A')) != *lower_case)
            return false;
    return !*last;
}

// The channel with this last name in the same layer as channel `mate`, or -1.
static int find_channel(const exr_attr_chlist_t *list, int mate, const char *last_name) {
    const char *layer = list->entries[mate].name.str;
    size_t length = layer_length(layer);
    for (int i = 0; i < list->num_channels; i++) {
        const char *name = list->entries[i].name.str;
        if (layer_length(name) == length && !strncmp(name, layer, length) &&
            has_last_name(name, last_name))
            return i;
    }
    return -1;
}

// The names of a channel's fellows: those among which it is a colour, or else a vector's.
static const char *const *naming_of(const char *name) {
    for (size_t n = 0; n < COLOR_NAMINGS; n++)
        for (size_t c = 0; c < ALPHA; c++)
            if (has_last_name(name, namings[n][c]))
                return namings[n];
    return namings[VECTOR_NAMING];
}

// A channel of the layer to show: a colour before a Y before anything else, and outside any layer
// if there is such a one. Blender's name for the whole picture is "Combined".
static int choose_channel(const exr_attr_chlist_t *list) {
    int best = 0, best_rank = 0;
    for (int i = 0; i < list->num_channels; i++) {
        const char *name = list->entries[i].name.str;
        int kind = naming_of(name) != namings[VECTOR_NAMING] ? 2 : has_last_name(name, "y");
        int place = !layer_length(name) ? 2 : strstr(name, "Combined.") != NULL;
        int rank = kind ? 3 * place + kind : 0;
        if (rank > best_rank) {
            best = i;
            best_rank = rank;
        }
    }
    return best;
}

static bool read_channels(reader *r) {
    wtex_job *job = r->job;
    const exr_attr_chlist_t *list;
    if (!check(r, exr_get_channels(r->file, 0, &list)))
        return false;
    if (list->num_channels < 1)
        return wtex_job_fail_corrupt(job, "it has no channels");
    // A chunk is decompressed whole, whichever of its channels are wanted.
    if (job->color.pixels * (uint64_t)list->num_channels / CHANNELS_PER_PIXEL >
        job->options.max_pixels)
        return wtex_job_fail(job, WTEX_RANGE_ERROR,
                             "is an OpenEXR of %d channels, too large for the limit of pixels when "
                             "each %d count as one",
                             list->num_channels, CHANNELS_PER_PIXEL);
    for (int i = 0; i < list->num_channels; i++)
        if (list->entries[i].x_sampling != 1 || list->entries[i].y_sampling != 1)
            return wtex_job_fail_unsupported(job, "it has subsampled channels, such as chroma");

    int chosen = choose_channel(list), found = 0;
    const char *const *names = naming_of(list->entries[chosen].name.str);
    for (size_t c = 0; c < 3; c++) {
        r->sources[c] = find_channel(list, chosen, names[c]);
        found += r->sources[c] >= 0;
    }
    if (names == namings[VECTOR_NAMING] && r->sources[0] < 0) // luminance, perhaps with depth
        found = 1;
    // A lone channel, such as depth, is grey. Of two or three, a missing one is 0.
    wtex_layout layout = {found > 1 ? 3 : 1, .type = WTEX_CHANNEL_FLOAT16};
    if (layout.colors == 1)
        r->sources[0] = chosen;
    int alpha = r->sources[layout.colors] = find_channel(list, chosen, names[ALPHA]);
    layout.alpha = alpha >= 0 && alpha != chosen;
    for (size_t c = 0; c < layout.colors + layout.alpha; c++)
        if (r->sources[c] >= 0 && list->entries[r->sources[c]].pixel_type != EXR_PIXEL_HALF)
            layout.type = WTEX_CHANNEL_FLOAT32;
    job->color.from = layout;
    return true;
}

static void read_color_space(reader *r) {
    exr_attr_chromaticities_t c;
    if (exr_attr_get_chromaticities(r->file, 0, "chromaticities", &c) == EXR_ERR_SUCCESS)
        wtex_color_set_linear(&r->job->color, &(wtex_primaries){{c.white_x, c.white_y},
                                                                {c.red_x, c.red_y},
                                                                {c.green_x, c.green_y},
                                                                {c.blue_x, c.blue_y}});
    else
        wtex_color_set_linear(&r->job->color, NULL);
    r->job->color.premultiplied = r->job->color.from.alpha && !r->job->color.ignored;
    r->cause[0] = 0;
}

// ---- Chunks

static uint32_t side(int32_t first, int32_t last) {
    return last < first ? 0 : (uint32_t)WTEX_MIN((int64_t)last - first + 1, (int64_t)UINT32_MAX);
}

static bool read_shape(reader *r) {
    exr_storage_t storage;
    if (!check(r, exr_get_storage(r->file, 0, &storage)) ||
        !check(r, exr_get_data_window(r->file, 0, &r->window)) ||
        !wtex_job_set_size(r->job, side(r->window.min.x, r->window.max.x),
                           side(r->window.min.y, r->window.max.y)))
        return false;
    r->tiled = storage == EXR_STORAGE_TILED;
    if (r->tiled)
        return check(
            r, exr_get_tile_descriptor(r->file, 0, &r->chunk_width, &r->chunk_height, NULL, NULL));
    if (storage != EXR_STORAGE_SCANLINE)
        return wtex_job_fail_unsupported(r->job, "it is deep, with many samples in a pixel");
    int32_t rows = 0;
    bool ok = check(r, exr_get_scanlines_per_chunk(r->file, 0, &rows));
    r->chunk_width = r->job->width;
    r->chunk_height = (uint32_t)rows;
    return ok;
}

// The chunk whose top left pixel is at (x, y) of the result.
static bool find_chunk(reader *r, uint32_t x, uint32_t y, exr_chunk_info_t *chunk) {
    exr_result_t result =
        r->tiled ? exr_read_tile_chunk_info(r->file, 0, (int)(x / r->chunk_width),
                                            (int)(y / r->chunk_height), 0, 0, chunk)
                 : exr_read_scanline_chunk_info(r->file, 0, r->window.min.y + (int)y, chunk);
    return check(r, result) &&
           (((uint32_t)chunk->width == WTEX_MIN(r->chunk_width, r->job->width - x) &&
             (uint32_t)chunk->height == WTEX_MIN(r->chunk_height, r->job->height - y)) ||
            wtex_job_fail_corrupt(r->job, "a chunk does not fit its place"));
}

// Sees that the file holds every chunk, so that nothing is allocated for a mere claim.
static bool check_chunks(reader *r) {
    wtex_job *job = r->job;
    int32_t count;
    if (!check(r, exr_get_chunk_count(r->file, 0, &count)))
        return false;
    uint64_t needed = (uint64_t)(uint32_t)count * sizeof(uint64_t); // the table of their offsets
    if (!wtex_job_need(job, needed))
        return false;
    for (uint32_t y = 0; y < job->height; y += r->chunk_height)
        for (uint32_t x = 0; x < job->width; x += r->chunk_width) {
            exr_chunk_info_t chunk;
            if (!find_chunk(r, x, y, &chunk) || !wtex_job_need(job, needed += chunk.packed_size) ||
                !wtex_job_need(job, chunk.data_offset + chunk.packed_size))
                return false;
            uint64_t ratio = chunk.compression == EXR_COMPRESSION_NONE  ? 1
                             : chunk.compression < EXR_COMPRESSION_DWAA ? MAX_RATIO
                                                                        : MAX_DWA_RATIO;
            if (chunk.unpacked_size > chunk.packed_size * ratio)
                return wtex_job_fail_corrupt(job, "a chunk is too short for its pixels");
        }
    return true;
}

static bool decode_chunk(reader *r, uint32_t x, uint32_t y, exr_decode_pipeline_t *pipeline) {
    exr_chunk_info_t chunk;
    if (!find_chunk(r, x, y, &chunk) ||
        !check(r, pipeline->channels ? exr_decoding_update(r->file, 0, &chunk, pipeline)
                                     : exr_decoding_initialize(r->file, 0, &chunk, pipeline)))
        return false;
    const wtex_job *job = r->job;
    wtex_layout layout = job->color.from;
    size_t pixel = wtex_layout_bytes(layout), count = layout.colors + layout.alpha;
    uint8_t *corner = wtex_job_band(job, 0) + y * job->band_row_bytes + x * pixel;
    for (size_t c = 0; c < count; c++) {
        if (r->sources[c] < 0)
            continue;
        exr_coding_channel_info_t *channel = &pipeline->channels[r->sources[c]];
        channel->decode_to_ptr = corner + c * (pixel / count);
        channel->user_bytes_per_element = (int16_t)(pixel / count);
        channel->user_data_type =
            layout.type == WTEX_CHANNEL_FLOAT16 ? EXR_PIXEL_HALF : EXR_PIXEL_FLOAT;
        channel->user_pixel_stride = (int32_t)pixel;
        channel->user_line_stride = (int32_t)job->band_row_bytes;
    }
    return check(r, exr_decoding_choose_default_routines(r->file, 0, pipeline)) &&
           check(r, exr_decoding_run(r->file, 0, pipeline));
}

static bool read_image(reader *r) {
    wtex_job *job = r->job;
    if (!read_shape(r) || !read_channels(r) || !check_chunks(r))
        return false;
    read_color_space(r);
    bool ok = wtex_job_begin(job, true);
    exr_decode_pipeline_t pipeline = EXR_DECODE_PIPELINE_INITIALIZER;
    for (uint32_t y = 0; ok && y < job->height; y += r->chunk_height)
        for (uint32_t x = 0; ok && x < job->width; x += r->chunk_width)
            ok = decode_chunk(r, x, y, &pipeline);
    exr_decoding_destroy(r->file, &pipeline);
    if (ok)
        wtex_job_commit(job, 0);
    return ok;
}

bool wtex_read_exr(wtex_job *job) {
    reader r = {job};
    exr_context_initializer_t settings = EXR_DEFAULT_CONTEXT_INITIALIZER;
    settings.user_data = &r;
    settings.read_fn = on_read;
    settings.size_fn = on_size_query;
    settings.error_handler_fn = on_error;
    settings.flags = EXR_CONTEXT_FLAG_DISABLE_CHUNK_RECONSTRUCTION;
    errno = 0;
    bool ok = wtex_job_need_all(job) && check(&r, exr_start_read(&r.file, "the file", &settings)) &&
              read_image(&r);
    exr_finish(&r.file);
    return ok;
}
