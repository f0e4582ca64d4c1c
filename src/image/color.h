// From a file's colours to ones that wtex_pixels can describe.
//
// sRGB, Display P3, PQ, HLG and linear files keep their stored values. Any other profile is
// converted to floats that may leave 0 to 1, so that neither gamut nor precision is lost before the
// copy.
#ifndef WTEX_IMAGE_COLOR_H
#define WTEX_IMAGE_COLOR_H

#include <lcms2.h>
#include <wtex/external.h>

// A pixel's channels, with alpha last.
typedef struct wtex_layout {
    unsigned colors; // 1 for grey, 3 for RGB, 4 for CMYK
    bool alpha;
    wtex_channel_type type;
} wtex_layout;

// The bytes of one pixel.
static inline size_t wtex_layout_bytes(wtex_layout layout) {
    size_t channel = layout.type == WTEX_CHANNEL_UNORM8    ? 1
                     : layout.type == WTEX_CHANNEL_FLOAT32 ? 4
                                                           : 2;
    return channel * (layout.colors + layout.alpha);
}

// The chromaticities of an RGB space, as x and y, in the order of PNG's cHRM.
typedef struct wtex_primaries {
    double white[2], red[2], green[2], blue[2];
} wtex_primaries;

// From a stored x to light: (a x + b) ^ g from x = d on, and c x below it.
typedef struct wtex_curve {
    double g, a, b, c, d;
} wtex_curve;

// The primaries with this code point of ITU-T H.273, or NULL.
const wtex_primaries *wtex_primaries_by_code(unsigned code);
enum {
    WTEX_CODE_SRGB = 1,
    WTEX_CODE_BT2020 = 9,
    WTEX_CODE_DISPLAY_P3 = 12
};

// The curve with this code point, or NULL.
const wtex_curve *wtex_curve_by_code(unsigned code);

// PQ and HLG have no wtex_curve: their pixels keep their values, and the copy converts them.
enum {
    WTEX_CODE_PQ = 16,
    WTEX_CODE_HLG = 18,
    WTEX_PQ_MAX_NITS = 10000
};

static inline bool wtex_is_hdr_code(unsigned code) {
    return code == WTEX_CODE_PQ || code == WTEX_CODE_HLG;
}

// Those of a video's primaries that are nearest to the ones with this code point.
wtex_video_primaries wtex_video_primaries_by_code(unsigned code);

// Linear red, green and blue. The fourth number is padding, so that a sum is one vector addition.
typedef struct wtex_light {
    float rgb[4];
} wtex_light;

typedef struct wtex_color {
    // Set before any call.
    bool ignored;    // profiles are not looked at
    uint64_t pixels; // in the image: the more there are, the larger the tables that pay
    wtex_layout from;
    bool ink_inverted; // CMYK stores 0 for full ink

    // Known after wtex_color_prepare.
    bool converts;
    wtex_layout to;
    wtex_color_space space;

    // What else wtex_pixels is to say.
    bool premultiplied;
    wtex_video_primaries primaries;
    wtex_video_transfer transfer;
    uint32_t peak_nits;

    // Linear floats of other primaries need no transform, only a sum of `wide`.
    bool mixes;

    // Little CMS's state.
    cmsContext context;
    size_t max_block; // the most that it may allocate at once
    bool out_of_memory;
    cmsHTRANSFORM transform; // floats to linear light in `space`; NULL without a conversion
    unsigned inputs;         // the transform's channels
    bool additive;           // each channel's light is independent of the others

    // Faster ways through `transform`, each NULL where it does not apply or would not pay.
    wtex_light *lights;      // if `additive`: the light that each value of each channel adds
    cmsHTRANSFORM resampled; // for CMYK: a grid from inks to the square roots of BT.2020 light
    wtex_light wide[3];      // the grid's, or the file's, primaries as light in `space`

    uint16_t *halves; // the result's half floats: colours by their light, then alphas by value
    uint16_t *greys;  // for 8-bit grey with no alpha: the result for each value
} wtex_color;

// A larger ICC profile is ignored. A JPEG can hold no more.
#define WTEX_MAX_PROFILE_BYTES (16U << 20)

// ---- profile.c. Each returns false, with no error, for a description that is damaged or does not
// fit `from`: the caller tries its next one, and with none the file counts as sRGB.

bool wtex_color_set_icc(wtex_color *color, const uint8_t *profile, size_t size);
bool wtex_color_set_space(wtex_color *color, const wtex_primaries *primaries, wtex_curve curve);

// By the code points of H.273. For PQ, `peak_nits` is the brightest light, or 0 if that is unknown.
bool wtex_color_set_codes(wtex_color *color, unsigned primaries, unsigned curve,
                          uint32_t peak_nits);

// For floats that are light, with these primaries or by default sRGB's.
void wtex_color_set_linear(wtex_color *color, const wtex_primaries *primaries);

// Frees all that `color` holds.
void wtex_color_close(wtex_color *color);

// ---- color.c

// Settles `to`, and builds the tables that pay. False if memory runs out.
bool wtex_color_prepare(wtex_color *color);

// Converts `count` pixels of `from` into `to`. Both pointers are aligned for their channels.
void wtex_color_convert(const wtex_color *color, const void *in, void *out, size_t count);

// The sRGB curve, from light of 0 or more to its encoding.
float wtex_color_encode(float light);

#endif
