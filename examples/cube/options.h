// The command line.
#ifndef CUBE_OPTIONS_H
#define CUBE_OPTIONS_H

#include <stdbool.h>
#include <vulkan/vulkan.h>

struct options {
    VkExtent2D size;
    VkExtent2D resize; // zero for none
    VkOffset2D pick;   // negative to follow the pointer
    uint32_t frames;   // zero to run until the window closes
    const char *image;
    const char *screenshot;
    bool headless;
    bool still;
    bool validate;
};

// Exits after --help or a bad argument.
struct options options_parse(int argc, char **argv);

#endif
