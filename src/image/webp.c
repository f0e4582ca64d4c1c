// WebP, through libwebp. An animation gives its first frame, on a transparent canvas.
#include "image/job.h"

#include <webp/decode.h>
#include <webp/demux.h>

enum {
    RIFF_HEADER_BYTES = 8,
    FORMAT_LOSSY = 1,     // in WebPBitstreamFeatures
    SIZE_KNOWN_BYTES = 30 // each kind of WebP has stated its size by here
};

// Nothing is allocated for more 16x16 blocks than a lossy frame can hold: the modes of each are
// coded with fixed odds, and take over a bit. A lossless frame has no such floor, as a flat one
// takes no bits.
static bool can_hold_blocks(const WebPData *frame) {
    WebPBitstreamFeatures found;
    return WebPGetFeatures(frame->bytes, frame->size, &found) != VP8_STATUS_OK ||
           found.format != FORMAT_LOSSY ||
           (size_t)(found.width / 16) * (size_t)(found.height / 16) / 8 <= frame->size;
}

static bool read_frame(wtex_job *job, const WebPDemuxer *demuxer, const WebPIterator *frame) {
    if (!wtex_job_set_size(job, WebPDemuxGetI(demuxer, WEBP_FF_CANVAS_WIDTH),
                           WebPDemuxGetI(demuxer, WEBP_FF_CANVAS_HEIGHT)))
        return false;
    if (!can_hold_blocks(&frame->fragment))
        return wtex_job_fail_input(job);
    bool alpha = frame->has_alpha || (uint32_t)frame->width < job->width ||
                 (uint32_t)frame->height < job->height;
    job->color.from = (wtex_layout){.colors = 3, .alpha = alpha};
    WebPChunkIterator chunk;
    if (WebPDemuxGetChunk(demuxer, "ICCP", 1, &chunk))
        wtex_color_set_icc(&job->color, chunk.chunk.bytes, chunk.chunk.size);
    WebPDemuxReleaseChunkIterator(&chunk);
    if (!wtex_job_begin(job, true))
        return false;

    // The demuxer has checked that the frame lies within the canvas.
    size_t offset = (size_t)frame->y_offset * job->band_row_bytes +
                    (size_t)frame->x_offset * wtex_layout_bytes(job->color.from);
    WebPDecoderConfig config;
    if (!WebPInitDecoderConfig(&config))
        return wtex_job_fail(job, WTEX_INTERNAL_ERROR, "cannot be decoded: libwebp is too old");
    config.output.colorspace = alpha ? MODE_RGBA : MODE_RGB;
    config.output.is_external_memory = 1;
    config.output.u.RGBA = (WebPRGBABuffer){.rgba = wtex_job_band(job, 0) + offset,
                                            .stride = (int)job->band_row_bytes,
                                            .size = job->height * job->band_row_bytes - offset};
    VP8StatusCode status = WebPDecode(frame->fragment.bytes, frame->fragment.size, &config);
    if (status == VP8_STATUS_OUT_OF_MEMORY)
        return wtex_job_fail_memory(job);
    if (status != VP8_STATUS_OK)
        return wtex_job_fail_corrupt(job, "its image data cannot be decoded");
    wtex_job_commit(job, 0);
    return true;
}

bool wtex_read_webp(wtex_job *job) {
    // The demuxer needs the whole file, so refuse a large image before reading it.
    wtex_input *input = &job->input;
    WebPBitstreamFeatures features;
    wtex_input_fill(input, SIZE_KNOWN_BYTES);
    if (WebPGetFeatures(input->next, input->left, &features) == VP8_STATUS_OK &&
        !wtex_job_set_size(job, (uint32_t)features.width, (uint32_t)features.height))
        return false;

    uint64_t size = RIFF_HEADER_BYTES + (uint64_t)wtex_little_endian(input->next + 4, 4);
    if (!wtex_job_need(job, size))
        return false;

    WebPDemuxer *demuxer = WebPDemux(&(WebPData){input->next, (size_t)size});
    WebPIterator frame;
    bool ok = WebPDemuxGetFrame(demuxer, 1, &frame)
                  ? read_frame(job, demuxer, &frame)
                  : wtex_job_fail_corrupt(job, "its chunks are malformed");
    WebPDemuxReleaseIterator(&frame);
    WebPDemuxDelete(demuxer);
    return ok;
}
