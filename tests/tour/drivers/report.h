// A device's report from vulkan.gpuinfo.org, in the JSON of that site.
#ifndef WTEX_TESTS_REPORT_H
#define WTEX_TESTS_REPORT_H

#include "idle.h"

// The formats of Vulkan 1.0, which are all that wtex uses.
#define REPORT_FORMATS (VK_FORMAT_ASTC_12x12_SRGB_BLOCK + 1)

typedef struct report {
    VkPhysicalDeviceProperties properties;
    VkPhysicalDeviceFeatures features;
    VkPhysicalDeviceMemoryProperties memory;
    VkFormatProperties formats[REPORT_FORMATS];
    VkExtensionProperties extensions[16]; // of those that wtex knows
    uint32_t extension_count;
} report;

// Reads the one report that is open, or says that it cannot.
bool report_open(const char *path, report *out);
void report_close(void);

// Fills in a chain of the later structures, as far as wtex and the validation layer need them.
void report_fill_chain(void *chain);

#endif
