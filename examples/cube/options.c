#include "options.h"

#include "fatal.h"

#include <ctype.h>
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>

static const char usage[] =
    "usage: cube [options]\n"
    "  --image FILE       put this image file on the cube\n"
    "  --size WxH         the size in pixels (960x540)\n"
    "  --headless         open no window; implies --frames 60 --screenshot cube.png\n"
    "  --frames N         draw N frames, each 1/60 s after the one before, and exit\n"
    "  --screenshot FILE  where the last of those frames, or the S key, saves a PNG\n"
    "  --resize WxH       change to this size half-way through those frames\n"
    "  --pick X,Y         pick at this pixel instead of under the pointer\n"
    "  --still            move nothing but the dials\n"
    "  --validate         fail on any message of the Khronos validation layer\n";

// Reads a number from `least` to `most` that is followed by `end`, and steps over both.
static uint32_t number(const char **text, char end, uint32_t least, uint32_t most) {
    char *rest = NULL;
    unsigned long value = strtoul(*text, &rest, 10);
    if (!isdigit((unsigned char)**text) || *rest != end || value < least || value > most)
        fatal("bad value \"%s\": numbers run from %u to %u; see --help", optarg, least, most);
    *text = rest + 1;
    return (uint32_t)value;
}

static VkExtent2D pair(const char *text, char separator, uint32_t least) {
    uint32_t first = number(&text, separator, least, 8192);
    return (VkExtent2D){first, number(&text, '\0', least, 8192)};
}

static void apply(struct options *options, int option, const char *value) {
    switch (option) {
    case 'i':
        options->image = value;
        break;
    case 's':
        options->size = pair(value, 'x', 1);
        break;
    case 'H':
        options->headless = true;
        break;
    case 'f':
        options->frames = number(&value, '\0', 1, INT32_MAX);
        break;
    case 'o':
        options->screenshot = value;
        break;
    case 'r':
        options->resize = pair(value, 'x', 1);
        break;
    case 'p': {
        VkExtent2D at = pair(value, ',', 0);
        options->pick = (VkOffset2D){(int32_t)at.width, (int32_t)at.height};
        break;
    }
    case 'S':
        options->still = true;
        break;
    case 'v':
        options->validate = true;
        break;
    case 'h':
        fputs(usage, stdout);
        exit(EXIT_SUCCESS);
    default:
        fatal("see --help");
    }
}

struct options options_parse(int argc, char **argv) {
    static const struct option known[] = {{"image", required_argument, NULL, 'i'},
                                          {"size", required_argument, NULL, 's'},
                                          {"headless", no_argument, NULL, 'H'},
                                          {"frames", required_argument, NULL, 'f'},
                                          {"screenshot", required_argument, NULL, 'o'},
                                          {"resize", required_argument, NULL, 'r'},
                                          {"pick", required_argument, NULL, 'p'},
                                          {"still", no_argument, NULL, 'S'},
                                          {"validate", no_argument, NULL, 'v'},
                                          {"help", no_argument, NULL, 'h'},
                                          {0}};
    struct options options = {.size = {960, 540}, .pick = {-1, -1}};
    for (int option; (option = getopt_long(argc, argv, "h", known, NULL)) != -1;)
        apply(&options, option, optarg);
    if (optind < argc)
        fatal("unexpected argument \"%s\"; see --help", argv[optind]);
    if (options.headless && !options.frames)
        options.frames = 60;
    if (options.headless && !options.screenshot)
        options.screenshot = "cube.png";
    if (options.resize.width && !options.frames)
        fatal("--resize needs --frames");
    return options;
}
