// GIF, through giflib. An animation gives its first frame, on a transparent canvas.
#include "image/job.h"

#include <gif_lib.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_PIXELS_PER_BYTE = 2731, // a code of 12 bits stands for at most 4,096
    MAX_COLORS = 256
};

static int on_read(GifFileType *gif, GifByteType *out, int count) {
    wtex_job *job = gif->UserData;
    return wtex_input_read(&job->input, out, (size_t)count) || wtex_job_fail_input(job) ? count : 0;
}

static bool fail(wtex_job *job, int code) {
    // The input's own end has had its error by now. giflib gives this code to one other fault.
    const char *cause =
        code == D_GIF_ERR_READ_FAILED ? "its LZW codes are too long" : GifErrorString(code);
    return code == D_GIF_ERR_NOT_ENOUGH_MEM
               ? wtex_job_fail_memory(job)
               : wtex_job_fail_corrupt(job, cause ? cause : "its blocks are malformed");
}

// Passes over an extension, and notes the index that it makes transparent.
static bool read_extension(GifFileType *gif, int *transparent) {
    int kind;
    GifByteType *block; // its length, then its bytes
    GraphicsControlBlock control;
    if (!DGifGetExtension(gif, &kind, &block))
        return false;
    if (kind == GRAPHICS_EXT_FUNC_CODE && block &&
        DGifExtensionToGCB(block[0], block + 1, &control))
        *transparent = control.TransparentColor;
    while (block)
        if (!DGifGetExtensionNext(gif, &block))
            return false;
    return true;
}

static bool find_frame(wtex_job *job, GifFileType *gif, int *transparent) {
    for (GifRecordType record; DGifGetRecordType(gif, &record);) {
        if (record == TERMINATE_RECORD_TYPE)
            return wtex_job_fail_corrupt(job, "it has no frame");
        if (record == IMAGE_DESC_RECORD_TYPE)
            return DGifGetImageDesc(gif) || fail(job, gif->Error);
        if (!read_extension(gif, transparent))
            break;
    }
    return fail(job, gif->Error);
}

static bool read_indices(wtex_job *job, GifFileType *gif, uint8_t *indices) {
    // An interlaced frame comes in the four passes after the first of these.
    static const struct { int first, step; } passes[] = {{0, 1}, {0, 8}, {4, 8}, {2, 4}, {1, 2}};
    const GifImageDesc *frame = &gif->Image;
    for (size_t p = frame->Interlace; p < (frame->Interlace ? WTEX_LENGTH(passes) : 1); p++)
        for (int y = passes[p].first; frame->Width && y < frame->Height; y += passes[p].step)
            if (!DGifGetLine(gif, indices + (size_t)y * (size_t)frame->Width, frame->Width))
                return fail(job, gif->Error);
    return true;
}

static bool paint(wtex_job *job, const GifFileType *gif, const uint8_t *indices, int transparent) {
    const GifImageDesc *frame = &gif->Image;
    const ColorMapObject *map = frame->ColorMap ? frame->ColorMap : gif->SColorMap;
    uint8_t palette[MAX_COLORS][4] = {{0}}; // an index past the file's palette is black
    for (int i = 0; i < MAX_COLORS; i++) {
        palette[i][3] = i == transparent ? 0 : 255;
        if (map && i < map->ColorCount && i != transparent)
            memcpy(palette[i], &map->Colors[i], 3);
    }

    size_t width = (size_t)frame->Width, height = (size_t)frame->Height;
    bool alpha = transparent != NO_TRANSPARENT_COLOR || width < job->width || height < job->height;
    job->color.from = (wtex_layout){.colors = 3, .alpha = alpha};
    if (!wtex_job_begin(job, true))
        return false;
    size_t pixel = wtex_layout_bytes(job->color.from);
    for (size_t y = 0; y < height; y++) {
        uint8_t *out = wtex_job_band(job, 0) + ((size_t)frame->Top + y) * job->band_row_bytes +
                       (size_t)frame->Left * pixel;
        for (size_t x = 0; x < width; x++, out += pixel) {
            const uint8_t *color = palette[*indices++];
            memcpy(out, color, 3);
            if (alpha)
                out[3] = color[3];
        }
    }
    wtex_job_commit(job, 0);
    return true;
}

static bool read_image(wtex_job *job, GifFileType *gif) {
    int transparent = NO_TRANSPARENT_COLOR;
    const GifImageDesc *frame = &gif->Image;
    // As in browsers, the canvas grows to hold the first frame.
    if (!find_frame(job, gif, &transparent) ||
        !wtex_job_set_size(job, (uint32_t)WTEX_MAX(gif->SWidth, frame->Left + frame->Width),
                           (uint32_t)WTEX_MAX(gif->SHeight, frame->Top + frame->Height)))
        return false;
    size_t count = (size_t)frame->Width * (size_t)frame->Height;
    if (!wtex_job_need(job, count / MAX_PIXELS_PER_BYTE))
        return false;

    // The canvas can be far larger than the frame, so it waits until that has proved sound.
    uint8_t *indices = malloc(count + 1);
    bool ok = (indices || wtex_job_fail_memory(job)) && read_indices(job, gif, indices) &&
              paint(job, gif, indices, transparent);
    free(indices);
    return ok;
}

bool wtex_read_gif(wtex_job *job) {
    int code = 0;
    GifFileType *gif = DGifOpen(job, on_read, &code);
    if (!gif)
        return fail(job, code);
    bool ok = read_image(job, gif);
    DGifCloseFile(gif, &code);
    return ok;
}
