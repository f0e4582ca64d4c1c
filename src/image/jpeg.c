// JPEG, through libjpeg-turbo, whose default settings are Chromium's.
#include "image/job.h"

#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <jpeglib.h>

#include <jerror.h>

enum {
    MAX_SCANS = 99,      // as in Chromium; encoders write about ten
    MAX_PASSES = 14,     // over one coefficient: a first scan, and one for each of 13 more bits
    MAX_MARKERS = 1000,  // kept for EXIF and ICC; libjpeg's list of them takes quadratic time
    FEW_BLOCKS = 1 << 18 // quick to decode, however short the file
};

typedef struct reader {
    struct jpeg_decompress_struct jpeg; // first, so that libjpeg's pointer is the reader's
    struct jpeg_error_mgr errors;
    struct jpeg_source_mgr source;
    struct jpeg_progress_mgr progress;
    jmp_buf escape;
    wtex_job *job;
    unsigned markers;
    int scans;
    int coded; // coefficients of a block, summed over the scans and their components
} reader;

static void on_error(j_common_ptr jpeg) {
    reader *r = (reader *)jpeg;
    int code = r->errors.msg_code;
    char message[JMSG_LENGTH_MAX];
    r->errors.format_message(jpeg, message);
    if (code == JERR_OUT_OF_MEMORY)
        wtex_job_fail_memory(r->job);
    else if (code == JERR_IMAGE_TOO_BIG) {
        if (wtex_job_set_size(r->job, r->jpeg.image_width, r->jpeg.image_height))
            wtex_job_fail(r->job, WTEX_RANGE_ERROR, "is a JPEG past libjpeg's limit: %s", message);
    } else if (code == JERR_BAD_PRECISION || code == JERR_SOF_UNSUPPORTED)
        wtex_job_fail_unsupported(r->job, "%s", message);
    else
        wtex_job_fail_corrupt(r->job, message);
    longjmp(r->escape, 1);
}

static void keep_markers(reader *r, unsigned max_length) {
    jpeg_save_markers(&r->jpeg, JPEG_APP0 + 1, max_length);
    jpeg_save_markers(&r->jpeg, JPEG_APP0 + 2, max_length);
}

static void on_message(j_common_ptr jpeg, int level) {
    (void)level;
    reader *r = (reader *)jpeg;
    int code = r->errors.msg_code;
    // After these warnings libjpeg would make up pixels. The others are about harmless oddities.
    if (code == JWRN_HIT_MARKER || code == JWRN_HUFF_BAD_CODE || code == JWRN_ARITH_BAD_CODE ||
        code == JWRN_MUST_RESYNC)
        on_error(jpeg);
    if (code == JTRC_MISC_MARKER && ++r->markers == MAX_MARKERS)
        keep_markers(r, 0);
}

// A scan of a few bytes can walk the whole image, so each is counted before it runs.
static void on_progress(j_common_ptr common) {
    reader *r = (reader *)common;
    const struct jpeg_decompress_struct *jpeg = &r->jpeg;
    if (jpeg->input_scan_number == r->scans)
        return;
    r->scans = jpeg->input_scan_number;
    r->coded += jpeg->comps_in_scan * (jpeg->progressive_mode ? jpeg->Se - jpeg->Ss + 1 : DCTSIZE2);
    if (r->scans > MAX_SCANS)
        wtex_job_fail(r->job, WTEX_RANGE_ERROR, "is a JPEG with more than the limit of %d scans",
                      MAX_SCANS);
    else if (r->coded > MAX_PASSES * DCTSIZE2 * jpeg->num_components)
        wtex_job_fail_corrupt(r->job, "it has too many scans of the same coefficients");
    else
        return;
    longjmp(r->escape, 1);
}

// Drops what libjpeg has consumed and `skip` bytes more, then lends it at least `wanted` bytes.
static bool advance(reader *r, size_t skip, size_t wanted) {
    wtex_input *input = &r->job->input;
    wtex_input_read(input, NULL, input->left - r->source.bytes_in_buffer + skip);
    bool filled = wtex_input_fill(input, wanted);
    r->source.next_input_byte = input->next;
    r->source.bytes_in_buffer = input->left;
    return filled;
}

static boolean on_empty(j_decompress_ptr jpeg) {
    reader *r = (reader *)jpeg;
    r->source.bytes_in_buffer = 0; // libjpeg may have counted down a copy
    if (!advance(r, 0, 1)) {
        wtex_job_fail_input(r->job);
        longjmp(r->escape, 1);
    }
    return TRUE;
}

static void on_skip(j_decompress_ptr jpeg, long count) {
    if (count > 0)
        advance((reader *)jpeg, (size_t)count, 0);
}

static void do_nothing(j_decompress_ptr jpeg) {
    (void)jpeg;
}

static void read_metadata(reader *r) {
    JOCTET *profile = NULL;
    unsigned size = 0;
    if (jpeg_read_icc_profile(&r->jpeg, &profile, &size))
        wtex_color_set_icc(&r->job->color, profile, size);
    free(profile);

    // "Exif", a zero and a byte of padding come before the TIFF header.
    for (jpeg_saved_marker_ptr m = r->jpeg.marker_list; m; m = m->next)
        if (m->marker == JPEG_APP0 + 1 && m->data_length > 6 && !memcmp(m->data, "Exif", 5)) {
            wtex_job_set_exif(r->job, m->data + 6, m->data_length - 6);
            return;
        }
}

// Nothing is allocated for more blocks than the file can hold: with Huffman coding, each takes a
// bit or more. Arithmetic coding has no such floor, so a large image is held to the same one.
static bool check_length(reader *r) {
    size_t blocks = 0;
    for (int i = 0; i < r->jpeg.num_components; i++) {
        const jpeg_component_info *component = &r->jpeg.comp_info[i];
        blocks += (size_t)component->width_in_blocks * component->height_in_blocks;
    }
    if (advance(r, 0, blocks / 8))
        return true;
    if (!r->jpeg.arith_code || r->job->input.error)
        return wtex_job_fail_input(r->job);
    return blocks <= FEW_BLOCKS ||
           wtex_job_fail(r->job, WTEX_RANGE_ERROR,
                         "is an arithmetic-coded JPEG too short for its size: under the limit of "
                         "one bit for each of its %zu blocks",
                         blocks);
}

static bool read_header(reader *r) {
    wtex_job *job = r->job;
    j_decompress_ptr jpeg = &r->jpeg;
    keep_markers(r, UINT16_MAX);
    jpeg_read_header(jpeg, TRUE);
    if (!wtex_job_set_size(job, jpeg->image_width, jpeg->image_height))
        return false;
    if (jpeg->out_color_space == JCS_UNKNOWN)
        return wtex_job_fail_unsupported(job, "it has %d components", jpeg->num_components);
    job->color.from = (wtex_layout){.colors = (unsigned)jpeg->num_components};
    job->color.ink_inverted = jpeg->saw_Adobe_marker;
    if (!check_length(r))
        return false;
    read_metadata(r);
    return true;
}

static bool read_image(reader *r) {
    wtex_job *job = r->job;
    if (!read_header(r))
        return false;
    jpeg_start_decompress(&r->jpeg); // reads the whole of a file that has several scans
    if (!wtex_job_begin(job, false))
        return false;

    for (uint32_t y = 0; y < job->height; y += job->band_rows) {
        uint8_t *band = wtex_job_band(job, y);
        uint32_t count = wtex_job_band_rows(job, y);
        for (uint32_t done = 0; done < count;) {
            // libjpeg makes up to this many rows at once, and copies them if it is given fewer.
            JSAMPROW rows[MAX_SAMP_FACTOR];
            uint32_t part = count - done < MAX_SAMP_FACTOR ? count - done : MAX_SAMP_FACTOR;
            for (uint32_t i = 0; i < part; i++)
                rows[i] = band + (done + i) * job->band_row_bytes;
            done += jpeg_read_scanlines(&r->jpeg, rows, part);
        }
        wtex_job_commit(job, y);
    }
    jpeg_finish_decompress(&r->jpeg);
    return true;
}

static bool read_guarded(reader *r) {
    if (setjmp(r->escape))
        return false;
    jpeg_create_decompress(&r->jpeg);
    r->jpeg.src = &r->source;
    r->jpeg.progress = &r->progress;
    return read_image(r);
}

bool wtex_read_jpeg(wtex_job *job) {
    reader r = {.job = job,
                .progress = {.progress_monitor = on_progress},
                .source = {.next_input_byte = job->input.next,
                           .bytes_in_buffer = job->input.left,
                           .init_source = do_nothing,
                           .fill_input_buffer = on_empty,
                           .skip_input_data = on_skip,
                           .resync_to_restart = jpeg_resync_to_restart,
                           .term_source = do_nothing}};
    r.jpeg.err = jpeg_std_error(&r.errors);
    r.errors.error_exit = on_error;
    r.errors.emit_message = on_message;
    bool ok = read_guarded(&r);
    jpeg_destroy_decompress(&r.jpeg);
    return ok;
}
