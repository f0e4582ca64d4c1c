// readFloats gives each code's exact value, correctly rounded.
#include "base/past_cache.h"
#include "convert/layout.h"
#include "convert/loops.h"
#include "paths.h"
#include "sources.h"

#include <math.h>
#include <string.h>

#define SIDE 256
#define TEXELS ((size_t)SIDE * SIDE)

// Texels in which each channel of up to 16 bits takes every code. The packed formats' channels are
// narrower, so they do too, and those of rgb9e5ufloat with each exponent.
static uint8_t *every_code(const stored_format *format) {
    uint8_t *texels = test_alloc(TEXELS * format->bytes);
    for (size_t i = 0; i < TEXELS; i++) {
        uint8_t *texel = texels + i * format->bytes;
        uint32_t bit = 0;
        for (size_t c = 0; c < format->channels; c++) {
            size_t code = (i + c * 12345) * 65537;
            for (uint32_t j = 0; j < format->bits[c]; j++, bit++)
                texel[bit / 8] |= (uint8_t)((code >> j & 1) << bit % 8);
        }
        if (format->kind == 'e')
            texel[3] |= (uint8_t)(i >> 9 << 3);
    }
    return texels;
}

static void check_floats(const stored_format *format, const uint8_t *texels, const uint8_t *floats,
                         size_t count) {
    for (size_t i = 0; i < count * format->channels; i++) {
        float want = (float)stored_channel(format, texels + i / format->channels * format->bytes,
                                           (uint32_t)(i % format->channels));
        float got;
        memcpy(&got, floats + i * 4, 4);
        CHECK_MSG(isnan(want) ? isnan(got) : got == want && !signbit(got) == !signbit(want),
                  "float %zu is %.9g, not %.9g", i, got, want);
    }
}

TEST_LOOP(each_instruction_set_decodes_every_code, STORED_FORMATS) {
    wtex_format name = stored_format_at(_i);
    test_context("%s", wtex_format_name(name));
    stored_format format = stored_describe(name);
    const uint8_t *codes = every_code(&format);
    for (wtex_vectors set = WTEX_VECTORS_BASELINE; set <= wtex_widest_vectors(); set++) {
        // Short runs too, in misaligned memory that ends where they do.
        for (size_t count = 0; count <= TEXELS; count = count == 35 ? TEXELS : count + 1) {
            uint8_t *texels = (uint8_t *)test_alloc(count * format.bytes + 1) + 1;
            uint8_t *floats = (uint8_t *)test_alloc(count * format.channels * 4 + 1) + 1;
            memcpy(texels, codes, count * format.bytes);
            wtex_decode_loop_for(set)(wtex_texel_layout(name), texels, count, floats, count % 2);
            check_floats(&format, texels, floats, count);
            // Only aligned memory is written past the cache.
            floats = test_alloc(count * format.channels * 4 + 15);
            floats += (16 - (uintptr_t)floats % 16) % 16;
            wtex_decode_loop_for(set)(wtex_texel_layout(name), texels, count, floats, true);
            check_floats(&format, texels, floats, count);
        }
    }
}

TEST(a_copy_past_the_cache_takes_any_size_and_alignment) {
    static const size_t sizes[] = {0, 1, 63, 64, 200, 16383, 16384, 16447, 16448, 50001};
    const size_t room = 51000;
    uint8_t *from = test_alloc(room), *got = test_alloc(room), *want = test_alloc(room);
    for (size_t i = 0; i < room; i++)
        from[i] = (uint8_t)(i % 251 + 1);
    for (size_t i = 0; i < COUNT_OF(sizes) * 64; i++) {
        memcpy((uint8_t *)memset(want, 0, room) + i % 64, from + i % 7, sizes[i / 64]);
        wtex_copy_past_cache((uint8_t *)memset(got, 0, room) + i % 64, from + i % 7, sizes[i / 64]);
        CHECK_BYTES(got, want, room);
    }
}

TEST(depth_decodes_as_one_channel) {
    float got[2];
    wtex_decode_floats(WTEX_FORMAT_DEPTH16_UNORM, (uint8_t[]){255, 255, 0, 128}, 2, got, false);
    CHECK(got[0] == 1 && got[1] == 32768.0F / 65535);
    const float depths[] = {0.25F, 1};
    wtex_decode_floats(WTEX_FORMAT_DEPTH32_FLOAT_STENCIL8, (const uint8_t *)depths, 2, got, false);
    CHECK_BYTES(got, depths, sizeof depths);
}

static void check_read_floats(wtex_device *device, wtex_format name) {
    test_context("%s", wtex_format_name(name));
    test_require_format(device, name);
    stored_format format = stored_describe(name);
    wtex_texture_desc desc = {
        .size = {SIDE, SIDE}, .format = name, .usage = WTEX_USAGE_COPY_SRC | WTEX_USAGE_COPY_DST};
    wtex_texture *texture = test_texture(device, &desc);
    const uint8_t *codes = every_code(&format);
    write_level(device, (wtex_texture_copy){texture}, desc.size, codes);
    float *floats = test_alloc(TEXELS * format.channels * 4);
    EXPECT_OK(wtex_texture_read_floats(texture, floats, TEXELS * format.channels));
    check_floats(&format, codes, (const uint8_t *)floats, TEXELS);
}

// The formats that need a feature come second, so that only they are skipped without it.
TEST_LOOP(read_floats_gives_every_code, 2) {
    wtex_device *device = _i ? path_device(CPU_TO_STAGING) : test_device();
    for (int i = 0; i < STORED_FORMATS; i++)
        if ((test_format_features(stored_format_at(i)) != 0) == _i)
            check_read_floats(device, stored_format_at(i));
}
