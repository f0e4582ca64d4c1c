// JPEG XL, through libjxl. An animation gives its first frame.
#include "image/job.h"

#include <jxl/decode.h>
#include <jxl/version.h>
#include <stdlib.h>

// Before 0.9, the calls about colour have one more argument, which they ignore.
#if JPEGXL_MAJOR_VERSION == 0 && JPEGXL_MINOR_VERSION < 9
#define OF_PIXELS NULL, JXL_COLOR_PROFILE_TARGET_DATA
#else
#define OF_PIXELS JXL_COLOR_PROFILE_TARGET_DATA
#endif

typedef struct reader {
    wtex_job *job;
    JxlDecoder *decoder;
    JxlBasicInfo info;
    bool out_of_memory;
} reader;

// libjxl's errors have no cause, not even a lack of memory.
static void *allocate(void *user, size_t size) {
    void *memory = malloc(size);
    ((reader *)user)->out_of_memory |= !memory;
    return memory;
}

static void release(void *user, void *memory) {
    (void)user;
    free(memory);
}

static bool fail(const reader *r, const char *part) {
    return r->out_of_memory ? wtex_job_fail_memory(r->job) : wtex_job_fail_corrupt(r->job, part);
}

static bool run_until(reader *r, JxlDecoderStatus event, const char *damage) {
    JxlDecoderStatus status = JxlDecoderProcessInput(r->decoder);
    return status == event ||
           (status == JXL_DEC_NEED_MORE_INPUT ? wtex_job_fail_input(r->job) : fail(r, damage));
}

static bool read_profile(reader *r) {
    size_t size = 0;
    if (JxlDecoderGetICCProfileSize(r->decoder, OF_PIXELS, &size) != JXL_DEC_SUCCESS || !size ||
        size > WTEX_MAX_PROFILE_BYTES)
        return true;
    uint8_t *profile = malloc(size);
    if (!profile)
        return wtex_job_fail_memory(r->job);
    if (JxlDecoderGetColorAsICCProfile(r->decoder, OF_PIXELS, profile, size) == JXL_DEC_SUCCESS)
        wtex_color_set_icc(&r->job->color, profile, size);
    free(profile);
    return true;
}

// JPEG XL numbers its curves as H.273 does, and its primaries too, but for P3.
static bool read_color_space(reader *r) {
    wtex_color *color = &r->job->color;
    JxlColorEncoding e;
    if (JxlDecoderGetColorAsEncodedProfile(r->decoder, OF_PIXELS, &e) != JXL_DEC_SUCCESS)
        return read_profile(r);
    bool grey = color->from.colors == 1;
    if (e.transfer_function == JXL_TRANSFER_FUNCTION_LINEAR) {
        wtex_primaries p = {{e.white_point_xy[0], e.white_point_xy[1]},
                            {e.primaries_red_xy[0], e.primaries_red_xy[1]},
                            {e.primaries_green_xy[0], e.primaries_green_xy[1]},
                            {e.primaries_blue_xy[0], e.primaries_blue_xy[1]}};
        color->from.type = WTEX_CHANNEL_FLOAT32;
        wtex_color_set_linear(color, grey ? NULL : &p);
        return true;
    }
    if (!wtex_is_hdr_code(e.transfer_function))
        return read_profile(r);
    wtex_color_set_codes(color, grey ? WTEX_CODE_SRGB : e.primaries, e.transfer_function,
                         (uint32_t)r->info.intensity_target);
    return true;
}

static bool read_image(reader *r) {
    wtex_job *job = r->job;
    const JxlBasicInfo *info = &r->info;
    JxlDecoderSubscribeEvents(r->decoder,
                              JXL_DEC_BASIC_INFO | JXL_DEC_COLOR_ENCODING | JXL_DEC_FULL_IMAGE);
    JxlDecoderSetKeepOrientation(r->decoder, JXL_TRUE);
    JxlDecoderSetUnpremultiplyAlpha(r->decoder, !job->color.ignored);
    JxlDecoderSetInput(r->decoder, job->input.next, job->input.left);
    if (!run_until(r, JXL_DEC_BASIC_INFO, "its header is malformed"))
        return false;
    JxlDecoderGetBasicInfo(r->decoder, &r->info);
    if (!wtex_job_set_size(job, info->xsize, info->ysize) ||
        !run_until(r, JXL_DEC_COLOR_ENCODING, "its colour space is malformed"))
        return false;
    wtex_job_set_orientation(job, info->orientation);
    wtex_layout *layout = &job->color.from;
    *layout = (wtex_layout){info->num_color_channels, info->alpha_bits > 0,
                            info->bits_per_sample > 8 ? WTEX_CHANNEL_UNORM16 : WTEX_CHANNEL_UNORM8};
    if (!read_color_space(r) ||
        !run_until(r, JXL_DEC_NEED_IMAGE_OUT_BUFFER, "its frame's header is malformed") ||
        !wtex_job_begin(job, true))
        return false;

    JxlPixelFormat format = {layout->colors + layout->alpha,
                             layout->type == WTEX_CHANNEL_UNORM8    ? JXL_TYPE_UINT8
                             : layout->type == WTEX_CHANNEL_UNORM16 ? JXL_TYPE_UINT16
                                                                    : JXL_TYPE_FLOAT};
    JxlDecoderSetImageOutBuffer(r->decoder, &format, wtex_job_band(job, 0),
                                job->band_row_bytes * job->height);
    if (!run_until(r, JXL_DEC_FULL_IMAGE, "its image data cannot be decoded"))
        return false;
    wtex_job_commit(job, 0);
    return true;
}

bool wtex_read_jxl(wtex_job *job) {
    reader r = {job};
    if (!wtex_job_need_all(job))
        return false;
    r.decoder = JxlDecoderCreate(&(JxlMemoryManager){&r, allocate, release});
    if (!r.decoder)
        return wtex_job_fail_memory(job);
    bool ok = read_image(&r);
    JxlDecoderDestroy(r.decoder);
    return ok;
}
