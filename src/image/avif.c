// AVIF, through libavif. An animation gives its first frame, and a gain map is passed over.
#include "image/job.h"

#include <avif/avif.h>
#include <errno.h>
#include <string.h>

enum {
    MAX_STRETCHED_SIDE = 2048
};

static bool check(wtex_job *job, const avifDecoder *decoder, avifResult result) {
    const char *cause = decoder->diag.error[0] ? decoder->diag.error : avifResultToString(result);
    if (result == AVIF_RESULT_OK)
        return true;
    // When its AV1 decoder runs out of memory, libavif says only that it failed.
    if (result == AVIF_RESULT_OUT_OF_MEMORY || errno == ENOMEM)
        return wtex_job_fail_memory(job);
    if (result == AVIF_RESULT_TRUNCATED_DATA || strstr(cause, "runcated"))
        return wtex_job_fail_input(job);
    if (strstr(cause, "avifImageScale"))
        return wtex_job_fail_corrupt(job,
                                     "its frame does not have the size that its header claims");
    if (strstr(cause, "too large"))
        return wtex_job_fail(job, WTEX_RANGE_ERROR, "is an AVIF past libavif's limit: %s", cause);
    if (result == AVIF_RESULT_NOT_IMPLEMENTED || result == AVIF_RESULT_REFORMAT_FAILED ||
        result == AVIF_RESULT_NO_CODEC_AVAILABLE)
        return wtex_job_fail_unsupported(job, "%s", cause);
    return wtex_job_fail_corrupt(job, cause);
}

// The file turns its image anticlockwise, then mirrors it.
static unsigned orientation_of(const avifImage *image) {
    static const uint8_t by_mirror_and_turns[3][4] = {{1, 8, 3, 6}, {4, 5, 2, 7}, {2, 7, 4, 5}};
#if AVIF_VERSION_MAJOR >= 1
    bool left_to_right = image->imir.axis;
#else
    bool left_to_right = image->imir.mode;
#endif
    int mirror = image->transformFlags & AVIF_TRANSFORM_IMIR ? 1 + left_to_right : 0;
    int turns = image->transformFlags & AVIF_TRANSFORM_IROT ? image->irot.angle & 3 : 0;
    return by_mirror_and_turns[mirror][turns];
}

// Like Chromium, this heeds a crop only if it keeps the top left corner.
static void crop(avifImage *image) {
    avifCropRect rect;
    avifDiagnostics ignored = {{0}};
    if (image->transformFlags & AVIF_TRANSFORM_CLAP &&
        avifCropRectConvertCleanApertureBox(&rect, &image->clap, image->width, image->height,
                                            image->yuvFormat, &ignored) &&
        rect.x == 0 && rect.y == 0) {
        image->width = rect.width;
        image->height = rect.height;
    }
}

// What the file leaves unspecified is as in sRGB.
static void apply_codes(wtex_color *color, const avifImage *image) {
    unsigned primaries = image->colorPrimaries, curve = image->transferCharacteristics;
    if (!wtex_primaries_by_code(primaries))
        primaries = WTEX_CODE_SRGB;
    if (!wtex_curve_by_code(curve) && !wtex_is_hdr_code(curve))
        curve = AVIF_TRANSFER_CHARACTERISTICS_SRGB;
#if AVIF_VERSION_MAJOR >= 1
    wtex_color_set_codes(color, primaries, curve, image->clli.maxCLL);
#else
    wtex_color_set_codes(color, primaries, curve, 0);
#endif
}

static bool convert(wtex_job *job, const avifDecoder *decoder) {
    avifImage *image = decoder->image;
    crop(image);
    if (!wtex_job_set_size(job, image->width, image->height))
        return false;
    wtex_job_set_orientation(job, orientation_of(image));
    bool deep = image->depth > 8, alpha = image->alphaPlane != NULL;
    job->color.from = (wtex_layout){3, alpha, deep ? WTEX_CHANNEL_UNORM16 : WTEX_CHANNEL_UNORM8};
    if (!image->icc.size || !wtex_color_set_icc(&job->color, image->icc.data, image->icc.size))
        apply_codes(&job->color, image);
    if (!wtex_job_begin(job, true))
        return false;

    avifRGBImage rgb;
    avifRGBImageSetDefaults(&rgb, image);
    rgb.depth = deep ? 16 : 8;
    rgb.format = alpha ? AVIF_RGB_FORMAT_RGBA : AVIF_RGB_FORMAT_RGB;
    rgb.pixels = wtex_job_band(job, 0);
    rgb.rowBytes = (uint32_t)job->band_row_bytes;
    if (!check(job, decoder, avifImageYUVToRGB(image, &rgb)))
        return false;
    wtex_job_commit(job, 0);
    return true;
}

// An AV1 frame has a size of its own. It may be larger than the header says, since a grid's tiles
// overhang its edges. If it is smaller, libavif stretches it, up to its limit on a side. With
// libaom that limit holds for every frame, so there it cannot be used.
static void limit_frames(const wtex_job *job, avifDecoder *decoder) {
    uint64_t pixels = 4 * ((uint64_t)job->width + 256) * (job->height + 256);
    decoder->imageSizeLimit = (uint32_t)WTEX_MIN(pixels, (uint64_t)decoder->imageSizeLimit);
    const char *codec = avifCodecName(AVIF_CODEC_CHOICE_AUTO, AVIF_CODEC_FLAG_CAN_DECODE);
    if (codec && strcmp(codec, "aom") != 0)
        decoder->imageDimensionLimit = MAX_STRETCHED_SIDE;
}

static bool read_image(wtex_job *job, avifDecoder *decoder) {
    decoder->strictFlags = AVIF_STRICT_DISABLED; // common writers break those rules
    decoder->ignoreExif = decoder->ignoreXMP = AVIF_TRUE;
    decoder->imageDimensionLimit = 0; // the job has its own
    if (!check(job, decoder, avifDecoderSetIOMemory(decoder, job->input.next, job->input.left)) ||
        !check(job, decoder, avifDecoderParse(decoder)) ||
        !wtex_job_set_size(job, decoder->image->width, decoder->image->height))
        return false;
    limit_frames(job, decoder);
    return check(job, decoder, avifDecoderNextImage(decoder)) && convert(job, decoder);
}

bool wtex_read_avif(wtex_job *job) {
    if (!wtex_job_need_all(job))
        return false;
    errno = 0;
    avifDecoder *decoder = avifDecoderCreate();
    if (!decoder)
        return wtex_job_fail_memory(job);
    bool ok = read_image(job, decoder);
    avifDecoderDestroy(decoder);
    return ok;
}
