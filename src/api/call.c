// How a call ends: where its error goes, and what is told once the lock is free.
#include "api/compound.h"
#include "api/device.h"
#include "validation/names.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

// Where this thread's errors are kept while it is inside a compound call.
static WTEX_THREAD_LOCAL wtex_error *compound_error;

void wtex_fail(wtex_error *error, wtex_status status, const char *format, ...) {
    error->status = status;
    error->rule = WTEX_RULE_NONE;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
}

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
    char *object = wtex_allocate(wtex_allocator_of(device), size + length);
    if (!object)
        return NULL;
    if (length)
        *label = memcpy(object + size, *label, length);
    device->refs++;
    return object;
}

void wtex_object_free(wtex_device *device, void *object) {
    wtex_free(wtex_allocator_of(device), object);
    device->refs--;
}

static void describe_fault(wtex_call *call, wtex_status status) {
    if (call->label && *call->label)
        wtex_fail(&call->error, status, "%s: %s: %s", call->name,
                  wtex_subject("object", call->label).text, wtex_fault_text());
    else
        wtex_fail(&call->error, status, "%s: %s", call->name, wtex_fault_text());
}

wtex_status wtex_keep_cause(wtex_call *call, wtex_status status, const char **cause) {
    if (status == WTEX_OK || call->device->gpu.context.lost)
        return status;
    if (call->error.status != status)
        describe_fault(call, status);
    size_t size = strlen(call->error.message) + 1;
    char *copy = wtex_allocate(wtex_allocator_of(call->device), size);
    if (copy)
        *cause = memcpy(copy, call->error.message, size);
    return status;
}

void wtex_free_cause(const wtex_device *device, const char *cause) {
    wtex_free(wtex_allocator_of(device), (char *)cause);
}

// Gives the error to the calling thread's innermost scope that matches, and says if there was one.
static bool catch_in_scope(wtex_device *device, const wtex_error *error) {
    for (wtex_scope *scope = device->scopes; scope; scope = scope->outer) {
        if (scope->filter == error->status && scope->thread == wtex_thread_number()) {
            if (scope->first.status == WTEX_OK)
                scope->first = *error;
            return true;
        }
    }
    return false;
}

// Routes a failure, and says whether the error callback is owed it.
static bool route(wtex_call *call, wtex_status *status) {
    wtex_device *device = call->device;
    bool thrown = *status >= WTEX_OPERATION_ERROR;
    if (!thrown && device->gpu.context.lost) {
        *status = WTEX_DEVICE_LOST;
        return false;
    }
    if (call->deferred)
        return false;
    if (call->error.status != *status)
        describe_fault(call, *status);
    if (compound_error) {
        if (compound_error->status == WTEX_OK)
            *compound_error = call->error;
        return false;
    }
    return thrown || !catch_in_scope(device, &call->error);
}

static void free_device(wtex_device *device) {
    wtex_allocator allocator = *wtex_allocator_of(device);
    while (device->scopes) {
        wtex_scope *scope = device->scopes;
        device->scopes = scope->outer;
        wtex_free(&allocator, scope);
    }
    wtex_ops_free(&allocator, &device->spare_ops);
    wtex_gpu_deinit(&device->gpu);
    wtex_free(&allocator, device);
}

// A callback may release the device, so all that is needed of it is copied first.
wtex_status wtex_leave_and_tell(wtex_call *call, wtex_status status) {
    wtex_device *device = call->device;
    wtex_gpu *gpu = &device->gpu;
    bool uncaptured = status > WTEX_PENDING && route(call, &status);
    if (!gpu->closed)
        wtex_gpu_tidy_unlocking(gpu, status == WTEX_OK);
    void (*on_error)(void *, const wtex_error *) = device->on_error;
    void (*on_lost)(void *, wtex_lost_reason, const char *) = NULL;
    void *user = device->user;
    const char *lost_in = gpu->context.lost_in;
    // A destroy tells of itself once it has finished.
    if (!device->loss_told && (lost_in || gpu->closed) && !compound_error) {
        device->loss_told = true;
        on_lost = device->on_lost;
    }
    bool last = !device->refs;
    wtex_mutex_unlock(&gpu->lock.mutex);
    wtex_float_mode_restore(call->callers_mode);
    if (last)
        free_device(device);
    if (uncaptured)
        wtex_tell(on_error, user, &call->error);
    if (on_lost && lost_in) {
        wtex_fail(&call->error, status, "%s gave VK_ERROR_DEVICE_LOST", lost_in);
        on_lost(user, WTEX_LOST_UNKNOWN, call->error.message);
    } else if (on_lost) {
        on_lost(user, WTEX_LOST_DESTROYED, "the device was destroyed");
    }
    return status;
}

void wtex_compound_begin(wtex_compound *compound) {
    compound->error.status = WTEX_OK;
    compound->outer = compound_error;
    compound_error = &compound->error;
}

wtex_status wtex_compound_end(wtex_compound *compound, const char *name, wtex_device *device,
                              wtex_status status, wtex_error *error) {
    compound_error = compound->outer;
    if (!device) {
        if (error)
            *error = compound->error;
        else
            wtex_tell(NULL, NULL, &compound->error);
        return status;
    }
    wtex_call call;
    wtex_enter(&call, name, device);
    if (status != WTEX_OK && status < WTEX_OPERATION_ERROR && device->gpu.context.lost)
        status = WTEX_DEVICE_LOST;
    if (status != WTEX_OK) {
        bool told = compound->error.status == status;
        const char *cause = told ? strstr(compound->error.message, ": ") : NULL;
        wtex_fail(&call.error, status, "%s: %s", name,
                  cause ? cause + 2 : wtex_status_name(status));
        call.error.rule = told ? compound->error.rule : WTEX_RULE_NONE;
        call.deferred = error != NULL;
        if (error)
            *error = call.error;
    }
    return wtex_leave(&call, status);
}
