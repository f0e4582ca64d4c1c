// What the cube draws and picks. Most cases compare two runs, so they need no model of its
// lighting.
#include "run.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SMALL "--still --size 320x180"

static picture draw(const char *arguments, const picture *image) {
    return run_cube(HEADLESS, arguments, image).screenshot;
}

// A grey image whose pixels alternate like a chessboard.
static picture chessboard(uint32_t side, uint8_t even, uint8_t odd) {
    picture board = {side, side, test_alloc((size_t)side * side * 3)};
    for (uint32_t y = 0; y < side; y++)
        for (uint32_t x = 0; x < side; x++)
            memset(pixel_at(&board, x, y), (x + y) % 2 ? odd : even, 3);
    return board;
}

// How many pixels have a channel that differs by more than `tolerance`.
static uint32_t count_different(const picture *a, const picture *b, int tolerance) {
    CHECK_EQ(a->width, b->width);
    CHECK_EQ(a->height, b->height);
    uint32_t count = 0;
    for (size_t i = 0; i < (size_t)a->width * a->height * 3; i += 3)
        count += abs(a->rgb[i] - b->rgb[i]) > tolerance ||
                 abs(a->rgb[i + 1] - b->rgb[i + 1]) > tolerance ||
                 abs(a->rgb[i + 2] - b->rgb[i + 2]) > tolerance;
    return count;
}

// Drivers filter and rasterise fine detail differently, so compare the means of 8 x 8 blocks.
static picture blurred(const picture *sharp) {
    picture small = {sharp->width / 8, sharp->height / 8, NULL};
    small.rgb = test_alloc((size_t)small.width * small.height * 3);
    for (uint32_t i = 0; i < small.width * small.height * 3; i++) {
        uint32_t x = i / 3 % small.width * 8;
        uint32_t y = i / 3 / small.width * 8;
        unsigned sum = 0;
        for (uint32_t j = 0; j < 64; j++)
            sum += pixel_at(sharp, x + j % 8, y + j / 8)[i % 3];
        small.rgb[i] = (uint8_t)(sum / 64);
    }
    return small;
}

TEST(looks_like_the_readme) {
    picture drawn = draw("--frames 3", NULL);
    picture shown = readme_picture();
    drawn = blurred(&drawn);
    shown = blurred(&shown);
    CHECK_EQ(count_different(&drawn, &shown, 24), 0);
    CHECK(count_different(&drawn, &shown, 6) < drawn.width * drawn.height / 20);
}

TEST(mipmaps_average_in_linear_light) {
    picture board = chessboard(1024, 0, 255);
    picture half_as_bright = chessboard(1, 188, 188);
    picture half_the_code = chessboard(1, 128, 128);
    picture filtered = draw(SMALL " --frames 2", &board);
    picture right = draw(SMALL " --frames 2", &half_as_bright);
    picture wrong = draw(SMALL " --frames 2", &half_the_code);
    CHECK_EQ(count_different(&filtered, &right, 2), 0);
    CHECK(count_different(&filtered, &wrong, 20) > 5000);
}

// A white cube minus a black one is the cube's coverage. With one sample, the first pixel of a row
// that it touches would always be as bright as those further in.
TEST(edges_are_multisampled) {
    picture white = chessboard(1, 255, 255);
    picture black = chessboard(1, 0, 0);
    white = draw(SMALL " --frames 2", &white);
    black = draw(SMALL " --frames 2", &black);
    uint32_t rows = 0;
    uint32_t soft = 0;
    for (uint32_t y = 0; y < white.height; y++)
        for (uint32_t x = 0; x + 1 < white.width; x++) {
            int edge = *pixel_at(&white, x, y) - *pixel_at(&black, x, y);
            if (!edge)
                continue;
            int inside = *pixel_at(&white, x + 1, y) - *pixel_at(&black, x + 1, y);
            rows++;
            soft += edge * 3 < inside * 2;
            break;
        }
    CHECK(rows > 90);
    CHECK_MSG(soft > rows / 3, "%u of %u rows have a soft edge", soft, rows);
}

TEST(the_atlas_follows_the_frames) {
    picture early = draw(SMALL " --frames 2", NULL);
    picture late = draw(SMALL " --frames 20", NULL);
    uint32_t lit = 0;
    for (size_t i = 1; i < (size_t)late.width * late.height * 3; i += 3) {
        CHECK_MSG(late.rgb[i] >= early.rgb[i], "pixel %zu lost green", i / 3);
        lit += late.rgb[i] > early.rgb[i] + 100;
    }
    CHECK_MSG(lit > 15, "the rings grew by %u pixels", lit);
    CHECK(count_different(&early, &late, 0) < 200);
}

TEST_LOOP(a_resize_gives_what_starting_at_that_size_gives, 2) {
    run_mode mode = _i ? WINDOWED : HEADLESS;
    picture grown = run_cube(mode, "--frames 8 --size 200x120 --resize 333x251", NULL).screenshot;
    picture shrunk = run_cube(mode, "--frames 8 --size 500x400 --resize 333x251", NULL).screenshot;
    picture steady = draw("--frames 8 --size 333x251", NULL);
    CHECK_EQ(steady.width, 333);
    CHECK_EQ(count_different(&grown, &steady, 1), 0);
    CHECK_EQ(count_different(&shrunk, &steady, 1), 0);
}

static const struct {
    uint32_t x, y;
    const char *answer;
} picks[] = {{184, 120, "picked: cube, face 5\n"},
             {160, 32, "picked: cube, face 1\n"},
             {106, 120, "picked: coral moon"}, // in front of the cube, and drawn before it
             {300, 170, "picked: floor"}};

TEST_LOOP(a_pick_names_the_nearest_face, COUNT_OF(picks)) {
    char arguments[80];
    snprintf(arguments, sizeof arguments, SMALL " --frames 5 --pick %u,%u", picks[_i].x,
             picks[_i].y);
    run result = run_cube(HEADLESS, arguments, NULL);
    const char *line = strstr(result.output, "picked:");
    CHECK_MSG(line && line == strstr(result.output, picks[_i].answer), "%s", result.output);
    CHECK_MSG(!strstr(line + 1, "picked:"), "the answer changed:\n%s", result.output);
}

TEST(the_picked_face_lights_up) {
    picture plain = draw(SMALL " --frames 5", NULL);
    picture picked = draw(SMALL " --frames 5 --pick 184,120", NULL);
    CHECK(*pixel_at(&picked, 184, 120) > *pixel_at(&plain, 184, 120) + 10);
    CHECK_BYTES(pixel_at(&picked, 160, 32), pixel_at(&plain, 160, 32), 3);

    const uint8_t *moon = pixel_at(&plain, 106, 120); // its tint, times the white default texture
    CHECK_MSG(moon[0] > 120 && moon[0] > moon[1] + 50, "%u %u %u", moon[0], moon[1], moon[2]);
}

TEST(a_pick_outside_the_window_finds_nothing) {
    CHECK(!strstr(run_cube(HEADLESS, SMALL " --frames 3 --pick 320,10", NULL).output, "picked"));
}

static const char *const mistakes[][2] = {{"--size 0x5", "\"0x5\""},
                                          {"--frames many", "\"many\""},
                                          {"--frames 1 --image no-such-file", "no-such-file"}};

TEST_LOOP(a_mistake_is_named, COUNT_OF(mistakes)) {
    run result = try_cube(HEADLESS, mistakes[_i][0], NULL);
    CHECK(result.status != 0);
    CHECK_MSG(strstr(result.output, mistakes[_i][1]), "%s", result.output);
}
