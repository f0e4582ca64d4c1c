#include "image/bmp.h"

#include <string.h>

// Where the fields lie in the file. Each version of the header adds to the end of the one before,
// but for the first, whose sides have two bytes each.
enum {
    AT_PIXELS = 10,
    AT_HEADER = 14, // it starts with its own size
    AT_WIDTH = 18,
    AT_HEIGHT = 22,
    AT_BITS = 28,
    AT_CODING = 30,
    AT_COLORS = 46,
    AT_MASKS = 54,
    AT_SPACE = 70,
    AT_PROFILE = 126,
    AT_PROFILE_SIZE = 130
};

// The sizes of those headers. OS/2's second has any size from 16 to 64.
enum {
    FIRST_HEADER = 12,
    SHORTEST_OS2_HEADER = 16,
    ALPHA_HEADER = 56,
    SPACE_HEADER = 108,
    PROFILE_HEADER = 124
};

enum {
    CODING_PLAIN,
    CODING_RUNS_8,
    CODING_RUNS_4,
    CODING_MASKS, // OS/2 has it for Huffman codes, at 1 bit
    CODING_JPEG,  // and this for runs, at 24 bits
    CODING_PNG,
    CODING_ALPHA_MASKS
};

// A field of four bytes, or 0 if the header ends before it.
static uint32_t field(const wtex_job *job, size_t at) {
    const uint8_t *file = job->input.next;
    size_t end = AT_HEADER + wtex_little_endian(file + AT_HEADER, 4);
    return at < end ? wtex_little_endian(file + at, WTEX_MIN(end - at, (size_t)4)) : 0;
}

static bool read_size(wtex_job *job, wtex_bmp *bmp) {
    uint32_t width = field(job, AT_WIDTH), height = field(job, AT_HEIGHT);
    if (field(job, AT_HEADER) == FIRST_HEADER) {
        bmp->bits = height >> 16;
        return wtex_job_set_size(job, width & 0xFFFF, width >> 16);
    }
    bmp->bits = field(job, AT_BITS) & 0xFFFF;
    bmp->top_down = height > INT32_MAX;
    if (width > INT32_MAX)
        return wtex_job_fail_corrupt(job, "its width is negative");
    return wtex_job_set_size(job, width, bmp->top_down ? 0 - height : height);
}

static bool read_coding(wtex_job *job, wtex_bmp *bmp, uint32_t coding) {
    bool masked = coding == CODING_MASKS || coding == CODING_ALPHA_MASKS;
    bmp->run_length = coding == CODING_RUNS_8 || coding == CODING_RUNS_4 ||
                      (coding == CODING_JPEG && bmp->bits == 24);
    if (!(coding == CODING_PLAIN || bmp->run_length || (masked && bmp->bits > 1)))
        return wtex_job_fail_unsupported(job, coding == CODING_JPEG ? "it wraps a JPEG"
                                              : coding == CODING_PNG
                                                  ? "it wraps a PNG"
                                                  : "its compression is unknown");
    unsigned run_bits = coding == CODING_RUNS_4 ? 4 : coding == CODING_RUNS_8 ? 8 : 24;
    if (bmp->run_length && bmp->bits < run_bits) // some writers count the palette's bits
        bmp->bits = run_bits;
    unsigned bits = bmp->bits;
    bool known = bits == 1 || bits == 2 || bits == 4 || (bits && bits <= 32 && bits % 8 == 0);
    return (known && (!bmp->run_length || bits == run_bits)) ||
           wtex_job_fail_unsupported(job, "it has %u bits a pixel", bits);
}

// The palette runs from `start` to the pixels at most. An index past it is black.
static bool read_palette(wtex_job *job, wtex_bmp *bmp, size_t start, size_t entry_bytes) {
    size_t count = (size_t)1 << bmp->bits;
    if (field(job, AT_COLORS))
        count = WTEX_MIN(count, (size_t)field(job, AT_COLORS));
    // Some writers forget the palette when they say where the pixels start.
    if (bmp->offset < start + entry_bytes)
        bmp->offset = start + count * entry_bytes;
    if (!wtex_job_need(job, bmp->offset))
        return false;
    count = WTEX_MIN(count, (bmp->offset - start) / entry_bytes);
    for (size_t i = 0; i < count; i++)
        for (size_t c = 0; c < 3; c++)
            bmp->palette[i][c] = job->input.next[start + i * entry_bytes + 2 - c];
    return true;
}

// The masks follow a header that has no room for them. An alpha mask in the header always counts.
static bool read_masks(wtex_job *job, wtex_bmp *bmp, uint32_t coding) {
    if (!wtex_job_need(job, bmp->offset))
        return false;
    uint32_t header = field(job, AT_HEADER), ones = bmp->bits == 16 ? 0x1F : 0xFF, taken = 0;
    bool stated = coding == CODING_MASKS || coding == CODING_ALPHA_MASKS;
    bool alpha = coding == CODING_ALPHA_MASKS || header == ALPHA_HEADER || header >= SPACE_HEADER;
    for (size_t c = 0; c < 3U + alpha; c++) {
        size_t at = AT_MASKS + 4 * c;
        uint32_t mask = 0;
        if (c < 3 && !stated)
            mask = ones << (2 - c) * wtex_log2(ones + 1);
        else if (at + 4 <= bmp->offset)
            mask = wtex_little_endian(job->input.next + at, 4) & UINT32_MAX >> (32 - bmp->bits);
        else
            return wtex_job_fail_corrupt(job, "its pixels start inside its masks");
        uint32_t lowest = mask & (0 - mask);
        if ((mask + lowest) & mask || mask & taken)
            return wtex_job_fail_corrupt(job, "its channels' masks overlap or have gaps");
        bmp->masks[c] = mask;
        taken |= mask;
    }
    return true;
}

// Of the ways to state a colour space, only an embedded profile counts.
static void read_profile(wtex_job *job) {
    uint64_t start = AT_HEADER + (uint64_t)field(job, AT_PROFILE);
    uint32_t size = field(job, AT_PROFILE_SIZE);
    if (field(job, AT_SPACE) == wtex_big_endian((const uint8_t *)"MBED", 4) &&
        start + size < PTRDIFF_MAX && wtex_input_fill(&job->input, (size_t)(start + size)))
        wtex_color_set_icc(&job->color, job->input.next + start, size);
}

bool wtex_read_bmp(wtex_job *job) {
    uint32_t header = wtex_little_endian(job->input.next + AT_HEADER, 4);
    if (header != FIRST_HEADER && (header < SHORTEST_OS2_HEADER || header > PROFILE_HEADER))
        return wtex_job_fail_unsupported(job, "its header has %u bytes", (unsigned)header);
    wtex_bmp bmp = {.offset = wtex_little_endian(job->input.next + AT_PIXELS, 4)};
    size_t header_end = AT_HEADER + header;
    if (!wtex_job_need(job, header_end) || !read_size(job, &bmp))
        return false;
    uint32_t coding = field(job, AT_CODING);
    if (bmp.offset < header_end)
        return wtex_job_fail_corrupt(job, "its pixels start inside its header");
    if (!read_coding(job, &bmp, coding))
        return false;
    if (bmp.bits <= 8 ? !read_palette(job, &bmp, header_end, header == FIRST_HEADER ? 3 : 4)
                      : !read_masks(job, &bmp, coding))
        return false;
    job->color.from = (wtex_layout){.colors = 3, .alpha = bmp.masks[3] != 0};
    read_profile(job);
    return wtex_bmp_read_pixels(job, &bmp);
}
