#include "backends/profile.h"
#include "vk/device/profile.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

// The settings under "Paths and thresholds", which CMakeLists.txt lists from the library's header.
// The others are for faults of the driver, which stay whatever the GPU is taken for.
static const struct {
    const char *name;
    wtex_setting setting;
} paths[] = {
#define SETTING(name) {#name, name},
#include "settings.def"
#undef SETTING
};

// No row names this vendor.
#define NO_VENDOR 0xFFFF

static bench_options followed;
static VkPhysicalDeviceProperties opened;
static wtex_profile given;

void find_in_table(const VkPhysicalDeviceProperties *gpu, VkDriverId driver,
                   wtex_profile profile) __asm__("__real_wtex_profile_find");
void find_as_asked(const VkPhysicalDeviceProperties *gpu, VkDriverId driver,
                   wtex_profile profile) __asm__("__wrap_wtex_profile_find");
_Static_assert(_Generic(&wtex_profile_find, __typeof__(&find_as_asked) : 1, default : 0),
               "the look-up and its stand-in must take the same arguments");

static void find_kind(uint32_t vendor, uint32_t id, VkPhysicalDeviceType type,
                      wtex_profile profile) {
    VkPhysicalDeviceProperties gpu = {.apiVersion = VK_HEADER_VERSION_COMPLETE,
                                      .vendorID = vendor,
                                      .deviceID = id,
                                      .deviceType = type};
    find_in_table(&gpu, (VkDriverId)0, profile);
}

static wtex_setting setting_named(const char *name) {
    for (size_t i = 0; i < BENCH_COUNT(paths); i++)
        if (strcmp(paths[i].name, name) == 0)
            return paths[i].setting;
    bench_fail("%s is not among the paths and thresholds of src/vk/device/profile.h", name);
}

void find_as_asked(const VkPhysicalDeviceProperties *gpu, VkDriverId driver, wtex_profile profile) {
    wtex_profile unknown;
    find_in_table(gpu, driver, profile);
    find_kind(NO_VENDOR, 0, gpu->deviceType, unknown);
    for (size_t i = 0; i < BENCH_COUNT(paths) && followed.unknown_gpu; i++)
        profile[paths[i].setting] = unknown[paths[i].setting];
    for (size_t i = 0; i < followed.setting_count; i++)
        profile[setting_named(followed.settings[i].name)] = followed.settings[i].value;
    // wtex looks at every adapter, and opens the first of the best rank.
    if (!opened.apiVersion || profile[WTEX_RANK] < given[WTEX_RANK]) {
        opened = *gpu;
        memcpy(given, profile, sizeof given);
    }
}

void bench_profile_follow(const bench_options *options) {
    followed = *options;
}

void bench_profile_note(void) {
    wtex_profile others[4];
    find_kind(NO_VENDOR, 0, VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU, others[0]);
    find_kind(NO_VENDOR, 0, VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU, others[1]);
    find_kind(NO_VENDOR, 0, VK_PHYSICAL_DEVICE_TYPE_CPU, others[2]);
    find_kind(0x10DE, 0x2330, VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU, others[3]); // an H100
    bench_note("vendor", opened.vendorID);
    bench_note("id", opened.deviceID);
    for (size_t i = 0; i < BENCH_COUNT(paths); i++) {
        printf(", \"%s\": [%" PRIu64, paths[i].name, given[paths[i].setting]);
        for (size_t kind = 0; kind < BENCH_COUNT(others); kind++)
            printf(", %" PRIu64, others[kind][paths[i].setting]);
        putchar(']');
    }
}
