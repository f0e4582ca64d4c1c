// src/api has the public entry points, and the objects behind the handles. Each entry point does
// the same four things: it takes the device's lock, asks src/validation whether the call is
// allowed, hands the valid work to the back end (vk/gpu.h), and reports a failure once the lock is
// free again. WTEX_ENTRY below is that frame. Getters stand outside it, and take no lock. Handles
// are counted apart from the Vulkan objects, so they stay valid after the device is destroyed.
#ifndef WTEX_API_DEVICE_H
#define WTEX_API_DEVICE_H

#include "base/float_mode.h"
#include "vk/gpu.h"
#include <wtex/validation.h>

// One open error scope.
typedef struct wtex_scope {
    struct wtex_scope *outer;
    uint64_t thread; // the number of the one that pushed it
    wtex_status filter;
    wtex_error first;
} wtex_scope;

// All that may change in a device and in its objects is guarded by `gpu.lock`, or is atomic.
struct wtex_device {
    wtex_gpu gpu;
    wtex_device_info info;
    size_t handles;     // the releases that the application owes
    size_t refs;        // one for all of those, and one for each object
    wtex_scope *scopes; // of all threads, innermost first
    void (*on_error)(void *user, const wtex_error *error);
    void (*on_lost)(void *user, wtex_lost_reason reason, const char *message);
    void *user;
    bool loss_told;
    uint64_t serial;    // numbers encoders and submits
    wtex_ops spare_ops; // the memory of an earlier encoder, for the next
};

// One call of an entry point.
typedef struct wtex_call {
    const char *name;
    const char *label; // of what it works on, for a failure that breaks no rule
    wtex_device *device;
    bool deferred; // its error is not raised now: it is kept for finish, or handed to the caller
    wtex_float_mode callers_mode;
    wtex_error error;
} wtex_call;

// Takes the device's lock.
static inline void wtex_enter(wtex_call *call, const char *name, wtex_device *device) {
    call->name = name;
    call->label = NULL;
    call->device = device;
    call->deferred = false;
    call->error.status = WTEX_OK;
    call->callers_mode = wtex_float_mode_reset();
    wtex_mutex_lock(&device->gpu.lock.mutex);
}

// The slow half of wtex_leave.
wtex_status wtex_leave_and_tell(wtex_call *call, wtex_status status);

// Tidies up (wtex_gpu_tidy_unlocking), lets go of the lock, sends a failure where it belongs, and
// returns the call's final status. Frees the device if nothing refers to it.
static inline wtex_status wtex_leave(wtex_call *call, wtex_status status) {
    wtex_gpu *gpu = &call->device->gpu;
    if (status != WTEX_OK || gpu->context.lost || wtex_gpu_is_untidy(gpu))
        return wtex_leave_and_tell(call, status);
    wtex_mutex_unlock(&gpu->lock.mutex);
    wtex_float_mode_restore(call->callers_mode);
    return WTEX_OK;
}

// Sets `status` to that of `work`, which is repeated for as long as it gives WTEX_AGAIN. So `work`
// must validate anew each time, and must have changed nothing when it gives that.
#define WTEX_REPEAT(status, work)                                                                  \
    do                                                                                             \
        (status) = (work);                                                                         \
    while ((status) == WTEX_AGAIN)

// The body of an entry point: repeats `work`, which may use `call`, with the lock of `device`, and
// returns. `device` may be reached through `handle`, which is checked for NULL first.
#define WTEX_ENTRY(handle, device, work)                                                           \
    do {                                                                                           \
        if (!(handle))                                                                             \
            return wtex_no_handle(__func__, #handle);                                              \
        wtex_call call;                                                                            \
        wtex_enter(&call, __func__, device);                                                       \
        wtex_status outcome;                                                                       \
        WTEX_REPEAT(outcome, work);                                                                \
        return wtex_leave(&call, outcome);                                                         \
    } while (0)

// The same for a call that cannot fail, and does nothing for NULL.
#define WTEX_QUIET_ENTRY(handle, device, work)                                                     \
    do {                                                                                           \
        if (!(handle))                                                                             \
            return;                                                                                \
        wtex_call call;                                                                            \
        wtex_enter(&call, __func__, device);                                                       \
        work;                                                                                      \
        (void)wtex_leave(&call, WTEX_OK);                                                          \
    } while (0)

// Reports a NULL handle, which leads to no device, in the default way.
wtex_status wtex_no_handle(const char *call, const char *name);

// Checks a required pointer, which the message calls by its name here.
#define WTEX_NEED(call, pointer)                                                                   \
    do {                                                                                           \
        if (!(pointer))                                                                            \
            return wtex_null_argument(call, #pointer);                                             \
    } while (0)

static inline wtex_status wtex_null_argument(wtex_call *call, const char *name) {
    (void)wtex_validate_pointer(call->name, name, NULL, &call->error);
    return WTEX_TYPE_ERROR;
}

static inline wtex_gpu *wtex_gpu_of(const wtex_call *call) {
    return &call->device->gpu;
}

static inline const wtex_allocator *wtex_allocator_of(const wtex_device *device) {
    return &device->gpu.context.allocator;
}

// Allocates `size` zeroed bytes for an object, then a copy of `*label`, which is set to that copy.
// The object refers to the device until wtex_object_free.
void *wtex_object_new(wtex_device *device, size_t size, const char **label);
void wtex_object_free(wtex_device *device, void *object);

// Gives the `status` with which an object's creation ends. If that is a failure, `*cause` becomes a
// copy of its message, memory permitting, which the errors of later uses repeat.
wtex_status wtex_keep_cause(wtex_call *call, wtex_status status, const char **cause);
void wtex_free_cause(const wtex_device *device, const char *cause);

// Fills an error that breaks no rule.
void wtex_fail(wtex_error *error, wtex_status status, const char *format, ...) WTEX_PRINTF(3);

// Passes an error to a callback or, without one, prints it.
void wtex_tell(void (*on_error)(void *, const wtex_error *), void *user, const wtex_error *error);

#endif
