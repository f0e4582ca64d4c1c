// One run of a scene on a new device, with one point failing. A scene is a list of steps, each of
// which is retried if it runs out of memory. What it reads must be what it reads without a fault.
#ifndef WTEX_TESTS_ROBUST_TRIAL_H
#define WTEX_TESTS_ROBUST_TRIAL_H

#include "inject.h"

// The objects that a scene makes. They are released after it.
typedef struct stage {
    wtex_device *device;
    app *application;     // of the VkDevice that `device` is imported into
    const uint8_t *bytes; // SCENE_BYTES random ones
    uint8_t *out;         // as many, for reads
    wtex_texture *textures[6];
    wtex_buffer *buffers[4];
    wtex_view *views[2];
    wtex_readback *readback;
    wtex_reservation *reservation;
    wtex_encoder *encoder;
    wtex_commands *commands[2];
    wtex_frame *frame;
} stage;
#define SCENE_BYTES (3U << 20)

typedef struct scene {
    const char *name;
    void (*play)(stage *s);
} scene;

#define SCENE_COUNT 13
extern const scene scenes[SCENE_COUNT];

// Runs `call`, and if it runs out of memory, `retry`. Leaves the scene once the device is lost.
#define STEP_WITH(may_absorb, call, retry)                                                         \
    do {                                                                                           \
        step_begin(#call, may_absorb);                                                             \
        wtex_status step_status = (call);                                                          \
        if (step_end(step_status) == WTEX_DEVICE_LOST)                                             \
            return;                                                                                \
        if (step_status != WTEX_OK)                                                                \
            EXPECT_OK(retry);                                                                      \
    } while (0)
#define STEP(call) STEP_WITH(false, call, call)

// A step that may hide a failure of any name: it tries a host copy before the queue, or ends with a
// submit that nobody asked for and that is tried again later.
#define LENIENT_STEP(call) STEP_WITH(true, call, call)

// A create call. The invalid object that a failure gives is released before the retry.
#define MAKE(kind, handle, call) STEP_WITH(false, call, (wtex_##kind##_release(handle), call))

void step_begin(const char *text, bool may_absorb);
wtex_status step_end(wtex_status status);

// Notes bytes that the scene has read.
void observe(const void *data, size_t size);

// The VkDevice that trials run in, and what they learn of one scene from runs without a fault.
typedef struct series {
    test_setup setup;
    wtex_device *host;
    const scene *scene;
    stage blank;
    uint32_t point_count;
    point_name points[MOST_POINTS];
    uint64_t observed;      // a digest of all that the scene reads
    uint64_t contents[128]; // a digest of its textures and buffers before each step
    wtex_stats stats;
} series;

// Starts a series in a mode, which lasts until the case ends, and then turns it to a scene.
series *series_open(mode paths);
void series_learn(series *all, const scene *next);

// Runs the scene with one point failing. Says whether wtex got round the failure, reporting
// nothing.
bool trial_run(series *all, uint32_t point, fault_kind kind);

// Imports a new device into the series' VkDevice.
wtex_status series_import(const series *all, const wtex_device_desc *desc, wtex_device **device,
                          wtex_error *error);

#endif
