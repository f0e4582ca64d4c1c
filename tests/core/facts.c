#include "facts.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool starts_with(const char *name, const char *start) {
    return strncmp(name, start, strlen(start)) == 0;
}

static void describe_depth_stencil(const char *name, format_facts *facts) {
    facts->depth_stencil = true;
    if (starts_with(name, "depth")) {
        bool narrow = starts_with(name, "depth16");
        facts->planes[facts->plane_count++] = (plane_facts){WTEX_ASPECT_DEPTH_ONLY, narrow ? 2 : 4,
                                                            narrow, !starts_with(name, "depth24")};
    }
    if (strstr(name, "stencil"))
        facts->planes[facts->plane_count++] =
            (plane_facts){WTEX_ASPECT_STENCIL_ONLY, 1, true, true};
}

// Gives the bytes of a block.
static uint32_t describe_compressed(const char *name, format_facts *facts) {
    facts->compressed = true;
    facts->block_width = facts->block_height = 4;
    if (starts_with(name, "astc-")) {
        char *rest = NULL;
        facts->block_width = (uint32_t)strtoul(name + strlen("astc-"), &rest, 10);
        facts->block_height = (uint32_t)strtoul(rest + 1, NULL, 10);
    }
    bool half = starts_with(name, "bc1") || starts_with(name, "bc4") ||
                starts_with(name, "etc2-rgb8") || starts_with(name, "eac-r11");
    return half ? 8 : 16;
}

// Reads names such as "rg11b10ufloat", and gives the bytes of a texel.
static uint32_t describe_color(const char *name, format_facts *facts) {
    static const char *const kinds[] = {"unorm", "snorm", "uint", "sint", "float"};
    for (uint32_t kind = 0; kind < COUNT_OF(kinds); kind++)
        if (strstr(name, kinds[kind]))
            facts->kind = (channel_kind)kind;
    uint32_t total = 0;
    for (size_t run = strspn(name, "rgba"); run > 0; run = strspn(name, "rgba")) {
        char *rest = NULL;
        uint32_t bits = (uint32_t)strtoul(name + run, &rest, 10);
        for (; run > 0; run--, total += bits)
            facts->bits[facts->channels++] = bits;
        name = rest;
    }
    return (total + 7) / 8; // rgb9e5's exponent fills the rest of its word
}

format_facts facts_of(wtex_format format) {
    const char *name = wtex_format_name(format);
    format_facts facts = {.block_width = 1, .block_height = 1, .srgb = strstr(name, "-srgb")};
    if (starts_with(name, "depth") || starts_with(name, "stencil")) {
        describe_depth_stencil(name, &facts);
        return facts;
    }
    bool plain = name[0] == 'r' || starts_with(name, "bgra");
    uint32_t bytes = plain ? describe_color(name, &facts) : describe_compressed(name, &facts);
    facts.planes[facts.plane_count++] = (plane_facts){WTEX_ASPECT_ALL, bytes, true, true};
    return facts;
}

bool format_allows(wtex_device *device, wtex_format format, wtex_dimension dimension) {
    format_facts facts = facts_of(format);
    wtex_features needed = test_format_features(format);
    if (dimension != WTEX_DIMENSION_2D && (facts.compressed || facts.depth_stencil)) {
        if (dimension == WTEX_DIMENSION_3D && needed == WTEX_FEATURE_TEXTURE_COMPRESSION_BC)
            needed = WTEX_FEATURE_TEXTURE_COMPRESSION_BC_SLICED_3D;
        else if (dimension == WTEX_DIMENSION_3D && needed == WTEX_FEATURE_TEXTURE_COMPRESSION_ASTC)
            needed = WTEX_FEATURE_TEXTURE_COMPRESSION_ASTC_SLICED_3D;
        else
            return false;
    }
    return (wtex_device_features(device) & needed) == needed;
}

wtex_format srgb_sibling(wtex_format format) {
    const char *name = wtex_format_name(format);
    const char *suffix = strstr(name, "-srgb");
    char other[64];
    snprintf(other, sizeof other, "%.*s%s", (int)(suffix ? (size_t)(suffix - name) : strlen(name)),
             name, suffix ? "" : "-srgb");
    wtex_format sibling = wtex_format_from_name(other);
    return sibling ? sibling : format;
}

// Picks one channel's value and gives its code.
static uint64_t pick_channel(const format_facts *facts, uint32_t bits, double *value) {
    uint64_t most = (UINT64_C(1) << bits) - 1;
    uint64_t code = test_rng_next(test_random()) & most;
    switch (facts->kind) {
    case KIND_UINT:
        *value = (double)code;
        return code;
    case KIND_SINT:
        *value = code > most / 2 ? (double)code - (double)most - 1 : (double)code;
        return code;
    case KIND_SNORM:
        *value = (double)(code % 3) - 1;
        return *value < 0 ? (most >> 1) + 2 : (most >> 1) * (code % 3 - 1);
    case KIND_FLOAT: { // 1, 2, 4 or 8: an exponent with no mantissa
        uint32_t mantissa_bits = bits == 32 ? 23 : bits == 16 ? 10 : bits - 5;
        *value = 1U << code % 4;
        return ((bits == 32 ? 127 : 15) + code % 4) << mantissa_bits;
    }
    default:
        if (facts->srgb || bits > 8)
            code = code % 2 * most;
        *value = (double)code / (double)most;
        return code;
    }
}

static void pick_depth_stencil(const format_facts *facts, exact_clear *clear) {
    const uint16_t code = (uint16_t)(test_rng_below(test_random(), 6) * (0xFFFF / 5));
    clear->value.depth = (float)code / 0xFFFF;
    clear->value.stencil = test_rng_below(test_random(), 256);
    for (uint32_t i = 0; i < facts->plane_count; i++) {
        if (facts->planes[i].bytes == 1)
            clear->texels[i][0] = (uint8_t)clear->value.stencil;
        else if (facts->planes[i].bytes == 2)
            memcpy(clear->texels[i], &code, sizeof code);
        else
            memcpy(clear->texels[i], &clear->value.depth, sizeof(float));
    }
}

exact_clear pick_exact_clear(wtex_format format) {
    const format_facts facts = facts_of(format);
    exact_clear clear = {0};
    if (facts.depth_stencil) {
        pick_depth_stencil(&facts, &clear);
        return clear;
    }
    bool bgra = starts_with(wtex_format_name(format), "bgra");
    uint32_t position = 0;
    for (uint32_t i = 0; i < facts.channels; i++) {
        double *value = &clear.value.color[bgra && i < 3 ? 2 - i : i];
        uint64_t code = pick_channel(&facts, facts.bits[i], value);
        for (uint32_t bit = 0; bit < facts.bits[i]; bit++, position++)
            clear.texels[0][position / 8] |= (uint8_t)((code >> bit & 1) << position % 8);
    }
    return clear;
}
