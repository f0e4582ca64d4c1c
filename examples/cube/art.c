// Shapes are signed distances, negative inside, in a square that runs from -1 to 1.
#include "art.h"

#include <math.h>
#include <stddef.h>

static const float turn = 6.2831853F;

struct color {
    float r, g, b; // 0 to 255
};

static const struct color navy = {16, 48, 104};
static const struct color cobalt = {30, 96, 190};
static const struct color teal = {36, 178, 186};
static const struct color ivory = {246, 240, 224};
static const struct color gold = {238, 178, 66};

// One pixel while it is being painted.
struct pixel {
    float x, y, size;
    struct color color;
};

static struct pixel pixel_at(uint32_t index, uint32_t side, struct color ground) {
    uint32_t row = index / side;
    float size = 2 / (float)side;
    return (struct pixel){((float)(index % side) + 0.5F) * size - 1, ((float)row + 0.5F) * size - 1,
                          size, ground};
}

static float coverage(const struct pixel *pixel, float distance) {
    return fminf(fmaxf(0.5F - distance / pixel->size, 0), 1);
}

static void fill(struct pixel *pixel, float distance, struct color color) {
    float amount = coverage(pixel, distance);
    pixel->color.r += (color.r - pixel->color.r) * amount;
    pixel->color.g += (color.g - pixel->color.g) * amount;
    pixel->color.b += (color.b - pixel->color.b) * amount;
}

static void stroke(struct pixel *pixel, float distance, float width, struct color color) {
    fill(pixel, fabsf(distance) - width / 2, color);
}

static void store(uint8_t *rgb, struct color color) {
    rgb[0] = (uint8_t)lrintf(color.r);
    rgb[1] = (uint8_t)lrintf(color.g);
    rgb[2] = (uint8_t)lrintf(color.b);
}

// A ring of `count` pointed petals, whose tips are `reach` from the centre.
static float petals(float radius, float angle, float count, float reach, float depth) {
    return (radius - reach + depth * fabsf(sinf(angle * count / 2))) * 0.6F;
}

void art_tile(uint8_t *rgb, uint32_t side) {
    for (uint32_t i = 0; i < side * side; i++) {
        struct pixel p = pixel_at(i, side, ivory);

        // A lattice, and a quarter rosette in each corner.
        stroke(&p, remainderf(p.x + p.y, 0.1F), 0.008F, cobalt);
        stroke(&p, remainderf(p.x - p.y, 0.1F), 0.008F, cobalt);
        float cx = 0.88F - fabsf(p.x);
        float cy = 0.88F - fabsf(p.y);
        float corner = hypotf(cx, cy);
        float rosette = petals(corner, atan2f(cy, cx), 12, 0.40F, 0.08F);
        fill(&p, rosette - 0.012F, ivory);
        fill(&p, rosette, cobalt);
        stroke(&p, corner - 0.23F, 0.02F, ivory);
        fill(&p, corner - 0.16F, gold);

        // The flower in the middle.
        float radius = hypotf(p.x, p.y);
        float angle = atan2f(p.y, p.x);
        float outer = petals(radius, angle, 16, 0.80F, 0.13F);
        float inner = petals(radius, angle + turn / 32, 16, 0.66F, 0.11F);
        fill(&p, outer - 0.018F, ivory);
        fill(&p, outer, navy);
        fill(&p, inner, teal);
        stroke(&p, inner, 0.01F, ivory);
        fill(&p, radius - 0.49F, gold);

        float border = 0.88F - fmaxf(fabsf(p.x), fabsf(p.y));
        fill(&p, border, navy);
        stroke(&p, border, 0.025F, gold);
        store(rgb + (size_t)i * 3, p.color);
    }
}

void art_paving(uint8_t *rgb, uint32_t side) {
    const struct color joint = {118, 134, 164};
    for (uint32_t i = 0; i < side * side; i++) {
        struct pixel p = pixel_at(i, side, (struct color){62, 73, 98});
        if (p.x * p.y > 0)
            p.color = (struct color){74, 87, 114};
        float x = remainderf(p.x, 1);
        float y = remainderf(p.y, 1);
        stroke(&p, x, 0.016F, joint);
        stroke(&p, y, 0.016F, joint);
        fill(&p, (fabsf(x) + fabsf(y) - 0.08F) * 0.7F, joint);
        store(rgb + (size_t)i * 3, p.color);
    }
}

// The distance to the nearest pip of a die's face.
static float pip_distance(const struct pixel *p, uint32_t pips) {
    static const uint16_t grids[] = {0020, 0401, 0421, 0505, 0525, 0555}; // 3 x 3 bits
    const float spacing = 0.31F;
    long column = lrintf(fminf(fmaxf(p->x / spacing, -1), 1));
    long row = lrintf(fminf(fmaxf(p->y / spacing, -1), 1));
    if (!(grids[pips - 1] >> (row * 3 + column + 4) & 1))
        return 1;
    return hypotf(p->x - (float)column * spacing, p->y - (float)row * spacing) - 0.115F;
}

void art_dial(uint8_t *rgba, uint32_t side, uint32_t pips, float progress) {
    const struct color unlit = {34, 48, 78};
    const struct color lit = {110, 255, 170};
    for (uint32_t i = 0; i < side * side; i++) {
        struct pixel p = pixel_at(i, side, (struct color){10, 16, 34});
        float radius = hypotf(p.x, p.y);
        if (radius < 0.65F) {
            fill(&p, pip_distance(&p, pips), ivory);
        } else {
            float around = 0.5F - atan2f(p.x, p.y) / turn; // clockwise from the top
            float ring = fabsf(radius - 0.77F) - 0.06F;
            fill(&p, ring, unlit);
            fill(&p, fmaxf(ring, (around - progress) * turn * radius), lit);
        }
        store(rgba + (size_t)i * 4, p.color);
        rgba[(size_t)i * 4 + 3] = (uint8_t)lrintf(255 * coverage(&p, radius - 0.96F));
    }
}
