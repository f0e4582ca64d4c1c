// The tour on GPUs that the machine does not have. Each runs twice: on a created device with the
// paths that wtex chooses, and on an imported one with every shader and bands forced.
#include "tour.h"

#include <dlfcn.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static test_setup use_driver(const char *manifest, bool forced) {
    setenv("VK_ICD_FILENAMES", manifest, 1);
    setenv("VK_DRIVER_FILES", manifest, 1);
    setenv("NODEVICE_SELECT", "1", 1); // Mesa's layer that sorts the adapters
    const wtex_path path = forced ? WTEX_PATH_ALWAYS : WTEX_PATH_AUTO;
    return (test_setup){{.optional_features = WTEX_FEATURES_ALL,
                         .best_limits = true,
                         .tuning = {.compute_copy = path,
                                    .shader_convert = path,
                                    .bands = path,
                                    .draw_copy = path,
                                    .inline_write = path}},
                        forced ? TEST_IMPORTED : TEST_CREATED};
}

// ---- Reports of real devices

static glob_t reports;

static size_t count_reports(void) {
    const char *shared = getenv("WTEX_SHARED");
    char pattern[4096];
    snprintf(pattern, sizeof pattern, "%s/rigs/devices/*.json", shared ? shared : "");
    return shared && glob(pattern, 0, NULL, &reports) == 0 ? reports.gl_pathc : 1;
}

static bool mentions(const char *path, const char *text) {
    const size_t most = 1 << 20;
    char *contents = test_alloc(most + 1);
    FILE *file = fopen(path, "rb");
    CHECK(file);
    size_t size = fread(contents, 1, most, file);
    fclose(file);
    CHECK(size > 0 && size < most);
    return strstr(contents, text) != NULL;
}

TEST_LOOP(a_reported_device_draws_no_message, 2 * count_reports()) {
    if (!reports.gl_pathc)
        test_skip("WTEX_SHARED does not name a folder with rigs/devices/*.json");
    const char *path = reports.gl_pathv[_i / 2];
    test_context("%s", path);
    setenv("WTEX_TEST_REPORT", path, 1);
    const bool subset = mentions(path, "VK_KHR_portability_subset");
    const test_setup setup =
        use_driver(subset ? DRIVERS "/reported_subset.json" : DRIVERS "/reported.json", _i % 2);
    if (mentions(path, "timelineSemaphore")) {
        tour(test_private_device(&setup));
        return;
    }
    wtex_device *device = NULL;
    wtex_error error;
    CHECK_EQ(test_device_open(&setup, &device, &error), WTEX_UNAVAILABLE);
    CHECK_MSG(strstr(error.message, "lacks timeline semaphores"), "%s", error.message);
}

// ---- Mesa's drivers

static void tour_muted(const char *library, uint32_t vendor, bool forced) {
    if (!dlopen(library, RTLD_NOW))
        test_skip("%s is not installed", library);
    setenv("WTEX_TEST_MUTED", library, 1);
    setenv("MESA_SHADER_CACHE_DISABLE", "true", 1);
    const test_setup setup = use_driver(DRIVERS "/muted.json", forced);
    wtex_device *device = test_private_device(&setup);
    CHECK_EQ(wtex_device_adapter(device).vendor_id, vendor);
    tour(device);
}

TEST_LOOP(amds_driver_draws_no_message, 4) {
    setenv("RADV_FORCE_FAMILY", _i < 2 ? "polaris10" : "navi21", 1);
    tour_muted("libvulkan_radeon.so", 0x1002, _i % 2);
}

TEST_LOOP(intels_driver_draws_no_message, 2) {
    if (!getenv("INTEL_STUB_GPU_PLATFORM"))
        test_skip("Mesa's stub of Intel's kernel driver is not loaded; see docs/testing.md");
    tour_muted("libvulkan_intel.so", 0x8086, _i);
}
