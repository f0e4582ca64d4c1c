#include "stored.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

stored_format stored_describe(wtex_format format) {
    const char *name = wtex_format_name(format);
    if (!strcmp(name, "rgb10a2unorm"))
        return (stored_format){'u', .channels = 4, .bytes = 4, .bits = {10, 10, 10, 2}};
    if (!strcmp(name, "rg11b10ufloat"))
        return (stored_format){'f', .channels = 3, .bytes = 4, .bits = {11, 11, 10}};
    if (!strcmp(name, "rgb9e5ufloat"))
        return (stored_format){'e', .channels = 3, .bytes = 4, .bits = {9, 9, 9}};
    uint32_t channels = (uint32_t)strspn(name, "rgba");
    char *type;
    uint32_t bits = (uint32_t)strtoul(name + channels, &type, 10);
    if (!bits || strstr(type, "int"))
        return (stored_format){0};
    return (stored_format){type[0],  name[0] == 'b',      strstr(type, "-srgb") != NULL,
                           channels, channels * bits / 8, {bits, bits, bits, bits}};
}

wtex_format stored_format_at(int index) {
    for (int format = 1; format <= WTEX_FORMAT_LAST; format++)
        if (stored_describe((wtex_format)format).kind && index-- == 0)
            return (wtex_format)format;
    FAIL("there are fewer formats than STORED_FORMATS");
}

static uint32_t field(const stored_format *format, const uint8_t *texel, uint32_t channel) {
    uint32_t first = 0;
    for (uint32_t i = 0; i < channel; i++)
        first += format->bits[i];
    uint64_t bits = 0;
    for (uint32_t byte = (first + format->bits[channel] + 7) / 8; byte-- > first / 8;)
        bits = bits << 8 | texel[byte];
    return (uint32_t)(bits >> first % 8 & ((1ULL << format->bits[channel]) - 1));
}

static int mantissa_bits(uint32_t bits) {
    return bits == 32 ? 23 : bits == 16 ? 10 : (int)bits - 5;
}

static double small_float(uint32_t code, int width) {
    double sign = code >> (width + 5) ? -1 : 1;
    int exponent = (int)(code >> width & 31);
    double fraction = ldexp(code & ((1U << width) - 1), -width);
    if (exponent == 31)
        return fraction > 0 ? NAN : sign * INFINITY;
    return sign * (exponent ? ldexp(1 + fraction, exponent - 15) : ldexp(fraction, -14));
}

double stored_channel(const stored_format *format, const uint8_t *texel, uint32_t channel) {
    uint32_t code = field(format, texel, channel);
    double codes = ldexp(1, (int)format->bits[channel]);
    if (format->kind == 'u')
        return code / (codes - 1);
    if (format->kind == 's')
        return fmax(-1, (code < codes / 2 ? code : code - codes) / (codes / 2 - 1));
    if (format->kind == 'e')
        return ldexp(code, (texel[3] >> 3) - 24);
    if (format->bits[channel] < 32)
        return small_float(code, mantissa_bits(format->bits[channel]));
    float number;
    memcpy(&number, &code, sizeof number);
    return number;
}

static uint32_t place_of(const stored_format *format, uint32_t channel) {
    return format->bgr && channel < 3 ? 2 - channel : channel;
}

void stored_color(const stored_format *format, const uint8_t *texel, double color[4]) {
    for (uint32_t i = 0; i < 4; i++)
        color[i] =
            i < format->channels ? stored_channel(format, texel, place_of(format, i)) : i == 3;
}

// The distance between neighbouring values near `value`, which is first clamped to the range.
static double step_at(const stored_format *format, uint32_t channel, const ideal *want,
                      double *value) {
    uint32_t bits = format->bits[channel];
    if (format->kind == 'u' || format->kind == 's') {
        *value = fmin(1, fmax(format->kind == 'u' ? 0 : -1, *value));
        return 1 / (ldexp(1, (int)bits - (format->kind == 's')) - 1);
    }
    if (format->kind == 'e') {
        double top = fmax(fmax(want->value[0], want->value[1]), want->value[2]);
        return ldexp(1, ilogb(fmax(top * (1 + 1 / 1023.0), 0x1p-16)) - 8);
    }
    int width = mantissa_bits(bits);
    double top = bits == 32 ? FLT_MAX : ldexp(2 - ldexp(1, -width), 15);
    *value = fmin(top, fmax(bits < 16 ? 0 : -top, *value));
    double size = fmax(fabs(*value) + want->slack[channel], bits == 32 ? FLT_MIN : 0x1p-14);
    return ldexp(1, ilogb(size) - width);
}

void stored_check(const stored_format *format, const uint8_t *texel, const ideal *want,
                  double steps, size_t index) {
    for (uint32_t i = 0; i < format->channels; i++) {
        double got = stored_channel(format, texel, place_of(format, i));
        double value = want->value[i];
        double allowed = steps * step_at(format, i, want, &value) + want->slack[i];
        CHECK_MSG(fabs(got - value) <= allowed,
                  "texel %zu channel %u is %.9g, not %.9g within %.3g", index, i, got, value,
                  allowed);
    }
}

uint8_t *stored_random(const stored_format *format, size_t count) {
    uint8_t *texels = test_random_bytes(count * format->bytes);
    for (size_t i = 0; i < count; i++) {
        uint8_t *texel = texels + i * format->bytes;
        for (;;) {
            double color[4];
            stored_color(format, texel, color);
            if (fabs(color[0] + color[1] + color[2] + color[3]) < HUGE_VAL)
                break;
            test_rng_fill(test_random(), texel, format->bytes);
        }
    }
    return texels;
}
