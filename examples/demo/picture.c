#include "picture.h"

#include <math.h>

enum {
    WIDTH = 640,
    HEIGHT = 240,
    HILLS = 3
};

typedef struct colour {
    double r, g, b;
} colour;

static double saturate(double value) {
    return fmin(fmax(value, 0), 1);
}

static colour mix(colour from, colour to, double amount) {
    double t = saturate(amount);
    return (colour){from.r + (to.r - from.r) * t, from.g + (to.g - from.g) * t,
                    from.b + (to.b - from.b) * t};
}

// Distances are in pixels, so mixing by one smooths each edge.
static colour sunset(double x, double y) {
    colour c = mix((colour){50, 60, 140}, (colour){255, 160, 90}, y / (0.75 * HEIGHT));
    c = mix(c, (colour){255, 240, 190}, 42 - hypot(x - 400, y - 120));
    for (int hill = 0; hill < HILLS; hill++) {
        double ridge = 160 + 25 * hill + 16 * sin(x / (70 - 12 * hill) + 2 * hill);
        colour shade = mix((colour){130, 70, 110}, (colour){30, 25, 60}, hill / (HILLS - 1.0));
        c = mix(c, shade, y - ridge);
    }
    return c;
}

wtex_pixels demo_picture(void) {
    static uint8_t pixels[HEIGHT][WIDTH][4];
    for (int y = 0; y < HEIGHT; y++) {
        for (int x = 0; x < WIDTH; x++) {
            colour c = sunset(x, y);
            pixels[y][x][0] = (uint8_t)lround(c.r);
            pixels[y][x][1] = (uint8_t)lround(c.g);
            pixels[y][x][2] = (uint8_t)lround(c.b);
            pixels[y][x][3] = (uint8_t)lround(255 * saturate(fmin(x, WIDTH - 1 - x) / 120));
        }
    }
    return (wtex_pixels){.data = pixels, .size = sizeof pixels, .width = WIDTH, .height = HEIGHT};
}
