// The colour spaces that ITU-T H.273 numbers, which AVIF and a PNG's cICP chunk name.
#include "image/color.h"

const wtex_primaries *wtex_primaries_by_code(unsigned code) {
    static const wtex_primaries table[] = {
        [1] = {{0.3127, 0.329}, {0.64, 0.33}, {0.3, 0.6}, {0.15, 0.06}},         // BT.709, sRGB
        [4] = {{0.31, 0.316}, {0.67, 0.33}, {0.21, 0.71}, {0.14, 0.08}},         // BT.470 M
        [5] = {{0.3127, 0.329}, {0.64, 0.33}, {0.29, 0.6}, {0.15, 0.06}},        // BT.470 B and G
        [6] = {{0.3127, 0.329}, {0.63, 0.34}, {0.31, 0.595}, {0.155, 0.07}},     // SMPTE 170M
        [7] = {{0.3127, 0.329}, {0.63, 0.34}, {0.31, 0.595}, {0.155, 0.07}},     // SMPTE 240M
        [8] = {{0.31, 0.316}, {0.681, 0.319}, {0.243, 0.692}, {0.145, 0.049}},   // film
        [9] = {{0.3127, 0.329}, {0.708, 0.292}, {0.17, 0.797}, {0.131, 0.046}},  // BT.2020
        [10] = {{1 / 3.0, 1 / 3.0}, {1, 0}, {0, 1}, {0, 0}},                     // CIE XYZ
        [11] = {{0.314, 0.351}, {0.68, 0.32}, {0.265, 0.69}, {0.15, 0.06}},      // DCI-P3
        [12] = {{0.3127, 0.329}, {0.68, 0.32}, {0.265, 0.69}, {0.15, 0.06}},     // Display P3
        [22] = {{0.3127, 0.329}, {0.63, 0.34}, {0.295, 0.605}, {0.155, 0.077}}}; // EBU 3213
    return code < sizeof table / sizeof *table && table[code].white[0] > 0 ? &table[code] : NULL;
}

wtex_video_primaries wtex_video_primaries_by_code(unsigned code) {
    switch (code) {
    case 1:
        return WTEX_PRIMARIES_BT709;
    case 5:
    case 22:
        return WTEX_PRIMARIES_BT470BG;
    case 6:
    case 7:
        return WTEX_PRIMARIES_SMPTE170M;
    case 11:
    case 12:
        return WTEX_PRIMARIES_SMPTE432;
    default:
        return WTEX_PRIMARIES_BT2020;
    }
}

const wtex_curve *wtex_curve_by_code(unsigned code) {
    // The video codes give a camera's curve. Like Chromium, show them as BT.1886's display would.
    static const wtex_curve table[] = {
        [1] = {.g = 2.4, .a = 1},
        [4] = {.g = 2.2, .a = 1},
        [5] = {.g = 2.8, .a = 1},
        [6] = {.g = 2.4, .a = 1},
        [7] = {1 / 0.45, 1 / 1.1115, 0.1115 / 1.1115, 0.25, 0.0913},
        [8] = {.g = 1, .a = 1},
        [11] = {.g = 2.4, .a = 1},
        [13] = {2.4, 1 / 1.055, 0.055 / 1.055, 1 / 12.92, 0.04045},
        [14] = {.g = 2.4, .a = 1},
        [15] = {.g = 2.4, .a = 1},
        [17] = {.g = 2.6, .a = 1.034080527699},
    };
    return code < sizeof table / sizeof *table && table[code].g > 0 ? &table[code] : NULL;
}
