#include "load/loading.h"
#include "support/system.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#if WTEX_HAS_ZSTD
#include <zstd.h>
#endif

blob random_blob(size_t size) {
    return (blob){test_random_bytes(size), size};
}

static blob words(const uint32_t *values, size_t count) {
    blob result = {test_alloc(count * 4), count * 4};
    for (size_t i = 0; i < count; i++)
        put_little(result.data + i * 4, values[i], 4);
    return result;
}

// The fuzzer starts from the small files that the cases make.
static blob keep_as_seed(blob file) {
    static unsigned count;
    const char *folder = getenv("WTEX_CONTAINER_SEEDS");
    if (!folder || file.size > 4096)
        return file;
    char path[1024];
    snprintf(path, sizeof path, "%s/seed_%u", folder, count++);
    test_write_file(path, file.data, file.size);
    return file;
}

static blob with_zstd(blob level) {
#if WTEX_HAS_ZSTD
    blob result = {test_alloc(ZSTD_compressBound(level.size))};
    result.size =
        ZSTD_compress(result.data, ZSTD_compressBound(level.size), level.data, level.size, 1);
    CHECK(!ZSTD_isError(result.size));
    return result;
#else
    (void)level;
    test_skip("the build has no zstd");
#endif
}

static blob padded(blob file, size_t alignment) {
    size_t more = (alignment - file.size % alignment) % alignment;
    return more ? blob_join(file, (blob){test_alloc(more), more}) : file;
}

blob make_ktx2(ktx2_spec spec) {
    uint32_t levels = spec.level_count ? spec.level_count : 1, descriptor = 80 + levels * 24;
    uint32_t pair = (uint32_t)spec.key_and_value.size;
    const uint32_t header[17 + 5 * 6] = {spec.format,
                                         1,
                                         spec.width,
                                         spec.height,
                                         spec.depth,
                                         spec.layers,
                                         spec.faces ? spec.faces : 1,
                                         spec.level_count,
                                         spec.zstd ? 2 : 0,
                                         descriptor,
                                         28,
                                         pair ? descriptor + 28 : 0,
                                         pair ? 4 + (pair + 3) / 4 * 4 : 0};
    const uint32_t colors = spec.model | (uint32_t)spec.primaries << 8 |
                            (uint32_t)spec.transfer << 16 | (uint32_t)spec.flags << 24;
    blob file = blob_join(TEXT("\xABKTX 20\xBB\r\n\x1A\n"), words(header, 17 + levels * 6));
    file = blob_join(file, words((uint32_t[7]){28, 0, 2 | 24 << 16, colors}, 7));
    if (pair)
        file = padded(blob_join(blob_join(file, words(&pair, 1)), spec.key_and_value), 4);
    for (size_t mip = levels; mip--;) { // the smallest comes first
        blob level = spec.zstd ? with_zstd(spec.levels[mip]) : spec.levels[mip];
        file = padded(file, spec.zstd ? 1 : 48);
        put_little(file.data + 80 + mip * 24, (uint32_t)file.size, 4);
        put_little(file.data + 88 + mip * 24, (uint32_t)level.size, 4);
        put_little(file.data + 96 + mip * 24, (uint32_t)spec.levels[mip].size, 4);
        file = blob_join(file, level);
    }
    return keep_as_seed(file);
}

blob make_dds(dds_spec spec) {
    const char *code = spec.dxgi ? "DX10" : spec.four_cc;
    const uint32_t header[37] = {0,
                                 124,
                                 0x1007,
                                 spec.height,
                                 spec.width,
                                 0,
                                 spec.depth,
                                 spec.mips,
                                 [19] = 32,
                                 code ? 4 : spec.flags,
                                 0,
                                 spec.bit_count,
                                 spec.masks[0],
                                 spec.masks[1],
                                 spec.masks[2],
                                 spec.masks[3],
                                 0x1000,
                                 spec.caps_2,
                                 [32] = spec.dxgi,
                                 spec.dimension,
                                 spec.misc,
                                 spec.array_size,
                                 spec.misc_2};
    blob file = words(header, spec.dxgi ? 37 : 32);
    for (size_t i = 0; i < 4; i++)
        file.data[i] = (uint8_t) "DDS "[i];
    for (size_t i = 0; code && code[i]; i++)
        file.data[84 + i] = (uint8_t)code[i];
    return keep_as_seed(blob_join(file, spec.texels));
}
