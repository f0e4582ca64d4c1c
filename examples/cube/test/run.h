// Runs the cube as a user would, and reads and writes its PNG files.
#ifndef CUBE_TEST_RUN_H
#define CUBE_TEST_RUN_H

#include "support/harness.h"

// RGB pixels, freed when the case ends.
typedef struct picture {
    uint32_t width, height;
    uint8_t *rgb;
} picture;

typedef struct run {
    int status;
    char *output; // stdout and stderr
    picture screenshot;
} run;

typedef enum run_mode {
    HEADLESS,
    WINDOWED // on an X server of its own; skips the case if that cannot be had
} run_mode;

// Runs the cube under the validation layer, with space-separated `arguments` and an optional image.
run try_cube(run_mode mode, const char *arguments, const picture *image);

// The same, for a run that must succeed.
run run_cube(run_mode mode, const char *arguments, const picture *image);

picture readme_picture(void);

static inline uint8_t *pixel_at(const picture *p, uint32_t x, uint32_t y) {
    return p->rgb + ((size_t)y * p->width + x) * 3;
}

#endif
