#include "convert/gamut.h"
#include "format/video.h"

#include <math.h>

// A CIE 1931 chromaticity.
typedef struct Point {
    double x, y;
} Point;

// Red, green and blue, as ITU-T H.273 gives them. All have the white D65.
static const Point primaries[][3] = {
    [WTEX_PRIMARIES_BT709] = {{0.640, 0.330}, {0.300, 0.600}, {0.150, 0.060}},
    [WTEX_PRIMARIES_BT470BG] = {{0.640, 0.330}, {0.290, 0.600}, {0.150, 0.060}},
    [WTEX_PRIMARIES_SMPTE170M] = {{0.630, 0.340}, {0.310, 0.595}, {0.155, 0.070}},
    [WTEX_PRIMARIES_BT2020] = {{0.708, 0.292}, {0.170, 0.797}, {0.131, 0.046}},
    [WTEX_PRIMARIES_SMPTE432] = {{0.680, 0.320}, {0.265, 0.690}, {0.150, 0.060}}};
static const Point white = {0.3127, 0.3290};

// How much of one corner of a gamut's triangle is in `point`: its barycentric coordinate.
static double share(const Point *triangle, int corner, Point point) {
    Point own = triangle[corner];
    Point a = triangle[(corner + 1) % 3];
    Point b = triangle[(corner + 2) % 3];
    return ((a.x - point.x) * (b.y - point.y) - (a.y - point.y) * (b.x - point.x)) /
           ((a.x - own.x) * (b.y - own.y) - (a.y - own.y) * (b.x - own.x));
}

// A primary at full strength is its share of white, so this is how much of the new primary `row`
// the old primary `column` is worth.
static float weight(const Point *from, const Point *to, int row, int column) {
    double value =
        share(from, column, white) * share(to, row, from[column]) / share(to, row, white);
    // A corner that both gamuts have must give exactly 0, however the compiler rounds.
    return value * value < 1e-18 ? 0.0F : (float)value;
}

Gamut wtex_gamut_between(wtex_video_primaries from, wtex_video_primaries to) {
    float weights[6];
    for (int i = 0; i < 6; i++) // two from each row, stepping over the diagonal
        weights[i] = weight(primaries[from], primaries[to], i / 2, i % 2 + (i % 2 >= i / 2));
    return (Gamut){weights[0], weights[1], weights[2], weights[3], weights[4], weights[5]};
}

Yuv wtex_yuv_of(const wtex_video_frame *frame) {
    // The weights of red and of blue in luma.
    static const double weights[][2] = {[WTEX_MATRIX_BT709] = {0.2126, 0.0722},
                                        [WTEX_MATRIX_BT601] = {0.299, 0.114},
                                        [WTEX_MATRIX_BT2020] = {0.2627, 0.0593},
                                        [WTEX_MATRIX_RGB] = {0, 0}};
    double red = weights[frame->matrix][0];
    double blue = weights[frame->matrix][1];
    double green = 1 - red - blue;
    double scale = 1U << (wtex_video_layout_of(frame).bits - 8U);
    double luma_span = frame->full_range ? 256 * scale - 1 : 219 * scale;
    double chroma_span = 16 * (frame->full_range ? luma_span : 224 * scale);
    double r_v = 2 * (1 - red) / chroma_span;
    double b_u = 2 * (1 - blue) / chroma_span;
    return (Yuv){.luma = (float)(1 / luma_span),
                 .r_v = (float)r_v,
                 .g_u = (float)(-b_u * blue / green),
                 .g_v = (float)(-r_v * red / green),
                 .b_u = (float)b_u};
}

float wtex_pq_signal(uint32_t nits) {
    double root = pow(nits / 10000.0, PQ_M1);
    return (float)pow(1 + PQ_K * (root - 1) / (1 + PQ_C3 * root), PQ_M2);
}
