// Test devices: the shared one and private ones.
#include "internal.h"

#include <pthread.h>
#include <stdlib.h>

typedef struct imported {
    struct imported *next;
    wtex_device *device;
    harness_host *host;
} imported;

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static imported *imports;
static wtex_device *shared;
static bool shared_in_use;

static wtex_status open_imported(const test_setup *setup, wtex_device **device, wtex_error *error) {
    harness_host *host = NULL;
    wtex_status status = harness_import(setup, &host, device, error);
    if (status != WTEX_OK)
        return status;
    imported *entry = malloc(sizeof *entry);
    if (!entry)
        abort();
    pthread_mutex_lock(&mutex);
    *entry = (imported){imports, *device, host};
    imports = entry;
    pthread_mutex_unlock(&mutex);
    return WTEX_OK;
}

wtex_status test_device_open(const test_setup *setup, wtex_device **device, wtex_error *error) {
    test_setup full = *setup;
    if (!full.desc.on_error)
        full.desc.on_error = test_on_error;
    harness_present(full.hardware);
    wtex_status status =
        full.origin == TEST_CREATED
            ? wtex_device_create_with_loader(&full.desc, test_get_instance_proc_addr, device, error)
            : open_imported(&full, device, error);
    harness_present(0);
    return status;
}

void test_device_close(wtex_device *device) {
    pthread_mutex_lock(&mutex);
    imported **link = &imports;
    while (*link && (*link)->device != device)
        link = &(*link)->next;
    imported *entry = *link;
    if (entry)
        *link = entry->next;
    pthread_mutex_unlock(&mutex);

    wtex_device_release(device);
    if (entry)
        harness_host_destroy(entry->host);
    free(entry);
}

static void close_private(void *device) {
    test_device_close(device);
}

wtex_device *test_private_device(const test_setup *setup) {
    wtex_device *device = NULL;
    wtex_error error = {0};
    if (test_device_open(setup, &device, &error) != WTEX_OK)
        FAIL("No test device: %s", error.message);
    test_defer(close_private, device);
    return device;
}

static void close_shared(void) {
    test_device_close(shared);
    shared = NULL;
}

// Finishes the case's work, so that it is the one blamed for any message. A case that failed may
// have left anything behind, so the next gets a new device.
static void hand_back_shared(void *unused) {
    (void)unused;
    shared_in_use = false;
    wtex_status status = wtex_wait_idle(shared);
    if (status != WTEX_OK)
        harness_report("The shared device did not go idle: %s", wtex_status_name(status));
    if (status != WTEX_OK || harness_case_failed())
        close_shared();
}

wtex_device *test_device(void) {
    if (!shared) {
        const test_setup setup = test_default_setup();
        wtex_error error = {0};
        harness_hide_intercepts(true);
        wtex_status status = test_device_open(&setup, &shared, &error);
        harness_hide_intercepts(false);
        if (status != WTEX_OK)
            FAIL("No test device: %s", error.message);
        harness_at_end(close_shared);
    }
    if (!shared_in_use) {
        test_defer(hand_back_shared, NULL);
        shared_in_use = true;
    }
    return shared;
}

void test_require_features(wtex_device *device, wtex_features features) {
    wtex_features missing = features & ~wtex_device_features(device);
    if (missing)
        test_skip("the device lacks %s", wtex_feature_name(missing & (0U - missing)));
}

wtex_features test_format_features(wtex_format format) {
    switch (format) {
    case WTEX_FORMAT_R16_UNORM:
    case WTEX_FORMAT_R16_SNORM:
    case WTEX_FORMAT_RG16_UNORM:
    case WTEX_FORMAT_RG16_SNORM:
    case WTEX_FORMAT_RGBA16_UNORM:
    case WTEX_FORMAT_RGBA16_SNORM:
        return WTEX_FEATURE_TEXTURE_FORMATS_TIER1;
    case WTEX_FORMAT_DEPTH32_FLOAT_STENCIL8:
        return WTEX_FEATURE_DEPTH32_FLOAT_STENCIL8;
    default:
        break;
    }
    if (format >= WTEX_FORMAT_ASTC_4X4_UNORM)
        return WTEX_FEATURE_TEXTURE_COMPRESSION_ASTC;
    if (format >= WTEX_FORMAT_ETC2_RGB8_UNORM)
        return WTEX_FEATURE_TEXTURE_COMPRESSION_ETC2;
    return format >= WTEX_FORMAT_BC1_RGBA_UNORM ? WTEX_FEATURE_TEXTURE_COMPRESSION_BC : 0;
}

void test_require_format(wtex_device *device, wtex_format format) {
    test_require_features(device, test_format_features(format));
}
