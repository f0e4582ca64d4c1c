// Error scopes. Each thread has its own stack, kept in the device. call.c sends errors to them.
#include "api/device.h"

static wtex_status push(wtex_call *call, wtex_status filter) {
    wtex_device *device = call->device;
    WTEX_TRY(wtex_validate_push_error_scope(call->name, filter, &call->error));
    wtex_scope *scope = wtex_allocate(wtex_allocator_of(device), sizeof *scope);
    if (!scope)
        return wtex_no_memory();
    scope->outer = device->scopes;
    scope->thread = wtex_thread_number();
    scope->filter = filter;
    device->scopes = scope;
    return WTEX_OK;
}

wtex_status wtex_push_error_scope(wtex_device *device, wtex_status filter) {
    WTEX_ENTRY(device, device, push(&call, filter));
}

static wtex_status pop(wtex_call *call, wtex_error *error) {
    wtex_device *device = call->device;
    wtex_scope **at = &device->scopes;
    while (*at && (*at)->thread != wtex_thread_number())
        at = &(*at)->outer;
    // On a lost device every pop succeeds, with no error.
    if (!*at)
        return device->gpu.context.lost
                   ? WTEX_OK
                   : wtex_validate_pop_error_scope(call->name, 0, &call->error);
    if (error && !device->gpu.context.lost)
        *error = (*at)->first;
    wtex_scope *scope = *at;
    *at = scope->outer;
    wtex_free(wtex_allocator_of(device), scope);
    return WTEX_OK;
}

wtex_status wtex_pop_error_scope(wtex_device *device, wtex_error *error) {
    if (error)
        *error = (wtex_error){0};
    WTEX_ENTRY(device, device, pop(&call, error));
}
