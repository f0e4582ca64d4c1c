// The device object, and the frame around every entry point: lock, work, report.
#ifndef WTEX_API_DEVICE_H
#define WTEX_API_DEVICE_H

#include "vk/transfer.h"
#include <wtex/validation.h>

typedef struct wtex_scope wtex_scope;

// Everything in a device and in its objects is guarded by `gpu.lock`.
struct wtex_device {
    wtex_gpu gpu;
    wtex_device_info info;
    size_t refs;        // the handle's, and one for each object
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
    bool deferred; // its validation error is kept for finish
    wtex_error error;
} wtex_call;

// Takes the device's lock.
static inline void wtex_enter(wtex_call *call, const char *name, wtex_device *device) {
    call->name = name;
    call->label = NULL;
    call->device = device;
    call->deferred = false;
    call->error.status = WTEX_OK;
    pthread_mutex_lock(&device->gpu.lock);
}

// Lets go of the lock, sends a failure where it belongs, and returns the call's final status. Frees
// the device if nothing refers to it.
wtex_status wtex_leave(wtex_call *call, wtex_status status);

// The body of an entry point: runs `work`, which may use `call`, with the lock of `device`, and
// returns. `device` may be reached through `handle`, which is checked for NULL first.
#define WTEX_ENTRY(handle, device, work)                                                           \
    do {                                                                                           \
        if (!(handle))                                                                             \
            return wtex_no_handle(__func__, #handle);                                              \
        wtex_call call;                                                                            \
        wtex_enter(&call, __func__, device);                                                       \
        return wtex_leave(&call, work);                                                            \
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

// Allocates `size` zeroed bytes for an object, then a copy of `*label`, which is set to that copy.
// The object refers to the device until wtex_object_free.
void *wtex_object_new(wtex_device *device, size_t size, const char **label);
void wtex_object_free(wtex_device *device, void *object);

// Passes an error to a callback or, without one, prints it.
void wtex_tell(void (*on_error)(void *, const wtex_error *), void *user, const wtex_error *error);

// Gives the error to the calling thread's innermost scope that matches, and says if there was one.
bool wtex_scopes_catch(wtex_device *device, const wtex_error *error);
void wtex_scopes_free(wtex_device *device);

#endif
