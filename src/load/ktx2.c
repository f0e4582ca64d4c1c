// The header of a KTX 2.0 file, by Khronos's KTX and Data Format specifications.
#include "load/container.h"

#include <inttypes.h>
#include <string.h>
#include <wtex/vulkan.h>

// Where the fields are. The index of levels follows them.
enum {
    AT_VK_FORMAT = 12,
    AT_WIDTH = 20,
    AT_HEIGHT = 24,
    AT_DEPTH = 28,
    AT_LAYERS = 32,
    AT_FACES = 36,
    AT_LEVELS = 40,
    AT_SCHEME = 44,
    AT_DESCRIPTOR = 48, // an offset and a length
    AT_KEYS = 56,       // the same
    HEADER_BYTES = 80,
    LEVEL_BYTES = 24
};

enum {
    SCHEME_NONE,
    SCHEME_BASIS_LZ,
    SCHEME_ZSTD,
    SCHEME_ZLIB
};

// In the data format descriptor: where four bytes are, and their values.
enum {
    AT_MODEL = 12,
    AT_PRIMARIES,
    AT_TRANSFER,
    AT_FLAGS,
    DESCRIPTOR_BYTES,
    MODEL_ETC1S = 163,
    MODEL_UASTC = 166,
    MODEL_UASTC_HDR_6X6 = 168,
    PRIMARIES_DISPLAY_P3 = 10,
    TRANSFER_SRGB = 2,
    FLAG_PREMULTIPLIED = 1
};

static uint32_t field(const wtex_job *job, size_t at) {
    return wtex_little_endian(job->input.next + at, 4);
}

static uint64_t long_field(const wtex_job *job, size_t at) {
    return field(job, at) | (uint64_t)field(job, at + 4) << 32;
}

static bool read_descriptor(wtex_job *job, wtex_container *container) {
    uint32_t offset = field(job, AT_DESCRIPTOR), scheme = field(job, AT_SCHEME);
    if (field(job, AT_DESCRIPTOR + 4) < DESCRIPTOR_BYTES)
        return wtex_job_fail_corrupt(job, "it has no data format descriptor");
    if (!wtex_container_need(job, offset, DESCRIPTOR_BYTES))
        return false;
    const uint8_t *descriptor = job->input.next + offset;
    uint8_t model = descriptor[AT_MODEL];
    bool uastc = model >= MODEL_UASTC && model <= MODEL_UASTC_HDR_6X6;
    if (uastc || model == MODEL_ETC1S || scheme == SCHEME_BASIS_LZ)
        return wtex_job_fail(job, WTEX_OPERATION_ERROR,
                             "is a Basis Universal (%s) KTX2, which wtex cannot transcode; do that "
                             "with libktx, and pass the result to wtex_write_mips",
                             uastc ? "UASTC" : "ETC1S");
    if (scheme == SCHEME_ZLIB)
        return wtex_job_fail_unsupported(job, "it is supercompressed with zlib, not zstd");
    if (scheme != SCHEME_NONE && scheme != SCHEME_ZSTD)
        return wtex_job_fail_unsupported(job, "its supercompression scheme is unknown");
    container->zstd = scheme == SCHEME_ZSTD;
    container->states_transfer = descriptor[AT_TRANSFER] != TRANSFER_SRGB;
    container->info.premultiplied_alpha = descriptor[AT_FLAGS] & FLAG_PREMULTIPLIED;
    if (descriptor[AT_PRIMARIES] == PRIMARIES_DISPLAY_P3)
        container->info.color_space = WTEX_COLOR_SPACE_DISPLAY_P3;
    return true;
}

// The value of a key and value pair, if it has this key and `least` bytes of value. Else NULL.
static const uint8_t *value_of(const uint8_t *pair, size_t size, const char *key, size_t least) {
    size_t key_size = strlen(key) + 1;
    return size >= key_size + least && memcmp(pair, key, key_size) == 0 ? pair + key_size : NULL;
}

static bool read_keys(wtex_job *job, wtex_container *container) {
    uint64_t at = field(job, AT_KEYS), end = at + field(job, AT_KEYS + 4);
    if (!wtex_container_need(job, 0, end))
        return false;
    while (at + 4 <= end) {
        uint32_t size = field(job, (size_t)at);
        if (size > end - at - 4)
            return wtex_job_fail_corrupt(job, "a key and its value overrun their section");
        const uint8_t *pair = job->input.next + (size_t)at + 4;
        const uint8_t *orientation = value_of(pair, size, "KTXorientation", 2);
        if (orientation)
            container->info.bottom_up = orientation[1] == 'u';
        const uint8_t *swizzle = value_of(pair, size, "KTXswizzle", 4);
        if (swizzle)
            memcpy(container->info.swizzle, swizzle, 4);
        at += 4 + wtex_align(size, 4);
    }
    return strspn(container->info.swizzle, "rgba01") == 4 ||
           wtex_job_fail_corrupt(job, "its KTXswizzle is not four of \"rgba01\"");
}

static bool read_format(wtex_job *job, wtex_container *container) {
    uint32_t format = field(job, AT_VK_FORMAT);
    if (wtex_container_set_format(container, format))
        return true;
    const char *kind = "WebGPU has no format for its";
    if (format >= VK_FORMAT_ASTC_4x4_SFLOAT_BLOCK && format <= VK_FORMAT_ASTC_12x12_SFLOAT_BLOCK)
        kind = "WebGPU has no HDR ASTC, and it has";
    else if (format >= VK_FORMAT_D16_UNORM && format <= VK_FORMAT_D32_SFLOAT_S8_UINT)
        kind = "it holds depth or stencil, in";
    return wtex_job_fail_unsupported(job, "%s VkFormat %" PRIu32, kind, format);
}

// A height, depth or layer count of 0 says that the texture has no such dimension.
static bool read_shape(wtex_job *job, wtex_container *container) {
    uint32_t height = field(job, AT_HEIGHT), depth = field(job, AT_DEPTH);
    uint32_t layers = field(job, AT_LAYERS), faces = field(job, AT_FACES);
    if (faces != 1 && faces != 6)
        return wtex_job_fail_corrupt(job, "it has neither 1 face nor 6");
    if (depth && (faces == 6 || !height))
        return wtex_job_fail_corrupt(job, "it has a depth, but is a cube or has no height");
    if (depth && layers > 1)
        return wtex_job_fail_unsupported(job, "it is an array of 3D textures");
    wtex_view_dimension *view = &container->info.view_dimension;
    if (depth)
        *view = WTEX_VIEW_DIMENSION_3D;
    else if (faces == 6)
        *view = layers ? WTEX_VIEW_DIMENSION_CUBE_ARRAY : WTEX_VIEW_DIMENSION_CUBE;
    else if (layers)
        *view = WTEX_VIEW_DIMENSION_2D_ARRAY;
    else
        *view = height ? WTEX_VIEW_DIMENSION_2D : WTEX_VIEW_DIMENSION_1D;
    container->lacks_mips = field(job, AT_LEVELS) == 0;
    container->mips = container->lacks_mips ? 1 : field(job, AT_LEVELS);
    return wtex_container_set_size(job, container, field(job, AT_WIDTH), WTEX_MAX(height, 1),
                                   depth ? depth : (uint64_t)WTEX_MAX(layers, 1) * faces);
}

static bool read_levels(wtex_job *job, wtex_container *container) {
    if (!wtex_container_need(job, HEADER_BYTES, (uint64_t)container->mips * LEVEL_BYTES))
        return false;
    for (uint32_t mip = 0; mip < container->mips; mip++) {
        size_t at = HEADER_BYTES + (size_t)mip * LEVEL_BYTES;
        struct wtex_level level = {long_field(job, at), long_field(job, at + 8)};
        uint64_t bytes = wtex_container_mip_bytes(container, mip);
        if (!container->zstd && level.size != bytes)
            return wtex_job_fail(job, WTEX_OPERATION_ERROR,
                                 "is a corrupt KTX2: mip %" PRIu32 " has %" PRIu64
                                 " bytes, but its size and format need %" PRIu64,
                                 mip, level.size, bytes);
        container->levels[mip] = level;
    }
    return true;
}

bool wtex_read_ktx2(wtex_job *job, wtex_container *container) {
    static const uint8_t identifier[] = "\xABKTX 20\xBB\r\n\x1A\n";
    if (!wtex_container_need(job, 0, sizeof identifier - 1))
        return false;
    if (memcmp(job->input.next, "\xABKTX 11", 7) == 0)
        return wtex_job_fail(job, WTEX_OPERATION_ERROR,
                             "is a KTX 1 texture; convert it to KTX2, as ktx2ktx2 does");
    if (memcmp(job->input.next, identifier, sizeof identifier - 1) != 0)
        return wtex_job_fail_corrupt(job, "its identifier is damaged, as by a transfer as text");
    return wtex_container_need(job, 0, HEADER_BYTES) && read_descriptor(job, container) &&
           read_keys(job, container) && read_format(job, container) && read_shape(job, container) &&
           read_levels(job, container);
}
