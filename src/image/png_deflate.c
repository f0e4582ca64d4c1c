#include "image/png_rows.h"

#include <libdeflate.h>
#include <stdlib.h>
#include <string.h>

// A chunk is its length, its type, its data and a CRC of the last two.
enum {
    CRC_BYTES = 4,
    FRAME_BYTES = 12,      // from the end of one chunk's data to the start of the next one's
    SMALL_FILE = 16 << 10, // chunks may always take this much, however few the pixels
};

// Checks the run of IDAT chunks, of which the input may have to hold `limit` bytes. Returns the
// length of their data, or 0.
static size_t check_chunks(wtex_input *input, uint32_t length, uint64_t limit) {
    uint32_t type_crc = libdeflate_crc32(0, "IDAT", 4);
    for (size_t at = 0, total = 0;;) {
        uint64_t end = (uint64_t)at + length + CRC_BYTES + FRAME_BYTES; // some chunk must follow
        if (end > limit || !wtex_input_fill(input, (size_t)end))
            return 0;
        const uint8_t *data = input->next + at, *frame = data + length;
        if (libdeflate_crc32(type_crc, data, length) != wtex_big_endian(frame, 4))
            return 0;
        total += length;
        if (memcmp(frame + 8, "IDAT", 4) != 0)
            return total;
        at += (size_t)length + FRAME_BYTES;
        length = wtex_big_endian(frame + CRC_BYTES, 4);
    }
}

static uint8_t *join_chunks(const uint8_t *data, uint32_t length, size_t total) {
    uint8_t *joined = malloc(total);
    for (size_t done = 0; joined && done < total;) {
        memcpy(joined + done, data, length);
        done += length;
        data += (size_t)length + FRAME_BYTES;
        length = wtex_big_endian(data - 8, 4);
    }
    return joined;
}

// True only if the stream is whole and gives exactly `size` bytes.
static bool inflate_chunks(const uint8_t *data, uint32_t length, size_t total, uint8_t *out,
                           size_t size) {
    uint8_t *joined = length < total ? join_chunks(data, length, total) : NULL;
    struct libdeflate_decompressor *inflater = libdeflate_alloc_decompressor();
    bool ok = inflater && (joined || length == total) &&
              libdeflate_zlib_decompress(inflater, joined ? joined : data, total, out, size,
                                         NULL) == LIBDEFLATE_SUCCESS;
    libdeflate_free_decompressor(inflater);
    free(joined);
    return ok;
}

static void make_native(uint8_t *samples, size_t size) {
    for (size_t i = 0; i < size; i += 2) {
        uint16_t sample = (uint16_t)wtex_big_endian(samples + i, 2);
        memcpy(samples + i, &sample, 2);
    }
}

uint8_t *wtex_png_inflate(wtex_job *job, uint32_t length) {
    size_t pixel_bytes = wtex_layout_bytes(job->color.from), row_bytes = job->width * pixel_bytes;
    uint64_t size = (uint64_t)(row_bytes + 1) * job->height, limit = 2 * size + SMALL_FILE;
    size_t total = limit < PTRDIFF_MAX ? check_chunks(&job->input, length, limit) : 0;

    // One block serves twice: the rows are inflated into its end, and unfiltered to its start.
    size_t lead = row_bytes * WTEX_MIN(job->height, (uint32_t)WTEX_PNG_GROUP_ROWS);
    uint8_t *rows = total ? malloc(lead + (size_t)size) : NULL;
    if (!rows || !inflate_chunks(job->input.next, length, total, rows + lead, (size_t)size) ||
        !wtex_png_unfilter(rows, rows + lead, job->width, job->height, pixel_bytes)) {
        free(rows);
        return NULL;
    }
    if (job->color.from.type == WTEX_CHANNEL_UNORM16)
        make_native(rows, row_bytes * job->height);
    return rows;
}
