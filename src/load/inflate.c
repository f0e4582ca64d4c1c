// Inflates the levels of a KTX2 file with libzstd.
#include "load/container.h"

#if WTEX_HAS_ZSTD

#include <inttypes.h>
#include <zstd.h>
#include <zstd_errors.h>

// A zstd block takes at least 4 bytes, and gives at most 128 KiB.
#define MOST_ZSTD_RATIO 32768U

static bool fail_zstd(wtex_job *job, uint32_t mip, const char *cause) {
    return wtex_job_fail(job, WTEX_OPERATION_ERROR,
                         "is a corrupt %s: the zstd data of mip %" PRIu32 ": %s", job->format, mip,
                         cause);
}

// Refuses a level that cannot give `bytes`, as far as that shows without inflating it.
static bool check_zstd(wtex_job *job, uint32_t mip, struct wtex_level level, uint64_t bytes) {
    const uint8_t *frame = job->input.next + (size_t)level.offset;
    size_t first = ZSTD_findFrameCompressedSize(frame, (size_t)level.size);
    if (ZSTD_isError(first))
        return fail_zstd(job, mip, ZSTD_getErrorName(first));
    uint64_t stated = ZSTD_getFrameContentSize(frame, first);
    bool one_known_frame = first == level.size && stated != ZSTD_CONTENTSIZE_UNKNOWN;
    if (bytes / MOST_ZSTD_RATIO > level.size || (one_known_frame && stated < bytes))
        return fail_zstd(job, mip, "it is too short for the mip");
    return true;
}

// Not straight into staging: that needs the texture, and a file must first show that it has the
// texels that it claims. The copy that this costs is many times faster than inflating.
bool wtex_container_inflate(wtex_job *job, wtex_container *container) {
    uint64_t total = 0;
    for (uint32_t mip = 0; mip < container->mips; mip++) {
        uint64_t bytes = wtex_container_mip_bytes(container, mip);
        if (!check_zstd(job, mip, container->levels[mip], bytes))
            return false;
        container->offsets[mip] = (size_t)total;
        total += bytes;
    }
    if (!wtex_container_allocate(job, container, total))
        return false;
    ZSTD_DCtx *context = ZSTD_createDCtx();
    bool ok = context || wtex_job_fail_memory(job);
    for (uint32_t mip = 0; ok && mip < container->mips; mip++) {
        struct wtex_level level = container->levels[mip];
        size_t bytes = (size_t)wtex_container_mip_bytes(container, mip);
        size_t got =
            ZSTD_decompressDCtx(context, container->owned + container->offsets[mip], bytes,
                                job->input.next + (size_t)level.offset, (size_t)level.size);
        if (ZSTD_getErrorCode(got) == ZSTD_error_dstSize_tooSmall)
            ok = fail_zstd(job, mip, "it is too long for the mip");
        else if (got != bytes)
            ok = fail_zstd(job, mip,
                           ZSTD_isError(got) ? ZSTD_getErrorName(got)
                                             : "it is too short for the mip");
    }
    ZSTD_freeDCtx(context);
    return ok;
}

#else

bool wtex_container_inflate(wtex_job *job, wtex_container *container) {
    (void)container;
    return wtex_job_fail(job, WTEX_OPERATION_ERROR,
                         "is a KTX2 with zstd, which this build of wtex leaves out");
}

#endif
