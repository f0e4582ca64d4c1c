// How a call ends: where its error goes, and what is told once the lock is free.
#include "api/device.h"
#include "validation/names.h"

#include <stdio.h>
#include <string.h>

void wtex_tell(void (*on_error)(void *, const wtex_error *), void *user, const wtex_error *error) {
    if (on_error)
        on_error(user, error);
    else
        (void)fprintf(stderr, "wtex: %s: %s\n", wtex_status_name(error->status), error->message);
}

wtex_status wtex_no_handle(const char *call, const char *name) {
    wtex_error error;
    wtex_status status = wtex_validate_pointer(call, name, NULL, &error);
    wtex_tell(NULL, NULL, &error);
    return status;
}

void *wtex_object_new(wtex_device *device, size_t size, const char **label) {
    size_t length = *label ? strlen(*label) + 1 : 0;
    char *object = wtex_allocate(&device->gpu.heap, size + length);
    if (!object)
        return NULL;
    if (length)
        *label = memcpy(object + size, *label, length);
    device->refs++;
    return object;
}

void wtex_object_free(wtex_device *device, void *object) {
    wtex_free(&device->gpu.heap, object);
    device->refs--;
}

static void describe_fault(wtex_call *call, wtex_status status) {
    const char *cause = call->device->gpu.fault.text;
    if (call->label && *call->label)
        wtex_fail(&call->error, status, "%s: %s: %s", call->name,
                  wtex_subject("object", call->label).text, cause);
    else
        wtex_fail(&call->error, status, "%s: %s", call->name, cause);
}

// Routes a failure, and says whether the error callback is owed it.
static bool route(wtex_call *call, wtex_status *status) {
    wtex_device *device = call->device;
    bool thrown = *status >= WTEX_OPERATION_ERROR;
    if (!thrown && device->gpu.lost) {
        *status = WTEX_DEVICE_LOST;
        return false;
    }
    if (call->deferred)
        return false;
    if (call->error.status != *status)
        describe_fault(call, *status);
    return thrown || !wtex_scopes_catch(device, &call->error);
}

static void free_device(wtex_device *device) {
    wtex_allocator heap = device->gpu.heap;
    wtex_scopes_free(device);
    wtex_ops_free(&heap, &device->spare_ops);
    wtex_gpu_deinit(&device->gpu);
    wtex_free(&heap, device);
}

// A callback may release the device, so all that is needed of it is copied first.
static __attribute__((noinline)) wtex_status leave_and_tell(wtex_call *call, wtex_status status) {
    wtex_device *device = call->device;
    bool uncaptured = status > WTEX_PENDING && route(call, &status);
    void (*on_error)(void *, const wtex_error *) = device->on_error;
    void (*on_lost)(void *, wtex_lost_reason, const char *) = NULL;
    void *user = device->user;
    wtex_lost_reason reason = device->gpu.hardware_lost ? WTEX_LOST_UNKNOWN : WTEX_LOST_DESTROYED;
    wtex_fault cause = {.text = "the device was destroyed"};
    // A destroy tells of itself once it has finished.
    if (!device->loss_told && (device->gpu.hardware_lost || device->gpu.closed)) {
        device->loss_told = true;
        on_lost = device->on_lost;
        if (device->gpu.hardware_lost)
            cause = device->gpu.fault;
    }
    bool last = !device->refs;
    pthread_mutex_unlock(&device->gpu.lock);
    if (last)
        free_device(device);
    if (uncaptured)
        wtex_tell(on_error, user, &call->error);
    if (on_lost)
        on_lost(user, reason, cause.text);
    return status;
}

wtex_status wtex_leave(wtex_call *call, wtex_status status) {
    wtex_gpu *gpu = wtex_gpu_of(call);
    if (status == WTEX_OK && !gpu->lost)
        wtex_queue_pace(gpu);
    if (status != WTEX_OK || gpu->lost)
        return leave_and_tell(call, status);
    pthread_mutex_unlock(&gpu->lock);
    return WTEX_OK;
}
