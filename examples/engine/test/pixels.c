// Runs the engine in a window, under synchronization validation, and checks what it presented.
#include "support/harness.h"
#include "support/system.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    WIDTH = 750,
    HEIGHT = 450,
    LIGHTS_Y = 292, // 0.65 of the height
    RADIUS = 15
};

static uint8_t picture[HEIGHT][WIDTH][3];

static void run_engine(void) {
    // The harness has turned synchronization validation on, by variables that the engine inherits.
    // The layer then prints its messages, the first of which says what it checks.
    test_device();
    const bool validated = test_validation_enabled();
    const char *path = test_temporary_path("picture.ppm");
    const char *layer =
        validated ? "VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation" : "VK_INSTANCE_LAYERS=";
    test_outcome outcome =
        test_run_program((const char *[]){"xvfb-run", "--auto-servernum", "env", layer,
                                          "VK_KHRONOS_VALIDATION_REPORT_FLAGS=error,warn,info",
                                          test_beside_program("../engine"), path, NULL});
    if (outcome.exit_code == TEST_NOT_FOUND)
        test_skip("xvfb-run is not installed");
    if (strstr(outcome.output, "cannot present"))
        test_skip("the driver has no Vulkan 1.3, or cannot present to Xvfb");
    CHECK_MSG(outcome.exit_code == 0 && !strstr(outcome.output, "Validation Error") &&
                  !strstr(outcome.output, "Validation Warning"),
              "%s", outcome.output);
    // Layers from before that variable take no report flags from the environment.
    CHECK_MSG(!validated || !getenv("VK_KHRONOS_VALIDATION_VALIDATE_SYNC") ||
                  strstr(outcome.output, "ENABLE_SYNCHRONIZATION_VALIDATION") ||
                  strstr(outcome.output, "Synchronization"),
              "the layer did not say that it is on: %s", outcome.output);

    static const char header[] = "P6\n750 450\n255\n";
    char found[sizeof header] = "";
    FILE *file = test_open_file(path, "rb");
    CHECK(file);
    size_t parts =
        fread(found, sizeof header - 1, 1, file) + fread(picture, sizeof picture, 1, file);
    fclose(file);
    ck_assert_str_eq(found, header);
    CHECK_EQ(parts, 2);
}

static void check_pixel(int x, int y, int red, int green, int blue) {
    const uint8_t *found = picture[y][x];
    CHECK_MSG(abs(found[0] - red) <= 2 && abs(found[1] - green) <= 2 && abs(found[2] - blue) <= 2,
              "(%d, %d) is %d %d %d, not %d %d %d", x, y, found[0], found[1], found[2], red, green,
              blue);
}

static void check_light(int channel) {
    const int x = WIDTH * (channel + 1) / 4, other = (channel + 1) % 3;
    test_context("light %d", channel);
    // Its own channel is far above 1 and the others are a little, all through x / (1 + x) and sRGB.
    const uint8_t *centre = picture[LIGHTS_Y][x];
    CHECK(centre[channel] >= 250 && centre[other] > 186 && centre[other] < 200);
    // Outside the disc there is only what the mips spread, which fades, and is as high above as
    // below.
    int before = 250;
    for (int away = RADIUS + 5; away < 4 * RADIUS; away += 12) {
        const uint8_t *above = picture[LIGHTS_Y - away][x], *below = picture[LIGHTS_Y + away][x];
        CHECK_MSG(above[channel] < before && above[channel] > above[other] + 8 &&
                      abs(above[channel] - below[channel]) < 24,
                  "%d away it is %d above and %d below, and the other channel %d", away,
                  above[channel], below[channel], above[other]);
        before = above[channel];
    }
    // The thumbnail has the scene itself: clipped at 1, and with no glow.
    const int small_x = WIDTH * 4 / 5 + x / 5;
    check_pixel(small_x, LIGHTS_Y / 5, 255, 255, 255);
    check_pixel(small_x, LIGHTS_Y / 5 - 5, 13, 16, 28);
}

TEST(the_window_shows_the_lights_their_glow_and_the_panel) {
    run_engine();
    // The background is 0.004, 0.005 and 0.012, and 24% more with the glow of itself.
    check_pixel(WIDTH / 2, 40, 15, 18, 32);
    check_pixel(WIDTH - 1, HEIGHT - 1, 15, 18, 32);
    for (int channel = 0; channel < 3; channel++)
        check_light(channel);

    test_context("the panel");
    int text = 0, bar = 0;
    for (int y = 36; y < 148; y++) {
        for (int x = 12; x < 192; x++) {
            const uint8_t *at = picture[y][x];
            text += at[0] > 240 && at[1] > 240 && at[2] > 240;
            bar += at[0] > 200 && at[1] > 150 && at[2] < 40; // the share of memory that is used
        }
    }
    CHECK_MSG(text > 700 && text < 2500 && bar > 12 && bar < 12 * 164, "%d of text, %d of bar",
              text, bar);
}
